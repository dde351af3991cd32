"""The island: turf, cliffs, boulders, pines and flowers."""

from collections.abc import Iterator

import numpy as np

from kit.glb import Model
from kit.maths import Array, Random, noise, ramp
from kit.mesh import Mesh, join, mix
from kit.shapes import ball, lathe, lump, sheet, triangles, tube

from . import land
from . import palette as ink

PINES = [
    (-13.5, 7, 6), (-14.4, 15.5, 4.4), (-12.6, 18.2, 3.2), (-12, 3.8, 4.4), (-13, -2.5, 5.6),
    (-11.4, -5.4, 4), (-10.5, -8.2, 3), (8.8, -3.6, 4), (7, -7.2, 3.2), (14.2, 9.6, 3),
    (-12, -20.5, 4.8), (-12.6, -24.2, 5.8), (-10.6, -18.2, 3.2), (-12, -32, 5), (-12, -37.5, 6),
    (-10, -41, 4.2), (-7.6, -44.5, 3.4), (5.2, -38.6, 3.6), (3.8, -42.4, 2.8), (4.8, -25.6, 2.8),
]  # fmt: skip
"""x, z and height."""
SEA_STACKS = [
    (21, -14, 6.5), (24.5, -10, 2.6), (21.4, 35, 2.4), (-27, -14, 8), (-31, -9, 3), (-13, 31, 3.4),
    (-20, -50, 6), (14, -48, 4), (-24, 14, 4.5),
]  # fmt: skip
WEST, EAST, NORTH, SOUTH = -21, 21, -55, 33
"""The bounds of the turf."""


def island() -> Model:
    random = Random(11)
    pines = [pine(random).placed(land.ground(x, z, -0.1), scale=size) for x, z, size in PINES]
    mesh = join([turf(random), *cliffs(random), *pines, *undergrowth(random)])
    return Model(mesh.only(mesh.corners[..., 1].max(axis=1) > land.SEA_LEVEL - 0.5))


def turf(random: Random) -> Mesh:
    x, z = np.meshgrid(np.arange(WEST, EAST, 1.15), np.arange(SOUTH, NORTH, -1.0))
    # Rows stay straight where one walks, so that the slopes bend where the walkways do.
    stray = 0.3 * ramp(land.from_use(x, z), 0, 1.5) + 0.3 * (z < 5) * (land.from_use(x, z) < 0)
    x, z = x + random.uniform(-0.3, 0.3, x.shape), z + random.uniform(-1, 1, z.shape) * stray
    mesh = sheet(np.stack([x, land.height(x, z), z], axis=-1), ink.GRASS)
    x, _, z = mesh.centres.T
    colours = mix(ink.GRASS, ink.DRY_GRASS, ramp(noise(x, z, 5, 2), -0.4, 1))
    colours = mix(colours, ink.EARTH, ramp(land.from_trails(x, z), 1.5, 0.6))
    colours = mix(colours, rock_colours(mesh), ramp(mesh.normals[:, 1], 0.8, 0.7))
    return mesh.painted(colours).mottled(random, 0.08)


def rock_colours(mesh: Mesh) -> Array:
    return mix(
        ink.WET_ROCK, ink.ROCK, ramp(mesh.centres[:, 1], land.SEA_LEVEL, land.SEA_LEVEL + 3.5)
    )


def crag(random: Random, x: float, z: float, radius: float, top: float) -> Mesh:
    """A pillar that stands in the sea, with moss on it if it is above the spray."""
    base = land.SEA_LEVEL - 0.8
    profile = [(1.25, base), (1.05, (base + top) / 2), (0.9, top - 0.4), (0.6, top)]
    mesh = lathe(profile, 5, ink.ROCK).roughened(random, (0.17, 0.22, 0.17))
    mesh = mesh.placed((x, 0, z), (0, random.uniform(0, 360), 0), (radius, 1, radius))
    mossy = (mesh.normals[:, 1] > 0.85) & (mesh.centres[:, 1] > land.SEA_LEVEL + 2.8)
    return mesh.painted(mix(rock_colours(mesh), ink.MOSS, mossy)).mottled(random)


def coast(random: Random, out: float, spacing: float) -> list[Array]:
    """Points round the island, `out` metres offshore and at least `spacing` apart."""
    points = random.uniform((WEST, NORTH), (EAST, SOUTH), (12000, 2))
    kept: list[Array] = []
    for point in points[abs(land.offshore(*points.T) - out) < 0.4]:
        if all(np.linalg.norm(point - other) > spacing * 0.8 for other in kept):
            kept.append(point)
    return kept


def cliffs(random: Random) -> Iterator[Mesh]:
    for spacing, out, lowest, highest in [(2.9, 1, 0.7, 1.02), (4.6, 2.9, 0.15, 0.5)]:
        for x, z in coast(random, out, spacing):
            if abs(z - land.chasm(x)) > 3.2 and land.from_use(x, z) > 1.6:
                rise = (land.level(z) - land.SEA_LEVEL) * random.uniform(lowest, highest)
                yield crag(random, x, z, random.uniform(1.1, 1.9), land.SEA_LEVEL + rise)
    for x in np.arange(-13, 6, 1.9):
        for side in (-1, 1):
            z = land.chasm(x) + side * random.uniform(2.3, 2.7)
            if land.offshore(x, z) < 1.5:
                top = random.uniform(-0.7, 0.4) if land.from_use(x, z) > 1.4 else -0.7
                yield crag(random, x, z, random.uniform(0.8, 1.1), top)
    for x, z, tall in SEA_STACKS:
        yield crag(random, x, z, 0.9 + tall / 6, land.SEA_LEVEL + tall)
        yield crag(random, x + 1.7, z + 1.3, 1, land.SEA_LEVEL + tall / 3)


def pine(random: Random) -> Mesh:
    """One metre tall, and leaning from the wind."""
    parts = [tube([(0, 0, 0), (0, 0.4, 0)], [0.04, 0.025], 5, ink.WOOD)]
    for tier in range(4):
        radius, foot = 0.29 - 0.055 * tier, 0.17 + 0.18 * tier
        boughs = lathe([(radius, foot), (0, foot + 0.32)], 7, ink.PINE * (0.85 + 0.2 * tier))
        parts.append(boughs.roughened(random, 0.018).placed(turn=(0, random.uniform(0, 360), 0)))
    return join(parts).placed(turn=(0, 0, -random.uniform(2, 7))).mottled(random)


def tuft(random: Random) -> Mesh:
    blade = triangles([[(-0.03, 0, 0.02), (0.03, 0, 0.02), (0, 0.3, 0.13)]], ink.DRY_GRASS).lined(
        ink.DRY_GRASS
    )
    turns = random.uniform(0, 70) + np.arange(4) * 90
    return join(blade.placed(turn=(0, turn, 0), scale=random.uniform(0.6, 1.3)) for turn in turns)


def scatter(random: Random, count: int, near: float, far: float) -> Iterator[Array]:
    """Points on the turf, between `near` and `far` metres outside the walkways."""
    x, z = random.uniform((WEST, NORTH), (EAST, SOUTH), (count * 40, 2)).T
    out = land.from_use(x, z)
    firm = (land.offshore(x, z) < -0.6) & (abs(z - land.chasm(x)) > 3.2)
    clear = (land.from_trails(x, z) > 1) & (np.hypot(x, z) > 5.8)
    for i in np.flatnonzero(firm & clear & (near < out) & (out < far))[:count]:
        yield land.ground(x[i], z[i], -0.02)


def undergrowth(random: Random) -> Iterator[Mesh]:
    """Bushes and boulders edge the walkways, to show where one cannot go."""
    for at in scatter(random, 36, 1.2, 20):
        size = random.uniform(0.3, 0.85) * np.array([1.2, 0.9, 1])
        yield lump(random, ink.ROCK, 5).placed(at, scale=size)
    for at in scatter(random, 66, 0.6, 1.9):
        colour = ink.HEATHER if random.rand() < 0.55 else ink.PINE * 1.4
        for offset in random.uniform(-0.35, 0.35, (2, 3)) * (1, 0, 1):
            bush = lump(random, colour, 5).placed(at + offset, scale=random.uniform(0.25, 0.5))
            yield bush.only(bush.normals[:, 1] > -0.4)
    for at in scatter(random, 300, -1.2, 2.5):
        yield tuft(random).placed(at)
        if random.rand() < 0.3:
            yield ball(0.05, ink.BLOSSOM, 4, 2).placed(at + (0.03, 0.24, 0.08))
