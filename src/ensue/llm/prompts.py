"""The messages for a model. The instructions are fixed: all else goes in one JSON document."""

import base64
import io
import json
import math
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageOps

from ensue.model.files import DATA

Message = dict[str, Any]
Pictures = Mapping[str, NDArray[np.uint8]]
"""Each camera's newest image: rows, columns, and red, green and blue."""

_TILE = (640, 480)
_ECHOED = 4000
_INERT = str.maketrans({"<": "\\u003c", "[": "\\u005b"})
"""Servers read marks such as ``<|im_start|>`` and ``[INST]`` as the start of another message."""


def _as_text(facts: Any) -> str:
    """JSON in which no string can end a message, or start one."""
    if isinstance(facts, Mapping):
        return "{" + ", ".join(f"{_as_text(k)}: {_as_text(v)}" for k, v in facts.items()) + "}"
    if isinstance(facts, list | tuple):
        return "[" + ", ".join(map(_as_text, facts)) + "]"
    plain = json.dumps(facts, ensure_ascii=False).translate(_INERT)
    return plain.encode(errors="backslashreplace").decode()


def messages(purpose: str, facts: Any, in_context: bool, pictures: Pictures) -> list[Message]:
    """``purpose`` is ``goal`` or ``plan``."""
    folder = DATA / "prompts"
    rules = (folder / f"{name}.txt" for name in (purpose, "trust"))
    found: list[Message] = [{"role": "system", "content": "\n".join(r.read_text() for r in rules)}]
    for example in json.loads((folder / f"{purpose}.json").read_text()) if in_context else ():
        found.append({"role": "user", "content": _as_text(example["given"])})
        found.append({"role": "assistant", "content": _as_text(example["answer"])})
    content: Any = _as_text(facts)
    if pictures:
        image = {"type": "image_url", "image_url": {"url": _data_url(stitched(pictures))}}
        content = [image, {"type": "text", "text": content}]
    return [*found, {"role": "user", "content": content}]


def correction(answer: str, problem: str) -> list[Message]:
    """At temperature 0 the same messages would bring the same answer again."""
    said = answer[:_ECHOED].replace("<", "\\u003c").encode(errors="backslashreplace").decode()
    advice = {"unusable_answer": problem, "next": "Answer again, briefly, in the form asked for."}
    return [
        {"role": "assistant", "content": said or "..."},
        {"role": "user", "content": _as_text(advice)},
    ]


def stitched(pictures: Pictures) -> Image.Image:
    """The images in a grid, each with its camera's name."""
    columns, (width, height) = math.ceil(math.sqrt(len(pictures))), _TILE
    sheet = Image.new("RGB", (columns * width, math.ceil(len(pictures) / columns) * height))
    for index, (name, colours) in enumerate(pictures.items()):
        tile = ImageOps.pad(Image.fromarray(colours), _TILE)
        ImageDraw.Draw(tile).text((8, 4), name, font_size=24, stroke_width=2, stroke_fill="black")
        sheet.paste(tile, (index % columns * width, index // columns * height))
    return sheet


def _data_url(image: Image.Image) -> str:
    image.save(file := io.BytesIO(), "JPEG", quality=85)
    return f"data:image/jpeg;base64,{base64.b64encode(file.getvalue()).decode()}"
