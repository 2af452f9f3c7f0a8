"""A taught task's file: measured variables, stages declared as skills, and the motion of each.

Lengths are in metres and angles in degrees, but for names that end in ``_cm``.
"""

import math
import zlib
from typing import Annotated, Literal, Self, get_args

from pydantic import Field, model_validator

from ensue.model.files import Entry, Format, Name, Positive, Vector, require
from ensue.model.formulas import Formula
from ensue.model.skills import Formulas, Skill

TOOL = "taught"
DONE = "done"
"""The variable of a goal's clause that asks for a taught task."""
MOST_STAGES = 40
MOST_SHIFT, MOST_TURN, MOST_SHORTENING = 0.04, 30.0, 0.8
"""What all the automatic revisions of one motion together may come to."""
_SLACK = 1e-6

_Far = Annotated[float, Field(ge=-5, le=5)]
_Near = Annotated[float, Field(ge=-2, le=2)]
Point = tuple[_Far, _Far]
Place = tuple[_Far, _Far, _Far]
Step = tuple[_Near, _Near, _Near]
Offsets = Annotated[tuple[Step, ...], Field(max_length=20)]
Verb = Literal["grasp", "carry", "drag", "push"]
VERBS = get_args(Verb)


class Mark(Entry):
    """A frame on an object, which is found again by laying a demonstrated outline over its own."""

    kind: Name
    heading: float = 0.0
    """Against the nearest region's x axis. It decides between fits that are equally good."""
    focus: Point = (0.0, 0.0)
    """The part that has to fit best, since the rest may bend or be hidden."""
    level: Literal["top", "floor"] = "top"
    """Where its z is zero: at the object's top, or at what the object stands on."""
    outline: Annotated[tuple[Point, ...], Field(min_length=3, max_length=200)]


class Grip(Entry):
    """A variable that is true while an object is held by its demonstrated part."""

    held_at: Place
    of: Name
    """The mark in whose frame that point lies."""
    within: Positive = 0.04


class Offset(Entry):
    """A variable that gives the centimetres from a point of an object to where it belongs."""

    point: Place
    of: Name
    target: Place
    frame: Name
    """The mark, or the region, in whose frame the target lies."""
    axes: Annotated[str, Field(pattern="^(x|y|z|xy|xz|yz|xyz)$")] = "xyz"
    """Along the others, any distance will do."""


class Amendment(Entry):
    """What the robot has changed of a motion by itself."""

    shift: Vector = (0.0, 0.0, 0.0)
    turn: float = 0.0
    """About the vertical."""
    tilt: float = 0.0
    """About the fingers' closing axis."""
    shorten: float = 0.0
    """The share by which the ways in and out are shorter."""

    def __add__(self, more: "Amendment") -> "Amendment":
        x, y, z = (round(a + b, 4) for a, b in zip(self.shift, more.shift, strict=True))
        turn, tilt = self.turn + more.turn, self.tilt + more.tilt
        shorten = round(1 - (1 - self.shorten) * (1 - more.shorten), 4)
        return Amendment(shift=(x, y, z), turn=turn, tilt=tilt, shorten=shorten)

    @property
    def is_small(self) -> bool:
        return (
            math.hypot(*self.shift) <= MOST_SHIFT + _SLACK
            and abs(self.turn) + abs(self.tilt) <= MOST_TURN + _SLACK
            and 0 <= self.shorten <= MOST_SHORTENING + _SLACK
        )

    def __str__(self) -> str:
        x, y, z = (100 * each for each in self.shift)
        changes = {
            f"shift by ({x:.1f}, {y:.1f}, {z:.1f}) cm": any(self.shift),
            f"turn by {self.turn:g}°": self.turn,
            f"tilt by {self.tilt:g}°": self.tilt,
            f"shorten the ways in and out by {self.shorten:.0%}": self.shorten,
        }
        return ", ".join(text for text, is_made in changes.items() if is_made)


class Hand(Entry):
    """The TCP's pose in a mark's frame."""

    at: Place
    turn: Vector
    """About x, y and z, in that order."""


class Motion(Entry):
    """What a stage's tool does. ``way_in`` and ``way_out`` are offsets from where the hand acts."""

    verb: Verb
    variable: Name
    """What it is to bring about, which names the marks that it goes by."""
    hand: Hand | None = None
    """Where a grasp or a push meets the object."""
    aim: Place | None = None
    """Where the variable's point is taken to, in the variable's frame."""
    headings: tuple[float, ...] = Field(default=(), max_length=20)
    """Of a carried object in that frame: the one that is the least turn away is tried first."""
    gap: Annotated[float, Field(ge=0)] = 0.0
    """Between the fingers, before a grasp or a push and after a release."""
    lift: Offsets = ()
    """How a carried object leaves its place, in its own frame."""
    way_in: Offsets = ()
    way_out: Offsets = ()
    bends: Offsets = ()
    """How far a drag or a push strays from the straight line, at even steps along it."""
    overshoot: Step = (0.0, 0.0, 0.0)
    """How much further the hand goes than the object."""
    speed: Positive = 0.1
    """Metres a second, in contact."""
    policy: Annotated[str, Field(min_length=1, max_length=1000)] | None = None
    """What can do the part in contact: the weights of a cloned policy, or the folder of a LeRobot
    policy. A relative path starts beside this file."""
    amended: Amendment = Amendment()

    @model_validator(mode="after")
    def _complete(self) -> Self:
        needed = {
            "grasp": ("hand", "way_in"),
            "carry": ("aim", "headings", "lift", "way_in", "way_out"),
            "drag": ("aim", "way_out"),
            "push": ("hand", "aim", "way_in", "way_out"),
        }
        for key in needed[self.verb]:
            if not getattr(self, key):
                raise ValueError(f"a {self.verb} needs the key {key!r}")
        if not self.amended.is_small:
            raise ValueError("amended: it is past the bounds; change the motion itself instead")
        return self

    @property
    def version(self) -> str:
        """Changes with anything but the amendment."""
        return f"v{zlib.crc32(self.model_dump_json(exclude={'amended'}).encode()):08x}"


class Stage(Skill):
    motion: Motion

    @property
    def proofs(self) -> list[Formula]:
        """The effects that are about its motion's variable."""
        effects = (formula for rule in self.effects for formula in rule.then)
        return [each for each in effects if each.variable.name == self.motion.variable]


class Revision(Entry):
    number: Annotated[int, Field(ge=1)] = 1
    by: Literal["teaching", "repair", "person", "rollback"] = "teaching"
    why: str = ""


class TaughtTask(Entry):
    format: Format = "1"
    revision: Revision = Revision()
    phrases: tuple[Annotated[str, Field(pattern=r"\w")], ...] = ()
    """Words that ask for it, besides its name."""
    variables: dict[Name, Offset | Grip] = Field(max_length=2 * MOST_STAGES)
    stages: dict[Name, Stage] = Field(min_length=1, max_length=MOST_STAGES)
    goal: Formulas = Field(min_length=1)
    marks: dict[Name, Mark]

    @model_validator(mode="after")
    def _check_references(self) -> Self:
        for name, variable in self.variables.items():
            require(f"variables.{name}.of", "mark", variable.of, self.marks)
        for name, stage in self.stages.items():
            entry, motion = f"stages.{name}", stage.motion
            sort = Grip if motion.verb == "grasp" else Offset
            fitting = [key for key, each in self.variables.items() if isinstance(each, sort)]
            require(f"{entry}.motion.variable", "variable", motion.variable, fitting)
            roles = self.roles_of(motion.variable)
            if tuple(stage.args.values())[: len(roles)] != roles:
                raise ValueError(f"{entry}.args: they must begin with {' and '.join(roles)}")
            if not stage.proofs:
                raise ValueError(f"{entry}.effects: one must verify {motion.variable}")
            for formula in stage.proofs:
                self._check_aim(f"{entry}.effects", formula)
        for formula in self.goal:
            require("goal", "variable", formula.variable.name, self.variables)
            roles = self.roles_of(formula.variable.name)
            if formula.variable.args != roles or formula.operator != "=":
                raise ValueError(f"goal: write {formula.variable.name}({', '.join(roles)}) = ...")
            self._check_aim("goal", formula)
            if formula.variable.name not in (s.motion.variable for s in self.stages.values()):
                raise ValueError(f"goal: no stage brings about {formula.variable.name}")
        return self

    def _check_aim(self, entry: str, formula: Formula) -> None:
        """No measured distance is ever exactly right, so the robot would try again and again."""
        is_offset = isinstance(self.variables[formula.variable.name], Offset)
        if is_offset and not (isinstance(formula.value, float) and formula.tolerance > 0):
            raise ValueError(f"{entry}: give a tolerance, as in '{formula.variable} = 0 ± 1.5'")

    def roles_of(self, name: str) -> tuple[str, ...]:
        """The kind, or the region, of each of a variable's arguments."""
        variable = self.variables[name]
        frames = (variable.of, variable.frame) if isinstance(variable, Offset) else (variable.of,)
        return tuple(self.marks[each].kind if each in self.marks else each for each in frames)

    @property
    def roles(self) -> list[str]:
        """The kinds and the regions that it involves."""
        return list(dict.fromkeys(role for name in self.variables for role in self.roles_of(name)))

    @property
    def providers(self) -> dict[str, dict[str, Formula]]:
        """For each stage, those that it waits for, and what each provides."""
        makers = {stage.motion.variable: name for name, stage in self.stages.items()}
        return {
            name: {
                makers[need.variable.name]: need
                for rule in stage.needs
                for need in rule.then
                if need.variable.name in makers
            }
            for name, stage in self.stages.items()
        }

    def with_stage(self, name: str, **keys: object) -> "TaughtTask":
        stage = self.stages[name].model_copy(update=keys)
        return self.model_copy(update={"stages": self.stages | {name: stage}})

    def with_motion(self, stage: str, **keys: object) -> "TaughtTask":
        return self.with_stage(stage, motion=self.stages[stage].motion.model_copy(update=keys))


def skill_name(task: str, stage: str) -> str:
    """A stage's name among the domain's skills."""
    return f"{task}.{stage}"
