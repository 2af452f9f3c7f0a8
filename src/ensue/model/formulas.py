"""The small language in which skills state their conditions and effects. It is never executed."""

import re
import unicodedata
from dataclasses import dataclass

from ensue.state.variables import Value, show, spell

_NAME = r"[^\W\d][^\s(),=!<>+±-]*"
"""Wider than ``\\w``, which lacks the vowel signs of scripts such as Devanagari and Thai."""
_NUMBER = r"-?\d+(?:\.\d+)?"
_CALL = rf"{_NAME}(?:\s*\(\s*{_NAME}(?:\s*,\s*{_NAME})*\s*\))?"
_FORMULA = re.compile(
    rf"(?P<negated>not\s+)?(?P<variable>{_CALL})"
    rf"(?:\s*(?P<operator>[!<>+-]?=)\s*(?P<value>{_NUMBER}|{_CALL})"
    rf"(?:\s*(?:±|\+-)\s*(?P<tolerance>{_NUMBER}))?)?"
)


@dataclass(frozen=True)
class Term:
    """``name(arg, ...)``, or a bare name: an argument of the skill, a variable or a symbol."""

    name: str
    args: tuple[str, ...] = ()

    def __str__(self) -> str:
        return spell(self.name, self.args)


@dataclass(frozen=True)
class Formula:
    """``variable operator value``. A bare ``variable`` means ``= true``, ``not`` ``= false``."""

    variable: Term
    operator: str
    value: Term | Value
    tolerance: float = 0.0

    def __str__(self) -> str:
        if self.operator == "=" and isinstance(self.value, bool):
            return f"{'' if self.value else 'not '}{self.variable}"
        value = self.value if isinstance(self.value, Term) else show(self.value)
        margin = f" ± {self.tolerance:g}" if self.tolerance else ""
        return f"{self.variable} {self.operator} {value}{margin}"


def _term(text: str) -> Term:
    name, *args = re.findall(_NAME, text)
    return Term(name, tuple(args))


def read_value(text: str) -> Value:
    if re.fullmatch(_NUMBER, text):
        return float(text)
    return {"true": True, "false": False}.get(text, text)


def parse(text: object) -> Formula:
    if isinstance(text, Formula):
        return text
    folded = unicodedata.normalize("NFKC", text).casefold() if isinstance(text, str) else ""
    match = _FORMULA.fullmatch(folded.strip())
    if not match or (match["negated"] and match["operator"]):
        raise ValueError(
            f"cannot read {text!r}; write it like 'open(region)', 'not open(region)' or "
            "'at(thing) = region', in quotes if it has a comma and stands in brackets"
        )
    if not match["operator"]:
        return Formula(_term(match["variable"]), "=", not match["negated"])
    value = read_value(match["value"])
    return Formula(
        _term(match["variable"]),
        match["operator"],
        _term(value) if isinstance(value, str) else value,
        float(match["tolerance"] or 0),
    )
