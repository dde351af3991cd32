"""What timelines move. Each model's origin is its pivot."""

import numpy as np

from kit.glb import Model
from kit.maths import Array, Random
from kit.mesh import join, mix
from kit.shapes import ball, box, lathe, loft, sheet, triangles, tube

from . import palette as ink
from .masonry import block
from .timber import beam, planks

REACH = 4.4
"""How far from the hinge the chains hold the drawbridge."""


def deck() -> Model:
    """The drawbridge, which reaches 5.8 m along +Z."""
    parts = [planks(Random(17), 2.6, 5.8)]
    for x in (-1.3, 1.3):
        parts.append(box((0.2, 0.3, 5.8), ink.WOOD).placed((x, -0.03, 2.9)))
    parts += [box((2.9, 0.1, 0.2), ink.IRON).placed((0, -0.13, z)) for z in (0.4, 2.4, REACH)]
    parts += [beam((-x, -0.12, 0.4), (x, -0.12, REACH), 0.08) for x in (-1.2, 1.2)]
    return Model(join(parts))


def balance() -> Model:
    """The arms above the drawbridge. They stay parallel to it, so the chains hang straight."""
    random = Random(18)
    parts = [beam((x, 0, -1.5), (x, 0, REACH + 0.2), 0.14) for x in (-1.35, 1.35)]
    parts += [block(random, (0.5, 0.65, 0.8), (x, 0, -1.3)) for x in (-1.35, 1.35)]
    parts.append(beam((-1.35, 0, REACH), (1.35, 0, REACH), 0.09))
    return Model(join(parts))


def chains() -> Model:
    """A pair, which hang 4.3 m."""
    link = lathe([(0, -0.16), (0.07, 0), (0, 0.16)], 4, ink.IRON).placed(scale=(1, 1, 0.45))
    heights = np.linspace(-0.1, -4.2, 19)
    chain = join(link.placed((0, y, 0), (0, 90 * i, 0)) for i, y in enumerate(heights))
    return Model(join(chain.placed((x, 0, 0)) for x in (-1.35, 1.35)))


def lever() -> Model:
    """Its knob is 0.9 m up."""
    drum = lathe([(0.16, -0.12), (0.16, 0.12)], 8, ink.IRON).placed(turn=(0, 0, 90))
    shaft = tube([(0, 0, 0), (0, 0.9, 0)], [0.04, 0.028], 5, ink.BRASS)
    return Model(join([drum, shaft, ball(0.07, ink.CLOAK).placed((0, 0.9, 0))]))


def portcullis() -> Model:
    """4 m wide and high, standing on its spikes."""
    bar = tube([(0, 0, 0), (0, 0.3, 0), (0, 4, 0)], [0.01, 0.085, 0.085], 4, ink.IRON * 1.5)
    parts = [bar.placed((x, 0, 0)) for x in np.linspace(-1.8, 1.8, 9)]
    for y in (0.5, 1.6, 2.7, 3.8):
        parts.append(box((4.1, 0.18, 0.16), ink.WOOD).placed((0, y, 0)))
        parts += [
            ball(0.07, ink.BRASS, 4, 2).placed((x, y, 0.09)) for x in np.linspace(-1.8, 1.8, 5)
        ]
    return Model(join(parts))


def banner() -> Model:
    """A pole with a flag toward +X. The morphs `ripple` and `furl` are a quarter wave apart."""
    along, across = np.meshgrid(np.linspace(0, 1, 9), np.linspace(-1, 1, 6))
    x = 0.04 + along * (1.35 + 0.45 * abs(across))
    y = 3.65 + across * (0.48 - 0.14 * along) - 0.2 * along**2
    flag = sheet(np.stack([x, y, 0 * x], axis=-1), ink.CLOAK)
    stripe = np.repeat(np.arange(5) == 2, 16)
    flag = flag.painted(mix(ink.CLOAK, ink.SCARF, stripe)).mottled(Random(19), 0.1)

    def blown(phase: float, points: Array) -> Array:
        out, up = points[..., :1], points[..., 1:2]
        return points + np.sin(4 * out + 1.5 * up + phase) * out * (0, 0.05, 0.15)

    cloth = flag.lined(flag.colours).morphed("ripple", lambda p: blown(0, p))
    cloth = cloth.morphed("furl", lambda p: blown(np.pi / 2, p))
    pole = tube([(0, -0.4, 0), (0, 4.25, 0)], [0.07, 0.045], 5, ink.WOOD)
    return Model(join([cloth, pole, ball(0.1, ink.BRASS, 5, 3).placed((0, 4.3, 0))]))


def raft() -> Model:
    """The ferry's platform, whose floor is at 0. Its rope runs along X."""
    random = Random(20)
    parts = [planks(random, 2.4, 2.6).placed((-1.3, 0, 0), (0, 90, 0))]
    for z in np.linspace(-0.95, 0.95, 4):
        parts.append(tube([(-1.45, -0.36, z), (1.45, -0.36, z)], [0.29, 0.29], 6, ink.WOOD))
    for x in (-1.1, 1.1):
        parts.append(beam((x, 0, 0.9), (x, 1.3, 0.9), 0.07))
        parts.append(ball(0.14, ink.BRASS, 5, 3).placed((x, 1.25, 0.9)))
    parts.append(box((0.6, 0.6, 0.6), ink.LEATHER, 0.05).placed((0.6, 0.3, -0.5), (0, 20, 0)))
    return Model(join(parts).mottled(random, 0.06))


def boat() -> Model:
    """The traveller's boat, with its bow toward +Z and its waterline at 0."""
    random = Random(22)
    plan = np.array([(0, 2.3), (0.65, 1.2), (0.85, 0), (0.6, -1.7)])
    plan = np.vstack([plan, plan[:0:-1] * (-1, 1)])
    outline = np.stack([plan[:, 0], 0.05 * plan[:, 1] ** 2, plan[:, 1]], axis=1)
    strakes = [(0.55, -0.4), (0.9, 0.25), (1, 0.6), (0.88, 0.6), (0.8, 0.33)]
    hull = loft([outline * size + (0, y, 0) for size, y in strakes], ink.TUNIC)
    hull = hull.painted(mix(ink.TUNIC, ink.DRIFTWOOD, hull.normals[:, 1] > 0.1))
    clew, belly, tack, head = (0.5, 1.25, -1.6), (0.5, 2.1, -0.2), (0, 1.15, 0.6), (0, 4, 0.6)
    sail = triangles([(clew, tack, belly), (tack, head, belly), (head, clew, belly)], ink.CANVAS)
    spars = [beam((0, 0.3, 0.65), (0, 4.2, 0.65), 0.06), beam(tack, clew, 0.045)]
    return Model(join([hull, sail.lined(ink.CANVAS), *spars]).mottled(random, 0.08))
