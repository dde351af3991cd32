"""Writes smooth, skinned characters and their clips as binary glTF, with the meshes compressed."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from . import meshopt
from .glb import Json, container
from .maths import Array, quaternion
from .rig import Rig
from .strips import strip
from .surface import Surface

COMPONENTS = {"|i1": 5120, "|u1": 5121, "<i2": 5122, "<u2": 5123, "<f4": 5126}
TYPES = {1: "SCALAR", 3: "VEC3", 4: "VEC4", 16: "MAT4"}
PACKING = "EXT_meshopt_compression"
TRIANGLE_STRIP = 5
STEP = 2.0**-13
"""Points lie on a grid this fine, so the low bits of their numbers are zeros, which pack well."""

Frame = dict[str, tuple[Array, Array]]
"""Each joint's position and rotation matrix, relative to its parent."""


@dataclass(frozen=True)
class Part:
    name: str
    surface: Surface
    roughness: float
    morphs: Mapping[str, Surface] = field(default_factory=dict)
    """By name, the same surface in another shape."""


@dataclass(frozen=True)
class Take:
    seconds: float
    frames: list[Frame]
    """Evenly spaced, from the start to the end."""


@dataclass(frozen=True)
class Character:
    rig: Rig
    stance: Mapping[str, Array]
    """Each joint's rotation matrix while no clip turns it. A clip leaves out those that keep it."""
    parts: tuple[Part, ...] = ()
    takes: Mapping[str, Take] = field(default_factory=dict)

    def save(self, path: Path) -> None:
        path.write_bytes(_Writer(self).contents())


class _Writer:
    """The joints are the first nodes, and a node for each part follows."""

    def __init__(self, character: Character) -> None:
        self.rig, self.joints = character.rig, list(character.rig.joints)
        self.data, self.unpacked = bytearray(), 0
        self.stance = {name: quaternion(turn) for name, turn in character.stance.items()}
        self.curves: dict[bytes, int] = {}
        self.root: Json = {
            "asset": {"version": "2.0", "generator": "Cueline assets/tools"},
            "scene": 0,
            "scenes": [{"nodes": [0]}],
            "nodes": [self.joint(name) for name in self.joints],
            "accessors": [],
            "bufferViews": [],
        }
        unbind = np.tile(np.eye(4), (len(self.joints), 1, 1))
        unbind[:, 3, :3] = [-self.rig.rest(name).round(5) + 0.0 for name in self.joints]
        rows = unbind.reshape(-1, 16).astype("<f4")
        matrices = self.accessor(rows, bufferView=0)
        self.data += rows.tobytes()
        self.root["bufferViews"].append({"buffer": 0, "byteLength": rows.nbytes})
        self.root["skins"] = [
            {"joints": list(range(len(self.joints))), "inverseBindMatrices": matrices}
        ]
        if character.takes:
            self.root["animations"] = [self.animation(*take) for take in character.takes.items()]
            self.root["bufferViews"].append({"buffer": 0, "byteLength": len(self.data)})
        for part in character.parts:
            self.part(part)

    def contents(self) -> bytes:
        buffers: list[Json] = [{"byteLength": len(self.data)}]
        if self.unpacked:
            buffers += [{"byteLength": self.unpacked, "extensions": {PACKING: {"fallback": True}}}]
            needed = [PACKING, "KHR_mesh_quantization"]
            self.root |= {"extensionsUsed": needed, "extensionsRequired": needed}
        return container(self.root | {"buffers": buffers}, self.data)

    def joint(self, name: str) -> Json:
        node: Json = {"name": name, "translation": self.rig.offset(name).round(5).tolist()}
        if self.stance[name][3] < 1:
            node["rotation"] = (self.stance[name].round(7) + 0.0).tolist()
        below = [i for i, joint in enumerate(self.rig.joints.values()) if joint.parent == name]
        return node | ({"children": below} if below else {})

    def accessor(self, rows: Array, bounded: bool = False, **extra: Any) -> int:
        entry = {"componentType": COMPONENTS[rows.dtype.str], "count": len(rows)}
        if bounded:
            extra |= {"min": rows.min(axis=0).tolist(), "max": rows.max(axis=0).tolist()}
        self.root["accessors"].append(entry | {"type": TYPES[rows.shape[1]]} | extra)
        return len(self.root["accessors"]) - 1

    def plain(self, rows: Array, **extra: Any) -> int:
        """Unpacked, in the second view. Equal numbers are stored once."""
        data = rows.tobytes()
        if data not in self.curves:
            self.curves[data] = self.accessor(
                rows, bufferView=1, byteOffset=len(self.data), **extra
            )
            self.data += data
        return self.curves[data]

    def packed(self, data: bytes, count: int, stride: int, mode: str) -> int:
        source = {"buffer": 0, "byteOffset": len(self.data), "byteLength": len(data)}
        source |= {"byteStride": stride, "count": count}
        view: Json = {"buffer": 1, "byteOffset": self.unpacked, "byteLength": count * stride}
        view |= {"byteStride": stride} if mode == "ATTRIBUTES" else {}
        self.root["bufferViews"].append(view | {"extensions": {PACKING: source | {"mode": mode}}})
        self.data += data + bytes(-len(data) % 4)
        self.unpacked += count * stride + -(count * stride) % 4
        return len(self.root["bufferViews"]) - 1

    def attribute(self, rows: Array, **extra: Any) -> int:
        padded = np.pad(rows, ((0, 0), (0, -rows[0].nbytes % 4 // rows.itemsize)))
        view = self.packed(meshopt.attributes(padded), len(rows), padded[0].nbytes, "ATTRIBUTES")
        return self.accessor(rows, bufferView=view, **extra)

    def shares(self, values: Array, kind: str, **extra: Any) -> int:
        """An attribute from -1 or 0 to 1, in whole numbers."""
        rows = np.rint(values.clip(-1, 1) * np.iinfo(kind).max).astype(kind)
        return self.attribute(rows, normalized=True, **extra)

    def part(self, part: Part) -> None:
        surface, index = part.surface, len(self.root.setdefault("meshes", []))
        pulls = np.zeros((len(surface.points), len(self.joints)))
        for joint, pull in surface.weights.items():
            pulls[:, self.joints.index(joint)] = pull
        if not np.allclose(pulls.sum(axis=1), 1):
            raise ValueError(f"bind every point of `{part.name}`")
        strongest = np.argsort(-pulls.round(6), axis=1, kind="stable")[:, :4]
        weights = np.rint(np.take_along_axis(pulls, strongest, axis=1) * 255)
        weights[:, 0] += 255 - weights.sum(axis=1)
        points = (np.rint(surface.points / STEP) * STEP + 0.0).astype("<f4")
        # The material carries the brightness, which leaves a byte enough for dark hair.
        brightest = surface.colours.max(axis=0).clip(0.001, 1).round(3)
        order = strip(surface.faces)
        view = self.packed(meshopt.indices(order), len(order), 2, "INDICES")
        primitive: Json = {
            "attributes": {
                "POSITION": self.attribute(points, bounded=True),
                "NORMAL": self.shares(surface.normals, "i1"),
                "COLOR_0": self.shares(surface.colours / brightest, "u1"),
                "JOINTS_0": self.attribute((strongest * (weights > 0)).astype("u1")),
                "WEIGHTS_0": self.shares(weights / 255, "u1"),
            },
            "indices": self.accessor(order[:, None].astype("<u2"), bufferView=view),
            "mode": TRIANGLE_STRIP,
            "material": index,
        }
        mesh: Json = {"primitives": [primitive]}
        if part.morphs:
            mesh["extras"] = {"targetNames": list(part.morphs)}
            primitive["targets"] = [self.target(surface, shape) for shape in part.morphs.values()]
        look: Json = {"baseColorFactor": [*brightest.tolist(), 1]}
        look |= {"metallicFactor": 0, "roughnessFactor": part.roughness}
        self.root.setdefault("materials", []).append(
            {"name": part.name, "pbrMetallicRoughness": look}
        )
        self.root["meshes"].append(mesh)
        self.root["scenes"][0]["nodes"].append(len(self.root["nodes"]))
        self.root["nodes"].append({"name": part.name, "mesh": index, "skin": 0})

    def target(self, rest: Surface, shape: Surface) -> Json:
        moves, turns = shape.points - rest.points, shape.normals - rest.normals
        # A change too slight to see would still take its bytes.
        moves *= abs(moves) > 1e-4
        turns *= np.linalg.norm(turns, axis=1, keepdims=True) > 0.08
        return {
            "POSITION": self.shares(moves, "<i2", bounded=True),
            "NORMAL": self.shares(turns, "i1"),
        }

    def animation(self, name: str, take: Take) -> Json:
        samplers: list[Json] = []
        channels = []
        for node, joint in enumerate(self.joints):
            turns = np.array([quaternion(frame[joint][1]) for frame in take.frames])
            # q and -q are one rotation: keep to whichever is nearer to the key before.
            turns[1:] *= np.cumprod(np.sign((turns[1:] * turns[:-1]).sum(axis=1)))[:, None]
            places = np.array([frame[joint][0] for frame in take.frames])
            curves = {}
            if abs(turns - self.stance[joint]).max() > 1e-4:
                curves["rotation"] = np.rint(turns * 32767).astype("<i2")
            if abs(places - self.rig.offset(joint)).max() > 1e-5:
                curves["translation"] = (places.round(5) + 0.0).astype("<f4")
            for path, rows in curves.items():
                rows = rows[:2] if (rows == rows[0]).all() else rows
                times = np.linspace(0, take.seconds, len(rows)).round(5).astype("<f4")
                extra = {"normalized": True} if path == "rotation" else {}
                sampler = {
                    "input": self.plain(times[:, None], bounded=True),
                    "output": self.plain(rows, **extra),
                }
                samplers += [] if sampler in samplers else [sampler]
                target = {"node": node, "path": path}
                channels.append({"sampler": samplers.index(sampler), "target": target})
        return {"name": name, "samplers": samplers, "channels": channels}
