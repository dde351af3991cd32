//! Looks, reaches, attachments and paths, on the demo's traveller.

mod attach;
mod look;
mod path;
mod reach;

use cueline_engine::glam::Vec3;
use cueline_engine::{Diagnostic, Transform};
use cueline_tests::try_scene;
use cueline_timeline::lint::check_world;
use cueline_timeline::testing::{Headless, Laws};
use serde_json::{Value, json};

pub fn traveller() -> &'static [u8] {
    include_bytes!("../../../assets/models/traveller.glb")
}

/// `S` plays `tracks` for ten seconds. `A` stands at the origin and faces `B`, who is a metre along +Z.
fn try_stage(tracks: &Value) -> Result<Headless, Diagnostic> {
    let entities = json!([{ "name": "S", "director": { "timeline": "main.timeline.json" }, "children": [
        { "name": "A", "model": "actor.glb" },
        { "name": "B", "model": "actor.glb", "transform": { "position": [0, 0, 0.9], "rotation": [0, 180, 0], "scale": 0.9 } },
        { "name": "Gem", "transform": { "scale": 2 } }, { "name": "Mark", "transform": { "position": [3, 0, 3] } }] }]);
    let mut game = Headless::new();
    game.add_file("actor.glb", traveller());
    let timeline = json!({ "duration": 10, "tracks": tracks }).to_string();
    let moth = r#"{ "root": { "name": "Moth", "transform": { "position": [2, 1.5, 2] } } }"#;
    try_scene(
        game,
        &entities.to_string(),
        &[("main.timeline.json", &timeline), ("moth.prefab.json", moth)],
    )
}

fn stage(tracks: Value) -> Headless {
    let game = try_stage(&tracks).unwrap();
    assert!(game.world().diagnostics().is_empty(), "{:#?}", game.world().diagnostics());
    game
}

fn assert_lawful(tracks: &Value) {
    Laws::of(|| try_stage(tracks)).check().unwrap().assert_kept();
}

#[test]
fn a_framed_shot_does_not_move_as_a_hold_begins() {
    assert_lawful(&json!([
        { "type": "animation", "target": "A", "clips": [{ "start": 0, "clip": "walk", "loop": true }] },
        { "type": "camera", "shots": [{ "start": 0, "end": 10, "camera": { "frame": "A", "size": "close" } }] },
        { "type": "flow", "items": [{ "t": 2.3, "hold": "wait" }] }]));
}

/// The codes and the text of what `check` finds.
fn findings(tracks: Value) -> String {
    let report = check_world(try_stage(&tracks).unwrap().world_mut());
    report.findings().iter().map(|it| format!("{}: {}\n", it.code(), it.diagnostic())).collect()
}

/// An entity or a joint below `S`, in the world.
fn anchor(game: &mut Headless, path: &str) -> Transform {
    let entity = game.world_mut().resolve(None, &format!("S/{path}")).unwrap();
    game.world().anchor(entity)
}

fn place(game: &mut Headless, path: &str) -> Vec3 {
    anchor(game, path).position
}

/// The times of 60 frames a second.
fn frames(from: f64, to: f64) -> impl Iterator<Item = f64> {
    (0..=((to - from) * 60.0) as u32).map(move |frame| from + f64::from(frame) / 60.0)
}

/// The most that one of `values` differs from the one before it.
fn greatest_step(values: impl Iterator<Item = Vec3>) -> f32 {
    Vec::from_iter(values).windows(2).map(|pair| pair[0].distance(pair[1])).fold(0.0, f32::max)
}
