"""The markers node: the state, the events and the arm's intent in, pictures for RViz out."""

from functools import partial

from ensue_ros import msg
from rclpy.serialization import deserialize_message
from rclpy.subscription import Subscription

from ensue.executive.outline import Outline
from ensue.ros import markers
from ensue.ros.convert import decode
from ensue.ros.node import EVERY, LATCHED, EnsueNode, spin
from ensue.state.belief import Belief
from ensue.state.events import Event
from ensue.state.intent import Intent

_PERIOD = 0.25
_INPUTS = {"state": msg.Belief, "intent": msg.Intent}


class MarkersNode(EnsueNode):
    """While nobody looks, it follows the events alone: its other inputs are latched."""

    def __init__(self) -> None:
        super().__init__("markers")
        self._site, self._objects, self._plan = (
            markers.Canvas(self, name, self.robot.map_frame) for name in ("site", "objects", "plan")
        )
        self._site.show(markers.of_site(self.site))
        self._outline = Outline()
        self._inputs: list[Subscription] = []
        self._unread: dict[str, bytes] = {}
        self._believed = Belief()
        self._intent: Intent | None = None
        self._drawn: object = None
        self.create_subscription(msg.Event, "events", self._hear, EVERY)
        self.every(_PERIOD, self._tick)

    def _hear(self, message: msg.Event) -> None:
        self._outline.hear(decode(message, Event))

    def _keep(self, topic: str, data: bytes) -> None:
        self._unread[topic] = data

    def _follow(self, wanted: bool) -> None:
        if wanted and not self._inputs:
            self._inputs = [
                self.create_subscription(kind, topic, partial(self._keep, topic), LATCHED, raw=True)
                for topic, kind in _INPUTS.items()
            ]
        while self._inputs and not wanted:
            self.destroy_subscription(self._inputs.pop())

    def _tick(self) -> None:
        self._follow(self._site.watched or self._objects.watched or self._plan.watched)
        if data := self._unread.pop("state", None):
            self._believed = decode(deserialize_message(data, msg.Belief), Belief)
        belief = self._believed
        gist = belief.shifts, [(lid.container, lid.angle) for lid in belief.lids]
        if self._site.watched and gist != self._drawn:
            self._drawn = gist
            self._site.show(markers.of_site(self.site.shifted(belief.shifts), belief.lids))
        if self._objects.watched:
            self._objects.show(markers.of_objects(belief))
        if self._plan.watched:
            self._show_plan(belief)

    def _show_plan(self, belief: Belief) -> None:
        if data := self._unread.pop("intent", None):
            self._intent = decode(deserialize_message(data, msg.Intent), Intent)
        drawn = list(markers.of_plan(self._outline, self.site.shifted(belief.shifts), belief))
        if (intent := self._intent) and belief.stamp < intent.start + intent.times[-1]:
            drawn += markers.of_intent(intent, len(self.robot.guard.links))
        self._plan.show(drawn)


if __name__ == "__main__":
    spin(MarkersNode)
