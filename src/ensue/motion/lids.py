"""Plans the hand's way round a lid's hinge, with the bar between the fingers."""

import itertools
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from ensue.model.regions import Region
from ensue.model.robot_parts import Gripper
from ensue.motion.arm import ArmPlanner, Path
from ensue.motion.grasps import opening, tool_pose
from ensue.state import geometry
from ensue.state.geometry import Array, Box, Pose

ARC_STEP = math.radians(4)
STANDOFF = geometry.pose(z=-0.07)
"""From the TCP round the bar to the TCP clear of it."""
_PITCHES = [
    np.radians(pair) for pair in ((60, 45), (45, 45), (75, 45), (45, 30), (90, 60), (30, 20))
]
"""How far the gripper points down with the lid shut, and with it open. The bar turns between."""


@dataclass(frozen=True, eq=False)
class Swing:
    region: Region
    angles: Array
    grips: list[Pose]
    """The TCP at each angle."""

    def gap(self, gripper: Gripper) -> float:
        assert self.region.container
        return opening(self.region.container.handle_diameter + 0.02, gripper)

    def plan(
        self, planner: ArmPlanner, base: Pose, others: Sequence[Box], holding: Array | None = None
    ) -> tuple[Path, Path, Path] | None:
        """The approach, the arc and the retreat, each checked with the lid where it will be.

        ``holding`` is the arm's posture, if it has the bar already.
        """
        assert self.region.container
        lid, grips = self.region.container.lid, self.grips
        gap = self.gap(planner.scene.robot.gripper)

        def lid_at(angle: float) -> None:
            planner.scene.arrange(base, gap, [*others, lid.moved(self.region.hinge(angle))])

        lid_at(self.angles[0])
        if holding is None:
            starts = [joints for _, joints in planner.postures([(0.0, grips[0])])]
        else:
            distance, angle = geometry.separation(planner.scene.pose(holding), grips[0])
            starts = [holding] if distance < 0.02 and angle < 0.1 else []
        if not (starts and (before := planner.line(starts[0], [grips[0] @ STANDOFF]))):
            return None
        arc = starts[:1]
        for angle, grip in zip(self.angles[1:], grips[1:], strict=True):
            lid_at(angle)
            step = planner.trace(arc[-1], [grip])
            if not (step and planner.is_clear(step[-1:])):
                return None
            arc.append(step[-1])
        after = planner.line(arc[-1], [grips[-1] @ STANDOFF])
        return (before[::-1], arc, after) if after else None


def swings(region: Region, start: float, goal: float, first: int = 0) -> Iterator[Swing]:
    """The ways to hold a lid from one angle to another, beginning with the given one."""
    assert region.container
    angles = np.linspace(start, goal, math.ceil(abs(goal - start) / ARC_STEP) + 1)
    bars = [(region.hinge(angle) @ region.container.handle.pose)[:3, 3] for angle in angles]
    styles = list(itertools.product(_PITCHES, (1, -1)))
    for (shut, wide), roll in styles[first % len(styles) :] + styles[: first % len(styles)]:
        pitches = shut + (wide - shut) * angles / math.radians(region.container.opens_to)
        across = geometry.pose(yaw=roll * math.pi / 2)
        heading = math.radians(region.yaw)
        grips = [tool_pose(bar, heading, p) @ across for bar, p in zip(bars, pitches, strict=True)]
        yield Swing(region, angles, grips)
