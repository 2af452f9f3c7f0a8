"""The words of a request, and what each means at one site. All nouns come from the data."""

import itertools
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from ensue.language import english
from ensue.language.embeddings import is_word
from ensue.language.english import Words, inflections, plural, scan, split
from ensue.language.spelling import Speller
from ensue.model.domain import ANYTHING
from ensue.model.site import Site
from ensue.state.belief import is_object
from ensue.state.dialogue import Span
from ensue.state.task import ErrorCode, TaskError

MAX_LENGTH = 2000
_WITH_TRAIT = (
    "high {}",
    "high in {}",
    "rich in {}",
    "{} rich",
    "with {}",
    "with lots of {}",
    "that has {}",
)
_WITHOUT_TRAIT = ("{} free", "no {}", "low {}", "zero {}", "low in {}", "with no {}", "without {}")


@dataclass(frozen=True)
class Token:
    role: str
    """A key of english.yaml, or: thing, region, adjective, trait, verb, number or unknown."""
    meaning: Any = None
    plural: bool = False
    """Of a thing: the word stands for all there are."""
    words: Words = ()
    span: Span = (0, 0)
    is_name: bool = False
    """Of an unknown word: it has a capital, and is not English."""

    @property
    def text(self) -> str:
        return " ".join(self.words)


def words_of(tokens: Iterable[Token]) -> Words:
    return tuple(word for token in tokens for word in token.words)


def span_of(tokens: Sequence[Token]) -> Span:
    return tokens[0].span[0], tokens[-1].span[1]


def check_length(text: str, what: str) -> None:
    if len(text) > MAX_LENGTH:
        message = f"the {what} has {len(text)} characters; the limit is {MAX_LENGTH}"
        raise TaskError(ErrorCode.UNREADABLE_REQUEST, message)
    if not text.strip():
        raise TaskError(ErrorCode.EMPTY_REQUEST, f"the {what} is empty")


class Lexicon:
    def __init__(self, site: Site) -> None:
        self.site = site
        self.verbs = {
            form: name
            for name, variable in site.domain.variables.items()
            for verb in filter(None, map(split, variable.verbs))
            for form in (verb, *inflections(verb))
        }
        """The domain's own, with the variable that each asks for. Some are nouns too."""

    @cached_property
    def entries(self) -> dict[Words, Token]:
        """Where a phrase has two meanings, the later one stands."""
        found = (*_common(), *self._qualities(), *self._nouns())
        return {words: token for words, token in found if words}

    @cached_property
    def speller(self) -> Speller:
        return Speller(self.entries)

    def _qualities(self) -> Iterator[tuple[Words, Token]]:
        domain = self.site.domain
        yield from ((verb, Token("verb", name)) for verb, name in self.verbs.items())
        for name, trait in domain.traits.items():
            for has, own, forms in (
                (True, trait.adjectives, _WITH_TRAIT),
                (False, trait.opposites, _WITHOUT_TRAIT),
            ):
                phrases = (*own, *(form.format(noun) for form in forms for noun in trait.nouns))
                yield from ((split(each), Token("trait", (name, has))) for each in phrases)
        for name, variable in domain.variables.items():
            for word, value in variable.adjectives.items():
                yield split(word), Token("adjective", (name, value))

    def _nouns(self) -> Iterator[tuple[Words, Token]]:
        domain = self.site.domain
        adjectives = {split(w) for each in domain.variables.values() for w in each.adjectives}
        for name, words in domain.properties.items():
            yield from _noun(name, map(split, words), is_class=True)
        for name, kind in domain.kinds.items():
            # "Cooked meat" is any meat that has been cooked by then, not the kind of that name.
            own = [] if split(name)[:1] in adjectives else [name]
            yield from _noun(name, map(split, (*own, *kind.words)))
        regions = self.site.regions.items()
        for name in self.site.containers:  # "The mugs need boxing up."
            yield from (
                (form, Token("region", name))
                for form in inflections(split(name))
                if form not in self.verbs
            )
        for words, name in (
            *((plural(split(w)), n) for n, each in regions for w in (n, *each.words) if split(w)),
            *((split(w), n) for n, each in regions for w in each.words),
            *((split(n), n) for n, _ in regions),
        ):
            yield words, Token("region", name)

    def tokens(self, text: str) -> list[Token]:
        """Split a text into the longest phrases that are known, with its typos mended."""
        scanned = [
            (each, span) for word, span in scan(text) for each in self._mend(word, text, span)
        ]
        tokens, at = [], 0
        for phrase in english.chunks(tuple(word for word, _ in scanned), self.entries):
            span = scanned[at][1][0], scanned[at + len(phrase) - 1][1][1]
            token = self.entries.get(phrase) or self._unlisted(phrase[0], text[span[0]].isupper())
            tokens.append(replace(token, words=phrase, span=span))
            at += len(phrase)
        return tokens

    def _mend(self, word: str, text: str, span: Span) -> Words:
        """In "the sugar's in the way" the ending is a verb, and "Dad's phone" is the phone."""
        stem, said = word[:-1], text[span[0] : span[1]].lower()
        if not said.endswith(("'s", "\u2019s")) and (stem,) not in english.KIN:
            return self.speller.mend(word)
        role = self.entries.get((stem,), Token("unknown")).role
        following = tuple(each for each, _ in itertools.islice(scan(text[span[1] :]), 1))
        owned = self.entries.get(following, Token(""))
        if role == "unknown" and owned.role == "thing" and not owned.plural:
            return ("the",)
        if role == "region" and owned.role == "thing":  # "The cupboard's mug."
            return (stem,)
        is_verb = role in ("thing", "one", "other") or (word,) not in self.entries
        return (stem, "is") if is_verb else (word,)

    def _unlisted(self, word: str, has_capital: bool) -> Token:
        if (digits := word.strip("x")).isdecimal() and len(digits) < 7:
            return Token("number", int(digits))
        if is_object(word):
            return Token("thing", word)
        return Token("unknown", is_name=has_capital and word.isalpha() and not is_word(word))

    def place(self, text: str) -> str | None:
        """The region, or the kind of tray, that a few words name and no more."""
        return self.place_of(
            [token for token in self.tokens(text) if token.role not in ("the", "stop")]
        )

    def place_of(self, tokens: list[Token]) -> str | None:
        """The same for tokens with no article. What is on a container is on its lid."""
        lead = tokens[0].role if tokens else ""
        named = tokens[lead in ("in", "into", "to", "on", "onto", "atop") :]
        if len({token.meaning for token in named}) != 1 or not all(map(self.is_place, named)):
            return None
        name, regions = named[0].meaning, self.site.regions
        lid = next((each for each, region in regions.items() if region.lid_of == name), None)
        is_covered = name in regions and (regions[name].container or regions[name].from_side)
        if lead == "atop" and is_covered:
            return lid
        return lid if lid and lead in ("on", "onto") else name

    def is_place(self, token: Token) -> bool:
        name = str(token.meaning).partition("#")[0]
        kind = self.site.domain.kinds.get(name) if token.role == "thing" else None
        return token.role == "region" or bool(kind and kind.tray)


def _noun(
    name: str, phrases: Iterable[Words], is_class: bool = False
) -> Iterator[tuple[Words, Token]]:
    for words in filter(None, phrases):
        whole = is_class and (words[-1:] in english.UNCOUNTABLE or words[-1].endswith("s"))
        yield plural(words), Token("thing", name, plural=True)
        yield words, Token("thing", name, whole)


def _common() -> Iterator[tuple[Words, Token]]:
    for role, verbs in english.VERBS.items():
        yield from ((form, Token(role)) for verb in verbs for form in inflections(verb))
    for unit in english.UNITS:
        yield from ((plural(unit), Token("unit", plural=True)), (unit, Token("unit")))
    for role, phrases in (*english.VERBS.items(), *english.WORDS.items()):
        yield from ((words, Token(role)) for words in phrases)
    yield from _noun(ANYTHING, english.GENERAL, is_class=True)
    yield from ((words, Token("number", count)) for count, words in enumerate(english.NUMBERS))
    yield ("one",), Token("one", 1)
    yield from ((words, Token("number", 2)) for words in english.PAIRS)
    yield from (((",",), Token("comma")), (("that",), Token("the")))
