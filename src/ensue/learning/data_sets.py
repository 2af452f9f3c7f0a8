"""Demonstrations from a LeRobot data set: one for each episode.

A data set has no transforms and no lenses. The cameras are placed by the robot's kinematics, with
its base at the site's ``start``.
"""

import contextlib
import re
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import numpy as np

from ensue.learning import soundness
from ensue.learning.data_set_files import DataSetFiles, Episode, Feature
from ensue.learning.take import Take
from ensue.model import urdf
from ensue.model.files import InputError
from ensue.model.policy_folder import camera_of, words_of
from ensue.model.robot import Robot
from ensue.model.site import Site
from ensue.motion.collisions import CollisionScene
from ensue.perception.frames import SHUTTER, Frame, Picture, checked_depth, is_steady
from ensue.perception.stills import in_metres, read_intrinsics
from ensue.state.belief import Body
from ensue.state.geometry import Array, View

_POSITION = re.compile(r"\.pos(ition)?$")
_ASPECT = 0.01


def _is_depth(key: str, feature: Feature) -> bool:
    return "depth" in words_of(key) or bool(feature.info and feature.info.is_depth)


@contextlib.contextmanager
def _about(source: object) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"{source}: {error}") from None


class DataSet:
    def __init__(self, folder: Path, robot: Robot, site: Site, reads: str) -> None:
        """``reads`` is as in an ``Offer``. Refuses what would spoil every episode."""
        self._files, self._robot = DataSetFiles(folder), robot
        self._kinematics = CollisionScene(robot)
        self._base = np.eye(4) if robot.map_frame == robot.root else site.start_pose
        self._kinematics.base = self._base
        with _about(folder):
            self._joints, self._cameras = self._find_joints(), self._find_cameras()
            if reads != "color":
                raise InputError(f"a data set has no {reads}: choose a segmenter that reads colour")

    def _find_joints(self) -> list[tuple[str, int]]:
        """The feature of each, and its place there. Actions are commands, and are never read."""
        found = {
            _POSITION.sub("", label): (key, index)
            for key, feature in reversed(self._files.info.features.items())
            if key.startswith("observation.state") and feature.shape == (len(feature.labels),)
            if not {"velocity", "vel", "effort", "torque"} & set(words_of(key))
            for index, label in enumerate(feature.labels)
        }
        wanted = [*self._robot.joints, self._robot.gripper.joints[0]]
        if missing := [name for name in wanted if name not in found]:
            raise soundness.foreign_joints(missing, list(found))
        return [found[name] for name in wanted]

    def _find_cameras(self) -> dict[str, tuple[str, str]]:
        """The features with the depth and the colour of each camera that has depth."""
        images = {key: each for key, each in self._files.info.features.items() if each.shape[1:]}
        depths = {camera_of(key): key for key, each in images.items() if _is_depth(key, each)}
        colours = {camera_of(key): key for key, each in images.items() if not _is_depth(key, each)}
        names = {camera_of(name): name for name in self._robot.cameras}
        wanted = " or ".join(f"observation.images.{name}_depth" for name in self._robot.cameras)
        if not depths:
            raise InputError(
                f"it has no depth, only {', '.join(images) or 'numbers'}. Ensue measures where "
                f"objects are from depth, and learns motions relative to them: record {wanted} too"
            )
        if not (matched := [each for each in names if each in depths]):
            raise InputError(
                f"none of {', '.join(depths.values())} is the robot's: name it {wanted}"
            )
        links = urdf.names(self._robot.description(), "link")
        for each in matched:
            if each not in colours:
                raise InputError(f"it has {depths[each]}, but no colour from that camera")
            if (frame := self._robot.cameras[names[each]].frame) not in links:
                raise InputError(f"it has no transforms, so the URDF must have the link {frame}")
        return {names[each]: (depths[each], colours[each]) for each in matched}

    def _lens(self, name: str, width: int, height: int) -> tuple[float, ...]:
        camera, path = self._robot.cameras[name], self._files.folder / "meta" / f"{name}.yaml"
        if path.exists():
            return read_intrinsics(str(path), width, height, f"the lens of {name}")
        alike = abs(camera.size[0] * height / camera.size[1] / width - 1) < _ASPECT
        if not (alike and "fov" in camera.model_fields_set):
            raise InputError(f"the lens of the camera {name} is unknown: save its info as {path}")
        return camera.model_copy(update={"size": (width, height)}).intrinsics

    def episodes(self) -> Iterator[Callable[[], Take]]:
        """For each, a function that reads it."""
        episode = None
        for episode in self._files.episodes():
            yield partial(self._take, episode)
        if episode is None:
            raise InputError(f"{self._files.folder}: it has no episodes")

    def _take(self, episode: Episode) -> Take:
        source = f"{self._files.folder}, episode {episode['episode_index']}"
        with _about(source):
            times = self._files.numbers(episode, "timestamp").ravel()
            if not np.all(np.diff(times) > 0):
                raise InputError("its time stamps do not rise")
            soundness.check_length(times[-1] - times[0])
            soundness.check_joint("its state", times.tolist(), (times[0], times[-1]))
            states = {key: self._files.numbers(episode, key) for key in dict(self._joints)}
            positions = np.column_stack([states[key][:, index] for key, index in self._joints])
            bodies = list(map(self._body, times.tolist(), positions))
            soundness.check_bodies(bodies, self._robot)
            for _ in self._frames(episode, bodies, [0, len(bodies) - 1]):
                pass  # What is wrong with the images is told now, and not halfway through teaching.

        def frames() -> Iterator[Frame]:
            slots = [soundness.slot_of(each.stamp, soundness.FRAME_RATE) for each in bodies]
            with _about(source):
                yield from self._frames(episode, bodies, np.unique(slots, True)[1].tolist())

        return Take(source, bodies, frames)

    def _body(self, time: float, positions: Array) -> Body:
        joints, gap = positions[:-1], self._robot.gripper.gap_at(positions[-1])
        return Body(time, self._base, self._kinematics.pose(joints), joints, gap)

    def _frames(self, episode: Episode, bodies: list[Body], chosen: list[int]) -> Iterator[Frame]:
        wanted = {index: bodies[index].stamp for index in chosen}
        streams = {
            name: [self._files.images(episode, key, wanted, key == keys[0]) for key in keys]
            for name, keys in self._cameras.items()
        }
        for index in chosen:
            body, earlier = bodies[index], bodies[max(index - 1, 0)]
            share = SHUTTER / max(body.stamp - earlier.stamp, 1e-6)
            before = body.joints + share * (earlier.joints - body.joints)
            for name, (depths, pictures) in streams.items():
                key, link = self._cameras[name][0], self._robot.cameras[name].frame
                depth, colours = checked_depth(in_metres(next(depths), key), key), next(pictures)
                if colours.shape != (*depth.shape, 3):
                    raise InputError(f"{key} must be registered to its colour image, and as large")
                pose = self._kinematics.pose(body.joints, link)
                lens = self._lens(name, depth.shape[1], depth.shape[0])
                if is_steady(self._kinematics.pose(before, link), pose):
                    picture = Picture(body.stamp, pose, lens, colours)
                    yield Frame(body.stamp, name, View(pose, lens, depth), None, picture, body)
