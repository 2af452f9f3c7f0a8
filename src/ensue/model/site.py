"""A site: the furniture, regions and stations that the robot is told of, in the map frame."""

import math
from collections.abc import Callable, Iterable
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any, Self

import numpy as np
import shapely
from pydantic import ConfigDict, Field, model_validator

from ensue.model import files
from ensue.model.domain import Domain, load_domain
from ensue.model.files import Entry, Format, InputError, Name, Size, Vector, require
from ensue.model.floor import OCCUPIED, Floor, load_floor
from ensue.model.regions import Container, Region, tray_region
from ensue.state import geometry
from ensue.state.belief import Shift, Track
from ensue.state.geometry import Array, Box, Pose
from ensue.state.variables import ELSEWHERE, GRIPPER, NOTHING

_RESTING = 0.03
"""A piece or a region stands on whatever has its top within this of its bottom."""
_UNMOVED = 0.03
"""Metres and radians."""
_ROOM_AROUND = 2.0


class Block(Entry):
    centre: Vector
    size: Size
    yaw: float = 0.0
    """Degrees."""

    @property
    def box(self) -> Box:
        return Box(geometry.pose(*self.centre, math.radians(self.yaw)), self.size)


class Furniture(Block):
    part_of: Name | None = None
    """The piece with which this one makes one rigid whole."""
    colour: Vector = (0.8, 0.8, 0.8)


class Spectator(Entry):
    """Where a simulator's camera stands to film a run, and what it looks at."""

    eye: Vector = (1.0, -1.6, 2.05)
    target: Vector = (0.25, 0.05, 0.85)


def on_floor(place: Vector) -> Pose:
    return geometry.pose(place[0], place[1], yaw=math.radians(place[2]))


def as_place(pose: Pose) -> Vector:
    return float(pose[0, 3]), float(pose[1, 3]), math.degrees(geometry.yaw_of(pose))


class Site(Entry):
    """A *fixture* is a container, or a piece of furniture with its parts: what moves as one."""

    model_config = ConfigDict(arbitrary_types_allowed=True)

    format: Format = "1"
    domain: Domain
    map: Floor | None = None
    start: Vector = (0.0, 0.0, 0.0)
    """Where the base is switched on: x, y and heading in degrees."""
    stations: dict[Name, Vector] = Field(default_factory=dict)
    furniture: dict[Name, Furniture] = Field(default_factory=dict)
    keep_out: dict[Name, Block] = Field(default_factory=dict)
    """The arm stays out of these boxes, and the base off the floor under them."""
    regions: dict[Name, Region] = Field(default_factory=dict)
    spectator: Spectator = Spectator()

    @model_validator(mode="after")
    def _check_references(self) -> Self:
        wholes = [name for name, piece in self.furniture.items() if not piece.part_of]
        for name, piece in self.furniture.items():
            require(f"furniture.{name}.part_of", "whole piece", piece.part_of or name, wholes)
        for name, region in self.regions.items():
            entry = f"regions.{name}"
            if name in (GRIPPER, NOTHING, ELSEWHERE) or name in self.domain.kinds:
                raise ValueError(f"{entry}: that name is taken")
            if region.container and name in self.furniture:
                raise ValueError(f"{entry}: a piece of furniture has that name")
            if region.station:
                require(f"{entry}.station", "station", region.station, self.stations)
            if region.lid_of:
                require(f"{entry}.lid_of", "container", region.lid_of, self.containers)
            for each in region.properties:
                require(f"{entry}.properties", "property", each, self.domain.properties)
        return self

    @property
    def start_pose(self) -> Pose:
        return on_floor(self.start)

    def odometry_origin(self, odometry: Pose) -> Pose | None:
        """With no localisation: the odometry frame in the map, if the base stands at ``start``."""
        # The odometry began at the start, or else the site was made in this same odometry frame.
        for origin in (self.start_pose, np.eye(4)):
            base = geometry.flattened(origin @ odometry)
            if max(geometry.separation(base, self.start_pose)) < _UNMOVED:
                return origin
        return None

    @cached_property
    def station_poses(self) -> dict[str, Pose]:
        return {name: on_floor(place) for name, place in self.stations.items()}

    @cached_property
    def containers(self) -> dict[str, Container]:
        return {name: each.container for name, each in self.regions.items() if each.container}

    @cached_property
    def solids(self) -> list[Box]:
        """The furniture and the containers' walls."""
        walls = [wall for region in self.regions.values() for wall in region.walls()]
        return [piece.box for piece in self.furniture.values()] + walls

    @cached_property
    def zones(self) -> list[Box]:
        return [zone.box for zone in self.keep_out.values()]

    @cached_property
    def fixtures(self) -> dict[str, list[Box]]:
        """The outer shape of each, the lowest first. A container is one box, with its lid shut."""
        fixtures = {name: [self.regions[name].envelope()] for name in self.containers}
        for name, piece in self.furniture.items():
            fixtures.setdefault(piece.part_of or name, []).append(piece.box)
        return dict(sorted(fixtures.items(), key=lambda each: min(b.bottom for b in each[1])))

    def _under(self, point: Array, but: str = "") -> str | None:
        """The fixture on which a point rests."""
        gaps = [
            (abs(box.top - point[2]), name)
            for name, boxes in self.fixtures.items()
            for box in boxes
            if name != but and box.footprint.intersects(shapely.Point(point[:2]))
        ]
        gap, name = min(gaps, default=(math.inf, ""))
        return name if gap < _RESTING else None

    @cached_property
    def supports(self) -> dict[str, str | None]:
        """What each fixture stands on; None for the floor."""
        lowest = {name: min(boxes, key=lambda b: b.bottom) for name, boxes in self.fixtures.items()}
        order = list(lowest)
        under = {n: self._under(np.array([*b.pose[:2, 3], b.bottom]), n) for n, b in lowest.items()}
        return {n: u if u and order.index(u) < order.index(n) else None for n, u in under.items()}

    @cached_property
    def bearers(self) -> dict[str, str | None]:
        """The fixture to which each region belongs."""
        return {
            name: name if each.container else each.lid_of or self._under(np.array(each.centre))
            for name, each in self.regions.items()
        }

    def floor(self, height: float = 0.0, resolution: float = 0.05) -> Floor:
        """The map, or else one drawn from the furniture that reaches through a height."""
        if self.map:
            return self.map
        corners = [geometry.rectangle(box.pose, *box.size[:2]) for box in self.solids + self.zones]
        places = [each[:2] for each in (self.start, *self.stations.values())]
        floor = Floor.around(np.vstack([places, *corners]), _ROOM_AROUND, resolution)
        floor.cells[floor.under([b for b in self.solids if b.bottom <= height <= b.top])] = OCCUPIED
        return floor

    def changed(self, **keys: Any) -> "Site":
        return Site.model_construct(**{key: getattr(self, key) for key in Site.model_fields} | keys)

    @cached_property
    def shifted(self) -> Callable[[tuple[Shift, ...]], "Site"]:
        """With fixtures moved. Regions go with them, and stations with what stands on the floor."""
        return lru_cache(maxsize=2)(self._shift)

    def _shift(self, shifts: tuple[Shift, ...]) -> "Site":
        if not shifts:
            return self
        moves: dict[str | None, Pose] = {each.fixture: each.pose for each in shifts}

        def move(entry: Any, fixture: str | None) -> Any:
            there = moves.get(fixture, np.eye(4)) @ geometry.pose(*entry.centre)
            keys = {key: getattr(entry, key) for key in type(entry).model_fields}
            keys |= {"centre": tuple(there[:3, 3].tolist()), "yaw": entry.yaw + as_place(there)[2]}
            return entry.model_construct(**keys)

        stations = dict(self.stations)
        for name, region in reversed(self.regions.items()):
            fixture = self.bearers[name]
            while fixture and self.supports[fixture]:
                fixture = self.supports[fixture]
            if region.station and fixture in moves:
                stations[region.station] = as_place(
                    moves[fixture] @ self.station_poses[region.station]
                )
        return self.changed(
            stations=stations,
            furniture={n: move(each, each.part_of or n) for n, each in self.furniture.items()},
            regions={n: move(each, self.bearers[n]) for n, each in self.regions.items()},
        )

    def handle_at(self, point: Array) -> tuple[str, float] | None:
        """The container whose handle could be at a point, and its lid's angle then."""
        angles = ((name, self.regions[name].handle_angle(point)) for name in self.containers)
        return next(((name, angle) for name, angle in angles if angle is not None), None)

    def regions_with(self, objects: Iterable[Track]) -> dict[str, Region]:
        """The site's regions, and under its id the inside of each tray among the objects."""
        regions = dict(self.regions)
        for track in objects:
            kind = self.domain.kinds.get(track.kind)
            if kind and kind.tray and not track.lost:
                regions[track.id] = tray_region(track.shape, kind.tray, kind.properties)
        return regions

    def ground(self, region: str, tracks: dict[str, Track]) -> str | None:
        """A region of the site itself: the one named, or the one where a tray stands now."""
        for _ in range(len(tracks)):
            if region not in tracks:
                break
            region = tracks[region].region
        return region if region in self.regions else None

    def station_for(self, region: str, tracks: dict[str, Track]) -> str | None:
        """The station from which a region, or a tray where it stands now, is reached."""
        ground = self.ground(region, tracks)
        return self.regions[ground].station if ground else None


def load_site(name: str | Path, beside: Path | None = None) -> Site:
    path = files.locate("site", name, beside)
    content = files.read(path)
    if not isinstance(content.get("domain"), str):
        raise InputError(f"{path}: domain: give the name of a built-in domain, or a file")
    regions = content["regions"] if isinstance(content.get("regions"), dict) else {}
    content["domain"] = load_domain(content["domain"], path, taken=list(map(files.fold, regions)))
    if content.get("map"):
        content["map"] = load_floor(path.parent / Path(str(content["map"]).strip()).expanduser())
    return files.validate(Site, content, path)
