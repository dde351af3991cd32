//! How files and builders write `dialogue` tracks.

use std::ops::Range;
use std::sync::Arc;

use cueline_engine::Time;
use cueline_engine::assets::Json;
use cueline_engine::format::{self, Custom, Items, Record};

use super::faces::Speaker;
use super::line::Overrun;
use crate::object::Object;
use crate::strings::WordingFormat;

/// Shows subtitles and plays voices.
#[derive(Record)]
#[record(builder = DialogueTrack, track = super::KIND)]
#[record(schema = { "x-color": "#c482ce", "x-first": { "start": 0, "end": 2, "text": "…" } })]
pub(super) struct DialogueTrackFormat<'a> {
    /// For each `speaker` of its lines, the target whose mouth moves and whose eyes blink.
    #[field(SPEAKERS, default)]
    pub speakers: Vec<Speaker>,
    /// Another seed gives other blinks.
    #[field(default)]
    #[set(u32)]
    pub seed: u32,
    /// What is said.
    #[add(line: Line)]
    pub lines: Items<'a, LineFormat<'a>>,
}

const SPEAKERS: Custom<Vec<Speaker>> = Custom {
    read: |json| {
        let speaker = |(name, target): (&str, Json<'_>)| {
            Ok(Speaker { name: name.into(), target: target.read()?, place: target.place() })
        };
        json.entries()?.map(speaker).collect()
    },
    schema: |_| format::map_of(format::name("target")),
    write: |_| None,
};

/// A subtitle, and perhaps a voice.
#[derive(Record)]
#[record(builder = Line, schema = { "if": { "not": { "required": ["voice"] } }, "then": { "required": ["end"] } })]
pub(super) struct LineFormat<'a> {
    /// Identifies it in the journal, in string tables and to tools.
    #[field(lenient)]
    pub id: Option<Arc<str>>,
    /// When it begins.
    pub start: Time,
    /// When it ends. A line with a voice needs none.
    pub end: Option<Time>,
    #[field(flatten)]
    pub wording: WordingFormat<'a>,
    /// A voice longer than the line slows the timeline, is cut, or holds the timeline.
    #[field([("stretch", Overrun::Stretch), ("cut", Overrun::Cut), ("hold", Overrun::Hold)], default = Overrun::Stretch)]
    #[set(holding = "hold")]
    pub overrun: Overrun,
}

impl DialogueTrack {
    /// An empty track.
    pub fn new() -> Self {
        Self::default()
    }

    /// Gives each speaker's name the target whose face moves.
    pub fn speakers<'a>(self, speakers: impl IntoIterator<Item = (&'a str, &'a str)>) -> Self {
        self.field("speakers", serde_json::Value::from_iter(speakers))
    }
}

impl Line {
    /// Shows `text` within `range`.
    pub fn new(range: Range<f64>, text: &str) -> Self {
        Self(Object::during(range).set("text", text))
    }

    /// Shows `text` from `start`, for as long as `voice` lasts.
    pub fn voiced(start: f64, text: &str, voice: &str) -> Self {
        Self(Object::at("start", start).set("text", text)).voice(voice)
    }

    /// Cuts off a voice that is longer than the line.
    pub fn cutting(self) -> Self {
        self.field("overrun", "cut")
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
