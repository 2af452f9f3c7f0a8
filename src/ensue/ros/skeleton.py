"""A robot's links as TF has them, for what stands in for ``robot_state_publisher``."""

import numpy as np

from ensue.model.robot import Robot
from ensue.motion.collisions import CollisionScene
from ensue.state.geometry import Array, Pose

Link = tuple[Pose, str, str]
"""A pose, the parent frame that it is given in, and the child whose pose it is."""


class Skeleton:
    def __init__(self, robot: Robot) -> None:
        self._kinematics = CollisionScene(robot)
        fixed, self._moving = [], []
        for joint in robot.description().findall("joint"):
            parent, child = (joint.findall(end)[0].attrib["link"] for end in ("parent", "child"))
            if joint.attrib["type"] == "fixed":
                fixed.append((parent, child))
            elif joint.attrib["name"] in robot.joints:
                self._moving.append((parent, child))
        self.fixed = self._links(np.array(robot.arm.stow), fixed)

    def _links(self, joints: Array, pairs: list[tuple[str, str]]) -> list[Link]:
        return [(self._kinematics.between(joints, *pair), *pair) for pair in pairs]

    def moving(self, joints: Array) -> list[Link]:
        """Those of the arm's joints."""
        return self._links(joints, self._moving)
