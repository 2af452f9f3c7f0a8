"""The arm's and the gripper's controllers, through their actions.

Paths from either planner come this way: MoveIt's own executor sends no tolerances with them.
"""

import array
from typing import Any

from action_msgs.msg import GoalStatus
from control_msgs import action
from control_msgs.action import FollowJointTrajectory
from control_msgs.msg import JointTolerance
from rclpy.action import ActionClient
from rclpy.node import Node
from trajectory_msgs.msg import JointTrajectoryPoint

from ensue.model.robot import Robot
from ensue.model.robot_parts import Gripper
from ensue.motion.timing import Trajectory
from ensue.ros.actions import ActionJob
from ensue.ros.convert import to_duration
from ensue.state.calls import Fault, Job, Outcome

_GOAL_TOLERANCE = 0.01
_GOAL_TIME = 0.5
_OVERDUE = 5.0
"""Seconds on the ROS clock past a move's end, after which its controller counts as mute."""
_SLIDER = 10.0
"""A speed slider on the robot itself may stretch a move this many times."""
_GRIP_TIME = 10.0


def gripper_action(gripper: Gripper) -> Any:
    return getattr(action, gripper.interface.title().replace("_", ""))


class Controllers:
    def __init__(self, node: Node, robot: Robot) -> None:
        self._robot = robot
        self._arm = ActionClient(node, FollowJointTrajectory, robot.arm.action)
        self._gripper = ActionClient(node, gripper_action(robot.gripper), robot.gripper.action)
        self._now = lambda: node.get_clock().now().nanoseconds * 1e-9
        self._move: Job | None = None

    @property
    def moving(self) -> bool:
        return self._move is not None and self._move.poll() is None

    def follow(self, trajectory: Trajectory, tolerance: float) -> Job:
        names, server = list(self._robot.joints), self._robot.arm.action
        goal = FollowJointTrajectory.Goal(
            path_tolerance=[JointTolerance(name=name, position=tolerance) for name in names],
            goal_tolerance=[JointTolerance(name=name, position=_GOAL_TOLERANCE) for name in names],
            goal_time_tolerance=to_duration(_GOAL_TIME),
        )
        goal.trajectory.joint_names = names
        goal.trajectory.points = [
            JointTrajectoryPoint(
                positions=array.array("d", positions),
                velocities=array.array("d", velocities),
                time_from_start=to_duration(elapsed),
            )
            for elapsed, positions, velocities in zip(
                trajectory.times, trajectory.positions, trajectory.velocities, strict=True
            )
        ]

        def read(result: FollowJointTrajectory.Result, status: int) -> Outcome:
            if status == GoalStatus.STATUS_CANCELED:
                return Outcome(Fault.HALTED, f"{server} was cancelled")
            if status == GoalStatus.STATUS_SUCCEEDED and result.error_code == result.SUCCESSFUL:
                return Outcome()
            lags = result.PATH_TOLERANCE_VIOLATED, result.GOAL_TOLERANCE_VIOLATED
            cause = f"{server} failed with code {result.error_code}: {result.error_string}"
            return Outcome(Fault.RESISTED if result.error_code in lags else Fault.CONTROLLER, cause)

        self._move = self._send(
            self._arm, server, goal, read, _SLIDER * trajectory.times[-1] + _OVERDUE
        )
        return self._move

    def grip(self, position: float, force: float) -> Job:
        gripper = self._robot.gripper
        goal = gripper_action(gripper).Goal()
        if gripper.interface == "gripper_command":
            goal.command.position, goal.command.max_effort = float(position), force
        else:
            goal.command.name = [gripper.joints[0]]
            goal.command.position, goal.command.effort = [float(position)], [force]

        def read(result: Any, status: int) -> Outcome:
            if status == GoalStatus.STATUS_CANCELED:
                return Outcome(Fault.HALTED, f"{gripper.action} was cancelled")
            # A controller that does not allow stalling aborts on an object, and still holds it.
            done = status == GoalStatus.STATUS_SUCCEEDED or result.stalled
            return Outcome() if done else Outcome(Fault.CONTROLLER, f"{gripper.action} failed")

        return self._send(self._gripper, gripper.action, goal, read, _GRIP_TIME)

    def _send(self, client: ActionClient, name: str, goal: Any, read: Any, most: float) -> Job:
        due, late = self._now() + most, Outcome(Fault.CONTROLLER, f"{name} does not finish")
        return ActionJob(
            client,
            name,
            goal,
            read,
            lost=lambda: late if self._now() > due else None,
            rejected=Fault.REJECTED,
        )
