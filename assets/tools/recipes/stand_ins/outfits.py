"""Six sets of clothes. Each has its own colour, which tells its wearer apart in a wide shot."""

import numpy as np

from kit.maths import Array
from kit.mesh import rgb
from kit.surface import Surface, column, grid, merge, spline, strand

from .limbs import arm, leg
from .person import Build
from .trunk import Trunk, as_pelvis, worn

CREAM, RUBBER, BRASS = rgb("#efe6d4"), rgb("#2e2927"), rgb("#d2a955")


def neckband(colour: Array, top: float, radius: float = 0.053) -> Surface:
    levels = [(1.396, 0.014), (1.406, 0.014), (top - 0.005, 0.003), (top, 0), (top - 0.002, -0.014)]
    return column([(y, radius + more, radius + more, 0, -0.008) for y, more in levels], colour, 16)


def collar(colour: Array, gap: float, radius: float = 0.05) -> Surface:
    """Stands round the neck and folds down to two points, `gap` degrees to each side."""
    shares = np.linspace(-1, 1, 19)
    tips = abs(shares) ** 5
    rows = []
    # From under the fold to the inside: a step out, a height, the points' drop, and their spread.
    for out, y, dip, spread in [
        (0.022, 1.395, 0.012, 24),
        (0.03, 1.416, 0.03, 22),
        (0.009, 1.438, 0.022, 2),
        (0.003, 1.441, 0.024, 0),
        (-0.004, 1.41, 0.01, 0),
    ]:
        angles, size = np.radians(180 + shares * (180 - gap - spread)), radius + out
        rows.append(
            np.stack([size * np.sin(angles), y - dip * tips, size * np.cos(angles) - 0.007], 1)
        )
    return grid(rows, np.outer([0.6, 1, 1, 1, 0.6], colour), closed=False)


def jacket(build: Build, skin: Array) -> Surface:
    trunk, cloth, denim = Trunk(build), rgb("#c05a32"), rgb("#34465f")
    pocket = trunk.patch([(1.2, 0.068, 0.12), (1.26, 0.068, 0.12)], cloth * 0.8, 0.017)
    pieces = [
        trunk.seat(denim),
        trunk.top(CREAM, 0.92, CREAM, 0.005),
        neckband(CREAM, 1.426, 0.048),
    ]
    pieces += [trunk.coat(cloth, [(0.9, 0.04), (1.3, 0.032), (1.4, 0.042)]), pocket.paired()]
    pieces += [collar(cloth * 0.8, 40, 0.064), trunk.buttons(-27, [1.06, 1.14, 1.22], BRASS, 0.013)]
    limbs = [arm(build, skin, cloth, cloth * 0.8), leg(build, denim, rgb("#6b452c"), RUBBER)]
    return merge([worn(pieces), merge(limbs).paired()])


def roll_neck(build: Build, skin: Array) -> Surface:
    trunk, wool, slacks = Trunk(build), rgb("#e0a72e"), rgb("#3f3a45")
    pieces = [trunk.seat(slacks), trunk.top(wool, 0.91, wool * 0.78), neckband(wool * 0.85, 1.445)]
    limbs = [arm(build, skin, wool, wool * 0.78), leg(build, slacks, rgb("#512e22"), RUBBER)]
    return merge([worn(pieces), merge(limbs).paired()])


def hoodie(build: Build, skin: Array) -> Surface:
    trunk, cloth, jeans = Trunk(build), rgb("#2f9189"), rgb("#2d3140")
    half = [
        (-0.012, 1.376, 0.07),
        (0.048, 1.4, 0.046),
        (0.078, 1.416, -0.015),
        (0.058, 1.418, -0.075),
    ]
    path = spline([*half, (0, 1.405, -0.1), *np.multiply(half[::-1], (-1, 1, 1))], 21)
    radii = spline([[0.006], [0.021], [0.03], [0.042], [0.03], [0.021], [0.006]], 21)
    pouch = [(0.95, -0.085, 0.085), (1, -0.085, 0.085), (1.08, -0.055, 0.055)]
    cord = strand(trunk.at(13, np.linspace(1.25, 1.38, 6), 0.005), 0.0035, CREAM, 5)
    pieces = [trunk.seat(jeans), trunk.top(cloth, 0.89, cloth * 0.75), cord.paired()]
    pieces += [strand(path, radii, cloth * 0.85, 10, (0, 1, 0))]
    pieces += [trunk.patch(pouch, cloth * 0.85, 0.014)]
    limbs = [arm(build, skin, cloth, cloth * 0.75), leg(build, jeans, rgb("#d9503f"), CREAM)]
    return merge([worn(pieces), merge(limbs).paired()])


def waistcoat(build: Build, skin: Array) -> Surface:
    trunk, cloth, shirt, slacks = Trunk(build), rgb("#7b3660"), rgb("#e6e6ea"), rgb("#8d7c64")
    pieces = [trunk.seat(slacks), trunk.top(shirt, 0.95, shirt, 0.003), collar(shirt, 9)]
    pieces += [trunk.coat(cloth, [(0.92, 0.025), (0.99, 0), (1.17, 0), (1.39, 0.072)], 0.008)]
    pieces += [trunk.buttons(0, [1.01, 1.08, 1.15], BRASS, 0.013)]
    pieces += [trunk.buttons(0, [1.26, 1.33], shirt * 0.6, 0)]
    limbs = [
        arm(build, skin, shirt, shirt * 0.88, 0.99),
        leg(build, slacks, rgb("#40261c"), RUBBER, 0.01),
    ]
    return merge([worn(pieces), merge(limbs).paired()])


def blazer(build: Build, skin: Array) -> Surface:
    trunk, cloth, shirt, slacks = Trunk(build), rgb("#35558f"), rgb("#cfe0ee"), rgb("#686c74")
    lapel = trunk.patch(
        [(1.08, 0.002, 0.008), (1.31, 0.036, 0.092), (1.325, 0.038, 0.072), (1.405, 0.048, 0.072)],
        cloth * 0.75,
        0.018,
    )
    flap = trunk.patch([(0.96, 0.07, 0.135), (0.985, 0.07, 0.135)], cloth * 0.75, 0.024)
    pieces = [trunk.seat(slacks), trunk.top(shirt, 0.95, shirt, 0.003), collar(shirt, 12)]
    pieces += [trunk.coat(cloth, [(0.85, 0.035), (0.99, 0), (1.08, 0.002), (1.4, 0.05)])]
    pieces += [merge([lapel, flap]).paired(), trunk.buttons(-3, [1, 1.06], BRASS, 0.018)]
    limbs = [arm(build, skin, cloth, shirt), leg(build, slacks, rgb("#2c2422"), RUBBER)]
    return merge([worn(pieces), merge(limbs).paired()])


def dungarees(build: Build, skin: Array) -> Surface:
    trunk, cloth = Trunk(build), rgb("#557a3e")
    bib = [(1.05, 0.135), (1.14, 0.105), (1.26, 0.1)]
    waist = [(0.88, -0.002), (0.93, 0.004), (0.99, 0.009), (1.06, 0.009), (1.06, -0.004)]
    pieces = [
        trunk.seat(cloth),
        trunk.top(CREAM, 1, CREAM, 0),
        neckband(rgb("#c8473c"), 1.426, 0.048),
    ]
    pieces += [as_pelvis(trunk.band([(y, ease, cloth) for y, ease in waist]))]
    pieces += [trunk.patch([(y, -x, x) for y, x in bib], cloth, 0.007)]
    pieces += [trunk.patch([(1.13, -0.045, 0.045), (1.21, -0.045, 0.045)], cloth * 0.78, 0.012)]
    pieces += [trunk.strap(0.082, 1.235, 1.05, cloth * 0.85).paired()]
    pieces += [trunk.buttons(27, [1.25], BRASS, 0.012).paired()]
    limbs = [
        arm(build, skin, CREAM, rgb("#c8473c"), 1.15),
        leg(build, cloth, rgb("#a8743c"), RUBBER, 0.008),
    ]
    return merge([worn(pieces), merge(limbs).paired()])
