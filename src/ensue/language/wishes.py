"""Reads a choice that is asked for in free words, as "something cold for after the gym" is.

Such a phrase becomes one that the grammar knows, "a drink", and what it says of the speaker's aims
becomes facts that hold for this request alone.
"""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass, replace

from ensue.language import english
from ensue.language.english import PURPOSES, WISHES, Words, found_in, left_of, listed
from ensue.language.grammar.homonyms import EDGE
from ensue.language.grammar.speech import ACTIONS, PREPOSITIONS
from ensue.language.lexicon import Token, span_of, words_of
from ensue.language.questions import Asker
from ensue.language.tastes import Tastes
from ensue.state.dialogue import Span

_LINKS = ("comma", "and")
_ENDS = (*_LINKS, "stop", "but", "then")
_DENIALS = ("not", "isnt", "nothing")
_OTHERS = (*english.TASTES["others"], *english.KIN, *WISHES["others"])
_MEANT = {phrase: state for state, phrases in PURPOSES.items() for phrase in phrases}
_TELLING = {("had",), ("got",), ("what",)}
"""Idle elsewhere, but not in "I had a drink" and "what a drink"."""
_COURTESIES = {*english.WORDS["filler"], *english.WORDS["greeting"]} - _TELLING


@dataclass(frozen=True)
class _Phrase:
    lead: list[Token]
    place: list[Token]
    """The clause's words before and after it."""
    span: Span
    head: Token
    noun: Token | None
    """The head, unless that is "something". Then "to drink", or none."""
    traits: list[Token]
    free: list[Token]
    """Its other words."""
    told: list[Token]
    """Those that may tell of an aim."""
    is_asked: bool
    """Whether it is simply to be handed over."""


class Wishes:
    """Those of one request."""

    def __init__(self, tastes: Tastes, ask: Asker) -> None:
        self.stated: list[str] = []
        """The aims and tastes that are named outright."""
        self.implied: list[str] = []
        """Those that follow from a purpose. They yield to whatever the user has stated."""
        self.doubts: list[str] = []
        """What was asked for and cannot be seen, such as that a drink is cold."""
        self._tastes, self._ask = tastes, ask
        self._known = {*_MEANT, *WISHES["unseen"], *WISHES["linking"], *_COURTESIES}

    def plain(self, tokens: list[Token]) -> list[Token]:
        """The same request, with each such phrase in plain words."""
        done: list[Token] = []
        has_choice = any(map(self._is_choice, tokens))
        for clause in _clauses(tokens):
            if has_choice and self._is_occasion(clause):
                self._note(words_of(clause), span_of(clause))
            else:
                done += self._rewritten(clause, done) or clause
        # "I am thirsty" asks for a drink only where nothing else is asked for.
        rest = [token for token in done if not _is_need(token)]
        return rest if any(token.role in ("thing", *ACTIONS) for token in rest) else done

    def _is_choice(self, token: Token) -> bool:
        return token.role == "thing" and not token.plural and self._tastes.is_choice(token.meaning)

    def _is_head(self, token: Token, clause: list[Token]) -> bool:
        is_any = token.text == "anything" and any(map(self._is_choice, clause))
        return token.role == "something" or is_any or self._is_choice(token)

    def _is_occasion(self, clause: list[Token]) -> bool:
        """As "just back from the gym" is."""
        words = words_of(clause)
        is_told = clause[0].role == "filler" or clause[0].text in ("just", "i", "im", "ive")
        is_past = is_told and english.mentions(words, WISHES["past"])
        return is_past and bool(found_in(words, _MEANT)) and not left_of(words, self._known)

    def _phrase(self, clause: list[Token], earlier: list[Token]) -> _Phrase | None:
        heads = (at for at, token in enumerate(clause) if self._is_head(token, clause))
        if (at := next(heads, None)) is None or _is_need(clause[at]):
            return None
        start = max((n for n in range(at) if _is_article(clause[n])), default=at)
        if start == at and self._is_choice(clause[at]):  # "I want to drink less."
            return None
        end = next((n for n in range(at, len(clause)) if _names_place(clause[n:])), len(clause))
        lead, own, place = clause[:start], clause[start:end], clause[end:]
        is_sought = bool(place) and any(token.text == "there" for token in lead)
        is_asked = _asks(lead, earlier) and not is_sought  # Not "is there one on the table?"
        noun = next(filter(self._is_choice, own), None)
        said = [token for token in own if token not in (clause[at], noun)]
        traits, free = _traits([token for token in said if token.role not in _LINKS])
        aims = {*_MEANT, *self._tastes.phrases}
        told = [
            t for t in (said if _has_list(said) else free) if t.role != "suits" or t.words in aims
        ]
        return _Phrase(lead, place, span_of(own), clause[at], noun, traits, free, told, is_asked)

    def _is_readable(self, phrase: _Phrase) -> bool:
        """If not, it is left as it is, and the grammar reads it or asks."""
        ahead = [token for token in phrase.free if token.span < phrase.head.span]
        tail, roles = phrase.free[len(ahead) :], {t.role for t in phrase.free if t.text != "wont"}
        if roles & {*_DENIALS, "except", "thing", "region"}:
            return False
        if phrase.is_asked and english.mentions(words_of(phrase.free), _OTHERS):
            raise self._ask.for_thing("I know only your own tastes.", phrase.span)
        is_bare = all(_is_article(token) or token.role == "suits" for token in ahead)
        is_ordered = is_bare and phrase.noun and phrase.head.text != "anything"
        if not (
            self._is_understood(ahead) if phrase.is_asked else is_ordered and _orders(phrase.lead)
        ):
            return False
        is_particular = ahead[:1] and ahead[0].role == "the" and "suits" not in roles
        if is_particular or not self._is_now(tail):
            return False
        return self._is_understood(tail) or bool(phrase.noun and self._describes(tail))

    def _rewritten(self, clause: list[Token], earlier: list[Token]) -> list[Token] | None:
        phrase = self._phrase(clause, earlier)
        if not (phrase and self._is_readable(phrase) and (what := self._meant(phrase, earlier))):
            return None
        span, is_suiting = phrase.span, self._note(words_of(phrase.told), phrase.span)
        is_suiting |= english.mentions(words_of(phrase.free), WISHES["suiting"])
        is_suiting |= any(token.role == "suits" for token in phrase.free)
        asking = [Token(role, words=("get",), span=span_of(clause)) for role in ("take", "me")]
        return [
            *(asking if phrase.is_asked else phrase.lead),
            Token("a", words=("a",), span=span),
            *phrase.traits,
            Token("thing", what, words=phrase.head.words, span=span),
            *[Token("suits", words=("suitable",), span=span)] * is_suiting,
            *phrase.place,
        ]

    def _is_understood(self, tokens: list[Token]) -> bool:
        """Whether each word is an aim, a quality or a purpose, or only links those."""
        words = words_of([token for token in tokens if token.role not in ("suits", "epithet")])
        return not left_of(words, {*self._known, *self._tastes.phrases})

    def _is_now(self, tail: list[Token]) -> bool:
        """False of "after my nap". With an aim, as in "after my workout", it says what sort."""
        if any(t.role == "if" or (t.role == "after" and t.text != "after") for t in tail):
            return False
        opening = next((t for t in tail if t.role not in ("filler", "me", "suits")), Token(""))
        is_timed = any(token.role == "later" for token in tail) or opening.role == "after"
        return not is_timed or (opening.role != "later" and self._has_aim(tail))

    def _describes(self, tail: list[Token]) -> bool:
        """Whether words that are not all understood say only what a thing is to be good for."""
        words = words_of(tail)
        first, second, *_ = *(t for t in tail if t.role not in ("filler", "me")), EDGE, EDGE
        if english.mentions(words, WISHES["suiting"]):
            return True
        if first.role in (*PREPOSITIONS, "barred") and (first.role != "to" or second.role == "the"):
            return False  # "To my bedroom."
        is_purpose = first.role in ("that", "for", "to", "before") or first.text == "that"
        return (is_purpose and english.mentions(words, WISHES["own"])) or self._has_aim(tail)

    def _has_aim(self, tokens: list[Token]) -> bool:
        words = words_of(tokens)
        return bool(found_in(words, _MEANT) or self._tastes.leanings([_as_fact(words)]))

    def _meant(self, phrase: _Phrase, earlier: list[Token]) -> str | None:
        """The class to choose from. For "something", only if some word points to one."""
        if noun := phrase.noun or next(filter(_is_need, earlier), None):
            return str(noun.meaning)
        hints = {*_MEANT, *WISHES["unseen"], *self._tastes.phrases}
        has_quality = phrase.traits or any(token.role == "suits" for token in phrase.free)
        return (
            self._tastes.widest if has_quality or found_in(words_of(phrase.free), hints) else None
        )

    def _note(self, words: Words, span: Span) -> bool:
        """Take in what some words say of the speaker's aims. True if they say anything."""
        if unseen := found_in(words, WISHES["unseen"]):
            self.doubts.append(f"I cannot tell what is {listed(map(' '.join, unseen))}")
        is_denied = english.mentions(left_of(words, _MEANT), [("wont",), ("doesnt",)])
        states = [] if is_denied else [_MEANT[each] for each in found_in(words, _MEANT)]
        if states:
            self.implied.append(f"{self._ask.request[slice(*span)]} ({listed(states, 'and')})")
            words = tuple(itertools.dropwhile(lambda word: word != "with", words))
        is_stated = bool(left_of(words, self._known) and self._tastes.leanings([_as_fact(words)]))
        self.stated += [_as_fact(words)] * is_stated
        return is_stated or bool(states)


def _has_list(tokens: list[Token]) -> bool:
    """Whether a trait's words bear on what is joined to it, as in "no sugar or caffeine"."""
    return any(
        link.role in (*_LINKS, "or") and {before.role, after.role} == {"trait", "unknown"}
        for before, link, after in zip(tokens, tokens[1:], tokens[2:], strict=False)
    )


def _is_article(token: Token) -> bool:
    return token.role in ("a", "some", "any", "the") or token.text == "whatever"


def _is_need(token: Token) -> bool:
    """Whether the words for a thing are a sentence, as "I am thirsty" is for a drink."""
    return token.role == "thing" and token.words[:1] in (("i",), ("im",))


def _orders(lead: list[Token]) -> bool:
    """Whether the words before a phrase ask for something to be done with it now."""
    roles = {token.role for token in lead}
    is_past = any(token.text in ("had", "got", "took") for token in lead)
    return bool(roles & {*ACTIONS, "wish"}) and "away" not in roles and not is_past


def _as_fact(words: Words) -> str:
    return " ".join(("I want something", *words[words[:1] in (("a",), ("an",)) :]))


def _clauses(tokens: list[Token]) -> Iterator[list[Token]]:
    """Each mark is one by itself, except in "cold and fizzy" and "a drink, nothing sweet"."""
    clause: list[Token] = []
    for token, after in itertools.pairwise([*tokens, EDGE]):
        is_pair = bool(clause) and {clause[-1].role, after.role} <= {"trait", "unknown"}
        adds = bool(clause) and token.text == "," and after.words[:1] in WISHES["adding"]
        if token.role not in _ENDS or adds or (is_pair and token.role in _LINKS):
            clause.append(token)
        else:
            yield from filter(None, (clause, [token]))
            clause = []
    yield from filter(None, [clause])


def _names_place(tokens: list[Token]) -> bool:
    rest = [token.role for token in tokens[1:3]]
    return tokens[0].role in PREPOSITIONS and "region" in rest


def _asks(lead: list[Token], earlier: list[Token]) -> bool:
    """Whether the words before a phrase ask for it to be handed over, and for no more."""
    words = words_of(lead)
    if left_of(words, {*WISHES["asking"], *_COURTESIES}):
        return False
    is_listed = any(token.role in (*ACTIONS, "and", "not") for token in earlier)
    return bool(found_in(words, WISHES["asking"])) or not is_listed


def _traits(tokens: list[Token]) -> tuple[list[Token], list[Token]]:
    """The traits, with "nothing too sweet" as one, and the other tokens."""
    traits, others = list[Token](), list[Token]()
    for token in tokens:
        if token.role != "trait":
            others.append(token)
            continue
        at = len(others) - 1 - (bool(others) and others[-1].text == "too")
        if at >= 0 and others[at].role in _DENIALS:
            del others[at:]
            token = replace(token, meaning=(token.meaning[0], not token.meaning[1]))
        traits.append(token)
    return traits, others
