#!/usr/bin/env python3
"""Fills fuzz/corpus from the project's own files: seed.py CUELINE [FOLDER...]

CUELINE is the built command. Models, sounds and foreign cutscenes in each FOLDER are added.
"""

import base64
import copy
import json
import random
import re
import shutil
import struct
import subprocess
import sys
import tempfile
import wave
from collections import defaultdict
from pathlib import Path

FUZZ = Path(__file__).resolve().parent
ROOT = FUZZ.parent.parent
PROPS = FUZZ / "corpus/props"
LARGEST = 40_000
SCRIPT = [
    {"at": 0.5, "op": "set", "entity": "Stage", "property": "transform.scale", "value": [1, 2, 1]},
    {"at": 1, "op": "seek", "entity": "Stage", "value": 0.5},
    {"at": 1.5, "op": "setTimeScale", "value": 2},
]

seeds = defaultdict(list)


def read(path):
    return json.loads(re.sub(r"(?m)^\s*//.*$", "", path.read_text()))


def objects(value):
    if isinstance(value, dict):
        yield value
        value = list(value.values())
    if isinstance(value, list):
        for part in value:
            yield from objects(part)


def moves():
    return bytes(random.randrange(255) for _ in range(random.choice([36, 44, 52, 60, 64])))


def write_all(folder, files):
    for name, content in files.items():
        (folder / name).write_text(json.dumps(content))


def figure():
    """A skinned triangle with morph targets and one clip: its glTF, and its buffer."""
    numbers = [0, 1, 0, 1, 0, 0, 2, 1, 0, 0, 0, 1, 0, 0.6, 0, 0.8, 0, 0, 0.5, 1] + [0] * 32

    def accessor(first, count, kind, component=5126):
        return dict(bufferView=0, byteOffset=4 * first, count=count, type=kind, componentType=component)

    accessors = [accessor(0, 2, "SCALAR"), accessor(2, 2, "VEC3"), accessor(8, 2, "VEC4")]
    accessors += [accessor(16, 4, "SCALAR"), accessor(0, 3, "VEC3"), accessor(20, 3, "VEC4", 5121)]
    accessors += [accessor(0, 3, "VEC4"), accessor(0, 2, "MAT4"), accessor(0, 6, "VEC3")]
    primitive = {
        "attributes": {"POSITION": 4, "JOINTS_0": 5, "WEIGHTS_0": 6},
        "targets": [{"POSITION": 4}, {"NORMAL": 4}],
    }
    paths = [(0, "translation"), (0, "rotation"), (2, "weights"), (1, "scale")]
    clip = {
        "name": "rise",
        "samplers": [{"input": 0, "output": output} for output in (1, 2, 3)]
        + [{"input": 0, "output": 8, "interpolation": "CUBICSPLINE"}],
        "channels": [
            {"sampler": index, "target": {"node": node, "path": path}}
            for index, (node, path) in enumerate(paths)
        ],
    }
    gltf = {
        "asset": {"version": "2.0"},
        "nodes": [{"name": "Hips", "children": [1]}, {"name": "Hand"}, {"mesh": 0, "skin": 0}],
        "skins": [{"joints": [0, 1], "inverseBindMatrices": 7}],
        "meshes": [{"extras": {"targetNames": ["blink", "smile"]}, "primitives": [primitive]}],
        "buffers": [{"byteLength": 4 * len(numbers)}],
        "bufferViews": [{"buffer": 0, "byteLength": 4 * len(numbers)}],
        "accessors": accessors,
        "animations": [clip],
    }
    return gltf, struct.pack(f"<{len(numbers)}f", *numbers)


def stage(children):
    director = {"timeline": "main.timeline.json"}
    return {"entities": [{"name": "Stage", "director": director, "children": children}]}


def write_props():
    PROPS.mkdir(parents=True, exist_ok=True)
    # A WAV whatever its name, since opening a Vorbis file takes longer than the rest of a run.
    with wave.open(str(PROPS / "sound.ogg"), "wb") as sound:
        sound.setparams((1, 1, 1000, 0, "NONE", ""))
        sound.writeframes(random.randbytes(250))
    gltf, buffer = figure()
    gltf["buffers"][0]["uri"] = "data:;base64," + base64.b64encode(buffer).decode()
    blocks = [
        {"start": 0, "duration": 2, "clip": "#0", "loop": True, "rootMotion": True},
        {"start": 1, "clip": "#1"},
    ]
    tracks = {
        "model": [
            {"type": "animation", "target": "A", "clips": blocks},
            {"type": "animation", "target": "A", "blend": "additive", "clips": blocks[:1]},
            {"type": "animation", "target": "B", "clips": [{"start": 0, "clip": "rise"}]},
            {"type": "property", "target": "A", "property": "morph.0", "keys": [{"t": 0, "value": 1}]},
        ],
        "sound": [{"type": "audio", "cues": [{"t": 0, "clip": "fuzzed.ogg", "loop": True}]}],
    }
    actors = [
        {"name": "A", "model": "fuzzed.glb", "animator": {"clipsFrom": ["figure.gltf"]}},
        {"name": "B", "model": "figure.gltf", "animator": {"clipsFrom": ["fuzzed.glb"]}},
    ]
    write_all(PROPS, {"figure.gltf": gltf})
    for name, children in [("model", actors), ("sound", [])]:
        scene = stage(children)
        scene["entities"][0]["director"]["timeline"] = f"{name}.timeline.json"
        timeline = {"duration": 3, "tracks": tracks[name]}
        write_all(PROPS, {f"{name}.scene.json": scene, f"{name}.timeline.json": timeline})


def gathered(path, name, files):
    """Adds a file and all that it reaches to `files`, with the props for its models and sounds."""

    def moved(match):
        target = path.parent / match[1]
        if target.suffix != ".json":
            return '"figure.gltf"' if target.suffix == ".glb" else '"sound.ogg"'
        if target.name not in files:
            gathered(target, target.name, files)
        return json.dumps(target.name)

    files[name] = None
    files[name] = json.loads(re.sub(r'"([^"]+\.(?:json|glb|ogg))"', moved, json.dumps(read(path))))
    return files


def with_stand_ins(files):
    """Gives a lone timeline a scene, with an entity for each target."""
    children, bindings = [], {}
    for target in {it["target"] for it in objects(files["main.timeline.json"]) if it.get("target")}:
        level = children
        for name in target.lstrip("$").split("/"):
            if not any(child["name"] == name for child in level):
                level.append({"name": name, "model": "figure.gltf", "light": {}, "children": []})
            level = next(child for child in level if child["name"] == name)["children"]
    for slot in files["main.timeline.json"].get("slots", []):
        children.append({"name": slot["name"]})
        bindings[slot["name"]] = "./" + slot["name"]
    files["main.scene.json"] = stage(children)
    files["main.scene.json"]["entities"][0]["director"]["bindings"] = bindings
    return files


def projects():
    for scene in ["assets/scenes/sample", "tests/cutscenes/gate", "tests/stored/v1/main"]:
        yield gathered(ROOT / f"{scene}.scene.json", "main.scene.json", {})
    for path in sorted(ROOT.glob("assets/timelines/**/*.timeline.json")):
        yield with_stand_ins(gathered(path, "main.timeline.json", {}))
    for folder in ["assets/effects", "timeline/src/effects/presets"]:
        for path in sorted((ROOT / folder).glob("*.json")):
            scene = {"entities": [{"name": "Stage", "effect": "a.effect.json"}]}
            yield gathered(path, "a.effect.json", {"main.scene.json": scene})
    everything = read(FUZZ / "seeds/everything.json")
    yield everything
    # A few tracks at a time, and only what they name, so that most changes land on what plays.
    for _ in range(70):
        files = copy.deepcopy(everything)
        timeline, top = files["main.timeline.json"], files["main.scene.json"]["entities"][1]
        timeline["tracks"] = random.sample(timeline["tracks"], random.randint(1, 4))
        text = json.dumps(timeline).lower()
        top["children"] = [it for it in top["children"] if it["name"].lower() in text]
        top["director"]["loop"] = random.choice([False, True, "pingpong"])
        text = json.dumps([top, timeline])
        yield {name: it for name, it in files.items() if name in text or "scene" in name}


def add_project(files, cueline):
    props = {"figure.gltf": read(PROPS / "figure.gltf"), "sound.ogg": None}
    named = {name: it for name, it in props.items() if name in json.dumps(files)}
    rewritten = {name: it for name, it in {**files, **named}.items() if random.random() < 0.3}
    settings = {"check": random.random() < 0.3, "language": "fr", "script": SCRIPT[: random.randrange(4)]}
    settings["resume"] = random.random() < 0.5
    seeds["project"].append(({"files": files, "rewritten": rewritten, **settings}, moves()))
    with tempfile.TemporaryDirectory() as folder:
        folder, instant = Path(folder), random.choice([0.05, 0.6, 1.2, 2.2, 3.3])
        shutil.copytree(PROPS, folder, dirs_exist_ok=True)
        write_all(folder, {**files, "script.json": [{"at": instant, "op": "save", "value": "saved"}]})
        for command in [
            f"trace main.scene.json --script script.json --until {instant}",
            "export main.scene.json --out edit.otio",
        ]:
            subprocess.run([cueline, *command.split()], cwd=folder, capture_output=True)
        if (folder / "saved").exists():
            snapshot = read(folder / "saved")["snapshot"]
            seeds["snapshot"].append(({"files": files, "snapshot": snapshot}, moves()))
        if (folder / "edit.otio").exists() and random.random() < 0.2:
            seeds["import"].append(({"files": {"in.json": read(folder / "edit.otio")}}, moves()))
    if "main.timeline.json" in files:
        seeds["document"].append((files["main.timeline.json"], moves()))


def add_file(path):
    data = path.read_bytes()
    if path.suffix == ".glb":
        end = 20 + struct.unpack("<I", data[12:16])[0]
        seeds["model"].append((json.loads(data[20:end]), data[end + 8 :]))
    elif path.suffix in (".wav", ".ogg", ".mp3", ".flac"):
        seeds["sound"].append((data[:12_000], None))
    elif path.suffix in (".gltf", ".json", ".otio") and len(data) < 2 * LARGEST:
        try:
            content = read(path)
        except ValueError:
            return
        if path.suffix == ".gltf":
            seeds["model"].append((content, b""))
        else:
            seeds["import"].append(({"files": {"in.json": content}}, moves()))


def add_tones():
    kinds = ["pcm_s16le.wav", "pcm_u8.wav", "pcm_f32le.wav", "flac.flac", "libmp3lame.mp3", "libvorbis.ogg"]
    for kind in kinds if shutil.which("ffmpeg") else []:
        for channels in ["1", "2"]:
            with tempfile.TemporaryDirectory() as folder:
                tone = ["-f", "lavfi", "-i", "sine=r=8000:d=0.1", "-ac", channels, "-c:a", Path(kind).stem]
                subprocess.run(["ffmpeg", "-v", "error", *tone, kind], cwd=folder)
                for path in Path(folder).iterdir():
                    add_file(path)


def example(schema, definitions, depth=0):
    """A random value that fits a schema."""
    if "$ref" in schema:
        return example(definitions[schema["$ref"].split("/")[-1]], definitions, depth)
    if options := schema.get("anyOf") or schema.get("oneOf"):
        return example(random.choice(options), definitions, depth + 1)
    if "const" in schema:
        return schema["const"]
    if words := schema.get("enum") or schema.get("examples"):
        return random.choice(words)
    if "properties" in schema:
        share = 0.9 if depth == 0 else 0.4 / depth
        return {
            key: example(field, definitions, depth + 1)
            for key, field in schema["properties"].items()
            if isinstance(field, dict) and (key in schema.get("required", []) or random.random() < share)
        }
    if schema.get("type") == "array" and isinstance(schema.get("items"), dict):
        count = schema.get("minItems", int(depth < 4))
        return [example(schema["items"], definitions, depth + 1) for _ in range(count)]
    if schema.get("type") == "string":
        return "#ff8000" if "pattern" in schema else random.choice(["Hero", "Kid", "rise", "n"])
    return random.random() < 0.7 if schema.get("type") == "boolean" else random.choice([0, 1, 2])


def examples():
    """Objects with the fields that no seed uses."""
    for path in sorted(ROOT.glob("schemas/*.json")):
        schema = read(path)
        definitions = schema.get("$defs", {})
        for part in [schema, *definitions.values()] * 8:
            yield example(part, definitions)


def write_corpus(target):
    folder = FUZZ / "corpus" / target
    folder.mkdir(exist_ok=True)
    for index, (head, tail) in enumerate(seeds[target]):
        text = head if isinstance(head, bytes) else json.dumps(head, separators=(",", ":")).encode()
        data = text if tail is None else text + b"\0" + tail
        if len(data) <= LARGEST:
            (folder / f"seed-{index}").write_bytes(data)
    sources = [head for head, _ in seeds[target]]
    sources += list(examples()) if target in ("project", "document") else []
    donors = {text for it in objects(sources) if len(text := json.dumps(it)) < 3000}
    folder.with_suffix(".donors.json").write_text(f"[{','.join(sorted(donors))}]")
    print(f"{target}: {len(list(folder.glob('seed-*')))} seeds")


def main(cueline, *folders):
    random.seed(1)
    write_props()
    for files in projects():
        add_project(files, Path(cueline).resolve())
    for path in sorted(ROOT.glob("assets/**/*.timeline.json")):
        seeds["document"].append((path.read_bytes(), moves()))
    for content in read(FUZZ / "seeds/foreign.json"):
        seeds["import"].append(({"files": {"in.json": content}}, moves()))
    seeds["model"].append(figure())
    add_tones()
    for path in sorted([*ROOT.glob("assets/screenplays/*"), *ROOT.glob("tests/stored/**/*.fountain")]):
        text = path.read_bytes()[:700]
        seeds["screenplay"] += [(text, None), (text, text.replace(b"you", b"they", 1))]
    cues = [{"start": at / 4, "end": at / 4 + 0.25, "value": it} for at, it in enumerate("XABCDEFGH")]
    seeds["lips"].append(({"mouthCues": cues}, bytes(range(1, 250, 9))))
    paths = [*ROOT.glob("assets/models/*"), *ROOT.glob("assets/clips/*"), ROOT / "assets/sounds/step.ogg"]
    for path in paths + [it for folder in folders for it in Path(folder).rglob("*") if it.is_file()]:
        add_file(path)
    for target in sorted(seeds):
        write_corpus(target)


if __name__ == "__main__":
    main(*sys.argv[1:]) if sys.argv[1:] else sys.exit(__doc__)
