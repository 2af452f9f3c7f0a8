extends: kitchen
properties:
  washes: []            # of a container
  dish: [dish, dishes]  # with the words for such things
kinds:
  tumbler:
    words: [glass]
    properties: [dish]
    parts: [{shape: cylinder, size: [0.055, 0.055, 0.09], colour: [0.6, 0.85, 0.9]}]
variables:
  clean: {about: object, verbs: [wash], adjectives: {clean: true, dirty: false}}
skills:
  wash:
    tool: wait
    args: {machine: region}
    duration: {least: 4, most: 20}
    needs:
      - washes(machine)
      - not open(machine)
      - searched(machine)
      - {each: {thing: object}, when: not dish(thing), then: at(thing) != machine}
    effects:
      - {each: {thing: object}, when: at(thing) = machine, then: clean(thing)}
