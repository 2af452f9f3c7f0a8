"""The contract of the arm's planners. Each test runs on the embedded one, and on moveit_py."""

import ctypes
import math
import os
import time
from unittest import mock

import numpy as np
import pytest
import rclpy
from helpers import KITCHEN, events

from ensue.bench.in_mujoco import Simulation
from ensue.bench.trial import Trial
from ensue.motion import grasps
from ensue.motion.arm import ArmPlanner
from ensue.motion.collisions import CollisionScene
from ensue.motion.timing import time_path
from ensue.ros import graph
from ensue.ros.convert import to_pose
from ensue.ros.node import EnsueNode
from ensue.state import geometry, voxels
from ensue.state.calls import Fault
from ensue.state.events import Kind
from ensue.state.geometry import Box

MOVEIT = pytest.mark.ros_install("moveit")
WALL = Box(geometry.pose(0.75, 0, 0.87), (0.5, 0.04, 0.3))
LOAD = Box(geometry.pose(z=0.02), (0.05, 0.05, 0.08))
HOME = np.eye(4)


@pytest.fixture(scope="module")
def moveit(robot):
    from ensue.ros.moveit import MoveItPlanner

    with mock.patch.dict(os.environ, graph.isolation(101)):
        rclpy.init(args=["--ros-args", "-p", "robot:=mobile_panda"])
        node = EnsueNode("contract")
        planner = MoveItPlanner(node, CollisionScene(robot), np.random.default_rng(0))
    ctypes.pythonapi.Py_IncRef(ctypes.py_object(planner))  # moveit_py crashes if it is destroyed.
    yield planner, node
    rclpy.shutdown()


@pytest.fixture(params=["embedded", pytest.param("moveit", marks=MOVEIT)])
def planner(request, robot):
    if request.param == "embedded":
        return ArmPlanner(CollisionScene(robot), np.random.default_rng(0))
    found = request.getfixturevalue("moveit")[0]
    found.scene.clutter = np.empty((0, 3))
    return found


def pointing_down(x, y, z=0.9):
    return grasps.tool_pose(np.array([x, y, z]), 0.0, math.pi / 2)


def either_side(planner, x=0.65):
    return (next(planner.postures([(0.0, pointing_down(x, y))]))[1] for y in (-0.3, 0.3))


def followed(planner, path):
    return time_path(path, planner.scene.speed_limits, 6.0).positions


@pytest.mark.parametrize("x", [0.6, 0.64, 0.7])
def test_a_carried_object_goes_round_a_wall_and_stays_upright(planner, x):
    scene = planner.scene
    scene.arrange(HOME, 0.06, [WALL], [LOAD])
    start, goal = either_side(planner, x)
    assert not planner.is_clear([start, goal])
    moves = followed(planner, planner.connect(start, goal, upright=True))
    assert np.allclose(moves[[0, -1]], [start, goal])
    assert scene.is_clear(list(moves), step=0.004)
    assert all(scene.pose(q)[2, 2] < -math.cos(scene.robot.arm.tilt + 0.01) for q in moves)
    assert np.all((scene.lower < moves) & (moves < scene.upper))


def test_a_path_goes_round_depth_that_belongs_to_nothing(planner):
    scene = planner.scene
    sheet = np.mgrid[0.5:1.0:0.02, 0:0.01:0.02, 0.72:1.02:0.02].reshape(3, -1).T
    scene.clutter = voxels.around(sheet, 0.0)
    scene.arrange(HOME, 0.06, [])
    start, goal = either_side(planner)
    assert not planner.is_clear([start, goal])
    moves = followed(planner, planner.connect(start, goal, upright=False))
    scene.clutter = np.empty((0, 3))
    scene.arrange(HOME, 0.06, [Box(WALL.pose, (0.48, 0.002, 0.28))])
    assert scene.is_clear(list(moves), step=0.004)


@pytest.mark.parametrize("seed", range(3))
def test_a_long_swing_goes_round_a_wall_by_a_short_way(robot, seed):
    planner = ArmPlanner(CollisionScene(robot), np.random.default_rng(seed))
    scene, rng = planner.scene, np.random.default_rng(seed)
    scene.arrange(HOME, 0.06, [WALL])
    start, _ = either_side(planner)
    goal = next(
        q
        for q in rng.uniform(scene.lower, scene.upper, (500, len(start)))
        if math.dist(start, q) > 4 and scene.is_free(q) and not scene.is_clear([start, q])
    )
    moves = followed(planner, planner.connect(start, goal, upright=False))
    assert np.allclose(moves[[0, -1]], [start, goal])
    assert scene.is_clear(list(moves), step=0.004)
    assert np.all((scene.lower < moves) & (moves < scene.upper))
    assert np.linalg.norm(np.diff(moves, axis=0), axis=1).sum() < 2 * math.dist(start, goal)


def test_a_curve_that_would_swing_past_a_joint_s_limit_is_not_clear(robot):
    planner = ArmPlanner(CollisionScene(robot), np.random.default_rng(0))
    path = np.tile(robot.arm.ready, (4, 1))
    path[:, -1] = planner.scene.upper[-1] - (0.5, 0.03, 0.04, 0.5)
    path[2:, 0] += 0.4
    assert followed(planner, list(path))[:, -1].max() > planner.scene.upper[-1]
    assert planner.scene.is_clear(list(path)) and not planner.is_clear(list(path))


def test_boxes_stay_themselves_when_the_clutter_changes(robot):
    scene, ready = CollisionScene(robot), np.array(robot.arm.ready)
    near = Box(scene.pose(ready), (0.2, 0.2, 0.2))
    for height, boxes, is_free in ((3, [], True), (3, [near, WALL], False), (4, [WALL], True)):
        scene.clutter = voxels.around(np.array([[0.0, 0.0, height]]), 0.0)
        scene.arrange(HOME, 0.06, boxes)
        assert scene.is_clear([ready]) is is_free
    scene.arrange(HOME, 0.06, [near])
    assert not scene.is_clear([ready])


def test_an_approach_is_straight_wherever_the_base_stands(planner):
    base = geometry.pose(3.0, -2.0, yaw=1.0)
    planner.scene.arrange(base, 0.06, [WALL.moved(base)])
    above, below = (base @ pointing_down(0.65, 0.3, z) for z in (1.0, 0.85))
    start = next(planner.postures([(0.0, above)]))[1]
    tips = np.array(
        [planner.scene.pose(q)[:3, 3] for q in followed(planner, planner.line(start, [below]))]
    )
    assert np.abs(tips[:, :2] - below[:2, 3]).max() < 0.002
    assert tips[-1, 2] == pytest.approx(0.85, abs=0.001)


def test_a_load_counts_while_it_is_held_and_no_longer(planner):
    table = Box(geometry.pose(0.65, 0, 0.7), (0.5, 1.0, 0.2))
    for carried, fits in (([LOAD], False), ([], True)):
        planner.scene.arrange(HOME, 0.06, [table], carried)
        start = next(planner.postures([(0.0, pointing_down(0.65, 0, 1.0))]))[1]
        assert bool(planner.line(start, [pointing_down(0.65, 0, 0.83)])) is fits


def test_a_goal_inside_an_obstacle_has_no_path(planner):
    planner.scene.arrange(HOME, 0.06, [])
    start, goal = either_side(planner)
    planner.scene.arrange(HOME, 0.06, [Box(pointing_down(0.65, 0.3), (0.1, 0.1, 0.1))])
    assert planner.connect(start, goal, upright=False) is None


def test_a_kitchen_is_cleared(planner, scene_file):
    path = scene_file("m mug cupboard", request=KITCHEN, expect={"m": "box"})
    with Simulation(Trial(path), planner) as simulation:
        record = simulation.run(KITCHEN)
    assert (record.result.success, record.truth.success) == (True, True)
    assert not events(record, Kind.FAILURE)


@MOVEIT
def test_moveit_heeds_the_user_s_own_collision_objects_and_says_so(moveit, scene_file):
    from moveit_msgs.msg import CollisionObject
    from shape_msgs.msg import SolidPrimitive

    planner, node = moveit
    publisher = node.create_publisher(CollisionObject, "collision_object", 1)
    cover = CollisionObject(
        id="cover",
        primitives=[SolidPrimitive(type=SolidPrimitive.BOX, dimensions=[0.5, 0.7, 0.15])],
        primitive_poses=[to_pose(geometry.pose(0.7, -0.26, 0.8))],
    )
    cover.header.frame_id = "base_link"
    with Simulation(Trial(scene_file("m mug table")), planner) as simulation:
        assert simulation.run_tool("navigate", "table").ok
        outcomes = []
        for cover.operation in (CollisionObject.ADD, CollisionObject.REMOVE):
            publisher.publish(cover)
            time.sleep(0.5)
            outcomes.append(simulation.run_tool("pick", "mug#1"))
    assert outcomes[0].code is Fault.NO_GRASP
    assert "MoveIt answered START_STATE_IN_COLLISION" in outcomes[0].message
    assert outcomes[1].ok
