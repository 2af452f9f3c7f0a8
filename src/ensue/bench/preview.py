"""What a request would come to, with nothing moved."""

from dataclasses import dataclass, field

from ensue.bench.in_mujoco import Simulation
from ensue.bench.trial import Answer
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


def preview(simulation: Simulation, task: Task, answer: Answer = lambda _: "") -> Preview:
    """For a task that is ``plan_only``, or answers one."""
    record, run = simulation.run(task, answer=answer), simulation.agent.run
    if not (run and run.graph):
        return Preview(record.result, record.events)
    names, tracks = simulation.referee.names, simulation.agent.belief.tracks
    ends = {name: str(run.graph.final["at", (name,)]) for name in tracks}
    moves = {
        names.get(name, name): tracks[end].kind if end in tracks else end
        for name, end in ends.items()
        if end != tracks[name].region
    }
    return Preview(record.result, record.events, moves, run.graph.stages)
