//! A change from one picture to another, as shots and transitions have.

use cueline_engine::Time;
use cueline_engine::animation::Ease;
use cueline_engine::format::{self, Record};
use serde::{Deserialize, Serialize};

use crate::object::Object;

/// A change over time. One of no duration is a cut.
#[derive(Clone, Copy, Debug, Default, Record, Serialize, Deserialize)]
#[record(short = "duration", name = "EasedBlend")]
pub(super) struct Blend {
    /// Seconds that it takes.
    #[field(format::LENGTH)]
    pub duration: Time,
    /// Its shape.
    #[field(default)]
    pub ease: Ease,
}

impl Blend {
    /// How far it has got after `elapsed`; `None` once it is over.
    pub fn progress(self, elapsed: Time) -> Option<f32> {
        let is_on = self.duration > Time::ZERO && elapsed < self.duration;
        is_on.then(|| self.ease.apply(elapsed.fraction_of(self.duration)) as f32)
    }

    /// As a builder writes one.
    pub fn object(duration: f64, ease: Ease) -> Object {
        Object::at("duration", duration).set("ease", ease)
    }
}
