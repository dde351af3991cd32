"""The lie of the land, which the other recipes build on. The court is at the origin.

The scene file says where things stand and where one may walk, and the ground is shaped to fit it.
"""

import json
from collections.abc import Sequence
from functools import cache, reduce
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np

from kit.maths import Array, noise, ramp

SCENE = Path(__file__).resolve().parents[2] / "scenes/island.scene.json"
SEA_LEVEL = -4.5
CENTRE = (-2.0, -10.0)
LOBES = [
    (2, 22, 6), (-7, 14, 9), (8.5, 14, 8), (-2, 0, 13), (-5, -12, 9),
    (-4, -24, 10.5), (-3, -35, 10.5), (-2, -44, 7),
]  # fmt: skip
"""The x, z and radius of the discs that together make the island."""
HILLS = [(-13, 2, 2.4), (-12.5, -36, 1.8), (8, -3, 0.6)]
"""x, z and height. The high ones are on the side away from the sun."""
TRAILS = [
    [(3, 26.4), (3, 20), (2.2, 18), (0.3, 15.6), (0, 13.5), (0, 5.9)],
    [(0.2, 16.4), (-2.5, 15.9), (-7, 13.3)],
    [(-3.1, -5), (-4, -7.5), (-4, -9.2)],
    [(-4, -17), (-4, -19)],
    [(-4, -26), (-4, -31), (-3.4, -33.4)],
    [(-2.6, -37.8), (-2.2, -40.6)],
]
"""The paved ways, as x and z."""


@cache
def _entities() -> dict[str, Any]:
    return {entity["name"]: entity for entity in json.loads(SCENE.read_text())["entities"]}


def place(name: str) -> Array:
    """Where a top-level entity of the scene stands."""
    return np.array(_entities()[name]["transform"]["position"], float)


def _walkways() -> list[tuple[Array, Array, float]]:
    ways = [(e["transform"]["position"], e["walkway"]) for e in _entities()["Walkways"]["children"]]
    return [(np.array(at), np.array(way.get("to", at)), way["radius"]) for at, way in ways]


HOUSE = (-9.2, 12.0)
PLOTS = [(*HOUSE, 3.8), (*place("Windmill")[::2], 2.8), (*place("Lighthouse")[::2], 4.2)]
"""The x, z and radius of the level ground under each building."""


def level(z: Any) -> Any:
    """The height of the walkways, which climb only along Z."""
    heights = {end[2]: end[1] for *ends, _ in _walkways() for end in ends}
    return np.interp(z, *zip(*sorted(heights.items())))


def _from_line(x: Any, z: Any, start: Sequence[float], end: Sequence[float]) -> Any:
    x, z, (dx, dz) = x - start[0], z - start[1], np.subtract(end, start)
    along = np.clip((x * dx + z * dz) / max(dx * dx + dz * dz, 1e-9), 0, 1)
    return np.hypot(x - along * dx, z - along * dz)


def from_trails(x: Any, z: Any) -> Any:
    """Metres from the middle of a paved way."""
    legs = [leg for trail in TRAILS for leg in pairwise(trail)]
    return reduce(np.minimum, (_from_line(x, z, *leg) for leg in legs))


def from_use(x: Any, z: Any) -> Any:
    """Metres from the edge of a walkway or a plot: negative on one."""
    ways = [_from_line(x, z, a[::2], b[::2]) - radius for a, b, radius in _walkways()]
    return reduce(np.minimum, ways + [np.hypot(x - u, z - v) - radius for u, v, radius in PLOTS])


def offshore(x: Any, z: Any) -> Any:
    """Metres beyond the top of the cliffs: negative on land."""
    nearness = sum(np.exp(radius - np.hypot(x - u, z - v)) for u, v, radius in LOBES)
    return 0.7 * noise(x, z, 9, 4) - np.log(nearness + 1e-300)


def chasm(x: Any) -> Any:
    """The z of the middle of the chasm, which is straight under the bridge."""
    bridge_x, _, bridge_z = place("Bridge")
    return bridge_z + 1.6 * np.sin(x / 3.5) * ramp(abs(x - bridge_x), 4, 10)


def height(x: Any, z: Any) -> Any:
    """Just under the paving, so that feet meet both."""
    hills = sum(tall * ramp(np.hypot(x - u, z - v), 7, 0) for u, v, tall in HILLS)
    top = level(z)
    for u, v, radius in PLOTS:
        top = top + (level(v) - top) * ramp(np.hypot(x - u, z - v), radius + 2.5, radius)
    top = top + (0.15 + 0.4 * noise(x, z, 6, 1) + hills) * ramp(from_use(x, z), 0.6, 3.8)
    fall = np.maximum(ramp(offshore(x, z), -0.5, 3.4), ramp(abs(z - chasm(x)), 2.9, 1.2))
    return top - 0.03 + (SEA_LEVEL - 2 - top) * fall


def ground(x: float, z: float, above: float = 0) -> Array:
    return np.array([x, height(x, z) + above, z])
