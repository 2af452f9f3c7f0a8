"""Converts between the core's dataclasses and messages, whose fields have the same names."""

import array
import dataclasses
import enum
import functools
import typing
from typing import Any

import numpy as np
from builtin_interfaces.msg import Duration, Time
from ensue_ros import msg
from geometry_msgs import msg as shapes
from numpy.typing import NDArray
from scipy.spatial.transform import Rotation
from sensor_msgs.msg import Image

from ensue.ros.plain import depth_of, image_fields
from ensue.ros.plain import seconds as seconds
from ensue.ros.plain import to_matrix as to_matrix
from ensue.state.geometry import Pose
from ensue.state.variables import Value


def to_time(value: float) -> Time:
    sec, microseconds = divmod(round(value * 1e6), 10**6)
    return Time(sec=sec, nanosec=1000 * microseconds)


def to_duration(value: float) -> Duration:
    time = to_time(value)
    return Duration(sec=time.sec, nanosec=time.nanosec)


def fill_pose(pose: Pose, position: Any, rotation: shapes.Quaternion) -> None:
    position.x, position.y, position.z = pose[:3, 3].tolist()
    turn = Rotation.from_matrix(pose[:3, :3], assume_valid=True).as_quat()
    rotation.x, rotation.y, rotation.z, rotation.w = turn.tolist()


def to_transform(pose: Pose, parent: str, child: str, time: float) -> shapes.TransformStamped:
    message = shapes.TransformStamped(child_frame_id=child)
    message.header.frame_id, message.header.stamp = parent, to_time(time)
    fill_pose(pose, message.transform.translation, message.transform.rotation)
    return message


def to_image(pixels: NDArray[Any], encoding: str) -> Image:
    fields, data = image_fields(pixels, encoding)
    image = Image(**fields)
    image.data.frombytes(data)
    return image


def _to_value(value: Value | None) -> msg.Value:
    if value is None:
        return msg.Value()
    if isinstance(value, bool | np.bool_):
        return msg.Value(type=msg.Value.BOOLEAN, boolean=bool(value))
    if isinstance(value, str):
        return msg.Value(type=msg.Value.SYMBOL, symbol=value)
    return msg.Value(type=msg.Value.NUMBER, number=float(value))


def _from_value(value: msg.Value) -> Value | None:
    fields = {value.BOOLEAN: value.boolean, value.NUMBER: value.number, value.SYMBOL: value.symbol}
    return fields.get(value.type)


def to_pose(pose: Pose) -> shapes.Pose:
    message = shapes.Pose()
    fill_pose(pose, message.position, message.orientation)
    return message


_ENCODERS: dict[str, Any] = {
    "double": float,
    "boolean": bool,
    "string": str,
    "uint16": int,
    "uint32": int,
    "builtin_interfaces/Time": to_time,
    "builtin_interfaces/Duration": to_duration,
    "ensue_ros/Value": _to_value,
    "geometry_msgs/Point": lambda point: shapes.Point(x=point[0], y=point[1], z=point[2]),
    "geometry_msgs/Pose": to_pose,
    "geometry_msgs/Polygon": lambda outline: shapes.Polygon(
        points=[shapes.Point32(x=x, y=y) for x, y in outline.tolist()]
    ),
    "sensor_msgs/Image": lambda depth: to_image(depth, "32FC1"),
}
_DECODERS: dict[type, Any] = {
    Time: seconds,
    Duration: seconds,
    msg.Value: _from_value,
    shapes.Pose: lambda pose: to_matrix(pose.position, pose.orientation),
    shapes.Polygon: lambda polygon: np.array([(point.x, point.y) for point in polygon.points]),
    Image: depth_of,
}


def _encode(value: Any, field_type: str) -> Any:
    if field_type == "sequence<float>":
        return array.array("f", value.astype(np.float32).tobytes())
    if field_type == "sequence<uint8>":
        return array.array("B", value)
    if field_type.startswith("sequence<"):
        return [_encode(each, field_type[9:-1]) for each in value]
    if field_type in _ENCODERS:
        return _ENCODERS[field_type](value)
    return encode(value, getattr(msg, field_type.removeprefix("ensue_ros/")))


def encode[T](value: object, message_type: type[T]) -> T:
    fields = message_type.get_fields_and_field_types().items()  # type: ignore[attr-defined]
    return message_type(**{name: _encode(getattr(value, name), kind) for name, kind in fields})


_hints = functools.cache(typing.get_type_hints)


def decode[T](message: Any, core_type: type[T]) -> T:
    return _decode(message, core_type)


def _decode(message: Any, hint: Any) -> Any:
    if type(message) in _DECODERS:
        return _DECODERS[type(message)](message)
    if isinstance(message, array.array) and message.typecode == "f":
        return np.array(message, float).reshape(-1, 3)
    if hint is bytes:
        return bytes(message)
    if isinstance(message, list) and message and isinstance(message[0], shapes.Point):
        return np.array([(point.x, point.y, point.z) for point in message])
    if typing.get_origin(hint) is tuple:
        return tuple(_decode(each, typing.get_args(hint)[0]) for each in message)
    if isinstance(hint, type) and dataclasses.is_dataclass(hint):
        hints = _hints(hint).items()
        return hint(**{name: _decode(getattr(message, name), kind) for name, kind in hints})
    return hint(message) if isinstance(hint, enum.EnumType) else message
