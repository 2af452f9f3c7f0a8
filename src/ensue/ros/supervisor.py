"""Starts a graph's processes without ``ros2 launch``, and leaves none of them behind."""

import contextlib
import ctypes
import fcntl
import os
import signal
import socket
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from pathlib import Path

import yaml

from ensue.ros.graph import (
    ONE_THREAD,
    REFUSED,
    RESPAWNED,
    SIMULATION_DOMAIN,
    SIMULATOR,
    WORLD_MODEL,
    Process,
)

_PR_SET_PDEATHSIG = 1
_GRACE = 8.0
_LAST_DOMAIN = 101
_SHARED_MEMORY = Path("/dev/shm")
_JUST_MADE = 2.0


@contextlib.contextmanager
def free_domain() -> Iterator[int]:
    """Reserve a ROS domain that no other simulation on this host has."""
    for domain in range(SIMULATION_DOMAIN, _LAST_DOMAIN + 1):
        with socket.socket(socket.AF_UNIX) as lock:
            try:
                lock.bind(f"\0ensue-domain-{domain}")
            except OSError:
                continue
            yield domain
            return
    raise OSError("too many simulations are running on this host")


def end_with_parent() -> None:
    """For ``preexec_fn``: the child gets SIGTERM even if its parent is killed outright."""
    ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGTERM)


def sweep_shared_memory() -> None:
    """Remove what Fast DDS leaves of a killed process: 20 MB, and ports that swallow messages.

    Each segment and port has a lock file, which its users hold for as long as they live.
    """
    for lock in _SHARED_MEMORY.glob("fastrtps_*_[es]l"):
        with contextlib.suppress(OSError), lock.open() as file:
            if time.time() > lock.stat().st_mtime + _JUST_MADE:
                fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
                for name in (lock.name[:-3], f"sem.{lock.name[:-3]}_mutex", lock.name):
                    (_SHARED_MEMORY / name).unlink(missing_ok=True)


class Supervisor:
    def __init__(
        self, processes: Sequence[Process], environment: dict[str, str], logs: Path
    ) -> None:
        self.children: dict[str, subprocess.Popen[bytes]] = {}
        self._logs, self._processes = logs, {each.name: each for each in processes}
        self._environment = (
            os.environ | environment | ONE_THREAD | {"ROS_LOG_DIR": str(logs / "ros")}
        )
        logs.mkdir(parents=True, exist_ok=True)
        for process in processes:
            self.start(process)

    def start(self, process: Process) -> None:
        parameters = self._logs / f"{process.name}.yaml"
        parameters.write_text(yaml.safe_dump({"/**": {"ros__parameters": process.parameters}}))
        arguments = ["-P", "-m", process.module, "--ros-args", "--params-file", str(parameters)]
        with (self._logs / f"{process.name}.log").open("ab") as log:
            self.children[process.name] = subprocess.Popen(
                [sys.executable, *arguments],
                env=self._environment,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                start_new_session=True,  # Ctrl-C reaches the supervisor, which keeps the order.
                preexec_fn=end_with_parent,
            )

    def respawn(self) -> None:
        """Start again each node that has died, as a launch would."""
        for name, child in list(self.children.items()):
            if name in RESPAWNED and child.poll() not in (None, REFUSED):
                self.start(self._processes[name])

    def casualty(self) -> str | None:
        """Which process has ended by itself, and its last words."""
        for name, child in self.children.items():
            dispensable = name == WORLD_MODEL and child.poll() != REFUSED
            if child.poll() is not None and not dispensable:
                log = self._logs / f"{name}.log"
                last = log.read_text(errors="replace").strip().rpartition("\n")[2]
                return f"{name} exited with status {child.returncode}: {last} (see {log})"
        return None

    def retire(self, name: str) -> None:
        """End one process for good. The others go on."""
        _end([self.children.pop(name)])

    def stop(self) -> None:
        """The nodes first, so that they can still cancel their goals; then the simulator."""
        for last in (False, True):
            _end([child for name, child in self.children.items() if (name == SIMULATOR) == last])
        sweep_shared_memory()


def _end(group: list[subprocess.Popen[bytes]]) -> None:
    for child in group:
        child.send_signal(signal.SIGINT)
    limit = time.monotonic() + _GRACE
    for child in group:
        with contextlib.suppress(subprocess.TimeoutExpired):
            child.wait(max(0.0, limit - time.monotonic()))
        with contextlib.suppress(ProcessLookupError):
            os.killpg(child.pid, signal.SIGKILL)
        child.wait()
