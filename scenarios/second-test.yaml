title: A second, different test on the same patient
description: >
  This test misses more cases than the first but raises few false alarms. Start
  it where the first left off, by piping `run medical-test --final --csv` into
  `run second-test --prior -`.
hypotheses:
  - {name: ill, prior: 1%, urn: {positive: 80%, negative: 20%}}
  - {name: well, prior: 99%, urn: {positive: 1%, negative: 99%}}
observed: [positive]
