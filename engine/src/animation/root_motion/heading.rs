//! Which way a root joint faces, also while it rolls or turns over.

use std::f32::consts::TAU;

use glam::{Mat3A, Vec3};

use crate::Time;

/// The cosine of the tilt, about 105°, beyond which the root counts as turned over. There a
/// slight lean to one side reads as a large twist. Lying flat is still short of it.
const TURNED_OVER: f32 = -0.25;

/// The part of a rotation that is about Y, in radians from −π to π.
pub(super) fn twist(change: Mat3A) -> f32 {
    libm::atan2f(change.z_axis.x - change.x_axis.z, change.x_axis.x + change.z_axis.z)
}

/// A time, and the heading then.
type Facing = (Time, f32);

/// The stretches of a clip in which its root is turned over, each from the last upright moment
/// before it to the first after it.
#[derive(Debug)]
pub(super) struct Tumbles(Vec<(Facing, Facing)>);

impl Tumbles {
    /// `change` gives the root's rotation since the first frame.
    pub fn find(duration: Time, change: impl Fn(Time) -> Mat3A) -> Self {
        let count = (duration.as_seconds() * 120.0).clamp(64.0, 16_384.0) as usize;
        let time = |index: usize| duration.scaled(index as f64 / count as f64);
        let up = |index: usize| Vec3::from(change(time(index)).y_axis).normalize_or(Vec3::Y);
        let facing = |index: usize| (time(index), twist(change(time(index))));
        let (mut tumbles, mut index) = (Vec::new(), 1);
        while let Some(over) = (index..=count).find(|&it| up(it).y < TURNED_OVER) {
            let upright = (over..=count).find(|&it| up(it).y >= TURNED_OVER);
            let before = facing(over - 1);
            tumbles.push((before, upright.map_or((Time::FOREVER, before.1), facing)));
            index = upright.unwrap_or(count + 1);
        }
        Self(tumbles)
    }

    /// Within a tumble, the heading goes the short way from that before it to that after it.
    pub fn heading(&self, time: Time) -> Option<f32> {
        let begun = &self.0[..self.0.partition_point(|(before, _)| before.0 < time)];
        let &((start, from), (end, to)) = begun.last().filter(|(_, after)| time < after.0)?;
        let turn = to - from - TAU * ((to - from) / TAU).round();
        Some(from + turn * (time - start).fraction_of(end - start) as f32)
    }
}
