"""Turns a few key poses into a gesture that starts and ends in the idle's first pose."""

import numpy as np

from kit.maths import ramp
from kit.motion import Controls, keyed
from kit.packed_glb import Take
from kit.rig import Pose

from .posing import RELAXED, take

OPEN, SOFT, FIST, POINTING = (0.02, 0.06, 0), (0.1, 0.2, 0.1), (1, 1, 0.9), (0, 1, 0.9)
SPRINGS = {"Arm": 24, "Elbow": 21, "Wrist": 16, "Grip": 19, "head": 26}
"""How stiffly each control follows its keys, in radians a second. Hands trail the trunk."""
TICK = 1 / 240


def performed(seconds: float, *keys: tuple[float, Controls]) -> Take:
    """Each control chases the keys on a spring, which gives overlap and a little overshoot."""
    changes = {t: {n: v for at, key in keys if at == t for n, v in key.items()} for t, _ in keys}
    aim = keyed(RELAXED, {**changes, seconds - 0.15: RELAXED})
    rates = {n: next((r for end, r in SPRINGS.items() if n.endswith(end)), 34) for n in RELAXED}
    poses, speeds = [RELAXED], {name: 0 * value for name, value in RELAXED.items()}
    for tick in range(round(seconds / TICK)):
        now, wanted = poses[-1], aim(tick * TICK)
        for name, rate in rates.items():
            pull = rate**2 * (wanted[name] - now[name]) - 1.2 * rate * speeds[name]
            speeds[name] = speeds[name] + pull * TICK
        poses.append({name: now[name] + speeds[name] * TICK for name in rates})

    def motion(t: float) -> Pose:
        now, left = poses[round(t / TICK)], ramp(t, seconds, seconds - 0.2)
        return {name: rest + (now[name] - rest) * left for name, rest in RELAXED.items()}

    return take(seconds, motion, 15)


def body(chest: tuple[float, float, float], head: tuple[float, float, float]) -> Controls:
    """Degrees forward, to the left, and tilted to the right, each shared between two joints."""
    trunk, top = np.array(chest), np.array(head)
    return {"spine": trunk / 2, "chest": trunk / 2, "neck": top / 2, "head": top / 2}
