//! Keeping the mirror's clock level with Bevy's. Its unscaled time is `Time<Real>`, and its game
//! time is `Time<Virtual>`.

use bevy_ecs::prelude::*;
use bevy_time::{Real, Time, Virtual};

use crate::engine;

#[derive(Default)]
struct Speeds {
    /// The relative speed that the game set.
    own: f64,
    /// What a cutscene's slow motion made of it.
    shown: Option<f64>,
    /// The time scale that the mirror was last given.
    given: Option<f64>,
}

/// The length of this frame's step. After a stall it is cut short, as virtual time is.
pub(crate) fn step_length(real: &Time<Real>, game: &Time<Virtual>) -> engine::Time {
    let longest = game.max_delta().as_secs_f64() / game.relative_speed_f64().max(1.0);
    engine::seconds(real.delta_secs_f64().min(longest))
}

pub(crate) fn read(engine: &mut engine::World, bevy: &mut World) -> engine::Time {
    let game = bevy.resource::<Time<Virtual>>();
    let speeds = engine.resource_or_default::<Speeds>();
    if speeds.shown != Some(game.relative_speed_f64()) {
        speeds.own = game.relative_speed_f64();
    }
    let scale = if game.is_paused() { 0.0 } else { speeds.own };
    if speeds.given.replace(scale) != Some(scale) {
        engine.set_time_scale(scale);
    }
    step_length(bevy.resource(), game)
}

/// Slows the rest of the game with a cutscene.
pub(crate) fn write(engine: &mut engine::World, bevy: &mut World) {
    let (rate, scale) = (engine.clock().rate(), engine.clock().scale());
    let speeds = engine.resource_or_default::<Speeds>();
    let mut game = bevy.resource_mut::<Time<Virtual>>();
    // An observer may have set the speed during the step.
    if ![speeds.shown, Some(speeds.own)].contains(&Some(game.relative_speed_f64())) {
        speeds.own = game.relative_speed_f64();
    }
    let shown = if scale > 0.0 { speeds.own * (rate / scale) } else { speeds.own };
    speeds.shown = Some(shown);
    if shown != game.relative_speed_f64() {
        game.set_relative_speed_f64(shown);
    }
}

/// Has the game's speed replace the one that a save was taken at, which is often that of a pause menu.
pub(crate) fn forget_scale(engine: &mut engine::World) {
    engine.resource_or_default::<Speeds>().given = None;
}
