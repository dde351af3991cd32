//! A master timeline plays shots, and a shot plays a timeline of its own, all on the master's time.
//! Run it with `cargo run --example sub_directors`.

use cueline_timeline::inspect::{self, Player};
use cueline_timeline::{Diagnostic, seconds, testing::Headless};

// The first clip drives the director on `Gate`. The second names a timeline, so needs no director.
const MASTER: &str = r#"{ "name": "Master", "duration": 7, "tracks": [
    { "type": "control", "target": "Gate", "clips": [{ "start": 0, "subdirector": true }] },
    { "type": "control", "target": "Tower", "clips": [{ "start": 4, "duration": 3,
        "subdirector": true, "timeline": "toll.timeline.json", "loop": true }] }] }"#;
const OPEN: &str = r#"{ "name": "Open", "duration": 4, "tracks": [
    { "type": "control", "target": "Lamp", "clips": [{ "start": 1, "subdirector": true, "speed": 2 }] }] }"#;
const RAISE: &str = r#"{ "name": "Raise", "duration": 4, "tracks": [
    { "type": "property", "property": "transform.position.y",
      "keys": [{ "t": 0, "value": 0 }, { "t": 4, "value": 4 }] }] }"#;
const TOLL: &str = r#"{ "name": "Toll", "duration": 1, "tracks": [
    { "type": "signal", "markers": [{ "t": 0.25, "action": "dong" }] }] }"#;

const CASTLE: &str = r#"{ "entities": [
    { "name": "Castle", "director": { "timeline": "master.timeline.json" }, "children": [
        { "name": "Tower" },
        { "name": "Gate", "director": { "timeline": "open.timeline.json" }, "children": [
            { "name": "Lamp", "director": { "timeline": "raise.timeline.json" } }] }] }] }"#;

#[cfg_attr(test, test)]
fn main() -> Result<(), Diagnostic> {
    let mut game = Headless::new();
    for (name, text) in [("master", MASTER), ("open", OPEN), ("raise", RAISE), ("toll", TOLL)] {
        game.add_file(format!("{name}.timeline.json"), text);
    }
    game.add_file("castle.scene.json", CASTLE);
    game.spawn_scene("castle.scene.json")?;
    let lamp = |game: &Headless| game.transform("Castle/Gate/Lamp").map(|lamp| lamp.position.y);

    game.run_until(seconds(2.5));
    show(&game, "Three levels. The lamp's clip began at 1 s, and runs at double speed");
    assert_eq!(lamp(&game)?, 3.0);

    game.run_until(seconds(6.5));
    show(&game, "The next shot loops, and is on its third lap");
    assert_eq!(game.journal().markers(), ["dong"; 3]);

    game.director("Castle")?.scrub(seconds(1.5));
    show(&game, "Scrubbing the master takes every level back");
    assert_eq!(lamp(&game)?, 1.0);
    Ok(())
}

fn show(game: &Headless, caption: &str) {
    println!("{caption}:");
    inspect::players(game.world()).into_iter().for_each(|player| show_player(game, player, 2));
}

fn show_player(game: &Headless, player: Player<'_>, indent: usize) {
    let (path, name) = (game.world().path(player.entity()), player.timeline().name());
    println!("{:indent$}{name} at {:.1} s, on {path}", "", player.time().as_seconds());
    player.children().for_each(|child| show_player(game, child, indent + 2));
}
