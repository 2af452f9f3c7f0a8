"""From takes to a task: each step becomes stages, declared as any skill is."""

import itertools
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

from safetensors.numpy import save

from ensue.learning import aligning
from ensue.learning.references import rounded
from ensue.learning.steps import Step
from ensue.learning.take import Take
from ensue.learning.watching import Act, watch
from ensue.model import files
from ensue.model.files import InputError
from ensue.model.repertoire import weights_file
from ensue.model.robot import Robot
from ensue.model.site import Site
from ensue.model.taught import Grip, Mark, Offset, Revision, TaughtTask

_SLIP = "not slippage_detected"


@dataclass(frozen=True)
class Learnt:
    task: TaughtTask
    weights: dict[str, bytes]
    """Each policy's file, by its name."""
    acts: dict[str, list[Act]]
    """What was seen in each take that was used."""
    aside: list[str]
    """Each of the others, with why it was not."""


def teach(
    name: str,
    takes: Sequence[Take],
    robot: Robot,
    site: Site,
    segmenter: str,
    tell: Callable[[str], None] = lambda _: None,
    unread: Sequence[str] = (),
) -> Learnt:
    """``unread`` says what is wrong with each further demonstration that gave no take."""
    if (given := len(takes) + len(unread)) < aligning.LEAST_TAKES:
        sources = ", ".join([*(take.source for take in takes), *unread])
        least = f"at least {aligning.LEAST_TAKES} are needed, and five are usual"
        raise InputError(f"{sources}: {given} demonstration(s), but {least}")
    seen, aside = dict[str, list[Act]](), list(unread)
    for take in takes:
        try:
            seen[take.source] = watch(take, robot, site, segmenter)
            tell(f"{take.source}: {', then '.join(map(str, seen[take.source]))}")
        except InputError as error:
            aside.append(str(error))
    return learn(name, seen, aside, site)


def learn(name: str, seen: dict[str, list[Act]], aside: list[str], site: Site) -> Learnt:
    """The site's domain has the other taught tasks, whose variables keep their names."""
    given, odd = len(seen) + len(aside), aligning.odd_ones(seen) if seen else {}
    while True:
        aside = [*aside, *(f"{source}: {why}" for source, why in odd.items())]
        aligning.check_enough(given, aside)
        seen = {source: acts for source, acts in seen.items() if source not in odd}
        columns, earlier = aligning.aligned(list(seen.values()))
        steps = list(map(Step, columns))
        if not (odd := _misses(steps)):
            break
    domain = site.domain
    others = (each for key, task in domain.tasks.items() if key != name for each in task.variables)
    draft = _Draft(name, {*others, *domain.variables, *domain.properties})
    for step, before in zip(steps, earlier, strict=True):
        draft.add(step, before)
    content = draft.content() | {"revision": Revision(why=f"{len(seen)} demonstrations")}
    return Learnt(files.validate(TaughtTask, content, name), draft.weights, seen, aside)


def _misses(steps: Iterable[Step]) -> dict[str, str]:
    """The first take that leaves an object far from where the others do."""
    for step in steps:
        objects = {
            (act.source, act.thing)
            for other in steps
            if other.kind == step.kind
            for act in other.acts
        }
        if len(objects) > len(step.acts):
            source = step.acts[0].source
            raise InputError(
                f"{source}: it handles two of the kind {step.kind}, and a task can only one"
            )
        if (odd := step.reference.odd) is not None:
            where = f"against the {step.reference.role}"
            return {
                step.acts[
                    odd
                ].source: f"it leaves the {step.kind} elsewhere than the others, {where}"
            }
    return {}


def _unique(stem: str, taken: Collection[str], ending: str = "") -> str:
    names = (f"{stem}{ending}" if n == 1 else f"{stem}_{n}{ending}" for n in itertools.count(1))
    return next(name for name in names if name not in taken)


@dataclass
class _Draft:
    name: str
    taken: set[str]
    marks: dict[str, Mark] = field(default_factory=dict)
    variables: dict[str, Grip | Offset] = field(default_factory=dict)
    stages: dict[str, dict[str, Any]] = field(default_factory=dict)
    weights: dict[str, bytes] = field(default_factory=dict)
    done: list[tuple[Step, str]] = field(default_factory=list)
    """Each step so far, and what it has brought about."""

    def content(self) -> dict[str, Any]:
        goal = [effect for _, effect in self._standing(range(len(self.done)))]
        return {
            "variables": self.variables,
            "stages": self.stages,
            "goal": goal,
            "marks": self.marks,
        }

    def _standing(self, indices: Iterable[int]) -> list[tuple[Step, str]]:
        """What some steps leave behind: for each object, what the last of them did with it."""
        return list({self.done[n][0].kind: self.done[n] for n in sorted(indices)}.values())

    def _mark(self, mark: Mark) -> str:
        self.marks[name := _unique(mark.kind, self.marks)] = mark
        return name

    def _variable(self, stem: str, variable: Grip | Offset, ending: str = "") -> str:
        self.variables[name := _unique(stem, {*self.taken, *self.variables}, ending)] = variable
        return name

    def _stage(
        self, step: Step, motion: dict[str, Any], roles: Iterable[str], **parts: Any
    ) -> None:
        name = _unique(f"{motion['verb']}_{step.kind}", self.stages)
        self.stages[name] = {"args": {role: role for role in roles}, **parts, "motion": motion}

    def add(self, step: Step, before: Collection[int]) -> None:
        thing, reference, own = step.kind, step.reference, self._mark(step.mark)
        offset = Offset(
            point=rounded(reference.point),
            of=own,
            target=rounded(step.target),
            frame=self._mark(reference.mark) if reference.mark else reference.role,
            axes="".join(itertools.compress("xyz", step.changing)),
        )
        standing = self._standing(before)
        earlier = [effect for _, effect in standing]
        others = [role for each, _ in standing for role in (each.kind, each.reference.role)]
        roles, region = [thing, reference.role, *others], step.region
        reach = ["held = nothing", "near(place)", "open(place)", f"located({thing})"]
        grasped = self._grasp(step, own, [thing, *others], reach + earlier)
        variable = self._variable(f"{step.part}_offset", offset, "_cm")
        effect = f"{variable}({thing}, {reference.role}) = 0 ± {100 * step.tolerance:.1f}"
        motion = step.motion() | {"variable": variable} | self._policy(step)
        effects = [effect, *([f"at({thing}) = {region}"] if region else [])]
        if not grasped:
            self._stage(
                step, motion, roles, given={"place": thing}, needs=reach + earlier, effects=effects
            )
        else:
            there = "place" if reference.mark else reference.role
            is_carried = step.verb == "carry"
            self._stage(
                step,
                motion,
                roles,
                given={"place": reference.role} if is_carried and reference.mark else {},
                needs=[f"held = {thing}", grasped, *[f"near({there})"] * is_carried],
                holds=[_SLIP, *(kept for each, kept in standing if each.kind != thing)],
                effects=[*effects, "held = nothing", f"not {grasped}"],
            )
        self.done.append((step, effect))

    def _grasp(self, step: Step, mark: str, roles: list[str], needs: list[str]) -> str | None:
        if step.verb == "push":
            return None
        thing = step.kind
        variable = self._variable(f"{thing}_grasped", Grip(held_at=step.hand.at, of=mark))
        motion = {"verb": "grasp", "variable": variable} | step.approach()
        effects = [f"held = {thing}", grasped := f"{variable}({thing})", _SLIP]
        self._stage(step, motion, roles, given={"place": thing}, needs=needs, effects=effects)
        return grasped

    def _policy(self, step: Step) -> dict[str, str]:
        if step.verb == "carry":
            return {}
        from ensue.learning.cloning import clone  # A task in free space needs no PyTorch.

        content = save(clone(step.contacts, step.changing))
        self.weights[file := weights_file(self.name, content)] = content
        return {"policy": file}
