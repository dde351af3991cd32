//! Pause and slow motion. Each is one call, and every cutscene follows it.

use cueline_engine::input::Key;
use cueline_engine::{Diagnostic, World};
use serde::{Deserialize, Serialize};

const SLOW: f64 = 0.25;

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) struct Pace {
    is_paused: bool,
    is_slow: bool,
}

/// Whether the player has paused the game.
pub fn is_paused(world: &World) -> bool {
    world.resource::<Pace>().is_some_and(|pace| pace.is_paused)
}

pub(crate) fn is_slow(world: &World) -> bool {
    world.resource::<Pace>().is_some_and(|pace| pace.is_slow)
}

pub(crate) fn obey_keys(world: &mut World) -> Result<(), Diagnostic> {
    let [pause, slow] = [Key::Space, Key::T].map(|key| world.input().was_pressed(key));
    if pause || slow {
        let pace = Pace { is_paused: is_paused(world) ^ pause, is_slow: is_slow(world) ^ slow };
        // Pausing one director would leave the sea and the windmill moving. This stops them all.
        world.set_time_scale(match pace {
            Pace { is_paused: true, .. } => 0.0,
            Pace { is_slow: true, .. } => SLOW,
            _ => 1.0,
        });
        // The music and the surf keep their own pace in slow motion, so a pause has to mute them.
        world.set_bus_volume("master", if pace.is_paused { 0.0 } else { 1.0 });
        world.insert_resource(pace);
    }
    Ok(())
}
