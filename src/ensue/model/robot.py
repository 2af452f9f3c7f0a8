"""A robot: its file, checked against its URDF. Lengths in metres, angles in radians."""

import copy
import math
import re
from functools import cached_property
from pathlib import Path
from typing import Annotated, Literal, Self
from xml.etree.ElementTree import Element

from pydantic import Field, model_validator

from ensue.model import files, urdf
from ensue.model.files import Entry, Format, Name, Vector, require
from ensue.model.robot_parts import Arm, Base, Camera, Frames, Gripper, Guard, Interlock, Topics


class Robot(Entry):
    format: Format = "1"
    name: Annotated[Name, Field(pattern=r"^\w[\w.]*$")] = "robot"
    """What it is taught is kept under this. By default it is from this file's and the URDF's."""
    urdf: tuple[Path, ...] = Field(min_length=1)
    """Files whose links and joints together make one robot."""
    srdf: tuple[Path, ...] = ()
    """Files with its groups, and the pairs of links never to check for collision."""
    xacro: dict[str, str] = Field(default_factory=dict)
    """The arguments of those among the files that end in ``.xacro``."""
    moveit: tuple[Path, ...] = ()
    """Files of MoveIt parameters, laid over Ensue's own."""
    arm: Arm
    gripper: Gripper
    parked: dict[str, float] = Field(default_factory=dict)
    """The positions of joints that Ensue does not move, such as a torso's, where not 0."""
    base: Base | None = None
    """None for an arm that is bolted down."""
    cameras: dict[Name, Camera] = Field(min_length=1)
    guard: Guard
    interlocks: dict[Name, Interlock] = Field(
        default_factory=lambda: {"emergency_stop": Interlock(topic="emergency_stop")}
    )
    frames: Frames = Frames()
    topics: Topics = Topics()
    colours: dict[str, Vector] = Field(default_factory=dict)
    """For simulators: links that are not white."""

    @model_validator(mode="after")
    def _check_names(self) -> Self:
        links, joints = (urdf.names(self._urdf, tag) for tag in ("link", "joint"))
        on_arm = {name: each for name, each in self.cameras.items() if each.on_arm}
        frames = {"arm.tcp": self.arm.tcp}
        frames |= {f"cameras.{name}.frame": each.frame for name, each in on_arm.items()}
        frames |= {f"guard.links[{n}]": name for n, name in enumerate(self.guard.links)}
        for entry, name in frames.items():
            require(entry, "link", name, links)
        for entry, names in (("gripper.joints", self.gripper.joints), ("parked", self.parked)):
            for name in names:
                require(entry, "joint", name, joints)
        require("guard.camera", "camera", self.guard.camera, self.cameras)
        groups = urdf.names(self._srdf, "group")
        if self.arm.group:
            require("arm.group", "group", self.arm.group, groups)
        return self

    @model_validator(mode="after")
    def _check_arm(self) -> Self:
        root, listed = self.root, ", ".join(self.joints)
        if len(self.joints) < 6:
            raise ValueError(f"arm: six joints must lie between {root} and the TCP: {listed}")
        for entry, posture in (("arm.ready", self.arm.ready), ("arm.stow", self.arm.stow)):
            if len(posture) != len(self.joints):
                raise ValueError(f"{entry}: expected {len(self.joints)} positions, for {listed}")
            for name, position, low, high in zip(
                self.joints, posture, self.limits("lower"), self.limits("upper"), strict=True
            ):
                if not low <= position <= high:
                    raise ValueError(f"{entry}: {name} goes from {low:g} to {high:g} radians")
        for which in ("velocity", "effort"):
            self.limits(which)
        if self.gripper.shut == self.gripper.wide:
            raise ValueError("gripper: 'shut' and 'wide' must differ")
        for link in self._urdf.findall("link"):
            for mesh in link.findall("collision/geometry/mesh"):
                if not Path(name := mesh.attrib["filename"]).is_file():
                    raise ValueError(f"urdf: no file {name}; is its workspace sourced?")
        return self

    @cached_property
    def _urdf(self) -> Element:
        return urdf.merge(self.urdf, self.xacro)

    @cached_property
    def _srdf(self) -> Element:
        return urdf.merge(self.srdf, self.xacro)

    @cached_property
    def _description(self) -> Element:
        description = copy.deepcopy(self._urdf)
        for link in description.findall("link"):
            link[:] = [each for each in link if each.tag != "visual"]
        for joint in description.findall("joint[@type='continuous']"):
            if joint.attrib["name"] in self.joints:
                joint.set("type", "revolute")
                for limit in joint.findall("limit"):
                    limit.attrib |= {"lower": str(-math.tau), "upper": str(math.tau)}
        return description

    def description(self) -> Element:
        """The whole URDF without its visuals. The arm's endless joints get two turns."""
        return copy.deepcopy(self._description)

    def semantics(self) -> Element:
        return copy.deepcopy(self._srdf)

    @cached_property
    def root(self) -> str:
        """The link whose pose is "the base's"."""
        return urdf.root_link(self._urdf)

    @property
    def map_frame(self) -> str:
        return self.frames.map or ("map" if self.base else self.root)

    @cached_property
    def joints(self) -> tuple[str, ...]:
        """The arm's joints, from the shoulder to the wrist."""
        moving = [each for each in urdf.chain(self._urdf, self.arm.tcp) if each not in self.parked]
        group = self.arm.group and urdf.group_joints(self._urdf, self._srdf, self.arm.group)
        return tuple(each for each in moving if not group or each in group)

    def limits(self, which: Literal["lower", "upper", "velocity", "effort"]) -> list[float]:
        """One of the URDF's limits, for each of the arm's joints."""
        joints = {each.attrib["name"]: each for each in self._description.findall("joint")}
        for name in self.joints:
            if joints[name].find(f"limit[@{which}]") is None:
                raise ValueError(f"urdf: the joint {name} has no {which} limit")
        return [float(joints[name].findall("limit")[0].attrib[which]) for name in self.joints]

    @cached_property
    def hand_links(self) -> list[str]:
        """Those that the last joint turns, and which may touch what is held."""
        return urdf.links_beyond(self._urdf, self.joints[-1])

    @cached_property
    def body_links(self) -> list[str]:
        """Those that the arm does not move, and which may touch what it stands on."""
        moved = urdf.links_beyond(self._urdf, self.joints[0])
        return [each for each in urdf.names(self._urdf, "link[collision]") if each not in moved]

    @cached_property
    def guard_camera(self) -> Camera:
        """The guard's camera, with the guard's topics, size and rate."""
        full, guard = self.cameras[self.guard.camera], self.guard
        size = guard.width, guard.width * full.size[1] // full.size[0]
        topics = {"depth": guard.depth or full.depth, "info": guard.info or full.info}
        return full.model_copy(update={"size": size, "rate": guard.rate} | topics)


_CAMERA_TOPICS = {
    "depth": "depth/image_raw",
    "info": "depth/camera_info",
    "labels": "labels/image_raw",
    "color": "color/image_raw",
    "color_info": "color/camera_info",
    "detections": "detections",
}


def load_robot(name: str | Path, beside: Path | None = None) -> Robot:
    path = files.locate("robot", name, beside)
    content = files.read(path)
    for key in ("urdf", "srdf", "moveit"):
        given = content.get(key) or []
        uris = given if isinstance(given, list) else [given]
        content[key] = [urdf.resolve(str(uri), path) for uri in uris]
    if isinstance(cameras := content.get("cameras"), dict):
        for camera, keys in cameras.items():
            if isinstance(keys, dict):
                usual = {part: f"{files.fold(camera)}/{t}" for part, t in _CAMERA_TOPICS.items()}
                cameras[camera] = usual | {k: v for k, v in keys.items() if v is not None}
    robot = files.validate(Robot, content, path)
    if "name" in robot.model_fields_set:
        return robot
    names = dict.fromkeys(map(files.fold, (path.stem, robot.urdf[0].name.partition(".")[0])))
    return robot.model_copy(update={"name": re.sub(r"\W", "_", "_".join(filter(None, names)))})
