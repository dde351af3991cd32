//! What the lint reads of directors that it does not run.

use cueline_engine::assets::{Handle, Place};
use cueline_engine::{Entity, World};

use crate::binding::Bindings;
use crate::compile::Timeline;
use crate::director::{Director, DirectorPlace};
use crate::playback::Looping;
use crate::sequencer::{Instance, sequencer};

/// How a director is set up.
pub(super) struct Setup {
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
        let record =
            sequencer(world).and_then(|it| Some(&it.directors[*it.by_entity.get(&entity)?]));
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

/// Whether a timeline has spawned `entity`.
pub(super) fn is_instance(world: &World, entity: Entity) -> bool {
    world.get::<Instance>(entity).is_some()
}
