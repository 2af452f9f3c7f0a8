"""Readies a request's words for the parser: one role for each, and compounds joined."""

import itertools
from collections.abc import Iterator
from dataclasses import replace

from ensue.language.grammar.homonyms import (
    DESCRIBING,
    EDGE,
    HEADS,
    NOMINAL,
    OBJECTS,
    in_context,
)
from ensue.language.grammar.speech import ACTIONS, PREPOSITIONS
from ensue.language.lexicon import Lexicon, Token
from ensue.model.domain import ANYTHING


def settled(tokens: list[Token], lexicon: Lexicon) -> list[Token]:
    """The tokens that matter, each with the one role that it has here."""
    for step in (in_context, _compounds, _hoisted, _links):
        tokens = list(step(tokens, lexicon))
    return tokens


def _compounds(tokens: list[Token], lexicon: Lexicon) -> Iterator[Token]:
    """Join "soup tins", "food items", "anything edible" and "grill lid" into one word each."""
    joined: list[Token] = []
    for token in tokens:
        last = joined[-1] if joined else EDGE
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
            rest = list(itertools.takewhile(lambda t: t.role in DESCRIBING, tokens[at + 1 :]))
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
        return lexicon.is_place(head := next(rest, EDGE)) or head.role == "lid"

    previous = EDGE
    for at, token in enumerate(tokens):
        after = [*tokens[at + 1 : at + 2], EDGE][0]
        role, describes = token.role, after.role in (*PREPOSITIONS, "adjective", "trait", "there")
        is_relative = previous.role in (*HEADS, "else")
        is_part = previous.role in ("one", "all")  # "One of the table mugs."
        if (
            role == "of"
            and previous.role in (*HEADS, "lid")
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
        elif role == "of" and after.role not in OBJECTS | NOMINAL | {"one"}:
            role = ""
        elif role == "that" and is_relative and token.text == "left" and not describes:
            role = "else"
        elif role == "that" and not (is_relative and (describes or after.role in ("near", "with"))):
            role = ""
        elif role == "isnt" and not (is_relative and (describes or after.role in OBJECTS)):
            role = "not"
        elif role == "other" and token.text in ("else", "remaining") and is_relative:
            role = "else"
        elif role == "for":
            role = "" if after.role in OBJECTS | {"one", "stop", "comma", "suits"} else "unknown"
        elif role == "there" and previous.role in ("is", "goes") and after.role in OBJECTS:
            role = ""
        if role:
            yield (previous := replace(token, role=role))


def _stranded(before: Token, token: Token, after: Token) -> str:
    """The role of a preposition that no place follows."""
    if token.role == "to":
        return "near" if after.role in OBJECTS and before.role in HEADS else ""
    if token.role == "from":
        return "out"
    is_last = after.role not in OBJECTS | NOMINAL
    return "there" if is_last or before.role in ACTIONS | {"stop", "comma"} else "misplaced"
