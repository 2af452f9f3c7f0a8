"""Applies a goal's clauses to the objects known so far."""

from dataclasses import dataclass

from ensue.model.domain import ANYTHING
from ensue.model.site import Site
from ensue.model.skills import Rule
from ensue.model.taught import DONE
from ensue.planning.clauses import UNDECIDED, check, is_one, turns_on_kind
from ensue.planning.operators import State, holds
from ensue.planning.situation import Situation
from ensue.state.belief import UNKNOWN
from ensue.state.dialogue import Question, Reading, Unclear
from ensue.state.task import Clause, ErrorCode, TaskError
from ensue.state.variables import Condition, Key, Value, show, spell

MAX_CLAUSES = 1000


@dataclass(frozen=True)
class Wanted:
    """What a goal asks of one situation."""

    conditions: tuple[Condition, ...]
    """To plan for. They include looking wherever something that is asked for could hide."""
    lost: tuple[Condition, ...]
    """On objects that have vanished."""
    missing: tuple[str, ...]
    """What the request names and the robot has not found."""
    milestones: tuple[tuple[Condition, ...], ...] = ()
    """What is to hold on the way, in order: after each step but the last, unless it is passed."""


@dataclass(frozen=True)
class _Claim:
    """What one clause asks of one variable."""

    target: Value
    clause: int
    step: int
    rank: tuple[bool, int, int]
    """How narrow the clause is: it counts its objects, it covers few kinds, it has many filters."""
    has_source: bool
    """Whether it names where its objects are, which may be where an earlier step puts them."""
    tolerance: float | None = None
    """Given by a taught task alone, whose claim lapses once a later step moves its object."""


_Claims = dict[Key, list[_Claim]]
"""For each variable, the winning claim of each step."""


@dataclass(frozen=True)
class Meaning:
    """What a goal's words have come to mean, which a task that is resumed must go on meaning."""

    first: tuple[tuple[Key, Value], ...] = ()
    chosen: tuple[tuple[tuple[int, str], tuple[str, ...]], ...] = ()
    passed: int = -1
    """The latest step that has been seen done."""
    reading: Reading | None = None
    question: Question | None = None
    """The one that waits for its answer."""
    skipped: tuple[str, ...] = ()
    """The unrecognised objects that the user has said to leave."""


class Goal:
    def __init__(
        self, clauses: tuple[Clause, ...], site: Site, meaning: Meaning | None = None
    ) -> None:
        if len(clauses) > MAX_CLAUSES:
            raise TaskError(ErrorCode.UNREADABLE_REQUEST, f"more than {MAX_CLAUSES} clauses")
        for clause in clauses:
            check(clause, site)
        meaning = meaning or Meaning()
        self.clauses, self.reading, self._passed = clauses, meaning.reading, meaning.passed
        self._first: State = dict(meaning.first)
        """Each variable's value when this task first knew it."""
        self._chosen = dict(meaning.chosen)
        """The objects meant by "the" or "some" in a clause, which stay meant."""
        self._claims: _Claims = {}
        self.skipped = meaning.skipped

    @property
    def meaning(self) -> Meaning:
        first, chosen = tuple(self._first.items()), tuple(self._chosen.items())
        return Meaning(first, chosen, self._passed, self.reading, skipped=self.skipped)

    def sources(self, condition: Condition) -> tuple[int, ...]:
        """The places of the clauses that ask for a condition."""
        claims = self._claims.get(condition.key, ())
        return tuple(each.clause for each in claims if each.target == condition.target)

    def wanted(self, situation: Situation) -> Wanted:
        tracks = situation.belief.tracks
        self._first |= {k: v for k, v in situation.state.items() if k not in self._first}
        missing, searching = self._apply(situation)

        def is_lost(condition: Condition) -> bool:
            names = *condition.args, str(condition.target)
            return any(name in tracks and tracks[name].lost for name in names)

        def asked(step: int) -> list[Condition]:
            """What is to hold once a step is done."""
            due = {k: [c for c in each if c.step <= step] for k, each in self._claims.items()}
            last = sorted(
                ((k, each[-1]) for k, each in due.items() if each), key=lambda c: c[1].step
            )
            latest = {key[1][0]: claim.step for key, claim in last}
            conditions = [
                Condition(*key, each[-1].target, tolerance=each[-1].tolerance or 0.0)
                for key, each in due.items()
                if each and (each[-1].tolerance is None or each[-1].step == latest[key[1][0]])
            ]
            if any(each <= step for each in searching) or any(map(is_lost, conditions)):
                conditions += [Condition("searched", (name,)) for name in situation.site.regions]
            return conditions

        *steps, last = sorted({clause.step for clause in self.clauses}) or [0]
        stable, final = situation.stable, asked(last)
        milestones: list[tuple[Condition, ...]] = []
        for step in (each for each in steps if each > self._passed):
            milestone = *stable, *(each for each in asked(step) if not is_lost(each))
            if milestones or not all(holds(each, situation.state) for each in milestone):
                milestones.append(milestone)
            else:
                self._passed = step
        conditions = *stable, *self._implied(situation), *(c for c in final if not is_lost(c))
        return Wanted(conditions, tuple(filter(is_lost, final)), missing, tuple(milestones))

    def _apply(self, situation: Situation) -> tuple[tuple[str, ...], set[int]]:
        """Settle the claims. Gives what is missing, and the steps that call for a search."""
        site, self._claims = situation.site, {}
        missing: dict[str, None] = {}
        searching: set[int] = set()
        # "Any mug" chooses last, among those that no other clause has spoken for.
        for index, clause in sorted(
            enumerate(self.clauses), key=lambda c: (c[1].step, c[1].quantifier == "some")
        ):
            if clause.variable == DONE:
                if lacking := self._apply_taught(index, clause, situation):
                    missing |= dict.fromkeys(lacking)
                    searching.add(clause.step)
                continue
            subjects = self._subjects(index, clause, situation)
            open_ended = clause.quantifier == "all" and not is_one(clause.what, site)
            needed = 0 if open_ended else 1 if clause.quantifier == "all" else clause.count
            target = self._target(index, clause, situation)
            absent = [clause.what] * (len(subjects) < needed)
            absent += [str(clause.target)] * (target is None)
            missing |= dict.fromkeys(absent)
            if open_ended or absent:
                searching.add(clause.step)
            # Two of three mugs would be half the job, so none moves until the third is found.
            if target is None or absent:
                continue
            breadth = sum(site.domain.is_a(kind, clause.what) for kind in site.domain.kinds)
            rank = not open_ended, -breadth, len(clause.where)
            claim = _Claim(
                target, index, clause.step, rank, any(p.name == "at" for p in clause.where)
            )
            for subject in (each for each in subjects if each != target):
                self._claim((clause.variable, (subject,)), claim)
        for key, claims in self._claims.items():
            if claims[-1].target == UNDECIDED:
                message = f"no place is given for {key[1][0]}"
                raise Unclear(ErrorCode.UNKNOWN_REGION, message, (claims[-1].clause,), key[1])
        return tuple(missing), searching

    def _apply_taught(self, index: int, clause: Clause, situation: Situation) -> list[str]:
        """Cast a taught task's roles, and claim its goal. Gives the kinds that are missing."""
        task, named = situation.domain.tasks[clause.what], {p.name: p.value for p in clause.where}
        tracks, cast = situation.belief.tracks, {}
        for role in task.roles:
            fit = [
                name
                for name in situation.things[role]
                if named.get(role, name) == name
                and not (
                    name in tracks
                    and tracks[name].lost
                    and tracks[name].last_seen < situation.began
                )
            ]
            cast[role] = (
                fit
                if role in situation.site.regions
                else self._choose((index, role), fit, 1, True, situation)
            )
        if lacking := [role for role, chosen in cast.items() if not chosen]:
            return lacking
        rules = tuple(Rule(then=(formula,)) for formula in task.goal)
        for need in situation.needs(rules, {role: chosen[0] for role, chosen in cast.items()}):
            wish = need.then
            self._claim(
                wish.key,
                _Claim(wish.target, index, clause.step, (True, 0, 0), False, wish.tolerance),
            )
        return []

    def _claim(self, key: Key, claim: _Claim) -> None:
        """The narrower of two clauses wins: "the sugar" over "all the groceries"."""
        claims = self._claims.setdefault(key, [])
        for rival in [c for c in claims if not (claim.has_source and c.step < claim.step)]:
            depth = 3 if rival.step == claim.step else 2
            ours, theirs = claim.rank[:depth], rival.rank[:depth]
            if rival.step == claim.step and ours == theirs and rival.target != claim.target:
                message = f"{spell(*key)} is asked to be both {show(rival.target)}"
                raise Unclear(
                    ErrorCode.AMBIGUOUS_REQUEST,
                    f"{message} and {show(claim.target)}",
                    (rival.clause, claim.clause),
                    key[1],
                )
            if ours < theirs:
                return
            if ours > theirs:
                claims.remove(rival)
        claims.append(claim)
        claims.sort(key=lambda each: each.step)

    def _implied(self, situation: Situation) -> list[Condition]:
        """What the goal's procedures ask for besides, wherever it did not hold to begin with."""
        variables = situation.domain.variables
        asked = dict.fromkeys(each.variable for each in self.clauses if each.variable in variables)
        needs = (need for name in asked for need in situation.needs(variables[name].implies, {}))
        return [need.then for need in needs if not holds(need.then, self._first)]

    def _subjects(self, index: int, clause: Clause, situation: Situation) -> list[str]:
        claims = self._claims
        if clause.what in situation.site.regions:
            return [clause.what]

        def is_a(thing: object, what: object) -> bool:
            return thing == what or situation.has(str(thing), str(what))

        def fits(key: Key, value: Value) -> bool:
            """To begin with, or by an earlier clause: meat that is to be cooked is "cooked"."""
            earlier = [each.target for each in claims.get(key, ()) if each.step < clause.step]
            if key[0] == "at":
                return is_a(earlier[-1] if earlier else self._first.get(key), value)
            return value in (self._first.get(key), *(each.target for each in claims.get(key, ())))

        matches = [
            track.id
            for track in situation.belief.objects
            if is_a(track.id, clause.what)
            and not (track.lost and track.last_seen < situation.began)
            and not any(is_a(track.id, what) for what in clause.excluding)
            and not (track.kind == UNKNOWN and turns_on_kind(clause) and clause.what == ANYTHING)
            and all(fits((each.name, (track.id,)), each.value) for each in clause.where)
        ]
        if clause.quantifier == "all":
            return matches
        # "The cooked one" is the one that was so from the start, if there is one.
        where = [((p.name, (name,)), p.value) for name in matches for p in clause.where]
        later = {key[1][0] for key, value in where if not is_a(self._first.get(key), value)}
        if len(set(matches) - later) >= clause.count:
            matches = [name for name in matches if name not in later]
        if clause.quantifier == "some":
            spoken_for = {key for key, each in claims.items() if each[-1].rank[0]}
            matches = [name for name in matches if (clause.variable, (name,)) not in spoken_for]
            matches.sort(
                key=lambda name: situation.state.get((clause.variable, (name,))) != clause.target
            )
        return self._choose(
            (index, "what"), matches, clause.count, clause.quantifier == "the", situation
        )

    def _target(self, index: int, clause: Clause, situation: Situation) -> Value | None:
        """The clause's target, with a kind of tray replaced by the one tray of that kind."""
        if clause.variable != "at" or clause.target in (UNDECIDED, *situation.site.regions):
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
            raise Unclear(ErrorCode.AMBIGUOUS_REQUEST, message, role[:1], (*chosen, *others))
        self._chosen[role] = tuple((chosen + others)[:count])
        return list(self._chosen[role])
