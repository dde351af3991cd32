"""The keeper's cottage and windmill. Doors face +Z."""

import numpy as np

from kit.glb import Model
from kit.maths import Random
from kit.mesh import Mesh, join
from kit.shapes import box, lathe, loft, sheet

from . import palette as ink
from .masonry import block
from .timber import beam

WINDOWS = (-1.55, 1.55)


def cottage() -> Model:
    """5.2 m wide and 3.8 m deep."""
    random = Random(14)
    gable = np.array([(0, 0, 1.9), (0, 0, -1.9), (0, 2.4, -1.9), (0, 4, 0), (0, 2.4, 1.9)])
    parts = [
        loft([gable + (x, 0, 0) for x in (-2.6, 0, 2.6)], ink.PLASTER).mottled(random, 0.04),
        box((5.4, 0.9, 4), ink.PAVING, 0.08).mottled(random),
        box((1.25, 2.15, 0.2), ink.WOOD).placed((0, 1.05, 1.95)),
        box((0.95, 1.9, 0.1), ink.TUNIC).placed((0, 1.05, 2.04)),
        block(random, (1.5, 0.2, 0.7), (0, 0.03, 2.35)),
        box((1.4, 0.08, 0.4), ink.DRIFTWOOD).placed((1.65, 0.48, 2.3)),
    ]
    parts += [box((0.1, 0.46, 0.34), ink.WOOD).placed((x, 0.23, 2.3)) for x in (1.1, 2.2)]
    for turn in (0, 180):
        parts.append(roof(random).placed(turn=(0, turn, 0)))
        for x in (-2.6, 2.6):
            parts.append(beam((x, 0.4, 1.9), (x, 2.4, 1.9), 0.13).placed(turn=(0, turn, 0)))
        parts.append(beam((2.6, 2.3, -1.9), (2.6, 2.3, 1.9), 0.1).placed(turn=(0, turn, 0)))
        parts.append(beam((2.6, 2.3, 0), (2.6, 3.9, 0), 0.1).placed(turn=(0, turn, 0)))
    parts.append(beam((-3.05, 4.15, 0), (3.05, 4.15, 0), 0.14))
    for x in WINDOWS:
        parts.append(box((0.86, 0.86, 0.1), ink.WOOD).placed((x, 1.45, 1.9)))
        parts.append(box((0.05, 0.7, 0.06), ink.WOOD).placed((x, 1.45, 1.98)))
        parts.append(box((0.7, 0.05, 0.06), ink.WOOD).placed((x, 1.45, 1.98)))
        parts += [
            box((0.3, 0.84, 0.06), ink.TUNIC).placed((x + u, 1.45, 1.95)) for u in (-0.6, 0.6)
        ]
    parts += [block(random, (0.7, 0.48, 0.7), (-1.7, 3.3 + 0.5 * i, -0.5)) for i in range(4)]
    barrel = lathe([(0.3, 0), (0.37, 0.3), (0.37, 0.6), (0.3, 0.9)], 8, ink.LEATHER)
    parts += [barrel.mottled(random).placed(at) for at in [(-3.2, 0, 1.6), (-3.3, 0, 0.8)]]
    return Model(join(parts))


def roof(random: Random) -> Mesh:
    """The front slope, in rows of tiles."""
    tiles = [
        box((0.98, 0.09, 0.85), ink.STRIPE * random.uniform(0.55, 0.9)).placed(
            (x + random.uniform(-0.04, 0.04), 3.92 - 0.47 * row, 0.3 + 0.56 * row), (35, 0, 0)
        )
        for row in range(4)
        for x in np.arange(-2.5, 3)
    ]
    return join(tiles)


def panes() -> Model:
    """The cottage's lit windows."""
    glass = box((0.68, 0.68, 0.04), ink.LAMPLIGHT)
    return Model(join(glass.placed((x, 1.45, 1.95)) for x in WINDOWS), unlit=True)


def windmill() -> Model:
    """The sails' hub is at (0, 6.2, 1.9)."""
    random = Random(15)
    body = [(2 - 0.12 * y, y) for y in np.linspace(1, 5.6, 5)]
    cap = [(1.65, 5.5), (1.55, 6.2), (0.9, 7.1), (0, 7.7)]
    parts = [
        lathe([(2.25, -0.6), (2.15, 0.4), (2.05, 1)], 8, ink.PAVING).mottled(random, 0.15),
        lathe(body, 8, ink.PLASTER).mottled(random, 0.06),
        lathe(cap, 8, ink.STRIPE * 0.75).mottled(random, 0.15),
        lathe([(1.72, 3), (1.7, 3.18)], 8, ink.WOOD),
        box((1.15, 2, 0.6), ink.WOOD).placed((0, 0.95, 1.8)),
        box((0.85, 1.75, 0.1), ink.TUNIC).placed((0, 0.9, 2.1)),
        box((0.45, 0.65, 0.2), ink.SHADOW).placed((0, 4, 1.36)),
        beam((0, 6.2, 1), (0, 6.2, 1.9), 0.18),
    ]
    return Model(join(parts))


def sails() -> Model:
    """Four arms about Z."""
    random = Random(16)
    rungs = np.linspace(0.9, 3.9, 5)
    cloth = sheet([np.array([(0.08, y, 0), (1, y, -0.12)]) for y in rungs], ink.CANVAS * 1.3)
    arm = [beam((0, 0, 0), (0, 4.1, 0), 0.08), cloth.lined(ink.CANVAS).mottled(random)]
    arm += [beam((-0.15, y, 0.03), (1.05, y, -0.09), 0.035) for y in rungs]
    hub = lathe([(0.3, -0.15), (0.3, 0.1), (0, 0.35)], 6, ink.BRASS).placed(turn=(90, 0, 0))
    return Model(join([hub, *(join(arm).placed(turn=(0, 0, 90 * i)) for i in range(4))]))
