title: A deck of 52 cards
description: >
  For `bayesdraw prob`. Try "jack given face", "ace then ace", and "rank by
  color". Cards are not put back.
replacement: false
urn:
  - {rank: ace, suit: spade, color: black, kind: pip}
  - {rank: 2, suit: spade, color: black, kind: pip}
  - {rank: 3, suit: spade, color: black, kind: pip}
  - {rank: 4, suit: spade, color: black, kind: pip}
  - {rank: 5, suit: spade, color: black, kind: pip}
  - {rank: 6, suit: spade, color: black, kind: pip}
  - {rank: 7, suit: spade, color: black, kind: pip}
  - {rank: 8, suit: spade, color: black, kind: pip}
  - {rank: 9, suit: spade, color: black, kind: pip}
  - {rank: 10, suit: spade, color: black, kind: pip}
  - {rank: jack, suit: spade, color: black, kind: face}
  - {rank: queen, suit: spade, color: black, kind: face}
  - {rank: king, suit: spade, color: black, kind: face}
  - {rank: ace, suit: heart, color: red, kind: pip}
  - {rank: 2, suit: heart, color: red, kind: pip}
  - {rank: 3, suit: heart, color: red, kind: pip}
  - {rank: 4, suit: heart, color: red, kind: pip}
  - {rank: 5, suit: heart, color: red, kind: pip}
  - {rank: 6, suit: heart, color: red, kind: pip}
  - {rank: 7, suit: heart, color: red, kind: pip}
  - {rank: 8, suit: heart, color: red, kind: pip}
  - {rank: 9, suit: heart, color: red, kind: pip}
  - {rank: 10, suit: heart, color: red, kind: pip}
  - {rank: jack, suit: heart, color: red, kind: face}
  - {rank: queen, suit: heart, color: red, kind: face}
  - {rank: king, suit: heart, color: red, kind: face}
  - {rank: ace, suit: diamond, color: red, kind: pip}
  - {rank: 2, suit: diamond, color: red, kind: pip}
  - {rank: 3, suit: diamond, color: red, kind: pip}
  - {rank: 4, suit: diamond, color: red, kind: pip}
  - {rank: 5, suit: diamond, color: red, kind: pip}
  - {rank: 6, suit: diamond, color: red, kind: pip}
  - {rank: 7, suit: diamond, color: red, kind: pip}
  - {rank: 8, suit: diamond, color: red, kind: pip}
  - {rank: 9, suit: diamond, color: red, kind: pip}
  - {rank: 10, suit: diamond, color: red, kind: pip}
  - {rank: jack, suit: diamond, color: red, kind: face}
  - {rank: queen, suit: diamond, color: red, kind: face}
  - {rank: king, suit: diamond, color: red, kind: face}
  - {rank: ace, suit: club, color: black, kind: pip}
  - {rank: 2, suit: club, color: black, kind: pip}
  - {rank: 3, suit: club, color: black, kind: pip}
  - {rank: 4, suit: club, color: black, kind: pip}
  - {rank: 5, suit: club, color: black, kind: pip}
  - {rank: 6, suit: club, color: black, kind: pip}
  - {rank: 7, suit: club, color: black, kind: pip}
  - {rank: 8, suit: club, color: black, kind: pip}
  - {rank: 9, suit: club, color: black, kind: pip}
  - {rank: 10, suit: club, color: black, kind: pip}
  - {rank: jack, suit: club, color: black, kind: face}
  - {rank: queen, suit: club, color: black, kind: face}
  - {rank: king, suit: club, color: black, kind: face}
