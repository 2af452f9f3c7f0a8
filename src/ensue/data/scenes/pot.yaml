layout: worktop
request: Heat the pot.
objects:
  - name: pot
    kind: pot
    at: table
    scatter: {x: [-0.02, 0.12], y: [-0.28, 0.28], heading: [-55, 55], clearance: 0.08}
  - name: stove
    kind: stove
    at: table
    scatter: {x: [-0.02, 0.12], y: [-0.28, 0.28], heading: [-30, 30], clearance: 0.1}
distractors: {at: table, kinds: [mug, soup_can, spam, sugar, apple, phone]}
expect:
  pot: {near: stove, at: [0, 0, 0.03], within: 0.025, lifted_by: [-0.105, 0, 0.056]}
demonstration:
  - {do: grasp, object: pot, at: [-0.105, 0, 0.056]}
  - {do: carry, to: stove, at: [0, 0, 0.03]}
