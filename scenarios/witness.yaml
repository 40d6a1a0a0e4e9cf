# The figures are those of Tversky and Kahneman's taxi problem.
title: A witness who errs. Was the taxi blue?
description: >
  15% of taxis are blue, and the witness names a colour rightly 80% of the time.
  After "blue" the taxi is still more probably green. Each further draw is
  another witness.
seen_as:
  blue: {blue: 80%, green: 20%}
  green: {blue: 20%, green: 80%}
hypotheses:
  - {name: blue taxi, prior: 15%, urn: {blue: 1}}
  - {name: green taxi, prior: 85%, urn: {green: 1}}
observed: [blue]
