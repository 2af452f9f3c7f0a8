"""The words of English that do not depend on a domain, and how words are split and inflected."""

import re
import unicodedata
from collections.abc import Collection, Iterable, Iterator
from typing import Any

import yaml

from ensue.model.files import DATA
from ensue.state.dialogue import Span

Words = tuple[str, ...]
Word = tuple[str, Span]

_FILE: dict[str, Any] = yaml.load((DATA / "english.yaml").read_bytes(), yaml.CBaseLoader)
# Faces, hands and hearts are passed over. Any other symbol is a word that has to be understood.
_SYMBOL = (
    "[\u2600-\u2639\u2640-\u2763\U0001f300-\U0001f3fa\U0001f400-\U0001f449"
    "\U0001f4a0-\U0001f5ff\U0001f680-\U0001f6ff\U0001f950-\U0001faff]"
)
_MARKS = "".join(c for c in map(chr, range(0x300, 0x1E00)) if unicodedata.category(c)[0] == "M")
"""Accents and vowel signs, which belong to a word though ``\\w`` lacks them."""
_WORD = re.compile(
    rf"{_SYMBOL}|~~|≠|\d*-\d+(?!\w)|\w+#\d+|"
    rf"[^\W_](?:['\u2019]?[^\W_]|[{_MARKS}])*|"
    r"[-=]>|(?<!\w)-|-(?!\w)|[.,;:!?()&+/>=→…\u2013\u2014\n]"
)
_LONGEST = 16
"""The most words in a phrase."""
_AS_USUAL = str.maketrans({"'": None, "\u2019": None, "\n": ","})


def scan(text: str) -> Iterator[Word]:
    """Each word or mark, in lower case and without apostrophes, and where it stands."""
    for found in _WORD.finditer(text):
        yield unicodedata.normalize("NFKC", found[0].translate(_AS_USUAL)).casefold(), found.span()


def split(text: str) -> Words:
    return tuple(word for word, _ in scan(text))


def _phrases(listing: str) -> list[Words]:
    return [split(each) for each in listing.split(", ")]


def _by_role(section: str) -> dict[str, list[Words]]:
    return {role: _phrases(listing) for role, listing in _FILE[section].items()}


VERBS, WORDS, TASTES, ANSWERS = map(_by_role, ("verbs", "words", "tastes", "answers"))
INQUIRIES, DELAYS, STATES = map(_by_role, ("inquiries", "delays", "states"))
WISHES, PURPOSES = map(_by_role, ("wishes", "purposes"))
NUMBERS, PAIRS, UNITS, GENERAL, UNCOUNTABLE, DOUBTS, KIN = (
    _phrases(_FILE[key])
    for key in ("numbers", "pairs", "units", "general", "uncountable", "doubts", "kin")
)


def plural(words: Words) -> Words:
    head = words.index("of") - 1 if "of" in words[1:] else len(words) - 1
    word = re.sub(r"(?<=[^aeiou])y$", "ie", words[head])
    word = re.sub(r"(s|x|sh|ch|ato)$", r"\1e", word)
    return (*words[:head], word + "s", *words[head + 1 :])


def inflections(verb: Words) -> list[Words]:
    """With -ing, -ed and -s. Some are no English words, which does no harm."""
    word = verb[0]
    stems = word.removesuffix("e"), word + word[-1], re.sub("y$", "i", word)
    forms = (stem + ending for stem in stems for ending in ("ing", "ed"))
    return [(form, *verb[1:]) for form in (*forms, *plural((word,)))]


def opens(words: Words, phrases: Iterable[Words]) -> bool:
    return any(words[: len(each)] == each for each in phrases)


def mentions(words: Words, phrases: Iterable[Words]) -> bool:
    text = f" {' '.join(words)} "
    return any(f" {' '.join(phrase)} " in text for phrase in phrases)


def chunks(words: Words, phrases: Collection[Words]) -> Iterator[Words]:
    """Into the longest of some phrases, from the left. Any other word stands by itself."""
    while words:
        starts = (words[:length] for length in range(min(len(words), _LONGEST), 1, -1))
        yield (phrase := next((each for each in starts if each in phrases), words[:1]))
        words = words[len(phrase) :]


def found_in(words: Words, phrases: Collection[Words]) -> list[Words]:
    return [each for each in chunks(words, phrases) if each in phrases]


def left_of(words: Words, phrases: Collection[Words]) -> Words:
    """The words that are part of none of the phrases."""
    return tuple(each[0] for each in chunks(words, phrases) if each not in phrases)


def spoken(name: str) -> str:
    """A name from a file, or an object's id, as it is said."""
    return name.partition("#")[0].replace("_", " ")


def listed(items: Iterable[str], conjunction: str = "or") -> str:
    *most, last = list(dict.fromkeys(items)) or ["nothing"]
    return f"{', '.join(most)} {conjunction} {last}" if most else last
