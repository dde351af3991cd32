//! The Last Lantern: how a game uses Cueline.
//!
//! The cutscenes are data: start at `assets/scenes/island.scene.json`. This crate is only the game
//! around them. Read [`story`] first, which has a file for each beat.
//!
//! Nothing here knows of windows, so the tests and the exporter play the very same game.

// The same bits on every machine: see `clippy.toml`.
#![cfg_attr(not(test), warn(clippy::disallowed_methods))]

pub mod autoplay;
mod camera;
mod cast;
mod choice;
mod cutscene;
pub mod files;
mod gauge;
mod ground;
mod hero;
mod hud;
mod language;
mod log;
pub mod overlay;
mod pace;
pub mod report;
mod saves;
mod sound;
pub mod story;
mod walking;
mod walls;

use std::path::PathBuf;

use cueline_engine::actions::Action;
use cueline_engine::{App, Diagnostic, Stage, World};
use cueline_timeline::Sequencing;

pub use self::cutscene::is_choosing;
use self::files::Files;
pub use self::pace::is_paused;

/// How a game begins. The default is the opening, in English, with nowhere to save.
#[derive(Clone, Default)]
pub struct Setup {
    /// Where the assets come from.
    pub files: Files,
    /// The [beat](story::BEATS) to start at.
    pub chapter: Option<String>,
    /// What the keeper was told, if the game starts after that: `stay`, the default, or `sail`.
    pub vow: Option<String>,
    /// The language of voices, subtitles and hints.
    pub language: Option<String>,
    /// Where a quick save goes.
    pub save_file: Option<PathBuf>,
}

/// The game at its first instant. Step it in a window, an export or a test.
pub fn load(setup: &Setup) -> Result<App, Diagnostic> {
    let mut app = stage(&setup.files)?;
    let world = app.world_mut();
    let folder = setup.files.folder();
    hud::load(world, folder)?;
    sound::load(world, folder)?;
    saves::keep_in(world, setup.save_file.clone());
    if let Some(language) = &setup.language {
        language::choose(world, language)?;
    }
    story::begin(world, setup.chapter.as_deref(), setup.vow.as_deref())?;
    camera::stand_behind_hero(world)?;

    // `Game` systems run before the timelines move, so what they command shows in the same step.
    add(&mut app, Stage::Game, saves::obey_keys);
    add(&mut app, Stage::Game, pace::obey_keys);
    add(&mut app, Stage::Game, language::obey_key);
    add(&mut app, Stage::Game, hero::obey_key);
    add(&mut app, Stage::Game, cutscene::obey_skip_key);
    add(&mut app, Stage::Game, choice::obey_keys);
    add(&mut app, Stage::Game, walking::walk);
    add(&mut app, Stage::Game, story::advance);
    // After the timelines have moved the hero, and before their shots blend with the game's view.
    add(&mut app, Stage::Animation, camera::follow);
    add(&mut app, Stage::Late, sound::wander);
    // Before the hints, so that they are drawn over it.
    overlay::install(&mut app);
    add(&mut app, Stage::Late, hud::draw);
    add(&mut app, Stage::Late, gauge::draw);
    add(&mut app, Stage::Late, choice::draw);
    Ok(app)
}

/// The island with its cutscenes, and no game to play them.
pub fn stage(files: &Files) -> Result<App, Diagnostic> {
    let mut app = empty_app();
    let world = app.world_mut();
    files.supply(world);
    // This loads all that the scene refers to, so nothing waits on a file during play.
    world.spawn_scene(files.scene())?;
    world.settle_directors();
    Ok(app)
}

/// An app that knows all that the game's files may mention, and has loaded none of them. The editor
/// makes its own worlds from this.
pub fn empty_app() -> App {
    let mut app = App::new();
    cueline_timeline::install(&mut app);
    let world = app.world_mut();
    gauge::register(world);
    ground::register(world);
    walls::register(world);
    // These markers run no code: the game waits for `timeUp`, and the rest are the sample scene's,
    // which shares `actions.json`. Listing them lets `cueline check` tell them from misspellings.
    for marker in ["timeUp", "greet", "rumble", "spark"] {
        world.add_action(Action::new(marker, |_| {}));
    }

    // A snapshot holds the engine's state and the sequencer's. The game's own has to be opted in.
    world.save_resource::<camera::Orbit>("orbit");
    world.save_resource::<cutscene::Latest>("cutscene");
    world.save_resource::<walking::Stride>("stride");
    world.save_resource::<pace::Pace>("pace");
    world.save_resource::<sound::Music>("music");
    world.save_resource::<story::lantern::Chase>("chase");
    app
}

/// Adds a system that may fail, as when an edit has renamed an entity. Each fault is told once.
fn add(app: &mut App, stage: Stage, system: fn(&mut World) -> Result<(), Diagnostic>) {
    app.add_system(stage, move |world| {
        if let Err(fault) = system(world) {
            world.diagnostics_mut().report(fault);
        }
    });
}
