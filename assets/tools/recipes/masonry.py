"""Worn stone: blocks, paving, walls, columns and arches."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np

from kit.maths import Array, Random, Vector, rotation
from kit.mesh import Mesh, mix
from kit.shapes import box, lathe, loft, ring

from . import palette as ink

DRUM = lathe([(0.31, 0), (0.3, 0.54), (0.25, 0.6)], 7, ink.STONE)


def weathered(random: Random, mesh: Mesh) -> Mesh:
    """One stone, with a shade of its own, and perhaps moss on top."""
    mesh = mesh.roughened(random, 0.018)
    moss = (mesh.normals[:, 1] > 0.6) * (random.rand() < 0.4) * 0.8
    return mesh.painted(mix(mesh.colours, ink.MOSS, moss) * random.uniform(0.72, 1.1))


def block(random: Random, size: Vector, at: Vector, turn: Vector = (0, 0, 0)) -> Mesh:
    return weathered(random, box(size, ink.STONE)).placed(at, turn + random.uniform(-2.5, 2.5, 3))


def flagstone(random: Random, outline: Array, depth: float = 0.1) -> Mesh:
    """Its top is level at 0, so that feet meet it."""
    middle = outline.mean(axis=0)
    edge = outline + random.uniform(-0.03, 0.03, outline.shape) * (1, 0, 1) - middle
    rings = [edge * 0.97 - (0, depth, 0), edge * 0.89]
    stone = loft(rings, ink.PAVING * random.uniform(0.7, 1.15)).placed(middle)
    return stone.only(stone.normals[:, 1] > -0.9)


def circle(random: Random, radii: Sequence[float], lost: float) -> Iterator[Mesh]:
    """Rings of paving between `radii`. Of the outermost, the share `lost` is missing."""
    for inner, outer in pairwise(radii):
        count = round(outer * 5.5) + 1
        inside, outside = ring(inner, 0, count), ring(outer, 0, count)
        for i in range(count):
            if random.rand() > lost * (outer / radii[-1]) ** 4:
                corners = [inside[i - 1], outside[i - 1], outside[i], inside[i]]
                yield flagstone(random, np.array(corners))


def wall(random: Random, lengths: Sequence[int], size: Vector) -> Iterator[Mesh]:
    """Runs along +X from the origin, with so many blocks of `size` in each course."""
    for course, length in enumerate(lengths):
        for i in range(length):
            x, y = (i + 0.5 + 0.3 * (course % 2)) * size[0], (course + 0.4) * size[1]
            yield block(random, np.multiply(size, 0.97), (x, y, 0))


def column(random: Random, drums: int) -> Iterator[Mesh]:
    """With five drums it is whole, and has its capital."""
    yield block(random, (0.85, 0.5, 0.85), (0, 0.03, 0))
    for i in range(drums):
        yield weathered(random, DRUM).placed((0, 0.27 + 0.59 * i, 0), (0, 17 * i, 0))
    if drums == 5:
        yield block(random, (0.85, 0.24, 0.85), (0, 3.33, 0))


def arch(random: Random) -> Iterator[Mesh]:
    """One would pass through it along Z."""
    for side in (-1, 1):
        for course in range(5):
            width = 0.78 if course in (0, 4) else 0.6
            yield block(random, (width, 0.42, width + 0.1), (1.45 * side, 0.17 + 0.44 * course, 0))
        for course, length in enumerate((5, 4, 2, 2, 1) if side > 0 else (3, 1)):
            for i in range(length):
                x = side * (2.15 + 0.76 * i + 0.2 * (course % 2))
                yield block(random, (0.73, 0.41, 0.5), (x, 0.15 + 0.43 * course, 0))
    for angle in np.linspace(-80, 80, 9):
        at = rotation((0, 0, angle)) @ (0, 1.45, 0) + (0, 2.15, 0)
        yield block(random, (0.5, 0.8 if angle == 0 else 0.56, 0.68), at, (0, 0, angle))
