# A kitchen bench round a fixed arm, whose foot is the origin. Metres and degrees.
format: 1
domain: kitchen
spectator: {eye: [1.5, -1.1, 1.1], target: [0.25, 0.1, 0.15]}

furniture:
  bench: {centre: [0.25, 0.1, -0.36], size: [1.4, 1.6, 0.72], colour: [0.82, 0.72, 0.56]}
  shelf: {centre: [0.03, 0.68, 0.04], size: [0.46, 0.22, 0.08], colour: [0.5, 0.62, 0.6]}

regions:
  table:
    centre: [0.5, -0.24, 0]
    size: [0.3, 0.45]
    rows: [3, 3]
    margin: 0.5
    words: [bench, counter]
    properties: [spare]
  box:
    centre: [0.56, 0.26, 0.01]
    size: [0.26, 0.32]
    rows: [2, 2]
    container: {inside: [0.3, 0.4, 0.1], colour: [0.72, 0.48, 0.24]}
    margin: 0.045
  box_lid:
    centre: [0.56, 0.26, 0.121]
    size: [0.2, 0.28]
    margin: 0.08
    lid_of: box
    words: [lid, lid of the box]
  cupboard:
    centre: [0.03, 0.66, 0.08]
    yaw: 90
    size: [0.15, 0.45]
    rows: [3]
    margin: 0.05
    words: [shelf, cabinet]
