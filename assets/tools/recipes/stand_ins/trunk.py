"""The trunk's shape, and the pieces that clothes are cut from."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from kit.maths import Array, Vector, ramp, unit
from kit.surface import Surface, circle, column, globe, grid, merge, spline, strand

from .person import Build
from .skeleton import SHOULDER, THIGH

COLLAR = 1.418
HEIGHTS = [0.84, 0.88, 0.93, 0.99, 1.05, 1.11, 1.17, 1.23, 1.28, 1.32, 1.35, 1.372, 1.39, 1.405]


class Trunk:
    def __init__(self, build: Build) -> None:
        s, w, h = build.shoulders, build.waist, build.hips
        # A height, half the width, half the depth, and the Z of the middle.
        self.profile = spline(
            [
                (0.79, 0.15 * h, 0.092 * h, 0),
                (0.88, 0.162 * h, 0.104 * h, -0.004),
                (0.97, 0.148 * (h + w) / 2, 0.101 * w, 0.04 * (w - 1)),
                (1.07, 0.136 * w, 0.098 * w, 0.004 + 0.06 * (w - 1)),
                (1.2, 0.143 * s, 0.106 * (s + w) / 2, 0.008),
                (1.3, 0.153 * s, 0.092 * s, 0),
                (1.356, 0.158 * s, 0.068 * s, -0.005),
                (1.39, 0.104 * s, 0.056, -0.009),
                (COLLAR, 0.043, 0.043, -0.01),
            ],
            65,
        )

    def at(self, turn: Vector | float, y: Vector | float, ease: Vector | float = 0) -> Array:
        """Points so many degrees to the left of the breastbone, and `ease` off the body."""
        angle, height = np.broadcast_arrays(np.radians(turn), y)
        wide, deep, z = (np.interp(height, self.profile[:, 0], v) for v in self.profile.T[1:])
        sine, cosine = np.sin(angle), np.cos(angle)
        # Squarer than an ellipse, as ribs are.
        bulge = (abs(sine) ** 2.4 + abs(cosine) ** 2.4) ** (-1 / 2.4)
        lifted = height + ease * ramp(height, 1.33, 1.39) * 0.8
        return np.stack(
            [(wide + ease) * sine * bulge, lifted, z + (deep + ease) * cosine * bulge], -1
        )

    def turns(self, x: Array, y: Array) -> Array:
        """The degrees at which the front is `x` from the middle. Hems cut by X run straight."""
        turns = np.linspace(0, 90, 46)
        return np.array([np.interp(a, self.at(turns, b)[:, 0], turns) for a, b in zip(x, y)])

    def strap(self, x: float, front: float, back: float, colour: Array) -> Surface:
        """Over the left shoulder, between two heights."""
        crest = np.interp(-x, -self.profile[48:, 1], self.profile[48:, 0])
        rise = 1 - np.linspace(1, 0, 9) ** 2.5
        up, down = front + (crest - front) * rise, (back + (crest - back) * rise)[-2::-1]
        turns = [self.turns(np.full(9, x), up), 180 - self.turns(np.full(8, x), down)]
        turn, y = np.concatenate(turns), np.concatenate([up, down])
        path = self.at(turn, y, 0.005)
        outward = np.cross(np.gradient(path, axis=0), (-1, 0, 0))
        slope = np.outer(ramp(y, 1.34, 1.39), (0.4, 0, 0))
        return strand(path, 0.019, colour, 6, slope + unit(outward), 0.28)

    def band(self, levels: Sequence[tuple[float, float, Array]]) -> Surface:
        """All the way round, through heights that each have an ease and a colour."""
        rows = [self.at(np.degrees(circle(24)), y, ease) for y, ease, _ in levels]
        return grid(rows, np.array([colour for *_, colour in levels]))

    def top(self, colour: Array, hem: float, trim: Array, ease: float = 0.008) -> Surface:
        edge = [(hem, -0.01, trim * 0.4), (hem, ease, trim), (hem + 0.035, ease, trim)]
        edge += [(hem + 0.037, ease, colour)]
        above = [y for y in [*HEIGHTS, COLLAR] if y > hem + 0.05]
        return self.band(edge + [(y, ease * ramp(y, 1.2, 1), colour) for y in above])

    def seat(self, colour: Array) -> Surface:
        eases = [(0.79, -0.09), (0.8, -0.04), (0.84, -0.006), (0.88, 0), (0.93, 0), (0.99, 0)]
        return as_pelvis(self.band([(y, ease, colour) for y, ease in eases]))

    def coat(
        self, colour: Array, gaps: Sequence[tuple[float, float]], ease: float = 0.012
    ) -> Surface:
        """Open in front. `gaps` gives heights, from the hem up, and half the width left open."""
        hem = gaps[0][0]
        heights = np.array([hem, hem, hem + 0.01, *(y for y in HEIGHTS if y > hem + 0.02)])
        gap = self.turns(np.interp(heights, *np.transpose(gaps)), heights)[:, None]
        shares = np.array([0, 0, *np.linspace(0.006, 0.994, 25), 1, 1])
        eases = np.full((len(heights), len(shares)), ease)
        eases += 0.008 * ramp(heights, 1.05, 0.9)[:, None]
        eases[0] = eases[:, 0] = eases[:, -1] = -0.002
        mesh = grid(self.at(gap + (360 - 2 * gap) * shares, heights[:, None], eases), colour, False)
        return mesh.tinted(colour * 0.45, (eases < 0).ravel())

    def patch(self, spans: Sequence[Vector], colour: Array, ease: float) -> Surface:
        """A pocket, bib or lapel: heights from the bottom, each with the X of both its edges."""
        given = np.asarray(spans, float)
        inner = [y for y in HEIGHTS if given[0, 0] < y < given[-1, 0]]
        heights = np.array([given[0, 0], *sorted({*given[:, 0], *inner}), given[-1, 0]])
        edges = (np.interp(heights, given[:, 0], x) for x in given.T[1:])
        start, end = ((np.sign(x) * self.turns(abs(x), heights))[:, None] for x in edges)
        shares = np.array([0, *np.linspace(0, 1, 3 + int((end - start).max() / 14)), 1])
        eases = np.full((len(heights), len(shares)), ease - 0.008)
        eases[1:-1, 1:-1] = ease
        mesh = grid(self.at(start + (end - start) * shares, heights[:, None], eases), colour, False)
        return mesh.tinted(colour * 0.45, (eases < ease).ravel())

    def buttons(self, turn: float, heights: Vector, colour: Array, ease: float) -> Surface:
        button = globe((0.008, 0.008, 0.004), colour, 8, 4)
        return merge(button.placed(self.at(turn, y, ease), (0, turn / 2, 0)) for y in heights)


def as_pelvis(cloth: Surface) -> Surface:
    """Shades the seat and the tops of the legs as one form, so no crease shows where they meet."""
    share = ramp(cloth.points[:, 1:2], 0.7, 0.8)
    whole = unit(cloth.points * (0.5, 0, 1))
    return replace(cloth, normals=unit(cloth.normals + (whole - cloth.normals) * share))


def neck(skin: Array) -> Surface:
    levels = [(1.39, 0.048), (1.42, 0.044), (1.45, 0.043), (1.48, 0.045), (1.53, 0.052)]
    shades = np.outer([1, 1, 0.88, 0.72, 0.7], skin)
    mesh = column([(y, radius, radius, 0, -0.008) for y, radius in levels], shades, 16)
    return mesh.bound("head", (1.51, 1.45, "neck"), (1.44, 1.4, "chest"))


def worn(pieces: Sequence[Surface]) -> Surface:
    """Every layer is skinned by its place alone, so none works through another."""
    mesh = merge(pieces).bound(
        "neck", (1.49, 1.42, "chest"), (1.22, 1.08, "spine"), (1.06, 0.95, "hips")
    )
    x, y, _ = mesh.points.T
    for side, out in [("left", x), ("right", -x)]:
        shrug = ramp(out, 0.06, 0.17) * ramp(y, SHOULDER - 0.14, SHOULDER - 0.02)
        stride = 0.6 * ramp(out, -0.03, 0.05) * ramp(y, THIGH + 0.05, THIGH - 0.08)
        mesh = mesh.pulled(f"{side}Shoulder", shrug).pulled(f"{side}UpperLeg", stride)
    return mesh
