"""The fingers in Gazebo's physics, with no node and no camera."""

import math
import multiprocessing
from concurrent.futures import ProcessPoolExecutor
from unittest import mock

import numpy as np

from ensue.motion.arm import ArmPlanner
from ensue.motion.collisions import CollisionScene
from ensue.motion.grasps import tool_pose
from ensue.motion.timing import time_path
from ensue.sim.arrangement import arrange
from ensue.sim.optics import optics
from ensue.sim.scene import load_scene
from ensue.state import geometry

SPOT = np.array([0.43, -0.24, 0.0])


def lifted_cans(folder, seed, count):
    """The can's pose after each lift, by a grasp that is a little off its middle and askew."""
    from ensue.sim.gazebo.world import GazeboWorld

    scene = load_scene("ur5")
    with mock.patch.object(GazeboWorld, "_listen"):
        placed, lenses = arrange(scene, 0, "ur5"), optics("ideal", 0)
        world = GazeboWorld(scene, placed, folder, False, False, lenses, False)
    kinematics, drives = CollisionScene(scene.robot), world.controllers
    kinematics.base = scene.start
    rng = np.random.default_rng(seed)
    planner = ArmPlanner(kinematics, rng)

    def finish(goal):
        while not goal.poll():
            world.advance(0.04)

    def move(offset, heading, height):
        target = tool_pose(np.add(SPOT, (offset, 0, height)), heading, math.pi / 2)
        path = [world.positions[:6], planner.solve(target, planner.facing(SPOT))]
        finish(drives.follow(time_path(path, np.full(6, 2.0), 5.0), 0))

    poses = []
    for _ in range(count):
        yaw = rng.uniform(-0.3, 0.3)
        grasp = rng.uniform(-0.008, 0.008), yaw + rng.normal(0, 0.02)
        finish(drives.grip(scene.robot.gripper.wide, 0))
        move(*grasp, 0.12)
        world.teleport("spam", geometry.pose(*SPOT, yaw=yaw))
        move(*grasp, 0.04)
        finish(drives.grip(0, 0))
        move(*grasp, 0.12)
        poses.append(world.truth().objects["spam"])
    world.close()
    return poses


def test_a_can_that_is_held_off_its_middle_does_not_swing(tmp_path):
    # Gazebo cannot be unloaded from a process.
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        poses = pool.submit(lifted_cans, tmp_path, 0, 8).result()
    for pose in poses:
        assert pose[2, 3] > 0.07
        assert pose[2, 2] > math.cos(math.radians(3))
