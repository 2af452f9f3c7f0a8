"""``ensue record``: demonstrations as rosbag2s, each checked as soon as it is made."""

import argparse
import contextlib
import os
import re
import select
import shlex
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from ensue.cli.common import Outcome, Report, check_segmenter, run_folder, say
from ensue.learning.soundness import LONGEST
from ensue.learning.watching import watch
from ensue.model.files import InputError
from ensue.model.robot import Robot, load_robot
from ensue.model.site import Site, load_site
from ensue.motion.stations import settle
from ensue.perception.segmenters import offer
from ensue.ros.graph import ON_HARDWARE
from ensue.ros.take_reader import read_take
from ensue.ros.take_writer import write_take
from ensue.state.task import TaskError

if TYPE_CHECKING:
    from ensue.ros.visitor import Visitor

_LIVE = ("robot", "site", "namespace", "duration", "pause")
_SIMULATED = ("sim", "seed", "style", "sensors", "output")
_PATIENCE, _PAUSE = 15.0, 5.0
_FLUSH = 0.5
"""Seconds over which what came while the last take was checked is thrown away."""


class _Session:
    """The takes of one command, in one folder."""

    def __init__(self, folder: Path, robot: Robot, site: Site, segmenter: str) -> None:
        self.folder, self.robot, self.segmenter = folder, robot, segmenter
        self.site = settle(site, robot)
        self.takes: list[Report] = []
        try:
            folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            cause = "it is a file" if isinstance(error, FileExistsError) else error.strerror
            raise InputError(f"{folder}: {cause}") from None
        if (folder / "metadata.yaml").exists():
            raise InputError(f"{folder}: it is a bag; name a folder for the takes")

    @property
    def usable(self) -> int:
        return sum(each["usable"] for each in self.takes)

    @contextlib.contextmanager
    def take(self) -> Iterator[tuple[int, Path, Report]]:
        """Gives the next number, its path and its report, and then checks the bag that is there.

        A take whose report has been given a ``cause`` meanwhile is unusable for that.
        """
        found = (re.fullmatch(r"take-([0-9]{1,9})", each.name) for each in self.folder.iterdir())
        number = 1 + max((int(each[1]) for each in found if each), default=0)
        path = self.folder / f"take-{number:03d}"
        report: Report = {"path": str(path)}
        try:
            yield number, path, report
        except KeyboardInterrupt:
            if path.exists():
                say(f"\n{path} is kept as far as it got. Delete it if it is not the whole task.")
            raise
        report |= {} if "cause" in report else self._check(path)
        self.takes.append(report | {"usable": "cause" not in report})
        if "cause" in report:
            say(f"{path} is not usable: {report['cause']}", "red")

    def _check(self, path: Path) -> Report:
        try:
            take = read_take(path, self.robot, self.site, offer(self.segmenter).reads)
            shows = list(map(str, watch(take, self.robot, self.site, self.segmenter)))
        except InputError as error:
            return {"cause": str(error).removeprefix(f"{path}: ")}
        seconds = take.bodies[-1].stamp - take.bodies[0].stamp
        say(f"{path} is usable: in {seconds:.0f} s, it {', then '.join(shows)}", "green")
        return {"seconds": round(seconds, 2), "shows": shows}


def _line(visitor: "Visitor", limit: float = float("inf")) -> str | None:
    """Spin until a line is typed, or for at most so many seconds. None if the input has ended."""
    typed = b""
    while not typed.endswith(b"\n"):
        if not visitor.wait(lambda: select.select([sys.stdin], [], [], 0)[0], limit):
            break
        if not (byte := os.read(sys.stdin.fileno(), 1)):
            return None
        typed += byte
    return typed.decode(errors="replace").strip().lower()


def _listen(session: _Session, options: argparse.Namespace) -> None:
    from ensue.ros.take_recorder import TakeRecorder
    from ensue.ros.visitor import Visitor

    with contextlib.closing(Visitor("ensue_record", options.namespace or "")) as visitor:
        recorder = TakeRecorder(visitor.node, session.robot, offer(session.segmenter).reads)
        if not visitor.wait(lambda: not recorder.lacking(), _PATIENCE):
            raise InputError(
                f"after {_PATIENCE:g} s, still waiting for {', '.join(recorder.lacking())}: "
                "start the robot's drivers, and check --namespace and ROS_DOMAIN_ID"
            )
        say("Begin and end each take with the objects in full view, and your hands out of it.")
        while (done := len(session.takes) if options.duration else session.usable) < options.takes:
            which = f"Take {done + 1} of {options.takes}"
            if options.duration:
                pause = _PAUSE if options.pause is None else options.pause
                say(f"{which} starts in {pause:g} s.", "bold")
                visitor.spin(max(pause, _FLUSH))
            else:
                visitor.spin(_FLUSH)
                say(f"{which}: press Enter to start, or q and Enter to finish.", "bold")
                if _line(visitor) in (None, "q", "quit"):
                    return
            with session.take() as (_, path, _), recorder.into(path):
                if options.duration:
                    say(f"Recording for {options.duration:g} s.")
                    visitor.spin(options.duration)
                else:
                    say("Recording. Press Enter to end the take.")
                    _line(visitor, LONGEST)


def _live(options: argparse.Namespace) -> _Session:
    if not (options.robot and options.site):
        raise InputError("give --robot and --site for a live robot, or --scene for a simulation")
    if not options.duration and (options.json or options.pause is not None):
        raise InputError(f"--{'json' if options.json else 'pause'}: give --duration too")
    robot, site = load_robot(options.robot), load_site(options.site)
    session = _Session(options.folder, robot, site, options.segmenter or ON_HARDWARE)
    _listen(session, options)
    return session


def _simulated(options: argparse.Namespace) -> _Session:
    from ensue.sim.arrangement import arrange
    from ensue.sim.gestures import STYLES
    from ensue.sim.optics import sensors_for
    from ensue.sim.scene import load_scene

    scene, segmenter = load_scene(options.scene), options.segmenter or "labels"
    reads, sensors = offer(segmenter).reads, sensors_for(segmenter, options.sensors or "")
    if not scene.demonstration:
        raise InputError(f"--scene: {options.scene} has no 'demonstration' to play")
    if reads == "detections":
        raise InputError("--segmenter: no detector runs in a simulation")
    session = _Session(options.folder, scene.robot, scene.site, segmenter)
    for _ in range(options.takes):
        with session.take() as (number, path, report):
            seed = (options.seed or 0) + number - 1
            style = options.style or list(STYLES)[(number - 1) % len(STYLES)]
            arrange(scene, seed, options.scene)
            if options.sim == "gazebo":
                from ensue.bench.gazebo_takes import record_take

                options.output = options.output or Path("runs")
                logs = run_folder(options, path.name)
                say(f"Starting Gazebo for {path}. Its logs are in {logs / 'logs'}")
                given = {"sensors": sensors, "style": style}
                truth = record_take(
                    path, options.scene, scene.robot, seed, segmenter, logs, **given
                )
            else:
                from ensue.sim.takes import demonstrate

                shown = demonstrate(
                    scene, seed, style, "both" if reads == "labels" else reads, sensors
                )
                write_take(path, shown.take, scene.robot)
                truth = shown.judgement
            report |= {"seed": seed, "style": style, "succeeded": truth and truth.success}
            if truth and truth.success is False:
                faults = "; ".join(truth.unmet + truth.violations)
                report["cause"] = f"the demonstrator failed ({faults}), so delete it"
    return session


def main(options: argparse.Namespace) -> Outcome:
    if options.segmenter:
        check_segmenter(options.segmenter)
    for name in _LIVE if options.scene else _SIMULATED:
        if getattr(options, name) is not None:
            raise InputError(f"--{name}: {'not' if options.scene else 'only'} with --scene")
    try:
        session = _simulated(options) if options.scene else _live(options)
    except TaskError as error:
        say(error.message, "red")
        return False, {"error": error.message}
    usable, folder = session.usable, shlex.quote(str(session.folder))
    say(f"{usable} of {len(session.takes)} takes are usable, in {folder}.", "bold")
    succeeded = usable >= min(options.takes, max(1, len(session.takes)))
    return succeeded, {"folder": str(session.folder), "usable": usable, "takes": session.takes}
