//! Commanding directors through Bevy's `Commands`.

use std::sync::{Arc, OnceLock};

use bevy_app::App;
use bevy_ecs::entity::EntityHashSet;
use bevy_ecs::prelude::*;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::engine::serde_json::Value;
use crate::host::{Cueline, both};
use crate::timeline::{self, DirectorHandle, Position, Sequencing, WaitOutcome};
use crate::{Director, Save, camera, director, engine, mirror, save};

/// What [`CuelinePlugin`](crate::CuelinePlugin) adds to [`Commands`].
///
/// A command is obeyed as the next step begins or, if an observer of a marker gives it, at that
/// marker's instant.
pub trait CuelineCommands {
    /// The director on `entity`. Commands to one that is still loading are kept until it starts.
    fn director(&mut self, entity: Entity) -> DirectorCommands<'_>;

    /// Does anything else with the mirror, such as setting a variable or the language.
    fn cueline(&mut self, change: impl FnOnce(&mut engine::World) + Send + Sync + 'static);

    /// Goes back to a save. Cutscenes stand still until its files have loaded, and then
    /// [`Restored`](crate::Restored) is triggered.
    fn restore_cutscenes(&mut self, save: Save);
}

impl CuelineCommands for Commands<'_, '_> {
    fn director(&mut self, entity: Entity) -> DirectorCommands<'_> {
        DirectorCommands(self.entity(entity))
    }

    fn cueline(&mut self, change: impl FnOnce(&mut engine::World) + Send + Sync + 'static) {
        self.queue(enqueue(None, change));
    }

    fn restore_cutscenes(&mut self, save: Save) {
        self.queue(|bevy: &mut World| save::begin_restoring(bevy, save));
    }
}

type Change = Box<dyn FnOnce(&mut engine::World) + Send + Sync>;

/// Each command that has not been given, with the director that it is for.
#[derive(Resource, Default)]
struct Queue {
    waiting: Vec<(Option<Entity>, Change)>,
    /// What was queued for a director before it was removed or replaced.
    last: Vec<(Option<Entity>, Change)>,
}

/// The resource that keeps the mirror from learning of a removal while last commands are obeyed.
#[derive(Resource)]
pub(crate) struct Parting;

pub(crate) fn plugin(app: &mut App) {
    app.init_resource::<Queue>().add_observer(|it: On<Discard<Director>>, queue: ResMut<Queue>| {
        let (Queue { waiting, last }, own) = (queue.into_inner(), Some(it.entity));
        if let Some(end) = waiting.iter().rposition(|(to, _)| *to == own) {
            last.extend(waiting.extract_if(..=end, |(to, _)| to.is_none() || *to == own));
        }
    });
}

fn enqueue(
    director: Option<Entity>,
    change: impl FnOnce(&mut engine::World) + Send + Sync + 'static,
) -> impl FnOnce(&mut World) {
    move |bevy| {
        bevy.resource_mut::<Queue>().waiting.push((director, Box::new(change)));
        bevy.resource_mut::<Cueline>().has_news = true;
    }
}

pub(crate) fn give(engine: &mut engine::World) {
    let due = both(engine, |_, bevy| {
        let loading = EntityHashSet::from_iter(director::loading(bevy));
        let Queue { waiting, last } = bevy.resource_mut::<Queue>().into_inner();
        waiting.splice(..0, last.drain(..));
        Vec::from_iter(waiting.extract_if(.., |(to, _)| to.is_none_or(|it| !loading.contains(&it))))
    });
    due.into_iter().flatten().for_each(|(_, change)| change(engine));
}

/// Lets a director that was skipped and then despawned deliver its lasting markers.
pub(crate) fn give_last(engine: &mut engine::World) {
    let last = both(engine, |_, bevy| std::mem::take(&mut bevy.resource_mut::<Queue>().last));
    let Some(last) = last.filter(|it| !it.is_empty()) else { return };
    both(engine, |_, bevy| {
        camera::give_back(bevy);
        bevy.insert_resource(Parting);
    });
    last.into_iter().for_each(|(_, change)| change(engine));
    engine.settle_directors();
    both(engine, |engine, bevy| {
        bevy.remove_resource::<Parting>();
        mirror::write(engine, bevy);
    });
}

/// Commands one director, as a [`DirectorHandle`] does.
pub struct DirectorCommands<'a>(EntityCommands<'a>);

impl DirectorCommands<'_> {
    /// Gives any command. Nothing happens if the entity has no director.
    pub fn with(
        &mut self,
        command: impl FnOnce(&mut DirectorHandle<'_>) + Send + Sync + 'static,
    ) -> &mut Self {
        self.queue(|engine, twin| {
            twin.and_then(|twin| engine.director(twin)).iter_mut().next().map(command);
        })
    }

    fn queue(
        &mut self,
        change: impl FnOnce(&mut engine::World, Option<engine::Entity>) + Send + Sync + 'static,
    ) -> &mut Self {
        let entity = self.0.id();
        let change = move |engine: &mut engine::World| change(engine, mirror::twin(engine, entity));
        self.0.commands_mut().queue(enqueue(Some(entity), change));
        self
    }

    /// Lets it move.
    pub fn play(&mut self) -> &mut Self {
        self.with(|it| _ = it.play())
    }

    /// Stops its playhead where it is.
    pub fn pause(&mut self) -> &mut Self {
        self.with(|it| _ = it.pause())
    }

    /// Cancels it, giving back all that it held.
    pub fn stop(&mut self) -> &mut Self {
        self.with(|it| _ = it.stop())
    }

    /// Cancels it, and plays from 0.
    pub fn restart(&mut self) -> &mut Self {
        self.with(|it| _ = it.restart())
    }

    /// Runs to the end or to the next choice at once, delivering lasting markers.
    pub fn skip(&mut self) -> &mut Self {
        self.with(|it| _ = it.skip())
    }

    /// Moves to a time or a label, delivering the lasting markers on the way.
    pub fn seek(&mut self, to: impl Into<Position>) -> &mut Self {
        let to = to.into();
        self.with(|it| _ = it.seek(to))
    }

    /// Shows the state at a time or a label, with no markers.
    pub fn scrub(&mut self, to: impl Into<Position>) -> &mut Self {
        let to = to.into();
        self.with(|it| _ = it.scrub(to))
    }

    /// Lets go of the hold that it waits at, and sets that hold's variable to `value`.
    pub fn release(&mut self, value: Option<Value>) -> &mut Self {
        self.with(|it| _ = it.release(None, value))
    }

    /// Takes one of the options of its hold. Nothing happens if there is none at `index`.
    pub fn choose(&mut self, index: usize) -> &mut Self {
        self.with(move |it| {
            if let Some(option) = it.status().and_then(|it| it.options.into_iter().nth(index)) {
                it.release(None, Some(option.value));
            }
        })
    }

    /// Sets its speed.
    pub fn set_speed(&mut self, speed: f64) -> &mut Self {
        self.with(move |it| _ = it.set_speed(speed))
    }

    /// Fills a slot with an entity, or empties it.
    pub fn bind(&mut self, slot: impl Into<String>, entity: Option<Entity>) -> &mut Self {
        let slot = slot.into();
        self.queue(move |engine, twin| {
            let adopt = |engine: &mut _, bevy: &mut _| mirror::adopt_tree(engine, bevy, entity?);
            let bound = both(engine, adopt).flatten();
            if let Some(mut director) = twin.and_then(|twin| engine.director(twin)) {
                director.bind(&slot, bound);
            }
        })
    }

    /// Waits for it to finish, with whatever `next` leads to.
    pub fn wait_for_end(&mut self) -> Wait {
        self.wait(|it| it.wait_for_end())
    }

    /// Waits for the next marker that has this `action` or `id`.
    pub fn wait_for_marker(&mut self, name: impl Into<String>) -> Wait {
        let name = name.into();
        self.wait(move |it| it.wait_for_marker(&name))
    }

    fn wait(
        &mut self,
        begin: impl FnOnce(&mut DirectorHandle<'_>) -> timeline::Wait + Send + Sync + 'static,
    ) -> Wait {
        let wait = Wait(Arc::default());
        let begun = wait.0.clone();
        self.queue(move |engine, twin| {
            begun.get_or_init(|| twin.and_then(|it| engine.director(it)).as_mut().map(begin));
        });
        wait
    }
}

/// A wait for a marker or an end, to keep in a component, a resource or a save, and to poll.
#[derive(Clone, Debug)]
#[must_use = "a wait does nothing unless it is polled"]
pub struct Wait(Arc<OnceLock<Option<timeline::Wait>>>);

impl Wait {
    /// Its outcome, which stays the same once there is one. With no director it is cancelled.
    pub fn poll(&self, cueline: &Cueline) -> Option<WaitOutcome> {
        self.0.get()?.map_or(Some(WaitOutcome::Cancelled), |it| it.poll(&cueline.world()))
    }
}

impl Serialize for Wait {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        self.0.get().copied().flatten().serialize(to)
    }
}

impl<'de> Deserialize<'de> for Wait {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        Option::deserialize(from).map(|wait| Self(Arc::new(OnceLock::from(wait))))
    }
}
