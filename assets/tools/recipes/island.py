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
    (-11, -13, 5.6), (-13, -10.5, 4.2), (-12.5, -17, 4), (-14.5, -13.5, 4.8), (-10.2, -9.6, 2.8),
    (4, -13, 5.2), (6.4, -10.5, 3.8), (2.4, -16.5, 3.6), (7, -14.5, 4.4), (8.6, -6.5, 3),
    (-14, 0.5, 3.6), (-16, -1.6, 2.7),
]  # fmt: skip
"""x, z and height."""
SEA_STACKS = [
    (19, -16, 5.5),
    (22.5, -12, 2.6),
    (17, 6, 2.2),
    (-29, -14, 7),
    (-33, -9, 3),
    (-21, 11, 3),
    (-20, -34, 5),
]


def island() -> Model:
    random = Random(11)
    pines = [pine(random).placed(land.ground(x, z, -0.1), scale=size) for x, z, size in PINES]
    return Model(join([turf(random), *cliffs(random), *pines, *undergrowth(random)]))


def turf(random: Random) -> Mesh:
    steps = np.arange(-22, 22.1, 1.0)
    x, z = np.meshgrid(steps + land.CENTRE[0], land.CENTRE[1] - steps)
    x, z = x + random.uniform(-0.3, 0.3, x.shape), z + random.uniform(-0.3, 0.3, z.shape)
    mesh = sheet(np.stack([x, land.height(x, z), z], axis=-1), ink.GRASS)
    mesh = mesh.only(mesh.corners[..., 1].max(axis=1) > land.SEA_LEVEL - 0.5)
    x, _, z = mesh.centres.T
    colours = mix(ink.GRASS, ink.DRY_GRASS, ramp(noise(x, z, 5, 2), -0.4, 1))
    colours = mix(colours, ink.EARTH, ramp(land.from_paths(x, z), 1.5, 0.7))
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


def cliffs(random: Random) -> Iterator[Mesh]:
    for count, out, lowest, highest in [(44, 0.9, -1.3, 0.3), (30, 2.7, -4, -2)]:
        for angle in (np.arange(count) + random.uniform(-0.3, 0.3, count)) * 2 * np.pi / count:
            reach = land.shore(angle) + out + random.uniform(-0.4, 0.5)
            x, z = land.CENTRE + reach * np.array([np.sin(angle), np.cos(angle)])
            yield crag(random, x, z, random.uniform(1, 1.9), random.uniform(lowest, highest))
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
    """Points on the turf, between `near` and `far` metres from a path."""
    while count:
        x, z = land.CENTRE + random.uniform(-land.RADIUS, land.RADIUS, 2)
        if land.offshore(x, z) < -1 and near < land.from_paths(x, z) < far:
            count -= 1
            yield land.ground(x, z, -0.02)


def undergrowth(random: Random) -> Iterator[Mesh]:
    for at in scatter(random, 26, 3.4, 20):
        yield lump(random, ink.ROCK, 5).placed(
            at, scale=random.uniform(0.3, 0.9) * np.array([1.2, 0.9, 1])
        )
    for at in scatter(random, 26, 2, 9):
        colour = ink.HEATHER if random.rand() < 0.55 else ink.PINE * 1.4
        for offset in random.uniform(-0.35, 0.35, (2, 3)) * (1, 0, 1):
            yield lump(random, colour, 5).placed(at + offset, scale=random.uniform(0.2, 0.4))
    for at in scatter(random, 210, 0.9, 4.5):
        yield tuft(random).placed(at)
        if random.rand() < 0.3:
            yield ball(0.04, ink.BLOSSOM, 4, 2).placed(at + (0.03, 0.24, 0.08))
