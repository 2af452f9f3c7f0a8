"""Plays a scene's script as a person would, through an arm's driver. It reads ground truth."""

import itertools
import math
from collections.abc import Callable, Generator, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from ensue.model.files import InputError, unknown
from ensue.motion.arm import ArmPlanner
from ensue.motion.collisions import CollisionScene
from ensue.motion.timing import Trajectory
from ensue.sim.gestures import PERIOD, STYLES, Stroke, gesture, pose_of, state_of
from ensue.sim.scene import Scene
from ensue.sim.script import Step, played
from ensue.state import geometry
from ensue.state.geometry import Array, Pose
from ensue.tools.drivers import ArmDriver

FLAWS = ("miss", "distractor")
"""The last step falls well short of its goal; a distractor is moved instead."""
_AIM = np.array([0.002, 0.002, 0.001, *np.radians([2.5, 1.0, 1.0])])
"""Standard deviations of where the hand comes to rest, and how it is turned."""
_OVERSHOOT = 0.015
_HOVER = 0.13
"""The hand travels so far above where it works."""
_SHORT = 0.3
_COMFORT = 0.5
"""The share of the arm's length at which it most easily grasps from above."""
_ASIDE = 0.8
"""Between two manipulations, the hand goes this share of the way back to the stowed pose."""
_TWIST = math.radians(110)
"""Turned further than this from the arm's direction, the hand grasps the other way round."""
_STILL = 1.3
"""Seconds for which the scene is left to be seen: first, last, and between two manipulations."""

Playing = Iterator[None]


@dataclass(frozen=True)
class Boundary:
    """The true end of a stage: the fingers have closed, begin to open, or have pushed deepest."""

    time: float
    do: str
    object: str


class Demonstrator:
    """Step it at 10 Hz or more, with the robot at its start and the arm stowed."""

    def __init__(
        self,
        scene: Scene,
        arm: ArmDriver,
        poses: Callable[[], dict[str, Pose]],
        seed: int,
        style: str = "teleoperated",
        flaw: str | None = None,
    ) -> None:
        """``poses`` gives each object's true pose, by its name in the scene."""
        if not scene.demonstration:
            raise InputError("the scene has no 'demonstration' to play")
        for what, name, known in (("style", style, STYLES), ("flaw", flaw or FLAWS[0], FLAWS)):
            if name not in known:
                raise InputError(unknown(what, name, known))
        if flaw == "distractor" and not (scene.distractors and scene.distractors.count[0]):
            raise InputError("the flaw 'distractor' needs a scene that always has 'distractors'")
        self.boundaries: list[Boundary] = []
        self.teacher: Array | None = None
        """Where to show the teacher's hand, while it guides the arm."""
        self._scene, self._arm, self._poses = scene, arm, poses
        self._style, self._flaw = STYLES[style], flaw
        self._rng = np.random.default_rng([seed, 3])
        self._kinematics = CollisionScene(scene.robot)
        self._kinematics.base = scene.start
        self._planner = ArmPlanner(self._kinematics, self._rng)
        self._now, self._joints = 0.0, np.array(scene.robot.arm.stow)
        self._home = self._hand = state_of(self._kinematics.pose(self._joints))
        self._guiding, self._sway = False, self._rng.uniform(0, math.tau, 3)
        self._playing = self._play()

    def step(self, now: float, joints: Array) -> bool:
        """Go on, given the arm's measured joints. True once the demonstration is over."""
        self._now, self.teacher = now, None
        if self._guiding:
            sway = np.sin(now * np.array([0.7, 0.5, 0.9]) + self._sway) * (0.03, 0.07, 0.015)
            self.teacher = self._kinematics.pose(joints)[:3, 3] + (0.05, -0.03, 0.17) + sway
        return next(self._playing, True) is True

    def _play(self) -> Playing:
        yield from self._wait(_STILL)
        steps = list(played(self._scene.demonstration, self._rng))
        if self._flaw == "distractor":
            steps = self._mistaken()
        held = ""
        for step in steps:
            self._guiding = self._style.touching
            share = _SHORT if self._flaw == "miss" and step is steps[-1] else 1.0
            if step.do == "grasp":
                held = yield from self._grasp(step)
                continue
            if step.do == "push":
                leaving = yield from self._push(step, share)
            else:
                leaving = yield from self._bring(step, held, share)
            yield from self._withdraw(leaving, 1.0 if step is steps[-1] else _ASIDE)

    def _mistaken(self) -> list[Step]:
        """Lift a distractor that stands apart and in easy reach, and set it down 5 cm away."""
        poses, shoulder = self._poses(), self._kinematics.shoulder[:2]
        easy = _COMFORT * self._kinematics.reach

        def room(name: str) -> float:
            others = (pose for other, pose in poses.items() if other != name)
            apart = min(math.dist(poses[name][:2, 3], pose[:2, 3]) for pose in others)
            return apart - abs(float(np.linalg.norm(poses[name][:2, 3] - shoulder)) - easy) * 2

        name = max((each.name for each in self._scene.extras if each.name in poses), key=room)
        kind = self._scene.layout.domain.kinds[self._scene.named(name).kind]
        top = max(part.centre[2] + part.size[2] / 2 for part in kind.parts)
        back = shoulder - poses[name][:2, 3]
        back *= math.copysign(1.0, np.linalg.norm(back) - easy)
        x, y = 0.05 * back / np.linalg.norm(back) @ poses[name][:2, :2]
        return [
            Step(do="grasp", object=name, at=(0, 0, max(top - 0.025, 0.014))),
            Step(do="carry", to=name, at=(x, y, 0)),
        ]

    def _grasp(self, step: Step) -> Generator[None, None, str]:
        name, target = self._aim(step)
        yield from self._move([*self._travel(target), Stroke(target, care=1.4, overlap=0.2)])
        yield from self._grip(0.0)
        self.boundaries.append(Boundary(self._now, "grasp", name))
        yield from self._wait(self._rng.uniform(0.05, 0.4))
        return name

    def _push(self, step: Step, share: float) -> Generator[None, None, list[Stroke]]:
        name, target = self._aim(step)
        stroke = np.array([*self._poses()[name][:3, :3] @ np.array(step.by), 0, 0, 0])
        before = target - 0.02 * stroke / max(float(np.linalg.norm(stroke)), 1e-6)
        self._arm.grip(0.0, self._scene.robot.gripper.force)
        pressing = Stroke(target + share * stroke, care=1.8, overlap=0.15)
        yield from self._move([*self._travel(before), Stroke(before, 1.2, 0.2), pressing])
        self.boundaries.append(Boundary(self._now, "push", name))
        return [Stroke(self._hand + before - target)]

    def _bring(self, step: Step, held: str, share: float) -> Generator[None, None, list[Stroke]]:
        poses, start, rng = self._poses(), self._hand, self._rng
        frame, thing = self._scene.frame_of(step.to or "", poses), poses[held]
        point = start[:3] if step.point == "hand" else geometry.apply(thing, step.point)
        turn = rng.normal(0, 2 * _AIM[3]) if step.do == "carry" else 0.0
        if step.turn is not None:
            wanted = geometry.yaw_of(frame) + math.radians(step.turn)
            turn = geometry.wrap(wanted - geometry.yaw_of(thing)) + turn / 2
        shift = geometry.apply(frame, step.at) - point
        if share < 1:  # What is carried is set down again, on the height at which it stood.
            length = share * math.hypot(*shift[:2]) if step.do == "drag" else 0.04
            shift, turn = np.array([*length * shift[:2] / math.hypot(*shift[:2]), 0]), 0.0
        place = point + shift + geometry.apply(geometry.pose(yaw=turn), start[:3] - point)
        target = np.array([*place, start[3] + turn, *start[4:]])
        if step.do == "drag":
            along = (target - start) / max(float(np.linalg.norm(shift)), 0.02)
            target += along * rng.normal(0, _AIM[0])
            first = target - along * rng.uniform(-0.003, _OVERSHOOT)
            yield from self._move([Stroke(first, care=2.0), Stroke(target, overlap=0.4)])
        else:
            target[:3] += [*rng.normal(0, 1.5 * _AIM[:2]), rng.uniform(0.0005, 0.002)]
            lift = Stroke(_raised(start, _HOVER))
            down = Stroke(target, care=1.6, overlap=0.2)
            yield from self._move([lift, *self._travel(target, lift.to, tilting=False), down])
        yield from self._wait(rng.uniform(0.05, 0.4))
        self.boundaries.append(Boundary(self._now, str(step.do), held))
        yield from self._grip(self._scene.robot.gripper.wide)
        return []

    def _withdraw(self, leaving: list[Stroke], share: float) -> Playing:
        """Go up, and so much of the way back to the stowed pose, which leaves a clear view."""
        up = _raised(leaving[-1].to if leaving else self._hand, _HOVER)
        away = up + share * (self._home - up)
        out = self._bow(up, self._home)
        away[:3] += 4 * share * (1 - share) * out
        yield from self._move([*leaving, Stroke(up), Stroke(away, 0.8, bow=self._bow(up, away))])
        self._guiding = False
        self._arm.grip(self._scene.robot.gripper.wide, self._scene.robot.gripper.force)
        yield from self._wait(_STILL)

    def _aim(self, step: Step) -> tuple[str, Array]:
        """The step's object, and the state in which the hand meets it."""
        name = self._scene.named(step.object or "").name
        frame = self._poses()[name]
        point = geometry.apply(frame, step.at)
        x, y, _ = point - self._kinematics.shoulder
        outward = self._home[3] + geometry.wrap(math.atan2(y, x) - self._home[3])
        twist = geometry.wrap(geometry.yaw_of(frame) + math.radians(step.turn or 0) - outward)
        if abs(twist) > _TWIST:
            twist = geometry.wrap(twist + math.pi)
        error = _AIM * self._rng.standard_normal(6).clip(-2, 2)
        return name, np.array([*point, outward + twist, 0, 0]) + error

    def _travel(
        self, target: Array, start: Array | None = None, tilting: bool = True
    ) -> list[Stroke]:
        """A curved reach to above a target, which misses it a little, and the correction."""
        start, rng = self._hand if start is None else start, self._rng
        above = _raised(target, _HOVER * rng.uniform(0.9, 1.15))
        rough = above + rng.standard_normal(6) * _AIM * (3, 3, 3, 2, tilting, tilting)
        way = above[:2] - start[:2]
        rough[:2] += rng.normal(_OVERSHOOT / 2, _OVERSHOOT) * way / max(np.hypot(*way), 0.05)
        bow = self._bow(start, rough) + np.append(rng.normal(0, 0.04, 2) * np.hypot(*way), 0.02)
        return [Stroke(rough, bow=bow), Stroke(_raised(above, -0.03), overlap=0.5)]

    def _bow(self, a: Array, b: Array) -> Array:
        """What makes a stroke go round the shoulder."""
        first, last = (each[:2] - self._kinematics.shoulder[:2] for each in (a, b))
        middle, radius = (first + last) / 2, (np.hypot(*first) + np.hypot(*last)) / 2
        return np.array([*middle * (radius / np.hypot(*middle) - 1), 0])

    def _move(self, strokes: Sequence[Stroke]) -> Playing:
        states = gesture(self._hand, strokes, self._style, self._rng)
        path = [self._joints]
        for before, state in itertools.pairwise(states):
            # The elbow drifts back to where it is relaxed, as fast as the hand moves.
            pull = min(0.3, 5 * math.dist(before[:3], state[:3]))
            relaxed = np.append(self._planner.facing(state[:3])[:-1], path[-1][-1])
            joints = self._planner.solve(pose_of(state), path[-1] + pull * (relaxed - path[-1]))
            if joints is None:
                x, y, z = state[:3]
                raise InputError(f"demonstration: the arm cannot reach ({x:.2f}, {y:.2f}, {z:.2f})")
            path.append(joints)
        velocities = np.gradient(path, PERIOD, axis=0)
        velocities[[0, -1]] = 0
        self._hand, self._joints = states[-1], path[-1]
        times = np.arange(len(path), dtype=np.float64) * PERIOD
        job = self._arm.follow(Trajectory(times, np.array(path), velocities), 0.0)
        while job.poll() is None:
            yield

    def _grip(self, position: float) -> Playing:
        job = self._arm.grip(position, self._scene.robot.gripper.force)
        while job.poll() is None:
            yield

    def _wait(self, seconds: float) -> Playing:
        until = self._now + seconds
        while self._now < until:
            yield


def _raised(state: Array, height: float) -> Array:
    return state + np.array([0, 0, height, 0, 0, 0])
