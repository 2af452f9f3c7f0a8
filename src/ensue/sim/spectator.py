"""The camera that films a run for its animation."""

from pathlib import Path

from PIL import Image

FOV = 0.95
"""Horizontal, in radians."""
SIZE = (640, 480)
RATE = 2.5
"""Frames for each simulated second."""


def save(picture: Image.Image, folder: Path, time: float) -> None:
    picture.save(folder / f"{time:010.3f}.png", compress_level=1)


def frames(folder: Path) -> list[tuple[float, Path]]:
    """The saved frames with their simulated times, in order."""
    return [(float(path.stem), path) for path in sorted(folder.glob("*.png"))]
