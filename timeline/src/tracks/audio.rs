//! `audio` tracks: sounds that follow the playhead.

pub(super) mod voices;

use std::sync::Arc;

use cueline_engine::assets::{Fields, FromJson, Json, Length, Loader, Speed};
use cueline_engine::audio::{Playback, Sound};
use cueline_engine::{Diagnostic, Time};

use super::BuiltIn;
use super::{Schedule, Track, TrackContext, item_event};
use crate::compile::Item;

pub(super) const KIND: BuiltIn = BuiltIn {
    install: |app| app.world_mut().save_resource::<voices::SpanVoices>("@spanVoices"),
    ..BuiltIn::new::<AudioTrack>("audio")
};

/// Cues. Each is a point, for the journal, and a span in which it has a voice.
pub(super) struct AudioTrack {
    /// `None` if its sound cannot be loaded. A snapshot from when it could may have it open.
    cues: Vec<Option<Playback>>,
    items: Vec<Item>,
    /// Whether the track names a target, which its cues are then heard from.
    is_placed: bool,
}

impl AudioTrack {
    fn playback(&self, item: usize, context: &TrackContext<'_>) -> Option<Playback> {
        let mut playback = self.cues[item].clone()?;
        playback.source = context.target.filter(|_| self.is_placed);
        Some(playback)
    }
}

impl Track for AudioTrack {
    fn read(
        track: &mut Fields<'_>,
        schedule: &mut Schedule,
        loader: &mut Loader<'_>,
    ) -> Result<Self, Diagnostic> {
        let is_placed = track.get::<&str>("target")?.is_some_and(|target| !target.is_empty());
        let near = checked(track, "near", "a distance above 0", |near: &f32| *near > 0.0)?;
        let mut cues = Vec::new();
        let items = track.items("cues", |cue| {
            let (start, clip): (Time, Json<'_>) = (cue.need("t")?, cue.need("clip")?);
            let event = item_event("@cue", cue).with("clip", clip.read::<&str>()?);
            let voice = read_voice(cue, clip, loader)?;
            schedule.point(start, 0).journal(event.clone());
            let Some((mut playback, length)) = voice else {
                // Spans keep their numbers without it, so a snapshot still fits.
                schedule.span(start, Some(start), cues.len()).identify(event);
                cues.push(None);
                return Ok(Item::instant(start, clip.read::<&str>()?));
            };
            // A span with no end would outlive its timeline, which a loop must not.
            let end = start + length.unwrap_or(Time::FOREVER).min(Time::LIMIT * 2);
            let span = schedule.span(start, Some(end), cues.len()).identify(event);
            if playback.duration.is_none() && !playback.looping {
                span.ring_out();
            }
            if playback.is_free {
                span.free();
            }
            let item =
                Item::stretch(start, length.map_or(Time::FOREVER, |_| end), &*playback.label);
            playback.near = near.unwrap_or(playback.near);
            cues.push(Some(playback));
            Ok(item)
        });
        Ok(Self { cues, items, is_placed })
    }

    fn items(&self) -> Option<Vec<Item>> {
        Some(self.items.clone())
    }

    fn begin(&self, item: usize, context: &mut TrackContext<'_>) {
        if let Some(playback) = self.playback(item, context) {
            voices::begin(&playback, context);
        }
    }

    fn follow(&self, item: usize, context: &mut TrackContext<'_>) {
        match self.playback(item, context) {
            Some(playback) => voices::follow(&playback, context),
            None => voices::end(context),
        }
    }

    fn end(&self, _: usize, context: &mut TrackContext<'_>) {
        voices::end(context);
    }
}

/// What a cue plays and for how long, unless its sound cannot be loaded.
fn read_voice(
    cue: &mut Fields<'_>,
    clip: Json<'_>,
    loader: &mut Loader<'_>,
) -> Result<Option<(Playback, Option<Time>)>, Diagnostic> {
    let bus = cue.get::<Arc<str>>("bus")?.filter(|bus| !bus.is_empty());
    let volume = checked(cue, "volume", "a volume from 0 to 1,000", |volume: &f32| {
        (0.0..=1000.0).contains(volume)
    })?;
    let pitch = checked(cue, "pitch", "a pitch above 0", |pitch: &Speed| pitch.0 > 0.0)?;
    let mut length = |key| Ok::<_, Diagnostic>(cue.get::<Length>(key)?.map(|length| length.0));
    let (duration, clip_in) = (length("duration")?, length("clipIn")?);
    let (fade_in, fade_out) = (length("fadeIn")?, length("fadeOut")?);
    let looping = cue.get_or("loop", false)?;
    let sync = cue.json("sync").map(|sync| sync.word(&[("playhead", false), ("free", true)]));
    let is_music = bus.as_ref().is_some_and(|bus| bus.eq_ignore_ascii_case("music"));
    let is_free = sync.transpose()?.unwrap_or(is_music);

    let Some((handle, sound)) = loader.load_now::<Sound>(clip) else { return Ok(None) };
    let mut playback = Playback::new(handle);
    playback.label = clip.read()?;
    playback.bus = bus.unwrap_or(playback.bus);
    playback.volume = volume.unwrap_or(1.0);
    playback.pitch = pitch.map_or(1.0, |pitch| pitch.0);
    playback.clip_in = clip_in.unwrap_or_default();
    playback.fade_in = fade_in.unwrap_or_default();
    playback.fade_out = fade_out.unwrap_or_default();
    (playback.duration, playback.looping, playback.is_free) = (duration, looping, is_free);
    if !looping && playback.clip_in > Time::ZERO && playback.clip_in >= sound.length() {
        let length = sound.length().as_seconds();
        let message = format!("`clipIn` is past the end of this sound, which lasts {length:.3} s");
        clip.report(clip.fault(message).with_outcome("the cue is silent"));
    }
    let length = playback.length(sound.length());
    Ok(Some((playback, length)))
}

/// An optional field that must pass a test.
fn checked<'a, T: FromJson<'a>>(
    cue: &mut Fields<'a>,
    key: &'static str,
    expected: &str,
    is_allowed: impl Fn(&T) -> bool,
) -> Result<Option<T>, Diagnostic> {
    let Some(json) = cue.json(key) else { return Ok(None) };
    let value = json.read()?;
    if is_allowed(&value) { Ok(Some(value)) } else { Err(json.expected(expected)) }
}
