layout: kitchen
objects:
  - {name: mug1, kind: mug, at: table}
  - {name: mug2, kind: mug, at: table}
  - {name: mug3, kind: mug, at: cupboard}
  - {name: soup1, kind: soup_can, at: table}
  - {name: soup2, kind: soup_can, at: cupboard}
  - {name: spam, kind: spam, at: table}
  - {name: apple1, kind: apple, at: table}
  - {name: apple2, kind: apple, at: table}
  - {name: phone, kind: phone, at: cupboard}
