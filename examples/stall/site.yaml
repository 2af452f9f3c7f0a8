# The built-in worktop, with the kinds of a stall. Metres and degrees, map frame.
format: 1
domain: domain.yaml
start: [0, 0, 0]
stations:
  counter: [0, 0, 0]

furniture:
  north_wall: {centre: [-0.4, 1.25, 0.9], size: [3.2, 0.1, 1.8], colour: [0.9, 0.88, 0.82]}
  east_wall: {centre: [1.15, -0.4, 0.9], size: [0.1, 3.2, 1.8], colour: [0.85, 0.84, 0.8]}
  counter: {centre: [0.75, 0, 0.36], size: [0.7, 1.4, 0.72], colour: [0.82, 0.72, 0.56]}

regions:
  table:
    station: counter
    centre: [0.67, 0, 0.72]
    size: [0.42, 0.9]
    rows: [6, 6, 4]
    margin: 0.3
    words: [counter, countertop, worktop, work surface]
    properties: [spare]
