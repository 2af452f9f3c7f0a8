"""``ensue perceive``: run a segmenter on recorded frames, and draw what it finds."""

import argparse
from collections.abc import Iterator
from pathlib import Path

from ensue.cli.common import Outcome, Report, run_folder, save_picture, say
from ensue.model.domain import load_domain
from ensue.model.files import InputError
from ensue.perception import stills
from ensue.perception.annotation import annotate
from ensue.perception.frames import Frame, Segment
from ensue.perception.segmenters import Segmenter, Setup, make_segmenter, offer
from ensue.perception.shapes import measure
from ensue.state import geometry
from ensue.state.belief import UNKNOWN


def recorded(sources: list[Path], options: argparse.Namespace, boxes: bool = False) -> list[Frame]:
    """Frames from one bag, or with ``--intrinsics`` from colour and depth files in turn.

    With ``boxes``, a detector's topic is read from the bag too.
    """
    if options.intrinsics is None:
        if len(sources) > 1 or sources[0].suffix.lower() in (".png", ".jpg", ".jpeg"):
            raise InputError("give one bag, or else COLOUR DEPTH --intrinsics FX,FY,CX,CY")
        from ensue.ros.bag import read_bag

        topics = {"detections": options.detections} if boxes else {}
        return read_bag(
            sources[0], options.frames, depth=options.depth, color=options.color, **topics
        )
    if len(sources) % 2:
        raise InputError("--intrinsics: give the pictures in pairs, each colour before its depth")
    pairs = zip(sources[::2], sources[1::2], strict=True)
    return [stills.read_pair(*pair, options.intrinsics) for pair in pairs]


def _objects(segmenter: Segmenter, frame: Frame) -> Iterator[tuple[Segment, Report]]:
    frame = frame.cleaned()
    for segment in segmenter.segment(frame):
        if found := segment.found or measure(segment, frame.view, frame.noise or 0.0):
            centre = geometry.apply(geometry.invert(frame.view.pose), found.shape.centre)
            yield (
                segment,
                {
                    "kind": segment.kind,
                    "part": segment.part or None,
                    "score": None if segment.kind == UNKNOWN else round(segment.score, 2),
                    "position": centre.round(4).tolist(),
                    "size": [round(side, 4) for side in found.shape.box.size],
                    "whole": bool(found.whole),
                },
            )


def _line(number: int, name: str, found: Report) -> str:
    size = " x ".join(f"{1000 * side:.0f}" for side in found["size"])
    position = ", ".join(f"{each:.3f}" for each in found["position"])
    score = "" if found["score"] is None else f" ({found['score']:.2f})"
    hidden = "" if found["whole"] else ", partly hidden"
    return f"{number:3} {name}{score}: {size} mm at ({position}) m{hidden}"


def main(options: argparse.Namespace) -> Outcome:
    reads, domain = offer(options.segmenter).reads, load_domain(options.domain)
    if reads == "labels":
        raise InputError("--segmenter: labels needs a simulator; try exemplar")
    if reads == "detections" and options.intrinsics:
        raise InputError("--segmenter: detections needs a bag with the detector's topic in it")
    frames = recorded(options.sources, options, boxes=reads == "detections")
    frames = [stills.on_table(frame, options.depth_factor) for frame in frames]
    segmenter = make_segmenter(options.segmenter, Setup(domain))
    folder, reports = run_folder(options, "perceive"), []
    for index, frame in enumerate(frames, start=1):
        objects = dict(_objects(segmenter, frame))
        captions = [(each, f"{n} {each.name}") for n, each in enumerate(objects, start=1)]
        path = save_picture(annotate(frame, captions), folder / f"{index}.png")
        say(f"{path}: {len(objects)} found in {frame.camera}", "bold")
        for number, (segment, found) in enumerate(objects.items(), start=1):
            say(_line(number, segment.name, found))
        reports.append({"stamp": frame.stamp, "picture": str(path), "objects": [*objects.values()]})
    return True, {"frames": reports}
