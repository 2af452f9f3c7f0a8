domain: domain.yaml
start: [-0.5, 0, 0]
stations: {counter: [0, 0, 0]}
furniture:
  wall: {centre: [1.15, 0, 0.9], size: [0.1, 3, 1.8]}
  counter: {centre: [0.75, 0, 0.36], size: [0.7, 1.4, 0.72], colour: [0.82, 0.72, 0.56]}
  shelf: {centre: [0.62, -0.4, 0.74], size: [0.36, 0.2, 0.04], colour: [0.5, 0.62, 0.6]}
regions:
  table:
    station: counter
    centre: [0.65, -0.1, 0.72]
    size: [0.42, 0.32]
    rows: [2, 2, 2]
    margin: 0.6
    properties: [spare]
  shelf: {station: counter, centre: [0.62, -0.4, 0.76], size: [0.32, 0.17], rows: [1, 1]}
  dishwasher:
    station: counter
    centre: [0.66, 0.33, 0.73]
    size: [0.26, 0.32]
    rows: [2, 2]
    container: {inside: [0.3, 0.4, 0.1], colour: [0.75, 0.78, 0.82]}
    properties: [washes]
