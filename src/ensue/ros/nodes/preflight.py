"""The preflight node: ends a launch whose robot file names what the robot does not have."""

import signal
import time

from ensue.model.files import InputError
from ensue.ros import graph
from ensue.ros.doctor import names, navigation
from ensue.ros.doctor.findings import Finding, Status
from ensue.ros.doctor.probe import Probe
from ensue.ros.node import EnsueNode, spin

_PERIOD = 0.5
_REMINDER = 10.0
"""Seconds after which it says what it is waiting for."""


class PreflightNode(EnsueNode):
    """A name that is missing may yet come, so only one of the wrong type is refused at once."""

    def __init__(self) -> None:
        super().__init__("preflight")
        patience = self.setting(
            "patience", 30.0, "Seconds for the robot's drivers to come up.", (0.0, 3600.0)
        )
        navigator = self.setting("navigator", "embedded", "What drives the base.")
        self._with_nav2 = graph.back_end("navigator", navigator) == "nav2"
        segmenter = self.setting("segmenter", graph.ON_HARDWARE, "What finds objects in an image.")
        self._probe = Probe(self, self.robot, segmenter, once=True)
        self._began, self._patience = time.monotonic(), patience
        self._timer = self.every(_PERIOD, self._check)

    def _check(self) -> None:
        waited, findings = time.monotonic() - self._began, list(names.check(self._probe))
        failed = [each for each in findings if each.status is Status.FAILED]
        pending = failed + [each for each in findings if each.status is Status.UNCHECKED]
        if certain := [each for each in failed if each.check == names.TYPE]:
            raise InputError(str(certain[0]))
        if not pending:
            self._pass(findings)
        elif waited < self._patience:
            if waited > _REMINDER:
                self.get_logger().info(f"still waiting for {pending[0].subject}", once=True)
        elif failed:
            more = f" `ensue doctor` lists {len(failed) - 1} more." if failed[1:] else ""
            raise InputError(f"after {self._patience:g} s, {failed[0]}{more}")
        else:
            self._pass(findings)

    def _pass(self, findings: list[Finding]) -> None:
        if self.robot.base and self._with_nav2:
            findings += [*navigation.localised(self._probe), navigation.served(self._probe)]
        for each in findings:
            if each.status is not Status.OK:
                self.get_logger().warning(str(each))
        self.get_logger().info("no name in the robot file is wrong")
        self._timer.cancel()
        signal.raise_signal(signal.SIGINT)  # How ``spin`` ends with status 0.


if __name__ == "__main__":
    spin(PreflightNode)
