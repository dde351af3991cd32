//! The game, tested as it is played: through its keys, and by its journal.
#![cfg(test)]

mod binary;
mod controls;
mod files;
mod laws;
mod overlay;
mod playthrough;
mod saves;
mod soak;
#[cfg(all(feature = "window", target_os = "linux"))]
mod window;

use cueline_demo::Setup;
use cueline_demo::autoplay::Autoplay;
use cueline_engine::glam::Vec3;
use cueline_engine::input::Switch;
use cueline_engine::overlay::Mark;
use cueline_engine::{Time, World, seconds};
use cueline_timeline::testing::{Headless, summary};

const STEP: f64 = 0.05;

fn game_with(setup: &Setup) -> Headless {
    let mut game = Headless::with_app(cueline_demo::load(setup).expect("the game loads"));
    game.set_step(seconds(STEP));
    game
}

fn chapter(name: &str) -> Setup {
    Setup { chapter: Some(name.into()), ..Setup::default() }
}

fn game_at(name: &str) -> Headless {
    let mut game = game_with(&chapter(name));
    game.run_for(seconds(STEP));
    game
}

fn autoplayed(setup: &Setup, player: Autoplay) -> Headless {
    let mut game = game_with(setup);
    player.install(game.app_mut());
    game
}

#[track_caller]
fn play_until(game: &mut Headless, mut is_done: impl FnMut(&World) -> bool) {
    while !is_done(game.world()) {
        let is_stuck = game.world().clock().now() > seconds(400.0);
        assert!(!is_stuck, "stuck at {} with {:?}", position(game, "Player"), on_screen(game));
        game.run_for(seconds(STEP));
    }
}

fn tap(game: &mut Headless, switch: impl Into<Switch>) {
    game.world_mut().input_mut().tap(switch);
    game.run_for(seconds(STEP));
}

fn hold(game: &mut Headless, keys: &[cueline_engine::input::Key], length: Time) {
    keys.iter().for_each(|&key| game.world_mut().input_mut().press(key));
    game.run_for(length);
    game.world_mut().input_mut().release_all();
}

fn position(game: &Headless, path: &str) -> Vec3 {
    let entity = game.world().find(path).expect("the scene has it");
    game.world().world_transform(entity).translation.into()
}

fn variable(world: &World, name: &str) -> serde_json::Value {
    world.variables().get(name).cloned().unwrap_or_default()
}

/// What the game itself has journaled.
fn game_events(game: &Headless) -> Vec<String> {
    game.journal().of_kind("game").entries().iter().map(|entry| summary(entry)).collect()
}

/// Every text of the overlay, a line each.
fn on_screen(game: &Headless) -> String {
    let texts = game.world().overlay().marks().iter().flat_map(|mark| match mark {
        Mark::Text(text) => vec![text],
        Mark::Column(column) => column.rows().iter().map(|(_, text)| text).collect(),
        _ => Vec::new(),
    });
    texts.map(|text| &*text.content).collect::<Vec<_>>().join("\n")
}

#[track_caller]
fn assert_shows(game: &Headless, words: &str) {
    assert!(on_screen(game).contains(words), "no `{words}` in:\n{}", on_screen(game));
}
