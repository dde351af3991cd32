//! The game's own camera, which follows the hero.
//!
//! It never hands over to a cutscene. A camera track shows its shots in place of this view, and
//! blends from and to it as it is at that moment. So it keeps following, and never jumps.

use std::f32::consts::{PI, TAU};

use cueline_engine::glam::{Quat, Vec3};
use cueline_engine::input::Key;
use cueline_engine::{Diagnostic, Transform, World};
use serde::{Deserialize, Serialize};

use crate::pace::is_paused;
use crate::{cast, ground, hero, walls};

/// Radians for each count of the mouse, and for each second of an arrow key.
pub const MOUSE_TURN: f32 = 0.003;
const KEY_TURN: f32 = 2.2;
const USUAL_PITCH: f32 = 0.25;

/// In metres: the height that it looks at, and how far from there it likes to be.
const FOCUS: f32 = 1.5;
const REACH: f32 = 6.0;

/// Where it stands around the hero. The angles are those of its gaze, from +Z and downward.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Orbit {
    yaw: f32,
    pitch: f32,
    reach: f32,
}

/// The way that it looks, along the ground.
pub fn ahead(world: &World) -> Vec3 {
    Quat::from_rotation_y(world.resource::<Orbit>().map_or(0.0, |orbit| orbit.yaw)) * Vec3::Z
}

/// The shorter turn from one yaw to face along `direction`.
pub fn turn_toward(yaw: f32, direction: Vec3) -> f32 {
    (libm::atan2f(direction.x, direction.z) - yaw + PI).rem_euclid(TAU) - PI
}

pub fn stand_behind_hero(world: &mut World) -> Result<(), Diagnostic> {
    let yaw = turn_toward(0.0, hero_facing(world)?);
    world.insert_resource(Orbit { yaw, pitch: USUAL_PITCH, reach: REACH });
    follow(world)
}

pub fn follow(world: &mut World) -> Result<(), Diagnostic> {
    let mut orbit = *world.resource_or_default::<Orbit>();
    // Unscaled time, so that looking around is as quick in slow motion.
    let dt = world.clock().unscaled_delta().as_seconds() as f32;
    let share = |rate: f32| 1.0 - libm::expf(-rate * dt);

    if hero::is_free(world) {
        let (input, turn) = (world.input(), world.input().motion() * MOUSE_TURN);
        orbit.yaw -= turn.x + input.axis(Key::Left, Key::Right) * KEY_TURN * dt;
        orbit.pitch = (orbit.pitch + turn.y).clamp(0.0, 1.1);
    } else if !is_paused(world) {
        // In a cutscene it drifts behind the hero, where the player will want it afterwards.
        orbit.yaw += turn_toward(orbit.yaw, hero_facing(world)?) * share(1.5);
        orbit.pitch += (USUAL_PITCH - orbit.pitch) * share(1.5);
    }

    // A camera looks down its −Z.
    let rotation = Quat::from_rotation_y(orbit.yaw + PI) * Quat::from_rotation_x(-orbit.pitch);
    let focus = ground::position(world, cast::hero(world)?) + Vec3::Y * FOCUS;
    let back = rotation * Vec3::Z;
    // It comes in at once before a wall, and goes out again gently.
    let room = walls::room(world, focus, back, REACH);
    orbit.reach = room.min(orbit.reach + (room - orbit.reach) * share(4.0));

    let pose = Transform { rotation, ..Transform::at(focus + back * orbit.reach) };
    if let Some(transform) = world.get_mut::<Transform>(world.find("View")?) {
        *transform = pose;
    }
    world.insert_resource(orbit);
    Ok(())
}

fn hero_facing(world: &World) -> Result<Vec3, Diagnostic> {
    Ok(world.world_transform(cast::hero(world)?).transform_vector3(Vec3::Z))
}
