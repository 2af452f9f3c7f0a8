"""The perception node: RGB-D from any number of cameras in, observations out."""

from functools import partial

from ensue_ros import msg
from sensor_msgs.msg import CameraInfo, Image

from ensue.perception.frames import Frame
from ensue.perception.perceiver import Perceiver
from ensue.perception.segmenters import Setup, make_segmenter
from ensue.ros.convert import encode, seconds
from ensue.ros.node import NEWEST, EnsueNode, spin
from ensue.ros.plain import pixels_of, to_view
from ensue.ros.transforms import Transforms
from ensue.state import geometry

_SHUTTER = 0.04
_STEADY = (0.002, 0.003)
"""A frame is used if its camera moved less than this distance and angle in the time before it."""
_RETRY = 0.02


class PerceptionNode(EnsueNode):
    def __init__(self) -> None:
        super().__init__("perception")
        segmenter = self.setting("segmenter", "labels", "What finds the objects in an image.")
        setup = Setup(self.site.domain, self.site, self.robot)
        self._core = Perceiver(make_segmenter(segmenter, setup))
        self._transforms = Transforms(self, self.robot.topics)
        self._observations = self.create_publisher(msg.Observation, "observations", 10)
        self._latest: dict[str, dict[str, Image | CameraInfo]] = {}
        self._waiting = self.every(_RETRY, self._try_all)
        for name, camera in self.robot.cameras.items():
            self._latest[name] = {}
            for part, kind in (("info", CameraInfo), ("depth", Image), ("labels", Image)):
                keep = partial(self._keep, name, part)
                self.create_subscription(kind, getattr(camera, part), keep, NEWEST)

    def _keep(self, camera: str, part: str, message: Image | CameraInfo) -> None:
        self._latest[camera][part] = message
        self._try_all()

    def _try_all(self) -> None:
        if all([self._try(camera) for camera in self._latest]):  # noqa: C419
            self._waiting.cancel()
        else:
            self._waiting.reset()

    def _try(self, camera: str) -> bool:
        """Process a camera's newest frame, if complete. False if its transform is still to come."""
        parts = self._latest[camera]
        if len(parts) < 3 or parts["depth"].header.stamp != parts["labels"].header.stamp:
            return True
        header = parts["depth"].header
        stamp = seconds(header.stamp)
        pose = self._transforms.lookup(self.robot.map_frame, header.frame_id, stamp)
        before = self._transforms.lookup(self.robot.map_frame, header.frame_id, stamp - _SHUTTER)
        if pose is None or before is None:
            return False
        depth, labels = parts.pop("depth"), parts.pop("labels")
        distance, angle = geometry.separation(before, pose)
        if distance < _STEADY[0] and angle < _STEADY[1]:
            view = to_view(pose, parts["info"], depth)
            observation = self._core.observe(Frame(stamp, camera, view, pixels_of(labels)))
            self._observations.publish(encode(observation, msg.Observation))
        return True


if __name__ == "__main__":
    spin(PerceptionNode)
