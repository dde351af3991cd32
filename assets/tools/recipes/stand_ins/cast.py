"""Who the six are."""

from collections.abc import Callable
from dataclasses import dataclass

from kit.maths import Array
from kit.mesh import rgb
from kit.surface import Surface, merge

from . import hair, outfits
from .person import Build, Looks
from .skull import Skull


@dataclass(frozen=True)
class StandIn:
    build: Build
    looks: Looks
    hair: Callable[[Skull], Surface]
    outfit: Callable[[Build, Array], Surface]


CAST = {
    "a": StandIn(
        Build(1.75, shoulders=1.02),
        Looks(rgb("#dba67e"), rgb("#bd7563"), rgb("#6a7038"), rgb("#4d2f1e"), brows=1.1),
        hair.parted,
        outfits.jacket,
    ),
    "b": StandIn(
        Build(1.71, shoulders=1.03, waist=1.02, hips=1.02),
        Looks(
            rgb("#86553a"),
            rgb("#74402f"),
            rgb("#58341c"),
            rgb("#271c19"),
            cheeks=1.08,
            nose=(1.25, 0.9),
            eyes=1.05,
            pout=1.35,
        ),
        hair.curls,
        outfits.roll_neck,
    ),
    "c": StandIn(
        Build(1.61, shoulders=0.98, waist=0.96, hips=0.95, limbs=0.95),
        Looks(
            rgb("#e8c09a"),
            rgb("#cf8673"),
            rgb("#4a2e1d"),
            rgb("#252532"),
            chin=0.96,
            cheeks=1.06,
            nose=(0.98, 0.8),
            eyes=0.88,
            slant=0.1,
            brows=0.9,
        ),
        hair.bob,
        outfits.hoodie,
    ),
    "d": StandIn(
        Build(1.76, shoulders=0.97, waist=0.92, hips=0.96, limbs=0.92),
        Looks(
            rgb("#f0c4a8"),
            rgb("#d48a7c"),
            rgb("#4d86a8"),
            rgb("#a84e24"),
            jaw=0.95,
            chin=1.03,
            cheeks=0.92,
            nose=(0.88, 1.15),
            pout=0.9,
        ),
        hair.topknot,
        outfits.waistcoat,
    ),
    "e": StandIn(
        Build(1.8, shoulders=1.08, waist=1.1, hips=1.04, limbs=1.04),
        Looks(
            rgb("#b47f58"),
            rgb("#9a5d48"),
            rgb("#644020"),
            rgb("#b9b8bc"),
            jaw=1.06,
            chin=1.05,
            cheeks=0.9,
            nose=(1.05, 1.3),
            eyes=0.92,
            slant=0,
            brows=1.15,
            pout=0.85,
        ),
        lambda skull: merge([hair.swept(skull), hair.spectacles(skull, rgb("#33241e"))]),
        outfits.blazer,
    ),
    "f": StandIn(
        Build(1.65, shoulders=1.16, waist=1.24, hips=1.1, limbs=1.18),
        Looks(
            rgb("#e5af8c"),
            rgb("#c97868"),
            rgb("#578058"),
            rgb("#c79a4e"),
            jaw=1.12,
            chin=0.97,
            cheeks=1.2,
            nose=(1.12, 1),
            slant=0.02,
        ),
        lambda skull: hair.beanie(skull, rgb("#c8473c")),
        outfits.dungarees,
    ),
}
