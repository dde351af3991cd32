"""Clips as functions of time: key poses, gaits and follow-through."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np

from .maths import Array, Vector, ramp, rotation
from .rig import SIDES, Pose, Rig

Motion = Callable[[float], Pose]
Controls = Mapping[str, Vector | float]


@dataclass(frozen=True)
class Clip:
    seconds: float
    motion: Motion
    loops: bool = True


def pose(controls: Controls) -> Pose:
    return {name: np.asarray(value, float) for name, value in controls.items()}


def add(base: Pose, offsets: Controls) -> Pose:
    return base | {name: base.get(name, 0) + value for name, value in pose(offsets).items()}


def wave(t: float, period: float, delay: float = 0) -> float:
    """A sine from -1 to 1. `delay` is in periods."""
    return float(np.sin(2 * np.pi * (t / period - delay)))


def blink(t: float, *times: float) -> float:
    """The weight of eyelids that shut at each of `times`."""
    return max(float(ramp(abs(t - time), 0.11, 0.02)) for time in times)


def keyed(start: Pose, keys: Mapping[float, Controls]) -> Motion:
    """Eases from `start` through `keys`, each of which lists only what it changes."""
    times, poses = [0.0, *keys], [start]
    for changes in keys.values():
        poses.append(poses[-1] | pose(changes))
    rest = {name: np.zeros_like(value) for name, value in poses[-1].items()}

    def motion(t: float) -> Pose:
        i = int(np.clip(np.searchsorted(times, t), 1, len(times) - 1))
        share = ramp(t, times[i - 1], times[i])
        before, after = rest | poses[i - 1], rest | poses[i]
        return {name: before[name] + (after[name] - before[name]) * share for name in rest}

    return motion


def trailing(clip: Clip, leader: str, followers: Mapping[str, float]) -> Clip:
    """Makes each follower lag by so many seconds behind the turns of `leader`, as cloth does."""

    def lead(t: float) -> Array:
        return clip.motion(t % clip.seconds if clip.loops else max(t, 0)).get(leader, np.zeros(3))

    def motion(t: float) -> Pose:
        return add(clip.motion(t), {n: lead(t - lag) - lead(t) for n, lag in followers.items()})

    return Clip(clip.seconds, motion, clip.loops)


HEEL, TOE = -0.06, 0.15
"""The ends of a sole, along Z from the ankle."""


@dataclass(frozen=True)
class Gait:
    """Two steps on the spot. Move the character at `speed` and its planted foot stays still."""

    speed: float
    seconds: float
    stance: float
    """The share of the cycle for which a foot is down."""
    lift: float
    foot: float = 1
    """The length of a sole, as a multiple of a person's."""

    def feet(self, rig: Rig, t: float) -> Pose:
        """The left heel lands at time 0."""
        feet: Pose = {}
        for side, delay in zip(SIDES, (0, 0.5)):
            phase = (t / self.seconds - delay) % 1
            x, ankle, _ = rig.rest(f"foot{side}")
            sole, pitch = self._sole(phase)
            # The foot rolls about whichever end of it is on the ground.
            pivot = np.array([0, 0, TOE if pitch > 0 else HEEL]) * self.foot
            roll = pivot + rotation((pitch, 0, 0)) @ (np.array([0, ankle, 0]) - pivot)
            feet |= pose({f"foot{side}.at": sole + roll + (x, 0, 0), f"foot{side}": (pitch, 0, 0)})
        return feet

    def _sole(self, phase: float) -> tuple[Array, float]:
        stride = self.speed * self.seconds
        ground = stride * (self.stance * 0.45 - phase)
        if phase < self.stance:
            down = phase / self.stance
            return np.array([0, 0, ground]), 35 * ramp(down, 0.6, 1) - 16 * ramp(down, 0.25, 0)
        swing = (phase - self.stance) / (1 - self.stance)
        height, eased = self.lift * np.sin(np.pi * swing**0.8), ramp(swing, 0, 1)
        return np.array([0, height, ground + stride * eased]), 35 - 51 * eased
