//! A timeline's file, and what the tracks and items of every kind have.

use std::ops::Range;
use std::sync::Arc;

use cueline_engine::assets::{Fields, Json};
use cueline_engine::format::{self, Codec, Custom, Items, LENGTH, Record, Schema};
use cueline_engine::time::FrameRate;
use cueline_engine::{Diagnostic, Time};
use serde_json::{Value, json};

use super::Condition;
use crate::object::{If, Object};

pub(crate) const TIMELINE: Schema = Schema(|_| format::reference("timeline"));
pub(crate) const LABEL: Schema = Schema(|_| format::name("label"));
/// The names that it may be are filled in from a world.
pub(crate) const PROPERTY: Schema = Schema(|all| {
    let names = format::define(all, "PropertyName", |_| json!({}));
    format::derive::merge(format::name("property"), names)
});
pub(crate) const DESTINATION: Schema = Schema(|all| {
    let forms = [format::schema_of::<Time>(all), format::name("label")];
    format::choice(all, "Destination", "Seconds, or the name of a label.", forms)
});
/// Whether a track adds to what is underneath.
pub(crate) const ADDITIVE: [(&str, bool); 2] = [("absolute", false), ("additive", true)];

/// Tracks on a time axis, which a director plays.
#[derive(Record)]
#[record(lenient)]
pub(crate) struct TimelineFormat<'a> {
    /// Its length in seconds, or `auto` for that of its items.
    #[field(DURATION, default = Duration(Some(Time::SECOND * 5)))]
    pub duration: Duration,
    /// The frames a second that tools snap to. Playback ignores it.
    #[field(default = FrameRate::THIRTY)]
    pub frame_rate: FrameRate,
    /// Whether a skip works on it.
    #[field(default = true)]
    pub skippable: bool,
    /// Roles that a director fills with entities, and that targets call `$name`.
    pub slots: Items<'a, SlotFormat<'a>>,
    /// The string table that translates its lines, options and titles.
    #[field(Schema(|_| json!({ "type": "string", "x-asset": "string table" })))]
    pub strings: Option<Json<'a>>,
    /// What plays afterwards: a timeline, or a list of which the first whose condition is true.
    #[field(NEXT)]
    pub next: Option<Json<'a>>,
    /// What it does.
    _tracks: Option<Vec<TrackFormat<'a>>>,
}

/// `None` for `auto`.
pub(crate) struct Duration(pub Option<Time>);

const DURATION: Custom<Duration> = Custom {
    read: |json| match json.as_str() {
        Some(word) if word.trim().eq_ignore_ascii_case("auto") => Ok(Duration(None)),
        _ => LENGTH.read(json).map(Some).map(Duration),
    },
    schema: |all| json!({ "anyOf": [LENGTH.schema(all), { "const": "auto" }] }),
    write: |duration| LENGTH.write(&duration.0?),
};

const NEXT: Schema = Schema(
    |all| json!({ "anyOf": [TIMELINE.0(all), format::schema_of::<Vec<NextChoice<'_>>>(all)] }),
);

/// A timeline that may play next.
#[derive(Record)]
pub(super) struct NextChoice<'a> {
    /// The timeline to play.
    #[field(TIMELINE)]
    pub timeline: Json<'a>,
    /// It is passed over if this is false.
    pub r#if: Option<Condition>,
}

/// A role that a director fills with an entity.
#[derive(Record)]
#[record(builder = Slot)]
pub(crate) struct SlotFormat<'a> {
    /// Identifies it to tools.
    _id: Option<String>,
    /// Targets call it `$name`.
    pub name: &'a str,
    /// Whether the director refuses to play without it.
    #[field(default)]
    #[set(required = true)]
    pub required: bool,
    /// The keys of the components that its entity must have.
    #[field(Schema(format::schema_of::<Vec<String>>), default)]
    #[add(component: &str)]
    pub components: Vec<Json<'a>>,
}

impl Slot {
    /// An optional slot, which targets reach as `$name`.
    pub fn new(name: &str) -> Self {
        Self(Object::default().set("name", name))
    }
}

/// A track of any kind, such as one that the game has added.
#[derive(Record)]
#[record(builder = CustomTrack)]
pub(crate) struct TrackFormat<'a> {
    /// Its kind.
    #[field(Schema(format::schema_of::<String>))]
    pub r#type: Json<'a>,
    /// Identifies it to commands and tools.
    #[field(lenient)]
    pub id: Option<Arc<str>>,
    /// Its name, by which a command can mute it.
    #[field(lenient)]
    #[set(&str)]
    pub name: Option<Arc<str>>,
    /// A path from the director's entity, or from a `$slot`.
    #[field(format::TARGET, default)]
    #[set(&str)]
    pub target: Arc<str>,
    /// Turns it off.
    #[field(lenient, default)]
    #[set(muted = true)]
    pub muted: bool,
    /// The editor folds neighbouring tracks that have the same one. Playback ignores it.
    #[field(lenient)]
    _group: Option<String>,
    /// Keeps the editor from changing its items. Playback ignores it.
    #[field(lenient, default)]
    _locked: bool,
    /// It is off while this is false.
    #[set(only_if: If)]
    pub r#if: Option<Condition>,
    /// `restore` undoes what it wrote when the timeline ends or stops.
    #[field([("keep", false), ("restore", true)], key = "after", default)]
    #[set(restoring = "restore")]
    pub restores: bool,
}

impl CustomTrack {
    /// An empty track whose `type` is `kind`.
    pub fn new(kind: &str) -> Self {
        Self(Object::default().set("type", kind))
    }

    /// Adds an item to the list under `key`.
    pub fn item(self, key: &str, item: Value) -> Self {
        Self(self.0.push(key, item))
    }
}

#[derive(Record)]
pub(crate) struct Instant {
    /// Identifies it in the journal and to tools.
    _id: Option<String>,
    /// Its time.
    pub t: Time,
}

#[derive(Record)]
#[record(check = Stretch::check)]
pub(crate) struct Stretch {
    /// Identifies it in the journal, in string tables and to tools.
    #[field(lenient)]
    pub id: Option<Arc<str>>,
    /// When it begins.
    pub start: Time,
    /// When it ends.
    pub end: Time,
}

impl Stretch {
    pub fn range(&self) -> Range<Time> {
        self.start..self.end
    }

    fn check(&self, fields: &mut Fields<'_>) -> Result<(), Diagnostic> {
        if self.end < self.start {
            return Err(fields.at("end").fault("the span ends before it starts"));
        }
        Ok(())
    }
}
