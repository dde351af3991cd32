//! Where a timeline's tracks and items are in its file, and when each item is.

use cueline_engine::{Diagnostic, Time, seconds};
use serde_json::Value;

use super::Document;
use crate::schema::built_in_styles;

/// An item, by its track's place in the file and its own place in that track, each from 0.
/// It will never gain a field.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ItemAt {
    /// Its track.
    pub track: usize,
    /// Its place in the track's list, which need not be in order of time.
    pub index: usize,
}

/// A track as it is written, whether or not it can play.
#[derive(Clone, Copy, Debug)]
pub struct WrittenTrack<'a>(pub(super) &'a Value);

impl<'a> WrittenTrack<'a> {
    /// Its JSON.
    pub fn value(self) -> &'a Value {
        self.0
    }

    /// Its `type`, in lower case.
    pub fn kind(self) -> String {
        self.0["type"].as_str().unwrap_or_default().trim().to_lowercase()
    }

    /// The field that lists its items. For a game's own kind, that is its first list of objects.
    #[doc(hidden)]
    pub fn list_name(self) -> &'a str {
        let kind = self.kind();
        let known =
            built_in_styles().iter().find(|it| it.kind == kind).and_then(|it| it.list.as_deref());
        let holds_items =
            |it: &Value| it.as_array().is_some_and(|it| it.iter().all(Value::is_object));
        let first_list = || self.0.as_object()?.iter().find(|(_, it)| holds_items(it));
        known.or_else(|| first_list().map(|(name, _)| name.as_str())).unwrap_or("items")
    }

    /// Its items, in the file's order.
    pub fn items(self) -> &'a [Value] {
        self.0[self.list_name()].as_array().map_or(&[], Vec::as_slice)
    }
}

/// When an item is, as far as its own fields say.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Timing {
    /// Its `t` or `start`.
    pub start: Time,
    /// From its `end` or `duration`; `None` if it has neither.
    pub end: Option<Time>,
}

impl Timing {
    /// `None` for an item that lacks its time.
    pub fn of(item: &Value) -> Option<Self> {
        let start = read_time(&item[start_field(item)])?;
        let end = read_time(&item["end"]).or_else(|| Some(start + read_time(&item["duration"])?));
        Some(Self { start, end })
    }
}

pub(super) fn start_field(item: &Value) -> &'static str {
    if item["start"].is_null() { "t" } else { "start" }
}

/// A number, which may be in quotes.
#[doc(hidden)]
pub fn read_number(value: &Value) -> Option<f64> {
    let quoted = || value.as_str()?.trim().parse().ok();
    value.as_f64().or_else(quoted).filter(|number| number.is_finite())
}

pub(super) fn read_time(value: &Value) -> Option<Time> {
    read_number(value).map(seconds).filter(|time| (-Time::LIMIT..=Time::LIMIT).contains(time))
}

/// The shortest number of seconds that reads back as exactly `time`.
#[doc(hidden)]
pub fn write_time(time: Time) -> Value {
    let exact = time.as_seconds();
    let rounded = |digits: usize| format!("{exact:.digits$}").parse().ok();
    match (0..=10).filter_map(rounded).find(|&short| seconds(short) == time).unwrap_or(exact) {
        whole if whole.fract() == 0.0 => (whole as i64).into(),
        other => other.into(),
    }
}

impl Document {
    /// The pointer of the timeline: the root, or `/timeline` in an effect.
    #[doc(hidden)]
    pub fn timeline_pointer(&self) -> &'static str {
        if self.value()["layers"].is_array() { "/timeline" } else { "" }
    }

    /// The timeline's JSON, which is null for an effect that has none.
    pub fn timeline(&self) -> &Value {
        self.value().pointer(self.timeline_pointer()).unwrap_or(&Value::Null)
    }

    /// The timeline's `duration`, or the default. For `auto` it is the last time that is written.
    pub fn duration(&self) -> Time {
        if !self.has_auto_duration() {
            return read_time(&self.timeline()["duration"]).unwrap_or(seconds(5.0));
        }
        let timings = self.tracks().flat_map(WrittenTrack::items).filter_map(Timing::of);
        timings.map(|it| it.end.unwrap_or(it.start)).fold(Time::ZERO, Time::max)
    }

    /// Whether the timeline is as long as its items.
    pub fn has_auto_duration(&self) -> bool {
        self.timeline()["duration"]
            .as_str()
            .is_some_and(|it| it.trim().eq_ignore_ascii_case("auto"))
    }

    /// The timeline's tracks.
    pub fn tracks(&self) -> impl ExactSizeIterator<Item = WrittenTrack<'_>> {
        let tracks = self.timeline()["tracks"].as_array().map_or(&[][..], Vec::as_slice);
        tracks.iter().map(WrittenTrack)
    }

    /// One of the timeline's tracks.
    pub fn track(&self, track: usize) -> Result<WrittenTrack<'_>, Diagnostic> {
        self.timeline()["tracks"].get(track).map(WrittenTrack).ok_or_else(|| {
            let count = self.tracks().len();
            self.fault(format!("there is no track {track}: it has {count}, counted from 0"))
        })
    }

    /// An item's JSON.
    pub fn item(&self, at: ItemAt) -> Result<&Value, Diagnostic> {
        let (ItemAt { track, index }, items) = (at, self.track(at.track)?.items());
        items.get(index).ok_or_else(|| {
            let count = items.len();
            self.fault(format!("track {track} has no item {index}: it has {count}, counted from 0"))
        })
    }

    /// The pointer of a track.
    pub fn track_pointer(&self, track: usize) -> String {
        format!("{}/tracks/{track}", self.timeline_pointer())
    }

    /// The pointer of an item.
    pub fn item_pointer(&self, at: ItemAt) -> Result<String, Diagnostic> {
        self.item(at)?;
        Ok(format!("{}/{}", self.list_pointer(at.track)?, at.index))
    }

    pub(super) fn list_pointer(&self, track: usize) -> Result<String, Diagnostic> {
        let list = super::escape(self.track(track)?.list_name());
        Ok(format!("{}/{list}", self.track_pointer(track)))
    }

    pub(super) fn timing(&self, at: ItemAt) -> Result<Timing, Diagnostic> {
        Timing::of(self.item(at)?).ok_or_else(|| {
            self.fault(format!("item {} of track {} has no time", at.index, at.track))
        })
    }
}
