"""The state estimator node: observations and posture in, the latched state and events out."""

from ensue_ros import msg
from std_msgs.msg import Bool

from ensue.perception.estimator import PERIOD, Estimator, Snapshot
from ensue.ros.convert import decode, encode
from ensue.ros.node import EVERY, LATCHED, EnsueNode, spin
from ensue.ros.posture import Posture
from ensue.state.belief import Belief, Observation

_READ_TASKS = 0.5
_STORE = 2.0
"""Seconds between snapshots while only measurements change."""


class StateEstimatorNode(EnsueNode):
    def __init__(self) -> None:
        super().__init__("state_estimator")
        self._core = Estimator(self.robot, self.site)
        self._posture = Posture(self, self.robot, self._feel)
        self._memo = self.memo("state", Snapshot)
        self._earlier = self._memo.read()
        self._stored: tuple[object, float] = None, 0.0
        self._squeezing = bool(self._earlier and self._earlier.gripping)
        self._published = 0.0
        self._states = self.create_publisher(msg.Belief, "state", LATCHED)
        self._events = self.create_publisher(msg.Event, "events", EVERY)
        self.create_subscription(msg.Observation, "observations", self._see, 10)
        self.create_subscription(Bool, "squeezing", self._note_squeeze, LATCHED)
        self._read_tasks()
        self.every(_READ_TASKS, self._read_tasks)

    def _read_tasks(self) -> None:
        self._core.tasks = self.repertoire.taught(self.site).domain.tasks.values()

    def _note_squeeze(self, message: Bool) -> None:
        self._squeezing = message.data
        self._feel()

    def _feel(self) -> None:
        if body := self._posture.body():
            if self._earlier and not self._core.recall(self._earlier, body.stamp):
                self._memo.set_aside("it is dated in the future")
            self._earlier = None
            changed = self._core.feel(body, self._squeezing)
            if changed or body.stamp >= self._published + PERIOD:
                self._publish()

    def _see(self, message: msg.Observation) -> None:
        for event in self._core.see(decode(message, Observation)):
            self._events.publish(encode(event, msg.Event))
        self._publish()

    def _publish(self) -> None:
        belief = self._core.belief()
        self._published = belief.stamp
        self._store(belief)
        self._states.publish(encode(belief, msg.Belief))

    def _store(self, belief: Belief) -> None:
        """An id, and where its object is, are on the disk before any other node hears of them."""
        gist = [(track.id, track.region, track.lost) for track in belief.objects]
        if belief.looked and (gist != self._stored[0] or belief.stamp > self._stored[1] + _STORE):
            self._memo.write(self._core.snapshot(belief))
            self._stored = gist, belief.stamp


if __name__ == "__main__":
    spin(StateEstimatorNode)
