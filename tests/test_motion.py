"""Properties of geometry, grasps, timing, arm paths, routes and localisation."""

import math

import numpy as np
import pytest
import shapely
from hypothesis import given
from hypothesis import strategies as st

from ensue.motion import grasps
from ensue.motion.collisions import resample
from ensue.motion.localiser import Localiser
from ensue.motion.routes import Router
from ensue.motion.timing import time_path
from ensue.state import geometry
from ensue.state.geometry import Prism
from ensue.state.variables import Condition

angles = st.floats(-math.pi, math.pi)
metres = st.floats(-2, 2)
seeds = st.integers(0, 10**6)
poses = st.builds(
    lambda x, y, z, yaw, tilt: geometry.pose(x, y, z, yaw) @ geometry.pitched(tilt),
    metres,
    metres,
    metres,
    angles,
    angles,
)


@given(poses)
def test_a_pose_and_its_inverse_cancel(pose):
    assert np.allclose(pose @ geometry.invert(pose), np.eye(4))


@given(st.floats(-9, 9), st.floats(-9, 9), st.floats(0, 1))
def test_a_numeric_condition_and_its_negation_never_agree(value, target, tolerance):
    equal, differs = (Condition("x", (), target, each, tolerance) for each in ("=", "!="))
    assert equal.test(value) != differs.test(value)
    assert equal.test(None) is differs.test(None) is None


@given(st.floats(0.03, 0.14), st.floats(0.02, 0.065), metres, metres, angles)
def test_a_block_is_pinched_across_its_middle_and_its_narrow_way(robot, length, width, x, y, yaw):
    shape = Prism(geometry.rectangle(geometry.pose(x, y, yaw=yaw), length, width), 0.0, 0.05)
    best = grasps.pinches(shape, robot.gripper)[0]
    assert best.width == pytest.approx(min(length, width), abs=1e-4)
    assert math.dist(best.centre, (x, y)) < 0.003


def test_a_mug_is_pinched_on_its_body_not_at_the_middle_of_its_outline(robot):
    mug = shapely.Point(0, 0).buffer(0.029).union(shapely.box(0, -0.005, 0.046, 0.005)).convex_hull
    found = grasps.pinches(Prism(shapely.get_coordinates(mug)[:-1], 0.0, 0.08), robot.gripper)
    assert found
    assert all(np.linalg.norm(pinch.centre) < 0.004 for pinch in found)


def test_what_is_wider_than_the_gripper_has_no_pinch(robot):
    assert (
        grasps.pinches(Prism(geometry.rectangle(np.eye(4), 0.1, 0.09), 0, 0.05), robot.gripper)
        == []
    )


@given(seeds, st.integers(2, 8))
def test_a_trajectory_joins_its_ends_at_rest_and_within_limits(seed, count):
    path = list(np.cumsum(np.random.default_rng(seed).uniform(-0.5, 0.5, (count, 7)), axis=0))
    trajectory = time_path(path, np.full(7, 1.5), 4.0)
    assert np.allclose(trajectory.positions[[0, -1]], [path[0], path[-1]])
    assert np.allclose(trajectory.velocities[[0, -1]], 0)
    assert np.abs(trajectory.velocities).max() <= 1.5 * 1.01
    steps = np.diff(trajectory.times)[:, None]
    assert np.abs(np.diff(trajectory.velocities, axis=0) / steps).max() <= 4.0 * 1.01


@given(seeds, st.integers(1, 6), st.floats(0.01, 1))
def test_a_resampled_path_keeps_its_waypoints_and_its_length_in_small_steps(seed, count, step):
    points = np.random.default_rng(seed).uniform(-2, 2, (count, 7))
    dense = np.array(resample([points[0], *points], step))
    assert all((dense == point).all(axis=1).any() for point in points)
    assert np.abs(np.diff(dense, axis=0)).max(initial=0) <= step + 1e-9
    assert np.allclose(*(np.abs(np.diff(each, axis=0)).sum(axis=0) for each in (dense, points)))


def test_a_route_keeps_the_base_clear_of_furniture(kitchen, robot):
    router, start = Router(robot), np.array([0.0, 0.3])
    route = router.route(kitchen, start, np.array([0.5, -1.3]), np.empty((0, 2)))
    furniture = shapely.union_all([box.footprint for box in kitchen.solids])
    assert len(route) > 1
    assert shapely.LineString([start, *route]).distance(furniture) >= 0.37
    assert router.room(kitchen, np.array([0.75, 0.0])) < 0


@given(st.floats(-0.06, 0.06), st.floats(-0.06, 0.06), st.floats(-0.04, 0.04))
def test_the_lidar_corrects_drifted_odometry(kitchen, x, y, turn):
    true = geometry.pose(-0.3, -0.2, 0.32, 0.7)
    sides = shapely.union_all(
        [box.footprint for box in kitchen.solids if box.pose[2, 3] - box.size[2] / 2 < 0.3]
    )
    origin, returns = shapely.Point(true[:2, 3]), []
    for angle in np.linspace(-1.5, 1.5, 120):
        ray = shapely.LineString(
            [origin.coords[0], geometry.apply(true, (8 * math.cos(angle), 8 * math.sin(angle)))]
        )
        if (hit := ray.intersection(sides)) and not hit.is_empty:
            returns.append(origin.distance(hit) * np.array([math.cos(angle), math.sin(angle)]))
    localiser = Localiser(kitchen)
    odometry = geometry.invert(kitchen.start_pose) @ true @ geometry.pose(x, y, yaw=turn)
    for _ in range(3):
        localiser.update(odometry, np.array(returns))
    distance, angle = geometry.separation(localiser.map_to_odom @ odometry, true)
    assert distance < 0.002
    assert angle < 0.002
