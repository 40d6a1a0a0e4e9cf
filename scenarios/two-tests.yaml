title: Two different tests. Is the patient ill?
description: >
  The first test never misses the illness, and raises a false alarm 1 time in 100. The second misses 2 cases in 100,
  and raises a false alarm 3 times in 100. Given the patient's state, the two are independent. The figures are from
  Dive into Deep Learning (Zhang, Lipton, Li and Smola), section 2.6.
hypotheses:
  - name: ill
    prior: 0.15%
    urns: {first: {positive: 100%}, second: {positive: 98%, negative: 2%}}
  - name: well
    prior: 99.85%
    urns: {first: {positive: 1%, negative: 99%}, second: {positive: 3%, negative: 97%}}
observed: [first/positive, second/positive]
