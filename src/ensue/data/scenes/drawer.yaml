layout: worktop
request: Stash the spam.
objects:
  - name: cabinet
    kind: cabinet
    at: table
    scatter: {x: [0.17, 0.24], y: [-0.2, 0.2], heading: [-25, 25], clearance: 0.06}
  - {name: drawer, kind: drawer, at: cabinet}
  - name: spam
    kind: spam
    at: table
    scatter: {x: [-0.12, 0.08], y: [-0.34, 0.34], heading: [-30, 30], clearance: 0.09}
distractors: {at: table, kinds: [mug, soup_can, sugar, apple, phone]}
expect:
  drawer: {slid: 0.09}
  spam: {near: drawer, at: [0, 0, 0.018], within: [0.06, 0.065, 0.01]}
demonstration:
  - {do: grasp, object: drawer, at: [-0.147, 0, 0.044]}
  - {do: drag, to: cabinet, at: [-0.14, 0, 0.002]}
  - {do: grasp, object: spam, at: [0, 0, 0.042]}
  - {do: carry, to: drawer, at: [-0.012, 0, 0.018], turn: 0}
