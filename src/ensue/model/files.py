"""Reading YAML files into validated models, with messages that say what to correct."""

import codecs
import contextlib
import difflib
import os
import unicodedata
from collections.abc import Hashable, Iterable, Iterator
from functools import cache
from pathlib import Path
from typing import Annotated, Any, Literal, get_args, get_origin

import yaml
from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationError,
    WithJsonSchema,
    model_validator,
)

DATA = Path(__file__).parents[1] / "data"
MAX_BYTES = 1_000_000
MAX_DEPTH = 20
MAX_VALUES = 100_000
_LETTERS_IN_A_VALUE = 100
"""A longer text counts as several values, so that aliases cannot multiply it without bound."""
_FOLDED = str.maketrans("-", " ", "\u00ad\u200b\u200e\u200f\u2060\ufeff")
"""A hyphen is a space, and what copying and pasting adds invisibly is nothing."""


class InputError(Exception):
    """A file or an option is wrong. The message names it and the cause."""


@contextlib.contextmanager
def accessing(subject: Path | str) -> Iterator[None]:
    """Turns what the system refuses into an ``InputError`` that names the subject."""
    try:
        yield
    except OSError as error:
        raise InputError(f"{subject}: {error.strerror}") from None


def fold(name: str) -> str:
    """A name as it is compared: letter case, stray spaces and the choice of separator aside."""
    return "_".join(unicodedata.normalize("NFKC", name).translate(_FOLDED).casefold().split())


def unknown(what: str, name: str, valid: Iterable[str]) -> str:
    """Say that a name is not among the valid ones, and which is nearest."""
    name, choices = name[:200], {fold(choice): choice for choice in valid}
    if close := difflib.get_close_matches(fold(name), choices, n=1):
        return f"unknown {what} {name!r}; did you mean {choices[close[0]]!r}?"
    return f"unknown {what} {name!r}; expected one of: {', '.join(choices.values()) or '(none)'}"


def require(entry: str, what: str, name: str, valid: Iterable[str]) -> None:
    """For validators: refuse a reference to something that is not declared."""
    if name not in (choices := list(valid)):
        raise ValueError(f"{entry}: {unknown(what, name, choices)}")


Name = Annotated[str, AfterValidator(fold), Field(min_length=1, max_length=200)]
Positive = Annotated[float, Field(gt=0)]
Vector = tuple[float, float, float]
Size = tuple[Positive, Positive, Positive]
Format = Annotated[Literal["1"], BeforeValidator(str), WithJsonSchema({"enum": [1, "1"]})]
"""The version of a file's format."""


def _keywords(annotation: Any) -> set[str]:
    if get_origin(annotation) is Literal:
        return {each for each in get_args(annotation) if isinstance(each, str)}
    return set[str]().union(*map(_keywords, get_args(annotation)))


@cache
def _spellings(model: type[BaseModel], key: str) -> dict[str, str]:
    """The fixed words that a key can take, by their folded forms."""
    return {fold(word): word for word in _keywords(model.model_fields[key].annotation)}


def _respelt(value: Any, spellings: dict[str, str]) -> Any:
    if spellings and isinstance(value, dict):
        return {key: _respelt(each, spellings) for key, each in value.items()}
    if spellings and isinstance(value, list):
        return [_respelt(each, spellings) for each in value]
    return spellings.get(fold(value), value) if spellings and isinstance(value, str) else value


class Entry(BaseModel):
    """A mapping in a file. Unknown keys are refused, and a key left blank is as good as absent.

    Keys, and the words of a ``Literal``, are compared as ``fold`` does.
    """

    model_config = ConfigDict(frozen=True, allow_inf_nan=False, str_strip_whitespace=True)

    @model_validator(mode="before")
    @classmethod
    def _known_keys(cls, given: Any) -> Any:
        if not isinstance(given, dict):
            return given
        for key in given:
            if fold(key) not in cls.model_fields:
                raise ValueError(unknown("key", key, cls.model_fields))
        known = {fold(key): value for key, value in given.items() if value is not None}
        return {key: _respelt(value, _spellings(cls, key)) for key, value in known.items()}


class _Loader(yaml.CSafeLoader):
    """Leaves scalars as text, for the models to read, so that an object can be called "no"."""

    yaml_implicit_resolvers = {  # noqa: RUF012
        first: [rule for rule in rules if rule[0].endswith((":null", ":merge"))]
        for first, rules in yaml.SafeLoader.yaml_implicit_resolvers.items()
    }
    yaml_constructors = yaml.SafeLoader.yaml_constructors | {
        f"tag:yaml.org,2002:{tag}": yaml.SafeLoader.construct_yaml_str
        for tag in ("bool", "int", "float", "binary", "timestamp")
    }

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Hashable, Any]:
        seen = set()
        for key, _ in node.value if isinstance(node, yaml.MappingNode) else ():
            plain = isinstance(key.value, str) and key.tag.endswith((":str", ":merge"))
            if not plain or fold(key.value) in seen:
                problem = f"the key {key.value!r} is repeated" if plain else "a key must be a name"
                raise yaml.MarkedYAMLError(problem=problem, problem_mark=key.start_mark)
            seen.add(fold(key.value))
        return super().construct_mapping(node, deep)


class _TypedLoader(_Loader):
    """Reads numbers and truth values as such, for a file that no model describes."""

    yaml_implicit_resolvers = yaml.SafeLoader.yaml_implicit_resolvers
    yaml_constructors = _Loader.yaml_constructors | {
        tag: construct
        for tag, construct in yaml.SafeLoader.yaml_constructors.items()
        if tag and tag.endswith((":bool", ":int", ":float"))
    }


def _check_extent(text: str) -> None:
    """Refuse deep nesting and explosive aliases before anything is built from them."""
    values = 0
    anchored: dict[str | None, int] = {}
    unclosed: list[tuple[str | None, int]] = []
    for event in yaml.parse(text, yaml.CSafeLoader):
        values += anchored.get(event.anchor, 1) if isinstance(event, yaml.AliasEvent) else 1
        if isinstance(event, yaml.ScalarEvent):
            values += (more := len(event.value) // _LETTERS_IN_A_VALUE)
            anchored[event.anchor] = 1 + more
        elif isinstance(event, yaml.CollectionStartEvent):
            unclosed.append((event.anchor, values))
            anchored[event.anchor] = MAX_VALUES  # An alias inside its own anchor never ends.
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, before = unclosed.pop()
            anchored[anchor] = values - before
        if len(unclosed) > MAX_DEPTH:
            raise yaml.YAMLError(f"nested more than {MAX_DEPTH} levels deep")
        if values > MAX_VALUES:
            raise yaml.YAMLError(f"more than {MAX_VALUES} values, with aliases expanded")


def _whereabouts(text: str, error: yaml.MarkedYAMLError) -> str:
    """The faulty line's number and its text, escaped so that a tab or an odd space shows."""
    if not error.problem_mark:
        return ""
    number = error.problem_mark.line
    line = "".join(text.splitlines()[number : number + 1])
    return f"line {number + 1}, {line[:60]!r}: "


def _text(path: Path) -> str:
    """In an encoding that YAML allows. A no-break space, as web pages have, is a space."""
    with accessing(path), path.open("rb") as file:
        data = file.read(MAX_BYTES + 1)
    if len(data) > MAX_BYTES:
        raise InputError(f"{path}: larger than {MAX_BYTES} bytes")
    is_wide = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    try:
        return data.decode("utf-16" if is_wide else "utf-8-sig").replace("\u00a0", " ")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise InputError(f"{path}: line {line}: not UTF-8 text; save the file as UTF-8") from None


def parse(path: Path, typed: bool = False) -> Any:
    """Scalars are left as text, unless they are to be ``typed``."""
    text = _text(path)
    try:
        _check_extent(text)
        return yaml.load(text, _TypedLoader if typed else _Loader)
    except yaml.MarkedYAMLError as error:
        cause = ", ".join(filter(None, (error.context, error.problem)))
        raise InputError(f"{path}: {_whereabouts(text, error)}{cause}") from None
    except yaml.reader.ReaderError as error:
        raise InputError(f"{path}: not UTF-8 text ({error.reason})") from None
    except yaml.YAMLError as error:
        raise InputError(f"{path}: {error}") from None
    except (ValueError, LookupError) as error:  # PyYAML lets these out, as for "!!int many".
        raise InputError(f"{path}: a value is not of its type: {str(error)[:200]}") from None


def read(path: Path) -> dict[str, Any]:
    if not isinstance(content := parse(path), dict):
        raise InputError(f"{path}: expected keys with values, such as 'format: 1'")
    return {fold(key): value for key, value in content.items()}


def validate[M: BaseModel](model: type[M], content: dict[str, Any], source: Path | str) -> M:
    try:
        return model.model_validate(content)
    except ValidationError as errors:
        error = errors.errors()[0]
        path = (at for at in error["loc"] if str(at).strip())  # A union's tags are left blank.
        entry = "".join(f"[{at}]" if isinstance(at, int) else f".{at}" for at in path)
        cause = error["msg"].removeprefix("Value error, ")
        if error["type"] != "value_error" and isinstance(error["input"], str):
            cause += f", not {error['input'][:200]!r}"
        parts = (str(source), entry.lstrip("."), cause)
        raise InputError(": ".join(filter(None, parts))) from None


def built_in(what: str) -> dict[str, Path]:
    """The shipped files of one sort (``scene``, ``site``, ``domain`` or ``robot``), by name."""
    return {path.stem: path for path in sorted((DATA / f"{what}s").glob("*.yaml"))}


def locate(what: str, name: str | Path, beside: Path | None = None) -> Path:
    """Find a built-in file by name, or else by its path, relative to the file that names it."""
    shipped = built_in(what)
    for stem, path in shipped.items():
        if fold(stem) == fold(str(name)):
            return path
    # Unlike pathlib, these raise nothing for an unknown ~user or a name that is too long.
    path = (beside.parent if beside else Path()) / os.path.expanduser(name)  # noqa: PTH111
    if os.path.exists(path):  # noqa: PTH110
        return path
    cause = f"{path}: no such {what} file" if path.suffix else unknown(what, str(name), shipped)
    raise InputError(f"{beside}: {cause}" if beside else cause)


def setting_of(scene: Path, content: dict[str, Any]) -> tuple[Path, Path, Path]:
    """The files that a scene names: its layout, the site that the robot is given, the robot."""
    if not isinstance(layout := content.get("layout"), str):
        raise InputError(f"{scene}: layout: give one of {', '.join(built_in('site'))}, or a file")
    site, robot = str(content.get("site") or layout), str(content.get("robot") or "mobile_panda")
    return (
        locate("site", layout.strip(), scene),
        locate("site", site.strip(), scene),
        locate("robot", robot.strip(), scene),
    )
