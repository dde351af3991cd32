"""Puts each stand-in together, and lists the files."""

from collections.abc import Callable
from functools import partial

from kit.packed_glb import Character, Part
from kit.surface import Surface, merge

from . import cycles, gestures, talk
from .cast import CAST, StandIn
from .expressions import EXPRESSIONS, Expression
from .eyes import eyeball
from .head import Head
from .posing import RELAXED, RIG, solve
from .skeleton import FACE, HEIGHT, scaled, skeleton
from .skull import Skull
from .trunk import neck

STANCE = {joint: turn for joint, (_, turn) in solve(RELAXED).items()}


def character(who: StandIn) -> Character:
    skull, scale = Skull(who.looks), who.build.height / HEIGHT
    head = Head(skull)

    def on_neck(surface: Surface) -> Surface:
        return surface.placed(FACE).placed(scale=scale)

    body = merge([who.outfit(who.build, who.looks.skin), neck(who.looks.skin)])
    morphs = {name: on_neck(head.showing(face)) for name, face in EXPRESSIONS.items()}
    parts = (
        Part("body", body.placed(scale=scale), 0.9),
        Part("face", on_neck(head.showing(Expression())), 0.75, morphs),
        Part("hair", on_neck(who.hair(skull)).bound("head"), 0.8),
        Part("gaze", on_neck(eyeball(skull)), 0.6),
    )
    return Character(scaled(skeleton(who.build, skull.eye), scale), STANCE, parts)


def moves() -> Character:
    return Character(RIG, STANCE, takes=cycles.takes() | talk.takes() | gestures.takes())


RECIPES: dict[str, Callable[[], Character]] = {
    **{f"stand-ins/{name}.glb": partial(character, who) for name, who in CAST.items()},
    "stand-ins/moves.glb": moves,
}
