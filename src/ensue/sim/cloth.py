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


def _point(spec: mujoco.MjSpec, name: str, at: Array, mass: float, radius: float) -> mujoco.MjsGeom:
    body = spec.worldbody.add_body(name=name, pos=at)
    for letter, axis in zip("xyz", np.eye(3), strict=True):
        joint = body.add_joint(name=f"{name} {letter}", axis=axis)
        joint.type, joint.damping[0] = mujoco.mjtJoint.mjJNT_SLIDE, _DRAG * mass
    return body.add_geom(size=[radius, 0, 0], mass=mass, group=_UNSEEN, contype=0, priority=1)


def add_cloth(spec: mujoco.MjSpec, name: str, kind: Kind, hand: str) -> None:
    """The flex ``NAME``, and its hem: a body that rides between its points, to tie to the hand."""
    assert kind.cloth
    grid, radius = _grid(kind), kind.parts[0].size[2] / 2
    names, mass = [f"{name} point {n}" for n in range(len(grid))], kind.mass / (len(grid) + 1)
    stiff, hem = [2 * spec.option.timestep, 1], f"{name} hem"
    for each, point in zip(names, grid, strict=True):
        foot = _point(spec, each, point, mass, radius)
        foot.friction[0], foot.solref = kind.cloth.friction, stiff
    _point(spec, hem, np.zeros(3), mass, radius).conaffinity = 0
    for letter in "xyz":
        mean = spec.add_tendon(name=f"{hem} {letter}")
        for each in (*names, hem):
            mean.wrap_joint(f"{each} {letter}", -1 if each == hem else 1 / len(names))
        spec.add_equality(type=mujoco.mjtEq.mjEQ_TENDON, name1=mean.name).solref = stiff
    tie = spec.add_equality(name=hem, type=mujoco.mjtEq.mjEQ_CONNECT, name1=hem, name2=hand)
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
        self.tie = model.equality(f"{name} hem").id
        self._hem = [data.joint(f"{name} hem {letter}") for letter in "xyz"]
        starts = (model.tendon_adr[model.tendon(f"{name} hem {letter}").id] for letter in "xyz")
        self._weights = [model.wrap_prm[start : start + len(self._grid)] for start in starts]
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
        self.gather(np.full(len(self._grid), 1 / len(self._grid)))

    def shares(self, spot: Array) -> Array:
        """The weights of its points that give the place on it over or under a spot."""
        corners = np.reshape(_triangles(), (-1, 3))
        flat = np.dstack([self.points[corners, :2], np.ones(corners.shape)])
        weights = np.array([*spot[:2], 1]) @ np.linalg.pinv(flat)
        best, shares = weights.min(axis=1).argmax(), np.zeros(len(self._grid))
        shares[corners[best]] = weights[best].clip(0)
        return shares / shares.sum()

    def gather(self, shares: Array) -> None:
        """Move the hem to a place on it. Its body follows that place, at a fixed offset."""
        moves = shares @ (self.points - self._grid)
        for weights, joint, move in zip(self._weights, self._hem, moves, strict=True):
            weights[:], joint.qpos[:], joint.qvel[:] = shares, move, 0

    @property
    def hem(self) -> Array:
        return np.concatenate([joint.qpos for joint in self._hem])
