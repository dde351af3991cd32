//! Opening and closing one span, and the claims that it makes.

use cueline_engine::{Diagnostic, Entity, World};
use smallvec::SmallVec;

use super::Sequencer;
use super::records::{JournalState, Open};
use crate::binding::Cast;
use crate::compile::{Claim, Claims, CompiledTrack, Drives, Passage, Role, Span, Timeline};
use crate::playback::{Id, Life, Looping};
use crate::stack::is_reserved;

/// What a span would write for a timeline that plays on `director`, and why it cannot write more.
pub(crate) fn claims_of(
    world: &mut World,
    timeline: &Timeline,
    span: &Span,
    director: Entity,
    cast: &Cast,
) -> (Claims, Vec<Diagnostic>) {
    let track = &timeline.tracks[span.track as usize];
    let target = cast.resolve(world, director, &track.target).ok();
    let drives = target.map(|it| claims_on((track, span), Drives::new(world, director, cast, it)));
    drives.map(|it| (it.claims, it.faults)).unwrap_or_default()
}

pub(super) fn claims_on<'a>(
    (track, span): (&CompiledTrack, &Span),
    mut drives: Drives<'a>,
) -> Drives<'a> {
    drives.restores = track.restores;
    track.kind.drive(span.item as usize, &mut drives);
    drives.drop_unfit_claims();
    for fault in &mut drives.faults {
        let place = fault.place().unwrap_or(&track.place).clone();
        *fault = fault.clone().with_code("unfit-track").at(place);
    }
    drives
}

/// The warning for a claim on a property that the director on `rival` also writes.
fn conflict(world: &World, claim: &Claim, rival: Entity) -> Diagnostic {
    let (property, rival) = (claim.property.field_name(), world.path(rival));
    let entity = world.path(claim.entity);
    let of = if claim.property.is_global() { String::new() } else { format!(" of `{entity}`") };
    let why = format!("`{rival}` writes `{property}`{of} too; the director started later wins");
    Diagnostic::warning(why)
}

impl Sequencer {
    /// Opens a span that is not a child's. The journal hears of it later.
    pub(super) fn open(&mut self, world: &mut World, id: Id, index: u32, passage: Passage) {
        let timeline = self.players[id].timeline.clone();
        let span = &timeline.spans[index as usize];
        let target = self.retarget(world, id, span.track);
        self.note_open(id, index, JournalState::NotYet);
        match &span.role {
            Role::Drive => self.redrive(world, id, index, false),
            Role::Spawn(_) => self.spawn_instance(world, id, index),
            _ => self.begin_item(world, (id, index), target, passage),
        }
    }

    pub(super) fn note_open(&mut self, id: Id, span: u32, told: JournalState) {
        let state = &mut self.states[id];
        let target = state.tracks[self.players[id].span(span).track as usize].target;
        if let Err(at) = state.find_open(span) {
            // Most players have few, and a `Vec` would make room for four at once.
            state.open.reserve_exact(usize::from(state.open.len() < 4));
            let keys = SmallVec::new();
            state.open.insert(
                at,
                Open { span, told, target, instance: None, keys, samples: None, clock: None },
            );
        }
    }

    /// Closes a span that is not a child's, if it is open, and gives back all that it held.
    pub(super) fn close(&mut self, world: &mut World, id: Id, index: u32, passage: Passage) {
        let Ok(at) = self.states[id].find_open(index) else { return };
        self.players[id].children.forget_ousted(index);
        let timeline = self.players[id].timeline.clone();
        let span = &timeline.spans[index as usize];
        if self.states[id].open[at].told == JournalState::Yes
            && let Some(event) = self.span_event(world, id, span, false)
        {
            self.journal(world, id, Some(span.track), event);
        }
        self.end_item(world, id, at, passage);
        let open = self.states[id].open.remove(at);
        open.keys.into_iter().for_each(|key| self.properties.remove(world, key, (id, index)));
        if let Some(instance) = open.instance.filter(|_| passage != Passage::Outlived) {
            world.despawn(instance);
        }
    }

    /// What a span of a player writes on `target`, and why it cannot write more.
    pub fn claims(
        &self,
        world: &mut World,
        (id, index): (Id, u32),
        target: Option<Entity>,
    ) -> (Claims, Vec<Diagnostic>) {
        let (timeline, state) = (&self.players[id].timeline, &self.states[id]);
        let span = &timeline.spans[index as usize];
        let Some(target) = target else { return Default::default() };
        let lifetimes = |world: &World, entity| self.lifetime(world, id, entity);
        let mut drives = Drives::new(world, state.entity, &state.cast, target);
        drives.samples =
            state.find_open(index).ok().and_then(|at| state.open[at].samples.as_deref());
        (drives.player, drives.lifetimes) = (Some((&self.players as _, id)), &lifetimes);
        let Drives { claims, mut faults, lost, .. } =
            claims_on((&timeline.tracks[span.track as usize], span), drives);
        let lost = lost
            .into_iter()
            .filter_map(|(name, place)| Some(self.lost_target(world, id, &name)?.at(place)));
        faults.extend(lost.map(|fault| fault.with_code("lost-target")));
        (claims, faults)
    }

    /// Asks an open span what it writes, and tells the property stack if that has changed or if `forced`.
    pub(super) fn redrive(&mut self, world: &mut World, id: Id, index: u32, forced: bool) {
        let (player, state) = (&self.players[id], &self.states[id]);
        let Ok(at) = state.find_open(index) else { return };
        let (root, span) = (player.root, &player.timeline.spans[index as usize]);
        let target = state.resolve(world, &player.track(span.track).target).ok();
        let (track, is_live) = (span.track as usize, player.is_live());
        if span.sampled.is_some()
            && (state.open[at].samples.is_none() || state.open[at].target != target)
        {
            let samples = self.take_samples(world, id, index);
            (self.states[id].open[at].samples, self.states[id].open[at].target) = (samples, target);
        }
        let (claims, faults) = self.claims(world, (id, index), target);
        faults
            .into_iter()
            .for_each(|fault| self.warn(world, id, fault.code().unwrap_or_default(), fault));
        if !forced
            && self.properties.has_exactly((id, index), &self.states[id].open[at].keys, &claims)
        {
            return;
        }
        for key in std::mem::take(&mut self.states[id].open[at].keys) {
            self.properties.remove(world, key, (id, index));
        }
        for claim in claims {
            let rival = self.properties.rival(&self.players, root, &claim);
            if let Some(rival) = rival.filter(|_| is_live && !is_reserved(&claim.property)) {
                self.counters.conflicts += 1;
                let fault = conflict(world, &claim, self.states[rival].entity);
                let place = self.players[id].timeline.tracks[track].place.clone();
                self.warn(world, id, "conflict", fault.at(place));
            }
            let key = self.properties.add(world, &self.players, (id, index), claim);
            self.states[id].open[at].keys.push(key);
        }
    }

    /// Sets a player live or ended, and moves its writers to match.
    pub(super) fn set_life(&mut self, world: &mut World, id: Id, life: Life) {
        self.players.set_life(id, life);
        for at in 0..self.states[id].open.len() {
            let open = &self.states[id].open[at];
            match self.players[id].span(open.span).role {
                // What it left may have been committed since, so its claims are made anew.
                Role::Drive if life == Life::Live => self.redrive(world, id, open.span, true),
                _ => open.keys.iter().for_each(|&key| {
                    self.properties.restack(world, &self.players, key, (id, open.span))
                }),
            }
        }
    }

    /// Writes what has changed, in the middle of one of a player's instants.
    ///
    /// Nothing is switched off that may be on again before the instant is over, as at a wrap or
    /// between abutting children, nor the director itself, which must finish its instant.
    #[inline]
    pub(super) fn flush_early(&mut self, world: &mut World, id: Id) {
        if !self.properties.is_dirty() {
            return;
        }
        let root = self.players[id].root;
        let goes_on = |id: Id| {
            id != root
                || self.looping_at_limit(root) != Looping::Once
                || !self.players[root].timeline.next.is_empty()
        };
        let is_at_limit = |id: Id| self.players[id].time == self.players.limit(id).0;
        let is_seam = self.players.lineage(id).any(|id| is_at_limit(id) && goes_on(id));
        let director = self.states[root].entity;
        self.properties.flush(world, &self.players, |world, entity| {
            is_seam || world.lineage(director).any(|above| above == entity)
        });
    }

    /// Writes a player's tracks, and its live children's, as of the present instant.
    pub(super) fn apply_tracks(&mut self, world: &mut World, id: Id) {
        for key in self.states[id].keys() {
            self.properties.refresh(world, &self.players, key);
        }
        for index in 0..self.players[id].live.len() {
            self.apply_tracks(world, self.players[id].live[index]);
        }
    }

    /// Has the sample lists updated for the curves of a player and its live children.
    pub(super) fn relist_tracks(&mut self, id: Id) {
        self.states[id].keys().for_each(|key| self.properties.relist(key));
        for index in 0..self.players[id].live.len() {
            self.relist_tracks(self.players[id].live[index]);
        }
    }

    /// Makes the world show where a command has left a director.
    pub(super) fn show(&mut self, world: &mut World, root: Id) {
        self.flush_early(world, root);
        self.apply_tracks(world, root);
    }
}
