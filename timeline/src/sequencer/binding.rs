//! Finding a player's cast and targets, at its start and whenever the scene changes under it.

use cueline_engine::journal::Signature;
use cueline_engine::{Diagnostic, Entity, World};

use super::Sequencer;
use super::records::{JournalState, Open, PlayerState, TrackState, is_muted};
use super::task::{Outcome, Scope};
use crate::binding::{Bindings, Cast, Driving, Lost};
use crate::compile::{Condition, Role, Timeline};
use crate::playback::Id;

impl PlayerState {
    /// Sets the author of its journal entries from its entity's path, unless that is despawned.
    pub fn sign(&mut self, world: &mut World, timeline: &Timeline) {
        let path = world.path(self.entity).into();
        let names = [("director", path), ("timeline", timeline.name.clone())];
        let is_outdated =
            |old: &Signature| old.names() != names && world.ecs().contains(self.entity);
        if self.author.as_ref().is_none_or(is_outdated) {
            self.author = Some(world.journal_mut().signature(names.into()));
        }
    }

    /// Its author, with the path of a track's target. Tracks that have one target share it.
    pub fn track_author(&mut self, world: &mut World, track: usize) -> Option<Signature> {
        if self.tracks[track].author.is_none() {
            let (own, target) = (self.author.as_ref()?, self.tracks[track].target);
            let mut alike =
                self.tracks.iter().take(track).rev().take(8).filter(|it| it.target == target);
            self.tracks[track].author = alike.find_map(|it| it.author.clone()).or_else(|| {
                let target = target.filter(|&target| world.ecs().contains(target));
                let path = target.map(|it| world.path(it).into()).or(own.text("director").cloned());
                let names = own.names().iter().cloned().chain(path.map(|it| ("target", it)));
                Some(world.journal_mut().signature(names.collect()))
            });
        }
        self.tracks[track].author.clone()
    }

    /// A span may end because its target has gone, and by then that has no path.
    pub fn sign_track_early(&mut self, world: &mut World, timeline: &Timeline, track: usize) {
        if timeline.tracks[track].journals_ends {
            self.track_author(world, track);
        }
    }
}

impl Sequencer {
    pub fn add_state(&mut self, world: &mut World, id: Id, entity: Entity, director: Option<Id>) {
        let mut state = PlayerState {
            entity,
            director,
            author: None,
            tracks: Default::default(),
            open: Default::default(),
            turns: Default::default(),
            is_told: false,
            cast: Cast::default(),
            spent: Default::default(),
        };
        state.sign(world, &self.players[id].timeline);
        self.states.insert(id, state);
    }

    /// The bindings of the director whose timeline a player plays, if it is a director's.
    pub(super) fn own_bindings(&self, id: Id) -> Option<&Bindings> {
        self.states[id].director.map(|director| &self.directors[director].bindings)
    }

    /// Finds a player's cast and targets, and which of its tracks are on.
    pub(super) fn bind(&mut self, world: &mut World, id: Id) {
        self.recast(world, id);
        let count = self.players[id].timeline.tracks.len();
        self.states[id].tracks = smallvec::smallvec![TrackState::default(); count];
        for track in 0..count {
            self.states[id].tracks[track].is_on = self.should_be_on(world, id, track);
            self.retarget(world, id, track as u32);
        }
        self.note_lingering(id);
        if self.players[id].root == id {
            self.remap_time(world, id);
        }
    }

    pub(super) fn recast(&mut self, world: &mut World, id: Id) {
        let (player, state) = (&self.players[id], &self.states[id]);
        let driver = player.link.as_ref().and_then(|link| {
            match &self.players[link.parent].span(link.span).role {
                Role::Child(nest) => Some(Driving {
                    entity: self.states[link.parent].entity,
                    cast: &self.states[link.parent].cast,
                    clip: &nest.bindings,
                }),
                _ => None,
            }
        });
        let own = self.own_bindings(id);
        let cast = Cast::assemble(world, state.entity, &player.timeline.slots, own, driver);
        self.states[id].cast = cast;
        self.states[id].sign(world, &player.timeline);
    }

    fn should_be_on(&self, world: &World, id: Id, track: usize) -> bool {
        let timeline = &self.players[id].timeline;
        let director = self.states[id].director.map(|director| &*self.directors[director]);
        !is_muted(director, timeline, track)
            && Condition::allows(&timeline.tracks[track].condition, world.variables())
    }

    /// Finds one track's target anew.
    pub(super) fn retarget(&mut self, world: &mut World, id: Id, track: u32) -> Option<Entity> {
        let state = &mut self.states[id];
        let target = state.resolve(world, &self.players[id].track(track).target).ok();
        let track_state = &mut state.tracks[track as usize];
        if track_state.target != target {
            (track_state.target, track_state.author) = (target, None);
        }
        state.sign_track_early(world, &self.players[id].timeline, track as usize);
        target
    }

    /// Whether a track's target is missing only until a timeline of its director spawns it.
    pub(super) fn is_spawned_later(&self, world: &mut World, id: Id, track: u32) -> bool {
        let found = self.states[id].resolve(world, &self.players[id].track(track).target);
        found.is_err_and(|lost| self.will_spawn(id, lost))
    }

    fn will_spawn(&self, id: Id, lost: Lost<'_>) -> bool {
        let dependencies = &self.directors[self.players[id].root].dependencies;
        matches!(lost, Lost::Entity(missing) if dependencies.spawns(missing.name()))
    }

    /// Why a target cannot be found. `None` if it can, or if a clip is going to spawn it.
    pub(super) fn lost_target(
        &self,
        world: &mut World,
        id: Id,
        target: &str,
    ) -> Option<Diagnostic> {
        let (state, slots) = (&self.states[id], &self.players[id].timeline.slots);
        let lost = state.resolve(world, target).err().filter(|&lost| !self.will_spawn(id, lost))?;
        Some(lost.explain(world, state.entity, target, slots, self.own_bindings(id)))
    }

    pub(super) fn report_lost_targets(&mut self, world: &mut World, id: Id) {
        let timeline = self.players[id].timeline.clone();
        for (index, track) in timeline.tracks.iter().enumerate() {
            let track_state = &self.states[id].tracks[index];
            if track_state.target.is_some() || !track_state.is_on || track_state.is_reported {
                continue;
            }
            let Some(fault) = self.lost_target(world, id, &track.target) else { continue };
            self.states[id].tracks[index].is_reported = true;
            self.warn(world, id, "lost-target", fault.at(track.place.clone()));
        }
    }

    /// Makes a player, and those within it, agree with the scene and the variables as they now are.
    pub(super) fn rebind(&mut self, world: &mut World, id: Id) {
        self.recast(world, id);
        let timeline = self.players[id].timeline.clone();
        for track in 0..timeline.tracks.len() as u32 {
            self.states[id].tracks[track as usize].author = None;
            self.retarget(world, id, track);
        }
        for index in self.unsettled_spans(world, id) {
            let span = &timeline.spans[index as usize];
            let target = self.states[id].tracks[span.track as usize].target;
            match (self.child_at(id, index), &span.role) {
                (Some(child), _) => self.rebind_child(world, child, target),
                (None, Role::Drive) => self.redrive(world, id, index, false),
                (None, Role::Effect) => self.change_target(world, (id, index), target),
                (None, Role::Spawn(_)) => {
                    let needs_instance = |open: &Open| {
                        open.told != JournalState::Forgotten
                            && open.target != target
                            && open.instance.is_none_or(|it| !world.ecs().contains(it))
                    };
                    let state = &self.states[id];
                    if target.is_some()
                        && state.find_open(index).is_ok_and(|at| needs_instance(&state.open[at]))
                    {
                        self.spawn_instance(world, id, index);
                    }
                }
                _ => {}
            }
        }
        for track in 0..timeline.tracks.len() {
            let is_on = self.should_be_on(world, id, track);
            if std::mem::replace(&mut self.states[id].tracks[track].is_on, is_on) != is_on {
                let scope = Scope { track: Some(track as u32), moved: false };
                self.close_inactive(world, id, scope);
                self.open_active(world, id, scope);
            }
        }
        self.report_lost_targets(world, id);
    }

    fn rebind_child(&mut self, world: &mut World, child: Id, target: Option<Entity>) {
        let entity = self.states[child].entity;
        if target == Some(entity) {
            self.rebind(world, child);
            if self.states[child].cast.lacks(&self.players[child].timeline.slots).is_none() {
                return;
            }
        }
        let is_replaced =
            target.is_some_and(|target| target != entity) && world.ecs().contains(entity);
        let outcome = if is_replaced { Outcome::End } else { Outcome::Cancel };
        self.take_child_away(world, child, outcome);
    }
}
