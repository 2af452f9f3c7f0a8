"""Offers the simulated robot's controllers under the interfaces of ros2_control's."""

from typing import Any

import numpy as np
from control_msgs.action import FollowJointTrajectory
from geometry_msgs.msg import Twist, TwistStamped
from rclpy.node import Node

from ensue.model.robot import Robot
from ensue.motion.timing import Trajectory
from ensue.ros.actions import OneGoalServer
from ensue.ros.controllers import gripper_action
from ensue.ros.convert import seconds
from ensue.sim.controllers import Controllers, Goal
from ensue.sim.stopwatch import Stopwatch


class Actuators:
    def __init__(
        self, node: Node, robot: Robot, controllers: Controllers, stopwatch: Stopwatch
    ) -> None:
        self._robot, self._controllers, self._stopwatch = robot, controllers, stopwatch
        self._grip_action = gripper_action(robot.gripper)
        self._arm = OneGoalServer(
            node,
            FollowJointTrajectory,
            robot.arm.action,
            self._follow,
            lambda: stopwatch.mark("cancel"),
        )
        self._gripper = OneGoalServer(node, self._grip_action, robot.gripper.action, self._grip)
        self._goals: dict[OneGoalServer, Goal] = {}
        if robot.base:
            kind = TwistStamped if robot.base.stamped else Twist
            node.create_subscription(kind, robot.topics.cmd_vel, self._drive, 1)

    def _drive(self, command: Twist | TwistStamped) -> None:
        twist = getattr(command, "twist", command)
        if twist.linear.x or twist.angular.z:
            self._stopwatch.mark("drive")
        self._controllers.drive(twist.linear.x, twist.angular.z)

    def _follow(self, goal: FollowJointTrajectory.Goal) -> None:
        self._stopwatch.mark("trajectory")
        result, names = FollowJointTrajectory.Result, list(goal.trajectory.joint_names)
        if sorted(names) != sorted(self._robot.joints):
            self._arm.finish(result(error_code=result.INVALID_JOINTS), succeeded=False)
            return
        order = [names.index(name) for name in self._robot.joints]
        points = goal.trajectory.points
        tolerance = min((each.position for each in goal.path_tolerance), default=0.0)
        try:
            trajectory = Trajectory(
                np.array([seconds(point.time_from_start) for point in points]),
                np.array([point.positions for point in points])[:, order],
                np.array([point.velocities for point in points])[:, order],
            )
            self._goals[self._arm] = self._controllers.follow(trajectory, tolerance)
        except (ValueError, IndexError) as error:
            self._arm.finish(result(error_code=result.INVALID_GOAL, error_string=str(error)), False)

    def _grip(self, goal: Any) -> None:
        positions = np.atleast_1d(goal.command.position)
        if len(positions) == 1:
            self._goals[self._gripper] = self._controllers.gripper.grip(float(positions[0]))
        else:
            self._gripper.finish(self._grip_action.Result(), succeeded=False)

    def update(self) -> None:
        """Pass cancels on to the controllers, and their outcomes back."""
        for server, goal in list(self._goals.items()):
            if server.handle and server.handle.is_cancel_requested:
                goal.cancel()
            if outcome := goal.poll():
                del self._goals[server]
                server.finish(self._result(server, outcome.ok, outcome.message), outcome.ok)

    def _result(self, server: OneGoalServer, ok: bool, message: str) -> Any:
        if server is self._gripper:
            stalled = self._controllers.gripper.stalled
            return self._grip_action.Result(stalled=stalled, reached_goal=ok and not stalled)
        result = FollowJointTrajectory.Result
        code = result.SUCCESSFUL if ok else result.PATH_TOLERANCE_VIOLATED
        return result(error_code=code, error_string=message)
