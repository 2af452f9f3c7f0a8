"""The core of the world model node: a transition model for each kind of action that has weights."""

import os
from concurrent.futures import Future
from pathlib import Path
from typing import Any

from ensue.model.files import DATA, InputError, unknown
from ensue.world_model import proposals, transition
from ensue.world_model.dragging import DRAG
from ensue.world_model.handling import PICK, PLACE
from ensue.world_model.schema import ModelError, Prediction, Query, Refusal, Schema

SCHEMAS: dict[str, Schema[Any, Any]] = {each.action: each for each in (PICK, PLACE, DRAG)}
VARIABLE = "ENSUE_WORLD_MODEL"
SHIPPED = DATA / "world_model"


def weights_path(folder: Path, action: str) -> Path:
    return folder / f"{action}.safetensors"


class WorldModel:
    """Weights in the folder that is given, or named by ``VARIABLE``, replace the shipped ones."""

    def __init__(self, folder: Path | None = None) -> None:
        if not folder and (named := os.environ.get(VARIABLE)):
            folder = Path(named).expanduser()
        if folder and not any(weights_path(folder, name).exists() for name in SCHEMAS):
            names = ", ".join(weights_path(Path(), name).name for name in SCHEMAS)
            raise InputError(f"{folder}: expected a folder with any of {names}")
        self.models: dict[str, transition.Transition] = {}
        self.folders: dict[str, Path] = {}
        self.refused: dict[str, ModelError] = {}
        """Why an action's weights are of no use. The other actions are served all the same."""
        self._own, self._proposer = folder or SHIPPED, None
        for name, schema in SCHEMAS.items():
            try:
                if (path := self.path(name)).exists():
                    self.models[name] = transition.load(path, schema)
                    self.folders[name] = path.parent
            except ModelError as error:
                self.refused[name] = error
        try:
            if model := self.models.get(DRAG.action):
                path = weights_path(self.folders[DRAG.action], proposals.NAME)
                self._proposer = proposals.load(path, model) if path.exists() else None
        except ModelError as error:
            self.refused[proposals.NAME] = error

    def path(self, name: str) -> Path:
        own = weights_path(self._own, name)
        return own if own.exists() else weights_path(SHIPPED, name)

    def model(self, action: str) -> transition.Transition:
        if error := self.refused.get(action):
            raise ModelError(error.code, str(error))
        if action not in self.models:
            raise ModelError(Refusal.UNKNOWN_ACTION, unknown("action", action[:100], self.models))
        return self.models[action]

    def predict(self, query: Query) -> Prediction:
        if self._proposer and query.action == proposals.NAME:
            return self._proposer.predict(query)
        return self.model(query.action).predict(query)

    def ask(self, query: Query) -> Future[Prediction | None]:
        """As the tools call it, in one process."""
        answer: Future[Prediction | None] = Future()
        try:
            answer.set_result(self.predict(query))
        except ModelError:
            answer.set_result(None)
        return answer
