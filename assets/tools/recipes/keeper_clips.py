"""How the keeper moves: as the traveller does, but stooped, and with gestures of his own."""

from dataclasses import replace

from kit.motion import Clip, Controls, add, pose
from kit.rig import Rig

from . import traveller_clips
from .traveller_clips import UPRIGHT, gesture, loosened

STOOP: Controls = {
    "hips.move": (0, -0.012, -0.015),
    "spine": (4, 0, 0),
    "chest": (7, 0, 0),
    "head": (-11, 0, 0),
    "handL.at": (0.03, 0, 0.04),
    "handR.at": (-0.04, 0, 0.04),
}


def clips(rig: Rig) -> dict[str, Clip]:
    borrowed = traveller_clips.clips(rig)
    upright = {name: borrowed[name] for name in ("idle", "walk", "run", "talk", "nod")}
    own = (point, bow, surprised, explain, sad, laugh)
    upright |= loosened({make.__name__: make() for make in own})
    return {name: stooped(clip) for name, clip in upright.items()}


def stooped(clip: Clip) -> Clip:
    return replace(clip, motion=lambda t: add(clip.motion(t), STOOP))


def point() -> Clip:
    """Gathers his left arm in, flings it up and out at 0.9 s, and looks back at his listener."""
    keys: dict[float, Controls] = {
        0.55: {
            "handL.at": (0.1, 1, 0.27),
            "handL": (-100, -60, 0),
            "hips.move": (-0.03, -0.07, -0.02),
            "spine": (5, -6, 0),
            "chest": (5, -14, 0),
            "head": (6, 14, 0),
        },
        0.9: {
            "handL.at": (0.52, 1.52, 0.22),
            "handL": (-138, 50, 0),
            "handR.at": (-0.3, 0.9, 0.2),
            "hips.move": (0.04, -0.01, 0.04),
            "spine": (-5, 6, 0),
            "chest": (-10, 8, 5),
            "head": (-10, 32, 0),
            "morph.finger": 1,
        },
        1.2: {
            "handL.at": (0.53, 1.41, 0.26),
            "handL": (-120, 50, 0),
            "hips.move": (0.03, -0.025, 0.03),
            "chest": (-6, 5, 3),
        },
        1.6: {"handL.at": (0.53, 1.44, 0.25), "handL": (-125, 50, 0)},
        2.15: {"head": (6, -10, -3), "morph.finger": 1},
        2.9: UPRIGHT | pose({"morph.finger": 0}),
    }
    return gesture(3, (0.5, 1.85), keys)


def bow() -> Clip:
    """Draws himself up, bows from 1.1 to 1.5 s with a hand on his coat, and rises."""
    keys: dict[float, Controls] = {
        0.45: {
            "handL.at": (0.4, 0.95, 0.16),
            "handL": (-80, 40, 0),
            "spine": (-4, 0, 0),
            "chest": (-7, 0, 0),
            "head": (3, 0, 0),
            "morph.happy": 0.6,
        },
        1.1: {
            "handL.at": (0.05, 0.8, 0.24),
            "handL": (-80, -80, 0),
            "handR.at": (-0.44, 0.84, 0.16),
            "hips.move": (0, -0.07, -0.09),
            "spine": (26, 0, 0),
            "chest": (13, 0, 0),
            "head": (14, 0, 0),
        },
        1.5: {"spine": (23, 0, 0), "head": (18, 0, 0), "morph.happy": 1},
        2.15: UPRIGHT | pose({"chest": (-5, 0, 0), "handL.at": (0.27, 0.78, 0.14)}),
        2.5: UPRIGHT | pose({"morph.happy": 0.3}),
    }
    return gesture(2.5, (1.1, 1.2, 1.3, 1.4), keys)


def surprised() -> Clip:
    """Starts back, and lifts the lamp to see who is there."""
    keys: dict[float, Controls] = {
        0.3: {"hips.move": (0, -0.03, -0.05), "chest": (-12, 0, 0), "handL.at": (0.4, 0.95, 0.1)},
        1.0: {"handR.at": (-0.36, 1.3, 0.24), "hips.move": (0, -0.03, 0.03), "chest": (4, 8, 0)},
        2.1: {"handR.at": (-0.36, 1.26, 0.26), "handL.at": (0.3, 0.76, 0.06), "head": (0, 0, 6)},
        3.0: UPRIGHT,
    }
    return gesture(3, (0.15,), keys)


def explain() -> Clip:
    """Three beats of the hand, each further out."""
    keys: dict[float, Controls] = {2.6: UPRIGHT}
    for beat in range(3):
        x, t = 0.16 + 0.11 * beat, 0.45 + 0.6 * beat
        keys[t] = {"handL.at": (x, 1.06, 0.3), "handL": (-100, 20 * beat, 0), "head": (-3, 0, 0)}
        keys[t + 0.25] = {"handL.at": (x, 0.95, 0.33), "head": (5, 0, 0)}
    return gesture(2.6, (1.3,), dict(sorted(keys.items())))


def sad() -> Clip:
    """A breath in, and a sigh with a hand on his heart."""
    keys: dict[float, Controls] = {
        0.6: {"chest": (-7, 0, 0), "handL.at": (0.2, 0.95, 0.24), "handL": (-90, -50, 0)},
        1.3: {"chest": (8, 0, 0), "head": (12, 0, -6), "handL.at": (0.08, 1.02, 0.25)},
        2.2: {"chest": (6, 0, 0), "head": (6, 0, -5), "handL.at": (0.08, 1, 0.25)},
        3.0: UPRIGHT,
    }
    return gesture(3, (1.1, 1.2), keys)


def laugh() -> Clip:
    keys: dict[float, Controls] = {
        0.3 + 0.16 * shake: {"chest": (-9 + 5 * (shake % 2), 0, 0), "handL.at": (0.2, 0.82, 0.22)}
        for shake in range(7)
    }
    return gesture(2, (0.5,), keys | {2: UPRIGHT})
