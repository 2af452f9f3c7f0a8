"""Cluttered placement: the tools move a thing on a crowded table, with and without the model."""

import contextlib
from dataclasses import dataclass

from ensue.bench.in_mujoco import TICK
from ensue.bench.world_model import clutter
from ensue.bench.world_model.clutter import TABLE, USUAL, Clutter, Conditions
from ensue.bench.world_model.rig import look, sighted
from ensue.local.agent import Agent
from ensue.planning.engine import Engine
from ensue.state import geometry
from ensue.state.calls import Outcome, ToolCall
from ensue.state.events import Event, Kind
from ensue.state.geometry import Pose
from ensue.state.stored import loads
from ensue.world_model.tabletop import Contact

_SETTLING = 0.3
UNTOUCHED = "not attempted"


@dataclass(frozen=True)
class Attempt:
    failure: str
    """Empty if it went well."""
    chance: float | None = None
    """What the model gave it before the hand closed."""
    doubted: bool = False
    """Whether the model made a tool look for other candidates."""


@dataclass(frozen=True)
class Comparison:
    """One case, with the tools' own ranking and with the model's."""

    case: str
    geometric: Attempt
    foreseen: Attempt


def _contacts(events: list[Event]) -> list[tuple[Pose, float | None]]:
    calls = (each.action for each in events if each.action.get("contact", ""))
    return [
        (loads(str(each.get("contact", "")), Contact).hold.tcp, each.number("chance", 0.0) or None)
        for each in calls
    ]


def attempt(table: Clutter, agent: Agent, name: str) -> Attempt:
    """One pick and one place. A grasp that the tool has to repeat has failed."""
    world, events = table.world, list[Event]()

    def run(call: ToolCall) -> Outcome:
        job, earlier = agent.start(call), len(_contacts(events))
        while (outcome := job.poll()) is None:
            world.advance(TICK)
            agent.step(world.now)
            # The agent collects these at its next step.
            if news := [each for each in agent.arm.senses.events if each.kind is Kind.PREDICTION]:
                events.extend(news)
                if len(_contacts(events)) > earlier + 1:
                    job.cancel()
        return outcome

    def ended(failure: str) -> Attempt:
        doubted = any(not each.action.get("contact", "") for each in events)
        return Attempt(failure, next((chance for _, chance in _contacts(events)), None), doubted)

    look(table, agent)
    if not (track := sighted(agent, name)):
        return ended(UNTOUCHED)
    start = table.poses()
    outcome = run(ToolCall("pick", (track.id,)).having(destination=TABLE))
    if len(grasps := _contacts(events)) != 1:
        return ended("not lifted" if grasps else UNTOUCHED)
    if failure := clutter.failure(name, start, table.poses(), placing=False) or outcome.code:
        return ended(str(failure))
    outcome = run(ToolCall("place", (track.id, TABLE)))
    if len(contacts := _contacts(events)) == 1:
        return ended(str(outcome.code))
    world.advance(_SETTLING)
    start[name] = contacts[1][0] @ geometry.invert(contacts[0][0]) @ start[name]
    return ended(clutter.failure(name, start, table.poses(), placing=True) or str(outcome.code))


def compare(seed: int, conditions: Conditions = USUAL) -> list[Comparison]:
    """Each thing of a table, from the same start. A case counts if geometry alone attempts it."""
    table, found = Clutter(seed, conditions), []
    with contextlib.closing(table.world), contextlib.closing(Engine()) as engine:
        back = table.world.bookmark()

        def once(name: str, foresight: bool) -> Attempt:
            back(noise=True)
            with contextlib.closing(table.agent(engine, foresight)) as agent:
                return attempt(table, agent, name)

        for name in table.usual:
            foreseen = once(name, True)
            # Where the model had no doubt, the tools did just what they do without it.
            geometric = once(name, False) if foreseen.doubted else foreseen
            if geometric.failure != UNTOUCHED:
                found.append(Comparison(f"{name} {seed}", geometric, foreseen))
    return found
