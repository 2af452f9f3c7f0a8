"""Has a drink fetched for one person after another, each from a shelf drawn at random."""

import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import yaml
from joblib import Parallel, delayed

from ensue.bench.in_mujoco import Simulation
from ensue.bench.preview import preview
from ensue.bench.statistics import Figure, share
from ensue.bench.trial import Trial
from ensue.model import files
from ensue.model.files import Entry, Format, Name
from ensue.model.site import load_site
from ensue.sim.scene import load_scene
from ensue.state.events import Kind
from ensue.state.task import Task

TRIALS = 20
_PEOPLE = files.DATA / "requests" / "people.yaml"
_ON_SHELF = 4


class Person(Entry):
    facts: tuple[str, ...]
    say: str
    unsuitable: tuple[Name, ...] = ()
    best: tuple[Name, ...] = ()
    """If any of these is on the shelf, one of them has to be chosen."""


class _PeopleFile(Entry):
    format: Format = "1"
    people: tuple[Person, ...]


@dataclass(frozen=True)
class Served:
    seed: int
    failure: str
    """Empty if just one drink came, it suited, and the robot said why."""
    is_unsuitable: bool
    is_understood: bool
    """Whether the person's own words, in place of the scene's request, gave a right plan."""


def attempts(first: int, count: int, segmenter: str, jobs: int) -> Iterator[Served]:
    people = files.validate(_PeopleFile, files.read(_PEOPLE), _PEOPLE).people
    seeds = range(first, first + count)
    cases = (delayed(_serve)(people[seed % len(people)], seed, segmenter) for seed in seeds)
    yield from Parallel(jobs, return_as="generator")(cases)


def _serve(person: Person, seed: int, segmenter: str) -> Served:
    site, rng = load_site("home"), np.random.default_rng(seed)
    drinks = [kind for kind in site.domain.kinds if site.domain.is_a(kind, "drink")]
    shelf: list[str] = []
    while not set(shelf) - set(person.unsuitable):
        shelf = rng.choice(drinks, _ON_SHELF, replace=False).tolist()
    scene = {
        "layout": "home",
        "profile": {"facts": list(person.facts)},
        "objects": [{"name": kind, "kind": kind, "at": "cupboard"} for kind in shelf],
    }
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "scene.yaml").write_text(yaml.safe_dump(scene))
        with Simulation(Trial(f"{folder}/scene.yaml", seed, segmenter=segmenter)) as simulation:
            planned = preview(simulation, Task(person.say, plan_only=True)).moves
            record = simulation.run(load_scene("drinks").request)
    assert record.truth
    moved = {name: place for name, place in record.truth.at.items() if place != "cupboard"}
    fitting = set(shelf) & set(person.best) or set(shelf) - set(person.unsuitable)
    right = [{kind: "place_mat"} for kind in fitting]
    failure = ""
    if not record.result.success:
        failure = record.result.message
    elif moved not in right:
        failure = f"{', '.join(moved)} for {'; '.join(person.facts)}"
    elif not any(event.kind is Kind.CHOICE for event in record.events):
        failure = "gave no reason"
    return Served(seed, failure, bool(moved.keys() & set(person.unsuitable)), planned in right)


def figures(served: list[Served]) -> dict[str, Figure]:
    return {
        "success_rate": share([not each.failure for each in served]),
        "unsuitable_rate": share([each.is_unsuitable for each in served]),
        "own_words_rate": share([each.is_understood for each in served]),
    }
