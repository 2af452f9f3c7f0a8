layout: apartment
request: Bring the phone to the dining table.
objects:
  - {name: mug, kind: mug, at: table, bystander: true}
  - {name: sugar, kind: sugar, at: counter, bystander: true}
  - {name: soup, kind: soup_can, at: box, bystander: true}
  - {name: apple, kind: apple, at: bread_bin, bystander: true}
  - {name: phone, kind: phone, at: chest}
expect: {phone: table, mug: table, sugar: counter, soup: box, apple: bread_bin}
