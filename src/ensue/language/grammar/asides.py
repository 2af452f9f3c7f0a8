"""Sets aside what people say around a request: greetings, reasons, and facts about themselves."""

import itertools
from collections.abc import Callable, Iterator
from dataclasses import replace

from ensue.language import english
from ensue.language.lexicon import Token

ACTIONS = frozenset({*english.VERBS, "verb"})
IDLE = frozenset({"filler", "epithet", "speaker", "wish", "me"})
_PREPOSITIONS = {"in", "on", "into", "onto", "to", "atop", "with", "near", "there"}
_MARKS = {"comma", "stop", "and", "but", "then"}
_CLAUSE_OPENERS = {"because", "if", "before", "after"}
_NOUN_OPENERS = {"the", "a", "all", "both", "it", "them", "one", "number", "thing", "anything"}
_COURTESY = IDLE | {
    "only",
    "goes",
    "is",
    "isnt",
    "not",
    "it",
    "a",
    "the",
    "to",
    "any",
    "that",
    "of",
}
_NAMING = {"thing", "region", "anything"}
_SLIGHT = ("filler", "away", "epithet", "only", "sorry")
_SUBJECTS = {"the", "unknown", "is", "it", "them", "thing", "region", "all", "both", "anything"}
_AUXILIARIES = {
    *("is", "are", "isnt", "arent", "will", "wont", "has", "have", "keeps", "keep", "cant"),
    *("looks", "look", "gets", "got", "might", "just", "coming", "arrive", "arrives"),
}
_DEMANDS = {"want", "need", "like", "wanna", "require", "should", "must"}


def without_asides(tokens: list[Token], is_fact: Callable[[list[Token]], bool]) -> Iterator[Token]:
    """A fact leaves one token of that role. A remark leaves the things that it mentions."""
    for clause in map(_without_trimmings, _clauses(list(_unnumbered(tokens)))):
        if not clause:
            continue
        roles = {token.role for token in clause}
        start, end = clause[0].span[0], clause[-1].span[1]
        if _is_about_speaker(clause) and is_fact(clause):
            yield Token("fact", span=(start, end))
        elif _is_courtesy(clause):
            yield Token("comma", span=(start, end))
        elif not _is_remark(clause):
            yield from (t for t in clause if t.role != "because")
        elif roles & {"thing", "region"}:
            yield Token("remark", span=(start, start))
            yield from _mentioned(clause)
            yield Token("stop", span=(end, end))
        else:
            yield Token("comma", span=(start, end))


def _unnumbered(tokens: list[Token]) -> Iterator[Token]:
    """The numbers of a list say "then"."""
    due = 1
    for token, after in itertools.pairwise([*tokens, Token("")]):
        is_item = token.text == str(due) and after.text in (".", ")")
        due += is_item
        yield replace(token, role="then") if is_item else token


def _clauses(tokens: list[Token]) -> Iterator[list[Token]]:
    """Cut at marks and conjunctions, and where a command starts in speech that has none."""
    clause: list[Token] = []
    for at, token in enumerate(tokens):
        cut = token.role in _MARKS | _CLAUSE_OPENERS or _starts_command(clause, tokens[at:])
        if clause and (cut or clause[0].role in _MARKS):
            yield clause
            clause = []
        clause.append(token)
    if clause:
        yield clause


def _starts_command(before: list[Token], rest: list[Token]) -> bool:
    lead = [token for token in before if token.role not in _SLIGHT or token.text in ("you", "u")]
    words = [token for token in rest[:8] if token.role not in (*_SLIGHT, "me")]
    if not lead or rest[0].role in (*_SLIGHT, "me"):
        return False
    if rest[0].role == "speaker":
        return lead[-1].role in ("region", "thing", "unknown")
    verb = words[1:] if words[0].role == "not" else words
    if len(verb) < 2 or verb[0].role not in ACTIONS or verb[1].role not in _NOUN_OPENERS:
        return False
    previous = lead[-1]
    if lead[0].role == "because" and lead[1:] and not _directs(rest[:8]):
        return False
    if previous.role in ("speaker", "not", "the") or previous.text in ("can", "to"):
        return False
    leads = [token.role for token in lead if token.role not in _SLIGHT]
    return leads not in (["before"], ["after"]) and not verb[0].words[0].endswith("ing")


def _without_trimmings(clause: list[Token]) -> list[Token]:
    """Less "Mum says" at its start, and "for the picnic" at its end."""
    roles = [token.role for token in clause]
    teller = (at for at, t in enumerate(clause) if t.role == "says" or t.text == "wants")
    if (at := next(teller, None)) is not None and set(roles[:at]) <= {*IDLE, "the", "unknown"}:
        clause = [replace(clause[at], role="wish"), *clause[at + 1 :]]
        roles = [token.role for token in clause]
    for at in (at for at, role in enumerate(roles) if role == "for"):
        is_purpose = set(roles[at + 1 :]) <= {*IDLE, "the", "unknown", "then", "too"}
        if is_purpose and roles[:at] and roles[at - 1] not in ("thing", "ones", "one"):
            return clause[:at] + [token for token in clause[at:] if token.role == "too"]
    return clause


def _content(clause: list[Token]) -> list[Token]:
    return [token for token in clause if token.role not in (*_SLIGHT, "always")]


def _is_about_speaker(clause: list[Token]) -> bool:
    words = [token for token in _content(clause) if token.role != "because"]
    if not words or not (words[0].role == "speaker" or words[0].text == "my") or _directs(words):
        return False
    if any(a.role in ACTIONS and b.role == "the" for a, b in itertools.pairwise(words)):
        return False
    asks = any(t.text in _DEMANDS for t in words) and any(t.role in _NOUN_OPENERS for t in words)
    counted = any(t.role in ("a", "the", "something", "one", "number") for t in words[1:])
    return not (asks and counted) and not any(token.role == "region" for token in words)


def _is_courtesy(clause: list[Token]) -> bool:
    """Such as "if you don't mind", or "hello Jeeves"."""
    if clause[0].role in ("if", "after"):
        return all(token.role in _COURTESY or token.text == "can" for token in clause[1:])
    return clause[0].role == "greeting" and [t.role for t in _content(clause[1:])] == ["unknown"]


def _is_remark(clause: list[Token]) -> bool:
    """Whether a clause only tells how things are, or why the speaker asks."""
    words = [token for token in _content(clause) if token.role != "greeting"]
    roles = [token.role for token in words]
    if len(words) < 2 or {"one", "ones", "except", "stays", "ensure"} & set(roles):
        return False
    opener, subject = roles[:2] if roles[0] in _CLAUSE_OPENERS else ("", roles[0])
    directs = _directs(words)
    if opener == "because" and not (directs and "is" not in roles and "wish" in roles):
        return subject not in ACTIONS and (subject == "speaker" or "is" in roles or not directs)
    is_told = "is" in roles and "wish" not in roles
    is_idle = subject == "speaker" and not {*_NAMING, "it", "them", "something"} & set(roles)
    is_idle |= subject == "speaker" and words[1].text in ("cant", "cannot", "still", "using")
    if not ("unknown" in roles or is_idle or opener) or (directs and not is_told):
        return False
    if opener == "before":
        return subject == "speaker" or not (_NAMING | {"it", "them"}) & set(roles)
    demands = any(a.text in _DEMANDS and b.words[0] != "to" for a, b in itertools.pairwise(words))
    if opener or demands or subject in ACTIONS or ("too" in roles and "goes" in roles):
        return False
    states = "is" in roles or any(t.words[0] in _AUXILIARIES for t in clause[1:])
    return subject in ("speaker", "that") or (states and subject in _SUBJECTS)


def _directs(words: list[Token]) -> bool:
    """Whether something is named, and after it a place."""
    roles = [token.role for token in words]
    return any(
        {"thing", "anything", "it", "them"} & set(roles[:at]) and _NAMING & set(roles[at:])
        for at, role in enumerate(roles)
        if role in _PREPOSITIONS
    )


def _mentioned(clause: list[Token]) -> Iterator[Token]:
    """The things and places in a remark, for which "it" may stand afterwards."""
    for at, token in enumerate(clause):
        rest = [each.role for each in clause[at + 1 : at + 3]]
        counts = token.role in ("number", "both", "all", "adjective") and "thing" in rest
        if (token.role in ("thing", "region") and token.text != "can") or counts:
            yield token
        elif token.role in ("in", "on") and "region" in rest:
            yield replace(token, role="from")
