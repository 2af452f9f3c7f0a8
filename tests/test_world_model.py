"""The world model of picks and places: its features, the tools that consult it, and its node."""

import contextlib
import json
from concurrent.futures import Future
from dataclasses import replace
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ensue.bench.in_mujoco import Simulation
from ensue.bench.trial import Trial
from ensue.bench.world_model import attempts, interventions, scores, suite
from ensue.bench.world_model.attempts import Attempt, Comparison
from ensue.bench.world_model.clutter import Clutter, Conditions
from ensue.cli import world_model
from ensue.cli.main import parser
from ensue.model.files import InputError
from ensue.motion.grasps import tool_pose
from ensue.planning.engine import Engine
from ensue.state import geometry
from ensue.state.events import Kind
from ensue.state.geometry import Prism
from ensue.state.stored import loads
from ensue.world_model import contrasts, experience
from ensue.world_model.handling import PICK, PLACE
from ensue.world_model.library import WorldModel
from ensue.world_model.rollout import roll_out
from ensue.world_model.tabletop import Contact, Hand, Hold, Tabletop


def block(x, y, length=0.07, width=0.04, height=0.08, yaw=0.0):
    return Prism(
        geometry.rectangle(geometry.pose(x, y, yaw=yaw), length, width), 0.72, 0.72 + height
    )


def hold(x, y, gap=0.058, heading=0.0, pitch=np.pi / 2):
    return Hold(0, tool_pose(np.array([x, y, 0.775]), heading, pitch), gap)


PANDA = Hand(0.01, 0.037, 0.044, 0.208, 20.0)
TABLE = Tabletop((block(0.6, -0.2), block(0.6, -0.5)), PANDA, geometry.pose(0.12, 0, 0.7))


def command(*words):
    return world_model.main(parser().parse_args(["world-model", *map(str, words)]))[1]


@given(st.floats(-5, 5), st.floats(-5, 5), st.floats(-3, 3))
def test_features_do_not_depend_on_where_the_map_has_its_origin(x, y, yaw):
    move, grasp = geometry.pose(x, y, yaw=yaw), hold(0.611, -0.197, heading=0.2, pitch=1.1)
    state = replace(TABLE, objects=(block(0.6, -0.2), block(0.61, -0.26, yaw=0.4)))
    objects = tuple(each.moved(move) for each in state.objects)
    moved = replace(state, objects=objects, shoulder=move @ state.shoulder)
    there = PICK.encode(moved, [replace(grasp, tcp=move @ grasp.tcp)])
    for mine, theirs in zip(PICK.encode(state, [grasp]), there, strict=True):
        assert all(np.allclose(mine[name], theirs[name], atol=1e-4) for name in mine)


def test_the_shipped_model_foresees_fingers_that_land_on_the_thing():
    answer = WorldModel().predict(PICK.query(TABLE, [hold(0.6, -0.2), hold(0.6, -0.218)]))
    assert answer.familiar.all()
    assert answer.chance[1] < 0.5 < 0.9 < answer.chance[0]
    assert answer.changes["rise"][0] == pytest.approx(0.125, abs=0.005)


def test_a_rollout_moves_a_thing_there_and_back():
    here, there = hold(0.6, -0.2), hold(0.65, -0.1)
    steps = [(PICK, [here]), (PLACE, [there]), (PICK, [there]), (PLACE, [here])]
    for count, where in ((2, (0.65, -0.1)), (4, (0.6, -0.2))):
        (outlook,) = roll_out(WorldModel().predict, TABLE, steps[:count])
        assert outlook.state.objects[0].centre[:2] == pytest.approx(where, abs=0.005)
        assert outlook.familiar


def test_it_abstains_for_another_gripper_and_under_a_shelf():
    for state in (replace(TABLE, hand=replace(PANDA, width=0.13)), replace(TABLE, awkward=True)):
        assert not WorldModel().predict(PICK.query(state, [hold(0.6, -0.2)])).familiar.any()


class AgainstTheVertical:
    """The shipped model, if it distrusted every grasp from straight above."""

    def __init__(self):
        self.model = WorldModel()

    def ask(self, query):
        chance = np.where(query.own["lean"] > 0.2, 0.99, 0.5)
        answer = Future()
        answer.set_result(replace(self.model.predict(query), chance=chance, familiar=chance > 0))
        return answer


class Silent:
    def ask(self, query):
        return Future()


def leans(scene, foresight, journal=None):
    """How far from the vertical the hand was as it closed and as it opened."""
    with Simulation(Trial(scene, journal=journal)) as simulation:
        simulation.agent.arm.foresight = foresight
        record = simulation.run("put the sugar on the table")
    assert record.result.success
    assert record.truth.at == {"s": "table"}
    told = (
        each.action.get("contact", "") for each in record.events if each.kind is Kind.PREDICTION
    )
    return [np.hypot(*loads(each, Contact).hold.tcp[:2, 2]) for each in told if each]


def test_the_model_changes_the_grasp_and_a_task_runs_without_it(scene_file):
    scene = scene_file("s sugar box_lid")
    assert max(leans(scene, Silent())) < 0.05
    assert min(leans(scene, AgainstTheVertical())) > 0.2


def test_a_doubted_grasp_gives_way_to_one_that_is_closer_to_a_neighbour():
    """Geometry keeps its margin by pinching a ramp's slope, which slides out of the fingers."""
    table = Clutter(2007)
    with contextlib.closing(table.world), contextlib.closing(Engine()) as engine:
        back, failures = table.world.bookmark(), []
        for foresight in (False, True):
            back(noise=True)
            with contextlib.closing(table.agent(engine, foresight)) as agent:
                failures.append(attempts.attempt(table, agent, "ramp_0").failure)
    assert failures == ["not lifted", ""]


def test_from_journals_and_rollouts_to_weights_and_a_drawing(scene_file, tmp_path):
    data, weights, journal = tmp_path / "data", tmp_path / "weights", tmp_path / "journal.sqlite"
    leans(scene_file("s sugar box_lid"), None, journal)
    command("collect", "--journals", journal, "--data", data)
    (placed,) = experience.read(*experience.files_in([data], PLACE), PLACE)
    assert placed.changes[0].success == 1
    report = command(
        "collect", "--episodes", 1, "--seed", 1, "--tasks", "clutter", "--jobs", 1, "--data", data
    )
    assert report["episodes"]["pick"] == 2
    trained = command("train", "--data", data, "--weights", weights, "--epochs", 2, "--baseline")
    shown = command("show", "--weights", weights, "--output", tmp_path)["actions"]["pick"]
    assert json.dumps(shown["edges"]) == json.dumps(trained["actions"]["pick"]["edges"])
    dots = ElementTree.parse(shown["drawing"]).findall(".//{*}circle[@r='9']")
    assert len(dots) == len(shown["edges"])


def test_bad_input_is_named(tmp_path):
    (junk := tmp_path / "pick.safetensors").write_text("not weights")
    for words, cause in (
        (("train", "--data", tmp_path), "holds no experience"),
        (("show", "--weights", tmp_path), "pick.safetensors"),
        (("show", "--weights", tmp_path / "absent"), "expected a folder"),
        (("collect", "--journals", junk, "--data", tmp_path), "cannot be used"),
        (("collect", "--tasks", "cluter", "--data", tmp_path), "clutter"),
        (("collect", "--data", junk), "File exists"),
    ):
        with pytest.raises(InputError, match=cause):
            command(*words)


def test_the_benchmark_moves_things_and_intervenes():
    alone = Conditions(counts=(1, 1))
    (case,) = attempts.compare(1, alone)
    assert case.foreseen.chance is not None
    assert case.geometric.failure == ""
    true = contrasts.edges(PICK, interventions.episode(1, alone)["pick"], enough=1)
    assert true["opening", "gap"]
    assert not any(true["lid", effect.name] for effect in PICK.effects)


def test_the_scores():
    assert scores.calibration(
        np.array([0.75] * 4 + [0.1]), np.array([1, 1, 1, 0, 1])
    ).value == pytest.approx(0.18)
    assert scores.f1({1, 2, 3}, {3, 4}).value == pytest.approx(0.4)
    mended, lost = (Comparison("", Attempt("toppled"), Attempt(each)) for each in ("", "toppled"))
    assert suite.failed_attempt_ratio([mended] * 20 + [lost] * 9).value is None
    assert suite.failed_attempt_ratio([mended] * 20 + [lost] * 20).value == 0.5


@pytest.mark.live
def test_the_node_answers_after_bad_queries_and_is_not_missed_when_it_dies(tmp_path):
    from ensue_ros import msg
    from ensue_ros.srv import Predict
    from watching import LONG

    from ensue.bench.in_gazebo import live_graph
    from ensue.ros import graph
    from ensue.ros.foresight import SERVICE, RemoteModel, to_columns

    (tmp_path / "place.safetensors").write_bytes(
        (WorldModel().folders["pick"] / "pick.safetensors").read_bytes()
    )
    (node,) = (each for each in graph.simulation("K1", tmp_path) if each.name == graph.WORLD_MODEL)
    query = PICK.query(TABLE, [hold(0.6, -0.2), hold(0.6, -0.218)])
    with live_graph([replace(node, parameters={"weights": str(tmp_path)})], tmp_path) as live:
        client, remote = (
            live.client.node.create_client(Predict, SERVICE),
            RemoteModel(live.client.node),
        )

        def refusal(action, columns):
            # Until discovery has finished at both ends, an answer can be lost.
            for _ in range(int(LONG)):
                if live.wait(
                    (asked := client.call_async(Predict.Request(action=action, own=columns))).done,
                    1.0,
                ):
                    return asked.result().error
            return None

        assert live.wait(client.service_is_ready, LONG)
        for code, action, own in (
            ("unknown_action", "juggle", query.own),
            ("wrong_weights", "place", query.own),
            ("unknown_variable", "pick", query.own | {"luck": np.ones(2)}),
            ("not_finite", "pick", query.own | {"lid": np.array([0, np.nan])}),
            ("too_many", "pick", dict.fromkeys(query.own, np.zeros(257))),
        ):
            assert refusal(action, to_columns(own)) == code
        assert (
            refusal("pick", [msg.Column(name="lid", shape=[2**32 - 1], values=[1.0])])
            == "wrong_shape"
        )

        def heard():
            if live.wait((answer := remote.ask(query)).done, 1.0) and answer.result():
                answers.append(answer.result())
            return answers

        answers = []
        assert live.wait(lambda: answers or heard(), LONG)
        assert answers[0].chance == pytest.approx(WorldModel().predict(query).chance)
        child = live.supervisor.children[graph.WORLD_MODEL]
        assert "libtorch" not in Path(f"/proc/{child.pid}/maps").read_text()
        child.kill()
        child.wait()
        assert live.supervisor.casualty() is None
