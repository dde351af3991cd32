"""How the guardian moves: slowly, and with weight. `walk`, `run` and `turn` move the root."""

import numpy as np

from kit.maths import Vector, ramp, rotation
from kit.motion import Clip, Controls, Gait, Motion, add, blink, keyed, pose, trailing, wave
from kit.rig import SIDES, Pose, Rig

WALK = Gait(speed=1.2, seconds=2, stance=0.6, lift=0.22, foot=4)
RUN = Gait(speed=3, seconds=1.2, stance=0.42, lift=0.42, foot=4)


def hands(at: Vector, turn: Vector) -> Pose:
    """The left wrist as given, and the right as its mirror image."""
    controls: dict[str, Vector] = {}
    for side, x in SIDES.items():
        controls[f"hand{side}.at"] = np.multiply(at, (x, 1, 1))
        controls[f"hand{side}"] = np.multiply(turn, (1, x, x))
    return pose(controls)


def body(drop: float, ahead: float, spine: float, chest: float, head: float) -> Pose:
    """Where the hips are, and how far each joint above them bends forward."""
    bends = {"spine": (spine, 0, 0), "chest": (chest, 0, 0), "head": (head, 0, 0)}
    return pose({"hips.move": (0, -drop, ahead), **bends})


def mouth(weight: float) -> Pose:
    return pose({"morph.mouthOpen": weight})


AT_EASE = body(0.08, 0, 2, 4, -2) | hands((1.2, 1.32, 0.24), (-12, 0, 0)) | mouth(0)
STAND = AT_EASE | pose(
    {
        "footL.at": (0.52, 0.28, 0),
        "footL": (0, 8, 0),
        "footR.at": (-0.52, 0.28, 0),
        "footR": (0, -8, 0),
    }
)
KNEEL = (
    STAND
    | body(0.66, -0.55, 27, 22, 14)
    | hands((1.15, 0.55, 0.5), (0, 0, 0))
    | pose({"footR.at": (-0.5, 0.62, -1.15), "footR": (75, 0, 0), "morph.blink": 1})
)


def clips(rig: Rig) -> dict[str, Clip]:
    stiff = {
        "dormant": Clip(1, lambda _: KNEEL),
        "wake": wake(),
        "idle": Clip(4, idle),
        "walk": Clip(WALK.seconds, lambda t: stride(rig, WALK, t, effort=0)),
        "run": Clip(RUN.seconds, lambda t: stride(rig, RUN, t, effort=1)),
        "turn": Clip(2, turn, loops=False),
        "talk": talk(),
        "roar": roar(),
        "heave": heave(),
    }
    return {name: trailing(clip, "chest", {"head": 0.1}) for name, clip in stiff.items()}


def shuddering(motion: Motion, start: float, end: float, degrees: float) -> Motion:
    def shaken(t: float) -> Pose:
        size = degrees * ramp(t, start, start + 0.15) * ramp(t, end, end - 0.3)
        return add(motion(t), {"chest": (0, 0, size * wave(t, 0.17))})

    return shaken


def idle(t: float) -> Pose:
    breath, sway = wave(t, 4), wave(t, 4, 0.25)
    offsets: Controls = {
        "hips.move": (0.025 * sway, 0.015 * breath, 0),
        "chest": (-2 * breath, 0, 0),
        "head": (breath, 6 * wave(t, 4, 0.1), 0),
        "handL.at": (0.02 * sway, 0.03 * wave(t, 4, 0.1), 0),
        "handR.at": (0.02 * sway, 0.03 * wave(t, 4, 0.15), 0),
        "morph.blink": blink(t, 2.6),
    }
    return add(STAND, offsets)


def stride(rig: Rig, gait: Gait, t: float, effort: float) -> Pose:
    """`effort` goes from 0, a walk, to 1, a run."""
    cycle, step = gait.seconds, gait.seconds / 2
    left_ahead, left_loaded = wave(t, cycle, -0.25), wave(t, cycle, 0.05)
    bob = 0.06 * wave(t, step, 0.33 + 0.2 * effort) - 0.1 - 0.1 * effort
    offsets: dict[str, Vector] = {
        "root.move": (0, 0, gait.speed * t),
        "hips.move": (0.1 * left_loaded, bob, 0),
        "hips": (0, -8 * left_ahead, 2 * left_loaded),
        "spine": (4 + 10 * effort, 6 * left_ahead, -4 * left_loaded),
        "chest": (2.5 * wave(t, step, -0.05), 10 * left_ahead, 0),
        "head": (-4 - 9 * effort, -6 * left_ahead, 0),
    }
    for side, x in SIDES.items():
        swing = -x * wave(t, cycle, -0.2)
        rise = bob + 0.1 + 0.1 * swing + 0.45 * effort
        offsets[f"hand{side}.at"] = (0.1 * left_loaded, rise, 0.55 * swing + 0.3 * effort)
        offsets[f"hand{side}"] = (22 * x * wave(t, cycle, -0.12) - 45 * effort, 0, 0)
    return add(STAND | gait.feet(rig, t), offsets)


def turn(t: float) -> Pose:
    """A quarter turn to the left: the head leads, then the left foot lands, then the right."""
    heading = 90 * ramp(t, 0.2, 1.8)
    glance = ramp(t, 0, 0.45) * ramp(t, 1.7, 0.7)
    feet, lifts = {}, {}
    for side, (start, end) in {"L": (0.3, 0.95), "R": (1.05, 1.7)}.items():
        share = ramp(t, start, end)
        # Controls turn with the root, so a planted foot has to turn back against it.
        swivel = np.array([0, 90 * share - heading, 0])
        lifts[side] = np.sin(np.pi * share)
        at = rotation(swivel) @ STAND[f"foot{side}.at"] + (0, 0.26 * lifts[side], 0)
        feet |= {f"foot{side}.at": at, f"foot{side}": STAND[f"foot{side}"] + swivel}
    lean = wave(t, 2, 0.5) * ramp(t, 0, 0.3) * ramp(t, 2, 1.7)
    offsets: Controls = {
        "root": (0, heading, 0),
        "root.move": (0, 0, 0),
        "hips.move": (0.18 * lean, -0.08 * np.sin(np.pi * t / 2), 0),
        "chest": (0, 14 * glance, -3 * lean),
        "head": (0, 26 * glance, 0),
        "handL.at": (0.15 * lean, 0.08 * glance, -0.25 * glance),
        "handR.at": (0.15 * lean, 0.08 * glance, 0.25 * glance),
    }
    return add(STAND | feet, offsets)


def wake() -> Clip:
    """The eyes open at 0.6 s. It pushes off the ground, and stamps a foot down at 2.8 s."""
    keys: dict[float, Controls] = {
        0.45: {"head": (21, 0, 0)},
        0.65: {"morph.blink": 0},
        1.2: body(0.66, -0.55, 26, 17, -33),
        1.6: body(0.71, -0.45, 30, 22, -24),
        2.3: body(0.3, -0.2, 18, 12, -16)
        | hands((1.25, 1.1, 0.55), (-10, 0, 0))
        | pose({"footR.at": (-0.5, 0.7, -0.7), "footR": (40, 0, 0)}),
        2.58: body(0.12, -0.05, 6, 4, -8)
        | hands((1.35, 1.5, 0.3), (-20, 0, 10))
        | pose({"footR.at": (-0.52, 0.62, 0), "footR": (-5, -8, 0)}),
        2.8: STAND | body(0.24, 0, 7, 9, 2) | hands((1.3, 1.25, 0.35), (-10, 0, 0)),
        3.35: body(0.03, 0, -4, -10, -8) | hands((1.5, 1.6, 0.05), (-30, 0, 15)) | mouth(0.6),
        4.0: STAND,
    }
    return Clip(4, shuddering(keyed(KNEEL, keys), 0.1, 1.1, 1), loops=False)


def talk() -> Clip:
    keys: dict[float, Controls] = {
        0.4: {"head": (-5, 0, 0), "chest": (1, 0, 0)},
        1.2: {
            "handL.at": (1.2, 2.05, 1.1),
            "handL": (-85, 15, 0),
            "chest": (9, -8, 0),
            "head": (10, 8, 5),
        },
        1.8: {"handL.at": (1.2, 1.9, 1.1), "head": (14, 4, 2)},
        2.7: {
            "handL.at": (1.7, 2.05, 0.8),
            "handL": (-80, 50, 0),
            "chest": (5, 5, 0),
            "head": (7, -6, -4),
        },
        3.9: STAND,
    }
    gestures = keyed(STAND, keys)

    def motion(t: float) -> Pose:
        return gestures(t) | pose({"morph.blink": blink(t, 2.2)})

    return Clip(4, motion)


def roar() -> Clip:
    """Rears back, then roars from 0.9 to 2.2 s with its arms flung wide."""
    keys: dict[float, Controls] = {
        0.7: body(0.04, -0.14, -7, -13, -16) | hands((0.85, 2.3, 0.8), (-120, -35, 0)) | mouth(0.2),
        1.0: body(0.38, 0.14, 15, 12, -30) | hands((2.2, 2.6, 0.4), (-110, 70, 0)) | mouth(1.15),
        1.25: body(0.3, 0.1, 11, 7, -24) | hands((2.05, 2.9, 0.55), (-135, 60, 0)) | mouth(1),
        2.1: {"head": (-26, 12, 4)} | hands((2, 3.05, 0.55), (-145, 60, 0)),
        2.65: body(0.16, 0, 5, 9, 3) | hands((1.3, 1.3, 0.35), (-10, 0, 0)) | mouth(0.1),
        3.0: STAND,
    }
    return Clip(3, shuddering(keyed(STAND, keys), 1, 2.3, 1.6), loops=False)


def heave() -> Clip:
    """Grips a gate 1.5 m ahead at 1 s, hauls from 1.5 s, and has it overhead at 3.3 s."""
    keys: dict[float, Controls] = {
        0.3: body(0.03, 0, -2, -4, 6) | hands((1.3, 1.55, 0.35), (-30, 0, 0)),
        1.0: body(0.76, -0.22, 28, 16, -32) | hands((1, 0.5, 1.05), (-75, 0, 0)),
        1.5: body(0.84, -0.3, 26, 12, -42) | mouth(0.3),
        2.3: body(0.2, -0.1, 0, -4, -8) | hands((1, 2.3, 1.05), (-95, 0, 0)) | mouth(0.5),
        2.65: body(0.48, 0.05, 2, -4, -14) | hands((1, 2.4, 1.05), (-115, 0, 0)) | mouth(0.2),
        3.3: body(0.03, 0.16, 3, -3, -24) | hands((1, 4.3, 1.15), (-135, 0, 0)) | mouth(1),
        3.6: body(0.16, 0.14, 3, 0, -12) | hands((1, 4.1, 1.15), (-135, 0, 0)) | mouth(0.5),
        4.0: body(0.1, 0.14, 3, 0, -4) | hands((1, 4.18, 1.15), (-135, 0, 0)) | mouth(0),
    }
    return Clip(4, shuddering(keyed(STAND, keys), 1.1, 2.5, 1.2), loops=False)
