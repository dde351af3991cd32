//! `audio` tracks: sounds that follow the playhead.

pub(super) mod format;
pub(super) mod voices;

use cueline_engine::assets::{Fields, Loader};
use cueline_engine::audio::{Playback, Sound};
use cueline_engine::format::{Definitions, Record};
use cueline_engine::{Diagnostic, Time};

use self::format::{AudioTrackFormat, CueFormat};
use super::{BuiltIn, Schedule, Track, TrackContext, item_event};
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
        if let Some(duration) = playback.duration.as_mut().filter(|_| !playback.is_free) {
            let start = self.items[item].start;
            *duration += context.playhead.stretch_within(start..start + *duration);
        }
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
        let format = AudioTrackFormat::from_fields(track)?;
        let mut cues = Vec::new();
        let items = format.cues.read(|cue, fields| {
            let (start, clip) = (cue.at.t, cue.clip);
            let event = item_event("@cue", fields).with("clip", clip.read::<&str>()?);
            let voice = read_voice(cue, loader)?;
            schedule.point(start, 0).journal(event.clone());
            let Some((mut playback, length)) = voice else {
                // Spans keep their numbers without it, so a snapshot still fits.
                schedule.span(start, Some(start), cues.len()).identify(event);
                cues.push(None);
                return Ok(Item::instant(start, clip.read::<&str>()?));
            };
            // A span with no end would outlive its timeline, which a loop must not.
            let end = start + length.unwrap_or(Time::FOREVER).min(Time::LIMIT * 2);
            let span = schedule.span(start, Some(end), cues.len()).identify(event).audible();
            if playback.duration.is_none() && !playback.looping {
                span.ring_out();
            }
            if playback.is_free {
                span.free();
            }
            let item =
                Item::stretch(start, length.map_or(Time::FOREVER, |_| end), &*playback.label);
            playback.near = format.near;
            cues.push(Some(playback));
            Ok(item)
        });
        Ok(Self { cues, items, is_placed })
    }

    fn describe(definitions: &mut Definitions) -> serde_json::Value {
        AudioTrackFormat::describe(definitions)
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
    cue: CueFormat<'_>,
    loader: &mut Loader<'_>,
) -> Result<Option<(Playback, Option<Time>)>, Diagnostic> {
    let clip = cue.clip;
    let Some((handle, sound)) = loader.load_now::<Sound>(clip) else { return Ok(None) };
    let mut playback = Playback::new(handle);
    playback.label = clip.read()?;
    playback.is_free = cue.is_free.unwrap_or(cue.bus.eq_ignore_ascii_case("music"));
    playback.bus = if cue.bus.is_empty() { playback.bus } else { cue.bus };
    (playback.volume, playback.pitch, playback.looping) = (cue.volume, cue.pitch, cue.r#loop);
    (playback.clip_in, playback.duration) = (cue.clip_in, cue.duration);
    (playback.fade_in, playback.fade_out) = (cue.fade_in, cue.fade_out);
    if !cue.r#loop && cue.clip_in > Time::ZERO && cue.clip_in >= sound.length() {
        let length = sound.length().as_seconds();
        let message = format!("`clipIn` is past the end of this sound, which lasts {length:.3} s");
        clip.report(clip.fault(message).with_outcome("the cue is silent"));
    }
    let length = playback.length(sound.length());
    Ok(Some((playback, length)))
}
