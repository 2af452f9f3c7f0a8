"""The Python client, its behaviour and ``ensue send``, beside a planner that the test plays."""

import contextlib
import runpy
import signal
import subprocess
from pathlib import Path

import launching
import pytest
import rclpy
from ensue_ros.action import RunTask
from helpers import ENSUE
from py_trees.common import Status
from std_msgs.msg import Bool
from watching import LONG

from ensue.cli import send
from ensue.cli.main import parser
from ensue.model.files import InputError
from ensue.ros.actions import OneGoalServer, task_id_of
from ensue.ros.convert import decode, encode
from ensue.ros.heartbeat import PERIOD, Heart
from ensue.ros.tasks import Tasks
from ensue.ros.visitor import Visitor
from ensue.state.calls import ToolCall
from ensue.state.events import Event, Kind
from ensue.state.task import ErrorCode, Progress, Result, Task

pytestmark = pytest.mark.live


class Planner:
    """In the namespace ``left``. It keeps the goals that it gets, and does what the test says."""

    def __init__(self, visitor):
        self._visitor, self.goals, self._node = visitor, [], None

    def start(self):
        node = self._visitor.node
        self._node = rclpy.create_node("planner", namespace="left", context=node.context)
        self._node.create_timer(PERIOD / 4, Heart(self._node).beat)
        self.server = OneGoalServer(self._node, RunTask, "run_task", self._begin)
        node.executor.add_node(self._node)

    def crash(self):
        self._visitor.node.executor.remove_node(self._node)
        self.server._server.destroy()
        self._node.destroy_node()
        self._node = None

    def _begin(self, goal):
        self.goals.append(task := decode(goal, Task))
        self.id = task.task_id or task_id_of(bytes(self.server.handle.goal_id.uuid))

    def next_goal(self, meanwhile=lambda: None):
        count = len(self.goals)
        assert self._visitor.wait(lambda: meanwhile() or len(self.goals) > count, LONG)
        return self.goals[-1]

    def await_cancel(self, meanwhile=lambda: None):
        handle = self.server.handle
        assert self._visitor.wait(lambda: meanwhile() or handle.is_cancel_requested, LONG)

    def begin_stage(self):
        call = ToolCall("pick", ("mug#1",))
        event = Event(1.0, Kind.STAGE_STARTED, "planner", str(call), 1, call)
        progress = Progress(self.id, 1, call, events=(event,))
        self.server.handle.publish_feedback(encode(progress, RunTask.Feedback))

    def end(self, code=ErrorCode.NONE):
        result = Result(self.id, not code, code, code.name.lower())
        self.server.finish(encode(result, RunTask.Result), not code)


@pytest.fixture
def visitor():
    with launching.isolated(), contextlib.closing(Visitor("user", "left")) as made:
        yield made


@pytest.fixture
def planner(visitor):
    (made := Planner(visitor)).start()
    yield made
    if made._node:
        made.crash()


@pytest.fixture
def tasks(visitor):
    return Tasks(visitor.node, patience=LONG)


@pytest.fixture
def under_way(visitor, planner, tasks):
    heard = []
    task = tasks.send("put the mug in the box", heard.append)
    assert planner.next_goal() == Task("put the mug in the box")
    planner.begin_stage()
    assert visitor.wait(lambda: heard, LONG)
    assert (task.id, task.progress.stage, heard[0].message) == (planner.id, 1, "pick(mug#1)")
    return task


def ending(visitor, task):
    assert visitor.wait(task.future.done, LONG)
    assert task.future.result() is task.result
    return task.result.error_code


def test_a_task_goes_on_by_its_id_after_a_restart(visitor, planner, under_way):
    planner.crash()
    planner.start()
    assert planner.next_goal() == Task(task_id=under_way.id)
    planner.end()
    assert ending(visitor, under_way) is ErrorCode.NONE


def test_a_cancel_while_the_planner_is_down_discards_the_task(visitor, planner, under_way):
    planner.crash()
    under_way.cancel()
    planner.start()
    assert planner.next_goal() == Task(task_id=under_way.id, discard=True)


def test_a_task_that_has_moved_the_robot_is_never_begun_again(visitor, planner, under_way):
    planner.crash()
    planner.start()
    planner.next_goal()
    planner.end(ErrorCode.BAD_GOAL)
    assert (ending(visitor, under_way), len(planner.goals)) == (ErrorCode.BAD_GOAL, 2)


def test_a_task_that_the_journal_never_had_is_sent_again(planner, tasks):
    task = tasks.send(Task("open the box", speed=0.5))
    first = planner.next_goal()
    planner.crash()
    planner.start()
    assert planner.next_goal().task_id == task.id
    planner.end(ErrorCode.BAD_GOAL)
    assert (planner.next_goal(), planner.id) == (first, task.id)


def test_another_s_task_is_neither_disturbed_nor_taken_over(visitor, planner, under_way):
    rival = Tasks(visitor.node, "/left", LONG)
    assert ending(visitor, rival.send("open the box")) is ErrorCode.NOT_READY
    assert not planner.server.handle.is_cancel_requested
    planner.end()
    ending(visitor, under_way)
    task = rival.send("open the box")
    planner.next_goal()
    planner.end(ErrorCode.UNFINISHED_TASK)
    assert (ending(visitor, task), len(planner.goals)) == (ErrorCode.UNFINISHED_TASK, 2)


def test_a_task_waits_until_the_one_just_cancelled_has_stopped(visitor, planner, tasks, under_way):
    under_way.cancel()
    tasks.send("open the box")
    planner.await_cancel()
    planner.end(ErrorCode.CANCELLED)
    assert planner.next_goal().request == "open the box"
    assert under_way.result.error_code is ErrorCode.CANCELLED


def test_a_task_can_be_awaited_in_a_callback_though_no_planner_comes(visitor):
    tasks, results = Tasks(visitor.node, "/right", patience=0.1), []

    async def ask():
        timer.cancel()
        results.append(await tasks.send("open the box").future)

    timer = visitor.node.create_timer(0.01, ask)
    assert visitor.wait(lambda: results, LONG)
    assert results[0].error_code is ErrorCode.NOT_READY
    assert results[0].message.startswith("/right/run_task is not up")


@pytest.mark.parametrize(
    ("code", "status"), [(ErrorCode.NONE, Status.SUCCESS), (ErrorCode.STOPPED, Status.FAILURE)]
)
def test_the_example_tree_drops_one_task_for_another(visitor, planner, code, status):
    example = runpy.run_path(Path(__file__).parents[1] / "examples" / "behaviour_tree.py")
    tree, bell = example["grow"](visitor.node), visitor.node.create_publisher(Bool, "doorbell", 1)
    serve = tree.root.children[0].children[1]
    assert planner.next_goal(tree.tick).request == "put the mugs in the box"
    planner.await_cancel(lambda: bell.publish(Bool(data=True)) or tree.tick())
    assert (serve.status, serve.feedback_message) == (Status.RUNNING, "waiting")
    planner.end(ErrorCode.CANCELLED)
    assert planner.next_goal(tree.tick).request == "put the spam on the table"
    planner.end(code)
    assert visitor.wait(lambda: serve.result, LONG)
    tree.tick()
    assert (serve.status, serve.feedback_message) == (status, code.name.lower())


def test_ctrl_c_ends_the_command_only_once_the_robot_has_stopped(visitor, planner):
    command = [*ENSUE, "send", "[red]open\x1b[2J the box", "--namespace=left", f"--wait={LONG}"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            assert planner.next_goal().request == command[-3]
            process.send_signal(signal.SIGINT)
            planner.await_cancel()
            assert process.poll() is None
            planner.end(ErrorCode.CANCELLED)
            assert visitor.wait(lambda: process.poll() == 130, LONG)
        finally:
            process.kill()
        assert "Robot: CANCELLED" in process.stdout.read()


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ([], "either"),
        (["a", "--task=b"], "either"),
        (["a", "--discard"], "--task"),
        (["\udcff"], "UTF"),
    ],
)
def test_a_task_that_makes_no_sense_is_not_sent(words, cause):
    with pytest.raises(InputError, match=cause):
        send.main(parser().parse_args(["send", *words]))
