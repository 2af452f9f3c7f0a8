"""Works out from one look what a site lacks: furniture, containers, regions and a station."""

import itertools
import math
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
import shapely

from ensue.model.files import Vector
from ensue.model.regions import Container, Region
from ensue.model.robot import Robot
from ensue.model.site import Furniture, Site, as_place
from ensue.motion.collisions import CollisionScene
from ensue.perception import slots
from ensue.perception.registration import Registration
from ensue.perception.surfaces import Depth, Surface
from ensue.state import geometry
from ensue.state.belief import Body
from ensue.state.geometry import Box, Pose, Solids, View

_SAME = 0.03
"""Heights, and outlines, that differ by less than this are the same."""
_FLOOR = 0.1
_BENCH = 0.72
"""How far the floor is taken to be below a fixed arm's foot, if it is not seen."""
_BOARD = 0.02
_HOLLOW = 0.1
"""A space is empty if this share of it is seen through."""
_LEAN = math.radians(1)
_WALL_HEIGHT = 1.0
_SAME_STATION = (0.05, 0.08)


@dataclass
class Capture:
    """The entries to add to a site, and what its user should check."""

    views: list[View]
    """Those given, in the frame of the site as it is filed."""
    stations: dict[str, Vector] = field(default_factory=dict)
    furniture: dict[str, Furniture] = field(default_factory=dict)
    regions: dict[str, Region] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)

    def added_to(self, site: Site) -> Site:
        return site.changed(
            stations=site.stations | self.stations,
            furniture=site.furniture | self.furniture,
            regions=site.regions | self.regions,
        )


def capture(site: Site, robot: Robot, body: Body, views: Sequence[View]) -> Capture:
    """The views are those of one posture. What is new is placed to fit what is filed."""
    kinematics = CollisionScene(robot)
    depth, back, notes = Depth(views, body, kinematics), np.eye(4), []
    if site.fixtures:
        registration = Registration(site)
        registration.fit(depth.cloud, views[0].pose[:3, 3])
        nearest = _nearest_fixture(site, body.base)
        back = geometry.invert(registration.moves[nearest])
        if (gap := geometry.separation(body.base, back @ body.base)[0]) > _SAME:
            notes.append(
                f"{nearest} is {gap:.2f} m from where the file has it; what is new fits it"
            )
        moves = registration.moves.items()
        registration.moves = {name: back @ move for name, move in moves}
        site = site.shifted(registration.shifts)
    views = [replace(view, pose=back @ view.pose) for view in views]
    body = replace(body, base=back @ body.base)
    if not np.allclose(back, np.eye(4)):
        depth = Depth(views, body, kinematics)
    kinematics.base = body.base
    return _Draft(site, depth, kinematics, Capture(views, notes=notes)).complete()


def _nearest_fixture(site: Site, base: Pose) -> str:
    """Of those that stand on the floor; one that bears something, if any does."""
    here, bearing = shapely.Point(base[:2, 3]), {*site.bearers.values(), *site.supports.values()}
    return min(
        (name not in bearing, here.distance(box.footprint), name)
        for name, boxes in site.fixtures.items()
        for box in boxes
        if site.supports[name] is None
    )[2]


def _unused(name: str, taken: Collection[str]) -> str:
    numbered = (f"{name}_{number}" for number in itertools.count(2))
    return next(each for each in itertools.chain([name], numbered) if each not in taken)


def _between(box: Box, bottom: float, top: float) -> Box:
    x, y = box.pose[:2, 3]
    middle = geometry.pose(x, y, (bottom + top) / 2, geometry.yaw_of(box.pose))
    return Box(middle, (*box.size[:2], top - bottom))


def _turns(top: Box, base: Pose) -> list[Box]:
    """The same rectangle four ways round, first with its x axis most nearly away from the base."""
    line = shapely.shortest_line(shapely.Point(base[:2, 3]), top.footprint)
    away = np.diff(line.coords, axis=0)[0] if line.length else base[:2, 0]
    turns = (
        Box(top.pose @ geometry.pose(yaw=n * math.pi / 2), (top.size[n % 2], top.size[~n % 2], 0))
        for n in range(4)
    )
    return sorted(turns, key=lambda each: -float(each.pose[:2, 0] @ away))


def _share(box: Box, of: Box) -> float:
    """How much of the second box the first covers, as seen from above."""
    return float(box.widened(_SAME).footprint.intersection(of.footprint).area / of.footprint.area)


class _Draft:
    def __init__(self, site: Site, depth: Depth, kinematics: CollisionScene, new: Capture) -> None:
        self._known, self._depth, self._kinematics, self._new = site, depth, kinematics, new
        self._base, self._robot = kinematics.base, kinematics.robot
        surfaces, foot = depth.surfaces(), float(self._base[2, 3])
        below = (each.top.top for each in surfaces if each.top.top < foot - 3 * _FLOOR)
        self._floor = 0.0 if self._robot.base else min(below, default=foot - _BENCH)
        self._surfaces = [each for each in surfaces if each.top.top > self._floor + _FLOOR]

    @property
    def _site(self) -> Site:
        return self._new.added_to(self._known)

    def complete(self) -> Capture:
        tops: dict[str, tuple[Surface, set[str]]] = {}
        for surface in self._surfaces:
            before = set(self._new.furniture)
            if name := self._place(surface):
                tops[name] = tops.get(name) or (surface, self._new.furniture.keys() - before)
        self._add_walls()
        for name in tops:
            self._add_region(name)
        for name, (surface, pieces) in tops.items():
            if name in self._new.furniture:
                self._review(name, surface, pieces)
        if (lean := max((each.lean for each in self._surfaces), default=0.0)) > _LEAN:
            self._new.notes.append(
                f"a surface leans by {math.degrees(lean):.1f} degrees: if it is level, the "
                "camera's calibration is off, and so is this capture"
            )
        self._add_station()
        return self._new

    def _name(self, usual: str) -> str:
        site = self._site
        return _unused(usual, {*site.furniture, *site.regions, *site.domain.kinds})

    def _add_piece(self, usual: str, box: Box, part_of: str | None = None) -> str:
        name, whole = self._name(usual), part_of and self._site.furniture[part_of].part_of
        self._new.furniture[name] = slots.piece_of(box, whole or part_of)
        return name

    def _place(self, surface: Surface) -> str | None:
        """Add a surface unless it is there. Gives the piece of furniture whose top it is."""
        site, top = self._site, surface.top
        pieces = {name: piece.box for name, piece in site.furniture.items()}
        shut = (site.regions[name].envelope() for name in site.containers)
        if any(_share(box, top) > 0.5 and box.bottom < top.top < box.top + _SAME for box in shut):
            return None
        level = {
            name: _share(box, top) for name, box in pieces.items() if abs(box.top - top.top) < _SAME
        }
        same = max(level, key=level.__getitem__, default="")
        if sum(level.values()) > 0.7:
            return same
        if level.get(same, 0) > 0.1:
            return self._add_piece(same, _between(top, pieces[same].bottom, pieces[same].top), same)
        lower = (n for n, box in pieces.items() if box.top < top.top and _share(box, top) > 0.3)
        under = max(lower, key=lambda name: pieces[name].top, default=None)
        if under is None:
            return self._add_piece("table", _between(top, self._floor, top.top))
        space = _between(_turns(top, self._base)[0], pieces[under].top, top.top)
        if self._depth.seen_through(space.widened(-_SAME)) > _HOLLOW:
            return self._add_shelf(under, space)
        for lid in _turns(top, self._base):
            if bar := self._depth.bar(lid):
                self._add_container(_between(lid, space.bottom, space.top), *bar)
                return None
        return self._add_piece("stand", space)

    def _add_shelf(self, under: str, space: Box) -> str:
        """A board over another piece, and a side wherever one is seen."""
        length, width, height = space.size
        for name, sign in (("left", 1), ("right", -1)):
            middle = space.pose @ geometry.pose(0, sign * (width - _BOARD) / 2, -_BOARD / 2)
            side = Box(middle, (length, _BOARD, height - _BOARD))
            core = Box(middle, (length / 2, 3 * _BOARD, height / 2))
            if len(self._depth.within(core)) > 20:
                self._add_piece(f"{under}_{name}", side, under)
        return self._add_piece(
            f"{under}_top", _between(space, space.top - _BOARD, space.top), under
        )

    def _add_container(self, outer: Box, offset: float, diameter: float) -> None:
        wall = Container.model_fields["wall"].default
        length, width, height = (side - 2 * wall for side in outer.size)
        (x, y, yaw), name = as_place(outer.pose), self._name("box")
        size = length - 0.04, width - 0.08
        rows, columns = (max(round(n), 1) for n in np.divide(size, slots.SLOT))
        self._new.regions[name] = Region(
            centre=(x, y, outer.bottom + wall),
            yaw=yaw,
            size=size,
            rows=(columns,) * rows,
            margin=0.045,
            container=Container(
                inside=(length, width, height), handle_offset=offset, handle_diameter=diameter
            ),
        )
        self._new.regions[self._name(f"{name}_lid")] = Region(
            centre=(x, y, outer.top),
            yaw=yaw,
            size=(0.7 * length, 0.7 * width),
            margin=0.15 * max(length, width) + 2 * wall,
            lid_of=name,
        )
        self._new.notes.append(
            f"{name}: measure `wall`, `inside` and `opens_to`, which a shut lid hides, "
            "and check that the hinge is at the edge opposite the bar"
        )

    def _add_walls(self) -> None:
        for wall in self._depth.walls(Solids(self._site.solids, _SAME)):
            if wall.top > self._floor + _WALL_HEIGHT:
                below = _between(wall, self._floor, wall.bottom)
                hangs = self._depth.seen_through(below) > _HOLLOW
                self._add_piece("wall", wall if hangs else _between(wall, self._floor, wall.top))

    def _regions_on(self, top: Box) -> Iterator[Region]:
        for region in self._site.regions.values():
            if abs(region.centre[2] - top.top) < _SAME and region.area.intersects(top.footprint):
                yield region

    def _add_region(self, piece: str) -> None:
        """Unless the piece has one that is within reach from here."""
        site, arm = self._site, self._kinematics
        box = site.furniture[piece].box
        others = (each for each in self._regions_on(box) if not each.container)
        if any(math.dist(each.centre, arm.shoulder) < arm.reach for each in others):
            return
        top = _turns(_between(box, box.top, box.top), self._base)[0]
        if region := slots.lay_out(top, site, self._depth, arm):
            has_spare = any("spare" in each.properties for each in site.regions.values())
            if "spare" in site.domain.properties and not (has_spare or region.from_side):
                region = region.model_copy(update={"properties": ("spare",)})
            taken = {*site.regions, *site.domain.kinds}
            self._new.regions[_unused("shelf" if region.from_side else piece, taken)] = region

    def _review(self, name: str, surface: Surface, pieces: set[str]) -> None:
        """Say what is doubtful of a new surface. Take the pieces of a stray corner out again."""
        site, new = self._site, self._new
        whole = site.furniture[name].part_of or name
        in_use = any(any(self._regions_on(box)) for box in site.fixtures[whole])
        if surface.cut_off and not in_use:
            new.furniture = {
                n: each for n, each in new.furniture.items() if not pieces & {n, each.part_of}
            }
            x, y, z = surface.top.pose[:3, 3]
            new.notes.append(
                f"left out: a surface at ({x:.2f}, {y:.2f}, {z:.2f}), which is partly out of "
                "sight and has no slot within reach"
            )
        elif surface.cut_off:
            new.notes.append(f"{name} reaches the edge of the picture: measure its `size`")
        elif self._depth.seen_through(surface.top) > _HOLLOW:
            new.notes.append(f"{name} is no rectangle: divide it into pieces with `part_of`")

    def _add_station(self) -> None:
        new, site = self._new, self._site
        if not (new.regions and self._robot.base):
            return
        here = (
            name
            for name, pose in site.station_poses.items()
            if all(
                np.less(geometry.separation(pose, geometry.flattened(self._base)), _SAME_STATION)
            )
        )
        shares = slots.reached(new.regions, site, self._robot, self._base)
        served = [name for name, each in new.regions.items() if shares[each.lid_of or name]]
        if unserved := ", ".join(name for name in new.regions if name not in served):
            new.notes.append(f"{unserved}: out of reach from here, so a station will be worked out")
        if served and not (station := next(here, "")):
            station = _unused("station", site.stations)
            new.stations[station] = as_place(self._base)
        for name in served:
            new.regions[name] = new.regions[name].model_copy(update={"station": station})
