"""Gestures of the upper body that mean something."""

from kit.packed_glb import Take

from .performance import FIST, OPEN, POINTING, SOFT, body, performed
from .posing import arms


def takes() -> dict[str, Take]:
    gestures = [nod, shake_head, shrug, point, wave, laugh, angry, sad, think, surprised, bow]
    return {gesture.__name__: gesture() for gesture in gestures}


def nod() -> Take:
    return performed(
        1.3,
        (0.15, body((0, 0, 0), (-5, 0, 0))),
        (0.38, body((2, 0, 0), (15, 0, 0))),
        (0.6, body((1, 0, 0), (-1, 0, 0))),
        (0.82, body((1.5, 0, 0), (10, 0, 0))),
    )


def shake_head() -> Take:
    return performed(
        1.5,
        (0.2, body((-1, 1, 0), (2, 12, 0))),
        (0.45, body((-2, -2, 0), (4, -19, 0))),
        (0.72, body((-2, 2, 0), (4, 16, 0))),
        (1, body((-1, -1, 0), (3, -10, 0))),
    )


def shrug() -> Take:
    return performed(
        1.8,
        (0.18, body((2, 0, 0), (2, 0, 0))),
        (0.18, arms("both", shrug=(-2, 0), elbow=26)),
        (0.55, body((-3, 0, -1), (0, 3, 9))),
        (0.55, arms("both", arm=(2, 12, 38), elbow=84, wrist=(78, -20, 0), grip=OPEN)),
        (0.55, arms("both", shrug=(17, 3))),
        (1, body((-2, 0, -1), (1, 3, 10))),
        (1, arms("both", shrug=(15, 3), arm=(2, 12, 43), elbow=80)),
    )


def point() -> Take:
    """Straight ahead, with the right hand."""
    return performed(
        2,
        (0.35, body((-2, -5, 0), (-2, 4, 0))),
        (0.35, arms("right", arm=(18, 14, 0), elbow=100, wrist=(-10, 0, 10), grip=(0.3, 0.8, 0.7))),
        (0.65, body((4, 10, 0), (-1, -9, 0))),
        (0.65, arms("right", arm=(82, 12, -10), elbow=14, wrist=(-35, -4, -6), grip=POINTING)),
        (0.65, arms("right", shrug=(3, 8))),
        (1.25, body((3, 9, 0), (0, -8, 0))),
        (1.25, arms("right", arm=(78, 12, -10), elbow=18)),
    )


def wave() -> Take:
    return performed(
        2.3,
        (0.5, body((-2, 0, -3), (-2, 0, 5))),
        (0.5, arms("right", arm=(38, 32, 22), elbow=108, wrist=(-68, -10, 0), grip=OPEN)),
        (0.5, arms("right", shrug=(6, 0))),
        (0.72, arms("right", arm=(38, 32, 40), elbow=96, wrist=(-68, -10, -16))),
        (0.94, arms("right", arm=(38, 32, 16), elbow=110, wrist=(-68, -10, 12))),
        (1.16, arms("right", arm=(38, 32, 40), elbow=96, wrist=(-68, -10, -16))),
        (1.38, arms("right", arm=(38, 32, 18), elbow=110, wrist=(-68, -10, 12))),
        (1.55, arms("right", arm=(34, 34, 30), elbow=102, wrist=(-60, -6, -6))),
    )


def laugh() -> Take:
    """Rocks back, then folds forward, with the shoulders shaking."""
    keys = [
        (0.15, body((3, 0, 0), (4, 0, 0))),
        (0.45, arms("right", arm=(14, 18, -42), elbow=78, wrist=(10, 16, 0), grip=SOFT)),
        (0.45, arms("left", arm=(0, 12, -2), elbow=30)),
    ]
    for beat, lean in enumerate([-8, -9, -8, -6, -2, 2, 5, 6, 6, 4]):
        t, out = 0.45 + 0.135 * beat, beat % 2
        keys.append((t, body((lean + 2.5 * out, 0, 1), (1.4 * lean - 4 + 4 * out, 0, 3))))
        keys.append((t, arms("both", shrug=(8 - 7 * out, 2))))
    return performed(2.4, *keys)


def angry() -> Take:
    """Draws breath, and brings both fists down."""
    return performed(
        2,
        (0.42, body((-5, 0, 0), (-3, 0, 0))),
        (0.42, arms("both", arm=(8, 17, 2), elbow=104, wrist=(25, 10, 0), grip=FIST)),
        (0.42, arms("both", shrug=(9, -3))),
        (0.62, body((11, 0, 0), (-3, 0, 0))),
        (0.62, arms("both", arm=(18, 19, 4), elbow=58, wrist=(15, 0, -10), shrug=(5, 8))),
        (0.85, body((9, 2, 0), (-3, -5, 0))),
        (0.85, arms("both", elbow=68)),
        (1.3, body((8, 0, 0), (-1, 2, 0))),
        (1.3, arms("both", arm=(12, 17, 0), elbow=58)),
    )


def sad() -> Take:
    """A sigh."""
    return performed(
        2.5,
        (0.45, body((-4, 0, 0), (-4, 0, 0))),
        (0.45, arms("both", shrug=(6, -2), elbow=19)),
        (1.15, body((10, 0, 0), (15, 5, -3))),
        (1.15, arms("both", shrug=(-6, 10), arm=(9, 7, -14), elbow=9, grip=SOFT)),
        (1.7, body((10, 0, 0), (17, -4, -4))),
    )


def think() -> Take:
    """Brings a hand up under the chin."""
    return performed(
        2.5,
        (0.6, body((2, 3, 0), (0, 4, 6))),
        (0.6, arms("right", arm=(46, 2, -30), elbow=121, wrist=(50, 14, 0), grip=(0.55, 0.9, 0.3))),
        (0.6, arms("right", shrug=(0, 6))),
        (0.6, arms("left", arm=(0, 10, -8), elbow=22)),
        (1.15, body((2, 4, 0), (-3, 7, 7))),
        (1.15, arms("right", grip=(0.35, 0.9, 0.3))),
        (1.7, body((3, 3, 0), (2, 3, 5))),
        (1.7, arms("right", grip=(0.6, 0.9, 0.3))),
    )


def surprised() -> Take:
    """Starts back behind both palms."""
    return performed(
        1.7,
        (0.1, body((3, 0, 0), (4, 0, 0))),
        (0.3, body((-11, 0, 0), (1, 0, 0))),
        (0.3, arms("both", arm=(6, 20, 20), elbow=100, wrist=(-55, -32, 0), grip=OPEN)),
        (0.3, arms("both", shrug=(11, -4))),
        (0.95, body((-7, 0, 0), (4, 0, 0))),
        (0.95, arms("both", arm=(6, 17, 16), elbow=90, wrist=(-45, -22, 0), grip=SOFT)),
        (0.95, arms("both", shrug=(6, -2))),
    )


def bow() -> Take:
    """From the waist, since the legs belong to the layer below."""
    return performed(
        2.4,
        (0.3, body((-4, 0, 0), (-3, 0, 0))),
        (0.3, arms("right", arm=(12, 14, -20), elbow=50)),
        (0.95, body((36, 0, 0), (14, 0, 0))),
        (0.95, {"spine": (26, 0, 0), "chest": (10, 0, 0)}),
        (0.95, arms("right", arm=(24, 18, -58), elbow=90, wrist=(10, 10, 0), grip=OPEN)),
        (0.95, arms("left", arm=(24, 11, -8))),
        (1.4, {"spine": (27, 0, 0), "head": (10, 0, 0)}),
    )
