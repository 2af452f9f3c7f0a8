# A counter with a grill and a plate rack, and a sideboard to serve on. Metres and degrees.
format: 1
domain: grill
start: [-0.7, -0.8, 38]
stations:
  counter: [0, 0, 0]
  sideboard: [0, 0.2, 90]

furniture:
  north_wall: {centre: [-0.4, 1.25, 0.9], size: [3.2, 0.1, 1.8], colour: [0.9, 0.88, 0.82]}
  east_wall: {centre: [1.15, -0.4, 0.9], size: [0.1, 3.2, 1.8], colour: [0.85, 0.84, 0.8]}
  counter: {centre: [0.75, -0.05, 0.36], size: [0.7, 1.4, 0.72], colour: [0.82, 0.72, 0.56]}
  rack: {centre: [0.6, -0.42, 0.73], size: [0.32, 0.22, 0.02], colour: [0.45, 0.47, 0.5]}
  sideboard: {centre: [-0.1, 0.95, 0.36], size: [0.8, 0.5, 0.72], colour: [0.5, 0.62, 0.6]}
  place_mat: {centre: [0, 0.89, 0.725], size: [0.38, 0.3, 0.01], colour: [0.7, 0.2, 0.2]}

regions:
  table:
    station: counter
    centre: [0.67, -0.11, 0.72]
    size: [0.42, 0.32]
    rows: [2, 2, 2]
    margin: 0.6
    words: [counter, countertop, counter top, worktop, work surface, bench, tabletop]
    properties: [spare]
  grill:
    station: counter
    centre: [0.66, 0.33, 0.73]
    size: [0.26, 0.32]
    rows: [1, 2]
    container: {inside: [0.3, 0.4, 0.1], colour: [0.22, 0.22, 0.25]}
    margin: 0.045
    words: [barbecue, barbeque, bbq, barbie]
    properties: [heats]
  rack:
    station: counter
    centre: [0.6, -0.42, 0.74]
    size: [0.3, 0.2]
    margin: 0.01
    words: [dish rack, plate rack]
  serving_area:
    station: sideboard
    centre: [0, 0.89, 0.73]
    yaw: 90
    size: [0.28, 0.34]
    words: [serving spot, serving station, serving zone, serving place, sideboard, place mat]
