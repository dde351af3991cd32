//! `camera` tracks: shots and their blends.

pub(super) mod format;
mod framing;
mod path;
mod rig;
mod shake;
mod view;

use std::sync::Arc;

use cueline_engine::assets::{Fields, Loader, Place};
use cueline_engine::format::{Definitions, Record};
use cueline_engine::{Diagnostic, Entity, World};

use self::format::{CameraTrackFormat, ShotFormat};
use self::framing::Framing;
use self::rig::Rig;
use self::shake::Shake;
pub(crate) use self::view::{is_lagging, view_before};
use super::blend::Blend;
use super::{BuiltIn, Check, Playheads, Schedule, Track, TrackContext, item_event};

pub(super) const KIND: BuiltIn = BuiltIn::new::<CameraTrack>("camera");

struct CameraTrack {
    shots: Vec<Shot>,
}

struct Shot {
    camera: Source,
    blend: Blend,
    blend_out: Blend,
    shake: Option<Shake>,
    place: Place,
}

enum Source {
    /// The target of an entity.
    Entity(Arc<str>),
    Rig(Box<Rig>),
}

impl Shot {
    /// Every target that it needs.
    fn targets(&self) -> impl Iterator<Item = &str> {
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
        let shots = CameraTrackFormat::from_fields(track)?.shots.read(|shot, fields| {
            let ShotFormat { during, camera: written, blend, blend_out, shake } = shot;
            let range = during.range();
            let camera = match written.entries() {
                Ok(_) => Source::Rig(Box::new(written.object(|it| Rig::read(it, range.clone()))?)),
                Err(_) => Source::Entity(written.read()?),
            };
            let event = item_event("@shot", fields);
            let phase = |phase: &str| {
                event.clone().with("phase", phase).with("camera", written.read::<&str>().ok())
            };
            schedule
                .span(range.start, Some(range.end), count)
                .cosmetic()
                .journal_begin(phase("begin"))
                .journal_end(phase("end"));
            count += 1;
            Ok(Shot {
                camera,
                blend,
                blend_out,
                shake: shake.map(Shake::new),
                place: written.place(),
            })
        });
        Ok(Self { shots })
    }

    fn describe(definitions: &mut Definitions) -> serde_json::Value {
        CameraTrackFormat::describe(definitions)
    }

    fn begin(&self, item: usize, context: &mut TrackContext<'_>) {
        let shot = &self.shots[item];
        for target in shot.targets() {
            if let Some(fault) = context.playhead.why_not_found(context.world, target) {
                let fault = fault.with_code("lost-target").with_outcome("the shot is not shown");
                context.warn(fault.at(shot.place.clone()));
            }
        }
    }

    fn end(&self, _: usize, context: &mut TrackContext<'_>) {
        view::begin_blend_out(context);
    }

    fn present(playheads: Playheads<'_>, world: &mut World) {
        view::present(playheads, world);
    }

    fn forget(director: Option<Entity>, world: &mut World) {
        view::forget(director, world);
    }

    fn check(&self, check: &mut Check<'_>) {
        for shot in &self.shots {
            shot.targets().for_each(|target| check.target(target, &shot.place));
        }
    }
}
