"""A blocking client of ``RunTool``, for trying one tool by hand."""

from collections.abc import Callable

from ensue_ros import msg
from ensue_ros.action import RunTool
from rclpy.action import ActionClient

from ensue.ros import graph
from ensue.ros.actions import ANSWER_TIME, ActionJob, not_up
from ensue.ros.convert import decode, encode
from ensue.ros.node import EVERY
from ensue.ros.visitor import Visitor
from ensue.state.calls import Fault, Outcome, ToolCall

_MEETING = 0.3
"""Seconds for the server to discover this client in turn, so that its answers arrive."""
_POLL = 0.02


def run_tool(
    visitor: Visitor, call: ToolCall, tell: Callable[[str], None], unwanted: Callable[[], object]
) -> Outcome:
    """Run a tool to its end. Once it is ``unwanted``, cancel it and wait for it to stop."""
    node = visitor.node
    name = node.resolve_topic_name(f"{graph.server_of(call.name)}/run_tool")
    client = ActionClient(node, RunTool, name)
    node.create_subscription(msg.Event, "events", lambda e: tell(f"{e.kind}: {e.message}"), EVERY)
    if not visitor.wait(lambda: unwanted() or client.server_is_ready(), ANSWER_TIME):
        return Outcome(Fault.UNAVAILABLE, not_up(name))
    if visitor.wait(unwanted, _MEETING):
        return Outcome(Fault.CANCELLED, "cancelled before it began")
    tell(f"{call} is sent to {name}")
    job = ActionJob(
        client,
        name,
        RunTool.Goal(call=encode(call, msg.ToolCall)),
        lambda result, _: decode(result, Outcome),
        lambda feedback: tell(f"{feedback.distance_remaining:.1f} m to go"),
    )
    while (outcome := job.poll()) is None:
        if unwanted():
            job.cancel()
        visitor.spin(_POLL)
    return outcome
