# The kitchen, with a place mat on which things are handed over. Metres and degrees, map frame.
format: 1
domain: home
start: [-0.7, -0.8, 38]
stations:
  counter: [0, 0, 0]
  cupboard: [0, 0.16, 90]

furniture:
  north_wall: {centre: [-0.4, 1.25, 0.9], size: [3.2, 0.1, 1.8], colour: [0.9, 0.88, 0.82]}
  east_wall: {centre: [1.15, -0.4, 0.9], size: [0.1, 3.2, 1.8], colour: [0.85, 0.84, 0.8]}
  counter: {centre: [0.75, -0.05, 0.36], size: [0.7, 1.4, 0.72], colour: [0.82, 0.72, 0.56]}
  mat: {centre: [0.6, -0.42, 0.73], size: [0.32, 0.22, 0.02], colour: [0.7, 0.2, 0.2]}
  cupboard_base: {centre: [0, 1.06, 0.39], size: [1.08, 0.28, 0.78], colour: &teal [0.5, 0.62, 0.6]}
  cupboard_top:
    {centre: [0, 1.06, 1.13], size: [1.08, 0.28, 0.02], part_of: cupboard_base, colour: *teal}
  cupboard_left:
    {centre: [-0.53, 1.06, 0.95], size: [0.02, 0.28, 0.34], part_of: cupboard_base, colour: *teal}
  cupboard_right:
    {centre: [0.53, 1.06, 0.95], size: [0.02, 0.28, 0.34], part_of: cupboard_base, colour: *teal}

regions:
  table:
    station: counter
    centre: [0.67, -0.11, 0.72]
    size: [0.42, 0.32]
    rows: [2, 2, 2]
    margin: 0.6
    words:
      [counter, countertop, counter top, worktop, work surface, bench, tabletop,
       table top, kitchen table, kitchen counter]
    properties: [spare]
  box:
    station: counter
    centre: [0.66, 0.33, 0.73]
    size: [0.26, 0.32]
    rows: [2, 2]
    container: {inside: [0.3, 0.4, 0.1], colour: [0.72, 0.48, 0.24]}
    margin: 0.045
    words: [crate, container, storage box]
  box_lid:
    station: counter
    centre: [0.66, 0.33, 0.841]
    size: [0.2, 0.28]
    margin: 0.08
    lid_of: box
    words: [lid, lid of the box, box top, boxs lid, cover]
  cupboard:
    station: cupboard
    centre: [0, 1.005, 0.78]
    yaw: 90
    size: [0.15, 0.9]
    rows: [6]
    margin: 0.12
    from_side: true
    words: [shelf, shelves, cabinet, pantry, larder, closet, kitchen cupboard, kitchen cabinet]
  place_mat:
    station: counter
    centre: [0.6, -0.42, 0.74]
    size: [0.3, 0.2]
    rows: [1, 1]
    margin: 0.01
    words: [mat, placemat]
    properties: [handover]
