//! Where the hero is, and whether the player is in control.

use cueline_engine::glam::Vec3Swizzles;
use cueline_engine::{Diagnostic, Entity, Transform, World};

use crate::ground::position;
use crate::pace::is_paused;

pub fn find(world: &World) -> Result<Entity, Diagnostic> {
    world.find("Player")
}

/// How far the hero is from an entity, in metres on the map.
pub fn distance_to(world: &World, entity: Entity) -> Result<f32, Diagnostic> {
    Ok(position(world, find(world)?).xz().distance(position(world, entity).xz()))
}

/// Whether the player is in control. A screen track's `lockInput` is for the game to obey.
pub fn is_free(world: &World) -> bool {
    !world.screen().is_input_locked && !is_paused(world)
}

pub fn place_at(world: &mut World, mark: &str) -> Result<(), Diagnostic> {
    let pose = Transform::from_affine(world.world_transform(world.find(mark)?));
    world.insert(find(world)?, pose);
    Ok(())
}
