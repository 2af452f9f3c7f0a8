"""The published JSON Schemas are current, take every shipped file, and catch slips."""

import json
from pathlib import Path

import pytest
import yaml
from helpers import ensue
from jsonschema import Draft202012Validator

from ensue.model import files

ROOT = Path(__file__).parent.parent


def faults(what, content):
    schema = json.loads((ROOT / "schemas" / f"{what}.schema.json").read_text())
    return [error.message for error in Draft202012Validator(schema).iter_errors(content)]


def test_the_published_schemas_are_what_the_command_writes(tmp_path):
    assert ensue("schemas", tmp_path).returncode == 0
    written, published = (
        {path.name: path.read_text() for path in folder.iterdir()}
        for folder in (tmp_path, ROOT / "schemas")
    )
    stale = [name for name in written | published if written.get(name) != published.get(name)]
    assert not stale, "run `ensue schemas schemas`"
    for text in written.values():
        Draft202012Validator.check_schema(json.loads(text))


@pytest.mark.parametrize("what", ["scene", "site", "domain", "robot", "task"])
def test_every_shipped_file_passes_as_an_editor_reads_it(what):
    shipped = list((files.DATA / f"{what}s").rglob("*.yaml"))
    assert shipped
    for path in [*shipped, *ROOT.glob(f"examples/*/{what}.yaml")]:
        assert faults(what, yaml.load(path.read_bytes(), yaml.CSafeLoader)) == [], path


@pytest.mark.parametrize(
    ("what", "text", "says"),
    [
        ("scene", "request: tidy up", "'layout' is a required"),
        (
            "scene",
            "{layout: kitchen, objects: [{name: a, kind: mug, at: box, blocks: 1}]}",
            "blocks",
        ),
        ("site", "{domain: kitchen, start: [0, 0]}", "too short"),
        ("domain", "variables: {wet: {about: thing}}", "'thing' is not one of"),
        ("profile", "{format: 2}", "2 is not one of"),
    ],
)
def test_a_slip_is_pointed_out(what, text, says):
    (fault,) = faults(what, yaml.safe_load(text))
    assert says in fault
