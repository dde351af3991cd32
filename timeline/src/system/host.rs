//! The sequencer's place in a world: its systems, and the game's way in.

use cueline_engine::{App, Diagnostic, Entity, Stage, World};
use serde_json::Value;

use super::commands::Command;
use super::director::{Director, OnSequence};
use super::handle::{DirectorHandle, Status};
use super::sequencer::Sequencer;
use super::sinks::{Notice, Pending, Topic};
use crate::tracks::{Track, TrackKinds};

type Subscriber = Box<dyn FnMut(&mut World, &Notice) + Send>;

/// The resource that holds the sequencer.
#[derive(Default)]
struct Host {
    /// Taken out while it works, and put back for as long as the game's code runs.
    sequencer: Option<Box<Sequencer>>,
    is_working: bool,
    commands: Vec<(Entity, Command)>,
    /// By topic.
    subscribers: [Vec<Subscriber>; 3],
}

/// Adds the sequencer to an app: its systems, its components and its built-in actions.
/// A second call does nothing.
pub fn install(app: &mut App) {
    let world = app.world_mut();
    if world.resource::<Host>().is_some_and(|host| host.sequencer.is_some()) {
        return;
    }
    let sequencer = Box::new(Sequencer::new(world));
    world.resource_or_default::<Host>().sequencer = Some(sequencer);
    world.add_component_reader::<Director>("director", Director::read);
    world.add_component_reader::<OnSequence>("onSequence", OnSequence::read);
    super::actions::install(world);
    app.add_system(Stage::Timeline, |world| run(world, true));
    // After the engine's own animators, so that a timeline has the last word on what both write.
    app.add_system(Stage::Animation, sample);
}

#[inline(always)]
fn host(world: &mut World) -> &mut Host {
    world.resource_or_default()
}

/// Does all that there is to do at the present instant and, in a step, up to that step's end.
fn run(world: &mut World, is_step: bool) {
    let Some(mut sequencer) =
        Some(host(world)).filter(|host| !host.is_working).and_then(Host::take_sequencer)
    else {
        return;
    };
    host(world).is_working = true;
    if is_step {
        sequencer.changes.look_again();
        sequencer.agenda.begin_step(world.clock().step_end());
    }
    while let Some(pending) = sequencer.work(world) {
        host(world).sequencer = Some(sequencer);
        let outcome = deliver(world, &pending);
        let Some(returned) = host(world).take_sequencer() else { return };
        sequencer = returned;
        sequencer.sinks.has_run_game_code = true;
        if let Err(why) = outcome {
            let (root, order) = pending.root;
            match sequencer.exists(root, order) {
                true => sequencer.warn(world, root, "action-failed", Diagnostic::warning(why)),
                false => world.diagnostics_mut().report(Diagnostic::warning(why)),
            }
        }
    }
    sequencer.sinks.has_run_game_code = false;
    let host = host(world);
    (host.sequencer, host.is_working) = (Some(sequencer), false);
}

impl Host {
    #[inline]
    fn take_sequencer(&mut self) -> Option<Box<Sequencer>> {
        let mut sequencer = self.sequencer.take()?;
        if !self.commands.is_empty() {
            sequencer.inbox.append(&mut self.commands);
        }
        sequencer.sinks.is_subscribed =
            self.subscribers.each_ref().map(|subscribers| !subscribers.is_empty());
        Some(sequencer)
    }
}

#[inline(always)]
fn deliver(world: &mut World, pending: &Pending) -> Result<(), String> {
    if let Some(notice) = &pending.notice {
        let topic = pending.topic as usize;
        let mut subscribers = std::mem::take(&mut host(world).subscribers[topic]);
        subscribers.iter_mut().for_each(|subscriber| subscriber(world, notice));
        let added_meanwhile = std::mem::replace(&mut host(world).subscribers[topic], subscribers);
        host(world).subscribers[topic].extend(added_meanwhile);
    }
    let params =
        pending.event.as_ref().and_then(|event| event.get("params")).unwrap_or(&Value::Null);
    pending
        .action
        .map_or(Ok(()), |action| world.run_action(action, pending.director, pending.target, params))
}

fn sample(world: &mut World) {
    let Some(mut sequencer) = host(world).sequencer.take() else { return };
    let Sequencer { gauges, ledger, players, .. } = &mut *sequencer;
    ledger.sample(world, gauges.read(players, world.clock().now()));
    host(world).sequencer = Some(sequencer);
}

pub(super) fn give(world: &mut World, entity: Entity, command: Command) {
    host(world).commands.push((entity, command));
    // A track's hook runs while the sequencer is out, and it looks for commands only on a change.
    world.ecs_mut();
    run(world, false);
}

pub(super) fn take_commands(world: &mut World, inbox: &mut Vec<(Entity, Command)>) {
    inbox.append(&mut host(world).commands);
}

pub(super) fn status(world: &World, entity: Entity) -> Option<Status> {
    world.resource::<Host>()?.sequencer.as_ref()?.status(world, entity)
}

/// The earliest instant at which a director that runs by its own clock has something to do.
pub(crate) fn next_event(world: &World) -> Option<cueline_engine::Time> {
    let sequencer = world.resource::<Host>()?.sequencer.as_ref()?;
    let due = sequencer.by_entity.values().filter(|&&root| sequencer.agenda.has_due(root));
    let transports = due.map(|&root| &sequencer.players.transports[root]);
    transports.map(|transport| transport.arrival(transport.horizon).0).min()
}

/// What the sequencer adds to a [`World`], once it has been [installed](install).
pub trait Sequencing: sealed::Sealed {
    /// The director on `entity`, to command; `None` if it has none.
    fn director(&mut self, entity: Entity) -> Option<DirectorHandle<'_>>;

    /// Where the director on `entity` stood when the sequencer last looked at the world.
    fn director_status(&self, entity: Entity) -> Option<Status>;

    /// Makes the directors agree at once with what has changed in the world since the last step,
    /// as they would on the next one: a despawned director cancels, say.
    fn settle_directors(&mut self);

    /// Calls `subscriber` whenever a timeline starts, nested or not, before its `onStart` action.
    fn on_sequence_start(&mut self, subscriber: impl FnMut(&mut World, &Notice) + Send + 'static);

    /// Calls `subscriber` for every marker, before the marker's action.
    fn on_marker(&mut self, subscriber: impl FnMut(&mut World, &Notice) + Send + 'static);

    /// Calls `subscriber` whenever a timeline ends, watched or skipped, before its `onEnd` action.
    fn on_sequence_end(&mut self, subscriber: impl FnMut(&mut World, &Notice) + Send + 'static);

    /// Makes `T` the kind of track whose `type` is `name`, for timelines loaded from now on.
    fn add_track_kind<T: Track>(&mut self, name: &'static str);
}

mod sealed {
    pub trait Sealed {}
    impl Sealed for cueline_engine::World {}
}

impl Sequencing for World {
    fn director(&mut self, entity: Entity) -> Option<DirectorHandle<'_>> {
        self.settle_directors();
        self.ecs().satisfies::<&Director>(entity).then_some(DirectorHandle { world: self, entity })
    }

    fn director_status(&self, entity: Entity) -> Option<Status> {
        status(self, entity)
    }

    fn settle_directors(&mut self) {
        run(self, false);
    }

    fn on_sequence_start(&mut self, subscriber: impl FnMut(&mut World, &Notice) + Send + 'static) {
        host(self).subscribers[Topic::Start as usize].push(Box::new(subscriber));
    }

    fn on_marker(&mut self, subscriber: impl FnMut(&mut World, &Notice) + Send + 'static) {
        host(self).subscribers[Topic::Marker as usize].push(Box::new(subscriber));
    }

    fn on_sequence_end(&mut self, subscriber: impl FnMut(&mut World, &Notice) + Send + 'static) {
        host(self).subscribers[Topic::End as usize].push(Box::new(subscriber));
    }

    fn add_track_kind<T: Track>(&mut self, name: &'static str) {
        self.resource_or_default::<TrackKinds>().add::<T>(name);
    }
}
