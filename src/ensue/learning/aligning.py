"""Matches the acts of several takes, and finds the order on which they agree."""

from collections import Counter
from collections.abc import Mapping, Sequence

from ensue.language.english import listed
from ensue.learning.watching import Act
from ensue.model.files import InputError

LEAST_TAKES = 3
Label = tuple[str, int]
"""What an act does, and how often its take has done that before."""


def labelled(acts: Sequence[Act]) -> dict[Label, Act]:
    return {
        (str(act), sum(str(e) == str(act) for e in acts[:n])): act for n, act in enumerate(acts)
    }


def odd_ones(takes: Mapping[str, Sequence[Act]]) -> dict[str, str]:
    """The takes that do something else than most, and what."""
    contents = {source: frozenset(labelled(acts)) for source, acts in takes.items()}
    usual = Counter(contents.values()).most_common(1)[0][0]
    model = next(acts for source, acts in takes.items() if contents[source] == usual)
    return {
        source: f"it {_told(acts)}, where {model[0].source} {_told(model)}"
        for source, acts in takes.items()
        if contents[source] != usual
    }


def _told(acts: Sequence[Act]) -> str:
    counts = Counter(map(str, acts))
    return listed((f"{act} {n} times" if n > 1 else act for act, n in counts.items()), "and")


def check_enough(given: int, aside: Sequence[str]) -> None:
    """Up to a quarter of the takes may be left aside."""
    if given - len(aside) >= LEAST_TAKES and 4 * len(aside) <= given:
        return
    causes = "; ".join(aside)
    raise InputError(f"too few of the {given} demonstrations show one and the same task. {causes}")


def aligned(takes: Sequence[Sequence[Act]]) -> tuple[list[list[Act]], list[set[int]]]:
    """Each step's act in every take, and for each step those that come before it in all takes."""
    each = [labelled(acts) for acts in takes]
    steps = [[acts[label] for acts in each] for label in each[0]]
    earlier = [
        {
            index
            for index, other in enumerate(steps)
            if all(a.first < b.first for a, b in zip(other, step, strict=True))
        }
        for step in steps
    ]
    return steps, earlier
