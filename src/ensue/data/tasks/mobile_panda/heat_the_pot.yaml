# A task taught to Ensue. An edit applies from the next request. Metres and degrees.
format: 1
revision:
  number: 1
  by: teaching
  why: 5 demonstrations
variables:
  pot_grasped:
    held_at: [-0.0553, 0.0303, -0.0144]
    of: pot
  pot_offset_cm:
    point: [0.0368, 0.004, 0.0]
    of: pot
    target: [-0.009, 0.0043, 0.1007]
    frame: stove
stages:
  grasp_pot:
    args:
      pot: pot
    given:
      place: pot
    needs:
    - held = nothing
    - near(place)
    - open(place)
    - located(pot)
    effects:
    - held = pot
    - pot_grasped(pot)
    - not slippage_detected
    motion:
      verb: grasp
      variable: pot_grasped
      hand:
        at: [-0.0553, 0.0303, -0.0144]
        turn: [179.7, -0.2, -18.2]
      gap: 0.08
      way_in: [[0.0004, 0.0001, 0.08], [0.0001, 0.0005, 0.025]]
  carry_pot:
    args:
      pot: pot
      stove: stove
    given:
      place: stove
    needs:
    - held = pot
    - pot_grasped(pot)
    - near(place)
    holds:
    - not slippage_detected
    effects:
    - pot_offset_cm(pot, stove) = 0 ± 1.2
    - held = nothing
    - not pot_grasped(pot)
    motion:
      verb: carry
      variable: pot_offset_cm
      aim: [-0.009, 0.0043, 0.1007]
      headings: [7.5, 9.5, 35.6, -18.4, -44.4]
      gap: 0.08
      lift: [[-0.0005, 0.0001, 0.025], [0.0001, 0.0001, 0.08]]
      way_in: [[0.0002, 0.0001, 0.08], [-0.0004, -0.0003, 0.025]]
      way_out: [[-0.0001, 0.0002, 0.025], [-0.0002, 0.0, 0.08]]
goal:
- pot_offset_cm(pot, stove) = 0 ± 1.2
marks:
  pot:
    kind: pot
    heading: 5.1
    outline: [[0.0244, -0.051], [0.012, -0.0447], [-0.0992, 0.0342], [-0.0939, 0.0527], [-0.0922, 0.0548],
      [0.0429, 0.0548], [0.052, 0.054], [0.063, 0.0515], [0.0776, 0.0437], [0.088, 0.0333], [0.0897, 0.0306],
      [0.0961, 0.0176], [0.0989, 0.0043], [0.0992, 0.0007], [0.098, -0.0094], [0.0957, -0.0193], [0.0893,
        -0.0316], [0.0785, -0.043], [0.0624, -0.0519], [0.0455, -0.0548], [0.0397, -0.0546]]
  stove:
    kind: stove
    heading: 5.2
    level: floor
    outline: [[0.074, -0.0958], [-0.0805, -0.0958], [-0.0806, 0.0954], [0.043, 0.0958], [0.0698, 0.0952],
      [0.0784, 0.0935], [0.0806, 0.0796], [0.0806, -0.0868], [0.0778, -0.0942]]
