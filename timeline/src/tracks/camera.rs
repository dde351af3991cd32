//! `camera` tracks: shots and their blends.

mod framing;
mod path;
mod rig;
mod shake;

use std::sync::Arc;

use cueline_engine::animation::Ease;
use cueline_engine::assets::{Fields, FromJson, Json, Length, Loader, Place};
use cueline_engine::{Diagnostic, Time};

pub(crate) use self::framing::Framing;
pub(crate) use self::rig::{Rig, Set};
use self::shake::Shake;
use super::{Schedule, Track, item_event, read_range};

/// Shots. The sequencer chooses among those that are open, and asks the chosen one for its view.
pub(crate) struct CameraTrack {
    pub shots: Vec<Shot>,
}

pub(crate) struct Shot {
    pub start: Time,
    pub end: Time,
    pub camera: Source,
    pub blend: Blend,
    pub blend_out: Blend,
    pub shake: Option<Shake>,
    pub place: Place,
}

pub(crate) enum Source {
    /// The target of an entity.
    Entity(Arc<str>),
    Rig(Box<Rig>),
}

/// A change over time. One of no duration is a cut.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Blend {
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

impl Shot {
    /// Every target that it needs.
    pub fn targets(&self) -> impl Iterator<Item = &str> {
        let (entity, rig) = match &self.camera {
            Source::Entity(target) => (Some(&**target), None),
            Source::Rig(rig) => (None, Some(rig)),
        };
        entity.into_iter().chain(rig.into_iter().flat_map(|rig| rig.targets()))
    }
}

impl Track for CameraTrack {
    fn read(
        track: &mut Fields<'_>,
        schedule: &mut Schedule,
        _: &mut Loader<'_>,
    ) -> Result<Self, Diagnostic> {
        let mut count = 0;
        let shots = track.items("shots", |shot| {
            let (range, written) = (read_range(shot)?, shot.need::<Json<'_>>("camera")?);
            let camera = match written.entries() {
                Ok(_) => {
                    Source::Rig(Box::new(written.object(|rig| Rig::read(rig, range.clone()))?))
                }
                Err(_) => Source::Entity(written.read()?),
            };
            let (blend, blend_out) = (
                shot.lenient("blend").unwrap_or_default(),
                shot.lenient("blendOut").unwrap_or_default(),
            );
            let event = item_event("@shot", shot);
            let phase = |phase: &str| {
                event.clone().with("phase", phase).with("camera", written.read::<&str>().ok())
            };
            schedule
                .span(range.start, Some(range.end), count)
                .for_show()
                .journal_begin(phase("begin"))
                .journal_end(phase("end"));
            count += 1;
            let (shake, place) = (shot.lenient("shake"), written.place());
            Ok(Shot { start: range.start, end: range.end, camera, blend, blend_out, shake, place })
        });
        Ok(Self { shots })
    }
}
