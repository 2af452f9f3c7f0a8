"""Finds words that put a request off, and would pass for a courtesy or a remark if left."""

import itertools
from collections.abc import Iterator

from ensue.language import english
from ensue.language.english import DELAYS
from ensue.language.grammar import speech
from ensue.language.grammar.homonyms import EDGE
from ensue.language.grammar.statements import REFERRING, content
from ensue.language.lexicon import Token, span_of, words_of


def delays(tokens: list[Token]) -> Iterator[Token]:
    """Each as one token, which is a time ("later") or a condition ("if")."""
    follows_own = False
    for clause in speech.clauses(tokens):
        if follows_own and clause[0].role == "then":  # "I'll go out, and then you tidy up."
            yield Token("later", span=clause[0].span)
        elif words_of(content(clause)) in DELAYS["alone"]:
            yield Token("later", span=span_of(clause))
        elif english.mentions(words_of(clause), DELAYS["unsure"]):
            yield Token("if", span=span_of(clause))
        elif _waits_for_someone(clause):
            yield Token("if" if clause[0].role == "if" else "later", span=span_of(clause))
        if clause[0].role not in ("comma", "and", "stop"):
            follows_own = english.opens(words_of(clause), DELAYS["own"])
    if _is_meanwhile(tokens):
        yield from (token for token in tokens if token.role == "later")


def _waits_for_someone(clause: list[Token]) -> bool:
    """True of "when I'm back" and "if I ask", but not of "if I may" and "when you can"."""
    opener, subject, *_ = *clause, EDGE
    is_awaited = opener.role in ("if", "after") and subject.role == "speaker"
    is_polite = opener.text == "if" and english.mentions(words_of(clause), DELAYS["polite"])
    return is_awaited and not is_polite and not any(token.role in REFERRING for token in clause)


def _is_meanwhile(tokens: list[Token]) -> bool:
    """Whether a time in a remark is the request's too: "I'm out tomorrow, so do it then"."""
    pairs = itertools.pairwise([*content(tokens), EDGE])
    ends_on_then = any(a.text == "then" and b.role == "stop" for a, b in pairs)
    said = words_of([token for token in tokens if not (token.role == "filler" and token.words[1:])])
    return ends_on_then or english.mentions(said, DELAYS["meanwhile"])
