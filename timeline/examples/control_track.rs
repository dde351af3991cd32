//! Control clips spawn prefabs and restart emitters. Both follow the playhead, even backward.
//! Their third job has an example of its own, `sub_directors`.
//! Run it with `cargo run --example control_track`.

use cueline_timeline::engine::particles::Particles;
use cueline_timeline::{Diagnostic, seconds, testing::Headless};

// The ghost has a duration, so it goes when its clip ends. The key has none, so it stays.
const SUMMON: &str = r#"{ "name": "Summon", "duration": 5, "tracks": [
    { "type": "control", "clips": [
        { "start": 1, "duration": 3, "prefab": "ghost.prefab.json" },
        { "start": 3, "prefab": "key.prefab.json", "transform": { "y": 1 } }] },
    { "type": "control", "target": "Smoke", "clips": [{ "start": 1, "duration": 1, "particle": true }] }] }"#;
const CRYPT: &str = r#"{ "entities": [
    { "name": "Altar", "director": { "timeline": "summon.timeline.json" }, "children": [
        { "name": "Smoke", "emitter": { "autoplay": false, "rate": 20, "lifetime": 2 } }] }] }"#;

#[cfg_attr(test, test)]
fn main() -> Result<(), Diagnostic> {
    let mut game = Headless::new();
    game.add_file("ghost.prefab.json", r#"{ "root": { "name": "Ghost" } }"#);
    game.add_file("key.prefab.json", r#"{ "root": { "name": "Key" } }"#);
    game.add_file("summon.timeline.json", SUMMON);
    game.add_file("crypt.scene.json", CRYPT);
    game.spawn_scene("crypt.scene.json")?;

    println!("Playing:");
    let mut seen = Vec::new();
    for instant in [0.5, 1.5, 2.5, 3.5, 5.0] {
        game.run_until(seconds(instant));
        seen.push(show(&game)?);
    }
    assert!(seen[0].0.is_empty() && seen[0].1 == 0);
    assert!(seen[1].0 == ["Ghost"] && seen[1].1 > 0);
    assert_eq!(seen[3].0, ["Ghost", "Key"]);
    assert_eq!(seen[4], (vec!["Key"], 0));

    println!("Scrubbing back takes the key away, and brings back the ghost and the smoke:");
    game.director("Altar")?.scrub(seconds(1.5));
    assert_eq!(show(&game)?, seen[1]);

    println!("The journal, which a scrub does not write to:");
    game.journal().lines().iter().for_each(|line| println!("  {line}"));
    Ok(())
}

/// Prints and gives the instances that exist, and the number of particles in the air.
fn show(game: &Headless) -> Result<(Vec<&'static str>, usize), Diagnostic> {
    let world = game.world();
    let exists = |name: &&str| world.find(&format!("Altar/{name}")).is_ok();
    let spawned: Vec<_> = ["Ghost", "Key"].into_iter().filter(exists).collect();
    let mut smoke = Particles::default();
    smoke.gather(world);
    let particles = smoke.all().len();
    let time = game.status("Altar")?.time.as_seconds();
    println!("  {time:.1} s  {particles:2} particles  spawned: {spawned:?}");
    Ok((spawned, particles))
}
