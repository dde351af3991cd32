//! Opening, editing and saving a timeline without losing anything.

use std::fs;
use std::path::PathBuf;

use cueline_engine::assets::Encoding;
use cueline_timeline::document::Document;
use serde_json::json;
use tempfile::TempDir;

/// With a comment, odd layout, an unknown field, an unknown track and a malformed marker.
const GATE: &str = r#"// La porte s'ouvre à 旅
{
  "tracks": [
    { "type": "confetti", "colours": 1e2 },
    { "type":"signal", "markers": [
      { "t": 1.50, "action": "roar" }, // loud
      { "action": "lacksItsTime" },
    ] }
  ],
  "studioNote": "keep me", "duration": "6"
}
"#;

fn file_of(bytes: impl AsRef<[u8]>) -> (TempDir, PathBuf) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("gate.timeline.json");
    fs::write(&path, bytes).unwrap();
    (folder, path)
}

#[test]
fn load_then_save_gives_the_same_bytes_in_any_encoding() {
    let utf16 = Encoding::Utf16 { big_endian: false, mark: true };
    for encoding in [Encoding::Utf8, Encoding::Utf8WithMark, utf16] {
        let bytes = encoding.encode(&GATE.replace('\n', "\r\n"));
        let (_folder, path) = file_of(&bytes);
        let mut gate = Document::open(&path).unwrap();
        fs::remove_file(&path).unwrap();
        gate.save().unwrap();
        assert_eq!(fs::read(&path).unwrap(), bytes, "{encoding:?}");
    }
}

#[test]
fn one_edit_changes_only_its_own_characters() {
    let (folder, path) = file_of(GATE);
    let mut gate = Document::open(&path).unwrap();
    gate.set("/tracks/1/markers/0/t", 2.25).unwrap();
    gate.save().unwrap();
    assert_eq!(fs::read_to_string(&path).unwrap(), GATE.replace("1.50", "2.25"));
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1, "no draft is left behind");
}

#[test]
fn an_inserted_item_leaves_every_other_line_and_its_ending_as_it_was() {
    let text = GATE.replace('\n', "\r\n");
    let mut gate = Document::from_text("gate.timeline.json", &text).unwrap();
    gate.insert("/tracks/1/markers/-", json!({ "t": 3, "action": "shake" })).unwrap();
    assert_eq!(gate.get("/tracks/1/markers/2/action"), Some("shake".into()));
    let mut lines = gate.text().split_inclusive('\n');
    assert!(lines.clone().all(|line| line.ends_with("\r\n")));
    assert!(text.split_inclusive('\n').all(|old| lines.any(|new| new == old)), "{}", gate.text());
}

#[test]
fn undo_and_redo_go_back_and_forth_exactly() {
    let mut gate = Document::from_text("gate.timeline.json", GATE).unwrap();
    gate.remove("/tracks/0").unwrap();
    let edited = gate.text().to_owned();
    assert!(!edited.contains("confetti"));
    assert!(gate.undo());
    assert_eq!(gate.text(), GATE);
    assert!(gate.redo());
    assert_eq!(gate.text(), edited);
}

#[test]
fn a_save_refuses_to_overwrite_a_file_that_changed_meanwhile() {
    let (_folder, path) = file_of(GATE);
    let mut gate = Document::open(&path).unwrap();
    gate.set("/duration", 8).unwrap();
    let theirs = GATE.replace("roar", "purr");
    fs::write(&path, &theirs).unwrap();
    assert!(gate.save().unwrap_err().message().contains("changed on disk"));
    assert_eq!(fs::read_to_string(&path).unwrap(), theirs);
}

#[test]
fn an_edit_of_what_is_not_there_changes_nothing() {
    let mut gate = Document::from_text("gate.timeline.json", GATE).unwrap();
    assert!(gate.set("/tracks/7/muted", true).unwrap_err().message().contains("there is no `7`"));
    assert_eq!(gate.text(), GATE);
}

#[test]
fn a_newer_version_is_not_opened() {
    let (_folder, path) = file_of(r#"{ "version": 2 }"#);
    assert!(Document::open(path).unwrap_err().message().contains("version"));
}
