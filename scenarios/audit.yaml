title: A ballot audit. The reported 60%, or a tie?
description: >
  Ballots are sampled until the reported 60% is ten times as probable as a tie,
  as in the BRAVO audit. See how many that takes with `bayesdraw study audit
  --until reported=10/11`, and how often a tie slips through with --truth tie.
urn: reported
hypotheses:
  reported: {winner: 600, loser: 400}
  tie: {winner: 500, loser: 500}
