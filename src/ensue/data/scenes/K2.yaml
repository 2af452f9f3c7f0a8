layout: kitchen
request: Move all the groceries inside the cupboard and all the mugs inside the box.
objects:
  - {name: mug1, kind: mug, at: box_lid}
  - {name: mug2, kind: mug, at: cupboard}
  - {name: sugar, kind: sugar, at: table}
  - {name: soup, kind: soup_can, at: box}
  - {name: mug3, kind: mug, at: box}
expect:
  mug1: box
  mug2: box
  sugar: cupboard
  soup: cupboard
  mug3: box
