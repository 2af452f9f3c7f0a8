"""Runs many trials through joblib, and stores each as it ends, so that a cut-off run resumes."""

import contextlib
import gc
import hashlib
import json
import os
import tempfile
import traceback
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import joblib

from ensue.bench.random_scenes import scene_file
from ensue.bench.trial import Record, Trial
from ensue.model.files import DATA, InputError
from ensue.state.task import ErrorCode, Result

FORMAT = 1
Row = dict[str, Any]
"""What ``ensue run --json`` prints, with the format, the trial and the simulator added."""


def _simulate(trial: Trial, sim: str, folder: Path) -> Record:
    if sim == "gazebo":
        from ensue.bench import in_gazebo

        return in_gazebo.run_trial(trial, folder)
    from ensue.bench import baseline, in_mujoco

    return (baseline if trial.without == "executive" else in_mujoco).run_trial(trial)


def run_one(trial: Trial, sim: str) -> Row:
    os.environ.setdefault("LP_NUM_THREADS", "0" if sim == "mujoco" else "2")
    with tempfile.TemporaryDirectory(prefix="ensue-") as folder:
        drawn = replace(trial, scene=scene_file(trial.scene, trial.seed, Path(folder)))
        try:
            record = _simulate(drawn, sim, Path(folder))
        except (ImportError, InputError):
            raise
        except Exception:  # A crash is one failed trial, not the end of the batch.
            crash = Result("", False, ErrorCode.INTERNAL_ERROR, traceback.format_exc())
            record = Record(crash, None, (), {}, 0.0, 0.0)
    return row_of(trial, sim, record)


def row_of(trial: Trial, sim: str, record: Record) -> Row:
    gc.collect()  # A worker would otherwise keep several trials' models in memory.
    return {"format": FORMAT, "trial": trial.as_json(), "sim": sim} | record.as_json()


def _own_files(trials: Sequence[Trial]) -> Iterator[Path]:
    """The user's scene files, and those beside them, such as their sites and domains."""
    for scene in filter(Path.is_file, {Path(trial.scene) for trial in trials}):
        yield from (scene, *scene.parent.glob("*.y*ml"))


class Ledger:
    """The results of one batch, a line each. Only the same code on the same trials resumes it."""

    def __init__(self, folder: Path, name: str, trials: Sequence[Trial], sim: str) -> None:
        digest = hashlib.sha256(repr((trials, sim)).encode())
        sources = [*DATA.parent.rglob("*.py"), *DATA.rglob("*.*"), *_own_files(trials)]
        for path in sorted(set(filter(Path.is_file, sources))):
            digest.update(path.read_bytes())
        self.path = folder / f"{name}-{digest.hexdigest()[:10]}.partial.jsonl"
        self.rows: list[Row] = []
        try:
            folder.mkdir(parents=True, exist_ok=True)
            with self.path.open("a+b") as file:
                file.seek(0)
                whole = file.read().rpartition(b"\n")[0]
                file.truncate(len(whole) + 1 if whole else 0)  # A line cut short by a kill.
            self.rows = [json.loads(line) for line in whole.splitlines()]
        except (OSError, ValueError) as error:
            raise InputError(f"{self.path}: {error}") from None

    def lacks(self, trial: Trial) -> bool:
        return all(row["trial"] != trial.as_json() for row in self.rows)

    def add(self, row: Row) -> None:
        with self.path.open("a") as file:
            print(json.dumps(row), file=file)
        self.rows.append(row)

    def close(self) -> Path:
        """Mark the batch as finished, so that the same command measures afresh."""
        stem = self.path.name.removesuffix(".partial.jsonl")
        number = len(list(self.path.parent.glob(f"{stem}-*.jsonl"))) + 1
        while (final := self.path.with_name(f"{stem}-{number}.jsonl")).exists():
            number += 1
        return self.path.rename(final)


@contextlib.contextmanager
def _backend(name: str, address: str | None, jobs: int) -> Iterator[None]:
    """Without an address, Dask and Ray start a cluster on this machine."""
    with contextlib.ExitStack() as stack:
        if name == "dask":
            from distributed import Client

            local = (
                {}
                if address
                else {"n_workers": jobs, "threads_per_worker": 1, "dashboard_address": None}
            )
            stack.enter_context(Client(address, timeout=10, **local))
        elif name == "ray":
            import ray.util.joblib

            stack.enter_context(ray.init(address, log_to_driver=False))
            ray.util.joblib.register_ray()
        stack.enter_context(joblib.parallel_config(backend=name, n_jobs=-1 if address else jobs))
        yield


def run_all(
    trials: Sequence[Trial],
    sim: str,
    jobs: int,
    backend: str = "loky",
    address: str | None = None,
    run: Callable[[Any, str], Row] = run_one,
) -> Iterator[Row]:
    """Give each trial's row as it ends."""
    calls = [joblib.delayed(run)(trial, sim) for trial in trials]
    with contextlib.ExitStack() as stack:
        try:
            stack.enter_context(_backend(backend, address, jobs))
        except (OSError, ValueError) as error:
            raise InputError(f"--cluster: cannot use {address}: {error}") from None
        if backend != "ray":
            yield from joblib.Parallel(batch_size=1, return_as="generator_unordered")(calls)
            return
        # Ray's back end hands results over only when all are in, so it gets a wave at a time.
        with joblib.Parallel(batch_size=1) as parallel:
            wave = 2 * joblib.effective_n_jobs(None)
            for first in range(0, len(calls), wave):
                yield from parallel(calls[first : first + wave])
