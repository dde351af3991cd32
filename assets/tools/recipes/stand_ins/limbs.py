"""The left arm and the left leg, with what is worn on them."""

from dataclasses import replace

import numpy as np

from kit.maths import Array, ramp, unit
from kit.surface import Surface, circle, column, grid, merge, spline, strand

from .person import Build
from .skeleton import (
    ANKLE,
    BALL,
    ELBOW,
    FINGERS,
    KNEE,
    KNUCKLES,
    LEG_X,
    SHOULDER,
    THIGH,
    THUMB,
    WRIST,
    arm_x,
)
from .trunk import as_pelvis

ARM = [(WRIST - 0.012, 0.019), (WRIST + 0.02, 0.0225), (0.93, 0.029), (1, 0.036), (1.04, 0.036)]
ARM += [(ELBOW, 0.035), (1.11, 0.037), (1.16, 0.041), (1.23, 0.044), (1.29, 0.045)]
"""Heights, and the bare arm's radius at each."""


def arm(build: Build, skin: Array, cloth: Array, cuff: Array, end: float = 0.865) -> Surface:
    """With a sleeve down to the height `end`."""

    def girth(y: float) -> float:
        return np.interp(y, *np.transpose(ARM)) * (1 + (build.limbs - 1) * ramp(y, WRIST, 1))

    x, top = arm_x(build), girth(SHOULDER) + 0.006
    hem = [(end + 0.004, -0.003), (end, 0.008), (end + 0.028, 0.009), (end + 0.03, 0.007)]
    loose = [(end + 0.04, 0.011), *((y, 0.008) for y, _ in ARM if y > end + 0.055)]
    levels = [(y, girth(y) + ease, girth(y) + ease, x, 0) for y, ease in hem + loose]
    # The cap leans in to the neck, so the shoulder slopes as one line with the trunk.
    for angle in np.radians([0, 25, 50, 72, 90]):
        wide, lean = top * np.cos(angle), 0.04 * np.sin(angle) ** 2
        levels.append((SHOULDER - 0.012 + 0.057 * np.sin(angle), wide, wide * 1.1, x - lean, 0))
    colours = np.array([cuff * 0.5, cuff, cuff] + [cloth] * (len(levels) - 3))
    heights = [y for y, _ in ARM if y < end] + [end + 0.01]
    bare = column([(y, girth(y), girth(y), x, 0) for y in heights], skin)
    sleeve = column(levels, colours, 14)
    # Its inner side is shaded as the chest is, which turns a deep crease into a seam.
    inner = ramp(sleeve.points[:, 1], 1.2, 1.3) * np.minimum(sleeve.normals[:, 0] - 0.3, 0)
    sleeve = replace(sleeve, normals=unit(sleeve.normals - np.outer(inner, (0.85, 0, 0))))
    whole = merge([sleeve, bare]).bound(
        "leftShoulder",
        (SHOULDER + 0.07, SHOULDER - 0.03, "leftUpperArm"),
        (ELBOW + 0.04, ELBOW - 0.04, "leftLowerArm"),
    )
    return merge([whole, hand(skin).placed((x, 0, 0))])


def hand(skin: Array) -> Surface:
    """Its palm faces the thigh, and its thumb is forward."""
    shape = [(-0.098, 0, 0.022), (-0.092, 0.0105, 0.037), (-0.075, 0.0145, 0.041)]
    shape += [
        (-0.045, 0.018, 0.039),
        (-0.02, 0.019, 0.03),
        (0, 0.0205, 0.022),
        (0.02, 0.012, 0.012),
    ]
    parts = [column([(WRIST + y, a, b, 0, 0) for y, a, b in shape], skin).bound("leftHand")]
    along = np.array([1, 0.96, 0.86, 0.6, 0.45, 0.3, 0, -0.2])
    taper = np.array([0, 0.6, 0.86, 0.94, 1, 1, 1.08, 0.9])
    for name, (z, length) in FINGERS.items():
        heights, knuckle = KNUCKLES - along * length, KNUCKLES - 0.45 * length
        radii = taper * (0.0092 if name == "Little" else 0.0102)
        finger = column([(y, r, r, 0, z) for y, r in zip(heights, radii)], skin, 7)
        parts.append(
            finger.bound(
                "leftHand",
                (KNUCKLES + 0.012, KNUCKLES - 0.012, f"left{name}Proximal"),
                (knuckle + 0.012, knuckle - 0.012, f"left{name}Intermediate"),
            )
        )
    path = spline(THUMB + (0, WRIST, 0), 21)[[0, 4, 8, 11, 15, 18, 19, 20]]
    radii = np.array([0.012, 0.017, 0.0145, 0.0125, 0.012, 0.0105, 0.008, 0])
    thumb = strand(path, radii, skin, 7, (1, 0, 0))
    joint = WRIST + THUMB[1, 1]
    parts.append(
        thumb.bound("leftThumbMetacarpal", (joint + 0.012, joint - 0.012, "leftThumbProximal"))
    )
    return merge(parts)


def leg(build: Build, cloth: Array, leather: Array, sole: Array, flare: float = 0) -> Surface:
    """`flare` widens the trousers toward the hem."""
    cut = [(0.1, 0.02), (0.088, 0.046), (0.125, 0.047), (0.128, 0.044), (0.22, 0.049)]
    cut += [(0.34, 0.056), (0.43, 0.055), (KNEE, 0.056), (0.53, 0.059), (0.63, 0.069)]
    cut += [(0.74, 0.078), (0.81, 0.081), (THIGH, 0.078), (0.94, 0.06)]
    levels = []
    for y, radius in cut:
        size = radius * (build.limbs + (build.hips - build.limbs) * ramp(y, 0.5, 0.8))
        size += flare * ramp(y, 0.7, 0.1)
        x = LEG_X * (1 + (0.9 * build.hips - 1) * ramp(y, 0.5, 0.85))
        levels.append((y, size, size * 1.1, x, 0))
    colours = np.array([cloth * 0.4, cloth * 1.25, cloth * 1.25] + [cloth] * (len(cut) - 3))
    trousers = column(levels, colours, 14).bound(
        "hips",
        (THIGH + 0.06, THIGH - 0.08, "leftUpperLeg"),
        (KNEE + 0.05, KNEE - 0.05, "leftLowerLeg"),
    )
    return merge([as_pelvis(trousers), shoe(leather, sole)])


def shoe(leather: Array, sole: Array) -> Surface:
    # Level slices: a height, the heel's Z, the toe's Z, and half the width.
    slices = [(0, 0, 0, 0), (0, -0.06, 0.178, 0.044), (0.003, -0.064, 0.183, 0.047)]
    slices += [(0.02, -0.064, 0.183, 0.047), (0.022, -0.061, 0.179, 0.045)]
    slices += [(0.045, -0.061, 0.17, 0.043), (0.062, -0.058, 0.13, 0.04)]
    slices += [(0.082, -0.05, 0.068, 0.037), (0.125, -0.038, 0.038, 0.033)]
    angles = circle(16)
    across, ahead = np.sign(np.sin(angles)) * abs(np.sin(angles)) ** 0.75, np.cos(angles)
    rows = []
    for y, heel, toe, half in slices:
        z = (heel + toe) / 2 + (toe - heel) / 2 * ahead
        rows.append(np.stack([LEG_X + half * across * (1 + 0.1 * ahead), 0 * z + y, z], axis=1))
    mesh = grid(rows, np.array([sole] * 4 + [leather] * 5))
    mesh = mesh.bound("leftLowerLeg", (ANKLE + 0.04, ANKLE, "leftFoot"))
    return mesh.pulled("leftToes", ramp(mesh.points[:, 2], BALL - 0.025, BALL + 0.02))
