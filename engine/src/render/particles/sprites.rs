//! A sprite is drawn as one particle, whose look holds the sides of its rectangle.

use glam::{Affine3A, Vec3};

use super::Look;
use crate::Time;
use crate::particles::{Blend, Particle};
use crate::render::frame::Frame;
use crate::sprite::{Filter, Sprite};

/// `shared` holds the fields that come from the camera and the environment.
pub(super) fn quad(
    sprite: &Sprite,
    place: Affine3A,
    now: Time,
    frame: &Frame,
    shared: Look,
) -> (Particle, Look) {
    let (middle, [right, up]) = sprite.rectangle(place, now, frame.view.rotation);
    let grid = [sprite.columns, sprite.rows].map(|side| side.clamp(1, 256));
    let frames = grid[0] * grid[1];
    let mut color = sprite.color.srgba();
    color.w *= sprite.opacity;
    let particle = Particle {
        position: middle,
        size: 2.0,
        velocity: Vec3::ZERO,
        angle: 0.0,
        color: color.into(),
        progress: 0.0,
        // With no cycles, this picks the frame.
        variant: ((sprite.frame % frames) as f32 + 0.5) / frames as f32,
    };
    let look = Look {
        glow: sprite.glow,
        right,
        up,
        ragged: sprite.ragged,
        grid,
        cover: f32::from(sprite.blend == Blend::Alpha),
        is_sprite: 1,
        is_nearest: (sprite.filter == Filter::Nearest).into(),
        ring: sprite.ring,
        region: sprite.region.unwrap_or_default(),
        ..shared
    };
    (particle, look)
}
