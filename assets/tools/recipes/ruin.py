"""What was built on the island: the road, its arch, the terrace and the lighthouse."""

from collections.abc import Iterator

import numpy as np

from kit.glb import Model
from kit.maths import Array, Random, Vector, rotation
from kit.mesh import Mesh, join, mix
from kit.shapes import ball, box, lathe, loft, ring, tube

from . import land
from . import palette as ink


def ruin() -> Model:
    random = Random(5)
    gate = join(arch(random)).placed(land.on_road(6.5), (0, land.ROAD_HEADING, 0))
    return Model(join([gate, *road(random), *terrace(random), *colonnade(random)]))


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
    return loft(rings, ink.PAVING * random.uniform(0.7, 1.15)).placed(middle)


def road(random: Random) -> Iterator[Mesh]:
    for row, back in enumerate(np.arange(3.1, 14.5, 0.66)):
        for left in (-0.62, 0, 0.62) if row % 2 else (-0.31, 0.31):
            if abs(left) < 0.5 or random.rand() < 0.7:
                stone = flagstone(random, ring(0.37, 0, 6))
                yield stone.placed(land.on_road(back, left), (0, land.ROAD_HEADING + 30, 0))
    heading = np.degrees(np.arctan2(*land.LIGHTHOUSE))
    for share in np.linspace(0.18, 0.84, 17):
        x, z = share * np.array(land.LIGHTHOUSE)
        step = flagstone(random, ring(1, 0, 4) * (1.15, 1, 0.52), 0.35)
        yield step.placed(land.ground(x, z, 0.11), (0, heading + random.uniform(-5, 5), 0))


def terrace(random: Random) -> Iterator[Mesh]:
    for inner, outer, count in [(0.3, 1.1, 7), (1.1, 1.9, 13), (1.9, 2.7, 19)]:
        inside, outside = ring(inner, 0, count), ring(outer, 0, count)
        for i in range(count):
            yield flagstone(
                random, np.array([inside[i - 1], outside[i - 1], outside[i], inside[i]])
            )


def arch(random: Random) -> Iterator[Mesh]:
    """The road runs through it along Z."""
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
    for x, z in [(-3.2, 1), (-4.3, 0.3), (2.9, 1.2), (5, 0.9)]:
        yield block(
            random, (0.65, 0.4, 0.45), (x, 0.12, z), random.uniform(-1, 1, 3) * (15, 90, 15)
        )


def colonnade(random: Random) -> Iterator[Mesh]:
    drum = lathe([(0.25, 0), (0.29, 0.05), (0.28, 0.55), (0.24, 0.6)], 8, ink.STONE)
    for heading, drums in [(80, 1), (128, 5), (163, 2), (222, 1)]:
        at = rotation((0, heading, 0)) @ (0, 0, 3.4)
        yield block(random, (0.8, 0.36, 0.8), at + (0, 0.1, 0), (0, heading, 0))
        for i in range(drums):
            yield weathered(random, drum).placed(at + (0, 0.27 + 0.59 * i, 0), (0, 17 * i, 0))
        if drums == 5:
            yield block(random, (0.8, 0.24, 0.8), at + (0, 3.33, 0), (0, heading, 0))
    for x, z, turn in [(4.2, -3, 30), (4.9, -3.3, 55), (-3.4, -4.2, 100)]:
        yield weathered(random, drum).placed(land.ground(x, z, 0.22), (90, turn, 0))


def lighthouse() -> Model:
    """Stands on the origin with its door toward +Z. The lamp is 10.5 m up."""
    random = Random(8)
    return Model(join([*tower(random), *lantern_room(random)]))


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
    yield box((0.9, 1.7, 0.1), ink.WOOD * 0.5).placed((0, 1.2, 2.19))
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
