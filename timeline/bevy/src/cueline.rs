//! Asking what cutscenes are doing.

use std::ops::Deref;
use std::sync::PoisonError;

use bevy_ecs::prelude::*;

use crate::engine::serde_json::Value;
pub use crate::host::Cueline;
use crate::timeline::{DirectorState, Sequencing, Status, Subtitle, Subtitles};
use crate::{engine, mirror};

impl Cueline {
    /// The mirror, with its journal, screen and particles. It is locked until the result is dropped,
    /// so call nothing else of this resource meanwhile.
    pub fn world(&self) -> impl Deref<Target = engine::World> {
        self.world.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Where the director on `entity` stands. `None` until it has loaded.
    pub fn status(&self, entity: Entity) -> Option<Status> {
        let world = self.world();
        world.director_status(mirror::twin(&world, entity)?)
    }

    /// The director that waits for the player to choose, with its [`options`](Status::options).
    pub fn choice(&self) -> Option<(Entity, Status)> {
        let world = self.world();
        let asking = directors(&world).into_iter().filter(|(_, it)| !it.options.is_empty());
        let (director, status) = asking.min_by_key(|(twin, _)| world.spawn_order(*twin))?;
        Some((mirror::original(&world, director)?, status))
    }

    /// The lines that are being said.
    pub fn subtitles(&self) -> Vec<Subtitle> {
        self.world().subtitles()
    }

    /// A story variable, if it has been set.
    pub fn variable(&self, name: &str) -> Option<Value> {
        self.world().variables().get(name).cloned()
    }

    /// The entity at a path of names, such as one that a [`CuelineScene`](crate::CuelineScene) spawned.
    pub fn find(&self, path: &str) -> Option<Entity> {
        let world = self.world();
        mirror::original(&world, world.find(path).ok()?)
    }
}

fn directors(world: &engine::World) -> Vec<(engine::Entity, Status)> {
    let mut all = world.ecs().query::<engine::Entity>().with::<&crate::timeline::Director>();
    all.iter().filter_map(|it| Some((it, world.director_status(it)?))).collect()
}

/// A run condition: whether a cutscene asks the game to ignore the player's controls.
pub fn input_is_locked(cueline: Res<Cueline>) -> bool {
    cueline.world().screen().is_input_locked
}

/// A run condition: whether a [`Director`](crate::Director) on an entity with a `C` is playing or
/// waiting at a hold.
pub fn cutscene_is_playing<C: Component>(
    cueline: Res<Cueline>,
    directors: Query<Entity, With<C>>,
) -> bool {
    let mut states = directors.iter().filter_map(|it| Some(cueline.status(it)?.state));
    states.any(|state| matches!(state, DirectorState::Playing | DirectorState::Held))
}

/// A run condition: whether a story variable has this value.
pub fn variable_is(
    name: impl Into<String>,
    value: impl Into<Value>,
) -> impl FnMut(Res<Cueline>) -> bool + Clone {
    let (name, value) = (name.into(), value.into());
    move |cueline| cueline.world().variables().get(&name) == Some(&value)
}
