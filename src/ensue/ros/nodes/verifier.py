"""The verifier node: tests conditions on request, and guards the arm's path all the time."""

import math
from collections import deque

from action_msgs.srv import CancelGoal
from ensue_ros import msg
from ensue_ros.srv import Verify
from sensor_msgs.msg import CameraInfo, Image
from std_msgs.msg import Bool

from ensue.executive.guard import Guard
from ensue.executive.verifier import Check, verify
from ensue.motion.collisions import CollisionScene
from ensue.ros.convert import decode, encode, seconds, to_view
from ensue.ros.heartbeat import Heartbeat
from ensue.ros.node import EVERY, LATCHED, NEWEST, EnsueNode, spin
from ensue.ros.posture import Posture
from ensue.state.events import Event
from ensue.state.intent import Intent

_BLIND = 0.5
"""With no depth for this many seconds, the guard stops its heartbeat, and so the arm."""


class VerifierNode(EnsueNode):
    def __init__(self) -> None:
        super().__init__("verifier")
        self.follow_state()
        self._guard = Guard(self.robot)
        self._kinematics = CollisionScene(self.robot)
        self._posture = Posture(self, self._watch)
        self._info: CameraInfo | None = None
        self._frames: deque[Image] = deque(maxlen=1)
        self._blocked = self.create_publisher(Bool, "blocked", LATCHED)
        self._events = self.create_publisher(msg.Event, "events", EVERY)
        arm = f"{self.robot.arm.controller}/follow_joint_trajectory"
        self._cancel = self.create_client(CancelGoal, f"{arm}/_action/cancel_goal")
        self.create_subscription(msg.Intent, "intent", self._expect, LATCHED)
        self.create_subscription(CameraInfo, "guard/depth/camera_info", self._keep_info, NEWEST)
        self.create_subscription(Image, "guard/depth/image_raw", self._keep_frame, NEWEST)
        self.create_service(Verify, "verify", self._verify)
        self._blocked.publish(Bool(data=False))
        self._sighted = -math.inf
        self._heartbeat = Heartbeat(self, "manipulation", lambda: self.now < self._sighted + _BLIND)
        self.every(_BLIND / 5, self._outlive)

    def _outlive(self) -> None:
        """Stop a move whose node has died."""
        if self._heartbeat.lost and self._guard.is_watching(self.now):
            self._cancel.call_async(CancelGoal.Request())

    def _verify(self, request: Verify.Request, _: Verify.Response) -> Verify.Response:
        checks = [decode(each, Check) for each in request.checks]
        return encode(verify(self.belief, checks), Verify.Response)

    def _expect(self, intent: msg.Intent) -> None:
        self._heartbeat.heard()
        self._announce(self._guard.expect(decode(intent, Intent)))

    def _keep_info(self, info: CameraInfo) -> None:
        self._info = info

    def _keep_frame(self, image: Image) -> None:
        self._sighted = seconds(image.header.stamp) if self._info else self._sighted
        if self._guard.is_watching(self._sighted):
            self._frames.append(image)
            self._watch()

    def _watch(self) -> None:
        """Use the waiting frame as soon as the posture at its time is known."""
        if not (self._frames and self._info):
            return
        if body := self._posture.body(seconds(self._frames[0].header.stamp)):
            camera = self.robot.cameras[self.robot.guard.camera]
            pose = body.base @ self._kinematics.pose(body.joints, camera.frame)
            view = to_view(pose, self._info, self._frames.pop())
            self._announce(self._guard.watch(view.coarse(self.robot.guard.width), body))

    def _announce(self, event: Event | None) -> None:
        if event is None:
            return
        if self._guard.blocked:
            self._cancel.call_async(CancelGoal.Request())  # An empty request cancels every goal.
        self._blocked.publish(Bool(data=self._guard.blocked))
        self._events.publish(encode(event, msg.Event))


if __name__ == "__main__":
    spin(VerifierNode)
