title: Two regular coins and a trick coin
description: >
  One coin is taken at random and tossed. The trick coin has two heads, so each
  head doubles its odds: from 1 to 2 against, to even, to 2 to 1 on.
hypotheses:
  - {name: regular, prior: 2, urn: {heads: 1/2, tails: 1/2}}
  - {name: trick, prior: 1, urn: {heads: 1}}
observed: [heads, heads]
