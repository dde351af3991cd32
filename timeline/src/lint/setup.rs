//! What the lint reads of directors that it does not run.

use cueline_engine::assets::Place;
use cueline_engine::{Entity, World};

use crate::director::{Director, DirectorPlace, Settings};
use crate::sequencer::sequencer;

/// How a director is set up. `None` if `entity` has none, or one that code made for a single play.
pub(super) fn settings_of(world: &World, entity: Entity) -> Option<Settings> {
    let director = world.get::<Director>(entity).filter(|it| !it.settings.is_passing)?;
    let mut settings = director.settings.clone();
    if let Some(record) =
        sequencer(world).and_then(|it| Some(&it.directors[*it.by_entity.get(&entity)?]))
    {
        (settings.timeline, settings.bindings) = (record.first.clone(), record.bindings.clone());
    }
    Some(settings)
}

/// Where a director is written.
pub(super) fn place_of(world: &World, entity: Entity) -> Option<Place> {
    world.get::<DirectorPlace>(entity).map(|it| it.0.clone())
}
