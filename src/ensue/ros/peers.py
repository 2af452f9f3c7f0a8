"""The other nodes, as the executive calls them."""

from collections.abc import Sequence
from concurrent.futures import Future

from ensue_ros import msg
from ensue_ros.action import RunTool
from ensue_ros.srv import Verify
from rclpy.action import ActionClient

from ensue.executive.verifier import Check, Verdict
from ensue.ros import graph
from ensue.ros.actions import ActionJob
from ensue.ros.convert import decode, encode
from ensue.ros.heartbeat import Pulses
from ensue.ros.node import EnsueNode
from ensue.state.calls import Fault, Finished, Job, Outcome, ToolCall


class Peers:
    def __init__(self, node: EnsueNode, patience: float) -> None:
        self._names = [name for name in graph.nodes(node.robot) if name != node.get_name()]
        self.pulses, self._patience = Pulses(node, self._names), patience
        self._tools: dict[str, ActionClient] = {
            name: ActionClient(node, RunTool, f"{name}/run_tool")
            for name in ("manipulation", "navigation")
            if name in self._names
        }
        self._verifier = node.create_client(Verify, "verify")
        self._question: object = None

    @property
    def interlock(self) -> str:
        beat = self.pulses.latest.get("verifier")
        return beat.trouble if beat and beat.interlock else ""

    def start(self, call: ToolCall) -> Job:
        if (name := graph.server_of(call.name)) not in self._tools:
            return Finished(Outcome(Fault.BAD_CALL, f"{call}: the robot has no base"))
        restarted = self.pulses.restart_of(name)

        def lost() -> Outcome | None:
            if restarted():
                return Outcome(Fault.UNAVAILABLE, f"{name} has been restarted")
            silent = self.pulses.silence(name) > self._patience
            return Outcome(Fault.UNAVAILABLE, f"{name} is silent") if silent else None

        goal = RunTool.Goal(call=encode(call, msg.ToolCall))
        return ActionJob(
            self._tools[name], name, goal, lambda result, _: decode(result, Outcome), lost=lost
        )

    def verify(self, checks: Sequence[Check]) -> Future[Verdict]:
        verdict: Future[Verdict] = Future()
        self._verifier.remove_pending_request(self._question)
        request = Verify.Request(checks=[encode(each, msg.Check) for each in checks])
        self._question = answer = self._verifier.call_async(request)
        answer.add_done_callback(lambda done: verdict.set_result(decode(done.result(), Verdict)))
        return verdict

    def trouble(self) -> str:
        serving = {name: client.server_is_ready() for name, client in self._tools.items()}
        serving["verifier"] = self._verifier.service_is_ready()
        absent = [n for n in self._names if self.pulses.is_silent(n) or not serving.get(n, True)]
        if absent:
            return f"not up: {', '.join(absent)}"
        beats = self.pulses.latest
        return "" if self.interlock else beats["perception"].trouble or beats["verifier"].trouble
