//! Recasting the hero, where the hero is, and whether the player is in control.

use cueline_engine::glam::Vec3Swizzles;
use cueline_engine::input::Key;
use cueline_engine::{Diagnostic, Entity, Transform, World};
use cueline_timeline::Sequencing;

use crate::ground::position;
use crate::pace::is_paused;
use crate::{cast, cutscene};

/// Recasts the hero, even in mid-cutscene. Timelines know only the slot `hero` and the roles of
/// joints, so the walks, the reaches and the shots all fit the new body.
pub fn obey_key(world: &mut World) -> Result<(), Diagnostic> {
    if world.input().was_pressed(Key::H) {
        let [old, new] = cast::heroes(world)?;
        world.insert(new, world.local_transform(old).unwrap_or_default());
        world.set_active(old, false);
        world.set_active(new, true);
        if let Some(mut director) = cutscene::running(world).and_then(|it| world.director(it)) {
            director.bind("hero", Some(new));
        }
    }
    Ok(())
}

/// How far the hero is from an entity, in metres on the map.
pub fn distance_to(world: &World, entity: Entity) -> Result<f32, Diagnostic> {
    Ok(position(world, cast::hero(world)?).xz().distance(position(world, entity).xz()))
}

/// Whether the player is in control. A screen track's `lockInput` is for the game to obey.
pub fn is_free(world: &World) -> bool {
    !world.screen().is_input_locked && !is_paused(world)
}

pub fn place_at(world: &mut World, mark: &str) -> Result<(), Diagnostic> {
    let pose = Transform::from_affine(world.world_transform(world.find(mark)?));
    world.insert(cast::hero(world)?, pose);
    Ok(())
}
