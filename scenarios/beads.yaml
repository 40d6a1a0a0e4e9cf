title: The beads task. Which jar is it?
description: >
  Most people underrate what a few beads tell. Only the lead of one colour over
  the other matters, and a lead of two is already 97%.
# Try bayesdraw step beads --quiz
hypotheses:
  mostly red: {red: 85, blue: 15}
  mostly blue: {red: 15, blue: 85}
