"""The manipulation node: the arm's tools, on the arm and gripper controllers."""

import array

import numpy as np
from builtin_interfaces.msg import Duration
from control_msgs.action import FollowJointTrajectory, ParallelGripperCommand
from control_msgs.msg import JointTolerance
from rclpy.action import ActionClient
from std_msgs.msg import Bool
from trajectory_msgs.msg import JointTrajectoryPoint

from ensue.motion.timing import Trajectory
from ensue.ros.actions import ActionJob
from ensue.ros.convert import to_time
from ensue.ros.node import LATCHED, spin
from ensue.ros.tool_node import ToolNode
from ensue.state.calls import Fault, Job, Outcome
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
        self._core = Manipulation(self.robot, self.site, self, np.random.default_rng(seed))
        self._squeezing = self.create_publisher(Bool, "squeezing", LATCHED)
        self._announced = False
        self.offer(self._core)

    def tick(self) -> None:
        super().tick()
        if self._core.arm.squeezing != self._announced:
            self._announced = self._core.arm.squeezing
            self._squeezing.publish(Bool(data=self._announced))

    def follow(self, trajectory: Trajectory, tolerance: float) -> Job:
        names = list(self.robot.arm.joints)
        goal = FollowJointTrajectory.Goal(
            path_tolerance=[JointTolerance(name=name, position=tolerance) for name in names],
            goal_tolerance=[JointTolerance(name=name, position=_GOAL_TOLERANCE) for name in names],
            goal_time_tolerance=to_time(_GOAL_TIME, Duration),
        )
        goal.trajectory.joint_names = names
        goal.trajectory.points = [
            JointTrajectoryPoint(
                positions=array.array("d", positions),
                velocities=array.array("d", velocities),
                time_from_start=to_time(time, Duration),
            )
            for time, positions, velocities in zip(
                trajectory.times, trajectory.positions, trajectory.velocities, strict=True
            )
        ]

        def read(result: FollowJointTrajectory.Result, succeeded: bool) -> Outcome:
            if succeeded and result.error_code == result.SUCCESSFUL:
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

        def read(result: ParallelGripperCommand.Result, succeeded: bool) -> Outcome:
            # A controller that does not allow stalling aborts on an object, and still holds it.
            done = succeeded or result.stalled
            return (
                Outcome() if done else Outcome(Fault.CONTROLLER, f"{self._gripper_action} failed")
            )

        return ActionJob(self._gripper, self._gripper_action, goal, read)


if __name__ == "__main__":
    spin(ManipulationNode)
