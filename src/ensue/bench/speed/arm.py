"""Arm planning beside OMPL. Neither has to keep a load upright, which RRT-Connect cannot."""

from collections.abc import Iterator, Sequence

import numpy as np
import roboplan.rrt  # noqa: F401  # Or the first search would be timed with its import.

from ensue.bench.speed import rrt_connect
from ensue.bench.speed.clock import timed
from ensue.bench.speed.recorded import Move
from ensue.bench.statistics import Figure, mean, ratio, share
from ensue.model.robot import Robot
from ensue.motion.arm import ArmPlanner, Path
from ensue.motion.collisions import CollisionScene

_DRAWS = 100


def _set_up(scene: CollisionScene, move: Move) -> None:
    """Also drops what the checker has prepared, so that each planner pays for that."""
    among = move.among
    scene.clutter = among.clutter
    scene.arrange(among.base, among.gap, among.obstacles, among.carried)


def _length(path: Path) -> float:
    return float(np.linalg.norm(np.diff(path, axis=0), axis=1).sum())


def blocked(robot: Robot, moves: Sequence[Move], seed: int) -> Iterator[Move]:
    """From the end of each move to a posture drawn at random, with something in between."""
    scene, rng = CollisionScene(robot), np.random.default_rng(seed)
    for move in moves:
        _set_up(scene, move)
        for goal in rng.uniform(scene.lower, scene.upper, (_DRAWS, len(move.goal))):
            if scene.is_free(goal) and not scene.is_clear([move.goal, goal]):
                yield Move(move.among, move.goal, goal)
                break


def beside_ompl(name: str, robot: Robot, moves: Sequence[Move], seed: int) -> dict[str, Figure]:
    """Times count failures too. Lengths, in joint space, are of the moves that both find."""
    scene = CollisionScene(robot)
    planner = ArmPlanner(scene, np.random.default_rng(seed))

    def race(move: Move) -> tuple[Path | None, float, Path | None, float, float]:
        _set_up(scene, move)
        ours = timed(lambda: planner.connect(move.start, move.goal, upright=False))
        _set_up(scene, move)
        return *ours, *rrt_connect.solve(scene, move.start, move.goal)

    paths, seconds, peer_paths, first_s, simplified_s = zip(*map(race, moves), strict=True)
    both = [(a, b) for a, b in zip(paths, peer_paths, strict=True) if a and b]
    figures = {
        "problems": Figure(len(moves)),
        "solved": share([each is not None for each in paths]),
        "solved_ompl": share([each is not None for each in peer_paths]),
        "ms": mean([1e3 * each for each in seconds]),
        "ms_ompl": mean([1e3 * each for each in first_s]),
        "ms_ompl_simplified": mean([1e3 * each for each in simplified_s]),
        "speedup": ratio(first_s, seconds),
        "speedup_simplified": ratio(simplified_s, seconds),
        "length_ratio": ratio([_length(a) for a, _ in both], [_length(b) for _, b in both]),
    }
    return {f"{name}_{key}": figure for key, figure in figures.items()}
