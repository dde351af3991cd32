//! Staging again over a timeline that a person has edited.
//!
//! The file is compared with what was last staged. What the person changed is kept, and moves with
//! its line; all else is taken from the new staging. Tracks and items are paired by their ids.

mod shift;
mod timing;

use std::collections::HashMap;

use cueline_engine::assets::{Encoding, Place, Source, parse_json};
use cueline_engine::{Diagnostic, Time, seconds};
use cueline_timeline::document::{Document, Timing, change_instants, read_number, write_time};
use indexmap::IndexSet;
use serde_json::Value;

use self::timing::Shifts;
use crate::record::Record;

const TIMES: [&str; 3] = ["t", "start", "end"];
/// The kinds of track that come back, once deleted, for what the screenplay newly asks for.
const STORY: [&str; 4] = ["dialogue", "flow", "signal", "audio"];
/// The fields in which the tracks that are staged list their items.
const LISTS: [&str; 9] =
    ["lines", "shots", "scenes", "items", "markers", "cues", "spans", "clips", "keys"];

/// A side of a conflict.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Prefer {
    /// What a person has made of the timeline.
    Timeline,
    /// What the screenplay now gives.
    Screenplay,
}

/// One value as it was last staged, as the file has it, and as it is staged now. Null is absent.
#[derive(Clone, Copy)]
struct Versions<'a> {
    old: &'a Value,
    file: &'a Value,
    new: &'a Value,
}

impl Versions<'_> {
    fn field(self, name: &str) -> Self {
        Self { old: &self.old[name], file: &self.file[name], new: &self.new[name] }
    }
}

struct Merge {
    shifts: Shifts,
    prefer: Prefer,
    /// The indices of the track and the item that are being merged, as the file has them.
    at: Vec<usize>,
    conflicts: Vec<(Vec<usize>, String)>,
}

fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

fn time(value: &Value) -> Option<Time> {
    read_number(value).map(seconds)
}

/// The merged timeline, in which `prefer` has settled the conflicts; and those.
pub fn merge(
    old: &Record,
    file: &Document,
    new: &Record,
    prefer: Prefer,
) -> (Value, Vec<Diagnostic>) {
    let all = Versions { old: &old.timeline, file: file.value(), new: &new.timeline };
    let mut merge = Merge {
        shifts: Shifts::new(old, all.file, new, prefer),
        prefer,
        at: Vec::new(),
        conflicts: Vec::new(),
    };
    let mut timeline = all.file.clone();
    for (name, value) in all.new.as_object().into_iter().flatten() {
        let field = all.field(name);
        match name.as_str() {
            "tracks" => timeline[name] = merge.list(field, Merge::track),
            "duration" => timeline[name] = merge.duration(field),
            _ if field.file == field.old => timeline[name] = value.clone(),
            _ => {}
        }
    }
    (timeline, placed(merge.conflicts, file))
}

/// The rigs that the next coverage should keep: all, or with another seed those that were edited.
pub fn pins<'a>(
    old: &'a Record,
    file: Option<&Document>,
    is_same_take: bool,
) -> HashMap<&'a str, &'a Value> {
    fn rigs(timeline: &Value) -> HashMap<&str, &Value> {
        let shots = list(&timeline["tracks"]).iter().flat_map(|it| list(&it["shots"]));
        shots.filter_map(|it| Some((it["id"].as_str()?, &it["camera"]))).collect()
    }
    let (mut pins, in_file) = (rigs(&old.timeline), file.map(|it| rigs(it.value())));
    pins.retain(|id, rig| {
        in_file.as_ref().is_some_and(|it| is_same_take || it.get(id).is_some_and(|it| it != rig))
    });
    pins
}

impl Merge {
    fn conflict(&mut self, message: String) -> Prefer {
        self.conflicts.push((self.at.clone(), message));
        self.prefer
    }

    fn duration(&self, Versions { old, file, new }: Versions<'_>) -> Value {
        let staged = self.shifts.staged.of(time(new).unwrap_or_default());
        let duration = match (time(old), time(file)) {
            (Some(old), Some(file)) => staged + (file - self.shifts.edited.of(old)),
            (None, Some(file)) => staged.max(file),
            _ if file.is_null() => staged,
            _ => return file.clone(),
        };
        if time(file) == Some(duration) { file.clone() } else { write_time(duration) }
    }

    /// The file's elements keep their order, and each new one follows the one that it is staged after.
    fn list(
        &mut self,
        lists: Versions<'_>,
        merge: fn(&mut Self, Versions<'_>) -> Option<Value>,
    ) -> Value {
        fn by_id(values: &Value) -> HashMap<&str, (usize, &Value)> {
            list(values)
                .iter()
                .enumerate()
                .rev()
                .filter_map(|it| Some((it.1["id"].as_str()?, it)))
                .collect()
        }
        let [old, file, new] = [lists.old, lists.file, lists.new].map(by_id);
        let find = |all: &HashMap<&str, (usize, _)>, id: Option<&str>| {
            id.and_then(|id| all.get(id)).map_or(&Value::Null, |it| it.1)
        };
        let (mut merged, mut slot) = (Vec::new(), 0);
        for (at, own) in list(lists.file).iter().enumerate() {
            // A copy that still has its original's id is the person's own.
            let id = own["id"].as_str().filter(|id| file[id].0 == at);
            self.at.push(at);
            merged.extend(
                merge(self, Versions { old: find(&old, id), file: own, new: find(&new, id) })
                    .map(|it| (2 * at + 1, it)),
            );
            self.at.pop();
        }
        for new in list(lists.new) {
            let id = new["id"].as_str();
            match id.and_then(|id| file.get(id)) {
                Some((at, _)) => slot = 2 * at + 2,
                None => merged.extend(
                    merge(self, Versions { old: find(&old, id), file: &Value::Null, new })
                        .map(|it| (slot, it)),
                ),
            }
        }
        merged.sort_by_key(|it| it.0);
        let mut merged = Vec::from_iter(merged.into_iter().map(|it| it.1));
        // Where the screenplay has a new order, that counts: flow items at one instant depend on it.
        let rank = |it: &Value| Some(new.get(it["id"].as_str()?)?.0);
        if !list(lists.old).iter().filter_map(rank).is_sorted() {
            let mut staged = Vec::from_iter(merged.iter().filter(|it| rank(it).is_some()).cloned());
            staged.sort_by_key(rank);
            merged
                .iter_mut()
                .filter(|it| rank(it).is_some())
                .zip(staged)
                .for_each(|(slot, it)| *slot = it);
        }
        merged.into()
    }

    fn track(&mut self, track: Versions<'_>) -> Option<Value> {
        let is_deleted = track.file.is_null() && !track.old.is_null();
        if is_deleted && !STORY.iter().any(|it| track.new["type"] == *it) {
            return None;
        }
        let mut merged = if track.file.is_null() { track.new } else { track.file }.clone();
        let own = if track.new.is_null() { track.old } else { track.new };
        let is_items = |it: &Value| list(it).first().and_then(Timing::of).is_some();
        let name = LISTS.into_iter().find(|it| own[it].is_array());
        let Some(name) = name
            .or_else(|| track.file.as_object()?.iter().find(|it| is_items(it.1)).map(|it| &**it.0))
        else {
            return Some(merged);
        };
        change_instants(&mut merged, |it| self.shifts.kept.of(it));
        if !track.file.is_null() && !track.new.is_null() {
            self.fields(track, &mut merged, &[name]);
        }
        merged[name] = self.list(track.field(name), Self::item);
        if name == "shots" {
            join_shots(track.field(name), &mut merged[name]);
        }
        let is_gone = is_deleted || !track.old.is_null() && track.new.is_null();
        Some(merged).filter(|it| !is_gone || !list(&it[name]).is_empty())
    }

    fn item(&mut self, item: Versions<'_>) -> Option<Value> {
        let Versions { old, file, new } = item;
        let id = file["id"]
            .as_str()
            .or(new["id"].as_str())
            .map_or("an item".to_owned(), |it| format!("`{it}`"));
        if file.is_null() {
            let is_wanted = old.is_null()
                || old["text"] != new["text"]
                    && self.conflict(format!(
                        "{id} was deleted here, and is rewritten in the screenplay"
                    )) == Prefer::Screenplay;
            let mut staged = new.clone();
            change_instants(&mut staged, |it| self.shifts.staged.of(it));
            return is_wanted.then_some(staged);
        }
        let mut merged = file.clone();
        change_instants(&mut merged, |it| self.shifts.kept.of(it));
        let timing = Timing::of(file);
        // Its ends were in lines that have changed places.
        if let Some((was, is)) = timing
            .zip(Timing::of(&merged))
            .filter(|(_, it)| it.end.is_some_and(|end| end < it.start))
        {
            merged["end"] =
                write_time(is.start + was.end.map_or(Time::ZERO, |end| end - was.start));
        }
        if new.is_null() {
            let untimed = |it: &Value| {
                Vec::from_iter(
                    it.as_object()
                        .into_iter()
                        .flatten()
                        .filter(|it| !TIMES.contains(&&**it.0) && it.0 != "duration")
                        .map(|it| (it.0.clone(), it.1.clone())),
                )
            };
            let objection = match timing.and_then(|it| self.shifts.cut_at(it.start)) {
                Some(line) if old.is_null() => format!(
                    "{id} was added here at the line `{line}`, which the screenplay no longer has"
                ),
                _ if old.is_null() => return Some(merged),
                _ if untimed(old) == untimed(file) => return None,
                _ => format!("{id} was edited here, and is no longer staged"),
            };
            return (self.conflict(objection) == Prefer::Timeline).then_some(merged);
        }
        self.fields(item, &mut merged, &TIMES);
        for name in TIMES {
            let (old, file, new) = (time(&old[name]), time(&file[name]), time(&new[name]));
            let staged = new.map(|it| self.shifts.staged.of(it));
            if old.map(|it| self.shifts.edited.of(it)) == file && staged != time(&merged[name]) {
                set(&mut merged, name, staged.map(write_time).unwrap_or_default());
            }
        }
        Some(merged)
    }

    /// Brings the fields of `merged` up to date, but for those that are `passed`.
    fn fields(&mut self, all: Versions<'_>, merged: &mut Value, passed: &[&str]) {
        let names =
            [all.new, all.old].into_iter().filter_map(Value::as_object).flat_map(|it| it.keys());
        for name in IndexSet::<_>::from_iter(names.filter(|it| !passed.contains(&it.as_str()))) {
            let field @ Versions { old, file, new } = all.field(name);
            if new == old || new == file {
                continue;
            }
            if [old, file, new].iter().all(|it| it.is_object()) {
                self.fields(field, &mut merged[name], &[]);
                continue;
            }
            let clash =
                || format!("`{name}` was edited here to {file}, and is now staged as {new}");
            if file == old || self.conflict(clash()) == Prefer::Screenplay {
                set(merged, name, new.clone());
            }
        }
    }
}

fn set(object: &mut Value, name: &str, value: Value) {
    match object.as_object_mut() {
        Some(fields) if value.is_null() => _ = fields.shift_remove(name),
        _ => object[name] = value,
    }
}

/// A shot that has a new one after it lasts until that, wherever a person has moved the cut.
fn join_shots(shots: Versions<'_>, merged: &mut Value) {
    let id = |shot: &Value| shot["id"].as_str().map(String::from);
    let nexts = |all: &Value| {
        HashMap::<_, _>::from_iter(list(all).windows(2).map(|it| (id(&it[0]), id(&it[1]))))
    };
    let (old, new) = (nexts(shots.old), nexts(shots.new));
    let starts =
        HashMap::<_, _>::from_iter(list(merged).iter().map(|it| (id(it), it["start"].clone())));
    for shot in merged.as_array_mut().into_iter().flatten() {
        let next = new.get(&id(shot)).filter(|&it| old.get(&id(shot)) != Some(it));
        if let Some(start) =
            next.and_then(|it| starts.get(it)).filter(|it| time(it) > time(&shot["start"]))
        {
            shot["end"] = start.clone();
        }
    }
}

/// Each conflict, at its track or its item in the file.
fn placed(conflicts: Vec<(Vec<usize>, String)>, file: &Document) -> Vec<Diagnostic> {
    let source = Source::new(file.path(), file.text().to_owned(), Encoding::Utf8);
    let places = parse_json(&source, &mut Vec::new(), |root| {
        let tracks = root
            .entries()?
            .filter(|it| it.0 == "tracks")
            .flat_map(|it| it.1.list().into_iter().flatten());
        let places = tracks.map(|track| {
            let lists = track.entries().into_iter().flatten().filter(|it| LISTS.contains(&it.0));
            (
                track.place(),
                Vec::from_iter(
                    lists.flat_map(|it| it.1.list().into_iter().flatten()).map(|it| it.place()),
                ),
            )
        });
        Ok(Vec::from_iter(places))
    });
    let places = places.unwrap_or_default();
    let conflicts = conflicts.into_iter().map(|(at, message)| {
        let track = at.first().and_then(|&it| places.get(it));
        let place = track
            .map(|(own, items)| at.get(1).and_then(|&it| items.get(it)).unwrap_or(own).clone());
        Diagnostic::error(message).at(place.unwrap_or_else(|| Place::file(file.path())))
    });
    conflicts.collect()
}
