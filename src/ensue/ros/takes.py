"""Demonstrations from paths: rosbag2s, folders of them, and LeRobot data sets. No ROS is needed."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path

from ensue.learning.take import Take
from ensue.model.files import InputError
from ensue.model.robot import Robot
from ensue.model.site import Site
from ensue.perception.segmenters import offer
from ensue.ros.graph import ON_HARDWARE
from ensue.ros.take_reader import has_labels, read_take

MOST = 100
_STORAGE = (".mcap", ".db3", ".bag")


def _is_data_set(path: Path) -> bool:
    return (path / "meta" / "info.json").is_file()


def _is_bag(path: Path) -> bool:
    """Or what is left of one. A recorder that is cut off leaves no metadata beside its file."""
    if not path.is_dir():
        return path.suffix in _STORAGE or path.name == "metadata.yaml"
    stored = [each for each in path.iterdir() if each.suffix in _STORAGE]
    own = [each for each in stored if path.name in (each.stem, each.stem.rpartition("_")[0])]
    return (path / "metadata.yaml").exists() or (len(stored) == 1 and bool(own))


def _sources(paths: Sequence[Path]) -> list[Path]:
    """Each bag and data set once, however often it is named."""
    found: dict[Path, Path] = {}
    for path in (each.parent if each.name == "metadata.yaml" else each for each in paths):
        try:
            path.stat()
            inside = [path]
            if path.is_dir() and not (_is_bag(path) or _is_data_set(path)):
                inside = sorted(each for each in path.iterdir() if not each.name.startswith("."))
            inside = [each for each in inside if _is_data_set(each) or _is_bag(each)]
        except OSError as error:
            raise InputError(f"{error.filename}: {error.strerror}") from None
        if not inside:
            raise InputError(f"{path}: not a rosbag2, a folder of them, or a LeRobot data set")
        for each in inside:
            found.setdefault(each.resolve(), each)
    return list(found.values())


def _readers(source: Path, robot: Robot, site: Site, reads: str) -> Iterator[Callable[[], Take]]:
    if _is_data_set(source):
        from ensue.learning.data_sets import DataSet

        yield from DataSet(source, robot, site, reads).episodes()
    else:
        yield partial(read_take, source, robot, site, reads)


def usual_segmenter(paths: Sequence[Path], robot: Robot) -> str:
    """``labels`` if the bags have a simulator's label images, and else that for hardware."""
    answers = []
    for source in _sources(paths)[:MOST]:
        try:
            answers.append(not _is_data_set(source) and has_labels(source, robot))
        except InputError:
            continue  # Reading it will say what is wrong.
    return "labels" if answers and all(answers) else ON_HARDWARE


def read_takes(
    paths: Sequence[Path],
    robot: Robot,
    site: Site,
    segmenter: str,
    set_aside: Callable[[str], None] | None = None,
) -> list[Take]:
    """One for each bag and each episode, with the images that a segmenter reads.

    A take that is of no use raises an ``InputError`` that names it and the cause. With
    ``set_aside``, that is given the message instead, unless no take at all is left.
    """
    reads, readers = offer(segmenter).reads, []
    for source in _sources(paths):
        for reader in _readers(source, robot, site, reads):
            readers.append(reader)
            if len(readers) > MOST:
                raise InputError(f"{source}: at most {MOST} demonstrations can be read at once")
    takes, refusals = [], []
    for reader in readers:
        try:
            takes.append(reader())
        except InputError as error:
            if not set_aside:
                raise
            refusals.append(error)
    if refusals and not takes:
        raise refusals[0]
    if set_aside:
        for refusal in refusals:
            set_aside(str(refusal))
    return takes
