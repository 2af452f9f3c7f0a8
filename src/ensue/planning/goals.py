"""Applies a goal's clauses to the objects known so far."""

from dataclasses import dataclass

from ensue.model.files import fold, unknown
from ensue.model.site import Site
from ensue.planning.operators import State
from ensue.planning.situation import Situation
from ensue.state.task import Clause, ErrorCode, TaskError
from ensue.state.variables import Condition, Key, Value

MAX_CLAUSES = 200


@dataclass(frozen=True)
class Wanted:
    """What a goal asks of one situation."""

    conditions: tuple[Condition, ...]
    """To plan for. They include looking wherever something that is asked for could hide."""
    lost: tuple[Condition, ...]
    """On objects that have vanished."""
    missing: tuple[str, ...]
    """What the request names and the robot has not found."""


class Goal:
    def __init__(self, clauses: tuple[Clause, ...], site: Site) -> None:
        if len(clauses) > MAX_CLAUSES:
            raise TaskError(ErrorCode.UNREADABLE_REQUEST, f"more than {MAX_CLAUSES} clauses")
        for clause in clauses:
            _check(clause, site)
        self.clauses = clauses
        self._first: State = {}
        """Each variable's value when this task first knew it."""
        self._chosen: dict[tuple[int, str], list[str]] = {}
        """The objects meant by "the" or "some" in a clause, which stay meant."""

    def wanted(self, situation: Situation) -> Wanted:
        self._first = situation.state | self._first
        tracks = situation.belief.tracks
        expected = dict(self._first)
        claims: dict[Key, tuple[tuple[bool, bool, int], Value]] = {}
        missing: list[str] = []
        search = False
        for index, clause in enumerate(self.clauses):
            subjects = self._subjects(index, clause, situation, expected, claims)
            open_ended = clause.quantifier == "all" and not _is_one(clause.what, situation.site)
            search |= open_ended
            if not open_ended and len(subjects) < (
                1 if clause.quantifier == "all" else clause.count
            ):
                missing.append(clause.what)
            target = self._target(index, clause, situation)
            if target is None:
                missing.append(str(clause.target))
                continue
            # The narrower of two clauses wins: "the sugar" over "all the groceries".
            rank = (
                not open_ended,
                clause.what not in situation.domain.properties,
                len(clause.where),
            )
            for subject in subjects:
                key: Key = clause.variable, (subject,)
                rival = claims.get(key)
                if rival and rival[0] == rank and rival[1] != target:
                    message = f"{subject} is asked for in both {rival[1]} and {target}"
                    raise TaskError(ErrorCode.AMBIGUOUS_REQUEST, message)
                if not rival or rank > rival[0]:
                    claims[key] = rank, target
                if clause.variable != "at":
                    expected[key] = target
        conditions: list[Condition] = []
        lost: list[Condition] = []
        for key, (_, target) in claims.items():
            gone = any(name in tracks and tracks[name].lost for name in (*key[1], str(target)))
            (lost if gone else conditions).append(Condition(*key, target))
        if search or missing or lost:
            conditions += [Condition("searched", (name,)) for name in situation.site.regions]
        return Wanted((*situation.stable, *conditions), tuple(lost), tuple(dict.fromkeys(missing)))

    def _subjects(
        self,
        index: int,
        clause: Clause,
        situation: Situation,
        expected: State,
        claims: dict[Key, tuple[tuple[bool, bool, int], Value]],
    ) -> list[str]:
        if clause.what in situation.site.regions:
            return [clause.what]

        def is_a(thing: object, what: object) -> bool:
            return thing == what or situation.has(str(thing), str(what))

        matches = [
            name
            for name in situation.things["object"]
            if is_a(name, clause.what)
            and not any(is_a(name, what) for what in clause.excluding)
            and all(is_a(expected.get((p.name, (name,))), p.value) for p in clause.where)
        ]
        if clause.quantifier == "all":
            return matches
        if clause.quantifier == "some":
            spoken_for = {key for key, (rank, _) in claims.items() if rank[0]}
            matches = [name for name in matches if (clause.variable, (name,)) not in spoken_for]
            matches.sort(
                key=lambda name: situation.state.get((clause.variable, (name,))) != clause.target
            )
        return self._choose(
            (index, "what"), matches, clause.count, clause.quantifier == "the", situation
        )

    def _target(self, index: int, clause: Clause, situation: Situation) -> Value | None:
        """The clause's target, with a kind of tray replaced by the one tray of that kind."""
        if clause.variable != "at" or clause.target in situation.site.regions:
            return clause.target
        wanted = str(clause.target)
        trays = [n for n in situation.things["object"] if n == wanted or situation.has(n, wanted)]
        return next(iter(self._choose((index, "target"), trays, 1, True, situation)), None)

    def _choose(
        self,
        role: tuple[int, str],
        matches: list[str],
        count: int,
        exactly: bool,
        situation: Situation,
    ) -> list[str]:
        tracks = situation.belief.tracks
        chosen = [name for name in self._chosen.get(role, []) if name in tracks]
        others = [name for name in matches if name not in chosen and not tracks[name].lost]
        if exactly and len(chosen) < count < len(chosen) + len(others):
            seen = ", ".join(f"{name} ({tracks[name].region})" for name in chosen + others)
            message = f"the request means {count} of these, and does not say which: {seen}"
            raise TaskError(ErrorCode.AMBIGUOUS_REQUEST, message)
        self._chosen[role] = (chosen + others)[:count]
        return self._chosen[role]


def _is_one(what: str, site: Site) -> bool:
    """Whether a name is a region or an object's id, not a class of objects."""
    return what in site.regions or "#" in what


def _check(clause: Clause, site: Site) -> None:
    """Refuse a clause that names what the domain and the site do not have."""
    domain = site.domain

    def need(name: Value, what: str, valid: list[str], code: ErrorCode) -> None:
        if not isinstance(name, str) or name.partition("#")[0] not in valid:
            raise TaskError(code, unknown(what, fold(str(name)), valid))

    unreadable, nowhere = ErrorCode.UNREADABLE_REQUEST, ErrorCode.UNKNOWN_REGION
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
            need(what, "kind", [*domain.kinds, *domain.properties], unreadable)
    for name, value in (
        (clause.variable, clause.target),
        *((p.name, p.value) for p in clause.where),
    ):
        need(name, "variable", [*variables, "open"], unreadable)
        if name == "at":
            need(value, "region", places, nowhere)
        elif value is None:
            raise TaskError(unreadable, f"the clause for {clause.what} gives {name} no value")
