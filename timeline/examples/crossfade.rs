//! Where two animation blocks overlap they crossfade, over exactly the overlap.
//! Run it with `cargo run --example crossfade`.

use cueline_timeline::{Diagnostic, inspect, seconds, testing::Headless};

// `stand` and `kneel` overlap from 1 s to 2 s. Nothing overlaps the last block, so it has an `easeIn`.
const KNEEL: &str = r#"{ "duration": 5, "tracks": [{ "type": "animation", "clips": [
    { "start": 0, "duration": 2, "clip": "stand" },
    { "start": 1, "duration": 2, "clip": "kneel" },
    { "start": 3, "clip": "stand", "easeIn": 1, "ease": "smoothstep" }] }] }"#;

// Keyframe clips keep this file whole. The clips of a glTF model fade in the same way.
const HALL: &str = r#"{ "entities": [
    { "name": "Knight", "director": { "timeline": "kneel.timeline.json" }, "children": [{ "name": "Head" }],
      "animator": { "clips": [
        { "name": "stand", "clip": "stand.anim.json" }, { "name": "kneel", "clip": "kneel.anim.json" }] } }] }"#;
const STANDING: &str = r#"{ "tracks": [
    { "path": "Head", "trait": "Transform", "field": "y", "keys": [{ "t": 0, "v": 2 }] }] }"#;
const KNEELING: &str = r#"{ "tracks": [
    { "path": "Head", "trait": "Transform", "field": "y", "keys": [{ "t": 0, "v": 1 }] }] }"#;

#[cfg_attr(test, test)]
fn main() -> Result<(), Diagnostic> {
    let mut game = Headless::new();
    game.add_file("stand.anim.json", STANDING);
    game.add_file("kneel.anim.json", KNEELING);
    game.add_file("kneel.timeline.json", KNEEL);
    game.add_file("hall.scene.json", HALL);
    game.spawn_scene("hall.scene.json")?;
    let head = |game: &Headless| game.transform("Knight/Head").map(|head| head.position.y);

    println!("time    height of the head             weights");
    for quarter in 3..=17 {
        let time = f64::from(quarter) / 4.0;
        game.run_until(seconds(time));
        let (height, weights) = (head(&game)?, inspect::players(game.world())[0].weights(0));
        let bar = "#".repeat((height * 12.0).round() as usize);
        let shares: Vec<_> =
            weights.iter().map(|it| format!("{} {:.0}%", it.clip, it.weight * 100.0)).collect();
        println!("{time:.2} s  {height:.2} {bar:24}  {}", shares.join(", "));
    }

    // Weights depend on the time alone, so a scrub lands in mid-fade.
    game.director("Knight")?.scrub(seconds(1.25));
    assert_eq!(head(&game)?, 1.75, "a quarter of the way through the overlap");
    game.director("Knight")?.scrub(seconds(3.25));
    assert_eq!(head(&game)?, 1.15625, "`smoothstep` sets off gently");
    Ok(())
}
