//! Random edits to a project's timelines, of the kinds that a patch makes.

use proptest::prelude::*;
use proptest::sample::Index;
use serde_json::{Value, json};

pub type Files = Vec<(String, Value)>;

#[derive(Clone, Debug)]
pub enum Edit {
    Typo(Index),
    Move(Index, f64),
    /// So long, at this time.
    InsertTime(f64, f64),
    AddMarker(f64),
    AddLine(f64),
    RemoveItem(Index),
    RemoveTrack(Index),
    ReverseItems(Index),
    ReverseTracks,
    Rename,
}

/// An edit, and the timeline to make it in. Times are up to `longest` seconds.
pub fn edit(longest: u32) -> impl Strategy<Value = (Index, Edit)> {
    let time = move || (0..=longest * 4).prop_map(|quarters| f64::from(quarters) / 4.0);
    let edit = prop_oneof![
        2 => any::<Index>().prop_map(Edit::Typo),
        4 => (any::<Index>(), time()).prop_map(|(item, to)| Edit::Move(item, to)),
        3 => (1..9, time()).prop_map(|(halves, at)| Edit::InsertTime(f64::from(halves) / 2.0, at)),
        1 => time().prop_map(Edit::AddMarker),
        1 => time().prop_map(Edit::AddLine),
        2 => any::<Index>().prop_map(Edit::RemoveItem),
        1 => any::<Index>().prop_map(Edit::RemoveTrack),
        1 => any::<Index>().prop_map(Edit::ReverseItems),
        1 => Just(Edit::ReverseTracks),
        1 => Just(Edit::Rename),
    ];
    (any::<Index>(), edit)
}

pub fn patched(files: &Files, edits: &[(Index, Edit)]) -> Files {
    let mut files = files.clone();
    for (number, (which, edit)) in edits.iter().enumerate() {
        let mut timelines: Vec<_> =
            files.iter_mut().filter(|it| it.0.contains(".timeline.")).collect();
        let (path, timeline) = which.get_mut(&mut timelines);
        if let Edit::Rename = edit {
            let (old, new) = (json!(path).to_string(), json!(format!("new-{path}")).to_string());
            let text = json!(files).to_string().replace(&old, &new);
            files = serde_json::from_str(&text).unwrap();
        } else {
            edit.apply(timeline, number);
        }
    }
    files
}

fn tracks(timeline: &mut Value) -> &mut Vec<Value> {
    timeline["tracks"].as_array_mut().unwrap()
}

/// Each track's list of items.
fn lists(timeline: &mut Value) -> Vec<&mut Vec<Value>> {
    let fields =
        tracks(timeline).iter_mut().flat_map(|it| it.as_object_mut().unwrap().values_mut());
    fields
        .filter_map(Value::as_array_mut)
        .filter(|it| it.first().is_some_and(Value::is_object))
        .collect()
}

fn items(timeline: &mut Value) -> Vec<&mut Value> {
    lists(timeline).into_iter().flatten().collect()
}

fn pick<T>(index: &Index, from: impl IntoIterator<Item = T>) -> Option<T> {
    let mut all = Vec::from_iter(from);
    (!all.is_empty()).then(|| all.swap_remove(index.index(all.len())))
}

fn start(item: &Value) -> f64 {
    item["t"].as_f64().or(item["start"].as_f64()).unwrap()
}

/// Jumps, labels and what they depend on make the story's shape, which these edits keep.
fn is_fork(item: &Value) -> bool {
    item.get("jump").or(item.get("label")).is_some() || item["hold"] == "fork"
}

fn retime(item: &mut Value, new: impl Fn(f64) -> f64) {
    for key in ["t", "start", "end", "duration"] {
        let is_time = key != "duration" || item.get("tracks").is_some();
        if let Some(old) = item[key].as_f64().filter(|_| is_time) {
            item[key] = new(old).into();
        }
    }
}

impl Edit {
    fn apply(&self, timeline: &mut Value, number: usize) -> Option<()> {
        let duration = timeline["duration"].as_f64()?;
        match *self {
            Self::Typo(ref index) => {
                let text =
                    pick(index, items(timeline).into_iter().filter_map(|it| it.get_mut("text")))?;
                *text = format!("{}!", text.as_str()?).into();
            }
            Self::Move(ref index, to) => {
                let forks: Vec<_> = items(timeline)
                    .into_iter()
                    .filter(|it| is_fork(it))
                    .map(|it| start(it))
                    .collect();
                let item = pick(index, items(timeline).into_iter().filter(|it| !is_fork(it)))?;
                let (from, to) = (start(item), to.min(duration));
                let leaves_branch =
                    forks.iter().any(|it| (from.min(to)..=from.max(to)).contains(it));
                if item.get("action").is_some() || item.get("text").is_some() || !leaves_branch {
                    retime(item, |time| time + to - from);
                }
            }
            Self::InsertTime(length, at) => {
                let later = |time| if time >= at.min(duration) { time + length } else { time };
                items(timeline).into_iter().for_each(|item| retime(item, later));
                retime(timeline, later);
            }
            Self::AddMarker(at) => {
                let marker = json!({ "t": at.min(duration), "action": format!("added{number}"), "lasting": true });
                tracks(timeline).insert(0, json!({ "type": "signal", "markers": [marker] }));
            }
            Self::AddLine(at) => {
                let line =
                    json!({ "start": at, "end": at + 1.0, "text": format!("Added {number}") });
                tracks(timeline).insert(0, json!({ "type": "dialogue", "lines": [line] }));
            }
            Self::RemoveItem(ref index) => {
                let list = pick(index, lists(timeline))?;
                let at = pick(index, (0..list.len()).filter(|&at| !is_fork(&list[at])))?;
                list.remove(at);
            }
            Self::RemoveTrack(ref index) => {
                let all = tracks(timeline);
                let at = pick(index, (0..all.len()).filter(|&at| all[at]["type"] != "flow"))?;
                all.remove(at);
            }
            Self::ReverseItems(ref index) => {
                pick(index, lists(timeline).into_iter().filter(|it| !it.iter().any(is_fork)))?
                    .reverse();
            }
            Self::ReverseTracks => tracks(timeline).reverse(),
            Self::Rename => {}
        }
        Some(())
    }
}
