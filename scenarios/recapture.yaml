# The counts are those of the grizzly bear study in Allen Downey's Think Bayes.
title: Capture and recapture. How many bears, of 50 to 500?
description: >
  23 bears were marked. Of 19 seen later, 4 had a mark. Watch how wide the
  interval stays, and how far the mean lies from the most probable number.
replacement: false
hypotheses:
  - for: {n: 50..500}
    urn: {marked: 23, unmarked: n - 23}
observed: {marked: 4, unmarked: 15}
