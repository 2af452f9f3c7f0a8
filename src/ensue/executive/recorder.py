"""Adds to the journal what a report needs besides the events: plans, variables and key frames."""

import logging
import math
import shutil
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, replace
from datetime import datetime
from pathlib import Path

from ensue.executive.archive import QUOTA_MB, Adopted, Archive
from ensue.executive.executive import Executive, TaskRun
from ensue.executive.strangers import as_named
from ensue.perception.key_frames import KeyFrame
from ensue.planning.graph import TaskGraph, analyse
from ensue.planning.operators import holds
from ensue.planning.situation import Situation
from ensue.state.belief import Belief
from ensue.state.events import Event, Kind
from ensue.state.variables import Condition, Key, Variable

_SAMPLING = 0.25
_BETWEEN_EVENTS = 2.0
"""Seconds between looks at the variables, and between key frames, while nothing happens."""
_LEAST_APART = 0.3
_SPARE_BYTES = 100_000_000
"""With less free on the disk, no frames are kept: the room is left for the events."""

Cameras = Mapping[str, Callable[[], KeyFrame | None]]
"""For each camera, what gives its newest frame."""


def started() -> dict[str, str]:
    """An entry for a configuration: the local time. It is for the wiring, which may read clocks."""
    return {"started": datetime.now().astimezone().isoformat(" ", "seconds")}


def file_texts(**paths: Path) -> dict[str, str]:
    """Entries for a configuration. A file may well have been edited by the time of a report."""
    return {
        f"{what} file": f"# {path.name}\n{path.read_text('utf-8-sig', 'replace')}"
        for what, path in paths.items()
    }


class Recorder:
    """A task works without its report, so errors are logged and end only the recording."""

    def __init__(
        self,
        executive: Executive,
        cameras: Cameras,
        configuration: Callable[[], dict[str, str]],
        quota_mb: float = QUOTA_MB,
    ) -> None:
        self._executive, self._archive = executive, Archive(executive.memory.journal)
        self._cameras, self._configuration = cameras, configuration
        self._quota = round(quota_mb * 1e6)
        self._run: TaskRun | None = None
        self._failed: TaskRun | None = None

    def follow(self, run: TaskRun, events: Sequence[Event], now: float, belief: Belief) -> None:
        """Call it after each step of a task, with that step's inputs and events."""
        if run is self._failed:
            return
        try:
            if run is not self._run:
                if run.result or self._archive.journal.unfinished() != run.id:
                    return  # It was refused, or is only being planned.
                self._begin(run)
            self._note(run, events, now, belief)
        except Exception:
            self._failed = run
            logging.getLogger(__name__).exception("task %s is not recorded any further", run.id)

    def _begin(self, run: TaskRun) -> None:
        self._run, self._sampled = run, -math.inf
        self._graph: TaskGraph | None = None
        self._goal: tuple[Condition, ...] = ()
        self._known: dict[Key, Variable] = {}
        self._taken = dict.fromkeys(self._cameras, -math.inf)
        self._due = dict(self._taken)
        """For each camera: the first frame taken at or after this time is to be kept."""
        executive, repertoire = self._executive, self._executive.repertoire
        self._site = repertoire.taught(executive.site) if repertoire else executive.site
        settings = {name: str(value) for name, value in asdict(executive.settings).items()}
        self._archive.describe(run.id, self._configuration() | settings)

    def _situation(self, belief: Belief) -> Situation:
        history = self._executive.memory.history
        return Situation(self._site, as_named(belief, history), history)

    def _note(self, run: TaskRun, events: Sequence[Event], now: float, belief: Belief) -> None:
        self._goal = next((e.conditions for e in events[::-1] if e.kind is Kind.PLAN), self._goal)
        if run.graph and run.graph is not self._graph:
            self._graph = graph = run.graph
            goal = [each for each in self._goal if holds(each, graph.final)]
            linked = analyse(self._situation(belief), graph.stages, goal)
            links = linked.links if isinstance(linked, TaskGraph) else graph.links
            self._archive.add_plan(run.id, Adopted(now, graph.stages, links))
        if events or run.result or now >= self._sampled + _SAMPLING:
            self._sampled = now
            if changed := self._changes(self._situation(belief)):
                self._archive.add_changes(run.id, now, changed)
        for camera in self._cameras:
            if events:
                soonest = max(min(e.stamp for e in events), self._taken[camera] + _LEAST_APART)
                self._due[camera] = min(self._due[camera], soonest)
            if run.result or now >= self._due[camera]:
                self._film(run, camera, belief)
        if run.result:
            self._archive.trim(self._quota, run.id)

    def _changes(self, situation: Situation) -> list[Variable]:
        """Of the observed variables and the remembered ones. Any that has gone is unknown."""
        known = self._known
        present = {key: replace(each, value=None) for key, each in known.items()}
        present |= {key: Variable(*key, value) for key, value in situation.state.items()}
        present |= {each.key: each for each in situation.belief.variables}
        self._known = present
        return [v for key, v in present.items() if key not in known or known[key].value != v.value]

    def _film(self, run: TaskRun, camera: str, belief: Belief) -> None:
        frame = self._cameras[camera]()
        if frame is None or frame.stamp <= self._taken[camera]:
            return
        if frame.stamp < self._due[camera] and not run.result:
            return
        self._taken[camera], self._due[camera] = frame.stamp, frame.stamp + _BETWEEN_EVENTS
        path = self._archive.journal.path
        if path and shutil.disk_usage(path.parent).free > _SPARE_BYTES:
            marks = frame.marks(belief.objects)
            self._archive.add_frame(run.id, frame, marks, self._quota)
