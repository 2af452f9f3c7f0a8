"""The options that choose a planner, and a language model for it."""

import argparse
import importlib
import itertools
from dataclasses import replace
from typing import TYPE_CHECKING

from ensue.llm.settings import CLASSICAL, KEY, PLANNERS, SETTINGS

if TYPE_CHECKING:
    from ensue.bench.trial import Trial
    from ensue.llm.options import ModelOptions

_COMPARED = ("planner", "model", "prompt")
_VALUES = {"server": "URL", "model": "NAME", "prompt": "NAME", "timeout": "SECONDS"}


def add_model_options(command: argparse.ArgumentParser, comparing: bool) -> None:
    about = f"Nothing is contacted unless --server is given. Its key, if any, goes in {KEY}."
    group = command.add_argument_group("language models", about)
    several = "+" if comparing else 1
    group.add_argument(
        "--planner",
        nargs=several,
        choices=PLANNERS,
        help="classical uses no model (default); with goal one reads the request, and with plan "
        "one writes the plans",
    )
    for name, (default, description) in SETTINGS.items():
        flag, text = f"--{name.replace('_', '-')}", description[0].lower() + description[1:-1]
        if isinstance(default, bool):
            group.add_argument(flag, action="store_true", default=None, help=text)
            continue
        group.add_argument(
            flag,
            nargs=several if name in _COMPARED else None,
            metavar=_VALUES.get(name, "N"),
            help=text + (f" (default {default})" if default != "" else ""),
        )


def chosen_models(options: argparse.Namespace) -> "list[ModelOptions | None]":
    """Each combination of the planners, models and prompts. None is the classical planner."""
    from ensue.llm.options import model_options
    from ensue.model.files import InputError

    given = vars(options)
    if set(options.planner or [CLASSICAL]) == {CLASSICAL}:
        if unused := [name for name in SETTINGS if given[name] is not None]:
            flag = unused[0].replace("_", "-")
            raise InputError(f"--{flag}: also give --planner goal or --planner plan")
        return [None]
    combinations = itertools.product(*(given[name] or [None] for name in _COMPARED))
    chosen = dict.fromkeys(
        model_options(given | dict(zip(_COMPARED, each, strict=True)), "--planner")
        if each[0] != CLASSICAL
        else None
        for each in combinations
    )
    importlib.import_module("ensue.llm.client")  # A missing extra is told before anything starts.
    return list(chosen)


def with_model(trial: "Trial", options: argparse.Namespace) -> "Trial":
    (model,) = chosen_models(options)
    return replace(trial, model=model, replans=options.replans)
