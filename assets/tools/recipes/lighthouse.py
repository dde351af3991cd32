"""The lighthouse: a striped tower with a breach in it, and the lantern room."""

from collections.abc import Iterator

import numpy as np

from kit.glb import Model
from kit.maths import Random
from kit.mesh import Mesh, join
from kit.shapes import ball, box, lathe, loft, ring, tube

from . import palette as ink


def lighthouse() -> Model:
    """Stands on the origin with its door toward +Z. The lamp is 10.5 m up."""
    random = Random(8)
    return Model(join([*tower(random), *lantern_room(random)]))


def beam() -> Model:
    """Two shafts of light along Z, to draw additively. Shells within shells soften the edge."""
    length = 48
    shells = []
    for width in (0.025, 0.05, 0.075, 0.1):
        profile = [(0.25 + width * y, y) for y in np.linspace(0.3, length, 17)]
        shell = lathe(profile, 8, ink.LAMPLIGHT, capped=False)
        shells.append(shell.painted(ink.LAMPLIGHT * (1 - shell.centres[:, 1:2] / length) ** 2.5))
    return Model(join(join(shells).placed(turn=(pitch, 0, 0)) for pitch in (-90, 90)), unlit=True)


def tower(random: Random) -> Iterator[Mesh]:
    def radius(height: float) -> float:
        return 2.15 - 0.085 * height

    yield lathe([(2.75, -1), (2.65, 0.3), (2.3, 0.4)], 12, ink.PAVING).mottled(random)
    yield lathe([(radius(0) - 0.3, 0), (radius(9) - 0.3, 9)], 12, ink.SHADOW)
    for course in range(15):
        low, high = 0.6 * course, 0.6 * course + 0.6
        paint = ink.STRIPE if course // 3 % 2 else ink.PLASTER
        below, above = ring(radius(low), low, 12), ring(radius(high), high, 12)
        for i in range(12):
            # A breach high on one side, with bare stone around it and along the foot.
            from_breach = np.hypot((i - 2) * 1.2, course - 10.5) + random.uniform(-0.6, 0.6)
            if from_breach < 1.7:
                continue
            bare = from_breach < 2.7 or random.rand() < 0.7 - 0.3 * course
            inward = np.array([0.8, 1, 0.8])
            rings = [
                np.array([r[i - 1] * inward, r[i - 1], r[i], r[i] * inward]) for r in (below, above)
            ]
            stone = loft(rings, (ink.STONE * 0.7 if bare else paint) * random.uniform(0.86, 1.04))
            out = random.uniform(0.99, 1.015)
            yield stone.only(stone.normals[:, 1] > -0.9).placed(scale=(out, 1, out))
    yield box((1.35, 2.1, 0.5), ink.STONE, 0.12).placed((0, 1.3, 1.95))
    for x, shade in [(-0.3, 0.9), (0, 0.7), (0.3, 1)]:
        yield box((0.29, 1.7, 0.1), ink.TUNIC * shade).placed((x, 1.2, 2.19))
    for height in (0.7, 1.85):
        yield box((0.92, 0.07, 0.04), ink.IRON).placed((0, height, 2.25))
    for height in (4.3, 7.4):
        yield box((0.62, 0.9, 0.3), ink.STONE, 0.06).placed((0, height, radius(height) - 0.08))
        yield box((0.34, 0.6, 0.1), ink.SHADOW).placed((0, height, radius(height) + 0.04))


def lantern_room(random: Random) -> Iterator[Mesh]:
    yield lathe([(1.35, 8.8), (2, 9.3), (2, 9.5)], 12, ink.STONE).mottled(random)
    yield lathe([(1.15, 9.5), (1.15, 9.85)], 8, ink.STRIPE)
    posts = ring(1.88, 9.5, 12)
    up = np.array([0, 0.7, 0])
    for i in range(3, 12):
        yield tube([posts[i], posts[i] + up], [0.04, 0.04], 4, ink.IRON)
        yield tube(
            [posts[i] + up, posts[i - 1] + up * (1 if i > 3 else 0.2)], [0.035, 0.035], 4, ink.IRON
        )
    for foot in ring(1.05, 9.8, 8):
        yield tube([foot, foot + (0, 1.55, 0)], [0.055, 0.055], 4, ink.IRON)
    yield lathe([(0.4, 9.85), (0.12, 10.05), (0.3, 10.2)], 6, ink.BRASS)
    roof = [(1.45, 11.3), (1.4, 11.42), (0.7, 12), (0.12, 12.7), (0.02, 13.5)]
    yield lathe(roof, 8, ink.COPPER).mottled(random, 0.15)
    yield ball(0.17, ink.BRASS).placed((0, 12.85, 0))
