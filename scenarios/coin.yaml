title: A coin of unknown bias
description: >
  p is the chance of heads, and at first every value is equally likely. Watch
  the posterior gather around the share of heads so far: four times the tosses
  halve its width. Try --ask "p > 0.5".
hypotheses:
  any bias: {unknown: [heads, tails]}
