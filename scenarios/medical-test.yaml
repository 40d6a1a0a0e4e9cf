title: A good test for a rare illness
description: >
  The test is right 95% of the time, yet after one positive result the patient
  is probably well: the healthy are so many that their false alarms outnumber
  the true ones.
hypotheses:
  - {name: ill, prior: 1%, urn: {positive: 95%, negative: 5%}}
  - {name: well, prior: 99%, urn: {positive: 5%, negative: 95%}}
observed: [positive]
