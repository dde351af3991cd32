"""Skeletons, and the pose of a humanoid from a few controls."""

from dataclasses import dataclass

import numpy as np

from .maths import Array, Vector, rotation, unit

Pose = dict[str, Array]
"""Controls by name, each at rest if absent.

- `JOINT`: angles, relative to its parent. `JOINT.move`: an offset from where it rests.
- `handL.at`, `footR.at` and so on: where in the model's space the limb reaches to.
  The angles of that hand or foot are then in the model's space too.
- `root`, `root.move`: root motion. It carries the model's space along, limbs and all.
- `morph.NAME`: a weight.
"""

SIDES = {"L": 1, "R": -1}
"""The sign of X on each side of a character, who faces +Z."""


@dataclass(frozen=True)
class Joint:
    parent: str | None
    at: Vector
    """Where it rests, unrotated, in the model's space."""


@dataclass(frozen=True)
class Limb:
    """Two bones that rest straight down, and bend toward `pole`."""

    upper: str
    lower: str
    end: str
    pole: Vector


@dataclass(frozen=True)
class Rig:
    joints: dict[str, Joint]
    """Parents first."""
    limbs: tuple[Limb, ...] = ()

    def rest(self, name: str) -> Array:
        return np.asarray(self.joints[name].at, float)

    def offset(self, name: str) -> Array:
        parent = self.joints[name].parent
        return self.rest(name) - self.rest(parent) if parent else self.rest(name)

    def solve(self, pose: Pose) -> dict[str, tuple[Array, Array]]:
        """Each joint's position and rotation matrix, relative to its parent."""
        limbs = {limb.upper: limb for limb in self.limbs if f"{limb.end}.at" in pose}
        placed: dict[str | None, tuple[Array, Array]] = {None: (np.zeros(3), np.eye(3))}
        aimed: dict[str, Array] = {}
        local = {}
        for name, joint in self.joints.items():
            origin, basis = placed[joint.parent]
            offset = self.offset(name) + pose.get(f"{name}.move", 0)
            at = origin + basis @ offset
            if name in limbs:
                aimed |= self._reach(limbs[name], at, pose)
            turn = basis.T @ aimed[name] if name in aimed else rotation(pose.get(name, (0, 0, 0)))
            placed[name] = placed[None] if name == "root" else (at, basis @ turn)
            local[name] = (offset, turn)
        return local

    def _reach(self, limb: Limb, root: Array, pose: Pose) -> dict[str, Array]:
        """Two-bone inverse kinematics. A target out of reach leaves the limb straight."""
        upper, lower = (float(np.linalg.norm(self.offset(n))) for n in (limb.lower, limb.end))
        line = pose[f"{limb.end}.at"] - root
        distance = min(float(np.linalg.norm(line)), (upper + lower) * 0.999)
        along = unit(line)
        outward = unit(limb.pole - along * (along @ limb.pole))
        run = (upper**2 - lower**2 + distance**2) / (2 * distance)
        bend = along * run + outward * np.sqrt(max(upper**2 - run**2, 0))
        hinge = np.cross(outward, along) * np.sign(limb.pole[2])

        def pointing(bone: Array) -> Array:
            up = -unit(bone)
            return np.stack([hinge, up, np.cross(hinge, up)], axis=1)

        return {
            limb.upper: pointing(bend),
            limb.lower: pointing(along * distance - bend),
            limb.end: rotation(pose.get(limb.end, (0, 0, 0))),
        }


LIMBS = tuple(
    limb
    for side, x in SIDES.items()
    for limb in (
        Limb(f"arm{side}", f"forearm{side}", f"hand{side}", (0.6 * x, -0.7, -0.6)),
        Limb(f"thigh{side}", f"shin{side}", f"foot{side}", (0.1 * x, 0, 1)),
    )
)
"""Those of anything with two arms and two legs."""


def humanoid(extras: dict[str, Joint]) -> Rig:
    """A figure about 1.6 m tall with its arms down, and `extras` for its clothes and props."""
    joints = {
        "hips": Joint(None, (0, 0.78, 0)),
        "spine": Joint("hips", (0, 0.9, 0)),
        "chest": Joint("spine", (0, 1.05, 0)),
        "head": Joint("chest", (0, 1.29, 0)),
    }
    for side, x in SIDES.items():
        joints |= {
            f"arm{side}": Joint("chest", (0.21 * x, 1.19, 0)),
            f"forearm{side}": Joint(f"arm{side}", (0.21 * x, 0.95, 0)),
            f"hand{side}": Joint(f"forearm{side}", (0.21 * x, 0.71, 0)),
            f"thigh{side}": Joint("hips", (0.095 * x, 0.76, 0)),
            f"shin{side}": Joint(f"thigh{side}", (0.095 * x, 0.42, 0)),
            f"foot{side}": Joint(f"shin{side}", (0.095 * x, 0.08, 0)),
        }
    return Rig(joints | extras, LIMBS)
