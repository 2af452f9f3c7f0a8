# A task taught to Ensue. An edit applies from the next request. Metres and degrees.
format: 1
revision:
  number: 1
  by: teaching
  why: 5 demonstrations
variables:
  cloth_grasped:
    held_at: [-0.0856, -0.0867, 0.0136]
    of: cloth
  corner_offset_cm:
    point: [-0.1108, -0.1104, 0.0]
    of: cloth
    target: [-0.0034, 0.0626, 0.0]
    frame: mark
    axes: xy
stages:
  grasp_cloth:
    args:
      cloth: cloth
    given:
      place: cloth
    needs:
    - held = nothing
    - near(place)
    - open(place)
    - located(cloth)
    effects:
    - held = cloth
    - cloth_grasped(cloth)
    - not slippage_detected
    motion:
      verb: grasp
      variable: cloth_grasped
      hand:
        at: [-0.0856, -0.0867, 0.0136]
        turn: [179.7, -0.2, -45.4]
      gap: 0.08
      way_in: [[0.0004, 0.0006, 0.08], [0.0002, 0.0001, 0.025]]
  drag_cloth:
    args:
      cloth: cloth
      mark: mark
    needs:
    - held = cloth
    - cloth_grasped(cloth)
    holds:
    - not slippage_detected
    effects:
    - corner_offset_cm(cloth, mark) = 0 ± 1.2
    - held = nothing
    - not cloth_grasped(cloth)
    motion:
      verb: drag
      variable: corner_offset_cm
      aim: [-0.0034, 0.0626, 0.0]
      gap: 0.08
      way_out: [[-0.0001, -0.0001, 0.025], [-0.0002, -0.0002, 0.08]]
      bends: [[-0.0003, 0.0, -0.0001], [-0.0002, -0.0001, -0.0008], [0.0004, -0.0002, 0.0002], [0.0, -0.0003,
          0.0005], [0.0004, -0.0001, 0.0005]]
      overshoot: [0.0026, -0.0021, 0.0002]
      speed: 0.085
      policy: align_the_cloth.db60f9e3f427.safetensors
goal:
- corner_offset_cm(cloth, mark) = 0 ± 1.2
marks:
  cloth:
    kind: cloth
    heading: 32.9
    focus: [-0.084, -0.0856]
    level: floor
    outline: [[-0.1108, -0.1104], [-0.1108, 0.1074], [-0.11, 0.1108], [0.1069, 0.1108], [0.1087, 0.1096],
      [0.1103, 0.1044], [0.1108, -0.0799], [0.1102, -0.1057], [0.108, -0.1093], [0.0972, -0.1105], [0.0681,
        -0.1108]]
  mark:
    kind: mark
    heading: -15.3
    level: floor
    outline: [[0.0443, -0.0144], [0.0202, -0.0153], [-0.0448, -0.0153], [-0.0451, 0.0153], [0.0453, 0.0153],
      [0.0453, -0.0079]]
