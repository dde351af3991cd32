//! What the game's camera stays in front of: a component of the game's own.

use cueline_engine::glam::{Vec3, Vec3Swizzles};
use cueline_engine::{Entity, World};
use serde::Deserialize;

/// In metres: how far the camera keeps from a wall, and how finely its way is searched.
const MARGIN: f32 = 0.2;
const STEP: f32 = 0.05;

/// All within `radius` of the line from its entity to `to`, up to `height`. With no `to` it is a tower.
#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
struct Wall {
    /// In its entity's space, so that a wall on a door moves with the door.
    #[serde(default)]
    to: Vec3,
    radius: f32,
    height: f32,
}

pub fn register(world: &mut World) {
    world.add_component::<Wall>("wall");
}

/// How far the way is clear from `start` along `direction`, up to `most` metres.
pub fn room(world: &World, start: Vec3, direction: Vec3, most: f32) -> f32 {
    let mut walls = world.ecs().query::<(Entity, &Wall)>();
    walls.iter().fold(most, |room, (entity, wall)| {
        let place = world.world_transform(entity);
        let (foot, line) = (Vec3::from(place.translation), place.transform_vector3(wall.to).xz());
        let is_inside = |reach: &f32| {
            let point = start + direction * *reach - foot;
            let along = (point.xz().dot(line) / line.length_squared().max(1e-6)).clamp(0.0, 1.0);
            (-MARGIN..wall.height + MARGIN).contains(&point.y)
                && point.xz().distance(line * along) < wall.radius + MARGIN
        };
        // The hero may stand within a wall's margin. Only going into one counts.
        let reaches = (1..=(room / STEP) as u32).map(|step| step as f32 * STEP);
        reaches.skip_while(is_inside).find(is_inside).map_or(room, |reach| reach - STEP)
    })
}
