"""Smooth-shaded surfaces that share their vertices, for what must hold a close-up."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from .maths import Array, Vector, ramp, rotation, unit


@dataclass(frozen=True)
class Surface:
    points: Array
    normals: Array
    colours: Array
    """One for each point."""
    faces: Array
    """Three indices each, anticlockwise from outside."""
    weights: dict[str, Array] = field(default_factory=dict)
    """By joint, its pull on each point."""

    def placed(
        self, at: Vector = (0, 0, 0), turn: Vector = (0, 0, 0), scale: Vector | float = 1
    ) -> Surface:
        """Scaled, then turned, then moved."""
        matrix = rotation(turn) * np.asarray(scale)
        return replace(
            self,
            points=self.points @ matrix.T + np.asarray(at),
            normals=unit(self.normals @ np.linalg.inv(matrix)),
            faces=self.faces if np.linalg.det(matrix) > 0 else self.faces[:, ::-1],
        )

    def paired(self) -> Surface:
        """With its mirror image, on which `left` joints become `right` ones."""
        weights = {name.replace("left", "right"): pull for name, pull in self.weights.items()}
        return merge([self, replace(self.placed(scale=(-1, 1, 1)), weights=weights)])

    def tinted(self, colour: Array, share: Array) -> Surface:
        return replace(self, colours=self.colours + (colour - self.colours) * share[:, None])

    def bound(self, joint: str, *below: tuple[float, float, str]) -> Surface:
        """Skinned to `joint`, which hands over to each of `below` between two heights."""
        surface = replace(self, weights={joint: np.ones(len(self.points))})
        for top, bottom, lower in below:
            surface = surface.pulled(lower, ramp(self.points[:, 1], top, bottom))
        return surface

    def pulled(self, joint: str, share: Array) -> Surface:
        """With `joint` taking a `share` of each point from the others."""
        weights = {name: pull * (1 - share) for name, pull in self.weights.items()}
        return replace(self, weights=weights | {joint: weights.get(joint, 0) + share})


def merge(surfaces: Iterable[Surface]) -> Surface:
    parts = list(surfaces)
    starts = np.cumsum([0] + [len(part.points) for part in parts])
    return Surface(
        np.concatenate([part.points for part in parts]),
        np.concatenate([part.normals for part in parts]),
        np.concatenate([part.colours for part in parts]),
        np.concatenate([part.faces + start for part, start in zip(parts, starts)]),
        {
            name: np.concatenate([p.weights.get(name, np.zeros(len(p.points))) for p in parts])
            for name in sorted({name for part in parts for name in part.weights})
        },
    )


def grid(rows: Array | Sequence[Array], colours: Array, closed: bool = True) -> Surface:
    """From outside, rows go up and the points of a row go right. One colour, or one a row."""
    array = np.asarray(rows, float)
    height, width, _ = array.shape
    index = np.arange(height * width).reshape(height, width)
    if closed:
        index = np.hstack([index, index[:, :1]])
    a, b, c, d = index[:-1, :-1], index[:-1, 1:], index[1:, 1:], index[1:, :-1]
    faces = np.stack([a, b, c, a, c, d], axis=-1).reshape(-1, 3)
    points, normals = array.reshape(-1, 3), np.zeros((height * width, 3))
    # A quad gives all four corners one normal, so its diagonal leaves no mark in the shading.
    quads = np.cross(points[c] - points[a], points[d] - points[b])
    for corner in (a, b, c, d):
        np.add.at(normals, corner, quads)
    for row in (0, -1):
        if np.ptp(array[row], axis=0).max() < 1e-6:
            normals[index[row]] = normals[index[row, :width]].sum(axis=0)
    painted = np.broadcast_to(np.reshape(colours, (-1, 1, 3)), array.shape)
    return Surface(points, unit(normals * 1e6), painted.reshape(-1, 3), faces)


def circle(sides: int) -> Array:
    """Angles in radians, once round."""
    return np.arange(sides) * 2 * np.pi / sides


def spline(knots: Array | Sequence[Vector], count: int) -> Array:
    """So many points on a Catmull-Rom curve through `knots`."""
    given = np.asarray(knots, float)
    padded = np.vstack([2 * given[0] - given[1], given, 2 * given[-1] - given[-2]])
    along = np.linspace(0, len(given) - 1, count)
    span = np.minimum(along.astype(int), len(given) - 2)
    t, (a, b, c, d) = (along - span)[:, None], (padded[span + i] for i in range(4))
    return b + t * (c - a + t * (2 * a - 5 * b + 4 * c - d + t * (3 * (b - c) + d - a))) / 2


def strand(
    path: Array | Sequence[Vector],
    radii: Vector | float,
    colours: Array,
    sides: int = 6,
    up: Vector = (0, 0, 1),
    flat: float = 1,
) -> Surface:
    """A tube through `path`, squashed to `flat` along `up`, which may differ for each point."""
    points = np.asarray(path, float)
    along = unit(np.gradient(points, axis=0))
    across = unit(np.cross(along, up))
    angles = circle(sides)[:, None]
    section = np.sin(angles) * across[:, None]
    section += flat * np.cos(angles) * np.cross(across, along)[:, None]
    return grid(points[:, None] + section * np.reshape(radii, (-1, 1, 1)), colours)


def column(levels: Sequence[Vector] | Array, colours: Array, sides: int = 12) -> Surface:
    """Upright ellipses, bottom first: each a height, two radii, and the X and Z of its middle."""
    y, wide, deep, x, z = np.asarray(levels, float).T[..., None]
    angles = circle(sides)
    rows = np.broadcast_arrays(x + wide * np.sin(angles), y, z + deep * np.cos(angles))
    return grid(np.stack(rows, axis=-1), colours)


def globe(radii: Vector | float, colour: Array, sides: int = 10, bands: int = 6) -> Surface:
    angles = np.linspace(0, np.pi, bands + 1)
    levels = [(-np.cos(a), np.sin(a), np.sin(a), 0, 0) for a in angles]
    return column(levels, colour, sides).placed(scale=radii)
