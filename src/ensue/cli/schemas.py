"""``ensue schemas``: a JSON Schema for each sort of file that people write."""

import argparse
import json

from pydantic import BaseModel

from ensue.cli.common import Outcome, say
from ensue.model.domain import DomainFile
from ensue.model.files import InputError
from ensue.model.profiles import Profile
from ensue.model.robot import Robot
from ensue.model.robot_parts import Camera
from ensue.model.schemas import TEXT, Loaded, schema
from ensue.model.site import Site
from ensue.model.taught import TaughtTask
from ensue.sim.scene import Scene

MODELS: dict[str, type[BaseModel]] = {
    "domain": DomainFile,
    "profile": Profile,
    "robot": Robot,
    "scene": Scene,
    "site": Site,
    "task": TaughtTask,
}
_NAME_OR_FILE = TEXT | {"description": "A built-in name, or a file."}
_FILES = {"anyOf": [TEXT, {"type": "array", "items": TEXT}]}
_TOPICS = "depth", "info", "labels", "color", "color_info", "detections"
_LOADED: Loaded = {
    (Scene, "layout"): (_NAME_OR_FILE, True),
    (Scene, "site"): (_NAME_OR_FILE, False),
    (Scene, "robot"): (_NAME_OR_FILE, False),
    (Site, "domain"): (_NAME_OR_FILE, True),
    (Site, "map"): (TEXT | {"description": "A file of ROS's map server."}, False),
    **{(Robot, key): (_FILES, key == "urdf") for key in ("urdf", "srdf", "moveit")},
    **{(Camera, key): (TEXT, False) for key in _TOPICS},
}


def texts() -> dict[str, str]:
    """By file name."""
    made = {what: schema(model, f"An Ensue {what} file", _LOADED) for what, model in MODELS.items()}
    return {f"{what}.schema.json": json.dumps(each, indent=1) + "\n" for what, each in made.items()}


def main(options: argparse.Namespace) -> Outcome:
    paths = {options.folder / name: text for name, text in texts().items()}
    try:
        options.folder.mkdir(parents=True, exist_ok=True)
        for path, text in paths.items():
            path.write_text(text)
            say(f"Wrote {path}")
    except OSError as error:
        raise InputError(f"{error.filename}: {error.strerror}") from None
    return True, {"files": list(map(str, paths))}
