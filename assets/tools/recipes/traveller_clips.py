"""How the traveller moves."""

from collections.abc import Mapping

from kit.motion import Clip, Controls, Gait, add, blink, keyed, pose, trailing, wave
from kit.rig import Pose, Rig

WALK = Gait(speed=1, seconds=1, stance=0.58, lift=0.07)
RUN = Gait(speed=3, seconds=2 / 3, stance=0.32, lift=0.24)

STAND = pose(
    {
        "hips.move": (0, -0.02, 0),
        "footL.at": (0.12, 0.08, 0.07),
        "footL": (0, 10, 0),
        "footR.at": (-0.12, 0.08, -0.05),
        "footR": (0, -14, 0),
        "handL.at": (0.28, 0.72, 0.06),
        "handL": (-15, 0, 8),
        "handR.at": (-0.3, 0.92, 0.27),
        "handR": (-44, -8, 0),
    }
)
UPRIGHT = STAND | pose({"spine": (0, 0, 0), "chest": (0, 0, 0), "head": (0, 0, 0)})
"""The key that ends a gesture."""


def clips(rig: Rig) -> dict[str, Clip]:
    stiff = {
        "idle": Clip(4, idle),
        "walk": Clip(WALK.seconds, lambda t: stride(rig, WALK, t, effort=0)),
        "run": Clip(RUN.seconds, lambda t: stride(rig, RUN, t, effort=1)),
        "talk": talk(),
        "kindle": kindle(),
        "raiseTorch": raise_torch(),
        "pullLever": pull_lever(),
        "recoil": recoil(),
        "nod": nod(),
    }
    return loosened(stiff)


def loosened(stiff: dict[str, Clip]) -> dict[str, Clip]:
    """With the head, hat and cloak following through."""
    lags = {"head": 0.06, "hatTip": 0.2, "cloak": 0.14, "hem": 0.26}
    return {name: trailing(clip, "chest", lags) for name, clip in stiff.items()}


def breeze(t: float) -> Pose:
    """Repeats every two seconds."""
    return pose(
        {
            "cloak": (3 + 2 * wave(t, 2), 0, 0),
            "hem": (5 + 4 * wave(t, 2, 0.2), 0, 3 * wave(t, 1)),
            "hatTip": (5 * wave(t, 2, 0.3), 0, 0),
        }
    )


def gesture(seconds: float, blinks: tuple[float, ...], keys: Mapping[float, Controls]) -> Clip:
    """Plays once, from standing."""
    body = keyed(STAND, keys)
    return Clip(
        seconds, lambda t: add(body(t) | breeze(t), {"morph.blink": blink(t, *blinks)}), loops=False
    )


def idle(t: float) -> Pose:
    breath, sway = wave(t, 2), wave(t, 4)
    return add(
        STAND | breeze(t),
        {
            "hips.move": (0.012 * sway, 0.004 * breath, 0),
            "chest": (-1.5 * breath, 2 * sway, sway),
            "head": (breath, 9 * wave(t, 4, 0.1), 0),
            "handL.at": (0.01 * sway, 0.006 * breath, 0),
            "handR.at": (0.01 * sway, 0.01 * wave(t, 2, 0.15), 0),
            "morph.blink": blink(t, 1.2, 3.4),
        },
    )


def stride(rig: Rig, gait: Gait, t: float, effort: float) -> Pose:
    """`effort` goes from 0, a walk, to 1, a run."""
    cycle, step = gait.seconds, gait.seconds / 2
    left_ahead, left_loaded = wave(t, cycle, -0.25), wave(t, cycle)
    # A walker is highest over the planted foot, and a runner in the air.
    bob = (0.018 + 0.02 * effort) * wave(t, step, 0.3 + 0.27 * effort)
    return add(
        STAND | gait.feet(rig, t),
        {
            "hips.move": (0.018 * left_loaded, bob - 0.022 - 0.035 * effort, 0),
            "hips": (0, -7 * left_ahead, 2 * left_loaded),
            "spine": (4 + 11 * effort, 5 * left_ahead, -2 * left_loaded),
            "chest": (1.5 * wave(t, step), (7 + 6 * effort) * left_ahead, 0),
            "head": (-4 - 8 * effort, -4 * left_ahead, 0),
            "handL.at": (
                0,
                bob + 0.02 + 0.17 * effort,
                0.08 * effort - (0.16 + 0.06 * effort) * left_ahead,
            ),
            "handL": (22 * wave(t, cycle, -0.17) - 60 * effort, 0, 0),
            "handR.at": (0, bob, 0.04 * left_ahead + 0.08 * effort),
            "handR": (3 * wave(t, step, 0.5), 0, 0),
            "cloak": (6 + 14 * effort + 2 * wave(t, step, 0.5), 0, 0),
            "hem": (8 + 16 * effort + (5 + 6 * effort) * wave(t, step, 0.7), 0, 0),
            "hatTip": (8 * wave(t, step, 0.6), 0, 0),
        },
    )


def talk() -> Clip:
    gestures = keyed(
        STAND,
        {
            0.3: {"handL.at": (0.25, 0.8, 0.1), "head": (5, 0, 0)},
            0.8: {
                "handL.at": (0.33, 1.02, 0.3),
                "handL": (-100, 30, 0),
                "head": (-6, 6, 4),
                "chest": (-3, -6, 0),
            },
            1.3: {"handL.at": (0.3, 0.94, 0.3), "head": (5, 3, 2)},
            2.0: {
                "handL.at": (0.46, 1.02, 0.2),
                "handL": (-95, 65, 0),
                "head": (-4, -8, -5),
                "chest": (-2, 6, 0),
            },
            2.7: {
                "handL.at": (0.24, 0.95, 0.32),
                "handL": (-80, 0, 0),
                "head": (7, 0, 0),
                "chest": (4, -3, 0),
            },
            3.6: STAND | pose({"head": (0, 0, 0), "chest": (0, 0, 0)}),
        },
    )

    def motion(t: float) -> Pose:
        return add(gestures(t) | breeze(t), {"morph.blink": blink(t, 1.6, 3.7)})

    return Clip(4, motion)


def kindle() -> Clip:
    """Draws back, dips the torch in a bowl a metre ahead, and starts from the flare at 1.6 s."""
    keys = keyed(
        STAND,
        {
            0.5: {
                "handR.at": (-0.38, 1.02, 0.14),
                "handR": (-36, -22, 0),
                "hips.move": (0, -0.03, -0.04),
                "chest": (-6, -16, 0),
                "head": (12, 14, 0),
            },
            1.1: {
                "handR.at": (-0.12, 1.16, 0.58),
                "handR": (12, 8, 0),
                "handL.at": (0.32, 0.78, -0.06),
                "hips.move": (0, -0.05, 0.08),
                "spine": (9, 6, 0),
                "chest": (7, 16, 0),
                "head": (2, -18, 0),
            },
            1.6: {"handR.at": (-0.11, 1.13, 0.61), "handR": (17, 8, 0), "spine": (11, 6, 0)},
            1.85: {
                "handR.at": (-0.43, 1.08, 0.12),
                "handR": (-42, -85, 0),
                "handL.at": (0.2, 1.25, 0.2),
                "handL": (-150, -30, 0),
                "morph.mouthOpen": 1,
                "hips.move": (0, -0.07, -0.11),
                "spine": (-7, 0, 0),
                "chest": (-9, -10, 0),
                "head": (-2, -8, 0),
            },
            2.25: {
                "hips.move": (0, -0.05, -0.08),
                "spine": (-4, 0, 0),
                "chest": (-4, -6, 0),
                "morph.mouthOpen": 0.6,
            },
            3.0: STAND
            | pose(
                {
                    "spine": (0, 0, 0),
                    "chest": (0, 0, 0),
                    "head": (0, 0, 0),
                    "morph.mouthOpen": 0,
                    "morph.happy": 0.7,
                }
            ),
        },
    )
    return Clip(
        3.2, lambda t: add(keys(t) | breeze(t), {"morph.blink": blink(t, 0.3, 1.72)}), loops=False
    )


def raise_torch() -> Clip:
    """Crouches, thrusts the torch overhead at 0.85 s, overshoots, and holds it there."""
    keys = keyed(
        STAND,
        {
            0.5: {
                "handR.at": (-0.36, 0.8, 0.18),
                "handR": (-45, -50, 0),
                "morph.happy": 0.5,
                "hips.move": (0, -0.13, -0.03),
                "spine": (10, 0, 0),
                "chest": (10, 10, 4),
                "head": (8, 0, 0),
            },
            0.85: {
                "handR.at": (-0.43, 1.59, 0.1),
                "handR": (-104, 0, 0),
                "handL.at": (0.42, 0.84, -0.04),
                "hips.move": (0, -0.008, 0.02),
                "spine": (-5, 0, -3),
                "chest": (-10, -12, -9),
                "head": (-12, -14, 4),
                "morph.mouthOpen": 0.8,
                "morph.happy": 1,
            },
            1.15: {
                "handR.at": (-0.44, 1.5, 0.18),
                "handR": (-72, -50, 0),
                "hips.move": (0, -0.035, 0),
                "chest": (-3, -9, -5),
            },
            1.5: {
                "handR.at": (-0.44, 1.55, 0.15),
                "handR": (-78, -55, 0),
                "hips.move": (0, -0.02, 0),
                "chest": (-6, -10, -7),
            },
            2.4: {"handL.at": (0.3, 0.76, 0.04), "head": (-5, -20, 5), "morph.mouthOpen": 0.1},
        },
    )
    return Clip(
        6, lambda t: add(keys(t) | breeze(t), {"morph.blink": blink(t, 0.5, 2.2, 4.9)}), loops=False
    )


def pull_lever() -> Clip:
    """The left hand grips at 0.5 s, hauls with the body's weight, and lets go at 1.1 s."""
    keys: dict[float, Controls] = {
        0.22: {"handL.at": (0.3, 1, 0.16), "handL": (-110, 0, 0), "chest": (-4, 8, 0)},
        0.5: {
            "handL.at": (0.18, 1.05, 0.52),
            "handL": (-90, 0, 0),
            "handR.at": (-0.38, 0.92, 0.22),
            "handR": (-44, -30, 0),
            "hips.move": (0, -0.04, 0.06),
            "spine": (8, -5, 0),
            "chest": (5, -14, 0),
            "head": (6, 18, 0),
        },
        0.62: {"hips.move": (0, -0.08, 0.04), "spine": (10, -5, 0)},
        1.0: {
            "handL.at": (0.2, 0.9, 0.16),
            "handR.at": (-0.36, 0.9, 0.2),
            "hips.move": (0, -0.11, -0.12),
            "spine": (-6, 3, 0),
            "chest": (-5, 12, 0),
            "head": (14, -6, 0),
            "morph.mouthOpen": 0.5,
        },
        1.1: {"hips.move": (0, -0.12, -0.13), "chest": (-8, 15, 0)},
        1.5: UPRIGHT | pose({"morph.mouthOpen": 0}),
    }
    return gesture(1.5, (0.95,), keys)


def recoil() -> Clip:
    """Flinches, steps back behind a raised arm, and recovers."""
    keys: dict[float, Controls] = {
        0.1: {"hips.move": (0, -0.05, 0.01), "chest": (5, 0, 0)},
        0.23: {
            "footR.at": (-0.14, 0.16, -0.2),
            "hips.move": (0, -0.04, -0.08),
            "handL.at": (0.26, 1.12, 0.2),
            "handL": (-120, -20, 0),
            "chest": (-9, -6, 0),
            "morph.mouthOpen": 1,
        },
        0.38: {
            "footR.at": (-0.16, 0.08, -0.34),
            "hips.move": (0, -0.12, -0.2),
            "handL.at": (0.14, 1.24, 0.03),
            "handL": (-160, -40, 0),
            "handR.at": (-0.46, 0.88, -0.04),
            "handR": (-50, -50, 0),
            "spine": (-9, 0, 0),
            "chest": (-10, -16, 0),
            "head": (-6, 8, 0),
        },
        0.85: {
            "hips.move": (0, -0.1, -0.16),
            "handL.at": (0.2, 1.1, 0.12),
            "spine": (-2, 0, 0),
            "chest": (-3, -10, 0),
            "head": (-16, 8, 0),
            "morph.mouthOpen": 0.6,
        },
        1.12: {
            "footR.at": (-0.14, 0.14, -0.18),
            "hips.move": (0.03, -0.05, -0.05),
            "handL.at": (0.26, 0.9, 0.2),
            "handL": (-70, 0, 0),
            "handR.at": (-0.38, 0.9, 0.16),
        },
        1.42: UPRIGHT | pose({"morph.mouthOpen": 0}),
    }
    return gesture(1.5, (0.12, 1.1), keys)


def nod() -> Clip:
    keys: dict[float, Controls] = {
        0.2: {"head": (-7, 0, 0), "chest": (-2, 0, 0)},
        0.48: {"head": (20, 0, 2), "chest": (5, 0, 0), "morph.happy": 0.8},
        0.75: {"head": (-4, 0, 0), "chest": (0, 0, 0)},
        0.93: {"head": (5, 0, 0)},
        1.2: UPRIGHT | pose({"morph.happy": 0.3}),
    }
    return gesture(1.2, (0.48,), keys)
