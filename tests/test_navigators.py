"""The contract of the navigators, in Gazebo. Each test runs on the embedded one, and on Nav2."""

import contextlib

import launching
import numpy as np
import pytest
import yaml
from watching import LONG, Joints

from ensue.bench.in_gazebo import live_graph
from ensue.model import files
from ensue.model.site import load_site
from ensue.ros import graph
from ensue.ros.posture import Posture
from ensue.ros.tool_client import run_tool
from ensue.state import geometry
from ensue.state.calls import Fault, ToolCall

pytestmark = pytest.mark.live

NAV2 = pytest.mark.ros_install("nav2_simple_commander")
CRATE = {"centre": [-2.1, -0.9, 0.3], "size": [0.3, 0.3, 0.6]}
STATIONS = {"far": [-3.4, -0.8, 180], "walled_in": [-1.2, -3.2, 0], "in_the_wall": [1.1, -1, 0]}


def write_room(folder):
    """The kitchen with a closed cell beside it, and a crate that is not on the map."""
    site = yaml.safe_load(files.locate("site", "kitchen").read_text())
    site["stations"] |= STATIONS
    for n, (x, y) in enumerate([(0.8, 0), (-0.8, 0), (0, 0.8), (0, -0.8)]):
        size = [0.1, 1.7, 1.0] if x else [1.7, 0.1, 1.0]
        site["furniture"][f"cell_{n}"] = {"centre": [x - 1.2, y - 3.2, 0.5], "size": size}
    (folder / "site.yaml").write_text(yaml.safe_dump(site))
    load_site(folder / "site.yaml").floor(0.32, 0.04).save(folder / "map.yaml")
    (folder / "site.yaml").write_text(yaml.safe_dump(site | {"map": "map.yaml"}))
    site["furniture"]["crate"] = CRATE
    (folder / "layout.yaml").write_text(yaml.safe_dump(site))
    (folder / "scene.yaml").write_text("{layout: layout.yaml, site: site.yaml}")
    return str(folder / "scene.yaml")


class Base:
    def __init__(self, client, robot):
        self.client, self.posture = client, Posture(client.node, robot)
        self.told, self.track, self.joints = [], [], Joints(client.node, client)
        assert client.wait(lambda: self.posture.body() and self.is_guarded(), LONG)

    def is_guarded(self):
        beats = self.client.pulses.latest
        return {"navigation", "manipulation", "verifier"} <= set(beats) and not beats[
            "verifier"
        ].trouble

    def run(self, *args, name="navigate", cancel=lambda: False, **parameters):
        self.told.clear()

        def watch():
            self.track.append(self.posture.body().base[:2, 3])
            return cancel()

        return run_tool(
            self.client, ToolCall(name, args).having(**parameters), self.told.append, watch
        )

    def stands_still(self):
        return self.joints.come_to_rest(within=1.4)

    def is_at(self, x, y, heading):
        """Loosely, since a station moves with its furniture by as much as AMCL is off."""
        there = geometry.pose(x, y, yaw=np.radians(heading))
        return all(np.less(geometry.separation(self.posture.body().base, there), (0.12, 0.12)))


@pytest.fixture(scope="module", params=["embedded", pytest.param("nav2", marks=NAV2)])
def base(request, tmp_path_factory, robot):
    folder = tmp_path_factory.mktemp(request.param)
    scene = write_room(folder)
    with contextlib.ExitStack() as stack:
        if request.param == "nav2":
            started = launching.simulation(folder, scene=scene, speed=2, arm_planner="embedded")
            client = stack.enter_context(started)
        else:
            live = stack.enter_context(live_graph(graph.simulation(scene, folder), folder))
            live.wait_until_ready()
            client = live.client
        yield Base(client, robot)


def test_it_goes_round_what_the_map_lacks_and_tells_how_far_it_has_to_go(base):
    assert base.run("far").ok
    assert base.is_at(*STATIONS["far"])
    assert np.linalg.norm(np.subtract(base.track, CRATE["centre"][:2]), axis=1).min() > 0.5
    remaining = [float(line.split()[0]) for line in base.told if line.endswith("m to go")]
    assert max(remaining) > 2 > 0.5 > remaining[-1]


def test_a_cancel_stops_it(base):
    start = base.posture.body().base[:2, 3]
    outcome = base.run("table", cancel=lambda: np.linalg.norm(base.track[-1] - start) > 0.5)
    assert outcome.code is Fault.CANCELLED
    assert base.stands_still()


def test_a_timeout_stops_it(base):
    assert base.run("table", timeout=1.5).code is Fault.TIMEOUT
    assert base.stands_still()


@pytest.mark.parametrize(
    ("place", "fault"),
    [("walled_in", Fault.NO_PATH), ("in_the_wall", Fault.NO_PATH), ("attic", Fault.BAD_CALL)],
)
def test_a_place_that_cannot_be_reached_is_a_typed_failure(base, place, fault):
    began = base.joints.now
    assert base.run(place).code is fault
    assert base.joints.now < began + 120
    assert base.stands_still()


def test_a_region_is_reached_closely_enough_to_work_at_and_left_only_when_stowed(base):
    assert base.run("table").ok
    assert base.is_at(0, 0, 0)
    assert base.run("table", name="look", attempt=1.0).ok
    assert "must be stowed" in base.run("cupboard").message
    assert base.stands_still()
