title: Inspecting a lot of 100. Are 2 parts bad, or 10?
description: >
  Nine lots in ten have 2 defective parts, and the others 10. Parts are tested
  one by one and set aside. `bayesdraw study inspection --until 0.99` tells how
  many tests that takes, and how often the verdict is wrong.
replacement: false
hypotheses:
  - {name: good lot, prior: 9, urn: {bad: 2, good: 98}}
  - {name: bad lot, prior: 1, urn: {bad: 10, good: 90}}
