"""Triangles as one strip, which takes about a third of the indices."""

import numpy as np

from .maths import Array


def strip(faces: Array) -> Array:
    """Runs of neighbours, joined by triangles that have no area."""
    corners = faces.tolist()
    beyond = {(f[i - 2], f[i - 1]): (n, f[i]) for n, f in enumerate(corners) for i in range(3)}
    done: set[int] = set()

    def run(first: int, points: list[int]) -> tuple[list[int], set[int]]:
        taken = {first}
        while True:
            # Every other triangle of a strip is wound backward.
            a, b = points[-2:]
            face, point = beyond.get((b, a) if len(points) % 2 else (a, b), (first, 0))
            if face in taken or face in done:
                return points, taken
            points.append(point)
            taken.add(face)

    order: list[int] = []
    for first, face in enumerate(corners):
        if first not in done:
            runs = (run(first, face[i:] + face[:i]) for i in range(3))
            points, taken = max(runs, key=lambda found: len(found[0]))
            if order:
                order += [order[-1]] * (1 + len(order) % 2) + points[:1]
            order += points
            done |= taken
    return np.array(order)
