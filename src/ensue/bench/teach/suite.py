"""The scenes of the ``teach`` suite, and the figures that are made of its trials."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence

from ensue.bench import tamp
from ensue.bench.batch import Row
from ensue.bench.statistics import LEAST_FAILURES, Figure, is_right, ratio, share
from ensue.bench.teach import faults
from ensue.bench.teach.course import Course, name_of
from ensue.bench.teach.trials import BASELINES, ENSUE
from ensue.model.files import InputError
from ensue.sim.arrangement import arrange
from ensue.sim.scene import Scene, load_scene

SCENES = ("pot", "button", "drawer", "cloth")
TRIALS = 50


def checked(name: str, seed: int) -> Scene:
    scene = load_scene(name)
    for key in ("demonstration", "expect", "request"):
        if not getattr(scene, key):
            raise InputError(f"{name}: a scene to teach in needs the key {key!r}")
    try:
        name_of(scene)
    except InputError as error:
        raise InputError(f"{name}: request: {error}") from None
    arrange(scene, seed, name)
    return scene


def _of(rows: Sequence[Row], *sorts: str) -> list[Row]:
    return [row for row in rows if row["trial"]["sort"] in sorts]


def _passed(row: Row) -> bool:
    return bool(row["success"]) and is_right(row)


def _stumbles(row: Row) -> set[str]:
    """The stages that had an attempt fail."""
    return {each["tool"] for each in row["actions"] if not each["ok"]}


def _biting(rows: Sequence[Row]) -> list[Row]:
    """The faults that made something fail which, on the same seed, does not fail without them."""

    def key(row: Row) -> tuple[str, int]:
        return row["trial"]["scene"], row["trial"]["seed"]

    sound = {key(row): row for row in _of(rows, ENSUE) if _passed(row)}
    return [
        row
        for row in _of(rows, *faults.SORTS)
        if key(row) in sound and (not _passed(row) or _stumbles(row) - _stumbles(sound[key(row)]))
    ]


def _unmended(row: Row) -> str:
    """Why a fault does not count as mended; empty if it does."""
    if not _passed(row):
        return "the task failed"
    if not row["revised"]:
        return "no revision was kept"
    if not _passed(row["restart"]):
        return "the task failed after a restart"
    return "it came back after a restart" if row["stage"] in _stumbles(row["restart"]) else ""


def figures(rows: Sequence[Row], courses: Collection[Course]) -> dict[str, Figure]:
    own, biting = _of(rows, ENSUE), _biting(rows)
    others = {name: [is_right(r) for r in _of(rows, name) if r["truth"]] for name in BASELINES}
    least = min(each.count(False) for each in others.values())
    failed = sum(not _passed(row) for row in own)
    hits, counts = zip(*(each for course in courses for each in course.boundaries), strict=True)
    slipped = [
        r for r in own if r["trial"]["slips"] and (r["truth"] or {}).get("disturbances_fired")
    ]
    return {
        "success_rate": share([_passed(row) for row in own]),
        "judged_success_rate": share([is_right(row) for row in own]),
        "claimed_success_rate": share([row["success"] for row in own]),
        "false_claims": Figure(
            sum(row["success"] and not is_right(row) for row in _of(rows, ENSUE, *faults.SORTS))
        ),
        "slip_success_rate": share([_passed(row) for row in slipped]),
        **{f"{name}_success_rate": share(each) for name, each in others.items()},
        "failure_ratio": Figure(failed / least if least >= LEAST_FAILURES else None),
        "stage_f1": ratio([2 * each for each in hits], counts),
        "policy_success_rate": share([each for row in own for each in row.get("policy", ())]),
        "repair_rate": share([not _unmended(row) for row in biting]),
        **{
            f"{sort}_repair_rate": share([not _unmended(row) for row in _of(biting, sort)])
            for sort in faults.SORTS
        },
        "trials": Figure(len(own)),
        "slips": Figure(len(slipped)),
        "policy_stages": Figure(sum(len(row.get("policy", ())) for row in own)),
        "faults_injected": Figure(len(_of(rows, *faults.SORTS))),
        "faults_counted": Figure(len(biting)),
        "teaching_s": Figure(max(course.wall_s for course in courses)),
        "teaching_cpu_s": Figure(max(course.cpu_s for course in courses)),
    }


def failures(rows: Sequence[Row], courses: Mapping[str, Course]) -> dict[str, list[str]]:
    """Ensue's own, by cause."""
    causes = defaultdict(list, tamp.failures(_of(rows, ENSUE)))
    for scene, course in courses.items():
        for complaint in course.complaints:
            causes[f"teaching: {complaint}"].append(scene)
    for row in (*_of(rows, ENSUE), *_biting(rows)):
        sort, name = row["trial"]["sort"], "{scene}/{seed}".format(**row["trial"])
        if not all(row.get("policy", ())):
            causes["a policy's first attempt"].append(name)
        if sort != ENSUE and (cause := _unmended(row)):
            causes[f"{sort.replace('_', ' ')}: {cause}"].append(name)
    return dict(causes)
