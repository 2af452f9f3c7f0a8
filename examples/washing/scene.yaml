layout: site.yaml
request: wash the glasses and put them on the shelf
objects:
  - {name: glass1, kind: tumbler, at: table}
  - {name: glass2, kind: tumbler, at: table}
  - {name: phone, kind: phone, at: dishwasher, bystander: true}
expect: {glass1: shelf, glass2: shelf, phone: table}
