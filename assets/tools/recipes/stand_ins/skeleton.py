"""The joints, by their VRM names, at the standard height and with the arms straight down."""

from dataclasses import replace

import numpy as np

from kit.maths import Vector
from kit.rig import Joint, Limb, Rig

from .person import Build

HEIGHT = 1.72
SIDES = {"left": 1, "right": -1}
SHOULDER, ELBOW, WRIST = 1.332, 1.075, 0.84
THIGH, KNEE, ANKLE = 0.88, 0.48, 0.08
LEG_X, BALL = 0.088, 0.11
FINGERS = {
    "Index": (0.029, 0.078),
    "Middle": (0.0095, 0.085),
    "Ring": (-0.01, 0.079),
    "Little": (-0.028, 0.064),
}
"""How far forward each is, and its length."""
KNUCKLES = WRIST - 0.086
THUMB = np.array([(-0.004, -0.018, 0.016), (-0.012, -0.052, 0.046), (-0.018, -0.102, 0.062)])
"""Its root, its joint and its tip, from the left wrist."""
FACE = np.array([0, 1.578, 0.003])
"""The middle of the head, level with the eyes."""


def arm_x(build: Build) -> float:
    return 0.17 * build.shoulders


def skeleton(build: Build, eye: Vector = (0.036, 0, 0.06)) -> Rig:
    """`eye` is the left one's pivot, from `FACE`."""
    joints = {
        "hips": Joint(None, (0, 0.92, 0)),
        "spine": Joint("hips", (0, 1.01, 0)),
        "chest": Joint("spine", (0, 1.16, 0)),
        "neck": Joint("chest", (0, 1.4, -0.01)),
        "head": Joint("neck", (0, 1.47, -0.005)),
    }
    x = arm_x(build)
    left: list[tuple[str, str, Vector]] = [
        ("Eye", "head", FACE + eye),
        ("Shoulder", "chest", (0.035, SHOULDER + 0.015, 0)),
        ("UpperArm", "Shoulder", (x, SHOULDER, 0)),
        ("LowerArm", "UpperArm", (x, ELBOW, 0)),
        ("Hand", "LowerArm", (x, WRIST, 0)),
        ("ThumbMetacarpal", "Hand", THUMB[0] + (x, WRIST, 0)),
        ("ThumbProximal", "ThumbMetacarpal", THUMB[1] + (x, WRIST, 0)),
        ("UpperLeg", "hips", (LEG_X, THIGH, 0)),
        ("LowerLeg", "UpperLeg", (LEG_X, KNEE, 0)),
        ("Foot", "LowerLeg", (LEG_X, ANKLE, 0)),
        ("Toes", "Foot", (LEG_X, 0.015, BALL)),
    ]
    for finger, (z, length) in FINGERS.items():
        left += [
            (f"{finger}Proximal", "Hand", (x, KNUCKLES, z)),
            (f"{finger}Intermediate", f"{finger}Proximal", (x, KNUCKLES - 0.45 * length, z)),
        ]
    for side, sign in SIDES.items():
        for name, parent, at in left:
            above = parent if parent in joints else side + parent
            joints[side + name] = Joint(above, np.multiply(at, (sign, 1, 1)))
    legs = [
        Limb(f"{side}UpperLeg", f"{side}LowerLeg", f"{side}Foot", (0.08 * sign, 0, 1))
        for side, sign in SIDES.items()
    ]
    return Rig(joints, tuple(legs))


def scaled(rig: Rig, scale: float) -> Rig:
    return replace(
        rig, joints={n: replace(j, at=rig.rest(n) * scale) for n, j in rig.joints.items()}
    )
