"""``pick`` and ``place``, as the world model knows them.

A pick's changes are from where each thing stood. A place's are too, but for the thing itself: that
is followed from the spot that it is meant for, so its change includes all slip since the grasp.
"""

from dataclasses import replace

from ensue.state import geometry
from ensue.state.geometry import Pose, Prism
from ensue.world_model.schema import Change, Effect, Feature, Schema
from ensue.world_model.tabletop import Hold, Tabletop, encode, level

_SHAPE, _AT, _HEIGHT, _TURN = "shape", "grip_point", "grip_height", "grip_turn"
_OUTLINE = _SHAPE, _AT, _TURN
_SECTION = *_OUTLINE, _HEIGHT
_OTHER = "other_position", "other_shape"
_OWN = (
    *(Feature(name, (_SHAPE,)) for name in ("length", "width", "height", "fill", "volume")),
    Feature("slenderness", (_SHAPE,)),
    Feature("above_floor", (_HEIGHT,)),
    Feature("above_mass", (_SHAPE, _HEIGHT)),
    Feature("mass_ahead", _OUTLINE),
    Feature("mass_aside", _OUTLINE, odd=True),
    Feature("lever", (_SHAPE, _AT)),
    *(Feature(name, _OUTLINE) for name in ("front", "back")),
    Feature("breadth", (_SHAPE, _TURN)),
    Feature("askew", (_TURN,), odd=True),
    *(Feature(name, _SECTION) for name in ("pinch", "spread", "taper", "pad", "wall", "depth")),
    *(Feature(name, _SECTION, odd=True) for name in ("off_centre", "twist")),
    *(Feature(name, (*_SECTION, "opening")) for name in ("play", "slack")),
    Feature("opening", ("opening",)),
    Feature("lean", ("pitch",)),
    Feature("reach", ("reach",)),
    Feature("bearing", ("bearing",), odd=True),
    Feature("lid", ("lid",)),
    # These only say whether the model's experience applies.
    *(Feature(f"hand_{each}", ()) for each in ("fingertip", "palm", "thickness", "width", "force")),
    Feature("awkward", ()),
)
_POSE = _AT, _HEIGHT, _TURN, "pitch"
_ALL = *_OTHER, *_POSE, _SHAPE, "opening"
_OTHERS = (
    Feature("finger_room", (*_OTHER, *_POSE, "opening")),
    Feature("palm_room", (*_OTHER, *_POSE)),
    Feature("load_room", (*_OTHER, *_OUTLINE)),
    *(Feature(each, _ALL) for each in ("nearness", "toward_ahead", "other_height", "other_width")),
    Feature("toward_aside", _ALL, odd=True),
)
_OWN_EFFECTS = (
    Effect("ahead", "m", 0.01),
    Effect("aside", "m", 0.01, odd=True),
    Effect("rise", "m", 0.01),
    Effect("tilt", "rad", 0.1),
    Effect("gap", "m", 0.005),
)
_OTHER_EFFECTS = (
    Effect("other_ahead", "m", 0.01),
    Effect("other_aside", "m", 0.01, odd=True),
    Effect("other_tilt", "rad", 0.1),
)


def frame_of(hold: Hold) -> Pose:
    """That in which its changes are given."""
    return level(hold.tcp[None])[0]


def intended(state: Tabletop, hold: Hold) -> Prism:
    """The thing where the hand has it as the fingers close or open."""
    shape = state.objects[hold.thing]
    return (
        shape if state.holding is None else shape.moved(hold.tcp @ geometry.invert(state.holding))
    )


def _advance(state: Tabletop, hold: Hold, change: Change) -> Tabletop:
    """Shapes stay upright, and what is held is believed to move with the hand."""
    turn = frame_of(hold)[:2, :2]

    def shifted(shape: Prism, ahead: float | None, aside: float | None) -> Prism:
        x, y = turn @ (ahead or 0.0, aside or 0.0)
        return shape.moved(geometry.pose(x, y)) if max(abs(x), abs(y)) > 1e-3 else shape

    others = (each for index, each in enumerate(state.objects) if index != hold.thing)
    shifts = change.others["other_ahead"], change.others["other_aside"]
    objects = [shifted(*each) for each in zip(others, *shifts, strict=True)]
    thing = intended(state, hold)
    if state.holding is not None:
        thing = shifted(thing, change.own["ahead"], change.own["aside"])
    objects.insert(hold.thing, thing)
    return replace(
        state, objects=tuple(objects), holding=hold.tcp if state.holding is None else None
    )


_VARIABLES = _OWN, _OWN_EFFECTS, _OTHERS, _OTHER_EFFECTS
PICK = Schema(
    "pick", Tabletop, Hold, encode, _advance, *_VARIABLES, symmetric=True, price=0.002, decay=0.6
)
PLACE = replace(PICK, action="place")
