"""Where the user's example views are kept. Each file there names a kind."""

import re
from pathlib import Path
from urllib.parse import quote, unquote

from ensue.model.files import fold
from ensue.model.keeping import data_folder

NAME = re.compile(r"[^\W\d_]\w{0,59}")
"""Of a kind that no domain file declares."""


def user_folder() -> Path:
    return data_folder("examples")


def file_of(kind: str, folder: Path) -> Path:
    return folder / f"{quote(fold(kind), safe='')}.yaml"


def enrolled_names() -> list[str]:
    folder = user_folder()
    found = {fold(unquote(path.stem)): path for path in sorted(folder.glob("*.yaml"))}
    return [
        name
        for name, path in found.items()
        if NAME.fullmatch(name) and path == file_of(name, folder)
    ]
