layout: kitchen
request: Move all the groceries inside the cupboard and all the mugs inside the box.
objects:
  - {name: mug1, kind: mug, at: box_lid}
  - {name: mug2, kind: mug, at: cupboard}
  - {name: mug3, kind: mug, at: table}
  - {name: spam, kind: spam, at: table}
  - {name: sugar, kind: sugar, at: table}
  - {name: soup1, kind: soup_can, at: box, blocking: true}
  - {name: soup2, kind: soup_can, at: box, blocking: true}
expect:
  mug1: box
  mug2: box
  mug3: box
  spam: cupboard
  sugar: cupboard
  soup1: cupboard
  soup2: cupboard
