//! Where events go: the journal, then the code bus, then an action.

use std::sync::Arc;

use cueline_engine::actions::ActionId;
use cueline_engine::journal::{Author, Details, Entry};
use cueline_engine::{Diagnostic, Entity, World};
use serde_json::Value;

use super::director::OnSequence;
use super::life::Outcome;
use super::moves::Policy;
use super::sequencer::Sequencer;
use crate::compile::Point;
use crate::playback::Id;

/// A start, a marker or an end, as a subscriber is told of it.
#[derive(Clone, Debug)]
pub struct Notice {
    director: Entity,
    target: Entity,
    entry: Entry,
    is_lasting: bool,
}

impl Notice {
    /// The entity that the timeline plays on.
    pub fn director(&self) -> Entity {
        self.director
    }

    /// A marker's target; the director if that cannot be found, and for a start or an end.
    pub fn target(&self) -> Entity {
        self.target
    }

    /// A marker's `action`; empty for a start or an end.
    pub fn action(&self) -> &str {
        self.entry.text("action").unwrap_or_default()
    }

    /// A marker's `params`; null if it has none.
    pub fn params(&self) -> &Value {
        self.entry.get("params").unwrap_or(&Value::Null)
    }

    /// Whether it is a marker that a seek or a skip delivers too.
    pub fn is_lasting(&self) -> bool {
        self.is_lasting
    }

    /// Its entry in the journal, which has its instant, its timeline and its cause.
    pub fn entry(&self) -> &Entry {
        &self.entry
    }
}

/// What the code bus carries.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Topic {
    Start,
    Marker,
    End,
}

/// An event that has been journaled, and has yet to reach the game's code.
pub(crate) struct Pending {
    pub topic: Topic,
    /// Only if somebody subscribes to the topic.
    pub notice: Option<Box<Notice>>,
    pub action: Option<ActionId>,
    pub director: Entity,
    pub target: Option<Entity>,
    /// Only if it has params.
    pub event: Option<Arc<Details>>,
    pub player: Id,
    /// Its outermost director, with that one's order of creation.
    pub root: (Id, u64),
}

pub(crate) struct Sinks {
    /// By topic: whether anybody subscribes.
    pub is_subscribed: [bool; 3],
    /// Whether an action or a subscriber has run since the sequencer was last idle.
    pub has_run_game_code: bool,
    start: Arc<Details>,
    end: Arc<Details>,
    cancel: Arc<Details>,
    refused: Arc<Details>,
}

impl Default for Sinks {
    fn default() -> Self {
        let [start, end, cancel, refused] = ["start", "end", "cancel", "refused"]
            .map(|phase| Arc::new(Details::event("@sequence").with("phase", phase)));
        Self { is_subscribed: [false; 3], has_run_game_code: false, start, end, cancel, refused }
    }
}

impl Sequencer {
    /// Whether what a player does reaches the sinks. A scrub's doings do not.
    #[inline]
    pub(super) fn is_heard(&self, id: Id) -> bool {
        self.mode.policy != Policy::Scrub && self.players.transports[self.players[id].root].started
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
        if self.is_heard(id) {
            self.record(world, id, track, event);
        }
    }

    #[inline]
    fn record(&mut self, world: &mut World, id: Id, track: Option<u32>, event: Arc<Details>) {
        let (player, run) = (&self.players[id], &mut self.runs[id]);
        let author = match track {
            None => run.author.clone(),
            Some(track) => run.track_author(world, track as usize),
        };
        // A child that runs backward within a forward parent is the clip's doing, not a rewind.
        self.counters.events += 1;
        let reverse = self.players[player.root].backward;
        world.record(
            event,
            author.map(|author| Author::new(author, player.time, self.mode.cause, reverse)),
        );
    }

    pub(super) fn signal_start(&mut self, world: &mut World, id: Id) {
        let action = self.on_sequence(world, id, |names| names.on_start.clone());
        self.signal(world, id, Topic::Start, None, action, self.sinks.start.clone());
    }

    pub(super) fn signal_end(&mut self, world: &mut World, id: Id, outcome: Outcome) {
        if outcome == Outcome::Cancel {
            return self.journal(world, id, None, self.sinks.cancel.clone());
        }
        let action = self.on_sequence(world, id, |names| names.on_end.clone());
        self.signal(world, id, Topic::End, None, action, self.sinks.end.clone());
    }

    fn on_sequence(
        &self,
        world: &mut World,
        id: Id,
        name: fn(&OnSequence) -> Option<Arc<str>>,
    ) -> Option<ActionId> {
        let carrier = self.directors[self.runs[id].director?].carrier;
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
        if !self.is_heard(id) {
            return;
        }
        let action = action.filter(|&action| world.action(action).is_some());
        let with_params = action.and(event.get("params")).map(|_| event.clone());
        let track = marker.map(|point| point.track);
        if self.waits > 0 && marker.is_some() {
            self.reach_waits(world, id, &event);
        }
        self.record(world, id, track, event);
        let (run, root) = (&self.runs[id], self.players[id].root);
        let (director, target) =
            (run.entity, track.map_or(Some(run.entity), |track| run.tracks[track as usize].target));
        let entry =
            world.journal().iter().next_back().filter(|_| self.sinks.is_subscribed[topic as usize]);
        let notice = entry.map(|entry| {
            Box::new(Notice {
                director,
                target: target.unwrap_or(director),
                entry: entry.clone(),
                is_lasting: marker.is_some_and(|point| self.is_lasting(world, id, point)),
            })
        });
        if action.is_some() || notice.is_some() {
            let root = (root, self.players.transports[root].order);
            self.pending.push_back(Pending {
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
        if self.ledger.is_dirty() {
            let is_there = self.runs.get(pending.player).is_some()
                && self.players[pending.player].root == root;
            self.flush_early(world, if is_there { pending.player } else { root });
        }
        if self.players[root].timeline.is_sampled {
            self.apply_tracks(world, root);
        }
    }

    pub(super) fn refuse(&mut self, world: &mut World, id: Id, why: Diagnostic) {
        let root = self.players[id].root;
        // A child's clip is tried again whenever the scene changes, but refused aloud only once.
        if id == root || self.is_heard(id) && self.directors[root].note_warning(why.message()) {
            self.record(world, id, None, self.sinks.refused.clone());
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
        let fault = fault.with_code(code);
        let fault = if fault.place().is_some() {
            fault
        } else {
            fault.at(self.players[id].timeline.place.clone())
        };
        let is_heard = self.is_heard(id);
        if is_heard && self.directors[self.players[id].root].note_warning(fault.message()) {
            self.journal_warning(world, id, code, &fault);
        } else {
            world.diagnostics_mut().report(fault);
        }
    }

    pub(super) fn journal_warning(
        &mut self,
        world: &mut World,
        id: Id,
        code: &'static str,
        fault: &Diagnostic,
    ) {
        self.record(
            world,
            id,
            None,
            Arc::new(
                Details::event("@warning").with("code", code).with("message", fault.message()),
            ),
        );
        world.diagnostics_mut().report(fault.clone());
    }
}
