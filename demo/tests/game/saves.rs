//! Quick save and quick load.

use std::path::Path;

use cueline_demo::Setup;
use cueline_demo::files::Files;
use cueline_engine::input::Key;
use cueline_engine::seconds;
use cueline_timeline::testing::{Headless, state};

use crate::*;

fn saving_to(file: &Path, name: &str) -> Setup {
    Setup { save_file: Some(file.into()), ..chapter(name) }
}

/// Presses a key, plays on with W held, and gives all that then happened and how things stand.
fn sequel(game: &mut Headless, key: Key) -> (Vec<String>, serde_json::Value) {
    tap(game, key);
    game.world_mut().journal_mut().drain().for_each(drop);
    hold(game, &[Key::W], seconds(22.0));
    let mut state = state(game.world_mut());
    // Voices are named by their files, which the two games keep in different places.
    state["voices"] = state["voices"].as_array().map(Vec::len).into();
    (game.journal().lines(), state)
}

#[test]
fn a_save_in_mid_cutscene_or_mid_chase_goes_on_alike_in_a_new_game() {
    for (name, instant) in [("guardian", 23.0), ("lantern", 4.0)] {
        let folder = tempfile::tempdir().unwrap();
        let file = folder.path().join("not yet made/save.json");
        let mut first = game_with(&saving_to(&file, name));
        first.run_for(seconds(instant));
        let (expected_journal, expected_state) = sequel(&mut first, Key::F5);
        assert!(expected_journal.iter().any(|line| line.ends_with(" end")));

        let mut second = game_with(&Setup { files: Files::Carried, ..saving_to(&file, "opening") });
        second.run_for(seconds(1.0));
        let (journal, state) = sequel(&mut second, Key::F9);
        assert_eq!(journal, expected_journal);
        assert!(state == expected_state, "{state}\n{expected_state}");
        assert!(second.world().diagnostics().is_empty(), "{:?}", second.world().diagnostics());
    }
}

#[test]
fn a_missing_or_damaged_save_is_a_message_and_the_game_goes_on() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("save.json");
    let mut game = game_with(&saving_to(&file, "explore"));
    tap(&mut game, Key::F9);
    assert_shows(&game, "There is no save yet");

    tap(&mut game, Key::F5);
    assert_shows(&game, "Saved");
    let text = std::fs::read(&file).unwrap();
    std::fs::write(&file, &text[..text.len() / 2]).unwrap();
    game.run_for(seconds(1.0));
    let before = game.world().clock().now();
    tap(&mut game, Key::F9);
    assert_shows(&game, "The save was not loaded\n");
    assert!(game.world().clock().now() > before);
    assert_eq!(game_events(&game), ["game saved"]);
}

#[test]
fn a_save_that_cannot_be_written_is_a_message() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let mut game = game_with(&saving_to(&file.path().join("save.json"), "explore"));
    tap(&mut game, Key::F5);
    assert_shows(&game, "The game was not saved\ncannot make");
}

#[test]
fn a_save_does_not_replace_a_file_that_the_game_loaded() {
    let (folder, prefab) = (tempfile::tempdir().unwrap(), r#"{ "root": { "name": "Key" } }"#);
    let file = folder.path().join("key.prefab.json");
    std::fs::write(&file, prefab).unwrap();
    let mut game = game_with(&saving_to(&file, "explore"));
    game.world_mut().load::<cueline_engine::scene::Prefab>(&file).unwrap();
    tap(&mut game, Key::F5);
    assert_shows(&game, "The game was not saved\ncannot write");
    assert_eq!(std::fs::read_to_string(&file).unwrap(), prefab);
}
