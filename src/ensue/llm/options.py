"""Which model is asked, and how. The command line, the launch files and the node all read this."""

import os
from collections.abc import Mapping
from typing import Annotated, Any, Literal
from urllib.parse import urlsplit

from pydantic import BeforeValidator, ConfigDict, Field, field_validator

from ensue.llm.settings import CLASSICAL, KEY, PLANNERS, SETTINGS
from ensue.model import files
from ensue.model.files import Entry, InputError

_USUAL = {name: default for name, (default, _) in SETTINGS.items()}
_Spelt = BeforeValidator(lambda given: files.fold(str(given)).replace("_", "-"))


class ModelOptions(Entry):
    model_config = ConfigDict(hide_input_in_errors=True)

    planner: Annotated[Literal["goal", "plan"], _Spelt]
    server: str
    model: str = Field(min_length=1, max_length=200)
    prompt: Annotated[Literal["zero-shot", "in-context"], _Spelt] = _USUAL["prompt"]
    vision: bool = _USUAL["vision"]
    temperature: float = Field(_USUAL["temperature"], ge=0, le=2)
    max_tokens: int = Field(_USUAL["max_tokens"], ge=1, le=1_000_000)
    timeout: float = Field(_USUAL["timeout"], gt=0, le=3600)
    retries: int = Field(_USUAL["retries"], ge=0, le=20)

    @field_validator("server")
    @classmethod
    def _plain_address(cls, address: str) -> str:
        """No message repeats the address, since a mistaken one may hold a key."""
        if set(address) & set("@?#"):
            raise ValueError(f"an address takes no password and no query; put the key in {KEY}")
        try:
            parts = urlsplit(address)
            sound = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
        except ValueError:
            sound = False
        if not (sound and address.isprintable()) or " " in address or len(address) > 2000:
            raise ValueError("expected an address such as http://localhost:8080/v1")
        return address

    def __str__(self) -> str:
        return f"{self.planner}, {self.model}, {self.prompt}{', vision' * self.vision}"


def model_options(given: Mapping[str, Any], source: str = "planner") -> ModelOptions | None:
    """From a mapping that may hold other things too. None for the classical planner."""
    chosen = {name: given[name] for name in SETTINGS if given.get(name) not in (None, "")}
    planner = files.fold(given.get("planner") or CLASSICAL)
    if planner not in PLANNERS:
        raise InputError(f"{source}: {files.unknown('planner', planner, PLANNERS)}")
    if planner == CLASSICAL:
        if unused := [name for name in ("server", "model") if name in chosen]:
            raise InputError(f"{source}: a {unused[0]} is named, so choose goal or plan")
        return None
    if absent := [name for name in ("server", "model") if name not in chosen]:
        raise InputError(f"{source} {planner}: name the {' and the '.join(absent)} too")
    api_key()
    return files.validate(ModelOptions, chosen | {"planner": planner}, f"{source} {planner}")


def api_key() -> str:
    key = os.environ.get(KEY, "").strip()
    if not (key.isascii() and key.isprintable()):
        raise InputError(f"{KEY}: a key has only printable ASCII characters")
    return key
