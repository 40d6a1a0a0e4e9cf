title: Five balls, each with a color, a shape and an object
description: >
  For `bayesdraw prob`. Compare "blue given triangle" with "triangle given
  blue", and "blue then red" with and without replacement.
urn:
  - {color: red, shape: triangle, object: sun}
  - {color: red, shape: triangle, object: moon}
  - {color: blue, shape: triangle, object: sun}
  - {color: blue, shape: rectangle, object: sun}
  - {color: blue, shape: rectangle, object: moon}
