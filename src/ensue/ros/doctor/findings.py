"""What a check finds, and how it lists the names that exist."""

import difflib
from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum

_MOST_NAMES = 12


class Status(StrEnum):
    OK = "ok"
    UNCHECKED = "unchecked"
    WARNING = "warning"
    FAILED = "failed"


@dataclass(frozen=True)
class Finding:
    check: str
    subject: str
    """A key of the robot file, where there is one."""
    status: Status
    message: str
    advice: str = ""
    """What to change."""

    def __str__(self) -> str:
        advice = f" To mend it, {self.advice}." if self.advice else ""
        return f"{self.subject}: {self.message}.{advice}"


@dataclass(frozen=True)
class Check:
    """One question about one subject, and the answers that it can have."""

    name: str
    subject: str

    def ok(self, message: str) -> Finding:
        return Finding(self.name, self.subject, Status.OK, message)

    def unchecked(self, message: str, advice: str = "") -> Finding:
        return Finding(self.name, self.subject, Status.UNCHECKED, message, advice)

    def warn(self, message: str, advice: str) -> Finding:
        return Finding(self.name, self.subject, Status.WARNING, message, advice)

    def fail(self, message: str, advice: str) -> Finding:
        return Finding(self.name, self.subject, Status.FAILED, message, advice)

    def judge(self, passed: object, message: str, advice: str) -> Finding:
        """For a message that states a measurement, whichever way it came out."""
        return self.ok(message) if passed else self.fail(message, advice)


def existing(wanted: str, names: Iterable[str]) -> str:
    """List the names that there are in place of one, the nearest first."""
    ranked = sorted(set(names), key=lambda n: (-difflib.SequenceMatcher(a=wanted, b=n).ratio(), n))
    more = f" and {len(ranked) - _MOST_NAMES} more" if ranked[_MOST_NAMES:] else ""
    return f"there are: {', '.join(ranked[:_MOST_NAMES])}{more}" if ranked else "there are none"
