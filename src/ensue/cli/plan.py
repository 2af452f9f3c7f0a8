"""``ensue plan``: the goal and the first plan, from what the robot sees where it starts."""

import argparse

from ensue.bench.in_mujoco import Simulation
from ensue.bench.preview import preview
from ensue.bench.trial import Trial
from ensue.cli.common import Outcome, answerer, say
from ensue.cli.models import with_model
from ensue.state.events import Kind
from ensue.state.task import ErrorCode, Task


def main(options: argparse.Namespace) -> Outcome:
    trial, answer = Trial(options.scene, options.seed, user=options.user), answerer(options)

    def ask(question: str) -> str:
        say(question, "bold cyan")
        return answer(question)

    with Simulation(with_model(trial, options)) as simulation:
        request = simulation.scene.request if options.request is None else options.request
        seen = preview(simulation, Task(request, user=options.user, plan_only=True), ask)
        names = simulation.referee.names
    if seen.result.error_code:
        if seen.result.error_code is not ErrorCode.NEEDS_ANSWER:
            say(f"{seen.result.error_code.name}: {seen.result.message}", "red")
        return False, {"moves": {}, "actions": [], "question": seen.result.message}
    for event in seen.events:
        if event.kind is Kind.CHOICE:
            say(event.message)
        elif event.kind is Kind.PLAN:
            say("Goal:", "bold")
            say("\n".join(f"  {condition}" for condition in event.conditions))
    say("Plan:", "bold")
    say("\n".join(f"{n:4}. {call}" for n, call in enumerate(seen.stages, 1)) or "  nothing to do")
    actions = [{"tool": c.name, "args": [names.get(a, a) for a in c.args]} for c in seen.stages]
    return True, {"moves": seen.moves, "actions": actions, "question": None}
