"""The robot among boxes and voxels: forward kinematics and collision checks, on roboplan."""

import functools
import itertools
import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from xml.etree import ElementTree

import numpy as np
from numpy.typing import ArrayLike, NDArray
from roboplan import core

from ensue.model import urdf
from ensue.model.robot import Robot
from ensue.state import geometry, voxels
from ensue.state.belief import Body
from ensue.state.geometry import Array, Box, Pose

GROUP = "ensue_arm"
_WORLD = "universe"
_GRAIN = 0.002
"""Box sizes are rounded up to this, so that a box can be used again after a new measurement."""
_SPARE_BOXES = 110
_TREES = {False: "clutter", True: "padded clutter"}
_BAY = 1000.0
"""Metres between parked boxes. Any two that overlap would slow every check."""


@functools.cache
def _parked(bay: int) -> Pose:
    """Each at a distance of its own, since those on the hand swing about with it."""
    return geometry.pose(z=-_BAY * (bay + 1))


def load_native(robot: Robot, solid: bool = True) -> core.Scene:
    """The robot as a roboplan scene, with its collision shapes or without."""
    description = robot.description()
    for link in () if solid else description.findall("link"):
        link[:] = link.findall("inertial")
    pairs = robot.semantics()
    pairs[:] = pairs.findall("disable_collisions")
    text, srdf = (ElementTree.tostring(each, "unicode") for each in (description, pairs))
    scene = core.Scene("ensue", core.loadUrdfSceneDescriptionFromXml(text))
    if solid:
        scene.importSrdf(srdf)
        scene.allowAdjacentLinkCollisions()
    scene.addGroup(GROUP, list(robot.joints))
    positions = np.array(scene.getCurrentJointPositions())
    for name, angle in robot.parked.items():
        slots = scene.getJointPositionIndices([name])  # An endless joint has two.
        positions[slots] = angle if len(slots) == 1 else (math.cos(angle), math.sin(angle))
    scene.setJointPositions(positions)
    return scene


@dataclass(frozen=True, eq=False)
class Arrangement:
    base: Pose
    gap: float
    obstacles: Sequence[Box]
    carried: Sequence[Box]
    clutter: Array


class CollisionScene:
    """Takes and gives poses in the map frame, for the base pose last given to ``arrange``.

    Adding a box to roboplan costs a thousand times more than moving one, so boxes that are not
    needed are parked far away until one of their size is wanted again.
    """

    def __init__(self, robot: Robot) -> None:
        self.robot = robot
        self.base = np.eye(4)
        self.clutter: Array = np.empty((0, 3))
        """Voxels that the next ``arrange`` adds to the obstacles."""
        self.arranged = Arrangement(self.base, 0.0, (), (), self.clutter)
        self._hand = robot.hand_links
        self._rebuild()
        self._arm = self.native.getJointPositionIndices(list(robot.joints))
        own = self.native.getJointNames()
        fingers = [name for name in robot.gripper.joints if name in own]
        self._fingers = self.native.getJointPositionIndices(fingers)
        self._full = np.array(self.native.getCurrentJointPositions())
        self.lower, self.upper = self.native.getPositionLimitVectors(GROUP)
        _, self.speed_limits = self.native.getVelocityLimitVectors(GROUP)
        ready = np.array(robot.arm.ready)
        # roboplan places an attached box relative to the joint, not to the frame it is given.
        self._wrist_to_tcp = geometry.invert(self.pose(ready, self._hand[0])) @ self.pose(ready)
        links = urdf.joint_links(robot.description())
        poses = [*(self.pose(ready, links[name][1]) for name in robot.joints), self.pose(ready)]
        self._shoulder = poses[0]
        self.reach = sum(geometry.separation(*pair)[0] for pair in itertools.pairwise(poses))
        """No less than the distance from the shoulder to the TCP, in any posture."""

    def _rebuild(self) -> None:
        self.native = load_native(self.robot)
        self._context: core.SceneContext | None = None
        self._filter: core.RobotBodyFilter | None = None
        self._boxes: dict[str, bool] = {}
        """Every box in the scene, and whether it is attached to the hand."""
        self._trees: dict[bool, tuple[Array, Array]] = {}
        """The clutter from which the plain and the padded octree were made, and their voxels."""

    def arrange(
        self,
        base: Pose,
        gap: float,
        obstacles: Sequence[Box],
        carried: Sequence[Box] = (),
        berth: float = 0.0,
    ) -> None:
        """Set the base pose, the finger gap, obstacles (map frame) and the load (TCP frame).

        With a berth, obstacles are grown by that much, and the clutter by a whole voxel.
        """
        obstacles = [box.grown(berth) for box in obstacles] if berth else obstacles
        if len(self._boxes) > len(obstacles) + len(carried) + _SPARE_BOXES:
            self._rebuild()
        self.base, self._context = base, None
        self._open(gap)
        self.native.setJointPositions(self._full)
        placed = {name: _parked(bay) for bay, name in enumerate(self._boxes, len(_TREES))}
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
        self.arranged = Arrangement(base, gap, obstacles, carried, self._plant(padded=berth > 0))

    def _plant(self, padded: bool) -> Array:
        """Put one octree of the clutter in place, and give its voxels."""
        name, known = _TREES[padded], self._trees.get(padded)
        if len(self.clutter) and not (known and np.array_equal(known[0], self.clutter)):
            if known:
                self.native.removeGeometry(name)
            middles = voxels.around(self.clutter, voxels.SIDE * padded)
            cells = np.hstack([middles, np.tile([voxels.SIDE, 1.0, 0.5], (len(middles), 1))])
            tree = core.OcTree(list(cells), voxels.SIDE)
            self.native.addOcTreeGeometry(name, _WORLD, tree, np.eye(4), np.ones(4))
            self._trees[padded] = self.clutter, middles
            self.native.setCollisions(self._ignored_by(name, attached=False), False)
        for each in self._trees:
            wanted = len(self.clutter) and each == padded
            where = geometry.invert(self.base) if wanted else _parked(int(each))
            self.native.updateGeometryPlacement(_TREES[each], _WORLD, where)
        return self._trees[padded][1] if len(self.clutter) else self.clutter

    def _parent(self, attached: bool) -> str:
        return self.robot.joints[-1] if attached else _WORLD

    def _add(self, name: str, grains: tuple[int, ...], attached: bool) -> list[tuple[str, str]]:
        """Add a box, and list what it may touch."""
        shape = core.Box(*(count * _GRAIN for count in grains))
        self.native.addBoxGeometry(name, self._parent(attached), shape, np.eye(4), np.ones(4))
        self._boxes[name] = attached
        return self._ignored_by(name, attached)

    def _ignored_by(self, name: str, attached: bool) -> list[tuple[str, str]]:
        others = [other for other, theirs in self._boxes.items() if theirs == attached]
        trees = (_TREES[each] for each in self._trees)
        others += self._hand if attached else [*self.robot.body_links, *trees]
        return [(name, other) for other in others if other != name]

    def _expand(self, joints: ArrayLike) -> Array:
        self._full[self._arm] = joints
        return self._full

    @property
    def shoulder(self) -> Array:
        """Where the arm's first joint is."""
        return (self.base @ self._shoulder)[:3, 3]

    def pose(self, joints: ArrayLike, frame: str | None = None) -> Pose:
        """The pose of a link, by default the TCP."""
        link = frame or self.robot.arm.tcp
        return self.base @ self.native.forwardKinematics(self._expand(joints), link)

    def between(self, joints: Array, parent: str, child: str) -> Pose:
        """The pose of one link in another's frame."""
        return self.native.forwardKinematics(self._expand(joints), child, parent)

    def on_robot(self, body: Body, points: Array, padding: float) -> NDArray[np.bool_]:
        """Which points (map frame) lie on the robot, or no further from it than the padding."""
        if not len(points):
            return np.zeros(0, bool)
        if self._filter is None:
            method = core.RobotBodyFilterMethod.PaddedObb
            options = core.RobotBodyFilterOptions(0.0, method, num_threads=1)
            self._filter = core.RobotBodyFilter(self.native, options)
        self._open(body.gap)
        local = geometry.apply(geometry.invert(body.base), points)
        extra = np.full(len(points), padding)
        return self._filter.computeMask(self._expand(body.joints), local, extra)

    def _open(self, gap: float) -> None:
        self._full[self._fingers] = self.robot.gripper.position_for(gap)

    def is_free(self, joints: Array) -> bool:
        return not self.native.hasCollisions(self._expand(joints))

    def is_clear(self, path: Sequence[Array], step: float = 0.015) -> bool:
        """Whether straight joint-space moves through the waypoints are free at every step."""
        # A context made since the boxes were placed catches the rare contact that the scene's own
        # broad phase misses.
        context = self._context = self._context or core.SceneContext(self.native)
        dense = _dense(path, step)
        postures = np.tile(self._full, (len(dense), 1))
        postures[:, self._arm] = dense[coarse_to_fine(len(dense))]
        return not any(map(context.hasCollisions, postures))


@functools.cache
def coarse_to_fine(count: int) -> list[int]:
    """The places along a path, in an order that finds an obstacle anywhere on it early."""
    return sorted(range(count), key=lambda at: -(at & -at))


def resample(path: Sequence[Array], step: float) -> list[Array]:
    """The same path with no joint moving by more than a step between waypoints."""
    return list(_dense(path, step))


def _dense(path: Sequence[Array], step: float) -> Array:
    points = np.array(path)
    legs = np.diff(points, axis=0)
    counts = np.ceil(np.abs(legs).max(axis=1) / step).astype(int)
    leg = np.repeat(np.arange(len(legs)), counts)
    left = (np.cumsum(counts)[leg] - np.arange(1, len(leg) + 1)) / counts[leg]
    return np.vstack([points[:1], points[leg + 1] - left[:, None] * legs[leg]])
