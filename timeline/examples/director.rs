//! A director plays a timeline on its entity's subtree, and obeys commands.
//! Run it with `cargo run --example director`.

use cueline_timeline::{Diagnostic, seconds, testing::Headless};

// `Door` is a path from whichever entity plays this.
const OPEN: &str = r#"{ "name": "Open", "duration": 4, "tracks": [
    { "type": "property", "target": "Door", "property": "transform.position.y",
      "keys": [{ "t": 0, "value": 0 }, { "t": 4, "value": 2 }] },
    { "type": "signal", "markers": [
        { "t": 1, "action": "creak" },
        { "t": 3, "action": "creak" },
        { "t": 4, "action": "letThrough", "lasting": true }] }] }"#;

// Two gates share the one timeline. Each has its own playhead and its own door.
const WALL: &str = r#"{ "entities": [
    { "name": "North", "director": { "timeline": "open.timeline.json" },
      "children": [{ "name": "Door" }] },
    { "name": "South", "director": { "timeline": "open.timeline.json", "playing": false },
      "children": [{ "name": "Door" }] }] }"#;

#[cfg_attr(test, test)]
fn main() -> Result<(), Diagnostic> {
    let mut game = Headless::new();
    game.add_file("open.timeline.json", OPEN);
    game.add_file("wall.scene.json", WALL);
    game.spawn_scene("wall.scene.json")?;

    game.run_for(seconds(2.0));
    assert_eq!(show(&game, "North plays by itself, and South waits")?, [1.0, 0.0]);

    game.director("North")?.pause();
    game.director("South")?.set_speed(3.0).play();
    game.run_for(seconds(1.0));
    assert_eq!(show(&game, "North pauses, and South plays at triple speed")?, [1.0, 1.5]);

    game.director("North")?.skip();
    game.run_for(seconds(1.0));
    assert_eq!(show(&game, "North is skipped, and South plays to its end")?, [2.0, 2.0]);

    println!("\nThe skip left out a creak, but not the lasting marker:");
    game.journal().lines().iter().for_each(|line| println!("  {line}"));
    assert_eq!(game.journal().of_director("North").markers(), ["creak", "letThrough"]);
    assert_eq!(game.journal().of_director("South").markers(), ["creak", "creak", "letThrough"]);
    Ok(())
}

/// Prints both directors, and gives the heights of their doors.
fn show(game: &Headless, caption: &str) -> Result<[f32; 2], Diagnostic> {
    println!("{caption}:");
    let show_gate = |gate: &str| {
        let (status, door) = (game.status(gate)?, game.transform(&format!("{gate}/Door"))?);
        let (state, time, height) =
            (status.state.name(), status.time.as_seconds(), door.position.y);
        println!("  {gate}  {state:8} at {time:.1} s  door {height:.1} m up");
        Ok::<_, Diagnostic>(height)
    };
    Ok([show_gate("North")?, show_gate("South")?])
}
