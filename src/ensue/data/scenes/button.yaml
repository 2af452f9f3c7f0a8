layout: worktop
request: Press the button.
objects:
  - name: housing
    kind: housing
    at: table
    scatter: {x: [-0.1, 0.12], y: [-0.3, 0.3], heading: [-30, 30], clearance: 0.08}
  - {name: button, kind: button, at: housing}
distractors: {at: table, kinds: [mug, soup_can, spam, sugar, apple, phone]}
expect:
  button: {slid: 0.012}
demonstration:
  - {do: push, object: button, at: [0, 0, 0.048], by: [0, 0, -0.016]}
