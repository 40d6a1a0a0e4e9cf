title: A sweet from each bag. Which bag is older?
description: >
  The mix of colours changed between 1994 and 1996, and there is one bag from each year. The shares are those of the
  M&M problem in Downey's Think Bayes 2, chapter 2.
hypotheses:
  left is 1994:
    urns:
      left: &old {yellow: 20%, green: 10%, other: 70%}
      right: &new {yellow: 14%, green: 20%, other: 66%}
  left is 1996:
    urns: {left: *new, right: *old}
observed: [left/yellow, right/green]
