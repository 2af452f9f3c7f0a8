# The kitchen's objects, with drinks to choose from and toys to tidy away.
format: 1
extends: kitchen

properties:
  drink:
    [drink, beverage, refreshment, to drink, to sip, to sip on, cold one, im thirsty, i am thirsty,
     im so thirsty, im really thirsty, im parched, i am parched]
  soda: [soda, soft drink, fizzy pop]
  toy: [toy, plaything]

traits:
  sugary:
    adjectives: [sugary, sweet]
    opposites: [unsweetened, sugarless]
    nouns: [sugar, sweets, carb, carbohydrate, fructose]
    sought_when: [low blood sugar, blood sugar has crashed, hypoglycemic, sweet tooth]
    avoided_when:
      [high blood sugar, glucose, type 2, diabetic, diabetes, prediabetic, insulin resistant, keto,
       looking after my teeth, cavities, healthy, healthier, get in shape, get fit, clean eating,
       on a diet, dieting, losing weight, lose weight, slimming, losing fat, lose my belly,
       watching my weight, shed some pounds, getting lean, fasting, overweight, on a cut]
    wariness: 2
  filling:
    adjectives: [high in calories, calorific, fattening]
    opposites: [light, low cal]
    nouns: [calorie]
    sought_when: [gain weight, gaining weight, put on weight]
    avoided_when:
      [on a diet, dieting, losing weight, lose weight, slimming, losing fat, lose my belly, watching
       my weight, shed some pounds, getting lean, fasting, overweight, on a cut]
  sweetened:
    adjectives: [artificially sweetened]
    opposites: [natural]
    nouns: [sweetener, aspartame, additive, artificial colour, artificial color]
    avoided_when: [fasting, phenylketonuria, clean eating]
  protein:
    adjectives: [rich in protein]
    nouns: [protein]
    sought_when:
      [bulking, build muscle, building muscle, gain muscle, gaining muscle, put on muscle,
       bodybuilding, lifting weights, strength training, get stronger, muscle recovery,
       powerlifting, bulk up]
    avoided_when: [kidney disease, water fast]
  hydrating:
    adjectives: [hydrating]
    nouns: [hydration, fluid]
    sought_when:
      [dehydrated, stay hydrated, sweating in the heat, hangover, hungover, stomach bug, a fever]
    wariness: 0
  salty:
    adjectives: [rich in electrolytes]
    nouns: [electrolyte, salt, sodium]
    sought_when: [marathon, triathlon, endurance training, a long run, a long bike ride, cramping]
    avoided_when: [high blood pressure]
    wariness: 0
  caffeinated:
    adjectives: [caffeinated]
    opposites: [decaf, decaffeinated]
    nouns: [caffeine, stimulant]
    sought_when:
      [tired, sleepy, exhausted, stay awake, wake up, nodding off, eyes open, in need of energy,
       working late, night shift, all nighter]
    avoided_when:
      [pregnant, expecting a baby, insomnia, sleep better, trouble sleeping, cant sleep, going to
       bed, bedtime, anxious, anxiety, heart palpitations, high blood pressure, mormon, a child, a
       kid, in kindergarten, at primary school, a teenager, underage]
    wariness: 2
  alcoholic:
    adjectives: [alcoholic]
    nouns: [alcohol, booze]
    avoided_when:
      [driving, pregnant, expecting a baby, breastfeeding, sober, teetotal, on the wagon, quit
       drinking, dont drink, cant drink, dry january, recovering alcoholic, on antibiotics, on
       medication, on painkillers, liver disease, muslim, halal, mormon, hangover, hungover,
       operating machinery, a child, a kid, in kindergarten, at primary school, a teenager,
       underage, healthy, healthier, get in shape, get fit, clean eating, on a diet, dieting, losing
       weight, lose weight, slimming, losing fat, lose my belly, watching my weight, shed some
       pounds, getting lean, fasting, overweight, on a cut]
    wariness: 20
  dairy:
    adjectives: [made of milk, milky]
    nouns: [calcium, dairy, lactose, casein, milk protein, animal product]
    avoided_when:
      [vegan, plant based, allergic to milk, milk allergy, allergic to cows milk, water fast]
    wariness: 2
  fizzy:
    adjectives: [fizzy, carbonated, sparkling, bubbly]
    nouns: [fizz, bubble, carbonation]
    avoided_when: [bloating, reflux, heartburn]
  acidic:
    adjectives: [acidic, sour]
    nouns: [acid]
    avoided_when: [reflux, heartburn, mouth ulcers, stomach ulcer]
  citrus:
    adjectives: [made of citrus fruit, fruity]
    nouns: [citrus, orange, fruit, vitamin, vitamin c]
    wariness: 0
  gluten:
    adjectives: [made with gluten]
    nouns: [gluten, barley, wheat]
    avoided_when: [coeliac, celiac]

kinds:
  water:
    properties: [drink, hydrating]
    mass: 0.2
    parts:
      - {shape: cylinder, size: [0.046, 0.046, 0.09], colour: [0.6, 0.85, 0.95]}
      - shape: cylinder
        size: [0.047, 0.047, 0.03]
        at: [0, 0, 0.045]
        colour: [1, 1, 1]
        solid: false
  cola:
    words: [coke, regular cola]
    properties: [drink, soda, sugary, caffeinated, fizzy, filling, acidic]
    mass: 0.2
    parts:
      - {shape: cylinder, size: [0.052, 0.052, 0.09], colour: [0.6, 0.02, 0.05]}
      - shape: cylinder
        size: [0.053, 0.053, 0.03]
        at: [0, 0, 0.045]
        colour: [1, 1, 1]
        solid: false
  diet_cola:
    words: [diet coke, diet soda]
    properties: [drink, soda, caffeinated, fizzy, sweetened, acidic]
    mass: 0.2
    parts:
      - {shape: cylinder, size: [0.052, 0.052, 0.09], colour: [0.7, 0.7, 0.72]}
      - shape: cylinder
        size: [0.053, 0.053, 0.03]
        at: [0, 0, 0.045]
        colour: [0, 0, 0]
        solid: false
  energy_drink:
    words: [red bull]
    properties: [drink, sugary, caffeinated, fizzy, filling, sweetened, acidic]
    mass: 0.2
    parts:
      - {shape: cylinder, size: [0.044, 0.044, 0.09], colour: [0, 0, 0]}
      - shape: cylinder
        size: [0.045, 0.045, 0.03]
        at: [0, 0, 0.045]
        colour: [0.4, 1, 0.1]
        solid: false
  sports_drink:
    words: [isotonic drink, gatorade, powerade]
    properties: [drink, hydrating, salty, sugary, filling, sweetened]
    mass: 0.2
    parts:
      - {shape: cylinder, size: [0.052, 0.052, 0.09], colour: [0.1, 0.3, 1]}
      - shape: cylinder
        size: [0.053, 0.053, 0.03]
        at: [0, 0, 0.045]
        colour: [1, 0.5, 0]
        solid: false
  beer:
    words: [lager, ale, pint]
    properties: [drink, alcoholic, fizzy, filling, gluten]
    mass: 0.2
    parts:
      - {shape: cylinder, size: [0.052, 0.052, 0.09], colour: [0, 0.35, 0.1]}
      - shape: cylinder
        size: [0.053, 0.053, 0.03]
        at: [0, 0, 0.045]
        colour: [0.9, 0.8, 0.3]
        solid: false
  black_coffee:
    words: [coffee, cold brew]
    properties: [drink, caffeinated]
    mass: 0.2
    parts:
      - {shape: cylinder, size: [0.052, 0.052, 0.07], colour: [0.25, 0.12, 0]}
      - shape: cylinder
        size: [0.053, 0.053, 0.03]
        at: [0, 0, 0.035]
        colour: [0.9, 0.8, 0.6]
        solid: false
  protein_shake:
    words: [shake, whey]
    properties: [drink, protein, dairy]
    mass: 0.2
    parts:
      - {shape: cylinder, size: [0.058, 0.058, 0.09], colour: [0.45, 0.1, 0.6]}
      - shape: cylinder
        size: [0.059, 0.059, 0.03]
        at: [0, 0, 0.045]
        colour: [1, 1, 1]
        solid: false
  orange_juice:
    words: [juice, oj, fruit juice]
    properties: [drink, sugary, filling, acidic, citrus]
    mass: 0.2
    parts:
      - {size: [0.07, 0.04, 0.09], colour: [1, 0.55, 0.05]}
      - {size: [0.071, 0.041, 0.03], at: [0, 0, 0.03], colour: [0.1, 0.5, 0.1], solid: false}
  milk:
    properties: [drink, protein, dairy]
    mass: 0.2
    parts:
      - {size: [0.07, 0.04, 0.09], colour: [1, 1, 1]}
      - {size: [0.071, 0.041, 0.03], at: [0, 0, 0.03], colour: [0.1, 0.4, 0.9], solid: false}
  toy_car:
    words: [car]
    properties: [toy]
    mass: 0.08
    parts:
      - {size: [0.085, 0.04, 0.024], colour: [0.9, 0.1, 0.1]}
      - {size: [0.04, 0.036, 0.016], at: [-0.008, 0, 0.032], colour: [0.6, 0.85, 0.95]}
  building_block:
    words: [block, toy block]
    properties: [toy]
    mass: 0.05
    parts:
      - {size: [0.045, 0.045, 0.045], colour: [0.95, 0.8, 0.05]}
