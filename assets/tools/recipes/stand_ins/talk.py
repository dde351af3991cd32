"""Beats of the hands that suit any line. They stay below the chin, clear of a close-up."""

from kit.packed_glb import Take

from .performance import OPEN, SOFT, body, performed
from .posing import arms


def takes() -> dict[str, Take]:
    gestures = [talk_1, talk_2, talk_3, talk_4, talk_5]
    return {gesture.__name__: gesture() for gesture in gestures}


def talk_1() -> Take:
    """Offers the thought on an open right palm."""
    return performed(
        2,
        (0.4, body((-1, 2, 0), (-3, 0, 0))),
        (0.4, arms("right", arm=(8, 11, -10), elbow=90, wrist=(15, 14, 0), grip=SOFT)),
        (0.7, body((3, -3, 0), (3, 2, 3))),
        (0.7, arms("right", arm=(16, 11, 12), elbow=78, wrist=(72, -14, 0), grip=OPEN)),
        (1.2, body((2, -2, 0), (0, 2, 4))),
        (1.2, arms("right", arm=(13, 11, 16), elbow=84, wrist=(66, -6, 0), grip=SOFT)),
    )


def talk_2() -> Take:
    """Opens both hands outward."""
    return performed(
        2.2,
        (0.45, body((2, 0, 0), (2, 0, 0))),
        (0.45, arms("both", arm=(10, 12, -14), elbow=84, wrist=(10, 10, 0), grip=SOFT)),
        (0.8, body((-3, 0, 0), (-2, 0, -3))),
        (0.8, arms("both", arm=(10, 12, 20), elbow=84, wrist=(62, -14, 0), grip=OPEN)),
        (0.8, arms("both", shrug=(3, 0))),
        (0.8, {"leftElbow": 76}),
        (1.35, body((-1, 0, 0), (3, 0, -2))),
        (1.35, arms("both", arm=(8, 12, 15), elbow=78, wrist=(54, -4, 0), grip=SOFT)),
        (1.35, arms("both", shrug=(0, 0))),
    )


def talk_3() -> Take:
    """Chops twice with the left hand, and the head goes with it."""
    return performed(
        2,
        (0.4, body((-1, -2, 0), (-4, 0, 0))),
        (0.4, arms("left", arm=(16, 12, -2), elbow=96, wrist=(8, -4, 14), grip=OPEN)),
        (0.6, body((3, -4, 0), (4, 3, 0))),
        (0.6, arms("left", elbow=66, wrist=(8, 0, -14))),
        (0.88, body((1, -3, 0), (-2, 3, 0))),
        (0.88, arms("left", elbow=90, wrist=(8, -4, 12))),
        (1.08, body((4, -4, 0), (5, 3, 0))),
        (1.08, arms("left", arm=(19, 12, 2), elbow=60, wrist=(14, 0, -14))),
        (1.3, arms("left", elbow=63, grip=SOFT)),
    )


def talk_4() -> Take:
    """Weighs one hand against the other."""
    return performed(
        2.4,
        (0.4, arms("both", arm=(8, 12, 4), elbow=62, wrist=(35, 4, 0), grip=SOFT)),
        (0.75, body((1, 4, -2), (1, 3, -5))),
        (0.75, arms("left", arm=(12, 12, 18), elbow=88, wrist=(72, -10, 0), grip=OPEN)),
        (0.95, {}),
        (1.35, body((1, -4, 2), (1, -3, 5))),
        (1.35, arms("left", arm=(6, 11, 10), elbow=56, wrist=(40, 4, 0), grip=SOFT)),
        (1.35, arms("right", arm=(12, 12, 18), elbow=88, wrist=(72, -10, 0), grip=OPEN)),
        (1.65, {"rightElbow": 80}),
    )


def talk_5() -> Take:
    """Makes a point with a raised finger."""
    return performed(
        2,
        (0.42, body((-2, 3, 0), (-3, -2, 2))),
        (0.42, arms("right", arm=(10, 13, 8), elbow=104, wrist=(-20, -12, 12), grip=(0, 0.8, 0.7))),
        (0.65, body((3, 4, 0), (3, -3, 3))),
        (0.65, arms("right", arm=(16, 13, 8), elbow=84, wrist=(-20, 0, -4))),
        (0.88, body((2, 4, 0), (0, -3, 3))),
        (0.88, arms("right", elbow=97, wrist=(-20, -8, 12))),
        (1.1, body((3, 4, 0), (4, -3, 2))),
        (1.1, arms("right", elbow=84, wrist=(-20, 0, 0))),
        (1.28, {}),
    )
