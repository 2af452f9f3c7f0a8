"""Offers the simulated robot's controllers under the interfaces of ros2_control's."""

from typing import Any

import numpy as np
from control_msgs.action import FollowJointTrajectory, ParallelGripperCommand
from geometry_msgs.msg import TwistStamped
from rclpy.node import Node

from ensue.model.robot import Robot
from ensue.motion.timing import Trajectory
from ensue.ros.actions import OneGoalServer
from ensue.ros.convert import seconds
from ensue.sim.controllers import Controllers, Goal


class Actuators:
    def __init__(self, node: Node, robot: Robot, controllers: Controllers) -> None:
        self._robot, self._controllers = robot, controllers
        arm = f"{robot.arm.controller}/follow_joint_trajectory"
        gripper = f"{robot.gripper.controller}/gripper_cmd"
        self._arm = OneGoalServer(node, FollowJointTrajectory, arm, self._follow)
        self._gripper = OneGoalServer(node, ParallelGripperCommand, gripper, self._grip)
        self._goals: dict[OneGoalServer, Goal] = {}
        node.create_subscription(TwistStamped, "cmd_vel", self._drive, 1)

    def _drive(self, command: TwistStamped) -> None:
        self._controllers.drive(command.twist.linear.x, command.twist.angular.z)

    def _follow(self, goal: FollowJointTrajectory.Goal) -> None:
        result, names = FollowJointTrajectory.Result, list(goal.trajectory.joint_names)
        if sorted(names) != sorted(self._robot.arm.joints):
            self._arm.finish(result(error_code=result.INVALID_JOINTS), succeeded=False)
            return
        order = [names.index(name) for name in self._robot.arm.joints]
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

    def _grip(self, goal: ParallelGripperCommand.Goal) -> None:
        if len(goal.command.position) == 1:
            self._goals[self._gripper] = self._controllers.gripper.grip(goal.command.position[0])
        else:
            self._gripper.finish(ParallelGripperCommand.Result(), succeeded=False)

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
            return ParallelGripperCommand.Result(stalled=stalled, reached_goal=ok and not stalled)
        result = FollowJointTrajectory.Result
        code = result.SUCCESSFUL if ok else result.PATH_TOLERANCE_VIOLATED
        return result(error_code=code, error_string=message)
