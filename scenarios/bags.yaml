title: Is the bag all black, or 20% black?
description: >
  Each black marble makes "all black" more probable but never certain, and a
  single green one ends it.
# Try --observe black,black,green
seen_as: {green: not black}
hypotheses:
  all black: {black: 5}
  20% black: {black: 1, not black: 4}
