"""``ensue site``: capture a site file, preview it, check it, or draw its map."""

import argparse
import contextlib
from pathlib import Path

import numpy as np

from ensue.cli.common import Outcome, say
from ensue.model import files
from ensue.model.files import InputError, accessing
from ensue.model.floor import FREE, OCCUPIED, Floor
from ensue.model.robot import Robot, load_robot
from ensue.model.site import Site, load_site
from ensue.motion import stations
from ensue.motion.routes import SLACK, Router

_LIDAR_HEIGHT = 0.3
_WATCH = 0.2


def main(options: argparse.Namespace) -> Outcome:
    if options.step == "capture":
        from ensue.cli import capture

        return capture.main(options)
    return {"check": _check, "map": _map, "preview": _preview}[options.step](options)


def _settle(site: Site, robot: Robot) -> tuple[Site, list[str]]:
    """With the stations that can be worked out, and without the regions for which none can."""
    with contextlib.suppress(InputError):
        return stations.settle(site, robot), []
    placed = {n: each.model_copy(update={"station": "any"}) for n, each in site.regions.items()}
    hopeless = []
    for name, region in site.regions.items():
        try:
            stations.settle(site.changed(regions=placed | {name: region}), robot)
        except InputError:
            hopeless.append(name)
    kept = {n: each for n, each in site.regions.items() if not {n, each.lid_of} & {*hopeless}}
    return stations.settle(site.changed(regions=kept), robot), sorted(site.regions.keys() - kept)


def _fits(site: Site, robot: Robot) -> dict[str, bool]:
    if not robot.base:
        return dict.fromkeys(site.stations, True)
    router, spots = Router(robot), {n: np.array(each[:2]) for n, each in site.stations.items()}
    # A map's cells are too coarse to judge by where furniture is the nearest thing.
    return {
        name: (room := router.room(site, spot)) >= -SLACK
        and bool(site.floor().covers(spot))
        and (not site.map or room < 2 * site.map.resolution or router.is_on_free_floor(site, spot))
        for name, spot in spots.items()
    }


def _check(options: argparse.Namespace) -> Outcome:
    filed, robot = load_site(options.site), load_robot(options.robot)
    site, hopeless = _settle(filed, robot)
    fits, shares = _fits(site, robot), stations.reach(site, robot) | dict.fromkeys(hopeless, 0.0)
    served = {name: each.station for name, each in site.regions.items()}
    advice = []
    for name, (x, y, heading) in site.stations.items():
        origin = "" if name in filed.stations or not robot.base else ", worked out"
        line = f"station {name} [{x:.2f}, {y:.2f}, {heading:.0f}]{origin}"
        say(
            f"{line}: the base {'fits' if fits[name] else 'does not fit'}",
            None if fits[name] else "red",
        )
        if not fits[name]:
            advice.append(f"stations.{name}: move it back from the furniture, onto free floor")
    for name, region in filed.regions.items():
        count, share = len(region.slots), shares[name]
        line = f"region {name}: the arm reaches {round(share * count)} of {count} slots"
        say(line, None if share == 1 else "yellow" if share else "red")
        if share < 1:
            advice.append(f"regions.{name}: {_remedy(robot, share, region.station)}")
    for line in advice:
        say(line)
    report = {
        "stations": {
            name: {"pose": place, "worked_out": name not in filed.stations, "fits": fits[name]}
            for name, place in site.stations.items()
        },
        "regions": {n: {"station": served.get(n), "reach": shares[n]} for n in filed.regions},
        "advice": advice,
    }
    return all(fits.values()) and all(shares.values()), report


def _remedy(robot: Robot, share: float, station: str | None) -> str:
    if share:
        return "make it smaller, or divide it: slots that are out of reach count as room"
    if robot.base and station:
        return f"out of reach: move the station {station}, or name none to have one worked out"
    return "out of reach: check its `centre`, its `yaw` and `from_side`, and what stands round it"


def _map(options: argparse.Namespace) -> Outcome:
    path, output = files.locate("site", options.site), options.output
    site, image = load_site(path), output.with_suffix(".pgm") if output.name else output
    if output.suffix.lower() not in (".yaml", ".yml"):
        raise InputError(f"{output}: give a name that ends in .yaml")
    for own in _files_of(path):
        if any(each.exists() and each.samefile(own) for each in (output, image)):
            raise InputError(
                f"{output}: that would overwrite {own}, of the site; choose another name"
            )
    if output.exists() and output.stat().st_size and "image" not in files.read(output):
        raise InputError(f"{output}: that file is no map, and is left alone; choose another name")
    floor = site.floor(_LIDAR_HEIGHT)
    if options.keep_out:
        mask = np.where(floor.under(site.zones), OCCUPIED, FREE).astype(np.uint8)
        floor = Floor(floor.origin, floor.resolution, mask)
    with accessing(output):
        floor.save(output)
    width, height = floor.cells.shape
    say(f"wrote {output} and {image}: {width} x {height} cells of {floor.resolution:g} m")
    if options.keep_out and not site.zones:
        say("the site has no `keep_out` zones, so the mask is empty", "yellow")
    return True, {"map": str(output), "image": str(image), "cells": [width, height]}


def _files_of(site: Path) -> list[Path]:
    """The site file, and the two files of any map that it names."""
    if not (name := files.read(site).get("map")):
        return [site]
    header = site.parent / Path(str(name).strip()).expanduser()
    return [site, header, header.parent / files.read(header)["image"]]


def _version(path: Path) -> bytes | None:
    try:
        return path.read_bytes()
    except OSError:
        return None


def _preview(options: argparse.Namespace) -> Outcome:
    from ensue.ros.markers import Canvas, of_site
    from ensue.ros.visitor import Visitor

    path, robot = files.locate("site", options.site), load_robot(options.robot)
    visitor = Visitor("ensue_preview", options.namespace)
    with contextlib.closing(visitor), contextlib.suppress(KeyboardInterrupt):
        canvas = Canvas(visitor.node, "site", robot.map_frame)
        say(f"In RViz, show {visitor.node.resolve_topic_name('markers/site')}. Ctrl-C ends this.")
        while True:
            version = _version(path)
            try:
                site = load_site(path)
                settled, hopeless = _settle(site, robot)
                canvas.show(of_site(site.changed(stations=settled.stations)))
                beyond = f"; out of reach: {', '.join(hopeless)}" if hopeless else ""
                say(f"{path}: showing {len(site.regions)} regions{beyond}")
            except InputError as error:
                say(str(error), "red")
            while _version(path) == version:
                visitor.spin(_WATCH)
    return True, {}
