"""The other hero: one of the stand-ins, with her right hand closed for the torch."""

from dataclasses import replace

from kit.motion import pose
from kit.packed_glb import Character

from .stand_ins.cast import CAST
from .stand_ins.files import character
from .stand_ins.performance import FIST
from .stand_ins.posing import RELAXED, solve


def sailor() -> Character:
    joints = solve(RELAXED | pose({"rightGrip": FIST}))
    return replace(character(CAST["d"]), stance={name: turn for name, (_, turn) in joints.items()})
