"""Beams and boards."""

import numpy as np

from kit.maths import Array, Random, Vector
from kit.mesh import Mesh, join
from kit.shapes import box, tube

from . import palette as ink


def beam(start: Vector, end: Vector, radius: float, colour: Array = ink.WOOD) -> Mesh:
    return tube([start, end], [radius, radius], 4, colour)


def planks(random: Random, width: float, length: float) -> Mesh:
    """A floor that runs along +Z from the origin, with its top at 0."""
    count = round(length / 0.42)
    boards = []
    for z in (np.arange(count) + 0.5) * length / count:
        size = (width + random.uniform(-0.1, 0.1), 0.08, length / count - 0.03)
        board = box(size, ink.DRIFTWOOD * random.uniform(0.7, 1.15))
        boards.append(board.placed((0, -0.04, z), (0, random.uniform(-1, 1), 0)))
    return join(boards)
