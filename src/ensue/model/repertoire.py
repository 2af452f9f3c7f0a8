"""Where taught tasks are kept: a folder for each robot, and another for it in simulation.

``NAME.yaml`` is the task as it stands. Each one that it has replaced is in ``NAME.revisions``.
"""

import contextlib
import hashlib
import logging
import unicodedata
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import yaml

from ensue.model import files, keeping
from ensue.model.domain import Domain
from ensue.model.files import InputError, fold, unknown
from ensue.model.robot import Robot
from ensue.model.site import Site
from ensue.model.taught import Revision, TaughtTask

_LONGEST_NAME = 60
_SHIPPED = files.DATA / "tasks"
_HEADER = "# A task taught to Ensue. An edit applies from the next request. Metres and degrees.\n"


def usual_root() -> Path:
    return keeping.data_folder("tasks")


def _is_name(name: str) -> bool:
    """Letters are of any script, with their accents and vowel signs."""
    is_spelt = all(each == "_" or unicodedata.category(each)[0] in "LMN" for each in name)
    return name[:1].isalpha() and len(name) <= _LONGEST_NAME and is_spelt


def task_name(words: str) -> str:
    if not _is_name(name := fold(words)):
        rule = f"begins with a letter, and is up to {_LONGEST_NAME} letters, digits and spaces"
        raise InputError(f"{words[:80]!r}: a task's name {rule}")
    return name


def load_task(path: Path) -> TaughtTask:
    return files.validate(TaughtTask, files.read(path), path)


class Repertoire:
    def __init__(self, robot: Robot, simulated: bool, root: Path | None = None) -> None:
        self.simulated = simulated
        realm = "simulated" if simulated else "real"
        self.folder = (root or usual_root()) / robot.name / realm
        self._folders = [_SHIPPED / robot.name, self.folder] if simulated else [self.folder]
        self._known: tuple[object, Site] | None = None
        self.faults: dict[str, str] = {}
        """What is wrong with each task's file that was left out of the last ``taught`` site."""
        self.lacks: dict[str, str] = {}
        """What that site lacks for each further task. That is no error: it is another site's."""
        self.readable: dict[str, TaughtTask] = {}
        """Each task whose file could be read then, whether or not it suits the site."""

    def paths(self) -> dict[str, Path]:
        """A task of one's own hides a built-in one of the same name."""
        found = (path for folder in self._folders for path in sorted(folder.glob("*.yaml")))
        return {
            fold(path.stem): path for path in found if _is_name(fold(path.stem)) and path.exists()
        }

    def path(self, name: str) -> Path:
        if fold(name) not in (paths := self.paths()):
            raise InputError(f"{self.folder}: {unknown('task', name, paths)}")
        return paths[fold(name)]

    def load(self, name: str) -> TaughtTask:
        return load_task(self.path(name))

    def weights(self, file: str) -> Path:
        found = (folder / file for folder in self._folders if (folder / file).exists())
        return next(found, self.folder / file)

    def taught(self, site: Site) -> Site:
        """The site with each task that suits it in its domain. Files are read as they change."""
        paths = self.paths()
        version = id(site), [(path, path.stat().st_mtime_ns) for path in paths.values()]
        if not self._known or self._known[0] != version:
            domain, faults, lacks, readable = site.domain, {}, {}, {}
            for name, path in paths.items():
                try:
                    task = readable[name] = load_task(path)
                    if lack := _lack(site, name, task):
                        lacks[name] = lack
                    else:
                        domain = _with_task(domain, site, name, task, path)
                except InputError as error:
                    logging.getLogger(__name__).warning("%s", error)
                    faults[name] = str(error)
            self.faults, self.lacks, self.readable = faults, lacks, readable
            self._known = version, site if domain is site.domain else site.changed(domain=domain)
        return self._known[1]

    def revisions(self, name: str) -> dict[int, Path]:
        """By number: the oldest first, and the present one last."""
        earlier = self._earlier(name)
        return earlier | {max(earlier, default=0) + 1: self.path(name)}

    def keep(self, name: str, task: TaughtTask, weights: Mapping[str, bytes] = {}) -> TaughtTask:
        """Store a task as the next revision. What it replaces is kept, edits and all."""
        with keeping.locked(self.folder):
            for file, content in weights.items():
                keeping.replace(self.folder / file, content)
            return self._keep(task_name(name), task)

    def revise(self, name: str, edit: Callable[[TaughtTask], TaughtTask]) -> TaughtTask:
        """Under a lock, so that a change made by another process meanwhile is not lost."""
        with keeping.locked(self.folder):
            return self._keep(fold(name), edit(self.load(name)))

    def roll_back(self, name: str, number: int | None = None) -> TaughtTask:
        """Make an earlier revision the next one: by default, that before the present."""
        *earlier, _ = revisions = self.revisions(name)
        number = max(earlier, default=0) if number is None else number
        if number not in earlier:
            there = f"those kept are {', '.join(map(str, earlier))}" if earlier else "it is new"
            raise InputError(f"{name} has no earlier revision {number}: {there}")
        revision = Revision(by="rollback", why=f"back to revision {number}")
        task = load_task(revisions[number])
        with keeping.locked(self.folder):
            self._check_revived(fold(name), task, revisions[number])
            return self._keep(fold(name), task.model_copy(update={"revision": revision}))

    def _check_revived(self, name: str, task: TaughtTask, path: Path) -> None:
        """Of two tasks with a variable of the same name, a site can have only one."""
        in_use = {}
        for other, file in self.paths().items():
            with contextlib.suppress(InputError):  # A spoilt file is in no site's domain.
                in_use[other] = load_task(file).variables.keys()
        revived = task.variables.keys() - in_use.pop(name, ())
        for other, variables in in_use.items():
            if taken := revived & variables:
                cause = f"the task {other} has taken that name since; rename it in either file"
                raise InputError(f"{path}: variables.{min(taken)}: {cause}")

    def _archive(self, name: str) -> Path:
        return self.folder / f"{fold(name)}.revisions"

    def _earlier(self, name: str) -> dict[int, Path]:
        found = sorted(self._archive(name).glob("[0-9]" * 5 + ".yaml"))
        return {int(path.stem): path for path in found}

    def _keep(self, name: str, task: TaughtTask) -> TaughtTask:
        present, archive = self.paths().get(name), self._archive(name)
        number = max(self._earlier(name), default=0)
        revision = task.revision.model_copy(update={"number": number + 1 + bool(present)})
        content = {"format": 1} | _plain(task.model_copy(update={"revision": revision}))
        content["revision"] = revision.model_dump()
        path = (
            present if present and present.parent == self.folder else self.folder / f"{name}.yaml"
        )
        task = files.validate(TaughtTask, content, path)
        if present:
            archive.mkdir(exist_ok=True)
            keeping.replace(archive / f"{number + 1:05}.yaml", present.read_bytes())
        text = yaml.dump(content, Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=100)
        keeping.replace(path, (_HEADER + text).encode())
        return task


def _lack(site: Site, name: str, task: TaughtTask) -> str:
    """A sentence that names the task's kinds and regions which the site does not have, if any."""
    missing = [role for role in task.roles if role not in (*site.domain.kinds, *site.regions)]
    roles, words = " or ".join(map(repr, missing)), name.replace("_", " ")
    return roles and f"'{words}' cannot be done here: the site has no kind or region {roles}."


def _with_task(domain: Domain, site: Site, name: str, task: TaughtTask, path: Path) -> Domain:
    try:
        return domain.with_task(name, task, site.regions)
    except ValueError as error:
        raise InputError(f"{path}: {error}") from None


def weights_file(name: str, content: bytes) -> str:
    """Named by its content, so that each revision keeps the weights that it had."""
    return f"{name}.{hashlib.sha256(content).hexdigest()[:12]}.safetensors"


def _plain(task: TaughtTask) -> dict[str, Any]:
    return task.model_dump(mode="json", exclude_defaults=True)


class _Dumper(yaml.SafeDumper):
    """Numbers go on one line, and formulas on one each."""

    def represent_list(self, data: Any) -> yaml.SequenceNode:
        is_flat = not any(isinstance(each, str | dict) for each in data)
        return self.represent_sequence("tag:yaml.org,2002:seq", data, flow_style=is_flat)


_Dumper.add_representer(list, _Dumper.represent_list)
