//! One line, and whether its voice fits.

use std::sync::Arc;

use cueline_engine::assets::{Handle, Loader};
use cueline_engine::journal::Details;
use cueline_engine::{Diagnostic, Time, World, seconds};

use super::format::LineFormat;
use crate::compile::format::Stretch;
use crate::strings::{Strings, Wording, look_up};

/// Something said, as its timeline has it.
pub(super) struct Line {
    pub id: Option<Arc<str>>,
    pub start: Time,
    pub end: Time,
    /// Its end, or its timeline's if that comes first.
    pub last_time: Time,
    pub written: Wording,
    /// Whether the timeline waits at `last_time` for a voice that is not over.
    pub holds: bool,
}

impl Line {
    pub fn read(
        LineFormat { during: Stretch { id, start, end }, wording, holds }: LineFormat<'_>,
        duration: Time,
        loader: &mut Loader<'_>,
    ) -> Result<Self, Diagnostic> {
        let id = id.filter(|id| !id.is_empty());
        let (written, last_time) = (Wording::read(wording, loader)?, end.min(duration));
        let holds = holds && start.max(Time::ZERO) < last_time;
        Ok(Self { id, start, end, last_time, written, holds })
    }

    /// The line in the world's language.
    pub fn wording(&self, world: &World, table: Option<&Handle<Strings>>) -> Wording {
        look_up(world, table, self.id.as_deref()).or(&self.written)
    }

    /// The length of a voice that outlasts the line.
    pub fn overrun(&self, wording: &Wording) -> Option<Time> {
        let length = wording.voice.as_ref()?.length;
        (length > self.last_time - self.start).then_some(length)
    }

    /// The fault of a voice that outlasts a line which does not wait for it.
    pub fn cut_voice(&self, wording: &Wording) -> Option<Diagnostic> {
        let slot = self.last_time - self.start;
        // A line's length is often its voice's, rounded to the millisecond.
        let is_cut =
            |length: &Time| !self.holds && slot >= Time::ZERO && *length - slot >= seconds(0.001);
        let (length, voice) = (self.overrun(wording).filter(is_cut)?, wording.voice.as_ref()?);
        let line = self.id.as_ref().map_or("its line".to_owned(), |id| format!("the line `{id}`"));
        let fault = Diagnostic::warning(format!(
            "the voice `{}` lasts {:.3} s, but {line} only {:.3} s",
            voice.playback.label,
            length.as_seconds(),
            slot.as_seconds()
        ))
        .with_code("long-voice");
        let help = "lengthen the line, or give it `\"overrun\": \"hold\"`";
        Some(fault.at(voice.place.clone()).with_outcome("the voice is cut").with_help(help))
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
