"""The left eye: lids that close over it, an iris that turns with its joint, and a brow."""

from dataclasses import replace

import numpy as np

from kit.maths import Array, ramp, unit
from kit.mesh import rgb
from kit.surface import Surface, circle, grid, merge, spline, strand

from .expressions import Expression
from .skull import EYE_RADIUS, EYE_X, Skull

SPOKES = 24
ANGLES = -circle(SPOKES)
HALF_WIDTH = 0.0215
LASH, WHITE, PUPIL = rgb("#22140f"), rgb("#f6f1ea"), rgb("#0c0909")


def opening(skull: Skull, face: Expression) -> tuple[Array, Array]:
    """The X and Y of the lids' edge, clockwise from the outer corner."""
    across, arc, looks = np.cos(ANGLES), abs(np.sin(ANGLES)), skull.looks
    top, bottom = 0.012 * looks.eyes * arc * (1 - 0.12 * across), -0.0106 * looks.eyes * arc**1.1
    closed = 0.6 * bottom
    upper = top + (closed - 0.0005 - top) * (face.shut - face.glare * across * 0.8)
    lower = bottom + (top - bottom) * face.squint + (closed - bottom) * max(face.shut, 0)
    y = np.where(np.sin(ANGLES) > 1e-6, upper, lower)
    return EYE_X + HALF_WIDTH * across, y + looks.slant * HALF_WIDTH * across


def on_ball(skull: Skull, x: Array, y: Array, lift: float = 0) -> Array:
    middle = skull.eye
    depth = (EYE_RADIUS + lift) ** 2 - (x - middle[0]) ** 2 - (y - middle[1]) ** 2
    return np.stack([x, y, middle[2] + np.sqrt(np.maximum(depth, 0))], axis=-1)


def lids(skull: Skull, face: Expression) -> Surface:
    """Rings from the eyeball outward. The last is the edge of a hole in the face."""
    x, y = opening(skull, face)
    far_x, far_y = EYE_X + 0.029 * np.cos(ANGLES), 0.002 + 0.0225 * np.sin(ANGLES)
    shares = np.array([0, 0.12, 0.4, 0.7, 1])[:, None]
    rings = skull.front(x + (far_x - x) * shares, y + (far_y - y) * shares)
    rows = np.concatenate([on_ball(skull, x, y, -0.0005)[None], rings])
    shade = np.array([(0.5, 0.36, 0.33), (0.6, 0.48, 0.45), (0.86, 0.8, 0.78), (0.94, 0.9, 0.9)])
    colours = skull.complexion(rows) * np.vstack([shade, np.ones((2, 3))])[:, None]
    normals = skull.normals(np.concatenate([rings[:1], rings])).reshape(-1, 3)
    return replace(grid(rows, WHITE), normals=normals, colours=colours.reshape(-1, 3))


def lashes(skull: Skull, face: Expression) -> Surface:
    x, y = (np.append(edge, edge[0])[SPOKES // 2 :] for edge in opening(skull, face))
    x, y = np.append(x, x[-1] + 0.002), np.append(y, y[-1] - 0.0008)
    radii = spline([[0.0002], [0.0013], [0.0017], [0.0019], [0.0017], [0.0001]], len(x))
    return strand(skull.front(x, y + 0.0004, 0.0002), radii, LASH, 4)


def brow(skull: Skull, face: Expression) -> Surface:
    inner, middle, outer = face.brows
    knots = [(0.017 - face.knit, 0.029 + inner), (0.045, 0.0345 + middle), (0.072, 0.027 + outer)]
    along = np.array([0, 1, 3, 6, 9, 12, 15, 18, 20, 21])
    x, y = spline(knots, 22)[along].T
    radii = np.interp(along, [0, 1, 3, 12, 20, 21], [0, 0.0034, 0.0046, 0.0042, 0.0018, 0])
    path = skull.front(x, y, 0.001)
    # Pale hair would lose its brows in the skin, and brows do most of the acting.
    colour = skull.looks.hair * min(0.7, 0.09 / skull.looks.hair.mean())
    return strand(path, radii * skull.looks.brows, colour, 6, skull.normals(path), 0.55)


def eyeball(skull: Skull) -> Surface:
    def disc(radii: list[float], colours: Array, lift: float, x: float, y: float) -> Surface:
        angles, sizes = -circle(16 if radii[-1] > 0.005 else 8), np.array(radii)[:, None]
        rows = on_ball(skull, x + sizes * np.cos(angles), y + sizes * np.sin(angles), lift)
        cap = grid(rows, colours)
        # Flatter than the ball, so that the whites stay bright in their corners.
        return replace(cap, normals=unit(unit(cap.points - skull.eye) + (0, 0.2, 1)))

    tone = skull.looks.iris
    white = disc([0, 0.008, 0.015, 0.02, 0.0245], WHITE, -0.0003, EYE_X, 0.001)
    white = white.tinted(WHITE * 0.6, ramp(white.points[:, 1], 0.002, 0.016))
    colours = np.array([PUPIL, PUPIL, tone * 1.3, tone, tone * 0.25])
    iris = disc([0, 0.0059, 0.0065, 0.0102, 0.0118], colours, 0.0002, EYE_X - 0.0018, 0.0012)
    iris = iris.tinted(PUPIL, 0.6 * ramp(iris.points[:, 1], -0.003, 0.011))
    # The glint is on the same side of both pupils, as that of one lamp would be.
    left, right = (
        disc([0, 0.0021], np.ones(3), 0.0006, EYE_X - 0.0018 + x, 0.005) for x in (0.004, -0.004)
    )
    glints = [left.bound("leftEye"), right.placed(scale=(-1, 1, 1)).bound("rightEye")]
    return merge([merge([white.bound("head"), iris.bound("leftEye")]).paired(), *glints])
