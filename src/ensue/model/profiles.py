"""What each user has said and shown of their preferences: one YAML file for each."""

import unicodedata
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Annotated
from urllib.parse import quote, unquote

import yaml
from pydantic import Field

from ensue.model import files, keeping
from ensue.model.files import Entry, Format, InputError, fold

NOBODY = "default"
"""The user of a task that names none."""
_LONGEST_FILE_NAME = 240
Words = Annotated[str, Field(min_length=1, max_length=200)]
Fact = Annotated[str, Field(min_length=1, max_length=2000)]


class Profile(Entry):
    format: Format = "1"
    facts: tuple[Fact, ...] = Field(default=(), max_length=500)
    """Such as "I am cutting sugar", oldest first."""
    examples: dict[Words, Words] = Field(default_factory=dict, max_length=1000)
    """Where some things belong, from which it follows where others do."""
    corrections: dict[Words, Words] = Field(default_factory=dict, max_length=1000)
    """The same, oldest first. These outrank the examples."""

    def told(
        self,
        facts: Iterable[str] = (),
        corrections: Iterable[tuple[str, str]] = (),
        examples: Iterable[tuple[str, str]] = (),
    ) -> "Profile":
        """With more in it. What is said again counts as said last."""
        facts = [fact.strip() for fact in facts]
        content = {
            "facts": [*(old for old in self.facts if fold(old) not in map(fold, facts)), *facts],
            "examples": _updated(self.examples, dict(examples)),
            "corrections": _updated(self.corrections, dict(corrections)),
        }
        return files.validate(Profile, content, "profile")

    def without(self, words: str) -> "Profile":
        """Less a fact, or less all that it has on where a thing goes."""
        content = {
            "facts": [fact for fact in self.facts if fold(fact) != fold(words)],
            "examples": {t: p for t, p in self.examples.items() if fold(t) != fold(words)},
            "corrections": {t: p for t, p in self.corrections.items() if fold(t) != fold(words)},
        }
        return files.validate(Profile, content, "profile")


def _updated(old: dict[str, str], new: dict[str, str]) -> dict[str, str]:
    return {t: p for t, p in old.items() if fold(t) not in map(fold, new)} | new


def usual_folder() -> Path:
    return keeping.data_folder("profiles")


def guest_folder(folder: Path, profile: Profile) -> Path:
    """Makes a folder of profiles for a simulation, in which nobody in particular has this one."""
    if profile != Profile():
        Profiles(folder).change(NOBODY, lambda _: profile)
    return folder


class Profiles:
    """A folder of them. Each is read afresh when asked for, so an edit applies at once."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def path(self, user: str) -> Path:
        """Letter case and spaces at either end do not tell users apart."""
        name = unicodedata.normalize("NFC", user).strip().casefold() or NOBODY
        escaped = "".join(c if c.isalnum() else quote(c, safe="", errors="replace") for c in name)
        if len(escaped.encode()) > _LONGEST_FILE_NAME:
            raise InputError(f"the user's name is too long: {user[:40]!r}...")
        return self.folder / f"{escaped}.yaml"

    def users(self) -> list[str]:
        paths = self.folder.glob("*.yaml")
        return sorted(unquote(path.name.removesuffix(".yaml")) for path in paths)

    def load(self, user: str) -> Profile:
        path = self.path(user)
        return files.validate(Profile, files.read(path), path) if path.exists() else Profile()

    def change(self, user: str, edit: Callable[[Profile], Profile]) -> Profile:
        """Under a lock, so that a change made by another process meanwhile is not lost."""
        with keeping.locked(self.folder):
            self._save(user, profile := edit(self.load(user)))
        return profile

    def delete(self, user: str) -> None:
        with keeping.locked(self.folder):
            self.path(user).unlink()

    def _save(self, user: str, profile: Profile) -> None:
        """The old content stays whole until the new is. Only its owner may read the file."""
        path, content = self.path(user), profile.model_dump(mode="json") | {"format": 1}
        text = yaml.safe_dump(content, sort_keys=False, allow_unicode=True).encode()
        if len(text) > files.MAX_BYTES:
            raise InputError(f"{path}: would be larger than {files.MAX_BYTES} bytes")
        keeping.replace(path, text, 0o600)
