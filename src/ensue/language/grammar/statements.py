"""Tells statements from whatever could be a command, a condition or a restriction."""

import itertools

from ensue.language.grammar import speech
from ensue.language.grammar.speech import ACTIONS, IDLE, NOUN_OPENERS, SLIGHT, directs
from ensue.language.lexicon import Token

_SMALL = {"only", "goes", "is", "isnt", "not", "it", "a", "the", "to", "any", "that", "of"}
_COURTESY = IDLE | _SMALL
REFERRING = {"thing", "region", "anything", "it", "them", "something"}
_RESTRICTING = {"one", "ones", "except", "stays", "ensure", "too", "barred"}
_SUBJECTS = {"the", "unknown", "is", "it", "them", "thing", "region", "all", "both", "anything"}
_AUXILIARIES = {
    *("is", "are", "isnt", "arent", "will", "wont", "has", "have", "keeps", "keep", "cant"),
    *("looks", "look", "gets", "got", "might", "just", "always", "never", "did", "was"),
}
DEMANDS = {"want", "need", "like", "wanna", "require", "should", "must", "wanting"}
_TOWARDS = ("to", "in", "into", "on", "onto")
_EXCUSES = ("cant", "cannot", "still", "using")
STRANGE = {"unknown", "later"}


def preamble(tokens: list[Token]) -> list[Token]:
    """A whole sentence that leads up to a request, with words that could be no part of one."""
    ends = (at for at, token in enumerate(tokens) if token.role == "stop" or token.text == "so")
    end = next(ends, len(tokens))
    sentence, words = tokens[:end], content(tokens[:end])
    roles, later = {token.role for token in words}, {token.role for token in tokens[end:]}
    if "unknown" not in roles or not later & {*ACTIONS, "wish"} or roles & _RESTRICTING:
        return []
    has_verb = words[0].role != "the" or bool(roles & {"is", "goes"})
    is_told = _has_subject(words) and has_verb and "if" not in roles
    return sentence if is_told and not any(map(_may_ask, speech.clauses(sentence))) else []


def _has_subject(words: list[Token]) -> bool:
    return words[0].role in ("speaker", "the", "is", "near") or words[0].text.startswith("there")


def _may_ask(clause: list[Token]) -> bool:
    words = [token for token in content(clause) if token.role not in speech.CONJUNCTIONS]
    roles = {token.role for token in words}
    if not words or any(token.text in ("you", "u") for token in clause) or _demands(words):
        return bool(words)
    is_own = _has_subject(words) and (words[0].role == "speaker" or "is" in roles)
    sends = directs(words) and (not is_own or bool(roles & {*ACTIONS, "goes"}))
    return sends or words[0].role in (*ACTIONS, "not")


def _demands(words: list[Token]) -> bool:
    """True of "the plates must be washed", but not of "I need to rest"."""
    own = ("to", "be") if words[0].role == "speaker" else ()
    return any(
        (a.text in (*DEMANDS, "needs") and b.words[0] not in own)
        or (a.role == "goes" and b.role in _TOWARDS and not own)
        for a, b in itertools.pairwise(words)
    )


def content(clause: list[Token]) -> list[Token]:
    return [token for token in clause if token.role not in (*SLIGHT, "always")]


def is_about_speaker(clause: list[Token]) -> bool:
    words = [token for token in content(clause) if token.role != "because"]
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


def is_deed(clause: list[Token]) -> bool:
    """Whether it tells what someone else does or did, as "I moved the mugs" does."""
    words = [token for token in content(clause) if token.role not in ("that", "because")]
    if [token.text for token in clause[:2]] == ["i", "had"] and clause[2:]:
        return clause[2].role in NOUN_OPENERS
    is_offer = clause[0].text in ("can", "could", "shall")
    if len(words) < 2 or words[1].role not in (*ACTIONS, "adjective") or is_offer:
        return False
    is_named = words[0].role == "unknown" and any(token.text == "will" for token in clause)
    is_addressed = any(token.text in ("you", "u") for token in clause[: clause.index(words[1])])
    return (is_named or words[0].role == "speaker") and not is_addressed


def is_courtesy(clause: list[Token], is_said_first: bool) -> bool:
    """Such as "if you don't mind", "thanks for the drink" or "hello Jeeves"."""
    if clause[0].role in ("if", "after"):
        return all(token.role in _COURTESY or token.text == "can" for token in clause[1:])
    if clause[0].text in ("thanks", "thank you") and clause[1:] and clause[1].role == "for":
        return True
    if clause[0].text == "sorry" and clause[1:] and clause[1].words[0] in ("to", "for", "about"):
        return not REFERRING & {token.role for token in clause}
    words = content(clause)
    is_name = [token.role for token in words] == ["unknown"] and not words[0].text.endswith("ly")
    return is_name and (clause[0].role == "greeting" or (is_said_first and words[0].is_name))


def is_remark(clause: list[Token], is_said_first: bool) -> bool:
    """Whether a clause only tells how things are, or why the speaker asks."""
    words = content(clause)
    roles = [token.role for token in words]
    if not words or _RESTRICTING & set(roles) or roles == [clause[0].role] != ["unknown"]:
        return False
    opener, subject = roles[:2] if roles[0] in speech.CONJUNCTIONS and roles[1:] else ("", roles[0])
    asks = {*ACTIONS, "wish", "goes"} & set(roles)
    is_told = ("is" in roles and "wish" not in roles) or (subject == "speaker" and not asks)
    is_told |= (opener, subject) == ("because", "speaker") and "wish" not in roles
    if subject in ACTIONS or (directs(words) and not is_told):
        return False
    if opener:
        is_deadline = opener == "before" and (subject == "speaker" or not REFERRING & set(roles))
        return opener == "because" or is_deadline
    if _demands(words) and words[1].text not in _EXCUSES:
        return False
    if subject == "speaker":
        is_idle = not REFERRING & set(roles) or words[1].text in _EXCUSES
        is_idle |= words[0].text in ("he", "she")
        return is_idle or bool(STRANGE & set(roles))
    return bool(STRANGE & set(roles)) and _is_statement(clause, words, is_said_first)


def _is_statement(clause: list[Token], words: list[Token], is_said_first: bool) -> bool:
    """Told from "water the plants" and from "the dirty plates" by its subject and its verb."""
    first, second = words[0], [*clause[clause.index(words[0]) + 1 :], Token("")][0]
    if first.role == "unknown" and first.text.endswith("ing"):
        return is_said_first
    if first.role == "unknown" and second.role in (*NOUN_OPENERS, *_TOWARDS, "me", "away"):
        return False
    has_verb = any(t.role == "is" or t.words[0] in _AUXILIARIES for t in clause[1:] + clause[:1])
    has_verb |= is_said_first and any(token.text.endswith(("ing", "ed")) for token in words[2:])
    return first.role == "that" or (has_verb and first.role in _SUBJECTS)
