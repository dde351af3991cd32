//! Makes a player's spans and children agree with where its playhead is, however it got there.

use cueline_engine::{Time, World};
use smallvec::SmallVec;

use super::children::Entry;
use super::moves::Policy;
use super::records::Told;
use super::sequencer::Sequencer;
use crate::compile::Role;
use crate::playback::{Due, Id, Side};
use crate::tracks::Passage;

/// What may have changed.
#[derive(Clone, Copy, Debug)]
pub(super) struct Scope {
    /// `None` for every track.
    pub track: Option<u32>,
    /// Whether the playhead was put somewhere new, so that its children must be put somewhere too.
    pub moved: bool,
}

impl Scope {
    pub const ALL: Self = Self { track: None, moved: false };
    pub const MOVED: Self = Self { track: None, moved: true };

    fn includes(self, track: u32) -> bool {
        self.track.is_none_or(|only| only == track)
    }
}

impl Sequencer {
    /// Puts a director at `time`, delivering nothing on the way and leaving that instant's markers ahead.
    pub(super) fn put_at(
        &mut self,
        world: &mut World,
        root: Id,
        time: Time,
        label: Option<u32>,
        side: Side,
    ) {
        self.note_displacement(root);
        self.players[root].relocate(time, side);
        label.into_iter().for_each(|label| self.players[root].pass_label(label));
        self.stop_short_of_hold(world, root);
        self.shed(world, root, Scope::MOVED);
        self.fill(world, root, Scope::MOVED);
        self.settle_on(world, root, side);
    }

    /// Brings a director that has passed all before `time` up to it. A child that ends there has
    /// lasting markers to deliver first, so its next step is given back until there is none.
    pub(super) fn approach(
        &mut self,
        world: &World,
        root: Id,
        time: Time,
        label: Option<u32>,
    ) -> Option<Due> {
        self.players.move_on(root, time);
        label.into_iter().for_each(|label| self.players[root].pass_label(label));
        if self.hold_waits(world, root) { None } else { self.players.next_closing(root, true) }
    }

    /// Makes the spans those of one side of the present instant, or of just short of it if a hold waits.
    pub(super) fn settle_on(&mut self, world: &mut World, root: Id, side: Side) {
        let is_short = self.hold_waits(world, root);
        self.players.transports[root].short = is_short;
        self.players.set_side(root, if is_short { Side::Before } else { side });
        self.refit(world, root, Scope::ALL);
    }

    pub(super) fn refit(&mut self, world: &mut World, id: Id, scope: Scope) {
        self.shed(world, id, scope);
        self.fill(world, id, scope);
        self.announce(world, id);
    }

    /// Closes what should not be open, throughout the tree, before anything is opened.
    pub(super) fn shed(&mut self, world: &mut World, id: Id, scope: Scope) {
        let passage = self.passage(Passage::Jumped);
        for index in self.open_spans(id) {
            let player = &self.players[id];
            let span = &player.timeline.spans[index as usize];
            let is_on = self.runs[id].tracks[span.track as usize].is_on;
            match self.child_at(id, index) {
                _ if !scope.includes(span.track) => {}
                Some(child) => self.refit_child(world, child, is_on, scope.moved),
                None if is_on && player.covers(span, true) => {}
                None if !is_on => self.close(world, id, index, Passage::Stopped),
                None if passage == Passage::Jumped && self.runs_free(world, id, index) => {}
                None => self.close(world, id, index, passage),
            }
        }
    }

    /// Opens what should be open, in the order that play would have: a span may need an entity that
    /// an earlier one spawns. The journal hears of it from [`announce`](Self::announce).
    pub(super) fn fill(&mut self, world: &mut World, id: Id, scope: Scope) {
        let (player, run) = (&self.players[id], &self.runs[id]);
        let mut wanted = SmallVec::<[(u32, bool); 32]>::new();
        player.timeline.span_index.around(player.time, &mut |index| {
            let span = &player.timeline.spans[index as usize];
            let is_child = matches!(span.role, Role::Child(_));
            if scope.includes(span.track)
                && run.tracks[span.track as usize].is_on
                && (is_child || player.covers(span, false) && run.find_open(index).is_err())
            {
                wanted.push((index, is_child));
            }
        });
        for (index, is_child) in wanted {
            match self.child_at(id, index) {
                Some(child) => self.fill(world, child, Scope::ALL),
                None if is_child => self.open_child(world, id, index, Entry::Fit),
                None if self.leaves_out(
                    world,
                    id,
                    &self.players[id].timeline.spans[index as usize],
                ) => {}
                None => self.open(world, id, index, self.passage(Passage::Jumped)),
            }
        }
    }

    /// Journals the start of a player and the beginnings of its spans, if it has not yet, in track order.
    pub(super) fn announce(&mut self, world: &mut World, id: Id) {
        if self.mode.policy == Policy::Deliver {
            return;
        }
        if !std::mem::replace(&mut self.runs[id].is_told, true) && self.players[id].is_live() {
            self.signal_start(world, id);
        }
        for span in self.open_spans(id) {
            self.announce_span(world, id, span);
        }
    }

    pub(super) fn announce_span(&mut self, world: &mut World, id: Id, index: u32) {
        if let Some(child) = self.child_at(id, index) {
            return self.announce(world, child);
        }
        let run = &mut self.runs[id];
        let Ok(at) = run.find_open(index) else { return };
        if run.open[at].told == Told::NotYet && self.mode.policy != Policy::Deliver {
            run.open[at].told = Told::Yes;
            let span = &self.players[id].timeline.spans[index as usize];
            if let Some(event) = self.span_event(world, id, span, true) {
                self.journal(world, id, Some(span.track), event);
            }
        }
    }
}
