//! `control` tracks: prefabs, particles and nested timelines.

mod emitters;
pub(super) mod format;

use cueline_engine::assets::{Fields, Json, Loader};
use cueline_engine::format::{Definitions, Record};
use cueline_engine::{Diagnostic, Time};

use self::emitters::{Part, ParticleClip};
use self::format::{
    ControlClip, ControlTrackFormat, ParticleClipFormat, PrefabClipFormat, SubdirectorClipFormat,
};
use super::{BuiltIn, Schedule, Track, TrackContext, item_event};
use crate::compile::{Nest, Role, Spawn};

pub(super) const KIND: BuiltIn = BuiltIn::new::<ControlTrack>("control");

/// Clips that spawn a prefab, restart an emitter or play another timeline.
pub(super) struct ControlTrack {
    /// By item. Every prefab clip is item 0.
    parts: Vec<Part>,
}

impl Track for ControlTrack {
    fn read(
        track: &mut Fields<'_>,
        schedule: &mut Schedule,
        loader: &mut Loader<'_>,
    ) -> Result<Self, Diagnostic> {
        let mut parts = vec![Part::Instance];
        ControlTrackFormat::from_fields(track)?.clips.read(|ControlClip { start, duration, .. }, clip| {
            let end = duration.map(|length| start + length);
            let prefab = clip.json("prefab").filter(|prefab| prefab.as_str() != Some(""));
            let (particle, nested) = (clip.get_or("particle", false)?, clip.get_or("subdirector", false)?);
            if u8::from(prefab.is_some()) + u8::from(particle) + u8::from(nested) > 1 {
                let fault = clip.whole().fault("a control clip is one of `prefab`, `particle` and `subdirector`; only the first of these counts");
                clip.whole().report(fault);
            }
            match prefab {
                Some(_) => read_prefab(clip, start, end, schedule, loader),
                None if particle => read_particle(clip, start, end, schedule, &mut parts),
                None if nested => read_nested(clip, start, end, schedule, loader),
                None => Err(["prefab", "particle", "subdirector"]
                    .map(|key| clip.missing(key))
                    .into_iter()
                    .find(|fault| fault.help().is_some())
                    .unwrap_or_else(|| clip.whole().fault("a control clip needs `prefab`, `particle: true` or `subdirector: true`"))),
            }
        });
        Ok(Self { parts })
    }

    fn describe(definitions: &mut Definitions) -> serde_json::Value {
        ControlTrackFormat::describe(definitions)
    }

    fn follows_target(&self) -> bool {
        true
    }

    fn begin(&self, item: usize, context: &mut TrackContext<'_>) {
        self.parts[item].begin(context);
    }

    fn follow(&self, item: usize, context: &mut TrackContext<'_>) {
        self.parts[item].follow(context);
    }

    fn end(&self, item: usize, context: &mut TrackContext<'_>) {
        self.parts[item].end(context);
    }
}

fn read_prefab(
    clip: &mut Fields<'_>,
    start: Time,
    end: Option<Time>,
    schedule: &mut Schedule,
    loader: &mut Loader<'_>,
) -> Result<(), Diagnostic> {
    let PrefabClipFormat { prefab, name, transform: overrides, detach } =
        Record::from_fields(clip)?;
    let written: &str = prefab.read()?;
    if detach && end.is_some() {
        clip.whole()
            .report(clip.whole().fault("`detach` has no effect on a clip that has a `duration`"));
    }
    let spawn = Spawn {
        name,
        prefab: loader.refer(prefab),
        overrides,
        detach: detach && end.is_none(),
        place: prefab.place(),
    };
    let event = item_event("@control", clip);
    let phase = |phase: &str| event.clone().with("phase", phase).with("prefab", written);
    schedule
        .add_span(start, end, 0, Role::Spawn(Box::new(spawn)))
        .journal_begin(phase("spawn"))
        .journal_end(phase("despawn"));
    Ok(())
}

fn read_particle(
    clip: &mut Fields<'_>,
    start: Time,
    end: Option<Time>,
    schedule: &mut Schedule,
    parts: &mut Vec<Part>,
) -> Result<(), Diagnostic> {
    let seed = ParticleClipFormat::from_fields(clip)?.seed;
    let particles = ParticleClip { start, end, seed, place: clip.whole().place() };
    let event = item_event("@control", clip);
    let (item, tag) = (parts.len(), particles.tag());
    parts.push(Part::Run(particles));
    let mut span = schedule.span(start, None, item).identify(event.clone());
    if end.is_some() {
        parts.push(Part::Emission { tag });
        span = schedule.span(start, end, item + 1);
        span.journal_end(event.clone().with("phase", "particle-pause"));
    }
    span.journal_begin(event.with("phase", "particle"));
    Ok(())
}

fn read_nested(
    clip: &mut Fields<'_>,
    start: Time,
    end: Option<Time>,
    schedule: &mut Schedule,
    loader: &mut Loader<'_>,
) -> Result<(), Diagnostic> {
    let SubdirectorClipFormat { timeline: reference, clip_in, speed, r#loop, bindings, .. } =
        Record::from_fields(clip)?;
    let nest = Nest {
        clip_in,
        speed,
        looping: r#loop,
        bindings,
        // The clip stays if its file is missing, since a snapshot may be playing the saved text.
        timeline: reference.map(|reference| loader.refer_or_expect(reference)),
        place: clip.whole().place(),
    };
    let identity = item_event("@control", clip).with("timeline", reference.and_then(Json::as_str));
    schedule.add_span(start, end, 0, Role::Child(Box::new(nest))).identify(identity);
    Ok(())
}
