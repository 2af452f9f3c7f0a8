# Moving household objects between surfaces and containers. docs/domains.md explains the format.
format: 1

properties:
  spare: []  # of a region: what is in the way may be left there
  serves: []  # of a tray: food is eaten from it
  handover: []  # of a region: what someone asks to be brought is left there
  food: [food, foodstuff, edible, eatable, grub, to eat, you can eat, that you can eat]
  grocery: [grocery, groceries, shopping, provisions]
  canned: [can, tin, canned, tinned]
  fruit: [fruit]
  meat: [meat, steak, beef, patty, burger, chop]

variables:
  cooked:
    about: object
    verbs: [cook]
    adjectives: {cooked: true, grilled: true, raw: false, uncooked: false}
    said_of: meat

stable:
  - held = nothing

skills:
  stow:
    on_demand: true
    effects: [stowed]

  navigate:
    on_demand: true
    args: {region: region}
    needs: [stowed]
    holds: [stowed]
    effects: [near(region)]
    duration: {most: 300}

  look:
    args: {region: region}
    needs: [near(region)]
    effects:
      - {when: open(region), then: searched(region)}

  pick:
    args: {thing: object}
    given: {source: thing}
    needs:
      - held = nothing
      - near(source)
      - open(source)
      - located(thing)
      - each: {box: region}
        when: [movable(source), lidded(box), at(source) = box]
        then: open(box)
    holds: [open(source)]
    effects:
      - held = thing
      - at(thing) = gripper
      - room(source) += takes(thing, source)

  place:
    args: {thing: object, region: region}
    needs:
      - held = thing
      - near(region)
      - open(region)
      - searched(region)
      - room(region) >= size(thing, region)
      - {each: {box: region}, when: lid_of(region) = box, then: not open(box)}
      - each: {box: region}
        when: [movable(region), lidded(box), at(region) = box]
        then: open(box)
      - {when: [meat(thing), serves(region)], then: cooked(thing)}
    holds:
      - open(region)
    effects:
      - held = nothing
      - at(thing) = region
      - room(region) -= size(thing, region)

  open:
    args: {box: region}
    needs:
      - lidded(box)
      - held = nothing
      - near(box)
      - each: {top: region}
        when: lid_of(top) = box
        then: searched(top)
      - each: {top: region, thing: object}
        when: lid_of(top) = box
        then: at(thing) != top
    effects: [open(box)]

  close:
    args: {box: region}
    needs: [lidded(box), held = nothing, near(box)]
    effects: [not open(box)]

kinds:
  mug:
    words: [cup, coffee mug, coffee cup, tea mug, tea cup, teacup, beaker]
    mass: 0.15
    parts:
      - {shape: cylinder, size: [0.058, 0.058, 0.08], colour: [0.15, 0.4, 0.8]}
      - {size: [0.006, 0.01, 0.046], at: [0.043, 0, 0.04], colour: [0.15, 0.4, 0.8]}
      - {size: [0.016, 0.01, 0.006], at: [0.034, 0, 0.06], colour: [0.15, 0.4, 0.8], solid: false}
      - {size: [0.016, 0.01, 0.006], at: [0.034, 0, 0.02], colour: [0.15, 0.4, 0.8], solid: false}
      - shape: cylinder
        size: [0.048, 0.048, 0.002]
        at: [0, 0, 0.0795]
        colour: [0.04, 0.1, 0.25]
        solid: false
  soup_can:
    words: [soup, tomato soup]
    properties: [food, grocery, canned]
    mass: 0.25
    parts:
      - {shape: cylinder, size: [0.056, 0.056, 0.085], colour: [0.8, 0.8, 0.82]}
      - shape: cylinder
        size: [0.057, 0.057, 0.06]
        at: [0, 0, 0.045]
        colour: [0.85, 0.1, 0.1]
        solid: false
  spam:
    words: [luncheon meat, canned meat, tinned meat]
    properties: [food, grocery, canned]
    mass: 0.25
    parts:
      - {size: [0.08, 0.048, 0.06], colour: [0.85, 0.7, 0.25]}
      - {size: [0.081, 0.049, 0.044], at: [0, 0, 0.028], colour: [0.1, 0.12, 0.4], solid: false}
  sugar:
    words: [sugar box]
    properties: [food, grocery]
    mass: 0.2
    parts:
      - {size: [0.075, 0.04, 0.09], colour: [0.95, 0.95, 0.9]}
      - {size: [0.076, 0.041, 0.04], at: [0, 0, 0.05], colour: [0.95, 0.8, 0.1], solid: false}
  apple:
    properties: [food, fruit]
    mass: 0.12
    parts:
      - {shape: sphere, size: [0.06, 0.06, 0.06], at: [0, 0, 0.031], colour: [0.45, 0.75, 0.15]}
      - {shape: cylinder, size: [0.038, 0.038, 0.01], colour: [0.45, 0.75, 0.15]}
  phone:
    words:
      [mobile, mobile phone, cell, cell phone, cellphone, smartphone, telephone, iphone, handset]
    mass: 0.13
    parts:
      - {size: [0.11, 0.055, 0.016], colour: [0.08, 0.08, 0.1]}
      - {size: [0.1, 0.048, 0.002], at: [0, 0, 0.0155], colour: [0.2, 0.6, 0.7], solid: false}
  raw_meat:
    properties: [food, meat]
    mass: 0.06
    parts:
      - {size: [0.06, 0.044, 0.026], colour: [0.9, 0.35, 0.4]}
  cooked_meat:
    properties: [food, meat, cooked]
    mass: 0.06
    parts:
      - {size: [0.06, 0.044, 0.026], colour: [0.4, 0.22, 0.1]}
  plate:
    words: [tray, dish, platter, serving plate, dinner plate]
    properties: [serves]
    tray: {wall: 0.006, rows: [3]}
    mass: 0.1
    parts:
      - {size: [0.26, 0.15, 0.03], colour: [0.93, 0.95, 1.0]}
