"""The words of a request, and what each means at one site. All nouns come from the data."""

import re
from dataclasses import dataclass
from typing import Any

from ensue.model.site import Site

_NUMBERS = ["one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"]
_FUNCTION_WORDS = {
    "put": "put, place, move, bring, store, set, take, transfer, carry, return, stow, fetch",
    "serve": "serve",
    "open": "open",
    "close": "close, shut",
    "all": "all, all of, every, each, each of",
    "the": "the, my, our",
    "a": "a, an, any",
    "of": "of",
    "in": "in, on, inside, inside of, at",
    "to": "to, into, onto, on to, in to",
    "from": "from, out of, off, off of, that is in, that is on, that are in, that are on",
    "using": "using, with",
    "except": "except, except for, but not, apart from",
    "and": "and, then, also, ;, .",
    "it": "it, them",
    "polite": "please, kindly, can you, could you, would you, back",
}


@dataclass(frozen=True)
class Token:
    text: str
    role: str
    """A key of the function words, or: thing, region, adjective, verb, number or unknown."""
    meaning: Any = None
    plural: bool = False


def _words(text: str) -> tuple[str, ...]:
    return tuple(
        re.findall(r"[^\W_]+(?:['\u2019][^\W_]+)?|[^\w\s!?\"'\u201c\u201d-]", text.casefold())
    )


def _plural(words: tuple[str, ...]) -> tuple[str, ...]:
    head = words.index("of") - 1 if "of" in words[1:] else len(words) - 1
    ending = "es" if words[head].endswith(("s", "x", "sh", "ch")) else "s"
    return (*words[:head], words[head] + ending, *words[head + 1 :])


class Lexicon:
    def __init__(self, site: Site) -> None:
        self._phrases: dict[tuple[str, ...], tuple[str, Any, bool]] = {(",",): ("and", None, False)}
        for role, phrases in _FUNCTION_WORDS.items():
            self._phrases |= {_words(each): (role, None, False) for each in phrases.split(", ")}
        for count, word in enumerate(_NUMBERS, start=1):
            self._phrases[(word,)] = ("number", count, False)
        self._phrases[("both",)] = ("both", 2, False)
        domain = site.domain
        for name, variable in domain.variables.items():
            self._phrases |= {_words(verb): ("verb", name, False) for verb in variable.verbs}
            for word, value in variable.adjectives.items():
                self._phrases[_words(word)] = ("adjective", (name, value), False)
        adjectives = {words for words, (role, _, _) in self._phrases.items() if role == "adjective"}
        for name, kind in domain.kinds.items():
            # "Cooked meat" is any meat that has been cooked by then, not the kind of that name.
            own = [] if _words(name)[:1] in adjectives else [name]
            self._add_nouns("thing", name, [*own, *kind.words])
        for name, words in domain.properties.items():
            self._add_nouns("thing", name, list(words))
        for name, region in site.regions.items():
            self._add_nouns("region", name, [name, *region.words])
        self._longest = max(map(len, self._phrases))

    def _add_nouns(self, role: str, name: str, phrases: list[str]) -> None:
        for words in filter(None, map(_words, phrases)):
            self._phrases[words] = (role, name, False)
            if role == "thing":
                self._phrases.setdefault(_plural(words), (role, name, True))

    def phrases(self, role: str) -> list[str]:
        return [
            " ".join(w) for w, (r, _, plural) in self._phrases.items() if r == role and not plural
        ]

    def tokens(self, text: str) -> list[Token]:
        """Split a request into the longest phrases that are known."""
        words, tokens, at = _words(text), [], 0
        while at < len(words):
            spans = (words[at : at + length] for length in range(self._longest, 0, -1))
            phrase = next((span for span in spans if span in self._phrases), words[at : at + 1])
            other = (
                ("number", int(phrase[0]), False)
                if phrase[0].isdecimal()
                else ("unknown", None, False)
            )
            tokens.append(Token(" ".join(phrase), *self._phrases.get(phrase, other)))
            at += len(phrase)
        return [token for token in tokens if token.role != "polite"]
