"""Solids as distance fields, which melt together, and the ways to lay points on them."""

from collections.abc import Callable

import numpy as np

from .maths import Array, Vector, unit

Field = Callable[[Array], Array]
"""Roughly how far outside the solid each point is."""


def egg(centre: Vector, radii: Vector | float) -> Field:
    def distance(points: Array) -> Array:
        scaled = (points - np.asarray(centre)) / np.asarray(radii) + 1e-9
        size = np.linalg.norm(scaled, axis=-1)
        return size * (size - 1) / np.linalg.norm(scaled / np.asarray(radii), axis=-1)

    return distance


def melt(one: Field, other: Field, fillet: float) -> Field:
    def distance(points: Array) -> Array:
        a, b = one(points), other(points)
        return np.minimum(a, b) - np.maximum(1 - abs(a - b) / fillet, 0) ** 3 * fillet / 6

    return distance


def mirrored(solid: Field) -> Field:
    return lambda points: solid(np.concatenate([abs(points[..., :1]), points[..., 1:]], axis=-1))


def cast(solid: Field, origins: Vector, directions: Vector, reach: float = 0.25) -> Array:
    """Where rays that start inside the solid leave it."""
    start, way = np.broadcast_arrays(np.asarray(origins, float), unit(directions))
    for halving in range(1, 21):
        ahead = start + way * reach / 2**halving
        start = np.where(solid(ahead)[..., None] < 0, ahead, start)
    return start


def normals(solid: Field, points: Array) -> Array:
    steps = np.eye(3) * 0.001
    return unit(np.stack([solid(points + step) - solid(points - step) for step in steps], axis=-1))


def delaunay(points: Array) -> Array:
    """Anticlockwise triangles over points in a plane, by Bowyer and Watson's method."""
    count = len(points)
    known = np.vstack([points, np.array([(-1, -1), (1, -1), (0, 1)]) * 100 * abs(points).max()])
    faces = np.array([[count, count + 1, count + 2]])
    for index in range(count):
        offsets = known[faces] - known[index]
        lifted = np.concatenate([offsets, (offsets**2).sum(axis=-1, keepdims=True)], axis=-1)
        broken = np.linalg.det(lifted) > 0
        edges = {(f[i - 1], f[i]) for f in faces[broken].tolist() for i in range(3)}
        fan = [(a, b, index) for a, b in sorted(edges) if (b, a) not in edges]
        faces = np.vstack([faces[~broken], fan])
    return faces[(faces < count).all(axis=1)]
