"""How a taught stage is run: by rule or by policy, and with what amendment after a fault.

An amendment is tried as parameters of the call, and becomes a revision only once it is verified.
"""

import math
from dataclasses import dataclass

import numpy as np

from ensue.executive.context import Context, StageError
from ensue.model.files import InputError
from ensue.model.repertoire import Repertoire
from ensue.model.taught import MOST_SHIFT, Amendment, Motion, Offset, Revision, TaughtTask
from ensue.perception.marks import Gauge
from ensue.state.calls import Fault, ToolCall
from ensue.state.events import Kind
from ensue.state.geometry import Array
from ensue.state.variables import Value
from ensue.tools.amendments import as_parameters, from_parameters
from ensue.tools.lesson import POLICY, RULE

UNTRIED = "untried"
"""The parameter of a call that has never been verified on this real robot."""
_OWN_FAULTS = (
    Fault.EFFECT_UNSEEN,
    Fault.SLIPPED,
    Fault.INVARIANT_BROKEN,
    Fault.RESISTED,
    Fault.TIMEOUT,
    Fault.BAD_CALL,
)
"""These count against the way in which a stage was done."""


@dataclass(frozen=True)
class _Trial:
    amended: Amendment
    why: str
    misses: int = 0
    """How many misses in a row it answers."""


class Practice:
    def __init__(self, context: Context) -> None:
        self._context, self._journal = context, context.memory.journal
        self._trials: dict[str, _Trial] = {}
        self._ways: dict[str, str] = {}
        self._kept: dict[str, Amendment] = {}
        """The revisions made during this task, which began with the tasks as they were before."""

    @property
    def _repertoire(self) -> Repertoire:
        assert self._context.repertoire
        return self._context.repertoire

    def _stage(self, call: ToolCall) -> tuple[str, str, TaughtTask, Motion] | None:
        name, _, stage = call.name.partition(".")
        task = self._context.site.domain.tasks.get(name)
        return (name, stage, task, task.stages[stage].motion) if task and stage else None

    def _amended(self, call: ToolCall, motion: Motion) -> Amendment:
        trial = self._trials.get(call.name)
        return trial.amended if trial else self._kept.get(call.name, motion.amended)

    def _record(self, call: ToolCall, motion: Motion) -> tuple[str, dict[str, tuple[int, int]]]:
        """Any change to a motion makes it a new tool, with a record of its own."""
        tool = f"{call.name} {motion.version} {self._amended(call, motion)}".strip()
        return tool, self._journal.edges(tool, Fault.NONE)

    def parameters(self, call: ToolCall) -> dict[str, Value]:
        """Of the call that is about to be made; none for a skill that was not taught."""
        if not (found := self._stage(call)):
            return {}
        name, stage, _, motion = found
        self._hear_proposal(call, motion)
        _, record = self._record(call, motion)

        def chance(way: str) -> float:
            tried, worked = record.get(way, (0, 0))
            return (worked + 1) / (tried + 2)

        way = self._context.settings.way or max((POLICY, RULE), key=chance)
        self._ways[call.name] = way = RULE if way == POLICY and not motion.policy else way
        changed = as_parameters(self._amended(call, motion))
        is_tried = self._repertoire.simulated or record.get(way, (0, 0))[1]
        parameters: dict[str, Value] = {
            "task": name,
            "stage": stage,
            "verb": motion.verb,
            "version": motion.version,
            "by": way,
            **changed,
        }
        return parameters if is_tried else parameters | {UNTRIED: True}

    def _hear_proposal(self, call: ToolCall, motion: Motion) -> None:
        """A tool that the arm could not follow may have said how it could."""
        for event in reversed(self._context.story()):
            if event.action.name == call.name and event.kind is Kind.STAGE_STARTED:
                return
            if event.action.name == call.name and event.source != "planner":
                amended = from_parameters(event.action, motion.amended)
                self._trials[call.name] = _Trial(amended, event.message)
                return

    def _miss(self, call: ToolCall, task: TaughtTask, motion: Motion) -> Array | None:
        """From the target to where the object has been seen, in the reference's frame."""
        belief, offset = self._context.belief, task.variables[motion.variable]
        if not isinstance(offset, Offset) or (motion.variable, call.args[:2]) not in belief.values:
            return None
        site = self._context.site.shifted(belief.shifts)
        return Gauge(task, site, belief.tracks).error(offset, call.args)

    def failed(self, call: ToolCall, error: StageError) -> None:
        """Only a miss that was seen after an undisturbed motion is answered: never a collision."""
        if not (found := self._stage(call)) or call.name not in self._ways:
            return
        _, _, task, motion = found
        if error.code in _OWN_FAULTS:
            self._count(call, motion, worked=False)
        del self._ways[call.name]
        missed = [each.name for each in error.conditions] == [motion.variable]
        miss = (
            self._miss(call, task, motion) if error.code is Fault.EFFECT_UNSEEN and missed else None
        )
        if miss is not None and math.hypot(*miss) <= MOST_SHIFT:
            # Each miss has chance in it too, so the shift is the mean of what each one asks for.
            misses = 1 + (self._trials[call.name].misses if call.name in self._trials else 0)
            x, y, z = np.round(-miss / misses, 4).tolist()
            amended = self._amended(call, motion) + (change := Amendment(shift=(x, y, z)))
            if amended.is_small:
                why = f"{call.name} missed by {100 * math.hypot(*miss):.1f} cm"
                self._trials[call.name] = _Trial(amended, why, misses)
                self._context.emit(Kind.RECOVERY, f"{why}: {change}", action=call, code=error.code)
                return
        if error.code in (Fault.RESISTED, Fault.EFFECT_UNSEEN, Fault.GRASP_MISSED):
            self._trials.pop(call.name, None)

    def succeeded(self, call: ToolCall) -> None:
        if not (found := self._stage(call)) or call.name not in self._ways:
            return
        name, stage, task, motion = found
        self._count(call, motion, worked=True)
        del self._ways[call.name]
        if not (trial := self._trials.pop(call.name, None)):
            return
        # A miss that was chance is not cured by a shift: the next one is as large, the other way.
        miss, before = self._miss(call, task, motion), self._amended(call, motion)
        shift = math.dist(trial.amended.shift, before.shift)
        if trial.misses and (miss is None or math.hypot(*miss) > shift / 2):
            return
        self._keep(call, name, stage, motion, trial)

    def _count(self, call: ToolCall, motion: Motion, worked: bool) -> None:
        tool, _ = self._record(call, motion)
        self._journal.count(tool, Fault.NONE, self._ways[call.name], worked)

    def _keep(self, call: ToolCall, name: str, stage: str, motion: Motion, trial: _Trial) -> None:
        def amend(task: TaughtTask) -> TaughtTask:
            tried = motion.model_copy(update={"amended": self._amended(call, motion)})
            if stage not in task.stages or task.stages[stage].motion != tried:
                raise InputError(f"{name} has been changed meanwhile")
            revision = Revision(by="repair", why=trial.why)
            return task.with_motion(stage, amended=trial.amended).model_copy(
                update={"revision": revision}
            )

        try:
            number = self._repertoire.revise(name, amend).revision.number
            message = f"{call.name} is to {trial.amended} from now on: revision {number} of {name}"
        except InputError as error:
            message = f"{call.name} worked as amended, but that cannot be kept: {error}"
        self._kept[call.name] = trial.amended
        self._context.emit(Kind.RECOVERY, message, action=call)
