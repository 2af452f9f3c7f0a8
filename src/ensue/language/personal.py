"""The parts of a goal that a request leaves to the user's profile: which one, and where to."""

from collections.abc import Iterator

from ensue.language import english
from ensue.language.english import listed, spoken
from ensue.language.grammar.phrases import Noun
from ensue.language.grammar.referents import Referents
from ensue.language.lexicon import Lexicon
from ensue.language.placements import generalise
from ensue.language.questions import Asker
from ensue.language.tastes import Tastes
from ensue.model.domain import ANYTHING
from ensue.model.profiles import Profile
from ensue.planning.clauses import UNDECIDED
from ensue.state.dialogue import NeedsAnswer, Question


class Personal:
    def __init__(
        self, profile: Profile, lexicon: Lexicon, tastes: Tastes, referents: Referents, ask: Asker
    ) -> None:
        self.reasons: list[str] = []
        self.is_used = False
        self._profile, self._lexicon, self._tastes = profile, lexicon, tastes
        self._referents, self._ask = referents, ask

    def is_choice(self, noun: Noun) -> bool:
        return noun.suits or (noun.quantity != "all" and self._tastes.is_choice(noun.what))

    def choose(self, noun: Noun, candidates: list[str]) -> tuple[list[str], set[str]]:
        """For "a drink": the best objects in sight, if any will do, and the kinds ruled out."""
        tastes, tracks = self._tastes, self._referents.situation.belief.tracks
        leanings, kinds = tastes.leanings(self._profile.facts), self._referents.kinds(noun)
        if noun.what == ANYTHING:  # "Something that I like."
            candidates = [name for name in candidates if tracks[name].kind in tastes.choices]
        self._note_unread_warnings()
        leanings = [
            each
            for each in leanings
            if each.quality not in noun.traits
            and any(self._referents.site.domain.is_a(kind, each.quality) for kind in kinds)
        ]
        if noun.suits and not self._profile.facts:
            text = "I know nothing of your goals or tastes yet. What should I go by?"
            raise NeedsAnswer(Question(text, frame=("About me: ", f". {self._ask.request}")))
        objections = {kind: why for kind in kinds if (why := tastes.objection(kind, leanings))}
        fitting = [name for name in candidates if tracks[name].kind not in objections]
        state = self._referents.situation.state
        may_hide = any(not state.get(("open", (name,))) for name in self._referents.site.containers)
        if objections and not fitting and (kinds <= set(objections) or not may_hide):
            facts = listed((f'"{each.fact[:200]}"' for each in objections.values()), "and")
            raise self._ask.for_thing(f"Nothing here suits you, since you said {facts}.", noun.span)
        fitting.sort(key=lambda name: tastes.rank(tracks[name].kind, leanings), reverse=True)
        best = fitting[: noun.count]
        self.reasons += [tastes.why(tracks[name].kind, leanings) for name in best]
        return best, {*objections, *(kinds - set(tastes.choices) if noun.what == ANYTHING else ())}

    def _note_unread_warnings(self) -> None:
        """An allergy that the domain has no trait for must not pass in silence."""
        for fact in self._profile.facts:
            is_grave = english.mentions(english.split(fact), english.TASTES["grave"])
            if is_grave and not self._tastes.leanings([fact]):
                self.reasons.append(f'I cannot tell what "{fact[:200]}" rules out: please check')

    def homes(self, noun: Noun) -> Iterator[tuple[str, str]]:
        """Each kind that a phrase covers, and where this user keeps it."""
        self.is_used = True
        profile, referents = self._profile, self._referents
        said = {**profile.examples, **profile.corrections}
        known: dict[str, tuple[str, str]] = {}
        # A correction outranks an example, and among each a kind outranks its class.
        for source in (profile.examples, profile.corrections):
            covered = {thing: self._kinds(thing) for thing in source}
            for thing in sorted(source, key=lambda each: -len(covered[each])):
                known |= dict.fromkeys(covered[thing], (source[thing], ""))
        kinds = sorted(referents.kinds(noun))
        new = [kind for kind in kinds if kind not in known]
        guesses = generalise(list(said.items()), list(map(spoken, new))) if said and new else []
        known |= {k: (g.place, g.like) for k, g in zip(new, guesses, strict=False) if g.sure}
        seen = {track.kind for track in referents.situation.belief.objects}
        for kind in kinds:
            words, like = known.get(kind, ("", ""))
            place = self._lexicon.place(words)
            if place and like and kind in seen:
                self.reasons.append(f"{spoken(kind)} goes to the {spoken(place)}, like {like}")
            yield kind, place or UNDECIDED

    def _kinds(self, words: str) -> set[str]:
        """The kinds that a profile's words name outright."""
        tokens = [t for t in self._lexicon.tokens(words) if t.role not in ("the", "a", "all")]
        if [token.role for token in tokens] != ["thing"]:
            return set()
        return self._referents.kinds(Noun((0, 0), tokens[0].meaning))
