"""Which model is asked, and how. The command line, the launch files and the node all read this."""

import os
from collections.abc import Mapping
from typing import Annotated, Any, Literal
from urllib.parse import urlsplit

from pydantic import BeforeValidator, ConfigDict, Field, field_validator

from ensue.model import files
from ensue.model.files import Entry, InputError

KEY = "ENSUE_API_KEY"
"""Not the client's own variable: a key meant for one provider must not go to any server named."""
CLASSICAL = "classical"
PLANNERS = (CLASSICAL, "goal", "plan")
PROMPTS = ("zero-shot", "in-context")

_Spelt = BeforeValidator(lambda given: files.fold(str(given)).replace("_", "-"))


class ModelOptions(Entry):
    model_config = ConfigDict(hide_input_in_errors=True)

    planner: Annotated[Literal["goal", "plan"], _Spelt]
    server: str = Field(description="The address of an OpenAI-compatible API.")
    model: str = Field(min_length=1, max_length=200, description="The model's name on that server.")
    prompt: Annotated[Literal["zero-shot", "in-context"], _Spelt] = Field(
        "zero-shot", description="zero-shot, or in-context to add worked examples."
    )
    vision: bool = Field(False, description="Whether to send the cameras' images too.")
    temperature: float = Field(0.0, ge=0, le=2, description="The sampling temperature.")
    max_tokens: int = Field(4096, ge=1, le=1_000_000, description="The most for one answer.")
    timeout: float = Field(300.0, gt=0, le=3600, description="Seconds to wait for one answer.")
    retries: int = Field(3, ge=0, le=20, description="Further tries after a call has failed.")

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


SETTINGS = {
    name: ("" if field.is_required() else field.default, str(field.description))
    for name, field in ModelOptions.model_fields.items()
    if name != "planner"
}
"""The default and the description of each option that goes with a model."""
ROS_NAMES = {"planner": "task_planner"} | {name: f"llm_{name}" for name in SETTINGS}
"""Launch arguments are shared with whatever includes the file, where ``model`` is often a URDF."""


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
