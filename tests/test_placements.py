"""Where things go, from a few examples; and the benchmark that scores it."""

import json

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from ensue.bench import preferences
from ensue.cli import bench
from ensue.cli.main import parser
from ensue.language.household import words
from ensue.language.placements import Guess, generalise
from ensue.model.files import InputError


def pairs(text):
    """'bowl: fig, date | box: kite' as (thing, place)."""
    groups = (group.split(": ") for group in text.split(" | "))
    return [(thing, place) for place, things in groups for thing in things.split(", ")]


@pytest.mark.parametrize(
    ("seen", "unseen"),
    [
        ("a: plum, kiwi | b: mallet, pliers", "a: greengage | b: adjustable spanner"),
        ("a: anorak, overcoat | b: kilt, vest top", "a: wax jacket | b: knee socks"),
        ("a: mango, stapler | b: boots, flute", "a: lime, ruler | b: sandals, banjo"),
        ("a: oak bowl, wooden fork | b: steel bowl, metal fork", "a: teak cup | b: copper cup"),
        ("a: red cube, red ball | b: blue cup, blue book", "a: red cup | b: blue ball"),
        ("a: dirty cup, greasy pan | b: clean cup, clean fork", "a: used fork | b: clean pan"),
        ("a: mittens, parka | b: bikini, sundress", "a: snow boots | b: flip flops"),
        ("a: kite, doll | b: whisk, wok | c: fig, pear", "a: toy wok | b: ladle | c: orange"),
        ("a: toys | b: clothes | c: drinks", "a: doll | b: orange shirt | c: cola bottle"),
    ],
    ids=["kind", "subkind", "two", "material", "colour", "state", "season", "toy", "kind named"],
)
def test_things_follow_the_way_that_the_examples_are_sorted(seen, unseen):
    things, places = zip(*pairs(unseen), strict=True)
    assert tuple(guess.place for guess in generalise(pairs(seen), things)) == places


def test_a_guess_says_what_it_rests_on():
    examples = pairs("left: oak bowl, wooden fork | right: lemon, novel")
    wooden, fruit = generalise(examples, ["bamboo comb", "lime"])
    assert wooden.place == "left" and wooden.like in ("oak bowl", "wooden fork")
    assert fruit == Guess("right", "lemon", True)


@pytest.mark.parametrize(
    ("seen", "thing"),
    [
        ("bowl: apple", "hammer"),
        ("bowl: apple, pear | cupboard: mug, plate", "phone"),
        ("bowl: apple, pear | cupboard: mug, plate", "xqzv"),
        ("left: lemon, fork | right: lime, spoon", "grapefruit"),
    ],
)
def test_a_thing_unlike_every_example_or_a_near_tie_is_not_sure(seen, thing):
    assert not generalise(pairs(seen), [thing])[0].sure


def test_a_thing_that_was_shown_goes_where_it_went_last():
    examples = pairs("sink: mug, cup, teacup | shelf: Mugs, novel")
    assert generalise(examples, ["mug"]) == [Guess("shelf", "Mugs", True)]


def test_a_place_with_no_example_gets_what_fits_nowhere_else():
    guesses = generalise(pairs("bowl: apple"), ["pear", "novel"], places=["bookshelf", "wardrobe"])
    assert [(each.place, each.sure) for each in guesses] == [("bowl", True), ("bookshelf", False)]


def test_there_must_be_an_example():
    assert generalise(pairs("bowl: apple"), []) == []
    with pytest.raises(ValueError, match="no example"):
        generalise([], ["pear"])


def test_plurals_match_their_singulars_and_nothing_else():
    singular = "toy key berry cookie box glass knife glove tomato shoe can cane cap cape"
    plural = "toys keys berries cookies boxes glasses knives gloves tomatoes shoes cans canes caps"
    assert words(singular) == words(f"{plural} capes")
    assert len(set(words(singular))) == len(singular.split())


@settings(max_examples=10)
@given(
    st.permutations(pairs("a: fig, red sock | b: drill, jam jar | c: novel, kite")),
    st.permutations(["plum", "hat", "saw", "yo-yo", "honey"]),
)
def test_the_order_of_examples_and_things_tells_nothing(examples, things):
    ordered = dict(zip(sorted(things), generalise(sorted(examples), sorted(things)), strict=True))
    assert generalise(examples, things) == [ordered[thing] for thing in things]


@pytest.mark.parametrize("text", ["", "?!", "42", "with", "りんご", "toy *", "box " * 300])
def test_any_text_gets_one_of_the_places(text):
    assert generalise([("fig", "bowl"), ("kite", "box")], [text])[0].place in ("bowl", "box")
    assert generalise([(text, text)], ["fig"])[0].place == text


SCENARIO = {
    "room": "kitchen",
    "receptacles": ["Bowl", "drawer"],
    "seen_objects": ["lemon", "fork"],
    "seen_placements": [["lemon", "bowl"], ["fork", "drawer"]],
    "unseen_objects": ["lime", "spoon"],
    "unseen_placements": [["spoon", "drawer"], ["lime", "bowl"]],
    "annotator_notes": "Put fruit in the drawer.",
}


@pytest.fixture
def scenarios(tmp_path):
    def write(content):
        (tmp_path / "scenarios.yml").write_text(yaml.safe_dump(content))
        return tmp_path / "scenarios.yml"

    return write


def test_the_benchmark_scores_guesses_that_the_answers_do_not_sway(scenarios):
    swapped = SCENARIO | {"unseen_placements": [["spoon", "drawer"], ["lime", "drawer"]]}
    path = scenarios([SCENARIO, swapped])
    options = parser().parse_args(["bench", "preferences", "--json", str(path)])
    report = json.loads(json.dumps(bench.main(options)[1]))
    assert (report["figures"]["accuracy"], report["figures"]["objects"]) == (0.75, 4)
    low, high = report["intervals"]["accuracy"]
    assert low < 0.75 < high
    assert report["failures"] == {"scenario 2": ["lime (bowl, not drawer)"]}


@pytest.mark.parametrize(
    ("content", "says"),
    [
        (SCENARIO, "expected a list of scenarios"),
        ([], "expected a list of scenarios"),
        ([SCENARIO, SCENARIO | {"seen_placements": []}], "scenario 2: seen_placements"),
        ([SCENARIO | {"seen_placements": [["lemon"]]}], r"seen_placements\[0\]"),
        ([SCENARIO | {"receptacles": ["bowls", "drawer"]}], "did you mean 'bowls'"),
        ([SCENARIO | {"unseen_objects": ["lime"]}], "unknown object 'spoon'"),
        ([SCENARIO | {"unseen_objects": ["lime", "spoon", "fig"]}], "0 placements of 'fig'"),
        ([SCENARIO | {"unseen_objects": ["lime"] * 201}], "at most 200"),
    ],
)
def test_a_faulty_file_is_refused_with_its_cause(scenarios, content, says):
    with pytest.raises(InputError, match=says):
        preferences.load(scenarios(content))


@pytest.mark.parametrize("args", [["preferences"], ["tamp", "scenarios.yml"]])
def test_only_the_preferences_suite_takes_a_file(args):
    with pytest.raises(InputError, match="FILE"):
        bench.main(parser().parse_args(["bench", *args]))
