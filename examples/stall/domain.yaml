# The things of a market stall. No built-in skill does anything useful with them.
format: 1
extends: teaching

kinds:
  crate:
    mass: 0.2
    parts:
      - {size: [0.09, 0.11, 0.05], colour: [0.55, 0.4, 0.15]}
  jar:
    mass: 0.4
    parts:
      - {shape: cylinder, size: [0.075, 0.075, 0.07], colour: [0.2, 0.55, 0.3]}
  weight:
    parts:
      - {size: [0.055, 0.04, 0.035], colour: [0.45, 0.3, 0.7]}
