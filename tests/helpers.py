import json
import subprocess
import sys

from ensue.state.events import Kind

KITCHEN = "Move all the groceries inside the cupboard and all the mugs inside the box."
GRILL = (
    "Cook all raw meat using the grill and serve all cooked meat on the plate in the serving area."
)
ENSUE = [sys.executable, "-m", "ensue.cli.main"]


def ensue(*args, cwd=None):
    return subprocess.run([*ENSUE, *map(str, args)], capture_output=True, text=True, cwd=cwd)


def ensue_json(*args):
    done = ensue(*args, "--json")
    assert done.stdout, done.stderr
    return done.returncode, json.loads(done.stdout)


def events(record, kind: Kind):
    return [event for event in record.events if event.kind is kind]


def picked(record):
    return [action["args"][0] for action in record.actions if action["tool"] == "pick"]
