"""The robot among boxes: forward kinematics and collision checks, on roboplan."""

import itertools
import math
from collections import Counter
from collections.abc import Sequence
from xml.etree import ElementTree

import numpy as np
from numpy.typing import NDArray
from roboplan import core

from ensue.model.robot import Robot
from ensue.state import geometry
from ensue.state.belief import Body
from ensue.state.geometry import Array, Box, Pose

GROUP = "ensue_arm"
_WORLD = "universe"
_GRAIN = 0.002
"""Box sizes are rounded up to this, so that a box can be used again after a new measurement."""
_SPARE_BOXES = 110
_PARKED = {False: geometry.pose(z=-50.0), True: geometry.pose(z=200.0)}


def load_native(robot: Robot, solid: bool = True) -> core.Scene:
    """The robot as a roboplan scene, with its collision shapes or without."""
    description = robot.description()
    for link in () if solid else description.findall("link"):
        link[:] = link.findall("inertial")
    urdf, srdf = (
        ElementTree.tostring(each, "unicode") for each in (description, robot.semantics())
    )
    scene = core.Scene("ensue", core.loadUrdfSceneDescriptionFromXml(urdf))
    if solid:
        scene.importSrdf(srdf)
        scene.allowAdjacentLinkCollisions()
    scene.addGroup(GROUP, list(robot.arm.joints))
    return scene


class CollisionScene:
    """Takes and gives poses in the map frame, for the base pose last given to ``arrange``.

    Adding a box to roboplan costs a thousand times more than moving one, so boxes that are not
    needed are parked far away until one of their size is wanted again.
    """

    def __init__(self, robot: Robot) -> None:
        self.robot = robot
        self.base = np.eye(4)
        description = robot.description()
        self._hand = _links_beyond(description, robot.arm.joints[-1])
        self._rebuild()
        self._arm = self.native.getJointPositionIndices(list(robot.arm.joints))
        own = self.native.getJointNames()
        fingers = [name for name in robot.gripper.joints if name in own]
        self._fingers = self.native.getJointPositionIndices(fingers)
        self._full = np.array(self.native.getCurrentJointPositions())
        self.lower, self.upper = self.native.getPositionLimitVectors(GROUP)
        _, self.speed_limits = self.native.getVelocityLimitVectors(GROUP)
        ready = np.array(robot.arm.ready)
        # roboplan places an attached box relative to the joint, not to the frame it is given.
        self._wrist_to_tcp = geometry.invert(self.pose(ready, self._hand[0])) @ self.pose(ready)
        self._shoulder = self.pose(ready, _links_beyond(description, robot.arm.joints[0])[0])

    def _rebuild(self) -> None:
        self.native = load_native(self.robot)
        self._filter: core.RobotBodyFilter | None = None
        self._boxes: dict[str, bool] = {}
        """Every box in the scene, and whether it is attached to the hand."""

    def arrange(
        self, base: Pose, gap: float, obstacles: Sequence[Box], carried: Sequence[Box] = ()
    ) -> None:
        """Set the base pose, the finger gap, obstacles (map frame) and the load (TCP frame)."""
        if len(self._boxes) > len(obstacles) + len(carried) + _SPARE_BOXES:
            self._rebuild()
        self.base = base
        self._open(gap)
        self.native.setJointPositions(self._full)
        placed = {name: _PARKED[attached] for name, attached in self._boxes.items()}
        allowed: list[tuple[str, str]] = []
        for attached, frame, boxes in (
            (False, geometry.invert(base), obstacles),
            (True, self._wrist_to_tcp, carried),
        ):
            used: Counter[tuple[int, ...]] = Counter()
            for box in boxes:
                grains = tuple(max(1, math.ceil(side / _GRAIN - 1e-6)) for side in box.size)
                used[grains] += 1
                name = f"{attached} {grains} {used[grains]}"
                if name not in self._boxes:
                    allowed += self._add(name, grains, attached)
                placed[name] = frame @ box.pose
        if allowed:
            self.native.setCollisions(allowed, False)
        for name, where in placed.items():
            self.native.updateGeometryPlacement(name, self._parent(self._boxes[name]), where)

    def _parent(self, attached: bool) -> str:
        return self.robot.arm.joints[-1] if attached else _WORLD

    def _add(self, name: str, grains: tuple[int, ...], attached: bool) -> list[tuple[str, str]]:
        """Add a box, and list what it may touch."""
        shape = core.Box(*(count * _GRAIN for count in grains))
        self.native.addBoxGeometry(name, self._parent(attached), shape, np.eye(4), np.ones(4))
        alike = [other for other, theirs in self._boxes.items() if theirs == attached]
        self._boxes[name] = attached
        return [(name, other) for other in itertools.chain(alike, self._hand if attached else ())]

    def _expand(self, joints: Array) -> Array:
        self._full[self._arm] = joints
        return self._full

    @property
    def shoulder(self) -> Array:
        """Where the arm's first joint is."""
        return (self.base @ self._shoulder)[:3, 3]

    def pose(self, joints: Array, frame: str | None = None) -> Pose:
        """The pose of a link, by default the TCP."""
        link = frame or self.robot.arm.tcp
        return self.base @ self.native.forwardKinematics(self._expand(joints), link)

    def between(self, joints: Array, parent: str, child: str) -> Pose:
        """The pose of one link in another's frame."""
        return self.native.forwardKinematics(self._expand(joints), child, parent)

    def on_robot(self, body: Body, points: Array, padding: float) -> NDArray[np.bool_]:
        """Which points (map frame) lie on the robot, or no further from it than the padding."""
        if self._filter is None:
            method = core.RobotBodyFilterMethod.PaddedObb
            options = core.RobotBodyFilterOptions(0.0, method, num_threads=1)
            self._filter = core.RobotBodyFilter(self.native, options)
        self._open(body.gap)
        local = geometry.apply(geometry.invert(body.base), points)
        extra = np.full(len(points), padding)
        return self._filter.computeMask(self._expand(body.joints), local, extra)

    def _open(self, gap: float) -> None:
        gripper = self.robot.gripper
        self._full[self._fingers] = min(max(gap / gripper.gap, 0.0), 1.0) * gripper.travel

    def is_free(self, joints: Array) -> bool:
        return not self.native.hasCollisions(self._expand(joints))

    def is_clear(self, path: Sequence[Array], step: float = 0.015) -> bool:
        """Whether straight joint-space moves through the waypoints are free at every step."""
        # A fresh context catches the rare contact that the scene's own broad phase misses.
        context = core.SceneContext(self.native)
        return not any(context.hasCollisions(self._expand(q)) for q in resample(path, step))


def resample(path: Sequence[Array], step: float) -> list[Array]:
    """The same path with no joint moving by more than a step between waypoints."""
    dense = [path[0]]
    for a, b in itertools.pairwise(path):
        count = math.ceil(np.abs(b - a).max() / step)
        dense.extend(np.linspace(a, b, count + 1)[1:])
    return dense


def _links_beyond(description: ElementTree.Element, joint_name: str) -> list[str]:
    """The links that a joint moves, its own child first."""
    links = [
        each.attrib["link"] for each in description.findall(f"joint[@name='{joint_name}']/child")
    ]
    for link in links:
        children = description.findall(f"joint/parent[@link='{link}']/../child")
        links.extend(child.attrib["link"] for child in children)
    return links
