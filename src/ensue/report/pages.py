"""Fills a template in as one HTML file, which loads nothing and runs only its own script."""

import base64
import hashlib
import re
from pathlib import Path
from typing import Any

import jinja2
from markupsafe import Markup

from ensue.model.files import DATA, InputError, accessing

_FOLDER = DATA / "report"
_SIGNATURE = b'<meta name="generator" content="Ensue">'


def _printable(value: Any) -> Any:
    """Markup is escaped besides. Control characters go, as do those that reverse the text."""
    if isinstance(value, Markup):
        return value
    return re.sub(
        "[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\u202a-\u202e\u2066-\u2069]", " ", str(value)
    )


def fill(template: str, script: str = "", **values: Any) -> str:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(_FOLDER),
        autoescape=True,
        finalize=_printable,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals |= values
    code = (_FOLDER / script).read_text("utf-8") if script else ""
    digest = base64.b64encode(hashlib.sha256(code.encode()).digest()).decode()
    return environment.get_template(template).render(script=Markup(code), digest=digest)


def check_destination(path: Path) -> None:
    """A page replaces only an earlier page, or an empty file."""
    with accessing(path):
        if not path.parent.is_dir():
            raise InputError(f"{path}: there is no folder {path.parent}")
        if path.is_dir():
            raise InputError(f"{path}: is a folder; name a file, such as {path / 'report.html'}")
        if path.is_file():
            with path.open("rb") as file:
                if (head := file.read(200)) and _SIGNATURE not in head:
                    raise InputError(f"{path}: is not a report, so it is not written over")


def save(page: str, path: Path) -> Path:
    check_destination(path)
    with accessing(path):
        path.write_text(page, "utf-8", "replace")
    return path
