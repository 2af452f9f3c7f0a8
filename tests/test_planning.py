"""The planner on beliefs, with no physics: what is planned, what is left alone, what is refused."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from helpers import GRILL, KITCHEN

from ensue.bench.random_scenes import scene_file as random_scene
from ensue.bench.speed.storeroom import Storeroom
from ensue.language.reader import Reader
from ensue.model.profiles import Profile
from ensue.perception.estimator import Estimator
from ensue.planning.engine import Engine
from ensue.planning.goals import Goal
from ensue.planning.graph import START, Flaw, Link, TaskGraph, analyse
from ensue.planning.planner import Planner
from ensue.planning.situation import Situation
from ensue.sim.arrangement import arrange
from ensue.sim.scene import load_scene
from ensue.state import geometry
from ensue.state.belief import Belief, Body, Detection, Lid, Observation
from ensue.state.calls import ToolCall
from ensue.state.geometry import View
from ensue.state.task import Clause, ErrorCode, TaskError
from ensue.state.variables import Condition


@pytest.fixture(scope="module")
def planner():
    engine = Engine()
    with ThreadPoolExecutor(1) as executor:
        yield Planner(engine, executor)
    engine.close()


def situation_of(path, lid_open=True, seed=0):
    """What a camera above the whole room would make of a scene."""
    scene = load_scene(path)
    site, estimator = scene.layout, Estimator(scene.robot, scene.layout)
    shown = [
        each for each in arrange(scene, seed, path) if lid_open or each.place not in site.containers
    ]
    detections = tuple(Detection(each.item.kind, each.shape, True, 0.003) for each in shown)
    lids = tuple(Lid(name, 1.7 if lid_open else 0.0, 1.0) for name in site.containers)
    above = geometry.pose(0.4, 0.3, 2.5) @ geometry.pitched(np.pi)
    view = View(above, (20.0, 20.0, 20.0, 20.0), np.full((41, 41), 9.0, np.float32))
    estimator.feel(Body(1.0, np.eye(4), np.eye(4), np.zeros(7), 0.08), squeezing=False)
    estimator.recall(estimator.snapshot(Belief(lids=lids)), 1.0)
    estimator.see(Observation(1.0, "head", view, detections))
    return Situation(site, estimator.belief())


def wanted_by(request, situation):
    reading = Reader(situation.site).read(request, situation, Profile())
    return Goal(reading.clauses, situation.site).wanted(situation)


def plan_for(planner, situation, request):
    goal = wanted_by(request, situation).conditions
    plan = planner.plan(situation, goal).result()
    reached = [each for each in goal if each not in plan.unreachable]
    assert isinstance(analyse(situation, plan.stages, reached), TaskGraph)
    return [str(call) for call in plan.stages], plan.unreachable


def test_the_lid_is_cleared_and_the_box_searched_before_anything_else(planner):
    stages, _ = plan_for(planner, situation_of("K1", lid_open=False), KITCHEN)
    assert stages[:4] == ["pick(mug#1)", "place(mug#1, table)", "open(box)", "look(box)"]
    assert len(stages) == 10


@pytest.mark.parametrize(("flag", "moves"), [("blocking", True), ("bystander", False)])
def test_a_blocker_is_moved_and_a_bystander_is_not(planner, scene_file, flag, moves):
    path = scene_file(f"p phone box {flag}", *(f"m{n} mug table" for n in range(3)))
    stages, _ = plan_for(planner, situation_of(path), KITCHEN)
    assert ("place(phone#1, table)" in stages) == moves
    assert len(stages) == 6 + 2 * moves


def test_room_is_made_with_what_has_to_leave_anyway(planner, scene_file):
    path = scene_file("p phone box", "s soup_can box", *(f"m{n} mug table" for n in range(3)))
    stages, _ = plan_for(planner, situation_of(path), KITCHEN)
    assert len(stages) == 8
    assert "pick(phone#1)" not in stages


def test_full_regions_swap_their_contents_by_way_of_the_table(planner, scene_file):
    box = (f"s{n} soup_can box" for n in range(4))
    cupboard = (f"m{n} {'mug' if n < 4 else 'spam'} cupboard" for n in range(6))
    stages, unreachable = plan_for(planner, situation_of(scene_file(*box, *cupboard)), KITCHEN)
    assert not unreachable
    assert sum(stage.endswith("table)") for stage in stages) == 1


def test_the_grill_closes_only_over_what_is_to_be_cooked(planner):
    stages, _ = plan_for(planner, situation_of("G3"), GRILL)
    closing = stages.index("close(grill)")
    assert stages[closing : closing + 3] == ["close(grill)", "cook(grill)", "open(grill)"]
    assert stages.count("close(grill)") == 1
    assert {"place(phone#1, table)", "pick(cooked_meat#1)"} < set(stages[:closing])
    assert stages.index("place(raw_meat#1, plate#1)") > closing


def test_an_unreachable_condition_is_named_with_its_reason(planner, scene_file):
    path = scene_file(*(f"m{n} mug table" for n in range(5)))
    stages, unreachable = plan_for(planner, situation_of(path), KITCHEN)
    assert len(stages) == 8
    assert list(unreachable.values()) == ["place(mug#5, box) needs room(box) >= 1, and it is 0"]


def test_raw_meat_is_never_planned_onto_the_plate(planner, scene_file):
    situation = situation_of(scene_file("p plate table", "m raw_meat table"))
    goal = Goal((Clause("meat", "plate"),), situation.site).wanted(situation).conditions
    plan = planner.plan(situation, goal).result()
    assert plan.stages == ()
    assert "needs cooked(raw_meat#1)" in next(iter(plan.unreachable.values()))


def test_l1_finds_the_first_stage_that_cannot_run():
    situation = situation_of("K1", lid_open=False)
    pick, opening = ToolCall("pick", ("mug#1",)), ToolCall("open", ("box",))
    on_lid = Condition("at", ("mug#1",), "box_lid", "!=")
    assert analyse(situation, [opening]) == Flaw(0, opening, on_lid)
    assert analyse(situation, [pick, opening]) == Flaw(1, opening, Condition("held", (), "nothing"))
    for nonsense in (ToolCall("fly"), ToolCall("pick", ("cat#1",)), ToolCall("open", ("table",))):
        assert analyse(situation, [nonsense]) == Flaw(0, nonsense, None)


def test_the_graph_links_each_need_to_the_stage_that_provides_it():
    stages = [
        ToolCall("pick", ("mug#1",)),
        ToolCall("place", ("mug#1", "table")),
        ToolCall("open", ("box",)),
    ]
    graph = analyse(situation_of("K1", lid_open=False), stages, [Condition("open", ("box",))])
    assert graph.bundles == (range(2), range(2, 3))
    assert {
        Link(START, Condition("at", ("mug#1",), "box_lid"), 0),
        Link(0, Condition("held", (), "mug#1"), 1),
        Link(1, Condition("at", ("mug#1",), "box_lid", "!="), 2),
        Link(2, Condition("open", ("box",)), 3),
    } < set(graph.links)


def test_the_narrower_clause_wins_and_equal_ones_may_not_clash():
    situation = situation_of("RK0", lid_open=False)
    both = "put the sugar on the table and all groceries in the cupboard"
    conditions = {str(each) for each in wanted_by(both, situation).conditions}
    assert {"at(sugar#1) = table", "at(spam#1) = cupboard"} < conditions
    for request in ("put the mugs in the box and the mugs on the table", "put the mug in the box"):
        with pytest.raises(TaskError) as raised:
            wanted_by(request, situation)
        assert raised.value.code is ErrorCode.AMBIGUOUS_REQUEST


@pytest.mark.parametrize(
    ("clause", "code"),
    [
        (Clause("mug", "attic"), ErrorCode.UNKNOWN_REGION),
        (Clause("mug", None), ErrorCode.UNKNOWN_REGION),
        (Clause("table", True, "open"), ErrorCode.UNKNOWN_REGION),
        (Clause("cat", "box"), ErrorCode.UNREADABLE_REQUEST),
        (Clause("mug", True, "polished"), ErrorCode.UNREADABLE_REQUEST),
        (Clause("mug", "box", quantifier="some", count=0), ErrorCode.UNREADABLE_REQUEST),
    ],
)
def test_a_structured_goal_is_checked_like_a_request(kitchen, clause, code):
    with pytest.raises(TaskError) as raised:
        Goal((clause,), kitchen)
    assert raised.value.code is code


@pytest.mark.parametrize("name", ["random-kitchen", "random-grill"])
@pytest.mark.parametrize("seed", range(100, 110))
def test_random_scenes_get_a_whole_plan_that_moves_nothing_needlessly(
    planner, tmp_path, name, seed
):
    path = random_scene(name, seed, tmp_path)
    scene, situation = load_scene(path), situation_of(path, lid_open=False, seed=seed)
    stages, unreachable = plan_for(planner, situation, scene.request)
    assert not unreachable
    idle = [each for each in scene.objects if each.bystander and each.at in ("table", "cupboard")]
    for track in situation.belief.objects:
        if any((track.kind, track.region) == (each.kind, each.at) for each in idle):
            assert f"pick({track.id})" not in stages


@pytest.mark.parametrize(
    ("layout", "objects", "request_", "ends"),
    [
        (
            "grill",
            ["plate rack", "raw_meat table"],
            "cook the raw meat and put it on the plate",
            {"raw_meat#1": "plate#1"},
        ),
        ("grill", ["plate rack", "cooked_meat table", "phone grill"], GRILL, {"phone#1": "table"}),
        (
            "kitchen",
            ["spam table", "sugar table"],
            "put a grocery in the cupboard and the spam in the box",
            {"spam#1": "box", "sugar#1": "cupboard"},
        ),
        (
            "kitchen",
            ["spam table", "apple table"],
            "put the food in the box and the groceries in the cupboard",
            {"spam#1": "cupboard", "apple#1": "box"},
        ),
        (
            "kitchen",
            ["plate table", "apple table"],
            "put the apple on the plate and the plate in the box and close it",
            {"apple#1": "plate#1", "plate#1": "box"},
        ),
    ],
)
def test_every_part_of_a_request_is_planned_for(
    planner, scene_file, layout, objects, request_, ends
):
    situation = situation_of(
        scene_file(*(f"o{n} {line}" for n, line in enumerate(objects)), layout=layout)
    )
    goal = wanted_by(request_, situation).conditions
    stages = planner.plan(situation, goal).result().stages
    final = analyse(situation, stages, goal).final
    assert {name: final["at", (name,)] for name in ends} == ends
    assert all(call.name != "close" for call in stages[:-1]) or layout == "grill"


def test_with_the_table_full_the_lid_is_cleared_onto_another_surface(planner, scene_file):
    path = scene_file("m mug box_lid", *(f"a{n} apple table" for n in range(10)))
    stages, unreachable = plan_for(planner, situation_of(path, lid_open=False), KITCHEN)
    assert (stages[:2], unreachable) == (["pick(mug#1)", "place(mug#1, cupboard)"], {})


def test_a_goal_that_would_leave_meat_on_the_heat_says_so(planner):
    _, unreachable = plan_for(
        planner, situation_of("RG0"), "put the meat in the grill and close it"
    )
    assert list(unreachable.values()) == ["close(grill) would leave heat(grill) = cooking"]


@pytest.mark.parametrize("name", ["K3", "G3", "RK1-w2", "RK3-n3", "RG3"])
@pytest.mark.parametrize("lid_open", [True, False])
def test_instalments_reach_what_one_search_does_in_no_more_stages(
    planner, monkeypatch, name, lid_open
):
    situation, request = situation_of(name, lid_open), load_scene(name).request
    whole, unreachable = plan_for(planner, situation, request)
    monkeypatch.setattr("ensue.planning.planner.CROWD", 0)
    parts, still_unreachable = plan_for(planner, situation, request)
    assert still_unreachable == unreachable
    assert len(parts) <= len(whole)


def test_a_crowded_kitchen_is_planned_for_as_far_as_there_is_room(planner, scene_file):
    table = (f"t{n} {'mug' if n < 5 else 'sugar'} table" for n in range(9))
    cupboard = (f"c{n} {'phone' if n < 3 else 'spam'} cupboard" for n in range(5))
    situation = situation_of(scene_file("l apple box_lid", *table, *cupboard), lid_open=False)
    stages, unreachable = plan_for(planner, situation, f"{KITCHEN} Then close the box.")
    assert [each.target for each in unreachable] == ["box"]
    assert sum(stage.endswith(", box)") for stage in stages) == 4
    assert sum(stage.startswith("place(sugar") for stage in stages) == 4
    assert stages[-1] == "close(box)"


@pytest.mark.parametrize("slack", [0, 3])
def test_a_hundred_objects_are_put_away_with_next_to_no_detours(planner, robot, slack):
    errand = Storeroom(100, slack, seed=1000).errand(robot)
    stages = planner.plan(errand.situation, errand.goal).result().stages
    assert isinstance(analyse(errand.situation, stages, errand.goal), TaskGraph)
    moved = [call.args[0] for call in stages if call.name == "pick"]
    assert 80 < len(set(moved)) <= len(moved) < len(set(moved)) + 5


def test_two_full_regions_swap_in_instalments_too(planner, scene_file):
    box = (f"s{n} soup_can box" for n in range(4))
    cupboard = (f"m{n} {'mug' if n < 4 else 'spam'} cupboard" for n in range(6))
    path = scene_file(*box, *cupboard, *(f"a{n} apple table" for n in range(4)))
    stages, unreachable = plan_for(planner, situation_of(path), KITCHEN)
    assert not unreachable
    assert sum(stage.endswith("table)") for stage in stages) == 1
