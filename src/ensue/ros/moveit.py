"""moveit_py as the arm's planner: OMPL for free moves, and Pilz for straight ones.

MoveIt's monitor follows the user's own planning scene. Each plan is made in a copy of that, to
which the believed scene and the load are added, so neither side can overwrite the other's objects.
"""

import copy
import functools
import pathlib
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from geometry_msgs.msg import PoseStamped
from moveit.core.robot_state import RobotState
from moveit.planning import MoveItPy, PlanRequestParameters
from moveit.utils import create_params_file_from_dict
from moveit_msgs.msg import AttachedCollisionObject, CollisionObject, MoveItErrorCodes
from moveit_msgs.srv import GetPlanningScene
from shape_msgs.msg import SolidPrimitive

from ensue.motion.arm import ArmPlanner, Path
from ensue.motion.collisions import GROUP, Arrangement, CollisionScene, resample
from ensue.motion.timing import curve
from ensue.ros.convert import to_pose
from ensue.ros.moveit_config import parameters
from ensue.ros.node import EnsueNode
from ensue.state import geometry, voxels
from ensue.state.calls import Fault, ToolError
from ensue.state.geometry import Array, Box, Pose

_NAMES = {code: name for name, code in vars(MoveItErrorCodes).items() if type(code) is int}
_HOPELESS = {
    **dict.fromkeys(("INVALID_GROUP_NAME", "INVALID_LINK_NAME", "CRASH"), Fault.INTERNAL),
    **dict.fromkeys(
        ("FRAME_TRANSFORM_FAILURE", "ROBOT_STATE_STALE", "COMMUNICATION_FAILURE"), Fault.UNAVAILABLE
    ),
    "PREEMPTED": Fault.HALTED,
}
"""After these, nothing else is tried. If none works, the other codes end as ``no_path``."""
_STEP = 0.015
_WAYPOINT = 0.06
"""Radians between the waypoints that are kept of a straight move."""
_ALL_OF_A_SCENE = 1023


def _collision_object(name: str, frame: str, boxes: Sequence[Box]) -> CollisionObject:
    shapes = [SolidPrimitive(type=SolidPrimitive.BOX, dimensions=box.size) for box in boxes]
    poses = [to_pose(box.pose) for box in boxes]
    found = CollisionObject(id=f"ensue/{name}", primitives=shapes, primitive_poses=poses)
    found.header.frame_id = frame
    return found


class MoveItPlanner(ArmPlanner):
    def __init__(self, node: EnsueNode, scene: CollisionScene, rng: np.random.Generator) -> None:
        super().__init__(scene, rng)
        self._robot = robot = scene.robot
        settings = parameters(robot) | {"use_sim_time": node.get_parameter("use_sim_time").value}
        topics = {"/tf": robot.topics.tf, "/tf_static": robot.topics.tf_static}
        # Under any narrower key than this, simulated time aborts the process.
        file = create_params_file_from_dict(settings, "/**")
        self._moveit = MoveItPy(
            node_name="ensue_moveit",
            name_space=node.get_namespace(),
            launch_params_filepaths=[file],
            provide_planning_service=False,
            remappings=topics,
        )
        pathlib.Path(file).unlink()
        self._monitor = self._moveit.get_planning_scene_monitor()
        self._arm = self._moveit.get_planning_component(GROUP)
        self._copy: tuple[Arrangement, Any] | None = None
        self._theirs = node.create_client(GetPlanningScene, "get_planning_scene")
        self._asking = node.every(0.5, self._ask_for_scene)

    def _ask_for_scene(self) -> None:
        """A ``move_group`` publishes only changes, so what it has already is asked for, once."""
        if self._theirs.service_is_ready():
            self._asking.cancel()
            request = GetPlanningScene.Request()
            request.components.components = _ALL_OF_A_SCENE
            self._theirs.call_async(request).add_done_callback(
                lambda done: self._monitor.new_planning_scene_message(done.result().scene)
            )

    @property
    def _world(self) -> Any:
        """The user's planning scene, with the collision scene as it is arranged now."""
        arranged, robot = self.scene.arranged, self._robot
        if self._copy and self._copy[0] is arranged:
            return self._copy[1]
        with self._monitor.read_only() as theirs:
            world = copy.copy(theirs)
        state = world.current_state
        fingers = robot.gripper.position_for(arranged.gap)
        state.joint_positions = robot.parked | dict.fromkeys(robot.gripper.joints[:1], fingers)
        state.update()
        to_base = geometry.invert(arranged.base)
        if boxes := [*arranged.obstacles, *voxels.columns(arranged.clutter)]:
            seen = _collision_object("seen", robot.root, [box.moved(to_base) for box in boxes])
            world.apply_collision_object(seen)
            for link in robot.body_links:
                world.allowed_collision_matrix.set_entry(seen.id, link, True)
        if arranged.carried:
            load = _collision_object("load", robot.arm.tcp, arranged.carried)
            world.process_attached_collision_object(
                AttachedCollisionObject(
                    link_name=robot.arm.tcp, object=load, touch_links=robot.hand_links
                )
            )
        self._copy = arranged, world
        return world

    def _state(self, joints: Array) -> RobotState:
        state = copy.copy(self._world.current_state)
        state.set_joint_group_positions(GROUP, joints)
        state.update()
        return state

    def is_clear(self, path: Path) -> bool:
        if not super().is_clear(path):
            return False
        states = map(self._state, resample(curve(path), _STEP))
        if clear := not any(self._world.is_state_colliding(state, GROUP) for state in states):
            return clear
        self.refusal = "MoveIt's planning scene has something in the way"
        return False

    def line(self, start: Array, poses: Sequence[Pose]) -> Path | None:
        if not self.sketch(start, poses):
            return None
        path = [start]
        for pose in poses:
            goal = PoseStamped(pose=to_pose(geometry.invert(self.scene.base) @ pose))
            goal.header.frame_id = self._robot.root
            leg = self._plan(
                "straight", path[-1], pose_stamped_msg=goal, pose_link=self._robot.arm.tcp
            )
            if leg is None:
                return None
            path += _thinned(leg)[1:]
        return path if self.is_clear(path) else None

    def _candidates(self, start: Array, goal: Array, up: Array | None) -> Iterator[Path]:
        return self._searches(start, goal, up)

    def _search(self, start: Array, goal: Array, step: float) -> Path | None:
        found = self._plan("free", start, robot_state=self._state(goal))
        return found and [start, *_thinned(found)[1:-1], goal]

    def _plan(self, request: str, start: Array, **goal: Any) -> Path | None:
        self._arm.set_start_state(robot_state=self._state(start))
        if not self._arm.set_goal_state(**goal):
            raise ToolError(Fault.INTERNAL, "MoveIt does not accept the goal")
        result = self._arm.plan(self._request(request), planning_scene=self._world)
        if not result:
            name = _NAMES.get(result.error_code.val, str(result.error_code.val))
            self.refusal = f"MoveIt answered {name}"
            if name in _HOPELESS:
                raise ToolError(_HOPELESS[name], self.refusal)
            return None
        trajectory = result.trajectory.get_robot_trajectory_msg().joint_trajectory
        order = [trajectory.joint_names.index(name) for name in self._robot.joints]
        return [np.array(point.positions)[order] for point in trajectory.points]

    @functools.cache  # noqa: B019
    def _request(self, name: str) -> PlanRequestParameters:
        return PlanRequestParameters(self._moveit, name)


def _thinned(path: Path) -> Path:
    """Without the waypoints that crowd where MoveIt's own timing speeds up and slows down."""
    kept = [path[0]]
    for joints in path[1:-1]:
        if min(np.abs(joints - each).max() for each in (kept[-1], path[-1])) > _WAYPOINT:
            kept.append(joints)
    return [*kept, path[-1]]
