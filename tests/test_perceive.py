"""``ensue perceive`` and ``ensue enroll``, on files and bags as users have them."""

import contextlib
import importlib
import struct
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from PIL import Image
from recordings import (
    LEFT,
    LENS,
    RIGHT,
    compressed,
    drawn,
    frame_of,
    image,
    info,
    millimetres,
    mount,
    write_bag,
    write_pair,
)

from ensue.bench.in_mujoco import Simulation
from ensue.bench.shapes import SHAPES
from ensue.bench.trial import Trial
from ensue.cli.main import parser
from ensue.language.lexicon import Lexicon
from ensue.model.files import InputError
from ensue.model.site import load_site
from ensue.perception.clusters import Clusterer
from ensue.perception.examples import enrolled
from ensue.perception.frames import Frame, Picture
from ensue.perception.stills import on_table
from ensue.ros.bag import read_bag
from ensue.state import geometry
from ensue.state.geometry import View

COLOURS, DEPTH = drawn(LEFT, RIGHT)
INTRINSICS = "--intrinsics", ",".join(map(str, LENS))
D, C, INFO = "/cam/depth/image_raw", "/cam/color/image_raw", "/cam/depth/camera_info"
TOPICS = {D: image(millimetres(DEPTH), "16UC1"), C: image(COLOURS, "rgb8"), INFO: info()}


@pytest.fixture(autouse=True)
def own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("ENSUE_EXAMPLES", str(tmp_path / "examples"))


def run(*args):
    """In this process, so that the model is loaded once."""
    options = parser().parse_args(list(map(str, args)))
    return importlib.import_module(f"ensue.cli.{options.command}").main(options)[1]


def assert_both_blocks(frame):
    left, right = sorted(frame["objects"], key=lambda each: each["position"])
    assert left["position"] == pytest.approx([-0.055, 0, 0.575], abs=0.003)
    assert right["size"] == pytest.approx([0.055, 0.055, 0.05], abs=0.003)
    assert left["kind"] == right["kind"] == "unknown"
    assert len(Image.open(frame["picture"]).getcolors(10**6)) > 20


def test_a_pair_of_pictures_is_measured_with_a_calibration_file(tmp_path):
    (tmp_path / "ost.yaml").write_text(
        "image_width: 320\ncamera_matrix: {rows: 3, data: [400, 0, 159, 0, 400, 119, 0, 0, 1]}"
    )
    pair = write_pair(tmp_path / "a", COLOURS, 5 * DEPTH)
    (frame,) = run("perceive", *pair, "--intrinsics", "ost.yaml", "--depth-factor", 0.2)["frames"]
    assert_both_blocks(frame)


INVERSE = np.round(2e4 / DEPTH + 100).astype(np.uint16), "32FC1; compressedDepth png"


@pytest.mark.parametrize(
    ("storage", "changes"),
    [
        ("SQLITE3", {}),
        ("MCAP", {D: image(DEPTH, "32FC1"), "/cam/infra/image_raw": image(COLOURS, "rgb8")}),
        ("MCAP", {D: compressed(millimetres(DEPTH), "16UC1; compressedDepth png", bytes(12))}),
        ("MCAP", {D: compressed(*INVERSE, struct.pack("<iff", 0, 2e4, 100))}),
        ("MCAP", {C: compressed(COLOURS, "png")}),
    ],
)
def test_a_bag_is_read_with_no_topic_named(tmp_path, storage, changes):
    frames = run("perceive", write_bag(tmp_path / "bag", TOPICS | changes, storage), "--frames", 2)
    assert [each["stamp"] for each in frames["frames"]] == [1, 2]
    assert_both_blocks(frames["frames"][1])


def test_a_colour_camera_of_its_own_is_placed_by_tf(tmp_path):
    own = {C: image(COLOURS, "rgb8", "colour"), "/cam/color/camera_info": info("colour")}
    bag = write_bag(tmp_path / "bag", TOPICS | own | {"/tf_static": mount(0.05)})
    (frame,) = read_bag(bag, 1, depth=None, color=None)
    assert frame.picture.project(np.array([0.05, 0, 1])) == pytest.approx([59.5, 79.5])


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({INFO: None}, "no camera_info for /cam/depth/image_raw"),
        ({C: None}, "no color topic"),
        ({D: image(COLOURS[..., 0], "mono8")}, "not 'mono8'"),
        ({C: image(COLOURS, "nv24")}, "'nv24'"),
        ({D: image(1000 * DEPTH, "32FC1")}, "median depth is 600 m.*--depth-factor"),
        ({D: image(0 * DEPTH, "32FC1")}, "no pixel has a valid depth"),
        ({D: image(millimetres(DEPTH), "32FC1")}, "cannot have 38400 bytes"),
        ({C: image(COLOURS, "rgb8", "colour")}, "record /tf_static"),
        ({"/wrist/depth/image_raw": TOPICS[D]}, "choose one of .* with --depth"),
    ],
)
def test_a_bad_bag_is_refused_with_the_cause(tmp_path, changes, cause):
    with pytest.raises(InputError, match=cause):
        run("perceive", write_bag(tmp_path / "bag", TOPICS | changes))


@pytest.mark.parametrize("storage", ["SQLITE3", "MCAP"])
def test_a_bag_that_was_cut_off_is_said_to_be(tmp_path, storage):
    (file,) = write_bag(tmp_path / "bag", TOPICS, storage).glob("bag*")
    file.write_bytes(file.read_bytes()[:100_000])
    with pytest.raises(InputError, match="cut off"):
        run("perceive", tmp_path / "bag")


def test_bad_pictures_are_refused_with_the_cause(tmp_path):
    colour, depth = write_pair(tmp_path / "a", COLOURS, DEPTH)
    _, square = write_pair(tmp_path / "b", COLOURS, DEPTH[:, :120])
    for args, cause in (
        ((depth, colour, *INTRINSICS), "looks like depth"),
        ((colour, colour, *INTRINSICS), "one channel of 16 or 32 bits"),
        ((colour, square, *INTRINSICS), "must be registered"),
        ((colour, "absent.png", *INTRINSICS), "No such file"),
        ((colour, depth), "--intrinsics"),
        ((colour, depth, "--intrinsics", "200,79,200,59"), "check their order"),
    ):
        with pytest.raises(InputError, match=cause):
            run("perceive", *args)


def test_a_bent_table_over_a_larger_floor_shows_its_objects_alone():
    rows, columns = np.indices(DEPTH.shape)
    depth = DEPTH - 0.016 * ((columns - 80) / 55) ** 4 * (columns > 80)
    depth[(np.abs(rows - 60) > 38) | (np.abs(columns - 80) > 55)] = 1.3
    view, picture = View(np.eye(4), LENS, depth.astype("f")), Picture(0, np.eye(4), LENS, COLOURS)
    found = Clusterer().clusters(on_table(Frame(0.0, "camera", view, picture=picture)))
    assert [each.size[2] for each in found] == pytest.approx([0.05, 0.05], abs=0.005)


@pytest.mark.parametrize(("inside", "count"), [(np.s_[52:68, 89:92], 1), (np.s_[54:66, 78:90], 2)])
def test_a_wall_that_shows_apart_belongs_to_its_cup_and_a_solid_thing_does_not(inside, count):
    walls = np.s_[44:47, 64:94], np.s_[73:76, 64:94], np.s_[44:76, 64:67]
    assert len(Clusterer().clusters(frame_of(*walls, inside))) == count


@pytest.fixture
def photograph(tmp_path, site_file, scene_file):
    """Writes the colour and the depth of a simulated shape, which nothing has enrolled."""
    layout = site_file("shapes", lambda site: site.update(domain=str(SHAPES)))
    scene = scene_file("cone cone table", "flask flask table", layout=layout)
    with contextlib.ExitStack() as stack:
        world = stack.enter_context(Simulation(Trial(scene))).world

        def take(name, azimuth):
            world.teleport(name, where := geometry.pose(-6, 3 * len(name)))
            view, colours = world.photograph(where[:3, 3], azimuth, 55, 0.5)
            pair = write_pair(tmp_path / f"{name}{azimuth}", colours, view.depth)
            return pair, ("--intrinsics", ",".join(map(str, view.intrinsics)))

        yield take


@pytest.mark.parametrize("with_depth", [False, True])
def test_an_enrolled_kind_is_recognised_and_can_be_asked_for(photograph, with_depth):
    def kinds(name):
        pair, lens = photograph(name, 50)
        return [each["kind"] for each in run("perceive", *pair, *lens)["frames"][0]["objects"]]

    assert kinds("cone") == ["unknown"]
    pairs, lenses = zip(*(photograph("cone", turn) for turn in range(0, 360, 72)), strict=True)
    sources = [*np.ravel(pairs), *lenses[0]] if with_depth else [colour for colour, _ in pairs]
    assert run("enroll", "Pipe Joint", *sources)["views"] == 5
    assert (kinds("cone"), kinds("flask")) == (["pipe_joint"], ["unknown"])
    (token,) = Lexicon(load_site("kitchen")).tokens("pipe joints")
    assert (token.role, token.meaning) == ("thing", "pipe_joint")


def test_nothing_enrolled_is_lost_by_a_bad_input(tmp_path):
    good, _ = write_pair(tmp_path / "good", *drawn(LEFT))
    empty, flat = write_pair(tmp_path / "empty", *drawn())
    two, _ = write_pair(tmp_path / "two", COLOURS, DEPTH)
    (cut := tmp_path / "cut.png").write_bytes(good.read_bytes()[:150])
    run("enroll", "brick", good)
    (stored,) = (tmp_path / "examples").glob("[!.]*")
    before = stored.read_bytes()
    for args, cause in (
        (("brick", good, cut), "cut.png"),
        (("brick", good, empty), "no object stands out"),
        (("brick", two), "several things"),
        (("brick", empty, flat, *INTRINSICS), "no object stands on a surface"),
        (("brick",), "give one of"),
        (("brick", "--simulated"), "parts"),
        (("cups", good), "a word for the kind mug"),
        (("all", good), "means something else"),
        (("../brick", good), "letters, digits and spaces"),
    ):
        with pytest.raises(InputError, match=cause):
            run("enroll", *args, "--replace")
    assert [each.read_bytes() for each in stored.parent.glob("[!.]*")] == [before]


def test_enrolments_at_one_time_keep_each_other_s_views(tmp_path):
    good, _ = write_pair(tmp_path / "good", *drawn(LEFT))
    run("enroll", "brick", good)
    with ThreadPoolExecutor(6) as pool:
        list(pool.map(lambda _: run("enroll", "brick", good), range(6)))
    assert len(enrolled(["brick"])["brick"].features) == 7
