//! Seeded camera shake.

use cueline_engine::animation::{Curve, Ease, Key, euler_to_rotation};
use cueline_engine::assets::{FromJson, Json};
use cueline_engine::glam::Vec3;
use cueline_engine::properties::Value;
use cueline_engine::scene::View;
use cueline_engine::{Diagnostic, Time};

/// Smooth noise on a view, as a function of a seed and the timeline's time.
pub(super) struct Shake {
    /// The most that it moves along, and turns about, each of the view's own axes.
    metres: f32,
    degrees: f32,
    frequency: f64,
    seed: u32,
    strength: Option<Curve>,
}

impl FromJson<'_> for Shake {
    fn from_json(json: Json<'_>) -> Result<Self, Diagnostic> {
        json.object(|fields| {
            let keys = fields.items("keys", |key| {
                let value = Value::Number(key.need::<f32>("value")?.into());
                Ok(Key::new(key.need("t")?, value, key.get_or("ease", Ease::Linear)?))
            });
            let frequency = fields.get_or("frequency", 12.0)?;
            if let Some(written) =
                fields.json("frequency").filter(|_| !(0.0..=1000.0).contains(&frequency))
            {
                return Err(written.expected("a frequency from 0 to 1,000"));
            }
            Ok(Self {
                metres: fields.get_or("position", 0.0)?,
                degrees: fields.get_or("angle", 1.0)?,
                frequency,
                seed: fields.get_or("seed", 0)?,
                strength: Curve::new(keys),
            })
        })
    }
}

impl Shake {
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
