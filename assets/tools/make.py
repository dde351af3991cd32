#!/usr/bin/env python3
"""Remakes the models and sounds: all of them, or those named. Needs numpy and ffmpeg."""

import argparse
import shutil
from collections.abc import Callable
from pathlib import Path

from kit.glb import Model
from kit.packed_glb import Character
from kit.synth import Sound
from recipes import (
    buildings,
    foley,
    guardian,
    horizon,
    island,
    keeper,
    lighthouse,
    machines,
    music,
    props,
    ruin,
    sailor,
    sounds,
    traveller,
    voices,
)
from recipes.stand_ins import files as stand_ins

ASSETS = Path(__file__).resolve().parent.parent
# The stand-ins ship inside the `cueline` command, so they lie in its crate.
HOMES = {"stand-ins": ASSETS.parent / "timeline" / "screenplay"}
RECIPES: dict[str, Callable[[], Model | Character | Sound]] = {
    "models/traveller.glb": traveller.traveller,
    "models/sailor.glb": sailor.sailor,
    "models/torch.glb": traveller.torch,
    "models/key.glb": props.key,
    "models/keeper.glb": keeper.keeper,
    "models/guardian.glb": guardian.guardian,
    "models/island.glb": island.island,
    "models/ruin.glb": ruin.ruin,
    "models/lamps.glb": ruin.lamps,
    "models/lighthouse.glb": lighthouse.lighthouse,
    "models/beam.glb": lighthouse.beam,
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
    "sounds/wander.ogg": music.wander,
    "sounds/guardian.ogg": music.guardian,
    "sounds/chase.ogg": music.chase,
    "sounds/finale.ogg": music.finale,
    "sounds/step.ogg": foley.step,
    "sounds/lever.ogg": foley.lever,
    "sounds/chain.ogg": foley.chain,
    "sounds/stomp.ogg": foley.stomp,
    "sounds/rumble.ogg": foley.rumble,
    "sounds/roar.ogg": foley.roar,
    "sounds/gate.ogg": foley.gate,
    "sounds/chime.ogg": foley.chime,
    "sounds/fail.ogg": foley.fail,
    "sounds/lantern.ogg": foley.lantern,
    **voices.RECIPES,
    **stand_ins.RECIPES,
}


def called(name: str) -> list[str]:
    """The files that `gate`, `sounds/gate` or `sounds` stands for."""
    return [f for f in RECIPES if name in (Path(f).stem, f.split(".")[0], f.split("/")[0])]


def main() -> None:
    known = ", ".join(file.split(".")[0] for file in RECIPES)
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"either half or all of: {known}")
    names = parser.parse_args().names
    for name in names:
        if not called(name):
            parser.error(f"no recipe is called `{name}`: choose from {known}")
    # Voices need a speech model and differ with each take, so they are remade only by name.
    usual = [f for f in RECIPES if f not in voices.RECIPES or not (ASSETS / f).exists()]
    files = [file for name in names for file in called(name)] or usual
    if any(file.endswith(".ogg") for file in files) and not shutil.which("ffmpeg"):
        parser.error("install ffmpeg to encode the sounds")
    for file in files:
        path = HOMES.get(file.split("/")[0], ASSETS) / file
        path.parent.mkdir(parents=True, exist_ok=True)
        RECIPES[file]().save(path)
        print(f"{path.stat().st_size / 1000:6.0f} kB  {file}")


if __name__ == "__main__":
    main()
