//! Putting the scene, for a moment, as a director has it at another time.
//!
//! A rehearsal has players and a property stack of its own, and writes only what places and poses
//! entities. It delivers nothing, and leaves the world as it found it.

use std::sync::Arc;

use cueline_engine::animation::ConstraintLayer;
use cueline_engine::properties::{Property, Value};
use cueline_engine::{Entity, Time, World};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::Sequencer;
use super::departed::ends_after;
use super::limits::{MAX_DEPTH, NESTED_MAX_INSTANCES};
use super::records::{DirectorRecord, is_muted};
use super::spans::claims_on;
use crate::binding::{Bindings, Cast, Driving};
use crate::compile::{Condition, Drives, Layer, Role, Samples, Span, Timeline};
use crate::director::Director;
use crate::playback::{Id, Life, Players, Side, Transport, Window};
use crate::stack::PropertyStack;

/// A rehearsal plays no more timelines than this, however they multiply.
const MAX_PARTS: usize = 10_000;

/// The spans that lead from the outermost timeline to one span.
type Route = SmallVec<[u32; 8]>;

/// By director and route. `None` while it is being found, or if its target is missing.
pub(super) type Findings = FxHashMap<(Entity, Route), Option<Arc<Samples>>>;

pub(crate) struct Rehearsal<'a> {
    timeline: Arc<Timeline>,
    entity: Entity,
    cast: Cast,
    /// The director as it is really playing, if it is.
    live: Option<(&'a Sequencer, Id)>,
    findings: Findings,
    /// Whether it spawns only the instances that are about to end, and writes all their properties.
    is_dressed: bool,
}

/// The timelines that have begun by one time.
pub(crate) struct Take<'a> {
    players: Players,
    /// By id.
    parts: Vec<Part<'a>>,
    /// The instances that were spawned for it.
    pub extras: Vec<Entity>,
}

struct Part<'a> {
    entity: Entity,
    cast: Cast,
    record: Option<&'a DirectorRecord>,
    /// The player of the same clip in the real director.
    real: Option<Id>,
    /// Its spans that write, with their targets.
    drives: Vec<(u32, Entity, Option<Arc<Samples>>)>,
}

impl Sequencer {
    /// Where things are at the start of a player's span.
    pub(super) fn take_samples(
        &mut self,
        world: &mut World,
        id: Id,
        span: u32,
    ) -> Option<Arc<Samples>> {
        let (root, findings) = (self.players[id].root, std::mem::take(&mut self.rehearsed));
        self.catch_up_others(world, id, span);
        let (timeline, state) = (self.players[root].timeline.clone(), &self.states[root]);
        let mut rehearsal = Rehearsal {
            live: Some((self, root)),
            findings,
            ..Rehearsal::new(timeline, state.entity, state.cast.clone())
        };
        let samples = rehearsal.samples(world, &self.players, id, span);
        self.rehearsed = rehearsal.findings;
        samples
    }

    /// A rehearsal of a live director, whose instances look as they do in play.
    pub(super) fn dress_rehearsal(&self, root: Id) -> Rehearsal<'_> {
        let (timeline, state) = (self.players[root].timeline.clone(), &self.states[root]);
        let plain = Rehearsal::new(timeline, state.entity, state.cast.clone());
        Rehearsal { live: Some((self, root)), is_dressed: true, ..plain }
    }

    /// Brings what a span reads to the present instant, where something else than its director moves it.
    fn catch_up_others(&mut self, world: &mut World, id: Id, span: u32) {
        let span = self.players[id].span(span);
        let names =
            span.sampled.iter().flatten().chain([&self.players[id].track(span.track).target]);
        let read =
            Vec::from_iter(names.filter_map(|name| self.states[id].resolve(world, name).ok()));
        let properties = rehearsed_properties(world);
        for entity in Vec::from_iter(read.into_iter().flat_map(|entity| world.lineage(entity))) {
            world.catch_up_animators(entity);
            properties
                .iter()
                .for_each(|it| self.properties.refresh(world, &self.players, (entity, it.id())));
            world.pose_skeleton(entity);
        }
    }
}

fn rehearsed_properties(world: &mut World) -> Vec<Property> {
    let layers = [ConstraintLayer::Attachments, ConstraintLayer::Joints, ConstraintLayer::Acting];
    let mut all = Vec::from_iter(layers.map(|layer| world.constraint_property(layer)));
    all.push(world.pose_property());
    let names = ["transform.position", "transform.rotation", "transform.scale"];
    all.extend(names.into_iter().filter_map(|name| world.property(name).ok()));
    all
}

/// The outermost time of a player's `time`. In a loop it is that of the first lap to play it, so
/// that it is the same in every lap.
fn first_time(players: &Players, id: Id, time: Time) -> Time {
    players.lineage(id).fold(time, |time, id| {
        let (time, duration) = (players[id].timeline.clamp(time), players[id].timeline.duration());
        let Some(window) = players[id].link.as_ref().map(|link| link.window) else { return time };
        let lap = window.first - window.first.wrapped(duration);
        let laps = [lap, lap + duration, lap - duration]
            .map(|lap| lap + time)
            .into_iter()
            .filter(|_| window.loops);
        window.parent_time(laps.into_iter().find(|&it| window.plays(it)).unwrap_or(time))
    })
}

impl<'a> Rehearsal<'a> {
    /// For a director that is not playing: the scene as it stands is the scene before it.
    pub fn new(timeline: Arc<Timeline>, entity: Entity, cast: Cast) -> Self {
        Self {
            timeline,
            entity,
            cast,
            live: None,
            findings: Findings::default(),
            is_dressed: false,
        }
    }

    /// What `read` makes of the scene at `time`.
    pub fn at<T>(
        &mut self,
        world: &mut World,
        time: Time,
        read: impl FnOnce(&mut World, &Take<'_>) -> T,
    ) -> T {
        self.before(world, time, &[], read)
    }

    fn samples(
        &mut self,
        world: &mut World,
        players: &Players,
        id: Id,
        index: u32,
    ) -> Option<Arc<Samples>> {
        let (key, span) = ((self.entity, players.route(id, index)), players[id].span(index));
        if let Some(known) = self.findings.get(&key) {
            return known.clone();
        }
        self.findings.insert(key.clone(), None);
        let target = &players[id].track(span.track).target;
        let samples =
            self.before(world, first_time(players, id, span.start), &key.1, |world, take| {
                let Part { entity, cast, .. } = &take.parts[take.holder(&key.1)?.0 as usize];
                let others = Vec::from_iter(
                    span.sampled
                        .iter()
                        .flatten()
                        .map(|name| cast.resolve(world, *entity, name).ok()),
                );
                let target = cast.resolve(world, *entity, target).ok()?;
                Some(Arc::new(Samples::take(world, target, &others)))
            });
        self.findings.insert(key, samples.clone());
        samples
    }

    /// As [`at`](Self::at), just before the span of `route` takes effect.
    fn before<T>(
        &mut self,
        world: &mut World,
        time: Time,
        route: &[u32],
        read: impl FnOnce(&mut World, &Take<'_>) -> T,
    ) -> T {
        let mut take = Take { players: Players::default(), parts: Vec::new(), extras: Vec::new() };
        let branches = self
            .live
            .map(|(it, root)| it.players.transports[root].branches.clone())
            .unwrap_or_default();
        let root = take.players.add_root(
            self.timeline.clone(),
            time,
            Transport { branches, ..Transport::default() },
        );
        take.players.set_life(root, Life::Live);
        let record = self.live.map(|(it, root)| &*it.directors[root]);
        let part = Part {
            entity: self.entity,
            cast: self.cast.clone(),
            record,
            real: self.live.map(|it| it.1),
            drives: Vec::new(),
        };
        self.play(world, &mut take, root, part, route);
        self.find_samples(world, &mut take, time, route);

        let properties = rehearsed_properties(world);
        let is_rehearsed =
            |property: &Property| properties.iter().any(|it| it.id() == property.id());
        let mut baselines = self.live.map_or_else(Vec::new, |(it, root)| {
            it.properties.baselines(
                world,
                it.players.family(root).into_iter().flat_map(|id| it.states[id].keys()),
            )
        });
        baselines.retain(|(_, property, _)| is_rehearsed(property));
        let mut kept = FxHashMap::default();
        let mut keep = |world: &mut World, entity, property: &Property| {
            kept.entry((entity, property.id()))
                .or_insert_with(|| (property.whole(), property.whole().get(world, entity)));
        };
        for (entity, property, baseline) in &baselines {
            keep(world, *entity, property);
            baseline.iter().for_each(|value| property.set(world, *entity, value));
        }
        let (mut stack, moved) = (PropertyStack::new(world), take.target_of(world, route));
        let holder = take.holder(route);
        for (id, part) in (0..).map(Id).zip(&take.parts) {
            let wanted = route.last().filter(|_| holder == Some(id));
            let player = &take.players[id];
            let reached = wanted.map_or(player.time, |&it| player.span(it).start.min(player.time));
            let has_all_samples =
                part.drives.iter().all(|it| it.2.is_some() || player.span(it.0).sampled.is_none());
            for (index, target, samples) in &part.drives {
                let mut drives = Drives::new(world, part.entity, &part.cast, *target);
                (drives.player, drives.samples) =
                    (Some((&take.players as _, id)), samples.as_deref());
                drives.settled_until = Some(reached).filter(|_| has_all_samples);
                let span = take.players[id].span(*index);
                for claim in claims_on((take.players[id].track(span.track), span), drives).claims {
                    // What is added over a placement would otherwise count twice.
                    let is_added = Some(claim.entity) == moved
                        && matches!(claim.layer, Layer::Property { additive: true, .. });
                    let is_taken = baselines.iter().any(|it| {
                        it.2.is_none() && it.0 == claim.entity && it.1.id() == claim.property.id()
                    });
                    let is_dressed = self.is_dressed
                        && !claim.property.is_global()
                        && world.lineage(claim.entity).any(|it| take.extras.contains(&it));
                    if (is_rehearsed(&claim.property) || is_dressed) && !is_added && !is_taken {
                        keep(world, claim.entity, &claim.property);
                        stack.add(world, &take.players, (id, *index), claim);
                    }
                }
            }
        }
        stack.flush(world, &take.players, |_, _| false);
        let settle = |world: &mut World| {
            kept.keys().for_each(|&(entity, _)| world.pose_skeleton(entity));
            world.solve_constraints();
        };
        settle(world);
        let answer = read(world, &take);

        for (&(entity, _), (property, value)) in &kept {
            property.set(world, entity, value.as_ref().unwrap_or(&Value::Unset));
        }
        take.extras.into_iter().for_each(|extra| world.despawn(extra));
        settle(world);
        answer
    }

    /// Adds a player's part, with those of the children that have begun.
    fn play(&self, world: &mut World, take: &mut Take<'a>, id: Id, part: Part<'a>, route: &[u32]) {
        let (timeline, time, is_live) =
            (take.players[id].timeline.clone(), take.players[id].time, take.players[id].is_live());
        let (entity, cast, record, real) = (part.entity, part.cast.clone(), part.record, part.real);
        take.parts.push(part);
        let is_on = |world: &World, span: &Span| {
            !is_muted(record, &timeline, span.track as usize)
                && Condition::allows(
                    &timeline.tracks[span.track as usize].condition,
                    world.variables(),
                )
        };
        let mut spans =
            Vec::from_iter((0..).zip(&timeline.spans).filter(|&(index, span)| match span.role {
                Role::Child(_) => span.start <= time || route.first() == Some(&index),
                Role::Spawn(_) => {
                    (span.start..span.end).contains(&time) && (is_live || span.end == Time::FOREVER)
                }
                Role::Drive => (span.start..span.end).contains(&time),
                Role::Effect => false,
            }));
        spans.sort_by_key(|(_, span)| {
            (!matches!(span.role, Role::Spawn(_)), matches!(span.role, Role::Drive))
        });
        for (index, span) in spans {
            let target =
                cast.resolve(world, entity, &timeline.tracks[span.track as usize].target).ok();
            let Some(target) = target.filter(|_| is_on(world, span)) else { continue };
            match (&span.role, self.live) {
                (Role::Drive, _) => take.parts[id.0 as usize].drives.push((index, target, None)),
                (Role::Spawn(spawn), Some((sequencer, _))) => {
                    let is_there = real.is_some_and(|it| {
                        sequencer.states[it]
                            .open
                            .iter()
                            .any(|it| it.span == index && it.instance.is_some())
                    });
                    let is_there = is_there
                        || self.is_dressed
                            && !ends_after(&take.players, id, span, take.players[Id(0)].time);
                    let prefab = spawn.prefab.as_ref().and_then(|it| world.assets().get(it));
                    if let Some(prefab) =
                        prefab.filter(|_| !is_there && take.extras.len() < NESTED_MAX_INSTANCES)
                    {
                        let extra = prefab.spawn(
                            world,
                            spawn.name.as_deref().unwrap_or(prefab.name()),
                            Some(target),
                        );
                        world.get_mut(extra).into_iter().for_each(|it| spawn.overrides.apply(it));
                        take.extras.push(extra);
                    }
                }
                (Role::Child(nest), _)
                    if take.parts.len() < MAX_PARTS
                        && take.players.lineage(id).count() <= MAX_DEPTH =>
                {
                    let own = self.director_on(world, target).filter(|_| nest.timeline.is_none());
                    let child = own
                        .as_ref()
                        .map(|it| it.0.clone())
                        .or_else(|| world.assets().get(nest.timeline.as_ref()?));
                    let is_cycle = |child: &Arc<Timeline>| {
                        take.players.lineage(id).any(|it| {
                            take.parts[it.0 as usize].entity == target
                                && Arc::ptr_eq(&take.players[it].timeline, child)
                        })
                    };
                    let Some(child) = child.filter(|it| !is_cycle(it)) else { continue };
                    let driving = Driving { entity, cast: &cast, clip: &nest.bindings };
                    let cast = Cast::assemble(
                        world,
                        target,
                        &child.slots,
                        own.as_ref().map(|it| &it.1),
                        Some(driving),
                    );
                    let (window, route) =
                        (Window::new(span, nest, child.duration()), route.strip_prefix(&[index]));
                    let child = take.players.add_child(id, index, window, child);
                    let is_within = is_live && time < window.end || route.is_some();
                    take.players.set_life(child, if is_within { Life::Live } else { Life::Ended });
                    take.players.place(child, Side::After);
                    let real =
                        self.live.zip(real).and_then(|((it, _), real)| it.child_at(real, index));
                    let part = Part {
                        entity: target,
                        cast,
                        record: own.and_then(|it| it.2),
                        real,
                        drives: Vec::new(),
                    };
                    self.play(world, take, child, part, route.unwrap_or_default());
                }
                _ => {}
            }
        }
    }

    fn director_on(
        &self,
        world: &World,
        entity: Entity,
    ) -> Option<(Arc<Timeline>, Bindings, Option<&'a DirectorRecord>)> {
        let Some((sequencer, _)) = self.live else {
            let settings = &world.get::<Director>(entity)?.settings;
            return Some((
                world.assets().get(&settings.timeline)?,
                settings.bindings.clone(),
                None,
            ));
        };
        let id = *sequencer.by_entity.get(&entity)?;
        let record = &*sequencer.directors[id];
        Some((sequencer.players[id].timeline.clone(), record.bindings.clone(), Some(record)))
    }

    /// Leaves out the spans that come after that of `route`, and gives the others their samples.
    fn find_samples(&mut self, world: &mut World, take: &mut Take<'a>, time: Time, route: &[u32]) {
        let (wanted, players) = (take.holder(route).zip(route.last().copied()), &take.players);
        let mut sampled = Vec::new();
        for (id, part) in (0..).map(Id).zip(&mut take.parts) {
            part.drives.retain(|&(index, ..)| {
                let span = players[id].span(index);
                match wanted.map(|(holder, last)| (holder == id, players[holder].span(last), last))
                {
                    Some((true, wanted, last)) if span.track == wanted.track => {
                        (span.start, index) < (wanted.start, last)
                    }
                    _ if span.sampled.is_none() => true,
                    Some((true, wanted, _)) => span.start < wanted.start,
                    Some(_) => first_time(players, id, span.start) < time,
                    None => true,
                }
            });
            let own = part
                .drives
                .iter()
                .enumerate()
                .filter(|(_, it)| players[id].span(it.0).sampled.is_some());
            sampled.extend(
                own.map(|(at, it)| (first_time(players, id, players[id].span(it.0).start), id, at)),
            );
        }
        // Earliest first, each finds those before it known, so that the search does not go deep.
        sampled.sort_unstable_by_key(|&(time, id, at)| (time, id.0, at));
        for (_, id, at) in sampled {
            let part = &mut take.parts[id.0 as usize];
            let (index, state) = (
                part.drives[at].0,
                self.live.zip(part.real).map(|((it, _), real)| &it.states[real]),
            );
            let recorded = state.and_then(|it| it.open[it.find_open(index).ok()?].samples.clone());
            part.drives[at].2 = recorded.or_else(|| self.samples(world, players, id, index));
        }
    }
}

impl Take<'_> {
    /// The player that has the last span of a route.
    fn holder(&self, route: &[u32]) -> Option<Id> {
        route
            .split_last()?
            .1
            .iter()
            .try_fold(Id(0), |id, span| self.players[id].children.get(span).copied())
    }

    fn target_of(&self, world: &mut World, route: &[u32]) -> Option<Entity> {
        let id = self.holder(route)?;
        let (player, Part { entity, cast, .. }) = (&self.players[id], &self.parts[id.0 as usize]);
        cast.resolve(world, *entity, &player.track(player.span(*route.last()?).track).target).ok()
    }

    /// The samples of an item of a timeline that is playing on `entity`.
    pub fn samples(
        &self,
        (entity, timeline): (Entity, &Arc<Timeline>),
        track: u32,
        item: usize,
    ) -> Option<&Samples> {
        let parts = self.parts.iter().zip((0..).map(Id));
        let (part, id) = parts
            .filter(|(it, id)| {
                it.entity == entity && Arc::ptr_eq(&self.players[*id].timeline, timeline)
            })
            .last()?;
        let is_meant = |span: &Span| (span.track, span.item as usize) == (track, item);
        part.drives.iter().find(|it| is_meant(self.players[id].span(it.0)))?.2.as_deref()
    }
}
