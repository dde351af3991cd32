"""The guardian: four metres of mossy granite, with eyes and runes that glow."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from kit.glb import Model
from kit.maths import Array, Random, Vector, noise
from kit.mesh import Mesh, join
from kit.rig import LIMBS, SIDES, Joint, Rig
from kit.shapes import box, lathe, lump, tube

from . import palette as ink
from .guardian_clips import clips

DARK = ink.GRANITE * 0.45


def skeleton() -> Rig:
    joints = {
        "root": Joint(None, (0, 0, 0)),
        "hips": Joint("root", (0, 1.7, 0)),
        "spine": Joint("hips", (0, 1.95, 0)),
        "chest": Joint("spine", (0, 2.4, 0)),
        "head": Joint("chest", (0, 3.25, 0.15)),
    }
    for side, x in SIDES.items():
        joints |= {
            f"arm{side}": Joint("chest", (x, 3, 0)),
            f"forearm{side}": Joint(f"arm{side}", (x, 2.15, 0)),
            f"hand{side}": Joint(f"forearm{side}", (x, 1.3, 0)),
            f"thigh{side}": Joint("hips", (0.44 * x, 1.62, 0)),
            f"shin{side}": Joint(f"thigh{side}", (0.44 * x, 0.95, 0)),
            f"foot{side}": Joint(f"shin{side}", (0.44 * x, 0.28, 0)),
        }
    return Rig(joints, LIMBS)


def guardian() -> Model:
    random, rig = Random(11), skeleton()
    limbs = [part(random, side) for side in SIDES for part in (arm, leg)]
    mesh = join([torso(random), head(random), face(random), *limbs])
    return Model(mesh, rig, clips(rig), glow=ink.RUNE)


def hewn(random: Random, mesh: Mesh, rough: float = 0.025) -> Mesh:
    """Chipped and mottled, with moss in patches where rain would lie."""
    mesh = mesh.roughened(random, rough)
    x, y, z = mesh.centres.T
    mossy = mesh.normals[:, 1] + 0.6 * noise(x + y, z - y, 0.9, 5) > 0.62
    return mesh.painted(np.where(mossy[:, None], ink.MOSS, mesh.colours)).mottled(random, 0.13)


def block(random: Random, size: Vector, at: Vector, turn: Vector = (0, 0, 0)) -> Mesh:
    return hewn(random, box(size, ink.GRANITE, min(size) * 0.2).placed(at, turn), min(size) * 0.04)


def boulder(random: Random, size: Vector | float, at: Vector, colour: Array = DARK) -> Mesh:
    return lump(random, colour).placed(at, scale=size)


def rune(*strokes: Sequence[tuple[float, float]]) -> Mesh:
    """Glowing lines that face +Z."""
    lines = [line for stroke in strokes for line in pairwise(stroke)]
    return join(tube([(*a, 0), (*b, 0)], [0.032, 0.032], 4, ink.RUNE) for a, b in lines)


def torso(random: Random) -> Mesh:
    ribs = lathe([(0.6, 2.25), (0.92, 2.65), (0.95, 3.1), (0.55, 3.32)], 8, ink.GRANITE)
    flame = rune(
        [(0, -0.24), (0.2, -0.03), (0, 0.26), (-0.2, -0.03), (0, -0.24)], [(0, -0.08), (0, 0.05)]
    )
    chest = [
        hewn(random, ribs.placed(scale=(1, 1, 0.62)), 0.04),
        block(random, (0.72, 0.76, 0.24), (0, 2.78, 0.52)),
        flame.placed((0, 2.78, 0.65)),
        block(random, (0.9, 0.8, 0.3), (0, 2.85, -0.52)),
        flame.placed((0, 2.85, -0.68)),
    ]
    for x in SIDES.values():
        chest.append(rune([(0.4 * x, 2.92), (0.6 * x, 3.02)]).placed((0, 0, 0.545), (0, 8 * x, 0)))
        chest.append(boulder(random, (0.3, 0.13, 0.3), (0.52 * x, 3.27, -0.12), ink.MOSS))
    for x, y, z, length in [
        (-0.52, 3.14, 0.52, 0.6),
        (-0.66, 3.14, 0.44, 0.4),
        (0.5, 3.14, -0.55, 0.7),
    ]:
        vine = [(x, y, z * 0.9), (x - 0.02, y - 0.15, z * 1.06), (x + 0.03, y - length, z)]
        chest.append(tube(vine, [0.08, 0.06, 0.01], 4, ink.PINE))
    hips = [
        block(random, (1.15, 0.48, 0.78), (0, 1.72, 0)),
        block(random, (0.38, 0.62, 0.16), (0, 1.5, 0.42)),
        rune([(-0.08, 0.08), (0, -0.08), (0.08, 0.08)]).placed((0, 1.55, 0.5)),
    ]
    belly = boulder(random, (0.6, 0.45, 0.46), (0, 2.12, 0))
    return join([join(chest).bound("chest"), belly.bound("spine"), join(hips).bound("hips")])


def head(random: Random) -> Mesh:
    parts = [
        boulder(random, 0.3, (0, 3.28, 0.12)),
        block(random, (0.74, 0.56, 0.66), (0, 3.66, 0.22)),
        box((0.13, 0.24, 0.16), ink.GRANITE, 0.03).placed((0, 3.6, 0.58), (-14, 0, 0)),
        boulder(random, (0.34, 0.09, 0.3), (0.04, 3.94, 0.18), ink.MOSS),
    ]
    for x, tall in [(1, 0.3), (-1, 0.14)]:
        parts.append(
            block(random, (0.16, 0.4 + tall, 0.3), (0.41 * x, 3.7 + tall / 2, 0.16), (0, 0, -9 * x))
        )
    for x, z in [(-0.12, 0.3), (0.1, 0.36), (-0.02, 0.14)]:
        parts.append(boulder(random, 0.04, (x, 4.01, z), ink.BLOSSOM))
    return join(parts).bound("head")


def face(random: Random) -> Mesh:
    """Has `mouthOpen`, `happy`, and a `blink` that puts the eyes out."""
    jaw = [block(random, (0.68, 0.22, 0.56), (0, 3.29, 0.36))]
    parts = [
        box((0.5, 0.22, 0.3), ink.SHADOW).placed((0, 3.33, 0.3)),
        box((0.34, 0.1, 0.02), ink.RUNE).placed((0, 3.32, 0.46)),
    ]
    for x in SIDES.values():
        jaw.append(lathe([(0.06, 0), (0.02, 0.12)], 4, ink.STONE).placed((0.23 * x, 3.38, 0.59)))
        eye = box((0.15, 0.095, 0.03), ink.RUNE, 0.014).placed((0.19 * x, 3.67, 0.575))
        brow = block(random, (0.36, 0.12, 0.2), (0.19 * x, 3.79, 0.55), (0, 0, 10 * x))
        parts += [
            box((0.24, 0.17, 0.04), ink.SHADOW).placed((0.19 * x, 3.67, 0.555)),
            eye.morphed("blink", lambda p: p * (1, 0.05, 1) + (0, 3.66 * 0.95, -0.025)),
            brow.morphed("happy", lambda p: p + (0.34 - np.abs(p[..., :1])) * (0, 0.25, 0)),
        ]
    parts.append(join(jaw).morphed("mouthOpen", lambda p: p + (0, -0.17, 0.04)))
    return join(parts).bound("head")


def arm(random: Random, side: str) -> Mesh:
    x = SIDES[side]
    shoulder = boulder(random, (0.5, 0.48, 0.5), (0.1 * x, 3.1, 0), ink.GRANITE)
    upper = [hewn(random, shoulder), block(random, (0.44, 0.7, 0.46), (0, 2.55, 0))]
    zigzag = rune([(-0.07, 0.2), (0.08, 0.07), (-0.08, -0.07), (0.07, -0.2)])
    lower = [
        boulder(random, 0.26, (0, 2.15, 0)),
        block(random, (0.58, 0.74, 0.6), (0, 1.72, 0)),
        zigzag.placed((0, 1.72, 0.305)),
        zigzag.placed((0.295 * x, 1.72, 0), (0, 90, 0)),
    ]
    hand = [
        boulder(random, 0.2, (0, 1.3, 0)),
        block(random, (0.52, 0.36, 0.44), (0, 1.1, 0)),
        block(random, (0.17, 0.3, 0.18), (-0.3 * x, 1.05, 0.12), (0, 0, -20 * x)),
        *(block(random, (0.16, 0.26, 0.3), (at, 0.87, 0.05)) for at in (-0.175, 0, 0.175)),
    ]
    bones = {"arm": upper, "forearm": lower, "hand": hand}
    return join(join(parts).bound(bone + side) for bone, parts in bones.items()).placed((x, 0, 0))


def leg(random: Random, side: str) -> Mesh:
    shin = [
        boulder(random, 0.27, (0, 0.95, 0)),
        block(random, (0.58, 0.6, 0.58), (0, 0.6, 0)),
        block(random, (0.38, 0.34, 0.18), (0, 0.92, 0.28)),
        rune([(-0.12, -0.08), (0, 0.08), (0.12, -0.08)]).placed((0, 0.56, 0.295)),
    ]
    foot = [
        block(random, (0.62, 0.32, 0.72), (0, 0.16, 0.08)),
        *(block(random, (0.19, 0.2, 0.24), (at, 0.1, 0.48)) for at in (-0.2, 0, 0.2)),
    ]
    bones = {"thigh": [block(random, (0.5, 0.66, 0.54), (0, 1.32, 0))], "shin": shin, "foot": foot}
    mesh = join(join(parts).bound(bone + side) for bone, parts in bones.items())
    return mesh.placed((0.44 * SIDES[side], 0, 0))
