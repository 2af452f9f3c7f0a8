"""Settles each word's role by its neighbours: "can" and "that", "box" and "grill" have several."""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass, replace

from ensue.language import english
from ensue.language.grammar.speech import ACTIONS, IDLE
from ensue.language.lexicon import Lexicon, Token
from ensue.model.domain import ANYTHING

PREPOSITIONS = frozenset({"in", "on", "into", "onto", "to", "atop", "from"})
_DETERMINERS = {"the", "a", "all", "both", "number", "one", "other", "any", "some"}
_NOMINAL = {"thing", "region", "adjective", "trait", "unit", "other", "unknown", "lid", "ones"}
_OBJECTS = (_DETERMINERS | {"thing", "adjective", "it", "them", "anything"}) - {"one"}
_HEADS = {"thing", "anything", "something", "one", "ones", "it", "them", "all", "other", "unit"}
_DESCRIBING = ("the", "a", "adjective", "trait", "thing")
_EDGE = Token("stop")


def settled(tokens: list[Token], lexicon: Lexicon) -> list[Token]:
    """The tokens that matter, each with the one role that it has here."""
    for step in (_homonyms, _compounds, _hoisted, _links):
        tokens = list(step(tokens, lexicon))
    return tokens


@dataclass(frozen=True)
class _Spot:
    """A token among its neighbours."""

    earlier: list[Token]
    token: Token
    after: Token
    further: Token
    is_causing: bool
    """Whether "go" or "be" comes shortly after it."""

    @property
    def before(self) -> Token:
        return self.earlier[-1] if self.earlier else _EDGE

    @property
    def is_named(self) -> bool:
        """Whether an article comes just before it."""
        return self.before.role in ("the", "a") and self.before.text != "that"


def _homonyms(tokens: list[Token], lexicon: Lexicon) -> Iterator[Token]:
    """Each rule may give a token another role, and the first that does so stands."""
    tokens = [token for token in tokens if token.role not in ("epithet", "greeting")]
    for at, token in enumerate(tokens):
        after, further = [*tokens[at + 1 : at + 3], _EDGE, _EDGE][:2]
        is_causing = any(each.role == "goes" for each in tokens[at + 1 : at + 5])
        spot = _Spot(tokens[max(at - 5, 0) : at], token, after, further, is_causing)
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
        is_noun = before.role in (*_DETERMINERS, "thing", "adjective") and not before.plural
        if not is_noun or after.words[:1] in (("go",), ("be",), ("stay",), ("you",)):
            return "filler"
    leads = after.role == "of" and spot.further.role in _OBJECTS
    follows = before.role == "thing" and token.role != "region" and not before.plural
    is_unit = any(token.words in (unit, english.plural(unit)) for unit in english.UNITS)
    if is_unit and (leads or follows):
        return "unit"
    if token.role == "unit":  # "Two raw pieces", but not "cut it up".
        return "ones" if before.role in (*_DETERMINERS, "adjective") else "unknown"
    return None


def _as_verb(spot: _Spot, lexicon: Lexicon) -> str | None:
    """For "grill the meat" and "plate it up", but not "the left mug"."""
    token, before, after = spot.token, spot.before, spot.after
    has_object = after.role in (*_OBJECTS, "one") or after.text == "up"
    is_noun = spot.is_named or before.role in (*PREPOSITIONS - {"to"}, "with", "open", "close")
    if token.words in lexicon.verbs and token.role == "region" and has_object and not is_noun:
        return "verb"
    if (
        token.words in lexicon.verbs
        and token.role == "adjective"
        and after.role in (*_DETERMINERS, "it", "them")
    ):
        return None if before.role in _DETERMINERS else "verb"
    if token.role == "make":
        return "filler" if after.role in (*ACTIONS, "it", "them") or spot.is_causing else "unknown"
    starts = before.role in ("stop", "comma", "and", "then", "filler", "only")
    if token.role == "thing" and lexicon.is_place(token) and starts and has_object:
        return "onto" if after.role != "thing" else None
    if token.text == "save" and before.role in ("speaker", "and", "filler"):
        return "leave"
    if token.role == "that" and after.role == "adjective":
        return "filler" if before.role in _DETERMINERS else None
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
    if after.role in _NOMINAL or (after.role == "number" and text != "that"):
        return "the"
    joins = spot.before.role in (*_HEADS, "wish", "ensure") or after.role in _DETERMINERS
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
    if token.text == "too" and before.role in _HEADS:
        return "to" if lexicon.is_place(spot.after) or lexicon.is_place(spot.further) else None
    is_free = any(each.text in ("whatever", "whichever") for each in spot.earlier[-3:])
    if token.role == "is" and is_free:
        return "that"
    if token.text in ("whats", "what is") and before.role in (*ACTIONS, "and", "stop"):
        return "what"
    if token.text == "not" and before.role in _HEADS and spot.after.role == "adjective":
        return "isnt"
    if token.text == "by" and spot.after.role in ACTIONS:
        return "comma"
    if token.text == "there" and before.role in ("wish", "is"):
        return "filler"
    if token.text == "a second" and spot.after.role == "thing":
        return "a"
    if token.role == "is" and any(each.role == "near" for each in spot.earlier):
        return "filler" if token.text in ("is", "are") else "unknown"  # "Where the spam is."
    if token.role in ("only", "last") and before.role in _DETERMINERS:
        return "other" if token.role == "last" else "filler"
    return None


def _compounds(tokens: list[Token], lexicon: Lexicon) -> Iterator[Token]:
    """Join "soup tins", "food items", "anything edible" and "grill lid" into one word each."""
    joined: list[Token] = []
    for token in tokens:
        last = joined[-1] if joined else _EDGE
        is_general = token.role == "thing" and token.meaning == ANYTHING
        span = last.span[0], token.span[1]
        if last.role == "thing" and (token.role == "unit" or is_general):
            joined[-1] = replace(last, plural=token.plural, span=span)
        elif last.role == "region" and token.role == "lid":
            joined[-1] = replace(last, span=span)
        elif token.text.startswith("to ") and token.role == "thing" and _asks_for_any(joined):
            at = max(i for i, each in enumerate(joined) if each.role in ("something", "anything"))
            joined[at:] = replace(joined[at], role="a"), token, *joined[at + 1 :]
        elif last.role == "anything" and token.role == "thing":
            joined[-1] = replace(token, plural=True, span=span)
        elif last.role == "region" and token.text.endswith("contents"):
            joined[-1:] = token, replace(last, role="from"), last
        elif last.role == "something" and token.role == "thing":
            joined[-1:] = replace(last, role="a"), token
        elif last.role == "thing" == token.role and _describes(token, last, lexicon):
            joined[-1] = replace(last, plural=token.plural, span=span)
        elif last.role == "thing" == token.role and _describes(last, token, lexicon):
            joined[-1] = replace(token, span=span)
        elif not (token.role == "that" == last.role):
            joined.append(token)
    yield from joined


def _asks_for_any(earlier: list[Token]) -> bool:
    """Whether "to drink" comes after "something", or after "something sweet"."""
    roles = [
        token.role
        for token in earlier
        if token.role not in ("trait", "suits", "else", "is", "that", "me")
    ]
    is_every = any(token.text == "everything" for token in earlier[-1:])
    return roles[-1:] in (["something"], ["anything"]) and not is_every


def _hoisted(tokens: list[Token], _: Lexicon) -> Iterator[Token]:
    """In "the meat on the table that is raw", the last words go with the meat."""
    for at, token in enumerate(tokens):
        heads = [i for i in range(max(at - 4, 0), at) if tokens[i].role in ("thing", "anything")]
        if token.role in ("that", "isnt") and heads and tokens[at - 1].role == "region":
            rest = list(itertools.takewhile(lambda t: t.role in _DESCRIBING, tokens[at + 1 :]))
            if rest and (token.role == "isnt" or rest[0].role in ("adjective", "trait")):
                end, after = at + 1 + len(rest), heads[-1] + 1
                tokens[after:end] = tokens[at:end] + tokens[after:at]
    yield from tokens


def _describes(broad: Token, narrow: Token, lexicon: Lexicon) -> bool:
    """Whether one noun only says what the other is anyway, as in "tinned soup"."""
    domain = lexicon.site.domain
    kinds = [kind for kind in domain.kinds if domain.is_a(kind, narrow.meaning)]
    return bool(kinds) and all(domain.is_a(kind, broad.meaning) for kind in kinds)


def _links(tokens: list[Token], lexicon: Lexicon) -> Iterator[Token]:
    """A preposition stays one only before a place, and "that is" only before a description."""

    def names_place(at: int) -> bool:
        skipped = ("the", "a", "of", "from", "atop")
        rest = (token for token in tokens[at:] if token.role not in skipped)
        return lexicon.is_place(head := next(rest, _EDGE)) or head.role == "lid"

    previous = _EDGE
    for at, token in enumerate(tokens):
        after = [*tokens[at + 1 : at + 2], _EDGE][0]
        role, describes = token.role, after.role in (*PREPOSITIONS, "adjective", "trait", "there")
        is_relative = previous.role in (*_HEADS, "else")
        is_part = previous.role in ("one", "all")  # "One of the table mugs."
        if (
            role == "of"
            and previous.role in (*_HEADS, "lid")
            and names_place(at + 1)
            and not is_part
        ):
            role = "from"
        if role in PREPOSITIONS and after.role in PREPOSITIONS and names_place(at + 1):
            if role != "from" or after.role in ("atop", "in", "on"):
                role = ""
                tokens[at + 1] = replace(after, role="from") if token.role == "from" else after
            else:
                role = "out"
        elif role in PREPOSITIONS and after.role in ("it", "there"):
            tokens[at + 1] = replace(after, role="here")
        elif role in PREPOSITIONS and not names_place(at + 1):
            role = _stranded(previous, token, after)
        elif role == "says":
            role = "wish"
        elif role == "of" and after.role not in _OBJECTS | _NOMINAL | {"one"}:
            role = ""
        elif role == "that" and is_relative and token.text == "left" and not describes:
            role = "else"
        elif role == "that" and not (is_relative and (describes or after.role in ("near", "with"))):
            role = ""
        elif role == "isnt" and not (is_relative and (describes or after.role in _OBJECTS)):
            role = "not"
        elif role == "other" and token.text in ("else", "remaining") and is_relative:
            role = "else"
        elif role == "for":
            role = "" if after.role in _OBJECTS | {"one", "stop", "comma", "suits"} else "unknown"
        elif role == "there" and previous.role in ("is", "goes") and after.role in _OBJECTS:
            role = ""
        if role:
            yield (previous := replace(token, role=role))


def _stranded(before: Token, token: Token, after: Token) -> str:
    """The role of a preposition that no place follows."""
    if token.role == "to":
        return "near" if after.role in _OBJECTS and before.role in _HEADS else ""
    if token.role == "from":
        return "out"
    is_last = after.role not in _OBJECTS | _NOMINAL
    return "there" if is_last or before.role in ACTIONS | {"stop", "comma"} else "misplaced"
