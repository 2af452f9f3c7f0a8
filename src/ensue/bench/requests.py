"""Scores the reading of requests: each is planned for in its scene, and compared with its label."""

import contextlib
import time
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, Self

import numpy as np
from pydantic import Field, model_validator

from ensue.bench.in_mujoco import Simulation
from ensue.bench.preview import preview
from ensue.bench.statistics import Figure, share
from ensue.bench.trial import Trial
from ensue.model import files
from ensue.model.files import Entry, Format, Name
from ensue.model.profiles import Profile
from ensue.planning.situation import Situation
from ensue.state.task import ErrorCode, Task, TaskError

BUILT_IN = files.DATA / "requests" / "requests.yaml"


class Labelled(Entry):
    scene: str
    say: str
    moves: dict[str, Name | tuple[Name, ...]] | None = None
    """Where each object goes, by its name. Or by its kind, with a list, where any will do."""
    ask: bool = False

    @model_validator(mode="after")
    def _has_one_label(self) -> Self:
        if self.ask == (self.moves is not None):
            raise ValueError("give either 'moves' or 'ask: true'")
        return self


class RequestsFile(Entry):
    format: Format = "1"
    requests: tuple[Labelled, ...] = Field(min_length=1)


@dataclass(frozen=True)
class Scored:
    say: str
    verdict: Literal["right", "asked", "wrong"]
    """A question is right only where the label calls for one. A search for what is not in sight,
    in place of such a question, counts as asked."""
    outcome: str
    reading_s: float


def score(path: Path, seed: int) -> Iterator[Scored]:
    requests = files.validate(RequestsFile, files.read(path), path).requests
    scenes = {each.scene: files.locate("scene", each.scene, path) for each in requests}
    for name, scene in scenes.items():
        with Simulation(Trial(str(scene), seed)) as simulation:
            yield from (_score(each, simulation) for each in requests if each.scene == name)


def _score(labelled: Labelled, simulation: Simulation) -> Scored:
    seen = preview(simulation, Task(labelled.say, plan_only=True))
    executive = simulation.agent.executive
    situation, began = Situation(executive.site, simulation.agent.belief), time.perf_counter()
    with contextlib.suppress(TaskError):
        executive.reader.read(labelled.say, situation, Profile())
    seconds, result = time.perf_counter() - began, seen.result
    if result.error_code is ErrorCode.NEEDS_ANSWER:
        return Scored(labelled.say, "right" if labelled.ask else "asked", result.message, seconds)
    is_search = not seen.moves and any(call.name == "look" for call in seen.stages)
    if is_search and labelled.ask:
        return Scored(labelled.say, "asked", "searches, and moves nothing", seconds)
    if result.error_code or labelled.moves is None:
        return Scored(labelled.say, "wrong", f"{result.message} {seen.moves}", seconds)
    kinds = {each.name: each.kind for each in simulation.scene.objects}
    moved = Counter((n if n in labelled.moves else kinds[n], to) for n, to in seen.moves.items())
    wanted = Counter(
        (name, place)
        for name, places in labelled.moves.items()
        for place in ([places] if isinstance(places, str) else places)
    )
    return Scored(labelled.say, "right" if moved == wanted else "wrong", str(seen.moves), seconds)


def figures(scored: list[Scored]) -> dict[str, Figure]:
    rates = {v: share([e.verdict == v for e in scored]) for v in ("right", "asked", "wrong")}
    median, p95 = 1000 * np.percentile([each.reading_s for each in scored], [50, 95])
    return rates | {"read_median_ms": Figure(float(median)), "read_p95_ms": Figure(float(p95))}
