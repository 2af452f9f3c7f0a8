"""Records the scripted demonstrator in MuJoCo, as the robot's own sensors see it."""

import contextlib
from dataclasses import dataclass

import numpy as np

from ensue.learning.take import Take
from ensue.motion.collisions import CollisionScene
from ensue.perception.frames import Frame, Picture
from ensue.sim.arrangement import arrange
from ensue.sim.demonstrator import Boundary, Demonstrator
from ensue.sim.judge import Judge, Judgement
from ensue.sim.mujoco_world import MujocoWorld
from ensue.sim.optics import optics
from ensue.sim.scene import Scene
from ensue.state.belief import Body
from ensue.state.geometry import View

_TICK = 0.04


@dataclass(frozen=True)
class Demonstration:
    """A take, and the truth about it, which no learner may see."""

    take: Take
    boundaries: tuple[Boundary, ...]
    judgement: Judgement


def demonstrate(
    scene: Scene,
    seed: int,
    style: str = "teleoperated",
    stream: str = "labels",
    sensors: str = "ideal",
    flaw: str | None = None,
    rate: float = 1.25,
) -> Demonstration:
    """``stream`` is ``labels``, ``color`` or ``both``. A camera takes ``rate`` frames a second."""
    robot, source = scene.robot, f"demonstration {seed}"
    kinematics = CollisionScene(robot)
    bodies, frames = list[Body](), list[Frame]()
    world = MujocoWorld(scene, arrange(scene, seed, source), optics(sensors, seed))
    with contextlib.closing(world):
        judge = Judge(scene, world.truth())
        teacher = Demonstrator(
            scene, world.controllers, lambda: world.truth().objects, seed, style, flaw
        )
        over, exposures = False, 0
        while not over:
            world.advance(_TICK)
            judge.watch(world.truth())
            joints, fingers = np.split(world.joints(), [len(robot.joints)])
            base = kinematics.base = scene.start @ world.odometry()
            gap, tcp = robot.gripper.gap_at(fingers[0]), kinematics.pose(joints)
            bodies.append(body := Body(world.now, base, tcp, joints, gap, world.efforts()))
            if exposures < rate * (world.now - 0.2):
                exposures += 1
                frames += [_frame(world, kinematics, body, name, stream) for name in robot.cameras]
            over = teacher.step(world.now, joints)
            world.show_hand(teacher.teacher)
    take = Take(source, bodies, lambda: frames, simulated=True)
    return Demonstration(take, tuple(teacher.boundaries), judge.verdict())


def _frame(
    world: MujocoWorld, kinematics: CollisionScene, body: Body, camera: str, stream: str
) -> Frame:
    images = world.capture(camera, "labels" if stream == "both" else stream)
    colours = world.capture(camera, "color").colours if stream == "both" else images.colours
    pose = kinematics.pose(body.joints, kinematics.robot.cameras[camera].frame)
    view, picture = View(pose, images.intrinsics, images.depth), None
    if colours is not None:
        picture = Picture(body.stamp, pose, images.intrinsics, colours)
    return Frame(body.stamp, camera, view, images.labels, picture, body)
