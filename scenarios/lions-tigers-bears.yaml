# The problem is from Allen Downey's Think Bayes.
title: Lions, tigers and bears. How common is each?
description: >
  A preserve has only these three, in unknown shares. Each starts with a weight
  of 1, and gains 1 whenever it is seen. The chance that the next animal is a
  bear is then its share of the weights.
hypotheses:
  any mix: {unknown: [lion, tiger, bear]}
observed: {lion: 3, tiger: 2, bear: 1}
