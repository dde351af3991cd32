//! Another system's file, `in.json`, among its neighbours: imported, then played.
#![no_main]

use cueline_fuzz::{PROPS, Project, play, target};
use cueline_interchange::{Import, OtioExport};
use cueline_timeline::testing::Headless;

target!(run);

fn run(head: &[u8], moves: &[u8]) -> Option<()> {
    let (project, folder) = (Project::parse(head)?, tempfile::tempdir().unwrap());
    for (name, text) in project.files("files") {
        std::fs::write(folder.path().join(name), text).ok()?;
    }
    let import = Import::read(folder.path().join("in.json")).ok()?;
    import.losses().iter().for_each(|loss| _ = loss.to_string());
    let mut game = Headless::new();
    let scene = import.mount(game.world_mut().assets_mut(), PROPS);
    game.spawn_scene(scene).ok()?;
    if let Ok(stage) = game.world().find("Stage") {
        _ = OtioExport::of_director(game.world_mut(), stage);
    }
    play(&mut game, moves);
    Some(())
}
