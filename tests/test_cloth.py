"""A cloth in MuJoCo: how it is pinched, dragged and lost, and how it looks."""

import contextlib
import math

import numpy as np
import pytest

from ensue.model.files import InputError
from ensue.motion.arm import ArmPlanner
from ensue.motion.collisions import CollisionScene
from ensue.motion.timing import time_path
from ensue.perception.perceiver import Perceiver
from ensue.perception.segmenters import Setup, make_segmenter
from ensue.sim.arrangement import arrange
from ensue.sim.gazebo.sdf import require_rigid
from ensue.sim.mujoco_world import MujocoWorld
from ensue.sim.referee import Referee
from ensue.sim.scene import load_scene
from ensue.sim.takes import demonstrate
from ensue.state import geometry
from ensue.state.belief import EMPTY_GAP
from ensue.state.calls import ToolCall
from ensue.state.events import Event, Kind

LIES = geometry.pose(0.68, -0.15, 0.7202)
CORNER = np.array([-0.11, -0.11, 0])
DOWN = geometry.rigid(np.diag([1, -1, -1]), [0, 0, 0])
DOMAIN = """
extends: kitchen
kinds:
  light: {mass: 0.12, cloth: {}, parts: [{size: [0.22, 0.22, 0.016]}]}
  heavy: {mass: 0.22, cloth: {friction: 0.6}, parts: [{size: [0.22, 0.22, 0.016]}]}
"""
SITE = """
domain: domain.yaml
stations: {here: [0, 0, 0]}
start: [0, 0, 0]
furniture: {bench: {centre: [0.75, 0, 0.36], size: [0.7, 1.4, 0.72]}}
regions: {table: {station: here, centre: [0.65, 0, 0.72], size: [0.5, 0.8]}}
"""


@pytest.fixture(scope="module")
def scenes(tmp_path_factory):
    folder = tmp_path_factory.mktemp("cloth")
    (folder / "domain.yaml").write_text(DOMAIN)
    (folder / "site.yaml").write_text(SITE)
    for kind in ("light", "heavy"):
        (folder / f"{kind}.yaml").write_text(
            f"{{layout: site.yaml, objects: [{{name: it, kind: {kind}, at: table}}],"
            " disturbances: [{during: pick, onset: 0, do: drop}]}"
        )
    return {kind: load_scene(folder / f"{kind}.yaml") for kind in ("light", "heavy")}


@pytest.fixture(scope="module")
def planner(scenes):
    return ArmPlanner(CollisionScene(scenes["light"].robot), np.random.default_rng(0))


class Hand:
    """Works the robot over a cloth, with no agent."""

    def __init__(self, scene, planner):
        self.world, self.planner = MujocoWorld(scene, []), planner
        self.world.teleport("it", LIES)
        self.follow([self.world.joints()[:7], np.array(scene.robot.arm.ready)])

    def close(self):
        self.world.close()

    def wait(self, job):
        while job.poll() is None:
            self.world.advance(0.04)

    def follow(self, path, speed=0.35):
        timed = time_path(path, speed * self.planner.scene.speed_limits, 6.0)
        self.wait(self.world.controllers.follow(timed, 0))

    def go(self, *poses, speed=0.35):
        self.follow(self.planner.trace(self.world.joints()[:7], poses), speed)

    def grip(self, position):
        self.wait(self.world.controllers.grip(position, 20))

    def pinch(self, inset=0.025, tips=0.003):
        spot = geometry.apply(LIES, CORNER + np.array([inset, inset, tips + 0.01]))
        self.at = geometry.pose(*spot, yaw=math.pi / 4) @ DOWN
        self.go(geometry.pose(z=0.05) @ self.at, self.at)
        self.grip(0)

    def drag(self, by=0.1, lift=0.01, speed=0.35):
        raised = geometry.pose(z=lift) @ self.at
        self.go(raised, geometry.pose(-by, -by) @ raised, speed=speed)
        self.world.advance(0.2)

    @property
    def gap(self):
        return 2 * self.world.joints()[7]

    @property
    def moved(self):
        now = geometry.apply(self.world.truth().objects["it"], CORNER)
        return (now - geometry.apply(LIES, CORNER))[:2]


@pytest.fixture
def hand(scenes, planner):
    with contextlib.ExitStack() as stack:
        yield lambda kind: stack.enter_context(contextlib.closing(Hand(scenes[kind], planner)))


def test_a_pinched_corner_follows_the_hand_until_the_fingers_open(hand):
    robot = hand("light")
    robot.pinch()
    robot.drag()
    assert robot.gap > 0.005 and robot.world.truth().pinched == "it"
    robot.grip(0.04)
    robot.go(geometry.pose(z=0.1) @ robot.at)
    assert robot.world.truth().pinched is None
    assert robot.moved == pytest.approx([-0.1, -0.1], abs=0.004)


@pytest.mark.parametrize("pinch", [{"inset": -0.01}, {"tips": 0.02}])
def test_fingers_that_close_beside_or_above_it_shut(hand, pinch):
    robot = hand("light")
    robot.pinch(**pinch)
    robot.drag()
    assert robot.gap < EMPTY_GAP
    assert robot.moved == pytest.approx([0, 0], abs=1e-3)


@pytest.mark.parametrize(
    ("kind", "pinch", "drag", "holds"),
    [
        ("light", {"inset": 0.01}, {}, False),
        ("heavy", {}, {}, False),
        ("heavy", {}, {"speed": 0.12}, True),
        ("heavy", {}, {"by": 0.03}, True),
        ("heavy", {"tips": 0.011}, {"speed": 0.12}, False),
        ("heavy", {}, {"speed": 0.12, "lift": 0.14}, False),
    ],
)
def test_whether_it_slips_depends_on_the_pinch_the_pull_and_the_cloth(
    hand, kind, pinch, drag, holds
):
    robot = hand(kind)
    robot.pinch(**pinch)
    assert robot.gap > 0.005
    robot.drag(**drag)
    assert robot.gap > 0.005 if holds else robot.gap < EMPTY_GAP


def test_a_drop_leaves_it_where_it_is(hand, scenes):
    robot = hand("light")
    referee = Referee(scenes["light"], robot.world, 0)
    robot.pinch()
    robot.drag(by=0.05)
    referee.hear(
        Event(
            kind=Kind.STAGE_STARTED,
            stamp=0.0,
            source="",
            message="",
            action=ToolCall("pick", ("it",)),
            stage=1,
        )
    )
    referee.step(robot.world.now)
    robot.drag(by=0.1)
    assert referee.fired and robot.gap < EMPTY_GAP
    assert robot.moved == pytest.approx([-0.05, -0.05], abs=0.004)


def test_gazebo_refuses_it(scenes):
    with pytest.raises(InputError, match=r"objects\.it: Gazebo cannot simulate a cloth"):
        require_rigid(scenes["light"])


def test_the_scene_starts_with_the_corner_6_to_15_cm_from_its_place():
    scene = load_scene("cloth")
    wanted = scene.expect["cloth"]
    for seed in range(10):
        poses = {each.item.name: each.pose for each in arrange(scene, seed, "cloth")}
        corner = geometry.apply(poses["cloth"], wanted.point)
        assert 0.06 <= math.dist(corner, geometry.apply(poses["mark"], wanted.at)) <= 0.15


def test_it_is_seen_as_one_square_before_and_after_a_demonstration():
    scene = load_scene("cloth")
    shown = demonstrate(scene, 0, rate=0.8)
    assert shown.judgement.success
    perceiver = Perceiver(make_segmenter("labels", Setup(scene.site.domain)))
    frames = [each for each in shown.take.frames() if each.camera == "head"]
    for frame in (frames[0], frames[-1]):
        (seen,) = (each for each in perceiver.observe(frame).detections if each.kind == "cloth")
        assert seen.whole and seen.shape.box.size == pytest.approx((0.22, 0.22, 0.016), abs=0.004)


def test_a_drag_that_falls_short_fails():
    shown = demonstrate(load_scene("cloth"), 0, flaw="miss", rate=0)
    assert shown.judgement.unmet == ["cloth in its place by mark"]
