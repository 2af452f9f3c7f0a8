"""Commissioning, pauses, the journal, and learning from recoveries, all in MuJoCo."""

import contextlib
import sqlite3
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
from helpers import GRILL, ensue_json

from ensue.bench.in_mujoco import TICK, Simulation
from ensue.bench.trial import Trial
from ensue.executive.context import Settings
from ensue.executive.executive import Executive
from ensue.executive.journal import Journal
from ensue.state.calls import Fault
from ensue.state.events import Kind
from ensue.state.stored import Memo
from ensue.state.task import ErrorCode, Task, TaskError

REQUEST = "put the mugs in the box"


@pytest.fixture
def bench(scene_file):
    return scene_file("m mug table", layout="workcell", robot="ur5")


def until(simulation, done, seconds=200):
    """Step until something is so of the events so far, and give them."""
    log, end = [], simulation.world.now + seconds
    while not done(log):
        log += simulation.step()
        assert simulation.world.now < end, [each.message for each in log]
    return log


def has(kind, tool=None):
    return lambda log: any(e.kind is kind and tool in (None, e.action.name) for e in log)


def holds_still(simulation):
    for _ in range(10):
        simulation.step()
    before = simulation.world.joints()
    for _ in range(100):
        simulation.step()
    return np.allclose(before, simulation.world.joints(), atol=1e-3)


def test_plan_only_gives_the_plan_and_moves_nothing(bench):
    with Simulation(Trial(bench)) as simulation:
        before = simulation.world.joints()
        result = simulation.run(Task(REQUEST, plan_only=True)).result
        assert np.allclose(before, simulation.world.joints(), atol=1e-3)
    assert (result.success, result.error_code) == (False, ErrorCode.NONE)
    assert {"open(box)", "pick(mug#1)", "place(mug#1, box)"} <= set(map(str, result.plan))


def test_with_confirm_each_stage_waits_for_its_own_leave(bench):
    with Simulation(Trial(bench)) as simulation:
        run, memory = (
            simulation.begin(Task(REQUEST, confirm=True)),
            simulation.agent.executive.memory,
        )
        log = until(simulation, has(Kind.PAUSED))
        assert holds_still(simulation)
        while not run.result:
            memory.resume()
            log += until(simulation, lambda new: run.result or has(Kind.PAUSED)(new))
    asked = [e.message for e in log if e.kind is Kind.PAUSED]
    assert asked == [f"next is {e.action}" for e in log if e.kind is Kind.STAGE_STARTED]
    assert run.result.success


def test_speed_scales_the_arm_and_the_base(scene_file):
    peaks = []
    for speed in (1.0, 0.25):
        with Simulation(Trial(scene_file())) as simulation:
            run, world, trace = (
                simulation.begin(Task("open the box", speed=speed)),
                simulation.world,
                [],
            )
            while not run.result:
                simulation.step()
                trace.append([*world.joints()[:7], world.controllers.base.velocity[0]])
        assert run.result.success
        peaks.append((np.abs(np.diff(trace, axis=0))[:, :7].max(), np.max(trace, axis=0)[7]))
    assert np.divide(peaks[1], peaks[0]) == pytest.approx(0.25, abs=0.03)


@pytest.mark.parametrize(
    ("task", "says"),
    [
        (Task(REQUEST, speed=1.5), "speed must be from 0.01 to 1"),
        (Task(REQUEST, speed=float("nan")), "speed must be"),
        (Task(task_id="nonesuch"), "there is no task 'nonesuch'"),
        (Task(REQUEST, task_id="x"), "goes with no request"),
        (Task(REQUEST, discard=True), "give the task_id"),
    ],
)
def test_a_goal_that_makes_no_sense_is_refused(bench, task, says):
    with Simulation(Trial(bench)) as simulation:
        result = simulation.run(task).result
    assert result.error_code is ErrorCode.BAD_GOAL
    assert says in result.message


@pytest.mark.parametrize("fault", [Fault.HALTED, Fault.CONTROLLER, Fault.RESISTED])
def test_a_move_that_another_ends_latches_a_pause(bench, tmp_path, fault):
    """A cancel by someone else, a controller that is switched off, or a blow in free space."""
    with Simulation(Trial(bench, journal=tmp_path / "journal")) as simulation:
        run, arm = simulation.begin("open the box"), simulation.world.controllers.arm
        until(simulation, lambda _: arm.moving)
        arm._goal.end(fault, "ended")
        until(simulation, has(Kind.PAUSED))
        assert holds_still(simulation)
        restart(simulation, tmp_path / "journal")
        run = simulation.begin(Task(task_id=run.id))
        assert holds_still(simulation), "not even a new planner forgets it"
        simulation.agent.executive.memory.resume()
        until(simulation, lambda _: run.result)
    assert run.result.success


def restart(simulation, path):
    """As if the planner had been killed: its tool is stopped, and only its journal is left."""
    agent = simulation.agent
    for tools in agent._runners:
        tools.halt(Fault.UNAVAILABLE, "the planner is silent")
    old, agent.run = agent.executive, None
    for _ in range(30):
        simulation.step()
    agent.executive = Executive(
        old.site, agent, old.planner, Settings(), Journal(path), old.profiles
    )


def test_however_often_the_planner_dies_meat_is_cooked_once(tmp_path):
    moments = [
        (Kind.STAGE_STARTED, "place", 0.5),
        (Kind.STAGE_STARTED, "close", 3.5),
        (Kind.STAGE_STARTED, "cook", 1.0),
        (Kind.STAGE_STARTED, "open", 3.5),
        (Kind.STAGE_STARTED, "place", 1.0),
    ]
    with Simulation(Trial("RG0", journal=tmp_path / "journal")) as simulation:
        task_id, told = simulation.begin(GRILL).id, []
        for kind, tool, later in moments:
            told += until(simulation, has(kind, tool))
            due = simulation.world.now + later
            told += until(simulation, lambda _, due=due: simulation.world.now > due)
            restart(simulation, tmp_path / "journal")
            refused = simulation.run("open the grill").result
            assert (refused.error_code, refused.task_id) == (ErrorCode.UNFINISHED_TASK, task_id)
            assert ("heat(grill) = cooking" in map(str, refused.left)) == (tool == "cook")
            simulation.begin(Task(task_id=task_id))
        run = simulation.agent.run
        told += until(simulation, lambda _: run.result)
        truth = simulation.referee.verdict()
        assert simulation.run(Task(task_id=task_id)).result == run.result
    assert (run.result.success, truth.success, truth.cook_cycles) == (True, True, {"meat1": 1})
    assert Journal(tmp_path / "journal").events(task_id) == told


def test_a_resumed_task_means_the_same_objects_and_a_discarded_one_frees_the_robot(
    scene_file, tmp_path
):
    path = scene_file("a mug table", "b mug cupboard", layout="workcell", robot="ur5")
    with Simulation(Trial(path, journal=tmp_path / "journal")) as simulation:
        for request, discard in (("put the mugs on the table in the box", False), (REQUEST, True)):
            run = simulation.begin(request)
            until(simulation, has(Kind.STAGE_STARTED, "place"))
            restart(simulation, tmp_path / "journal")
            record = simulation.run(Task(task_id=run.id, discard=discard))
            assert record.truth.at == {"a": "box", "b": "gripper" if discard else "cupboard"}
        assert record.result.error_code is ErrorCode.CANCELLED
        assert {str(each).split("#")[0] for each in record.result.left} == {
            "held = mug",
            "open(box) = true",
        }
        assert simulation.run(REQUEST).result.success


def test_the_second_meeting_with_a_fault_costs_fewer_attempts(scene_file, tmp_path):
    """The can is wet: it slips back whenever it is lifted faster than 0.15 m/s."""
    path, failures = scene_file("s spam table", layout="workcell", robot="ur5"), []
    for seed in (0, 1):
        with Simulation(Trial(path, seed, journal=tmp_path / "journal")) as simulation:
            run, world, log = simulation.begin("put the spam on the shelf"), simulation.world, []
            start = before = world.truth().objects["s"]
            while not run.result:
                log += simulation.step()
                now = world.truth().objects["s"]
                if 0.03 < now[2, 3] < 0.08 and now[2, 3] - before[2, 3] > 0.15 * TICK:
                    world.teleport("s", start)
                before = now
        assert run.result.success
        failures.append(sum(event.kind is Kind.FAILURE for event in log))
    assert failures == [3, 1]
    assert "pick(spam#1): go slowly, which has worked 1 of 1 times" in [e.message for e in log]


def damage(path):
    content = bytearray(path.read_bytes())
    content[4096:8192] = b"\xff" * 4096
    path.write_bytes(content)


def sql(statement):
    def change(path):
        with contextlib.closing(sqlite3.connect(path)) as database:
            database.execute(statement)

    return change


@pytest.mark.parametrize(
    ("spoil", "says"),
    [
        (damage, "damaged|malformed"),
        (lambda path: path.write_text("my notes\n" * 99), "not a database"),
        (sql("PRAGMA user_version = 99"), "it has format 99, and this release"),
        (sql("PRAGMA application_id = 7"), "some other program's"),
    ],
)
def test_a_journal_that_cannot_be_read_is_named_and_left_as_it_is(tmp_path, spoil, says):
    path = tmp_path / "journal"
    with contextlib.closing(Journal(path)) as journal:
        journal.begin("a", 1.0, Task(REQUEST))
    spoil(path)
    before = path.read_bytes()
    with pytest.raises(TaskError, match=f"{path} cannot be used.*({says})"):
        Journal(path)
    assert path.read_bytes() == before


FULL_DISK = """
import pathlib, sys
from ensue.bench.in_mujoco import Simulation
from ensue.bench.trial import Trial
from ensue.executive.journal import Journal

disk = pathlib.Path(sys.argv[2])
with Simulation(Trial(sys.argv[1], journal=disk / "journal")) as simulation:
    first = simulation.run("open the box")
    run = simulation.begin("put the mugs in the box")
    while not simulation.world.controllers.arm.moving:
        simulation.step()
    try:
        (disk / "filler").write_bytes(bytes(4_000_000))
    except OSError:
        pass
    while not run.result:
        simulation.step()
    print(run.result.error_code.name, run.result.message)
    assert not simulation.world.controllers.arm.moving
    (disk / "filler").unlink()
journal = Journal(disk / "journal")
assert journal.events(first.result.task_id) == list(first.events)
assert journal.unfinished() == run.id
"""


def test_a_full_disk_stops_the_task_and_loses_nothing(bench, tmp_path):
    (disk := tmp_path / "disk").mkdir()
    mounted = f'mount -t tmpfs -o size=2m tmpfs {disk} && exec "$@"'
    command = ["unshare", "-rm", "sh", "-c", mounted, "sh", sys.executable, "-c", FULL_DISK]
    done = subprocess.run([*command, bench, disk], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert done.stdout.startswith("JOURNAL_FAILED")
    assert "disk is full" in done.stdout


def test_the_disturbance_suite_sets_ensue_beside_the_baseline(tmp_path):
    status, report = ensue_json(
        "bench", "disturbance", "--trials", 2, "--seed", 1001, "--output", tmp_path
    )
    figures = report["figures"]
    assert (status, figures["recovery_rate"], figures["false_claims"]) == (0, 1, 0)
    assert figures["needless_recovery_rate"] == 0
    assert figures["baseline_recovery_rate"] < 1
    assert figures["failure_ratio"] is None, "too few failures for a ratio"


def test_meat_that_a_person_uncovers_while_the_planner_is_dead_is_not_cooked_again(tmp_path):
    with Simulation(Trial("RG0", journal=tmp_path / "journal")) as simulation:
        run = simulation.begin(GRILL)
        until(simulation, has(Kind.STAGE_STARTED, "cook"))
        restart(simulation, tmp_path / "journal")
        simulation.world.advance(6.0)
        simulation.world.set_lid("grill", 1.7)
        record = simulation.run(Task(task_id=run.id))
    assert (record.result.success, record.truth.cook_cycles) == (True, {"meat1": 1})


@pytest.mark.parametrize(
    "content", ["", '{"format": 2, "content": 1}', '{"format": 1, "content": []}']
)
def test_a_node_s_file_that_cannot_be_used_is_set_aside_whole(tmp_path, content):
    (tmp_path / "spread.json").write_text(content)
    memo = Memo(tmp_path / "spread.json", float)
    assert memo.read() is None
    memo.write(0.05)
    assert memo.read() == 0.05
    assert [path.read_text() for path in tmp_path.glob("spread.*.json")] == [content]


def test_a_restart_keeps_hold_of_as_thin_a_load_as_a_move_does(errand):
    with Simulation(Trial(errand)) as sim:
        sim.step()
        arm, held = sim.agent.arm, []
        for gap in (0.001, 0.0033, 0.02, 0.04):
            arm.mover.recall(0.04, replace(arm.senses.body, gap=gap))
            held.append(arm.mover.squeezing)
    assert held == [False, True, True, False]
