//! A change from one picture to another, as shots and transitions have.

use cueline_engine::animation::Ease;
use cueline_engine::assets::{FromJson, Json, Length};
use cueline_engine::{Diagnostic, Time};

/// A change over time. One of no duration is a cut.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Blend {
    pub duration: Time,
    pub ease: Ease,
}

impl Blend {
    /// How far it has got after `elapsed`; `None` once it is over.
    pub fn progress(self, elapsed: Time) -> Option<f32> {
        let is_on = self.duration > Time::ZERO && elapsed < self.duration;
        is_on.then(|| self.ease.apply(elapsed.fraction_of(self.duration)) as f32)
    }
}

impl FromJson<'_> for Blend {
    /// A number alone is its duration.
    fn from_json(json: Json<'_>) -> Result<Self, Diagnostic> {
        match json.entries() {
            Ok(_) => json.object(|fields| {
                Ok(Self {
                    duration: fields.need::<Length>("duration")?.0,
                    ease: fields.get_or("ease", Ease::Linear)?,
                })
            }),
            Err(_) => Ok(Self { duration: json.read::<Length>()?.0, ease: Ease::Linear }),
        }
    }
}
