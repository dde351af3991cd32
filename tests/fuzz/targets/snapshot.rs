//! A project and a `snapshot` of it, either of which may have changed: restored, then played.
#![no_main]

use cueline_engine::snapshot::checksum;
use cueline_fuzz::{Project, play, target};
use serde_json::json;

target!(run);

fn run(head: &[u8], moves: &[u8]) -> Option<()> {
    let project = Project::parse(head)?;
    let (mut game, state) = (project.load(&["files"])?, &project.0["snapshot"]);
    let version = if state.get("scenes").is_some() { 2 } else { 1 };
    // Without a good checksum, a changed snapshot would get no further.
    let stored = json!({ "version": version, "checksum": checksum(state), "snapshot": state });
    let snapshot = serde_json::from_value(stored);
    assert!(snapshot.is_ok() || !state.is_object(), "a good checksum was refused");
    game.world_mut().restore(&snapshot.ok()?).ok()?;
    play(&mut game, moves);
    Some(())
}
