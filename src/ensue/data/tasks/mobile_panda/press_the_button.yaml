# A task taught to Ensue. An edit applies from the next request. Metres and degrees.
format: 1
revision:
  number: 1
  by: teaching
  why: 5 demonstrations
variables:
  button_offset_cm:
    point: [0.0, 0.0, 0.0]
    of: button
    target: [-0.0001, 0.0002, 0.0582]
    frame: housing
    axes: z
stages:
  push_button:
    args:
      button: button
      housing: housing
    given:
      place: button
    needs:
    - held = nothing
    - near(place)
    - open(place)
    - located(button)
    effects:
    - button_offset_cm(button, housing) = 0 ± 0.9
    motion:
      verb: push
      variable: button_offset_cm
      hand:
        at: [-0.0003, -0.0001, 0.0138]
        turn: [179.8, -0.2, 7.4]
      aim: [-0.0001, 0.0002, 0.0582]
      way_in: [[0.0005, -0.0002, 0.08], [0.0009, -0.0004, 0.025]]
      way_out: [[-0.0001, -0.0002, 0.025], [-0.0002, -0.0005, 0.08]]
      bends: [[-0.0001, 0.0001, 0.0], [-0.0008, 0.0007, 0.0001], [-0.0006, 0.0009, 0.0001], [-0.0003,
          0.0007, 0.0], [0.0, 0.0005, 0.0]]
      overshoot: [0.0001, -0.0007, -0.0018]
      speed: 0.082
      policy: press_the_button.d6eda05e9bc9.safetensors
goal:
- button_offset_cm(button, housing) = 0 ± 0.9
marks:
  button:
    kind: button
    heading: -14.8
    outline: [[0.0038, -0.0223], [-0.0058, -0.0223], [-0.0119, -0.0199], [-0.0179, -0.0151], [-0.0215,
        -0.0091], [-0.0228, -0.0054], [-0.0228, 0.0066], [-0.0204, 0.0115], [-0.0143, 0.0187], [-0.0059,
        0.0223], [0.0062, 0.0223], [0.0132, 0.0189], [0.0182, 0.0139], [0.0214, 0.008], [0.0228, 0.0006],
      [0.0219, -0.0061], [0.0187, -0.0131], [0.0139, -0.0182]]
  housing:
    kind: housing
    heading: -6.4
    level: floor
    outline: [[-0.0457, -0.0605], [-0.0457, 0.0604], [0.0457, 0.0607], [0.0457, -0.0355], [0.0423, -0.0602]]
