//! What each command does. All take effect at the instant that they are given.

use std::sync::Arc;

use cueline_engine::time::Anchor;
use cueline_engine::{Diagnostic, Entity, Time, World};
use serde_json::Value;

use super::Sequencer;
use super::task::Goal;
use crate::compile::Phase;
use crate::director::{Command, Position};
use crate::events::{Wait, WaitOutcome};
use crate::playback::{DirectorClock, Id, Life, Policy, Side};

impl Sequencer {
    pub(super) fn execute(&mut self, world: &mut World, entity: Entity, command: Command) {
        let Some(&root) = self.by_entity.get(&entity) else {
            if let Command::Wait(wait, _) = command {
                wait.settle(world, WaitOutcome::Cancelled);
            }
            return;
        };
        self.mode = command.mode();
        self.catch_up(world, root);
        match command {
            Command::Wait(wait, marker) => return self.add_wait(world, root, wait, marker),
            Command::SelectOption(index) => return self.directors[root].selected_option = index,
            Command::SetMuted { track, muted } => self.set_muted(world, root, &track, muted),
            Command::Bind { slot, to } => {
                self.directors[root].bindings.set(&slot, to);
                self.note_change_at(entity);
            }
            _ if self.players.transports[root].driven => return,
            Command::Play | Command::Stop | Command::Skip | Command::Finish
                if self.is_finished(root) => {}
            Command::Play => self.players.transports[root].playing = true,
            Command::Pause => self.players.transports[root].playing = false,
            Command::Stop if self.players.transports[root].chaining => {
                self.players.transports[root].chaining = false;
                self.end_play(world, root, WaitOutcome::Completed);
            }
            Command::Stop | Command::Restart => {
                self.players.transports[root].playing = matches!(command, Command::Restart);
                self.cancel(world, root);
            }
            Command::Skip if !self.players[root].timeline.skippable => {}
            Command::Skip | Command::Finish => self.skip(world, root),
            Command::Seek(to) => self.seek(world, root, &to),
            Command::Scrub(to) => self.scrub(world, root, &to),
            Command::Release { name, value } => self.release(world, root, name.as_deref(), value),
            Command::Advance(dt) => {
                let transport = &self.players.transports[root];
                if transport.clock == DirectorClock::Manual {
                    let until = transport.manual_now + dt.max(Time::ZERO);
                    self.begin_move(root, Goal::Instant(until), self.mode);
                }
            }
            Command::SetSpeed(speed) => self.set_speed(root, speed),
            Command::FollowClip { rewinds, .. } => self.follow_clip(world, root, rewinds),
            Command::EndWithClip { age, .. } => self.end_with_clip(world, root, age),
            Command::Replay { age, is_cut } => self.replay_alone(world, root, age, is_cut),
            Command::SetClock(clock) => {
                if clock == DirectorClock::Manual {
                    self.leave_clip_clock(root);
                }
                self.players.transports[root].set_clock(clock, world.clock().now());
                self.set_off_anew(world, root);
            }
        }
        self.retime_changed(world, root);
    }

    fn add_wait(&mut self, world: &mut World, root: Id, wait: Wait, marker: Option<Arc<str>>) {
        let has_ended = |child: Id| self.players[child].life == Life::Ended;
        match self.is_finished(root) || self.directors[root].driven_by.is_some_and(has_ended) {
            true => wait.settle(world, WaitOutcome::Completed),
            false => self.waits.add(root, wait, marker),
        }
    }

    fn set_speed(&mut self, root: Id, speed: f64) {
        let (life, backward) = (self.players[root].life, self.players[root].backward);
        let transport = &mut self.players.transports[root];
        transport.speed = speed;
        if life == Life::Ended {
            // Turned round, a finished director starts again from where it is.
            transport.started = speed == 0.0 || transport.heads_backward() == backward;
            transport.chaining &= transport.started;
        }
    }

    fn set_muted(&mut self, world: &mut World, root: Id, name: &str, muted: bool) {
        let timeline = self.players[root].timeline.clone();
        let names = || timeline.tracks.iter().flat_map(|track| track.names());
        if names().all(|other| other != name) {
            let why = format!("the timeline `{}` has no track `{name}`", timeline.name());
            let fault = Diagnostic::warning(why).with_suggestion(name, names());
            return self.warn(world, root, "no-such-track", fault);
        }
        let changes = &mut self.directors[root].muted;
        changes.retain(|(file, other, _)| (file, &**other) != (&timeline.handle, name));
        changes.push((timeline.handle.clone(), name.to_owned(), muted));
        self.note_change_at(self.directors[root].carrier);
    }

    fn release(&mut self, world: &mut World, root: Id, name: Option<&str>, value: Option<Value>) {
        let Some(item) = self.players.held_at(root) else { return };
        if name.is_some_and(|name| *name != *item.name) {
            return;
        }
        let variable = item.hold().and_then(|hold| hold.variable.as_ref());
        if let Some((variable, value)) = variable.zip(value) {
            world.set_variable(variable, value);
        }
        self.let_go(world, root);
    }

    fn locate(
        &mut self,
        world: &mut World,
        root: Id,
        position: &Position,
    ) -> Option<(Time, Option<u32>)> {
        let timeline = &self.players[root].timeline;
        match position {
            Position::Time(time) => Some((timeline.clamp(*time), None)),
            Position::Label(name) => {
                let found = timeline.find_label(name).map(|(time, label)| (time, Some(label)));
                found.map_err(|fault| self.warn(world, root, "no-such-label", fault)).ok()
            }
        }
    }

    /// Starts a director that has not started, and wakes one that has finished. False if it is refused.
    pub(super) fn make_ready(&mut self, world: &mut World, root: Id) -> bool {
        if !self.players.transports[root].started {
            self.start(world, root);
        } else if !self.players[root].is_live() {
            self.wake(world, root);
        }
        self.players.transports[root].generation += 1;
        self.players.transports[root].started
    }

    fn seek(&mut self, world: &mut World, root: Id, to: &Position) {
        let Some((time, label)) = self.locate(world, root, to) else { return };
        let from = self.players[root].time;
        let passes_hold = label
            .zip(self.players.transports[root].hold)
            .is_some_and(|(label, (id, hold))| id == root && hold < label);
        let player = &self.players[root];
        let passes_item = label.filter(|_| !player.backward).is_some_and(|label| {
            let mut here = player.ahead().iter().take_while(|edge| edge.time <= time);
            here.any(|edge| edge.time == time && edge.phase == Phase::Flow && edge.index < label)
        });
        if time == from && !passes_hold && !passes_item {
            return;
        }
        let is_allowed = self.count_command(world, root);
        if !(is_allowed || time < from && self.can_stall(root)) || !self.make_ready(world, root) {
            return;
        }
        self.players.transports[root].recent_holds.clear();
        if time < from {
            self.land(world, root, time, label);
            return self.stall_unless(is_allowed, world, root);
        }
        self.let_go(world, root);
        if self.players[root].backward {
            self.players.turn(root);
        }
        self.begin_move(root, Goal::Time(time, label), self.mode);
    }

    fn scrub(&mut self, world: &mut World, root: Id, to: &Position) {
        let Some((time, label)) = self.locate(world, root, to) else { return };
        self.players.transports[root].recent_holds.clear();
        let (player, transport) = (&self.players[root], &self.players.transports[root]);
        // What has fired at this very instant must not be ahead again.
        if player.is_live()
            && player.time == time
            && label.is_none()
            && player.side == Side::After
            && transport.hold.is_none()
            && !player.backward
        {
            return self.show(world, root);
        }
        let is_idle = player.life == Life::Idle;
        // A tool may scrub as often as it likes, but an action can set itself off without end.
        let is_allowed = self.outbox.delivered().is_none() || self.count_command(world, root);
        if !(is_allowed || self.can_stall(root)) {
            return;
        }
        if is_idle {
            self.bind(world, root);
            self.serial += 1;
            self.players.transports[root].start_order = self.serial;
            // It has met no jump yet, wherever it was to start.
            self.players[root].relocate(Time::ZERO, Side::Before);
        }
        if !self.players[root].is_live() {
            self.wake(world, root);
        }
        self.players.transports[root].generation += 1;
        self.land(world, root, time, label);
        self.stall_unless(is_allowed, world, root);
    }

    /// Counts a command against its director's iteration limit. False if it is over the limit.
    fn count_command(&mut self, world: &mut World, root: Id) -> bool {
        let policy = std::mem::replace(&mut self.mode.policy, Policy::Play);
        let is_allowed = self.count_iteration(world, root).is_ok();
        self.mode.policy = policy;
        is_allowed
    }

    fn can_stall(&self, root: Id) -> bool {
        self.players.transports[root].clock != DirectorClock::Manual
    }

    /// Drops the rest of a director's step. Dropping its command instead would let a passage that
    /// an action repeats run on out of its loop.
    fn stall_unless(&mut self, is_allowed: bool, world: &World, root: Id) {
        if !is_allowed {
            let resume = world.clock().step_end().max(world.clock().now());
            let (time, anchor) =
                (self.players[root].time, &mut self.players.transports[root].anchor);
            *anchor = Anchor::new(resume, time, anchor.rate());
        }
    }

    /// Puts a live director at `time`, facing forward. The events there wait until it moves.
    pub(super) fn land(&mut self, world: &mut World, root: Id, time: Time, label: Option<u32>) {
        let label = label.or(self.choose_branches(world, root, self.flow_position(root), time));
        self.done_early.take_all(root);
        self.players.transports[root].hold = None;
        self.players[root].backward = false;
        // Until it is anchored anew, its playhead must read where it has been put.
        self.players.transports[root].moves += 1;
        self.put_at(world, root, time, label, Side::After);
        self.players.transports[root].moves -= 1;
        self.set_off_anew(world, root);
        self.show(world, root);
    }

    fn skip(&mut self, world: &mut World, root: Id) {
        let (player, transport) = (&self.players[root], &self.players.transports[root]);
        let hold = self.players.held_at(root).and_then(|item| item.hold());
        let cannot_start =
            !transport.started && transport.heads_backward() && player.time == Time::ZERO;
        let has_ended = transport.chaining;
        if cannot_start
            || has_ended
            || hold.is_some_and(|hold| hold.stops_a_skip())
            || self.outbox.delivered().is_some() && !self.count_command(world, root)
            || !self.make_ready(world, root)
        {
            return;
        }
        self.counters.skips += 1;
        self.players.transports[root].recent_holds.clear();
        self.let_go(world, root);
        self.begin_move(root, Goal::End, self.mode);
    }
}
