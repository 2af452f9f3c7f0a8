"""The simulator's process. To the other nodes it is a robot's drivers, and nothing more.

The referee lives here too. It listens to what the agent says of itself, and its verdict goes to a
file when the process ends, never to a topic.
"""

import dataclasses
import json
import math
import os
import subprocess
import tempfile
import time
from pathlib import Path

from ensue_ros import msg
from PIL import Image

from ensue.model.files import InputError
from ensue.ros.convert import decode
from ensue.ros.node import EVERY, LATCHED, EnsueNode, spin
from ensue.ros.supervisor import end_with_parent
from ensue.sim import spectator
from ensue.sim.arrangement import arrange
from ensue.sim.gazebo.actuators import Actuators
from ensue.sim.gazebo.sensors import Sensors
from ensue.sim.gazebo.world import GazeboWorld
from ensue.sim.optics import optics, sensors_for
from ensue.sim.referee import Referee
from ensue.sim.scene import load_scene
from ensue.sim.stopwatch import Stopwatch
from ensue.state.belief import Belief
from ensue.state.events import Event

TICK = 0.04
"""Simulated seconds between publications of the clock, the joints and the transforms."""
_DISCOVERY_TIME = 4.0
"""Seconds. DDS participants announce themselves every 3 s, and a first greeting can be lost."""
_NOT_YET_NAMED = "_NODE_NAME_UNKNOWN_"
"""What ROS calls a publisher's node until its name arrives, which can be seconds later."""
_FIRST_FRAME_TIME = 60.0


class SimulatorNode(EnsueNode):
    def __init__(self) -> None:
        super().__init__("simulator")
        started = time.monotonic()
        name = self.setting("scene", "K1", "A scene file, or the name of a built-in one.")
        seed = self.setting("seed", 0, "Draws the objects' poses.", (0, 2**63 - 1))
        speed = self.setting(
            "speed", 3.0, "The most simulated seconds to a real one.", (0.01, 100.0)
        )
        gui = self.setting("gui", False, "Whether to open Gazebo's window.")
        segmenter = self.setting("segmenter", "labels", "Only with labels are those rendered.")
        sensors = self.setting("sensors", "", "ideal or real. By default ideal only with labels.")
        lenses = optics(sensors_for(segmenter, sensors), seed)
        self._verdict = self.setting("verdict", "", "A file for the judge's verdict, at the end.")
        self._frames = self.setting("frames", "", "A folder for the frames of an animation.")
        self._marks = self.setting("marks", "", "A file for the stopwatch's marks, at the end.")
        self._stopwatch, self._travel = Stopwatch(bool(self._marks)), 0.0
        scene = load_scene(name)
        self._topics = scene.robot.topics
        placed = arrange(scene, seed, name)
        self._refuse_other_drivers()
        # Gazebo boots while DDS looks for other drivers, so it must not meet another's Gazebo.
        os.environ["GZ_PARTITION"] = f"{os.environ.get('GZ_PARTITION', 'ensue')}_{os.getpid()}"
        self._files = tempfile.TemporaryDirectory(prefix="ensue-")
        folder, labelled = Path(self._files.name), segmenter == "labels"
        self._world = GazeboWorld(scene, placed, folder, bool(self._frames), gui, lenses, labelled)
        self._world.advance(TICK)
        time.sleep(max(0.0, started + _DISCOVERY_TIME - time.monotonic()))
        try:
            self._refuse_other_drivers()
        except InputError:
            self._world.close()
            raise
        self._tcp = self._world.truth().tcp
        self._referee = Referee(scene, self._world, seed)
        self._sensors = Sensors(self, scene)
        self._actuators = Actuators(self, scene.robot, self._world.controllers, self._stopwatch)
        self._window = (
            subprocess.Popen(["gz", "sim", "-g"], preexec_fn=end_with_parent) if gui else None
        )
        self.create_subscription(msg.Event, "events", self._hear, EVERY)
        self.create_subscription(msg.Belief, "state", self._identify, LATCHED)
        self._blind_until: float | None = time.monotonic() + _FIRST_FRAME_TIME
        self.every(1.0, lambda: self._refuse_other_drivers(own=1))
        self.every(TICK / speed, self._tick)

    def _refuse_other_drivers(self, own: int = 0) -> None:
        """A simulation beside a real robot's drivers would have the nodes move that robot."""
        for topic in (self._topics.joint_states, "odom", self._topics.scan, "/clock"):
            found = self.get_publishers_info_by_topic(self.resolve_topic_name(topic))
            if len(found) > own:
                names = " and ".join(each.node_name for each in found)
                names = names.replace(_NOT_YET_NAMED, "another node")
                raise InputError(
                    f"refusing to simulate: {topic} is published by {names} in ROS domain "
                    f"{self.context.get_domain_id()}; choose another domain"
                )

    def _hear(self, event: msg.Event) -> None:
        self._stopwatch.mark(event.kind)
        self._referee.hear(decode(event, Event))

    def _identify(self, state: msg.Belief) -> None:
        if any(track.id not in self._referee.names for track in state.objects):
            self._referee.identify(decode(state, Belief))

    def _tick(self) -> None:
        world = self._world
        self._actuators.update()
        world.advance(TICK)
        self._sensors.publish_state(world.now, world.positions, world.controllers.base)
        self._actuators.update()
        for sensor, part, stamp, data in world.readings():
            self._blind_until = None
            if part == "scan":
                self._sensors.publish_scan(stamp, data)
            elif sensor:
                self._sensors.publish_image(sensor, part, stamp, data)
                if part == "depth":
                    self._stopwatch.mark(sensor, stamp)
            else:
                spectator.save(Image.fromarray(data), Path(self._frames), stamp)
        if self._blind_until and time.monotonic() > self._blind_until:
            raise RuntimeError("Gazebo renders nothing: it needs EGL, which Mesa provides")
        fired = len(self._referee.fired)
        self._referee.step(world.now)
        for each in self._referee.fired[fired:]:
            self._stopwatch.mark(each["do"], world.now)
        if self._stopwatch.running:
            before, self._tcp = self._tcp, world.truth().tcp
            self._travel += math.dist(before, self._tcp)
            self._stopwatch.mark("tcp", self._travel)

    def wind_down(self) -> bool:
        self._world.close()
        if self._window:
            self._window.terminate()
        if self._verdict:
            verdict = dataclasses.asdict(self._referee.verdict())
            report = {"truth": verdict, "names": self._referee.names, "sim_s": self._world.now}
            Path(self._verdict).write_text(json.dumps(report))
        if self._marks:
            Path(self._marks).write_text(json.dumps(self._stopwatch.marks))
        self._files.cleanup()
        return True


if __name__ == "__main__":
    spin(SimulatorNode)
