layout: grill
objects:
  - {name: plate, kind: plate, at: rack}
  - {name: meat1, kind: raw_meat, at: table}
  - {name: meat2, kind: raw_meat, at: table}
  - {name: meat3, kind: cooked_meat, at: table}
  - {name: phone, kind: phone, at: table}
  - {name: apple, kind: apple, at: table}
