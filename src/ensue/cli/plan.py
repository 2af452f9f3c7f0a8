"""``ensue plan``: the goal and the first plan, from what the robot sees where it starts."""

import argparse

from ensue.bench.in_mujoco import Simulation
from ensue.bench.trial import Trial
from ensue.cli.common import Outcome, say
from ensue.state.events import Kind
from ensue.state.task import Task


def main(options: argparse.Namespace) -> Outcome:
    with Simulation(Trial(options.scene, options.seed)) as simulation:
        request = simulation.scene.request if options.request is None else options.request
        run, goal = simulation.begin(Task(request, plan_only=True)), []
        while not run.result:
            goal += [
                c
                for event in simulation.step()
                if event.kind is Kind.PLAN
                for c in event.conditions
            ]
        names, tracks = simulation.referee.names, simulation.agent.belief.tracks
    if not run.graph:
        say(f"{run.result.error_code.name}: {run.result.message}", "red")
        return False, {"moves": {}, "actions": [], "question": run.result.message}
    ends = {name: str(run.graph.final["at", (name,)]) for name in tracks}
    moves = {
        names[name]: tracks[end].kind if end in tracks else end
        for name, end in ends.items()
        if end != tracks[name].region
    }
    say("Goal:", "bold")
    say("\n".join(f"  {condition}" for condition in goal))
    say("Plan:", "bold")
    say(
        "\n".join(f"{n:4}. {call}" for n, call in enumerate(run.graph.stages, 1))
        or "  nothing to do"
    )
    actions = [
        {"tool": c.name, "args": [names.get(arg, arg) for arg in c.args]} for c in run.graph.stages
    ]
    return True, {"moves": moves, "actions": actions, "question": None}
