"""Flat-shaded, vertex-coloured triangles. Every operation returns a new mesh."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace

import numpy as np

from .maths import Array, Random, Vector, ramp, rotation, unit


def rgb(code: str) -> Array:
    """`#rrggbb` in linear light."""
    value = np.array(list(bytes.fromhex(code[1:]))) / 255
    return np.where(value < 0.04045, value / 12.92, ((value + 0.055) / 1.055) ** 2.4)


def mix(a: Array, b: Array, share: Array) -> Array:
    """For each of `share`, the colour that far from `a` to `b`."""
    return a + (b - a) * share[:, None]


@dataclass(frozen=True)
class Mesh:
    corners: Array
    """Shaped (triangles, 3, 3), anticlockwise from outside."""
    colours: Array
    """One for each triangle."""
    weights: dict[str, Array] = field(default_factory=dict)
    """By joint, its pull on each corner."""
    morphs: dict[str, Array] = field(default_factory=dict)
    """By name, how far each corner moves."""

    @property
    def centres(self) -> Array:
        return self.corners.mean(axis=1)

    @property
    def normals(self) -> Array:
        a, b, c = self.corners.transpose(1, 0, 2)
        return unit(np.cross(b - a, c - a))

    def placed(
        self, at: Vector = (0, 0, 0), turn: Vector = (0, 0, 0), scale: Vector | float = 1
    ) -> Mesh:
        """Scaled, then turned, then moved."""
        matrix = (rotation(turn) * np.asarray(scale)).T
        morphs = {name: moves @ matrix for name, moves in self.morphs.items()}
        return replace(self, corners=self.corners @ matrix + np.asarray(at), morphs=morphs)

    def only(self, keep: Array) -> Mesh:
        """The triangles for which `keep` is true."""
        weights = {name: values[keep] for name, values in self.weights.items()}
        morphs = {name: values[keep] for name, values in self.morphs.items()}
        return Mesh(self.corners[keep], self.colours[keep], weights, morphs)

    def painted(self, colours: Array) -> Mesh:
        return replace(self, colours=np.broadcast_to(colours, self.colours.shape))

    def coloured(self, colour: Array) -> Array:
        """For each triangle, whether it has this colour."""
        return (self.colours == colour).all(axis=1)

    def dyed(self, old: Array, new: Array) -> Mesh:
        """With one colour changed for another."""
        return self.painted(np.where(self.coloured(old)[:, None], new, self.colours))

    def mottled(self, random: Random, amount: float = 0.1) -> Mesh:
        """Each triangle a little lighter or darker."""
        shades = random.uniform(1 - amount, 1 + amount, (len(self.colours), 1))
        return self.painted(self.colours * shades)

    def roughened(self, random: Random, amount: Vector | float) -> Mesh:
        """Corners moved at random. Those that met still meet."""
        points = np.rint(self.corners.reshape(-1, 3) * 1e4).astype(int)
        distinct, which = np.unique(points, axis=0, return_inverse=True)
        moves = random.uniform(-1, 1, distinct.shape) * np.asarray(amount)
        return replace(self, corners=self.corners + moves[which.reshape(-1, 3)])

    def lined(self, colour: Array) -> Mesh:
        """With a back to each triangle, for cloth and leaves. Line before binding."""
        return join([self, Mesh(self.corners[:, ::-1], self.colours).painted(colour)])

    def bound(self, joint: str, *below: tuple[float, str], blend: float = 0.05) -> Mesh:
        """Skinned to `joint`, then to each joint of `below` from its height down."""
        heights = self.corners[..., 1]
        mesh = replace(self, weights={joint: np.ones_like(heights)})
        for height, lower in below:
            mesh = mesh.pulled(lower, ramp(heights, height + blend, height - blend))
        return mesh

    def pulled(self, joint: str, share: Array) -> Mesh:
        """With one more joint, which takes a `share` of each corner from the others."""
        weights = {name: pull * (1 - share) for name, pull in self.weights.items()}
        return replace(self, weights=weights | {joint: share})

    def morphed(self, name: str, shape: Callable[[Array], Array]) -> Mesh:
        """With a morph target. `shape` says where the corners go."""
        return replace(self, morphs={**self.morphs, name: shape(self.corners) - self.corners})


def join(meshes: Iterable[Mesh]) -> Mesh:
    parts = list(meshes)

    def merge(tables: list[dict[str, Array]], shape: tuple[int, ...]) -> dict[str, Array]:
        blanks = [np.zeros((len(part.corners), *shape)) for part in parts]
        return {
            name: np.concatenate([table.get(name, blank) for table, blank in zip(tables, blanks)])
            for name in sorted({name for table in tables for name in table})
        }

    return Mesh(
        np.concatenate([part.corners for part in parts]),
        np.concatenate([part.colours for part in parts]),
        merge([part.weights for part in parts], (3,)),
        merge([part.morphs for part in parts], (3, 3)),
    )
