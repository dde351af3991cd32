//! Where events go: to the journal, then to subscribers, then to an action.

use std::sync::{Arc, LazyLock};

use cueline_engine::actions::ActionId;
use cueline_engine::journal::{Author, Details};
use cueline_engine::{Diagnostic, World};

use super::Sequencer;
use super::task::Outcome;
use crate::compile::Point;
use crate::director::OnSequence;
use crate::events::{Notice, Pending, Topic};
use crate::playback::{Id, Policy};

static START: LazyLock<Arc<Details>> = LazyLock::new(|| sequence("start"));
static END: LazyLock<Arc<Details>> = LazyLock::new(|| sequence("end"));
static CANCEL: LazyLock<Arc<Details>> = LazyLock::new(|| sequence("cancel"));
static REFUSED: LazyLock<Arc<Details>> = LazyLock::new(|| sequence("refused"));

fn sequence(phase: &str) -> Arc<Details> {
    Arc::new(Details::event("@sequence").with("phase", phase))
}

impl Sequencer {
    /// Whether what a player does reaches the journal. A scrub journals nothing.
    #[inline]
    pub(super) fn is_journaled(&self, id: Id) -> bool {
        self.mode.policy != Policy::Scrub && self.players.transport_of(id).started
    }

    /// Journals an event of a player's, with the target of `track` if one is given.
    #[inline]
    pub(super) fn journal(
        &mut self,
        world: &mut World,
        id: Id,
        track: Option<u32>,
        event: Arc<Details>,
    ) {
        if self.is_journaled(id) {
            self.record(world, id, track, event);
        }
    }

    #[inline]
    fn record(&mut self, world: &mut World, id: Id, track: Option<u32>, event: Arc<Details>) {
        let (player, state) = (&self.players[id], &mut self.states[id]);
        let author = match track {
            None => state.author.clone(),
            Some(track) => state.track_author(world, track as usize),
        };
        self.counters.events += 1;
        // A child that runs backward within a forward parent does not count as reverse play.
        let reverse = self.players[player.root].backward;
        let author = author.map(|it| Author::new(it, player.time, self.mode.cause, reverse));
        world.record(event, author);
    }

    pub(super) fn signal_start(&mut self, world: &mut World, id: Id) {
        let action = self.on_sequence(world, id, |names| names.on_start.clone());
        self.signal(world, id, Topic::Start, None, action, START.clone());
    }

    pub(super) fn signal_end(&mut self, world: &mut World, id: Id, outcome: Outcome) {
        if outcome == Outcome::Cancel {
            return self.journal(world, id, None, CANCEL.clone());
        }
        let action = self.on_sequence(world, id, |names| names.on_end.clone());
        self.signal(world, id, Topic::End, None, action, END.clone());
    }

    fn on_sequence(
        &self,
        world: &mut World,
        id: Id,
        name: fn(&OnSequence) -> Option<Arc<str>>,
    ) -> Option<ActionId> {
        let carrier = self.directors[self.states[id].director?].carrier;
        let name = world.get::<OnSequence>(carrier).and_then(|names| name(&names))?;
        Some(world.action_id(&name))
    }

    #[inline]
    pub(super) fn signal(
        &mut self,
        world: &mut World,
        id: Id,
        topic: Topic,
        marker: Option<&Point>,
        action: Option<ActionId>,
        event: Arc<Details>,
    ) {
        if !self.is_journaled(id) {
            return;
        }
        let action = action.filter(|&action| world.action(action).is_some());
        let with_params = action.and(event.get("params")).map(|_| event.clone());
        let track = marker.map(|point| point.track);
        if marker.is_some() && !self.waits.is_empty() {
            let directors = self.players.lineage(id).filter_map(|id| self.states[id].director);
            directors.for_each(|director| self.waits.reach(world, director, &event));
        }
        self.record(world, id, track, event);
        let (state, root) = (&self.states[id], self.players[id].root);
        let director = state.entity;
        let target = track.map_or(Some(director), |track| state.tracks[track as usize].target);
        let entry = world.journal().iter().next_back().filter(|_| self.outbox.is_subscribed(topic));
        let notice = entry.map(|entry| {
            Box::new(Notice {
                director,
                target: target.unwrap_or(director),
                entry: entry.clone(),
                is_lasting: marker.is_some_and(|point| self.is_lasting(world, id, point)),
            })
        });
        if action.is_some() || notice.is_some() {
            let root = (root, self.players.order(root));
            self.outbox.push(Pending {
                topic,
                notice,
                action,
                director,
                target,
                event: with_params,
                player: id,
                root,
            });
        }
    }

    /// Applies a director's tracks at the present instant, for the game's code to see.
    #[inline]
    pub(super) fn prepare(&mut self, world: &mut World, pending: &Pending) {
        let (root, order) = pending.root;
        if !self.exists(root, order) {
            return;
        }
        if self.properties.is_dirty() {
            let is_there = self.states.get(pending.player).is_some()
                && self.players[pending.player].root == root;
            self.flush_early(world, if is_there { pending.player } else { root });
        }
        if self.players[root].timeline.is_sampled {
            self.apply_tracks(world, root);
            world.solve_constraints();
        }
    }

    pub(super) fn refuse(&mut self, world: &mut World, id: Id, why: Diagnostic) {
        let root = self.players[id].root;
        // A child's clip is tried again whenever the scene changes, but is journaled only once.
        if id == root || self.is_journaled(id) && self.directors[root].note_warning(why.message()) {
            self.record(world, id, None, REFUSED.clone());
        }
        world.diagnostics_mut().report(why.at(self.players[id].timeline.place.clone()));
    }

    /// Reports a fault that play has run into, once for each director.
    pub(super) fn warn(
        &mut self,
        world: &mut World,
        id: Id,
        code: &'static str,
        fault: Diagnostic,
    ) {
        let mut fault = fault.with_code(code);
        if fault.place().is_none() {
            fault = fault.at(self.players[id].timeline.place.clone());
        }
        let is_journaled = self.is_journaled(id);
        if is_journaled && self.directors[self.players[id].root].note_warning(fault.message()) {
            self.journal_warning(world, id, code, fault);
        } else {
            world.diagnostics_mut().report(fault);
        }
    }

    pub(super) fn journal_warning(
        &mut self,
        world: &mut World,
        id: Id,
        code: &'static str,
        fault: Diagnostic,
    ) {
        let event = Details::event("@warning").with("code", code).with("message", fault.message());
        self.record(world, id, None, Arc::new(event));
        world.diagnostics_mut().report(fault);
    }
}
