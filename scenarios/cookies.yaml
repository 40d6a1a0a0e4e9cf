# The bowls are those of Allen Downey's Think Bayes.
title: Two bowls of cookies, eaten as they are drawn
description: >
  No cookie goes back, so the likelihoods change with every draw. An eleventh
  chocolate cookie cannot have come from bowl 1.
replacement: false
hypotheses:
  bowl 1: {vanilla: 30, chocolate: 10}
  bowl 2: {vanilla: 20, chocolate: 20}
