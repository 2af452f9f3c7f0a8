"""The options of ``ensue world-model``."""

import argparse
from pathlib import Path

from ensue.cli.options.shared import SEED, Commands, add_command, add_steps, whole

_DATA, _WEIGHTS = Path("runs/experience"), Path("runs/weights")


def add_commands(commands: Commands) -> None:
    root = commands.add_parser("world-model", help="collect experience, train or show the model")
    root.set_defaults(command="world_model")
    steps = add_steps(root)

    def folder(to: argparse.ArgumentParser, name: str, default: Path | None, text: str) -> None:
        text += f" (default {default})" if default else ""
        to.add_argument(name, type=Path, default=default, metavar="FOLDER", help=text)

    collect = add_command(
        steps, "collect", "gather experience in MuJoCo, or from the journals of real runs"
    )
    train = add_command(steps, "train", "fit the model and its graph to the experience")
    show = add_command(steps, "show", "list and draw the learned graphs, and predicted frames")
    for each in (collect, train):
        folder(each, "--data", _DATA, "of experience")
        each.add_argument("--seed", type=SEED, default=0, metavar="N", help="default 0")
    collect.add_argument("--episodes", type=whole(1, 100_000), metavar="N", help="for each task")
    collect.add_argument("--tasks", nargs="+", metavar="TASK", help="such as clutter (default all)")
    collect.add_argument(
        "--jobs", type=whole(1, 1024), metavar="N", help="default one for each core"
    )
    collect.add_argument(
        "--journals", nargs="+", type=Path, metavar="FILE", help="in place of MuJoCo"
    )
    folder(train, "--weights", _WEIGHTS, "to write to")
    train.add_argument("--epochs", type=whole(1, 10_000), metavar="N", help="passes over the data")
    train.add_argument("--baseline", action="store_true", help="also the benchmark's baselines")
    folder(show, "--weights", None, "in place of the shipped ones")
    folder(show, "--output", Path("runs/world-model"), "for the drawings")
    show.add_argument("--seed", type=SEED, default=0, metavar="N", help="of the frames")
    show.add_argument(
        "--set", nargs="+", default=[], metavar="CHANGE=VALUE", help="to picture too, as turn=30"
    )
