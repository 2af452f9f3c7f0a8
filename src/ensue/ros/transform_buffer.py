"""A small transform buffer, since neither the self-contained environment nor a bag has tf2_ros."""

import bisect
import math
from collections import deque

import numpy as np
from roboplan.core import interpolatePose

from ensue.ros.plain import Message, stamp_of, to_matrix
from ensue.state.geometry import Pose, invert

_HISTORY = 1000


def _matrix(message: Message) -> Pose:
    return to_matrix(message.transform.translation, message.transform.rotation)


class TransformBuffer:
    def __init__(self, length: int | None = _HISTORY, overhang: float = 0.0) -> None:
        """Keeps so many of each link's transforms, or all. The first and the last are taken to hold
        for ``overhang`` seconds more, as at the ends of a recording.
        """
        self._length, self._overhang = length, overhang
        self.parents: dict[str, str] = {}
        """Of every frame that has been heard of."""
        self._moving: dict[str, deque[Message]] = {}
        self._static: dict[str, Pose] = {}

    def keep(self, message: Message) -> None:
        for each in message.transforms:
            self.parents[each.child_frame_id] = each.header.frame_id
            self._moving.setdefault(each.child_frame_id, deque(maxlen=self._length)).append(each)

    def keep_static(self, message: Message) -> None:
        for each in message.transforms:
            self.fix(each.header.frame_id, each.child_frame_id, _matrix(each))

    def fix(self, parent: str, child: str, pose: Pose) -> None:
        self.parents[child], self._static[child] = parent, pose

    @property
    def frames(self) -> set[str]:
        return {*self.parents, *self.parents.values()}

    def ancestry(self, frame: str) -> list[str]:
        """A frame, its parent, and so on up."""
        line = [frame]
        while (parent := self.parents.get(line[-1])) and parent not in line:
            line.append(parent)
        return line

    def _ways_up(self, a: str, b: str) -> tuple[list[str], list[str]] | None:
        """The frames from each of two up to, but without, the first that they share."""
        first, second = self.ancestry(a), self.ancestry(b)
        shared = next((frame for frame in first if frame in second), None)
        if shared is None:
            return None
        return first[: first.index(shared)], second[: second.index(shared)]

    def joins(self, a: str, b: str) -> bool:
        return self._ways_up(a, b) is not None

    def stamp(self, a: str, b: str) -> float:
        """The time of the stalest link between two frames; infinite if none of them moves."""
        up, down = self._ways_up(a, b) or ([], [])
        moving = (each for each in up + down if each not in self._static)
        return min((stamp_of(self._moving[each][-1]) for each in moving), default=math.inf)

    def lookup(self, target: str, frame: str, time: float | None = None) -> Pose | None:
        """A frame's pose in another, at a time or else the latest. None if not known (yet)."""
        if not (ways := self._ways_up(target, frame)):
            return None
        poses = [np.eye(4), np.eye(4)]
        for index, way in enumerate(ways):
            for each in way:
                link = self._static[each] if each in self._static else self._sample(each, time)
                if link is None:
                    return None
                poses[index] = link @ poses[index]
        return invert(poses[0]) @ poses[1]

    def _sample(self, frame: str, time: float | None) -> Pose | None:
        history = self._moving[frame]
        if time is None:
            return _matrix(history[-1])
        index = bisect.bisect_left(history, time, key=stamp_of)
        if index in (0, len(history)):
            end = history[-1 if index else 0]
            return _matrix(end) if abs(stamp_of(end) - time) <= self._overhang else None
        after = history[index]
        if stamp_of(after) == time:
            return _matrix(after)
        before = history[index - 1]
        share = (time - stamp_of(before)) / (stamp_of(after) - stamp_of(before))
        return interpolatePose(_matrix(before), _matrix(after), share)
