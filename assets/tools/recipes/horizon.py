"""What lies around the island: the sea, with other islands far off, and the clouds."""

from collections.abc import Callable

import numpy as np

from kit.glb import Model
from kit.maths import Array, Random, ramp, rotation
from kit.mesh import join, mix
from kit.motion import Clip, pose, wave
from kit.shapes import lathe, loft, lump, ring

from . import land
from . import palette as ink

SWELL_SECONDS = 6


def sea() -> Model:
    """Two morph targets, a quarter of a wave apart, make waves that travel."""
    random = Random(3)
    radii = [900, 500, *(54 * 1.14 ** np.arange(13, 0, -1)), *np.arange(54, 0, -2.2)]
    rings = []
    for index, radius in enumerate(radii):
        points = ring(radius, 0, 72) @ rotation((0, index % 2 * 180 / 72, 0))
        chop = min(0.05 + radius * 0.002, 0.35)
        rings.append(
            points + random.uniform(-1, 1, points.shape) * (radius / 70, chop, radius / 70)
        )
    water = loft(rings, ink.DEEP_SEA, capped=False)
    water = water.placed((land.CENTRE[0], land.SEA_LEVEL, land.CENTRE[1]))
    bed = land.height(water.corners[..., 0], water.corners[..., 2])
    water = water.only(bed.min(axis=1) < land.SEA_LEVEL + 0.5)
    x, _, z = water.centres.T
    out = abs(land.offshore(x, z) - 2) + 2 + random.uniform(-0.6, 0.6, len(x))
    colours = mix(
        mix(ink.DEEP_SEA, ink.SHALLOWS, ramp(out, 15, 4)), ink.FOAM, 0.7 * ramp(out, 4.8, 2.6)
    )

    def swell(phase: float) -> Callable[[Array], Array]:
        return lambda p: p + np.sin(p[..., :1] * 0.5 + p[..., 2:] * 0.3 + phase) * (0, 0.2, 0)

    water = water.painted(colours).mottled(random, 0.14)
    water = water.morphed("crest", swell(0)).morphed("slope", swell(np.pi / 2))
    clip = Clip(
        SWELL_SECONDS,
        lambda t: pose(
            {"morph.crest": wave(t, SWELL_SECONDS), "morph.slope": wave(t, SWELL_SECONDS, 0.25)}
        ),
    )
    return Model(water, clips={"swell": clip}, roughness=0.7)


def skerries() -> Model:
    random = Random(9)
    peaks = []
    for heading, distance, size in [(150, 190, 13), (196, 240, 17), (262, 210, 12), (40, 230, 15)]:
        for offset in (-5, 0, 4, 8):
            peak = lathe([(1.5, -0.2), (0.8, 0.5), (0.25, 1)], 6, ink.WET_ROCK).roughened(
                random, 0.18
            )
            at = rotation((0, heading + offset, 0)) @ (0, land.SEA_LEVEL, distance + 2 * offset)
            peaks.append(peak.placed(at, scale=(size, size / (1 + abs(offset) / 4), size)))
    return Model(join(peaks))


def clouds() -> Model:
    """Unlit, with the last of the sun painted on their undersides."""
    random = Random(21)
    puffs = []
    for heading in range(70, 420, 23):
        height, size = random.uniform(22, 75), random.uniform(12, 20)
        for along in (-1.3, 0, 1.1):
            scale = size * np.array([1.4, 0.2, 0.7]) / (1 + abs(along) * 0.35)
            puff = lump(random, ink.CLOUD_TOP, 7).placed(
                (along * size, height + random.uniform(-2, 2), 200), scale=scale
            )
            puffs.append(puff.placed(turn=(0, heading, 0)))
    mesh = join(puffs)
    glow = ramp(mesh.normals[:, 1], 0.6, -1) * (0.35 + 0.65 * ramp(mesh.centres[:, 1], 80, 25))
    return Model(
        mesh.painted(mix(ink.CLOUD_TOP, ink.CLOUD_BELLY, glow)).mottled(random, 0.05), unlit=True
    )
