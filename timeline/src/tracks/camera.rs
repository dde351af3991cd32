//! `camera` tracks: shots and their blends.

mod blend_out;
mod carried;
mod composition;
pub(super) mod format;
mod framing;
mod keys;
mod memory;
mod motion;
mod rig;
mod scene;
mod shake;
mod sight;
mod subject;
mod supervisor;
mod view;
pub(crate) mod viewfinder;

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::Arc;

use cueline_engine::assets::{Fields, Loader, Place};
use cueline_engine::format::{Definitions, Record};
use cueline_engine::{Diagnostic, Entity, Time, World};
use rustc_hash::FxHashMap;

use self::blend_out::BlendOut;
use self::composition::Composition;
use self::format::{CameraTrackFormat, ShotFormat};
use self::framing::Framing;
use self::memory::Memory;
pub(crate) use self::memory::{come_to_rest, is_estimated};
use self::rig::Rig;
pub(crate) use self::scene::LetterboxAt;
use self::shake::Shake;
pub(crate) use self::view::{has_lost_shot, has_shot, reframe, view_before};
use super::blend::Blend;
use super::{
    ActiveItem, BuiltIn, Check, Playhead, Playheads, Schedule, Track, TrackContext, item_event,
};
use crate::compile::{Interruption, Staging};

pub(super) const KIND: BuiltIn = BuiltIn {
    install: |app| app.world_mut().save_resource::<Memory>("@camera"),
    ..BuiltIn::new::<CameraTrack>("camera")
};

struct CameraTrack {
    shots: Vec<Shot>,
    /// The end of each shot, with its index, earliest first.
    ends: Vec<(Time, usize)>,
    longest_blend_out: Time,
    /// The targets that its rigs trail.
    damped: BTreeSet<Arc<str>>,
}

struct Shot {
    camera: Source,
    blend: Blend,
    blend_out: Blend,
    range: Range<Time>,
    is_straight: bool,
    is_deliberate: bool,
    shake: Option<Shake>,
    place: Place,
}

enum Source {
    /// The target of an entity.
    Entity(Arc<str>),
    Rig(Box<Rig>),
}

type ActiveShot<'a> = ActiveItem<'a, CameraTrack>;

impl<'a> ActiveShot<'a> {
    fn written(&self) -> &'a Shot {
        &self.track.shots[self.item]
    }
}

impl Shot {
    fn rig(&self) -> Option<&Rig> {
        if let Source::Rig(rig) = &self.camera { Some(rig) } else { None }
    }

    fn composition(&self) -> Option<&Composition> {
        self.rig()?.composition()
    }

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
        let mut shots = CameraTrackFormat::from_fields(track)?.shots.read(|shot, fields| {
            let ShotFormat {
                during,
                camera: written,
                blend,
                blend_out,
                straight,
                deliberate,
                shake,
            } = shot;
            let range = during.range();
            let camera = match written.entries() {
                Ok(_) => Source::Rig(Box::new(written.object(|it| Rig::read(it, range.clone()))?)),
                Err(_) => Source::Entity(written.read()?),
            };
            let size = written.to_value().get("size").cloned().filter(|it| it.is_string());
            let event = item_event("@shot", fields).with("size", size);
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
                range,
                is_straight: straight,
                is_deliberate: deliberate,
                shake: shake.map(Shake::new),
                place: written.place(),
            })
        });
        pair_singles(&mut shots);
        let longest_blend_out = shots.iter().map(|it| it.blend_out.duration).max();
        let mut ends = Vec::from_iter(shots.iter().map(|it| it.range.end).zip(0..));
        ends.sort_unstable();
        let damped = shots.iter().filter_map(Shot::rig).flat_map(Rig::damped).cloned().collect();
        Ok(Self { shots, ends, longest_blend_out: longest_blend_out.unwrap_or_default(), damped })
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
        // A blend out that a later shot has taken over from does not come back.
        let (key, director) = (context.key, context.playhead.director());
        let memory = context.world.resource_or_default::<Memory>();
        memory.blend_out.take_if(|out| Some(key) > out.newest);
        memory.carried.take_if(|out| Some(key) > out.newest && out.director != director);
    }

    fn lingers(&self) -> bool {
        self.longest_blend_out > Time::ZERO || !self.damped.is_empty()
    }

    fn interrupt(root: Playhead<'_>, how: Interruption, world: &mut World) {
        match how {
            Interruption::Release => {
                blend_out::release(root, world);
                carried::release(root, world);
            }
            Interruption::Stop => {
                carried::follow_playhead(root, world);
                if let Some(out) = BlendOut::begin(root, world) {
                    world.resource_or_default::<Memory>().blend_out = Some(out);
                }
            }
            Interruption::Rewind => carried::let_go(root.director(), world),
            Interruption::Chain => carried::pick_up(root.director(), world),
        }
    }

    fn present(playheads: Playheads<'_>, world: &mut World) {
        view::present(playheads, world);
    }

    fn forget(director: Option<Entity>, world: &mut World) {
        director.into_iter().for_each(|director| memory::forget(director, world));
    }

    fn advise(&self, staging: &mut Staging<'_>) -> Vec<Diagnostic> {
        supervisor::advise(&self.shots, staging)
    }

    fn check(&self, check: &mut Check<'_>) {
        for shot in &self.shots {
            shot.targets().for_each(|target| check.target(target, &shot.place));
        }
    }
}

/// Gives each single the partner that its subject had in the last shot of two, or has in the first.
fn pair_singles(shots: &mut [Shot]) {
    let rigs = shots.iter_mut().filter_map(|it| {
        if let Source::Rig(rig) = &mut it.camera { rig.composition_mut() } else { None }
    });
    let mut all = Vec::from_iter(rigs.filter_map(|it| Some((it.start, it.subjects.own.as_mut()?))));
    all.sort_by_key(|it| it.0);
    let (mut partners, count) = (FxHashMap::default(), all.len());
    for at in (0..count).rev().chain(0..count) {
        let (own, subjects) = (all[at].1.frame[0].clone(), &mut *all[at].1);
        match subjects.over.as_ref().or(subjects.frame.get(1)).or(subjects.toward.as_ref()) {
            Some(other) => partners.extend([(own.clone(), other.clone()), (other.clone(), own)]),
            None => subjects.partner = partners.get(&own).cloned(),
        }
    }
}
