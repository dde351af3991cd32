//! What one frame does.

use bevy_ecs::prelude::*;

use crate::host::{self, both};
use crate::{assets, camera, clock, commands, director, engine, events, mirror, save};

/// The resource with which a test takes the place of Bevy's clock.
#[derive(Resource, Clone, Copy)]
pub(crate) enum Manual {
    /// Files are asked for, and nothing plays.
    Load,
    /// A step of this length, which is a new tick or a part of the latest.
    Step(engine::Time, bool),
}

pub(crate) fn step(bevy: &mut World) {
    let manual = bevy.get_resource::<Manual>().copied();
    host::lend(bevy, |app| {
        let engine = app.world_mut();
        events::subscribe(engine);
        both(engine, assets::follow_changes);
        commands::give_last(engine);
        both(engine, mirror::read);
        if let Some(Manual::Load) = manual {
            both(engine, director::adopt_casts);
            return;
        }
        both(engine, director::spawn_scenes);
        if save::is_restoring(engine) {
            return;
        }
        obey(engine);
        let Some(length) = both(engine, clock::read) else { return };
        match manual {
            Some(Manual::Step(length, true)) => app.step_simulation(length),
            Some(Manual::Step(length, false)) => app.continue_step(length),
            _ => app.step_simulation(length),
        }
        both(app.world_mut(), |engine, bevy| {
            mirror::write(engine, bevy);
            camera::borrow(engine, bevy);
            clock::write(engine, bevy);
            director::end_frame(bevy);
        });
        // A test looks for them where they are.
        if manual.is_none() {
            app.world_mut().diagnostics_mut().take().iter().for_each(log);
        }
    });
}

/// Starts the directors that are ready, and gives the commands that are waiting.
pub(crate) fn obey(engine: &mut engine::World) {
    both(engine, |engine, bevy| {
        bevy.resource_mut::<host::Cueline>().has_news = false;
        director::start(engine, bevy);
    });
    commands::give(engine);
}

fn log(fault: &engine::Diagnostic) {
    match fault.is_error() {
        true => tracing::error!("{fault}"),
        false => tracing::warn!("{fault}"),
    }
}
