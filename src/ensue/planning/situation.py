"""The symbolic view of one belief, and the grounding of skills in it."""

import itertools
from collections.abc import Collection, Iterator, Mapping
from typing import cast

from ensue.model.domain import FIXED
from ensue.model.formulas import Formula, Term
from ensue.model.site import Site
from ensue.model.skills import Rule
from ensue.planning.operators import UNKNOWN, Effect, Need, Operator, State
from ensue.state.belief import Belief
from ensue.state.calls import ToolCall
from ensue.state.variables import Condition, Key, Relation, Value

Bindings = Mapping[str, str]


class Situation:
    """What the planner may know: relations between visible or remembered things, no coordinates."""

    def __init__(
        self,
        site: Site,
        belief: Belief,
        history: State | None = None,
        searched_since: float = 0.0,
        began: float = 0.0,
    ) -> None:
        """``history`` has the remembered variables. A search before ``searched_since`` is void."""
        self.site, self.domain, self.belief = site, site.domain, belief
        self.began = began
        """When the task began."""
        self.regions = site.regions_with(belief.objects)
        self.things = {"object": list(belief.tracks), "region": list(self.regions)}
        """What can be given for each sort of argument: a kind, or one region, is a sort too."""
        for sort in {sort for skill in self.domain.skills.values() for sort in skill.args.values()}:
            of_kind = [track.id for track in belief.objects if track.kind == sort]
            self.things.setdefault(sort, [sort] if sort in site.regions else of_kind)
        self.unplanned = {"located", *self.domain.on_demand}
        """Variables that are seen to as each stage comes up, and are left out of plans."""
        self.state: State = dict(belief.values)
        for name in self.regions:
            key = ("searched", (name,))
            self.state[key] = (
                bool(self.state.get(key)) and belief.variable(key).observed >= searched_since
            )
        for name, variable in self.domain.variables.items():
            for thing in self.things[variable.about]:
                first = True if self.has(thing, name) else variable.initially
                self.state[name, (thing,)] = (history or {}).get((name, (thing,)), first)
        self._operators: dict[tuple[str, tuple[str, ...]], Operator | None] = {}

    def has(self, thing: str, quality: str) -> bool:
        """Whether an object is of a kind or has a property, or a region has a property."""
        if thing in self.belief.tracks:
            return self.domain.is_a(self.belief.tracks[thing].kind, quality)
        return thing in self.regions and quality in self.regions[thing].properties

    def is_fixed(self, name: str) -> bool:
        return name in FIXED or name in self.domain.properties

    def fixed(self, key: Key) -> Value:
        """The value of a variable that no skill changes."""
        name, (thing, *others) = key
        if name in self.domain.properties:
            return self.has(thing, name)
        if name == "lidded":
            return thing in self.site.containers
        if name == "movable":
            return thing in self.belief.tracks
        if name == "lid_of":
            return (thing in self.regions and self.regions[thing].lid_of) or UNKNOWN
        track, region = self.belief.tracks.get(thing), self.regions.get(others[0])
        if track is None or region is None:
            return 0.0
        if thing == others[0]:
            return float(len(region.slots) + 1)
        if name == "takes" and track.region == others[0]:
            return float(len(region.covered(track.shape.polygon)))
        return float(region.slots_for(track.shape))

    def operator(self, call: ToolCall, state: State) -> Operator | None:
        """The skill as it would run in a state; None if it never can, with these arguments."""
        skill = self.domain.skills.get(call.name)
        if skill is None or len(call.args) != len(skill.args):
            return None
        args = dict(zip(skill.args, call.args, strict=True))
        places = (str(state.get(("at", (args[arg],)))) for arg in skill.given.values())
        return self._ground(call.name, (*call.args, *places))

    def operators(self, name: str, among: Collection[str] | None = None) -> Iterator[Operator]:
        """Every way to ground a skill. ``among`` limits the objects that are its arguments."""
        skill = self.domain.skills[name]
        sorts = [*skill.args.values(), *("region" for _ in skill.given)]
        objects = [each for each in self.things["object"] if among is None or each in among]
        things = self.things | {"object": objects}
        groundings = itertools.product(*(things[sort] for sort in sorts))
        return filter(None, (self._ground(name, values) for values in groundings))

    def _ground(self, name: str, values: tuple[str, ...]) -> Operator | None:
        if (name, values) not in self._operators:
            self._operators[name, values] = self._build(name, values)
        return self._operators[name, values]

    def _build(self, name: str, values: tuple[str, ...]) -> Operator | None:
        skill = self.domain.skills[name]
        sorts = [*skill.args.values(), *("region" for _ in skill.given)]
        if any(value not in self.things[sort] for sort, value in zip(sorts, values, strict=True)):
            return None
        names = dict(zip([*skill.args, *skill.given], values, strict=True))
        needs = [Need(Condition("at", (names[arg],), names[at])) for at, arg in skill.given.items()]
        for need in self.needs(skill.needs, names):
            if not self.is_fixed(need.then.name):
                needs.append(need)
            elif not need.then.test(self.fixed(need.then.key)):
                if not need.when:
                    return None
                needs.append(need)
        effects = [
            self._effect(formula, bound, when)
            for formula, bound, when in self._expand(skill.effects, names)
        ]
        call = ToolCall(name, values[: len(skill.args)])
        return Operator(call, tuple(needs), self.needs(skill.holds, names), tuple(effects))

    def needs(self, rules: tuple[Rule, ...], names: Bindings) -> tuple[Need, ...]:
        expanded = self._expand(rules, names)
        return tuple(Need(self._condition(each, bound), when) for each, bound, when in expanded)

    @property
    def stable(self) -> list[Condition]:
        """What holds between bundles of stages."""
        return [need.then for need in self.needs(self.domain.stable, {})]

    def _expand(
        self, rules: tuple[Rule, ...], names: Bindings
    ) -> Iterator[tuple[Formula, Bindings, tuple[Condition, ...]]]:
        """Each consequence whose fixed premises are true, with the premises that can change."""
        for rule in rules:
            for values in itertools.product(*(self.things[sort] for sort in rule.each.values())):
                bound = {**names, **dict(zip(rule.each, values, strict=True))}
                when = []
                for formula in rule.when:
                    premise = self._condition(formula, bound)
                    if not self.is_fixed(premise.name):
                        when.append(premise)
                    elif not premise.test(self.fixed(premise.key)):
                        break
                else:
                    yield from ((formula, bound, tuple(when)) for formula in rule.then)

    def _value(self, value: Term | Value, names: Bindings) -> Value:
        if not isinstance(value, Term):
            return value
        return self.fixed(_key(value, names)) if value.args else names.get(value.name, value.name)

    def _condition(self, formula: Formula, names: Bindings) -> Condition:
        target, relation = self._value(formula.value, names), cast(Relation, formula.operator)
        return Condition(*_key(formula.variable, names), target, relation, formula.tolerance)

    def _effect(self, formula: Formula, names: Bindings, when: tuple[Condition, ...]) -> Effect:
        value = self._value(formula.value, names)
        if formula.operator == "-=":
            value = -float(value)
        key = _key(formula.variable, names)
        return Effect(key, value, formula.operator != "=", when, formula.tolerance)

    def station(self, operator: Operator) -> str | None:
        """Where the base has to stand for an operator."""
        places = (need.then.args[0] for need in operator.needs if need.then.name == "near")
        return self.site.station_for(next(places, ""), self.belief.tracks)


def _key(term: Term, names: Bindings) -> Key:
    return term.name, tuple(names[arg] for arg in term.args)
