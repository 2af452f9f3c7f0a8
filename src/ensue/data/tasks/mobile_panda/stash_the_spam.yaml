# A task taught to Ensue. An edit applies from the next request. Metres and degrees.
format: 1
revision:
  number: 1
  by: teaching
  why: 5 demonstrations
variables:
  drawer_grasped:
    held_at: [-0.0336, -0.0002, 0.0464]
    of: drawer
  handle_offset_cm:
    point: [-0.0488, 0.0008, 0.0]
    of: drawer
    target: [-0.3014, 0.0007, 0.0]
    frame: cabinet
    axes: x
  spam_grasped:
    held_at: [-0.0007, 0.0004, -0.0179]
    of: spam
  spam_offset_cm:
    point: [0.0, 0.0, 0.0]
    of: spam
    target: [0.032, -0.0001, 0.0802]
    frame: drawer_2
stages:
  grasp_drawer:
    args:
      drawer: drawer
    given:
      place: drawer
    needs:
    - held = nothing
    - near(place)
    - open(place)
    - located(drawer)
    effects:
    - held = drawer
    - drawer_grasped(drawer)
    - not slippage_detected
    motion:
      verb: grasp
      variable: drawer_grasped
      hand:
        at: [-0.0336, -0.0002, 0.0464]
        turn: [179.7, -0.2, -0.7]
      gap: 0.08
      way_in: [[0.0, -0.0004, 0.08], [0.0002, -0.0008, 0.025]]
  drag_drawer:
    args:
      drawer: drawer
      cabinet: cabinet
    needs:
    - held = drawer
    - drawer_grasped(drawer)
    holds:
    - not slippage_detected
    effects:
    - handle_offset_cm(drawer, cabinet) = 0 ± 1.2
    - held = nothing
    - not drawer_grasped(drawer)
    motion:
      verb: drag
      variable: handle_offset_cm
      aim: [-0.3014, 0.0007, 0.0]
      gap: 0.08
      way_out: [[-0.0004, -0.0003, 0.025], [0.0, -0.0009, 0.08]]
      bends: [[0.0, 0.0001, 0.0], [0.0, 0.0002, 0.0], [0.0, 0.0001, 0.0], [0.0, 0.0, 0.0], [0.0, 0.0,
          0.0]]
      overshoot: [0.0006, 0.0002, 0.0]
      speed: 0.126
      policy: stash_the_spam.cffbb086590b.safetensors
  grasp_spam:
    args:
      spam: spam
      drawer: drawer
      cabinet: cabinet
    given:
      place: spam
    needs:
    - held = nothing
    - near(place)
    - open(place)
    - located(spam)
    - handle_offset_cm(drawer, cabinet) = 0 ± 1.2
    effects:
    - held = spam
    - spam_grasped(spam)
    - not slippage_detected
    motion:
      verb: grasp
      variable: spam_grasped
      hand:
        at: [-0.0007, 0.0004, -0.0179]
        turn: [179.8, -0.4, 1.3]
      gap: 0.08
      way_in: [[0.0001, -0.0001, 0.08], [-0.0001, 0.0001, 0.025]]
  carry_spam:
    args:
      spam: spam
      drawer: drawer
      cabinet: cabinet
    given:
      place: drawer
    needs:
    - held = spam
    - spam_grasped(spam)
    - near(place)
    holds:
    - not slippage_detected
    - handle_offset_cm(drawer, cabinet) = 0 ± 1.2
    effects:
    - spam_offset_cm(spam, drawer) = 0 ± 1.2
    - held = nothing
    - not spam_grasped(spam)
    motion:
      verb: carry
      variable: spam_offset_cm
      aim: [0.032, -0.0001, 0.0802]
      headings: [4.9]
      gap: 0.08
      lift: [[-0.0001, -0.0002, 0.025], [-0.0009, 0.0004, 0.08]]
      way_in: [[0.0002, -0.0006, 0.08], [-0.0001, -0.0002, 0.025]]
      way_out: [[0.0002, -0.0002, 0.025], [0.0005, 0.0001, 0.08]]
goal:
- handle_offset_cm(drawer, cabinet) = 0 ± 1.2
- spam_offset_cm(spam, drawer) = 0 ± 1.2
marks:
  drawer:
    kind: drawer
    heading: 5.5
    focus: [-0.0329, 0.0003]
    level: floor
    outline: [[0.0362, -0.0998], [0.0168, -0.1001], [-0.0462, -0.0088], [-0.0488, -0.0021], [-0.0487,
        0.0036], [-0.0466, 0.0083], [0.0171, 0.0998], [0.0369, 0.1001], [0.0445, 0.0839], [0.0488, 0.0603],
      [0.0483, -0.0796]]
  cabinet:
    kind: cabinet
    heading: 5.3
    level: floor
    outline: [[-0.0858, -0.1003], [-0.0858, 0.1003], [0.0852, 0.1008], [0.0858, 0.0861], [0.0858, -0.068],
      [0.0821, -0.1001], [0.0422, -0.1008]]
  spam:
    kind: spam
    heading: -4.9
    outline: [[0.0404, -0.0244], [-0.0404, -0.024], [-0.0404, 0.0237], [0.0139, 0.0244], [0.0402, 0.0238]]
  drawer_2:
    kind: drawer
    heading: 5.6
    level: floor
    outline: [[-0.0514, -0.1008], [-0.1146, -0.0096], [-0.1167, -0.0057], [-0.1178, -0.0003], [-0.1168,
        0.0053], [-0.1149, 0.0091], [-0.0513, 0.1008], [-0.0312, 0.1008], [0.1064, 0.0888], [0.1164, 0.0849],
      [0.1178, 0.0771], [0.1178, -0.0801], [0.1161, -0.0885], [-0.0402, -0.1007]]
