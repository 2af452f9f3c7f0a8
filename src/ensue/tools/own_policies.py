"""A LeRobot policy of the user's own: joints and colour images in, joint targets out.

It runs in a process of its own, which a worker waits for, so a tool only ever polls.
"""

import base64
import json
import os
import subprocess
import sys
import threading
from collections.abc import Callable
from concurrent.futures import Executor, Future
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from ensue.model.files import InputError
from ensue.model.policy_folder import PolicyFolder
from ensue.model.robot import Robot
from ensue.state.calls import Fault, ToolError
from ensue.state.geometry import Array
from ensue.tools.runner import Senses, Steps

Pictures = Callable[[str, float], NDArray[np.uint8] | None]
"""Gives a camera's colour image, once it has one from a given time or later."""
Targets = Callable[[Senses], Steps[Array]]
"""Shows a policy the robot at rest, and gives the positions that it wants for the arm, in turn."""
INTERPRETER = "ENSUE_LEROBOT_PYTHON"
_PROGRAM = Path(__file__).with_name("lerobot_program.py")
_LOADING, _ACTING = 180.0, 60.0
"""Real seconds after which the program is ended."""


class _Program:
    """Its methods block. It ends by itself when its input closes, as when this process dies."""

    def __init__(self, folder: Path) -> None:
        self._folder, own = folder, os.environ.get(INTERPRETER)
        environment = os.environ | {"HF_HUB_OFFLINE": "1"}
        if own:  # What makes ROS importable here would mislead another Python.
            for name in ("PYTHONPATH", "PYTHONHOME", "LD_LIBRARY_PATH"):
                environment.pop(name, None)
        try:
            self._process = subprocess.Popen(
                [own or sys.executable, "-P", _PROGRAM, folder.absolute()],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                env=environment,
                start_new_session=True,
            )
        except OSError as error:
            raise ToolError(Fault.BAD_CALL, f"{INTERPRETER}: {own}: {error.strerror}") from None

    @property
    def alive(self) -> bool:
        return self._process.poll() is None

    def ask(self, question: bytes, limit: float) -> dict[str, Any]:
        process, deadline = self._process, threading.Timer(limit, self._process.kill)
        assert process.stdin and process.stdout
        deadline.daemon = True
        deadline.start()
        try:
            process.stdin.write(question)
            process.stdin.flush()
            answer = json.loads(process.stdout.readline())
        except (OSError, ValueError):
            answer = {"error": f"its process has ended, or did not answer in {limit:g} s"}
        finally:
            deadline.cancel()
        if "error" not in answer:
            return answer
        self.close()
        advice = f": pip install '.[lerobot]', or set {INTERPRETER} to a Python that has it"
        cause = " ".join(answer["error"].split())[:300] + advice * answer.get("lacks", False)
        raise ToolError(Fault.BAD_CALL, f"the policy {self._folder} cannot run: {cause}")

    def close(self) -> None:
        self._process.kill()
        self._process.wait()


def _result[T](future: Future[T]) -> Steps[T]:
    while not future.done():
        yield
    return future.result()


class OwnPolicies:
    """Keeps the last one loaded. The worker must do one thing at a time."""

    def __init__(self, robot: Robot, worker: Executor, pictures: Pictures) -> None:
        self._robot, self._worker, self._pictures = robot, worker, pictures
        self._loaded: tuple[object, _Program] | None = None

    def load(self, path: Path, task: str) -> Steps[Targets]:
        """``task`` is in words, for the policies that are told one."""
        try:
            folder = PolicyFolder(path, self._robot)
        except InputError as error:
            raise ToolError(Fault.BAD_CALL, str(error)) from None
        yield from _result(self._worker.submit(self._program, folder))
        return partial(self._targets, folder, task)

    def _targets(self, folder: PolicyFolder, task: str, senses: Senses) -> Steps[Array]:
        since, seen = senses.now, dict[str, Any]()

        def has_seen() -> bool:
            for key, (camera, _) in folder.images.items():
                if key not in seen and (colours := self._pictures(camera, since)) is not None:
                    seen[key] = colours
            return len(seen) == len(folder.images)

        yield from senses.until(has_seen, "no new colour images have come for the policy")
        finger = self._robot.gripper.position_for(senses.body.gap)
        state = [*senses.body.joints.tolist(), *[float(finger)] * folder.fingers]
        return (yield from _result(self._worker.submit(self._act, folder, state, seen, task)))

    def _program(self, folder: PolicyFolder) -> _Program:
        version = folder.path, folder.weights.stat().st_mtime_ns
        if not (self._loaded and self._loaded[0] == version and self._loaded[1].alive):
            self.close()
            self._loaded = version, (program := _Program(folder.path))
            program.ask(b"", _LOADING)
            return program
        return self._loaded[1]

    def _act(
        self, folder: PolicyFolder, state: list[float], seen: dict[str, Any], task: str
    ) -> Array:
        images = {
            key: base64.b64encode(Image.fromarray(seen[key]).resize(size).tobytes()).decode()
            for key, (_, size) in folder.images.items()
        }
        question = json.dumps({"state": state, "images": images, "task": task}).encode() + b"\n"
        actions = np.array(self._program(folder).ask(question, _ACTING)["actions"], float)
        if not np.isfinite(actions).all():
            raise ToolError(Fault.BAD_CALL, f"the policy {folder.path} gives what are no numbers")
        return actions[:, : len(self._robot.joints)]

    def close(self) -> None:
        if self._loaded:
            self._loaded[1].close()
