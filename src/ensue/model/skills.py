"""A skill's declaration: what it needs, what must hold while it runs, and what it changes."""

from collections.abc import Callable, Collection, Iterator, Mapping
from typing import Annotated, Any, Literal, Self

from pydantic import (
    BeforeValidator,
    Field,
    PlainSerializer,
    PlainValidator,
    model_serializer,
    model_validator,
)

from ensue.model.files import Entry, Name, Positive, require
from ensue.model.formulas import Formula, Term, parse

Sort = Literal["object", "region"]
Written = Annotated[Formula, PlainValidator(parse), PlainSerializer(str)]
Formulas = Annotated[
    tuple[Written, ...], BeforeValidator(lambda given: [given] if isinstance(given, str) else given)
]


class Rule(Entry):
    """For ``each`` object or region, ``when`` some formulas hold, ``then`` others do."""

    each: dict[Name, Sort] = Field(default_factory=dict)
    when: Formulas = ()
    then: Formulas

    @model_serializer(mode="wrap")
    def _as_written(self, usual: Callable[[Self], Any]) -> Any:
        return usual(self) if self.each or self.when or self.then[1:] else str(self.then[0])

    def check(self, entry: str, names: Collection[str], arity: Mapping[str, int]) -> None:
        """Refuse unknown variables and arguments."""
        for formula in (*self.when, *self.then):
            terms = [formula.variable]
            if isinstance(formula.value, Term) and formula.value.args:
                terms.append(formula.value)
            for term in terms:
                require(entry, "variable", term.name, arity)
                if len(term.args) != arity[term.name]:
                    raise ValueError(f"{entry}: {term.name} takes {arity[term.name]} argument(s)")
                for arg in term.args:
                    require(entry, "argument", arg, [*names, *self.each])


def _as_rule(given: Any) -> Any:
    return {"then": given} if isinstance(given, str) else given


Rules = tuple[Annotated[Rule, BeforeValidator(_as_rule)], ...]


class Duration(Entry):
    """Seconds. A stage lasts at least ``least``, and fails if its tool takes over ``most``."""

    least: Annotated[float, Field(ge=0)] = 0.0
    most: Positive = 120.0

    @model_validator(mode="after")
    def _ordered(self) -> Self:
        if self.least > self.most:
            raise ValueError(f"least ({self.least:g}) is greater than most ({self.most:g})")
        return self


class Skill(Entry):
    tool: Name | None = None
    """The tool that carries it out, if that is not named like the skill."""
    verifier: Name | None = None
    """One from another package, which has to agree that a stage is done."""
    args: dict[Name, Name] = Field(default_factory=dict)
    """What each stands for: any ``object``, any ``region``, or an object of one kind."""
    given: dict[Name, Name] = Field(default_factory=dict)
    """Further names, each for the region that an object among the arguments is in."""
    needs: Rules = ()
    holds: Rules = ()
    effects: Rules = ()
    duration: Duration = Duration()
    on_demand: bool = False
    """Left out of plans, and run whenever a stage needs its effect."""

    def rules(self) -> Iterator[tuple[str, Rule]]:
        for part in ("needs", "holds", "effects"):
            for index, rule in enumerate(getattr(self, part)):
                yield f"{part}[{index}]", rule

    def extended(self, more: "Skill") -> "Skill":
        """With another declaration's rules added, and its other settings in place of these."""
        changes = {name: getattr(more, name) for name in more.model_fields_set}
        for part in ("needs", "holds", "effects"):
            changes[part] = getattr(self, part) + getattr(more, part)
        return self.model_copy(update=changes)
