"""Nav2, through ``BasicNavigator``, whose calls block and so get a thread of their own.

``waitUntilNav2Active`` is never called: it may wait for ever, and tells AMCL that the robot is at
the origin. Whatever localises the robot is only ever read from TF.
"""

import contextlib
import queue
import threading
import time
from typing import Any

import rclpy
from action_msgs.srv import CancelGoal
from geometry_msgs.msg import PoseStamped
from nav2_msgs.msg import SpeedLimit
from nav2_simple_commander.robot_navigator import BasicNavigator, TaskResult

from ensue.ros.actions import ANSWER_TIME
from ensue.ros.convert import fill_pose
from ensue.ros.graph import NAV2
from ensue.ros.node import EnsueNode
from ensue.state.calls import Fault, Job, Outcome
from ensue.state.geometry import Pose

_ERRORS = {
    102: (Fault.UNAVAILABLE, "its controller lacks a transform"),
    104: (Fault.BLOCKED, "its controller ran out of patience"),
    105: (Fault.BLOCKED, "the base made no progress"),
    106: (Fault.BLOCKED, "its controller found no safe command"),
    107: (Fault.TIMEOUT, "its controller timed out"),
    202: (Fault.UNAVAILABLE, "its planner lacks a transform"),
    203: (Fault.NO_PATH, "the base is outside the map"),
    204: (Fault.NO_PATH, "the goal is outside the map"),
    205: (Fault.NO_PATH, "the base stands in an obstacle"),
    206: (Fault.NO_PATH, "the goal is occupied"),
    207: (Fault.TIMEOUT, "its planner timed out"),
    208: (Fault.NO_PATH, "there is no path"),
    9001: (Fault.UNAVAILABLE, "its behaviour tree cannot be loaded"),
    9002: (Fault.UNAVAILABLE, "it lacks a transform"),
    9003: (Fault.TIMEOUT, "it timed out"),
}
_REJECTED = Outcome(Fault.UNAVAILABLE, "Nav2 rejected the goal: is it active?")
_MUTE = Outcome(Fault.UNAVAILABLE, "Nav2 does not answer")


class _GoneError(Exception):
    pass


class _Drive:
    """One goal. The navigator's thread works on it, and the node's polls it."""

    def __init__(self, pose: PoseStamped) -> None:
        self.pose, self.cancelled = pose, False
        self.outcome: Outcome | None = None
        self.heard = time.monotonic()

    def poll(self) -> Outcome | None:
        if not self.outcome and time.monotonic() > self.heard + ANSWER_TIME:
            self.cancelled, self.outcome = True, _MUTE
        return self.outcome

    def cancel(self) -> None:
        self.cancelled = True


class Nav2:
    def __init__(self, node: EnsueNode) -> None:
        self.remaining = 0.0
        self._frame = node.robot.map_frame
        self._limit = node.create_publisher(SpeedLimit, "speed_limit", 1)
        self._navigator = BasicNavigator("ensue_navigator", node.get_namespace())
        self._drives: queue.SimpleQueue[tuple[_Drive, float]] = queue.SimpleQueue()
        self._latest: _Drive | None = None
        self._working: _Drive | None = None
        self._abandoned = False
        self._cancel_all = self._navigator.create_client(CancelGoal, f"{NAV2}/_action/cancel_goal")
        # Timers run inside the navigator's blocking calls, which is the only way out of them.
        node.every(0.5, self._leave_if_gone, self._navigator)
        threading.Thread(target=self._work, daemon=True).start()

    @property
    def driving(self) -> bool:
        return self._latest is not None and self._latest.poll() is None

    def send(self, goal: Pose, speed: float) -> Job:
        pose = PoseStamped()
        pose.header.frame_id = self._frame
        fill_pose(goal, pose.pose.position, pose.pose.orientation)
        self._latest = drive = _Drive(pose)
        if self._navigator.nav_to_pose_client.server_is_ready():
            self._drives.put((drive, speed))
        else:
            drive.outcome = Outcome(Fault.UNAVAILABLE, "Nav2's navigate_to_pose is not up")
        return drive

    def _leave_if_gone(self) -> None:
        overdue = self._working and time.monotonic() > self._working.heard + 2 * ANSWER_TIME
        if self._working and (overdue or not self._navigator.nav_to_pose_client.server_is_ready()):
            raise _GoneError

    def _next(self) -> tuple[_Drive, float]:
        """Meanwhile, feedback can only be of a goal that was given up on, and so is cancelled."""
        heard = self._navigator.getFeedback()
        while True:
            with contextlib.suppress(queue.Empty):
                return self._drives.get(timeout=0.1 if self._abandoned else None)
            rclpy.spin_once(self._navigator, timeout_sec=0.0)
            if (feedback := self._navigator.getFeedback()) is not heard:
                heard = feedback
                self._cancel_all.call_async(CancelGoal.Request())

    def _work(self) -> None:
        while True:
            drive, speed = self._next()
            self.remaining, self._working = 0.0, drive
            if speed < 1:
                self._limit.publish(SpeedLimit(percentage=True, speed_limit=100.0 * speed))
            try:
                outcome = self._follow(drive)
            except _GoneError:
                outcome, self._abandoned = _MUTE, True
                self._cancel_all.call_async(CancelGoal.Request())
            self._working = None
            if speed < 1:
                self._limit.publish(SpeedLimit(percentage=True, speed_limit=0.0))  # No limit.
            drive.outcome = drive.outcome or outcome

    def _follow(self, drive: _Drive) -> Outcome:
        """A goal that is accepted only after it was given up on is still cancelled here."""
        navigator, told = self._navigator, False
        if drive.cancelled:
            return Outcome(Fault.CANCELLED, "cancelled")
        heard: Any = navigator.getFeedback()
        try:
            if navigator.goToPose(drive.pose) in (False, None):
                return _REJECTED
        except AttributeError:  # How Kilted's says so.
            return _REJECTED
        while not navigator.isTaskComplete():
            if drive.cancelled and not told:
                told = True
                navigator.cancelTask()
            if (feedback := navigator.getFeedback()) is not heard and not told:
                heard, drive.heard = feedback, time.monotonic()
                self.remaining = feedback.distance_remaining
        if navigator.getResult() == TaskResult.SUCCEEDED:
            return Outcome()
        if navigator.getResult() == TaskResult.CANCELED:
            return Outcome(Fault.HALTED, "Nav2's goal was cancelled")
        code = navigator.result_future.result().result.error_code
        # A goal that another has displaced is aborted with no code, and is not fought over.
        other = (Fault.BLOCKED, "it gave up") if code else (Fault.HALTED, "it dropped the goal")
        fault, cause = _ERRORS.get(code, other)
        return Outcome(fault, f"Nav2 failed with code {code}: {cause}")
