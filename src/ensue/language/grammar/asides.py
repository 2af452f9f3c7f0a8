"""Sets aside what people say around a request: greetings, reasons, and facts about themselves."""

import itertools
from collections.abc import Callable, Iterator
from dataclasses import replace

from ensue.language import english
from ensue.language.grammar import speech
from ensue.language.grammar.speech import IDLE, directs
from ensue.language.grammar.statements import (
    DEMANDS,
    REFERRING,
    STRANGE,
    content,
    is_about_speaker,
    is_courtesy,
    is_deed,
    is_remark,
    preamble,
)
from ensue.language.lexicon import Token, span_of, words_of

_REQUESTS = DEMANDS - {"like"}
_LISTED = ("thing", "unknown", "trait")


def without_asides(tokens: list[Token], is_fact: Callable[[list[Token]], bool]) -> Iterator[Token]:
    """An aside leaves only the things that it mentions. ``is_fact`` is told of each likely one."""
    has_asked, link = False, "stop"
    while lead := preamble(tokens):
        yield from _remark(lead, "fact" if is_about_speaker(lead) and is_fact(lead) else "remark")
        tokens = tokens[len(lead) + 1 :]
    is_sweeping = any(token.role in ("anything", "tidy", "clear") for token in tokens)
    for clause in filter(None, map(_without_trimmings, _with_lists(list(speech.clauses(tokens))))):
        # "Put them all away, but the electronics are mine" is no mere remark.
        is_about_some = [token.role for token in clause[:2]] == ["the", "unknown"] and is_sweeping
        is_doubt = english.mentions(words_of(clause), english.DOUBTS)
        may_be_idle = not (has_asked and (link == "but" or is_about_some or is_doubt))
        is_said_first = not has_asked and link in ("stop", "comma")
        if is_about_speaker(clause) and is_fact(clause):
            yield from _remark(clause, "fact")
        elif is_deed(clause) and may_be_idle:
            yield from _remark([token for token in clause if token.role != "region"], "remark")
        elif is_courtesy(clause, is_said_first):
            yield Token("comma", span=span_of(clause))
        elif may_be_idle and is_remark(clause, is_said_first):
            yield from _remark(clause, "remark")
        else:
            has_asked |= any(token.role in REFERRING for token in clause)
            yield from (token for token in clause if token.role != "because")
        link = clause[-1].role


def _with_lists(clauses: list[list[Token]]) -> Iterator[list[Token]]:
    """In "I am allergic to milk, beer and coffee", the list belongs to the statement."""
    while clauses:
        clause = clauses.pop(0)
        words = content(clause)
        is_statement = bool(words) and words[0].role == "speaker" and not directs(words)
        is_statement &= not any(token.role == "wish" and token.text in _REQUESTS for token in words)
        while is_statement and clause[-1].role in _LISTED and (items := _next_item(clauses)):
            clause, clauses = [*clause, *itertools.chain(*clauses[:items])], clauses[items:]
        yield clause


def _next_item(clauses: list[list[Token]]) -> int:
    """How many clauses lead up to the end of one more item of a list; 0 if none comes."""
    links = [*itertools.takewhile(lambda each: each[0].role in ("comma", "and"), clauses[:2])]
    item = clauses[len(links)] if links and clauses[len(links) :] else []
    articles = ("the", "a") if links and links[-1][0].role == "and" else ()
    is_item = item and all(token.role in (*_LISTED, *articles, "or", "too") for token in item)
    return len(links) + 1 if is_item else 0


def _remark(clause: list[Token], role: str) -> Iterator[Token]:
    """The things and places in it, for which "it" may stand afterwards."""
    (start, end), mentioned = span_of(clause), list[Token]()
    for at, token in enumerate(clause):
        rest = [each.role for each in clause[at + 1 : at + 3]]
        counts = token.role in ("number", "both", "all") and rest[:1] in (["thing"], ["adjective"])
        counts |= token.role == "adjective" and rest[:1] in (["thing"], ["unit"], ["one"])
        counts |= (
            token.role in ("unit", "one") and bool(mentioned) and mentioned[-1].role == "adjective"
        )
        if (token.role in ("thing", "region") and token.text != "can") or counts:
            mentioned.append(token)
        elif token.role in ("in", "on") and "region" in rest:
            mentioned.append(replace(token, role="from"))
    if mentioned:
        yield from (Token(role, span=(start, start)), *mentioned)
    yield Token("stop" if mentioned else "comma", span=(end, end))


def _without_trimmings(clause: list[Token]) -> list[Token]:
    """Less "Mum says" at its start, and "for the picnic" at its end."""
    tellers = (
        at for at, token in enumerate(clause) if token.role == "says" or token.text == "wants"
    )
    at = next(tellers, None)
    if at is not None and all(token.role in (*IDLE, "the", "unknown") for token in clause[:at]):
        clause = [replace(clause[at], role="wish"), *clause[at + 1 :]]
    roles = [token.role for token in clause]
    for at in (at for at, role in enumerate(roles) if role == "for"):
        is_purpose = set(roles[at + 1 :]) <= {*IDLE, *STRANGE, "the", "then", "too"}
        says_which = at and (clause[at - 1].plural or roles[at - 1] == "ones")
        if is_purpose and not says_which:
            return clause[:at] + [token for token in clause[at:] if token.role == "too"]
    return clause
