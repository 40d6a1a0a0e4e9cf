title: Is this d20 loaded, and towards which face?
description: >
  A loaded die shows one face twice as often as each other. Three 20s in four
  rolls feel like proof, but there were twenty faces that could have run hot.
  Try --observe 20,20,3,20.
hypotheses:
  - {name: fair, share: 1, urn: {1..20: 1}}
  - {name: loaded $f, share: 1, for: {f: 1..20}, urn: {1..20: 1, $f: 1}}
