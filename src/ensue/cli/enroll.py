"""``ensue enroll``: add example views of a kind, by which ``exemplar`` then knows it."""

import argparse
import sys

from ensue.cli.common import Outcome, run_folder, save_picture, say
from ensue.cli.perceive import recorded
from ensue.language.english import split
from ensue.language.lexicon import Lexicon
from ensue.model.domain import Domain, load_domain
from ensue.model.enrolled import NAME
from ensue.model.files import InputError, fold, unknown
from ensue.model.robot import load_robot
from ensue.model.site import Site
from ensue.perception import appearance, examples, portraits, stills
from ensue.perception.annotation import contact_sheet
from ensue.perception.appearance import Cutout
from ensue.perception.frames import Frame

_BAGS = (".mcap", ".db3", ".bag", ".yaml")


def _kind(given: str, domain: Domain) -> str:
    """A kind of the domain, or a name that would mean nothing else in a request."""
    name = fold(given)
    if name in domain.kinds:
        return name
    if not NAME.fullmatch(name):
        raise InputError(f"{given[:80]!r}: a kind's name is up to 60 letters, digits and spaces")
    taken = Lexicon(Site(domain=domain)).entries.get(split(name))
    if taken and taken.meaning in tuple(domain.kinds):
        raise InputError(f"{given!r} is a word for the kind {taken.meaning}: enroll that")
    if taken or not domain.is_free(name):
        raise InputError(f"{given!r} means something else in a request: choose another name")
    return name


def _live(options: argparse.Namespace) -> list[Cutout]:
    from ensue.ros.viewfinder import viewfinder

    robot = load_robot(options.robot)
    cameras = robot.cameras
    name = fold(options.camera or next(iter(cameras)))
    if name not in cameras:
        raise InputError(f"--camera: {unknown('camera', name, cameras)}")
    asking, cutouts = sys.stdin.isatty() and not options.json, list[Cutout]()
    with viewfinder(robot, name, options.namespace) as take:
        while not cutouts or (asking and len(cutouts) < examples.MAX_VIEWS):
            if asking:
                say(f"View {len(cutouts) + 1}: turn it, and stand it in the middle of the picture.")
                say("Press Enter to take it, or type 'done'.")
                if sys.stdin.readline() != "\n":
                    break
            try:
                cutouts.append(portraits.from_frame(stills.on_table(take(), options.depth_factor)))
            except InputError as error:
                if not asking:
                    raise
                say(str(error), "red")
    return cutouts


def _usable(frames: list[Frame], depth_factor: float, needs_all: bool) -> list[Cutout]:
    """A bag may hold frames in which a hand is in the way, or the object is not yet there."""
    cutouts, refusals = list[Cutout](), list[InputError]()
    for frame in frames:
        try:
            cutouts.append(portraits.from_frame(stills.on_table(frame, depth_factor)))
        except InputError as error:
            refusals.append(error)
    if refusals and (needs_all or len(refusals) > len(cutouts)):
        raise refusals[0]
    if refusals:
        say(f"Left out {len(refusals)} of {len(frames)} frames: {refusals[0]}", "yellow")
    return cutouts


def _cutouts(kind: str, domain: Domain, options: argparse.Namespace) -> list[Cutout]:
    sources = options.sources
    if sum(map(bool, (sources, options.robot, options.simulated))) != 1:
        raise InputError("give one of: pictures, a bag, --robot for its camera, or --simulated")
    if len(sources) > examples.MAX_VIEWS:
        raise InputError(f"a kind may have {examples.MAX_VIEWS} views, not {len(sources)}")
    if options.robot:  # What would refuse the views should do so before they are taken.
        appearance.model()
        examples.enrolled([] if options.replace else [kind])
        return _live(options)
    if options.simulated:
        from ensue.sim.enrolment import photograph

        if kind not in domain.kinds:
            raise InputError(f"--simulated: {unknown('kind', kind, domain.kinds)}")
        return photograph(domain.kinds[kind], domain.kinds)
    if sources[0].is_dir() and not (sources[0] / "metadata.yaml").exists():
        raise InputError(f"{sources[0]}: this folder is no bag; for its pictures, name them all")
    if options.intrinsics or sources[0].is_dir() or sources[0].suffix in _BAGS:
        return _usable(recorded(sources, options), options.depth_factor, bool(options.intrinsics))
    return [portraits.from_picture(stills.open_colour(path), path) for path in sources]


def main(options: argparse.Namespace) -> Outcome:
    """Nothing is stored until every view has been read."""
    domain = load_domain(options.domain)
    kind = _kind(options.kind, domain)
    if not (cutouts := _cutouts(kind, domain, options)):
        raise InputError(f"no view of {kind} was taken")
    sheet = save_picture(contact_sheet(cutouts), run_folder(options, "enroll") / "views.png")
    path = examples.enroll(kind, cutouts, replace=options.replace)
    say(f"Enrolled {len(cutouts)} view{'s' * (len(cutouts) > 1)} of {kind} in {path}", "bold")
    say(f"Check in {sheet} that each shows it alone. A running robot knows it after a restart.")
    return True, {"kind": kind, "views": len(cutouts), "file": str(path), "picture": str(sheet)}
