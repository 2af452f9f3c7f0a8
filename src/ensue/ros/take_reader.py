"""A demonstration from a rosbag2, whoever recorded it. No ROS is needed."""

import heapq
import math
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from pathlib import Path

from ensue.learning import soundness
from ensue.learning.take import Take
from ensue.model.files import InputError
from ensue.model.robot import Robot
from ensue.model.site import Site
from ensue.perception.frames import Frame
from ensue.ros.assembly import Assembly, IncompleteError, parts_read
from ensue.ros.bag import Bag, open_bag
from ensue.ros.joint_history import JointHistory
from ensue.ros.plain import Message, stamp_of
from ensue.ros.transform_buffer import TransformBuffer
from ensue.state.belief import Body

_FORMAT, _SIMULATED = "ensue.take", "ensue.simulated"
"""Keys of a bag's ``custom_data``: the format's version, and ``true`` or ``false``."""
_VERSION = "1"
_OVERHANG = 0.5
_LATE, _LATE_BOXES = 1.0, 2.5
"""Seconds by which the colour image of a depth image may come after it, and a detector's boxes."""
_GLANCE = 200
_YEAR_1973 = 1e8
"""A simulator's clock starts at 0, and a real one is far past this."""
_JOINTS = "sensor_msgs/msg/JointState"
_FORMS = ("", "/compressed", "/compressedDepth")
_Attempt = tuple[str, Frame | IncompleteError | None]
"""A camera, and what one of its depth images has come to. It is None if the camera was moving."""


def notes_for(simulated: bool) -> dict[str, str]:
    return {_FORMAT: _VERSION, _SIMULATED: str(simulated).lower()}


def _in_namespace(topic: str, namespace: str) -> str:
    return topic if topic.startswith("/") else f"{namespace}/{topic}"


def _namespace(bag: Bag, topics: Iterable[str]) -> str:
    """That in which the bag has the most of the robot's topics."""
    counts: dict[str, int] = defaultdict(int)
    for topic in topics:
        for ending in (f"/{topic}{form}" for form in _FORMS):
            for name in (each for each in bag.types if each.endswith(ending)):
                counts[name.removesuffix(ending)] += 1
    best = [name for name, count in counts.items() if count == max(counts.values())]
    if len(best) > 1:
        names = ", ".join(each or "/" for each in best)
        raise InputError(f"it has the robot's topics in several namespaces: {names}")
    return best[0] if best else ""


class _Topics:
    """The names in one bag of the topics in the robot file."""

    def __init__(self, bag: Bag, robot: Robot, reads: str) -> None:
        wanted = {
            (name, part): getattr(camera, part)
            for name, camera in robot.cameras.items()
            for part in parts_read(reads)
        }
        self._bag, own = bag, robot.topics
        self._namespace = _namespace(bag, [own.joint_states, *wanted.values()])
        self.joints = self._needed(own.joint_states, "the measured joints")
        self.tf, self.tf_static = (self._find(t, f"/{t}") for t in (own.tf, own.tf_static))
        self.cameras: dict[str, tuple[str, str]] = {}
        """Each topic's camera, and its key there."""
        for (name, part), topic in wanted.items():
            if part != "color_info" or self._find(topic):
                self.cameras[self._needed(topic, f"cameras.{name}.{part}")] = name, part

    def _find(self, *topics: str) -> str:
        names = (_in_namespace(each, self._namespace) + form for each in topics for form in _FORMS)
        return next((each for each in names if each in self._bag.types), "")

    def _needed(self, topic: str, what: str) -> str:
        if found := self._find(topic):
            return found
        advice = ": only a simulator has one, so choose another segmenter" * what.endswith("labels")
        name = _in_namespace(topic, self._namespace)
        raise InputError(f"it has no message on the topic {name} ({what}){advice}")


class _Thinning:
    def __init__(self, rate: float) -> None:
        self._rate, self._slots = rate, dict[object, int]()

    def keeps(self, stream: object, stamp: float) -> bool:
        slot, last = soundness.slot_of(stamp, self._rate), self._slots.get(stream, -math.inf)
        if slot < last - self._rate:
            raise InputError(f"its clock jumps back by {(last - slot) / self._rate:.0f} s")
        if slot > last:
            self._slots[stream] = slot
        return slot > last


class _Recording:
    """Reads the posture at once. The images stay on the disk until they are asked for."""

    def __init__(self, path: Path, bag: Bag, robot: Robot, site: Site, reads: str) -> None:
        self._path, self._robot, self._reads = path, robot, reads
        soundness.check_length(max(soundness.SHORTEST, (bag.span[1] - bag.span[0]) * 1e-9))
        self._transforms = TransformBuffer(None, _OVERHANG)
        self._history = JointHistory(robot, self._transforms, None)
        self._check_robot(bag)
        self._topics = _Topics(bag, robot, reads)
        exposures = self._read_posture(bag)
        stamps = {name: [each[0] for each in kept] for name, kept in self._history.joints.items()}
        times = stamps[robot.joints[0]]
        span = times[0], times[-1]
        if span == (0, 0):
            raise InputError(f"the messages on {self._topics.joints} have no time stamps")
        soundness.check_length(span[1] - span[0])
        for name, each in stamps.items():
            soundness.check_joint(f"the joint {name}", each, span)
        for topic, each in exposures.items():
            soundness.check_camera(topic, each, span)
        self._place(site, span[0])
        self.bodies: list[Body] = list(filter(None, map(self._history.body, times)))
        placed = [each.stamp for each in self.bodies] or [span[0]]
        soundness.check_joint(f"the transform from {robot.map_frame} to {robot.root}", placed, span)
        soundness.check_bodies(self.bodies, robot)
        self._check_frames(bag)

    def _check_robot(self, bag: Bag) -> None:
        """Before the topics are looked for, since another robot has other cameras too."""
        streams = (islice(bag.read(each), _GLANCE) for each in bag.topics(_JOINTS))
        names = dict.fromkeys(name for _, each in chain(*streams) for name in each.name)
        if names and not set(names) & set(self._robot.joints):
            raise soundness.foreign_joints(list(self._history.joints), list(names))

    def _read_posture(self, bag: Bag) -> dict[str, list[float]]:
        """Gives the stamps on each of the cameras' topics of images."""
        topics, thinning, names = self._topics, _Thinning(soundness.BODY_RATE), dict[str, None]()
        images = [topic for topic, (_, part) in topics.cameras.items() if "info" not in part]
        exposures: dict[str, list[float]] = defaultdict(list)
        for topic, each in bag.together([topics.joints, topics.tf, topics.tf_static, *images]):
            if topic == topics.joints:
                names |= dict.fromkeys(each.name)
                if thinning.keeps(tuple(each.name), stamp_of(each)):
                    self._history.keep(each)
            elif topic == topics.tf_static:
                self._transforms.keep_static(each)
            elif topic == topics.tf:
                each.transforms = [
                    link
                    for link in each.transforms
                    if thinning.keeps(link.child_frame_id, stamp_of(link))
                ]
                self._transforms.keep(each)
            else:
                exposures[topic].append(stamp_of(each))
        if missing := [name for name, kept in self._history.joints.items() if not kept]:
            raise soundness.foreign_joints(missing, list(names))
        return exposures

    def _place(self, site: Site, time: float) -> None:
        """With the drivers alone, nothing says where the base is in the map."""
        robot, transforms = self._robot, self._transforms
        if transforms.lookup(robot.map_frame, robot.root) is not None:
            return
        lack = f"it has no transform from {robot.map_frame} to {robot.root}"
        frame = robot.frames.odom if robot.base else transforms.ancestry(robot.root)[-1]
        if (odometry := transforms.lookup(frame, robot.root, time)) is None:
            raise InputError(f"{lack}, nor from {frame}: record {robot.topics.tf} too")
        if (origin := site.odometry_origin(odometry)) is None:
            raise InputError(f"{lack}, and the base is not at the site's `start`: localise it")
        transforms.fix(robot.map_frame, frame, origin)

    def _check_frames(self, bag: Bag) -> None:
        """Each camera's images must make a frame, if only one that was taken on the move."""
        causes = dict.fromkeys(self._robot.cameras, "")
        for name, result in self._attempts(bag):
            if not isinstance(result, IncompleteError):
                causes.pop(name, None)
            elif name in causes:
                causes[name] = str(result)
            if not causes:
                return
        name, cause = next(iter(causes.items()))
        raise InputError(f"the camera {name} is of no use: {cause}")

    def _attempts(self, bag: Bag) -> Iterator[_Attempt]:
        """For each depth image that is kept, in the order of their stamps."""
        cameras = {
            name: Assembly(self._robot, name, self._reads, self._transforms, self._history.body)
            for name in self._robot.cameras
        }
        thinning, waiting = _Thinning(soundness.FRAME_RATE), list[tuple[float, str, Message]]()
        late = _LATE_BOXES if self._reads == "detections" else _LATE

        def due(now: float) -> Iterator[_Attempt]:
            while waiting and waiting[0][0] + late < now:
                _, name, depth = heapq.heappop(waiting)
                try:
                    yield name, cameras[name].frame(depth)
                except IncompleteError as lack:
                    yield name, lack
                except InputError as error:
                    raise InputError(f"the camera {name} is of no use: {error}") from None

        for topic, message in bag.together(self._topics.cameras):
            (name, part), stamp = self._topics.cameras[topic], stamp_of(message)
            if "info" not in part and not thinning.keeps(topic, stamp):
                continue
            if part == "depth":
                heapq.heappush(waiting, (stamp, name, message))
                yield from due(stamp)
            else:
                cameras[name].kept[part].append(message)
        yield from due(math.inf)

    def frames(self) -> Iterator[Frame]:
        with open_bag(self._path) as bag:
            yield from (each for _, each in self._attempts(bag) if isinstance(each, Frame))


def has_labels(path: Path, robot: Robot) -> bool:
    with open_bag(path) as bag:
        wanted = [f"/{camera.labels.lstrip('/')}" for camera in robot.cameras.values()]
        return all(any(name.endswith(each) for name in bag.types) for each in wanted)


def read_take(path: Path, robot: Robot, site: Site, reads: str) -> Take:
    """``reads`` is as in an ``Offer``. An ``InputError`` says why the take is of no use."""
    with open_bag(path) as bag:
        if (version := bag.notes.get(_FORMAT, _VERSION)) != _VERSION:
            raise InputError(f"it is a take of format {version}, and this Ensue reads {_VERSION}")
        recording = _Recording(path, bag, robot, site, reads)
        guess = "/clock" in bag.types or recording.bodies[0].stamp < _YEAR_1973
        simulated = bag.notes[_SIMULATED] == "true" if _SIMULATED in bag.notes else guess
    return Take(str(path), recording.bodies, recording.frames, simulated)
