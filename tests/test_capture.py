"""Site files made from depth, the commands round them, and what they leave of the user's text."""

import codecs
import json

import numpy as np
import pytest
import yaml
from helpers import ensue, ensue_json
from PIL import Image

from ensue.bench.in_gazebo import live_graph
from ensue.bench.in_mujoco import Simulation, run_trial
from ensue.bench.trial import Trial
from ensue.cli import capture as command
from ensue.cli.main import parser
from ensue.cli.site import main as site_command
from ensue.model import files
from ensue.model.amend import amend
from ensue.model.files import InputError
from ensue.model.floor import FREE, OCCUPIED, load_floor
from ensue.model.site import load_site, on_floor
from ensue.motion.collisions import CollisionScene
from ensue.ros import graph
from ensue.ros.snapshot import Snapshot
from ensue.state.belief import Body
from ensue.state.geometry import View

KITCHEN = files.locate("site", "kitchen").read_text()
COUNTER, CUPBOARD = [0, 0, 0], [0, 0.16, 90]
OBJECTS = "a mug table", "b mug box_lid", "s spam table"


def run(*args):
    """A site command in this process."""
    options = parser().parse_args(["site", *map(str, args)])
    return site_command(options)


@pytest.fixture
def kitchen_from(tmp_path):
    def write(start):
        (path := tmp_path / "layout.yaml").write_text(
            KITCHEN.replace("[-0.7, -0.8, 38]", str(start))
        )
        return str(path)

    return write


@pytest.fixture
def capture(scene_file, tmp_path, monkeypatch):
    """Runs the command on ``home.yaml``, with noisy depth from MuJoCo in place of the topics."""

    def look(layout, robot="mobile_panda", noise=0.003, **frames):
        with Simulation(Trial(scene_file(*OBJECTS, layout=layout, robot=robot))) as simulation:
            world, model = simulation.world, simulation.scene.robot
            world.advance(0.2)
            arm, joints = CollisionScene(model), world.joints()[: len(model.joints)]
            views = {}
            for name, camera in model.cameras.items():
                depth = world.capture(name).depth
                depth += np.random.default_rng(0).normal(0, noise, depth.shape)
                views[name] = View(arm.pose(joints, camera.frame), camera.intrinsics, depth)
        body = Body(0.2, np.eye(4), arm.pose(joints), joints, model.gripper.gap)
        frames = {"base": simulation.scene.start, "odometry": np.eye(4)} | frames
        monkeypatch.setattr(
            command, "take_snapshot", lambda *_: Snapshot(body, views, {}, **frames)
        )
        return run("capture", "--robot", robot, "--site", tmp_path / "home.yaml")

    return look


def assert_box_is_true(site, truth):
    found, true = site.regions["box"], truth.regions["box"]
    assert found.hinge() == pytest.approx(true.hinge(), abs=0.008)
    assert found.container.inside == pytest.approx(true.container.inside, abs=0.006)
    assert found.container.handle_offset == pytest.approx(true.container.handle_offset, abs=0.005)
    assert site.regions["box_lid"].lid_of == "box"


@pytest.mark.parametrize("robot", ["mobile_panda", "ur5"])
def test_a_captured_site_is_enough_for_a_task(capture, kitchen_from, scene_file, tmp_path, robot):
    layout = "workcell" if robot == "ur5" else kitchen_from(COUNTER)
    assert capture(layout, robot)[0]
    site = load_site(path := tmp_path / "home.yaml")
    assert_box_is_true(site, load_site(layout))
    assert site.regions["table"].properties == ("spare",)
    expect = {"a": "box", "b": "box"}
    scene = scene_file(*OBJECTS, layout=layout, robot=robot, site=str(path), expect=expect)
    record = run_trial(Trial(scene, request="put the mugs in the box"))
    assert (record.result.success, record.truth.success) == (True, True), record.result


def test_a_second_place_adds_a_shelf_and_a_second_look_nothing(capture, kitchen_from, tmp_path):
    path = tmp_path / "home.yaml"
    capture(kitchen_from(COUNTER), noise=0)
    path.write_text("# Ours.\n" + path.read_text().replace("box", "bin"))
    _, report = capture(kitchen_from(CUPBOARD))
    site, text = load_site(path), path.read_text()
    shelf = site.regions["shelf"]
    assert (shelf.from_side, shelf.rows, shelf.properties) == (True, (6,), ())
    assert shelf.centre == pytest.approx((0, 1.005, 0.78), abs=0.01)
    assert site.stations[shelf.station] == pytest.approx(CUPBOARD, abs=0.01)
    assert len(site.fixtures[site.bearers["shelf"]]) == 4, "its base, two sides and its top"
    assert list(site.containers) == ["bin"]
    assert Image.open(report["picture"]).width > 640
    assert not any(capture(kitchen_from(COUNTER))[1]["added"].values())
    assert path.read_text() == text


def test_a_corner_of_a_cupboard_is_left_out_with_its_side(capture, kitchen_from):
    capture("kitchen")
    _, report = capture(kitchen_from([-0.05, 0.05, 12]))
    assert [*report["added"]["furniture"], *report["added"]["regions"]] == ["table"]
    assert any(note.startswith("left out") for note in report["notes"])


def test_what_is_new_fits_a_file_that_is_off(capture, kitchen_from, tmp_path, kitchen):
    (path := tmp_path / "home.yaml").write_text(KITCHEN.partition("  box:\n")[0])
    _, report = capture(kitchen_from(COUNTER), base=on_floor((0.06, -0.08, 4)))
    assert [*report["added"]["furniture"], *report["added"]["regions"]] == ["box", "box_lid"]
    assert_box_is_true(load_site(path), kitchen)
    assert "counter is 0.10 m from where the file has it" in report["notes"][0]


def test_without_a_map_frame_a_base_that_has_moved_is_refused(capture, tmp_path):
    (path := tmp_path / "home.yaml").write_text(KITCHEN)
    done, report = capture("kitchen", base=None, odometry=on_floor((0.5, 0, 0)))
    assert (done, path.read_text()) == (False, KITCHEN)
    assert "start localisation" in report["error"]


@pytest.mark.parametrize("name", ["Kitchen", files.locate("site", "grill")], ids=["name", "path"])
def test_a_built_in_site_is_never_written_to(name):
    with pytest.raises(InputError, match="built in"):
        run("capture", "--robot", "ur5", "--site", name)


@pytest.mark.live
def test_the_command_captures_from_the_drivers_alone(kitchen_from, scene_file, tmp_path, kitchen):
    scene, path = scene_file(*OBJECTS, layout=kitchen_from(COUNTER)), tmp_path / "home.yaml"
    with live_graph(graph.simulation(scene, tmp_path, speed=1.0)[:1], tmp_path) as live:
        assert live.wait(lambda: live.client.node.count_publishers("joint_states"), 60)
        status, report = ensue_json("site", "capture", "--robot", "mobile_panda", "--site", path)
    assert status == 0, report
    assert "no transform from map to base" in report["notes"][0]
    assert_box_is_true(load_site(path), kitchen)
    red, _, blue = Image.open(report["picture"]).getpixel((700, 420))
    assert red > blue, "the counter is shown in its own colour"


ADDITIONS = {
    "stations": {"no": [1.0, 2.0, 90.0]},
    "furniture": {"stool": {"centre": [3.0, 3.0, 0.2], "size": [0.3, 0.3, 0.4]}},
    "regions": {"stool": {"centre": [3.0, 3.0, 0.4], "size": [0.2, 0.2], "station": "no"}},
}
MESSY = {
    "as shipped": KITCHEN.encode(),
    "windows": codecs.BOM_UTF8 + KITCHEN.replace("\n", "\r\n").encode(),
    "utf-16": ("# Küche\n" + KITCHEN).encode("utf-16"),
    "no last newline": KITCHEN.rstrip().encode() + b"  # 20 \xc2\xb0C",
    "deep indents": KITCHEN.replace("  ", "     ").replace("regions:", "Regions :").encode(),
    "document marks": f"---\n{KITCHEN}    # Later.\n\n# End.\n...\n".encode(),
    "json": json.dumps(yaml.safe_load(KITCHEN), indent=1).encode(),
    "blank sections": b"domain: kitchen\nstations:  # None yet.\nregions: {}\nfurniture:",
    "flow": b"domain: kitchen\nstations: {a: [0, 0, 0],  # Door.\n  }\n",
    "no sections": b"  domain: >-\n    kitchen\n",
}


@pytest.mark.parametrize("form", MESSY)
def test_every_byte_of_the_users_text_is_kept_in_order(tmp_path, form):
    (real := tmp_path / "real.yaml").write_bytes(MESSY[form])
    real.chmod(0o640)
    (path := tmp_path / "link.yaml").symlink_to(real)
    before = load_site(path)
    amend(path, ADDITIONS)
    after, rest = load_site(path), iter(real.read_bytes())
    assert all(byte in rest for byte in MESSY[form])
    assert list(after.regions.items())[:-1] == list(before.regions.items())
    assert after.stations == before.stations | {"no": (1, 2, 90)}
    assert after.bearers["stool"] == "stool"
    assert (real.stat().st_mode & 0o777, len([*tmp_path.iterdir()])) == (0o640, 2)


@pytest.mark.parametrize(
    ("text", "additions"),
    [
        (KITCHEN, {"regions": ADDITIONS["regions"]}),
        (KITCHEN, {"stations": {"counter": [1, 1, 1]}}),
        ("domain: kitchen\nfurniture: &all {}\nkeep_out: *all\n", ADDITIONS),
        ("domain: kitchen\nkeep_out: &all {}\nfurniture: *all\n", ADDITIONS),
    ],
    ids=["invalid", "repeated", "anchored", "alias"],
)
def test_an_addition_that_would_spoil_the_file_leaves_it_alone(tmp_path, text, additions):
    (path := tmp_path / "home.yaml").write_text(text)
    with pytest.raises(InputError, match=r"home\.yaml: unchanged"):
        amend(path, additions)
    assert (path.read_text(), [*tmp_path.iterdir()]) == (text, [path])


def test_check_works_stations_out_and_names_what_is_out_of_reach(tmp_path):
    text = KITCHEN.replace("    station: cupboard\n", "").replace("[0, 0.16, 90]", "[0, 0.8, 90]")
    text += "  far: {centre: [-3, 0, 0.7], size: [0.2, 0.2], station: counter}\n"
    (path := tmp_path / "home.yaml").write_text(text)
    done, report = run("check", "--robot", "mobile_panda", "--site", path)
    fits = {name: each["fits"] for name, each in report["stations"].items()}
    assert (done, fits) == (False, {"counter": True, "cupboard": False, "at_cupboard": True})
    assert [name for name, each in report["regions"].items() if not each["reach"]] == ["far"]
    assert "move the station counter" in report["advice"][-1]
    assert ensue("site", "check", "--robot", "ur5", "--site", "workcell").returncode == 0


def test_map_draws_furniture_or_zones_and_spares_the_sites_own_files(tmp_path):
    zone = "keep_out: {rug: {centre: [-1, 0, 0.1], size: [0.4, 0.4, 0.2]}}\n"
    (path := tmp_path / "home.yaml").write_text(KITCHEN + zone)
    run("map", "--site", path, tmp_path / "map.yaml")
    path.write_text(f"{KITCHEN}{zone}map: map.yaml\n")
    run("map", "--site", path, tmp_path / "mask.yaml", "--keep-out")
    for name, cells in (("map", [OCCUPIED, FREE]), ("mask", [FREE, OCCUPIED])):
        floor = load_floor(tmp_path / f"{name}.yaml")
        assert list(floor.cells[*floor.cell_of(np.array([[0.75, 0], [-1, 0]])).T]) == cells
    for name in ("map.yaml", "map.yml", "home.yaml"):
        with pytest.raises(InputError, match="would overwrite"):
            run("map", "--site", path, tmp_path / name, "--keep-out")
