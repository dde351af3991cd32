"""The solids that models are put together from."""

from collections.abc import Sequence

import numpy as np

from .maths import Array, Random, Vector, unit
from .mesh import Mesh


def triangles(corners: Array | Sequence[Sequence[Vector]], colour: Array) -> Mesh:
    """Leaves out those with no area, which have no normal."""
    array = np.asarray(corners, float)
    area = np.linalg.norm(np.cross(array[:, 1] - array[:, 0], array[:, 2] - array[:, 0]), axis=1)
    return Mesh(array, np.tile(colour, (len(array), 1))).only(area > 1e-9)


def sheet(rows: Array | Sequence[Array], colour: Array) -> Mesh:
    """A grid of points. From its front, rows go up and the points of a row go right."""
    corners = []
    for row, (low, high) in enumerate(zip(rows, rows[1:])):
        for i in range(len(low) - 1):
            a, b, c, d = low[i], low[i + 1], high[i + 1], high[i]
            corners += [(a, b, c), (a, c, d)] if (row + i) % 2 else [(a, b, d), (b, c, d)]
    return triangles(corners, colour)


def loft(rings: Sequence[Array], colour: Array, capped: bool = True) -> Mesh:
    """A skin over rings, bottom first."""
    rows = [np.vstack([points, points[:1]]) for points in rings]
    if capped:
        bottom, top = (np.tile(rings[i].mean(axis=0), (len(rows[0]), 1)) for i in (0, -1))
        rows = [bottom, *rows, top]
    return sheet(rows, colour)


def ring(radius: float, height: float, sides: int) -> Array:
    """A level polygon with a flat side toward +Z."""
    angles = (np.arange(sides) + 0.5) * 2 * np.pi / sides
    return np.stack([radius * np.sin(angles), np.full(sides, height), radius * np.cos(angles)], 1)


def lathe(
    profile: Sequence[tuple[float, float]], sides: int, colour: Array, capped: bool = True
) -> Mesh:
    """Spins (radius, height) pairs, bottom first, about Y."""
    return loft([ring(radius, height, sides) for radius, height in profile], colour, capped)


def tube(path: Sequence[Vector], radii: Sequence[float], sides: int, colour: Array) -> Mesh:
    """A limb, branch or bar through the points of `path`."""
    points = np.asarray(path, float)
    side, rings = np.array([1, 0.013, 0.007]), []
    for point, along, radius in zip(points, unit(np.gradient(points, axis=0)), radii, strict=True):
        side = unit(side - along * (side @ along))
        rings.append(
            point + ring(radius, 0, sides) @ np.array([side, along, np.cross(side, along)])
        )
    return loft(rings, colour)


def box(size: Vector, colour: Array, bevel: float = 0) -> Mesh:
    """Centred on the origin. `bevel` cuts the edges of the top and the bottom."""
    x, y, z = np.asarray(size) / 2
    levels = [(bevel, -y), (0, bevel - y), (0, y - bevel), (bevel, y)]
    return loft([ring(2**0.5, h, 4) * (x - cut, 1, z - cut) for cut, h in levels], colour)


def ball(radius: float, colour: Array, sides: int = 6, bands: int = 4) -> Mesh:
    angles = np.linspace(0, np.pi, bands + 1)
    return lathe([(radius * np.sin(a), -radius * np.cos(a)) for a in angles], sides, colour)


def lump(random: Random, colour: Array, sides: int = 6) -> Mesh:
    """A boulder, bush or cloud, about 1 in radius."""
    shape = lathe([(0.7, -0.7), (1, -0.1), (0.7, 0.65)], sides, colour).roughened(random, 0.2)
    return shape.placed(turn=(0, random.uniform(0, 360), 0)).mottled(random, 0.07)
