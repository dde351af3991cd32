//! The Last Lantern: how a game uses Cueline.
//!
//! The cutscene itself is data: start at `assets/scenes/lantern.scene.json`. This file is all that
//! the game adds to it. It knows nothing of windows, so the tests play the very same game.

use cueline_engine::input::Key;
use cueline_engine::{App, Diagnostic, Entity, Stage, World};
use cueline_timeline::{DirectorState, Sequencing};

const SCENE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../assets/scenes/lantern.scene.json");

/// The path of the entity whose director plays the cutscene.
pub const OPENING: &str = "Opening";

/// The game at its first instant. Step it in a window, an export or a test.
pub fn load() -> Result<App, Diagnostic> {
    let mut app = App::new();
    // The sequencer comes first, because it teaches the scene loader what a `director` is.
    cueline_timeline::install(&mut app);
    // This loads all that the scene refers to, so nothing waits on a file during play.
    app.world_mut().spawn_scene(SCENE)?;

    let opening = app.world().find(OPENING)?;
    app.add_system(Stage::Game, move |world| obey_keys(world, opening));
    Ok(app)
}

/// Whether the cutscene has ended, watched or skipped.
pub fn is_over(world: &World) -> bool {
    let status = world.find(OPENING).ok().and_then(|opening| world.director_status(opening));
    status.is_none_or(|status| status.state == DirectorState::Finished)
}

fn obey_keys(world: &mut World, opening: Entity) {
    let [pause, skip, replay] =
        [Key::Space, Key::Enter, Key::R].map(|key| world.input().was_pressed(key));
    if pause {
        // Pausing the director would leave the sea and the gulls moving. This stops them all.
        let is_paused = world.clock().scale() == 0.0;
        world.set_time_scale(if is_paused { 1.0 } else { 0.0 });
    }
    let Some(mut director) = world.director(opening) else { return };
    if skip {
        // A skip still does what lasts: the brazier ends up lit, with no sound.
        director.skip();
    }
    if replay {
        director.restart();
    }
}
