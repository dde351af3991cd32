//! Who plays the hero.

use cueline_engine::{Diagnostic, Entity, World};

pub fn hero(world: &World) -> Result<Entity, Diagnostic> {
    Ok(heroes(world)?[0])
}

/// The hero in play, and the one who waits.
pub fn heroes(world: &World) -> Result<[Entity; 2], Diagnostic> {
    let [traveller, sailor] = [world.find("Player")?, world.find("Sailor")?];
    Ok(if world.is_active(traveller) { [traveller, sailor] } else { [sailor, traveller] })
}
