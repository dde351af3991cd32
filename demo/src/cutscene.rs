//! Starting a cutscene, skipping it, and asking what it has done.

use cueline_engine::input::Key;
use cueline_engine::{Diagnostic, Entity, World};
use cueline_timeline::{DirectorHandle, DirectorState, Sequencing, Status};
use serde::{Deserialize, Serialize};

use crate::cast;
use crate::pace::is_paused;

/// The cutscene that was last played. Entities keep their ids through a snapshot.
#[derive(Serialize, Deserialize)]
pub struct Latest(Entity);

/// The director at `path`, to command.
pub fn director<'a>(world: &'a mut World, path: &str) -> Result<DirectorHandle<'a>, Diagnostic> {
    let entity = world.find(path)?;
    world.director(entity).ok_or_else(|| Diagnostic::error(format!("`{path}` has no director")))
}

/// Plays the director at `path` as a cutscene: the story waits for it, and Enter skips it.
pub fn play<'a>(world: &'a mut World, path: &str) -> Result<DirectorHandle<'a>, Diagnostic> {
    world.insert_resource(Latest(world.find(path)?));
    let hero = cast::hero(world)?;
    let mut director = director(world, path)?;
    director.bind("hero", Some(hero)).play();
    Ok(director)
}

/// The cutscene that is playing, or waiting at a hold.
pub fn running(world: &World) -> Option<Entity> {
    let &Latest(entity) = world.resource()?;
    let state = world.director_status(entity)?.state;
    matches!(state, DirectorState::Playing | DirectorState::Held).then_some(entity)
}

pub fn obey_skip_key(world: &mut World) -> Result<(), Diagnostic> {
    if world.input().was_pressed(Key::Enter)
        && !is_paused(world)
        && let Some(mut director) = running(world).and_then(|entity| world.director(entity))
    {
        // This is all that skipping takes. Tracks end as they would have, and lasting markers fire.
        director.skip();
    }
    Ok(())
}

/// Whether a variable is true. Cutscenes set them, with lasting markers.
pub fn is_set(world: &World, variable: &str) -> bool {
    world.variables().get(variable).is_some_and(|value| value == true)
}

/// The cutscene that waits for the player to choose, with its options.
pub fn question(world: &World) -> Option<(Entity, Status)> {
    let director = running(world)?;
    let status = world.director_status(director)?;
    (!status.options.is_empty()).then_some((director, status))
}

/// Whether a cutscene waits for the player to choose.
pub fn is_choosing(world: &World) -> bool {
    question(world).is_some()
}
