"""What the robot believes, from rendered depth, beside the truth."""

import math

import numpy as np
import pytest

from ensue.bench.in_mujoco import Simulation
from ensue.bench.trial import Trial
from ensue.executive.verifier import Check, verify
from ensue.model.files import InputError
from ensue.perception.frames import Segment
from ensue.perception.shapes import measure
from ensue.sim.scene import load_scene
from ensue.state import geometry
from ensue.state.events import Kind
from ensue.state.geometry import View
from ensue.state.variables import Condition

KINDS = ["soup_can", "spam", "sugar", "phone", "raw_meat"]


def look(simulation):
    """Let the scene settle, and take one frame from each camera."""
    simulation.world.advance(0.2)
    return simulation.agent.look(simulation.world.now), simulation.agent.belief


@pytest.fixture
def at_counter(scene_file):
    path = scene_file(
        *(f"{kind} {kind} table" for kind in KINDS), "mug mug cupboard", "apple apple box"
    )
    with Simulation(Trial(path, seed=2)) as simulation:
        assert simulation.run("put the sugar on the table").result.success
        simulation.run_tool("navigate", "table")
        look(simulation)
        yield simulation


@pytest.mark.parametrize("name", ["K3", "RK1-w2", "G2"])
@pytest.mark.parametrize("seed", range(3))
def test_all_but_what_is_under_a_lid_is_seen_from_the_start(name, seed):
    with Simulation(Trial(name, seed)) as simulation:
        _, belief = look(simulation)
        scene = simulation.scene
        visible = [each for each in scene.objects if each.at not in scene.layout.containers]
        assert sorted((t.kind, t.region) for t in belief.objects) == sorted(
            (o.kind, o.at) for o in visible
        )
        assert not any(belief.values["searched", (box,)] for box in scene.layout.containers)


def test_poses_and_sizes_are_measured_to_a_few_millimetres(at_counter):
    truth, domain = at_counter.world.truth(), at_counter.scene.layout.domain
    for kind in KINDS:
        shape = at_counter.agent.belief.tracks[f"{kind}#1"].shape
        assert math.dist(shape.centre[:2], truth.objects[kind][:2, 3]) < 0.004
        assert shape.box.size == pytest.approx(domain.kinds[kind].parts[0].size, abs=0.006)


@pytest.mark.parametrize(("degrees", "is_open"), [(0, False), (72, None), (98, True)])
def test_a_lid_s_angle_is_read_from_depth(at_counter, degrees, is_open):
    at_counter.world.set_lid("box", math.radians(degrees))
    events, belief = look(at_counter)
    assert belief.lid_angle("box") == pytest.approx(at_counter.world.truth().lids["box"], abs=0.04)
    assert belief.values.get(("open", ("box",))) is is_open
    assert [event.message for event in events] == ["found apple#1 in box"] * (degrees > 0)


def test_what_is_out_of_view_is_remembered_but_does_not_verify(at_counter):
    belief, there = at_counter.agent.belief, Condition("at", ("mug#1",), "cupboard")
    assert verify(belief, [Check(there, 0.0), Check(there, belief.looked)]).truths == (True, None)


def test_an_object_that_vanishes_is_unknown_and_keeps_its_id_when_it_turns_up(at_counter):
    at_counter.world.teleport("spam", geometry.pose(-5, -5))
    events, belief = look(at_counter)
    assert [event.kind for event in events] == [Kind.CHANGE]
    assert belief.variable(("at", ("spam#1",))).value is None
    at_counter.world.teleport("spam", at_counter.scene.layout.regions["box_lid"].frame)
    events, belief = look(at_counter)
    assert [event.kind for event in events] == [Kind.CHANGE]
    assert belief.values["at", ("spam#1",)] == "box_lid"


def test_what_has_slid_along_a_carried_plate_keeps_its_id(scene_file):
    path = scene_file("p plate rack", "m cooked_meat plate", layout="grill")
    with Simulation(Trial(path)) as simulation:
        run, world, slid = (
            simulation.begin("put the plate in the serving area"),
            simulation.world,
            False,
        )
        while not run.result:
            if (
                any(event.message == "place(plate#1, serving_area)" for event in simulation.step())
                and not slid
            ):
                poses, slid = world.truth().objects, True
                side = np.sign((geometry.invert(poses["p"]) @ poses["m"])[0, 3])
                world.teleport("m", poses["p"] @ geometry.pose(-0.09 * side, 0, 0.007))
        assert slid
        assert list(simulation.referee.names.values()) == ["p", "m"]


def test_a_scene_with_more_objects_than_labels_is_refused(scene_file):
    mugs = (f"m{n} mug table" for n in range(200))
    add = {"do": "add", "after": "pick", "kind": "mug", "at": "table"}
    with pytest.raises(InputError, match="there are 256, and a label image tells 255 apart"):
        load_scene(scene_file(*mugs, disturbances=[add | {"name": f"n{n}"} for n in range(56)]))


def test_stray_depth_at_a_mask_s_edge_does_not_stretch_the_object():
    depth = np.full((60, 60), 1.0, np.float32)
    depth[20:40, 20:40] = 0.9
    depth[25, 25] = np.nan
    mask = np.zeros((22, 22), bool)
    mask[1:-1, 1:-1] = mask[0, 3:9] = True
    view = View(geometry.pose(z=1.0) @ geometry.pitched(math.pi), (300.0, 300.0, 30.0, 30.0), depth)
    found = measure(Segment("block", (slice(19, 41), slice(19, 41)), mask), view)
    assert found.whole
    assert found.shape.bottom == pytest.approx(0.1, abs=1e-3)
    assert found.shape.box.size[:2] == pytest.approx((0.06, 0.06), abs=0.003)
