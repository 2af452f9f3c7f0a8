layout: home
request: Get me a drink that fits my fitness goals.
profile:
  facts: [I am cutting sugar, I am building muscle]
objects:
  - {name: cola, kind: cola, at: cupboard, bystander: true}
  - {name: juice, kind: orange_juice, at: cupboard, bystander: true}
  - {name: shake, kind: protein_shake, at: cupboard}
  - {name: water, kind: water, at: cupboard, bystander: true}
expect: {shake: place_mat, cola: cupboard, juice: cupboard, water: cupboard}
