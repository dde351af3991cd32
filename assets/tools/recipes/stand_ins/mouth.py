"""Lips that part over teeth and a tongue."""

from dataclasses import replace

import numpy as np

from kit.maths import Array, unit
from kit.mesh import rgb
from kit.surface import Surface, circle, globe, grid, merge

from .expressions import Expression
from .skull import MOUTH, Skull, dropped, jaw_share

SPOKES = 28
ANGLES = -circle(SPOKES)
THROAT, TEETH, TONGUE = rgb("#38100f"), rgb("#f7f2e8"), rgb("#b04a4e")


def lips(skull: Skull, face: Expression) -> Surface:
    """Rings from the throat outward. The last is the edge of a hole in the face."""
    across, up, looks = np.cos(ANGLES), np.sin(ANGLES), skull.looks
    arc, is_upper = abs(up), up > 0
    half = 0.026 * (1 + face.width)
    x = half * across
    y = MOUTH + (0.003 + face.corners) * (across**2 - 0.25)
    y += up * np.where(is_upper, face.upper_lip, face.lower_lip)
    bow = 1 - 0.2 * (abs(across) < 0.1)
    thick = looks.pout * np.where(is_upper, 0.0044 * bow, 0.0062) * up * arc**0.6
    thick *= 1 - 0.6 * face.width
    edge_x, edge_y = x + 0.0016 * across, y + thick
    far_x, far_y = 0.046 * across, MOUTH + np.where(is_upper, 0.022, 0.025) * up
    full, pucker = looks.pout * arc, face.pucker
    lip = looks.lips * np.where(is_upper, 0.82, 1)[:, None]

    def outside(share: float) -> tuple[Array, Array]:
        return edge_x + (far_x - edge_x) * share, edge_y + (far_y - edge_y) * share

    # X, Y, lift, the normal's tilt away from the opening, and how far the ring has become skin.
    rings: list[tuple[Array, Array, Array | float, float, float]] = [
        (0 * x, 0 * y + MOUTH, -0.04, 0, 0),
        (1.15 * x, y + 0.008 * up, -0.018, 0, 0),
        (x, y, pucker * 0.5 - 0.003, 0, 0),
        (x, y, pucker + 0.0004 * full, -0.5, 0),
        (x + 0.0008 * across, y + 0.36 * thick, pucker + 0.002 * full, -0.2, 0),
        (edge_x, edge_y, pucker + 0.0012 * full, 0.25, 0),
        (*outside(0.09), pucker * 0.85 + 0.0006 * full, 0.12, 0.05),
        (*outside(0.5), pucker * 0.35, 0, 0.45),
        (*outside(1), 0, 0, 1),
    ]
    hinge = np.where(is_upper, 0.35 * (1 - arc), 0.35 + 0.65 * arc)
    rows: list[Array] = []
    normals = []
    for ring_x, ring_y, lift, tilt, skin in rings:
        points = skull.front(ring_x, ring_y)
        normals.append(unit(skull.normals(points) + np.outer(up * tilt, (0, 1, 0))))
        share = hinge + (jaw_share(points) - hinge) * skin if len(rows) else 0.5
        rows.append(dropped(points + np.multiply.outer(lift, (0, 0, 1)), face.jaw * share))
    colours = skull.complexion(np.array(rows))
    colours[:3] = THROAT
    colours[3], colours[4], colours[5] = lip * 0.16, lip, lip
    mesh = grid(rows, THROAT)
    return replace(mesh, normals=np.concatenate(normals), colours=colours.reshape(-1, 3))


def inside(skull: Skull, face: Expression) -> Surface:
    x = np.linspace(-0.032, 0.032, 9)
    # A smile shows the upper row alone. Both would make it a grimace.
    smile = 0.5 * max(face.corners, 0)

    def teeth(bottom: float, top: float, depth: float, colour: Array) -> Surface:
        rows = [skull.front(x, MOUTH + y + 2.5 * x**2, -depth - 3 * x**2) for y in (bottom, top)]
        row = grid(rows, colour, closed=False)
        return row.tinted(colour * 0.35, (row.points[:, 0] / x[-1]) ** 2)

    tongue = globe((0.017, 0.006, 0.014), TONGUE, 8, 4).placed(
        skull.front(0, MOUTH - 0.003, -0.021)
    )
    lower = merge([teeth(-0.011, -0.0045 - smile, 0.008, TEETH * 0.75), tongue])
    lower = replace(lower, points=dropped(lower.points, face.jaw))
    return merge([teeth(0.5 * face.pucker - 0.003 - 0.6 * smile, 0.009, 0.0042, TEETH), lower])
