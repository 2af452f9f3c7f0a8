"""Starts a graph with the real ``ros2 launch``, for tests that need a ROS install."""

import contextlib
import os
import signal
import subprocess
from unittest import mock

from ensue.ros import graph
from ensue.ros.client import TaskClient
from ensue.ros.supervisor import free_domain


@contextlib.contextmanager
def isolated():
    with free_domain() as domain, mock.patch.dict(os.environ, graph.isolation(domain)):
        yield domain


@contextlib.contextmanager
def started(log, *command):
    with (
        log.open("w") as output,
        subprocess.Popen(
            command,
            stdout=output,
            stderr=output,
            start_new_session=True,
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        ) as process,
    ):
        try:
            yield process
        finally:
            process.send_signal(signal.SIGINT)
            with contextlib.suppress(subprocess.TimeoutExpired):
                process.wait(30)
            with contextlib.suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)


def launched(log, name, **arguments):
    pairs = (f"{key}:={value}" for key, value in arguments.items())
    return started(log, "ros2", "launch", "ensue_ros", f"{name}.launch.py", *pairs)


@contextlib.contextmanager
def simulation(folder, namespace="", **arguments):
    """``sim.launch.py``, and a client once it is ready."""
    log = folder / "sim.log"
    arguments |= {"namespace": namespace} if namespace else {}
    with (
        isolated() as domain,
        launched(log, "sim", domain=domain, **arguments),
        contextlib.closing(TaskClient(domain, namespace)) as client,
    ):
        active = arguments.get("navigator") == "embedded"
        ready = lambda: client.ready and (active or "nodes are active" in log.read_text())  # noqa: E731
        assert client.wait(ready, 120), log.read_text()
        yield client
