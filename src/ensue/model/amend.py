"""Adds entries to a site file, and leaves every character that its author wrote in place."""

import codecs
import os
import re
import shutil
import tempfile
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import yaml

from ensue.model import files
from ensue.model.files import Entry, InputError, fold
from ensue.model.site import load_site

_REST_OF_ENTRY = re.compile(r"[^\r\n]*(\r\n?|\n|\Z)([ \t]+#[^\r\n]*(\r\n?|\n|\Z))*")
"""To the end of the line, and past the indented comments that follow it."""


@dataclass
class _Value:
    """Where a value lies in the text, in characters."""

    first: Any
    """Its first event."""
    end: int
    """Just past its content: before the closing bracket, and any comment."""
    column: int = 0
    """Of a mapping's keys."""
    children: dict[str, "_Value"] = field(default_factory=dict)


def plain(value: Any) -> Any:
    """For writing: without defaults, and to the millimetre or the thousandth of a degree."""
    if isinstance(value, Entry):
        keys = value.model_dump(exclude_defaults=True)
        return {key: each for key, each in plain(keys).items() if (key, each) != ("yaw", 0)}
    if isinstance(value, Mapping):
        return {key: plain(each) for key, each in value.items()}
    if isinstance(value, tuple | list):
        return [plain(each) for each in value]
    return round(float(value), 3) + 0.0 if isinstance(value, float) else value


def is_blank(path: Path) -> bool:
    """Whether a file is still to be written: it is absent, or holds comments alone."""
    if not path.is_file():
        return not path.exists()
    lines = (line.strip("\ufeff \t") for line in _read(path)[0].splitlines())
    return all(line.startswith("#") for line in lines if line)


def amend(path: Path, additions: dict[str, Any]) -> None:
    """Add plain keys, or entries under them. The file is replaced whole, by a valid site only."""
    try:
        text, encoding = _read(path) if path.exists() else ("", "utf-8")
        for key, value in additions.items():
            text = _with(text, key, value) if value else text
        _replace(path, text.encode(encoding), additions)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None
    except yaml.YAMLError as error:
        raise InputError(f"{path}: unchanged, since {error}") from None


def _read(path: Path) -> tuple[str, str]:
    """The text with any byte order mark, and its encoding: one of those that YAML allows."""
    try:
        data = path.read_bytes()
        marks = {codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be"}
        return data.decode(encoding := marks.get(data[:2], "utf-8")), encoding
    except (OSError, UnicodeError) as error:
        raise InputError(f"{path}: {getattr(error, 'strerror', 'not UTF-8 text')}") from None


def _replace(path: Path, data: bytes, additions: dict[str, Any]) -> None:
    target, before = path.resolve(), {} if is_blank(path) else files.read(path)
    if target.exists() and not os.access(target, os.W_OK):
        raise InputError(f"{path}: the file is read-only")
    # The draft that is checked lies beside the name given, from which relative paths lead.
    with tempfile.NamedTemporaryFile(dir=path.parent, prefix=".", suffix=".yaml") as draft:
        draft.write(data)
        draft.flush()
        try:
            load_site(draft.name)
            after = files.read(Path(draft.name))
        except InputError as error:
            cause = str(error).removeprefix(f"{draft.name}: ")
            raise InputError(f"{path}: unchanged, since with the additions: {cause}") from None
    for key in {*before, *after}:
        old, now = before.get(key), after.get(key)
        if additions.get(key) and isinstance(now, dict):
            old, now = old or {}, {name: now[name] for name in now.keys() - additions[key].keys()}
        if old != now and key in before:
            raise InputError(f"{path}: unchanged, since the additions would alter {key!r}")
    with tempfile.TemporaryDirectory(dir=target.parent, prefix=".") as folder:
        with (fresh := Path(folder, target.name)).open("wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        if target.exists():
            shutil.copymode(target, fresh)
        fresh.replace(target)


def _with(text: str, key: str, value: Any) -> str:
    events = iter(yaml.parse(text, yaml.SafeLoader))
    start = next((each for each in events if isinstance(each, yaml.MappingStartEvent)), None)
    if start is None:
        return _insert_lines(text, len(text), 0, {key: value})
    root = _locate(start, events)[0]
    section = root.children.get(key)
    if section is None:
        return _extend(text, root, {key: value})
    if isinstance(section.first, yaml.MappingStartEvent):
        return _extend(text, section, value)
    if not isinstance(section.first, yaml.ScalarEvent):
        raise yaml.YAMLError(f"{key!r} is an alias: write its entries out")
    blank = section.end - len(section.first.value)
    if start.flow_style:
        return f"{text[:blank]} {_flow(value)}{text[section.end :]}"
    return _insert_lines(text[:blank] + text[section.end :], blank, root.column + 2, value)


def _locate(first: Any, events: Iterator[Any]) -> tuple[_Value, int]:
    """The value that an event begins, and where it ends with any closing bracket."""
    value, key = _Value(first, first.end_mark.index), None
    if not isinstance(first, yaml.CollectionStartEvent):
        return value, value.end
    for event in events:
        if issubclass(type(event), yaml.CollectionEndEvent):
            break
        child, value.end = _locate(event, events)
        if key is None:
            key, value.column = fold(getattr(event, "value", "")), event.start_mark.column
        else:
            value.children[key], key = child, None
    return value, event.end_mark.index if first.flow_style else value.end


def _extend(text: str, mapping: _Value, entries: dict[str, Any]) -> str:
    if not mapping.first.flow_style:
        return _insert_lines(text, mapping.end, mapping.column, entries)
    comma = ", " if mapping.children else ""
    return text[: mapping.end] + comma + _flow(entries)[1:-1] + text[mapping.end :]


def _flow(entries: dict[str, Any]) -> str:
    return yaml.safe_dump(entries, default_flow_style=True, sort_keys=False, width=10**9).strip()


def _insert_lines(text: str, after: int, column: int, entries: dict[str, Any]) -> str:
    """Put entries in block style after the line on which a position lies."""
    ending = next(iter(re.findall(r"\r\n?|\n", text)), "\n")
    rest = _REST_OF_ENTRY.match(text, after)
    at = rest.end() if rest and text[after - 1 : after] not in "\r\n" else after
    nested = any(isinstance(each, dict | list) for each in entries.values())
    block = yaml.safe_dump(entries, default_flow_style=None if nested else False, sort_keys=False)
    lines = "".join(" " * column + line + ending for line in block.splitlines())
    return text[:at] + ("" if text[at - 1 : at] in "\r\n" else ending) + lines + text[at:]
