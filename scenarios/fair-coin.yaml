# The spins are those of the Belgian euro in David MacKay's Information Theory, Inference, and Learning Algorithms.
title: Is this coin fair?
description: >
  "fair" starts with half of the belief, and all the biases share the rest. 140
  heads in 250 looks suspicious, yet "fair" gains, because most biases fit far
  worse.
# Try --ask fair
hypotheses:
  fair: {heads: 1/2, tails: 1/2}
  biased: {unknown: [heads, tails]}
observed: {heads: 140, tails: 110}
