//! How a timeline starts, and every way in which it stops.

use cueline_engine::{Diagnostic, Time, World};

use super::Sequencer;
use super::records::{JournalState, Renewal};
use super::task::{Outcome, Scope};
use crate::compile::{Condition, Interruption, Passage};
use crate::events::WaitOutcome;
use crate::playback::{Id, Life, Player, Policy, Side};

impl Sequencer {
    /// Starts a director where its playhead is, unless it is refused.
    pub(super) fn start(&mut self, world: &mut World, root: Id) {
        let is_fresh = self.players[root].life == Life::Idle;
        if self.players[root].is_live() {
            // What a scrub showed is taken back, so that the start is journaled like any other.
            self.take_back(world, root);
            self.players.set_life(root, Life::Idle);
        }
        if self.players[root].life == Life::Ended {
            // Sounds that continued after the end are ahead of the playhead.
            self.note_displacement(world, root);
        }
        self.bind(world, root);
        if self.refuse_for_slot(world, root) || self.refuse_for_conflict(world, root) {
            self.players.transports[root].playing = false;
            self.end_play(world, root, WaitOutcome::Cancelled);
            return self.retime(world, root);
        }
        self.serial += 1;
        let transport = &mut self.players.transports[root];
        (transport.started, transport.start_order, transport.laps_done) = (true, self.serial, 0);
        let (backward, player) = (transport.heads_backward(), &mut self.players[root]);
        player.backward = backward;
        player.relocate(player.time, Side::Across);
        if is_fresh {
            let time = player.time;
            let landing = self.choose_branches(world, root, (-Time::FOREVER, 0), time);
            landing.into_iter().for_each(|label| self.players[root].pass_label(label));
            self.note_clip_start(world, root);
        }
        self.states[root].is_told = true;
        self.states[root].spent.clear();
        self.signal_start(world, root);
        self.wake(world, root);
        self.stop_short_of_hold(world, root);
        self.reconcile(world, root, Scope::MOVED);
    }

    /// Makes a bound director live, whether it was idle or had ended.
    pub(super) fn wake(&mut self, world: &mut World, root: Id) {
        let had_ended = self.players[root].life == Life::Ended;
        self.players.transports[root].chaining = false;
        self.lingering.ending.take_if(|it| *it == root);
        self.set_life(world, root, Life::Live);
        self.report_lost_targets(world, root);
        if had_ended {
            self.directors[root].renewal = Renewal::Revival;
            self.changes.mark_stale(root);
        }
    }

    /// Journals a refusal if a required slot is not filled.
    pub(super) fn refuse_for_slot(&mut self, world: &mut World, id: Id) -> bool {
        let timeline = &self.players[id].timeline;
        let Some(slot) = self.states[id].cast.lacks(&timeline.slots) else { return false };
        let fault = Diagnostic::warning(format!(
            "`{}` cannot start: its required slot `{}` is not filled",
            world.path(self.states[id].entity),
            slot.name
        ));
        let help = slot.help(self.own_bindings(id));
        self.refuse(world, id, fault.with_code("unbound-slot").with_help(help));
        true
    }

    fn refuse_for_conflict(&mut self, world: &mut World, root: Id) -> bool {
        if !self.directors[root].refuses_conflicts {
            return false;
        }
        let (claims, state) = (self.claims_within(world, root), &self.states[root]);
        let Some((rival, entity)) = claims.into_iter().find_map(|claim| {
            Some((self.properties.rival(&self.players, root, &claim)?, claim.entity))
        }) else {
            return false;
        };
        self.counters.conflicts += 1;
        let [own, rival, entity] =
            [state.entity, self.states[rival].entity, entity].map(|entity| world.path(entity));
        let why = format!("`{own}` cannot start: `{rival}` is writing to `{entity}`");
        self.refuse(world, root, Diagnostic::warning(why));
        true
    }

    /// Ends a player that has reached its limit and has no timed span or live child left.
    pub(super) fn finish(&mut self, world: &mut World, id: Id) {
        let player = &self.players[id];
        let has_next = !player.backward && !player.timeline.next.is_empty();
        match player.parent() {
            Some(parent) if self.players[parent].backward => self.undo(world, id, Outcome::End),
            Some(_) => {
                if has_next {
                    let fault = Diagnostic::warning("`next` in a nested timeline is ignored");
                    self.warn(world, id, "nested-flow", fault);
                }
                self.conclude(world, id, Outcome::End);
            }
            None => {
                self.conclude(world, id, Outcome::End);
                self.players.transports[id].chaining = has_next;
                if self.mode.policy != Policy::Scrub {
                    self.hand_over_instances(world, id);
                }
                if !has_next {
                    self.end_play(world, id, WaitOutcome::Completed);
                }
                self.retime(world, id);
            }
        }
    }

    /// Settles all the waits on a director whose play is over.
    pub(super) fn end_play(&mut self, world: &mut World, director: Id, outcome: WaitOutcome) {
        self.waits.end(world, director, outcome);
        let record = &self.directors[director];
        self.retiring.extend(record.is_passing.then_some(record.carrier));
    }

    /// Moves a director that has ended on to the first of its timeline's `next` that applies.
    pub(super) fn chain(&mut self, world: &mut World, root: Id) {
        let (player, variables) = (&self.players[root], world.variables());
        let next = &player.timeline.next;
        let chosen = next.iter().find(|(_, condition)| Condition::allows(condition, variables));
        let Some(timeline) = chosen.and_then(|(handle, _)| world.assets().get(handle)) else {
            self.players.transports[root].chaining = false;
            self.end_play(world, root, WaitOutcome::Completed);
            return self.retime(world, root);
        };
        let anchor = self.players.transports[root].anchor.shifted(-player.time);
        self.reset(world, root);
        self.players[root].timeline = timeline;
        self.players.transports[root].anchor = anchor;
        self.tell_kinds(world, root, Interruption::Chain);
        self.changes.mark_stale(root);
    }

    /// Ends a live player where it is: its timed spans and its children end, and it stops writing.
    /// A cancel ends its open-ended spans too, and those that an ended player has left.
    pub(super) fn conclude(&mut self, world: &mut World, id: Id, outcome: Outcome) {
        self.end_spans(world, id, outcome, outcome == Outcome::Cancel);
        if !self.players[id].is_live() {
            return;
        }
        self.set_life(world, id, Life::Ended);
        let root = self.players[id].root;
        if id == root {
            if let Some(clock) = &mut self.players.transports[root].clip_clock {
                clock.end = clock.age.time_at(world.clock().now());
            }
            for key in self.players.family(root).into_iter().flat_map(|id| self.states[id].keys()) {
                self.properties.yield_to_restorers(world, &self.players, key, root);
            }
        }
        let transport = &mut self.players.transports[root];
        if transport.hold.take_if(|(holder, _)| *holder == id).is_some() {
            transport.short = false;
        }
        if let Some(director) = self.states[id].director {
            self.contests.has_vacancy |= std::mem::take(&mut self.directors[director].is_wanted);
            if id != root && self.is_journaled(id) {
                let outcome = match outcome {
                    Outcome::End => WaitOutcome::Completed,
                    Outcome::Cancel => WaitOutcome::Cancelled,
                };
                self.end_play(world, director, outcome);
            }
        }
        if self.states[id].is_told {
            self.signal_end(world, id, outcome);
        }
    }

    fn end_spans(&mut self, world: &mut World, id: Id, outcome: Outcome, open_ended_too: bool) {
        let mut spans = self.open_spans(id);
        if outcome == Outcome::Cancel {
            spans.sort_by_key(|&span| self.child_at(id, span).is_some());
        }
        for index in spans {
            let span = self.players[id].span(index);
            match self.child_at(id, index) {
                Some(child) if open_ended_too && outcome == Outcome::End => {
                    self.end_spans(world, child, outcome, true);
                    self.conclude(world, child, outcome);
                }
                Some(child) if open_ended_too || self.players[child].is_live() => {
                    self.conclude(world, child, outcome)
                }
                None if span.is_timed_effect() || open_ended_too && span.is_effect() => {
                    let passage = match outcome {
                        Outcome::Cancel => Passage::Stopped,
                        Outcome::End if open_ended_too => self.passage(Passage::Jumped),
                        Outcome::End => self.passage(Passage::Played),
                    };
                    self.close(world, id, index, passage)
                }
                _ => {}
            }
        }
    }

    /// Ends a child if it is live, and takes back all that it wrote and spawned.
    pub(super) fn undo(&mut self, world: &mut World, child: Id, outcome: Outcome) {
        self.end_spans(world, child, outcome, true);
        self.conclude(world, child, outcome);
        self.discard(world, child);
    }

    pub(super) fn discard(&mut self, world: &mut World, child: Id) {
        self.take_back(world, child);
        self.remove_player(child);
    }

    pub(super) fn take_back(&mut self, world: &mut World, id: Id) {
        for span in self.open_spans(id) {
            match self.child_at(id, span) {
                Some(child) => self.discard(world, child),
                None => self.close(world, id, span, Passage::Stopped),
            }
        }
    }

    pub(super) fn remove_player(&mut self, id: Id) {
        if let Some(director) = self.states.remove(id).and_then(|state| state.director)
            && self.directors.get(director).is_some_and(|record| record.driven_by == Some(id))
        {
            self.directors[director].driven_by = None;
            self.contests.vacate();
        }
        self.players.remove(id);
    }

    /// Makes what an ended director left final, and puts it at 0 as if it had never played.
    pub(super) fn reset(&mut self, world: &mut World, root: Id) {
        self.tell_kinds(world, root, Interruption::Rewind);
        let family = self.players.family(root);
        self.update_items(world, root);
        for &id in &family {
            while let Some(open) = self.states[id].open.iter_mut().find(|open| open.clock.is_some())
            {
                open.told = JournalState::Forgotten;
                let span = open.span;
                self.close(world, id, span, Passage::Outlived);
            }
        }
        for key in family.iter().flat_map(|&id| self.states[id].keys()) {
            self.properties.commit(world, &self.players, key);
        }
        self.contests.forget(root);
        family[1..].iter().rev().for_each(|&child| self.remove_player(child));
        self.states[root].open.clear();
        self.states[root].spent.clear();
        self.players[root] = Player::new(self.players[root].timeline.clone(), root, Time::ZERO);
        let transport = &mut self.players.transports[root];
        (transport.started, transport.chaining, transport.flipped, transport.short) =
            (false, false, false, false);
        (transport.hold, transport.laps_done, transport.horizon) = (None, 0, Time::ZERO);
        transport.recent_holds.clear();
        transport.branches.clear();
        self.renew(world, root);
    }

    /// Cancels a director, whatever it is doing, and puts it at 0.
    pub(super) fn cancel(&mut self, world: &mut World, root: Id) {
        self.catch_up(world, root);
        self.interrupt(world, root, Interruption::Stop);
        let short = self.players.transports[root].short;
        for id in self.players.family(root) {
            self.players[id].is_cancelled = self.players[id].is_live();
        }
        self.conclude(world, root, Outcome::Cancel);
        self.players.transports[root].short = short;
        self.end_play(world, root, WaitOutcome::Cancelled);
        self.done_early.take_all(root);
        self.reset(world, root);
        self.players.transports[root].generation += 1;
        self.set_off_anew(world, root);
    }
}
