"""All that a model is told of the world: names and relations from the belief, and no geometry."""

from collections.abc import Iterable, Iterator
from typing import Any

from ensue.llm.schemas import plannable, spoken_of
from ensue.model.formulas import Formula, Term
from ensue.model.profiles import Profile
from ensue.model.skills import Rule
from ensue.planning.operators import State
from ensue.planning.situation import Situation
from ensue.state.events import Event
from ensue.state.variables import show, spell

Facts = dict[str, Any]


def _filled(**facts: Any) -> Facts:
    return {name: value for name, value in facts.items() if value not in (None, "", (), [], {})}


def vocabulary(situation: Situation) -> Facts:
    """The words that a goal can use. They are the same whatever is hidden in the scene."""
    domain = situation.domain
    return {
        "kinds": {
            name: _filled(called=kind.words, properties=kind.properties, tray=kind.tray and True)
            for name, kind in domain.kinds.items()
        },
        "properties": {name: _filled(called=words) for name, words in domain.properties.items()},
        "variables": {
            name: _filled(about=each.about, verbs=each.verbs, adjectives=each.adjectives)
            for name, each in spoken_of(domain).items()
        },
    }


def preferences(profile: Profile) -> Facts:
    return _filled(
        said=profile.facts, keeps_things_in=profile.examples, insists_on=profile.corrections
    )


def scene(situation: Situation, state: State) -> Facts:
    """The objects that have been seen, and the regions."""
    domain, containers = situation.domain, situation.site.containers

    def value(name: str, *args: str) -> Any:
        found = state.get((name, args), "unknown")
        return round(found) if name == "room" and isinstance(found, float) else found

    def remembered(thing: str, sort: str) -> Facts:
        return {n: value(n, thing) for n, each in domain.variables.items() if each.about == sort}

    def slots(name: str, thing: str, regions: Iterable[str]) -> dict[str, int]:
        counts = {each: int(situation.fixed((name, (thing, each)))) for each in regions}
        return {region: count for region, count in counts.items() if count > 1 and region != thing}

    objects = {
        track.id: _filled(
            kind=track.kind,
            properties=[each for each in domain.properties if situation.has(track.id, each)],
            at=value("at", track.id),
            takes=slots("takes", track.id, [track.region]),
            size=slots("size", track.id, situation.regions),
        )
        | remembered(track.id, "object")
        for track in situation.belief.objects
    }
    regions = {
        name: _filled(
            called=region.words,
            properties=region.properties,
            lidded=name in containers or None,
            lid_of=region.lid_of,
            open=value("open", name),
            searched=value("searched", name),
            room=value("room", name),
        )
        | remembered(name, "region")
        for name, region in situation.regions.items()
    }
    return {"held": value("held"), "objects": objects, "regions": regions}


def skills(situation: Situation) -> Facts:
    """The declarations, less what the executive sees to by itself, such as driving up."""

    def written(rules: Iterable[Rule]) -> Iterator[str]:
        for rule in rules:
            each = "".join(f"for each {sort} {name}: " for name, sort in rule.each.items())
            when = f"if {' and '.join(map(_formula, rule.when))}: " if rule.when else ""
            kept = (one for one in rule.then if one.variable.name not in situation.unplanned)
            yield from (each + when + _formula(one) for one in kept)

    return {
        name: _filled(
            args=skill.args,
            given=[f"{place} is at({arg})" for place, arg in skill.given.items()],
            needs=list(written(skill.needs)),
            effects=list(written(skill.effects)),
        )
        for name, skill in plannable(situation.domain).items()
    }


def _formula(formula: Formula) -> str:
    variable, value = spell(formula.variable.name, formula.variable.args), formula.value
    if formula.operator == "=" and isinstance(value, bool):
        return variable if value else f"not {variable}"
    target = spell(value.name, value.args) if isinstance(value, Term) else show(value)
    return f"{variable} {formula.operator} {target}"


def happening(event: Event) -> Facts:
    """Without its message, in which a tool may give distances."""
    return _filled(
        kind=str(event.kind),
        action=str(event.action),
        check=str(event.level),
        fault=str(event.code),
        wanted=list(map(str, event.conditions)),
        observed=list(map(str, event.evidence)),
    )
