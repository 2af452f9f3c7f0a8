extends: kitchen
kinds:
  brick:
    mass: 0.1
    parts: [{size: [0.06, 0.06, 0.05], colour: [0.1, 0.7, 0.15]}]
variables:
  pushed: {about: object, verbs: [push, shove]}
skills:
  push:
    verifier: has_slid
    args: {thing: object}
    given: {source: thing}
    needs: [held = nothing, near(source), open(source), located(thing)]
    effects: [pushed(thing)]
