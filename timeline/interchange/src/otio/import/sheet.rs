//! A timeline being made, and how the times of an edit fall on it.

use std::collections::BTreeSet;
use std::ops::Range;

use cueline_engine::Time;
use cueline_engine::assets::Json;
use cueline_engine::time::FrameRate;
use serde_json::{Value, json};

use super::item::{Item, Kind, own_field};
use crate::marks::Marks;

#[derive(Default)]
pub(super) struct Sheet {
    tracks: Vec<Value>,
    marks: Marks,
    pub shot_starts: BTreeSet<Time>,
    /// Where the nested compositions of video tracks lie.
    nests: Vec<Range<Time>>,
}

/// How a composition's own time lies on a sheet.
#[derive(Clone, Copy)]
pub(super) struct View {
    /// Where its 0 falls.
    pub shift: Time,
    /// It is cut off here, and at the timeline's 0.
    pub end: Time,
    /// The record timecode at which a track from an EDL starts.
    pub timecode: Option<Time>,
    pub is_audio: bool,
    pub is_muted: bool,
}

impl View {
    /// The view into `item`, which starts at this one's 0.
    pub fn within(self, item: &Item<'_>) -> Self {
        let is_timecode = item.timecode().is_some();
        if is_timecode {
            item.report(
                "is trimmed to a range before all its clips",
                "that is taken for a start timecode, and it plays from 0",
            );
        }
        Self {
            shift: if is_timecode { self.shift } else { self.shift - item.used.start },
            end: self.end.min(self.shift + item.used.length),
            timecode: item.timecode(),
            is_audio: item.is_audio.unwrap_or(self.is_audio),
            is_muted: self.is_muted || !item.is_enabled,
        }
    }
}

impl Sheet {
    pub fn add_track(
        &mut self,
        name: &str,
        view: View,
        (kind, list): (&str, &str),
        items: Vec<Value>,
    ) {
        if items.is_empty() {
            return;
        }
        let mut track = json!({ "type": kind });
        if !name.is_empty() {
            track["name"] = name.into();
        }
        if view.is_muted {
            track["muted"] = true.into();
        }
        track[list] = items.into();
        self.tracks.push(track);
    }

    /// `place` gives the time on the timeline of one in the item, unless that is trimmed away.
    pub fn add_markers(
        &mut self,
        item: &Item<'_>,
        view: View,
        place: impl Fn(Time) -> Option<Time>,
    ) {
        for marker in &item.markers {
            let (json, start) = (marker.json, marker.range.start);
            let report = |why: &str, outcome: &str| {
                json.report(
                    json.fault(format!("the marker `{}` {why}", marker.name)).with_outcome(outcome),
                )
            };
            let is_shown = |time: &Time| (Time::ZERO..=view.end).contains(time);
            let time = place(start).or(view.timecode.map(|timecode| start - timecode));
            let Some(time) = time.filter(is_shown).map(Time::as_seconds) else {
                report("is outside the part that is used", "it is left out");
                continue;
            };
            if marker.range.length > Time::ZERO {
                report("has a length", "only its start is marked");
            }
            self.marks.label(time, marker.name);
            if own_field(json, "target").is_some() {
                // Aimed at the director instead, an action such as `director.stop` would do harm.
                report("acts on an entity that is not in the edit", "it is only a label");
            } else if own_field(json, "label").is_none() && !view.is_muted {
                self.marks.signal(time, marker.name, own_field(json, "params").map(Json::to_value));
            }
        }
    }

    /// Takes account of a picture that lies over all those added before.
    pub fn cover(&mut self, item: &Item<'_>, span: Range<Time>) {
        let is_nest = item.kind != Kind::Clip;
        // A nested timeline's shots go over its parent's, and over those of one that began earlier.
        let shows_through = |nest: &Range<Time>| {
            nest.start < span.end && span.start < nest.end && (!is_nest || span.start < nest.start)
        };
        if self.nests.iter().any(shows_through) {
            item.report("lies over a nested composition", "the nested shots show instead");
        }
        if is_nest && !item.children.is_empty() {
            self.nests.push(span);
        }
    }

    pub fn finish(mut self, name: &str, duration: Time, rate: FrameRate) -> Value {
        self.tracks.extend(self.marks.into_tracks());
        json!({ "name": name, "duration": duration.as_seconds(), "frameRate": rate.fps(), "tracks": self.tracks })
    }
}
