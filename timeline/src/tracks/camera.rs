//! `camera` tracks: shots and their blends.

mod framing;
mod path;
mod rig;
mod shake;
mod view;

use std::sync::Arc;

use cueline_engine::assets::{Fields, Json, Loader, Place};
use cueline_engine::{Diagnostic, Entity, World};

use self::framing::Framing;
use self::rig::Rig;
use self::shake::Shake;
pub(crate) use self::view::{is_lagging, view_before};
use super::blend::Blend;
use super::{BuiltIn, Check, Playheads, Schedule, Track, TrackContext, item_event, read_range};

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
                .cosmetic()
                .journal_begin(phase("begin"))
                .journal_end(phase("end"));
            count += 1;
            let (shake, place) = (shot.lenient("shake"), written.place());
            Ok(Shot { camera, blend, blend_out, shake, place })
        });
        Ok(Self { shots })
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
