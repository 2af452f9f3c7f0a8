"""Placements of unseen objects, on scenarios in the format of TidyBot (Wu et al., 2023)."""

from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Self

from pydantic import AfterValidator, BaseModel, Field, model_validator

from ensue.bench.statistics import Figure, mean, share
from ensue.language.placements import Guess, generalise
from ensue.model import files

MOST_OBJECTS = 200

_Phrase = Annotated[
    str,
    AfterValidator(lambda text: " ".join(text.casefold().split())),
    Field(min_length=1, max_length=200),
]
_Phrases = Annotated[list[_Phrase], Field(min_length=1, max_length=MOST_OBJECTS)]
_Placements = Annotated[list[tuple[_Phrase, _Phrase]], Field(min_length=1, max_length=MOST_OBJECTS)]


class Scenario(BaseModel):
    """Other keys are not read: ``annotator_notes`` and ``tags`` give the answer away."""

    room: _Phrase | None = None
    receptacles: _Phrases
    seen_placements: _Placements
    unseen_objects: _Phrases
    unseen_placements: _Placements
    """The answers."""

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        for key in ("seen_placements", "unseen_placements"):
            for _, place in getattr(self, key):
                files.require(key, "receptacle", place, self.receptacles)
        for thing, _ in self.unseen_placements:
            files.require("unseen_placements", "object", thing, self.unseen_objects)
        asked, answered = (
            Counter(self.unseen_objects),
            Counter(t for t, _ in self.unseen_placements),
        )
        for thing, count in asked.items():
            if answered[thing] != count:
                raise ValueError(f"unseen_placements: {answered[thing]} placements of {thing!r}")
        return self


@dataclass(frozen=True)
class Placement:
    thing: str
    guess: Guess
    answer: str

    @property
    def right(self) -> bool:
        return self.guess.place == self.answer


def load(path: Path) -> list[Scenario]:
    content = files.parse(path)
    if not (isinstance(content, list) and content and all(isinstance(c, dict) for c in content)):
        raise files.InputError(f"{path}: expected a list of scenarios, such as '- room: kitchen'")
    return [
        files.validate(
            Scenario, {files.fold(k): v for k, v in each.items()}, f"{path}: scenario {number}"
        )
        for number, each in enumerate(content, 1)
    ]


def place(scenario: Scenario) -> list[Placement]:
    things = scenario.unseen_objects
    guesses = generalise(
        scenario.seen_placements, things, scenario.room or "", places=scenario.receptacles
    )
    guessed = dict(zip(things, guesses, strict=True))
    return [Placement(thing, guessed[thing], at) for thing, at in scenario.unseen_placements]


def figures(scenarios: list[list[Placement]]) -> dict[str, Figure]:
    every = [each for scenario in scenarios for each in scenario]
    return {
        "accuracy": share([each.right for each in every]),
        "scenario_accuracy": mean([sum(p.right for p in each) / len(each) for each in scenarios]),
        "sure_rate": share([each.guess.sure for each in every]),
        "sure_accuracy": share([each.right for each in every if each.guess.sure]),
        "scenarios": Figure(len(scenarios)),
        "objects": Figure(len(every)),
    }


def failures(scenarios: list[list[Placement]]) -> dict[str, list[str]]:
    wrong = {
        f"scenario {number}": [
            f"{p.thing} ({p.guess.place}, not {p.answer})" for p in each if not p.right
        ]
        for number, each in enumerate(scenarios, 1)
    }
    return {scenario: missed for scenario, missed in wrong.items() if missed}
