"""``ensue up``: a simulated robot that serves tasks, where there is no ``ros2 launch``."""

import argparse
from pathlib import Path

from ensue.bench.in_gazebo import live_graph
from ensue.cli.common import Outcome, check_segmenter, run_folder, say
from ensue.cli.narration import narrate
from ensue.ros import graph
from ensue.ros.onlooker import Onlooker
from ensue.sim.arrangement import arrange
from ensue.sim.gazebo.sdf import require_rigid
from ensue.sim.scene import load_scene
from ensue.state.task import TaskError


def main(options: argparse.Namespace) -> Outcome:
    check_segmenter(options.segmenter)
    require_rigid(scene := load_scene(options.scene))
    arrange(scene, options.seed, options.scene)
    folder = run_folder(options, Path(options.scene).stem).resolve()
    choices = graph.Choices(options.segmenter)
    processes = graph.simulation(options.scene, folder, options.seed, choices, speed=1.0)
    say(f"Starting Gazebo and the nodes. Their logs are in {folder / 'logs'}")
    with live_graph([*processes, graph.markers(processes)], folder) as live:
        try:
            live.wait_until_ready()
            say(graph.how_to_join(live.domain))
            say('Ready for `ensue send "..."` and `ensue watch`. Ctrl-C ends it.', "bold green")
            Onlooker(live.client.node, narrate)
            live.respawning = True
            live.wait(lambda: False)
        except TaskError as error:
            say(message := error.message, "bold red")
    return False, {"success": False, "message": message}
