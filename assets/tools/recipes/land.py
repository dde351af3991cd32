"""The lie of the land, which the other recipes build on. The terrace is at the origin."""

from typing import Any

import numpy as np

from kit.maths import Array, noise, ramp

SEA_LEVEL = -4.5
CENTRE, RADIUS = (-4.0, -8.0), 16.5
LIGHTHOUSE, KNOLL = (-4.0, -18.0), 1.8
ROAD_HEADING = 70
"""The level road comes to the terrace on this heading, in degrees from +Z toward +X."""


def on_road(back: float, left: float = 0) -> Array:
    """The point on the road `back` metres short of the terrace."""
    sine, cosine = np.sin(np.radians(ROAD_HEADING)), np.cos(np.radians(ROAD_HEADING))
    return np.array([left * cosine - back * sine, 0, -left * sine - back * cosine])


def shore(angle: Any) -> Any:
    """The distance from the centre to the top of the cliffs."""
    return RADIUS * (1 + 0.11 * noise(np.sin(angle), np.cos(angle), 0.9, 4))


def offshore(x: Any, z: Any) -> Any:
    """Metres beyond the top of the cliffs: negative on land."""
    x, z = x - CENTRE[0], z - CENTRE[1]
    return np.hypot(x, z) - shore(np.arctan2(x, z))


def _from_line(x: Any, z: Any, end: tuple[float, float]) -> Any:
    along = np.clip((x * end[0] + z * end[1]) / np.dot(end, end), 0, 1)
    return np.hypot(x - along * end[0], z - along * end[1])


def from_road(x: Any, z: Any) -> Any:
    """Metres from the middle of the road, or from the inner part of the terrace."""
    start = on_road(15)
    return np.minimum(_from_line(x, z, (start[0], start[2])), np.hypot(x, z) - 1.9)


def from_paths(x: Any, z: Any) -> Any:
    """The same, counting the steps to the lighthouse too."""
    return np.minimum(from_road(x, z), _from_line(x, z, LIGHTHOUSE))


def height(x: Any, z: Any) -> Any:
    knoll = ramp(np.hypot(x - LIGHTHOUSE[0], z - LIGHTHOUSE[1]), 12, 3.5)
    hummocks = (0.15 + 0.4 * noise(x, z, 6, 1)) * ramp(from_paths(x, z), 1.6, 4.5) * (1 - knoll)
    return KNOLL * knoll + hummocks - 0.05 - 8 * ramp(offshore(x, z), -0.8, 3.6)


def ground(x: float, z: float, above: float = 0) -> Array:
    return np.array([x, height(x, z) + above, z])
