"""The verifier node: tests conditions on request, and decides all the time whether to halt."""

import time

from action_msgs.srv import CancelGoal
from ensue_ros import msg
from ensue_ros.srv import Verify
from rclpy.serialization import deserialize_message
from std_msgs.msg import Bool, String

from ensue.executive.guard import Guard
from ensue.executive.verifier import Check, verify
from ensue.ros import graph
from ensue.ros.convert import decode, encode
from ensue.ros.depth import GuardDepth
from ensue.ros.heartbeat import Pulses
from ensue.ros.interlocks import Interlocks
from ensue.ros.node import EVERY, LATCHED, EnsueNode, spin
from ensue.ros.posture import Posture
from ensue.state.belief import Body, Observation
from ensue.state.events import Event, Kind
from ensue.state.geometry import View
from ensue.state.intent import Intent
from ensue.tools.runner import STALE

_PERIOD = 0.05
_DEBOUNCE = 0.15
"""Data that looks stale gets this many seconds on the steady clock, in case it is only queued."""
_HOLD = 0.5
"""Trouble is announced for at least this long, so that every node hears of it."""
_MOVERS = ("manipulation", "navigation")


class VerifierNode(EnsueNode):
    def __init__(self) -> None:
        super().__init__("verifier")
        self.follow_state()
        self._guard = Guard(self.robot)
        self._posture = Posture(self, self.robot, lambda: self._depth.poll())
        self._depth = GuardDepth(self, self._posture, self._guard.is_watching, self._watch)
        self._pulses = Pulses(self, [n for n in graph.nodes(self.robot) if n != self.get_name()])
        self._cancels = {
            name: self.create_client(CancelGoal, f"{action}/_action/cancel_goal")
            for name, action in zip(_MOVERS, (self.robot.arm.action, graph.NAV2), strict=True)
        }
        self._blocked = self.create_publisher(Bool, "blocked", LATCHED)
        self._events = self.create_publisher(msg.Event, "events", EVERY)
        self._blocked.publish(Bool(data=False))
        self._trouble, self._tripped, self._paused = "starting", "", False
        self._troubled = self._fresh = 0.0
        self._checked, self._restarted = time.monotonic(), self._pulses.restart_of("planner")
        self.heart.tell(trouble=self._trouble)
        self._interlocks = Interlocks(self, self.robot.interlocks, self._trip)
        self.create_subscription(msg.Intent, "intent", self._expect, LATCHED)
        self.create_subscription(String, "paused", self._note_pause, LATCHED)
        self.create_subscription(msg.Observation, "observations", self._glance, 2, raw=True)
        self.create_service(Verify, "verify", self._verify)
        self.every(_PERIOD, self._check)

    def _verify(self, request: Verify.Request, _: Verify.Response) -> Verify.Response:
        checks = [decode(each, Check) for each in request.checks]
        return encode(verify(self.belief, checks), Verify.Response)

    # What is in the arm's way.

    def _expect(self, intent: msg.Intent) -> None:
        self._announce(self._guard.expect(decode(intent, Intent)))

    def _watch(self, view: View, body: Body) -> None:
        self._announce(self._guard.watch(view, body))

    def _glance(self, serialised: bytes) -> None:
        if self._guard.blocked:
            seen = decode(deserialize_message(serialised, msg.Observation), Observation)
            self._announce(self._guard.glance(seen.view, seen.stamp))

    def _announce(self, event: Event | None) -> None:
        if event is None:
            return
        if self._guard.blocked:
            self._cancel("manipulation")
        self._blocked.publish(Bool(data=self._guard.blocked))
        self._events.publish(encode(event, msg.Event))

    def _cancel(self, mover: str) -> None:
        """An empty request cancels every goal. Nothing waits for the answer."""
        client = self._cancels[mover]
        if client.service_is_ready():
            client.remove_pending_request(client.call_async(CancelGoal.Request()))

    # Whether the robot is whole.

    def _trip(self, name: str) -> None:
        if not self._tripped:
            self._tripped = f"the interlock {name} has tripped"
            self._check()

    def _note_pause(self, reason: String) -> None:
        if self._paused and not reason.data:
            self._announce(self._guard.forget(self.now))
        self._paused = bool(reason.data)

    def _check(self) -> None:
        now, pulses = time.monotonic(), self._pulses
        late, self._checked = max(0.0, now - self._checked - _PERIOD), now
        pulses.excuse(late)
        stamps = self._posture.stamps() | {"guard's valid depth frames": self._depth.sighted}
        stale = [name for name, stamp in stamps.items() if not stamp or self.now > stamp + STALE]
        self._fresh = self._fresh + late if stale else now
        # A trip stands until the planner has latched it, however brief it was.
        if self._paused and not self._interlocks.active:
            self._tripped = ""
        # A tool node that is planning does not beat, and has nothing on the move.
        watched = (n for n, beat in pulses.latest.items() if n not in _MOVERS or beat.moving)
        self._guard.moving = self._is_moving("manipulation")
        restarted, self._restarted = self._restarted(), pulses.restart_of("planner")
        causes = [
            self._tripped,
            restarted * "planner has been restarted",
            *(f"{n} is silent" for n in watched if pulses.is_silent(n)),
        ]
        if now > self._fresh + _DEBOUNCE:
            causes += [f"the {name} are missing or stale" for name in stale]
        trouble = next(filter(None, causes), "")
        if trouble or now > self._troubled + _HOLD:
            self._declare(trouble)

    def _is_moving(self, mover: str) -> bool:
        return mover in self._pulses.latest and self._pulses.latest[mover].moving

    def _tell(self, kind: Kind, message: str) -> None:
        self._events.publish(encode(Event(self.now, kind, "verifier", message), msg.Event))

    def _declare(self, trouble: str) -> None:
        self.heart.tell(trouble=trouble, interlock=bool(self._tripped))
        was, self._trouble = self._trouble, trouble
        if trouble and trouble != was:
            self._troubled = time.monotonic()
            # Another program's goals are left alone while Ensue has nothing on the move.
            for name in filter(self._is_moving, _MOVERS):
                self._cancel(name)
            self.get_logger().warning(trouble)
            if not was:
                self._tell(Kind.SAFETY_STOP, trouble)
        elif was and not trouble:
            self._tell(Kind.RESUMED, "all is well")


if __name__ == "__main__":
    spin(VerifierNode)
