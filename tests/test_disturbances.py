"""The world does not hold still: the robot recovers, and stops for what is in its way."""

import math

import numpy as np
import pytest
from helpers import GRILL, events, picked

from ensue.bench.in_mujoco import Simulation, run_trial
from ensue.bench.trial import Trial
from ensue.state import geometry
from ensue.state.calls import Fault
from ensue.state.events import Kind, Level

REQUEST = "put the mugs in the box"


def disturbed(scene_file, disturbance, **expect):
    objects = "m mug table", "a apple table bystander"
    path = scene_file(
        *objects, request=REQUEST, expect={"m": "box"} | expect, disturbances=[disturbance]
    )
    record = run_trial(Trial(path, seed=5))
    assert record.truth.disturbances_fired == [disturbance]
    assert record.result.success
    assert record.truth.success
    return record


@pytest.mark.parametrize(
    "disturbance",
    [
        {"during": "pick", "object": "m", "do": "nudge"},
        {"during": "place", "object": "m", "do": "drop"},
        {"during": "pick", "object": "m", "do": "move", "to": "cupboard"},
        {"after": "open", "do": "close"},
    ],
    ids=lambda each: each["do"],
)
def test_a_disturbance_that_matters_is_recovered_from(scene_file, disturbance):
    record = disturbed(scene_file, disturbance)
    assert (
        events(record, Kind.DISTURBANCE)
        or events(record, Kind.FAILURE)
        or events(record, Kind.CHANGE)
    )
    assert "a" not in picked(record)


def test_an_object_that_is_added_joins_the_goal(scene_file):
    disturbed(
        scene_file,
        {"after": "pick", "do": "add", "name": "n", "kind": "mug", "at": "table"},
        n="box",
    )


@pytest.mark.parametrize(
    "disturbance",
    [{"during": "open", "do": "flicker"}, {"during": "open", "object": "a", "do": "nudge"}],
    ids=lambda each: each["do"],
)
def test_a_change_that_breaks_nothing_sets_off_no_recovery(scene_file, disturbance):
    record = disturbed(scene_file, disturbance)
    assert len(events(record, Kind.PLAN)) == 1
    assert not events(record, Kind.FAILURE) + events(record, Kind.RECOVERY)


def test_finished_work_that_is_undone_is_done_again(scene_file):
    undo = {"after": "place", "object": "m", "do": "move", "to": "table"}
    path = scene_file(
        "m mug table",
        "s spam table",
        request=f"{REQUEST} and the spam in the cupboard",
        disturbances=[undo],
    )
    record = run_trial(Trial(path))
    assert record.result.success
    assert record.truth.at == {"m": "box", "s": "cupboard"}
    assert picked(record).count("m") == 2


def test_meat_that_another_hand_shuts_in_is_not_cooked_again(scene_file):
    shut = {"after": "place", "object": "a", "do": "close"}
    objects = "p plate rack", "a raw_meat table", "b raw_meat table"
    expect = {"a": "plate", "b": "plate"}
    record = run_trial(
        Trial(
            scene_file(*objects, layout="grill", request=GRILL, expect=expect, disturbances=[shut])
        )
    )
    assert record.truth.disturbances_fired
    assert (record.truth.success, record.truth.cook_cycles) == (True, {"a": 1, "b": 1})


def test_l2_stops_a_stage_whose_need_the_scene_no_longer_meets(scene_file):
    added = {"during": "navigate", "do": "add", "name": "a", "kind": "apple", "at": "box_lid"}
    record = run_trial(Trial(scene_file(request="open the box", disturbances=[added])))
    failure = events(record, Kind.FAILURE)[0]
    assert (failure.level, failure.code, str(failure.action)) == (
        Level.L2,
        Fault.NEED_UNMET,
        "open(box)",
    )
    assert str(failure.evidence[0]) == "at(apple#1) = box_lid"
    assert record.result.success
    assert record.truth.violations == []


def test_the_arm_halts_short_of_a_hand_and_goes_on_once_it_has_gone(scene_file):
    path = scene_file("m mug table", disturbances=[{"during": "open", "do": "hand"}])
    with Simulation(Trial(path)) as simulation:
        run, world, log, hand = simulation.begin(REQUEST), simulation.world, [], []
        show = world.show_hand
        world.show_hand = lambda at: (hand.append((world.now, at)), show(at))
        nearest = math.inf
        while not run.result:
            log += simulation.step()
            if len(hand) == 1:
                nearest = min(nearest, math.dist(world.truth().tcp, hand[0][1]))
    stop, resume = (
        next(e.stamp for e in log if e.kind is kind) for kind in (Kind.SAFETY_STOP, Kind.RESUMED)
    )
    assert run.result.success
    assert stop - hand[0][0] < 0.2
    assert resume >= hand[1][0]
    assert nearest > 0.08


@pytest.mark.parametrize("height", [0.32, 0.9], ids=["in the scan", "in depth alone"])
def test_the_base_waits_short_of_what_stands_on_its_station(scene_file, height):
    with Simulation(Trial(scene_file())) as simulation:
        world, hand = simulation.world, np.array([0.1, 0.1, height])
        world.show_hand(hand)
        assert simulation.run_tool("navigate", "table").code is Fault.BLOCKED
        assert math.dist(world._pose("base_link")[:2, 3], hand[:2]) > 0.5
        world.show_hand(None)
        assert simulation.run_tool("navigate", "table").ok


def test_what_stays_in_the_arm_s_way_is_waited_for_and_gone_round_only_with_leave(scene_file):
    with Simulation(Trial(scene_file("m mug table"))) as simulation:
        assert simulation.run_tool("navigate", "table").ok
        run, world, log, spot = simulation.begin("open the box"), simulation.world, [], None
        while not run.result:
            log += simulation.step()
            if log and log[-1].kind is Kind.PAUSED:
                simulation.agent.executive.memory.resume()
            if spot is None and len(ahead := world.controllers.arm.ahead()):
                world.show_hand(spot := world.tcp_at(ahead[len(ahead) // 2]))
            assert spot is None or math.dist(world.truth().tcp, spot) > 0.06
    stop, change = (next(e for e in log if e.kind is k) for k in (Kind.SAFETY_STOP, Kind.PAUSED))
    assert change.stamp - stop.stamp > 30
    assert run.result.success


def test_what_is_put_behind_the_robot_s_back_is_found_by_the_last_look_round(scene_file):
    added = {"during": "place", "do": "add", "name": "n", "kind": "spam", "at": "table"}
    path = scene_file(
        "s sugar table", request="put the groceries in the cupboard", disturbances=[added]
    )
    record = run_trial(Trial(path))
    assert (record.result.success, record.truth.at) == (True, {"s": "cupboard", "n": "cupboard"})


def test_meat_that_is_taken_out_of_the_closed_grill_is_not_served_raw(scene_file):
    taken = {"after": "close", "object": "m", "do": "move", "to": "table"}
    path = scene_file(
        "p plate rack",
        "m raw_meat table",
        layout="grill",
        request=GRILL,
        expect={"m": "plate"},
        disturbances=[taken],
    )
    record = run_trial(Trial(path))
    assert record.truth.disturbances_fired
    assert (record.result.success, record.truth.success) == (True, True)


def test_the_last_stage_undone_is_seen_before_success_is_claimed(scene_file):
    record = disturbed(scene_file, {"after": "place", "object": "m", "do": "move", "to": "table"})
    assert picked(record) == ["m", "m"]


def test_a_new_steak_does_not_inherit_the_history_of_one_that_was_eaten():
    with Simulation(Trial("RG0")) as simulation:
        world, table = simulation.world, simulation.scene.layout.regions["table"]
        assert simulation.run(GRILL).result.success
        world.teleport("meat1", geometry.pose(-5, -5))
        assert simulation.run(GRILL).result.success
        world.teleport("meat1", table.slots[2].pose)
        world.advance(0.2)
        assert "cook" in [action["tool"] for action in simulation.run(GRILL).actions]


@pytest.mark.parametrize(
    ("tool", "low", "high"), [("close", 0, 0.02), ("close", 0.6, 0.9), ("open", 0.6, 0.9)]
)
def test_a_task_cancelled_with_the_lid_in_hand_is_finished_by_the_next(tool, low, high):
    with Simulation(Trial("RG0")) as simulation:
        run, world, action = simulation.begin(GRILL), simulation.world, ""
        while not (action == tool and low <= abs(world.truth().lids["grill"]) <= high):
            started = [e.action.name for e in simulation.step() if e.kind is Kind.STAGE_STARTED]
            action = started[-1] if started else action
        run.cancel()
        while not run.result:
            simulation.step()
        record = simulation.run(GRILL)
    assert (record.result.success, record.truth.success) == (True, True)
    assert not events(record, Kind.FAILURE)


def test_fingers_left_open_round_a_handle_come_away_before_any_other_move():
    with Simulation(Trial("RG0")) as simulation:
        run, mover = simulation.begin("open the grill"), simulation.agent._manipulation.arm.mover
        for gripping in (False, True):
            while mover.squeezing == gripping:
                simulation.step()
        run.cancel()
        while not run.result:
            simulation.step()
        assert simulation.run_tool("stow").ok
        assert abs(simulation.world.truth().lids["grill"]) > 1.6


def test_the_base_stops_when_its_scans_do(scene_file):
    with Simulation(Trial(scene_file())) as simulation:
        simulation.agent.look(0.0)
        simulation.agent._navigation.see_scan = lambda *_: None
        outcome = simulation.run_tool("navigate", "cupboard")
    assert (outcome.code, outcome.message) == (Fault.UNAVAILABLE, "the lidar's scans have stopped")


def test_what_is_lost_is_looked_for_where_the_robot_has_already_been(scene_file):
    snatched = {"during": "place", "object": "s", "do": "move", "to": "table"}
    record = run_trial(
        Trial(
            scene_file(
                "s sugar table", request="put the sugar in the cupboard", disturbances=[snatched]
            )
        )
    )
    assert record.truth.disturbances_fired
    assert (record.result.success, record.truth.at) == (True, {"s": "cupboard"})


def test_a_path_that_cannot_be_seen_is_not_clear_until_a_person_says_so(scene_file):
    with Simulation(
        Trial(scene_file(disturbances=[{"during": "open", "do": "hand"}]))
    ) as simulation:
        run, world, log = simulation.begin("open the box"), simulation.world, []
        render = world._render

        def blinded(*args, **keys):
            colours, depth = render(*args, **keys)
            return colours, np.full_like(depth, np.nan)

        while Kind.PAUSED not in (kinds := [event.kind for event in log]):
            world._render = blinded if Kind.SAFETY_STOP in kinds else render
            log += simulation.step()
        assert Kind.RESUMED not in kinds
        world._render = render
        simulation.agent.executive.memory.resume()
        while not run.result:
            simulation.step()
    assert run.result.success


def test_an_arm_that_hides_the_hand_it_braked_for_draws_back_to_see(scene_file):
    """Here the cameras see nothing from where the arm comes to rest, nor within 4 cm of it."""
    with Simulation(
        Trial(scene_file(disturbances=[{"during": "open", "do": "hand"}]))
    ) as simulation:
        run, world, log, rest = simulation.begin("open the box"), simulation.world, [], None
        render = world._render

        def hidden(*args, **keys):
            colours, depth = render(*args, **keys)
            blind = rest is not None and math.dist(world.truth().tcp, rest) < 0.04
            return colours, np.full_like(depth, np.nan) if blind else depth

        world._render = hidden
        while Kind.RESUMED not in (kinds := [event.kind for event in log]):
            assert Kind.PAUSED not in kinds
            if rest is None and Kind.SAFETY_STOP in kinds and not world.controllers.arm.moving:
                rest = world.truth().tcp.copy()
            log += simulation.step()
        assert math.dist(world.truth().tcp, rest) > 0.04
        world._render = render
        while not run.result:
            simulation.step()
    assert run.result.success
