title: A coin of unknown bias
description: >
  p is the chance of heads. Watch the posterior gather around the share of
  heads so far: four times the tosses halve its width.
hypotheses:
  - for: {p: 0..1 step 0.05}
    urn: {heads: p, tails: 1 - p}
