"""A stand-in's pose from controls that are easy to act with.

Besides those of `kit.rig.Pose`, each side has these, in degrees that mean the same on both:

- `leftArm`: raised forward, raised outward, and swivelled outward.
- `leftElbow`: bent.
- `leftWrist`: turned palm up, bent toward the palm, and tipped toward the thumb.
- `leftGrip`: the curl of the index finger, the other fingers and the thumb, from 0 to 1.
- `leftShrug`: the shoulder raised, and brought forward.
"""

import numpy as np

from kit.maths import Array, rotation
from kit.motion import Controls, Motion, pose
from kit.packed_glb import Frame, Take
from kit.rig import Pose

from .person import Build
from .skeleton import ANKLE, FINGERS, HEIGHT, LEG_X, SIDES, skeleton

RIG = skeleton(Build(HEIGHT))


def arms(side: str, **controls: tuple[float, ...] | float) -> Controls:
    """The controls of the `left` arm, the `right` or `both`: `arm`, `elbow` and so on."""
    sides = list(SIDES) if side == "both" else [side]
    return {s + name.title(): value for s in sides for name, value in controls.items()}


RELAXED: Pose = pose(
    {
        **arms("both", arm=(-2, 9, -6), elbow=15, wrist=(-8, 4, 0), grip=(0.2, 0.3, 0.2)),
        **arms("both", shrug=(0, 0)),
        **{joint: (0, 0, 0) for joint in ("spine", "chest", "neck", "head")},
    }
)
"""The upper body, where each idle and each gesture starts and ends."""

STANDING: Pose = pose(
    {
        "hips.move": (0, -0.003, 0),
        **{f"{side}Foot.at": ((LEG_X + 0.014) * x, ANKLE, 0) for side, x in SIDES.items()},
        **{f"{side}Foot": (0, 7 * x, 0) for side, x in SIDES.items()},
    }
)


def solve(controls: Pose) -> Frame:
    frame = RIG.solve(controls)
    for side, x in SIDES.items():
        mirror = np.diag([x, 1, 1])
        for joint, turn in left_arm(controls, side).items():
            frame[side + joint] = (RIG.offset(side + joint), mirror @ turn @ mirror)
    return frame


def left_arm(controls: Pose, side: str) -> dict[str, Array]:
    """One side's controls as the rotations of a left arm."""
    (forward, outward, swivel), bend = controls[f"{side}Arm"], float(controls[f"{side}Elbow"])
    (twist, flex, tip), (lift, hunch) = controls[f"{side}Wrist"], controls[f"{side}Shrug"]
    index, others, thumb = controls[f"{side}Grip"]
    shoulder = rotation((0, -hunch, lift))
    turns = {
        "Shoulder": shoulder,
        # An arm hangs as it did when its shoulder lifts.
        "UpperArm": shoulder.T @ rotation((-forward, 0, outward)) @ rotation((0, swivel, 0)),
        # Few rigs have a twist joint, so the forearm and the wrist share the twist.
        "LowerArm": rotation((-bend, 0, 0)) @ rotation((0, 0.4 * twist, 0)),
        "Hand": rotation((-tip, 0.6 * twist, -flex)),
        "ThumbMetacarpal": rotation((22 * thumb - 6, -42 * thumb, 0)),
        "ThumbProximal": rotation((40 * thumb, 0, -20 * thumb)),
    }
    for finger in FINGERS:
        curl = index if finger == "Index" else others
        turns[f"{finger}Proximal"] = rotation((0, 0, -80 * curl))
        turns[f"{finger}Intermediate"] = rotation((0, 0, -110 * curl))
    return turns


def take(seconds: float, motion: Motion, rate: float) -> Take:
    """With `rate` keys a second."""
    times = np.linspace(0, seconds, round(seconds * rate) + 1)
    return Take(seconds, [solve(motion(float(t))) for t in times])
