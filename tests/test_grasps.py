"""Grasps on what a prism describes badly: on drawn reliefs, and in MuJoCo from rendered depth."""

import math

import numpy as np
import pytest
import shapely
from hypothesis import given, settings
from hypothesis import strategies as st

from ensue.bench import shapes
from ensue.motion import grasps
from ensue.perception.relief import relief
from ensue.state import geometry, stored
from ensue.state.geometry import Prism

CROSS = shapely.box(-0.06, -0.012, 0.06, 0.012) | shapely.box(-0.012, -0.06, 0.012, 0.06)
DISC = shapely.Point(0, 0).buffer(0.055)


def seen(*layers, noise=0.0):
    """What a camera overhead measures of flat layers, each a polygon and its height."""
    grid = np.mgrid[-0.08:0.08:0.002, -0.08:0.08:0.002].reshape(2, -1).T
    heights = np.max([shapely.contains_xy(area, *grid.T) * top for area, top in layers], axis=0)
    points = np.column_stack([grid, heights])[heights > 0]
    points += np.random.default_rng(0).normal(0, noise, points.shape)
    hull = shapely.linestrings(points[:, :2]).convex_hull
    outline = shapely.get_coordinates(hull)[:-1]
    return Prism(outline, 0.0, points[:, 2].max(), relief(points, hull, 0.002))


def test_only_what_does_not_fill_its_prism_keeps_a_relief():
    assert not len(seen((shapely.box(-0.04, -0.02, 0.04, 0.02), 0.05), noise=0.001).relief)
    assert 100 < len(seen((CROSS, 0.03)).relief) < 700


@pytest.mark.parametrize("area", [CROSS, shapely.box(0, 0, 0.04, 0.04)])
def test_a_stored_shape_can_still_be_carried(area):
    shape = seen((area, 0.03))
    moved = stored.loads(stored.dumps(shape), Prism).moved(geometry.pose(1, 2, 3))
    assert np.allclose(moved.relief, shape.relief + np.array([1, 2, 3]))


@settings(max_examples=15)
@given(st.floats(-math.pi, math.pi), st.floats(0, 0.0008))
def test_a_cross_is_pinched_squarely_on_an_arm_with_room_for_the_fingers(robot, yaw, noise):
    where = geometry.pose(0.5, -1, 0.7, yaw)
    best = grasps.pinches(seen((CROSS, 0.03), noise=noise).moved(where), robot.gripper)[0]
    assert best.width == pytest.approx(0.024, abs=0.006)
    assert abs(math.remainder(best.heading - yaw, math.pi / 2)) < math.radians(15)
    across, along = np.sort(np.abs(geometry.apply(geometry.invert(where), best.centre)))
    assert across < 0.004
    assert 0.02 < along < 0.04


def test_a_wide_lid_is_pinched_by_its_knob_with_the_fingers_above_the_rest(robot):
    lid = seen((DISC, 0.02), (shapely.Point(0.01, 0).buffer(0.012), 0.045))
    best = grasps.pinches(lid, robot.gripper)[0]
    assert math.dist(best.centre, (0.01, 0)) < 0.003
    tcp = next(grasps.grasp_poses(lid, best, math.pi / 2, robot.gripper, 0.0))
    assert 0.02 <= tcp[2, 3] - robot.gripper.fingertip < 0.03


def test_a_wide_bowl_is_pinched_by_its_rim_and_a_wide_drum_not_at_all(robot):
    bowl = seen((DISC, 0.005), (DISC - DISC.buffer(-0.008), 0.05))
    found = grasps.pinches(bowl, robot.gripper)
    assert found
    assert all(np.linalg.norm(each.centre) == pytest.approx(0.051, abs=0.004) for each in found)
    assert not grasps.pinches(seen((DISC, 0.05)), robot.gripper)


def test_the_palm_stays_off_a_neighbouring_tower(robot):
    base, tower = shapely.box(-0.04, -0.02, 0.04, 0.02), shapely.box(0.01, -0.02, 0.04, 0.02)
    shape = seen((base, 0.02), (tower, 0.12))
    low, high = (
        grasps.tool_pose(np.array(point), 0.0, math.pi / 2)
        for point in ((-0.01, 0, 0.015), (0.025, 0, 0.1))
    )
    assert not grasps.fits(shape, low, 0.06, robot.gripper)
    assert grasps.fits(shape, high, 0.06, robot.gripper)


@pytest.mark.parametrize("shape", ["cross", "open_box"])
def test_a_shape_with_no_model_is_picked(shape):
    assert shapes.attempt(shape, 0, "labels") == shapes.Attempt(shape, 0, "", claimed=True)
