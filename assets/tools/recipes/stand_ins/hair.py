"""Six heads of hair, and spectacles. Places are degrees to the left and degrees up."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from kit.maths import Array, Random, Vector, ramp, unit
from kit.sculpt import normals
from kit.surface import Surface, circle, globe, grid, merge, spline, strand

from .skull import EYE_X, Skull

HAIRLINE = [(0, 40), (28, 39), (48, 32), (62, 14), (72, -8), (79, -8), (84, 8), (100, 8)]
HAIRLINE += [(114, -18), (140, -38), (180, -42)]


def cap(
    skull: Skull,
    colour: Array,
    depth: float,
    edge: Sequence[tuple[int, int]] = HAIRLINE,
    ribs: float = 0,
) -> Surface:
    """Covers the scalp down to `edge`, where it rolls in to the skin."""
    turns = np.degrees(circle(56 if ribs else 40)) - 180
    lowest = np.interp(abs(turns), *np.transpose(edge))
    shares = np.array([0, 0.005, 0.05, 0.18, 0.36, 0.56, 0.78, 1])[:, None]
    swell = np.interp(shares, [0, 0.005, 0.05, 0.3], [-0.2, 0.2, 0.6, 1])
    grooves = np.arange(len(turns)) % 2 * ribs * (1 - shares**2)
    rises = lowest + (90 - lowest) * shares
    mesh = grid(skull.around(turns, rises, depth * swell * (1 - grooves)), colour)
    return mesh.tinted(colour * 0.3, grooves.ravel())


def lock(
    skull: Skull, knots: Sequence[Vector], width: float, shade: float, flat: float = 0.5
) -> Surface:
    """A tuft from its root to its tip, through places with their heights off the scalp."""
    path = spline(skull.around(*np.array(knots).T), 9)
    radii = width * np.array([0.1, 0.7, 0.95, 1, 1, 0.92, 0.76, 0.48, 0])
    colours = np.outer(np.linspace(0.8, 1.15, 9) * shade, skull.looks.hair)
    return strand(path, radii, colours, 6, normals(skull.bone, path), flat)


def nape(skull: Skull, random: Random, lift: float) -> list[Surface]:
    """Tufts that fall from the crown, so that the back holds up in a shot over the shoulder."""
    tufts = []
    for turn in range(108, 253, 18):
        end = np.interp(abs(turn - 180), [20, 72], [-40, -4])
        knots = [
            (180 + (turn - 180) * 0.7, 66, 0.004),
            (turn, 38, lift),
            (turn, 10 + end / 3, lift),
        ]
        tufts.append(
            lock(skull, [*knots, (turn, end, 0.004)], 0.025, random.uniform(0.85, 1.1), 0.4)
        )
    return tufts


def parted(skull: Skull) -> Surface:
    """Short, with a fringe swept from a parting on the left."""
    random = Random(1)
    sweeps = [
        [(34, 44, 0.004), (10, 44, 0.018), (-24, 35, 0.014), (-52, 18, 0.006)],
        [(38, 48, 0.004), (8, 56, 0.026), (-36, 45, 0.022), (-68, 20, 0.008)],
        [(52, 56, 0.004), (5, 71, 0.026), (-56, 53, 0.022), (-80, 20, 0.008)],
        [(80, 62, 0.004), (0, 87, 0.024), (-82, 56, 0.02), (-94, 18, 0.008)],
        [(118, 62, 0.004), (190, 78, 0.02), (-110, 52, 0.018), (-108, 14, 0.008)],
        [(34, 48, 0.004), (50, 40, 0.014), (64, 26, 0.012), (74, 2, 0.004)],
        [(52, 60, 0.004), (70, 48, 0.015), (82, 32, 0.014), (90, 10, 0.006)],
        [(84, 68, 0.004), (94, 52, 0.015), (100, 32, 0.014), (106, 8, 0.006)],
    ]
    tufts = [lock(skull, knots, 0.026, random.uniform(0.9, 1.2)) for knots in sweeps]
    return merge([cap(skull, skull.looks.hair * 0.75, 0.011), *tufts, *nape(skull, random, 0.012)])


def curls(skull: Skull) -> Surface:
    random, colour = Random(2), skull.looks.hair
    parts = [cap(skull, colour * 0.8, 0.024)]
    for index in range(92):
        # The golden angle spreads them evenly.
        turn, rise = index * 137.508 % 360 - 180, np.degrees(np.arcsin(1 - (index + 0.5) / 58))
        clear = rise - np.interp(abs(turn), *np.transpose(HAIRLINE))
        if clear > 5 and (rise > 15 or abs(turn) > 105):
            size = (0.02 + 0.011 * ramp(clear, 5, 25)) * random.uniform(0.92, 1.1)
            at = skull.around(turn, rise, 0.012 + 0.014 * ramp(clear, 5, 35))
            ball = globe(size, colour * random.uniform(0.9, 1.3), 8, 5)
            ball = ball.placed(at, (90 - rise, turn, 0))
            # Shaded partly as one mass, or they would look like grapes.
            parts.append(replace(ball, normals=unit(ball.normals + 0.9 * unit(ball.points))))
    return merge(parts)


def bob(skull: Skull) -> Surface:
    random, colour = Random(3), skull.looks.hair
    parts = [cap(skull, colour * 0.75, 0.012)]
    for turn in np.linspace(66, 294, 15):
        side = skull.around(turn, 2, 0.014)
        knots = [*skull.around(turn, [86, 58, 30], [0.006, 0.013, 0.015]), side]
        knots += [side * (1.02, 1, 1.02) - (0, 0.05, 0), side * (0.86, 1, 0.9) - (0, 0.098, 0)]
        path = spline(knots, 12)
        radii = 0.027 * np.array([0.1, 0.45, 0.7, 0.9, 1, 1, 1, 1, 1, 0.95, 0.75, 0])
        outward = unit(path * np.where(path[:, 1:2] < 0, (1, 0, 1), 1))
        parts.append(strand(path, radii, colour * random.uniform(0.9, 1.3), 6, outward, 0.45))
    for turn, end in [(-50, 14), (-31, 22), (-12, 24), (8, 25), (29, 23), (50, 14)]:
        knots = [
            (turn, 86, 0.006),
            (turn, 62, 0.016),
            (turn, 42, 0.015),
            (turn * 1.1 - 4, end, 0.006),
        ]
        parts.append(lock(skull, knots, 0.026, random.uniform(0.9, 1.3), 0.35))
    return merge(parts)


def topknot(skull: Skull) -> Surface:
    random, colour = Random(4), skull.looks.hair
    parts = [cap(skull, colour * 0.8, 0.009)]
    knot = skull.around(180, 62, 0.04)
    for turn in [-160, -138, -116, 116, 138, 160, 180]:
        root = skull.around(turn, np.interp(abs(turn), *np.transpose(HAIRLINE)) + 2)
        x, y, z = unit(unit(root) + np.outer(np.linspace(0, 1, 4), unit(knot) - unit(root))).T
        places = [
            np.degrees(np.arctan2(x, z)),
            np.degrees(np.arcsin(y)),
            [0.002, 0.011, 0.01, 0.008],
        ]
        parts.append(
            lock(skull, np.transpose(places).tolist(), 0.025, random.uniform(0.9, 1.2), 0.4)
        )
    # Two sweeps from a middle parting hide the hairline, which would look like a swimming cap's.
    sweeps = [
        [(0, 42, 0.003), (24, 41, 0.012), (54, 27, 0.012), (80, 14, 0.011), (112, 14, 0.008)],
        [(0, 54, 0.005), (32, 53, 0.014), (64, 40, 0.013), (98, 32, 0.012), (135, 38, 0.008)],
        [(0, 69, 0.005), (46, 66, 0.014), (84, 56, 0.013), (120, 52, 0.012), (155, 56, 0.008)],
    ]
    parts += [lock(skull, knots, 0.022, random.uniform(1, 1.2), 0.45).paired() for knots in sweeps]
    for turn in range(0, 180, 45):
        coil = globe((0.046, 0.04, 0.033), colour * random.uniform(0.95, 1.2), 10, 6)
        parts.append(coil.placed(turn=(0, turn, 0)).placed(knot, (-28, 0, 0)))
    return merge(parts)


def swept(skull: Skull) -> Surface:
    """Combed up and back."""
    random = Random(5)
    parts = [cap(skull, skull.looks.hair * 0.75, 0.009), *nape(skull, random, 0.01)]
    for turn, lift in [(-40, 0.018), (-21, 0.026), (-2, 0.03), (18, 0.026), (38, 0.018)]:
        way = np.sign(turn)
        knots = [(turn, 37 - abs(turn) / 8, -0.004), (turn * 1.2 - 8, 52 - abs(turn) / 6, lift)]
        knots += [(way * 80, 86 - abs(turn) * 0.7, lift * 0.8), (180 - turn, 52, 0.012)]
        parts.append(lock(skull, knots, 0.027, random.uniform(0.9, 1.15), 0.6))
    for way in (-1, 1):
        for turn, rise in [(52, 30), (64, 14)]:
            knots = [(way * turn, rise, 0), (way * 80, rise + 8, 0.011)]
            knots += [(way * 108, rise + 6, 0.013), (way * 138, rise - 4, 0.012)]
            parts.append(lock(skull, knots, 0.021, random.uniform(0.85, 1.1), 0.45))
    return merge(parts)


def beanie(skull: Skull, wool: Array) -> Surface:
    random = Random(6)
    turns = np.linspace(-180, 180, 57)[:-1]
    edge = 19 + 19 * np.cos(np.radians(turns))
    band = [(0, 0.004), (-0.5, 0.017), (2, 0.022), (12, 0.023), (14.5, 0.019), (14, 0.01)]
    ribs = np.arange(len(turns)) % 2
    brim = grid([skull.around(turns, edge + up, lift - 0.002 * ribs) for up, lift in band], wool)
    crown = cap(skull, wool, 0.02, [(0, 42), (90, 23), (180, 4)], 0.12)
    parts = [crown, brim.tinted(wool * 0.7, np.tile(ribs, len(band)))]
    for turn in [*range(60, 301, 20), -42, -27, -12, 3, 18, 33, 47]:
        top = 27 + 19 * np.cos(np.radians(turn))
        away = abs((turn + 180) % 360 - 180)
        end = np.interp(away, [30, 60, 80, 100, 120, 180], [26, 4, -6, 2, -32, -44])
        knots = [
            (turn, top, 0),
            (turn, (top + end) / 2, 0.006),
            (turn - 14 * (away < 50), end, 0.006),
        ]
        parts.append(lock(skull, knots, 0.022, random.uniform(0.85, 1.15), 0.4))
    return merge([*parts, cap(skull, skull.looks.hair * 0.75, 0.006)])


def spectacles(skull: Skull, colour: Array) -> Surface:
    """Rims with no glass, low enough to leave the brows in sight."""
    angles = np.linspace(0, 2 * np.pi, 23)
    x, y = EYE_X + 0.002 + 0.031 * np.cos(angles), -0.003 + 0.0245 * np.sin(angles)
    z = skull.front(EYE_X, 0, 0.012)[2] - 0.24 * (x - EYE_X)
    rim = np.stack([x, y, z], axis=1)
    bridge = [(0, 0.005, z[11] + 0.002), (0.008, 0.004, z[11] + 0.001), rim[10]]
    arm = spline([rim[1], *skull.around([56, 76, 98], [2, 3, 3], 0.007)], 7)
    wires = [strand(rim, 0.0019, colour, 5), strand(bridge, 0.0019, colour, 5)]
    return merge([*wires, strand(arm, 0.0019, colour, 5, (0, 1, 0))]).paired()
