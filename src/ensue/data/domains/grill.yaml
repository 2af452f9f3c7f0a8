# Cooking: one close-and-reopen of a container that heats cooks what is inside.
format: 1
extends: kitchen

properties:
  heats: []  # of a container

variables:
  cooked:
    about: object
    verbs: [cook, grill, barbecue, barbeque, bbq, fry, roast, sear, broil]
    adjectives: {cooked: true, grilled: true, done: true, ready: true, raw: false, uncooked: false}
    said_of: meat
    # A request to cook leaves the grill fit for cooking, even if nothing turns out to be raw.
    implies:
      - each: {grill: region, thing: object}
        when: [heats(grill), not food(thing)]
        then: at(thing) != grill
  heat: {about: region, initially: idle}  # then `cooking`, then `done`

stable:
  - {each: {grill: region}, when: heats(grill), then: heat(grill) = idle}

skills:
  close:
    needs:
      - {when: heats(box), then: searched(box)}
      - each: {thing: object}
        when: [heats(box), not food(thing)]
        then: at(thing) != box
      - each: {thing: object}
        when: [heats(box), meat(thing), at(thing) = box]
        then: not cooked(thing)
    effects:
      - each: {thing: object}
        when: [heats(box), meat(thing), at(thing) = box]
        then: heat(box) = cooking

  cook:
    tool: wait
    args: {grill: region}
    duration: {least: 5, most: 30}
    needs: [heats(grill), heat(grill) = cooking]
    holds: [not open(grill)]
    effects: [heat(grill) = done]

  open:
    needs:
      - {when: heats(box), then: heat(box) != cooking}
    effects:
      - each: {thing: object}
        when: [heats(box), meat(thing), at(thing) = box, heat(box) = done]
        then: cooked(thing)
      - {when: heats(box), then: heat(box) = idle}

  # The robot starts nothing else while food is on the heat.
  pick:
    needs:
      - {each: {grill: region}, when: heats(grill), then: heat(grill) = idle}
