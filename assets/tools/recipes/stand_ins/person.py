"""What differs from one stand-in to the next."""

from dataclasses import dataclass

from kit.maths import Array


@dataclass(frozen=True)
class Build:
    """All are modelled at one size and then scaled, so one set of clips plants all their feet."""

    height: float
    """In metres, without hair."""
    shoulders: float = 1
    waist: float = 1
    hips: float = 1
    limbs: float = 1


@dataclass(frozen=True)
class Looks:
    """Colours, and sizes as multiples of the usual."""

    skin: Array
    lips: Array
    iris: Array
    hair: Array
    jaw: float = 1
    chin: float = 1
    """Its length."""
    cheeks: float = 1
    nose: tuple[float, float] = (1, 1)
    """Its width, and how far it stands out."""
    eyes: float = 1
    """Their height."""
    slant: float = 0.04
    """How steeply the eyes rise toward their outer corners."""
    brows: float = 1
    pout: float = 1
    """The lips' thickness."""
