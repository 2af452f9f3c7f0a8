"""The transition model on a toy world whose causes are known: a push among pegs."""

from dataclasses import dataclass, replace

import numpy as np
import pytest
import safetensors.numpy

from ensue.model.files import InputError
from ensue.tools.foresight import best
from ensue.world_model import contrasts, experience, training, transition
from ensue.world_model.contrasts import Contrast
from ensue.world_model.experience import Experience
from ensue.world_model.rollout import Outlook, roll_out
from ensue.world_model.schema import Change, Effect, Feature, ModelError, Query, Refusal, Schema


@dataclass(frozen=True)
class Lane:
    at: float
    lamp: float
    pegs: tuple[float, ...]


def encode(lane, pushes):
    pushes = np.array(pushes)
    own = {"push": pushes, "lamp": np.full(len(pushes), lane.lamp)}
    return own, {"apart": np.abs(np.subtract.outer(lane.at + pushes, lane.pegs)).clip(max=1)}


PUSH = Schema(
    "push",
    Lane,
    float,
    encode,
    lambda lane, _, change: replace(lane, at=lane.at + change.own["slide"]),
    own=(Feature("push", ("push",)), Feature("lamp", ("lamp",))),
    own_effects=(Effect("slide", "m", 0.3),),
    others=(Feature("apart", ("push", "peg")),),
    other_effects=(Effect("knock", "m", 0.1),),
)
QUICK = training.Settings(epochs=30, rate=0.02, price=0.03)


def episode(seed):
    rng = np.random.default_rng(seed)
    lane = Lane(0.0, rng.random(), tuple(rng.uniform(-2, 2, rng.integers(1, 4)).tolist()))
    pushes = rng.uniform(-1, 1, 8).tolist()
    knocks = (0.4 - encode(lane, pushes)[1]["apart"]).clip(min=0)
    changes = (
        Change(float(not row.any()), {"slide": push}, {"knock": tuple(row.tolist())})
        for push, row in zip(pushes, knocks, strict=True)
    )
    return [Experience(lane, tuple(pushes), tuple(changes))]


@pytest.fixture(scope="module")
def table(tmp_path_factory):
    folder = tmp_path_factory.mktemp("experience")
    for seed in range(140):
        experience.write(folder, PUSH, str(seed), episode(seed))
    return experience.load([folder], PUSH)


@pytest.fixture(scope="module")
def model(table, tmp_path_factory):
    path = tmp_path_factory.mktemp("weights") / "push.safetensors"
    training.train(PUSH, table, QUICK).save(path)
    return transition.load(path, PUSH)


def test_it_learns_which_variables_each_change_depends_on(model):
    changes = {edge for edge in model.graph if edge[1] != "success"}
    assert changes == {("push", "slide"), ("push", "knock"), ("peg", "knock")}


def test_enough_contrasts_settle_an_edge_that_prediction_alone_would_not(table, tmp_path):
    still, slid = (Change(1.0, {"slide": each}, {"knock": (0.0, None)}) for each in (0.0, 0.5))
    found = [Contrast("lamp", still, slid)] * 3 + [Contrast("lamp", still, still)] * 47
    found += [Contrast("peg", still, still)] * 50 + [Contrast("push", still, still)] * 5
    contrasts.write(tmp_path, PUSH, "0", found)
    settled = contrasts.edges(PUSH, contrasts.load(tmp_path, PUSH))
    graph = training.train(PUSH, table, replace(QUICK, epochs=8, settled=settled)).graph
    assert {("lamp", "slide"), ("push", "slide")} <= graph
    assert not {("lamp", "knock"), ("peg", "knock")} & graph
    contrasts.write(tmp_path, PUSH, "1", [Contrast("wind", still, still)])
    with pytest.raises(InputError, match=r"contrasts-1\.json: .*wind"):
        contrasts.load(tmp_path, PUSH)


def test_it_serves_more_objects_than_it_was_trained_on_and_none(model):
    crowded = model.predict(PUSH.query(Lane(0, 0.5, (*np.linspace(2, 3, 20), 0.8)), [0.8, -0.8]))
    assert crowded.chance[0] < 0.2 < 0.8 < crowded.chance[1]
    assert crowded.changes["knock"][0] == pytest.approx([0] * 20 + [0.4], abs=0.08)
    empty = model.predict(PUSH.query(Lane(0, 0.5, ()), [0.5]))
    assert empty.changes["knock"].shape == (1, 0)
    assert empty.changes["slide"] == pytest.approx([0.5], abs=0.08)


def test_a_rollout_starts_each_step_where_the_last_one_ended(model):
    steps = [(PUSH, [0.7, -0.7]), (PUSH, [0.7, 0.7])]
    hits, misses = roll_out(model.predict, Lane(0, 0.5, (1.4,)), steps)
    assert (hits.state.at, misses.state.at) == pytest.approx((1.4, 0), abs=0.15)
    assert hits.chance < 0.2 < 0.8 < misses.chance


def test_it_abstains_outside_its_experience(model):
    answer = model.predict(PUSH.query(Lane(0, 0.5, (9.0,)), [0.5, 3.0, 1e300]))
    assert answer.familiar.tolist() == [True, False, False]
    assert best([Outlook(None, 0.1, False), Outlook(None, 0.9)]) == 0
    assert best([Outlook(None, 0.1), Outlook(None, 0.99, False), Outlook(None, 0.9)]) == 2


def test_training_that_is_cut_off_resumes_to_the_same_weights(table, tmp_path):
    settings, rows, epochs = replace(QUICK, epochs=4), table[:200], []

    def cut(done, _):
        epochs.append(done)
        if epochs == [1, 2]:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        training.train(PUSH, rows, settings, checkpoints=tmp_path, on_epoch=cut)
    resumed = training.train(PUSH, rows, settings, checkpoints=tmp_path, on_epoch=cut)
    assert epochs == [1, 2, 3, 4]
    for name, each in training.train(PUSH, rows, settings).weights.items():
        np.testing.assert_array_equal(resumed.weights[name], each)


@pytest.mark.parametrize(
    ("own", "others", "code"),
    [
        ({"push": [0.0], "lamp": [0.0], "wind": [0.0]}, {}, Refusal.UNKNOWN_VARIABLE),
        ({"push": [0.0]}, {}, Refusal.MISSING_VARIABLE),
        ({"push": [np.nan], "lamp": [0.0]}, {}, Refusal.NOT_FINITE),
        ({"push": [0.0], "lamp": [0.0]}, {"apart": [[np.inf]]}, Refusal.NOT_FINITE),
        ({"push": [0.0] * 257, "lamp": [0.0] * 257}, {}, Refusal.TOO_MANY),
        ({"push": [0.0], "lamp": [0.0]}, {"apart": [[0.0] * 65]}, Refusal.TOO_MANY),
        ({"push": [0.0, 0.0], "lamp": [0.0]}, {}, Refusal.WRONG_SHAPE),
        ({"push": [], "lamp": []}, {}, Refusal.WRONG_SHAPE),
    ],
)
def test_a_bad_query_gets_a_typed_error(model, own, others, code):
    with pytest.raises(ModelError) as error:
        model.predict(Query("push", own, others))
    assert error.value.code is code


def test_weights_that_do_not_suit_are_refused(model, tmp_path):
    model.save(path := tmp_path / "push.safetensors")
    with pytest.raises(ModelError, match="another schema"):
        transition.load(path, replace(PUSH, own=PUSH.own[:1]))
    replace(model, weights=model.weights | {"own": model.weights["own"] * np.nan}).save(path)
    with pytest.raises(ModelError, match="finite"):
        transition.load(path, PUSH)
    for content in (b"", b"\xff" * 64, path.read_bytes()[:-9], safetensors.numpy.save({})):
        path.write_bytes(content)
        with pytest.raises(ModelError) as error:
            transition.load(path, PUSH)
        assert error.value.code is Refusal.WRONG_WEIGHTS


@pytest.mark.parametrize("content", ["", "[]", '{"format": 2, "action": "push", "experience": []}'])
def test_a_bad_file_of_experience_is_named(content, tmp_path):
    (tmp_path / "push-0.json").write_text(content)
    with pytest.raises(InputError, match=r"push-0\.json"):
        experience.load([tmp_path], PUSH)
