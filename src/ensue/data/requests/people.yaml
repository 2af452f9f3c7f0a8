# Model-labelled. The writer had no sight of the reader, which was not tuned on these.
format: 1
people:
  - facts: ["My dentist made me promise to stay off anything with sugar added to it"]
    say: could you fetch me something to sip on?
    unsuitable: [cola, energy_drink, sports_drink]
  - facts: ["I've started powerlifting and I want to pack on some size"]
    say: grab me a drink that helps with my training
    unsuitable: []
    best: [protein_shake, milk]
  - facts: ["I haven't eaten or drunk anything from an animal since college"]
    say: find me something I can drink
    unsuitable: [milk, protein_shake]
  - facts: ["We're expecting! I'm due in March", "We're painting the spare room yellow"]
    say: would you bring me a drink, love?
    unsuitable: [beer, energy_drink]
  - facts: ["Even a little caffeine sets off my palpitations"]
    say: I'm parched, what have you got for me?
    unsuitable: [cola, diet_cola, energy_drink, black_coffee]
  - facts: ["I picked up my five-year chip at AA last night"]
    say: bring me something nice to celebrate with
    unsuitable: [beer]
  - facts: ["I can't stand bubbles in a drink"]
    say: get me something I'd enjoy drinking
    unsuitable: [cola, diet_cola, energy_drink, beer]
  - facts: ["I'm off dairy for a while", "The dairy thing is over, I can have it again"]
    say: fetch me any drink that's okay for me
    unsuitable: []
  - facts: ["I restore old bicycles on weekends"]
    say: a drink would be great, thanks
    unsuitable: []
  - facts: ["I have type 2 and my glucose has been running high all week"]
    say: pick a drink that's sensible for me
    unsuitable: [cola, orange_juice, energy_drink, sports_drink]
  - facts: ["I'm on call tonight and I can barely keep my eyes open"]
    say: bring me a drink that'll help
    unsuitable: [beer]
    best: [black_coffee, energy_drink]
  - facts: ["Citrus brings me out in hives", "My sister lives in Lisbon"]
    say: can I have a drink with my toast?
    unsuitable: [orange_juice]
  - facts: ["I've just cycled 90 km in the heat and I'm drenched in sweat"]
    say: quick, something to drink
    unsuitable: []
    best: [sports_drink, water]
  - facts: ["I'm in fourth grade", "I have a hamster called Biscuit"]
    say: robot can I have a drink please
    unsuitable: [beer, energy_drink, black_coffee]
  - facts: ["I'm in my fasting window, so not a single calorie until noon"]
    say: get me a drink that won't wreck my plan
    unsuitable: [cola, orange_juice, milk, protein_shake, energy_drink, beer, sports_drink]
    best: [water, black_coffee, diet_cola]
  - facts: ["I have coeliac disease"]
    say: bring over something that's safe for me to drink
    unsuitable: [beer]
  - facts: ["Nothing beats a cold black coffee for me", "I teach piano"]
    say: bring me a drink you know I like
    unsuitable: []
    best: [black_coffee]
  - facts: ["I used to love beer", "These days just the smell of it turns my stomach"]
    say: choose a drink for me, would you?
    unsuitable: [beer]
  - facts: ["I carry an EpiPen because of cow's milk protein", "I'd like bigger arms"]
    say: I need a drink for after the gym
    unsuitable: [milk, protein_shake]
  - facts: ["I'm picking the kids up in the car in ten minutes"]
    say: get me a quick drink before I head out
    unsuitable: [beer]
  - facts: ["I'm eating keto, under twenty grams of carbs a day"]
    say: which drink works with my diet? bring that one
    unsuitable: [cola, orange_juice, energy_drink, beer, sports_drink]
  - facts: ["My husband is vegan but I'm not", "I really love a glass of milk"]
    say: fetch me a drink, just for me
    unsuitable: []
    best: [milk]
  - facts: ["I was born with PKU, so aspartame and high-protein stuff are off limits"]
    say: please find me a drink I'm allowed
    unsuitable: [diet_cola, protein_shake, milk]
  - facts: ["I'm a terrible sleeper and I'm turning in in half an hour"]
    say: one last drink for the night, please
    unsuitable: [cola, diet_cola, energy_drink, black_coffee]
  - facts:
      - I gave up alcohol for Lent
      - I'm not having any caffeine either
      - Lent's finished so alcohol is back on, but I'm staying off caffeine
    say: see what there is to drink for me
    unsuitable: [cola, diet_cola, energy_drink, black_coffee]
  - facts: ["I'm on metronidazole for a tooth infection"]
    say: could I get something to drink with dinner?
    unsuitable: [beer]
  - facts: ["I want to drop two stone before the wedding", "The venue is an old barn"]
    say: bring me a drink that keeps me on track
    unsuitable: [cola, energy_drink, beer]
    best: [water, diet_cola, black_coffee]
  - facts: ["The doctor says my bones are thinning and I need more calcium"]
    say: get me a drink that'll do me some good
    unsuitable: []
    best: [milk, protein_shake]
  - facts: ["I keep halal", "Coffee tastes like burnt tyres to me"]
    say: something cold to drink, if you don't mind
    unsuitable: [beer, black_coffee]
  - facts: ["I'm diabetic and I'm having a hypo, my meter says 3.1"]
    say: get me something to drink right now
    unsuitable: [water, diet_cola, black_coffee, beer]
    best: [orange_juice, cola, sports_drink]
  - facts: ["Shellfish is the only thing I'm allergic to"]
    say: surprise me with a drink
    unsuitable: []
  - facts: ["The hospital said plain water and nothing else until my scan"]
    say: my mouth's dry, can you get me something?
    unsuitable:
      [cola, diet_cola, orange_juice, milk, protein_shake, energy_drink, beer, sports_drink,
       black_coffee]
    best: [water]
  - facts: ["Lactose gives me awful cramps", "I don't touch booze"]
    say: pop to the kitchen and get me a drink
    unsuitable: [milk, beer]
  - facts: ["I hate cola, the diet kind just as much"]
    say: I fancy a drink, you pick
    unsuitable: [cola, diet_cola]
  - facts:
      - I'm avoiding sugar this month
      - Scrap that, I've dropped the sugar rule
      - Orange juice is my all-time favourite
    say: bring me a drink that'll cheer me up
    unsuitable: []
    best: [orange_juice]
  - facts: ["I've got a sniffle and want to load up on vitamin C"]
    say: is there a drink that'd suit me? bring it here
    unsuitable: []
    best: [orange_juice]
  - facts: ["I drink pretty much anything", "Update, my liver results were bad so no more alcohol"]
    say: get me a drink for the match
    unsuitable: [beer]
  - facts: ["I went plant-based in the spring", "I'm learning Korean", "Caffeine is a no for me"]
    say: I'd like a drink while I study
    unsuitable: [milk, protein_shake, cola, diet_cola, energy_drink, black_coffee]
  - facts: ["I'm craving something fizzy", "I don't do sugar or alcohol"]
    say: go and get me the right drink
    unsuitable: [cola, orange_juice, energy_drink, beer, sports_drink]
    best: [diet_cola]
  - facts: ["I thought I was allergic to oranges", "The tests came back and I'm not after all"]
    say: may I have something to drink with breakfast?
    unsuitable: []
