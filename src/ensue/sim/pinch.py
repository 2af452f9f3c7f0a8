"""How fingers hold a cloth, which is the one thing that they do not hold by contact.

Fingers that close on a cloth bunch up a hem, and stall on it. That place on the sheet is
then tied to the hand. As the hand moves, the hem creeps out of the fingers, the faster the nearer
its tension is to what they can hold. They hold less as it does, and when none is left they shut.
"""

import math
from dataclasses import dataclass

import mujoco
import numpy as np
import shapely

from ensue.model.robot import Robot
from ensue.sim.cloth import Sheet
from ensue.state import geometry
from ensue.state.geometry import Array, Pose

_HEM = (0.006, 0.01)
"""The gaps at which the fingers stall, on the least of a cloth and on a full bite."""
_REACH = 0.004
"""Closing fingers take hold this far before the thickest hem, and opening ones let go there."""
_FULL_BITE = 0.03
"""With this much cloth between the fingertips and its edge, a pinch holds all that it can."""
_LEAST = 0.003
"""A pinch that is less deep, or has less of a bite, holds nothing."""
_PEEL = 2.0
"""A pull along the fingers, out of their tips, counts this many times as much as one across."""
_CREEP, _STEEPNESS = 0.25, 4
"""Metres of hem lost for each metre moved, at the limit of the hold, and how that falls below."""


@dataclass
class _Hold:
    sheet: Sheet
    depth: float
    """The share of the cloth's thickness that the fingertips reach through."""
    bite: float
    """Metres of cloth between the fingertips and its edge."""
    at: Array
    """Where the TCP last was."""


class Pinch:
    def __init__(
        self, model: mujoco.MjModel, data: mujoco.MjData, robot: Robot, sheets: list[Sheet]
    ) -> None:
        self._model, self._data, self._sheets, self._gripper = model, data, sheets, robot.gripper
        self._hand = data.body(robot.arm.tcp)
        self._fingers = [model.joint(name).id for name in robot.gripper.joints]
        self._shut = model.jnt_range[self._fingers, 0]
        model.jnt_solref[self._fingers] = 2 * model.opt.timestep, 1
        self._hold: _Hold | None = None
        self._was_open = False

    @property
    def held(self) -> Sheet | None:
        return self._hold.sheet if self._hold else None

    def step(self) -> None:
        """Call this at every step of the controllers."""
        gap = self._gripper.gap_at(self._data.qpos[self._model.jnt_qposadr[self._fingers[0]]])
        is_open = gap > _HEM[1] + _REACH
        if is_open and self._hold:
            self.let_go()
        elif self._hold:
            self._creep(self._hold)
        elif self._was_open and not is_open:
            self._take()
        self._was_open = is_open

    def let_go(self) -> None:
        if self._hold:
            self._data.eq_active[self._hold.sheet.tie], self._hold = False, None
            self._model.jnt_range[self._fingers, 0] = self._shut

    @property
    def _tcp(self) -> Pose:
        return geometry.rigid(self._hand.xmat.reshape(3, 3), self._hand.xpos)

    def _take(self) -> None:
        tcp = self._tcp
        tips = geometry.apply(tcp, np.array([0, 0, self._gripper.fingertip]))
        spot = shapely.Point(tips[:2])
        for sheet in (each for each in self._sheets if each.outline.contains(spot)):
            shares = sheet.shares(tips)
            point, bite = shares @ sheet.points, sheet.outline.exterior.distance(spot)
            depth = point[2] + sheet.thickness / 2 - tips[2]
            if min(depth, bite) > _LEAST and depth < 2 * sheet.thickness:
                share = min(depth / sheet.thickness, 1.0)
                self._hold = hold = _Hold(sheet, share, bite, tcp[:3, 3])
                sheet.gather(shares)
                anchors = self._model.eq_data[sheet.tie]
                anchors[:3] = point - sheet.hem
                anchors[3:6] = geometry.apply(geometry.invert(tcp), point)
                self._data.eq_active[sheet.tie] = True
                hem = float(np.interp(self._firmness(hold), (0, 1), _HEM))
                self._model.jnt_range[self._fingers, 0] = self._gripper.position_for(hem)
                return

    def _firmness(self, hold: _Hold) -> float:
        return math.sqrt(hold.depth * min(hold.bite / _FULL_BITE, 1.0))

    def _creep(self, hold: _Hold) -> None:
        data, tcp, tie = self._data, self._tcp, hold.sheet.tie
        rows = (data.efc_type == mujoco.mjtConstraint.mjCNSTR_EQUALITY) & (data.efc_id == tie)
        pull = -data.efc_force[rows] @ tcp[:3, :3]
        tension = float(np.linalg.norm(pull * (1, 1, _PEEL if pull[2] > 0 else 1)))
        limit = 2 * hold.sheet.fabric.grip * self._gripper.force * self._firmness(hold)
        moved, hold.at = math.dist(hold.at, tcp[:3, 3]), tcp[:3, 3]
        lost = moved * min(_CREEP * (tension / limit) ** _STEEPNESS, 1.0)
        hold.bite -= lost
        self._model.eq_data[tie, 3:6] += lost * pull / max(float(np.linalg.norm(pull)), 1e-9)
        if hold.bite < _LEAST:
            self.let_go()
