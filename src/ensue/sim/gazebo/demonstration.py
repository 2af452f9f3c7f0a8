"""The simulator's process, with the scripted demonstrator at the arm's controllers.

The demonstrator reads ground truth, so it lives here. A ``Cue`` starts it.
"""

from std_msgs.msg import Empty

from ensue.ros.cue import BEGIN, DONE
from ensue.ros.node import LATCHED, spin
from ensue.sim.demonstrator import Demonstrator
from ensue.sim.gazebo.driver import SimulatorNode
from ensue.sim.scene import load_scene


class DemonstrationNode(SimulatorNode):
    def __init__(self) -> None:
        super().__init__()
        style = self.setting("style", "teleoperated", "Or hand_guided.")
        name, seed = (self.get_parameter(each).value for each in ("scene", "seed"))
        scene, world = load_scene(name), self._world
        self._teacher = Demonstrator(
            scene, world.controllers, lambda: world.truth().objects, seed, style
        )
        self._arm, self._playing = slice(len(scene.robot.joints)), False
        self._done = self.create_publisher(Empty, DONE, LATCHED)
        self.create_subscription(Empty, BEGIN, self._begin, LATCHED)

    def _begin(self, _: Empty) -> None:
        self._playing = True

    def _tick(self) -> None:
        super()._tick()
        if self._playing:
            world = self._world
            self._playing = not self._teacher.step(world.now, world.positions[self._arm])
            world.show_hand(self._teacher.teacher)
            if not self._playing:
                self._done.publish(Empty())


if __name__ == "__main__":
    spin(DemonstrationNode)
