title: An A/B test. Which variant is better?
description: >
  Each variant has an unknown rate of its own, and every rate starts out equally likely. A simulation shows the
  variants in turn.
# To simulate with rates of your choice: --truth A/yes=10%,A/no=90%,B/yes=15%,B/no=85%
hypotheses:
  any rates:
    urns: {A: {unknown: [yes, no]}, B: {unknown: [yes, no]}}
