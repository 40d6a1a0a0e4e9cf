title: Six balls. How many are red?
urn: {red: 3, green: 2, blue: 1}            # the hidden truth
seen_as: {green: not red, blue: not red}    # what the observer writes down
hypotheses:
  - name: $k red
    for: {k: 0..6}
    urn: {red: k, not red: 6 - k}
description: >
  Watch one ball of each kind rule out the two extremes at once, and how many
  more draws it takes to tell the leader from its neighbours.
