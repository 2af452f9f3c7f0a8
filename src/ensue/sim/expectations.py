"""Holds ground truth against what a scene expects of poses, slides and grips."""

import math
from collections.abc import Iterator

import numpy as np

from ensue.sim.scene import Scene
from ensue.sim.script import Expectation
from ensue.state import geometry
from ensue.state.geometry import Array, Pose

_LEVEL = 0.01
_UPRIGHT = math.cos(math.radians(10))
_LIFTED = 0.015
_GRIP = 0.04
"""The TCP must be this near to the point by which something is to be lifted."""


class Expectations:
    def __init__(self, scene: Scene) -> None:
        self._scene = scene
        self._wanted = {
            scene.named(name).name: each
            for name, each in (scene.expect or {}).items()
            if isinstance(each, Expectation)
        }
        self._first: dict[str, Pose] = {}
        self._poses: dict[str, Pose] = {}
        self._grips: dict[str, list[Array]] = {name: [] for name in self._wanted}
        """Where the TCP was in an object's frame, each time that it rose from its first height."""

    def watch(self, poses: dict[str, Pose], tcp: Array) -> None:
        self._first = poses | self._first
        for name in self._grips.keys() & self._poses.keys():
            if self._poses[name][2, 3] < self._first[name][2, 3] + _LIFTED <= poses[name][2, 3]:
                self._grips[name].append(geometry.apply(geometry.invert(poses[name]), tcp))
        self._poses = poses

    def conditions(self) -> dict[str, bool]:
        return {
            f"{name} {what}": bool(met)
            for name, wanted in self._wanted.items()
            if name in self._poses
            for what, met in self._check(name, wanted)
        }

    def _check(self, name: str, wanted: Expectation) -> Iterator[tuple[str, bool]]:
        pose, first = self._poses[name], self._first[name]
        if wanted.near:
            known = self._poses | {name: first}
            local = geometry.invert(self._scene.frame_of(wanted.near, known)) @ pose
            error = np.abs(geometry.apply(local, wanted.point) - wanted.at)
            if isinstance(wanted.within, tuple):
                there = bool((error <= wanted.within).all())
            else:
                there = math.hypot(*error[:2]) <= wanted.within and error[2] <= _LEVEL
            yield f"in its place by {wanted.near}", there
            if wanted.turn:
                least, most = wanted.turn
                turn = math.degrees(geometry.yaw_of(local))
                yield "turned as it should be", (turn - least) % 360 <= most - least
            if wanted.upright:
                yield "upright", pose[2, 2] > _UPRIGHT
        if wanted.slid is not None:
            least, most = wanted.slid if isinstance(wanted.slid, tuple) else (wanted.slid, math.inf)
            yield "slid far enough", least <= math.dist(pose[:3, 3], first[:3, 3]) <= most
        if wanted.lifted_by:
            apart = [math.dist(grip, wanted.lifted_by) for grip in self._grips[name]]
            yield "lifted by the right part", max(apart, default=math.inf) <= _GRIP
