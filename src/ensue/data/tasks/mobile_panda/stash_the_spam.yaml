# A task taught to Ensue. An edit applies from the next request. Metres and degrees.
format: 1
revision:
  number: 1
  by: teaching
  why: 5 demonstrations
variables:
  drawer_grasped:
    held_at: [-0.0383, -0.0001, 0.0464]
    of: drawer
  handle_offset_cm:
    point: [-0.0528, 0.0015, 0.0]
    of: drawer
    target: [-0.3001, 0.0026, -0.0853]
    frame: cabinet
    axes: x
  spam_grasped:
    held_at: [-0.0005, 0.0001, -0.0177]
    of: spam
  spam_offset_cm:
    point: [0.0, 0.0, 0.0]
    of: spam
    target: [0.0308, -0.0007, 0.008]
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
        at: [-0.0383, -0.0001, 0.0464]
        turn: [179.7, -0.2, -0.5]
      gap: 0.08
      way_in: [[0.0, -0.0003, 0.08], [0.0002, -0.0008, 0.025]]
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
      aim: [-0.3001, 0.0026, -0.0853]
      gap: 0.08
      way_out: [[-0.0003, -0.0003, 0.025], [0.0001, -0.0008, 0.08]]
      bends: [[0.0, 0.0001, 0.0], [0.0, 0.0002, 0.0], [0.0, 0.0001, 0.0], [0.0, 0.0, 0.0], [0.0, 0.0,
          0.0]]
      overshoot: [0.0001, 0.0005, 0.0]
      speed: 0.126
      policy: stash_the_spam.f3fd7ebd35b5.safetensors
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
        at: [-0.0005, 0.0001, -0.0177]
        turn: [-179.9, 0.2, 0.5]
      gap: 0.08
      way_in: [[0.0002, -0.0001, 0.08], [-0.0001, 0.0005, 0.025]]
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
      aim: [0.0308, -0.0007, 0.008]
      headings: [0.9]
      gap: 0.08
      lift: [[-0.0003, 0.0001, 0.025], [-0.0008, 0.0001, 0.08]]
      way_in: [[0.0002, 0.0009, 0.08], [0.0002, 0.0, 0.025]]
      way_out: [[0.0002, -0.0001, 0.025], [0.0009, 0.0001, 0.08]]
goal:
- handle_offset_cm(drawer, cabinet) = 0 ± 1.2
- spam_offset_cm(spam, drawer) = 0 ± 1.2
marks:
  drawer:
    kind: drawer
    heading: 5.2
    focus: [-0.0374, -0.0003]
    level: floor
    outline: [[0.0159, -0.0953], [0.0111, -0.0949], [-0.0513, -0.0081], [-0.0527, -0.0058], [-0.0534,
        0.0038], [-0.0524, 0.0064], [0.0111, 0.0952], [0.0258, 0.0953], [0.0309, 0.0945], [0.0433, 0.0881],
      [0.0532, 0.0802], [0.0534, 0.0787], [0.0534, -0.0796], [0.0432, -0.0875], [0.0304, -0.0944]]
  cabinet:
    kind: cabinet
    heading: 5.4
    outline: [[-0.0858, -0.1003], [-0.0858, 0.1006], [0.0857, 0.1008], [0.0852, -0.0898], [0.0819, -0.1008]]
  spam:
    kind: spam
    heading: -3.2
    outline: [[0.0404, -0.0245], [-0.0399, -0.0234], [-0.0404, -0.0083], [-0.0399, 0.0242], [0.0404, 0.0245]]
  drawer_2:
    kind: drawer
    heading: 5.2
    outline: [[-0.0526, -0.0958], [-0.1157, -0.0083], [-0.1175, -0.0042], [-0.118, 0.0005], [-0.1171,
        0.0054], [-0.1152, 0.009], [-0.0529, 0.0956], [-0.0337, 0.0958], [0.105, 0.089], [0.1111, 0.087],
      [0.1176, 0.0809], [0.118, -0.0521], [0.1176, -0.0815], [0.1164, -0.0852], [0.1068, -0.0886], [-0.0368,
        -0.0956]]
