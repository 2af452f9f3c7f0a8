"""Rooms as they really are: not quite as filed, with things in them that no file mentions."""

import math

import numpy as np
import pytest
import shapely
from helpers import events
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from ensue.bench.in_mujoco import Simulation, run_trial
from ensue.bench.trial import Trial
from ensue.model.files import InputError
from ensue.model.floor import FREE, OCCUPIED, UNKNOWN, load_floor
from ensue.model.site import load_site
from ensue.motion.collisions import CollisionScene
from ensue.motion.routes import Router
from ensue.motion.stations import reach, settle
from ensue.state import geometry
from ensue.state.calls import Fault
from ensue.state.events import Kind
from ensue.state.task import ErrorCode

REQUEST = "put the mugs in the box"
OBJECTS = "a mug table", "b mug cupboard"
EXPECT = {"a": "box", "b": "box"}


def displace(site, heading, turn, about, only=None):
    """Put the file off by 10 cm along a heading, and by so many degrees about a point."""
    x, y = about
    move = geometry.pose(x + 0.1 * math.cos(heading), y + 0.1 * math.sin(heading))
    move = move @ geometry.pose(yaw=math.radians(turn)) @ geometry.pose(-x, -y)
    for name, entry in (*site["furniture"].items(), *site["regions"].items()):
        if only is None or name in only:
            entry["centre"] = geometry.apply(move, entry["centre"]).tolist()
            entry["yaw"] = entry.get("yaw", 0) + turn
    for name, (x, y, yaw) in site["stations"].items() if only is None else ():
        site["stations"][name] = [*geometry.apply(move, (x, y)).tolist(), yaw + turn]


@pytest.fixture
def true_map(kitchen, tmp_path):
    kitchen.floor(0.32, 0.025).save(tmp_path / "map.yaml")
    return {"map": "map.yaml"}


def succeeds(path, seed=0):
    record = run_trial(Trial(path, seed))
    assert (record.result.success, record.truth.success) == (True, True), record.result.message
    return record


@pytest.mark.parametrize(("heading", "turn"), [(0.6, 5), (3.6, -5)])
def test_a_file_that_is_off_by_10_cm_and_5_degrees_from_the_map(
    scene_file, site_file, true_map, heading, turn
):
    told = site_file("off", lambda s: (s.update(true_map), displace(s, heading, turn, (0.5, 0.5))))
    record = succeeds(scene_file(*OBJECTS, site=told, request=REQUEST, expect=EXPECT))
    assert not events(record, Kind.FAILURE)


@pytest.mark.parametrize(("heading", "turn"), [(-1.3, 5), (0.9, -5), (2.4, 5)])
def test_a_box_is_found_where_it_stands(scene_file, site_file, kitchen, heading, turn):
    told = site_file("off", lambda s: displace(s, heading, turn, (0.66, 0.33), ("box", "box_lid")))
    with Simulation(Trial(scene_file("a mug box_lid", site=told))) as simulation:
        assert simulation.run("put the mug in the box").truth.at == {"a": "box"}
        found = simulation.scene.site.shifted(simulation.agent.belief.shifts)
    distance, angle = geometry.separation(found.regions["box"].frame, kitchen.regions["box"].frame)
    assert distance < 0.01
    assert angle < math.radians(1)


def test_a_counter_that_is_filed_too_low_is_raised(scene_file, site_file):
    def lower(site):
        for entry in (site["furniture"]["counter"], *list(site["regions"].values())[:3]):
            entry["centre"][2] -= 0.08

    succeeds(
        scene_file(
            "a mug table", site=site_file("low", lower), request=REQUEST, expect={"a": "box"}
        )
    )


def test_a_file_that_is_right_is_left_as_it_is(scene_file):
    with Simulation(Trial(scene_file("a mug table", "s sugar box_lid"))) as simulation:
        assert simulation.run(REQUEST).result.success
        belief = simulation.agent.belief
    assert (belief.shifts, len(belief.clutter)) == ((), 0)


VASE = {"centre": [0.68, 0.075, 0.92], "size": [0.3, 0.03, 0.4]}


@pytest.mark.parametrize("key", ["furniture", "keep_out"])
def test_the_arm_keeps_off_what_it_does_not_recognise_and_out_of_a_zone(
    scene_file, site_file, robot, key
):
    def lid_off(site):
        del site["regions"]["box"]["container"], site["regions"]["box_lid"]
        site["regions"]["box"]["centre"] = [0.66, 0.38, 0.72]

    plain = site_file("plain", lid_off)
    walled = site_file("walled", lambda s: (lid_off(s), s.setdefault(key, {}).update(vase=VASE)))
    told = plain if key == "furniture" else walled
    path = scene_file("a mug table", layout=walled, site=told)
    truth = CollisionScene(robot)
    vase = geometry.Box(geometry.pose(*VASE["centre"]), VASE["size"])
    with Simulation(Trial(path)) as simulation:
        run, world = simulation.begin(REQUEST), simulation.world
        while not run.result:
            simulation.step()
            truth.arrange(world._pose(robot.root), 0.08, [vase])
            assert truth.is_free(world.joints()[:7])
        assert run.result.success, run.result.message
        assert simulation.referee.verdict().at == {"a": "box"}


@pytest.mark.parametrize(("force", "fault"), [(20, Fault.SLIPPED), (100, Fault.RESISTED)])
def test_a_jammed_lid_is_let_go_of_and_named(scene_file, robot_file, robot, force, fault):
    """A gentle grip gives way by itself. With a firm one, it is the arm that has to."""
    path = scene_file(jammed=["box"], robot=robot_file(gripper={"force": force}))
    with Simulation(Trial(path)) as simulation:
        run, world, log, efforts = simulation.begin("open the box"), simulation.world, [], []
        while not run.result:
            log += simulation.step()
            efforts.append(np.abs(world.efforts()) / robot.limits("effort"))
        assert world.joints()[7] > 0.02, "the fingers are open"
    failures = [event for event in log if event.kind is Kind.FAILURE]
    assert run.result.error_code is ErrorCode.EXECUTION_FAILED
    assert fault in [event.code for event in failures]
    assert "the lid of box does not give" in failures[0].message
    straining = np.max(efforts, axis=1) > robot.arm.contact_effort
    assert straining.sum() * 0.04 < 0.3 * len(failures), "seconds at the limit"


def test_regions_without_a_station_get_one_from_which_the_arm_reaches(scene_file, site_file, robot):
    def forget(site):
        del site["stations"]
        for region in site["regions"].values():
            del region["station"]

    told = site_file("bare", forget)
    assert min(reach(settle(load_site(told), robot), robot).values()) == 1
    succeeds(scene_file(*OBJECTS, site=told, request=REQUEST, expect=EXPECT))


def test_a_region_that_the_arm_reaches_from_nowhere_is_refused(site_file, robot):
    high = {"attic": {"centre": [0.7, 0, 2.6], "size": [0.2, 0.2]}}
    with pytest.raises(InputError, match=r"regions\.attic: the arm reaches it from nowhere"):
        settle(load_site(site_file("high", lambda site: site["regions"].update(high))), robot)


def test_a_fixed_ur5_clears_its_bench():
    record = succeeds("ur5", seed=3)
    assert "navigate" not in [action["tool"] for action in record.actions]


@settings(max_examples=12)
@given(st.integers(0, 10**6))
def test_a_route_through_the_apartment_keeps_the_base_clear(robot, seed):
    site, router, rng = load_site("apartment"), Router(robot), np.random.default_rng(seed)
    spots = (each for each in rng.uniform(0, (7, 3.6), (200, 2)) if router.room(site, each) > 0)
    start, goal = next(spots), site.station_poses["bedroom"][:2, 3]
    route = router.route(site, start, goal, np.empty((0, 2)))
    line = shapely.get_coordinates(shapely.LineString([start, *route]).segmentize(0.1))
    assert min(router.room(site, point) for point in line) > -0.03
    assert len(route) <= 7


def test_a_map_reads_as_the_map_server_reads_it(tmp_path):
    Image.fromarray(np.array([[0, 205], [254, 254]], np.uint8)).save(tmp_path / "m.png")
    path = tmp_path / "m.yaml"
    path.write_text(
        "image: m.png\nmode: trinary\nresolution: 0.5\norigin: [-1, 2, 0]\nfree_thresh: 0.25"
    )
    floor = load_floor(path)
    at = floor.cell_of(np.array([(-0.8, 2.7), (-0.2, 2.7), (-0.8, 2.2)]))
    assert floor.cells[*at.T].tolist() == [OCCUPIED, UNKNOWN, FREE]
    floor.save(tmp_path / "again.yaml")
    assert np.array_equal(load_floor(tmp_path / "again.yaml").cells, floor.cells)
    (tmp_path / "m.png").write_text("not a picture")
    with pytest.raises(InputError, match=r"m\.yaml: image: cannot identify"):
        load_floor(path)
