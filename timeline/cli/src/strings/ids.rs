//! Giving ids to the lines, options and titles that have none.

use std::collections::HashSet;
use std::path::Path;

use cueline_engine::Diagnostic;
use cueline_timeline::document::Document;
use cueline_timeline::lint::Texts;
use serde_json::Value;

use super::tables::Tables;
use crate::paths::identity;

/// Where a file's timeline is: an effect has it in a field.
pub fn timeline_in(document: &Document) -> &'static str {
    if document.value()["timeline"].is_object() { "/timeline" } else { "" }
}

/// The timelines that gain ids, not yet saved, each with how many.
pub fn give(texts: &[Texts], tables: &Tables) -> Result<Vec<(Document, usize)>, Diagnostic> {
    // A table may still have the id of a line that was cut, whose words must not come back.
    let mut taken: HashSet<_> = tables.all.iter().flat_map(|it| it.ids()).cloned().collect();
    let phrases = texts.iter().flat_map(|it| &it.phrases);
    taken.extend(phrases.filter_map(|it| it.id.as_deref().map(String::from)));
    let (mut seen, mut edited) = (HashSet::new(), Vec::new());
    for Texts { file, phrases, .. } in texts {
        if phrases.iter().all(|it| it.id.is_some()) || !seen.insert(identity(file)) {
            continue;
        }
        let mut document = Document::open(file)?;
        let pointer = format!("{}/tracks", timeline_in(&document));
        let mut tracks = document.get(&pointer).unwrap_or_default();
        note_ids(&tracks, &mut taken);
        let (mut number, mut count) = (0, 0);
        for (kind, item) in elements(Some(&mut tracks)).flat_map(items) {
            if !item.is_object() || !(item["id"].is_null() || item["id"] == "") {
                continue;
            }
            // With no value an option stands for its id, so the answer that it gives would change.
            if kind == "option" && item["value"].is_null() {
                item["value"] =
                    item.get("id").filter(|it| it.is_string()).unwrap_or(&item["text"]).clone();
            }
            item["id"] = loop {
                number += 1;
                let id = format!("{}-{kind}-{number}", stem(file));
                if taken.insert(id.clone()) {
                    break id.into();
                }
            };
            count += 1;
        }
        if count > 0 {
            document.set(&pointer, tracks)?;
            edited.push((document, count));
        }
    }
    Ok(edited)
}

/// Adds the ids of all a file's items, such as those of muted tracks.
fn note_ids(json: &Value, taken: &mut HashSet<String>) {
    taken.extend(json["id"].as_str().map(String::from));
    let fields = json.as_object().into_iter().flat_map(|it| it.values());
    fields.chain(json.as_array().into_iter().flatten()).for_each(|it| note_ids(it, taken));
}

/// What a track has that shows words.
fn items(track: &mut Value) -> Vec<(&'static str, &mut Value)> {
    match track["type"].as_str().filter(|_| track["muted"] != true) {
        Some("dialogue") => elements(track.get_mut("lines")).map(|it| ("line", it)).collect(),
        Some("screen") => {
            let titled = elements(track.get_mut("scenes")).filter(|it| !it["title"].is_null());
            titled.map(|it| ("title", it)).collect()
        }
        Some("flow") => {
            let holds = elements(track.get_mut("items"));
            holds.flat_map(|it| elements(it.get_mut("options"))).map(|it| ("option", it)).collect()
        }
        _ => Vec::new(),
    }
}

fn elements(list: Option<&mut Value>) -> impl Iterator<Item = &mut Value> {
    list.and_then(Value::as_array_mut).into_iter().flatten()
}

fn stem(file: &Path) -> String {
    file.file_prefix().unwrap_or_default().to_string_lossy().into_owned()
}
