"""``ensue site capture``: add what a live robot's cameras see to a site file."""

import argparse
import itertools
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from ensue.cli.common import Outcome, save_picture, say
from ensue.model import files
from ensue.model.amend import amend, is_blank, plain
from ensue.model.domain import load_domain
from ensue.model.files import InputError
from ensue.model.robot import Robot, load_robot
from ensue.model.site import Site, as_place, load_site
from ensue.perception.capture import Capture, capture
from ensue.perception.sketch import sketch
from ensue.ros.snapshot import NoSnapshotError, Snapshot, take_snapshot
from ensue.state.geometry import Pose

_DOMAIN = "kitchen"


def main(options: argparse.Namespace) -> Outcome:
    path, robot = _writable(options.site), load_robot(options.robot)
    known = None if is_blank(path) else load_site(path)
    try:
        seen = take_snapshot(robot, options.namespace)
        if not any(np.isfinite(view.depth).any() for view in seen.views.values()):
            raise NoSnapshotError("the depth images hold no valid depth: are the lenses covered?")
        base, notes = _place(seen, robot, known)
    except NoSnapshotError as error:
        say(str(error), "red")
        return False, {"error": str(error)}
    site = known or Site(domain=load_domain(_DOMAIN))
    body = replace(seen.body, base=base, tcp=base @ seen.body.tcp)
    views = [replace(view, pose=base @ view.pose) for view in seen.views.values()]
    new = capture(site, robot, body, views)
    added = plain({"stations": new.stations, "furniture": new.furniture, "regions": new.regions})
    picture = _draw(path, new.added_to(site), new, seen)
    if any(added.values()):
        head = {"format": 1, "domain": _DOMAIN, "start": plain(as_place(base))}
        amend(path, added if known else head | added)
    notes += new.notes + _advice(new, known)
    _tell(path, added, picture, notes)
    report = {"site": str(path), "added": added, "picture": str(picture), "notes": notes}
    return bool(known) or any(added.values()), report


def _writable(name: str) -> Path:
    path = Path(name).expanduser()
    if files.fold(name) in files.built_in("site") or files.DATA.resolve() in path.resolve().parents:
        raise InputError(
            f"--site: {name} is built in, and is never changed; name a file of your own"
        )
    if not path.parent.is_dir():
        raise InputError(f"--site: {path.parent}: no such folder")
    return path


def _place(seen: Snapshot, robot: Robot, known: Site | None) -> tuple[Pose, list[str]]:
    """The root link in the map frame, and a note if TF does not say so itself."""
    if seen.base is not None:
        return seen.base, []
    lack = f"TF has no transform from {robot.map_frame} to {robot.root}"
    odometry = seen.odometry if robot.base else np.eye(4)
    if odometry is None:
        raise NoSnapshotError(f"{lack}, nor from {robot.frames.odom}: start the base's driver")
    if known is None:
        return odometry, [f"{lack}, so the new site's origin is that of the odometry"]
    if (origin := known.odometry_origin(odometry)) is not None:
        return origin @ odometry, [f"{lack}, so the base is taken to stand at the site's `start`"]
    raise NoSnapshotError(f"{lack}, and the base has left the site's `start`: start localisation")


def _draw(beside: Path, site: Site, new: Capture, seen: Snapshot) -> Path:
    """One picture under a name not yet in use, with the cameras side by side."""
    parts = [
        sketch(site, {*new.furniture, *new.regions}, view, seen.colours.get(camera))
        for camera, view in zip(seen.views, new.views, strict=True)
    ]
    sheet = Image.new("RGB", (sum(p.width for p in parts), max(p.height for p in parts)))
    for index, part in enumerate(parts):
        sheet.paste(part, (index * part.width, 0))
    names = (beside.with_name(f"{beside.stem}-capture-{n}.png") for n in itertools.count(1))
    return save_picture(sheet, next(each for each in names if not each.exists()))


def _advice(new: Capture, known: Site | None) -> list[str]:
    if new.regions:
        return [
            f"rename {', '.join(new.regions)} to what you call them in requests, or add `words`"
        ]
    if new.furniture or not known:
        return ["no new surface is in sight and within reach: face one, from closer"]
    return []


def _tell(path: Path, added: dict[str, Any], picture: Path, notes: list[str]) -> None:
    lines = [f"  {key}: {', '.join(entries)}" for key, entries in added.items() if entries]
    say(f"Added to {path}:" if lines else f"Nothing to add to {path}.", "bold")
    for line in (*lines, f"Compare {picture} with the room.", *(f"- {note}" for note in notes)):
        say(line)
