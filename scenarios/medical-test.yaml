title: A good test for a rare illness
description: >
  The test is right 95% of the time, yet a patient who tests positive is
  probably well: the many healthy give more false alarms than the ill give
  true ones.
hypotheses:
  - {name: ill, prior: 1%, urn: {positive: 95%, negative: 5%}}
  - {name: well, prior: 99%, urn: {positive: 5%, negative: 95%}}
observed: [positive]
