# The kitchen's objects, and things with which no built-in skill can do anything useful.
format: 1
extends: kitchen

kinds:
  pot:
    words: [saucepan, pan]
    named_parts: [handle]
    mass: 0.08
    parts:
      - {shape: cylinder, size: [0.11, 0.11, 0.07], colour: [0.8, 0.42, 0.2]}
      - {size: [0.095, 0.022, 0.02], at: [-0.1, 0, 0.056], colour: [0.72, 0.36, 0.16]}
      - shape: cylinder
        size: [0.098, 0.098, 0.002]
        at: [0, 0, 0.0695]
        colour: [0.55, 0.27, 0.12]
        solid: false
  stove:
    words: [hob, hot plate, hotplate, burner, cooker]
    fixed: true
    parts:
      - {size: [0.16, 0.19, 0.03], colour: [0.2, 0.22, 0.27]}
      - shape: cylinder
        size: [0.1, 0.1, 0.002]
        at: [0, 0, 0.0295]
        colour: [0.05, 0.05, 0.06]
        solid: false
  housing:
    words: [button housing, switch box]
    fixed: true
    parts:
      - {size: [0.09, 0.12, 0.04], colour: [0.95, 0.78, 0.1]}
  button:
    words: [push button, switch]
    mass: 0.1
    slides: {inside: housing, at: [0, 0, 0.038], by: [0, 0, -0.018], latch: 0.012, friction: 0.5}
    parts:
      - {shape: cylinder, size: [0.046, 0.046, 0.038], colour: [0.85, 0.08, 0.12]}
  cabinet:
    words: [drawer unit, chest of drawers]
    fixed: true
    parts:
      - {size: [0.17, 0.2, 0.008], at: [0, 0, 0.081], colour: &walnut [0.42, 0.28, 0.2]}
      - {size: [0.17, 0.008, 0.077], at: [0, 0.096, 0.0385], colour: *walnut}
      - {size: [0.17, 0.008, 0.077], at: [0, -0.096, 0.0385], colour: *walnut}
      - {size: [0.008, 0.184, 0.077], at: [0.081, 0, 0.0385], colour: *walnut}
  drawer:
    named_parts: [knob]
    mass: 0.3
    slides: {inside: cabinet, at: [-0.01, 0, 0.002], by: [-0.14, 0, 0], friction: 2}
    parts:
      - {size: [0.16, 0.176, 0.018], colour: &mint [0.35, 0.72, 0.62]}
      - {size: [0.16, 0.008, 0.04], at: [0, 0.084, 0.02], colour: *mint}
      - {size: [0.16, 0.008, 0.04], at: [0, -0.084, 0.02], colour: *mint}
      - {size: [0.008, 0.176, 0.04], at: [0.076, 0, 0.02], colour: *mint}
      - {size: [0.02, 0.2, 0.076], at: [-0.086, 0, 0.038], colour: *mint}
      - {size: [0.04, 0.016, 0.016], at: [-0.117, 0, 0.044], colour: *mint}
      - {shape: cylinder, size: [0.03, 0.03, 0.03], at: [-0.147, 0, 0.043], colour: *mint}
  cloth:
    words: [tablecloth, table cloth]
    named_parts: [corner]
    cloth: {friction: 0.5, grip: 0.1}
    mass: 0.12
    parts:
      - {size: [0.22, 0.22, 0.016], colour: [0.25, 0.5, 0.75]}
  mark:
    words: [marker]
    fixed: true
    parts:
      - {size: [0.03, 0.09, 0.02], colour: [0.8, 0.2, 0.65]}
