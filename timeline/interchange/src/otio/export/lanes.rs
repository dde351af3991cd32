//! OpenTimelineIO's objects, and the laying of items that may overlap on tracks where none can.

use cueline_engine::Time;
use cueline_engine::time::FrameRate;
use serde_json::{Map, Value, json};

use crate::otio::OWN_METADATA;

/// A clip or a stack that awaits its place.
pub(super) struct Entry {
    /// It lacks its `source_range`.
    pub object: Value,
    pub start: Time,
    pub end: Time,
    pub clip_in: Time,
    /// The lengths of its blend or fade in, and out.
    pub ease: [Time; 2],
}

/// An entry on a track.
struct Laid {
    entry: Entry,
    /// How much of its blend lies before its start, over the entry that it follows.
    overlap: Time,
}

/// Writes times at one rate.
#[derive(Clone, Copy)]
pub(super) struct Writer(pub FrameRate);

/// An object with the fields that all have. `own` is for our own import.
pub(super) fn object(schema: &str, name: &str, own: &Map<String, Value>) -> Value {
    let metadata = if own.is_empty() { json!({}) } else { json!({ OWN_METADATA: own }) };
    json!({ "OTIO_SCHEMA": schema, "metadata": metadata, "name": name })
}

/// A clip, gap, track or stack.
pub(super) fn item(schema: &str, name: &str, own: &Map<String, Value>) -> Value {
    let mut item = object(schema, name, own);
    item["source_range"] = Value::Null;
    (item["effects"], item["markers"], item["enabled"]) = (json!([]), json!([]), true.into());
    item
}

impl Writer {
    /// A time between frames keeps its fraction.
    pub fn time(self, time: Time) -> Value {
        let frames = time.as_seconds() * self.0.fps();
        let frames = if (frames - frames.round()).abs() < 1e-6 { frames.round() } else { frames };
        json!({ "OTIO_SCHEMA": "RationalTime.1", "rate": self.0.fps(), "value": frames })
    }

    pub fn range(self, start: Time, length: Time) -> Value {
        json!({ "OTIO_SCHEMA": "TimeRange.1", "duration": self.time(length), "start_time": self.time(start) })
    }

    /// As many tracks as `entries` need, each `duration` long, the lowest first. A later entry lies
    /// above one that it overlaps. With no entries there is one empty track.
    pub fn tracks(
        self,
        name: &str,
        is_audio: bool,
        mut entries: Vec<Entry>,
        duration: Time,
    ) -> Vec<Value> {
        entries.sort_by_key(|entry| entry.start);
        let mut lanes: Vec<Vec<Laid>> = vec![Vec::new()];
        for mut entry in entries {
            let end_of = |lane: &[Laid]| lane.last().map_or(Time::ZERO, |last| last.entry.end);
            let (mut index, mut overlap) = (0, Time::ZERO);
            if is_audio {
                index = lanes
                    .iter()
                    .position(|lane| end_of(lane) <= entry.start)
                    .unwrap_or(lanes.len());
            } else if let Some(busy) = lanes.iter().rposition(|lane| end_of(lane) > entry.start) {
                let cut = end_of(&lanes[busy]);
                // A shot that blends over the end of another is a transition round that end.
                if cut - entry.start <= entry.ease[0] && cut < entry.end {
                    (index, overlap, entry.start) = (busy, cut - entry.start, cut);
                } else {
                    index = busy + 1;
                }
            }
            lanes.resize_with(lanes.len().max(index + 1), Vec::new);
            lanes[index].push(Laid { entry, overlap });
        }
        let track = |lane| {
            let mut track = item("Track.1", name, &Map::new());
            track["children"] = self.children(lane, is_audio, duration).into();
            track["kind"] = if is_audio { "Audio" } else { "Video" }.into();
            track
        };
        lanes.into_iter().map(track).collect()
    }

    fn children(self, lane: Vec<Laid>, is_audio: bool, duration: Time) -> Vec<Value> {
        let (mut children, mut cursor, mut ease_out) = (Vec::new(), Time::ZERO, Time::ZERO);
        // A sound fades before its end, and a shot blends out after it.
        let leave = |children: &mut Vec<Value>, ease_out: Time, gap: Time| {
            children.extend(match is_audio {
                true => self.transition(ease_out, Time::ZERO),
                false => self.transition(Time::ZERO, ease_out.min(gap)),
            });
            children.extend(self.gap(gap));
        };
        for Laid { entry: Entry { mut object, start, end, clip_in, ease }, overlap } in lane {
            if start > cursor {
                leave(&mut children, std::mem::take(&mut ease_out), start - cursor);
            }
            let before = if is_audio { ease_out } else { overlap };
            children.extend(self.transition(before, (ease[0] - overlap).min(end - start)));
            object["source_range"] = self.range(clip_in, end - start);
            children.push(object);
            (cursor, ease_out) = (end, if is_audio { ease[1].min(end - start) } else { ease[1] });
        }
        leave(&mut children, ease_out, duration - cursor);
        children
    }

    fn gap(self, length: Time) -> Option<Value> {
        let mut gap = item("Gap.1", "", &Map::new());
        gap["source_range"] = self.range(Time::ZERO, length);
        (length > Time::ZERO).then_some(gap)
    }

    fn transition(self, before: Time, after: Time) -> Option<Value> {
        let mut transition = object("Transition.1", "", &Map::new());
        (transition["in_offset"], transition["out_offset"]) = (self.time(before), self.time(after));
        transition["transition_type"] = "SMPTE_Dissolve".into();
        (before + after > Time::ZERO).then_some(transition)
    }
}
