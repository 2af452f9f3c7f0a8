"""What the arm tells the guard before each move."""

from dataclasses import dataclass

from ensue.state.geometry import Array, Box


@dataclass(frozen=True, eq=False)
class Intent:
    start: float
    points: Array
    """Points of the forearm and the hand along the move (N x 3), in the map frame."""
    times: tuple[float, ...]
    """When each point is reached, in seconds after the start."""
    expected: tuple[Box, ...]
    """What the move was planned round. Depth inside these boxes is no surprise."""
    clutter: Array
    """Nor is depth in the voxels with these middles."""
    load_radius: float
    """How far the load reaches from the TCP."""
