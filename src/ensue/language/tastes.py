"""What a person's stated facts mean for a choice between kinds, such as of a drink."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

from ensue.language.embeddings import embed
from ensue.language.english import TASTES, Words, listed, mentions, plural, split, spoken
from ensue.model.domain import ANYTHING, Domain
from ensue.state.geometry import Array

_SAME_AIM = 0.55
"""A statement this alike in meaning to one of the domain's aims is taken for it."""
_CLAUSES = re.compile(
    r"[.;!?\n]|\b(?:but|so|because|though|although)\b|(?:,|\band\b)(?= +(?:i|my)\b)", re.I
)
_PRONOUNS = {"it", "its", "them", "stuff"}


@dataclass(frozen=True)
class Leaning:
    quality: str
    """A trait, a property or a kind."""
    sign: int
    """1 for it, -1 against it, and 0 where an earlier leaning is taken back."""
    fact: str
    is_named: bool
    """False if it only follows from an aim, as avoiding sugar does from losing weight."""


class Tastes:
    def __init__(self, domain: Domain) -> None:
        self._domain = domain
        self._names: dict[Words, tuple[str, int]] = {}
        """The quality that each phrase names, with -1 if it names the lack of it."""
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
        self._likest_aim = lru_cache(maxsize=4096)(self._find_aim)

    def leanings(self, facts: Sequence[str]) -> list[Leaning]:
        """The later of two on one quality stands, but no aim lifts a ban that was named."""
        latest: dict[str, Leaning] = {}
        named: list[tuple[str, int]] = []
        for fact in facts:
            for words in filter(None, map(split, _CLAUSES.split(fact))):
                if mentions(words[:3], TASTES["others"]):
                    continue
                aims = [aim for aim in self._aims if mentions(words, [aim])]
                found = self._named(words, aims)
                # "I live on coffee. I have sworn off it."
                is_about_same = not (found or aims) and bool(_PRONOUNS & set(words))
                named = named if is_about_same and _has_cue(words) else found
                meant = [each for each in named if _has_cue(words) or self._wariness(each[0])]
                if not (aims or meant) and self._aims and len(words) > 2:
                    aims = self._likest_aim(words)
                for each in (*self._by_aims(words, aims, fact), *_by_names(words, meant, fact)):
                    old = latest.get(each.quality)
                    if (
                        each.is_named
                        or not old
                        or not (old.sign < 0 and (old.is_named or each.sign > 0))
                    ):
                        latest[each.quality] = each
        return [each for each in latest.values() if each.sign]

    @cached_property
    def _vectors(self) -> Array:
        return embed([" ".join(("I am", *aim)) for aim in self._aims])

    def _find_aim(self, words: Words) -> list[Words]:
        likeness = self._vectors @ embed([" ".join(words)])[0]
        return [list(self._aims)[likeness.argmax()]] if likeness.max() >= _SAME_AIM else []

    def _by_aims(self, words: Words, aims: list[Words], fact: str) -> Iterator[Leaning]:
        for aim in aims:
            is_over = mentions(words, TASTES["denials"]) and not mentions(aim, TASTES["against"])
            for trait, sign in self._aims[aim]:
                yield Leaning(trait, 0 if is_over else sign, fact, is_named=False)

    def _named(self, words: Words, aims: list[Words]) -> list[tuple[str, int]]:
        """The qualities named in a clause, in order. "Drinks" is too wide to be one."""
        found: list[tuple[str, int]] = []
        at, phrases = 0, sorted((*aims, *self._names), key=len, reverse=True)
        while at < len(words):
            phrase = next((each for each in phrases if words[at : at + len(each)] == each), ())
            found += [self._names[phrase]] if phrase and phrase not in aims else []
            at += len(phrase) or 1
        return [each for each in found if self._tells_apart(each[0])]

    @cached_property
    def _choices(self) -> list[str]:
        """The kinds that have traits."""
        kinds, traits = self._domain.kinds.items(), self._domain.traits.keys()
        return [name for name, kind in kinds if traits & kind.properties]

    def _tells_apart(self, quality: str) -> bool:
        return len({self._domain.is_a(kind, quality) for kind in self._choices}) > 1

    def is_choice(self, what: str) -> bool:
        """Whether a class has kinds between which taste decides."""
        return what != ANYTHING and sum(self._domain.is_a(k, what) for k in self._choices) > 1

    def objection(self, kind: str, leanings: list[Leaning]) -> Leaning | None:
        """The leaning that rules a kind out."""
        against = (each for each in leanings if each.sign < 0)
        return next((each for each in against if self._domain.is_a(kind, each.quality)), None)

    def _merits(self, kind: str, leanings: list[Leaning]) -> list[Leaning]:
        return [e for e in leanings if e.sign > 0 and self._domain.is_a(kind, e.quality)]

    def rank(self, kind: str, leanings: list[Leaning]) -> tuple[int, int, int]:
        """Higher for one liked by name, then for more that is sought, then for the plainer."""
        merits, traits = self._merits(kind, leanings), self._domain.traits
        wariness = self._wariness(kind) - sum(
            self._wariness(e.quality) for e in merits if e.quality in traits
        )
        return sum(each.quality == kind for each in merits), len(merits), -wariness

    def _wariness(self, quality: str) -> int:
        """Of a trait, or of all that a kind has."""
        traits, kind = self._domain.traits, self._domain.kinds.get(quality)
        names = kind.properties if kind else (quality,)
        return sum(traits[name].wariness if name in traits else not kind for name in names)

    def why(self, kind: str, leanings: list[Leaning]) -> str:
        """Why a kind suits, with the facts that say so."""
        used = [*self._merits(kind, leanings), *(each for each in leanings if each.sign < 0)]
        if not used:
            return f"I chose the {spoken(kind)}: it is the plainest, and I know nothing against it"
        qualities = listed((self._say(each, kind) for each in used), "and")
        facts = listed((f'"{each.fact[:200]}"' for each in used), "and")
        return f"I chose the {spoken(kind)}: it is {qualities}, and you said {facts}"

    def _say(self, leaning: Leaning, kind: str) -> str:
        trait = self._domain.traits.get(leaning.quality)
        quality = trait.adjectives[0] if trait else spoken(leaning.quality)
        return "what you like" if leaning.quality == kind else "not " * (leaning.sign < 0) + quality


def _has_cue(words: Words) -> bool:
    return any(mentions(words, TASTES[key]) for key in ("for", "against", "lifted"))


def _by_names(words: Words, named: list[tuple[str, int]], fact: str) -> Iterator[Leaning]:
    liked = [each for each in TASTES["for"] if mentions(words, [each])]
    against = (each for each in TASTES["against"] if mentions(words, [each]))
    is_for = bool(liked) and all(any(mentions(cue, [each]) for cue in liked) for each in against)
    is_lifted = mentions(words, TASTES["lifted"]) and not (is_for or "never" in words)
    # "I prefer juice to milk" says nothing against milk.
    for quality, sense in named[:1] if "prefer" in words and is_for else named:
        sign = 0 if is_lifted else 1 if is_for and sense > 0 else -1
        yield Leaning(quality, sign, fact, is_named=True)
