"""Carries planned moves out: tells the guard, pauses for obstacles, and works the fingers."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import numpy as np

from ensue.motion.arm import Path
from ensue.motion.collisions import CollisionScene
from ensue.motion.surroundings import Load, has_moved, obstacles, rearranged
from ensue.motion.timing import Trajectory, time_path
from ensue.state.belief import EMPTY_GAP, MOVED, Belief, Body
from ensue.state.calls import SEIZED, Fault, Job, ToolError
from ensue.state.geometry import Array, Box
from ensue.state.intent import Intent
from ensue.tools.drivers import ArmDriver, Watcher
from ensue.tools.runner import Senses, Steps, finish, watched

_GUARD_DELAY = 0.5
"""Seconds by which word of a stop may trail the cancel that the guard sent to the controller."""
_LOOK_AGAIN = 1.0
_BRAKING = 1.0
_BACK = 0.4
"""Seconds of its path over which the arm draws back to see."""
_AT_REST = 0.15
"""Radians per second."""
_FOR_GOOD, _OUT_OF_SIGHT = 30.0, 6.0
"""Seconds after which a person is asked: about what stays in the way, and what cannot be seen."""
_STRETCHED = 0.62
"""Past this share of its reach, the effort of a brisk start would be taken for resistance."""
_LADEN = 0.55
"""The share of its usual pace at which the arm moves a tray with loose things on it."""


@dataclass(frozen=True)
class Setting:
    """What a move was planned for."""

    belief: Belief
    load: Load | None = None
    lid: str = ""
    """The container whose lid the arm is working."""
    also: Sequence[Box] = field(default_factory=tuple)
    """What will be there that the belief does not show."""
    target: str = ""
    """The object that the move goes for, and which must stay where it is."""
    pace: float = 1.0
    """The share of its usual top speed at which the arm may go."""

    @property
    def handled(self) -> set[str]:
        return {self.lid, *(self.load.ids if self.load else ())}

    def upset(self, now: Belief) -> str | None:
        """What is not where the move was planned for, be it the load just set down."""
        track = now.tracks.get(self.load.track.id) if self.load and self.also else None
        if track and track is not now.held:
            centre = track.shape.box.pose[:2, 3]
            if all(math.dist(centre, box.pose[:2, 3]) > MOVED for box in self.also) or track.lost:
                return track.id
        return rearranged(self.belief, now, self.handled)


class Mover:
    def __init__(
        self, scene: CollisionScene, senses: Senses, driver: ArmDriver, guard: Watcher
    ) -> None:
        self.squeezing = False
        """True from when the fingers have closed on something until they are told to open."""
        self.on_spread: Callable[[float], None] = lambda _: None
        """Told of each gap that the fingers are about to open to."""
        self._scene, self._robot = scene, scene.robot
        self._efforts = scene.robot.arm.contact_effort * np.array(scene.robot.limits("effort"))
        self._senses, self._driver, self._guard = senses, driver, guard

    def travel(self, paths: Sequence[Path], setting: Setting) -> Steps[None]:
        """Ease out of any contact, and then cross free space at full speed."""
        for path in paths[:-1]:
            yield from self.ease(path, setting)
        yield from self._follow(paths[-1], setting, contact=False)

    def ease(self, path: Path, setting: Setting) -> Steps[None]:
        """Follow a path slowly, near or in contact. Resistance ends it as ``RESISTED``."""
        yield from self._follow(path, setting, contact=True)

    def _follow(self, path: Path, setting: Setting, contact: bool) -> Steps[None]:
        arm, senses = self._robot.arm, self._senses
        if setting.load or setting.lid:
            self._check_grip()
        self.squeezing &= senses.body.gap >= EMPTY_GAP
        care = senses.speed * (_LADEN if setting.load and len(setting.load.ids) > 1 else 1.0)
        limits = (arm.contact_speed if contact else arm.speed) * care * self._scene.speed_limits
        limits *= setting.pace
        stretch = math.dist(senses.body.tcp[:2, 3], self._scene.shoulder[:2]) / self._scene.reach
        acceleration = arm.acceleration * care**2 / (3 if contact and stretch > _STRETCHED else 1)
        while True:
            if self._is_away_from(path[0]):
                raise ToolError(Fault.CONTROLLER, "the arm is not where its path starts")
            trajectory = time_path(path, limits, acceleration)
            yield  # Whatever has come in while this was planned gets the chance to stop it.
            self._guard.expect(self._intent(trajectory, setting))
            # What blocked the last path may not block this one.
            yield from senses.wait(_GUARD_DELAY / 2, unless=lambda: not self._guard.blocked)
            if not self._guard.blocked and (yield from self._run(trajectory, setting, contact)):
                return
            yield from self._wait_until_clear(setting, trajectory)
            joints = senses.body.joints
            passed, apart = trajectory.nearest(joints)
            if apart > 2 * arm.path_tolerance:
                raise ToolError(Fault.CONTROLLER, "the arm has been moved off its path")
            ahead = [
                q for q in trajectory.positions[passed:-1:3] if np.abs(q - joints).max() > 0.05
            ]
            path = [joints, *(q for q in ahead if np.abs(q - path[-1]).max() > 0.05), path[-1]]

    def _run(self, trajectory: Trajectory, setting: Setting, contact: bool) -> Steps[bool]:
        """False if the guard halted it. A cancel by anyone else is never driven over."""
        arm, senses = self._robot.arm, self._senses
        job = self._driver.follow(
            trajectory, arm.contact_tolerance if contact else arm.path_tolerance
        )
        stops = self._guard.stops

        def watch() -> None:
            self._check_grip()
            if setting.target and has_moved(setting.target, setting.belief, senses.belief):
                raise ToolError(Fault.SCENE_CHANGED, f"{setting.target} has moved")
            if self._guard.stops != stops:
                job.cancel()
            elif contact:  # Braking takes effort too, and is no resistance.
                self._check_effort()

        try:
            yield from finish(job, watch)
        except ToolError as error:
            if error.outcome.code is Fault.RESISTED and not contact:
                raise ToolError(Fault.CONTROLLER, f"in free space, {error}") from None
            if error.outcome.code not in SEIZED:
                yield from self._come_to_rest()
            if error.outcome.code is not Fault.HALTED:
                raise
            if not (yield from senses.within(_GUARD_DELAY, lambda: self._guard.stops != stops)):
                raise
            return False
        # A controller that has been given another path meanwhile may still report success.
        end = trajectory.positions[-1]
        if not (yield from senses.within(_BRAKING, lambda: not self._is_away_from(end))):
            raise ToolError(Fault.CONTROLLER, "the arm is not where its path ends")
        return True

    def _is_away_from(self, joints: Array) -> bool:
        return bool(
            np.abs(self._senses.body.joints - joints).max() > self._robot.arm.path_tolerance
        )

    def _come_to_rest(self) -> Steps[None]:
        """A controller may report a move as ended while the arm is still braking."""
        senses = self._senses
        before, limit = senses.latest, senses.now + _BRAKING
        while before and (body := senses.latest) and senses.now < limit:
            if (elapsed := body.stamp - before.stamp) > 0.02:
                if np.abs(body.joints - before.joints).max() < _AT_REST * elapsed:
                    return
                before = body
            yield

    def _wait_until_clear(self, setting: Setting, trajectory: Trajectory) -> Steps[None]:
        """If the scene itself has changed meanwhile, the path is no good any more."""
        senses, halted, drawn_back = self._senses, self._senses.now, False

        def watch() -> None:
            self._check_grip()
            if moved := setting.upset(senses.belief):
                raise ToolError(
                    Fault.SCENE_CHANGED, f"{moved} is not where the path was planned for"
                )

        while True:
            yield from watched(senses.glance(), watch)
            watch()
            again = senses.now + _LOOK_AGAIN
            while self._guard.blocked and senses.now < again:
                watch()
                yield
            if not self._guard.blocked:
                return
            in_sight = len(senses.belief.clutter) > len(setting.belief.clutter)
            if not (in_sight or drawn_back) and senses.now > halted + _OUT_OF_SIGHT / 3:
                drawn_back = True
                yield from self._draw_back(trajectory, setting)
            if senses.now > halted + (_FOR_GOOD if in_sight else _OUT_OF_SIGHT):
                cause = "something stays in" if in_sight else "no camera can see all of"
                raise ToolError(Fault.NOT_CLEAR, f"{cause} the arm's path")

    def _draw_back(self, trajectory: Trajectory, setting: Setting) -> Steps[None]:
        """In braking, the arm may have come between the camera and what it braked for."""
        joints, arm = self._senses.body.joints, self._robot.arm
        here, apart = trajectory.nearest(joints)
        behind = trajectory.positions[:here][
            trajectory.times[:here] > trajectory.times[here] - _BACK
        ]
        if len(behind) > 1 and apart < 2 * arm.path_tolerance:
            limits = arm.contact_speed * self._senses.speed * self._scene.speed_limits / 2
            way = time_path([joints, *behind[:-1:2][::-1]], limits, arm.acceleration / 4)
            yield from self._run(way, setting, contact=True)

    def _check_effort(self) -> None:
        efforts = self._senses.body.efforts
        if efforts is not None and (over := np.abs(efforts) > self._efforts).any():
            name, effort = self._robot.joints[over.argmax()], abs(efforts[over.argmax()])
            raise ToolError(Fault.RESISTED, f"{name} has to exert {effort:.0f} N m")

    def _check_grip(self) -> None:
        if self._senses.body.gap < EMPTY_GAP and self.squeezing:
            self.squeezing = False
            raise ToolError(Fault.SLIPPED, "the fingers have closed: what they held is gone")

    def _intent(self, trajectory: Trajectory, setting: Setting) -> Intent:
        self._scene.base = self._senses.body.base
        samples = [*range(0, len(trajectory.times) - 1, 2), -1]
        links = self._robot.guard.links
        points = [
            self._scene.pose(trajectory.positions[i], link)[:3, 3]
            for i in samples
            for link in links
        ]
        times = np.repeat(trajectory.times[samples], len(links))
        expected = *obstacles(self._senses.site, setting.belief, 0.0), *setting.also
        radius = setting.load.radius if setting.load else 0.0
        clutter = setting.belief.clutter
        return Intent(self._senses.now, np.array(points), tuple(times), expected, clutter, radius)

    def recall(self, spread: float, body: Body) -> None:
        """After a restart: fingers short of the gap that they last opened to have closed since."""
        self.squeezing = EMPTY_GAP <= body.gap < spread - 2 * EMPTY_GAP

    def spread(self, gap: float) -> Job:
        """Start opening the fingers."""
        self.on_spread(gap)
        self.squeezing = False
        gripper = self._robot.gripper
        return self._driver.grip(gripper.position_for(gap), gripper.force)

    def squeeze(self) -> Steps[bool]:
        """Close the fingers, and say whether there is anything between them."""
        gripper = self._robot.gripper
        try:
            # A cancel lets them finish, so that nothing is left half held.
            yield from finish(self._driver.grip(gripper.shut, gripper.force), stop=False)
        finally:
            body = self._senses.latest  # However old: fingers that may hold something do.
            self.squeezing = body is None or body.gap > 2 * EMPTY_GAP
        return self.squeezing
