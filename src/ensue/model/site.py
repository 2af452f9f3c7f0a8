"""A site: the fixed furniture, regions and stations that the robot is told of, in the map frame."""

import math
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path
from typing import Self

from pydantic import Field, model_validator

from ensue.model import files
from ensue.model.domain import Domain, load_domain
from ensue.model.files import Entry, Format, InputError, Name, Size, Vector, require
from ensue.model.regions import Container, Region, tray_region
from ensue.state import geometry
from ensue.state.belief import Track
from ensue.state.geometry import Array, Box, Pose
from ensue.state.variables import ELSEWHERE, GRIPPER, NOTHING


class Furniture(Entry):
    centre: Vector
    size: Size
    yaw: float = 0.0
    """Degrees."""
    colour: Vector = (0.8, 0.8, 0.8)

    @property
    def box(self) -> Box:
        return Box(geometry.pose(*self.centre, math.radians(self.yaw)), self.size)


class Spectator(Entry):
    """Where a simulator's camera stands to film a run, and what it looks at."""

    eye: Vector = (1.0, -1.6, 2.05)
    target: Vector = (0.25, 0.05, 0.85)


def _on_floor(place: Vector) -> Pose:
    return geometry.pose(place[0], place[1], yaw=math.radians(place[2]))


class Site(Entry):
    format: Format = "1"
    domain: Domain
    start: Vector
    """Where the base is switched on: x, y and heading in degrees."""
    stations: dict[Name, Vector]
    furniture: dict[Name, Furniture] = Field(default_factory=dict)
    regions: dict[Name, Region]
    spectator: Spectator = Spectator()

    @model_validator(mode="after")
    def _check_references(self) -> Self:
        for name, region in self.regions.items():
            entry = f"regions.{name}"
            if name in (GRIPPER, NOTHING, ELSEWHERE) or name in self.domain.kinds:
                raise ValueError(f"{entry}: that name is taken")
            require(f"{entry}.station", "station", region.station or "", self.stations)
            if region.lid_of:
                require(f"{entry}.lid_of", "container", region.lid_of, self.containers)
            for each in region.properties:
                require(f"{entry}.properties", "property", each, self.domain.properties)
        return self

    @property
    def start_pose(self) -> Pose:
        return _on_floor(self.start)

    @cached_property
    def station_poses(self) -> dict[str, Pose]:
        return {name: _on_floor(place) for name, place in self.stations.items()}

    @cached_property
    def containers(self) -> dict[str, Container]:
        return {name: each.container for name, each in self.regions.items() if each.container}

    @cached_property
    def fixtures(self) -> list[Box]:
        """All that never moves: the furniture and the containers' walls."""
        walls = [wall for region in self.regions.values() for wall in region.walls()]
        return [piece.box for piece in self.furniture.values()] + walls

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

    def station_for(self, region: str, tracks: dict[str, Track]) -> str | None:
        """The station from which a region, or a tray where it stands now, is reached."""
        for _ in range(len(tracks)):
            if region not in tracks:
                break
            region = tracks[region].region
        return self.regions[region].station if region in self.regions else None


def load_site(name: str | Path, beside: Path | None = None) -> Site:
    path = files.locate("site", name, beside)
    content = files.read(path)
    if not isinstance(content.get("domain"), str):
        raise InputError(f"{path}: domain: give the name of a built-in domain, or a file")
    return files.validate(Site, content | {"domain": load_domain(content["domain"], path)}, path)
