"""The embedded arm planner: inverse kinematics, straight moves and free moves."""

import itertools
import math
from collections.abc import Iterable, Iterator, Sequence
from functools import partial

import numpy as np
from roboplan import core, simple_ik
from scipy.spatial.transform import Rotation

from ensue.motion.bows import Probes, bows
from ensue.motion.collisions import GROUP, CollisionScene, load_native, resample
from ensue.motion.timing import curve
from ensue.state import geometry
from ensue.state.geometry import Array, Pose

Path = list[Array]
"""Joint positions, through which the arm moves in a smooth curve."""
_Ranked = tuple[float, Pose, Array]
_Arch = tuple[float, float]
"""How far up a path is bent, and how far in towards the shoulder."""

_LINE_STEP = 0.02
_MAX_JUMP = 0.35
"""A joint that turns further than this in one step of a line is passing a singularity."""
_LIMIT_MARGIN = 0.02
_ARCHES = ((0.0, 0.0), (0.08, 0.0), (0.04, 0.12), (0.16, 0.05), (0.1, 0.22), (0.28, 0.1))
"""Detours to try before searching. The first only levels a load."""
_SWING = 3.5
"""Over more radians than this, a bow is shorter than an arch, and found sooner."""
_WAYPOINT = 0.3
"""Radians between the waypoints of a path with corners, so that its curve stays close to it."""
_SEARCH_STEPS = (0.04, 0.025, 0.015, 0.015, 0.015)
"""How closely each search in turn checks its moves. What it finds is then checked in full."""
_BATCH = 24
_RELAXED = 2.6
"""A posture further than this from the ready one, in radians, is kept for last."""


class ArmPlanner:
    """Plans in a ``CollisionScene`` as it is arranged at the time. Poses are the TCP's.

    Every path that the arm follows comes from ``line`` or ``connect``, or has passed ``is_clear``.
    Another back end replaces those, and keeps the rest for sifting grasps and spots.
    """

    def __init__(self, scene: CollisionScene, rng: np.random.Generator) -> None:
        self.scene = scene
        self.refusal = ""
        """Why a back end that can tell last turned a move down."""
        self.rng = rng
        self._names = list(scene.robot.joints)
        self._ready = np.array(scene.robot.arm.ready)
        options = simple_ik.SimpleIkOptions(
            GROUP,
            max_iters=60,
            max_time=60.0,  # Iterations alone bound the work, so that results repeat.
            max_restarts=0,
            step_size=0.4,
            max_linear_error_norm=2e-4,
            check_collisions=False,
        )
        # The solver copies its scene's geometry for each call, so it gets a scene with none.
        self._solver = simple_ik.SimpleIk(load_native(scene.robot, solid=False), options)

    def solve(self, target: Pose, seed: Array) -> Array | None:
        """The posture near a seed that reaches a pose, whether or not it collides."""
        local = geometry.invert(self.scene.base) @ target
        goal = core.CartesianConfiguration("", self.scene.robot.arm.tcp, local)
        found = core.JointConfiguration()
        if not self._solver.solveIk(goal, self._configuration(seed), found):
            return None
        joints = np.array(found.positions)
        room = np.minimum(joints - self.scene.lower, self.scene.upper - joints)
        return joints if room.min() > _LIMIT_MARGIN else None

    def _configuration(self, joints: Array) -> core.JointConfiguration:
        return core.JointConfiguration(self._names, np.array(joints))

    def facing(self, point: Array) -> Array:
        """The ready posture, turned about the first joint towards a point."""
        shoulder = self.scene.shoulder
        x, y, _ = self.scene.pose(self._ready)[:3, 3] - shoulder
        turn = math.atan2(point[1] - shoulder[1], point[0] - shoulder[0]) - math.atan2(y, x)
        joints = self._ready.copy()
        joints[0] += geometry.wrap(turn)
        return joints

    def postures(
        self, targets: Iterable[tuple[float, Pose]], seed: Array | None = None
    ) -> Iterator[tuple[Pose, Array]]:
        """Free postures for poses, ranked by each pose's own cost plus the arm's contortion.

        Poses are solved a batch at a time, so the cheapest should come first. Each posture is
        checked just before it is given out, in the scene as it is arranged then.
        """
        later: list[_Ranked] = []
        for batch in itertools.batched(targets, _BATCH):
            ranked: list[_Ranked] = []
            for cost, target in batch:
                relaxed = self.facing(target[:3, 3]) if seed is None else seed
                joints = self.solve(target, self._twisted(relaxed, target))
                if joints is None:
                    continue
                bend = np.abs(joints - relaxed)
                contortion = float(np.linalg.norm(bend[:-1]) + 0.25 * bend[-1])
                (ranked if contortion < _RELAXED else later).append(
                    (cost + contortion, target, joints)
                )
            yield from self._free(ranked)
        yield from self._free(later)

    def _free(self, ranked: list[_Ranked]) -> Iterator[tuple[Pose, Array]]:
        for _, target, joints in sorted(ranked, key=lambda each: each[0]):
            if self.scene.is_free(joints):
                yield target, joints

    def _twisted(self, joints: Array, target: Pose) -> Array:
        """A posture with its last joint turned as a pose asks, as far as it can."""
        twisted = joints.copy()
        twisted[-1] += geometry.yaw_of(geometry.invert(self.scene.pose(joints)) @ target)
        middle = (self.scene.lower[-1] + self.scene.upper[-1]) / 2
        twisted[-1] = middle + geometry.wrap(twisted[-1] - middle)
        return np.clip(twisted, self.scene.lower + 0.2, self.scene.upper - 0.2)

    def trace(self, start: Array, poses: Sequence[Pose]) -> Path | None:
        """Move the TCP in straight lines through poses. Collisions are not checked."""
        path = [start]
        for a, b in itertools.pairwise([self.scene.pose(start), *poses]):
            distance, angle = geometry.separation(a, b)
            count = math.ceil(max(distance / _LINE_STEP, angle / 0.1, 1e-9))
            for share in np.linspace(0, 1, count + 1)[1:]:
                joints = self.solve(core.interpolatePose(a, b, share), path[-1])
                if joints is None or np.abs(joints - path[-1]).max() > _MAX_JUMP:
                    return None
                path.append(joints)
        return path

    def is_clear(self, path: Path) -> bool:
        """Also false if the curve swings out between waypoints to where a joint nears its limit."""
        points, scene = curve(path), self.scene
        lower = np.minimum(scene.lower + _LIMIT_MARGIN / 2, np.min(path, axis=0) - 1e-6)
        upper = np.maximum(scene.upper - _LIMIT_MARGIN / 2, np.max(path, axis=0) + 1e-6)
        return np.array_equal(points, np.clip(points, lower, upper)) and scene.is_clear(points)

    def sketch(self, start: Array, poses: Sequence[Pose]) -> Path | None:
        """A straight move that is only thought of, maybe for where the base is yet to stand."""
        path = self.trace(start, poses)
        return path if path and self.scene.is_clear(curve(path)) else None

    def line(self, start: Array, poses: Sequence[Pose]) -> Path | None:
        return self.sketch(start, poses)

    def escape(self, start: Array) -> Path | None:
        """A short move that leaves a contact, such as one in which a cancelled tool stopped."""
        here = self.scene.pose(start)
        for distance in (0.02, 0.05, 0.09):
            for away in (here @ geometry.pose(z=-distance), geometry.pose(z=distance) @ here):
                path = self.trace(start, [away])
                if path and self.is_clear(path[-1:]):
                    return path
        return None

    def connect(self, start: Array, goal: Array, upright: bool) -> Path | None:
        """A free path between two postures. With ``upright``, the load keeps its attitude."""
        upright &= self.scene.robot.arm.tilt < math.pi
        up = self.scene.pose(start)[2, :3] if upright else None
        paths = self._candidates(start, goal, up)
        return next((p for p in paths if self._stays_upright(p, up) and self.is_clear(p)), None)

    def _candidates(self, start: Array, goal: Array, up: Array | None) -> Iterator[Path]:
        yield [start, goal]
        if not (self.scene.is_free(start) and self.scene.is_free(goal)):
            return
        if up is None:
            arched = self._arches([start, goal], None, _ARCHES[1:])
            bowed = (resample(each, _WAYPOINT) for each in bows(self.scene, self.rng, start, goal))
            is_swing = math.dist(start, goal) > _SWING
            yield from itertools.chain(*((bowed, arched) if is_swing else (arched, bowed)))
        else:
            yield from self._arches([start, goal], up, _ARCHES)
        yield from self._searches(start, goal, up)

    def _searches(self, start: Array, goal: Array, up: Array | None) -> Iterator[Path]:
        for step in _SEARCH_STEPS:
            if path := self._search(start, goal, step):
                yield resample(path, _WAYPOINT)
                if up is not None:
                    yield from self._arches(path, up, _ARCHES[:3])

    def _stays_upright(self, path: Path, up: Array | None) -> bool:
        if up is None:
            return True
        least = math.cos(self.scene.robot.arm.tilt)
        return all(self.scene.pose(q)[2, :3] @ up >= least for q in resample(curve(path), 0.1))

    def _arches(self, path: Path, up: Array | None, arches: Sequence[_Arch]) -> Iterator[Path]:
        """A path in each arch that is free at its waypoints, with ``up`` (TCP frame) levelled."""
        guides = resample(path, 0.2)
        shaped, last = list(guides), len(guides) - 1

        def fits(arch: _Arch, at: int) -> bool:
            height, inward = arch
            target = self.scene.pose(guides[at])
            x, y, _ = self.scene.shoulder - target[:3, 3]
            pull = inward / max(math.hypot(x, y), 2 * inward, 1e-3)
            target[:3, 3] += math.sin(math.pi * at / last) * np.array([pull * x, pull * y, height])
            if up is not None:
                level, _ = Rotation.align_vectors([0, 0, 1], target[:3, :3] @ up)
                target[:3, :3] = level.as_matrix() @ target[:3, :3]
            if (joints := self.solve(target, guides[at])) is None:
                return False
            shaped[at] = joints
            return self.scene.is_free(joints)

        probes = Probes(last)
        yield from (list(shaped) for arch in arches if probes.all(partial(fits, arch)))

    def _search(self, start: Array, goal: Array, step: float) -> Path | None:
        from roboplan import rrt  # It brings Pinocchio's 40 MB, and most nodes never search.

        seed = int(self.rng.integers(2**31))
        options = rrt.RRTOptions(GROUP, 2000, 1.0, collision_check_step_size=step, rrt_connect=True)
        search = rrt.RRT(self.scene.native, options)
        search.setRngSeed(seed)
        try:
            found = search.plan(self._configuration(start), self._configuration(goal))
        except RuntimeError:
            return None
        shorten = core.PathShortcuttingOptions(GROUP, step, max_iters=30, seed=seed)
        return list(core.PathShortcutter(self.scene.native, shorten).shortcut(found).positions)
