"""A cloth in MuJoCo: a sheet of point masses that does not stretch, as a flex."""

import itertools

import mujoco
import numpy as np
import shapely
from numpy.lib.stride_tricks import sliding_window_view

from ensue.model.kinds import Kind
from ensue.state import geometry
from ensue.state.geometry import Array, Pose

POINTS = 5
"""Along each side. Each costs a contact with the table, at every step."""
TOUCHES = 2
"""The collision bit of what the sheet meets. Furniture meets only its points, which is cheaper."""
_UNSEEN = 3
"""A group of geoms that is not drawn."""
_DRAG = 25.0
"""Per second: the part of the friction that grows with speed, as a pile's does."""
_SAG = 0.03
"""Metres by which a point's own weight bends a row of three."""


def _grid(kind: Kind) -> Array:
    """The points of the flat cloth in its frame. The first is the corner at -x, -y."""
    x, y, thickness = kind.parts[0].size
    shares = np.linspace(-0.5, 0.5, POINTS)
    return np.array([(x * a, y * b, thickness / 2) for a in shares for b in shares])


def _triangles() -> list[int]:
    corners: list[int] = []
    for row, column in itertools.product(range(POINTS - 1), repeat=2):
        a, d = row * POINTS + column, (row + 1) * POINTS + column + 1
        b, c = d - 1, a + 1
        corners += (a, b, c, b, d, c) if (row + column) % 2 else (a, b, d, a, d, c)
    return corners


def add_cloth(spec: mujoco.MjSpec, name: str, kind: Kind, hand: str) -> None:
    """The flex ``NAME``. Each body ``NAME point N`` has an idle tie to the hand, of its name."""
    assert kind.cloth
    grid, radius = _grid(kind), kind.parts[0].size[2] / 2
    names, mass = [f"{name} point {n}" for n in range(len(grid))], kind.mass / len(grid)
    stiff = [2 * spec.option.timestep, 1]
    for each, point in zip(names, grid, strict=True):
        body = spec.worldbody.add_body(name=each, pos=point)
        for letter, axis in zip("xyz", np.eye(3), strict=True):
            joint = body.add_joint(name=f"{each} {letter}", axis=axis)
            joint.type, joint.damping[0] = mujoco.mjtJoint.mjJNT_SLIDE, _DRAG * mass
        foot = body.add_geom(size=[radius, 0, 0], mass=mass, group=_UNSEEN, contype=0, priority=1)
        foot.friction[0], foot.solref = kind.cloth.friction, stiff
        tie = spec.add_equality(name=each, type=mujoco.mjtEq.mjEQ_CONNECT, name1=each, name2=hand)
        tie.objtype, tie.active, tie.solref = mujoco.mjtObj.mjOBJ_BODY, False, stiff
        tie.data[:] = 0
    flex = spec.add_flex(name=name, dim=2, radius=radius, vertbody=names, elem=_triangles())
    flex.rgba, flex.flatskin = [*kind.parts[0].colour, 1], True
    flex.contype, flex.conaffinity, flex.selfcollide = (
        TOUCHES,
        0,
        mujoco.mjtFlexSelf.mjFLEXSELF_NONE,
    )
    spec.add_equality(type=mujoco.mjtEq.mjEQ_FLEX, name1=name).solref = stiff
    # A flex's own elasticity needs another integrator than the robot's. Springs stand in for it.
    rows = np.reshape(names, (POINTS, POINTS))
    for three in sliding_window_view(np.vstack([rows, rows.T]), 3, axis=1).reshape(-1, 3):
        spring = spec.add_tendon()
        spring.stiffness[0] = mass * -spec.option.gravity[2] / _SAG
        for each, weight in zip(three, (1, -2, 1), strict=True):
            spring.wrap_joint(f"{each} z", weight)


class Sheet:
    """One cloth of a running simulation."""

    def __init__(self, model: mujoco.MjModel, data: mujoco.MjData, name: str, kind: Kind) -> None:
        assert kind.cloth
        self.fabric, self.thickness = kind.cloth, kind.parts[0].size[2]
        self._data, self._grid = data, _grid(kind)
        self.ties = [model.equality(f"{name} point {n}").id for n in range(len(self._grid))]
        first, count = model.body(f"{name} point 0").jntadr[0], self._grid.size
        self._qpos = slice(model.jnt_qposadr[first], model.jnt_qposadr[first] + count)
        self._dofs = slice(model.jnt_dofadr[first], model.jnt_dofadr[first] + count)

    @property
    def points(self) -> Array:
        return self._grid + self._data.qpos[self._qpos].reshape(-1, 3)

    @property
    def outline(self) -> shapely.Polygon:
        return shapely.multipoints(self.points[:, :2]).convex_hull

    @property
    def pose(self) -> Pose:
        """Of a flat cloth that is turned as this one is, and has its first corner right below."""
        points = self.points
        flat, now = (each[:, :2] @ (1, 1j) for each in (self._grid, points))
        turned = geometry.pose(yaw=float(np.angle(np.vdot(flat, now))))
        x, y, _ = points[0] - geometry.apply(turned, self._grid[0])
        return geometry.pose(x, y, points[:, 2].min() - self.thickness / 2) @ turned

    def lay(self, pose: Pose) -> None:
        """Spread it out flat."""
        self._data.qpos[self._qpos] = (geometry.apply(pose, self._grid) - self._grid).ravel()
        self._data.qvel[self._dofs] = 0
