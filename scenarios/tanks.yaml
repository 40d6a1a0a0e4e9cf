title: Numbered tanks. How many were built, from 1 to 200?
description: >
  Tanks are numbered from 1 and captured at random. The highest number seen is
  always the most probable total, yet the mean lies well above it.
# Try --observe 19,40,42,60
replacement: false
hypotheses:
  - for: {n: 1..200}
    urn: {1..n: 1}
