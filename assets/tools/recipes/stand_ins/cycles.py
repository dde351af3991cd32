"""The loops: two ways to stand, and a walk."""

import numpy as np

from kit.maths import Array, ramp, rotation
from kit.motion import add, pose, wave
from kit.packed_glb import Take
from kit.rig import Pose

from .posing import RELAXED, STANDING, arms, take
from .skeleton import ANKLE, BALL, LEG_X, SIDES

SPEED, LAP = 1.2, 1.0
STANCE = 0.6
"""The share of a lap for which a foot is down."""
HEEL = -0.055


def takes() -> dict[str, Take]:
    return {"idle": take(5, idle, 6), "idle_2": take(6, idle_2, 6), "walk": take(LAP, walk, 40)}


def swell(t: float, period: float) -> float:
    """From 0 up to 1 and back."""
    return (1 + wave(t, period, 0.25)) / 2


def lagging(t: float, period: float, delay: float) -> float:
    """A late wave that still starts at 0, as the pose that gestures share requires."""
    return wave(t, period, delay) - wave(0, period, delay)


def standing(breath: float, lean: float, follow: float) -> Pose:
    """`lean` puts the weight on the left foot, and `follow` is the upper body's later answer."""
    offsets = {
        "hips.move": (0.02 * lean, -0.003 * lean**2, 0),
        "hips": (0, 1.5 * lean, 1.6 * lean),
        "spine": (0.5 * breath, 0, -1.2 * lean),
        "chest": (-1.7 * breath, -follow, -1.1 * follow),
        "neck": (0.8 * breath, 0, 0.4 * follow),
        "head": (0.3 * breath, 0, 0.5 * follow),
        **arms("both", shrug=(1.5 * breath, 0), elbow=2 * breath),
        "leftArm": (follow - breath, 0.5 * breath + 1.2 * follow, 0),
        "rightArm": (-follow - breath, 0.5 * breath - 1.2 * follow, 0),
    }
    return add(RELAXED | STANDING, offsets)


def idle(t: float) -> Pose:
    return standing(swell(t, 2.5), 0.55 * wave(t, 5), 0.55 * lagging(t, 5, 0.06))


def idle_2(t: float) -> Pose:
    """Settles on the right leg for a while, tilts the head and flexes a hand."""

    def held(delay: float) -> float:
        return float(ramp(t, delay, 1.6 + delay) * ramp(t, 5.6 + delay, 3.8 + delay))

    flex = float(ramp(abs(t - 3), 1, 0))
    fidget = {"head": (1.5 * held(0.4), -3 * held(0.4), 3 * held(0.4))}
    return add(
        standing(swell(t, 3), -1.4 * held(0), -1.4 * held(0.3)),
        {**fidget, **arms("left", elbow=6 * flex, grip=(0.2 * flex, 0.2 * flex, 0.2 * flex))},
    )


def step(phase: float) -> tuple[Array, float]:
    """The ankle and the foot's pitch, so far through a lap from the heel's landing."""
    stride = SPEED * LAP
    swing = max(phase - STANCE, 0) / (1 - STANCE)
    if swing:
        # It leaves the ground at the rate that it was rolling.
        pitch = (48 + 170 * swing) * (1 - ramp(swing, 0, 0.68)) - 17 * ramp(swing, 0.45, 1)
    else:
        # Flat for long enough that a path track, which goes by the ankle, reads the true pace.
        pitch = 48 * max((phase - 0.38) / (STANCE - 0.38), 0) ** 2 - 17 * ramp(phase, 0.08, 0)
    # The foot rolls about whichever end of it is on the ground.
    pivot = np.array([0, 0, BALL if pitch > 0 else HEEL])
    ankle = pivot + rotation((pitch, 0, 0)) @ (np.array([0, ANKLE, 0]) - pivot)
    ahead = stride * (0.255 - phase + ramp(swing**0.92, 0, 1))
    return ankle + (0, 0.048 * np.sin(np.pi * swing**0.72) ** 2, ahead), float(pitch)


def walk(t: float) -> Pose:
    """On the spot. The left heel lands at time 0."""
    reach, sway = wave(t, LAP, -0.25), wave(t, LAP, 0.05)
    bob = wave(t, LAP / 2, 0.25)
    controls = {
        "hips.move": (0.016 * sway, -0.025 + 0.018 * bob, 0),
        "hips": (2, -6 * reach, 2.5 * sway),
        "spine": (1, 4 * reach, -1.8 * sway),
        "chest": (0.6 * bob, 6 * reach, -1.4 * sway),
        "neck": (-1, -2 * reach, 0.4 * sway),
        "head": (-1 - 0.8 * wave(t, LAP / 2, 0.4), -2 * reach, 0.3 * sway),
    }
    walking = RELAXED | pose(controls)
    for (side, x), delay in zip(SIDES.items(), (0, 0.5)):
        phase = (t / LAP - delay) % 1
        ankle, pitch = step(phase)
        toes = max(pitch, 0) * ramp(phase, STANCE + 0.24, STANCE + 0.04)
        arm, elbow, wrist = (wave(phase, 1, 0.27 + lag) for lag in (0, 0.06, 0.14))
        walking |= pose(
            {
                f"{side}Foot.at": ankle + ((LEG_X - 0.008) * x, 0, 0),
                f"{side}Foot": (pitch, 0, 0),
                f"{side}Toes": (-toes, 0, 0),
                **arms(side, arm=(15 * arm - 6, 10, -4), elbow=21 + 9 * elbow),
                **arms(side, wrist=(-8, 4, 6 * wrist)),
            }
        )
    return walking
