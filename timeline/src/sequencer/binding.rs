//! Finding a player's cast and targets, at its start and whenever the scene changes under it.

use cueline_engine::journal::{Details, Signature};
use cueline_engine::{Diagnostic, Entity, World};

use super::Sequencer;
use super::fit::Scope;
use super::life::Outcome;
use super::records::{DirectorRecord, Run, Told, TrackState};
use crate::binding::{Bindings, Cast, Driving, Lost};
use crate::compile::{Condition, Role, Timeline};
use crate::playback::Id;

/// Whether a track is muted, as its file says or as its director has been told since.
pub(super) fn is_muted(
    director: Option<&DirectorRecord>,
    timeline: &Timeline,
    track: usize,
) -> bool {
    let (track, changes) = (&timeline.tracks[track], director.iter().flat_map(|it| &it.muted));
    let mut own = changes
        .filter(|(file, name, _)| *file == timeline.handle && track.names().any(|own| own == name));
    own.next_back().map_or(track.muted, |(.., muted)| *muted)
}

impl Run {
    /// Names its entries after its entity's present path. One that is gone keeps its last.
    pub fn sign(&mut self, world: &mut World, timeline: &Timeline) {
        let path = world.path(self.entity);
        let author = Details::new().with("director", path).with("timeline", timeline.name());
        if self
            .author
            .as_deref()
            .is_none_or(|old| *old != author && world.ecs().contains(self.entity))
        {
            self.author = Some(world.journal_mut().signature(author));
        }
    }

    /// Its author, with the path of a track's target. Tracks that have one target share it.
    pub fn track_author(&mut self, world: &mut World, track: usize) -> Option<Signature> {
        if self.tracks[track].author.is_none() {
            let (own, target) = (self.author.as_deref()?, self.tracks[track].target);
            let mut alike =
                self.tracks.iter().take(track).rev().take(8).filter(|it| it.target == target);
            self.tracks[track].author = alike.find_map(|it| it.author.clone()).or_else(|| {
                let target = target.filter(|&target| world.ecs().contains(target));
                let path = target.map(|it| world.path(it).into()).or(own.get("director").cloned());
                Some(world.journal_mut().signature(own.clone().with("target", path)))
            });
        }
        self.tracks[track].author.clone()
    }
}

impl Sequencer {
    pub fn add_run(&mut self, world: &mut World, id: Id, entity: Entity, director: Option<Id>) {
        let (tracks, open, spent) = Default::default();
        self.runs.insert(
            id,
            Run {
                entity,
                director,
                author: None,
                tracks,
                open,
                budget: Default::default(),
                is_told: false,
                cast: Cast::default(),
                spent,
            },
        );
        self.runs[id].sign(world, &self.players[id].timeline);
    }

    /// The bindings of the director whose timeline a player plays, if it is a director's.
    pub(super) fn own_bindings(&self, id: Id) -> Option<&Bindings> {
        self.runs[id].director.map(|director| &self.directors[director].bindings)
    }

    /// Finds a player's cast and targets, and which of its tracks are on.
    pub(super) fn bind(&mut self, world: &mut World, id: Id) {
        self.recast(world, id);
        let count = self.players[id].timeline.tracks.len();
        self.runs[id].tracks = smallvec::smallvec![TrackState::default(); count];
        for track in 0..count {
            self.runs[id].tracks[track].is_on = self.should_be_on(world, id, track);
            self.retarget(world, id, track as u32);
        }
    }

    fn recast(&mut self, world: &mut World, id: Id) {
        let (player, run) = (&self.players[id], &self.runs[id]);
        let driver = player.link.as_ref().and_then(|link| {
            match &self.players[link.parent].timeline.spans[link.span as usize].role {
                Role::Child(nest) => Some(Driving {
                    entity: self.runs[link.parent].entity,
                    cast: &self.runs[link.parent].cast,
                    clip: &nest.bindings,
                }),
                _ => None,
            }
        });
        let own = self.own_bindings(id);
        let cast = Cast::assemble(world, run.entity, &player.timeline.slots, own, driver);
        self.runs[id].cast = cast;
        self.runs[id].sign(world, &player.timeline);
    }

    fn should_be_on(&self, world: &World, id: Id, track: usize) -> bool {
        let (timeline, director) = (
            &self.players[id].timeline,
            self.runs[id].director.map(|director| &*self.directors[director]),
        );
        !is_muted(director, timeline, track)
            && Condition::allows(&timeline.tracks[track].condition, world.variables())
    }

    /// Finds one track's target anew.
    pub(super) fn retarget(&mut self, world: &mut World, id: Id, track: u32) -> Option<Entity> {
        let run = &mut self.runs[id];
        let target = run
            .cast
            .resolve(world, run.entity, &self.players[id].timeline.tracks[track as usize].target)
            .ok();
        let state = &mut run.tracks[track as usize];
        if state.target != target {
            (state.target, state.author) = (target, None);
        }
        target
    }

    /// Whether a track's target is missing only until a timeline of its director spawns it.
    pub(super) fn is_spawned_later(&self, world: &mut World, id: Id, track: u32) -> bool {
        let (player, run) = (&self.players[id], &self.runs[id]);
        let lost =
            run.cast.resolve(world, run.entity, &player.timeline.tracks[track as usize].target);
        matches!(lost, Err(Lost::Entity(missing)) if self.directors[player.root].reach.spawns(missing.name()))
    }

    /// Why a target leads nowhere, unless it leads somewhere or will once something is spawned.
    pub(super) fn lost_target(
        &self,
        world: &mut World,
        id: Id,
        target: &str,
    ) -> Option<Diagnostic> {
        let (player, run) = (&self.players[id], &self.runs[id]);
        let (lost, slots) =
            (run.cast.resolve(world, run.entity, target).err()?, &player.timeline.slots);
        match lost {
            Lost::Entity(missing) if self.directors[player.root].reach.spawns(missing.name()) => {
                None
            }
            _ => Some(lost.explain(world, run.entity, target, slots, self.own_bindings(id))),
        }
    }

    pub(super) fn report_lost_targets(&mut self, world: &mut World, id: Id) {
        let timeline = self.players[id].timeline.clone();
        for (index, track) in timeline.tracks.iter().enumerate() {
            let state = &self.runs[id].tracks[index];
            if state.target.is_some() || !state.is_on || state.is_reported {
                continue;
            }
            let Some(fault) = self.lost_target(world, id, &track.target) else { continue };
            self.runs[id].tracks[index].is_reported = self.is_heard(id);
            self.warn(world, id, "lost-target", fault.at(track.place.clone()));
        }
    }

    /// Makes a player, and those within it, agree with the scene and the variables as they now are.
    pub(super) fn rebind(&mut self, world: &mut World, id: Id) {
        self.recast(world, id);
        let timeline = self.players[id].timeline.clone();
        for track in 0..timeline.tracks.len() as u32 {
            self.retarget(world, id, track);
            self.runs[id].tracks[track as usize].author = None;
        }
        for index in self.open_spans(id) {
            let span = &timeline.spans[index as usize];
            let target = self.runs[id].tracks[span.track as usize].target;
            match (self.child_at(id, index), &span.role) {
                (Some(child), _) => self.rebind_child(world, (id, index), child, target),
                (None, Role::Drive) => self.redrive(world, id, index, false),
                (None, Role::Effect) => self.change_target(world, (id, index), target),
                (None, Role::Spawn(_)) => {
                    let mut open = self.runs[id]
                        .open
                        .iter()
                        .filter(|open| open.span == index && open.told != Told::Forgotten);
                    let has_none = |instance: Option<Entity>| {
                        instance.is_none_or(|instance| !world.ecs().contains(instance))
                    };
                    if target.is_some()
                        && open.any(|open| open.target != target && has_none(open.instance))
                    {
                        self.spawn_instance(world, id, index);
                    }
                }
                _ => {}
            }
        }
        for track in 0..timeline.tracks.len() {
            let is_on = self.should_be_on(world, id, track);
            if std::mem::replace(&mut self.runs[id].tracks[track].is_on, is_on) != is_on {
                let scope = Scope { track: Some(track as u32), moved: false };
                self.shed(world, id, scope);
                self.fill(world, id, scope);
            }
        }
        self.report_lost_targets(world, id);
    }

    fn rebind_child(
        &mut self,
        world: &mut World,
        (id, index): (Id, u32),
        child: Id,
        target: Option<Entity>,
    ) {
        let entity = self.runs[child].entity;
        if target == Some(entity) {
            self.rebind(world, child);
            if self.runs[child].cast.lacks(&self.players[child].timeline.slots).is_none() {
                return;
            }
        }
        let is_replaced =
            target.is_some_and(|target| target != entity) && world.ecs().contains(entity);
        self.undo(world, child, if is_replaced { Outcome::End } else { Outcome::Cancel });
        self.note_open(id, index, Told::Yes);
    }
}
