"""What was built on the island and never moves, in the scene's own space."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

import numpy as np

from kit.glb import Model
from kit.maths import Random, rotation
from kit.mesh import Mesh, join
from kit.shapes import ball, box, lathe, ring, triangles, tube

from . import land
from . import palette as ink
from .masonry import DRUM, arch, block, circle, column, flagstone, wall, weathered
from .timber import beam, planks

LAMPS = [(1.3, 25.6), (4.6, 19.4), (-0.9, -9.95), (-4.9, -41.9), (0.9, -41.9)]
"""The x and z of lamp posts, which mark the landing, the lever and the lighthouse's door."""
LAMP_HEIGHT = 1.75


def ruin() -> Model:
    random = Random(5)
    parts = [*trails(random), *jetty(random), *fences(random), *court(random), *yard(random)]
    parts += [lamp_post().placed(land.ground(x, z)) for x, z in LAMPS]
    parts += garden(random)
    parts.append(join(abutments(random)).placed(land.place("Bridge")))
    parts.append(join(gatehouse(random)).placed(land.place("Gate")))
    return Model(join(parts))


def lamp_post() -> Mesh:
    cap = lathe([(0.24, 0.16), (0, 0.36)], 4, ink.IRON)
    tray = lathe([(0.06, -0.26), (0.15, -0.16)], 4, ink.IRON)
    post = beam((0, -0.4, 0), (0, LAMP_HEIGHT - 0.2, 0), 0.07)
    return join([post, join([cap, tray]).placed((0, LAMP_HEIGHT, 0))])


def lamps() -> Model:
    """The glass of the lamp posts, which glows and needs no light."""
    glass = lathe([(0.12, -0.16), (0.17, 0.16)], 4, ink.LAMPLIGHT)
    return Model(join(glass.placed(land.ground(x, z, LAMP_HEIGHT)) for x, z in LAMPS), unlit=True)


def garden(random: Random) -> Iterator[Mesh]:
    """Rows of cabbages and pumpkins, beside the cottage."""
    for row in range(3):
        for i in range(4):
            at = land.ground(-7.2 - 0.85 * row + 0.35 * i, 16 + 0.45 * row + 0.65 * i)
            yield lathe([(0.48, -0.1), (0.3, 0.08)], 5, ink.WOOD).placed(at)
            crop = ball(random.uniform(0.16, 0.26), ink.SCARF if row == 1 else ink.MOSS * 1.6, 6, 3)
            yield crop.mottled(random).placed(at + (0, 0.2, 0), scale=(1, 0.8, 1))


def trails(random: Random) -> Iterator[Mesh]:
    for trail in land.TRAILS:
        points = np.array(trail)
        reach = np.append(0, np.cumsum(np.linalg.norm(np.diff(points, axis=0), axis=1)))
        stops = np.arange(0, reach[-1], 0.7)
        x, z = (np.interp(stops, reach, axis) for axis in points.T)
        headings = np.degrees(np.arctan2(np.gradient(x), np.gradient(z)))
        narrow = trail is land.TRAILS[1]
        for row, heading in enumerate(headings):
            for left in (0,) if narrow else (-0.7, 0, 0.7) if row % 2 else (-0.35, 0.35):
                if abs(left) < 0.5 or random.rand() < 0.65:
                    stone = flagstone(random, ring(0.4, 0, 6)).placed((left, 0, 0), (0, 30, 0))
                    stone = stone.placed((x[row], 0, z[row]), (0, heading, 0))
                    lift = land.level(stone.corners[..., 2:]) * (0, 1, 0)
                    yield replace(stone, corners=stone.corners + lift)


def jetty(random: Random) -> Iterator[Mesh]:
    yield planks(random, 2.7, 10.6).placed((3, -3, 26.8))
    for side in (-1, 1):
        x = 3 + 1.4 * side
        yield beam((x - 0.3 * side, -3.2, 27.8), (x - 0.3 * side, -3.2, 37.4), 0.14)
        for z in (28.6, 31.5, 34.4, 37.3):
            top = np.array([x, -2.35 + random.uniform(-0.1, 0.1), z])
            yield tube([(x, -5.3, z), top], [0.16, 0.13], 6, ink.WOOD).mottled(random)
            yield lathe([(0.16, -0.25), (0.16, -0.13)], 6, ink.CANVAS).placed(top)
    for at, size in [((0.9, -2.72, 27), 0.7), ((0.5, -2.7, 26.1), 0.55), ((5, -2.8, 26.8), 0.6)]:
        yield box((size,) * 3, ink.LEATHER, 0.05).mottled(random).placed(at, (0, 40 * size**-2, 0))
    # The ferry's rope, out to a post on a rock.
    yield beam((21.2, -3, 35.9), (21.2, -0.9, 35.9), 0.14)
    yield beam((4.5, -5, 35.9), (4.5, -2.3, 35.9), 0.13)
    yield beam((4.5, -2.75, 35.9), (21.2, -2.75, 35.9), 0.03, ink.CANVAS)


def fences(random: Random) -> Iterator[Mesh]:
    for line in [
        [(1.2, 24.6), (1.2, 22.6), (0.9, 20.7), (-1, 20.6), (-3, 20.3), (-4.8, 19.3)],
        [(4.8, 22), (4.8, 20), (4.4, 18), (3.3, 16.2), (2.9, 14.2), (1.9, 12.4)],
        [(-2.4, -9.9), (-0.6, -9.9), (0.5, -8.8)],
    ]:
        feet = [land.ground(x, z) for x, z in line]
        for foot in feet:
            yield beam(
                foot - (0, 0.5, 0), foot + random.uniform(-0.06, 0.06, 3) + (0, 0.9, 0), 0.08
            )
        for a, b in pairwise(feet):
            for up in (0.35, 0.7):
                yield beam(a + (0, up, 0), b + (0, up + random.uniform(-0.06, 0.06), 0), 0.045)


def sun_disc() -> Mesh:
    """The keepers' emblem, in brass, lying flat and a metre in radius."""
    ray = triangles([[(-0.13, 0, 0.5), (0, 0, 1), (0.13, 0, 0.5)]], ink.BRASS)
    rays = [ray.placed(turn=(0, 45 * i, 0)) for i in range(8)]
    return join([lathe([(0.4, 0), (0, 0.001)], 8, ink.BRASS, capped=False), *rays])


def court(random: Random) -> Iterator[Mesh]:
    yield flagstone(random, ring(1.35, 0, 8))
    yield sun_disc().placed((0, 0.01, 0))
    yield from circle(random, [1.25, 2.1, 3, 3.9, 4.8, 5.7], 0.2)
    yield join(arch(random)).placed((-7.6, 0, 0.5), (0, 90, 0), 1.15)
    # The whole columns are on the far side, where no camera goes.
    columns = [
        (20, 2),
        (48, 1),
        (76, 2),
        (104, 3),
        (132, 5),
        (158, 5),
        (232, 5),
        (312, 1),
        (340, 2),
    ]
    for heading, drums in columns:
        yield join(column(random, drums)).placed((0, 0, 6.4)).placed(turn=(0, heading, 0))
    yield block(random, (3.7, 0.45, 0.7), (0, 3.68, 6.25)).placed(turn=(0, 145, 0))
    for heading in (34, 62, 90, 118, 145, 176, 326):
        stones = join(wall(random, (2, random.randint(3)), (0.9, 0.4, 0.5)))
        yield stones.placed((-0.95, 0, 6.3)).placed(turn=(0, heading, 0))
    for x, z, turn in [(6.6, 4.6, 30), (7.3, 4.1, 55), (-5.6, 6, 100), (2.2, -8, 70)]:
        yield weathered(random, DRUM).placed(land.ground(x, z, 0.24), (90, turn, 0))


def abutments(random: Random) -> Iterator[Mesh]:
    """About the bridge's middle: a pier on each side, the frame, and the lever's bed."""
    for side in (-1, 1):
        yield box((3.4, 1, 1.1), ink.PAVING).mottled(random).placed((0, -0.5, 3.42 * side))
        for course in range(5):
            yield block(random, (3.2, 0.92, 1.7), (0, -0.7 - 0.95 * course, 3.05 * side))
        x = 1.75 * side
        yield block(random, (0.7, 0.9, 0.9), (x, 0.1, -2.9))
        yield beam((x, 0, -2.9), (x, 4.5, -2.9), 0.15)
        yield beam((x, 0, -4.3), (x, 2, -2.9), 0.11)
    yield beam((-2, 4.3, -2.9), (2, 4.3, -2.9), 0.14)
    yield block(random, (0.6, 0.3, 0.5), (2.11, 0, 3.95))


def gatehouse(random: Random) -> Iterator[Mesh]:
    """About the foot of the portcullis. The wall is low, for the camera to see over."""
    for side, lengths in [(-1, (7, 7, 6)), (1, (7, 6, 6))]:
        x = 2.6 * side
        for course in range(8):
            width = 1.4 if course in (0, 7) else 1.15
            yield block(random, (width, 0.73, width), (x, 0.3 + 0.75 * course, -0.2))
        yield weathered(random, lathe([(0.8, 5.9), (0, 6.8)], 4, ink.COPPER)).placed((x, 0, -0.2))
        stones = join(wall(random, lengths, (1.1, 0.55, 0.8)))
        yield stones.placed((3.1 * side, 0, -0.2), (0, 90 - 90 * side, 0))
        for i in range(3):
            yield block(random, (0.8, 0.4, 0.7), (side * (4.4 + 1.9 * i), 1.78, -0.2))
    yield block(random, (4.4, 0.8, 0.55), (0, 4.75, -0.5))
    yield lathe([(0.85, 0), (0.85, 0.6)], 10, ink.STONE * 0.8).placed((0, 5.15, -0.76), (90, 0, 0))
    yield sun_disc().placed((0, 5.15, -0.15), (90, 0, 0), 0.72)
    forecourt = [flagstone(random, ring(1.1, 0, 6)), *circle(random, [1, 2, 3, 4], 0.35)]
    yield join(forecourt).placed((0, 0, 5.5))
    for x, z, drums in [(5.6, 4, 2), (5.2, 8, 1), (-5.8, 6, 2), (-4.6, 9.2, 1)]:
        yield join(column(random, drums)).placed((x, 0, z))


def yard(random: Random) -> Iterator[Mesh]:
    middle = land.place("Challenge")
    yield join([flagstone(random, ring(1.1, 0, 8)), *circle(random, [1, 2], 0)]).placed(middle)
    yield sun_disc().placed(middle + (0, 0.01, 0), scale=0.8)
    for up, out in [(0.36, 3.7), (0.18, 4.1)]:
        yield block(random, (2.2, 0.4, 0.8), land.place("Lighthouse") + (0, up - 0.2, out))
    yield sun_disc().placed(land.place("Lighthouse") + (0, 2, 3.19), (90, 0, 0), 0.42)
    yield join(circle(random, [4.6, 5.4], 0.25)).placed(middle)
    for heading in (58, 80, 102, 124, 212, 234, 256, 278, 300):
        at = middle + rotation((0, heading, 0)) @ (0, 0, 6.9)
        yield block(random, (0.45, 1.1, 0.45), at + (0, 0.3, 0), (0, heading, 0))
        yield ball(0.2, ink.COPPER, 5, 3).placed(at + (0, 1, 0))
