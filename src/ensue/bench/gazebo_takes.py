"""Records the scripted demonstrator in Gazebo, from the topics of a live graph."""

import json
import tempfile
from pathlib import Path

from ensue.bench.in_gazebo import live_graph
from ensue.learning.soundness import LONGEST
from ensue.model.robot import Robot
from ensue.perception.segmenters import offer
from ensue.ros import graph
from ensue.ros.cue import Cue
from ensue.ros.take_recorder import TakeRecorder
from ensue.ros.transforms import Transforms
from ensue.sim.judge import Judgement
from ensue.state.task import ErrorCode, TaskError

_STARTUP_TIME = 120.0
_SLOWEST = 5
"""Real seconds that a simulated one may take."""


class _Demonstration(graph.Process):
    @property
    def module(self) -> str:
        return "ensue.sim.gazebo.demonstration"


def record_take(
    path: Path, scene: str, robot: Robot, seed: int, segmenter: str, logs: Path, **simulator: str
) -> Judgement | None:
    """Beside the simulator only the navigation node runs, which localises the base."""
    with tempfile.TemporaryDirectory(prefix="ensue-") as scratch:
        verdict, choices = Path(scratch, "truth.json"), graph.Choices(segmenter)
        world, *nodes = graph.simulation(
            scene, Path(scratch), seed, choices, verdict=str(verdict), **simulator
        )
        processes = [each for each in nodes if each.name == "navigation"]
        with live_graph([_Demonstration(world.name, world.parameters), *processes], logs) as live:
            node = live.client.node
            recorder, cue = TakeRecorder(node, robot, offer(segmenter).reads), Cue(node)
            transforms, frames = Transforms(node, robot.topics), (robot.map_frame, robot.root)

            def lacking() -> list[str]:
                return recorder.lacking() + ["localisation"] * (transforms.lookup(*frames) is None)

            if not live.wait(lambda: not lacking(), _STARTUP_TIME):
                cause = f"after {_STARTUP_TIME:g} s, still waiting for {', '.join(lacking())}"
                raise TaskError(ErrorCode.NOT_READY, cause)
            with recorder.into(path):
                cue.give()
                live.wait(lambda: cue.done, _SLOWEST * LONGEST)
        return Judgement(**json.loads(verdict.read_text())["truth"]) if verdict.exists() else None
