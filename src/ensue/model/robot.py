"""A robot: its description, frames, limits and sensors. Lengths in metres, angles in radians."""

import importlib.metadata
import math
import os
from functools import cached_property
from pathlib import Path
from typing import Annotated, Self
from xml.etree import ElementTree

from pydantic import Field, model_validator

from ensue.model import files
from ensue.model.files import Entry, Format, Name, Positive, Vector, require

Share = Annotated[float, Field(gt=0, le=1)]


class Arm(Entry):
    joints: tuple[str, ...] = Field(min_length=6)
    tcp: str
    """The frame between the fingertips: z leads away from the wrist, y is the closing axis."""
    controller: str
    ready: tuple[float, ...]
    """A relaxed posture facing forwards, from which inverse kinematics starts."""
    stow: tuple[float, ...]
    """The posture for driving, clear of the head camera's view, with the gripper pointing down."""
    acceleration: Positive
    speed: Share = 0.25
    """The share of the URDF's velocity limits that free motion may use."""
    contact_speed: Share = 0.1
    """The same, for approaching, lifting and moving lids."""
    path_tolerance: Positive = 0.05
    """The controller aborts a move when a joint lags by more than this."""


class Gripper(Entry):
    joints: tuple[str, ...] = Field(min_length=1)
    """The finger joints. The first is commanded, and is at 0 when the gripper is shut."""
    controller: str
    travel: Positive
    """The first joint's position when wide open."""
    gap: Positive
    """The distance between the fingers then."""
    force: Positive = 20.0
    """Newtons."""
    fingertip: Positive
    """How far the fingers reach past the TCP."""
    palm: Positive
    """From the TCP back to the palm."""
    hand: tuple[Positive, Positive]
    """The palm's thickness, and the hand's width along the closing axis."""


class Base(Entry):
    frame: str
    radius: Positive
    speed: Positive = 0.25
    turn_speed: Positive = 0.6
    acceleration: Positive = 0.4
    turn_acceleration: Positive = 1.0
    wheels: tuple[str, str]
    """The left and the right wheel's joint."""
    wheel_radius: Positive
    wheel_separation: Positive


class Camera(Entry):
    """An RGB-D camera. A real one's intrinsics come from its driver; these are for simulators."""

    frame: str
    """Its optical frame."""
    on_arm: bool = False
    size: tuple[Annotated[int, Field(ge=16, le=4096)], Annotated[int, Field(ge=16, le=4096)]]
    fov: Annotated[float, Field(gt=0, lt=math.pi)]
    """Horizontal."""
    rate: Positive
    """Frames per second."""

    @property
    def intrinsics(self) -> tuple[float, float, float, float]:
        width, height = self.size
        focal = width / 2 / math.tan(self.fov / 2)
        return focal, focal, (width - 1) / 2, (height - 1) / 2


class Guard(Entry):
    """Watches the arm's path in one camera's depth, coarsely and often."""

    camera: Name
    links: tuple[str, ...] = Field(min_length=1)
    """The frames whose paths it watches."""
    distance: Positive = 0.15
    """Anything unexpected this close to those paths halts the arm."""
    width: Annotated[int, Field(ge=16, le=4096)] = 96
    """Pixels across."""
    rate: Positive = 10.0


class Lidar(Entry):
    frame: str
    fov: Positive
    beams: Annotated[int, Field(ge=16, le=10_000)]
    rate: Positive
    range: Positive


class Robot(Entry):
    format: Format = "1"
    urdf: tuple[Path, ...] = Field(min_length=1)
    """Files whose links and joints together make one robot."""
    srdf: tuple[Path, ...] = ()
    """Files that list the pairs of links never to check for collision."""
    arm: Arm
    gripper: Gripper
    base: Base
    cameras: dict[Name, Camera] = Field(min_length=1)
    lidar: Lidar
    guard: Guard
    colours: dict[str, Vector] = Field(default_factory=dict)
    """For simulators: links that are not white."""

    @model_validator(mode="after")
    def _check_names(self) -> Self:
        description = self.description()
        joints = [joint.attrib["name"] for joint in description.findall("joint")]
        links = [link.attrib["name"] for link in description.findall("link")]
        for entry, names in (
            ("arm.joints", self.arm.joints),
            ("gripper.joints", self.gripper.joints),
            ("base.wheels", self.base.wheels),
        ):
            for name in names:
                require(entry, "joint", name, joints)
        frames = {"arm.tcp": self.arm.tcp, "base.frame": self.base.frame}
        frames |= {f"cameras.{name}.frame": each.frame for name, each in self.cameras.items()}
        require("guard.camera", "camera", self.guard.camera, self.cameras)
        frames |= {f"guard.links[{n}]": name for n, name in enumerate(self.guard.links)}
        for entry, name in (frames | {"lidar.frame": self.lidar.frame}).items():
            require(entry, "link", name, links)
        for entry, posture in (("arm.ready", self.arm.ready), ("arm.stow", self.arm.stow)):
            if len(posture) != len(self.arm.joints):
                raise ValueError(f"{entry}: expected {len(self.arm.joints)} joint positions")
        _merge(self.srdf)
        return self

    def description(self) -> ElementTree.Element:
        """The whole URDF without its visuals, and with each mesh given by its absolute path."""
        return _merge(self.urdf)

    def semantics(self) -> ElementTree.Element:
        return _merge(self.srdf)

    @cached_property
    def driven(self) -> tuple[str, ...]:
        """Every joint that a simulator drives: the arm's, the fingers' and the wheels'."""
        return (*self.arm.joints, *self.gripper.joints, *self.base.wheels)

    @cached_property
    def guard_camera(self) -> Camera:
        """The guard's camera, at the guard's size and rate."""
        full, width = self.cameras[self.guard.camera], self.guard.width
        size = width, width * full.size[1] // full.size[0]
        return full.model_copy(update={"size": size, "rate": self.guard.rate})

    def gap(self, finger: float) -> float:
        """The distance between the fingers, from the first finger joint's position."""
        return finger * self.gripper.gap / self.gripper.travel


def _resolve(uri: str, beside: Path) -> Path:
    """Find ``package://`` files in a sourced ROS workspace or in a cmeel wheel."""
    if not uri.startswith("package://"):
        return (beside.parent / uri.removeprefix("file://")).resolve()
    inside = Path("share") / uri.removeprefix("package://")
    prefixes = [Path(each) for each in os.environ.get("AMENT_PREFIX_PATH", "").split(":") if each]
    wheel = importlib.metadata.distribution("example-robot-data").locate_file("cmeel.prefix")
    found = (prefix / inside for prefix in (*prefixes, Path(str(wheel))))
    return next((path for path in found if path.exists()), Path(uri))


def _merge(paths: tuple[Path, ...]) -> ElementTree.Element:
    merged = ElementTree.Element("robot", name="robot")
    for path in paths:
        try:
            root = ElementTree.parse(path).getroot()
        except (OSError, ElementTree.ParseError) as error:
            raise ValueError(f"cannot read {path}: {error}") from None
        for link in root.findall("link"):
            for visual in link.findall("visual"):
                link.remove(visual)
        for mesh in root.iter("mesh"):
            mesh.set("filename", str(_resolve(mesh.attrib["filename"], path)))
        merged.extend(root)
    return merged


def load_robot(name: str | Path, beside: Path | None = None) -> Robot:
    path = files.locate("robot", name, beside)
    content = files.read(path)
    for key in ("urdf", "srdf"):
        given = content.get(key) or []
        uris = given if isinstance(given, list) else [given]
        content[key] = [_resolve(str(uri), path) for uri in uris]
    return files.validate(Robot, content, path)
