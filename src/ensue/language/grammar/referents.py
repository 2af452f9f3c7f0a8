"""Which of the objects that the robot knows of a phrase fits."""

from dataclasses import replace

from ensue.language.grammar.phrases import Noun
from ensue.model.domain import ANYTHING
from ensue.planning.situation import Situation


class Referents:
    def __init__(self, situation: Situation) -> None:
        self.situation, self.site = situation, situation.site

    def is_a(self, thing: str, what: str) -> bool:
        return thing == what or self.situation.has(thing, what)

    def where(self, thing: str) -> str:
        return self.situation.belief.tracks[thing].region

    def matches(self, noun: Noun, at: str | None = None) -> list[str]:
        """With ``at``, only those in that region or tray."""
        source = at or noun.source
        return [
            track.id
            for track in self.situation.belief.objects
            if not track.lost
            and self.is_a(track.id, noun.what or ANYTHING)
            and (not isinstance(source, str) or self.is_a(track.region, source))
            and all(self.is_a(track.id, trait) == has for trait, has in noun.traits.items())
            and all(self.situation.state.get((n, (track.id,))) == v for n, v in noun.values.items())
            and not any(track.id in self.matches(each) for each in noun.but)
        ]

    def is_ambiguous(self, noun: Noun) -> bool:
        return noun.quantity == "the" and len(self.matches(noun)) > noun.count

    def singles_out(self, noun: Noun, place: str) -> bool:
        """Whether a phrase fits too many objects, and just enough of those in a place."""
        return self.is_ambiguous(noun) and len(self.matches(noun, place)) == noun.count

    def are_at(self, noun: Noun, place: str) -> bool:
        return bool(found := self.matches(noun)) and found == self.matches(noun, place)

    def kinds(self, noun: Noun) -> set[str]:
        """Those that a phrase could fit, whether or not any is in sight."""
        domain, tracks = self.site.domain, self.situation.belief.tracks
        what = tracks[noun.what].kind if noun.what in tracks else noun.what or ANYTHING
        return {
            kind
            for kind in domain.kinds
            if domain.is_a(kind, what)
            and all(domain.is_a(kind, trait) == has for trait, has in noun.traits.items())
        }

    def overlap(self, one: Noun, other: Noun) -> bool:
        return bool(self.kinds(one) & self.kinds(other))

    def others(self, noun: Noun, subjects: list[Noun]) -> list[str]:
        """What "the other mug" fits, when the subjects are not meant."""
        taken = {name for each in subjects for name in self.matches(each)}
        found = self.matches(replace(noun, quantity="all"))
        return [name for name in found if name not in taken]

    def select(self, things: list[Noun], place: str) -> None:
        """Narrow the last of some things to those at a place."""
        things[-1].source = place
        self.share(things[:-1], place)

    def share(self, things: list[Noun], place: str) -> None:
        """In "the mug and the spam from the cupboard", both may be there."""
        for noun in reversed(things):
            if noun.source or not self.matches(noun, place):
                break
            noun.source = place

    @property
    def handovers(self) -> list[str]:
        return [name for name, each in self.site.regions.items() if "handover" in each.properties]

    def is_appliance(self, place: object) -> bool:
        """Whether a place is a container that does something, as a grill does."""
        return str(place) in self.site.containers and bool(self.site.regions[str(place)].properties)

    def container(self, region: str) -> str | None:
        """The container that a region is, or is the lid of."""
        entry = self.site.regions.get(region)
        return None if entry is None else region if entry.container else entry.lid_of

    def lid(self, container: str) -> str | None:
        regions = self.site.regions.items()
        return next((name for name, each in regions if each.lid_of == container), None)

    def stands_on(self, container: str, region: str) -> bool:
        site = self.site
        return container in site.containers and site.supports[container] == site.bearers.get(region)
