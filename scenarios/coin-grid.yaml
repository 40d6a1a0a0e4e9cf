title: A coin's bias, as one of 21 values
description: >
  p is the chance of heads, on a grid. Watch the posterior gather around the
  share of heads so far. After some hundreds of tosses the grid is too coarse;
  the scenario `coin` allows every value.
hypotheses:
  - for: {p: 0..1 step 0.05}
    urn: {heads: p, tails: 1 - p}
