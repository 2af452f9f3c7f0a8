layout: home
request: Tidy up.
profile:
  examples:
    teddy bear: box
    jigsaw puzzle: box
    bag of rice: cupboard
    tin of beans: cupboard
    banana: place mat
    pear: place mat
objects:
  - {name: car, kind: toy_car, at: table}
  - {name: block, kind: building_block, at: cupboard}
  - {name: soup, kind: soup_can, at: table}
  - {name: sugar, kind: sugar, at: box}
  - {name: apple, kind: apple, at: table}
expect: {car: box, block: box, soup: cupboard, sugar: cupboard, apple: place_mat}
