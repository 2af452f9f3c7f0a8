"""The ``place`` tool, and the search for a spot that ``pick`` uses to choose its grasp."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

import numpy as np
import shapely

from ensue.model.regions import SLOT_EDGE, Region
from ensue.motion.arm import Path
from ensue.motion.grasps import opening
from ensue.motion.surroundings import Load
from ensue.state import geometry
from ensue.state.belief import is_object
from ensue.state.calls import Fault, ToolCall, ToolError
from ensue.state.geometry import Array, Pose
from ensue.tools import ranking
from ensue.tools.arm import MARGINS, Arm
from ensue.tools.mover import Setting
from ensue.tools.runner import Steps, argument, finish

_DROP = 0.003
"""How far above the surface the object is let go."""
SAG = 0.03
"""How far from where it is believed to be a load may be, if it has sagged or swung."""
_LIFT = 0.125
_SHELF_LIFT = 0.025
_SHELF_DEPTH = 0.15
_BEST_REACH = 0.5


def way_out(tcp: Pose, region: Region | None) -> list[Pose]:
    """The poses by which the gripper leaves a spot: straight up, or back from under a shelf."""
    if not (region and region.from_side):
        return [geometry.pose(z=_LIFT) @ tcp]
    heading = tcp[:2, 2] if np.linalg.norm(tcp[:2, 2]) > 0.1 else region.frame[:2, 0]
    x, y = -_SHELF_DEPTH * heading / np.linalg.norm(heading)
    return [geometry.pose(z=_SHELF_LIFT) @ tcp, geometry.pose(x, y, 2 * _SHELF_LIFT) @ tcp]


def _spots(arm: Arm, load: Load, name: str, jitter: float) -> Iterator[tuple[float, Pose]]:
    """TCP poses that set the load on free slots, with a cost for crowding and for reach."""
    region, shape = arm.regions[name], load.track.shape
    others = [
        track.shape.polygon
        for track in arm.senses.belief.objects
        if track.region == name and not track.lost and track.id not in load.ids
    ]
    taken = set[int]().union(*(region.covered(other) for other in others))
    size, bounds = region.slots_for(shape), region.area.buffer(SLOT_EDGE)
    free = [slot.pose[:2, 3] for index, slot in enumerate(region.slots) if index not in taken]
    centres = [
        each + arm.rng.uniform(-jitter, jitter, 2) for each in (free if size == 1 else region.seams)
    ]

    def cost(centre: Array) -> float:
        space = min([0.2, *(other.distance(shapely.Point(centre)) for other in others)])
        return 4 * abs(math.dist(centre, arm.scene.shoulder[:2]) - _BEST_REACH) - 8 * space

    x, y, _ = shape.box.pose[:3, 3]
    to_origin = geometry.pose(-x, -y, -shape.bottom)
    # The rows leave room for a hand that closes along them, so that way round is preferred.
    along_rows = math.radians(region.yaw + 90) - math.atan2(load.tcp[1, 1], load.tcp[0, 1])
    for centre in sorted(centres, key=cost):
        for eighth in range(8):
            turn = along_rows + eighth * math.pi / 4
            move = geometry.pose(centre[0], centre[1], region.centre[2] + _DROP, turn) @ to_origin
            outline = shape.moved(move).polygon
            covered = region.covered(outline, SLOT_EDGE / 2)
            if len(covered) <= size and not covered & taken and bounds.contains(outline):
                # A few millimetres of error would leave it leaning on a tray's rim.
                tight = is_object(name) and region.area.exterior.dwithin(outline, SLOT_EDGE)
                yield cost(centre) + (0.8 if eighth % 4 else 0.0) + 1.5 * tight, move @ load.tcp


def placements(
    arm: Arm,
    load: Load,
    region: str,
    base: Pose,
    gap: float,
    margin: float,
    line: Callable[[Array, Sequence[Pose]], Path | None],
    jitter: float = 0.0,
) -> Iterator[Path]:
    """Straight paths out from each spot where the load can be set down and let go."""
    obstacles = arm.obstacles(margin, load.ids)
    target = arm.regions[region]
    arm.scene.arrange(base, gap, obstacles, load.boxes)
    for tcp, joints in arm.options(arm.planner.postures(_spots(arm, load, region, jitter))):
        if path := line(joints, way_out(tcp, target)):
            yield path
            arm.scene.arrange(base, gap, obstacles, load.boxes)


def lower(arm: Arm, path: Path, spot: Pose, setting: Setting) -> Steps[None]:
    """A load that has sagged or swung in the fingers touches down early, which is no fault."""
    try:
        yield from arm.mover.ease(path, setting)
    except ToolError as error:
        short = math.dist(arm.senses.body.tcp[:3, 3], spot[:3, 3])
        if error.outcome.code is not Fault.RESISTED or short > SAG:
            raise


def leave(arm: Arm, out: Path, setting: Setting) -> Steps[None]:
    """From where the lowering ended. To go on down to the spot would press on the load."""
    joints = arm.senses.body.joints
    nearest = min(range(len(out) - 1), key=lambda at: math.dist(out[at], joints))
    yield from arm.mover.ease([joints, *out[nearest + 1 :]], setting)


def place(arm: Arm, call: ToolCall) -> Steps[None]:
    """``place(object, region)``: set the held object down on free slots, and withdraw."""
    track = argument(call, 0, arm.senses.belief.tracks, "an object")
    argument(call, 1, arm.regions, "a region")
    load, body = arm.held(), arm.senses.body
    if not load or load.track.id != track.id:
        raise ToolError(Fault.BAD_CALL, f"{track.id} is not held")
    gap = opening(body.gap, arm.robot.gripper)
    jitter = 0.01 if call.number("attempt", 0.0) else 0.0
    fault, region = Fault.NO_PLACEMENT, call.args[1]

    def judge(pool: list[Path]) -> Steps[ranking.Outlooks]:
        return ranking.of_spots(arm, load, region, gap, [arm.scene.pose(each[0]) for each in pool])

    for margin in MARGINS:
        found = placements(arm, load, region, body.base, gap, margin, arm.planner.line, jitter)
        # Ranking the spots of a first attempt has mended no failure in the benchmark.
        ranked = ranking.ranked(arm, call, found, list[Path](), judge)
        for out in ranked if jitter else found:
            fault = Fault.NO_PATH if out else fault
            if out and (paths := arm.reach(out[-1], body.gap, load)):
                carrying, spot = Setting(arm.senses.belief, load), arm.scene.pose(out[0])
                left = [box.moved(spot).widened(SAG) for box in load.boxes]
                ranking.announce(arm, call, load, spot, gap, (yield from judge([out])))
                yield from arm.mover.travel(paths, carrying)
                yield from lower(arm, out[::-1], spot, carrying)
                yield from finish(arm.mover.spread(gap), stop=False)
                yield from leave(arm, out, replace(carrying, also=left))
                return
            yield
    raise ToolError(fault, f"the arm can reach no free spot for {track.id} in {region}")
