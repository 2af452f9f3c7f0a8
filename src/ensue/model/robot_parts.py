"""The sections of a robot file. Lengths in metres, angles in radians.

Keys marked "for simulators" are not needed for a real robot, whose drivers know these things.
"""

import math
from typing import Annotated, Literal

from pydantic import Field

from ensue.model import files
from ensue.model.files import Entry, Name, Positive

Share = Annotated[float, Field(gt=0, le=1)]
Pixels = Annotated[int, Field(ge=16, le=4096)]
Topic = Annotated[str, Field(pattern=r"^/?[A-Za-z_]\w*(/[A-Za-z_]\w*)*$")]
"""A ROS name. Without a leading slash, it lies in Ensue's namespace."""


class Arm(Entry):
    group: str | None = None
    """The arm's group in the SRDF. Without one, the arm is every joint that moves the TCP."""
    tcp: str
    """The frame between the fingertips: z leads away from the wrist, y is the closing axis."""
    controller: Topic
    ready: tuple[float, ...]
    """A relaxed posture facing forwards, from which inverse kinematics starts."""
    stow: tuple[float, ...]
    """The posture for driving, clear of the head camera's view, with the gripper pointing down."""
    acceleration: Positive = 1.5
    speed: Share = 0.25
    """The share of the URDF's velocity limits that free motion may use."""
    contact_speed: Share = 0.1
    """The same, for approaching, lifting and moving lids."""
    path_tolerance: Positive = 0.05
    """The controller aborts a free move when a joint lags by more than this."""
    contact_tolerance: Positive = 0.02
    """The same, for a move near or in contact."""
    contact_effort: Positive = 0.9
    """Such a move also ends when a joint reports more than this share of its effort limit."""
    tilt: Annotated[float, Field(gt=0)] = math.radians(10)
    """How far from upright a carried object may lean. Above pi, it may turn any way."""

    @property
    def action(self) -> str:
        return f"{self.controller}/follow_joint_trajectory"


class Gripper(Entry):
    joints: tuple[str, ...] = Field(min_length=1)
    """The finger joints. The first is commanded."""
    controller: Topic
    interface: Literal["parallel_gripper_command", "gripper_command"] = "parallel_gripper_command"
    shut: float = 0.0
    wide: float
    """The first joint's positions with the fingers together, and wide open."""
    gap: Positive
    """The distance between the fingers when wide open."""
    force: Positive = 20.0
    """Newtons."""
    fingertip: Positive
    """How far the fingers reach past the TCP."""
    palm: Positive
    """From the TCP back to the palm."""
    hand: tuple[Positive, Positive]
    """The palm's thickness, and the hand's width along the closing axis."""

    @property
    def action(self) -> str:
        return f"{self.controller}/gripper_cmd"

    def gap_at(self, position: float) -> float:
        return self.gap * (position - self.shut) / (self.wide - self.shut)

    def position_for(self, gap: float) -> float:
        return self.shut + (self.wide - self.shut) * min(max(gap / self.gap, 0.0), 1.0)


class Wheels(Entry):
    joints: tuple[str, str]
    """The left and the right."""
    radius: Positive
    separation: Positive


class Lidar(Entry):
    frame: str
    fov: Positive
    beams: Annotated[int, Field(ge=16, le=10_000)]
    rate: Positive
    range: Positive


class Base(Entry):
    """A base that turns on the spot, about the URDF's root link."""

    radius: Positive
    speed: Positive = 0.25
    turn_speed: Positive = 0.6
    acceleration: Positive = 0.4
    turn_acceleration: Positive = 1.0
    approach: Positive = 0.35
    """Nav2 drives to this far behind a station, and Ensue itself the rest of the way."""
    stamped: bool = True
    """Whether velocity commands are ``TwistStamped``, or ``Twist``."""
    wheels: Wheels | None = None
    lidar: Lidar | None = None
    """Both for simulators."""


class Camera(Entry):
    """A depth camera. Each topic left out is ``NAME/depth/image_raw`` and so on."""

    depth: Topic
    info: Topic
    labels: Topic
    color: Topic
    color_info: Topic
    """Not needed if the colour image is in the depth's frame, with the same lens."""
    detections: Topic
    """Of the user's own detector, for the segmenter of that name."""
    frame: str
    """Its optical frame."""
    on_arm: bool = False
    size: tuple[Pixels, Pixels] = (640, 480)
    fov: Annotated[float, Field(gt=0, lt=math.pi)] = 1.52
    rate: Positive = 2.5
    """For simulators: the image's size, its horizontal field of view, and frames per second."""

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
    width: Pixels = 96
    depth: Topic | None = None
    info: Topic | None = None
    """Another stream from that camera, such as a decimated one."""
    rate: Positive = 10.0
    """For simulators."""


class Frames(Entry):
    map: str | None = None
    """The frame of the site file: ``map``, or for a fixed base the URDF's root link."""
    odom: str = "odom"


class Topics(Entry):
    joint_states: Topic = "joint_states"
    tf: Topic = "tf"
    tf_static: Topic = "tf_static"
    scan: Topic = "scan"
    cmd_vel: Topic = "cmd_vel"


class Interlock(Entry):
    """A topic on which the robot says that it has been stopped, or taken over."""

    topic: Topic
    type: Annotated[str, Field(pattern=r"^\w+/msg/\w+$")] = "std_msgs/msg/Bool"
    field: str | None = None
    """Such as ``mode``; for a ``Bool``, its data. With none, any message is a takeover."""
    normal: tuple[str, ...] = ("false",)
    """The field's values while all is well."""

    @property
    def path(self) -> list[str]:
        field = self.field or ("data" if self.type == "std_msgs/msg/Bool" else "")
        return field.split(".") if field else []

    def is_normal(self, value: object) -> bool:
        return files.fold(str(value)) in map(files.fold, self.normal)
