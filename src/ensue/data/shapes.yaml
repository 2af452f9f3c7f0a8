# The 20 shapes of `ensue bench shapes`. Only the simulator reads their parts, and none is enrolled.
format: 1
extends: kitchen

kinds:
  ell:
    parts:
      - {size: [0.1, 0.03, 0.03], at: [0, -0.035, 0.015], colour: &orange [0.9, 0.5, 0.1]}
      - {size: [0.03, 0.07, 0.03], at: [-0.035, 0.015, 0.015], colour: *orange}
  tee:
    parts:
      - {size: [0.11, 0.028, 0.035], at: [0, 0.04, 0.0175], colour: &violet [0.55, 0.25, 0.7]}
      - {size: [0.028, 0.08, 0.035], at: [0, -0.014, 0.0175], colour: *violet}
  cross:
    parts:
      - {size: [0.11, 0.025, 0.03], colour: &teal [0.1, 0.6, 0.6]}
      - {size: [0.025, 0.11, 0.03], colour: *teal}
  zed:
    parts:
      - {size: [0.06, 0.024, 0.025], at: [-0.018, 0.04, 0.0125], colour: &pink [0.9, 0.4, 0.7]}
      - {size: [0.024, 0.056, 0.025], colour: *pink}
      - {size: [0.06, 0.024, 0.025], at: [0.018, -0.04, 0.0125], colour: *pink}
  horseshoe:
    mass: 0.15
    parts:
      - {size: [0.02, 0.1, 0.025], at: [-0.04, 0, 0.0125], colour: &steel [0.4, 0.43, 0.48]}
      - {size: [0.08, 0.02, 0.025], at: [0.01, 0.04, 0.0125], colour: *steel}
      - {size: [0.08, 0.02, 0.025], at: [0.01, -0.04, 0.0125], colour: *steel}
  crescent:
    parts:
      - {size: [0.055, 0.03, 0.03], at: [0, 0.015, 0.015], colour: &yellow [0.9, 0.85, 0.2]}
      - {size: [0.05, 0.028, 0.028], at: [0.04, 0, 0.014], turn: [0, 0, -40], colour: *yellow}
      - {size: [0.05, 0.028, 0.028], at: [-0.04, 0, 0.014], turn: [0, 0, 40], colour: *yellow}
  open_box:
    mass: 0.12
    parts:
      - {size: [0.1, 0.1, 0.006], colour: &green [0.2, 0.55, 0.3]}
      - {size: [0.1, 0.008, 0.05], at: [0, 0.046, 0.025], colour: *green}
      - {size: [0.1, 0.008, 0.05], at: [0, -0.046, 0.025], colour: *green}
      - {size: [0.008, 0.1, 0.05], at: [0.046, 0, 0.025], colour: *green}
      - {size: [0.008, 0.1, 0.05], at: [-0.046, 0, 0.025], colour: *green}
  dumbbell:
    mass: 0.3
    parts:
      - {shape: sphere, size: [0.045, 0.045, 0.045], at: [0.045, 0, 0.0225], colour: *steel}
      - {shape: sphere, size: [0.045, 0.045, 0.045], at: [-0.045, 0, 0.0225], colour: *steel}
      - {shape: cylinder, size: [0.018, 0.018, 0.09], at: [0, 0, 0.0225], turn: [0, 90, 0]}
  mallet:
    mass: 0.25
    parts:
      - {size: [0.11, 0.02, 0.018], at: [-0.015, 0, 0.009], colour: &wood [0.6, 0.35, 0.15]}
      - {size: [0.035, 0.085, 0.035], at: [0.05, 0, 0.0175], colour: *steel}
  pan:
    mass: 0.2
    parts:
      - {shape: cylinder, size: [0.088, 0.088, 0.04], at: [-0.028, 0, 0.02], colour: *steel}
      - {size: [0.06, 0.018, 0.012], at: [0.044, 0, 0.032], colour: *wood}
  cone:
    parts:
      - {shape: cone, size: [0.065, 0.065, 0.09], colour: *orange}
  wedge:
    parts:
      - {shape: wedge, size: [0.09, 0.05, 0.045], colour: *violet}
  stairs:
    mass: 0.15
    parts:
      - {size: [0.035, 0.045, 0.02], at: [-0.035, 0, 0.01], colour: *teal}
      - {size: [0.035, 0.045, 0.05], colour: *teal}
      - {size: [0.035, 0.045, 0.08], at: [0.035, 0, 0.04], colour: *teal}
  flask:
    mass: 0.3
    parts:
      - {shape: cylinder, size: [0.06, 0.06, 0.1], colour: *green}
      - {shape: cylinder, size: [0.024, 0.024, 0.05], at: [0, 0, 0.125], colour: *green}
  mushroom:
    parts:
      - {shape: cylinder, size: [0.034, 0.034, 0.05], colour: [0.9, 0.88, 0.8]}
      - {shape: cylinder, size: [0.066, 0.066, 0.012], at: [0, 0, 0.056], colour: *wood}
      - {shape: cone, size: [0.066, 0.066, 0.016], at: [0, 0, 0.07], colour: *wood}
  knobbed_disc:
    mass: 0.15
    parts:
      - {shape: cylinder, size: [0.11, 0.11, 0.01], colour: *pink}
      - {shape: cylinder, size: [0.026, 0.026, 0.025], at: [0, 0, 0.0225], colour: *steel}
  roller:
    mass: 0.2
    parts:
      - shape: cylinder
        size: [0.045, 0.045, 0.11]
        at: [0, 0, 0.0225]
        turn: [0, 90, 0]
        colour: *violet
  ball:
    parts:
      - {shape: sphere, size: [0.05, 0.05, 0.05], colour: *pink}
  arch:
    parts:
      - {size: [0.02, 0.035, 0.045], at: [0.04, 0, 0.0225], colour: *yellow}
      - {size: [0.02, 0.035, 0.045], at: [-0.04, 0, 0.0225], colour: *yellow}
      - {size: [0.1, 0.035, 0.015], at: [0, 0, 0.0525], colour: *yellow}
  slat:
    mass: 0.04
    parts:
      - {size: [0.12, 0.025, 0.012], colour: *green}
