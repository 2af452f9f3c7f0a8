"""Regions, the slots by which their room is counted, and containers with hinged lids.

A region's frame lies at the middle of its floor. Its x axis points away from the robot.
"""

import itertools
import math
from collections.abc import Iterable
from functools import cached_property
from typing import Annotated

import numpy as np
import shapely
from pydantic import Field

from ensue.model.files import Entry, Name, Positive, Size, Vector
from ensue.model.kinds import Rows, Tray
from ensue.state import geometry
from ensue.state.geometry import Array, Box, Pose, Prism

SLOT_EDGE = 0.008
"""An outline may reach this far into a slot without taking it."""
SHUT = math.radians(6)
"""A lid is closed below this angle."""
AJAR = math.radians(80)
"""A lid is out of the arm's way above this angle."""


class Container(Entry):
    """Walls round a region, and a lid that is hinged at the far edge with a bar at the near one."""

    inside: Size
    wall: Positive = 0.01
    handle_offset: Positive = 0.055
    """From the lid's near edge to the axis of the bar."""
    handle_diameter: Positive = 0.02
    opens_to: Annotated[float, Field(gt=math.degrees(AJAR), le=180)] = 98.0
    """Degrees."""
    colour: Vector = (0.7, 0.5, 0.3)

    @property
    def lid(self) -> Box:
        """The lid's panel in the hinge frame, which turns about its y axis as the lid opens."""
        length, width = (side + 2 * self.wall for side in self.inside[:2])
        return Box(geometry.pose(-length / 2, 0, self.wall / 2), (length, width, self.wall))

    @property
    def handle(self) -> Box:
        """The box round the bar, in the hinge frame."""
        centre = geometry.pose(-self.lid.size[0] - self.handle_offset, 0, self.wall / 2)
        return Box(centre, (self.handle_diameter, 0.12, self.handle_diameter))

    @property
    def bracket(self) -> Box:
        """The box round the bar and what carries it, in the hinge frame."""
        reach, (_, width, height) = self.handle_offset + self.handle_diameter / 2, self.handle.size
        return Box(
            geometry.pose(-self.lid.size[0] - reach / 2, 0, self.wall / 2), (reach, width, height)
        )

    @property
    def panel(self) -> Box:
        """A generous box round the lid and its handle, in the hinge frame."""
        length = self.lid.size[0] + self.handle_offset + self.handle_diameter
        return Box(geometry.pose(-length / 2), (length, self.lid.size[1], 0.04))


class Region(Entry):
    centre: Vector
    yaw: float = 0.0
    """Degrees."""
    size: tuple[Positive, Positive]
    """The rectangle in which the robot puts things down."""
    rows: Rows = (1,)
    margin: Annotated[float, Field(ge=0)] = 0.03
    """How far outside that rectangle an object at the same height still counts as in it."""
    station: Name | None = None
    """Where the base stands to reach it. One is worked out if none is named."""
    from_side: bool = False
    """True under a shelf, where the gripper can only come in along the x axis."""
    container: Container | None = None
    lid_of: Name | None = None
    """The container whose closed lid this region is."""
    words: tuple[str, ...] = ()
    properties: tuple[Name, ...] = ()

    @cached_property
    def frame(self) -> Pose:
        return geometry.pose(*self.centre, math.radians(self.yaw))

    @cached_property
    def area(self) -> shapely.Polygon:
        return shapely.Polygon(geometry.rectangle(self.frame, *self.size))

    @cached_property
    def slots(self) -> list[Box]:
        depth = self.size[0] / len(self.rows)
        return [
            Box(
                self.frame
                @ geometry.pose(
                    (row + 0.5) * depth - self.size[0] / 2,
                    ((column + 0.5) / columns - 0.5) * self.size[1],
                ),
                (depth, self.size[1] / columns, 0.0),
            )
            for row, columns in enumerate(self.rows)
            for column in range(columns)
        ]

    @cached_property
    def _cores(self) -> shapely.STRtree:
        return shapely.STRtree([slot.widened(-SLOT_EDGE).footprint for slot in self.slots])

    def covered(self, outline: shapely.Polygon, slack: float = 0.0) -> set[int]:
        """The slots that an outline reaches into, or would if it were larger by the slack."""
        return set(self._cores.query(outline, "dwithin", slack).tolist())

    def slots_for(self, shape: Prism) -> int:
        """How many slots an object takes when put down neatly; more than all if it cannot fit."""
        length, width, _ = shape.box.size
        sides = sorted((self.size[0] / len(self.rows), self.size[1] / max(self.rows)))
        if width <= sides[0] + SLOT_EDGE and length <= sides[1] + SLOT_EDGE:
            return 1
        bounds = self.area.buffer(SLOT_EDGE)
        poses = (
            geometry.pose(x, y, yaw=math.radians(self.yaw + turn))
            for x, y in self.seams
            for turn in (0, 90)
        )
        outlines = (shapely.Polygon(geometry.rectangle(each, length, width)) for each in poses)
        counts = (len(self.covered(each, SLOT_EDGE)) for each in outlines if bounds.contains(each))
        return min(counts, default=len(self.slots) + 1)

    @cached_property
    def seams(self) -> list[Array]:
        """Points midway between neighbouring slots: where a large object goes, or a blocker."""
        points = [
            (a.pose[:2, 3] + b.pose[:2, 3]) / 2
            for a, b in itertools.combinations(self.slots, 2)
            if a.footprint.dwithin(b.footprint, SLOT_EDGE)
        ]
        return [self.frame[:2, 3], *points]

    def hinge(self, angle: float = 0.0) -> Pose:
        """A container's hinge frame in the map frame, with the lid open by the given angle."""
        assert self.container
        length, _, height = self.container.inside
        edge = geometry.pose(length / 2 + self.container.wall, 0, height + 0.001)
        return self.frame @ edge @ geometry.pitched(angle)

    def handle_angle(self, point: Array) -> float | None:
        """The lid's angle if its handle were at a point; None if it never is."""
        assert self.container
        bar = self.container.handle
        x, y, z = geometry.apply(geometry.invert(self.hinge()), point)
        on_arc = abs(math.hypot(x, z) + bar.pose[0, 3]) < bar.size[0] and z > -bar.size[0]
        if not on_arc or abs(y) > bar.size[1] / 2:
            return None
        return math.atan2(z, -x) - math.atan2(bar.pose[2, 3], -bar.pose[0, 3])

    def envelope(self) -> Box:
        """The box round a container with its lid shut, the handle aside."""
        assert self.container
        inside = Box(
            self.frame @ geometry.pose(z=self.container.inside[2] / 2), self.container.inside
        )
        return inside.grown(self.container.wall)

    def walls(self) -> list[Box]:
        if not self.container:
            return []
        return geometry.open_box(self.frame, self.container.inside, self.container.wall)


def tray_region(shape: Prism, tray: Tray, properties: tuple[str, ...] = ()) -> Region:
    """The region inside a tray of the given outer shape. Its rows run along the longer side."""
    length, width, _ = shape.box.size
    x, y = shape.box.pose[:2, 3]
    return Region(
        centre=(x, y, shape.bottom + tray.wall),
        yaw=math.degrees(geometry.yaw_of(shape.box.pose)) + 90,
        size=(max(width - 2 * tray.wall, SLOT_EDGE), max(length - 2 * tray.wall, SLOT_EDGE)),
        rows=tray.rows,
        margin=0.0,
        properties=properties,
    )


def tray_boxes(outer: Box, tray: Tray) -> list[Box]:
    """The base and the rim of a tray."""
    length, width, height = outer.size
    inside = (length - 2 * tray.wall, width - 2 * tray.wall, max(height - tray.wall, tray.wall))
    return geometry.open_box(
        outer.pose @ geometry.pose(z=tray.wall - height / 2), inside, tray.wall
    )


def supporting(
    shape: Prism, regions: Iterable[tuple[str, Region]], above: float, below: float = 0.012
) -> str | None:
    """The region with the highest floor under a shape, whose bottom may be that far from it."""
    centre = shapely.Point(shape.centre[:2])
    under = [
        (round(region.centre[2], 3), -float(np.round(region.area.distance(centre), 3)), name)
        for name, region in regions
        if -below <= shape.bottom - region.centre[2] <= above
        and shape.top > region.centre[2]
        and region.area.dwithin(centre, region.margin + 1e-9)
    ]
    return max(under)[2] if under else None
