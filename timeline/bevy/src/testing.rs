//! Testing a Bevy game's cutscenes with no window, with the tools of [`timeline::testing`].
//!
//! [`timeline::testing`]: crate::timeline::testing

use std::time::{Duration, Instant};

use bevy_app::{App, Main, PluginsState, TaskPoolPlugin};
use bevy_asset::AssetPlugin;
use bevy_ecs::prelude::*;
use bevy_time::{TimePlugin, TimeUpdateStrategy};
use bevy_transform::TransformPlugin;

use crate::engine::{self, Diagnostic};
use crate::frame::{self, Manual};
use crate::host::{self, Host, both};
use crate::timeline::Sequencing;
use crate::timeline::testing::Headless;
use crate::{CuelinePlugin, director, mirror};

/// Far longer than any file takes from a disk.
const PATIENCE: Duration = Duration::from_secs(120);

/// An app with no more plugins than [`CuelinePlugin`] needs, which reads its assets from `folder`.
pub fn app(folder: impl Into<String>) -> App {
    let mut app = App::new();
    let assets = AssetPlugin { file_path: folder.into(), ..AssetPlugin::default() };
    app.add_plugins((TaskPoolPlugin::default(), TimePlugin, TransformPlugin, assets));
    app
}

/// Runs `app` until its directors and scenes have loaded, and gives it before their first step.
///
/// Each step of the result is one whole frame of the app, at exactly that length. Its world is the
/// mirror: use [`bevy_world`] for Bevy's.
pub fn headless(mut app: App) -> Result<Headless, Diagnostic> {
    if app.plugins_state() != PluginsState::Cleaned {
        app.finish();
        app.cleanup();
    }
    if !app.is_plugin_added::<CuelinePlugin>() {
        return Err(Diagnostic::error("the app has no `CuelinePlugin`"));
    }
    app.insert_resource(Manual::Load);
    app.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::ZERO));
    let began = Instant::now();
    while is_loading(&mut app) {
        if began.elapsed() > PATIENCE {
            return Err(Diagnostic::error("the app's assets are still loading after two minutes"));
        }
        std::thread::yield_now();
    }

    let (mut bevy, mut engine) = (std::mem::take(app.world_mut()), engine::World::new());
    host::swap_mirror(&mut bevy, &mut engine);
    engine.insert_resource(Host(Some(Box::new(bevy))));
    let mut game = Headless::with_app(engine::App::with_runner(engine, run_frame));
    let engine = game.world_mut();
    both(engine, director::spawn_scenes);
    frame::obey(engine);
    engine.settle_directors();
    let fault = engine.diagnostics().iter().find(|fault| fault.is_error()).cloned();
    fault.map_or(Ok(game), Err)
}

/// Runs a frame, and says whether anything is still on its way.
fn is_loading(app: &mut App) -> bool {
    app.update();
    let look = |engine: &mut engine::World, bevy: &mut World| {
        director::is_fetching(bevy) || mirror::are_actors_loading(engine, bevy)
    };
    host::lend(app.world_mut(), |app| both(app.world_mut(), look)).flatten() == Some(true)
}

fn run_frame(engine: &mut engine::World, length: engine::Time, is_new_tick: bool) {
    both(engine, |engine, bevy| {
        let duration = Duration::from_secs_f64(length.as_seconds().max(0.0));
        bevy.insert_resource(TimeUpdateStrategy::ManualDuration(duration));
        bevy.insert_resource(Manual::Step(length, is_new_tick));
        host::visit(engine, bevy, |bevy| {
            bevy.run_schedule(Main);
            bevy.clear_trackers();
        });
    });
}

/// Bevy's world, as the latest step or command of `game` has left it.
///
/// # Panics
/// If `game` did not come from [`headless`].
pub fn bevy_world(game: &mut Headless) -> &mut World {
    let engine = game.world_mut();
    both(engine, |engine, bevy| {
        crate::camera::give_back(bevy);
        mirror::write(engine, bevy);
        crate::camera::borrow(engine, bevy);
    });
    let bevy = engine.resource_mut::<Host>().and_then(|host| host.0.as_deref_mut());
    bevy.unwrap_or_else(|| panic!("this game is not one of Bevy's"))
}
