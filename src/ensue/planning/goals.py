"""Applies a goal's clauses to the objects known so far."""

from dataclasses import dataclass

from ensue.model.files import fold, unknown
from ensue.model.site import Site
from ensue.planning.operators import State, holds
from ensue.planning.situation import Situation
from ensue.state.belief import is_object
from ensue.state.task import Clause, ErrorCode, TaskError
from ensue.state.variables import Condition, Key, Value, show, spell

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


_Rank = tuple[bool, int, int]
"""How narrow a clause is: it counts its objects, it covers few kinds, it has many filters."""


@dataclass(frozen=True)
class Meaning:
    """What a goal's words have come to mean, which a task that is resumed must go on meaning."""

    first: tuple[tuple[Key, Value], ...] = ()
    chosen: tuple[tuple[tuple[int, str], tuple[str, ...]], ...] = ()


class Goal:
    def __init__(
        self, clauses: tuple[Clause, ...], site: Site, meaning: Meaning | None = None
    ) -> None:
        if len(clauses) > MAX_CLAUSES:
            raise TaskError(ErrorCode.UNREADABLE_REQUEST, f"more than {MAX_CLAUSES} clauses")
        for clause in clauses:
            _check(clause, site)
        self.clauses, meaning = clauses, meaning or Meaning()
        self._first: State = dict(meaning.first)
        """Each variable's value when this task first knew it."""
        self._chosen = dict(meaning.chosen)
        """The objects meant by "the" or "some" in a clause, which stay meant."""

    @property
    def meaning(self) -> Meaning:
        return Meaning(tuple(self._first.items()), tuple(self._chosen.items()))

    def wanted(self, situation: Situation) -> Wanted:
        tracks, site = situation.belief.tracks, situation.site
        self._first |= {k: v for k, v in situation.state.items() if k not in self._first}
        claims: dict[Key, tuple[_Rank, Value]] = {}
        missing: list[str] = []
        search = False
        # "Any mug" chooses last, among those that no other clause has spoken for.
        for index, clause in sorted(
            enumerate(self.clauses), key=lambda c: c[1].quantifier == "some"
        ):
            subjects = self._subjects(index, clause, situation, claims)
            open_ended = clause.quantifier == "all" and not _is_one(clause.what, site)
            search |= open_ended
            if not open_ended and len(subjects) < (
                1 if clause.quantifier == "all" else clause.count
            ):
                missing.append(clause.what)
            if (target := self._target(index, clause, situation)) is None:
                missing.append(str(clause.target))
                continue
            breadth = sum(site.domain.is_a(kind, clause.what) for kind in site.domain.kinds)
            for subject in subjects:
                _claim(
                    claims,
                    (clause.variable, (subject,)),
                    (not open_ended, -breadth, len(clause.where)),
                    target,
                )
        conditions, lost = self._implied(situation), list[Condition]()
        for key, (_, target) in claims.items():
            gone = any(name in tracks and tracks[name].lost for name in (*key[1], str(target)))
            (lost if gone else conditions).append(Condition(*key, target))
        if search or missing or lost:
            conditions += [Condition("searched", (name,)) for name in site.regions]
        return Wanted((*situation.stable, *conditions), tuple(lost), tuple(dict.fromkeys(missing)))

    def _implied(self, situation: Situation) -> list[Condition]:
        """What the goal's procedures ask for besides, wherever it did not hold to begin with."""
        variables = situation.domain.variables
        asked = dict.fromkeys(each.variable for each in self.clauses if each.variable in variables)
        needs = (need for name in asked for need in situation.needs(variables[name].implies, {}))
        return [need.then for need in needs if not holds(need.then, self._first)]

    def _subjects(
        self,
        index: int,
        clause: Clause,
        situation: Situation,
        claims: dict[Key, tuple[_Rank, Value]],
    ) -> list[str]:
        if clause.what in situation.site.regions:
            return [clause.what]

        def is_a(thing: object, what: object) -> bool:
            return thing == what or situation.has(str(thing), str(what))

        def fits(key: Key, value: Value) -> bool:
            """To begin with, or by an earlier clause: meat that is to be cooked is "cooked"."""
            promised = key[0] != "at" and key in claims and claims[key][1] == value
            return promised or is_a(self._first.get(key), value)

        matches = [
            track.id
            for track in situation.belief.objects
            if is_a(track.id, clause.what)
            and not (track.lost and track.last_seen < situation.began)
            and not any(is_a(track.id, what) for what in clause.excluding)
            and all(fits((each.name, (track.id,)), each.value) for each in clause.where)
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
        chosen = [name for name in self._chosen.get(role, ()) if name in tracks]
        others = [name for name in matches if name not in chosen and not tracks[name].lost]
        if exactly and len(chosen) < count < len(chosen) + len(others):
            seen = ", ".join(f"{name} ({tracks[name].region})" for name in chosen + others)
            message = f"the request means {count} of these, and does not say which: {seen}"
            raise TaskError(ErrorCode.AMBIGUOUS_REQUEST, message)
        self._chosen[role] = tuple((chosen + others)[:count])
        return list(self._chosen[role])


def _claim(claims: dict[Key, tuple[_Rank, Value]], key: Key, rank: _Rank, target: Value) -> None:
    """The narrower of two clauses wins: "the sugar" over "all the groceries"."""
    rival = claims.get(key)
    if rival and rival[0] == rank and rival[1] != target:
        message = f"{spell(*key)} is asked to be both {show(rival[1])} and {show(target)}"
        raise TaskError(ErrorCode.AMBIGUOUS_REQUEST, message)
    if not rival or rank > rival[0]:
        claims[key] = rank, target


def _is_one(what: str, site: Site) -> bool:
    """Whether a name is a region or an object's id, not a class of objects."""
    return what in site.regions or is_object(what)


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
