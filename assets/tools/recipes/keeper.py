"""The keeper: a white beard, a peaked cap, a yellow oilskin, and a lamp in the right hand."""

from functools import partial

import numpy as np

from kit.glb import Model
from kit.maths import Array, Random, ramp, rotation
from kit.mesh import Mesh, join
from kit.rig import SIDES, Joint, humanoid
from kit.shapes import ball, box, lathe, loft, ring, tube

from . import palette as ink
from . import traveller
from .keeper_clips import clips
from .traveller import EYES, FACE, MOUTHS

FIST = np.array([-0.21, 0.68, 0])
PLUMB = (44, 0, 0)
"""Undoes the tilt at which the right hand is carried, so that the lamp hangs straight."""

RIG = humanoid(
    {
        "cloak": Joint("hips", (0, 0.8, -0.1)),
        "hem": Joint("cloak", (0, 0.6, -0.15)),
        "hatTip": Joint("head", (0, 1.7, 0)),
        "torchTip": Joint("handR", FIST + rotation(PLUMB) @ (0, -0.21, 0)),
    }
    | EYES
)


def keeper() -> Model:
    parts = [coat(), head(), whiskers(), cap(), lamp()]
    parts.append(traveller.face().dyed(ink.HAIR, ink.SILVER))
    # It lies inside the fist until he points.
    finger = tube([(0.21, 0.7, 0.02), (0.21, 0.65, 0.025)], [0.019, 0.014], 5, ink.SKIN)
    finger = finger.morphed("finger", lambda p: p - (0, 0.085, 0) * ramp(p[..., 1:2], 0.72, 0.66))
    parts.append(finger.bound("handL"))
    for side in SIDES:
        parts.append(traveller.arm(side).dyed(ink.TUNIC, ink.OILSKIN).dyed(ink.LEATHER, ink.NAVY))
        parts.append(traveller.leg(side).dyed(ink.LEATHER, ink.IRON).dyed(ink.TROUSERS, ink.NAVY))
    return Model(join(parts), RIG, clips(RIG), glow=ink.LAMPLIGHT)


def coat() -> Mesh:
    cut = [(0.29, 0.46), (0.255, 0.62), (0.225, 0.78), (0.225, 0.92), (0.2, 1.06), (0.19, 1.19)]
    parts = [
        lathe([*cut, (0.08, 1.28)], 8, ink.OILSKIN).mottled(Random(1), 0.05),
        lathe([(0.302, 0.44), (0.288, 0.5)], 8, ink.LEATHER),
        lathe([(0.235, 0.79), (0.235, 0.85)], 8, ink.LEATHER),
        box((0.07, 0.075, 0.03), ink.BRASS).placed((0, 0.82, 0.22)),
        lathe([(0.285, 1.1), (0.255, 1.21), (0.1, 1.29)], 8, ink.OILSKIN * 0.8),
        lathe([(0.12, 1.24), (0.175, 1.29), (0.17, 1.35)], 8, ink.NAVY).placed((0, 0, -0.03)),
    ]
    for x in SIDES.values():
        pocket = box((0.11, 0.1, 0.025), ink.OILSKIN * 0.65)
        parts.append(pocket.placed((0.165 * x, 0.66, 0.165), (-10, 45 * x, 0)))
        for y, z in [(0.6, 0.24), (0.71, 0.222), (0.92, 0.21), (1.02, 0.194)]:
            parts.append(ball(0.017, ink.NAVY, 5, 2).placed((0.055 * x, y, z)))
    mesh = join(parts).placed(scale=(1, 1, 0.88)).bound("chest", (1.03, "spine"), (0.9, "hips"))
    x, y, z = mesh.corners.transpose(2, 0, 1)
    for side, sign in SIDES.items():
        mesh = mesh.pulled(f"thigh{side}", 0.75 * ramp(y, 0.78, 0.58) * (x * sign > 0))
        mesh = mesh.pulled(f"arm{side}", 0.5 * ramp(x * sign, 0.2, 0.28) * (y > 1.08))
    return mesh.pulled("hem", 0.3 * ramp(y, 0.7, 0.46) * (z < -0.15))


def head() -> Mesh:
    nose = ball(0.034, ink.CHEEK, 6, 3).placed((0, 1.424, FACE + 0.016), scale=(1, 0.9, 1.2))
    skull = traveller.head()
    fringe = skull.coloured(ink.HAIR) & (skull.centres[:, 1] > 1.53) & (skull.centres[:, 2] > 0.08)
    return join([skull.only(~fringe).dyed(ink.HAIR, ink.SILVER), nose.bound("head")])


def whiskers() -> Mesh:
    """The beard drops with the jaw, and the moustache lifts with a smile."""

    def jaw(opening: float, points: Array) -> Array:
        return points - (0, 0.008 * opening, 0) * ramp(points[..., 2:], 0.05, 0.14)

    levels = [(0.015, 1.06, 0.25), (0.085, 1.16, 0.2), (0.15, 1.27, 0.11), (0.178, 1.358, 0.05)]
    beard = loft([ring(r, y, 8) * (1, 1, 0.72) + (0, 0, z) for r, y, z in levels], ink.SILVER)
    beard = beard.mottled(Random(2), 0.1)
    for name, (_, opening) in MOUTHS.items():
        beard = beard.morphed(name, partial(jaw, opening))
    parts = [beard]
    for x in SIDES.values():
        burn = [(0.125 * x, 1.31, 0.1), (0.15 * x, 1.38, 0.09), (0.16 * x, 1.48, 0.07)]
        lip = [(0.005 * x, 1.402, 0.16), (0.055 * x, 1.394, 0.168), (0.115 * x, 1.362, 0.165)]
        brow = [(0.025 * x, 1.515, 0.155), (0.07 * x, 1.52, 0.16), (0.118 * x, 1.498, 0.15)]
        moustache = tube(lip, [0.014, 0.022, 0.004], 5, ink.WHITE)
        parts += [
            tube(burn, [0.045, 0.045, 0.02], 5, ink.SILVER),
            moustache.morphed("happy", lambda p: p + np.abs(p[..., :1]) * (0, 0.16, 0)),
            traveller.expressive(tube(brow, [0.01, 0.019, 0.004], 4, ink.WHITE)),
        ]
    return join(parts).bound("head")


def cap() -> Mesh:
    parts = [
        lathe([(0.192, 0), (0.195, 0.055)], 10, ink.CHARCOAL),
        lathe([(0.195, 0.055), (0.24, 0.115), (0.2, 0.15), (0.05, 0.165)], 10, ink.NAVY),
        lathe([(0.16, -0.008), (0.15, 0.012)], 8, ink.CHARCOAL).placed((0, 0.008, 0.12), (6, 0, 0)),
        ball(0.032, ink.BRASS, 6, 2).placed((0, 0.075, 0.2), scale=(1, 1, 0.6)),
    ]
    return join(parts).placed((0, 1.565, -0.015), (-11, 0, -4)).bound("head")


def lamp() -> Mesh:
    parts = [
        lathe([(0.008, -0.1), (0.008, -0.02)], 4, ink.IRON),
        lathe([(0.085, -0.15), (0.03, -0.1), (0.025, -0.08)], 6, ink.COPPER),
        lathe([(0.05, -0.28), (0.064, -0.15)], 6, ink.LAMPLIGHT),
        lathe([(0.072, -0.31), (0.06, -0.28)], 6, ink.COPPER),
    ]
    for low, high in zip(ring(0.053, -0.28, 6), ring(0.067, -0.15, 6)):
        parts.append(tube([low, high], [0.007, 0.007], 3, ink.IRON))
    return join(parts).placed(FIST, PLUMB).bound("handR")
