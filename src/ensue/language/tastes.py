"""What a person's stated facts mean for a choice between kinds, such as of a drink."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

from ensue.language.embeddings import embed
from ensue.language.english import TASTES, Words, chunks, listed, mentions, plural, split, spoken
from ensue.model.domain import ANYTHING, Domain
from ensue.state.geometry import Array

_SAME_AIM = 0.55
"""A statement this alike in meaning to one of the domain's aims is taken for it."""
_CLAUSES = re.compile(
    r"[.;!?\n]|\b(?:but|so|because|though|although)\b|(?:,|\band\b)(?= +(?:i|my)\b)", re.I
)
_AND = {"and", "or", ","}
_PRONOUNS = {"it", "its", "them", "stuff"}


@dataclass(frozen=True)
class Leaning:
    quality: str
    """A trait, a property or a kind."""
    sign: int
    """1 for it, -1 against it, and 0 where an earlier leaning is taken back."""
    fact: str
    is_firm: bool = False
    """True for a ban that follows from an allergy or an aim, and is no matter of taste."""
    is_sure: bool = True
    """False if the quality was only mentioned."""


@dataclass(frozen=True)
class _Mention:
    quality: str
    start: int
    """Where it starts among a clause's words, or where the list that it is in does."""
    end: int
    is_lack: bool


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
        """The later of two on one quality stands, but no liking lifts a ban for health."""
        latest: dict[str, Leaning] = {}
        topic: list[_Mention] = []
        for fact in facts:
            for words in filter(None, map(split, _CLAUSES.split(fact))):
                if mentions(words[:3], TASTES["others"]):
                    continue
                aims = [aim for aim in self._aims if mentions(words, [aim])]
                named = self._named(words, aims)
                pronouns = [at for at, word in enumerate(words) if word in _PRONOUNS]
                if pronouns and not (named or aims):  # "I live on coffee. I have sworn off it."
                    named = [
                        replace(each, start=pronouns[-1], end=pronouns[-1] + 1) for each in topic
                    ]
                    named = [each for each in named if _stance(words, each) is not None]
                topic = named or topic
                found = [*self._by_aims(words, aims, fact), *self._by_names(words, named, fact)]
                for each in found or self._by_likeness(words, fact):
                    old = latest.get(each.quality)
                    if not old or (each.is_sure and not (old.is_firm and each.sign)):
                        latest[each.quality] = each
        return [each for each in latest.values() if each.sign]

    @cached_property
    def phrases(self) -> set[Words]:
        """The words for each aim and each trait."""
        traits = self._domain.traits
        return {*self._aims, *(words for words, (name, _) in self._names.items() if name in traits)}

    def _by_aims(self, words: Words, aims: list[Words], fact: str) -> Iterator[Leaning]:
        for aim in aims:
            is_over = mentions(words, [(*denial, *aim) for denial in TASTES["denials"]])
            for trait, sign in self._aims[aim]:
                yield Leaning(trait, 0 if is_over else sign, fact, is_firm=sign < 0 and not is_over)

    def _by_names(self, words: Words, named: list[_Mention], fact: str) -> Iterator[Leaning]:
        is_grave = mentions(words, TASTES["grave"])
        for each in named:
            stance = _stance(words, each)
            if stance is not None or self._wariness(each.quality):
                sign = -1 if stance is None or (stance and each.is_lack) else stance
                yield Leaning(each.quality, sign, fact, is_grave and sign < 0, stance is not None)

    @cached_property
    def _vectors(self) -> Array:
        return embed([" ".join(("I am", *aim)) for aim in self._aims])

    def _find_aim(self, words: Words) -> list[Words]:
        likeness = self._vectors @ embed([" ".join(words)])[0]
        return [list(self._aims)[likeness.argmax()]] if likeness.max() >= _SAME_AIM else []

    def _by_likeness(self, words: Words, fact: str) -> Iterator[Leaning]:
        """A guess. The model cannot tell high from low, so it never seeks what calls for care."""
        is_denied = mentions(words, [each for each in TASTES["denials"] if each != ("was",)])
        for aim in self._likest_aim(words) if self._aims and words[2:] and not is_denied else ():
            for trait, sign in self._aims[aim]:
                if sign < 0 or self._wariness(trait) <= 1:
                    yield Leaning(trait, sign, fact)

    def _named(self, words: Words, aims: list[Words]) -> list[_Mention]:
        """The qualities named in a clause, in order. "Drinks" is too wide to be one."""
        found: list[_Mention] = []
        at = 0
        for phrase in chunks(words, {*aims, *self._names}):
            if phrase in self._names and phrase not in aims:
                quality, sense = self._names[phrase]
                after = found[-1].start if found and set(words[found[-1].end : at]) <= _AND else at
                found.append(_Mention(quality, after, at + len(phrase), sense < 0))
            at += len(phrase)
        return [each for each in found if self._tells_apart(each.quality)]

    @cached_property
    def choices(self) -> list[str]:
        """The kinds that have traits."""
        kinds, traits = self._domain.kinds.items(), self._domain.traits.keys()
        return [name for name, kind in kinds if traits & kind.properties]

    @cached_property
    def widest(self) -> str | None:
        """The class that has those kinds and no others, such as "drink", if there is one."""
        domain = self._domain
        members = {p: [k for k in domain.kinds if domain.is_a(k, p)] for p in domain.properties}
        return next((name for name, kinds in members.items() if kinds == self.choices != []), None)

    def _tells_apart(self, quality: str) -> bool:
        return len({self._domain.is_a(kind, quality) for kind in self.choices}) > 1

    def is_choice(self, what: str) -> bool:
        """Whether a class has kinds between which taste decides."""
        return what != ANYTHING and sum(self._domain.is_a(k, what) for k in self.choices) > 1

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


def _stance(words: Words, mention: _Mention) -> int | None:
    """1 for, -1 against, 0 where a ban is lifted, and None if the words do not say."""
    before, after = words[: mention.start], words[mention.end :]
    if mentions(words, TASTES["lifted"]) and "never" not in words:
        return 0
    if mentions(after[:3], TASTES["blamed"]):
        return -1
    while before[-1:] in TASTES["between"] and before[-2:] not in TASTES["for"]:
        before = before[:-1]
    cues = [cue for cue in TASTES["for"] if before[-len(cue) :] == cue]
    lead = before[: -max(map(len, cues))] if cues else before
    if mentions(lead[-3:] if cues else lead, TASTES["against"]):
        return -1
    return 1 if cues or any(after[: len(cue)] == cue for cue in TASTES["praised"]) else None
