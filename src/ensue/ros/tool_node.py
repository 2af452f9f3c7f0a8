"""A node that offers a set of tools through the ``RunTool`` action."""

import time
from collections.abc import Callable

from ensue_ros import msg
from ensue_ros.action import RunTool
from std_msgs.msg import String

from ensue.ros import graph
from ensue.ros.actions import OneGoalServer
from ensue.ros.convert import decode, encode
from ensue.ros.heartbeat import Pulses
from ensue.ros.node import EVERY, LATCHED, EnsueNode
from ensue.ros.posture import Posture
from ensue.state.calls import Fault, Job, ToolCall
from ensue.tools.runner import STALE, ToolRunner

_TICK = 0.015
_CATCH_UP = 0.5
"""After a long step of planning, messages that queued up get this many seconds to be read."""
_MEETING = 4.0
"""Seconds from its start for which a node holds a goal back, if its inputs have not yet come."""
_HEADWAY = 0.1
"""Metres between one feedback and the next."""


class ToolNode(EnsueNode):
    def __init__(self, name: str, on_joints: Callable[[], None] = lambda: None) -> None:
        super().__init__(name)
        self.posture = Posture(self, self.robot, on_joints)
        self.follow_state()
        self._job: Job | None = None
        self._catching_up = self._reported = 0.0
        self._paused = ""
        self._pulses = Pulses(self, ["verifier"])
        self._events = self.create_publisher(msg.Event, "events", EVERY)
        self.create_subscription(String, "paused", self._note_pause, LATCHED)

    def back_end(self, role: str) -> str:
        """Declare and log the choice of a back end."""
        choices = " or ".join(graph.BACK_ENDS[role])
        chosen = graph.back_end(role, self.setting(role, "embedded", f"Either {choices}."))
        self.get_logger().info(f"{role}: {chosen}")
        return chosen

    def offer(self, tools: ToolRunner) -> None:
        self._tools, self._met = tools, time.monotonic() + _MEETING
        self._timer = self.every(_TICK, self.tick)
        self._timer.cancel()
        self._server = OneGoalServer(self, RunTool, f"{self.get_name()}/run_tool", self._begin)

    def _note_pause(self, reason: String) -> None:
        self._paused = reason.data
        if self._paused:
            self.tick()

    def _begin(self, goal: RunTool.Goal) -> None:
        self._job = self._tools.start(decode(goal.call, ToolCall))
        self._timer.reset()

    def _hindrance(self) -> tuple[Fault, str] | None:
        if self._paused:
            return Fault.PAUSED, self._paused
        if self._pulses.is_silent("verifier"):
            return Fault.UNAVAILABLE, "the verifier is silent"
        beat = self._pulses.latest["verifier"]
        code = Fault.PAUSED if beat.interlock else Fault.UNAVAILABLE
        return (code, beat.trouble) if beat.trouble else None

    def _is_meeting(self) -> bool:
        """After a restart, the planner may find this node before this node finds the others."""
        return time.monotonic() < self._met and not (
            self.now and self.belief.stamp and self._pulses.latest and self.posture.body()
        )

    def tick(self) -> None:
        if not (self._job and (handle := self._server.handle)):
            return
        if self._is_meeting() and not (handle.is_cancel_requested or self._paused):
            return
        if handle.is_cancel_requested:
            self._job.cancel()
        if hindrance := self._hindrance():
            self._tools.halt(*hindrance)
        began, body = time.monotonic(), self.posture.body()
        behind = body is not None and abs(self.now - body.stamp) > STALE / 4
        if behind and began < self._catching_up and not self._tools.stopping:
            return
        self._tools.step(self.now, self.belief, body)
        if (ended := time.monotonic()) > began + _TICK:
            self._catching_up = ended + _CATCH_UP
            self._pulses.excuse(ended - began)
        for event in self._tools.hand_out():
            self._events.publish(encode(event, msg.Event))
        if abs((remaining := self._tools.senses.remaining) - self._reported) > _HEADWAY:
            self._reported = remaining
            handle.publish_feedback(RunTool.Feedback(distance_remaining=float(remaining)))
        if outcome := self._job.poll():
            self._timer.cancel()
            self._job = None
            self._server.finish(encode(outcome, RunTool.Result), outcome.ok)

    def wind_down(self) -> bool:
        self._server.open = False
        if self._job:
            self._job.cancel()
        return self._server.idle
