//! Adding, moving, trimming and removing a timeline's tracks and items. Each is one undo step.

use std::collections::{BTreeMap, BTreeSet};

use cueline_engine::{Diagnostic, Time};
use serde_json::{Value, json};

use super::difference::diff;
use super::edit::{Edit, Edits};
use super::items::{read_time, start_field};
use super::{Document, ItemAt, Timing, WrittenTrack, read_number, write_time};

/// The lists within a shot whose keys are in the timeline's time.
const INNER_KEYS: [&str; 2] = ["/camera/keys", "/shake/keys"];

impl Document {
    /// Adds a track after the others, and returns its index.
    pub fn add_track(&mut self, mut track: Value) -> Result<usize, Diagnostic> {
        if !track["type"].is_string() {
            return Err(self.fault("a track is an object with a `type`"));
        }
        let list = WrittenTrack(&track).list_name().to_owned();
        if track[&list].is_null() {
            track[list] = json!([]);
        }
        self.push(&format!("{}/tracks", self.timeline_pointer()), track)
    }

    /// Removes a track with all that is on it.
    pub fn remove_track(&mut self, track: usize) -> Result<(), Diagnostic> {
        self.track(track)?;
        self.remove(&self.track_pointer(track))
    }

    /// Moves a track to the index `to`.
    pub fn move_track(&mut self, track: usize, to: usize) -> Result<(), Diagnostic> {
        self.track(track).and(self.track(to))?;
        let (from, before) = (self.track_pointer(track), to + usize::from(to > track));
        let copy = (self.track_pointer(before), Edit::Copy(from.clone()));
        self.apply(if track == to { Vec::new() } else { vec![copy, (from, Edit::Remove)] })
    }

    /// Adds an item to a track, after those that start no later, and says where it is.
    pub fn add_item(&mut self, track: usize, item: Value) -> Result<ItemAt, Diagnostic> {
        Ok(self.add_items(vec![(track, item)])?[0])
    }

    /// As [`add_item`](Self::add_item), for many. The result is in order of track and time.
    /// An `id` that is already in use gets a suffix, so a copy differs from its original.
    pub fn add_items(&mut self, items: Vec<(usize, Value)>) -> Result<Vec<ItemAt>, Diagnostic> {
        let all = self.tracks().flat_map(WrittenTrack::items);
        let mut ids: BTreeSet<_> =
            all.filter_map(|it| it["id"].as_str()).map(String::from).collect();
        let mut by_track = BTreeMap::<_, Vec<_>>::new();
        for (track, mut item) in items {
            let timing = Timing::of(&item);
            let timing = timing.ok_or_else(|| self.fault("an item needs its `t` or `start`"))?;
            if let Some(id) = item["id"].as_str().filter(|id| !id.is_empty()).map(String::from) {
                let mut names = [id.clone()].into_iter().chain((2..).map(|n| format!("{id}-{n}")));
                item["id"] = names.find(|name| ids.insert(name.clone())).into();
            }
            by_track.entry(track).or_default().push((timing.start, item));
        }
        let (mut edits, mut added) = (Vec::new(), Vec::new());
        for (track, mut new) in by_track {
            new.sort_by_key(|&(start, _)| start);
            let (list, old) = (self.list_pointer(track)?, self.track(track)?.items());
            if !self.value().pointer(&list).is_some_and(Value::is_array) {
                added.extend((0..new.len()).map(|index| ItemAt { track, index }));
                edits.push((list, Edit::Set(new.into_iter().map(|(_, item)| item).collect())));
                continue;
            }
            let mut slot = 0;
            for (earlier, (start, item)) in new.into_iter().enumerate() {
                let is_sooner = |it: &&Value| Timing::of(it).is_none_or(|it| it.start <= start);
                slot += old[slot..].iter().take_while(is_sooner).count();
                added.push(ItemAt { track, index: slot + earlier });
                edits.push((format!("{list}/{slot}"), Edit::Insert(item)));
            }
        }
        self.apply(edits).map(|()| added)
    }

    /// Removes items.
    pub fn remove_items(&mut self, items: &[ItemAt]) -> Result<(), Diagnostic> {
        let removal = |&at| Ok((self.item_pointer(at)?, Edit::Remove));
        self.apply(items.iter().map(removal).collect::<Result<_, Diagnostic>>()?)
    }

    /// Moves items later, or with a negative `by`, sooner. Each keeps its place in its list.
    pub fn move_items(&mut self, items: &[ItemAt], by: Time) -> Result<(), Diagnostic> {
        let mut edits = Vec::new();
        for at in items.iter().copied().collect::<BTreeSet<_>>() {
            self.timing(at)?;
            edits.extend(self.diff_item(at, &shifted(self.item(at)?, by))?);
        }
        self.apply(edits)
    }

    /// Gives a clip, cue or span a new `start`, a new `end`, or both. What it plays stays where it
    /// is on the timeline, so a later start skips more of it.
    pub fn trim_item(
        &mut self,
        at: ItemAt,
        start: Option<Time>,
        end: Option<Time>,
    ) -> Result<(), Diagnostic> {
        self.apply(self.diff_item(at, &self.trimmed(at, start, end)?)?)
    }

    /// Cuts a clip, cue or span in two at `time`, and says where the second part is.
    pub fn split_item(&mut self, at: ItemAt, time: Time) -> Result<ItemAt, Diagnostic> {
        let (mut first, mut second) =
            (self.trimmed(at, None, Some(time))?, self.trimmed(at, Some(time), None)?);
        // The cut is seamless only if nothing fades at it.
        drop_fields(&mut first, &["easeOut", "fadeOut", "blendOut", "transitionOut"]);
        drop_fields(&mut second, &["easeIn", "fadeIn", "blend", "transition"]);
        let edits = self.diff_item(at, &first)?;
        self.group(|this| this.apply(edits).and_then(|()| this.add_item(at.track, second)))
    }

    pub(super) fn trimmed(
        &self,
        at: ItemAt,
        start: Option<Time>,
        end: Option<Time>,
    ) -> Result<Value, Diagnostic> {
        let (old, kind, mut item) =
            (self.timing(at)?, self.track(at.track)?.kind(), self.item(at)?.clone());
        if start_field(&item) == "t" && kind != "audio" && old.end.is_none() {
            return Err(self.fault("a marker or a key has no length to trim; move it instead"));
        }
        let (start, end) = (start.unwrap_or(old.start), end.or(old.end));
        if let Some(end) = end.filter(|&end| end <= start) {
            let (start, end) = (start.as_seconds(), end.as_seconds());
            return Err(self.fault(format!("it cannot start at {start} s and end at {end} s")));
        }
        let field = start_field(&item);
        set_time(&mut item, field, start);
        match end {
            Some(end) if !item["end"].is_null() => set_time(&mut item, "end", end),
            Some(end) => set_time(&mut item, "duration", end - start),
            None => {}
        }
        if start != old.start && (plays_at_a_speed(&kind, &item) || kind == "audio") {
            let rate = read_number(&item[if kind == "audio" { "pitch" } else { "speed" }]);
            let skipped = read_time(&item["clipIn"]).unwrap_or(Time::ZERO)
                + (start - old.start).scaled(rate.unwrap_or(1.0));
            match skipped > Time::ZERO {
                true => set_time(&mut item, "clipIn", skipped),
                false => drop_fields(&mut item, &["clipIn"]),
            }
        }
        Ok(item)
    }

    /// The edits that turn an item into `new`.
    pub(super) fn diff_item(&self, at: ItemAt, new: &Value) -> Result<Edits, Diagnostic> {
        Ok(diff(&self.item_pointer(at)?, self.item(at)?, new))
    }
}

/// A copy of an item, later by `by`.
#[doc(hidden)]
pub fn shifted(item: &Value, by: Time) -> Value {
    let mut item = item.clone();
    change_instants(&mut item, |time| time + by);
    item
}

/// Changes each field of an item that is a time on the timeline.
#[doc(hidden)]
pub fn change_instants(item: &mut Value, change: impl Fn(Time) -> Time) {
    change_times(item, &["t", "start", "end"], &change);
    for list in INNER_KEYS {
        let keys = item.pointer_mut(list).and_then(Value::as_array_mut).into_iter().flatten();
        keys.for_each(|key| change_times(key, &["t"], &change));
    }
}

pub(super) fn change_times(object: &mut Value, fields: &[&str], change: impl Fn(Time) -> Time) {
    for &field in fields {
        if let Some(time) = read_time(&object[field]) {
            set_time(object, field, change(time));
        }
    }
}

pub(super) fn plays_at_a_speed(kind: &str, item: &Value) -> bool {
    kind == "animation" || kind == "control" && item["subdirector"] == true
}

/// Leaves a field as it is written if it has that time already.
pub(super) fn set_time(object: &mut Value, field: &str, time: Time) {
    if read_time(&object[field]) != Some(time) {
        object[field] = write_time(time);
    }
}

fn drop_fields(object: &mut Value, fields: &[&str]) {
    if let Some(object) = object.as_object_mut() {
        object.retain(|name, _| !fields.contains(&name.as_str()));
    }
}
