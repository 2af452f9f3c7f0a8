"""Which frames a task may start from."""

from dataclasses import replace

import pytest

from ensue.bench.in_mujoco import Simulation
from ensue.bench.trial import Trial
from ensue.state.task import Task


@pytest.mark.parametrize(
    ("idle", "age", "waits"), [(5.0, 0.4, False), (5.0, 0.8, True), (0.2, 0.4, True)]
)
def test_only_recent_frames_of_an_idle_robot_spare_the_wait(scene_file, idle, age, waits):
    with Simulation(Trial(scene_file("s spam table"))) as simulation:
        task = Task("put the spam in the cupboard", plan_only=True)
        simulation.run(task)
        executive, belief = simulation.agent.executive, simulation.agent.belief
        executive.settings = replace(executive.settings, recent=0.6)
        now = executive.idle_since + idle
        run = executive.start("next", task)
        run.step(now, replace(belief, stamp=now, looked=now - age))
        assert run.looking is waits
