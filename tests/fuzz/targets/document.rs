//! The head as a `Document`, with an edit for every four bytes of the tail.
#![no_main]

use cueline_engine::{Diagnostic, Time, seconds};
use cueline_fuzz::target;
use cueline_timeline::document::{Document, ItemAt, escape, tidy};
use serde_json::Value;

target!(run);

const MOST_EDITS: usize = 8;

fn run(head: &[u8], edits: &[u8]) -> Option<()> {
    let text = str::from_utf8(head).ok()?;
    let tidied = tidy(text);
    let mut document = Document::from_text("a.timeline.json", text).ok()?;
    assert_eq!(Document::from_text("a", &tidied).unwrap().value(), document.value());
    assert_eq!(tidy(&tidied), tidied);
    for &choices in edits.as_chunks().0.iter().take(MOST_EDITS) {
        let before = document.text().to_owned();
        if edit(&mut document, choices).is_err() {
            assert_eq!(document.text(), before);
        }
    }
    let edited = document.text().to_owned();
    while document.undo() {}
    assert_eq!(document.text(), text);
    while document.redo() {}
    assert_eq!(document.text(), edited);
    Some(())
}

fn edit(document: &mut Document, [kind, one, other, amount]: [u8; 4]) -> Result<(), Diagnostic> {
    let mut pointers = Vec::new();
    note_pointers(document.value(), String::new(), &mut pointers);
    let [pointer, source] = [one, other].map(|it| &pointers[usize::from(it) % pointers.len()]);
    let value = document.get(source).unwrap_or_default();
    let [track, other_track] =
        [one, other].map(|it| usize::from(it) % (document.tracks().len() + 1));
    let at = ItemAt { track, index: usize::from(other % 3) };
    let time = match amount {
        0..240 => seconds((f64::from(amount) - 40.0) / 20.0),
        _ => [Time::FLICK, Time::LIMIT, -Time::LIMIT, Time::FOREVER][usize::from(amount % 4)],
    };
    match kind % 16 {
        0 => {
            document.set(pointer, value.clone())?;
            assert_eq!(document.get(pointer), Some(value));
            Ok(())
        }
        1 => document.put(&format!("{pointer}/new/field"), value),
        2 => document.insert(pointer, value),
        3 => document.push(pointer, value).map(drop),
        4 => document.remove(pointer),
        5 => document.add_track(value).map(drop),
        6 => document.remove_track(track),
        7 => document.move_track(track, other_track),
        8 => document.add_item(track, value).map(drop),
        9 => document.remove_items(&[at, ItemAt { track: other_track, index: 0 }]),
        10 => document.move_items(&[at], time),
        11 => document.trim_item(at, Some(time), None),
        12 => document.trim_item(at, None, Some(document.nearest_frame(time))),
        13 => document.split_item(at, time).map(drop),
        14 => document.ripple(seconds(f64::from(one) / 40.0), time),
        _ => document.retime(time),
    }
}

fn note_pointers(json: &Value, pointer: String, found: &mut Vec<String>) {
    let mut within = |key: String, value| note_pointers(value, format!("{pointer}/{key}"), found);
    match json {
        Value::Array(list) => (0..).zip(list).for_each(|(at, it)| within(at.to_string(), it)),
        Value::Object(fields) => fields.iter().for_each(|(key, it)| within(escape(key), it)),
        _ => {}
    }
    found.push(pointer);
}
