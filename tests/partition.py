"""Runs a task with the planner in a network namespace of its own, and cuts the link for 5 s.

``test_endurance`` runs this as the root of new user and network namespaces.
"""

import json
import os
import re
import subprocess
import sys
from pathlib import Path
from unittest import mock

import numpy as np
import yaml
from watching import LONG, Joints

from ensue.bench.in_gazebo import live_graph
from ensue.ros import graph
from ensue.state.task import Task


def shell(command):
    subprocess.run(command, shell=True, check=True)


def main(scene, folder):
    shell("ip link set lo up; ip link add bridge0 type bridge mcast_snooping 0")
    shell("ip address add 10.9.0.1/24 dev bridge0; ip link set bridge0 up")
    shell("ip route add 224.0.0.0/4 dev bridge0")
    # The robot's side keeps its shared memory, and may now use the network too.
    profile = Path(graph.isolation(0)["FASTRTPS_DEFAULT_PROFILES_FILE"]).read_text()
    profile = re.sub(r"<builtin>.*</builtin>", "", profile, flags=re.DOTALL)  # A robot's leases.
    (folder / "dds.xml").write_text(profile.replace("127.0.0.1", "10.9.0.1"))
    opened = {"FASTRTPS_DEFAULT_PROFILES_FILE": str(folder / "dds.xml")}
    opened |= {"ROS_AUTOMATIC_DISCOVERY_RANGE": "SUBNET"}
    usual = graph.isolation
    processes = {each.name: each for each in graph.simulation(scene, folder, speed=1.0)}
    planner = processes.pop("planner")
    (folder / "planner.yaml").write_text(
        yaml.safe_dump({"/**": {"ros__parameters": planner.parameters}})
    )
    with (
        mock.patch.object(graph, "isolation", lambda domain: usual(domain) | opened),
        live_graph(list(processes.values()), folder) as live,
    ):
        setup = (
            "echo; read ready; ip link set lo up; ip address add 10.9.0.2/24 dev far; "
            'ip link set far up; ip route add 224.0.0.0/4 dev far; exec "$@"'
        )
        command = [sys.executable, "-m", planner.module, "--ros-args", "--params-file"]
        unshared = re.sub(r"(<userTransports>)\s*<transport_id>.*", r"\1", profile)
        (folder / "far.xml").write_text(unshared.replace("127.0.0.1", "10.9.0.2"))
        remote = live.supervisor.children["planner"] = subprocess.Popen(
            ["unshare", "-n", "sh", "-c", setup, "sh", *command, folder / "planner.yaml"],
            env=os.environ | {"FASTRTPS_DEFAULT_PROFILES_FILE": str(folder / "far.xml")},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            start_new_session=True,
        )
        remote.stdout.readline()
        shell(f"ip link add near type veth peer name far netns {remote.pid}")
        shell("ip link set near master bridge0 up")
        remote.stdin.close()
        print(json.dumps(cut_a_task(live)))


def cut_a_task(live):
    live.wait_until_ready()
    joints, feedback = Joints(live.client.node, live), []
    job = live.client.send(Task("put the spam on the lid", speed=0.6), feedback.append)
    live.wait(lambda: job.poll() or any(each.action.name == "place" for each in feedback))
    live.wait(lambda: job.poll() or live.client.pulses.latest["manipulation"].moving)
    shell("ip link set near down")
    after = joints.during(5.0)
    shell("ip link set near up")
    moving = np.abs(after - after[-1]).max(axis=1) > 0.002
    live.wait(job.poll, LONG)
    result = job.result
    return {
        "share_of_the_cut_moving": float(moving.mean()),
        "events": [f"{e.kind}: {e.message}" for each in feedback for e in each.events],
        "success": bool(result and result.success),
    }


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]))
