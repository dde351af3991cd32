//! The assets that the game ships.

use std::path::Path;

use cueline_demo::Setup;
use cueline_demo::files::Files;
use cueline_engine::seconds;
use cueline_timeline::manifest;

use crate::*;

const ASSETS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../assets");

#[test]
fn actions_json_lists_what_the_game_adds() {
    let (game, folder) = (game_at("opening"), Path::new(ASSETS).join("scenes"));
    if std::env::var_os("CUELINE_UPDATE").is_some() {
        manifest::export(game.world(), &folder).unwrap();
    }
    let written = std::fs::read(folder.join(manifest::FILE_NAME)).unwrap();
    let written: serde_json::Value = serde_json::from_slice(&written).unwrap();
    assert_eq!(written, manifest::to_json(game.world()), "run this with CUELINE_UPDATE=1");
}

#[test]
fn the_binary_carries_all_that_the_game_loads() {
    let game = game_with(&Setup { files: Files::Carried, ..Setup::default() });
    assert!(game.world().diagnostics().is_empty(), "{:#?}", game.world().diagnostics());
}

#[test]
fn an_edit_of_the_gauge_shows_in_mid_chase_and_a_bad_bar_is_reported() {
    let mut game = game_at("lantern");
    let file = Path::new(ASSETS).join("timelines/challenge.timeline.json");
    game.add_file(
        &file,
        r#"{ "duration": 9, "tracks": [{ "type": "gauge", "bars": [
            { "start": 3, "end": 3 }, { "start": 0, "end": 9, "label": "Tallow" }] }] }"#,
    );
    assert!(game.world_mut().reload(&file).unwrap());
    game.run_for(seconds(0.1));
    assert_shows(&game, "Tallow");
    let fault = game.world().diagnostics()[0].to_string();
    assert!(fault.contains("challenge.timeline.json:2") && fault.contains("`end`"), "{fault}");
}
