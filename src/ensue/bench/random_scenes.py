"""Kitchens and grills drawn at random, each of up to 8 objects and each with one right outcome."""

from collections import Counter
from pathlib import Path

import numpy as np
import yaml

from ensue.bench import upsets
from ensue.bench.upsets import Item
from ensue.model import files
from ensue.model.files import InputError
from ensue.sim.arrangement import arrange
from ensue.sim.scene import load_scene

LAYOUTS = {
    f"{sort}-{layout}": model
    for sort in ("random", "disturbed", "distracted")
    for layout, model in (("kitchen", "K1"), ("grill", "G1"))
}
"""Each takes its layout and its request from a built-in scene."""
_MOST = 8
_GROCERIES = ("soup_can", "spam", "sugar")


def _kitchen(rng: np.random.Generator) -> list[Item] | None:
    count = rng.integers(2, _MOST + 1)
    kinds = rng.choice(
        ["mug", *_GROCERIES, "phone", "apple"], count, p=[0.34, *[0.14] * 3, 0.12, 0.12]
    )
    places = rng.choice(["table", "box", "cupboard", "box_lid"], count, p=[0.4, 0.28, 0.2, 0.12])
    incoming = any(kind == "mug" and at != "box" for kind, at in zip(kinds, places, strict=True))
    items = []
    for kind, at in zip(kinds.tolist(), places.tolist(), strict=True):
        blocking = bool(at == "box" and incoming and rng.random() < 0.3)
        goal = "box" if kind == "mug" else "cupboard" if kind in _GROCERIES else None
        stays = "table" if blocking or at == "box_lid" else at
        items.append(
            {
                "kind": kind,
                "at": at,
                "blocking": blocking,
                "bystander": not goal,
                "ends": goal or stays,
            }
        )
    ends = Counter(item["ends"] for item in items)
    return items if ends["box"] <= 4 and ends["cupboard"] <= 6 else None


def _grill(rng: np.random.Generator) -> list[Item] | None:
    meats = rng.choice(["raw_meat", "cooked_meat"], rng.integers(1, 4), p=[0.7, 0.3]).tolist()
    others = rng.choice(["phone", "mug", "apple", *_GROCERIES], rng.integers(0, _MOST - len(meats)))
    home = str(rng.choice(["rack", "table", "serving_area", "grill"], p=[0.6, 0.2, 0.1, 0.1]))
    items: list[Item] = [{"kind": "plate", "at": home, "ends": "serving_area"}]
    for kind in [*meats, *others.tolist()]:
        places = ["table", "grill", "plate"] if kind == "cooked_meat" else ["table", "grill"]
        at = str(rng.choice(places))
        ends = "plate" if kind in meats else "table" if kind in ("phone", "mug") else at
        items.append({"kind": kind, "at": at, "bystander": kind not in meats, "ends": ends})
    on_the_heat = sum(item["kind"] == "raw_meat" or item["ends"] == "grill" for item in items)
    return items if on_the_heat <= 3 else None


def scene_file(name: str, seed: int, folder: Path) -> str:
    """The file for a scene's name. A random one is drawn from the seed, and written to a folder."""
    if name not in LAYOUTS:
        return name
    rng, path = np.random.default_rng([seed, 1]), folder / f"{name}-{seed}.yaml"
    model = files.read(files.locate("scene", LAYOUTS[name]))
    while True:
        sort, layout = name.split("-")
        crowd = _kitchen if layout == "kitchen" else _grill
        if not (items := crowd(rng) if sort == "random" else upsets.items(layout, rng)):
            continue
        named = [{"name": f"{item['kind']}{n}"} | item for n, item in enumerate(items, start=1)]
        events = upsets.relevant(layout, named, rng) if sort == "disturbed" else []
        events += upsets.irrelevant(named, rng) if sort == "distracted" else []
        expect = {each["name"]: each.pop("ends") for each in named + events if "ends" in each}
        content = model | {"objects": named, "expect": expect, "disturbances": events}
        path.write_text(yaml.safe_dump(content, sort_keys=False, default_flow_style=None))
        try:
            arrange(load_scene(path), seed, name)
        except InputError:
            continue  # More objects than a region has room for.
        return str(path)
