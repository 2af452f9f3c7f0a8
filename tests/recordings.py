"""Frames of blocks on a table, drawn from straight above, and bags and files that hold them."""

import io

import numpy as np
from PIL import Image
from rosbags.rosbag2 import StoragePlugin, Writer
from rosbags.typesys import Stores, get_typestore

from ensue.perception.frames import Frame, Picture
from ensue.perception.stills import on_table
from ensue.state.geometry import View

LENS = (200.0, 200.0, 79.5, 59.5)
LEFT, RIGHT = np.s_[50:70, 50:70], np.s_[50:70, 100:120]
TYPES = get_typestore(Stores.ROS2_JAZZY)


def drawn(*blocks):
    """Colours, and depth in metres. The table is 0.6 m away, and each block is 5 cm high."""
    colours, depth = np.full((120, 160, 3), 200, np.uint8), np.full((120, 160), 0.6, np.float32)
    for block in blocks:
        colours[block], depth[block] = (200, 30, 160), 0.55
    return colours, depth


def frame_of(*blocks, **more):
    colours, depth = drawn(*blocks)
    picture = Picture(0.0, np.eye(4), LENS, colours)
    return on_table(Frame(0.0, "camera", View(np.eye(4), LENS, depth), picture=picture, **more))


def millimetres(depth):
    return np.nan_to_num(1000 * depth).round().astype(np.uint16)


def write_pair(stem, colours, depth):
    paths = [stem.with_name(f"{stem.name}-{each}.png") for each in ("colour", "depth")]
    Image.fromarray(np.ascontiguousarray(colours)).save(paths[0])
    Image.fromarray(millimetres(depth)).save(paths[1])
    return paths


def _new(name, *fields):
    return TYPES.types[name.replace("/", "/msg/")](*fields)


def _header(frame, time):
    return _new("std_msgs/Header", _new("builtin_interfaces/Time", time, 0), frame)


def image(pixels, encoding, frame="depth"):
    (height, width), data = pixels.shape[:2], np.frombuffer(pixels.tobytes(), np.uint8)
    fields = height, width, encoding, 0, len(data) // height, data
    return lambda time: _new("sensor_msgs/Image", _header(frame, time), *fields)


def compressed(pixels, form, prefix=b""):
    Image.fromarray(pixels).save(stream := io.BytesIO(), "PNG")
    data = np.frombuffer(prefix + stream.getvalue(), np.uint8)
    return lambda time: _new("sensor_msgs/CompressedImage", _header("depth", time), form, data)


def info(frame="depth"):
    fx, fy, cx, cy = LENS
    matrices = np.zeros(5), np.array([fx, 0, cx, 0, fy, cy, 0, 0, 1]), np.zeros(9), np.zeros(12)
    fields = 120, 160, "", *matrices, 0, 0, _new("sensor_msgs/RegionOfInterest", 0, 0, 0, 0, False)
    return lambda time: _new("sensor_msgs/CameraInfo", _header(frame, time), *fields)


def mount(x):
    """The frame ``colour``, so far to the right of ``depth``."""
    shift, turn = (
        _new("geometry_msgs/Vector3", x, 0, 0),
        _new("geometry_msgs/Quaternion", 0, 0, 0, 1),
    )
    fields = _header("depth", 0), "colour", _new("geometry_msgs/Transform", shift, turn)
    return lambda _: _new("tf2_msgs/TFMessage", [_new("geometry_msgs/TransformStamped", *fields)])


def write_bag(path, topics, storage="MCAP"):
    """Three seconds of each topic, which is given as a function from the time to a message."""
    with Writer(path, version=9, storage_plugin=StoragePlugin[storage]) as writer:
        for topic, make in topics.items():
            if make:
                kind = make(0).__msgtype__
                connection = writer.add_connection(topic, kind, typestore=TYPES)
                for time in (1, 2, 3):
                    writer.write(connection, time * 10**9, TYPES.serialize_cdr(make(time), kind))
    return path
