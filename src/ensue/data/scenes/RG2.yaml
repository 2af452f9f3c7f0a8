layout: grill
request: Cook all raw meat using the grill and serve all cooked meat on the plate in the serving area.
objects:
  - {name: plate, kind: plate, at: rack}
  - {name: meat1, kind: raw_meat, at: table}
  - {name: meat2, kind: cooked_meat, at: grill}
  - {name: meat3, kind: raw_meat, at: grill}
expect:
  plate: serving_area
  meat1: plate
  meat2: plate
  meat3: plate
