//! What the lint reads of directors that it does not run.

use std::sync::Arc;

use cueline_engine::assets::{Handle, Place};
use cueline_engine::{Entity, World};

use super::director::{Director, OnSequence};
use super::instances::Instance;
use crate::bind::Bindings;
use crate::compile::Timeline;
use crate::playback::Looping;

/// A resource that has scenes remember where things are written. A game does without it, since a
/// place keeps the whole text of its file in memory.
#[derive(Default)]
pub(crate) struct WrittenPlaces {
    /// The action that each `onSequence` field names.
    pub hooks: Vec<(Arc<str>, Place)>,
}

/// Where an entity's director is written, in a world that has [`WrittenPlaces`].
#[derive(Clone)]
pub(crate) struct DirectorPlace(pub Place);

/// How a director is set up.
pub(crate) struct Setup {
    pub timeline: Handle<Timeline>,
    pub bindings: Bindings,
    /// Whether it sets off without being told to.
    pub is_playing: bool,
    pub speed: f64,
    pub looping: Looping,
    pub laps: Option<u32>,
    pub refuses_conflicts: bool,
    pub place: Option<Place>,
}

impl Setup {
    /// `None` if `entity` has no director, or one that code has made for a single play.
    pub fn of(world: &World, entity: Entity) -> Option<Self> {
        let director = world.get::<Director>(entity).filter(|it| !it.settings.is_passing)?;
        let record = super::host::sequencer(world)
            .and_then(|it| Some(&it.directors[*it.by_entity.get(&entity)?]));
        let settings = &director.settings;
        Some(Self {
            timeline: record.map_or(&settings.timeline, |it| &it.first).clone(),
            bindings: record.map_or(&settings.bindings, |it| &it.bindings).clone(),
            is_playing: settings.playing,
            speed: settings.speed,
            looping: settings.looping,
            laps: settings.laps,
            refuses_conflicts: settings.refuses_conflicts,
            place: world.get::<DirectorPlace>(entity).map(|it| it.0.clone()),
        })
    }
}

impl OnSequence {
    pub(crate) fn actions(&self) -> impl Iterator<Item = &Arc<str>> {
        self.on_start.iter().chain(&self.on_end)
    }
}

/// Whether a timeline has spawned `entity`.
pub(crate) fn is_instance(world: &World, entity: Entity) -> bool {
    world.get::<Instance>(entity).is_some()
}
