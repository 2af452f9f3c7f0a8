"""What a person's stated facts mean for a choice between kinds, such as of a drink."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from ensue.language import english
from ensue.language.embeddings import embed
from ensue.language.english import Words, listed, mentions, plural, split, spoken
from ensue.model.domain import Domain
from ensue.state.geometry import Array

_SAME_AIM = 0.62
_DENIALS = [("not",), ("dont",), ("never",), ("no", "longer"), ("stopped",), ("quit",), ("isnt",)]
_CLAUSES = re.compile(
    r"[.;!?\n]|\b(?:but|so|because|though|although)\b|(?:,|\band\b)(?= +(?:i|my)\b)", re.I
)


@dataclass(frozen=True)
class Leaning:
    quality: str
    """A trait, a property or a kind."""
    sign: int
    """1 for it, -1 against it, and 0 where an earlier leaning is taken back."""
    fact: str


class Tastes:
    def __init__(self, domain: Domain) -> None:
        self._domain = domain
        self._names: dict[Words, tuple[str, int]] = {}
        for name, words in (
            *domain.properties.items(),
            *((name, (name, *kind.words)) for name, kind in domain.kinds.items()),
            *((name, (*each.adjectives, *each.nouns)) for name, each in domain.traits.items()),
        ):
            phrases = (form for w in filter(None, map(split, words)) for form in (w, plural(w)))
            self._names |= dict.fromkeys(phrases, (name, 1))
        self._aims: dict[Words, list[tuple[str, int]]] = {}
        for name, trait in domain.traits.items():
            self._names |= {split(words): (name, -1) for words in trait.opposites}
            for sign, aims in ((1, trait.sought_when), (-1, trait.avoided_when)):
                for aim in aims:
                    self._aims.setdefault(split(aim), []).append((name, sign))

    @cached_property
    def _vectors(self) -> Array:
        return embed([" ".join(("I am", *aim)) for aim in self._aims])

    def leanings(self, facts: Sequence[str]) -> list[Leaning]:
        """Where two facts bear on one quality, the later stands."""
        latest = {
            quality: Leaning(quality, sign, fact)
            for fact in facts
            for quality, sign in self.read(fact)
        }
        return [each for each in latest.values() if each.sign]

    def read(self, fact: str) -> Iterator[tuple[str, int]]:
        for words in filter(None, map(split, _CLAUSES.split(fact))):
            yield from self._clause(words)

    def _clause(self, words: Words) -> Iterator[tuple[str, int]]:
        cues = {key: mentions(words, phrases) for key, phrases in english.TASTES.items()}
        aims = [aim for aim in self._aims if mentions(words, [aim])]
        named = self._named(words, but=aims)
        is_denied = mentions(words, _DENIALS)
        if not (aims or named) and self._aims and len(words) > 1:
            likeness = self._vectors @ embed([" ".join(words)])[0]
            aims = [list(self._aims)[likeness.argmax()]] if likeness.max() >= _SAME_AIM else []
        for aim in aims:
            is_over = is_denied and not mentions(aim, _DENIALS)
            yield from ((trait, 0 if is_over else sign) for trait, sign in self._aims[aim])
        against = [each for each in english.TASTES["against"] if mentions(words, [each])]
        # "I am not allergic to milk" lifts a ban, and "I do not like milk" makes one.
        is_lifted = is_denied and any(each not in _DENIALS for each in against) and len(against) > 1
        is_lifted &= cues["ended"] or mentions(words, [("not", *each) for each in against])
        is_lifted |= cues["indifferent"] or (cues["ended"] and not against and not cues["for"])
        for quality, sense in named if cues["for"] or against or is_lifted else ():
            yield quality, 0 if is_lifted else -sense if against else sense
            if mentions(words, [("rather", "than"), ("over",), ("to",)]) and "prefer" in words:
                return

    def _named(self, words: Words, but: list[Words]) -> list[tuple[str, int]]:
        """The qualities named in a clause, in order. A class is passed over for what narrows it."""
        found: list[tuple[str, int]] = []
        at, phrases = 0, sorted((*but, *self._names), key=len, reverse=True)
        while at < len(words):
            phrase = next((each for each in phrases if words[at : at + len(each)] == each), ())
            found += [self._names[phrase]] if phrase and phrase not in but else []
            at += len(phrase) or 1
        classes = self._domain.properties
        return [each for each in found if each[0] not in classes]

    def objection(self, kind: str, leanings: list[Leaning]) -> Leaning | None:
        """The leaning that rules a kind out."""
        against = (each for each in leanings if each.sign < 0)
        return next((each for each in against if self._domain.is_a(kind, each.quality)), None)

    def merits(self, kind: str, leanings: list[Leaning]) -> list[Leaning]:
        return [e for e in leanings if e.sign > 0 and self._domain.is_a(kind, e.quality)]

    def why(self, kind: str, leanings: list[Leaning]) -> str:
        """Why a kind suits, with the facts that say so."""
        traits, merits = self._domain.traits, self.merits(kind, leanings)
        used = [*merits, *(each for each in leanings if each.sign < 0)]
        qualities = [
            ("" if each.sign > 0 else "not ")
            + (
                traits[each.quality].adjectives[0]
                if each.quality in traits
                else spoken(each.quality)
            )
            for each in used
        ]
        if not used:
            return f"I chose the {spoken(kind)}, since nothing that I know of you speaks against it"
        facts = listed((f'"{each.fact[:200]}"' for each in used), "and")
        return f"I chose the {spoken(kind)}: it is {listed(qualities, 'and')}, and you said {facts}"
