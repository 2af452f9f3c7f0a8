"""JSON Schemas for editors, made from the models that read the files.

A schema describes a file as it is best written. The readers take more, such as any letter case.
"""

import ast
import inspect
import itertools
import textwrap
from collections.abc import Mapping
from typing import Any

from pydantic import BaseModel
from pydantic.json_schema import GenerateJsonSchema

Schema = dict[str, Any]
Loaded = Mapping[tuple[type[BaseModel], str], tuple[Schema, bool]]
"""For keys that a loader fills in before the model sees them: as written, and whether needed."""
TEXT: Schema = {"type": "string"}


def _descriptions(model: type[BaseModel]) -> dict[str, str]:
    """The docstring under each field. Pydantic can read these too, but then does at every start."""
    found = {}
    for owner in (each for each in reversed(model.__mro__) if issubclass(each, BaseModel)):
        definition: Any = ast.parse(textwrap.dedent(inspect.getsource(owner))).body[0]
        for pair in itertools.pairwise(definition.body):
            match pair:
                case ast.AnnAssign(target=ast.Name(id=key)), ast.Expr(ast.Constant(str(text))):
                    found[key] = inspect.cleandoc(text)
    return found


def schema(model: type[BaseModel], title: str, loaded: Loaded) -> Schema:
    class AsWritten(GenerateJsonSchema):
        def field_title_should_be_set(self, schema: Any) -> bool:
            return False

        def handle_invalid_for_json_schema(self, schema: Any, error_info: str) -> Schema:
            return {}

        def str_schema(self, schema: Any) -> Schema:
            """An editor takes ``007`` or ``no`` for what the readers keep as text."""
            return super().str_schema(schema) | {"type": ["string", "number", "boolean"]}

        def function_before_schema(self, schema: Any) -> Schema:
            """A field that is prepared before it is validated has a short form, as text."""
            full = super().function_before_schema(schema)
            return full if "properties" in full else {"anyOf": [full, TEXT]}

        def default_schema(self, schema: Any) -> Schema:
            """Without the defaults that say nothing, or that are whole entries."""
            default = schema.get("default")
            if default in (None, ()) or isinstance(default, BaseModel):
                return self.generate_inner(schema["schema"])
            return super().default_schema(schema)

        def model_schema(self, schema: Any) -> Schema:
            entry, owner = super().model_schema(schema), schema["cls"]
            for (each, key), (written, is_needed) in loaded.items():
                if each is owner:
                    entry["properties"][key] = written
                    others = [name for name in entry.get("required", ()) if name != key]
                    entry["required"] = others + [key] * is_needed
            for key, text in _descriptions(owner).items():
                if key in entry["properties"]:
                    entry["properties"][key] = entry["properties"][key] | {"description": text}
            return entry | {"additionalProperties": False}

    made = model.model_json_schema(schema_generator=AsWritten)
    return {"$schema": AsWritten.schema_dialect} | made | {"title": title}
