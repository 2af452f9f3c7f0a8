layout: workcell
robot: ur5
request: Move all the groceries inside the cupboard and all the mugs inside the box.
objects:
  - {name: mug1, kind: mug, at: box_lid}
  - {name: mug2, kind: mug, at: cupboard}
  - {name: spam, kind: spam, at: table}
  - {name: soup, kind: soup_can, at: box}
expect: {mug1: box, mug2: box, spam: cupboard, soup: cupboard}
