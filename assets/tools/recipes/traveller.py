"""The traveller: a red cloak, a crooked hat, a pack, and a torch in the right hand."""

from functools import partial

import numpy as np

from kit.glb import Model
from kit.maths import Array, ramp
from kit.mesh import Mesh, join
from kit.rig import SIDES, Joint, humanoid
from kit.shapes import ball, box, lathe, loft, ring, sheet, tube

from . import palette as ink
from .traveller_clips import clips

EYES = {f"eye{side}": Joint("head", (0.062 * x, 1.462, 0.128)) for side, x in SIDES.items()}
MOUTHS = {
    "aa": (0.95, 4.4),
    "ih": (1.15, 2.2),
    "ou": (0.5, 2.8),
    "ee": (1.35, 1.8),
    "oh": (0.7, 3.8),
    "mouthOpen": (0.85, 3.6),
    "surprised": (0.6, 2.6),
}
"""How much each shape multiplies the mouth's width and height."""
RIG = humanoid(
    {
        "cloak": Joint("chest", (0, 1.05, -0.12)),
        "hem": Joint("cloak", (0, 0.72, -0.2)),
        "hatTip": Joint("head", (0, 1.78, -0.03)),
        # No mesh follows this joint: timelines hang the flame on it.
        "torchTip": Joint("handR", (-0.21, 0.68, 0.5)),
    }
    | EYES
)
FACE = 0.15
"""The Z of the flat front of the head."""


def traveller() -> Model:
    limbs = [part for side in SIDES for part in (arm(side), leg(side))]
    # It points along +Z from the hanging fist, and so up from a level forearm.
    held = torch().mesh.placed((-0.21, 0.68, 0), (90, 0, 0)).bound("handR")
    mesh = join([torso(), head(), face(), hat(), cloak(), pack(), held, *limbs])
    return Model(mesh, RIG, clips(RIG))


def torso() -> Mesh:
    tunic = [(0.225, 0.6), (0.19, 0.76), (0.16, 0.88), (0.18, 1.05), (0.18, 1.19), (0.07, 1.28)]
    parts = [
        lathe(tunic, 8, ink.TUNIC),
        lathe([(0.236, 0.585), (0.226, 0.63)], 8, ink.CANVAS),
        lathe([(0.182, 0.83), (0.174, 0.89)], 8, ink.LEATHER),
        box((0.07, 0.075, 0.03), ink.BRASS).placed((0, 0.86, 0.168)),
        box((0.08, 0.11, 0.09), ink.LEATHER, 0.015).placed((0.14, 0.79, 0.14), (0, 40, 0)),
    ]
    mesh = join(parts).placed(scale=(1, 1, 0.85)).bound("chest", (1.03, "spine"), (0.9, "hips"))
    # The skirt goes with the thighs, or the knees would come through it.
    x, y, _ = mesh.corners.transpose(2, 0, 1)
    for side, sign in SIDES.items():
        mesh = mesh.pulled(f"thigh{side}", 0.75 * ramp(y, 0.76, 0.62) * (x * sign > 0))
    return mesh


def arm(side: str) -> Mesh:
    sleeve = lathe([(0.058, 0.8), (0.052, 0.95), (0.06, 1.1), (0.05, 1.2)], 6, ink.TUNIC)
    cuff = lathe([(0.045, 0.73), (0.068, 0.82)], 6, ink.LEATHER)
    fist = ball(0.058, ink.SKIN).placed((0, 0.68, 0), scale=(0.9, 1.15, 1))
    thumb = ball(0.024, ink.SKIN, 4, 3).placed((-0.025 * SIDES[side], 0.7, 0.05))
    parts = [
        join([sleeve, cuff]).bound(f"arm{side}", (0.95, f"forearm{side}")),
        join([fist, thumb]).bound(f"hand{side}"),
    ]
    return join(parts).placed((RIG.rest(f"arm{side}")[0], 0, 0))


def leg(side: str) -> Mesh:
    trousers = lathe([(0.055, 0.28), (0.068, 0.42), (0.078, 0.55), (0.075, 0.76)], 6, ink.TROUSERS)
    boot = lathe([(0.055, 0.06), (0.06, 0.25), (0.078, 0.255), (0.082, 0.32)], 6, ink.LEATHER)
    foot = tube(
        [(0, 0.06, -0.06), (0, 0.06, 0.05), (0, 0.04, 0.16)], [0.06, 0.068, 0.045], 6, ink.LEATHER
    )
    sole = box((0.115, 0.022, 0.225), ink.CHARCOAL).placed((0, 0.011, 0.048))
    parts = [
        join([trousers, boot]).bound(f"thigh{side}", (0.42, f"shin{side}")),
        join([foot, sole]).bound(f"foot{side}"),
    ]
    return join(parts).placed((RIG.rest(f"thigh{side}")[0], 0, 0))


def head() -> Mesh:
    half = np.array([(0.105, 0, FACE), (0.165, 0, 0.06), (0.165, 0, -0.07), (0.09, 0, -0.15)])
    outline = np.vstack([half, half[::-1] * (-1, 1, 1)])
    levels = [(0.6, 1.29), (1, 1.35), (1, 1.54), (0.8, 1.6)]
    parts = [
        loft([outline * size + (0, height, 0) for size, height in levels], ink.SKIN),
        ball(0.19, ink.HAIR, 8).placed((0, 1.47, -0.06), scale=(1.02, 0.95, 0.85)),
        ball(0.028, ink.CHEEK, 4, 2).placed((0, 1.425, FACE + 0.004), scale=(1, 1, 1.4)),
    ]
    for x in SIDES.values():
        parts.append(ball(0.035, ink.SKIN, 4, 3).placed((0.17 * x, 1.44, 0.03)))
        parts.append(
            tube([(0.14 * x, 1.58, 0.1), (0.155 * x, 1.44, 0.1)], [0.05, 0.005], 4, ink.HAIR)
        )
    for lock in (-0.06, 0.01, 0.07):
        parts.append(
            tube([(lock, 1.6, 0.13), (lock + 0.025, 1.53, 0.16)], [0.055, 0.004], 4, ink.HAIR)
        )
    return join(parts).bound("head")


def face() -> Mesh:
    """Eyes that turn, and morph targets for blinking, speech and four moods."""

    def spot(
        x: float, y: float, width: float, height: float, colour: Array, out: float = 0
    ) -> Mesh:
        return ball(1, colour, 10, 4).placed((x, y, FACE + out), scale=(width, height, 0.006))

    def stretched(level: float, by: tuple[float, float], points: Array) -> Array:
        return (points - (0, level, 0)) * (*by, 1) + (0, level, 0)

    def shut(points: Array) -> Array:
        return stretched(1.45, (1, 0.14), points) - (0, 0, 0.009)

    def bent(by: float, width: float, points: Array) -> Array:
        return points * (width, 1, 1) + by * (points[..., :1] ** 2 * 20 - 0.004) * (0, 1, 0)

    parts, pupils = [], []
    for side, x in SIDES.items():
        white = ball(0.037, ink.WHITE, 10, 6).placed(EYES[f"eye{side}"].at, scale=(1, 1.1, 0.9))
        pupil = spot(0.062 * x, 1.462, 0.017, 0.022, ink.INK, 0.01)
        glint = spot(0.062 * x + 0.005, 1.47, 0.005, 0.006, ink.WHITE, 0.014)
        brow = box((0.052, 0.011, 0.008), ink.HAIR).placed((0.062 * x, 1.512, FACE), (0, 0, -3 * x))
        pupils += [
            pupil.morphed("blink", shut).bound(f"eye{side}"),
            glint.morphed("blink", lambda p: p - (0, 0, 0.03)).bound(f"eye{side}"),
        ]
        parts += [
            white.morphed("blink", lambda p: p - (0, 0, 0.016)),
            expressive(brow),
            spot(0.078 * x, 1.405, 0.024, 0.015, ink.CHEEK, -0.002),
        ]
    mouth = spot(0, 1.376, 0.03, 0.006, ink.LINING)
    for name, size in MOUTHS.items():
        mouth = mouth.morphed(name, partial(stretched, 1.378, size))
    for name, curve, width in [("happy", 1, 1.3), ("sad", -0.8, 1), ("angry", -0.4, 0.8)]:
        mouth = mouth.morphed(name, partial(bent, curve, width))
    return join([join([*parts, mouth]).bound("head"), *pupils])


def expressive(brow: Mesh) -> Mesh:
    """Each mood lifts an eyebrow, and tilts its inner end up or down."""

    def moved(lift: float, tilt: float, points: Array) -> Array:
        return points + (lift + tilt * (0.065 - np.abs(points[..., :1]))) * (0, 1, 0)

    moods = {
        "happy": (0.01, 0),
        "sad": (0.002, 0.4),
        "angry": (-0.008, -0.4),
        "surprised": (0.022, 0.1),
    }
    for name, (lift, tilt) in moods.items():
        brow = brow.morphed(name, partial(moved, lift, tilt))
    return brow


def hat() -> Mesh:
    crown = [(0, 0, 0), (0, 0.13, 0), (0, 0.25, -0.02), (0.02, 0.33, -0.1), (0.04, 0.31, -0.21)]
    parts = [
        lathe([(0.17, 0), (0.33, -0.025), (0.33, -0.01), (0.17, 0.035)], 10, ink.FELT),
        tube(crown, [0.185, 0.135, 0.08, 0.045, 0.004], 8, ink.FELT),
        lathe([(0.187, 0.025), (0.168, 0.08)], 8, ink.SCARF),
        tube(
            [(-0.17, 0.05, 0.03), (-0.22, 0.18, -0.05), (-0.22, 0.28, -0.19)],
            [0.008, 0.035, 0.002],
            4,
            ink.WHITE,
        ),
    ]
    return join(parts).placed((0, 1.585, -0.01), (-13, 0, 4)).bound("hatTip", (1.8, "head"))


def cloak() -> Mesh:
    def row(radius: float, height: float, opening: float, pleat: float) -> Array:
        angles = np.radians(np.linspace(opening, 360 - opening, 13))
        fold = pleat * (-1) ** np.arange(13)
        reach = radius + fold
        return np.stack(
            [reach * np.sin(angles), height - fold, 0.85 * reach * np.cos(angles) - 0.02], 1
        )

    rows = [
        row(0.39, 0.4, 88, 0.03),
        row(0.32, 0.72, 96, 0.02),
        row(0.25, 1, 110, 0.008),
        row(0.2, 1.2, 100, 0),
    ]
    skirt = sheet(rows, ink.CLOAK).lined(ink.LINING)
    cape = sheet(
        [row(0.32, 1.07, 26, 0.012), row(0.27, 1.22, 14, 0), row(0.1, 1.3, 8, 0)], ink.CLOAK
    )
    cape = cape.lined(ink.LINING).bound("chest")
    for side, sign in SIDES.items():
        cape = cape.pulled(f"arm{side}", 0.6 * ramp(cape.corners[..., 0] * sign, 0.16, 0.3))
    collar = loft(
        [ring(r, y, 8) for r, y in [(0.11, 1.22), (0.165, 1.27), (0.14, 1.32)]], ink.SCARF
    )
    tail = box((0.08, 0.24, 0.025), ink.SCARF).placed((0.06, 1.14, 0.18), (-10, 12, 8))
    return join(
        [
            skirt.bound("chest", (1.02, "cloak"), (0.68, "hem"), blend=0.12),
            cape,
            join([collar, tail]).bound("chest"),
        ]
    )


def pack() -> Mesh:
    parts = [
        box((0.32, 0.34, 0.2), ink.LEATHER, 0.04).placed((0, 1.03, -0.33)),
        box((0.2, 0.14, 0.06), ink.WOOD, 0.015).placed((0, 0.98, -0.44)),
        box((0.04, 0.04, 0.02), ink.BRASS).placed((0, 1.02, -0.472)),
        lathe([(0.085, -0.24), (0.085, 0.24)], 7, ink.CANVAS).placed((0, 1.27, -0.33), (0, 0, 90)),
    ]
    strap = lathe([(0.092, -0.017), (0.092, 0.017)], 7, ink.WOOD)
    parts += [strap.placed((0.12 * x, 1.27, -0.33), (0, 0, 90)) for x in SIDES.values()]
    return join(parts).bound("chest")


def torch() -> Model:
    """Upright, with its grip at the origin and its flame 0.5 m up."""
    parts = [
        lathe([(0.014, -0.14), (0.024, 0.4)], 5, ink.WOOD),
        lathe([(0.026, 0.35), (0.052, 0.42), (0.054, 0.45)], 6, ink.BRASS),
        lathe([(0.045, 0.45), (0.03, 0.5)], 6, ink.CHARCOAL),
    ]
    return Model(join(parts))
