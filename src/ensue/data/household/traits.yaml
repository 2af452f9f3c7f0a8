# Traits that people sort by, grouped by the respect in which they differ. Model-written.
# A thing has a trait if its name holds one of the "words". If its name says nothing in that
# respect, it has the trait as far as it is like the "things": kinds or things from kinds.yaml.
format: 1
traits:
  shade:
    light-coloured:
      words: white, cream, ivory, beige, light, pale, pastel, tan, khaki, yellow, pink, lavender,
        sky
    dark-coloured:
      words: black, dark, navy, charcoal, brown, maroon, burgundy, indigo, deep, midnight
  colour:
    white:
      words: white, ivory, cream
      things: milk, cauliflower
    black:
      words: black, charcoal
    grey:
      words: gray, grey, silver
    brown:
      words: brown, tan, beige, khaki
    red:
      words: red, crimson, scarlet, maroon, burgundy
      things: tomato, strawberries, cherries, raspberries, apple, radish, beet, cranberries,
        pomegranate
    orange-coloured:
      words: orange
      things: orange, carrot, pumpkin, tangerine, clementine, apricot
    yellow:
      words: yellow, golden
      things: banana, lemon, corn, pineapple
    green:
      words: green, olive, emerald
      things: greens, lime, cucumber, broccoli, peas, celery, zucchini, asparagus, avocado, kiwi
    blue:
      words: blue, navy, teal, turquoise, indigo
      things: blueberries
    purple:
      words: purple, violet, lavender
      things: eggplant, plum, grapes
    pink:
      words: pink, magenta
  brightness:
    neutral in colour:
      words: white, black, gray, grey, beige, ivory, charcoal, cream, tan
    colourful:
      words: red, orange, yellow, green, blue, purple, pink, teal, neon, bright, rainbow, colorful,
        colourful
  pattern:
    patterned:
      words: striped, plaid, floral, polka, checkered, patterned, print, printed, paisley, graphic,
        camo
    plain:
      words: plain, solid
  sleeves:
    long-sleeved:
      words: long sleeve, long sleeved
      things: sweaters, flannel, dress shirt
    short-sleeved:
      words: short sleeve, short sleeved, sleeveless
      things: casual shirts
  material:
    wooden:
      words: wood, wooden, oak, bamboo, pine, teak, mahogany, wicker
      things: cutting boards, rolling pin, chopsticks
    metal:
      words: metal, steel, stainless, iron, aluminum, aluminium, copper, brass, tin, silver, gold,
        bronze, titanium
      things: pots and pans, cutlery, kitchen knives, hand tools, nails, screws, bolts, keys, coins,
        whisk, tongs, grater, paper clips, baking sheet, soda can
    made of glass:
      words: glass, crystal, Pyrex
      things: drinking glasses, mason jar, jar, mirror, vase, wine bottle, light bulb
    ceramic:
      words: ceramic, porcelain, china, stoneware, earthenware, clay, terracotta
      things: plates and bowls, mug, coffee mug, teacup, teapot
    plastic:
      words: plastic, acrylic, melamine, styrofoam, vinyl
      things: Tupperware, food container, Lego, Lego bricks, straws, sippy cup, Ziploc bags,
        water bottle
    rubber:
      words: rubber, silicone, latex
    made of paper:
      words: paper, cardboard
      things: reading matter, paper goods, notebooks and paper, mail and documents, receipt
    leather:
      words: leather, suede
    cotton:
      words: cotton, linen, canvas
    denim:
      words: denim, jean
      things: jeans
    woollen:
      words: wool, woolen, woollen, cashmere, merino, knit, knitted, tweed
    silk:
      words: silk, satin, lace, chiffon, velvet
    synthetic:
      words: polyester, nylon, spandex, synthetic
  cleanliness:
    clean:
      words: clean, fresh, freshly, washed, laundered, folded, ironed, unused, unworn, new, spotless
    dirty:
      words: dirty, used, soiled, stained, muddy, sweaty, smelly, greasy, worn, unwashed, filthy,
        dusty, stinky
  wetness:
    wet:
      words: wet, damp, soaked
    dry:
      words: dry
  condition:
    in good condition:
      words: new, fresh, ripe, intact, working, unexpired
    spoilt:
      words: old, broken, torn, ripped, cracked, chipped, damaged, expired, rotten, moldy, mouldy,
        stale, spoiled, dead
      things: food scraps
  seal:
    opened:
      words: open, opened, half, partly, partially, leftover, empty
    sealed:
      words: sealed, unopened, full, closed
  cooking:
    raw:
      words: raw, uncooked
    cooked:
      words: cooked, grilled, roasted, fried, baked, boiled, steamed
      things: prepared food
  package:
    canned:
      words: can, canned, tinned, tin of
      things: canned food
    bottled:
      words: bottle, bottled
      things: water, wine, spirits, oil and vinegar, juice, sports drink, Gatorade, Powerade,
        Snapple, iced tea, ketchup, soy sauce, hot sauce
    in a jar:
      words: jar, jarred
      things: spreads, pickles, marinara, salsa
    boxed:
      words: box, boxed, carton
      things: cereal, crackers, cake mix, mac and cheese
    bagged:
      words: bag of, bagged, sack, pouch, packet
      things: chips
  size:
    large:
      words: large, big, giant, huge, jumbo, oversized, tall, bulk, king, family size
      things: furniture, kitchen appliances, guitar, cello, piano, suitcase, vacuum, television,
        monitor, bicycle, surfboard, skis, tent, stockpot, Dutch oven, wok, roasting pan, comforter,
        watermelon, pumpkin, lamp, broom, mop, platter
    small:
      words: small, little, mini, tiny, miniature, pocket, travel size
      things: jewellery, desk supplies, pens and pencils, make-up, keys, coins, dice, marbles,
        buttons, thimble, batteries, nails, screws, earbuds, flash drive, SD card, teaspoon,
        hair tie, berries
  weight:
    heavy:
      words: heavy, large, big, bulk, cast iron, stone, marble, granite, concrete, gallon, lb,
        pound, kg, case of, sack, crate
      things: dumbbell, kettlebell, barbell, weights, weight plate, medicine ball, bowling ball,
        brick, stone, rock, statue, sculpture, bust, anvil, cinder block, cement, sandbag,
        treadmill, toolbox, hammer, furniture, power tools, kitchen appliances, Dutch oven,
        stockpot, television, printer, suitcase, watermelon, textbook, encyclopedia, vacuum, tire,
        piano
    lightweight:
      words: lightweight, light, small, mini, paper, foam, feather, packet, sachet
      things: paper goods, pens and pencils, notebooks and paper, mail and documents,
        disposable tableware, socks and underwear, scarves and gloves, casual shirts, jewellery,
        seasonings, tea, chips, popcorn, marshmallows, sponge, balloons, cotton balls, paper clips,
        rubber bands, playing cards, leaf, soft toys
  fragility:
    fragile:
      words: glass, crystal, ceramic, porcelain, china, fragile, delicate, antique
      things: drinking glasses, plates and bowls, mug, teacup, teapot, vase, figurine, snow globe,
        mirror, picture frame, light bulb, eggs, ornament, eyewear
    unbreakable:
      words: plastic, rubber, metal, steel, wooden, silicone, iron
      things: balls, soft toys, linens, clothes, books, pots and pans, hand tools, building toys,
        Tupperware
  feel:
    soft:
      words: soft, plush, stuffed, fluffy, fleece, foam, wool, cotton
      things: linens, clothes, soft toys, scarves and gloves, yarn, sponge
    hard:
      words: hard, wooden, metal, steel, glass, plastic, ceramic, stone
      things: electronics, ornaments, books, tools, dishes, cookware, building toys, toy vehicles,
        lamps and clocks, picture frame
  shape:
    round:
      words: round, circular, spherical
      things: balls, globe, marbles, citrus fruit, apple, plate, frisbee, coins
    rectangular:
      words: square, rectangular, box
      things: books, picture frame, computers and tablets, phones, brick, envelope, cutting boards
  danger:
    sharp:
      words: sharp, knife, blade
      things: kitchen knives, scissors, razor, needle, saw, skewers, peeler, grater, pizza cutter,
        slicer, thumbtacks, axe
  hazard:
    unsafe for children:
      things: kitchen knives, scissors, razor, medicine, alcohol, cleaning products, detergent,
        matches, lighter, batteries, power tools, car supplies
  power:
    electrical:
      words: electric, electronic, digital, wireless, bluetooth, smart, rechargeable, cordless
      things: electronics, kitchen appliances, power tools, lamps and clocks, hair dryer,
        curling iron, vacuum, flashlight, batteries, light bulb, calculator
  reuse:
    disposable:
      words: disposable, paper, styrofoam, single use
      things: disposable tableware, paper goods, wraps and bags
    reusable:
      words: reusable, ceramic, steel, glass, cloth
      things: dishes, cutlery, kitchen linens, containers
  value:
    valuable:
      words: gold, diamond, silver, designer, antique, luxury, expensive
      things: jewellery and watches, devices, cash, passport, wallet, credit card
  season:
    for cold weather:
      words: winter, wool, thermal, fleece, snow, ski, down, cashmere, insulated, knit, long sleeve
      things: outerwear, sweaters, scarves and gloves, boots, beanie, long johns, flannel, snow gear
    for warm weather:
      words: summer, beach, sun, linen, swim, straw, short sleeve, sleeveless, Hawaiian
      things: shorts, swimwear, t-shirt, tee, tank top, crop top, sundress, skirts, sandals,
        flip flops, sunglasses, sunscreen, swimming gear
  occasion:
    formal:
      words: formal, dress, business, evening, silk, suit, wedding, office
      things: suits, smart shoes, gown, cocktail dress, tie, necktie, bow tie, cufflinks,
        pocket square, slacks, blouse, button-down, oxford shirt
    casual:
      words: casual, denim, graphic
      things: casual shirts, hoodie, sweatshirt, jeans, sweatpants, joggers, leggings, shorts,
        flannel, sundress, sneakers, sandals and slippers, baseball cap, nightwear
  exercise:
    for sport:
      words: gym, running, yoga, athletic, sports, workout, track, cycling, tennis, soccer,
        basketball, training
      things: sports equipment, trainers, leggings, joggers, sweatpants, jersey, swimwear
  owner:
    for children:
      words: baby, kids, kid, child, children, toddler, infant, boys, girls
      things: baby things, toys, picture book, crayons, coloring book
    for adults:
      words: adult, men, women, ladies
      things: alcohol, suits, bra
  wearer:
    men's:
      words: men, mens, boys
      things: tuxedo, necktie, tie, boxers
    women's:
      words: women, womens, ladies, girls
      things: dresses and skirts, blouse, bra, panties, heels, high heels, bikini
  keeping:
    kept frozen:
      words: frozen
      things: frozen food
    kept chilled:
      words: fresh, raw, chilled, cold
      things: animal produce, greens, berries, garden vegetables, prepared food, orange juice,
        hummus
    long-keeping:
      words: canned, dried, dry, instant, powdered, boxed
      things: dry staples, cereal, preserved food, ingredients, savoury snacks, candy and chocolate,
        cookies, wholesome snacks, instant meals, tea and coffee
  freshness:
    perishable:
      words: fresh, raw
      things: fresh produce, animal produce, prepared food, bread, cakes and pastries
    packaged:
      words: canned, boxed, instant, packaged, can of, box of, bag of, jar of
      things: preserved food, instant meals, cereal, pasta, chips, crackers and popcorn, snack bars,
        cookies
  health:
    healthy:
      words: organic, whole grain, whole wheat, unsweetened, low fat
      things: fresh produce, nuts and seeds, dried fruit, pulses, grains, oats, oatmeal, granola,
        granola bar, protein bar, rice cakes, yogurt, salad, water, tea, tofu, hummus, salmon
    junk food:
      words: fried, sugary, frosted
      things: sweets, chips, soda, pizza, burger, cheeseburger, hot dog, french fries, ice cream,
        instant meals, pork rinds
  taste:
    sweet:
      words: sweet, chocolate, caramel, honey, candied, frosted
      things: sweets, sugar, dried fruit, ice cream, popsicle, pudding, jello, fruit snacks, jam,
        jelly, honey, syrup, maple syrup, Nutella
    salty:
      words: salted, salty, savory, savoury
      things: savoury snacks, pickles, salt, soy sauce, bacon
    spicy:
      words: spicy, hot, chili, chilli
      things: cayenne, jalapeno, sriracha, Tabasco, curry powder, red pepper flakes, kimchi
  form:
    liquid:
      words: liquid, juice, oil, sauce, syrup
      things: soft drinks, alcohol, oil and vinegar, sauces, milk, broth, chicken stock, soup,
        honey, extract, vanilla extract, coconut milk
    powdered:
      words: powder, powdered, ground, starch, flour
      things: flour, sugar, spices, baking soda, yeast
    solid:
      things: dry staples, cereal, bread, snacks and sweets, fresh produce, canned fruit,
        canned vegetables, canned meat and fish, meat, cheese
  meal:
    for breakfast:
      words: breakfast
      things: cereal, bread, muffin, donut, scone, Pop-Tarts, pancake mix, maple syrup, jam, eggs,
        bacon, yogurt, granola bar, coffee, orange juice
    for dinner:
      things: dry staples, canned food, instant meals, meat and fish, sauces, seasonings
  protein:
    rich in protein:
      words: protein
      things: meat and fish, eggs, tofu, pulses, nuts and seeds, jerky, canned meat and fish,
        peanut butter
  caffeine:
    caffeinated:
      things: tea and coffee, cola, Coke, Coca-Cola, Pepsi, energy drink, Red Bull, Monster Energy
  fizz:
    fizzy:
      words: sparkling, carbonated
      things: soda, beer, seltzer, LaCroix, Perrier, champagne
  use:
    for baking:
      words: baking
      things: baking ingredients, baking tools, bakeware, whisk, mixer, parchment paper
    for tea and coffee:
      words: coffee, tea, espresso
      things: tea and coffee, kettle, French press, teapot, teacup, mug, creamer
    for cooking:
      things: kitchen tools, cooking equipment, oven mitt, apron
    for eating with:
      things: tableware, cutlery, napkins, placemat
    for sleeping:
      words: sleep, sleeping, night
      things: bedding, nightwear, slippers, alarm clock, melatonin
    for work and study:
      words: school, office
      things: stationery, reference books, laptop, computer, backpack, briefcase, peripherals,
        printer
    for entertainment:
      things: toys and games, video games, discs and tapes, remote controls, audio equipment,
        television
    for travel:
      words: travel, luggage
      things: suitcase, passport, duffel bag, guidebook
    for the garden:
      words: garden, gardening
      things: garden tools, plants
    for going out:
      words: rain, outdoor
      things: outerwear, footwear, hats, scarves and gloves, pocket items, bags
    for the bathroom:
      words: bath, shower
      things: toiletries, towels, toilet paper, bathrobe
    for making music:
      things: musical instruments, audio equipment, vinyl record, CD, cassette
    for pets:
      words: dog, cat, pet
      things: pet supplies
    recyclable:
      words: empty, can, bottle, cardboard, carton
      things: recycling, periodicals, soda can, can of soda, water bottle, paper, jar
