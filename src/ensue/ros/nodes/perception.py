"""The perception node: RGB-D from any number of cameras in, observations out."""

from dataclasses import replace

from ensue_ros import msg

from ensue.model.files import InputError
from ensue.perception.perceiver import Perceiver
from ensue.perception.segmenters import Setup, make_segmenter, offer
from ensue.ros.convert import encode
from ensue.ros.feed import Feed
from ensue.ros.filming import Filmer
from ensue.ros.graph import ON_HARDWARE
from ensue.ros.node import EnsueNode, spin
from ensue.ros.posture import Posture
from ensue.ros.transforms import Transforms

_RETRY = 0.02
_REVIEW = 0.5


class PerceptionNode(EnsueNode):
    def __init__(self) -> None:
        super().__init__("perception")
        name = self.setting("segmenter", ON_HARDWARE, "What finds the objects in an image.")
        try:
            segmenter = make_segmenter(name, Setup(self.site.domain, self.site, self.robot))
        except ModuleNotFoundError as error:
            advice = "pip install 'ensue[vision]'"
            raise InputError(f"the segmenter {name} needs {error.name}: {advice}") from None
        self._core, reads = Perceiver(segmenter), offer(name).reads
        posture = None if reads == "labels" else Posture(self, self.robot)
        if posture:
            self.follow_state()
        transforms = posture.transforms if posture else Transforms(self, self.robot.topics)
        self._observations = self.create_publisher(msg.Observation, "observations", 10)
        self._feeds = [
            Feed(self, camera, reads, transforms, posture.body if posture else None, self._look)
            for camera in self.robot.cameras
        ]
        self._filmer = Filmer(self, transforms)
        self._retry, self._trouble = self.every(_RETRY, self._look), ""
        self.every(_REVIEW, self._review)

    def _look(self) -> None:
        for feed in self._feeds:
            if frame := feed.take():
                observation = self._core.observe(replace(frame, belief=self.belief))
                self._observations.publish(encode(observation, msg.Observation))
        if any(feed.waiting for feed in self._feeds):
            self._retry.reset()
        else:
            self._retry.cancel()

    def _review(self) -> None:
        """A task that cannot start or go on is told the cause."""
        trouble = "; ".join(filter(None, (feed.trouble for feed in self._feeds)))
        if trouble and not self._trouble:
            self.get_logger().error(trouble)
        self._trouble = trouble
        self.heart.tell(trouble=trouble)


if __name__ == "__main__":
    spin(PerceptionNode)
