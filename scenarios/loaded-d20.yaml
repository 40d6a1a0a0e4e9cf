title: Is this d20 fair, loaded towards one face, or uneven?
description: >
  A loaded die shows one face twice as often as each other. An uneven one may
  have any chances, from wild ("uneven 1") to nearly fair ("uneven 1000"). Three
  20s in four rolls feel like proof, but there were twenty faces that could have
  run hot.
# Try --observe 20,20,3,20
hypotheses:
  - {name: fair, share: 2, urn: {1..20: 1}}
  - {name: loaded $f, share: 1, for: {f: 1..20}, urn: {1..20: 1, $f: 1}}
  - {name: uneven $w, share: 1, for: {w: [1, 10, 100, 1000]}, unknown: {1..20: w}}
