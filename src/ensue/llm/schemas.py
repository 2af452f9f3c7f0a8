"""The JSON schemas of a model's answers, with only the names that exist here.

They keep to what hosted servers accept as strict, and hold no empty ``enum``, on which llama.cpp
fails. Some servers ignore a schema, so each answer is checked against it again.
"""

from collections.abc import Iterable, Iterator
from typing import Any

from jsonschema import Draft202012Validator, ValidationError

from ensue.model.domain import ANYTHING, Domain, Remembered
from ensue.model.skills import Skill
from ensue.planning.situation import Situation
from ensue.state.variables import Value

Schema = dict[str, Any]

_TEXT: Schema = {"type": ["string", "null"]}
_MAX_EXCLUDED = 10
"""A small model would else repeat itself until its tokens run out."""


def plannable(domain: Domain) -> dict[str, Skill]:
    return {name: skill for name, skill in domain.skills.items() if not skill.on_demand}


def spoken_of(domain: Domain) -> dict[str, Remembered]:
    """The remembered variables that a request can ask for, or pick objects out by."""
    return {name: each for name, each in domain.variables.items() if each.verbs or each.adjectives}


def plan_schema(situation: Situation) -> Schema:
    actions = [
        _record(
            skill=_among([name]),
            args=_record(**{a: _among(situation.things[sort]) for a, sort in skill.args.items()}),
        )
        for name, skill in plannable(situation.domain).items()
        if all(situation.things[sort] for sort in skill.args.values())
    ]
    return _record(question=_TEXT, actions=_list({"anyOf": actions}))


def goal_schema(situation: Situation) -> Schema:
    site, domain = situation.site, situation.domain
    classes = *domain.kinds, *domain.properties, *domain.traits, ANYTHING
    objects = _among([*classes, *situation.things["object"]])
    trays = (name for name, kind in domain.kinds.items() if kind.tray)
    values = {"at": _among([*situation.regions, *trays])}
    of_regions = {"open": (list(site.containers), _among([True, False]))}
    for name, variable in spoken_of(domain).items():
        choices = _among([True, variable.initially, *variable.adjectives.values()])
        if variable.about == "object":
            values[name] = choices
        else:
            of_regions[name] = list(site.regions), choices
    filters = [_record(variable=_among([name]), value=value) for name, value in values.items()]
    clauses = [
        _record(
            variable=_among([name]),
            quantifier=_among(["all", "the", "some"]),
            count={"type": "integer", "minimum": 1, "maximum": 99},
            what=objects,
            where=_list({"anyOf": filters}) | {"maxItems": len(filters)},
            excluding=_list(objects) | {"maxItems": _MAX_EXCLUDED},
            value=value,
            step=(step := {"type": "integer", "minimum": 0, "maximum": 99}),
        )
        for name, value in values.items()
    ]
    clauses += [
        _record(variable=_among([name]), what=_among(regions), value=value, step=step)
        for name, (regions, value) in of_regions.items()
        if regions
    ]
    return _record(question=_TEXT, goal=_list({"anyOf": clauses}), why=_TEXT)


def _record(**fields: Schema) -> Schema:
    return {
        "type": "object",
        "properties": fields,
        "required": list(fields),
        "additionalProperties": False,
    }


def _list(items: Schema) -> Schema:
    return {"type": "array", "items": items}


def _among(values: Iterable[Value]) -> Schema:
    return {"enum": list(dict.fromkeys(values))}


def misfit(answer: Any, schema: Schema) -> str:
    """Where and how an answer departs from a schema; empty if it does not."""
    error = next(Draft202012Validator(schema).iter_errors(answer), None)
    while error and (cause := next(_in_the_form_meant(error), None)):
        error = cause
    if error and error.context:
        return f"{error.json_path}: no such skill or variable in {error.instance!r}"
    return f"{error.json_path}: {error.message}" if error else ""


def _in_the_form_meant(error: ValidationError) -> Iterator[ValidationError]:
    """Of the errors against several forms, those against the one that the answer names."""
    errors = error.context or ()
    others = {e.schema_path[0] for e in errors if list(e.path) in (["skill"], ["variable"])}
    return (each for each in errors if each.schema_path[0] not in others)
