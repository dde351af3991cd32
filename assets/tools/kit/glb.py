"""Writes binary glTF: one mesh, with its skin, morph targets and clips."""

import json
import struct
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from .maths import Array, quaternion
from .mesh import Mesh
from .motion import Clip
from .rig import Rig

Json = dict[str, Any]

FRAME_RATE = 30
COMPONENTS = {"u1": 5121, "<u2": 5123, "<u4": 5125, "<f4": 5126}
TYPES = {1: "SCALAR", 3: "VEC3", 4: "VEC4", 16: "MAT4"}
VERTEX_BUFFER = 34962


@dataclass(frozen=True)
class Model:
    mesh: Mesh
    rig: Rig | None = None
    clips: dict[str, Clip] = field(default_factory=dict)
    roughness: float = 0.95
    unlit: bool = False
    glow: Array | None = None
    """Triangles of this colour give off light, which a scene's `emissiveStrength` scales."""

    def save(self, path: Path) -> None:
        path.write_bytes(_Writer(self, path.stem).contents())


def container(root: Json, data: bytearray) -> bytes:
    text = json.dumps(root, separators=(",", ":")).encode()
    text += b" " * (-len(text) % 4)
    chunks = struct.pack("<I4s", len(text), b"JSON") + text
    chunks += struct.pack("<I4s", len(data), b"BIN") + data
    return struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks


class _Writer:
    """Node 0 holds the mesh, and the joints follow it."""

    def __init__(self, model: Model, name: str) -> None:
        self.model, self.data = model, bytearray()
        self.joints = list(model.rig.joints) if model.rig else []
        surface = {"metallicFactor": 0, "roughnessFactor": model.roughness}
        self.root: Json = {
            "asset": {"version": "2.0", "generator": "Cueline assets/tools"},
            "scene": 0,
            "scenes": [{"nodes": [0]}],
            "nodes": [{"name": name, "mesh": 0}],
            "materials": [{"name": name, "pbrMetallicRoughness": surface}],
            "accessors": [],
            "bufferViews": [],
        }
        if model.unlit:
            self.root["extensionsUsed"] = ["KHR_materials_unlit"]
            self.root["materials"][0]["extensions"] = {"KHR_materials_unlit": {}}
        self.root["meshes"] = [self.mesh(model.mesh)]
        if model.rig:
            self.root["skins"] = [self.skin(model.rig)]
        if model.clips:
            self.root["animations"] = [self.animation(*clip) for clip in model.clips.items()]

    def contents(self) -> bytes:
        return container(self.root | {"buffers": [{"byteLength": len(self.data)}]}, self.data)

    def view(self, rows: Array) -> int:
        view = {"buffer": 0, "byteOffset": len(self.data), "byteLength": rows.nbytes}
        self.data += rows.tobytes()
        self.root["bufferViews"].append(view)
        return len(self.root["bufferViews"]) - 1

    def describe(self, rows: Array, kind: str, **extra: Any) -> int:
        bounds = {"min": rows.min(axis=0).tolist(), "max": rows.max(axis=0).tolist()}
        entry = {
            "componentType": COMPONENTS[kind],
            "count": len(rows),
            "type": TYPES[rows.shape[1]],
        }
        self.root["accessors"].append(entry | bounds | extra)
        return len(self.root["accessors"]) - 1

    def accessor(self, values: Array, width: int, kind: str = "<f4", **extra: Any) -> int:
        # Rounding hides the last bits, in which one machine's sine differs from another's.
        rows = (np.round(values, 5) + 0.0).astype(kind).reshape(-1, width)
        return self.describe(rows, kind, bufferView=self.view(rows), **extra)

    def attribute(self, values: Array, width: int, kind: str = "<f4", **extra: Any) -> int:
        index = self.accessor(values, width, kind, **extra)
        self.root["bufferViews"][-1]["target"] = VERTEX_BUFFER
        return index

    def sparse(self, moves: Array) -> int:
        """Only the corners that move, since a face is a small part of its mesh."""
        rows = (np.round(moves, 5) + 0.0).astype("<f4").reshape(-1, 3)
        moving = np.union1d(np.flatnonzero(rows.any(axis=1)), [0]).astype("<u4")
        indices = {"bufferView": self.view(moving), "componentType": COMPONENTS["<u4"]}
        values = {"bufferView": self.view(rows[moving])}
        sparse = {"count": len(moving), "indices": indices, "values": values}
        return self.describe(rows, "<f4", sparse=sparse)

    def mesh(self, mesh: Mesh) -> Json:
        names = {"extras": {"targetNames": list(mesh.morphs)}} if mesh.morphs else {}
        if (glow := self.model.glow) is None:
            return {"primitives": [self.primitive(mesh, 0)]} | names
        dark = {"baseColorFactor": [0.03, 0.03, 0.03, 1], "metallicFactor": 0}
        self.root["materials"].append(
            {"name": "glow", "pbrMetallicRoughness": dark, "emissiveFactor": glow.round(5).tolist()}
        )
        lit = mesh.coloured(glow)
        parts = [self.primitive(mesh.only(~lit), 0), self.primitive(mesh.only(lit), 1)]
        return {"primitives": parts} | names

    def primitive(self, mesh: Mesh, material: int) -> Json:
        colours = np.pad(mesh.colours.clip(0, 1), ((0, 0), (0, 1)), constant_values=1) * 65535
        attributes = {
            "POSITION": self.attribute(mesh.corners, 3),
            "NORMAL": self.attribute(mesh.normals.repeat(3, axis=0), 3),
            "COLOR_0": self.attribute(colours.repeat(3, axis=0), 4, "<u2", normalized=True),
        }
        if self.joints:
            pulls = np.zeros((len(mesh.corners) * 3, max(len(self.joints), 4)))
            for joint, pull in mesh.weights.items():
                pulls[:, self.joints.index(joint)] = pull.ravel()
            strongest = np.argsort(-pulls, axis=1, kind="stable")[:, :4]
            weights = np.take_along_axis(pulls, strongest, axis=1)
            if not np.allclose(weights.sum(axis=1), 1):
                raise ValueError("bind every part of a rigged mesh, to four joints at most")
            attributes["JOINTS_0"] = self.attribute(strongest * (weights > 0), 4, "u1")
            attributes["WEIGHTS_0"] = self.attribute(weights, 4)
        primitive: Json = {"attributes": attributes, "material": material}
        if moves := mesh.morphs.values():
            primitive["targets"] = [{"POSITION": self.sparse(move)} for move in moves]
        return primitive

    def skin(self, rig: Rig) -> Json:
        nodes = self.root["nodes"]
        nodes[0]["skin"] = 0
        unbind = np.tile(np.eye(4), (len(self.joints), 1, 1))
        for index, (name, joint) in enumerate(rig.joints.items()):
            nodes.append({"name": name, "translation": rig.offset(name).round(5).tolist()})
            unbind[index, 3, :3] = -rig.rest(name)
            if joint.parent:
                nodes[1 + self.joints.index(joint.parent)].setdefault("children", []).append(
                    index + 1
                )
            else:
                self.root["scenes"][0]["nodes"].append(index + 1)
        return {
            "joints": list(range(1, len(nodes))),
            "inverseBindMatrices": self.accessor(unbind, 16),
        }

    def animation(self, name: str, clip: Clip) -> Json:
        times = np.linspace(0, clip.seconds, round(clip.seconds * FRAME_RATE) + 1)
        poses = [clip.motion(float(t)) for t in times]
        curves: list[tuple[int, str, int]] = []
        if rig := self.model.rig:
            frames = [rig.solve(pose) for pose in poses]
            for node, joint in enumerate(self.joints, 1):
                turns = np.array([quaternion(frame[joint][1]) for frame in frames])
                # q and -q are one rotation: keep to whichever is nearer to the key before.
                turns[1:] *= np.cumprod(np.sign((turns[1:] * turns[:-1]).sum(axis=1)))[:, None]
                curves.append((node, "rotation", self.accessor(turns, 4)))
                if any(f"{joint}.move" in pose for pose in poses):
                    moves = np.array([frame[joint][0] for frame in frames])
                    curves.append((node, "translation", self.accessor(moves, 3)))
        if morphs := self.model.mesh.morphs:
            weights = np.array([[pose.get(f"morph.{m}", 0) for m in morphs] for pose in poses])
            curves.append((0, "weights", self.accessor(weights, 1)))
        clock = self.accessor(times, 1)
        return {
            "name": name,
            "samplers": [{"input": clock, "output": output} for _, _, output in curves],
            "channels": [
                {"sampler": index, "target": {"node": node, "path": path}}
                for index, (node, path, _) in enumerate(curves)
            ],
        }
