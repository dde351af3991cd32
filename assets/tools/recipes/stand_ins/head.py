"""A whole head: skin stitched round the eyes and the mouth, with a nose and ears."""

from dataclasses import replace

import numpy as np

from kit.maths import Array, ramp, unit
from kit.sculpt import cast, delaunay, egg, melt, mirrored, normals
from kit.surface import Surface, circle, grid, merge

from . import eyes, mouth
from .expressions import Expression
from .skull import Skull, dropped, jaw_share


class Head:
    """Every expression has the same triangles, so any two can be blended."""

    def __init__(self, skull: Skull) -> None:
        self.skull = skull
        socket = eyes.lids(skull, Expression()).points[-eyes.SPOKES :]
        lips = mouth.lips(skull, Expression()).points[-mouth.SPOKES :]
        self.skin = skin(skull, [socket, socket * (-1, 1, 1), lips])

    def showing(self, face: Expression) -> Surface:
        skull, points = self.skull, self.skin.points
        moved = replace(self.skin, points=dropped(points, face.jaw * jaw_share(points)))
        eye = merge(part(skull, face) for part in (eyes.lids, eyes.lashes, eyes.brow))
        parts = [moved, eye.paired(), mouth.lips(skull, face), mouth.inside(skull, face)]
        return merge([*parts, nose(skull), ear(skull).paired()]).bound("head")


def chart(points: Array) -> Array:
    """Flattens the head from behind. The map keeps angles, so triangles keep their shapes."""
    ways = unit(points)
    return ways[:, :2] / (1 + ways[:, 2:])


def is_within(places: Array, loop: Array) -> Array:
    """Whether the loop winds round each place."""
    spokes = (loop[:, 0] + 1j * loop[:, 1]) - (places[:, :1] + 1j * places[:, 1:])
    return abs(np.angle(np.roll(spokes, 1, axis=1) / spokes).sum(axis=1)) > np.pi


def skin(skull: Skull, holes: list[Array]) -> Surface:
    ways = []
    # Rings about the nose, which thin out where hair covers them.
    for ring, degrees in enumerate([*range(4, 104, 7), 112, 124, 140, 158]):
        polar = np.radians(degrees)
        count = 2 * max(2, round(np.sin(polar) * (24 if degrees < 104 else 14)))
        angles = circle(count) + ring % 2 * np.pi / count
        spread = np.sin(polar) * np.stack([np.sin(angles), np.cos(angles)], axis=1)
        ways.append(np.pad(spread, ((0, 0), (0, 1)), constant_values=np.cos(polar)))
    points = cast(skull.solid, (0, 0, 0), np.concatenate(ways))
    gaps = np.linalg.norm(points[:, None] - np.concatenate(holes), axis=-1).min(axis=1)
    is_clear = ~np.any([is_within(chart(points), chart(hole)) for hole in holes], axis=0)
    points = np.concatenate([points[is_clear & (gaps > 0.006)], *holes])
    # Mirrored points lie four to a circle. A slight shear settles which diagonal joins them.
    faces = delaunay(chart(points) @ np.array([[1, 0.001], [0, 1]]))
    middles = chart(points)[faces].mean(axis=1)
    faces = faces[~np.any([is_within(middles, chart(hole)) for hole in holes], axis=0)]
    return Surface(points, skull.normals(points), skull.complexion(points), faces)


def nose(skull: Skull) -> Surface:
    """A finer patch, whose rim sinks into the face with the face's own shading."""
    wide, long = skull.looks.nose
    base = skull.front(0, -0.035)
    tip = egg(base + (0, 0, 0.008 * long), (0.0112 * wide, 0.0102, 0.0125 * long))
    bridge = egg(base + (0, 0.014, -0.001), (0.007 * wide, 0.024, 0.011 * long))
    wing = mirrored(egg(base + (0.0108 * wide, -0.0035, 0.001), 0.0074))
    solid = melt(skull.solid, melt(melt(tip, bridge, 0.012), wing, 0.006), 0.008)
    angles, shares = -circle(20), np.linspace(0, 1, 11)[:, None]
    up = np.sin(angles)
    x = shares * 0.024 * wide * np.cos(angles) * (1 - 0.45 * np.maximum(up, 0))
    y = shares * np.where(up > 0, 0.046 * shares**0.5, 0.0175) * up - 0.035
    origin = base - (0, 0, 0.03)
    rows = cast(solid, origin, skull.front(x, y) - origin)
    shading = normals(solid, rows).reshape(-1, 3)
    rows[-1, :, 2] -= 0.0012
    patch = grid(rows, skull.looks.skin)
    patch = replace(patch, normals=shading, colours=skull.complexion(patch.points))
    return patch.tinted(skull.looks.skin * (0.62, 0.45, 0.42), 0.7 * ramp(shading[:, 1], -0.5, -1))


def ear(skull: Skull) -> Surface:
    angles = -circle(12)
    # From the hollow, over the rim, to the back: a share of the outline, a height, and a shade.
    profile = [(0, 0, 0.6), (0.5, 0.001, 0.7), (0.7, 0.006, 1), (0.92, 0.006, 1), (1, 0, 1)]
    profile += [(0.75, -0.01, 0.9), (0, -0.022, 0.8)]
    x, y = 0.016 * np.cos(angles) * (1 + 0.2 * np.sin(angles)), 0.025 * np.sin(angles)
    rows = [np.stack([x * size, y * size, 0 * x + z], axis=1) for size, z, _ in profile]
    shades = np.array([(s, s**1.5 * 0.88, s**1.5 * 0.88) for *_, s in profile])
    return grid(rows, skull.looks.skin * shades).placed(skull.around(92, -9, 0.006), (0, 58, -8))
