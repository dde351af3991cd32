"""Vectors, rotations and noise. Lengths are metres, angles are degrees and Y is up."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Vector = Sequence[float] | Array
# Its streams, unlike those of `default_rng`, are the same in every version of numpy.
Random = np.random.RandomState


def unit(vectors: Vector) -> Array:
    """Scales the last axis to a length of one."""
    array = np.asarray(vectors, float)
    return array / np.maximum(np.linalg.norm(array, axis=-1, keepdims=True), 1e-12)


def ramp(value: Any, start: float, end: float) -> Any:
    """Goes smoothly from 0 at `start` to 1 at `end`, which may be the lower."""
    share = np.clip((value - start) / (end - start), 0, 1)
    return share * share * (3 - 2 * share)


def rotation(angles: Vector) -> Array:
    """The matrix that rolls about Z, then pitches about X, then turns about Y."""
    (sx, sy, sz), (cx, cy, cz) = np.sin(np.radians(angles)), np.cos(np.radians(angles))
    pitch = np.array([[1, 0, 0], [0, cx, -sx], [0, sx, cx]])
    turn = np.array([[cy, 0, sy], [0, 1, 0], [-sy, 0, cy]])
    roll = np.array([[cz, -sz, 0], [sz, cz, 0], [0, 0, 1]])
    return turn @ pitch @ roll


def quaternion(matrix: Array) -> Array:
    """A rotation matrix as x, y, z, w."""
    trace, skew = np.trace(matrix), matrix - matrix.T
    products = np.empty((4, 4))
    products[:3, :3] = matrix + matrix.T + (1 - trace) * np.eye(3)
    products[3] = products[:, 3] = [skew[2, 1], skew[0, 2], skew[1, 0], 1 + trace]
    # Every row is a multiple of the answer, and the longest is the most exact.
    return unit(products[np.argmax(np.diag(products))])


def noise(x: Any, z: Any, size: float, seed: int) -> Any:
    """Smooth noise from about -1 to 1, with features about `size` across."""
    waves = Random(seed).uniform([0, 2, 0], [2 * np.pi, 5, 2 * np.pi], (6, 3))
    return (
        sum(
            np.sin((x * np.cos(heading) + z * np.sin(heading)) * rate / size + phase)
            for heading, rate, phase in waves
        )
        / 3.5
    )
