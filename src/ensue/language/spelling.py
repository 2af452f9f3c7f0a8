"""Guesses at words that are not known: by their letters if they are typos, or else by meaning."""

from collections.abc import Mapping
from functools import cached_property
from typing import Protocol

from rapidfuzz import process
from rapidfuzz.distance import OSA

from ensue.language.embeddings import embed, is_word
from ensue.language.english import PURPOSES, WISHES, Words
from ensue.state.geometry import Array

_LONG = 7
"""From this many letters a word may have two slips."""
_SAME = 0.82
"""A phrase this alike in meaning to a known one is taken for it. "Glass" and "mug" are not."""
_AKIN = 0.5
"""One this alike is worth asking about."""
_FREE = {
    word for each in (*PURPOSES.values(), *WISHES.values()) for words in each for word in words
}
"""Words that the grammar has no role for, and that are no slips."""


class Sense(Protocol):
    @property
    def role(self) -> str: ...

    @property
    def meaning(self) -> object: ...

    @property
    def plural(self) -> bool: ...


class Speller:
    def __init__(self, entries: Mapping[Words, Sense]) -> None:
        self._entries = entries
        self._words = dict.fromkeys(word for words in entries for word in words)
        self._nouns = [w for w, sense in entries.items() if sense.role in ("thing", "region")]

    def mend(self, word: str) -> Words:
        """What was meant by a word. One that is English is never changed: soap is not soup."""
        if word in self._words or word in _FREE or not word.isalpha() or is_word(word):
            return (word,)
        if nearest := self._nearest(word):
            return (nearest,)
        halves = ((word[:at], word[at:]) for at in range(2, len(word) - 1))
        return next((two for two in halves if all((w,) in self._entries for w in two)), (word,))

    def _nearest(self, word: str) -> str | None:
        """The known word that it is a slip for, unless two that differ in meaning are as likely."""
        most = 1 + (len(word) >= _LONG)
        close = process.extract(word, list(self._words), scorer=OSA.distance, score_cutoff=most)
        ranks = {
            known: (slips, sorted(known) != sorted(word), (known,) not in self._nouns, -len(known))
            for known, slips, _ in close
            if known[0] == word[0] or len(word) > 4 or sorted(known) == sorted(word)
        }
        best = [known for known, rank in ranks.items() if rank == min(ranks.values())]
        senses = [self._entries.get((known,)) for known in best]
        if len({(each.role, each.meaning) if each else None for each in senses}) != 1:
            return None
        return best[0]

    @cached_property
    def _vectors(self) -> Array:
        return embed([" ".join(words) for words in self._nouns])

    def akin(self, words: Words) -> tuple[Words, bool] | None:
        """The known noun that is most like a phrase, and whether it surely means the same."""
        text = " ".join(words)
        likeness = self._vectors @ embed([text])[0]
        best = self._nouns[int(likeness.argmax())]
        # "Tea" is close to "tea cup", but no more the same than "mug 2" is.
        if likeness.max() >= _SAME and "".join(words).isalpha() and not set(words) < set(best):
            return best, True
        spelt = (each for each in self._nouns if OSA.distance(text, " ".join(each)) == 1)
        guess = next(spelt, best if likeness.max() >= _AKIN else None)
        return (guess, False) if guess else None
