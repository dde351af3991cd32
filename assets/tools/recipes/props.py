"""Small things that scenes place by themselves."""

import numpy as np

from kit.glb import Model
from kit.maths import Array, Random
from kit.mesh import join, mix, rgb
from kit.motion import Clip, pose, wave
from kit.rig import SIDES, Joint, Pose, Rig
from kit.shapes import ball, box, lathe, loft, ring, sheet, tube

from . import palette as ink


def brazier() -> Model:
    """The top of its fuel is about 1 m up."""
    random = Random(2)
    plinth = [
        (0.46, 0),
        (0.46, 0.1),
        (0.34, 0.13),
        (0.32, 0.22),
        (0.2, 0.28),
        (0.17, 0.55),
        (0.26, 0.63),
    ]
    parts = [
        lathe(plinth, 8, ink.STONE).mottled(random),
        lathe([(0.14, 0.63), (0.33, 0.72), (0.42, 0.88)], 8, ink.IRON),
        lathe(
            [(0.42, 0.86), (0.45, 0.88), (0.45, 0.92), (0.38, 0.92), (0.37, 0.885)],
            8,
            ink.BRASS,
            capped=False,
        ),
    ]
    claw = tube(
        [(0, 0.6, 0.24), (0, 0.72, 0.4), (0, 0.92, 0.47), (0, 1.05, 0.44)],
        [0.03, 0.03, 0.028, 0.004],
        4,
        ink.IRON,
    )
    log = tube([(0.08, 0.88, 0.31), (-0.04, 1.03, 0.04)], [0.05, 0.04], 5, ink.CHARCOAL)
    parts += [claw.placed(turn=(0, 90 * i + 22.5, 0)) for i in range(4)]
    parts += [log.placed(turn=(0, 60 * i, 0)) for i in range(6)]
    return Model(join(parts))


def flame() -> Model:
    """One metre tall and unlit. Its clip `flicker` makes the tongues lick."""
    random = Random(6)
    profile = [(0.1, 0), (0.2, 0.16), (0.16, 0.38), (0.07, 0.68), (0, 1)]
    tongue = loft([ring(*level, 5) for level in profile], ink.WHITE)
    tongues = [tongue.roughened(random, 0.025)]
    for turn in range(0, 360, 72):
        small = tongue.roughened(random, 0.03).placed(
            (0, 0, 0.14), (11, 0, 0), random.uniform(0.5, 0.72)
        )
        tongues.append(small.placed(turn=(0, turn, 0)))
    mesh = join(tongues)
    mesh = mesh.painted(
        mix(rgb("#ffd060"), rgb("#ff5a1e"), np.sqrt(np.clip(mesh.centres[:, 1] * 1.6, 0, 1)))
    )

    def bent(phase: float, points: Array) -> Array:
        x, y, z = points.transpose(2, 0, 1)
        moves = [
            np.sin(7 * y + phase),
            1.6 * np.sin(16 * x + 11 * z + phase),
            np.cos(6 * y + phase),
        ]
        return points + 0.08 * y[..., None] * np.stack(moves, axis=-1)

    mesh = mesh.morphed("lick", lambda p: bent(0, p)).morphed("curl", lambda p: bent(np.pi / 2, p))

    def flicker(t: float) -> Pose:
        gust = 0.8 + 0.3 * wave(t, 2 / 3)
        return pose({"morph.lick": gust * wave(t, 0.5), "morph.curl": gust * wave(t, 0.4, -0.25)})

    return Model(mesh, clips={"flicker": Clip(2, flicker)}, unlit=True)


def gull() -> Model:
    """Faces +Z. Its clip `fly` is three wingbeats and a glide."""
    spine = [(0, 0.01, -0.3), (0, 0, -0.08), (0, 0, 0.08), (0, 0.04, 0.19), (0, 0.04, 0.26)]
    body = tube(spine, [0.02, 0.07, 0.075, 0.05, 0.025], 5, ink.WHITE)
    beak = tube([(0, 0.04, 0.25), (0, 0.025, 0.34)], [0.02, 0.002], 4, ink.SCARF)
    joints, parts = {"body": Joint(None, (0, 0, 0))}, [join([body, beak]).bound("body")]
    for side, x in SIDES.items():
        joints[f"wing{side}"] = Joint("body", (0.04 * x, 0.03, 0))
        joints[f"tip{side}"] = Joint(f"wing{side}", (0.32 * x, 0.03, 0))
        chords = [(0.04, 0.1, -0.1), (0.32, 0.14, -0.06), (0.52, 0.05, -0.09), (0.72, -0.13, -0.13)]
        rows = np.array([[(out * x, 0.03, z) for z in edges] for out, *edges in chords])
        for i, (joint, colour) in enumerate(
            [("wing", ink.WHITE), ("tip", ink.WHITE), ("tip", ink.IRON)]
        ):
            parts.append(sheet(rows[i : i + 2], colour).lined(colour).bound(joint + side))

    def fly(t: float) -> Pose:
        effort = float(np.clip(1.6 * wave(t, 3) + 0.7, 0, 1))
        wing, tip = 12 + 32 * effort * wave(t, 0.5), -18 + 26 * effort * wave(t, 0.5, 0.2)
        controls = {f"wing{side}": (0, 0, wing * x) for side, x in SIDES.items()}
        controls |= {f"tip{side}": (0, 0, tip * x) for side, x in SIDES.items()}
        return pose(controls | {"body.move": (0, -0.03 * effort * wave(t, 0.5), 0)})

    return Model(join(parts), Rig(joints), {"fly": Clip(3, fly)})


def key() -> Model:
    """The keeper's key, with its bow at the origin and its bit along +Z."""
    turns = np.linspace(0, 2 * np.pi, 9)
    bow = tube([(0, 0.04 * np.sin(a), 0.04 * np.cos(a)) for a in turns], [0.012] * 9, 5, ink.BRASS)
    shank = tube([(0, 0, 0.04), (0, 0, 0.25)], [0.011, 0.011], 5, ink.BRASS)
    teeth = [box((0.014, 0.05, 0.022), ink.BRASS).placed((0, 0.03, z)) for z in (0.19, 0.23)]
    gem = ball(0.027, ink.RUNE)
    return Model(join([bow, shank, *teeth, gem]), roughness=0.5, glow=ink.RUNE)
