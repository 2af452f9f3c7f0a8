"""Makes a frame of one camera's messages, live or from a bag, with no robot to place it."""

import io
import struct
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from ensue.model.files import InputError
from ensue.perception.frames import Colours, Frame, Picture, Sighting
from ensue.perception.stills import open_image
from ensue.ros.plain import Message, colours_of, depth_of, intrinsics_of, seconds
from ensue.ros.transform_buffer import TransformBuffer
from ensue.state.geometry import View

_PNG = 12
"""The bytes of compressed depth's own header."""


@dataclass(frozen=True)
class Messages:
    depth: Message
    info: Message
    color: Message
    color_info: Message | None = None
    """Not needed if the depth is registered to the colour image."""
    detections: Message | None = None


def decode_colours(image: Message) -> Colours:
    if hasattr(image, "encoding"):
        return np.ascontiguousarray(colours_of(image))
    return np.asarray(open_image(io.BytesIO(image.data), image.format).convert("RGB"))


def decode_depth(image: Message) -> NDArray[np.float32]:
    if hasattr(image, "encoding"):
        return depth_of(image)
    if "compressedDepth" not in image.format or "rvl" in image.format or len(image.data) < _PNG:
        raise InputError(f"depth in {image.format!r} cannot be read: record it raw, or as PNG")
    values = np.asarray(open_image(io.BytesIO(image.data[_PNG:]), image.format), np.float32)
    values = np.where(values > 0, values, np.nan)
    if not image.format.startswith("32FC1"):
        return (values / 1000).astype(np.float32)
    _, scale, offset = struct.unpack("<iff", bytes(image.data[:_PNG]))  # It holds inverse depth.
    return (scale / (values - offset)).astype(np.float32)


def sightings_of(detections: Message) -> tuple[Sighting, ...]:
    """Every hypothesis in a ``vision_msgs/Detection2DArray``."""
    found = []
    for each in detections.detections:
        box, middle = each.bbox, each.bbox.center
        place = (middle.position.x, middle.position.y), (box.size_x, box.size_y), middle.theta
        names = (result.hypothesis for result in each.results)
        found += [Sighting(name.class_id, name.score, *place) for name in names]
    return tuple(found)


def frame_of(name: str, given: Messages, transforms: TransformBuffer) -> Frame:
    """In the depth camera's optical frame. ``name`` is for messages, such as the depth's topic."""
    try:
        depth, colours = decode_depth(given.depth), decode_colours(given.color)
        view = View(np.eye(4), intrinsics_of(given.info, depth.shape[1]), depth)
        own, other = given.depth.header.frame_id, given.color.header.frame_id
        if (pose := transforms.lookup(own, other)) is None:
            raise InputError(
                f"the depth is in the frame {own!r} and the colour in {other!r}, and TF does not "
                "join them: record /tf_static too, or use depth that is registered to the colour"
            )
        if own != other and not given.color_info:
            raise InputError("the colour image has a frame of its own, and no camera_info")
        lens = intrinsics_of(given.color_info or given.info, colours.shape[1])
    except InputError as error:
        raise InputError(f"{name}: {error}") from None
    picture = Picture(seconds(given.color.header.stamp), pose, lens, colours)
    frame = Frame(seconds(given.depth.header.stamp), name, view, picture=picture)
    return replace(frame, sightings=sightings_of(given.detections)) if given.detections else frame
