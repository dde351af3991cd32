//! Where the hero may stand: two components of the game's own, which the scene file uses.

use cueline_engine::glam::{Vec2, Vec3, Vec3Swizzles};
use cueline_engine::{Entity, World};
use serde::Deserialize;

use crate::cutscene::is_set;

/// In metres: the hero's radius, and the longest move that cannot pass through anything.
const GIRTH: f32 = 0.3;
const STRIDE: f32 = 0.2;

/// Ground within `radius` of the line from its entity to `to`. With no `to` it is a disc.
#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
struct Walkway {
    to: Option<Vec3>,
    radius: f32,
    /// A variable that must be true. This is how a cutscene opens a way.
    needs: Option<String>,
}

/// A round thing to walk around.
#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
struct Obstacle {
    radius: f32,
}

/// They never change, so snapshots need not keep them.
pub fn register(world: &mut World) {
    world.add_component::<Walkway>("walkway");
    world.add_component::<Obstacle>("obstacle");
}

pub fn position(world: &World, entity: Entity) -> Vec3 {
    world.world_transform(entity).translation.into()
}

/// Where a move from `from` ends, sliding along whatever is in its way.
pub fn slide(world: &World, from: Vec3, by: Vec3) -> Vec3 {
    let (count, obstacles) = ((by.length() / STRIDE).ceil(), obstacles(world));
    (0..count as usize).fold(from, |at, _| {
        let around = |point: Vec2, &(center, radius): &(Vec2, f32)| {
            let reach = point.distance(center).max(radius + GIRTH);
            center + (point - center).normalize_or(Vec2::X) * reach
        };
        let wanted = obstacles.iter().fold((at + by / count).xz(), around);
        nearest_footing(world, wanted).unwrap_or(at)
    })
}

/// The middle and the radius of each obstacle, on the map.
fn obstacles(world: &World) -> Vec<(Vec2, f32)> {
    let mut all = world.ecs().query::<(Entity, &Obstacle)>();
    let solid = all.iter().filter(|&(entity, _)| world.is_enabled(entity));
    solid.map(|(entity, obstacle)| (position(world, entity).xz(), obstacle.radius)).collect()
}

/// The point of an open walkway that is nearest to `point`, with its height.
fn nearest_footing(world: &World, point: Vec2) -> Option<Vec3> {
    let mut all = world.ecs().query::<(Entity, &Walkway)>();
    let open = all.iter().filter(|(_, way)| way.needs.as_ref().is_none_or(|it| is_set(world, it)));
    let footings = open.map(|(entity, way)| {
        let from = position(world, entity);
        let line = way.to.unwrap_or(from) - from;
        let along = (point - from.xz()).dot(line.xz()) / line.xz().length_squared().max(1e-6);
        let middle = from + line * along.clamp(0.0, 1.0);
        let aside = point - middle.xz();
        let footing = middle.xz() + aside.clamp_length_max(way.radius);
        // Where a ramp meets a floor, the round end of each lies over the other. The one that the
        // point is alongside has the true height.
        let rank = (
            (aside.length() - way.radius).max(0.0),
            line.y == 0.0 || !(0.0..=1.0).contains(&along),
        );
        (rank, Vec3::new(footing.x, middle.y, footing.y))
    });
    let best = footings.min_by(|(a, _), (b, _)| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
    best.map(|(_, footing)| footing)
}
