"""A node that offers a set of tools through the ``RunTool`` action."""

import time

from ensue_ros.action import RunTool

from ensue.ros.actions import OneGoalServer
from ensue.ros.convert import decode, encode
from ensue.ros.node import EnsueNode
from ensue.ros.posture import Posture
from ensue.state.calls import Job, ToolCall
from ensue.tools.runner import STALE, ToolRunner

_TICK = 0.015
_CATCH_UP = 0.5
"""After a long step of planning, messages that queued up get this many seconds to be read."""


class ToolNode(EnsueNode):
    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.posture = Posture(self)
        self.follow_state()
        self._job: Job | None = None
        self._catching_up = 0.0

    def offer(self, tools: ToolRunner) -> None:
        self._tools = tools
        self._timer = self.every(_TICK, self.tick)
        self._timer.cancel()
        self._server = OneGoalServer(self, RunTool, f"{self.get_name()}/run_tool", self._begin)

    def _begin(self, goal: RunTool.Goal) -> None:
        self._job = self._tools.start(decode(goal.call, ToolCall))
        self._timer.reset()

    def tick(self) -> None:
        if not (self._job and self._server.handle):
            return
        if self._server.handle.is_cancel_requested:
            self._job.cancel()
        began, body = time.monotonic(), self.posture.body()
        behind = body is not None and abs(self.now - body.stamp) > STALE / 4
        if behind and began < self._catching_up:
            return
        self._tools.step(self.now, self.belief, body)
        if (ended := time.monotonic()) > began + _TICK:
            self._catching_up = ended + _CATCH_UP
        if outcome := self._job.poll():
            self._timer.cancel()
            self._job = None
            self._server.finish(encode(outcome, RunTool.Result), outcome.ok)

    def wind_down(self) -> bool:
        self._server.open = False
        if self._job:
            self._job.cancel()
        return self._server.idle
