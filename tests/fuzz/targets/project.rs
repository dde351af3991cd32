//! Scenes, prefabs, timelines, effects, clips, string tables and scripts: checked, exported,
//! and played. Part way through, the `rewritten` files take over, and later the first ones again:
//! by a reload or, with `resume`, in a new game that goes on from a snapshot.
#![no_main]

use cueline_fuzz::{PROPS, Project, play, target};
use cueline_interchange::OtioExport;
use cueline_timeline::testing::Script;
use cueline_timeline::{Subtitles, lint};

target!(run);

fn run(head: &[u8], moves: &[u8]) -> Option<()> {
    let project = Project::parse(head)?;
    let mut game = project.load(&["files"])?;
    if project.0["check"] == true {
        lint::check_world(game.world_mut()).to_json();
        _ = OtioExport::of_timeline(game.world_mut(), format!("{PROPS}/main.timeline.json"));
    }
    game.world_mut().set_language(project.0["language"].as_str().unwrap_or("en"));
    if let Ok(script) = Script::parse(&project.0["script"].to_string())
        && !script.writes_files()
    {
        game.set_script(script);
    }
    let mut thirds = moves.chunks((moves.len() / 6 * 2).max(2));
    play(&mut game, thirds.next()?);
    for keys in [&["files", "rewritten"][..], &["files"]] {
        if project.0["resume"] == true {
            let saved = game.world_mut().snapshot().ok()?;
            game = project.load(keys)?;
            game.world_mut().restore(&saved).ok()?;
        } else {
            for (name, text) in project.files(keys.last()?) {
                game.add_file(format!("{PROPS}/{name}"), text);
                _ = game.world_mut().reload(format!("{PROPS}/{name}"));
            }
        }
        play(&mut game, thirds.next()?);
    }
    Some(())
}
