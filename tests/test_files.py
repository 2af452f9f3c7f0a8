"""Scene, domain, site and robot files: faults are named, and harmless differences are harmless."""

import random

import pytest
import yaml
from helpers import ensue

from ensue.bench.tamp import SCENES
from ensue.model import files
from ensue.model.domain import load_domain
from ensue.model.files import InputError
from ensue.model.robot import load_robot
from ensue.model.site import load_site
from ensue.ros import moveit_config
from ensue.sim.arrangement import arrange
from ensue.sim.scene import load_scene

CLEAN = """\
layout: kitchen
request: put the mug in the box
objects:
  - {name: mug1, kind: mug, at: box_lid}
  - {name: soup, kind: soup_can, at: box, blocking: true}
expect: {mug1: box}
"""


def refusal(path, load=load_scene):
    with pytest.raises(InputError) as raised:
        load(path)
    assert str(path) in str(raised.value)
    return str(raised.value)


@pytest.mark.parametrize(
    ("old", "new", "says"),
    [
        (
            "kind: mug,",
            "kind: mugg,",
            "objects.mug1.kind: unknown kind 'mugg'; did you mean 'mug'?",
        ),
        ("at: box_lid", "at: lid_box", "objects.mug1.at: unknown region 'lid_box'"),
        ("blocking", "blocks", "objects[1]: unknown key 'blocks'; did you mean 'blocking'?"),
        ("name: soup", "name: Mug1", "the name 'mug1' is used 2 times"),
        ("layout: kitchen", "layout: kichen", "did you mean 'kitchen'?"),
        ("layout: kitchen\n", "", "layout: give one of apartment, grill, home, kitchen"),
        ("{mug1: box}", "{mug2: box}", "expect: unknown object 'mug2'; did you mean 'mug1'?"),
        ("{mug1: box}", "{mug1: boks}", "expect.mug1: unknown region 'boks'"),
        ("{mug1: box}", "{mug1: box, mug1: table}", "the key 'mug1' is repeated"),
        ("blocking: true", "blocking: perhaps", "objects[1].blocking: Input should be a valid"),
        ("request", "format: 2\nrequest", "format: Input should be '1'"),
        ("  - {name: soup", "\t- {name: soup", "line 5, '\\t- {name: soup"),
        ("expect", "disturbances: [{during: pik, do: drop}]\nexpect", "did you mean 'pick'?"),
        ("expect", "disturbances: [{during: pick, do: move}]\nexpect", "needs the key 'to'"),
        ("expect", "disturbances: [{after: pick, do: nuge}]\nexpect", "did you mean 'nudge'?"),
        ("blocking: true", "blocking: !!int x", "objects[1].blocking: Input should be a valid"),
        ("blocking: true", "blocking: !!map x", "expected a mapping node"),
        ("expect", "---\nexpect", "expected a single document"),
        ("layout: kitchen", "layout: ~nobody_here/" + "x" * 300 + ".yaml", "no such site file"),
        ("put the mug in the box", "!!python/name:os.system ''", "could not determine"),
    ],
)
def test_a_faulty_scene_is_refused_with_its_cause(tmp_path, old, new, says):
    path = tmp_path / "faulty.yaml"
    path.write_text(CLEAN.replace(old, new))
    assert says in refusal(path)


@pytest.mark.parametrize(
    "content",
    [
        b"\xef\xbb\xbf" + CLEAN.encode(),
        CLEAN.replace("\n", "\r\n").encode(),
        CLEAN.encode("utf-16"),
        CLEAN.replace(": ", ":\u00a0").replace("kitchen", "kitchen\u200b").encode(),
        CLEAN.replace("true", "!!bool true").encode(),
        CLEAN.replace("layout: kitchen", "Layout :  Kitchen  ").encode(),
        CLEAN.replace("soup_can", "Soup Can").replace("box_lid", "Box-Lid").encode(),
        CLEAN.replace("true", "Yes").replace("expect", "disturbances:\nexpect").encode(),
    ],
)
def test_a_file_as_people_save_it_reads_like_a_clean_one(tmp_path, content):
    (tmp_path / "clean.yaml").write_text(CLEAN)
    (tmp_path / "messy.yaml").write_bytes(content)
    clean, messy = (load_scene(tmp_path / name) for name in ("clean.yaml", "messy.yaml"))
    assert (messy.objects, messy.expect, messy.request) == (
        clean.objects,
        clean.expect,
        clean.request,
    )


@pytest.mark.parametrize("name", ["no", "007", "кружка", "[b]mug[/b]"])
def test_any_text_can_name_an_object(tmp_path, name):
    path = tmp_path / "scene.yaml"
    quoted = f"'{name}'" if "[" in name else name
    path.write_text(CLEAN.replace("mug1", quoted), encoding="utf-8")
    assert load_scene(path).objects[0].name == name


@pytest.mark.parametrize(
    ("content", "says"),
    [
        ("", "expected keys with values"),
        ("x: " + "[" * 30 + "]" * 30, "nested more than 20"),
        ("x: &a [*a]", "more than 100000 values"),
        (
            "a0: &a0 [1, 1]\n"
            + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(40)),
            "more than 100000 values",
        ),
        (f"x: &a {'word ' * 100_000}\ny: [{'*a, ' * 100}]", "more than 100000 values"),
        ("#" * 1_000_001, "larger than 1000000 bytes"),
    ],
    ids=["empty", "deep", "endless", "aliases", "long aliases", "large"],
)
def test_files_past_the_limits_are_refused(tmp_path, content, says):
    path = tmp_path / "huge.yaml"
    path.write_text(content)
    assert says in refusal(path)


@pytest.mark.parametrize("sim", ["mujoco", "gazebo"])
def test_more_objects_than_fit_exits_2_before_anything_starts(scene_file, tmp_path, sim):
    path = scene_file(*(f"mug{n} mug box" for n in range(5)))
    done = ensue("run", path, "--sim", sim, "--json", cwd=tmp_path)
    assert (done.returncode, done.stdout) == (2, "")
    assert (
        done.stderr == f"ensue: {path}: objects.mug4: does not fit in box, which has room for 4\n"
    )
    assert not (tmp_path / "runs").exists()


@pytest.mark.parametrize(
    ("content", "says"),
    [
        ("kinds: {pear: {properties: [fod]}}", "kinds.pear: unknown property 'fod'; did you mean"),
        ("skills: {pick: {needs: [opn(source)]}}", "unknown variable 'opn'; did you mean 'open'?"),
        ("skills: {pick: {needs: [open(sorce)]}}", "did you mean 'source'?"),
        ("skills: {pick: {needs: [open(source) ==]}}", "cannot read 'open(source) =='"),
        ("skills: {pick: {effects: [food(thing)]}}", "unknown variable to change 'food'"),
        ("skills: {rinse: {}}", "skills.rinse.tool: unknown tool 'rinse'"),
        ("skills: {rest: {tool: wait, duration: {least: 9, most: 3}}}", "least (9) is greater"),
    ],
)
def test_a_faulty_domain_is_refused_with_its_cause(tmp_path, content, says):
    path = tmp_path / "domain.yaml"
    path.write_text(f"extends: kitchen\n{content}\n")
    assert says in refusal(path, load_domain)


@pytest.mark.parametrize("name", ["гарячий", "熱い", "गीला", "ร้อน", "e\u0301tanche"])
def test_a_domain_takes_names_in_any_script_and_keywords_in_any_case(tmp_path, name):
    path = tmp_path / "domain.yaml"
    path.write_text(
        f"extends: Kitchen\nvariables: {{{name}: {{About: OBJECT}}}}\n"
        f"skills: {{warm: {{tool: wait, args: {{It: Object}}, effects: ['{name}(It)']}}}}",
        encoding="utf-8",
    )
    domain = load_domain(path)
    variable = domain.skills["warm"].effects[0].then[0].variable
    assert domain.variables[variable.name].about == domain.skills["warm"].args["it"] == "object"


def test_a_file_in_a_windows_code_page_is_refused_at_its_line(tmp_path):
    path = tmp_path / "scene.yaml"
    path.write_bytes(CLEAN.replace("soup,", "purée,").encode("cp1252"))
    assert "line 5: not UTF-8 text" in refusal(path)


def test_a_domain_that_extends_itself_is_refused(tmp_path):
    path = tmp_path / "loop.yaml"
    path.write_text("extends: loop.yaml")
    assert "extends itself" in refusal(path, load_domain)


@pytest.mark.parametrize(
    ("what", "name", "old", "new", "says"),
    [
        ("robot", "mobile_panda", "group: arm", "group: arms", "did you mean 'arm'?"),
        ("robot", "mobile_panda", "tcp: panda_hand_tcp", "tcp: hand", "arm.tcp: unknown link"),
        ("robot", "mobile_panda", "  palm", "  plam", "gripper: unknown key 'plam'"),
        ("robot", "mobile_panda", "panda.urdf\nsrdf", "absent.urdf\nsrdf", "cannot read"),
        ("robot", "mobile_panda", "radius: 0.37", "radius: -1", "base.radius: Input should be"),
        ("site", "kitchen", "station: cupboard", "station: cubboard", "did you mean 'cupboard'?"),
        ("site", "kitchen", "lid_of: box", "lid_of: table", "unknown container 'table'"),
    ],
)
def test_a_faulty_robot_or_site_is_refused_with_its_cause(tmp_path, what, name, old, new, says):
    text = files.locate(what, name).read_text()
    text = text.replace("- mobile_panda", f"- {files.DATA}/robots/mobile_panda")
    path = tmp_path / "faulty.yaml"
    path.write_text(text.replace(old, new))
    assert says in refusal(path, {"robot": load_robot, "site": load_site}[what])


def moveit_parameters(path):
    robot = load_robot("mobile_panda").model_copy(update={"moveit": (path,)})
    return moveit_config.parameters(robot)


def test_moveit_s_parameters_keep_their_types_and_letter_case(tmp_path):
    path = tmp_path / "moveit.yaml"
    text = 'ompl:\r\n  planner_configs:\r\n    RRTConnect: {range: 0.5, n: 2, lazy: true, id: "7"}'
    path.write_text(text, "utf-16")
    found = moveit_parameters(path)["ompl"]["planner_configs"]["RRTConnect"]
    expected = {"type": "geometric::RRTConnect", "range": 0.5, "n": 2, "lazy": True, "id": "7"}
    assert repr(found) == repr(expected)


@pytest.mark.parametrize(
    ("content", "says"),
    [
        ("ompl: {}\nompl: {}", "the key 'ompl' is repeated"),
        ("- ompl", "expected MoveIt's parameters"),
        ("ompl: &own [*own]", "with aliases expanded"),
        ("ompl: !!int many", "not of its type"),
    ],
)
def test_faulty_parameters_for_moveit_are_refused_with_their_cause(tmp_path, content, says):
    path = tmp_path / "moveit.yaml"
    path.write_text(content)
    assert says in refusal(path, moveit_parameters)


@pytest.mark.parametrize("name", SCENES)
def test_built_in_scenes_can_be_laid_out_and_repeat_by_seed(name):
    scene = load_scene(name)
    first, again, other = (
        [each.pose.tolist() for each in arrange(scene, seed, name)] for seed in (3, 3, 4)
    )
    assert first == again != other


@pytest.mark.parametrize(
    ("layout", "region", "room"),
    [
        ("kitchen", "table", 10),
        ("kitchen", "box", 4),
        ("kitchen", "cupboard", 6),
        ("grill", "table", 6),
        ("grill", "grill", 3),
    ],
)
@pytest.mark.parametrize("seed", range(6))
def test_a_region_holds_any_mix_that_it_has_room_for(scene_file, layout, region, room, seed):
    kinds = random.Random(seed).choices(
        ["mug", "phone", "sugar", "soup_can", "spam", "apple", "raw_meat"], k=room
    )
    path = scene_file(*(f"o{n} {kind} {region}" for n, kind in enumerate(kinds)), layout=layout)
    assert len(arrange(load_scene(path), seed, path)) == room


@pytest.mark.parametrize(("layout", "region"), [("kitchen", "box"), ("grill", "grill")])
def test_every_kind_fits_under_either_lid(scene_file, layout, region):
    site = load_site(layout)
    lid = site.regions[region].centre[2] + site.containers[region].inside[2]
    for kind in yaml.safe_load(files.locate("domain", "kitchen").read_text())["kinds"]:
        path = scene_file(f"it {kind} {region}", layout=layout)
        assert arrange(load_scene(path), 0, path)[0].shape.top < lid


def test_an_enrolled_name_gives_way_to_a_region(tmp_path, monkeypatch):
    monkeypatch.setenv("ENSUE_EXAMPLES", str(tmp_path))
    (tmp_path / "cupboard.yaml").touch()
    assert "cupboard" not in load_site("kitchen").domain.kinds
    assert "cupboard" in load_site("grill").domain.kinds
