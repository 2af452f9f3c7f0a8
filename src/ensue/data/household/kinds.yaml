# Household things by kind, from which a user's way of sorting is inferred. Model-written.
# A kind holds narrower kinds, or typical things between commas. "toy *" is whatever is called a
# toy something. Things that are not listed are placed by their likeness to those that are.
format: 1
kinds:
  food and drink:
    food:
      fresh produce:
        fruit:
          orchard fruit: fruit, apple, pear, peach, plum, nectarine, apricot, cherries, grapes, fig,
            persimmon, pomegranate, quince, Granny Smith, Honeycrisp, fruit salad
          citrus fruit: orange, lemon, lime, grapefruit, tangerine, clementine, mandarin, kumquat,
            pomelo
          berries: berries, strawberries, blueberries, raspberries, blackberries, cranberries,
            gooseberries, currants
          tropical fruit and melons: banana, mango, pineapple, papaya, kiwi, guava, coconut, lychee,
            passion fruit, dragon fruit, plantain, durian, melon, watermelon, cantaloupe, honeydew,
            starfruit, jackfruit
        vegetables:
          greens: lettuce, romaine, spinach, kale, cabbage, arugula, chard, bok choy,
            collard greens, watercress, salad greens, endive, fresh herbs, cilantro, mustard greens,
            microgreens, radicchio, iceberg lettuce
          root vegetables: potato, sweet potato, yam, carrot, beet, radish, turnip, parsnip,
            rutabaga, ginger root, taro, daikon, kohlrabi, jicama, cassava, celeriac
          onions: onion, garlic, shallot, leek, scallions, green onion
          garden vegetables: vegetables, tomato, cucumber, bell pepper, green pepper, red pepper,
            jalapeno, zucchini, eggplant, broccoli, cauliflower, celery, asparagus, green beans,
            peas, corn, squash, pumpkin, mushrooms, artichoke, okra, sprouts, avocado, fennel,
            snap peas, edamame, chili pepper, butternut squash, corn on the cob, shiitake,
            cherry tomatoes
      animal produce:
        meat and fish:
          meat: meat, beef, steak, ground beef, pork, pork chop, lamb, ribs, veal, bacon, ham,
            sausage, salami, pepperoni, prosciutto, brisket, meatballs, chicken, chicken breast,
            chicken wings, chicken thighs, turkey, duck breast, sirloin, drumsticks, tenderloin,
            ribeye, filet mignon, chorizo, bratwurst, deli meat, pastrami, venison
          seafood: fish, salmon, tuna, cod, tilapia, trout, halibut, fish fillet, shrimp, crab,
            lobster, scallops, mussels, clams, oysters, squid, snapper, mackerel, bass, catfish,
            haddock, swordfish, prawns, calamari
        dairy and eggs:
          dairy: milk, butter, cream, sour cream, yogurt, buttermilk, margarine, creamer,
            half and half, eggs, tofu, kefir, whipped cream, ghee, Chobani, Yoplait, egg whites
          cheese: cheese, cheddar, mozzarella, parmesan, brie, gouda, feta, ricotta, cream cheese,
            provolone, string cheese, gruyere, camembert, pepper jack, cottage cheese
      meals:
        prepared food: food, sandwich, pizza, burger, cheeseburger, hot dog, burrito, taco, sushi,
          salad, leftovers, french fries, fried chicken, chicken nuggets, lasagna, dumplings,
          fried rice, takeout, quesadilla, casserole, curry, omelette, wrap, kebab, nachos,
          pad thai, spring rolls, mashed potatoes, stew, quiche, meatloaf, falafel, panini, Big Mac
        frozen food: frozen *, ice cream, popsicle, sorbet, gelato, ice cubes, fish sticks,
          TV dinner, Hot Pockets, tater tots, Ben & Jerry's, Haagen-Dazs, Eggo, Lean Cuisine,
          pizza rolls, ice cream sandwich
        instant meals: instant noodles, ramen, cup noodles, mac and cheese, macaroni and cheese,
          microwave meal, ready meal, instant mashed potatoes, Hamburger Helper, soup mix,
          stuffing mix, instant *, Rice-A-Roni, Chef Boyardee, Maruchan, Velveeta, meal kit
      snacks and sweets:
        savoury snacks:
          chips: chips, potato chips, tortilla chips, crisps, pita chips, cheese puffs, Doritos,
            Lay's, Cheetos, Pringles, Ruffles, Takis, Funyuns, corn chips, kettle chips, Sun Chips,
            Bugles, veggie straws, Fritos, Tostitos
          crackers and popcorn: snack, crackers, pretzels, popcorn, rice cakes, Ritz, Cheez-It,
            Goldfish crackers, graham crackers, Chex Mix, seaweed snack, jerky, pork rinds,
            Slim Jim, saltines, Triscuits, kettle corn, snack mix, cheese crackers, animal crackers,
            beef sticks, Cracker Jack, breadsticks
          nuts and seeds: nuts, almonds, peanuts, cashews, walnuts, pecans, pistachios, hazelnuts,
            macadamias, sunflower seeds, chia seeds, flax seeds, trail mix, seeds, pine nuts,
            Brazil nuts, chestnuts, mixed nuts, pumpkin seeds
        wholesome snacks:
          snack bars: granola bar, protein bar, energy bar, cereal bar, Clif Bar, KIND bar,
            fruit leather, fruit snacks, applesauce, pudding, jello, Nature Valley, Larabar,
            Nutri-Grain, Fruit Roll-Ups, Gushers, fig bar
          dried fruit: dried fruit, raisins, prunes, dates, dried apricots, dried mango,
            dried cranberries
        sweets:
          candy and chocolate:
            candy: candy, gummy bears, gummies, lollipop, jelly beans, licorice, marshmallows,
              toffee, taffy, caramels, mints, chewing gum, candy cane, Skittles, Twizzlers,
              Sour Patch Kids, Jolly Ranchers, Nerds, Swedish Fish, gum, gumdrops, hard candy,
              cotton candy, candy corn, lemon drops, peppermints, butterscotch, jawbreaker,
              Life Savers, Airheads, Starburst, Tootsie Roll, Haribo, Smarties, Tic Tac, Mentos,
              Mike and Ike, Laffy Taffy
            chocolate: chocolate, chocolate bar, candy bar, truffles, fudge, M&M's, Kit Kat,
              Snickers, Twix, Reese's, peanut butter cups, Hershey's, Milky Way, Toblerone, Lindt,
              dark chocolate, milk chocolate, bonbons, Butterfinger, Almond Joy, Hershey's Kisses,
              Rolos, 3 Musketeers, Baby Ruth, Ferrero Rocher, Cadbury, Godiva, Ghirardelli,
              Milk Duds, Whoppers
          baked treats:
            cookies: cookies, biscuits, Oreos, Chips Ahoy, shortbread, wafers, macarons, biscotti,
              gingerbread, macaroons, Fig Newtons, Pocky, Nilla wafers, Thin Mints, ginger snaps,
              madeleines
            cakes and pastries: cake, cupcake, brownie, donut, pie, tart, cheesecake, pastry,
              muffin, scone, cinnamon roll, eclair, Twinkies, Pop-Tarts, doughnut, danish,
              Swiss roll, churro, baklava, cannoli, strudel, banana bread, Little Debbie, tiramisu,
              mochi, dessert
      pantry goods:
        grains and starches:
          bread: bread, loaf, baguette, bagel, croissant, bread rolls, buns, pita, tortillas,
            sourdough, English muffin, naan, toast, ciabatta, waffles, pancakes, brioche, focaccia,
            challah, flatbread, cornbread, rye, crumpets
          cereal: cereal, cornflakes, granola, muesli, oatmeal, oats, porridge, grits, Cheerios,
            Froot Loops, Raisin Bran, Special K, Cap'n Crunch, Cocoa Puffs, Wheaties, Grape-Nuts,
            Chex, Rice Krispies, Cinnamon Toast Crunch, Honey Bunches of Oats, Trix, Fruity Pebbles,
            Kellogg's, shredded wheat, cream of wheat, bran flakes, Quaker oats
          dry staples:
            grains: rice, brown rice, jasmine rice, quinoa, barley, couscous, millet, bulgur, farro,
              buckwheat, wheat berries, polenta, grains, white rice, wild rice, basmati, spelt,
              amaranth, sorghum
            pasta: pasta, spaghetti, penne, macaroni, fettuccine, linguine, rigatoni, fusilli, orzo,
              noodles, udon, soba, vermicelli, Barilla, angel hair, farfalle, rotini, ziti,
              tagliatelle, ravioli, tortellini, gnocchi, lasagna sheets, rice noodles
            pulses: beans, black beans, kidney beans, pinto beans, lentils, chickpeas, split peas,
              soybeans, garbanzo beans, black-eyed peas, lima beans, dal
        preserved food:
          canned food:
            canned fruit: canned *, canned peaches, canned pineapple, canned pears, fruit cocktail
            canned vegetables: canned *, can of corn, can of beans, canned tomatoes, canned peas,
              baked beans, refried beans, tomato paste
            canned meat and fish: canned *, can of tuna, canned salmon, canned ham, sardines,
              anchovies, corned beef, Spam, StarKist
            canned soup: canned *, tinned *, can of soup, soup, broth, chicken stock, chowder,
              Campbell's, condensed milk, coconut milk
          pickles: pickles, pickled *, olives, sauerkraut, kimchi, capers, gherkins,
            roasted peppers, artichoke hearts
        ingredients:
          baking ingredients:
            flour: flour, all-purpose flour, whole wheat flour, cornmeal, cornstarch, starch,
              breadcrumbs, cake mix, pancake mix, brownie mix, Bisquick, muffin mix, masa, panko,
              tapioca, baking mix, semolina
            sugar: sugar, brown sugar, powdered sugar, sweetener, stevia, molasses, corn syrup,
              granulated sugar, agave, Splenda, sugar cubes
            baking aids: baking soda, baking powder, yeast, vanilla extract, extract, cocoa powder,
              chocolate chips, sprinkles, food coloring, gelatin, cream of tartar, frosting,
              shortening, Crisco, lard, icing, marzipan, pectin, xanthan gum, baking chocolate,
              shredded coconut
          flavourings:
            seasonings:
              spices: spice, seasoning, salt, pepper, black pepper, peppercorns, cinnamon, cumin,
                paprika, turmeric, nutmeg, cloves, cardamom, coriander, ginger, allspice, saffron,
                cayenne, chili powder, curry powder, garlic powder, chili flakes, red pepper flakes,
                anise, mustard seed, garam masala, bouillon, MSG, sea salt, sumac, za'atar,
                fennel seeds, caraway, fenugreek, mace, five spice, onion powder, Old Bay, dry rub,
                cinnamon sticks, vanilla beans, lemon pepper, sesame seeds, McCormick
              herbs: herbs, basil, oregano, thyme, rosemary, parsley, sage, dill, bay leaves,
                tarragon, marjoram, chives, mint, Italian seasoning, herbes de Provence, lemongrass
            condiments:
              sauces: sauce, ketchup, mustard, mayonnaise, relish, soy sauce, hot sauce,
                barbecue sauce, tomato sauce, marinara, salsa, pesto, sriracha, Tabasco,
                salad dressing, ranch, vinaigrette, gravy, hummus, dip, chutney, teriyaki, hoisin,
                dressing, marinade, glaze, mayo, aioli, Dijon, Worcestershire, Heinz, horseradish,
                wasabi, miso, tahini, gochujang, curry paste, guacamole, pasta sauce, tamari,
                condiment
              oil and vinegar: oil, olive oil, vegetable oil, sesame oil, cooking spray, vinegar,
                balsamic, canola, coconut oil, apple cider vinegar, cooking wine
              spreads: jam, jelly, marmalade, preserves, honey, peanut butter, almond butter,
                Nutella, syrup, maple syrup, Skippy, Jif, Smucker's, Marmite, lemon curd, spread
    drinks:
      soft drinks:
        soda: soda, soda can, can of soda, cola, Coke, Coca-Cola, Pepsi, Sprite, Fanta, Dr Pepper,
          Mountain Dew, 7 Up, root beer, ginger ale, energy drink, Red Bull, Monster Energy,
          soft drink, Diet Coke, cream soda, ginger beer, Schweppes, Canada Dry, Sunkist, Rockstar
        juice: drink, juice, orange juice, apple juice, juice box, lemonade, iced tea, smoothie,
          cider, kombucha, sports drink, Gatorade, Powerade, Snapple, Capri Sun, almond milk,
          oat milk, chocolate milk, protein shake, beverage, Minute Maid, V8, fruit punch, Kool-Aid,
          soy milk, milkshake, Yakult, cold brew, bubble tea, Tropicana
        water: water, bottled water, bottle of water, water bottle, sparkling water, seltzer,
          tonic water, coconut water, LaCroix, Perrier, Evian, Aquafina, mineral water,
          spring water, club soda, San Pellegrino, Poland Spring, Fiji water, Topo Chico
      alcohol:
        wine: wine, red wine, white wine, wine bottle, champagne, merlot, cabernet, chardonnay,
          sauvignon blanc, sake, pinot noir, pinot grigio, riesling, prosecco, rose wine, port,
          sherry
        beer: beer, lager, ale, IPA, stout, Budweiser, Heineken, Corona, Guinness, pilsner,
          Bud Light, Coors, hard seltzer
        spirits: liquor, whiskey, vodka, rum, gin, tequila, brandy, bourbon, liqueur, scotch,
          cognac, vermouth, Jack Daniel's
      tea and coffee:
        tea: tea, tea bags, green tea, black tea, herbal tea, chamomile, Earl Grey, matcha, chai,
          oolong, rooibos, Darjeeling, English breakfast tea, loose leaf tea, Twinings
        coffee: coffee, coffee beans, ground coffee, coffee grounds, coffee pods, K-cups, espresso,
          latte, hot chocolate, Folgers, instant coffee, Nescafe, Nespresso, Starbucks, decaf,
          cappuccino, dark roast
  kitchenware:
    tableware:
      dishes:
        plates and bowls:
          plates: plate, dinner plate, saucer, platter, dish, serving tray, side plate,
            serving dish, butter dish, tray
          bowls: bowl, soup bowl, salad bowl, ramekin, gravy boat, rice bowl, tureen
        drinkware:
          cups and mugs: cup, mug, coffee mug, coffee cup, teacup, teapot, thermos, travel mug,
            reusable water bottle, flask
          drinking glasses: glass, drinking glass, wine glass, tumbler, champagne flute, shot glass,
            goblet, pitcher, carafe, decanter, jug, stein, beer glass, highball, snifter,
            water glass, glassware
      disposable tableware: disposable *, paper plate, paper cup, paper bowl, plastic fork,
        plastic spoon, plastic knife, foam cup, straws, toothpicks, Solo cup
    utensils:
      cutlery:
        forks: fork, salad fork, spork, chopsticks, silverware
        spoons: spoon, teaspoon, tablespoon, soup spoon
        table knives: butter knife, table knife, dinner knife, steak knife
      kitchen tools:
        kitchen knives: knife, chef's knife, paring knife, bread knife, cleaver, carving knife,
          santoku, knife sharpener, kitchen shears
        cooking utensils: spatula, ladle, whisk, tongs, wooden spoon, serving spoon, slotted spoon,
          turner, skimmer, masher, basting brush, skewers, pasta server, scoop, carving fork,
          scraper, pastry brush, rice paddle
        kitchen gadgets: peeler, grater, can opener, bottle opener, corkscrew, garlic press,
          pizza cutter, ice cream scoop, meat thermometer, kitchen timer, nutcracker,
          meat tenderizer, slicer, funnel, strainer, colander, sieve, mortar and pestle,
          salad spinner, kitchen scale, zester, mandoline, corer, melon baller, microplane,
          citrus squeezer, egg slicer, egg beater, pitter, chopper, spiralizer, baster, ricer,
          pepper mill, salt shaker, tea infuser, trivet, jar opener
        baking tools: rolling pin, measuring cup, measuring spoons, cookie cutter, piping bag,
          flour sifter, mixing bowl, dough scraper
        cutting boards: cutting board, chopping board, cheese board, butcher block
    cooking equipment:
      cookware:
        pots and pans:
          pots: pot, stockpot, saucepan, Dutch oven, pot lid, steamer, double boiler, cauldron,
            tagine, Le Creuset, casserole pot, soup pot
          pans: pan, frying pan, skillet, wok, griddle, saute pan, grill pan
        bakeware: baking sheet, cookie sheet, baking tray, baking dish, cake pan, muffin tin,
          loaf pan, pie dish, casserole dish, roasting pan, cooling rack, bundt pan, sheet pan,
          springform pan, tart pan, pizza stone, baking mat, cupcake liners
      kitchen appliances: toaster, blender, microwave, kettle, coffee maker, espresso machine,
        French press, coffee grinder, food processor, mixer, rice cooker, slow cooker,
        pressure cooker, Crock-Pot, air fryer, waffle maker, juicer, toaster oven, bread machine,
        Keurig, Vitamix, KitchenAid, NutriBullet, Instant Pot, panini press, sandwich maker,
        ice cream maker, deep fryer, hot plate, dehydrator, milk frother, electric grill, sous vide
    food storage:
      containers: container, food container, Tupperware, mason jar, jar, lunch box, canister,
        bento box, tub, Rubbermaid, cookie jar, storage bin
      wraps and bags: aluminum foil, plastic wrap, cling film, parchment paper, wax paper,
        Ziploc bags, sandwich bags, freezer bags, coffee filters, foil, Saran wrap, butcher paper
  things to wear:
    clothes and shoes:
      clothes:
        tops:
          shirts:
            casual shirts: t-shirt, tee, tank top, polo, crop top, top, jersey, camisole, tunic,
              v-neck, henley, halter top, tube top, long sleeve shirt, Hawaiian shirt
            collared shirts: shirt, dress shirt, button-down, blouse, flannel, oxford shirt,
              button-up, collared shirt
          sweaters: sweater, cardigan, hoodie, sweatshirt, pullover, turtleneck, jumper, fleece,
            crewneck, quarter zip, sweater vest
        outerwear: jacket, coat, parka, raincoat, windbreaker, overcoat, trench coat, peacoat,
          puffer, anorak, vest, poncho, bomber, down jacket, denim jacket, leather jacket, cape,
          cloak, gilet, North Face, Patagonia
        bottoms:
          trousers: pants, trousers, jeans, slacks, chinos, khakis, dress pants, sweatpants,
            joggers, leggings, yoga pants, overalls, capris, Levi's, corduroys, culottes,
            cargo pants, track pants, jeggings, dungarees
          shorts: shorts, gym shorts, cargo shorts
        dresses and skirts:
          dresses: dress, gown, sundress, cocktail dress, jumpsuit, romper, kimono, sari, frock
          skirts: skirt, miniskirt, kilt
        suits: suit, tuxedo, blazer, suit jacket, sport coat, waistcoat
        socks and underwear:
          underwear: underwear, boxers, briefs, panties, bra, sports bra, undershirt, lingerie,
            thong, long johns, boxer briefs, boxer shorts, bralette, underpants, slip, shapewear
          socks: socks, ankle socks, stockings, tights, pantyhose, leg warmers
        nightwear: pajamas, pajama pants, nightgown, nightshirt, robe, bathrobe, pyjamas, PJs,
          nightie, sleep shorts, sleep shirt, pajama top, pajama set, dressing gown, sleep mask
        swimwear: swimsuit, bikini, swim trunks, bathing suit, wetsuit, board shorts
      footwear:
        trainers: shoes, sneakers, running shoes, tennis shoes, trainers, cleats, Converse, Vans,
          Air Jordans, Nike, Adidas, New Balance, Reebok, Puma, Asics, Skechers, high tops, slip-ons
        smart shoes: dress shoes, loafers, oxfords, heels, high heels, pumps, stilettos, flats,
          wedges, brogues, mules, boat shoes, Mary Janes, platforms
        boots: boots, rain boots, snow boots, hiking boots, Uggs, Doc Martens, Timberlands, booties,
          galoshes
        sandals and slippers: sandals, flip flops, slides, slippers, clogs, Crocs, moccasins,
          Birkenstocks, espadrilles
    accessories:
      clothing accessories:
        hats: hat, cap, baseball cap, beanie, fedora, beret, sun hat, visor, headband, bucket hat,
          top hat, snapback, cowboy hat
        scarves and gloves: scarf, gloves, mittens, earmuffs, shawl, bandana
        belts and ties: belt, tie, necktie, bow tie, suspenders, pocket square, handkerchief
      jewellery and watches:
        jewellery: jewelry, necklace, ring, bracelet, earrings, pendant, brooch, bangle, locket,
          choker, anklet, cufflinks, gold chain, pearls, studs, hoops, wedding band, charm, tiara,
          amulet, pin
        watches: watch, wristwatch, Rolex
      eyewear: glasses, sunglasses, eyeglasses, reading glasses, Ray-Bans
      bags: bag, backpack, purse, handbag, tote, duffel bag, suitcase, briefcase, satchel,
        messenger bag, clutch, fanny pack, luggage, crossbody bag, gym bag, knapsack, rucksack,
        pouch, carry-on
      pocket items: wallet, keys, keychain, coins, cash, credit card, ID card, passport, lanyard,
        umbrella
  linens:
    bedding:
      pillows: pillow, cushion, throw pillow, bolster
      bed covers:
        blankets: blanket, throw, quilt, comforter, duvet, bedspread, afghan, coverlet, bedding,
          fleece blanket
        sheets: sheets, bed sheet, fitted sheet, pillowcase, duvet cover, mattress pad, bed skirt,
          pillow sham, linens, mattress topper, pillow cover, cushion cover
    towels: towel, bath towel, hand towel, washcloth, beach towel, bath mat
    kitchen linens: dish towel, kitchen towel, tea towel, oven mitt, pot holder, apron, tablecloth,
      placemat, cloth napkin, dishcloth, oven glove, table runner
  reading and stationery:
    reading matter:
      books:
        fiction: novel, fiction book, paperback, storybook, mystery novel, fantasy novel, poetry,
          Harry Potter, The Lord of the Rings, Pride and Prejudice, The Great Gatsby, picture book,
          Moby Dick, The Hobbit, To Kill a Mockingbird, The Catcher in the Rye, Jane Eyre, Hamlet,
          The Hunger Games, War and Peace, Sherlock Holmes, Dr. Seuss, children's book,
          romance novel, science fiction, thriller, short stories, fairy tales
        non-fiction: book, hardcover, nonfiction, biography, memoir, history book, cookbook,
          guidebook, Bible, autobiography, travel guide, essays, art book, recipe book,
          philosophy book
        reference books: textbook, dictionary, encyclopedia, atlas, thesaurus, manual, workbook,
          almanac, study guide, handbook, yearbook
        comics: comic, comic book, manga, graphic novel
      periodicals:
        magazines: magazine, fashion magazine, catalog, Vogue, National Geographic, The New Yorker,
          Sports Illustrated, Cosmopolitan, Reader's Digest, GQ, Wired, Esquire, Vanity Fair,
          Scientific American, Good Housekeeping, Harper's Bazaar, Popular Mechanics, Bon Appetit,
          Us Weekly
        newspapers: newspaper, tabloid, New York Times, Wall Street Journal, USA Today,
          The Guardian, Chicago Tribune, Boston Globe, Daily Mail, Financial Times, Gazette, Herald,
          Sunday paper
    stationery and crafts:
      stationery:
        pens and pencils: pen, pencil, ballpoint, marker, highlighter, Sharpie, eraser,
          pencil sharpener, pencil case, fountain pen, mechanical pencil, gel pen, ink
        desk supplies: stapler, staples, paper clips, binder clips, tape, scissors, ruler,
          thumbtacks, rubber bands, hole punch, calculator, protractor, white-out, glue stick,
          Scotch tape, tape dispenser, push pins, letter opener, bookmark, correction fluid,
          label maker, stationery
        paper:
          notebooks and paper: notebook, notepad, journal, diary, planner, paper, printer paper,
            sticky notes, Post-it notes, index cards, binder, folder, clipboard, calendar,
            legal pad, graph paper, flashcards, sheet of paper, composition book
          mail and documents: mail, letter, envelope, bill, postcard, greeting card, document,
            tax form, bank statement, certificate, stamps, homework, brochure
      arts and crafts:
        art supplies: paint, paintbrush, watercolors, crayons, colored pencils, pastels, canvas,
          easel, palette, sketchbook, modeling clay, glue, glitter, construction paper, stickers,
          beads, chalk, coloring book, sketch pad, charcoal pencil, oil paints, stencil,
          origami paper, pipe cleaners, glue gun, felt, scrapbook, Crayola
        sewing supplies: yarn, knitting needles, crochet hook, thread, needle, thimble, buttons,
          fabric, ribbon, sewing kit, pincushion
  electronics and media:
    electronics:
      devices:
        phones: phone, smartphone, cell phone, iPhone, Android phone, Samsung Galaxy, Google Pixel,
          Motorola, Nokia, BlackBerry, OnePlus
        computers and tablets: laptop, computer, MacBook, Chromebook, ThinkPad, tablet, iPad,
          Kindle, e-reader, Dell XPS, Microsoft Surface, desktop PC, notebook computer, Lenovo, Asus
        gadgets: camera, GoPro, camcorder, drone, smartwatch, Apple Watch, Fitbit, projector,
          television, monitor, printer, router, walkie-talkie, DSLR, Polaroid, Roku, Chromecast,
          Apple TV, fitness tracker, DVD player, modem, GPS, scanner, TV
        audio equipment: headphones, earbuds, earphones, AirPods, headset, speaker, soundbar,
          microphone, radio, MP3 player, iPod, record player, Amazon Echo, smart speaker,
          Google Home, Alexa, Bose, Beats, stereo, amplifier, subwoofer, turntable, Walkman,
          CD player, boombox
        video games: game console, Xbox, PlayStation, Nintendo Switch, Wii, controller, joystick,
          VR headset, video game, gamepad, Game Boy, Steam Deck, Oculus, Nintendo DS, Mario Kart,
          game cartridge
      electronic accessories:
        cables and chargers: charger, cable, USB cable, HDMI cable, cord, extension cord, adapter,
          power bank, power strip, phone case, wire, dongle, USB hub, surge protector, charging pad
        peripherals: keyboard, mouse, webcam, flash drive, USB drive, hard drive, SD card,
          mouse pad, stylus
        remote controls: remote, remote control, TV remote
    discs and tapes: DVD, CD, Blu-ray, vinyl record, cassette, VHS tape, movie, album
  leisure things:
    toys and games:
      toys:
        soft toys: stuffed *, plush *, stuffed animal, teddy bear, plushie, plush, plush toy,
          soft toy, Beanie Baby, Squishmallow, puppet, stuffed toy, teddy, Care Bear, sock monkey,
          rag doll, cuddly toy, Elmo, Winnie the Pooh, Pikachu
        dolls and figures: doll, Barbie, action figure, toy soldier, toy dinosaur, toy robot,
          dollhouse, Transformers, G.I. Joe, Funko Pop, Mr. Potato Head, toy *, Playmobil,
          baby doll, army men, My Little Pony, Power Rangers, Buzz Lightyear, Spider-Man figure,
          Bratz, American Girl, Polly Pocket, Hatchimal
        toy vehicles: toy car, toy truck, toy train, toy airplane, toy boat, toy helicopter,
          Hot Wheels, model car, train set, race car, remote control car, fire truck, toy *,
          Matchbox car, Tonka truck, RC *, remote control *, model airplane, dump truck,
          monster truck, tractor, Thomas the Tank Engine, wagon
        building toys: Lego, Lego set, Lego bricks, blocks, building blocks, Duplo, Lincoln Logs,
          magnetic tiles, K'nex, Tinkertoys, Erector set, marble run, stacking rings, shape sorter
        playthings: toy *, toy, yo-yo, slinky, kite, marbles, rubber duck, Nerf gun, water gun,
          Play-Doh, slime, bubbles, fidget toy, spinning top, bouncy ball, hula hoop, play kitchen,
          jack-in-the-box, Tamagotchi, pogo stick, Beyblade, wind-up toy, Silly Putty, Lite-Brite,
          Nerf blaster, rocking horse, pinwheel, jacks, stress ball, Pop It, View-Master,
          Fisher-Price, toy sword, toy drum, toy tea set, magic kit, boomerang, whistle
      games:
        board games: board game, game, chess, chess set, checkers, Monopoly, Scrabble, Catan, Jenga,
          Clue, Connect Four, backgammon, dominoes, dice, Yahtzee, Battleship, Candy Land, Risk,
          Sorry, Trivial Pursuit, Pictionary, Twister, Boggle, mahjong, Ticket to Ride,
          Chutes and Ladders
        card games: card game, playing cards, deck of cards, Uno, Pokemon cards, poker chips,
          trading cards, tarot cards, Cards Against Humanity, Magic the Gathering
        puzzles: puzzle, jigsaw, Rubik's cube, sudoku
    sports equipment:
      ball games:
        balls: ball, basketball, soccer ball, football, baseball, volleyball, tennis ball,
          golf ball, bowling ball, softball, rugby ball, ping pong ball, dodgeball, beach ball,
          hockey puck
        sports gear: racket, tennis racket, bat, baseball bat, baseball glove, hockey stick,
          golf club, paddle, frisbee, helmet, shin guards, boxing gloves, skateboard, roller skates,
          scooter, bicycle, shuttlecock, racquet, lacrosse stick, cricket bat, catcher's mitt,
          knee pads, rollerblades, darts, pool cue, mouthguard, badminton net
      exercise equipment: dumbbell, kettlebell, barbell, weights, weight plate, yoga mat,
        yoga block, resistance band, jump rope, foam roller, medicine ball, exercise ball,
        exercise mat, pull-up bar, ab roller, treadmill, hand gripper, punching bag
      outdoor gear:
        camping gear: tent, sleeping bag, camp stove, lantern, compass, fishing rod, binoculars,
          hiking poles, cooler, hammock
        snow gear: skis, snowboard, sled, ice skates, ski poles, snowshoes
        swimming gear: goggles, snorkel, flippers, surfboard, life jacket, pool float
    musical instruments: guitar, violin, ukulele, flute, trumpet, saxophone, clarinet, harmonica,
      drum, tambourine, piano, cello, xylophone, banjo, sheet music, oboe, trombone, recorder,
      bongos, maracas, accordion, mandolin, viola, bass guitar, guitar pick, metronome
  personal care:
    toiletries and cosmetics:
      toiletries:
        bath products: shampoo, conditioner, soap, body wash, shower gel, loofah, bath bomb,
          face wash, hand soap, bubble bath, bath salts, body scrub, shower cap
        dental care: toothbrush, toothpaste, floss, mouthwash, Colgate, Crest, Listerine, retainer
        grooming items: razor, shaving cream, deodorant, nail clippers, tweezers, cotton swabs,
          cotton balls, tampons, contact lenses, aftershave, nail file, beard trimmer, Q-tips
        hair care: hairbrush, comb, hair dryer, curling iron, hair straightener, hair gel,
          hairspray, hair tie, scrunchie, hair clip, bobby pins
      beauty products:
        skin care: lotion, moisturizer, sunscreen, face cream, hand cream, serum, toner, lip balm,
          cleanser, face mask, Vaseline, ChapStick, Cetaphil, Nivea, Neutrogena, makeup remover
        make-up: makeup, lipstick, mascara, eyeliner, eyeshadow, foundation, concealer, blush,
          lip gloss, nail polish, makeup brush, face powder, lip liner, bronzer, primer,
          setting spray, eyebrow pencil, false eyelashes, Maybelline, compact
        perfume: perfume, cologne, body spray
    medical supplies:
      medicine: medicine, pills, aspirin, ibuprofen, Tylenol, Advil, cough syrup, cough drops,
        antacid, antibiotics, eye drops, inhaler, vitamins, supplements, fish oil, melatonin,
        protein powder, NyQuil, Claritin, Benadryl, Tums, Pepto-Bismol, acetaminophen, multivitamin,
        prescription, nasal spray, painkillers
      first aid: first aid kit, bandages, Band-Aids, gauze, antiseptic, ointment, thermometer,
        ice pack, hand sanitizer, rubbing alcohol
  household supplies:
    cleaning supplies:
      cleaning products: cleaner, all-purpose cleaner, bleach, disinfectant, wipes, dish soap,
        dishwasher pods, furniture polish, air freshener, degreaser, spray bottle, Lysol, Windex,
        Clorox, Febreze, Pine-Sol, Mr. Clean, Comet, Ajax, Dawn, Pledge, Drano, ammonia,
        cleaning spray, dishwasher detergent, floor wax
      cleaning tools: sponge, scrub brush, dish brush, scouring pad, steel wool, broom, mop,
        dustpan, duster, vacuum, bucket, rag, cleaning cloth, rubber gloves, squeegee, plunger,
        trash bags, garbage bags, Swiffer, Brillo pad, Magic Eraser, microfiber cloth,
        feather duster, toilet brush, Roomba, scrubber
      laundry supplies: detergent, fabric softener, dryer sheets, stain remover, Tide pods,
        clothespins, hanger, lint roller, clothes iron, Tide, OxiClean, Downy, laundry basket,
        ironing board
    paper goods: paper towels, toilet paper, tissues, napkins, Kleenex, Bounty, Charmin, tissue box
    tools and hardware:
      tools:
        hand tools: hammer, screwdriver, wrench, pliers, saw, chisel, tape measure, spirit level,
          utility knife, clamp, crowbar, toolbox, axe, mallet, Allen key, socket set, wire cutters,
          file, anvil, hacksaw
        power tools: drill, power drill, circular saw, sander, grinder, nail gun, chainsaw,
          soldering iron
        garden tools: rake, shovel, trowel, hoe, pruning shears, watering can, garden hose,
          fertilizer, potting soil
      hardware: nails, screws, bolts, washers, hinges, duct tape, sandpaper, rope, padlock,
        zip ties, brick, cinder block, cement, sandbag, lumber, pipe, chain, super glue, WD-40
      batteries and bulbs: batteries, light bulb, flashlight, matches, lighter, fuse
      car supplies: motor oil, jumper cables, antifreeze, tire, car wax, wiper blades, gasoline
  furnishings:
    decorations:
      ornaments: vase, figurine, statue, sculpture, snow globe, trophy, medal, seashell, globe,
        souvenir, paperweight, crystal, stone, coaster, bookend, bust, hourglass, rock, geode,
        music box, piggy bank, wind chime, dreamcatcher
      pictures: picture frame, photo, photo album, painting, poster, wall art, mirror, portrait,
        photograph, tapestry, art print
      candles: candle, candle holder, candlestick, incense, diffuser
      holiday decorations: Christmas *, Halloween *, ornament, tinsel, wreath, garland,
        string lights, balloons, Easter eggs, wrapping paper
    plants: plant, potted plant, cactus, succulent, fern, orchid, flowers, bouquet, rose, tulip,
      bonsai, aloe vera, flower pot, monstera, pothos, lily, ivy, bamboo plant, palm, sunflower,
      daisy, leaf, terrarium, houseplant
    lamps and clocks: lamp, desk lamp, night light, clock, alarm clock, fan, heater, humidifier
    furniture: chair, stool, table, ottoman, rug, curtains, mattress, bean bag, ladder
  pet supplies:
    pet food: dog food, cat food, kibble, dog treats, cat treats, bird seed, fish food, pet food,
      Purina, Milk-Bone, Meow Mix, Friskies, Pedigree
    pet gear: leash, collar, dog toy, cat toy, chew toy, dog bone, catnip, cat litter, dog bowl,
      scratching post, pet bed
  baby things: baby bottle, pacifier, diapers, baby wipes, bib, rattle, teether, baby food,
    baby formula, sippy cup, onesie
  waste:
    rubbish: trash, wrapper, candy wrapper, used tissue, used napkin, crumpled paper, receipt,
      chip bag, cigarette butt, plastic bag, broken *, garbage, dirty napkin, used paper towel,
      lint, chewed gum, styrofoam
    food scraps: banana peel, peel, apple core, eggshells, food scraps, chicken bones, pizza crust,
      rotten *, moldy *, rind, scraps, pit, wilted *, spoiled *, expired *, used tea bag
    recycling: empty *, empty bottle, empty can, plastic bottle, glass bottle, aluminum can,
      tin can, cardboard, cardboard box, milk carton, egg carton, paper bag, junk mail, plastic jug,
      shipping box, pizza box, scrap paper, bottle cap, glass jar
