//! One line, and whether its voice fits.

use std::sync::Arc;

use cueline_engine::assets::{Fields, Handle, Loader};
use cueline_engine::journal::Details;
use cueline_engine::{Diagnostic, Time, World};

use super::format::LineFormat;
use crate::compile::{TOLERANCE, TimeMap};
use crate::strings::{Strings, Wording};

/// How much longer than it was written a line may be stretched before that shows.
const MAX_STRETCH: f64 = 1.5;
/// For a line whose voice is missing.
const USUAL_LENGTH: Time = Time::from_flicks(Time::SECOND.flicks() * 2);

/// What happens when a voice is longer than its line.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Overrun {
    Stretch,
    Cut,
    /// The timeline waits at the line's `last_time`.
    Hold,
}

/// Something said, as its timeline has it.
pub(super) struct Line {
    pub id: Option<Arc<str>>,
    pub start: Time,
    pub end: Time,
    /// Its end, or its timeline's if that comes first.
    pub last_time: Time,
    pub written: Wording,
    pub overrun: Overrun,
}

impl Line {
    pub fn read(
        LineFormat { id, start, end, wording, overrun }: LineFormat<'_>,
        fields: &mut Fields<'_>,
        duration: Time,
        loader: &mut Loader<'_>,
    ) -> Result<Self, Diagnostic> {
        let (id, written) = (id.filter(|id| !id.is_empty()), Wording::read(wording, loader)?);
        let end = match (end, &written.voice) {
            (Some(end), _) if end < start => {
                return Err(fields.at("end").fault("the span ends before it starts"));
            }
            (Some(end), _) => end,
            (None, Some(voice)) => start + voice.length,
            (None, None) if fields.json("voice").is_some() => start + USUAL_LENGTH,
            (None, None) => fields.need("end")?,
        };
        let last_time = end.min(duration);
        let overrun = if start.max(Time::ZERO) < last_time { overrun } else { Overrun::Cut };
        Ok(Self { id, start, end, last_time, written, overrun })
    }

    /// The line in the world's language.
    pub fn wording(&self, world: &World, table: Option<&Handle<Strings>>) -> Wording {
        self.written.translated(world, table, self.id.as_deref())
    }

    /// The fault of a voice that is cut off, or that slows its line by more than a half.
    pub fn long_voice(&self, wording: &Wording, map: &TimeMap) -> Option<Diagnostic> {
        let (voice, room) = (wording.voice.as_ref()?, map.played(self.start..self.last_time));
        let (most, outcome, help) = match self.overrun {
            Overrun::Cut => {
                (room, "the voice is cut", "lengthen the line, or take out its `overrun`")
            }
            Overrun::Stretch => (
                room.scaled(MAX_STRETCH),
                "all within the line is slowed by more than a half",
                "lengthen the line, or give it `\"overrun\": \"hold\"`",
            ),
            Overrun::Hold => return None,
        };
        if room < Time::ZERO || voice.length - most < TOLERANCE {
            return None;
        }
        let line = self.id.as_ref().map_or("its line".to_owned(), |id| format!("the line `{id}`"));
        let fault = Diagnostic::warning(format!(
            "the voice `{}` lasts {:.3} s, but {line} only {:.3} s",
            voice.playback.label,
            voice.length.as_seconds(),
            room.as_seconds()
        ));
        Some(
            fault
                .with_code("long-voice")
                .at(voice.place.clone())
                .with_outcome(outcome)
                .with_help(help),
        )
    }

    /// The same, for a voice that is cut off. It cannot wait for a check.
    pub fn cut_voice(&self, wording: &Wording) -> Option<Diagnostic> {
        self.long_voice(wording, &TimeMap::default()).filter(|_| self.overrun == Overrun::Cut)
    }

    /// What it is known by in an edited timeline.
    pub fn identity(&self) -> Details {
        let Wording { speaker, text, .. } = &self.written;
        let named = Details::event("line").with("item", self.id.as_deref());
        named.with("name", speaker.as_deref()).with("text", text.as_deref())
    }

    pub fn event(&self, phase: &str, wording: &Wording) -> Details {
        Details::event("@line")
            .with("item", self.id.as_deref())
            .with("phase", phase)
            .with("speaker", wording.speaker.as_deref())
            .with("text", wording.text.as_deref().unwrap_or_default())
    }
}
