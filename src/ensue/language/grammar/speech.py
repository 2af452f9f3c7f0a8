"""Cuts a request into the clauses of speech, with or without the help of punctuation."""

import itertools
from collections.abc import Iterator
from dataclasses import replace

from ensue.language import english
from ensue.language.lexicon import Token

ACTIONS = frozenset({*english.VERBS, "verb"})
IDLE = frozenset({"filler", "epithet", "speaker", "wish", "me"})
SLIGHT = frozenset({"filler", "away", "epithet", "only", "sorry", "greeting", "once"})
PREPOSITIONS = frozenset({"in", "on", "into", "onto", "to", "atop", "from"})
CONJUNCTIONS = frozenset({"because", "if", "before", "after"})
NOUN_OPENERS = frozenset(
    {"the", "a", "all", "both", "it", "them", "one", "number", "thing", "anything"}
)
_MODALS = ("can", "could", "would", "will", "may", "might", "shall")
_MARKS = {"comma", "stop", "and", "but", "then"}
_SENDING = PREPOSITIONS - {"from"} | {"with", "near", "there"}


def clauses(tokens: list[Token]) -> Iterator[list[Token]]:
    """Each mark is a clause by itself."""
    tokens = list(_unnumbered(_without_stammer(tokens)))
    clause: list[Token] = []
    for at, token in enumerate(tokens):
        cut = token.role in _MARKS | CONJUNCTIONS or _starts_anew(clause, tokens[at : at + 8])
        if clause and (cut or clause[0].role in _MARKS):
            yield clause
            clause = []
        clause.append(token)
    if clause:
        yield clause


def directs(words: list[Token]) -> bool:
    """Whether something is named, and after it a place."""
    roles = [token.role for token in words]
    return any(
        {"thing", "anything", "it", "them"} & set(roles[:at])
        and {"thing", "region"} & set(roles[at:])
        for at, role in enumerate(roles)
        if role in _SENDING
    )


def _without_stammer(tokens: list[Token]) -> list[Token]:
    kept: list[Token] = []
    for token in tokens:
        kept.append(token)
        texts = [each.text for each in kept[-4:]]
        if texts[:2] == texts[2:] and token.role == "the":
            del kept[-2:]
    return kept


def _unnumbered(tokens: list[Token]) -> Iterator[Token]:
    """The numbers of a list say "then"."""
    due = 1
    for token, after in itertools.pairwise([*tokens, Token("")]):
        is_item = token.text == str(due) and after.text in (".", ")", ":")
        due += is_item
        yield replace(token, role="then") if is_item else token


def _starts_anew(before: list[Token], rest: list[Token]) -> bool:
    """Whether a command or a remark starts here, as in "I'm off put the mugs away"."""
    lead = [token for token in before if token.role not in SLIGHT or token.text in ("you", "u")]
    words = [token for token in rest if token.role not in (*SLIGHT, "me")]
    if not lead or rest[0].role in (*SLIGHT, "me"):
        return False
    if rest[0].role == "speaker":
        return lead[-1].role in ("region", "thing", "unknown", "later") and lead[-1].text != "can"
    verb = words[1:] if words[0].role == "not" else words
    if len(verb) < 2 or verb[0].role not in ACTIONS or verb[1].role not in NOUN_OPENERS:
        return False
    if lead[0].role == "because" and lead[1:] and not directs(rest):
        return False
    # "I didn't say put it there" and "did you put it there" must stay whole.
    is_denied = any(t.role in ("not", "isnt") or t.text.endswith("nt") for t in lead)
    is_asked = [token.text for token in before if token.text in (*_MODALS, "you")][-2:]
    is_governed = lead[-1].role in ("speaker", "the", "wish", "before", "after", "that")
    is_governed |= lead[-1].text in ("to", "you") or bool(is_asked and is_asked[-1] != "you")
    is_polite = is_asked[-1:] == ["you"] and is_asked[0] != "you"
    is_polite |= lead[0].role in ("if", "after") and not lead[2:] and before[-1] is not lead[-1]
    is_finite = not verb[0].words[0].endswith(("ing", "ed"))
    return is_finite and not is_denied and (is_polite or not is_governed)
