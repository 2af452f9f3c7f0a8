"""The files of a LeRobot data set, in the layouts of versions 2 and 3. It needs no lerobot."""

import contextlib
import io
import json
import math
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Annotated, Any

import av
import numpy as np
import pyarrow as pa
from numpy.typing import NDArray
from pyarrow import dataset
from pydantic import BaseModel, ConfigDict, Field

from ensue.model import files
from ensue.model.files import InputError
from ensue.perception.stills import open_image

_Template = Annotated[str, Field(pattern=r"^(([\w-]|\{\w+(:0\dd)?\})+[./]?)+$", max_length=200)]
"""A path within the folder, with plain fields."""
_LARGEST_CODE = 2**12 - 1
_BATCH = 16
Episode = dict[str, Any]
"""Its line in the data set's list."""


class Coding(BaseModel):
    """A depth video holds 12-bit codes for distances in metres. The defaults are LeRobot's."""

    model_config = ConfigDict(allow_inf_nan=False)

    is_depth: bool = Field(default=False, alias="is_depth_map")
    near: float = Field(default=0.01, alias="video.depth_min")
    far: float = Field(default=10.0, alias="video.depth_max")
    shift: float = Field(default=3.5, alias="video.shift")
    logarithmic: bool = Field(default=True, alias="video.use_log")

    def metres(self, codes: NDArray[Any]) -> NDArray[np.float32]:
        """The first and the last code stand for whatever was out of range, or not measured."""
        spaced = np.geomspace if self.logarithmic else np.linspace
        table = (
            spaced(self.near + self.shift, self.far + self.shift, _LARGEST_CODE + 1) - self.shift
        )
        table[[0, -1]] = np.nan
        return table.astype(np.float32)[codes]


class Feature(BaseModel):
    dtype: str
    shape: tuple[int, ...] = ()
    names: list[str] | list[list[str]] | dict[str, list[str]] | dict[str, int] | None = None
    info: Coding | None = None

    @property
    def labels(self) -> list[str]:
        """The name of each of a vector's numbers. They may be grouped, as under ``motors``."""
        names: Any = self.names or []
        if isinstance(names, dict):
            grouped = all(isinstance(each, list) for each in names.values())
            names = names.values() if grouped else sorted(names, key=names.__getitem__)
        return [name for each in names for name in (each if isinstance(each, list) else [each])]


class Info(BaseModel):
    codebase_version: Annotated[str, Field(pattern=r"^v[23]\.\d+$")]
    fps: Annotated[float, Field(gt=0, le=10_000)]
    chunks_size: Annotated[int, Field(gt=0)] = 1000
    data_path: _Template
    video_path: _Template | None = None
    features: dict[str, Feature]


@contextlib.contextmanager
def _reading(path: Path) -> Iterator[None]:
    if not path.exists():
        raise InputError(f"{path} is missing")
    try:
        yield
    except KeyError as error:
        raise InputError(f"{path} lacks {error}") from None
    except (OSError, ValueError, TypeError, IndexError, pa.ArrowException, av.FFmpegError) as error:
        cause = getattr(error, "strerror", None) or str(error).partition("\n")[0]
        raise InputError(f"{path} is cut off or damaged ({cause})") from None


class DataSetFiles:
    def __init__(self, folder: Path) -> None:
        path = folder / "meta" / "info.json"
        self.folder, self.info = folder, files.validate(Info, files.read(path), path)
        self._packed = self.info.codebase_version.startswith("v3")
        """Whether a file holds several episodes."""

    def episodes(self) -> Iterator[Episode]:
        path = self.folder / "meta" / ("episodes" if self._packed else "episodes.jsonl")
        with _reading(path), contextlib.ExitStack() as stack:
            if self._packed:
                listed = dataset.dataset(sorted(path.glob("*/*.parquet")))
                keys = [each for each in listed.schema.names if not each.startswith("stats/")]
                rows = (row for each in listed.to_batches(columns=keys) for row in each.to_pylist())
            else:
                lines = stack.enter_context(path.open(encoding="utf-8-sig"))
                rows = (json.loads(line) for line in lines if line.strip())
            yield from (row | {"episode_index": int(row["episode_index"])} for row in rows)

    def _path(self, episode: Episode, video: str = "") -> Path:
        index, prefix = episode["episode_index"], f"videos/{video}" if video else "data"
        fields = {"episode_index": index, "episode_chunk": index // self.info.chunks_size}
        fields |= {key: episode.get(f"{prefix}/{key}") for key in ("chunk_index", "file_index")}
        with _reading(self.folder / "meta"):
            template = (self.info.video_path or "") if video else self.info.data_path
            return self.folder / template.format(video_key=video.replace("/", "_"), **fields)

    def _rows(self, episode: Episode, keys: Sequence[str]) -> Iterator[pa.RecordBatch]:
        own = dataset.field("episode_index") == episode["episode_index"]
        table = dataset.dataset(self._path(episode), format="parquet")
        return table.to_batches(columns=keys, filter=own, batch_size=_BATCH, batch_readahead=1)

    def numbers(self, episode: Episode, key: str) -> NDArray[np.float64]:
        """A row for each frame."""
        with _reading(path := self._path(episode)):
            rows = [row for each in self._rows(episode, [key]) for row in each[key].to_pylist()]
            if not rows:
                raise InputError(f"{path} has none of its frames")
            width = math.prod(self.info.features[key].shape)
            return np.array(rows, float).reshape(len(rows), width)

    def images(
        self, episode: Episode, key: str, wanted: dict[int, float], depth: bool
    ) -> Iterator[NDArray[Any]]:
        """Those of some frames, given by their places in the episode and their times, in order."""
        feature = self.info.features[key]
        if feature.dtype == "video":
            yield from self._decoded(episode, key, list(wanted.values()), depth)
            return
        with _reading(path := self._path(episode)):
            cells = (cell for batch in self._rows(episode, [key]) for cell in batch[key])
            for value in (cell.as_py() for at, cell in enumerate(cells) if at in wanted):
                if feature.dtype == "image":
                    image = open_image(io.BytesIO(value["bytes"]), f"{key} in {path}")
                    yield np.asarray(image if depth else image.convert("RGB"))
                else:
                    yield np.array(value, feature.dtype)

    def _decoded(
        self, episode: Episode, key: str, times: list[float], depth: bool
    ) -> Iterator[NDArray[Any]]:
        start, slack = episode.get(f"videos/{key}/from_timestamp", 0.0), 0.5 / self.info.fps
        with _reading(path := self._path(episode, key)), av.open(path, format="mp4") as video:
            stream, coding = video.streams.video[0], self.info.features[key].info or Coding()
            form = stream.codec_context.pix_fmt or ""
            if depth and "12" not in form:
                raise InputError(
                    f"{path} is in {form}, and depth must be in 12 bits: "
                    "a picture of depth, as made for viewing, has lost the distances"
                )
            video.seek(max(0, round((start - slack) * av.time_base)))
            frames = video.decode(stream)
            for time in times:
                frame = next((each for each in frames if each.time > start + time - slack), None)
                if frame is None or frame.time > start + time + slack:
                    raise InputError(f"{path} has no frame at {start + time:.2f} s")
                pixels = frame.to_ndarray(format="gray12le" if depth else "rgb24")
                yield coding.metres(pixels) if depth else pixels
