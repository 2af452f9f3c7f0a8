domain: domain.yaml
furniture:
  bench: {centre: [0.25, 0.1, -0.36], size: [1.4, 1.6, 0.72], colour: [0.82, 0.72, 0.56]}
regions:
  table: {centre: [0.5, -0.1, 0], size: [0.2, 0.3], rows: [2], margin: 0.5, properties: [spare]}
