//! Walking and running, under the player's control.
//!
//! The game moves the entity and asks its animator for clips. While a cutscene animates the hero,
//! those clips wait beneath its tracks, so neither side needs to know of the other.

use cueline_engine::animation::PlayOptions;
use cueline_engine::glam::{Quat, Vec3};
use cueline_engine::input::Key;
use cueline_engine::{Diagnostic, Transform, World, seconds};
use serde::{Deserialize, Serialize};

use crate::camera;
use crate::cast;
use crate::ground::{self, position};
use crate::hero::is_free;
use crate::sound::{self, Effect};

/// A way of moving, and the clip for it.
struct Gait {
    clip: &'static str,
    /// Metres a second: in the game, and in the clip at its own speed.
    pace: f32,
    clip_pace: f32,
    /// Metres from one footfall to the next.
    step: f32,
}

const WALK: Gait = Gait { clip: "walk", pace: 1.5, clip_pace: 1.0, step: 0.5 };
const RUN: Gait = Gait { clip: "run", pace: 3.8, clip_pace: 3.0, step: 1.0 };

/// In metres a second, each second; and in radians a second.
const ACCELERATION: f32 = 14.0;
const TURNING: f32 = 11.0;

/// What the hero carries from one step of the game to the next.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Stride {
    velocity: Vec3,
    /// How far it is to the next footfall, from 0 to 1.
    phase: f32,
}

pub fn walk(world: &mut World) -> Result<(), Diagnostic> {
    let (hero, dt) = (cast::hero(world)?, world.clock().delta().as_seconds() as f32);
    if dt == 0.0 {
        return Ok(());
    }
    let mut stride = *world.resource_or_default::<Stride>();
    let heading = if is_free(world) { wanted_heading(world) } else { Vec3::ZERO };
    let is_hurried = [Key::ShiftLeft, Key::ShiftRight].map(|key| world.input().is_held(key));
    let gait = if is_hurried.contains(&true) { RUN } else { WALK };

    stride.velocity = stride.velocity.move_towards(heading * gait.pace, ACCELERATION * dt);
    if is_free(world) && stride.velocity != Vec3::ZERO {
        let arrival = ground::slide(world, position(world, hero), stride.velocity * dt);
        let facing = Quat::from_rotation_y(libm::atan2f(stride.velocity.x, stride.velocity.z));
        if let Some(transform) = world.get_mut::<Transform>(hero) {
            transform.position = arrival;
            transform.rotation = transform.rotation.rotate_towards(facing, TURNING * dt);
        }
    }

    // With `unless_playing` this can be asked on every step. A change of clip crossfades.
    let options = PlayOptions::default().fade(seconds(0.2)).unless_playing();
    if heading == Vec3::ZERO {
        world.play_clip_with(hero, "idle", options)?;
        stride.phase = 0.0;
    } else {
        // The clip keeps up with the ground, so that the feet do not slide.
        let pace = stride.velocity.length();
        world.play_clip_with(hero, gait.clip, options.speed((pace / gait.clip_pace).into()))?;
        stride.phase += pace * dt / gait.step;
        if stride.phase >= 1.0 {
            stride.phase = stride.phase.fract();
            sound::play(world, Effect::Step);
        }
    }
    world.insert_resource(stride);
    Ok(())
}

/// The way that the keys point, as seen from the camera.
fn wanted_heading(world: &World) -> Vec3 {
    let (input, ahead) = (world.input(), camera::ahead(world));
    let forward = (input.axis(Key::S, Key::W) + input.axis(Key::Down, Key::Up)).clamp(-1.0, 1.0);
    (ahead * forward + ahead.cross(Vec3::Y) * input.axis(Key::A, Key::D)).normalize_or_zero()
}
