"""A made-up demonstration, and the bags and data sets that hold it."""

import io
import json

import av
import numpy as np
import pyarrow as pa
import yaml
from PIL import Image
from pyarrow import parquet
from rosbags.highlevel import AnyReader

from ensue.learning.take import Take
from ensue.motion.collisions import CollisionScene
from ensue.perception.frames import Frame, Picture
from ensue.ros.bag_writer import BagWriter, types
from ensue.state.belief import Body
from ensue.state.geometry import View

LENS, SIZE, FPS = (60.0, 61.0, 31.0, 24.0), (48, 64), 10


def made_up(robot, base, seconds=4.0, speed=0.2):
    """The arm rests for a second and then turns. Depth and colour grow with time."""
    kinematics, bodies, frames = CollisionScene(robot), [], []
    kinematics.base = base
    for time in np.arange(round(seconds * FPS) + 1) / FPS:
        joints = np.array(robot.arm.ready)
        joints[0] += speed * max(0, time - 1)
        bodies.append(body := Body(time, base, kinematics.pose(joints), joints, 0.08 - time / 100))
        depth = np.full(SIZE, 0.5 + time / 10, np.float32)
        depth[:16] = np.nan
        colours = np.full((*SIZE, 3), (round(40 * time), 100, 200), np.uint8)
        for name, camera in robot.cameras.items():
            pose = kinematics.pose(joints, camera.frame)
            picture = Picture(time, pose, LENS, colours)
            frames.append(Frame(time, name, View(pose, LENS, depth), None, picture, body))
    return Take("made up", bodies, lambda: frames, simulated=True)


def rewritten(source, target, change, notes=None):
    """``change`` may alter a message. It gives the topic to put it on, or nothing to drop it."""
    bag = BagWriter(target, notes or {})
    with AnyReader([source]) as reader:
        for each, time, data in reader.messages():
            message = types().deserialize_cdr(data, each.msgtype)
            if topic := change(each.topic, time / 1e9, message):
                bag.write(topic, each.msgtype, time, types().serialize_cdr(message, each.msgtype))
    bag.close()
    return target


def _picture(pixels):
    Image.fromarray(pixels).save(stream := io.BytesIO(), "PNG")
    return {"bytes": stream.getvalue(), "path": None}


def _video(path, images, form):
    path.parent.mkdir(parents=True, exist_ok=True)
    with av.open(path, "w") as video:
        deep = form == "gray12le"
        options = {"x265-params": "lossless=1:log-level=none:keyint=5"} if deep else {"qp": "0"}
        stream = video.add_stream("libx265" if deep else "libx264rgb", FPS, options)
        codec = stream.codec_context
        (codec.height, codec.width), codec.pix_fmt = SIZE, form
        for pixels in images:
            video.mux(stream.encode(av.VideoFrame.from_ndarray(pixels, format=form)))
        video.mux(stream.encode())


def _table(path, columns):
    path.parent.mkdir(parents=True, exist_ok=True)
    parquet.write_table(pa.table(columns), path)


def write_data_set(folder, take, robot, version):
    """Two episodes from the first camera: as videos in v3.0, and as pictures in v2.1.

    The second is the take, and the first is the same backwards. The joints are in reverse order.
    """
    camera, count = next(iter(robot.cameras)), len(take.bodies)
    frames = [each for each in take.frames() if each.camera == camera]
    frames = frames[::-1] + frames
    key, packed = f"observation.images.{camera}", version == "v3.0"
    names = [f"{name}.pos" for name in (*robot.joints, robot.gripper.joints[0])][::-1]
    columns = {
        "observation.state": [[each.body.gap / 2, *each.body.joints[::-1]] for each in frames],
        "timestamp": np.tile(np.arange(count, dtype=np.float32) / FPS, 2),
        "episode_index": np.repeat([0, 1], count),
    }
    depths = np.nan_to_num([each.view.depth for each in frames])
    colours = [each.picture.colours for each in frames]
    (folder / "meta").mkdir(parents=True)
    if packed:
        place = "chunk-{chunk_index:03d}/file-{file_index:03d}"
        paths = {
            "data_path": f"data/{place}.parquet",
            "video_path": f"videos/{{video_key}}/{place}.mp4",
        }
        codes = (4095 * np.log((depths + 3.5) / 3.51) / np.log(13.5 / 3.51)).round().clip(0)
        listed = {"episode_index": [0, 1], "data/chunk_index": [0, 0], "data/file_index": [0, 0]}
        videos = (key, colours, "rgb24"), (f"{key}_depth", codes.astype(np.uint16), "gray12le")
        for name, images, form in videos:
            _video(folder / "videos" / name / "chunk-000" / "file-000.mp4", images, form)
            listed |= {f"videos/{name}/{each}_index": [0, 0] for each in ("chunk", "file")}
            listed[f"videos/{name}/from_timestamp"] = [0, count / FPS]
        _table(folder / "meta/episodes/chunk-000/file-000.parquet", listed)
        _table(folder / "data/chunk-000/file-000.parquet", columns)
    else:
        paths = {"data_path": "data/chunk-{episode_chunk:03d}/episode_{episode_index:06d}.parquet"}
        columns[key] = list(map(_picture, colours))
        columns[f"{key}_depth"] = list(map(_picture, (1000 * depths).round().astype(np.uint16)))
        for index in (0, 1):
            own = {name: each[index * count :][:count] for name, each in columns.items()}
            _table(folder / f"data/chunk-000/episode_{index:06d}.parquet", own)
        (folder / "meta/episodes.jsonl").write_text('{"episode_index": 0}\n{"episode_index": 1}\n')
    kind = "video" if packed else "image"
    features = {
        "observation.state": {"dtype": "float32", "shape": [len(names)], "names": names},
        "timestamp": {"dtype": "float32", "shape": [1], "names": None},
        key: {"dtype": kind, "shape": [*SIZE, 3]},
        f"{key}_depth": {"dtype": kind, "shape": [*SIZE, 1], "info": {"is_depth_map": True}},
    }
    info = {"codebase_version": version, "fps": FPS, "features": features} | paths
    (folder / "meta/info.json").write_text(json.dumps(info, indent=4))
    fx, fy, cx, cy = LENS
    (folder / f"meta/{camera}.yaml").write_text(
        yaml.safe_dump({"k": [fx, 0, cx, 0, fy, cy, 0, 0, 1]})
    )
    return folder
