layout: kitchen
request: Move all the groceries inside the cupboard and all the mugs inside the box.
objects:
  - {name: mug1, kind: mug, at: box_lid}
  - {name: mug2, kind: mug, at: cupboard}
  - {name: mug3, kind: mug, at: table}
  - {name: sugar, kind: sugar, at: table}
  - {name: spam, kind: spam, at: cupboard}
  - {name: soup, kind: soup_can, at: box}
expect:
  mug1: box
  mug2: box
  mug3: box
  sugar: cupboard
  spam: cupboard
  soup: cupboard
