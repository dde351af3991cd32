//! The `Director` and `OnSequence` components.

use std::sync::{Arc, Mutex, PoisonError};

use cueline_engine::assets::{Handle, Json, Loader, Place};
use cueline_engine::format::{self, Record};
use cueline_engine::scene::Blueprint;
use cueline_engine::time::MAX_SPEED;
use cueline_engine::{Diagnostic, Entity, Time};
use serde::{Deserialize, Serialize};

use super::DirectorFormat;
use crate::binding::{Binding, Bindings};
use crate::compile::Timeline;
use crate::playback::{DirectorClock, Id, Looping};

/// A component that plays a timeline against its entity's subtree.
///
/// It holds how the director begins. Once it is on an entity, command it through
/// [`Sequencing::director`](crate::Sequencing::director). Dropping it, as by a despawn, cancels
/// the timeline.
#[derive(Debug)]
pub struct Director {
    pub(crate) settings: Settings,
    pub(crate) registration: Option<Registration>,
}

#[derive(Clone, Debug)]
pub(crate) struct Settings {
    pub timeline: Handle<Timeline>,
    pub time: Time,
    pub speed: f64,
    pub playing: bool,
    pub looping: Looping,
    pub laps: Option<u32>,
    pub clock: DirectorClock,
    pub refuses_conflicts: bool,
    pub bindings: Bindings,
    /// Whether it was played from code.
    pub is_passing: bool,
    /// Whether it was read from a file.
    pub is_authored: bool,
}

/// The directors whose components have been dropped, each with its order of creation.
pub(crate) type Dropped = Arc<Mutex<Vec<(u64, Id)>>>;

/// Tells the sequencer when the component is dropped.
#[derive(Debug)]
pub(crate) struct Registration {
    pub dropped: Dropped,
    /// Its order of creation, and its id.
    pub director: (u64, Id),
}

impl Drop for Registration {
    fn drop(&mut self) {
        self.dropped.lock().unwrap_or_else(PoisonError::into_inner).push(self.director);
    }
}

/// A resource that makes scenes record source locations, for tools. A game has none, since a
/// location keeps the whole text of its file in memory.
#[derive(Default)]
pub(crate) struct WrittenPlaces {
    /// The action that each `onSequence` field names.
    pub hooks: Vec<(Arc<str>, Place)>,
}

/// Where an entity's director is written, in a world that has [`WrittenPlaces`].
#[derive(Clone)]
pub(crate) struct DirectorPlace(pub Place);

pub(crate) fn bounded_speed(speed: f64) -> f64 {
    if speed.is_nan() { 0.0 } else { speed.clamp(-MAX_SPEED, MAX_SPEED) }
}

impl Director {
    /// A director that plays `timeline` once, from 0, as soon as it can.
    pub fn new(timeline: Handle<Timeline>) -> Self {
        let (looping, clock, bindings) = Default::default();
        let settings = Settings {
            timeline,
            time: Time::ZERO,
            speed: 1.0,
            playing: true,
            looping,
            laps: None,
            clock,
            refuses_conflicts: false,
            is_passing: false,
            is_authored: false,
            bindings,
        };
        Self { settings, registration: None }
    }

    fn with(mut self, change: impl FnOnce(&mut Settings)) -> Self {
        change(&mut self.settings);
        self
    }

    /// Makes it wait for [`play`](crate::DirectorHandle::play).
    #[must_use]
    pub fn paused(self) -> Self {
        self.with(|settings| settings.playing = false)
    }

    /// Makes it start at `time`, in the state that a scrub there gives.
    #[must_use]
    pub fn starting_at(self, time: Time) -> Self {
        self.with(|settings| settings.time = time)
    }

    /// Sets its speed, within ±1,000,000. A negative one plays backward.
    #[must_use]
    pub fn with_speed(self, speed: f64) -> Self {
        self.with(|settings| settings.speed = bounded_speed(speed))
    }

    /// Sets what it does at the end of its timeline.
    #[must_use]
    pub fn looping(self, looping: Looping) -> Self {
        self.with(|settings| settings.looping = looping)
    }

    /// Makes a loop end after so many laps. It plays at least one.
    #[must_use]
    pub fn with_laps(self, laps: u32) -> Self {
        self.with(|settings| settings.laps = Some(laps))
    }

    /// Sets what moves its playhead.
    #[must_use]
    pub fn with_clock(self, clock: DirectorClock) -> Self {
        self.with(|settings| settings.clock = clock)
    }

    /// Makes it refuse to start while another director writes something that it would.
    #[must_use]
    pub fn refusing_conflicts(self) -> Self {
        self.with(|settings| settings.refuses_conflicts = true)
    }

    /// Fills a slot of its timeline with `entity`.
    #[must_use]
    pub fn with_binding(self, slot: &str, entity: Entity) -> Self {
        self.with(|settings| settings.bindings.set(slot, Some(Binding::Entity(entity))))
    }

    /// The timeline that it begins with.
    pub fn timeline(&self) -> &Handle<Timeline> {
        &self.settings.timeline
    }

    pub(crate) fn read(json: Json<'_>, loader: &mut Loader<'_>) -> Result<Blueprint, Diagnostic> {
        let settings = json.object(|fields| {
            let format = DirectorFormat::from_fields(fields)?;
            let reference = fields.need("timeline").map_err(|fault| loader.as_required(fault))?;
            Ok(Settings {
                timeline: loader.require(reference)?,
                time: format.time,
                speed: format.speed,
                playing: format.playing,
                looping: format.looping,
                laps: format.laps,
                clock: format.clock,
                refuses_conflicts: format.refuses_conflicts,
                bindings: format.bindings,
                is_passing: false,
                is_authored: true,
            })
        })?;
        let place = loader.world().resource::<WrittenPlaces>().map(|_| DirectorPlace(json.place()));
        Ok(Blueprint::new(move |entity, _| {
            entity.add(Self { settings: settings.clone(), registration: None });
            if let Some(place) = &place {
                entity.add(place.clone());
            }
        }))
    }
}

/// A component that names the actions to run when its entity's director starts and ends.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, Record)]
#[record(lenient)]
#[serde(rename_all = "camelCase")]
pub struct OnSequence {
    /// Runs when the director starts. It is given no params.
    #[field(format::ACTION)]
    pub(crate) on_start: Option<Arc<str>>,
    /// Runs when it ends or is skipped. It is given no params.
    #[field(format::ACTION)]
    pub(crate) on_end: Option<Arc<str>>,
}

impl OnSequence {
    /// Runs the action of that name at each start.
    #[must_use]
    pub fn on_start(self, action: &str) -> Self {
        Self { on_start: Some(action.into()), ..self }
    }

    /// Runs the action of that name at each end, watched or skipped, but not on a cancel.
    #[must_use]
    pub fn on_end(self, action: &str) -> Self {
        Self { on_end: Some(action.into()), ..self }
    }

    pub(crate) fn actions(&self) -> impl Iterator<Item = &Arc<str>> {
        self.on_start.iter().chain(&self.on_end)
    }

    pub(crate) fn read(json: Json<'_>, loader: &mut Loader<'_>) -> Result<Blueprint, Diagnostic> {
        let mut note = |name: &Arc<str>, written: Json<'_>| {
            let world = loader.world();
            if let Some(places) = world.resource_mut::<WrittenPlaces>() {
                places.hooks.push((name.clone(), written.place()));
            }
            let id = world.action_id(name);
            if let Some(Err(why)) = world.action(id).map(|it| it.check(&serde_json::Value::Null)) {
                let fault = written.fault(format!("the action `{name}` needs params: {why}"));
                let help = "`onSequence` gives none; call it from a marker";
                written.report(fault.with_code("wrong-params").with_help(help));
            }
        };
        json.object(|fields| {
            let this = Self::from_fields(fields)?;
            this.on_start.iter().for_each(|name| note(name, fields.at("onStart")));
            this.on_end.iter().for_each(|name| note(name, fields.at("onEnd")));
            Ok(Blueprint::of(this))
        })
    }
}
