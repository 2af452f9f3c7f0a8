"""``ensue report``: the page of a run, of a task in a robot's journal, or of a benchmark."""

import argparse
import contextlib
import os
from dataclasses import replace
from pathlib import Path

from ensue.cli.common import Outcome, say
from ensue.executive.archive import Archive
from ensue.executive.journal import Journal
from ensue.model.files import InputError
from ensue.report import folders, run_page
from ensue.report.pages import save
from ensue.report.story import Story, read_story
from ensue.state.task import Task, TaskError

_LISTED = 20


def _latest() -> Path:
    if not (runs := folders.runs_in(Path("runs"))):
        robot = Path(os.environ.get("ROS_HOME", "~/.ros"), "ensue", "DOMAIN")
        raise InputError(f"there is no run in ./runs: name one, or a robot's folder ({robot})")
    return runs[0]


def _list(path: Path) -> Outcome:
    with contextlib.closing(Journal(path, read_only=True)) as journal:
        archive, tasks = Archive(journal), []
        for entry in filter(None, map(journal.entry, archive.tasks(_LISTED))):
            result, started = entry.result, archive.configuration(entry.id).get("started", "")
            ending = "success" if result and result.success else result and result.error_code.name
            request, ending = entry.task.request, str(ending or "unfinished")
            tasks.append({"id": entry.id, "started": started, "ending": ending, "request": request})
            say(f"{entry.id}  {started}  {ending:<19} {' '.join(request.split())[:80]}")
    return True, {"tasks": tasks}


def _read(path: Path, task_id: str | None) -> Story | None:
    """By default the latest task."""
    with contextlib.closing(Journal(path, read_only=True)) as journal:
        archive = Archive(journal)
        story = read_story(archive, (task_id or "".join(archive.tasks(1))).strip().lower())
    if task_id and not story:
        raise InputError(f"--task: {path} has no task {task_id[:100]!r}; --list shows the latest")
    return story


def _story(run: Path, journal: Path | None, options: argparse.Namespace) -> tuple[Story, Path]:
    """With the usual place of its page."""
    folder = run if run.is_dir() else run.parent
    folder = folder.parent if folder.name.startswith("memory-") else folder
    summary, story = folders.read_summary(folder), journal and _read(journal, options.task)
    if summary:
        # A task that is refused, or whose graph never came up, is in no journal.
        story = story or Story("", Task(summary.request), summary.result)
        if options.keep is not None:
            folders.write_summary(folder, replace(summary, kept=options.keep))
        return replace(
            story,
            # When a node dies, the journal knows only that the task was cancelled.
            result=summary.result or story.result,
            configuration=summary.configuration | story.configuration,
            truth=summary.truth,
            names=summary.names,
        ), folder / "report.html"
    if not (journal and story):
        cause = "has no task yet" if journal else f"has no {folders.JOURNAL}, so it is not a run"
        raise InputError(f"{run}: {cause}")
    if options.keep is not None:
        with contextlib.closing(Journal(journal)) as opened:
            Archive(opened).keep(story.id, options.keep)
    return story, Path(f"report-{''.join(filter(str.isalnum, story.id))}.html")


def _of_task(run: Path, options: argparse.Namespace) -> Outcome:
    journal = folders.journal_in(run) if run.is_dir() else run
    if options.list:
        if not journal:
            raise InputError(f"{run}: has no {folders.JOURNAL}")
        return _list(journal)
    story, usual = _story(run, journal, options)
    page = save(run_page.render(story), options.output or usual)
    if options.keep is not None:
        say("Kept: the quota leaves it alone." if options.keep else "The quota may delete it.")
    say(f"Report: {page}")
    return True, {"report": str(page), "task": story.id, "frames": len(story.frames)}


def _of_benchmark(results: Path, options: argparse.Namespace) -> Outcome:
    from ensue.report import bench_page

    if options.task or options.list or options.keep is not None:
        raise InputError(f"{results}: --task, --list and --keep are for runs, not for benchmarks")
    page = save(bench_page.of_results(results), options.output or results.with_suffix(".html"))
    say(f"Report: {page}")
    return True, {"report": str(page)}


def main(options: argparse.Namespace) -> Outcome:
    run = options.run.expanduser() if options.run else _latest()
    try:
        if not (run.is_dir() or run.is_file()):
            raise InputError(f"{run}: no such run, journal or file of results")
        if run.suffix.lower() == ".jsonl":
            return _of_benchmark(run, options)
        return _of_task(run.parent if run.name == folders.SUMMARY else run, options)
    except TaskError as error:
        raise InputError(error.message) from None
    except OSError as error:
        raise InputError(f"{run}: {error.strerror}") from None
