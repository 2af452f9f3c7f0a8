"""A domain: the kinds of object, the causal variables and the skills, all read from data."""

from collections.abc import Collection
from functools import cached_property
from pathlib import Path
from typing import Annotated, Self

from pydantic import Field, PlainValidator, model_validator

from ensue.model import files, plugins
from ensue.model.enrolled import enrolled_names
from ensue.model.files import Entry, Format, InputError, Name, require
from ensue.model.formulas import read_value
from ensue.model.kinds import Kind
from ensue.model.skills import Rules, Skill, Sort
from ensue.model.taught import TOOL, TaughtTask, skill_name
from ensue.state.belief import UNKNOWN
from ensue.state.variables import Value

OBSERVED = {
    "at": 1,
    "held": 0,
    "located": 1,
    "near": 1,
    "open": 1,
    "room": 1,
    "searched": 1,
    "slippage_detected": 0,
    "stowed": 0,
}
"""The variables that the state estimator keeps, with the number of arguments of each."""
FIXED = {"lidded": 1, "lid_of": 1, "movable": 1, "size": 2, "takes": 2}
"""What the planner works out from geometry. No skill changes these."""
ANYTHING = "object"
"""The class to which every object belongs."""
TOOLS = ("look", "pick", "place", "open", "close", "stow", "navigate", "wait")

Literal = Annotated[Value, PlainValidator(lambda text: read_value(files.fold(str(text))))]


class Remembered(Entry):
    """A variable that no sensor shows. It follows from the history of verified actions."""

    about: Sort
    initially: Literal = False
    """Its first value, unless the object or region has a property of the same name."""
    verbs: tuple[str, ...] = ()
    """Commands that ask for it to be true."""
    adjectives: dict[str, Literal] = Field(default_factory=dict)
    """Words that pick objects out by its value."""
    said_of: Name = ANYTHING
    """The class that "the raw ones" stands for."""
    implies: Rules = ()
    """What a goal that asks for it asks for besides."""


class Trait(Entry):
    """A property of kinds on which people's tastes differ, such as being sugary."""

    adjectives: tuple[str, ...] = Field(min_length=1)
    """The first is how the robot says it."""
    opposites: tuple[str, ...] = ()
    nouns: tuple[str, ...] = ()
    """What such a thing has in it."""
    sought_when: tuple[str, ...] = ()
    """Aims and circumstances in which a person is better off with it, such as "bulking"."""
    avoided_when: tuple[str, ...] = ()
    wariness: Annotated[int, Field(ge=0)] = 1
    """How much it counts against a thing, among those that suit a person equally well."""


class DomainFile(Entry):
    format: Format = "1"
    extends: str | None = None
    properties: dict[Name, tuple[str, ...]] = Field(default_factory=dict)
    """What can be true of a kind or a region, each with the words for the things it is true of."""
    traits: dict[Name, Trait] = Field(default_factory=dict)
    kinds: dict[Name, Kind] = Field(default_factory=dict)
    variables: dict[Name, Remembered] = Field(default_factory=dict)
    skills: dict[Name, Skill] = Field(default_factory=dict)
    stable: Rules = ()
    """What holds between bundles of stages, and at the end of every task."""


def _check_plugins(name: str, skill: Skill) -> None:
    if (tool := skill.tool or name) not in TOOLS:
        require(f"skills.{name}.tool", "tool", tool, [*TOOLS, *plugins.installed("tools", TOOLS)])
    if skill.verifier:
        require(
            f"skills.{name}.verifier", "verifier", skill.verifier, plugins.installed("verifiers")
        )


class Domain(DomainFile):
    """A domain file merged with those that it extends."""

    tasks: dict[str, TaughtTask] = Field(default_factory=dict)
    """Their stages are among the skills."""

    @model_validator(mode="after")
    def _check_references(self) -> Self:
        qualities = [*self.properties, *self.variables, *self.traits]
        for name, kind in self.kinds.items():
            for each in kind.properties:
                require(f"kinds.{name}", "property", each, qualities)
        if ANYTHING in (*qualities, *self.kinds):
            raise ValueError(f"{ANYTHING!r} stands for any object, and can name nothing else")
        for name in qualities:
            if name in OBSERVED or name in FIXED:
                raise ValueError(f"{name!r} is the name of a built-in variable")
        arity = self._arity
        for index, rule in enumerate(self.stable):
            rule.check(f"stable[{index}]", (), arity)
        for name, variable in self.variables.items():
            classes = [ANYTHING, *self.properties, *self.kinds]
            require(f"variables.{name}.said_of", "kind or property", variable.said_of, classes)
            for index, rule in enumerate(variable.implies):
                rule.check(f"variables.{name}.implies[{index}]", (), arity)
        for name, skill in self.skills.items():
            _check_plugins(name, skill)
            self._check_skill(f"skills.{name}", skill)
        return self

    @property
    def observed(self) -> dict[str, int]:
        """The variables that the state estimator keeps, with those of the taught tasks."""
        tasks = self.tasks.values()
        return OBSERVED | {name: len(t.roles_of(name)) for t in tasks for name in t.variables}

    @property
    def _arity(self) -> dict[str, int]:
        return self.observed | FIXED | dict.fromkeys([*self.properties, *self.variables], 1)

    def with_task(self, name: str, task: TaughtTask, regions: Collection[str]) -> "Domain":
        """Raises ``ValueError`` if the task does not fit in."""
        for variable in task.variables.keys() & self._arity.keys():
            raise ValueError(f"variables.{variable}: the domain or another task has that name")
        stages = {
            skill_name(name, key): stage.model_copy(update={"tool": TOOL})
            for key, stage in task.stages.items()
        }
        domain = self.model_copy(
            update={"tasks": self.tasks | {name: task}, "skills": self.skills | stages}
        )
        for key, stage in task.stages.items():
            domain._check_skill(f"stages.{key}", stage, regions)
        return domain

    def _check_skill(self, at: str, skill: Skill, regions: Collection[str] = ()) -> None:
        for sort in skill.args.values():
            require(f"{at}.args", "sort or kind", sort, [ANYTHING, "region", *self.kinds, *regions])
        for arg in skill.given.values():
            require(f"{at}.given", "argument", arg, skill.args)
        arity, changing = self._arity, [*self.observed, *self.variables]
        for part, rule in skill.rules():
            entry = f"{at}.{part}"
            rule.check(entry, [*skill.args, *skill.given], arity)
            effect = part.startswith("effects")
            comparisons = ("=", "!=", ">=", "<=")
            for formula in rule.when:
                require(entry, "comparison", formula.operator, comparisons)
            for formula in rule.then:
                operators = ("=", "+=", "-=") if effect else comparisons
                require(entry, "operator", formula.operator, operators)
                if effect:
                    require(entry, "variable to change", formula.variable.name, changing)

    @cached_property
    def on_demand(self) -> dict[str, str]:
        """For each variable that an on-demand skill sets, that skill."""
        return {
            formula.variable.name: name
            for name, skill in self.skills.items()
            if skill.on_demand
            for rule in skill.effects
            for formula in rule.then
        }

    def is_free(self, name: str) -> bool:
        """Whether a new kind could have a name, and take it from nothing."""
        words = (files.fold(word) for kind in self.kinds.values() for word in kind.words)
        own = *self.kinds, *self.properties, *self.variables, *self.traits
        return name not in (ANYTHING, UNKNOWN, *own, *words)

    def is_a(self, kind: str, category: str) -> bool:
        """Whether a kind is the given one, or has the given property."""
        properties = self.kinds[kind].properties if kind in self.kinds else ()
        return category in (kind, ANYTHING, *properties)


def load_domain(
    name: str | Path, beside: Path | None = None, depth: int = 0, taken: Collection[str] = ()
) -> Domain:
    """With the kinds that the user has enrolled under names that are neither its own nor taken."""
    path = files.locate("domain", name, beside)
    own = files.validate(DomainFile, files.read(path), path)
    if depth > files.MAX_DEPTH:
        raise InputError(f"{path}: extends: the domain extends itself")
    base = load_domain(own.extends, path, depth + 1) if own.extends else Domain()
    skills = {
        name: base.skills[name].extended(skill) if name in base.skills else skill
        for name, skill in own.skills.items()
    }
    merged = {
        "properties": base.properties | own.properties,
        "traits": base.traits | own.traits,
        "kinds": base.kinds | own.kinds,
        "variables": base.variables | own.variables,
        "skills": base.skills | skills,
        "stable": base.stable + own.stable,
    }
    domain = files.validate(Domain, merged, path)
    own_names = (each for each in enrolled_names() if domain.is_free(each) and each not in taken)
    added = {} if depth else dict.fromkeys(own_names, Kind())
    return domain.model_copy(update={"kinds": domain.kinds | added})
