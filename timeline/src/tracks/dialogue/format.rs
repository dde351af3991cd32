//! How files and builders write `dialogue` tracks.

use std::ops::Range;

use cueline_engine::format::{self, Items, Record};

use crate::compile::format::Stretch;
use crate::object::Object;
use crate::strings::WordingFormat;

/// Shows subtitles and plays voices.
#[derive(Record)]
#[record(builder = DialogueTrack, track = super::KIND)]
#[record(schema = { "x-color": "#c482ce", "x-first": { "start": 0, "end": 2, "text": "…" } })]
pub(super) struct DialogueTrackFormat<'a> {
    /// What is said.
    #[add(line: Line)]
    pub lines: Items<'a, LineFormat<'a>>,
}

/// A subtitle, and perhaps a voice.
#[derive(Record)]
#[record(builder = Line)]
pub(super) struct LineFormat<'a> {
    #[field(flatten)]
    pub during: Stretch,
    #[field(flatten)]
    pub wording: WordingFormat<'a>,
    /// A voice longer than the line is cut, or holds the timeline.
    #[field([("cut", false), ("hold", true)], key = "overrun", default)]
    #[set(holding = "hold")]
    pub holds: bool,
}

impl DialogueTrack {
    /// An empty track.
    pub fn new() -> Self {
        Self::default()
    }
}

impl Line {
    /// Shows `text` within `range`.
    pub fn new(range: Range<f64>, text: &str) -> Self {
        Self(Object::during(range).set("text", text))
    }

    /// Names who says it.
    pub fn speaker(self, speaker: &str) -> Self {
        self.field("speaker", speaker)
    }

    /// Plays that sound meanwhile.
    pub fn voice(self, voice: &str) -> Self {
        self.field("voice", voice)
    }
}
