"""Halts the arm for anything unexpected near its path. This is no certified safety function."""

import numpy as np
from scipy.spatial import KDTree
from scipy.spatial.distance import cdist

from ensue.model.robot import Robot
from ensue.motion.collisions import CollisionScene
from ensue.perception.noise import trusted
from ensue.state import voxels
from ensue.state.belief import Body
from ensue.state.events import Event, Kind
from ensue.state.geometry import Array, Solids, View
from ensue.state.intent import Intent

_TOLERANCE = 0.02
"""Depth this close to the robot or to an expected box belongs to it."""
_MIN_POINTS = 3
_TOGETHER = 3.0
"""In noisy depth, that many points must lie within this many pixels' width of one of them."""
_LAG = 0.5
"""So many seconds of the path behind the arm are still watched."""
_SEEN_FREE = 0.6
"""The share of an obstacle's points that must be seen through before the way counts as clear."""


class Guard:
    """It reads raw depth against the intended path, and relies on neither tracks nor the belief."""

    def __init__(self, robot: Robot) -> None:
        self._near = robot.guard.distance
        self._kinematics = CollisionScene(robot)
        self.moving = False
        """Set while a move is under way, which a speed slider can make outlast its plan."""
        self._intent: Intent | None = None
        self._note(np.empty((0, 3)))
        self._progress = self._sighted = 0.0
        self._hidden = False

    @property
    def blocked(self) -> bool:
        return len(self._obstacle) >= _MIN_POINTS

    def is_watching(self, now: float) -> bool:
        """Whether there is any use for a depth image."""
        intent = self._intent
        due = intent is not None and now < intent.start + intent.times[-1] + _LAG
        return intent is not None and (due or self.blocked or self.moving)

    def expect(self, intent: Intent) -> Event | None:
        """A new move. An obstacle that it was planned round, or stays away from, is forgotten."""
        self._intent, self._progress, was = intent, 0.0, self.blocked
        self._expected = Solids(intent.expected, _TOLERANCE)
        self._clutter = voxels.keys(voxels.around(intent.clutter, voxels.SIDE))
        self._note(self._unexpected(self._obstacle))
        return self._change(was, intent.start)

    def watch(self, view: View, body: Body) -> Event | None:
        """Take a depth image and the posture at its time. An event says to halt, or to go on."""
        intent, was = self._intent, self.blocked
        if intent is None or not self.is_watching(body.stamp):
            return None
        times = np.array(intent.times)
        due = times <= max(body.stamp - intent.start, 0.0)
        nearest = np.linalg.norm(intent.points[due] - body.tcp[:3, 3], axis=1).argmin()
        self._progress = float(times[nearest])
        steady = trusted(view)
        points = self._unexpected(steady.points())
        if len(points) >= _MIN_POINTS:
            from_tcp = np.linalg.norm(points - body.tcp[:3, 3], axis=1)
            points = points[from_tcp > intent.load_radius + _TOLERANCE]
            points = points[~self._kinematics.on_robot(body, points, _TOLERANCE)]
        if len(points) >= _MIN_POINTS and steady is not view:  # Noise is scattered.
            pixels = np.linalg.norm(points - view.pose[:3, 3], axis=1) / view.intrinsics[0]
            near = KDTree(points).query_ball_point(points, _TOGETHER * pixels, return_length=True)
            points = points if near.max() >= _MIN_POINTS else points[:0]
        if len(points) >= _MIN_POINTS:
            self._note(points)
            # What comes into sight again halts an arm that is drawing back to look for it.
            was, self._sighted, self._hidden = was and not self._hidden, body.stamp, False
        elif was:
            self._hidden = True
            # Where the robot itself has come to rest, nothing else is.
            self._gone |= self._kinematics.on_robot(body, self._obstacle, 0.0)
            self._look_through(view)
        return self._change(was, body.stamp)

    def glance(self, view: View, now: float) -> Event | None:
        """Take another camera's frame, which may show what the arm hides from the guard's."""
        was = self.blocked
        if was and now > self._sighted:
            self._look_through(view)
        return self._change(was, now)

    def forget(self, now: float) -> Event | None:
        """A person has said that the way is clear. What can still be seen halts the arm again."""
        was = self.blocked
        self._note(np.empty((0, 3)))
        return self._change(was, now)

    def _note(self, obstacle: Array) -> None:
        self._obstacle, self._gone = obstacle, np.zeros(len(obstacle), bool)

    def _look_through(self, view: View) -> None:
        self._gone |= view.beyond(self._obstacle) > _TOLERANCE / 2
        if self._gone.mean() >= _SEEN_FREE:  # Invalid or hidden depth is not clear.
            self._note(np.empty((0, 3)))

    def _unexpected(self, points: Array) -> Array:
        """The points that are near what is left of the path, and in nothing that is expected."""
        intent = self._intent
        assert intent
        ahead = intent.points[np.array(intent.times) >= self._progress - _LAG]
        near = self._near + intent.load_radius / 2
        around = (points > ahead.min(axis=0) - near) & (points < ahead.max(axis=0) + near)
        points = points[around.all(axis=1)]
        points = points[~self._expected.contain(points)]
        points = points[~np.isin(voxels.keys(points), self._clutter)]
        return points[cdist(points, ahead).min(axis=1) <= near]

    def _change(self, was: bool, now: float) -> Event | None:
        if self.blocked == was:
            return None
        if was:
            return Event(now, Kind.RESUMED, "verifier", "the arm's path is clear")
        x, y, z = self._obstacle.mean(axis=0)
        message = f"something is near the arm's path, at ({x:.2f}, {y:.2f}, {z:.2f})"
        return Event(now, Kind.SAFETY_STOP, "verifier", message)
