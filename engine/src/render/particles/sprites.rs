//! A sprite is drawn as one particle, whose look holds the sides of its rectangle.

use glam::{Affine3A, Vec2, Vec3};

use super::Look;
use crate::Time;
use crate::particles::{Blend, Particle};
use crate::render::frame::Frame;
use crate::sprite::{Facing, Filter, Sprite};

/// `shared` holds the fields that come from the camera and the environment.
pub(super) fn quad(
    sprite: &Sprite,
    place: Affine3A,
    now: Time,
    frame: &Frame,
    shared: Look,
) -> (Particle, Look) {
    let (x, y) = axes(sprite.facing, place, frame);
    let degrees = f64::from(sprite.angle) + f64::from(sprite.spin) * now.as_seconds();
    let (sin, cos) = ((degrees % 360.0).to_radians() as f32).sin_cos();
    let sign = |is_flipped| if is_flipped { -1.0 } else { 1.0 };
    let size = sprite.size * sprite.scale * Vec2::new(sign(sprite.flip_x), sign(sprite.flip_y));
    let (across, along) = ((x * cos + y * sin) * size.x, (y * cos - x * sin) * size.y);
    let shift = 0.5 - sprite.pivot;

    let grid = [sprite.columns, sprite.rows].map(|side| side.clamp(1, 256));
    let frames = grid[0] * grid[1];
    let mut color = sprite.color.srgba();
    color.w *= sprite.opacity;
    let particle = Particle {
        position: Vec3::from(place.translation) + across * shift.x + along * shift.y,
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
        right: across / 2.0,
        up: along / 2.0,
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

/// The sprite's right and up axes in world space, with its entity's scale.
fn axes(facing: Facing, place: Affine3A, frame: &Frame) -> (Vec3, Vec3) {
    let [x, y, z] = [place.x_axis, place.y_axis, place.z_axis].map(Vec3::from);
    match facing {
        Facing::Camera => (frame.right() * x.length(), frame.up() * y.length()),
        Facing::Upright => {
            let right = y.cross(frame.right().cross(frame.up()));
            (right.normalize_or(frame.right()) * x.length(), y)
        }
        Facing::Plane => (x, y),
        Facing::Ground => (x, -z),
    }
}
