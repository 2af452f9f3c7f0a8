"""What can be told of one clause of a goal before any object has been seen."""

from ensue.model.domain import ANYTHING
from ensue.model.files import fold, unknown
from ensue.model.site import Site
from ensue.model.taught import DONE
from ensue.state.belief import UNKNOWN, is_object
from ensue.state.task import Clause, ErrorCode, TaskError
from ensue.state.variables import Value

UNDECIDED = "?"
"""As a clause's place: if it comes to apply to an object, the user has to be asked."""


def turns_on_kind(clause: Clause) -> bool:
    """Whether an object's kind must be known to tell if a clause is about it."""
    return clause.what != ANYTHING or not all(map(is_object, clause.excluding))


def is_one(what: str, site: Site) -> bool:
    """Whether a name is a region or an object's id, not a class of objects."""
    return what in site.regions or is_object(what)


def check(clause: Clause, site: Site) -> None:
    """Refuse a clause that names what the domain and the site do not have."""
    domain = site.domain

    def need(name: Value, what: str, valid: list[str], code: ErrorCode) -> None:
        if not isinstance(name, str) or name.partition("#")[0] not in valid:
            raise TaskError(code, unknown(what, fold(str(name)), valid))

    unreadable, nowhere = ErrorCode.UNREADABLE_REQUEST, ErrorCode.UNKNOWN_REGION
    if clause.variable == DONE:
        need(clause.what, "taught task", list(domain.tasks), unreadable)
        for role in clause.where:
            need(role.name, "role", domain.tasks[clause.what].roles, unreadable)
        if clause.target is not True:
            raise TaskError(unreadable, f"the target of {DONE} for {clause.what} must be true")
        return
    variables = ["at", *domain.variables]
    places = [*site.regions, *(name for name, kind in domain.kinds.items() if kind.tray)]
    need(clause.quantifier, "quantifier", ["all", "the", "some"], unreadable)
    need(clause.variable, "variable", [*variables, "open"], unreadable)
    if clause.quantifier != "all" and clause.count < 1:
        raise TaskError(unreadable, f"the count for {clause.what} must be at least 1")
    if clause.variable == "open":
        need(clause.what, "container", list(site.containers), nowhere)
    elif clause.variable != "at" and domain.variables[clause.variable].about == "region":
        need(clause.what, "region", list(site.regions), nowhere)
    else:
        for what in (clause.what, *clause.excluding):
            need(what, "kind", [*domain.kinds, *domain.properties, ANYTHING, UNKNOWN], unreadable)
    for name, value in (
        (clause.variable, clause.target),
        *((p.name, p.value) for p in clause.where),
    ):
        need(name, "variable", [*variables, "open"], unreadable)
        if name == "at" and value != UNDECIDED:
            need(value, "region", places, nowhere)
        elif value is None:
            raise TaskError(unreadable, f"the clause for {clause.what} gives {name} no value")
