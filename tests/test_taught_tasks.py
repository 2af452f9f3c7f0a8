"""Running, mending and revising taught tasks, on the built-in ones, in MuJoCo."""

import pickle
from types import SimpleNamespace
from unittest.mock import Mock

import numpy as np
import pytest
import yaml

from ensue.bench.in_mujoco import Simulation, run_trial
from ensue.bench.trial import Trial
from ensue.executive.guard import Guard
from ensue.language.reader import Reader
from ensue.learning.feedback import revised
from ensue.learning.soundness import distinct
from ensue.learning.take import Take
from ensue.model import files
from ensue.model.files import InputError
from ensue.model.profiles import Profile
from ensue.model.repertoire import Repertoire, task_name
from ensue.model.site import load_site
from ensue.planning.situation import Situation
from ensue.state import geometry
from ensue.state.belief import Belief
from ensue.state.calls import Fault
from ensue.state.dialogue import NeedsAnswer
from ensue.state.events import Kind
from ensue.state.task import Clause, ErrorCode, Task

POT, DRAWER, CLOTH = "heat_the_pot", "stash_the_spam", "align_the_cloth"


@pytest.fixture
def repertoire(robot):
    return Repertoire(robot, simulated=True)


@pytest.fixture
def varied(tmp_path):
    """Writes a built-in scene with other keys, and further objects."""

    def write(name, *objects, **keys):
        content = yaml.safe_load(files.locate("scene", name).read_text()) | keys
        content["objects"] += objects
        (tmp_path / "varied.yaml").write_text(yaml.safe_dump(content))
        return str(tmp_path / "varied.yaml")

    return write


def faults(record):
    return [event.code for event in record.events if event.kind is Kind.FAILURE]


def spoil(repertoire, name, stage, key, change):
    def edit(task):
        return task.with_motion(stage, **{key: change(getattr(task.stages[stage].motion, key))})

    repertoire.revise(name, edit)


@pytest.mark.parametrize(
    ("scene", "way"), [("button", "policy"), ("drawer", "policy"), ("drawer", "rule")]
)
def test_a_taught_task_is_done_at_the_first_attempt(scene, way):
    record = run_trial(Trial(scene, 11, way=way))
    assert (record.result.success, record.truth.success, faults(record)) == (True, True, [])


def test_the_cloth_is_grasped_again_after_a_slip(varied):
    scene = varied("cloth", disturbances=[{"do": "drop", "during": "drag", "onset": 0.6}])
    record = run_trial(Trial(scene, 3))
    assert record.result.success and record.truth.success and record.truth.disturbances_fired
    stages = [each["tool"].partition(".")[2] for each in record.actions if "." in each["tool"]]
    assert stages == ["grasp_cloth", "drag_cloth"] * 2
    read = {(each.name, each.value) for event in record.events for each in event.evidence}
    assert {("cloth_grasped", True), ("slippage_detected", True)} <= read
    assert any(name == "corner_offset_cm" and value < 2 for name, value in read)


def test_a_taught_task_mixes_with_built_in_skills_and_asks_which_object_is_meant(varied):
    scene = varied(
        "pot",
        {
            "name": "pan",
            "kind": "pot",
            "at": "table",
            "scatter": {"x": [-0.05, 0.12], "y": [-0.4, 0.4], "heading": [-20, 20]},
        },
        distractors=None,
    )
    with Simulation(Trial(scene, 2)) as simulation:
        asked = simulation.run("heat the pot").result
        assert asked.error_code is ErrorCode.NEEDS_ANSWER and "pot#2" in asked.message
        plan = simulation.run(
            Task("heat the pot pot#2, then put pot#2 on the table", plan_only=True)
        )
        assert str(plan.result.plan[1]) == f"{POT}.carry_pot(pot#2, stove#1)"
        done = simulation.run(Task(task_id=asked.task_id, answer="pot#2"))
    assert done.result.success and done.events[-1].action.args == ("pot#2", "stove#1")


@pytest.mark.parametrize(
    ("stage", "key", "change", "fault"),
    [
        (
            "carry_pot",
            "aim",
            lambda aim: (aim[0] + 0.02, aim[1] - 0.015, aim[2]),
            Fault.EFFECT_UNSEEN,
        ),
        ("grasp_pot", "way_in", lambda way: ((0, 0, 0.8), way[1]), Fault.NO_PATH),
    ],
    ids=["a steady offset", "a joint limit"],
)
def test_a_faulty_tool_is_mended_and_stays_so(repertoire, stage, key, change, fault):
    spoil(repertoire, POT, stage, key, change)
    before = repertoire.load(POT)
    first, later = run_trial(Trial("pot", 4)), run_trial(Trial("pot", 4))
    assert first.truth.success and faults(first) == [fault]
    assert later.truth.success and not faults(later)
    after = repertoire.load(POT)
    assert (after.revision.by, after.revision.number) == ("repair", 3)
    assert (after.variables, after.goal) == (before.variables, before.goal)
    assert repertoire.roll_back(POT).stages == before.stages


def test_what_was_set_down_askew_in_a_drawer_is_taken_up_again(repertoire):
    spoil(repertoire, DRAWER, "carry_spam", "aim", lambda aim: (aim[0], aim[1] + 0.022, aim[2]))
    record = run_trial(Trial("drawer", 4))
    assert record.result.success and faults(record) == [Fault.EFFECT_UNSEEN]
    assert repertoire.load(DRAWER).revision.by == "repair"


@pytest.mark.parametrize("shift", [(0.06, 0, 0), (0, 0, -0.045)], ids=["too far", "a collision"])
def test_no_revision_answers_a_large_miss_or_a_real_collision(repertoire, shift):
    spoil(repertoire, POT, "carry_pot", "aim", lambda aim: tuple(np.add(aim, shift).tolist()))
    record = run_trial(Trial("pot", 4))
    assert faults(record) and repertoire.load(POT).revision.number == 2
    assert not record.result.success or record.truth.success


def test_on_a_real_robot_a_new_tool_waits_for_leave_and_goes_slowly_once(repertoire, robot):
    real = Repertoire(robot, simulated=False)
    assert not real.paths()
    repertoire.simulated = False
    with Simulation(Trial("button", 1)) as simulation:
        executive, pauses, speeds = simulation.agent.executive, [], []
        executive.repertoire = repertoire
        before = simulation.world.joints()
        run = simulation.begin(Task(goal=(Clause("press_the_button", True, "done"),)))
        while not run.result:
            for event in simulation.step():
                if event.kind is Kind.PAUSED:
                    pauses.append(event.message)
                    assert np.allclose(before, simulation.world.joints(), atol=1e-3)
                    executive.memory.resume()
                speeds += [event.action.get("speed", 1)] * (event.kind is Kind.STAGE_STARTED)
        assert run.result.success and speeds[0] < 0.5
        assert len(pauses) == 1 and "never run on this robot" in pauses[0]
        motion = repertoire.load("press_the_button").stages["push_button"].motion
        tool = f"press_the_button.push_button {motion.version}"
        assert executive.memory.journal.edges(tool, "") == {"policy": (1, 1)}


def test_a_drawer_left_in_the_fingers_is_let_go_of_before_the_arm_moves_on():
    with Simulation(Trial("drawer", 11)) as simulation:
        run = simulation.begin("stash the spam")
        while not simulation.agent.belief.held:
            simulation.step()
        run.cancel()
        while not run.result:
            simulation.step()
        before = simulation.world.truth().objects["drawer"]
        assert simulation.run_tool("stow").ok
        assert np.allclose(before, simulation.world.truth().objects["drawer"], atol=0.005)


def test_weights_are_never_unpickled_and_the_rule_takes_over(repertoire, tmp_path):
    class Trap:
        def __reduce__(self):
            return (tmp_path / "sprung").touch, ()

    task = repertoire.load("press_the_button").with_motion("push_button", policy="bad.safetensors")
    repertoire.keep("press_the_button", task, {"bad.safetensors": pickle.dumps(Trap())})
    record = run_trial(Trial("button", 1))
    assert record.truth.success and faults(record) == [Fault.BAD_CALL]
    assert not (tmp_path / "sprung").exists()


def test_a_spoilt_file_is_named_when_its_task_is_asked_for_and_is_kept_when_replaced(repertoire):
    task = repertoire.keep(POT, repertoire.load(POT))
    path = repertoire.path(POT)
    path.write_text(edited := path.read_text().replace("near(place)", "naer(place)"))
    result = run_trial(Trial("pot", 1)).result
    assert str(path) in result.message and "did you mean 'near'" in result.message
    repertoire.keep(POT, task)
    assert repertoire.revisions(POT)[2].read_text() == edited


def test_a_spoilt_file_stops_no_request_that_is_not_for_its_task(repertoire):
    repertoire.folder.mkdir(parents=True)
    for name in ("pot", "eat"):
        (repertoire.folder / f"{name}.yaml").write_text("stages:")
    with Simulation(Trial("pot", 1)) as simulation:
        assert simulation.run(Task("heat the pot", plan_only=True)).result.plan
        assert "pot.yaml" in simulation.run("Pot, please").result.message
        assert (
            "eat.yaml" in simulation.run(Task(goal=(Clause("eat", True, "done"),))).result.message
        )


def test_a_task_for_another_site_names_what_is_lacking_and_hides_no_other_request():
    with Simulation(Trial("K1", 1)) as simulation:
        for task in ("heat the pot", Task(goal=(Clause(POT, True, "done"),))):
            assert "no kind or region 'pot' or 'stove'" in simulation.run(task).result.message
        assert simulation.run(Task("stash the spam in the cupboard", plan_only=True)).result.plan


def test_what_is_lacking_is_named_for_a_task_s_phrases_too(repertoire):
    repertoire.revise(POT, lambda task: task.model_copy(update={"phrases": ("boil the kettle",)}))
    with Simulation(Trial("K1", 1)) as simulation:
        assert "no kind or region 'pot'" in simulation.run("boil the kettle").result.message


def test_the_journal_is_brought_up_to_date_once_a_tick_and_is_not_read_back():
    with Simulation(Trial("button", 1)) as simulation:
        memory = simulation.agent.executive.memory
        memory.save, memory.journal.events = Mock(wraps=memory.save), Mock(return_value=[])
        run = simulation.begin("press the button")
        while not simulation.world.controllers.arm.moving:
            simulation.step()
        before = memory.save.call_count
        run.step(simulation.world.now, simulation.agent.belief)
        assert (memory.save.call_count - before, memory.journal.events.called) == (1, False)


def test_a_load_that_has_sagged_is_no_obstacle_to_the_hand_that_leaves_it(monkeypatch):
    intents, expect = [], Guard.expect
    monkeypatch.setattr(Guard, "expect", lambda *given: intents.append(given[1]) or expect(*given))
    with Simulation(Trial("pot", 4)) as simulation:
        simulation.begin("heat the pot")
        while not any(
            e.kind is Kind.STAGE_DONE and "carry" in e.message for e in simulation.step()
        ):
            pass
        pot = simulation.agent.belief.tracks["pot#1"].shape
    laden = max(n for n, each in enumerate(intents) if each.load_radius)
    rim = geometry.apply(pot.box.pose, np.diag(np.add(pot.box.size, 0.04) / 2)[:2])
    assert geometry.Solids(intents[laden + 1].expected, 0.0).contain(rim).all()


def test_feedback_changes_the_tolerance_and_the_order(repertoire):
    task = repertoire.load(DRAWER)
    tight = revised(task, "Within 5 mm.", "drag drawer")
    text = str(
        [str(f) for each in tight.stages.values() for _, rule in each.rules() for f in rule.then]
    )
    assert text.count("cabinet) = 0 ± 0.5") == text.count("cabinet) = 0") == 3
    swapped = revised(task, "carry_spam before drag_drawer")
    assert list(swapped.stages) == ["grasp_spam", "carry_spam", "grasp_drawer", "drag_drawer"]
    assert list(swapped.providers["grasp_drawer"]) == ["carry_spam"]
    for feedback, cause in (("2 cm left", "which stage"), ("2 m left", "cannot read")):
        with pytest.raises(InputError, match=cause):
            revised(task, feedback)


@pytest.mark.parametrize(
    ("words", "steps"),
    [
        ("Could you heat a pot, please?", [POT]),
        ("first align the clotth and then HEAT_THE_POT", [CLOTH, POT]),
        ("put the mugs on the table, then heat the pot", ["mug", POT]),
        ("heat the pot. After that put the mugs on the table", [POT, "mug"]),
        ("I am vegan. Heat the pot", [POT]),
        ("heat the pot, I don't eat meat", [POT]),
        ("Do you heat the pot?", None),
        ("you heat the pot?", None),
        ("I am going to cook, and heat the pot", None),
        ("heat the pot. I am joking", None),
        ("do not heat the pot", None),
        ("never, ever, heat the pot", None),
        ("heat the pot twice", None),
        ("heat the pot, after you put the mugs on the table", None),
        ("put the mugs on the table, but first heat the pot", None),
        ("heat the pot or align the cloth", None),
        ("heat the pot? no", None),
        ("heat the pot. Scratch that, put the mugs on the table", None),
        ("heat the pot, but put the mugs on the table to begin with", None),
        ("heat the pot afterwards, put the mugs on the table", None),
        ("finally align the cloth, heat the pot now", None),
        ("smash the spam", None),
    ],
)
def test_a_task_is_asked_for_by_name_and_never_by_accident(repertoire, words, steps):
    site = repertoire.taught(load_site("worktop"))

    def read():
        return Reader(site).read(words, Situation(site, Belief()), Profile()).clauses

    if steps is None:
        with pytest.raises(NeedsAnswer):
            read()
    else:
        assert [(each.step, each.what) for each in read()] == list(enumerate(steps))


def test_a_question_starts_no_task_and_its_name_is_an_answer():
    with Simulation(Trial("pot", 1)) as simulation:
        asked = simulation.run(Task("Do you heat the pot?", plan_only=True)).result
        assert (asked.error_code, asked.plan) == (ErrorCode.NEEDS_ANSWER, ())
        answer = Task(task_id=asked.task_id, answer="heat the pot")
        assert str(simulation.run(answer).result.plan[0]).startswith(POT)


@pytest.mark.parametrize(
    ("names", "words", "steps"),
    [
        ("mug", "mug, please", ["mug done"]),
        ("mug", "into the box put the apple and mug", ["apple at", "mug at"]),
        ("open", "open, then open the box", ["open done", "box open"]),
        ("open", "open and close the box", None),
        ("tidy up", "tidy up the mugs into the box", ["mug at"]),
        ("tidy up", "tidy up twice", None),
        (
            "plan a, plan b, the usual",
            "plan a, then do the usual",
            ["plan_a done", "the_usual done"],
        ),
        ("heat a pot, heat the pot", "heat a pot", ["heat_a_pot done"]),
        ("heat a pot, heat the pot", "heat my pot", None),
        ("चाय बनाओ, café", "चाय बनाओ, cafe\u0301", ["चाय_बनाओ done", "café done"]),
        ("दिन", "दान", None),
    ],
)
def test_a_name_takes_no_other_request_for_its_own(repertoire, words, names, steps):
    site = load_site("kitchen")
    tasks = dict.fromkeys(map(task_name, names.split(", ")), repertoire.load(POT))
    site = site.changed(domain=site.domain.model_copy(update={"tasks": tasks}))
    try:
        clauses = Reader(site).read(words, Situation(site, Belief()), Profile()).clauses
    except NeedsAnswer:
        assert steps is None
    else:
        assert [f"{each.what} {each.variable}" for each in clauses] == steps


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("aim: [", "aim: [9.0e9, 0, 0]  # ", r"motion.aim\[0\]"),
        ("way_out: [[", "way_out: [[0, 0, 80], [", r"way_out\[0\]\[2\]"),
        (" = 0 ± ", " = 0  # ", "effects: give a tolerance"),
        ("    - pot_offset_cm", "    # ", "effects: one must verify pot_offset_cm"),
    ],
)
def test_an_edit_that_could_never_work_is_refused_by_name(repertoire, old, new, cause):
    repertoire.keep(POT, repertoire.load(POT))
    path = repertoire.path(POT)
    path.write_text(path.read_text().replace(old, new))
    with pytest.raises(InputError, match=f"{path.name}.*{cause}"):
        repertoire.load(POT)


def test_a_rollback_goes_by_number_though_files_are_removed_or_added(repertoire):
    for speed in (0.02, 0.03, 0.04):
        repertoire.keep(POT, repertoire.load(POT).with_motion("carry_pot", speed=speed))
    first = repertoire.revisions(POT)[1]
    first.rename(first.with_name("original.yaml"))
    (repertoire.folder / "gone.yaml").symlink_to("nowhere")
    assert repertoire.roll_back(POT, 2).stages["carry_pot"].motion.speed == 0.02
    assert list(repertoire.revisions(POT)) == [2, 3, 4, 5]
    assert POT in repertoire.taught(load_site("worktop")).domain.tasks


def test_a_rollback_revives_no_variable_that_another_task_has_taken(repertoire):
    pot = repertoire.load(POT)
    repertoire.keep(POT, repertoire.load(CLOTH))
    repertoire.keep("warm_the_pan", pot)
    with pytest.raises(InputError, match="pot_grasped: the task warm_the_pan has taken"):
        repertoire.roll_back(POT)
    repertoire.path("warm_the_pan").unlink()
    assert repertoire.roll_back(POT).variables == pot.variables


def test_another_order_suits_arguments_that_were_renamed(repertoire):
    task = repertoire.load(DRAWER)
    args = {"spam": "spam", "tray": "drawer"}
    task = task.with_stage("grasp_drawer", args={"tray": "drawer"}, given={}, needs=())
    swapped = revised(task, "carry_spam before drag_drawer").stages["grasp_drawer"]
    assert swapped.args == args and swapped.needs[0].then[0].variable.args == tuple(args)


def test_a_copy_of_a_take_is_no_further_demonstration():
    angles, aside = {"a": 0.1, "b": 0.2, "c": 0.1}, []
    takes = [Take(name, [SimpleNamespace(joints=[q])], list) for name, q in angles.items()]
    assert distinct(takes, aside.append) == takes[:2] and aside == ["c: it is a copy of a"]
