//! Makes a player's spans and children agree with where its playhead is, however it got there.

use cueline_engine::{Time, World};
use smallvec::SmallVec;

use super::Sequencer;
use super::records::JournalState;
use super::task::{Entry, Goal, Scope, Task};
use crate::compile::{EdgeKind, Passage, Role};
use crate::playback::{Due, Id, Policy, Side, Step};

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
        self.note_displacement(world, root);
        let rewinds = time < self.players[root].time || self.mode.policy == Policy::Scrub;
        let arrival = match self.may_hold_within(root, side) {
            true if label.is_none() => Side::Before,
            true => Side::Across,
            false => side,
        };
        self.players[root].relocate(time, arrival);
        label.into_iter().for_each(|label| self.players[root].pass_label(label));
        self.stop_short_of_hold(world, root);
        self.close_inactive(world, root, Scope::MOVED);
        self.open_active(world, root, Scope::MOVED);
        self.settle_on(world, root, side);
        self.redrive_branches(world, root);
        self.resync_clip_directors(root, rewinds);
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
        // A hold may lie just past a wrap, which is then left to `pass_to_nested_hold`.
        let wraps = label.is_some() || !self.may_hold_within(root, Side::After);
        let closing = self.players.next_closing(root, wraps)?;
        let is_held =
            self.hold_waits(world, root) || label.is_none() && self.is_hold(world, closing);
        (!is_held).then_some(closing)
    }

    fn is_hold(&self, world: &World, due: Due) -> bool {
        matches!(due.step, Step::Edge(edge) if self.would_wait(world, due.player, &edge))
    }

    fn is_seeking_forward(&self, root: Id) -> bool {
        matches!(self.tasks.last(), Some(Task::Move(it)) if it.root == root && matches!(it.goal, Goal::Time(..)))
    }

    fn may_hold_within(&self, root: Id, side: Side) -> bool {
        side == Side::After && self.directors[root].dependencies.has_nested_holds
    }

    /// Goes through a director's present instant in silence, up to a child's hold if one waits. That
    /// may be at either end of its clip, where play has ended or begun only some of the spans.
    /// The markers and flow items of the instant are left ahead.
    fn pass_to_nested_hold(&mut self, world: &mut World, root: Id) -> bool {
        let (time, cursor, mode) = (self.players[root].time, self.players[root].cursor, self.mode);
        self.mode.policy = if mode.policy == Policy::Scrub { Policy::Scrub } else { Policy::Pass };
        let delivers = mode.policy == Policy::Seek && self.is_seeking_forward(root);
        let is_found = loop {
            let due = self.players.next(root);
            match due.step {
                _ if due.at != time => break false,
                Step::Limit if due.player == root => break false,
                // A seek delivers the lasting markers at the end of a child's lap.
                Step::Edge(edge)
                    if edge.kind == EdgeKind::Fire
                        && delivers
                        && due.player != root
                        && edge.time == self.players.limit(due.player).0 =>
                {
                    self.mode = mode;
                    self.take_step(world, due).ok();
                    self.mode.policy = Policy::Pass;
                }
                Step::Edge(edge) if !matches!(edge.kind, EdgeKind::Open | EdgeKind::Close) => {
                    self.players.arrive(&due);
                    if self.is_hold(world, due) {
                        break true;
                    }
                    self.players[due.player].cursor += 1;
                }
                _ if self.take_step(world, due).is_err() => break false,
                _ => {}
            }
        };
        for id in self.players.family(root) {
            let player = &mut self.players[id];
            player.relocate(player.time, player.side);
        }
        (self.players[root].cursor, self.mode) = (cursor, mode);
        is_found
    }

    /// Reconciles the spans with one side of the present instant, or with `Before` if a hold waits.
    pub(super) fn settle_on(&mut self, world: &mut World, root: Id, side: Side) {
        if self.may_hold_within(root, side)
            && !self.own_hold_waits(world, root)
            && self.pass_to_nested_hold(world, root)
        {
            self.players.transports[root].short = true;
            return self.announce(world, root);
        }
        let is_short = self.hold_waits(world, root);
        self.players.transports[root].short = is_short;
        self.players.set_side(root, if is_short { Side::Before } else { side });
        self.reconcile(world, root, Scope::ALL);
    }

    pub(super) fn reconcile(&mut self, world: &mut World, id: Id, scope: Scope) {
        self.close_inactive(world, id, scope);
        self.open_active(world, id, scope);
        self.announce(world, id);
    }

    /// Closes what should not be open, throughout the tree, before anything is opened.
    pub(super) fn close_inactive(&mut self, world: &mut World, id: Id, scope: Scope) {
        let passage = self.passage(Passage::Jumped);
        for index in self.open_spans(id) {
            let player = &self.players[id];
            let span = &player.timeline.spans[index as usize];
            let is_on = self.states[id].is_on(span.track);
            match self.child_at(id, index) {
                _ if !scope.includes(span.track) => {}
                Some(child) => self.reconcile_child(world, child, is_on, scope.moved),
                None if is_on && player.covers(span, true) && !self.is_jumped_over(id, span) => {}
                None if !is_on => self.close(world, id, index, Passage::Stopped),
                None if passage == Passage::Jumped && self.runs_free(world, id, index) => {}
                None => self.close(world, id, index, passage),
            }
        }
    }

    /// Opens what should be open, in the order that play would have: a span may need an entity that
    /// an earlier one spawns. The journal hears of it from [`announce`](Self::announce).
    pub(super) fn open_active(&mut self, world: &mut World, id: Id, scope: Scope) {
        let (player, state) = (&self.players[id], &self.states[id]);
        let mut wanted = SmallVec::<[(u32, bool); 32]>::new();
        player.timeline.span_index.around(player.time, &mut |index| {
            let span = &player.timeline.spans[index as usize];
            let is_child = matches!(span.role, Role::Child(_));
            if scope.includes(span.track)
                && state.is_on(span.track)
                && (is_child || player.covers(span, false) && state.find_open(index).is_err())
            {
                wanted.push((index, is_child));
            }
        });
        for (index, is_child) in wanted {
            match self.child_at(id, index) {
                Some(child) => self.open_active(world, child, Scope::ALL),
                None if is_child => self.open_child(world, id, index, Entry::Placed),
                None if self.leaves_out(world, id, self.players[id].span(index)) => {}
                None => self.open(world, id, index, self.passage(Passage::Jumped)),
            }
        }
    }

    /// Journals the start of a player and the beginnings of its spans, if it has not yet, in track order.
    pub(super) fn announce(&mut self, world: &mut World, id: Id) {
        if self.mode.policy.is_jump() {
            return;
        }
        if !std::mem::replace(&mut self.states[id].is_told, true) && self.players[id].is_live() {
            self.signal_start(world, id);
        }
        for span in self.unsettled_spans(world, id) {
            self.announce_span(world, id, span);
        }
    }

    pub(super) fn announce_span(&mut self, world: &mut World, id: Id, index: u32) {
        if let Some(child) = self.child_at(id, index) {
            return self.announce(world, child);
        }
        let state = &mut self.states[id];
        let Ok(at) = state.find_open(index) else { return };
        if state.open[at].told == JournalState::NotYet && !self.mode.policy.is_jump() {
            state.open[at].told = JournalState::Yes;
            let span = self.players[id].span(index);
            if let Some(event) = self.span_event(world, id, span, true) {
                self.journal(world, id, Some(span.track), event);
            }
        }
    }
}
