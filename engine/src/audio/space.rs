//! How loud a voice is in each ear, from where its entity is.

use kira::Frame;

use super::Playback;
use crate::World;
use crate::scene::View;

/// The gain of each channel, unless the voice is not placed or its entity has gone.
pub(super) fn gains(world: &World, listener: View, playback: &Playback) -> Option<Frame> {
    let source = playback.source.filter(|&source| world.ecs.contains(source))?;
    let position = world.world_transform(source).transform_point3(glam::Vec3::ZERO);
    let offset = listener.rotation.inverse() * (position - listener.position);
    let distance = offset.length();
    if !distance.is_finite() {
        return Some(Frame::ZERO);
    }
    // Within a metre it moves to the middle, so that passing through the listener is no jump.
    let pan = offset.x / distance.max(1.0);
    let ear = |away: f32| (1.0 - away).clamp(0.0, 1.0).sqrt();
    let loudness = if distance > playback.near { playback.near / distance } else { 1.0 };
    Some(Frame::new(ear(pan), ear(-pan)) * loudness)
}
