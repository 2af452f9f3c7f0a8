"""Scene files: a layout, the objects in it, a request, and what the judge expects."""

from collections import Counter
from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, Discriminator, Field, Tag, model_validator

from ensue.model import files, urdf
from ensue.model.files import Entry, Format, Name, fold, require
from ensue.model.kinds import Kind
from ensue.model.profiles import Profile
from ensue.model.robot import Robot, load_robot
from ensue.model.site import Site, load_site
from ensue.model.taught import VERBS
from ensue.perception.segmenters import INSTANCES
from ensue.sim.script import Distractors, Expectation, Label, Scatter, Script, played
from ensue.state import geometry
from ensue.state.geometry import Pose

MAX_OBJECTS = 200
Expected = Annotated[
    Annotated[Name, Tag("")] | Annotated[Expectation, Tag(" ")],
    Discriminator(lambda given: " " if isinstance(given, dict | Expectation) else ""),
]


class SceneObject(Entry):
    name: Label
    kind: Name
    at: Name
    """A region, a tray, or the object that it slides in."""
    scatter: Scatter | None = None
    blocking: bool = False
    """It lies across so much of its region that nothing else can be put there."""
    bystander: bool = False
    """The request does not concern it. The judge checks that it is moved only if it has to be."""


class Disturbance(Entry):
    do: Annotated[Name, AfterValidator(lambda name: _known_disturbance(name))]
    during: Name | None = None
    after: Name | None = None
    onset: Annotated[float, Field(ge=0)] | None = None
    """Seconds into the tool. By default they are drawn from the seed."""
    skip: Annotated[int, Field(ge=0)] = 0
    """How many matching stages are done first."""
    object: Label | None = None
    victim: Label | None = None
    """What is nudged or moved, if not the ``object``."""
    to: Name | None = None
    name: Label | None = None
    kind: Name | None = None
    at: Name | None = None

    @model_validator(mode="after")
    def _complete(self) -> Self:
        if (self.during is None) == (self.after is None):
            raise ValueError("give either 'during' or 'after', with the name of a tool")
        for key in DISTURBANCES[self.do]:
            if getattr(self, key) is None:
                raise ValueError(f"'do: {self.do}' needs the key {key!r}")
        return self


DISTURBANCES: dict[str, tuple[Literal["to", "name", "kind", "at"], ...]] = {
    "nudge": (),
    "move": ("to",),
    "drop": (),
    "add": ("name", "kind", "at"),
    "close": (),
    "hand": (),
    "flicker": (),
}
"""Each disturbance, and the keys that it needs."""


def _known_disturbance(name: str) -> str:
    if name not in DISTURBANCES:
        raise ValueError(files.unknown("disturbance", name, DISTURBANCES))
    return name


class Scene(Entry):
    format: Format = "1"
    layout: Site
    site: Site
    """What the robot is told of the layout: by default, all of it and truly."""
    robot: Robot
    jammed: tuple[Name, ...] = ()
    """The containers whose lids are stuck fast."""
    request: str = ""
    profile: Profile = Profile()
    """Of the user who asks, unless a stored one is named."""
    objects: tuple[SceneObject, ...] = Field(default=(), max_length=MAX_OBJECTS)
    distractors: Distractors | None = None
    expect: dict[Label, Expected] | None = None
    demonstration: Script = ()
    disturbances: tuple[Disturbance, ...] = Field(default=(), max_length=MAX_OBJECTS)

    @property
    def start(self) -> Pose:
        """Where the robot's root link is at first."""
        fixed_at_origin = self.robot.map_frame == self.robot.root
        return geometry.pose() if fixed_at_origin else self.layout.start_pose

    @property
    def latecomers(self) -> list[SceneObject]:
        """The objects that disturbances will add."""
        return [
            SceneObject(name=each.name, kind=each.kind, at=each.at)
            for each in self.disturbances
            if each.do == "add" and each.name and each.kind and each.at
        ]

    @property
    def extras(self) -> list[SceneObject]:
        """The objects from which each seed draws its distractors."""
        if not (pool := self.distractors):
            return []
        return [
            SceneObject(
                name=f"distractor{n}", kind=kind, at=pool.at, scatter=Scatter(), bystander=True
            )
            for n, kind in enumerate(pool.kinds, start=1)
        ]

    @property
    def cast(self) -> list[SceneObject]:
        return [*self.objects, *self.extras, *self.latecomers]

    @property
    def labels(self) -> list[int]:
        """The value of each of the cast in a label image."""
        kinds = list(self.layout.domain.kinds)
        return [(kinds.index(each.kind) + 1) * INSTANCES + n for n, each in enumerate(self.cast)]

    def named(self, name: str) -> SceneObject:
        return next(each for each in self.cast if fold(each.name) == fold(name))

    def kind_of(self, item: SceneObject) -> Kind:
        return self.layout.domain.kinds[item.kind]

    def frame_of(self, name: str, poses: dict[str, Pose]) -> Pose:
        """An object's frame, given the objects' poses; or else a region's."""
        for each, pose in poses.items():
            if fold(each) == fold(name):
                return pose
        return self.layout.regions[fold(name)].frame

    def trays(self, place: str = "") -> list[SceneObject]:
        """The objects that are regions too; with a place, those that it means by name or kind."""
        trays = [each for each in self.objects if self.layout.domain.kinds[each.kind].tray]
        by_name = [each for each in trays if fold(each.name) == place]
        return by_name or [each for each in trays if place in ("", each.kind)]

    @model_validator(mode="after")
    def _check_references(self) -> Self:
        domain = self.layout.domain
        _check_simulable(self.robot)
        for name in self.jammed:
            require("jammed", "container", name, self.layout.containers)
        if list(self.site.domain.kinds) != list(domain.kinds):
            raise ValueError("site: its domain must have the same kinds as the layout's")
        if len(self.cast) >= INSTANCES:
            raise ValueError(
                f"objects: with distractors and those that are added there are {len(self.cast)}, "
                f"and a label image tells {INSTANCES - 1} apart"
            )
        simulated = [name for name, kind in domain.kinds.items() if kind.parts]
        for each in self.cast:
            require(f"objects.{each.name}.kind", "kind", each.kind, simulated)
        for name, count in Counter(fold(each.name) for each in self.cast).items():
            if count > 1:
                raise ValueError(
                    f"objects: the name {self.named(name).name!r} is used {count} times"
                )
        trays = [name for each in self.trays() for name in (each.kind, fold(each.name))]
        places = [*self.layout.regions, *dict.fromkeys(trays)]

        def known(entry: str, name: str) -> None:
            if fold(name) not in (fold(each.name) for each in self.cast):
                require(entry, "object", name, [each.name for each in self.cast])

        for each in self.cast:
            if slide := self.kind_of(each).slides:
                self._check_host(each, slide.inside)
                continue
            if self.kind_of(each).fixed and each not in self.objects:
                raise ValueError(f"a {each.kind} is fixed, so it must be one of the 'objects'")
            allowed = self.layout.regions if domain.kinds[each.kind].tray else places
            require(f"objects.{each.name}.at", "region", each.at, allowed)
        for name, place in (self.expect or {}).items():
            known("expect", name)
            if isinstance(place, str):
                require(f"expect.{name}", "region", place, places)
        self._check_task()
        for index, event in enumerate(self.disturbances):
            entry = f"disturbances[{index}]"
            require(entry, "tool", event.during or event.after or "", [*domain.skills, *VERBS])
            for key in ("object", "victim"):
                if name := getattr(event, key):
                    known(f"{entry}.{key}", name)
            if event.to:
                require(f"{entry}.to", "region", event.to, places)
        return self

    def _check_host(self, item: SceneObject, kind: str) -> None:
        hosts = [fold(each.name) for each in self.objects if each.kind == kind]
        if item not in self.objects or item.at not in hosts:
            raise ValueError(f"objects.{item.name}: it must be 'at' an object of the kind {kind}")
        if not self.layout.domain.kinds[kind].fixed:
            raise ValueError(f"objects.{item.name}: it slides in a {kind}, which must be 'fixed'")

    def _check_task(self) -> None:
        objects = [fold(each.name) for each in self.objects]
        frames = [*objects, *self.layout.regions]
        for index, each in enumerate(self.objects):
            if each.scatter and each.scatter.frame:
                earlier = [fold(it.name) for it in self.objects[:index] if it.at == each.at]
                entry = f"objects.{each.name}.scatter.frame"
                require(entry, "earlier object in its region", fold(each.scatter.frame), earlier)
        if self.distractors and self.distractors.count[1] > len(self.distractors.kinds):
            raise ValueError("distractors: 'count' asks for more than there are 'kinds'")
        for name, wanted in (self.expect or {}).items():
            if isinstance(wanted, Expectation):
                require(f"expect.{name}.near", "frame", fold(wanted.near or frames[0]), frames)
                if wanted.slid is not None and not self.kind_of(self.named(name)).slides:
                    raise ValueError(f"expect.{name}.slid: its kind does not slide")
        for step in played(self.demonstration):
            if step.object:
                require("demonstration", "object", fold(step.object), objects)
            if step.to:
                require("demonstration", "object or region", fold(step.to), frames)


def _check_simulable(robot: Robot) -> None:
    description = robot.description()
    frames = {f"cameras.{name}.frame": each.frame for name, each in robot.cameras.items()}
    if robot.base:
        if not (robot.base.wheels and robot.base.lidar):
            raise ValueError("robot: base: a simulator needs its 'wheels' and its 'lidar'")
        frames["base.lidar.frame"] = robot.base.lidar.frame
        for name in robot.base.wheels.joints:
            require("robot: base.wheels", "joint", name, urdf.names(description, "joint"))
    for entry, name in frames.items():
        require(f"robot: {entry}", "link", name, urdf.names(description, "link"))
    sliding = urdf.names(description, "joint[@type='prismatic']")
    if robot.gripper.shut or robot.parked or not set(robot.gripper.joints) <= set(sliding):
        raise ValueError("robot: a simulator needs sliding fingers, shut at 0, and nothing parked")


def load_scene(name: str | Path) -> Scene:
    path = files.locate("scene", name)
    content = files.read(path)
    layout, site, robot = files.setting_of(path, content)
    sites = {each: load_site(each) for each in {layout, site}}
    content |= {"layout": sites[layout], "site": sites[site], "robot": load_robot(robot)}
    return files.validate(Scene, content, path)
