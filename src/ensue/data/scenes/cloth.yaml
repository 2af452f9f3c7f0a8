layout: worktop
request: Align the cloth.
objects:
  - name: mark
    kind: mark
    at: table
    scatter: {x: [-0.08, -0.01], y: [-0.28, -0.12], heading: [60, 85], clearance: 0.1}
  - name: cloth
    kind: cloth
    at: table
    scatter:
      frame: mark
      point: &corner [-0.11, -0.11, 0]
      x: [0.12, 0.2]
      y: [-0.05, 0.05]
      heading: [-57, -33]
      clearance: 0.06
distractors: {at: table, kinds: [mug, soup_can, sugar, apple, phone]}
expect:
  cloth: {point: *corner, near: mark, at: &place [0.06, 0, 0], within: 0.02}
demonstration:
  - {do: grasp, object: cloth, at: [-0.085, -0.085, 0.0135], turn: -45}
  - {do: drag, to: mark, point: *corner, at: *place}
