"""Small scenes with everything in sight, and disturbances drawn at random moments of any tool."""

from typing import Any

import numpy as np

Item = dict[str, Any]

_GOALS = {"mug": "box", "soup_can": "cupboard", "spam": "cupboard", "sugar": "cupboard"}
_LONGEST = 5.0
"""Seconds into a tool by which a disturbance is due. If the tool ends sooner, it is due then."""


def items(layout: str, rng: np.random.Generator) -> list[Item]:
    """One or two objects to move, and a bystander."""
    bystander = str(rng.choice(["apple", "phone"]))
    found: list[Item] = [{"kind": bystander, "at": "table", "ends": "table", "bystander": True}]
    count = rng.integers(1, 3)
    if layout == "grill":
        meats = ["raw_meat", str(rng.choice(["raw_meat", "cooked_meat"]))][:count]
        found += [{"kind": kind, "at": "table", "ends": "plate"} for kind in meats]
        return [*found, {"kind": "plate", "at": "rack", "ends": "serving_area"}]
    for kind in rng.choice(list(_GOALS), count, p=[0.55, 0.15, 0.15, 0.15]).tolist():
        at = rng.choice([each for each in ("table", "box_lid", "cupboard") if each != _GOALS[kind]])
        found.append({"kind": kind, "at": str(at), "ends": _GOALS[kind]})
    return found


def _moment(rng: np.random.Generator, *tools: str, longest: float = _LONGEST) -> Item:
    tool = str(rng.choice(tools))
    if rng.random() < 0.25:
        return {"after": tool}
    return {"during": tool, "onset": round(rng.uniform(0.1, longest), 2)}


def relevant(layout: str, named: list[Item], rng: np.random.Generator) -> list[Item]:
    """One to three, each of which bears on the task. ``ends`` says where a newcomer belongs."""
    lid = ("open", "close") if layout == "grill" else ("open",)
    places = ["table"] if layout == "grill" else ["table", "cupboard"]
    targets = [item["name"] for item in named if not item.get("bystander")]
    small = [name for name in targets if not name.startswith("plate")]
    new = ("cooked_meat", "plate") if layout == "grill" else ("mug", "box")
    menu = [
        {"do": "nudge", "object": str(rng.choice(targets))} | _moment(rng, "pick", longest=3.0),
        {"do": "move", "object": str(rng.choice(small)), "to": str(rng.choice(places))}
        | _moment(rng, "pick", "place", *lid),
        {"do": "drop", "object": str(rng.choice(small)), "during": "place"}
        | {"onset": round(rng.uniform(0.1, 2.0), 2)},
        {"do": "add", "name": "newcomer", "kind": new[0], "at": "table", "ends": new[1]}
        | _moment(rng, "navigate", "pick", "place", *lid),
        {"do": "close"} | _moment(rng, "open", "pick", "place"),
        {"do": "hand"} | _moment(rng, "pick", "place", "stow", *lid, longest=2.5),
    ]
    return [menu[index] for index in rng.permutation(len(menu))[: rng.integers(1, 4)]]


def irrelevant(named: list[Item], rng: np.random.Generator) -> list[Item]:
    """The light flickers, or the bystander is moved, or both."""
    bystander = next(item["name"] for item in named if item.get("bystander"))
    menu = [
        {"do": "flicker"} | _moment(rng, "navigate", "pick", "place"),
        {"do": "nudge", "object": bystander} | _moment(rng, "navigate", "open", "stow"),
    ]
    return [menu[:1], menu[1:], menu[1:], menu][rng.integers(4)]
