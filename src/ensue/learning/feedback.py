"""A person's feedback on a taught task, as the revision that it asks for."""

import graphlib
import math
import re
from dataclasses import replace

import numpy as np

from ensue.learning.references import rounded
from ensue.model.files import InputError, fold, unknown
from ensue.model.formulas import Formula, Term
from ensue.model.skills import Rule
from ensue.model.taught import Grip, Revision, TaughtTask
from ensue.state import geometry
from ensue.state.geometry import Array

FORMS = "'2 cm further left', 'within 5 mm' or 'STAGE before STAGE'"
_MOST_MOVE = 0.2
_WAYS = {
    "left": (0, 1, 0),
    "right": (0, -1, 0),
    "away": (1, 0, 0),
    "nearer": (-1, 0, 0),
    "closer": (-1, 0, 0),
    "up": (0, 0, 1),
    "higher": (0, 0, 1),
    "down": (0, 0, -1),
    "lower": (0, 0, -1),
    "deeper": (0, 0, -1),
}
"""As the robot sees it."""
_LENGTH = r"(?P<number>\d+(?:[.,]\d{1,2})?) ?(?P<unit>[cm])(?:m|(?:ent|ill)imet(?:re|er)s?)"
_MOVE = re.compile(rf"{_LENGTH} (?:further |farther |more )?(?:to the )?(?P<way>{'|'.join(_WAYS)})")
_TOLERANCE = re.compile(rf"(?:within|(?:a )?tolerance(?: of)?) {_LENGTH}")
_ORDER = re.compile(r"(?P<one>.+) (?P<order>before|after) (?P<other>.+)")


def revised(task: TaughtTask, feedback: str, stage: str | None = None) -> TaughtTask:
    """Unless a stage is named, the feedback is for the only one that brings an object somewhere."""
    text = " ".join(feedback[:200].casefold().split()).rstrip(".!")
    if found := _MOVE.fullmatch(text):
        task = _moved(task, _stage(task, stage), np.multiply(_WAYS[found["way"]], _metres(found)))
    elif found := _TOLERANCE.fullmatch(text):
        task = _within(task, _stage(task, stage), _metres(found))
    elif found := _ORDER.fullmatch(text):
        pair = _stage(task, found["one"]), _stage(task, found["other"])
        task = _ordered(task, *(pair if found["order"] == "before" else pair[::-1]))
    else:
        raise InputError(f"cannot read the feedback {feedback[:80]!r}; write it like {FORMS}")
    why = f"{fold(stage)}: {text}" if stage else text
    return task.model_copy(update={"revision": Revision(by="person", why=why)})


def _metres(found: re.Match[str]) -> float:
    length = float(found["number"].replace(",", ".")) / (100 if found["unit"] == "c" else 1000)
    if not 0 < length <= _MOST_MOVE:
        raise InputError(
            f"{found[0]!r}: give more than nothing, and at most {100 * _MOST_MOVE:g} cm"
        )
    return length


def _stage(task: TaughtTask, name: str | None) -> str:
    if name and fold(name) not in task.stages:
        raise InputError(unknown("stage", name, task.stages))
    moving = [key for key, each in task.stages.items() if each.motion.verb != "grasp"]
    if not name and len(moving) != 1:
        raise InputError(f"say which stage that is for: {', '.join(task.stages)}")
    return fold(name or moving[0])


def _moved(task: TaughtTask, stage: str, way: Array) -> TaughtTask:
    """What is aimed for moves with the motion, or it would never be verified again."""
    motion = task.stages[stage].motion
    variable = task.variables[motion.variable]

    def moved(point: tuple[float, ...], frame: str) -> tuple[float, ...]:
        heading = math.radians(task.marks[frame].heading) if frame in task.marks else 0.0
        return rounded(point + geometry.apply(geometry.pose(yaw=-heading), way))

    def varied(**keys: object) -> TaughtTask:
        variables = task.variables | {motion.variable: variable.model_copy(update=keys)}
        return task.model_copy(update={"variables": variables})

    if not isinstance(variable, Grip) and motion.aim:
        if motion.verb == "carry" or "xyz"[int(np.abs(way).argmax())] in variable.axes:
            task = varied(target=moved(variable.target, variable.frame))
            return task.with_motion(stage, aim=moved(motion.aim, variable.frame))
    elif isinstance(variable, Grip):
        task = varied(held_at=moved(variable.held_at, variable.of))
    if not motion.hand:
        raise InputError(f"{stage} was not shown to move its object that way")
    hand = motion.hand.model_copy(update={"at": moved(motion.hand.at, variable.of)})
    return task.with_motion(stage, hand=hand)


def _within(task: TaughtTask, stage: str, tolerance: float) -> TaughtTask:
    name = task.stages[stage].motion.variable
    if isinstance(variable := task.variables[name], Grip):
        grip = variable.model_copy(update={"within": tolerance})
        return task.model_copy(update={"variables": task.variables | {name: grip}})

    def changed(formulas: tuple[Formula, ...]) -> tuple[Formula, ...]:
        margin = round(100 * tolerance, 2)
        return tuple(
            replace(f, tolerance=margin) if f.variable.name == name else f for f in formulas
        )

    for key, each in task.stages.items():
        for part in ("needs", "holds", "effects"):
            rules = (
                rule.model_copy(update={"then": changed(rule.then)}) for rule in getattr(each, part)
            )
            task = task.with_stage(key, **{part: tuple(rules)})
    return task.model_copy(update={"goal": changed(task.goal)})


def _ordered(task: TaughtTask, first: str, second: str) -> TaughtTask:
    """Either stage stands for its whole step: a grasp with what follows it."""
    earlier, later = _step(task, first), _step(task, second)
    if earlier == later:
        raise InputError(f"{first} and {second} are one step, whose order is fixed")
    made, awaited = (task.stages[step[-1]].motion.variable for step in (earlier, later))
    for key, part in ((key, part) for key in earlier for part in ("needs", "holds")):
        kept = (rule for rule in getattr(task.stages[key], part) if not _is_about(rule, awaited))
        task = task.with_stage(key, **{part: tuple(kept)})
    provider, waiting = task.stages[earlier[-1]], task.stages[later[0]]
    needs = [rule for rule in waiting.needs if not _is_about(rule, made)]
    args, names = dict(waiting.args), {role: name for name, role in waiting.args.items()}
    shared = tuple(names.get(role, role) for role in task.roles_of(made))
    args |= dict(zip(shared, task.roles_of(made), strict=True))
    needs += [Rule(then=(replace(f, variable=Term(made, shared)),)) for f in provider.proofs]
    task = task.with_stage(later[0], args=args, needs=tuple(needs))
    try:
        order = list(graphlib.TopologicalSorter(task.providers).static_order())
    except graphlib.CycleError as error:
        raise InputError(f"then each would wait for the next: {', '.join(error.args[1])}") from None
    return task.model_copy(update={"stages": {key: task.stages[key] for key in order}})


def _is_about(rule: Rule, variable: str) -> bool:
    return any(formula.variable.name == variable for formula in rule.then)


def _step(task: TaughtTask, stage: str) -> list[str]:
    for name, providers in task.providers.items():
        for grasp in (each for each in providers if task.stages[each].motion.verb == "grasp"):
            if stage in (grasp, name):
                return [grasp, name]
    return [stage]
