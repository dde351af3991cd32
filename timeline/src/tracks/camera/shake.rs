//! Seeded camera shake.

use cueline_engine::Time;
use cueline_engine::animation::{Curve, Ease, Key, euler_to_rotation};
use cueline_engine::format::{self, Items, Record};
use cueline_engine::glam::Vec3;
use cueline_engine::properties::Value;
use cueline_engine::scene::View;

/// Smooth noise on a view, as a function of a seed and the timeline's time.
pub(super) struct Shake {
    /// The most that it moves along, and turns about, each of the view's own axes.
    metres: f32,
    degrees: f32,
    frequency: f64,
    seed: u32,
    strength: Option<Curve>,
}

/// Noise added to a view.
#[derive(Record)]
pub(super) struct ShakeFormat<'a> {
    /// The most degrees that it turns about each axis.
    #[field(default = 1.0)]
    angle: f32,
    /// The most metres that it moves along each axis.
    #[field(default)]
    position: f32,
    /// Changes of direction a second.
    #[field(0.0..=1000.0, default = 12.0)]
    frequency: f64,
    /// The same seed and time give the same shake.
    #[field(default)]
    seed: u32,
    /// Its strength over the timeline's time.
    keys: Items<'a, ShakeKey>,
}

/// A shake's strength at one time.
#[derive(Record)]
struct ShakeKey {
    /// Its time.
    t: Time,
    /// Multiplies the shake.
    value: f32,
    /// The way from this key to the next.
    #[field(default)]
    ease: Ease,
}

impl Shake {
    pub fn new(ShakeFormat { angle, position, frequency, seed, keys }: ShakeFormat<'_>) -> Self {
        let keys =
            keys.read(|key, _| Ok(Key::new(key.t, Value::Number(key.value.into()), key.ease)));
        Self { metres: position, degrees: angle, frequency, seed, strength: Curve::new(keys) }
    }

    /// The slow sway of a camera that is held in the hand.
    pub fn drift(amount: f32, seed: u32) -> Self {
        Self {
            metres: 0.004 * amount,
            degrees: 0.25 * amount,
            frequency: 1.1,
            seed,
            strength: None,
        }
    }

    pub fn apply(&self, time: Time, view: &mut View) {
        let strength = match self.strength.as_ref().map(|curve| curve.sample(time)) {
            Some(Value::Number(strength)) => strength as f32,
            _ => 1.0,
        };
        let noise = |first: u64| {
            Vec3::from_array([0, 1, 2].map(|axis| self.noise(time, first + axis))) * strength
        };
        view.position += view.rotation * (noise(0) * self.metres);
        view.rotation *= euler_to_rotation(noise(3) * self.degrees);
    }

    /// From −1 to 1. Each lane turns at instants of its own, so the view never stands still.
    fn noise(&self, time: Time, lane: u64) -> f32 {
        let phase = time.as_seconds() * self.frequency + lane as f64 * 0.37;
        let knot = |index: i64| {
            let mut bits = (index as u64)
                ^ (u64::from(self.seed) << 3 | lane).wrapping_mul(0x9e37_79b9_7f4a_7c15);
            for odd in [0xbf58_476d_1ce4_e5b9_u64, 0x94d0_49bb_1331_11eb] {
                bits = (bits ^ bits >> 30).wrapping_mul(odd);
            }
            (bits >> 40) as f32 / (1 << 23) as f32 - 1.0
        };
        let (from, to) = (knot(phase.floor() as i64), knot((phase.floor() as i64).wrapping_add(1)));
        from + (to - from) * Ease::Smoothstep.apply(phase - phase.floor()) as f32
    }
}
