"""A MuJoCo world for experiments: the same moment can be played again, with something changed."""

import copy
from collections.abc import Callable

from ensue.sim.mujoco_world import MujocoWorld
from ensue.state.geometry import Array

import mujoco  # isort: skip  # Only once mujoco_world has chosen how it renders.


class RewindingWorld(MujocoWorld):
    def put_arm(self, joints: Array, gap: float) -> None:
        """At once, at rest, and with the controllers holding it there."""
        data, count = self._data, len(joints)
        position = self._robot.gripper.position_for(gap)
        data.qpos[self._driven[:count]], data.qvel[self._arm] = joints, 0
        data.qpos[self._driven[count : count + len(self._robot.gripper.joints)]] = position
        self.controllers.arm.target, self.controllers.gripper.target = joints.copy(), position
        mujoco.mj_forward(self._model, data)

    def bookmark(self) -> Callable[..., None]:
        """Gives what takes a world at rest back to this moment, while its clock runs on.

        With ``noise``, the cameras then repeat theirs too.
        """
        saved, controllers = copy.copy(self._data), self.controllers
        optics = copy.deepcopy(self._optics)
        targets = controllers.arm.target.copy(), controllers.gripper.target

        def back(noise: bool = False) -> None:
            self._optics = copy.deepcopy(optics) if noise else self._optics
            saved.time = self._data.time
            mujoco.mj_copyData(self._data, self._model, saved)
            controllers.arm.target, controllers.gripper.target = targets

        return back
