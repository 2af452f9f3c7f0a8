"""Settles each word's role by its neighbours: "can" and "that", "box" and "grill" have several."""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass, replace

from ensue.language import english
from ensue.language.grammar.speech import ACTIONS, IDLE, PREPOSITIONS
from ensue.language.lexicon import Lexicon, Token

DETERMINERS = {"the", "a", "all", "both", "number", "one", "other", "any", "some"}
NOMINAL = {"thing", "region", "adjective", "trait", "unit", "other", "unknown", "lid", "ones"}
OBJECTS = (DETERMINERS | {"thing", "adjective", "it", "them", "anything"}) - {"one"}
HEADS = {"thing", "anything", "something", "one", "ones", "it", "them", "all", "other", "unit"}
DESCRIBING = ("the", "a", "adjective", "trait", "thing")
EDGE = Token("stop")
_UNITS = {*english.UNITS, *map(english.plural, english.UNITS)}


@dataclass(frozen=True)
class _Spot:
    """A token among its neighbours."""

    earlier: list[Token]
    token: Token
    later: list[Token]

    @property
    def before(self) -> Token:
        return self.earlier[-1] if self.earlier else EDGE

    @property
    def after(self) -> Token:
        return self.later[0]

    @property
    def further(self) -> Token:
        return self.later[1]

    @property
    def is_causing(self) -> bool:
        return any(each.role == "goes" for each in self.later[:4])

    @property
    def is_sending(self) -> bool:
        """Whether a thing and a place follow, in that order."""
        roles = [each.role for each in self.later if each.role not in ("the", "away", "filler")]
        return roles[0] in ("thing", "it", "them") and roles[1] in ("in", "into")

    @property
    def is_paired(self) -> bool:
        """Whether one thing follows, or things of one sort, and then "and" before any place."""
        rest = list(itertools.takewhile(lambda each: each.role != "and", self.later))
        things = [each for each in rest if each.role == "thing"]
        is_listed = len(rest) < len(self.later) and all(each.role in DESCRIBING for each in rest)
        is_unit = any(each.words in _UNITS for each in rest)
        is_single = (
            bool(things) and not things[0].plural and not is_unit and len(rest) < len(self.later)
        )
        return is_single or (is_listed and bool(things) and rest[0].role == "the")

    @property
    def is_named(self) -> bool:
        """Whether an article comes just before it."""
        return self.before.role in ("the", "a") and self.before.text != "that"


def in_context(tokens: list[Token], lexicon: Lexicon) -> Iterator[Token]:
    """Each rule may give a token another role, and the first that does so stands."""
    tokens = [token for token in tokens if token.role not in ("epithet", "greeting")]
    for at, token in enumerate(tokens):
        spot = _Spot(tokens[max(at - 5, 0) : at], token, [*tokens[at + 1 : at + 8], EDGE, EDGE])
        rules = (_as_unit, _as_verb, _as_pointer, _as_repair, _as_small_word)
        role = next(filter(None, (rule(spot, lexicon) for rule in rules)), token.role)
        if role == "unit" or (role == "ones" and token.role == "unit"):
            yield replace(token, role=role, plural=token.words not in english.UNITS)
        elif role == "verb":
            yield replace(token, role=role, meaning=lexicon.verbs[token.words])
        elif role == "onto" and token.role == "thing":
            yield from (replace(token, role=role), token)
        elif role == "what":
            yield from (replace(token, role="anything"), token)
        elif role == "nothing":
            yield replace(token, role="not")
            yield replace(token, role="all" if spot.after.role == "of" else "anything")
        elif role not in IDLE - {"wish", "me"}:
            yield replace(token, role=role)


def _as_unit(spot: _Spot, _: Lexicon) -> str | None:
    """For "a box of sugar" and "the soup can", but not "can you"."""
    token, before, after = spot.token, spot.before, spot.after
    if token.text == "can" and after.role != "of":
        is_noun = before.role in (*DETERMINERS, "thing", "adjective") and not before.plural
        if not is_noun or after.words[:1] in (("go",), ("be",), ("stay",), ("you",)):
            return "filler"
    leads = after.role == "of" and spot.further.role in OBJECTS
    follows = before.role == "thing" and token.role != "region" and not before.plural
    if token.words in _UNITS and (leads or follows):
        return "unit"
    if token.role == "unit":  # "Two raw pieces", but not "cut it up".
        return "ones" if before.role in (*DETERMINERS, "adjective") else "unknown"
    return None


def _as_verb(spot: _Spot, lexicon: Lexicon) -> str | None:
    """For "grill the meat" and "plate it up", but not "the left mug"."""
    token, before, after = spot.token, spot.before, spot.after
    has_object = after.role in (*OBJECTS, "one") or after.text == "up"
    is_noun = spot.is_named or before.role in (*PREPOSITIONS - {"to"}, "with", "open", "close")
    if token.words in lexicon.verbs and token.role == "region" and has_object and not is_noun:
        return "verb"
    if (
        token.words in lexicon.verbs
        and token.role == "adjective"
        and after.role in (*DETERMINERS, "it", "them")
    ):
        return None if before.role in DETERMINERS else "verb"
    if token.role == "make":
        return "filler" if after.role in (*ACTIONS, "it", "them") or spot.is_causing else "unknown"
    starts = before.role in ("stop", "comma", "and", "then", "filler", "only")
    if token.role == "thing" and lexicon.is_place(token) and starts and has_object:
        return "onto" if after.role != "thing" else None
    if token.text == "save" and before.role in ("speaker", "and", "filler"):
        return "leave"
    if token.role == "that" and after.role == "adjective":
        return "filler" if before.role in DETERMINERS else None
    if spot.is_named and token.role in (
        *ACTIONS,
        "filler",
        "that",
        "atop",
        "near",
        "then",
        "first",
    ):
        return "unknown"
    return None


def _as_pointer(spot: _Spot, _: Lexicon) -> str | None:
    """For "that mug", "put that away" and "the mug that..."."""
    text, after = spot.token.text, spot.after
    if text not in ("that", "this", "these", "those", "them"):
        return None
    if after.role in NOMINAL or (after.role == "number" and text != "that"):
        return "the"
    joins = spot.before.role in (*HEADS, "wish", "ensure") or after.role in DETERMINERS
    return ("that" if joins else "it") if text in ("that", "this") else None


def _as_repair(spot: _Spot, _: Lexicon) -> str | None:
    """For "the box, sorry, the cupboard", but not "no mugs"."""
    token, after = spot.token, spot.after
    if token.role == "sorry":
        earlier = [each.role for each in spot.earlier if each.role not in ("comma", "sorry")]
        return (
            "no" if token.text == "sorry" and earlier[-1:] in (["thing"], ["region"]) else "filler"
        )
    if token.text in ("never mind", "forget") and after.role in ("comma", "stop"):
        return "no"
    if token.text == "i mean" and after.role == "stop":
        return "filler"
    if token.text == "no" and after.role in ("thing", "adjective", "verb"):
        return None if spot.further.role == "goes" else "not"
    return None


def _as_small_word(spot: _Spot, lexicon: Lexicon) -> str | None:
    token, before = spot.token, spot.before
    if token.text == "too" and before.role in HEADS:
        return "to" if lexicon.is_place(spot.after) or lexicon.is_place(spot.further) else None
    if token.text == "its" and spot.after.role in PREPOSITIONS:
        return "is"
    if token.text == "both" and spot.is_paired:  # "Both the phone and the apple."
        return "filler"
    if token.role == "close" and spot.after.role in (*OBJECTS, "one") and spot.is_sending:
        return "put"  # "Shut it in the box."
    is_free = any(each.text in ("whatever", "whichever") for each in spot.earlier[-3:])
    if token.role == "is" and is_free:
        return "that"
    if token.text in ("whats", "what is") and before.role in (*ACTIONS, "and", "stop"):
        return "what"
    if token.text == "not" and before.role in HEADS and spot.after.role == "adjective":
        return "isnt"
    if token.text == "by" and spot.after.role in ACTIONS:
        return "comma"
    if token.text == "there" and before.role in ("wish", "is"):
        return "filler"
    if token.text == "a second" and spot.after.role == "thing":
        return "a"
    if token.role == "is" and any(each.role == "near" for each in spot.earlier):
        return "filler" if token.text in ("is", "are") else "unknown"  # "Where the spam is."
    if token.role in ("only", "last") and before.role in DETERMINERS:
        return "other" if token.role == "last" else "filler"
    return None
