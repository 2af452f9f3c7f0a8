# A task of one's own to teach: push a crate up to a mark and stack a weight on a jar, in any order.
#   ensue bench teach --scenes examples/stall/scene.yaml --trials 5
layout: site.yaml
request: Close the stall.
objects:
  - name: mark
    kind: mark
    at: table
    scatter: {x: [0.13, 0.19], y: [-0.3, -0.12], heading: [-25, 25], clearance: 0.08}
  - name: crate
    kind: crate
    at: table
    scatter: {frame: mark, x: [-0.185, -0.175], y: [-0.005, 0.005], heading: [-5, 5], clearance: 0.1}
  - name: jar
    kind: jar
    at: table
    scatter: {x: [-0.1, 0.15], y: [0.05, 0.36], clearance: 0.08}
  - name: weight
    kind: weight
    at: table
    scatter: {x: [-0.1, 0.15], y: [0.05, 0.36], heading: [-30, 30], clearance: 0.09}
distractors: {at: table, kinds: [mug, soup_can, apple, phone], count: [1, 2]}
expect:
  crate: {near: mark, at: [-0.09, 0, 0], within: 0.02}
  weight: {near: jar, at: [0, 0, 0.07], within: 0.02}
demonstration:
  - any_order:
      # The stroke rises a little: in a level one, the fingertips wedge the crate against the table.
      - - {do: push, object: crate, at: [-0.055, 0, 0.025], by: [0.09, 0, 0.01]}
      - - {do: grasp, object: weight, at: [0, 0, 0.02]}
        - {do: carry, to: jar, at: [0, 0, 0.07]}
