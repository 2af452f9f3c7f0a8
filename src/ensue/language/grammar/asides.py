"""Sets aside what people say around a request: greetings, reasons, and facts about themselves.

Only statements are set aside. Whatever could be a command, a condition or a restriction stays.
"""

import itertools
from collections.abc import Callable, Iterator
from dataclasses import replace

from ensue.language import english
from ensue.language.grammar import speech
from ensue.language.grammar.speech import ACTIONS, IDLE, NOUN_OPENERS, SLIGHT, directs
from ensue.language.lexicon import Token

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
_REFERRING = {"thing", "region", "anything", "it", "them", "something"}
_RESTRICTING = {"one", "ones", "except", "stays", "ensure", "too", "barred"}
_SUBJECTS = {"the", "unknown", "is", "it", "them", "thing", "region", "all", "both", "anything"}
_AUXILIARIES = {
    *("is", "are", "isnt", "arent", "will", "wont", "has", "have", "keeps", "keep", "cant"),
    *("looks", "look", "gets", "got", "might", "just", "always", "never", "did", "was"),
}
_DEMANDS = {"want", "need", "like", "wanna", "require", "should", "must", "wanting"}
_TOWARDS = ("to", "in", "into", "on", "onto")
_REQUESTS = _DEMANDS - {"like"}
_LISTED = ("thing", "unknown", "trait")
_EXCUSES = ("cant", "cannot", "still", "using")
_STRANGE = {"unknown", "later"}


def without_asides(tokens: list[Token], is_fact: Callable[[list[Token]], bool]) -> Iterator[Token]:
    """An aside leaves only the things that it mentions. ``is_fact`` is told of each likely one."""
    has_asked, link = False, "stop"
    is_sweeping = any(token.role in ("anything", "tidy", "clear") for token in tokens)
    for clause in filter(None, map(_without_trimmings, _with_lists(list(speech.clauses(tokens))))):
        start, end = clause[0].span[0], clause[-1].span[1]
        # "Put them all away, but the electronics are mine" is no mere remark.
        is_about_some = [token.role for token in clause[:2]] == ["the", "unknown"] and is_sweeping
        is_doubt = english.mentions(tuple(w for t in clause for w in t.words), english.DOUBTS)
        may_be_idle = not (has_asked and (link == "but" or is_about_some or is_doubt))
        is_said_first = not has_asked and link in ("stop", "comma")
        if _is_about_speaker(clause) and is_fact(clause):
            yield from _remark(clause, "fact")
        elif _is_deed(clause) and may_be_idle:
            yield from _remark([token for token in clause if token.role != "region"], "remark")
        elif _is_courtesy(clause, is_said_first):
            yield Token("comma", span=(start, end))
        elif may_be_idle and _is_remark(clause, is_said_first):
            yield from _remark(clause, "remark")
        else:
            has_asked |= any(token.role in _REFERRING for token in clause)
            yield from (token for token in clause if token.role != "because")
        link = clause[-1].role


def _with_lists(clauses: list[list[Token]]) -> Iterator[list[Token]]:
    """In "I am allergic to milk, beer and coffee", the list belongs to the statement."""
    while clauses:
        clause = clauses.pop(0)
        words = _content(clause)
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
    start, end, mentioned = clause[0].span[0], clause[-1].span[1], list[Token]()
    for at, token in enumerate(clause):
        rest = [each.role for each in clause[at + 1 : at + 3]]
        counts = token.role in ("number", "both", "all", "adjective") and "thing" in rest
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
        is_purpose = set(roles[at + 1 :]) <= {*IDLE, *_STRANGE, "the", "then", "too"}
        says_which = at and (clause[at - 1].plural or roles[at - 1] in ("one", "ones"))
        if is_purpose and not says_which:
            return clause[:at] + [token for token in clause[at:] if token.role == "too"]
    return clause


def _content(clause: list[Token]) -> list[Token]:
    return [token for token in clause if token.role not in (*SLIGHT, "always")]


def _is_about_speaker(clause: list[Token]) -> bool:
    words = [token for token in _content(clause) if token.role != "because"]
    if words and words[0].role == "about":
        return True
    if not words or not (words[0].role == "speaker" or words[0].text == "my") or directs(words):
        return False
    is_particular = any(
        token.role in ("the", "region") for token in words[1:] if token.text != "my"
    )
    is_counted = any(token.role in ("a", "some", "something", "one", "number") for token in words)
    wishes = any(token.role in ("wish", "take") for token in words)
    is_counted |= len(words) == 3 and words[1].text in ("want", "need")  # "I want water."
    asks = wishes and is_counted and any(t.role in ("thing", "something") for t in words[-2:])
    return not (asks or is_particular)


def _is_deed(clause: list[Token]) -> bool:
    """Whether it tells what someone else does or did, as "I moved the mugs" does."""
    words = [token for token in _content(clause) if token.role not in ("that", "because")]
    is_offer = clause[0].text in ("can", "could", "shall")
    if len(words) < 2 or words[1].role not in (*ACTIONS, "adjective") or is_offer:
        return False
    is_named = words[0].role == "unknown" and any(token.text == "will" for token in clause)
    is_addressed = any(token.text in ("you", "u") for token in clause[: clause.index(words[1])])
    return (is_named or words[0].role == "speaker") and not is_addressed


def _is_courtesy(clause: list[Token], is_said_first: bool) -> bool:
    """Such as "if you don't mind", or "hello Jeeves"."""
    if clause[0].role in ("if", "after"):
        return all(token.role in _COURTESY or token.text == "can" for token in clause[1:])
    if clause[0].text == "sorry" and clause[1:] and clause[1].words[0] in ("to", "for", "about"):
        return not _REFERRING & {token.role for token in clause}
    words = _content(clause)
    is_name = [token.role for token in words] == ["unknown"] and not words[0].text.endswith("ly")
    return is_name and (clause[0].role == "greeting" or (is_said_first and words[0].is_name))


def _is_remark(clause: list[Token], is_said_first: bool) -> bool:
    """Whether a clause only tells how things are, or why the speaker asks."""
    words = _content(clause)
    roles = [token.role for token in words]
    if not words or _RESTRICTING & set(roles) or roles == [clause[0].role] != ["unknown"]:
        return False
    opener, subject = roles[:2] if roles[0] in speech.CONJUNCTIONS and roles[1:] else ("", roles[0])
    asks = {*ACTIONS, "wish", "goes"} & set(roles)
    is_told = ("is" in roles and "wish" not in roles) or (subject == "speaker" and not asks)
    demands = any(a.text in _DEMANDS and b.words[0] != "to" for a, b in itertools.pairwise(words))
    is_told |= (opener, subject) == ("because", "speaker") and "wish" not in roles
    if subject in ACTIONS or (directs(words) and not is_told):
        return False
    if opener:
        is_deadline = opener == "before" and (subject == "speaker" or not _REFERRING & set(roles))
        return opener == "because" or is_deadline
    if demands and words[1].text not in _EXCUSES:
        return False
    if subject == "speaker":
        is_idle = not _REFERRING & set(roles) or words[1].text in _EXCUSES
        is_idle |= words[0].text in ("he", "she")
        return is_idle or bool(_STRANGE & set(roles))
    return bool(_STRANGE & set(roles)) and _is_statement(clause, words, is_said_first)


def _is_statement(clause: list[Token], words: list[Token], is_said_first: bool) -> bool:
    """Told from "water the plants" and from "the dirty plates" by its subject and its verb."""
    first, second = words[0], [*clause[clause.index(words[0]) + 1 :], Token("")][0]
    if first.role == "unknown" and first.text.endswith("ing"):
        return is_said_first
    if first.role == "unknown" and second.role in (*NOUN_OPENERS, *_TOWARDS, "me", "away"):
        return False
    if any(a.role == "goes" and b.role in _TOWARDS for a, b in itertools.pairwise(words)):
        return False
    has_verb = any(t.role == "is" or t.words[0] in _AUXILIARIES for t in clause[1:] + clause[:1])
    has_verb |= is_said_first and any(token.text.endswith(("ing", "ed")) for token in words[2:])
    return first.role == "that" or (has_verb and first.role in _SUBJECTS)
