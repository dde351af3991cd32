//! The sequencer's place in a world: its systems, and how they hand over to the game's code.

use std::ops::Range;
use std::sync::Arc;

use cueline_engine::properties::Property;
use cueline_engine::{App, Diagnostic, Entity, Stage, Time, World};
use tracing::debug_span;

use super::instances::Instance;
use super::profiling::source_of;
use super::task::Goal;
use super::wrappers::Wrappers;
use super::{Sequencer, Work};
use crate::compile::Timeline;
use crate::director::{Command, Status};
use crate::events::{Counters, Outcomes, Pending, Subscribers, Wait};
use crate::playback::Mode;

/// The resource that holds the sequencer.
#[derive(Default)]
struct SequencerResource {
    /// Taken out while it works, and put back for as long as the game's code runs.
    sequencer: Option<Box<Sequencer>>,
    is_working: bool,
    commands: Vec<(Entity, Command)>,
    subscribers: Subscribers,
}

pub(crate) fn install(app: &mut App, wrappers: &'static dyn Wrappers) {
    let world = app.world_mut();
    resource(world).sequencer = Some(Box::new(Sequencer::new(world, wrappers)));
    world.save_component::<Instance>("@instance");
    world.save_resource::<Outcomes>("@waits");
    app.add_system(Stage::Events, play);
    // After the engine's own animators, so that a timeline has the last word on what both write.
    app.add_system(Stage::Animation, sample);
    app.add_system(Stage::Transforms, present);
}

fn play(world: &mut World) {
    world.correct_audio_clock(|world| run(world, true));
    run(world, true);
}

#[inline(always)]
fn resource(world: &mut World) -> &mut SequencerResource {
    world.resource_or_default()
}

/// Does all that there is to do at the present instant and, in a step, up to that step's end.
pub(crate) fn run(world: &mut World, is_step: bool) {
    let idle = Some(resource(world)).filter(|resource| !resource.is_working);
    let Some(mut sequencer) = idle.and_then(SequencerResource::take_sequencer) else { return };
    resource(world).is_working = true;
    sequencer.outbox.note_subscribers(subscribers(world));
    if is_step {
        sequencer.changes.look_again();
        sequencer.review_holds();
        sequencer.queue.begin_step(world.clock().step_end());
    }
    let mut lone = Pending::blank_marker();
    while let Some(work) = sequencer.work(world) {
        let popped;
        let pending = match work {
            Work::Deliver => {
                popped = sequencer.outbox.pop();
                popped.as_ref()
            }
            Work::Play(root, instant) => {
                let passed = sequencer.pass_lone_marker(world, root, instant, &mut lone);
                if passed.is_none() {
                    sequencer.players.transports[root].setting_off = false;
                    sequencer.begin_move(root, Goal::Instant(instant), Mode::default());
                }
                passed.and(Some(&lone))
            }
        };
        let Some(pending) = pending else { continue };
        let Some(returned) = deliver(sequencer, world, pending) else { return };
        sequencer = returned;
    }
    sequencer.outbox.note_delivery(None);
    if !is_step {
        world.solve_constraints();
        sequencer.present(world);
    }
    let (resource, wrappers) = (resource(world), sequencer.wrappers);
    (resource.sequencer, resource.is_working) = (Some(sequencer), false);
    wrappers.settle(world);
}

/// Puts the sequencer back in the world for as long as the game's code runs.
#[inline(always)]
fn deliver(
    mut sequencer: Box<Sequencer>,
    world: &mut World,
    pending: &Pending,
) -> Option<Box<Sequencer>> {
    sequencer.outbox.note_delivery(Some(pending));
    let is_at_scene_start = sequencer.is_at_scene_start(pending.root.0);
    world.resource_mut::<SequencerResource>()?.sequencer = Some(sequencer);
    let outcome = match is_at_scene_start {
        true => deliver_at_scene_start(world, pending),
        false => pending.deliver(world, subscribers),
    };
    let mut sequencer = world.resource_mut().and_then(SequencerResource::take_sequencer)?;
    if let Err(why) = outcome {
        let (root, order) = pending.root;
        match sequencer.exists(root, order) {
            true => sequencer.warn(world, root, "action-failed", Diagnostic::warning(why)),
            false => world.diagnostics_mut().report(Diagnostic::warning(why)),
        }
    }
    Some(sequencer)
}

#[cold]
fn deliver_at_scene_start(world: &mut World, pending: &Pending) -> Result<(), String> {
    world.keeping_old_set(|world| pending.deliver(world, subscribers))
}

impl SequencerResource {
    #[inline]
    fn take_sequencer(&mut self) -> Option<Box<Sequencer>> {
        let mut sequencer = self.sequencer.take()?;
        if !self.commands.is_empty() {
            sequencer.inbox.append(&mut self.commands);
        }
        sequencer.outbox.note_subscribers(&self.subscribers);
        Some(sequencer)
    }
}

pub(crate) fn sample(world: &mut World) {
    // Directors on the clock of a clip that plays backward are put where it has come to.
    if let Some(sequencer) = &mut resource(world).sequencer
        && !sequencer.reversing.is_empty()
    {
        sequencer.unfollowed.append(&mut sequencer.reversing);
        run(world, false);
    }
    sequencer(world).map(|it| it.wrappers).inspect(|wrappers| wrappers.settle(world));
    let Some(mut sequencer) = resource(world).sequencer.take() else { return };
    let Sequencer { cache, properties, players, states, counters, .. } = &mut *sequencer;
    let times = debug_span!("playheads").in_scope(|| cache.read(players, world.clock().now()));
    let source = |world: &World, owner| source_of(world, players, states, owner);
    counters.samples += properties.sample(world, players, times, &source) as u64;
    resource(world).sequencer = Some(sequencer);
}

pub(crate) fn present(world: &mut World) {
    let Some(sequencer) = resource(world).sequencer.take() else { return };
    sequencer.present(world);
    resource(world).sequencer = Some(sequencer);
}

pub(crate) fn give(world: &mut World, entity: Entity, command: Command) {
    resource(world).commands.push((entity, command));
    // A track's hook runs while the sequencer is out, and it looks for commands only on a change.
    world.ecs_mut();
    run(world, false);
}

impl Sequencer {
    pub(super) fn take_commands(&mut self, world: &mut World) {
        self.inbox.append(&mut resource(world).commands);
    }
}

pub(crate) fn status(world: &World, entity: Entity) -> Option<Status> {
    sequencer(world)?.status(world, entity)
}

/// How long it is until some director that runs by its own clock has something to do.
pub(crate) fn until_next_event(world: &World) -> Option<Time> {
    let sequencer = sequencer(world)?;
    let due = sequencer.by_entity.values().filter(|&&root| sequencer.queue.has_due(root));
    due.filter_map(|&root| sequencer.until_next_event(world, root)).min()
}

/// A wait on this director, for this marker or its end, that has no outcome yet.
pub(crate) fn open_wait(world: &mut World, director: Entity, marker: Option<&str>) -> Option<Wait> {
    come_to_rest(world).ok()?;
    let sequencer = sequencer(world)?;
    let waits = sequencer.waits.on(*sequencer.by_entity.get(&director)?);
    waits.iter().find(|it| it.1.as_deref() == marker).map(|it| it.0)
}

/// The directors that wait at a hold, oldest first.
pub(crate) fn held_directors(world: &World) -> Vec<Entity> {
    sequencer(world).into_iter().flat_map(Sequencer::held_directors).collect()
}

pub(crate) fn subscribers(world: &mut World) -> &mut Subscribers {
    let scene = world.scenes_replaced();
    let subscribers = &mut resource(world).subscribers;
    subscribers.keep_to(scene);
    subscribers
}

pub(crate) fn sequencer(world: &World) -> Option<&Sequencer> {
    world.resource::<SequencerResource>()?.sequencer.as_deref()
}

pub(crate) fn counters(world: &World) -> Counters {
    sequencer(world).map(Sequencer::counters).unwrap_or_default()
}

/// The director that an action aimed at `target` means: one played from code stands for its owner.
pub(crate) fn director_meant_by(world: &World, target: Entity) -> Entity {
    let own = sequencer(world).and_then(|it| {
        let (root, _) = it.outbox.delivered().filter(|&(root, order)| it.exists(root, order))?;
        (it.states[root].entity == target).then(|| it.directors[root].carrier)
    });
    own.unwrap_or(target)
}

/// Each property that a director and those it drives write, and whether that is to be given back.
pub(crate) fn written_by(world: &World, director: Entity) -> Vec<(Entity, Property, bool)> {
    let written =
        |it: &Sequencer| Some(it.properties.written_by(&it.players, *it.by_entity.get(&director)?));
    sequencer(world).and_then(written).unwrap_or_default()
}

/// Whether a variable may change what a director does.
pub(crate) fn reads_variables(world: &World, director: Entity) -> bool {
    let root = sequencer(world).and_then(|it| Some((it, *it.by_entity.get(&director)?)));
    root.is_some_and(|(it, root)| {
        let (found, timeline) = (&it.directors[root].dependencies, &it.players[root].timeline);
        found.reads_variables
            || found.has_nested_holds
            || !(timeline.flow.is_empty() && timeline.next.is_empty())
    })
}

/// The parts of its timeline that a director's jumps have passed over.
pub(crate) fn left_out(world: &World, director: Entity) -> Vec<Range<Time>> {
    let root = sequencer(world).and_then(|it| Some((it, *it.by_entity.get(&director)?)));
    let branches = root.into_iter().flat_map(|(it, root)| &it.players.transports[root].branches);
    branches.filter(|it| !it.overshoots).map(|it| it.over.clone()).collect()
}

/// How long a timeline takes to play up to each of its times, on `entity` if there is a scene.
#[doc(hidden)]
pub fn played_time(
    world: &mut World,
    timeline: &Arc<Timeline>,
    entity: Option<Entity>,
) -> impl Fn(Time) -> Time + use<> {
    let sequencer = resource(world).sequencer.take();
    let map = sequencer.as_ref().map_or_else(
        || timeline.time_map(),
        |it| {
            let director = entity.and_then(|entity| it.by_entity.get(&entity).copied());
            it.survey(world, timeline, entity, director).0
        },
    );
    resource(world).sequencer = sequencer;
    move |time| map.played(Time::ZERO..time)
}

pub(crate) fn check_is_idle(world: &mut World) -> Result<(), String> {
    let why = "an action is running; do this after the step, or save with `request_snapshot`";
    if resource(world).is_working { Err(why.to_owned()) } else { Ok(()) }
}

/// Lets the sequencer finish all that it has under way.
pub(crate) fn come_to_rest(world: &mut World) -> Result<(), String> {
    check_is_idle(world).map(|()| run(world, false))
}

/// Replaces the sequencer with a new one, which `rebuild` is given.
pub(crate) fn replace_sequencer(
    world: &mut World,
    rebuild: impl FnOnce(&mut World, Sequencer) -> Sequencer,
) {
    let Some(old) = resource(world).sequencer.take() else { return };
    let mut new = Sequencer::new(world, old.wrappers);
    // The tree has just been restored, but it is the one that the new players will know.
    new.changes.recycle(Vec::new());
    new.active.succeed(&old.active, world);
    let new = Sequencer { counters: old.counters(), ..rebuild(world, new) };
    let resource = resource(world);
    (resource.sequencer, resource.commands) = (Some(Box::new(new)), Vec::new());
}
