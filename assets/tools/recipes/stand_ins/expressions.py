"""The shapes of a face. Each is a morph target, and they add: one can smile, speak and blink."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Expression:
    """Changes from a calm face, in metres unless noted."""

    jaw: float = 0
    width: float = 0
    """Of the mouth, as a share."""
    corners: float = 0
    upper_lip: float = 0
    lower_lip: float = 0
    """Each lip's distance from the other."""
    pucker: float = 0
    shut: float = 0
    """The share of the way that the upper lids are down."""
    squint: float = 0
    """The share of the way that the lower lids are up."""
    glare: float = 0
    """How much further down the upper lids are by the nose than at the outer corners."""
    brows: tuple[float, float, float] = (0, 0, 0)
    """The lift of the inner end, the middle and the outer end."""
    knit: float = 0


EXPRESSIONS = {
    "aa": Expression(jaw=0.017, width=-0.04, upper_lip=0.003, lower_lip=0.002),
    "ih": Expression(jaw=0.006, width=0.08, upper_lip=0.0025, lower_lip=0.001),
    "ou": Expression(jaw=0.006, width=-0.52, upper_lip=0.002, lower_lip=0.002, pucker=0.008),
    "ee": Expression(jaw=0.004, width=0.2, corners=0.001, upper_lip=0.003, lower_lip=0.002),
    "oh": Expression(jaw=0.013, width=-0.36, upper_lip=0.004, lower_lip=0.002, pucker=0.005),
    "blink": Expression(shut=1, brows=(-0.001, -0.0015, -0.001)),
    "happy": Expression(
        jaw=0.002,
        width=0.24,
        corners=0.009,
        upper_lip=0.001,
        lower_lip=0.005,
        squint=0.26,
        brows=(0.003, 0.004, 0.002),
    ),
    "sad": Expression(
        width=-0.08,
        corners=-0.009,
        pucker=0.001,
        shut=0.17,
        glare=-0.3,
        brows=(0.011, 0, -0.006),
        knit=0.002,
    ),
    "angry": Expression(
        corners=-0.006,
        upper_lip=0.002,
        lower_lip=0.002,
        shut=0.15,
        squint=0.14,
        glare=0.36,
        brows=(-0.013, -0.005, 0.003),
        knit=0.005,
    ),
    "surprised": Expression(
        jaw=0.01,
        width=-0.25,
        corners=-0.002,
        upper_lip=0.002,
        shut=-0.2,
        brows=(0.012, 0.014, 0.009),
    ),
}
