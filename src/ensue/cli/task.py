"""``ensue task``: list, show, revise and roll back what has been taught."""

import argparse
from pathlib import Path

from ensue.cli.common import Outcome, Report, say
from ensue.model import files, keeping
from ensue.model.files import InputError, fold
from ensue.model.repertoire import Repertoire, load_task
from ensue.model.robot import Robot, load_robot
from ensue.model.taught import TaughtTask
from ensue.report.taught import draw_task


def setting(options: argparse.Namespace) -> tuple[Robot, Repertoire, Path | None]:
    """The robot that the options mean, what it has been taught, and a scene's site file."""
    site, robot = None, options.robot
    if options.scene:
        scene = files.locate("scene", options.scene)
        _, site, robot = files.setting_of(scene, files.read(scene))
    robot = load_robot(robot)
    return robot, Repertoire(robot, bool(options.scene or options.simulated)), site


def show(repertoire: Repertoire, name: str, task: TaughtTask) -> Report:
    """Print a task, and bring its picture up to date."""
    path, picture = repertoire.path(name), repertoire.folder / f"{name}.svg"
    with keeping.locked(repertoire.folder):
        keeping.replace(picture, draw_task(name, task).encode())
    say(f"{name}, revision {task.revision.number}", "bold")
    stages = []
    for key, stage in task.stages.items():
        effects = [str(formula) for rule in stage.effects for formula in rule.then]
        ways, after = ["rule", "policy"][: 1 + bool(stage.motion.policy)], list(task.providers[key])
        say(
            f"  {key}, by {' or '.join(ways)}" + (f", after {' and '.join(after)}" if after else "")
        )
        say(f"    {', '.join(effects)}", "dim")
        if amended := str(stage.motion.amended):
            say(f"    mended: {amended}", "yellow")
        stages.append({"name": key, "tools": ways, "after": after, "effects": effects})
    say(f"File: {path}\nGraph: {picture}")
    found = {"file": str(path), "picture": str(picture), "revision": task.revision.number}
    return {"task": name, "stages": stages, "goal": list(map(str, task.goal))} | found


def _revision(number: int, path: Path) -> Report:
    try:
        by, why = (revision := load_task(path).revision).by, revision.why
    except InputError as error:
        by, why = "person", f"unreadable: {error}"
    say(f"{number:3}  {by:9} {why}")
    return {"number": number, "by": by, "why": why, "file": str(path)}


def main(options: argparse.Namespace) -> Outcome:
    _, repertoire, _ = setting(options)
    if options.step == "list":
        say("\n".join(names := list(repertoire.paths())) or f"No task is in {repertoire.folder}")
        return True, {"tasks": names}
    name = fold(options.name)
    if options.step == "revisions":
        return True, {
            "revisions": [_revision(*each) for each in repertoire.revisions(name).items()]
        }
    if options.step == "rollback":
        task = repertoire.roll_back(name, options.to)
    elif options.step == "revise":
        from ensue.learning.feedback import revised

        task = repertoire.revise(name, lambda old: revised(old, options.feedback, options.stage))
    else:
        task = repertoire.load(name)
    return True, show(repertoire, name, task)
