#!/usr/bin/env python3
"""Remakes the demo's models and sounds: all of them, or those named. Needs numpy and ffmpeg."""

import argparse
import shutil
from collections.abc import Callable
from pathlib import Path

from kit.glb import Model
from kit.synth import Sound
from recipes import (
    buildings,
    guardian,
    horizon,
    island,
    keeper,
    lighthouse,
    machines,
    props,
    ruin,
    sounds,
    traveller,
)

ASSETS = Path(__file__).resolve().parent.parent
RECIPES: dict[str, Callable[[], Model | Sound]] = {
    "models/traveller.glb": traveller.traveller,
    "models/keeper.glb": keeper.keeper,
    "models/guardian.glb": guardian.guardian,
    "models/island.glb": island.island,
    "models/ruin.glb": ruin.ruin,
    "models/lighthouse.glb": lighthouse.lighthouse,
    "models/cottage.glb": buildings.cottage,
    "models/panes.glb": buildings.panes,
    "models/windmill.glb": buildings.windmill,
    "models/sails.glb": buildings.sails,
    "models/deck.glb": machines.deck,
    "models/balance.glb": machines.balance,
    "models/chains.glb": machines.chains,
    "models/lever.glb": machines.lever,
    "models/portcullis.glb": machines.portcullis,
    "models/banner.glb": machines.banner,
    "models/raft.glb": machines.raft,
    "models/boat.glb": machines.boat,
    "models/sea.glb": horizon.sea,
    "models/skerries.glb": horizon.skerries,
    "models/clouds.glb": horizon.clouds,
    "models/brazier.glb": props.brazier,
    "models/flame.glb": props.flame,
    "models/gull.glb": props.gull,
    "sounds/ignite.ogg": sounds.ignite,
    "sounds/shore.ogg": sounds.shore,
    "sounds/theme.ogg": sounds.theme,
}


def main() -> None:
    files = {Path(file).stem: file for file in RECIPES}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(files))
    names = parser.parse_args().names or list(files)
    for name in names:
        if name not in files:
            parser.error(f"no recipe is called `{name}`: choose from {', '.join(files)}")
        if files[name].endswith(".ogg") and not shutil.which("ffmpeg"):
            parser.error(f"`{name}` is a sound: install ffmpeg to encode it")
    for name in names:
        path = ASSETS / files[name]
        path.parent.mkdir(exist_ok=True)
        RECIPES[files[name]]().save(path)
        print(f"{path.stat().st_size / 1000:6.0f} kB  {files[name]}")


if __name__ == "__main__":
    main()
