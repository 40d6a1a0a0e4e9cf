title: Three dice. Which one is being rolled?
description: >
  A low roll favours the smaller dice a little, and one high roll rules them out
  for good.
# Try --observe 4,2,5
hypotheses:
  - name: $n sides
    for: {n: [4, 6, 8]}
    urn: {1..n: 1}
