"""The manipulation node: the arm's tools, on the arm and gripper controllers."""

import array
import time

import numpy as np
from action_msgs.msg import GoalStatus
from control_msgs.action import FollowJointTrajectory, ParallelGripperCommand
from control_msgs.msg import JointTolerance
from ensue_ros import msg
from rclpy.action import ActionClient
from std_msgs.msg import Bool
from trajectory_msgs.msg import JointTrajectoryPoint

from ensue.motion.timing import Trajectory
from ensue.ros.actions import ActionJob
from ensue.ros.convert import encode, to_duration
from ensue.ros.heartbeat import Heartbeat
from ensue.ros.node import LATCHED, spin
from ensue.ros.tool_node import ToolNode
from ensue.state.calls import Fault, Job, Outcome
from ensue.state.intent import Intent
from ensue.tools.manipulation import Manipulation

_GOAL_TOLERANCE = 0.01
_GOAL_TIME = 0.5


class ManipulationNode(ToolNode):
    def __init__(self) -> None:
        super().__init__("manipulation")
        seed = self.setting("seed", 0, "Seeds the search for grasps and paths.", (0, 2**63 - 1))
        self._arm_action = f"{self.robot.arm.controller}/follow_joint_trajectory"
        self._gripper_action = f"{self.robot.gripper.controller}/gripper_cmd"
        self._arm = ActionClient(self, FollowJointTrajectory, self._arm_action)
        self._gripper = ActionClient(self, ParallelGripperCommand, self._gripper_action)
        self._core = Manipulation(self.robot, self.site, self, self, np.random.default_rng(seed))
        self._squeezing = self.create_publisher(Bool, "squeezing", LATCHED)
        self._announced = False
        self.blocked, self.stops, self.silent = False, 0, True
        self._intents = self.create_publisher(msg.Intent, "intent", LATCHED)
        self.create_subscription(Bool, "blocked", self._note_guard, LATCHED)
        self._heartbeat = Heartbeat(self, "verifier")
        self.offer(self._core)

    def _note_guard(self, blocked: Bool) -> None:
        self.blocked = blocked.data
        self.stops += blocked.data

    def expect(self, intent: Intent) -> None:
        self._intents.publish(encode(intent, msg.Intent))

    def tick(self) -> None:
        # No beat is read while a step plans, so that time does not count as silence.
        self.silent, began = self._heartbeat.lost, time.monotonic()
        super().tick()
        self._heartbeat.excuse(time.monotonic() - began)
        if self._core.arm.mover.squeezing != self._announced:
            self._announced = self._core.arm.mover.squeezing
            self._squeezing.publish(Bool(data=self._announced))

    def follow(self, trajectory: Trajectory, tolerance: float) -> Job:
        names = list(self.robot.arm.joints)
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
                return Outcome(Fault.HALTED, f"{self._arm_action} was cancelled")
            if status == GoalStatus.STATUS_SUCCEEDED and result.error_code == result.SUCCESSFUL:
                return Outcome()
            cause = (
                f"{self._arm_action} failed with code {result.error_code}: {result.error_string}"
            )
            return Outcome(Fault.CONTROLLER, cause)

        return ActionJob(self._arm, self._arm_action, goal, read)

    def grip(self, position: float, force: float) -> Job:
        goal = ParallelGripperCommand.Goal()
        goal.command.name = [self.robot.gripper.joints[0]]
        goal.command.position, goal.command.effort = [float(position)], [force]

        def read(result: ParallelGripperCommand.Result, status: int) -> Outcome:
            # A controller that does not allow stalling aborts on an object, and still holds it.
            done = status == GoalStatus.STATUS_SUCCEEDED or result.stalled
            return (
                Outcome() if done else Outcome(Fault.CONTROLLER, f"{self._gripper_action} failed")
            )

        return ActionJob(self._gripper, self._gripper_action, goal, read)


if __name__ == "__main__":
    spin(ManipulationNode)
