"""Causal variables, and conditions over them that are true, false or unknown."""

from dataclasses import dataclass
from typing import Literal

Value = bool | float | str
Key = tuple[str, tuple[str, ...]]
"""A variable's name and arguments."""
Relation = Literal["=", "!=", ">=", "<="]

NOTHING = "nothing"
"""The value of ``held`` while the gripper is empty."""
GRIPPER = "gripper"
"""The value of ``at(object)`` while the object is held."""
ELSEWHERE = "elsewhere"
"""The value of ``at(object)`` for an object that lies in no known region."""


def spell(name: str, args: tuple[str, ...]) -> str:
    """Write a variable or a call the way domain files do: ``at(mug#1)``."""
    return f"{name}({', '.join(args)})" if args else name


def show(value: Value | None) -> str:
    if value is None:
        return "unknown"
    if isinstance(value, bool):
        return "true" if value else "false"
    return value if isinstance(value, str) else f"{value:g}"


@dataclass(frozen=True)
class Parameter:
    name: str
    value: Value


@dataclass(frozen=True)
class Variable:
    """A value (None if unknown) and the time at which it was last observed, in seconds."""

    name: str
    args: tuple[str, ...]
    value: Value | None
    observed: float = 0.0
    unit: str = ""

    @property
    def key(self) -> Key:
        return self.name, self.args

    def __str__(self) -> str:
        return f"{spell(*self.key)} = {show(self.value)} {self.unit}".rstrip()


@dataclass(frozen=True)
class Condition:
    """A target for one variable. The tolerance applies to numbers, in the variable's unit."""

    name: str
    args: tuple[str, ...]
    target: Value = True
    relation: Relation = "="
    tolerance: float = 0.0

    @property
    def key(self) -> Key:
        return self.name, self.args

    def test(self, value: Value | None) -> bool | None:
        """Whether the value meets the target; None if the value is unknown."""
        if value is None:
            return None
        if isinstance(value, bool | str) or isinstance(self.target, bool | str):
            equal = type(value) is type(self.target) and value == self.target
            return {"=": equal, "!=": not equal}.get(self.relation, False)
        above = value >= self.target - self.tolerance
        below = value <= self.target + self.tolerance
        within = above and below
        return {">=": above, "<=": below, "=": within, "!=": not within}[self.relation]

    def __str__(self) -> str:
        if self.relation == "=" and isinstance(self.target, bool):
            return spell(*self.key) if self.target else f"not {spell(*self.key)}"
        margin = f" ± {self.tolerance:g}" if self.tolerance else ""
        return f"{spell(*self.key)} {self.relation} {show(self.target)}{margin}"
