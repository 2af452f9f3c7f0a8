"""A blocking call of the planner's ``pause``, ``resume`` or ``stop``, from a new node."""

from std_srvs.srv import Trigger

from ensue.ros.actions import ANSWER_TIME, not_up
from ensue.ros.heartbeat import Pulses
from ensue.ros.visitor import Visitor


def trigger(visitor: Visitor, service: str, patience: float) -> tuple[bool, str]:
    """Whether it was done, and the planner's message or the cause."""
    client = visitor.node.create_client(Trigger, service)
    # A beat shows that the planner has discovered this node in turn, so that it can answer.
    pulses, name = Pulses(visitor.node, ["planner"]), visitor.node.resolve_topic_name(service)
    if not visitor.wait(lambda: pulses.latest and client.service_is_ready(), patience):
        return False, not_up(name)
    answer = client.call_async(Trigger.Request())
    if not visitor.wait(answer.done, ANSWER_TIME):
        return False, f"{name} does not answer"
    return answer.result().success, answer.result().message
