import contextlib

import pytest
from helpers import GRILL, KITCHEN
from hypothesis import given
from hypothesis import strategies as st

from ensue.language.grammar import Grammar
from ensue.planning.goals import Goal
from ensue.state.task import Clause, ErrorCode, TaskError
from ensue.state.variables import Parameter

ON_TABLE = (Parameter("at", "table"),)


@pytest.mark.parametrize(
    ("request_", "clauses"),
    [
        (KITCHEN, [Clause("grocery", "cupboard"), Clause("mug", "box")]),
        (
            "put all the mugs in the box and the sugar on the table",
            [Clause("mug", "box"), Clause("sugar", "table", quantifier="the")],
        ),
        ("Please put the CUPS into the cabinet!", [Clause("mug", "cupboard")]),
        ("put the mugs on the shelf in the cupboard", [Clause("mug", "cupboard")]),
        (
            "put the food except the spam in the box except the sugar",
            [Clause("food", "box", excluding=("spam", "sugar"))],
        ),
        ("put two mugs on the lid", [Clause("mug", "box_lid", quantifier="some", count=2)]),
        (
            "move both soup cans to the table",
            [Clause("soup_can", "table", quantifier="the", count=2)],
        ),
        ("put the mugs on the table in the box", [Clause("mug", "box", where=ON_TABLE)]),
        ("move every mug from the table to the box", [Clause("mug", "box", where=ON_TABLE)]),
        (
            "put the apples, the phones and a mug in the box",
            [
                Clause("apple", "box"),
                Clause("phone", "box"),
                Clause("mug", "box", quantifier="some"),
            ],
        ),
        (
            "put all groceries except the spam and the sugar in the cupboard",
            [Clause("grocery", "cupboard", excluding=("spam", "sugar"))],
        ),
        (
            "put the groceries in the cupboard except the spam, and the mugs in the box",
            [Clause("grocery", "cupboard", excluding=("spam",)), Clause("mug", "box")],
        ),
        (
            "Put the mugs in the box. Then close it.",
            [Clause("mug", "box"), Clause("box", False, "open")],
        ),
    ],
)
def test_plain_commands_are_read(kitchen, request_, clauses):
    assert list(Grammar(kitchen).read(request_)) == clauses


def test_the_grill_request_is_read(grill):
    assert Grammar(grill).read(GRILL) == (
        Clause("meat", True, "cooked", where=(Parameter("cooked", False),)),
        Clause("meat", "plate", where=(Parameter("cooked", True),)),
        Clause("plate", "serving_area", quantifier="the"),
    )


@pytest.mark.parametrize(
    ("request_", "code", "says"),
    [
        ("  \n", ErrorCode.EMPTY_REQUEST, "empty"),
        ("sing a song", ErrorCode.UNREADABLE_REQUEST, "'sing'"),
        ("put the mugs", ErrorCode.UNREADABLE_REQUEST, "where to put it"),
        ("put the mugs in the garage", ErrorCode.UNKNOWN_REGION, "unknown region 'garage'"),
        ("put the mugs in the cubboard", ErrorCode.UNKNOWN_REGION, "did you mean 'cupboard'?"),
        ("put the piano in the box", ErrorCode.UNREADABLE_REQUEST, "unknown object 'piano'"),
        ("do not put the mugs in the box", ErrorCode.UNREADABLE_REQUEST, "'do'"),
        ("put the red mug in the box", ErrorCode.UNREADABLE_REQUEST, "'red'"),
        ("put the mugs in the box unless it is full", ErrorCode.UNREADABLE_REQUEST, "'unless'"),
        ("put the mugs in the box on the table", ErrorCode.AMBIGUOUS_REQUEST, "where it goes"),
        ("move the mug to the box to the table", ErrorCode.AMBIGUOUS_REQUEST, "both box and table"),
        ("put the mugs in the box " * 100, ErrorCode.UNREADABLE_REQUEST, "the limit is 2000"),
    ],
)
def test_what_is_only_partly_understood_is_refused_whole(kitchen, request_, code, says):
    with pytest.raises(TaskError) as raised:
        Grammar(kitchen).read(request_)
    assert raised.value.code is code
    assert says in raised.value.message


WORDS = "put cook close all the a two mugs meat plate raw in to from except and it table grill , ."


@given(st.lists(st.sampled_from(WORDS.split()) | st.text(max_size=4), max_size=12))
def test_any_text_gives_a_sound_goal_or_a_typed_refusal(grill, words):
    goal = None
    with contextlib.suppress(TaskError):
        goal = Goal(Grammar(grill).read("put " + " ".join(words)), grill)
    assert goal is None or all(clause.target != "" for clause in goal.clauses)
