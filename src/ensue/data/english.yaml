# The words of English that Ensue knows apart from any domain, by their role in a request.
# Phrases are between commas, in lower case and without apostrophes.

# Each verb is known with -ing, -ed and -s too.
verbs:
  put: >-
    put, balance, prop, find room, make room, find space, place, set, store, stow, stash, stick,
    pop, drop, lay, pack, load, fill, stock, stack, chuck, toss, throw, bung, shove, plonk, plop,
    dump, slip, slide, tuck, sling, whack, deposit, position, park, rest, stand, pile, add, insert,
    arrange, hide, lock, stuff, cram, squeeze, pitch, slap, slot, plunk, plant, sit, perch, line up,
    restock, stage, file, lob, fling, yeet, banish, house, consolidate, group, sort, split, divide,
    distribute, separate, round up
  move: >-
    move, bring, carry, transfer, shift, relocate, return, send, deliver, transport, haul, ferry,
    reposition, shuttle, lug, schlep, scoot, migrate, rehome, drag, run, route, convey, reunite
  take: >-
    take, took, get, grab, fetch, pick, pick up, pick out, remove, collect, gather, retrieve, lift,
    find, locate, pull, fish, dig, choose, select, snag, extract, scoop, reach, unpack, look for,
    give, gimme, hand, pass, nab, rescue
  clear: clear, empty, unload, clean out, clean off, declutter, free up, strip
  tidy: >-
    tidy, clean up, straighten up, sort out, organise, organize, neaten, clear up, clear away,
    put away
  serve: serve, dish, dish up, present
  swap: swap, switch, exchange, trade, interchange
  open: open, lift the lid, raise the lid, uncover, flip open, pop open, reopen
  close: close, shut, seal, lower the lid, put the lid down, put the lid on, put the lid back on
  leave: leave, keep, kept, ignore, skip, forget, forget about, never mind, spare, exclude, omit
  touch: touch, disturb, bother with, worry about, mess with, include

words:
  # "The mugs go in the box."
  goes: >-
    go, goes, going, be, end up, ends up, ended up, wind up, winds up, gets, come, comes, comes out,
    is to be, are to be, is to go, are to go, is going, are going, is supposed, are supposed,
    is meant, are meant, is needed, are needed, is wanted, are wanted, is for, are for, brought,
    taken, laid, stuck, thrown, hold, holds, contain, contains, is where, gotta go, went, gone,
    has gone, have gone, belongs, belong, live, lives
  stays: >-
    stay, stays, staying, remain, remains, stay put, stays put, be left, is fine, are fine, is ok,
    is okay, are ok, are okay, alone, untouched, as is, as it is, as they are, where it is,
    where they are, in place, is staying, are staying
  # "The mug is on the table", which asks for nothing.
  is: >-
    is, are, theres, there is, there are, theyre, was, were, i left, ive left, i have left, i put,
    ive put, i have put, someone left, somebody left, someone put, somebody put, someones left,
    youll find, you will find, you see, see, i see, you know, ive got, i have got, we have got,
    weve got, has been, have been
  ensure: >-
    make sure, ensure, check that, see that, see to it, make it so, make certain, goal,
    desired state, end state, final state, target state, i want it so, id like it if,
    would be nice if, would be great if, be sure, love it if, id love it if, like it if,
    appreciate it if, prefer it if, great if, nice if, lovely if, good if, happy if, grateful if,
    glad if, what i want is, what i need is, what id like is, all i want is, all i need is, required
  that: >-
    that is, thats, that are, which is, which are, whats, what is, that sits, that was, that were,
    which, sitting, standing, lying, located, living, currently, already, presently, still, left,
    that i left, thats been, that has been, that have been, that you see, you can see, you find,
    you can find, that you find, that lives
  isnt: >-
    that isnt, that arent, that is not, that are not, thats not, which isnt, which arent,
    which is not, which are not, isnt, arent, is not, are not, hasnt been, that hasnt been,
    that havent been, havent been, which hasnt been, not already, not yet
  in: in, inside, inside of, within, at, in the middle of
  "on": on, upon, up on
  atop: on top, on top of, atop, on the top of, top of, the top of, onto the top of, to the top of
  to: to, towards, over to, across to, ->, =>, >, →, =
  into: into, in to
  onto: onto, on to
  from: from, out of, off, off of, outta, form, from out of, from off, from inside, from in, from on
  with: with, along with, together with, in with, using, use, to join, join, joins
  near: >-
    next to, beside, alongside, by, near, where, wherever, same place as, in the same place as,
    to the same place as, in the same spot as, on the same shelf as, close to, to where, over by
  there: >-
    there, in there, on there, same place, the same place, in the same place, to the same place,
    the same spot, in the same spot
  the: the, my, our, your, this, his, her, their, da, th, le, thr
  a: >-
    a, an, just the one, one more, either, any one, a single, any old, either one, whichever,
    whichever one, one single
  any: any
  some: some, a bit of
  all: all, every, each, every single, every last, every one, each one, whole, entire, the whole
  both: both, the pair
  of: of
  one: one
  ones: ones
  other: >-
    other, others, remaining, else, another, rest of, the rest, leftover, remainder, second, third,
    fourth
  it: it, him, that one, this one
  them: them, em, these, those, they, the lot, the whole lot
  anything: everything, anything, whatever, contents, the contents
  something: something, smth, somethin
  non: non
  not: >-
    not, dont, do not, never, shouldnt, mustnt, doesnt, cannot, cant, instead of, rather than, than,
    nor, neither, no need to, without, avoid, no longer, wont
  except: >-
    except, except for, but not, apart from, other than, besides, bar, barring, save, save for,
    excluding, minus, aside from, with the exception of, but for, not including, just not,
    leaving out, leave out, excepting, exept
  and: and, n, nd, &, +, plus, as well as, while, whereas, including, and also, meanwhile, but also
  but: but, though, although, however
  or: or, /
  comma: >-
    :, (, ), –, —, -
  stop: ., ;, !, ?, …
  then: >-
    then, after that, afterwards, afterward, next, finally, lastly, followed by, after which,
    secondly, thirdly, when done, once done, when finished, when youre done, once youre done,
    when thats done, once thats done, when you are done, once you are done, when that is done,
    once that is done, when its done, once its done, when theyre done, once theyre done,
    when it is done, when they are done, when youve done that, once youve done that,
    after youve done that, when youre finished, when youve finished, subsequently, and finish by,
    finish by, at the end, after this, when ready, when its ready, when theyre ready
  first: >-
    first, firstly, first of all, before that, beforehand, to start, to begin with, start by,
    start with, begin by, begin with, before you do that, before anything else, first thing,
    before you do, before doing that, before this, first off, starting with
  last: last
  before: before, prior to, ahead of, by the time, in time for, ready for
  ordered: in that order, in this order, in order, one after the other
  away: away, where it belongs, where they belong
  later: >-
    later, tomorrow, tonight, soon, this evening, this afternoon, next week, in the morning, oclock,
    overnight, eventually, sometime, in a minute, in a moment, in a sec, in a second, in a bit,
    in a while, after a while, when its time, in the afternoon, in the evening, at night,
    every morning, every evening, every night, every day, each morning, each evening, next month,
    at the weekend, this weekend, on monday, on tuesday, on wednesday, on thursday, on friday,
    on saturday, on sunday, but not yet, just not yet, but not just yet, but not now,
    but not right now, but not today, not just yet, next time, wait for me, wait for us,
    wait a minute and, wait a moment and, be ready to, get ready to, ask me first, ill ask you to,
    i will ask you to
  make: make
  once: for now, today, this once, just this once, this time, for today, for the moment
  about: "about me :"
  # Never passed over, so these are always asked about.
  barred: you always, you keep, you never, wrong to, respectively, under, behind, underneath
  only: only, just
  sorry: sorry, er, erm, uh, um
  instead: instead, after all
  nothing: nothing, none
  says: says, said, asked, asks, told me, would like
  after: after, once, when, as soon as
  too: >-
    too, also, as well, likewise, same, ditto, same for, same with, do the same with,
    do the same for, the same for, the same with, same goes for, the same goes for, so does, so do,
    so should, so can, same thing with, same thing for, same deal with
  "no": >-
    no, nope, actually, wait, i mean, i meant, oops, scratch that, on second thought, correction,
    on second thoughts, rather, or rather, make that, make it, wrong, thats wrong, hang on, hold on,
    change of plan, i changed my mind, ive changed my mind, strike that, nah, forget it
  always: >-
    always, from now on, in future, in the future, remember, remember that, every time,
    going forward, can you always, could you always, would you always, will you always,
    for future reference, note that, bear in mind, keep in mind
  because: because, cause, cos, coz, cuz, since, as, so, so that, otherwise, in case, seeing as
  if: if, whenever, unless, until, till
  for: for
  me: me, us, for me, for us, to me, to us, over here, here
  suits: >-
    suits me, suit me, suitable, healthy, healthiest, safe, best, compliant, allowed, appropriate,
    my kind of, my go to, usual, favourite, favorite, suited to me, good for me, right for me,
    best for me, that i like, i like, i would enjoy, that i would like, that id like, id enjoy,
    i can have, i can drink, i am allowed, im allowed, my favourite, my favorite, my usual,
    fits my goals, fits my fitness goals, fits my diet, suits my diet, suits my goals,
    suits my fitness goals, for my diet, for my goals, for my fitness goals, matches my goals,
    matches my fitness goals, matches my diet, fits my preferences, matches my preferences,
    fits my health goals, fits with my diet, in line with my goals, in line with my diet,
    fit my fitness goals, fit my diet, fits my taste
  # A wish for a state, in which what is in place already counts.
  wish: >-
    want, wants, wanted, need, needs, needed, like, prefer, should, must, ought, wish, have, has,
    require, requires, wanna, wanting, needing, id rather, would rather, fancy, id love,
    could do with, could use, trouble you for, would love, expect
  speaker: >-
    he, she, hes, shes, i, im, i am, am, ive, id, ill, we, weve, wed, were going, its, let me,
    i was going to, i was about to
  lid: lid, cover, hood
  greeting: >-
    hi, hello, hey, hi there, hello there, hey there, hiya, yo, oi, howdy, good morning, morning,
    good afternoon, good evening, evening, greetings, gday, namaste
  epithet: >-
    great, nice, lovely, wonderful, brilliant, damn, bloody, blasted, stupid, darn, silly, wee,
    yummy, tasty, delicious, poor, pesky, flipping, blooming, dang, freaking, fucking, goddamn,
    beautiful, precious, trusty, annoying, wretched, lonely
  # What adds nothing to a request.
  filler: >-
    a chance, a favor, a favour, a minute, a mo, a moment, a sec, a second, a thing, able, about,
    across, again, ah, all right, along, alright, any can, any chance, any is fine, any one of them,
    any one will do, any will do, anyway, appreciate, appreciate it, appreciated, are you able,
    around, as for, asap, ask, asking, at it, at once, at the earliest, awesome, awfully, back,
    basically, be a darling, be a dear, be a good robot, be a lamb, be a love, be a pal, be a sport,
    be a star, be a sweetheart, be able, be an angel, be good enough, be kind enough, be so good as,
    be so kind, be so kind as, better, bless her, bless him, bless you, bot, bro, btw, bud, buddy,
    by the way, bye, cant you, careful, carefully, champ, chap, cheers, come on, command, could,
    cud, darling, dear, dearie, definitely, directly, do, do me a favor, do me a favour,
    do not forget, do not mind, do one thing, do the needful, does, doesnt matter,
    doesnt matter which, dont break anything, dont break it, dont break them, dont care which,
    dont drop anything, dont drop it, dont drop them, dont forget, dont forget to, dont mind, down,
    dude, eh, either is acceptable, either is fine, either one is fine, either one will do,
    either will do, ensue, even, ever, ever so, exactly, excuse me, fast, favor, favour, fine,
    for a bit, for a while, for safekeeping, for the night, for the time being, free, friend,
    full stop, gently, get a chance, get a minute, get a moment, get a sec, get a second,
    get the chance, go ahead, go and, go on and, go on then, god bless, gonna, good boy, good job,
    good lad, good robot, got, gotta, grateful, guess, had, haha, hehe, help, help me, help me out,
    helpful, hmm, hon, honestly, honey, hope youre well, hoping, how about, how are you, hurry,
    hurry up, i beg, i dont care which, i dont mind which, i dont suppose, i was hoping,
    i was wondering, ideally, if it takes a while, immediately, in its place, in their place,
    instruction, is enough, is it possible, is there any chance, isnt too much trouble,
    it doesnt matter which, it would be, itd be, its not too much trouble, its time, itself, ji,
    job, k, kind, kindly, let, let us, lets, listen, lmao, lol, look, love you, luv, man,
    many thanks, mate, may, maybe, might, mind, mister, mr, much, much appreciated, much obliged,
    my dear, my friend, my love, na, neatly, nicely, no hurry, no matter which, no problem, no rush,
    no trouble, no worries, not both, not busy, not just, not only, not too busy,
    not too much trouble, nothing else, nothing more, now, of course, of mine, of ours, of yours,
    oh, ok, okay, old chap, one at a time, one by one, one more thing, one thing, out, out of sight,
    out of the way, over, pal, pardon me, perfect, perhaps, period, pet, places, pleas, please, pls,
    plz, positions, possible, possibly, preferably, pretty please, probably, properly, quick,
    quickly, quite, ready, real quick, really, reckon, regarding, remember to, request, right,
    right away, right now, righto, robbie, robo, robot, room, round, safely, shall, simply, sir,
    so much, some room, some space, sorry to bother you, sorry to trouble you, sort me out with,
    space, spots, step, straight, straight away, suppose, sweetheart, sweetie, ta, task, terribly,
    thank you, thanks, thanks a bunch, thanks a lot, thanks a million, thanks in advance, thankyou,
    that is all, that will do, that would be, thatd be, thatll do, thats all, thats it, the chance,
    the following, the space, theres a dear, theres a good lad, theres a good robot, theres a love,
    think, through, thx, tidily, time, to charge, to cool, to dry, to keep warm, together,
    too much trouble, treat me to, trouble, try, try and, ty, u, uhh, umm, up, up to you, very,
    very much, well, well done, what, what about, whatever you do, where i can see it, whether,
    whichever you like, while you are at it, while youre at it, while youre there, why dont you,
    why not, will, will do, with breakfast, with dinner, with lunch, with supper, wonder, wondering,
    wont you, would, would be good, would be great, would be lovely, would be nice,
    would it be possible, wouldnt mind, wud, ya, yaar, yall, yeah, yep, yes, yet, you, you choose,
    you know what i like, you like, you pick, youd, youll, your choice, your job, your job is,
    your pick, your task, your task is, youre, youre a star, youre at it, youre the best, youve

# "Daddys phone" is the phone.
kin: dad, daddy, mum, mummy, mom, mommy, grandma, grandpa, granny, nana
numbers: zero, one, two, three, four, five, six, seven, eight, nine, ten, eleven, twelve
pairs: a couple, a couple of, couple of, a pair of, pair of

# "A tin of soup", "the soup tin". Those under `general` also stand for any object.
units: >-
  can, tin, jar, pack, packet, package, bag, box, carton, bottle, piece, slice, bit, cut, slab,
  chunk, portion, lot, container
general: item, thing, object, stuff, product, goods, clutter, bits and pieces
# A class that is named by one of these is meant as a whole, though the word is singular.
uncountable: >-
  food, meat, beef, shopping, fruit, produce, crockery, stuff, clutter, cutlery, stationery,
  laundry, rubbish, grub, drinkware, contents, goods, bits and pieces

# For what people say of their tastes.
tastes:
  # The nearest of these before a quality decides. With none, to name it is to be wary of it.
  for: >-
    like, love, enjoy, prefer, favourite, favorite, need, want, wants, fan of, fond of, crave,
    craving, adore, into, partial to, all about, more, extra, plenty of, lots of, increase,
    increasing, only drink, only ever drink, i drink, trying to drink, cant get enough,
    nothing i like more than, nothing beats, live on, could use, high in, rich in, that has,
    drink with, something with, want something
  # The same, after it.
  praised: >-
    is my favourite, is my favorite, is my weakness, is the best, my favourite, my favorite,
    is my all time favourite
  against: >-
    no, not, dont, cant, cannot, never, shouldnt, mustnt, wont, doesnt, without, except, cut,
    cutting, avoid, avoiding, allergic, intolerant, hate, hated, dislike, detest, loathe, less, low,
    lower, reduce, reducing, limit, limiting, quit, quitting, off, stop, stopped, gave up, given up,
    giving up, give up, zero, sensitive, away from, too much, skip, skipping, banned, refuse,
    sick of, done with, kick, ditch, drop, eliminate, used to, than, over
  # The same, after it.
  blamed: >-
    free, allergy, intolerant, intolerance, gives me, give me, makes me, make me, keeps me, upsets
  # What may stand between a liking and its object.
  between: >-
    a, an, the, my, some, good, nice, cold, really, to, drink, drinking, have, get, and, or, of,
    bit, kick, hit, dose
  denials: >-
    not, dont, never, isnt, no longer, stopped, quit, gave up, gave up on, given up, was,
    used to be, finished, not a, not on, no longer on, dont have
  lifted: >-
    fine, dont mind, do not mind, dont care, is ok, is okay, are ok, are okay, can have, can drink,
    can eat, are back, is back, again, not allergic, no longer allergic, not cutting,
    no longer cutting, stopped cutting, not avoiding, no longer avoiding, wasnt the problem,
    outgrown, grown out of, scrap, dropped the
  grave: allergic, allergy, intolerant, intolerance
  diet: cutting, avoiding, giving up, given up, on a diet, no longer
  others: >-
    my wife, my husband, my partner, my girlfriend, my boyfriend, my son, my daughter, my kids,
    my mum, my mom, my mother, my dad, my father, my sister, my brother, my roommate, my flatmate,
    my friend, my neighbour, my neighbor, my dog, my cat
  # What is said with one of these holds for the request alone, and is not kept.
  passing: >-
    today, tonight, now, just, tired, sleepy, exhausted, about to, this evening, later, driving,
    hungover, dehydrated

# For a choice that is asked for in free words: "fetch me | something | cold for after the gym".
wishes:
  # Before it, these and courtesies ask for it to be handed over.
  asking: >-
    get, bring, fetch, grab, give, gimme, hand, pass, find, pick, pick out, choose, select, serve,
    pour, fix, recommend, suggest, getting, bringing, fetching, grabbing, me, us, just, can you,
    surprise me with, hook me up with, need, want, i want, i need, i just want, i just need,
    i really need, i really want, id like, i would like, id love, i would love, i fancy,
    i feel like, i could do with, i could use, i could murder, i could go for, im dying for,
    im craving, im after, can i have, could i have, may i have, can i get, could i get, ill have,
    is there, do you have, do we have, have you got, have we got, time for, any chance of,
    let me have, im in the mood for
  # After a comma, these say more of it.
  adding: something, nothing, whatever, preferably, ideally
  # Between its aims and qualities, these add nothing.
  linking: >-
    a, an, the, my, some, any, i, im, ive, me, for, to, of, with, from, after, before, post, that,
    thats, thatll, which, is, has, in it, can, and, just, got, been, finished, good, decent, proper,
    a little, bit, lots, plenty, give, something, whatever, breakfast, lunch, dinner, supper, meal,
    get, this, during, session, whichever
  # What no camera sees. A choice is made without regard to it, and the reason says so.
  unseen: cold, ice cold, icy, chilled, cool
  # After "a drink", words with one of these only ask for one that suits the user.
  suiting: >-
    fit, fits, suit, suits, suited, suitable, help, helps, works, matches, supports, allowed,
    approve, approves, agrees, hurt, harm, worse, do the job, do the trick, good for, i like,
    id like, i would like, ill like, i might like, i will like, i love, enjoy, prefer, can have,
    can drink, should have, should drink, usually, ok, okay, fine, safe, safely, diet, goal, goals,
    taste, tastes, needs, health, condition, line with, keeping with
  # With one of these, they say what it is for.
  own: me, my, im, i am, while i, so i, go with, goes with
  # With one of these it is for someone whose tastes are not known.
  others: baby, toddler, kid, kids, child, children, guest, guests, him, her
  # A remark with one of these tells what the speaker has just done.
  past: back from, finished, been to, been for, been at

# What a purpose implies. Each key is matched against the aims of the domain's traits.
purposes:
  tired: >-
    wake me up, wakes me up, keep me awake, keeps me awake, keep me going, keep me alert,
    perk me up, pep me up, get me going, energy, energy boost, energising, energizing, energise me,
    help me focus, help me concentrate
  going to bed: >-
    before bed, before bedtime, for bed, help me sleep, helps me sleep, help me relax, wind down,
    wont keep me awake, wont keep me up, calming, relaxing
  muscle recovery: >-
    gym, workout, work out, working out, training, lifting, weights, exercise, recovery, recover,
    help me recover, my muscles
  dehydrated: >-
    refreshing, refresh me, rehydrate, rehydrate me, hydrate, hydrate me, rehydrating, thirst,
    thirst quenching, quench my thirst, cool me down, cool me off, cool down, cool off, a hot day,
    a run, my run, a jog, my jog, running, wash it down, wash this down, wash that down
  healthy: healthiest

# A question about a deed asks for nothing: "do you close the box?"
inquiries:
  # A clause that starts with one of these is a question.
  opening: >-
    do you, do u, do i, do we, does, did, have you, have i, have we, has, havent you, are you,
    were you, am i, should i, must i, will i, why, how, who, when do, when will, when would,
    when should, where do, where does, where would, where should, dont you
  # One that starts with these is a remark on what may be, or might have been.
  musing: >-
    i might want, i may want, i might need, i may need, we might want, we may want, we might need,
    we may need, i might ask, i may ask, you should have, you shouldve, you could have, you couldve,
    you might have, you ought to have
  # A question is also one with these, in a sentence that ends with "?" and has none of the next.
  marked: >-
    do the, do all, do both, have the, is, are, was, were, should, must, will the, will robot, what,
    which, where, you, i
  requesting: >-
    can you, could you, would you, will you, wont you, can u, could u, you can, you could, you will,
    you couldnt, you wouldnt, can we, could we, can i, could i, may i, please, ok, okay, alright,
    i want, i need, i would, i wonder, i was, i dont suppose, i think
  # Besides a comma or a conjunction, these may come before it.
  leading: so, hey, hi, hello, robot, ok, okay, well, now, also, just
  # With one of these it is a request after all.
  polite: >-
    mind, think you could, think you can, think you might, think we could, suppose, reckon, able,
    possible, chance, trouble, bother, how about, what about, why not, why dont, how are you,
    want to, wanna, fancy, ok to, okay to, ok if, okay if, alright if, free to, a minute, a moment,
    a sec, a second, time to, dont you dare, dont you forget

# Beside a taught task, a clause that tells how the speaker is has no bearing on it.
states:
  opening: >-
    i am, im, we are, i feel, i like, i love, i hate, i prefer, i dont like, i do not like,
    i dont eat, i do not eat, i dont drink, i do not drink, i cant eat, i cannot eat,
    i am allergic to, im allergic to
  # Unless one of these follows.
  barred: >-
    to, gonna, you, not, dont, never, that, this, if, unless, against, saying, asking, telling,
    wondering, lying, doing, wrong, unsure

# For what puts a request off: "when I'm back", "while I'm out tomorrow".
delays:
  # As a whole clause.
  alone: not, not yet
  # With one of these, "if I ..." is a courtesy.
  polite: may, might, could, can, trouble, its
  # These leave it to be judged whether to act at all.
  unsure: >-
    if needed, if necessary, if required, if need be, if you must, if you have to, if you need to
  # A clause that starts with one of these tells what the speaker is yet to do.
  own: ill, i will, let me
  # With one of these, any time that is named is that of the request.
  meanwhile: while, whilst, meanwhile, just before, right before

# After a command, a remark with one of these may take it back or put it off.
doubts: >-
  that back, joke, joking, kidding, ready, tell you, say when, say so, wait, cancel, ignore, hold,
  not yet, not sure, mistake, meant, changed, disregard, scrap

answers:
  "yes": >-
    yes, yeah, yep, yup, y, sure, correct, ok, okay, right, do it, go ahead, go on, yes do,
    yes do it, yes do it now, do it now, yes go ahead
  "no": no, nope, nah, n, dont
  all: all, all of them, every, each, everything, all three
  both: both, both of them
  any: >-
    any, either, either one, any one, whichever, doesnt matter, dont care, i dont care, dont mind,
    i dont mind, you choose, you pick, up to you
  leave: >-
    leave it, leave them, leave it alone, leave them alone, leave it there, leave them there,
    skip it, skip, leave it where it is, leave them where they are, ignore it, something else,
    nowhere, no, none, neither, i dont know, dont know, no idea
  cancel: >-
    cancel, never mind, nevermind, forget it, stop, abort, quit, nothing, none, neither, leave it,
    leave them, i dont know, dont know, no idea
