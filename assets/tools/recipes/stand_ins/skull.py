"""The solid that a face is laid on, measured from the middle of the head."""

import numpy as np

from kit.maths import Array, Vector, ramp
from kit.sculpt import cast, egg, melt, mirrored, normals

from .person import Looks

MOUTH = -0.071
EYE_X, EYE_RADIUS = 0.043, 0.034
LID = 0.003
"""How far the lids stand off the eyeball, which the straight path of a blink must clear."""


class Skull:
    def __init__(self, looks: Looks) -> None:
        self.looks = looks
        dome = egg((0, 0.028, -0.006), (0.1, 0.107, 0.11))
        jaw = egg((0, -0.05, 0.02), (0.076 * looks.jaw, 0.072, 0.08))
        chin = egg((0, -0.101 * looks.chin, 0.06), (0.03 * looks.jaw**2, 0.026, 0.029))
        cheek = mirrored(egg((0.046, -0.043, 0.054), 0.031 * looks.cheeks))
        self.bone = melt(melt(melt(dome, jaw, 0.04), chin, 0.04), cheek, 0.03)
        pupil = cast(self.bone, (EYE_X, 0, 0), (0, 0, 1))
        self.eye = pupil - np.array([0.26, 0, 0.966]) * (EYE_RADIUS + 0.002)
        """The middle of the left eyeball."""
        self.solid = melt(self.bone, mirrored(egg(self.eye, EYE_RADIUS + LID)), 0.008)

    def front(self, x: Vector | float, y: Vector | float, lift: Vector | float = 0) -> Array:
        """Points on the face as seen from ahead, then brought forward by `lift`."""
        starts = np.stack(np.broadcast_arrays(x, y, 0.045), axis=-1)
        return cast(self.solid, starts, (0, 0, 1)) + np.multiply.outer(lift, (0, 0, 1))

    def around(self, turn: Vector | float, rise: Vector | float, lift: Vector | float = 0) -> Array:
        """Points on the head, by degrees to the left and degrees up, then `lift` further out."""
        yaw, pitch = np.broadcast_arrays(np.radians(turn), np.radians(rise))
        ways = np.stack(
            [np.sin(yaw) * np.cos(pitch), np.sin(pitch), np.cos(yaw) * np.cos(pitch)], -1
        )
        return cast(self.bone, (0, 0, 0), ways) + ways * np.asarray(lift)[..., None]

    def normals(self, points: Array) -> Array:
        return normals(self.solid, points)

    def complexion(self, points: Array) -> Array:
        """Skin that is warmer on the cheeks and the nose."""
        mirror = np.concatenate([abs(points[..., :1]), points[..., 1:]], axis=-1)
        cheeks = ramp(np.linalg.norm(mirror - (0.058, -0.04, 0.08), axis=-1), 0.04, 0.005)
        nose = ramp(np.linalg.norm(mirror - (0, -0.034, 0.125), axis=-1), 0.026, 0.005)
        return self.looks.skin * (1 - (cheeks + nose)[..., None] * (0, 0.2, 0.17))


def jaw_share(points: Array) -> Array:
    """How much of the jaw's drop the skin takes."""
    return ramp(points[..., 1], MOUTH + 0.024, MOUTH - 0.026) * ramp(points[..., 2], -0.03, 0.07)


def dropped(points: Array, drop: Array | float) -> Array:
    """A jaw swings back as it opens."""
    return points + np.multiply.outer(drop, (0, -1, -0.3))
