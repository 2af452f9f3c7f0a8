"""What a request would come to, with nothing moved."""

from dataclasses import dataclass, field

from ensue.bench.in_mujoco import Simulation
from ensue.state.calls import ToolCall
from ensue.state.events import Event
from ensue.state.task import Result, Task


@dataclass(frozen=True)
class Preview:
    result: Result
    events: tuple[Event, ...]
    moves: dict[str, str] = field(default_factory=dict)
    """Each visible object that would end elsewhere, by its name in the scene."""
    stages: tuple[ToolCall, ...] = ()


def preview(simulation: Simulation, task: Task) -> Preview:
    """For a task that is ``plan_only``, or answers one."""
    run, events = simulation.begin(task), list[Event]()
    while not run.result:
        events += simulation.step()
    if not run.graph:
        return Preview(run.result, tuple(events))
    names, tracks = simulation.referee.names, simulation.agent.belief.tracks
    ends = {name: str(run.graph.final["at", (name,)]) for name in tracks}
    moves = {
        names.get(name, name): tracks[end].kind if end in tracks else end
        for name, end in ends.items()
        if end != tracks[name].region
    }
    return Preview(run.result, tuple(events), moves, run.graph.stages)
