title: Pólya's urn. Does each draw add a ball?
description: >
  The urn starts with one ball of each colour. In Pólya's urn a drawn ball goes
  back with another of its kind, so an early lead feeds on itself, and every run
  settles on a share of its own.
# Try a few seeds with --draws 500 --final
urn: growing
hypotheses:
  - {name: steady, add: 0, urn: {red: 1, blue: 1}}
  - {name: growing, add: 1, urn: {red: 1, blue: 1}}
