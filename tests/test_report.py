"""Reports, written by the command and opened in Chromium; and the quotas on what runs keep."""

import contextlib
import json
import os
import shutil
import sqlite3
from dataclasses import replace

import numpy as np
import pytest
import yaml
from playwright.sync_api import sync_playwright

from ensue.bench.in_mujoco import Simulation, run_trial
from ensue.bench.trial import Trial
from ensue.cli import bench, report, run
from ensue.cli.main import parser
from ensue.executive.archive import Adopted, Archive
from ensue.executive.journal import Journal
from ensue.model import files
from ensue.model.files import InputError
from ensue.perception.frames import Picture
from ensue.perception.key_frames import KeyFrame
from ensue.planning.goals import Meaning
from ensue.planning.graph import Link
from ensue.report import folders
from ensue.report.story import MOST_FRAMES, Story, read_story, showing
from ensue.state.calls import Fault, ToolCall
from ensue.state.dialogue import Question
from ensue.state.events import Event, Kind
from ensue.state.task import ErrorCode, Result, Task
from ensue.state.variables import Condition, Variable

MARKUP = "</script></title><img src=x onerror=alert(1)>\"'{{7*7}}$x^$"
COMMANDS = {"run": run, "report": report, "bench": bench}


def ensue(*args):
    """In this process, which saves each command its imports."""
    options = parser().parse_args(list(map(str, args)))
    return COMMANDS[options.command].main(options)[1]


@pytest.fixture(scope="module")
def browser():
    if not (program := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("NOT RUN: needs chromium on the PATH")
    with sync_playwright() as playwright:
        # Ensue's environment has libraries of its own, which the browser must not load.
        yield playwright.chromium.launch(
            executable_path=program, env={"PATH": os.defpath}, timeout=0
        )


@pytest.fixture
def opened(browser):
    """Opens a page, which must raise no error, load no file, and take no text for markup."""
    page, faults = browser.new_page(viewport={"width": 1360, "height": 900}), []
    page.set_default_timeout(120_000)
    page.on("pageerror", faults.append)
    page.on("console", lambda message: faults.append(message.text))
    page.on("request", lambda r: r.url.startswith("data:") or ".html" in r.url or faults.append(r))

    def go(path):
        page.goto(f"file://{path}")
        assert not page.locator("img").count()
        assert page.evaluate("document.documentElement.scrollWidth") <= 1360
        return page

    yield go
    page.close()
    assert not faults


def frame(stamp, side=48):
    colours = np.random.default_rng(0).integers(0, 255, (side, side, 3), np.uint8)
    return KeyFrame.of(MARKUP, Picture(stamp, np.eye(4), (40, 40, 24, 24), colours))


def test_a_disturbed_run_is_explained_and_recording_does_not_change_it(opened, tmp_path):
    shelf, site = "<b>shelf</b>", yaml.safe_load(files.locate("site", "workcell").read_text())
    site["regions"][shelf] = site["regions"].pop("cupboard")
    (tmp_path / "site.yaml").write_text(yaml.safe_dump(site))
    scene = {
        "layout": "site.yaml",
        "robot": "ur5",
        "request": "put the spam on the shelf",
        "objects": [{"name": MARKUP, "kind": "spam", "at": "table"}],
        "disturbances": [{"during": "place", "do": "drop"}],
    }
    (path := tmp_path / "scene.yaml").write_text(yaml.safe_dump(scene))
    ran = ensue("run", path, "--sensors", "real", "--output", tmp_path)
    unrecorded = run_trial(Trial(str(path), sensors="real")).as_json()
    assert json.dumps(ran["events"]) == json.dumps(unrecorded["events"])

    page = opened(ensue("report", ran["run"])["report"])
    assert "Succeeded" in page.inner_text("#verdict")
    assert MARKUP in page.inner_text("#judge")
    assert f"place(spam#1, {shelf})" in page.locator("#graph .label").all_text_contents()
    assert page.locator("#graph .taken").count() >= 4

    page.click(".turn.bad")
    why = page.inner_text(".step:visible")
    assert "failed" in why
    assert f"To make at(spam#1) = {shelf} for the goal" in why
    assert "place(spam#1" in page.text_content("#graph .current")
    view = page.locator(".cameras figure use").first
    at_failure = view.get_attribute("href")
    page.click("#graph .node.done >> text=pick(spam#1)")
    assert f"held = spam#1 for place(spam#1, {shelf})" in page.inner_text(".step:visible")
    assert (at_pick := view.get_attribute("href")) != at_failure
    assert page.locator(f"{at_pick} .concerned").text_content() == "spam#1"
    decoded = """async (id) => {
        const image = new Image();
        image.src = document.querySelector(`${id} image`).getAttribute("href");
        await image.decode();
        return image.width;
    }"""
    assert page.evaluate(decoded, at_pick) == 640
    before = page.inner_text("#clock")
    page.keyboard.press("ArrowRight")
    assert float(page.inner_text("#clock")[:-2]) > float(before[:-2])


def test_a_robot_s_failed_task_shows_a_number_against_its_tolerance(opened, tmp_path):
    fold, flat = ToolCall("fold", (MARKUP,)), Condition("offset", (MARKUP,), 0.0, "=", 2.0)
    epoch = 1.8e9

    def offset(value, stamp):
        return Variable("offset", (MARKUP,), value, epoch + stamp, "cm")

    with contextlib.closing(Journal(tmp_path / folders.JOURNAL)) as journal:
        archive = Archive(journal)
        journal.begin("a1", epoch, Task(MARKUP, user=MARKUP))
        archive.describe("a1", {MARKUP: MARKUP, "site file": f"{MARKUP}\n"})
        archive.add_plan("a1", Adopted(epoch, (fold,), (Link(0, flat, 1),)))
        archive.add_changes("a1", epoch, [offset(30.0, 0)])
        for stage, value in ((1, 7.0), (2, 4.5)):
            began = Event(epoch + 5 * stage - 4, Kind.STAGE_STARTED, "planner", "", stage, fold)
            failed = replace(began, stamp=epoch + 5 * stage, kind=Kind.FAILURE, message=MARKUP)
            failed = replace(failed, code=Fault.EFFECT_UNSEEN, evidence=(offset(value, 5 * stage),))
            journal.append("a1", [replace(each, conditions=(flat,)) for each in (began, failed)])
            archive.add_changes("a1", failed.stamp, failed.evidence)
            archive.add_frame("a1", frame(failed.stamp), [], 10**6)
        journal.end(Result("a1", False, ErrorCode.EXECUTION_FAILED, MARKUP, (flat,)))
        # As on a robot, the planner still has the journal open.
        page = opened(ensue("report", tmp_path, "--output", tmp_path / "a.html")["report"])
    assert page.inner_text("h1") == MARKUP
    verdict = " ".join(page.inner_text("#verdict").split())
    assert f"fold({MARKUP}) failed twice" in verdict
    assert "= 4.5 cm target 0 ± 2 cm, seen at 10.0 s" in verdict
    assert page.inner_text("#clock") == "10.0 s"
    assert page.text_content("#graph .retry text") == "effect_unseen x2"
    band, dot = (page.locator(f".plot {each}").last.bounding_box() for each in (".band", ".dot"))
    assert dot["y"] + dot["height"] / 2 < band["y"]


def test_a_taught_plan_is_kept_with_its_link_to_the_goal(tmp_path):
    with Simulation(Trial("button", journal=tmp_path / folders.JOURNAL)) as simulation:
        task = simulation.begin(simulation.scene.request)
        while not (task.graph or task.result):
            simulation.step()
        (plan,) = Archive(simulation.agent.journal).plans(task.id)
    goal = len(plan.stages)
    assert any(each.condition.tolerance for each in plan.links if each.consumer == goal)


def trial_row(scene, seed, right):
    truth = {"success": right, "pgc": float(right), "bystanders": {}, "violations": []}
    return {
        "format": 1,
        "sim": "mujoco",
        "trial": {"scene": scene, "seed": seed, "segmenter": "exemplar"},
        "truth": truth | {"unmet": [] if right else [MARKUP]},
        "error": None if right else "EXECUTION_FAILED",
        "success": right,
        "message": MARKUP,
        "events": [],
    } | dict.fromkeys(("model_calls", "planner_s", "sim_s", "wall_s"), 1.0 + seed)


def test_a_benchmark_has_plots_and_the_command_for_each_failure(opened, tmp_path):
    name = "<img src=x> $x^$"
    rows = [trial_row(each, n, (each, n) != (name, 2)) for each in ("K1", name) for n in range(4)]
    results = tmp_path / "tamp.partial.jsonl"
    results.write_text("".join(json.dumps(row) + "\n" for row in rows) + '{"format": 1, "tri')
    page = opened(ensue("report", results)["report"])
    assert "87.5 %" in page.inner_text("[data-figure=tsr]")
    assert name in page.locator(".plots svg").first.locator("text").all_text_contents()
    assert page.locator(".cells .good").count() == 7
    page.click(".cells .bad")
    assert page.inner_text("tr:target code") == f"ensue run '{name}' --seed 2 --segmenter exemplar"

    scenario = {"receptacles": ["bowl"], "seen_placements": [["lemon", "bowl"]]}
    scenario |= {"unseen_objects": ["lime"], "unseen_placements": [["lime", "bowl"]]}
    (tmp_path / "tidy.yaml").write_text(yaml.safe_dump([scenario]))
    ensue("bench", "preferences", tmp_path / "tidy.yaml", "--report", tmp_path / "other.html")
    page = opened(tmp_path / "other.html")
    assert "100 %" in page.inner_text("[data-figure=accuracy]")
    assert "accuracy" in page.locator(".plots text").all_text_contents()


def test_a_look_on_demand_is_not_taken_for_the_plan_s():
    look, pick, place = ToolCall("look"), ToolCall("pick"), ToolCall("place")

    def places(plan, *calls):
        events = []
        for stage, call in enumerate(calls, 1):
            kinds = (Kind.STAGE_STARTED, Kind.STAGE_DONE) if call else (Kind.RECOVERY,)
            events += [Event(stage, kind, "", "", stage, call or ToolCall()) for kind in kinds]
        story = Story("", Task(), None, 0, events, [Adopted(0, plan, ())])
        return [step.place for step in story.steps]

    assert places((look, pick, place), look, pick, place, look) == [0, 1, 2, None]
    assert places((pick, place, look), look, pick, place, look) == [None, 0, 1, 2]
    assert places((look, pick, place), pick, place, None, pick, place) == [1, 2, 1, 2]


def test_a_long_task_s_page_has_fewer_frames_and_still_those_of_its_failures():
    archive, picture = Archive(Journal()), frame(0.0, 8)
    archive.journal.begin("a1", 0.0, Task("go"))
    archive.journal.append("a1", [Event(777.0, Kind.FAILURE, "planner", "slipped")])
    for stamp in range(3 * MOST_FRAMES):
        archive.add_frame("a1", replace(picture, stamp=float(stamp)), [], 10**9)
    (film,) = read_story(archive, "a1").films.values()
    assert MOST_FRAMES / 2 < len(film) <= MOST_FRAMES
    assert (showing(film, 777.0).stamp, film[-1].stamp) == (777, 3 * MOST_FRAMES - 1)


def finished_run(output, name, kept=False):
    (folder := output / name / "logs").mkdir(parents=True)
    (folder / "planner.log").write_bytes(bytes(400_000))
    result = Result("", False, ErrorCode.NOT_READY, "not up: perception")
    folders.seal(folder.parent, folders.Summary("go", {}, kept, result))
    return folder.parent


def test_the_quota_takes_old_runs_and_nothing_that_is_kept_or_not_ensue_s(tmp_path):
    names = ("old", "kept", "later", "noted", "edited", "moved", "linked", "recent", "latest")
    runs = {n: finished_run(tmp_path, f"{i}-{n}", n == "kept") for i, n in enumerate(names)}
    ensue("report", runs["later"], "--keep")
    ensue("report", runs["noted"])
    (runs["noted"] / "logs" / "mine.log").write_text("mine")
    (runs["edited"] / "logs" / "planner.log").write_text("mine")
    runs["moved"].rename(tmp_path / "0-good")
    (runs["linked"] / "logs").rename(tmp_path / "elsewhere")
    (runs["linked"] / "logs").symlink_to(tmp_path / "elsewhere")
    (tmp_path / "0-running").mkdir()
    (tmp_path / "0-running" / folders.JOURNAL).write_bytes(bytes(2_000_000))
    (tmp_path / "0-other").mkdir()
    (tmp_path / "0-other" / folders.SUMMARY).write_text('{"mine": 1}')

    before = set(tmp_path.rglob("*"))
    folders.enforce(tmp_path, 1_000_000, runs["latest"])
    gone = {str(path.relative_to(tmp_path)) for path in before - set(tmp_path.rglob("*"))}
    assert gone == {
        *("0-old", "0-old/logs", "0-old/logs/planner.log", "0-old/run.json"),
        *("3-noted/logs/planner.log", "3-noted/run.json"),
    }
    assert "Not up: perception" in (runs["noted"] / "report.html").read_text()
    folders.enforce(tmp_path, 0, runs["latest"])
    assert (runs["recent"].exists(), runs["latest"].exists()) == (False, True)
    assert (runs["edited"] / "logs" / "planner.log").read_text() == "mine"
    assert (tmp_path / "elsewhere" / "planner.log").exists()


def test_a_journal_stays_within_its_quota_but_for_what_is_kept(tmp_path):
    path, quota, picture = tmp_path / folders.JOURNAL, 500_000, frame(1.0, 128)
    with contextlib.closing(Journal(path)) as journal:
        archive = Archive(journal)
        for name in ("kept", "asking", *map(str, range(30))):
            journal.begin(name, 0.0, Task("go"))
            journal.append(name, [Event(0.0, Kind.CHOICE, "planner", "x" * 20_000)])
            for _ in range(5):
                archive.add_frame(name, picture, [], quota)
            if name == "asking":
                journal.mean(name, Meaning(question=Question("which?")))
            journal.end(Result(name, True, ErrorCode.NONE, ""))
            if name == "kept":
                ensue("report", path, "--keep", "--output", tmp_path / "kept.html")
            archive.trim(quota, name)
        assert [len(archive.stills(name)) for name in ("kept", "asking", "29")] == [5, 0, 5]
        assert (bool(journal.entry("asking")), journal.entry("0")) == (True, None)
    assert path.stat().st_size < 1.4 * quota
    assert ensue("report", path, "--list")["tasks"][0]["id"] == "29"


def test_a_journal_of_format_1_is_reported_untouched_and_then_brought_up_to_date(tmp_path):
    path = tmp_path / folders.JOURNAL
    with contextlib.closing(Journal(path)) as journal:
        journal.begin("a1", 1.0, Task("an old request"))
        journal.append("a1", [Event(2.0, Kind.STAGE_STARTED, "planner", "", 1, ToolCall("stow"))])
    with contextlib.closing(sqlite3.connect(path)) as database:
        drops = (f"DROP TABLE {each};" for each in ("records", "plans", "changes", "frames"))
        database.executescript("".join(drops) + "PRAGMA user_version = 1")
    before = path.read_bytes()
    ensue("report", path, "--output", tmp_path / "old.html")
    assert "Unfinished: an old request" in (tmp_path / "old.html").read_text()
    assert (path.read_bytes(), len(list(tmp_path.iterdir()))) == (before, 2)
    with contextlib.closing(Journal(path)) as journal:
        assert (journal.unfinished(), Archive(journal).plans("a1")) == ("a1", [])


@pytest.mark.parametrize(
    ("args", "says"),
    [
        ([], "there is no run in ./runs"),
        (["absent"], "absent: no such run"),
        (["."], "so it is not a run"),
        (["notes.txt"], "not a database"),
        (["notes.jsonl"], "line 1: not JSON"),
        (["short.jsonl"], "a trial is incomplete"),
        (["later"], "it has format 9"),
        (["robot", "--task", "b2"], "has no task 'b2'"),
        (["robot", "--output", "notes.txt"], "is not a report, so it is not written over"),
        (["robot", "--output", "absent/a.html"], "there is no folder absent"),
    ],
)
def test_bad_input_is_refused_with_its_cause(tmp_path, monkeypatch, args, says):
    monkeypatch.chdir(tmp_path)
    for name in ("notes.txt", "notes.jsonl"):
        (tmp_path / name).write_text("my notes\n" * 99)
    (tmp_path / "short.jsonl").write_text('{"format": 1, "trial": {}}')
    for name in ("later", "robot"):
        (tmp_path / name).mkdir()
    (tmp_path / "later" / folders.SUMMARY).write_text('{"format": 9}')
    with contextlib.closing(Journal(tmp_path / "robot" / folders.JOURNAL)) as journal:
        journal.begin("a1", 1.0, Task("go"))
    with pytest.raises(InputError, match=says):
        ensue("report", *args)
    assert (tmp_path / "notes.txt").read_text() == "my notes\n" * 99
