"""The world model on the cloth: its shipped weights, its two heads, and the taught tool with it."""

from dataclasses import replace

import numpy as np
import pytest
from PIL import Image

from ensue.bench.in_mujoco import Simulation
from ensue.bench.trial import Trial
from ensue.bench.world_model import cloth_trials, cloths
from ensue.cli.main import main
from ensue.model.files import InputError
from ensue.state import geometry
from ensue.state.calls import Fault
from ensue.state.geometry import Prism
from ensue.world_model import experience, painting, pictures, proposals
from ensue.world_model.dragging import DRAG, PARAMETERS, Pull, Spread
from ensue.world_model.library import WorldModel
from ensue.world_model.rollout import roll_out
from ensue.world_model.schema import ModelError, Query, Refusal

TAUGHT = Pull(inward=0.035, aside=0.0, clearance=0.0035, speed=0.085)


def spread(side=0.22, thickness=0.018, goal=(-0.08, -0.08)):
    outline = geometry.rectangle(geometry.pose(side / 2, side / 2), side, side)
    return Spread(Prism(outline, 0.7, 0.7 + thickness), (0.0, 0.0), goal, 0.012)


@pytest.fixture(scope="module")
def library():
    return WorldModel()


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    folder = tmp_path_factory.mktemp("experience")
    for seed in (0, 1):
        cloths.collect(seed, folder)
    return folder


def test_a_pull_and_a_change_survive_the_round_trip_through_the_map_frame():
    state, pull = spread(goal=(-0.1, 0.02)), Pull(0.04, 0.005, 0.003, 0.1, 0.01, -0.004)
    again = state.pull(state.fingertips(pull), state.stroke(pull), pull.speed)
    assert vars(again) == pytest.approx(vars(pull))
    motion = geometry.pose(-0.095, 0.02, yaw=0.3)
    assert state.motion(change := state.change(motion, slipped=False)) == pytest.approx(motion)
    assert change.success and not state.change(motion, slipped=True).success


def test_it_has_learned_what_makes_a_cloth_slip(library):
    def chance(state, pull):
        return library.predict(DRAG.query(state, [pull])).chance[0]

    bulky = spread(0.25, 0.021)
    assert chance(bulky, TAUGHT) < chance(spread(0.2, 0.016), TAUGHT)
    assert chance(bulky, TAUGHT) < chance(bulky, replace(TAUGHT, inward=0.05, speed=0.03))


def test_the_action_heads_pull_is_expected_to_bring_the_corner_to_its_goal(library):
    state = spread(goal=(-0.1, -0.03))
    pull = proposals.answer(library.predict(proposals.question(state)))
    (outlook,) = roll_out(library.predict, state, [(DRAG, [pull])])
    assert outlook.familiar and outlook.state.offset < state.tolerance / 2
    after_pinch = proposals.answer(library.predict(proposals.question(state, TAUGHT)))
    assert after_pinch.inward == TAUGHT.inward


def test_the_action_head_keeps_its_limits_and_refuses_bad_questions(library):
    own = proposals.question(spread()).own
    absurd = library.predict(Query(proposals.NAME, own | {"offset": np.array([1e300])}))
    assert not absurd.familiar[0]
    for name in PARAMETERS:
        low, high = proposals.LIMITS[name]
        assert low - 1e-6 <= absurd.changes[name][0] <= high + 1e-6
    for bad, code in (
        ({"offset": np.array([np.nan])}, Refusal.NOT_FINITE),
        ({"inward": np.array([0.03])}, Refusal.MISSING_VARIABLE),
    ):
        with pytest.raises(ModelError) as error:
            library.predict(Query(proposals.NAME, own | bad))
        assert error.value.code is code


def test_the_picture_follows_a_change_that_is_set_by_hand(library, data):
    head = painting.load(library.path(painting.NAME))
    shots = painting.shots_in(experience.files_in([data], DRAG))
    shot = max(shots, key=lambda each: each.tried.changes[0].own["progress"])
    state, (true,) = shot.tried.state, shot.tried.changes

    changed = pictures.changed(shot.before.values, pictures.values_of(shot.after))

    def wrong(change, against):
        view = head.paint(shot.before, painting.sketch(shot.before, state, change))
        return np.abs(view.astype(float) - against)[changed].mean()

    still = replace(true, own=dict.fromkeys(true.own, 0.0))
    assert wrong(true, shot.after) < 0.5 * wrong(still, shot.after)
    assert wrong(still, shot.before.colours) < 0.5 * wrong(true, shot.before.colours)


def test_a_cloth_that_slips_as_taught_is_aligned_at_once_with_the_model():
    compared = cloth_trials.compare(3)
    assert compared.geometric.failure and not compared.foreseen.failure


def test_the_action_head_aligns_the_cloth():
    assert cloth_trials.by_head(0, any_cloth=False) == (True, True)


def test_with_no_model_the_head_refuses_before_anything_moves():
    with Simulation(Trial("cloth", without="world-model")) as simulation:
        start = simulation.world.joints()
        outcome = simulation.run_tool(
            "taught", "cloth#1", task="align_the_cloth", stage="grasp_cloth", by="model"
        )
        assert outcome.code is Fault.BAD_CALL and "has no policy" in outcome.message
        assert simulation.world.joints() == pytest.approx(start, abs=1e-3)


def test_its_heads_are_trained_and_shown(data, tmp_path):
    weights, output = str(tmp_path / "weights"), str(tmp_path / "shown")
    assert (
        main(["world-model", "train", f"--data={data}", f"--weights={weights}", "--epochs=1"]) == 0
    )
    show = ["world-model", "show", f"--weights={weights}", f"--output={output}"]
    assert main([*show, "--set", "turn=30"]) == 0
    with Image.open(tmp_path / "shown/frames.png") as frames:
        assert frames.width == 4 * 2 * pictures.WIDTH
    assert main([*show, "--set", "turn=nan"]) == 2
    with pytest.raises(ModelError, match="train them anew"):
        proposals.load(tmp_path / "weights/drag.proposal.safetensors", WorldModel().model("drag"))


def test_a_damaged_file_of_pictures_is_named(data, tmp_path):
    whole = (data / "drag-0.npz").read_bytes()
    for content in (b"", whole[:-40], whole[:200] + bytes(50) + whole[250:]):
        (tmp_path / "drag-0.npz").write_bytes(content)
        with pytest.raises(InputError, match=r"drag-0\.npz"):
            pictures.read(tmp_path / "drag-0.npz")
