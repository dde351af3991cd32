//! The one routine that moves a playhead: step by step to a goal, under a policy.

use cueline_engine::actions::Action;

use cueline_engine::{Diagnostic, Time, World};

use super::Sequencer;
use super::task::{Goal, Move, Next, Scope, Task, TooManyIterations};
use crate::compile::{Edge, EdgeKind};
use crate::playback::{DirectorClock, Id, Life, Mode, Policy, Side};

impl Sequencer {
    #[inline]
    pub fn begin_move(&mut self, root: Id, goal: Goal, mode: Mode) {
        let transport = &mut self.players.transports[root];
        transport.moves += 1;
        self.tasks.push(Task::Move(Move {
            root,
            order: transport.order,
            generation: transport.generation,
            goal,
            mode,
            wraps: 0,
        }));
    }

    /// Takes one step of the move on top of the stack, or finishes it.
    pub fn advance(&mut self, world: &mut World, current: Move) {
        let Move { root, order, generation, goal, mode, .. } = current;
        if !self.exists(root, order) {
            self.tasks.pop();
            return;
        }
        self.mode = mode;
        if mode.policy != Policy::Play && generation == self.players.transports[root].generation {
            self.pass_silent_edges(world, root, goal);
        }
        let transport = &self.players.transports[root];
        let (next, is_due) = match goal {
            Goal::Instant(until) => {
                let next = self.next(root);
                let moving = next.filter(|_| transport.anchor.rate() != 0.0);
                let arrival = moving.map(|next| transport.arrival(self.time_of(root, next)));
                let is_due =
                    |(instant, waits): (Time, bool)| instant < until || instant == until && !waits;
                (next, arrival.is_some_and(is_due))
            }
            Goal::Age(age) => return self.carry(world, current, age),
            _ if generation != transport.generation => {
                return self.finish_move(world, root, self.next(root));
            }
            Goal::End => {
                let is_under_way = transport.started || self.players[root].life != Life::Idle;
                (self.next(root), transport.hold.is_none() && is_under_way)
            }
            Goal::Time(time, _) => {
                let due = self.players.next(root);
                (Some(Next::Step(due)), due.at < time)
            }
        };
        let step = next.filter(|_| is_due);
        if self.is_mid_instant()
            && step.is_none_or(|step| self.time_of(root, step) != self.players[root].time)
        {
            return self.end_instant(world, Some(root));
        }
        if self.players.transports[root].active_items > 0 && self.lead(world, current, step) {
            return;
        }
        match step {
            Some(step) => self
                .take(world, current, step)
                .unwrap_or_else(|TooManyIterations| self.cut_short(world, current)),
            None => self.reach_goal(world, current, next),
        }
    }

    /// Leaves behind all but the last of a run of edges that deliver nothing, so that a seek costs
    /// what it delivers and not what it passes.
    fn pass_silent_edges(&mut self, world: &mut World, root: Id, goal: Goal) {
        let (player, transport) = (&self.players[root], &self.players.transports[root]);
        let may_pass = |edge: &Edge| edge.kind == EdgeKind::Fire || edge.is_of_drive();
        let is_plain = player.is_live()
            && player.live.is_empty()
            && !(player.backward || transport.heads_backward())
            && transport.hold.is_none();
        let has_run =
            is_plain && player.ahead().get(..2).is_some_and(|next| next.iter().all(may_pass));
        if !has_run || !self.directors[root].clip_directors.is_empty() {
            return;
        }
        let in_reach = match goal {
            Goal::Instant(_) | Goal::Age(_) => return,
            Goal::Time(time, _) => player.ahead().partition_point(|edge| edge.time < time),
            Goal::End => player.ahead().len(),
        };
        let may_last = |action| world.action(action).is_some_and(Action::may_be_lasting);
        let stop = player.timeline.stops().next(player.cursor, may_last).unwrap_or(u32::MAX);
        let passed = (stop - player.cursor).min(in_reach as u32).saturating_sub(1);
        let last = player.ahead()[passed as usize].time;
        if player.timeline.spans.is_empty() {
            self.players[root].cursor += passed;
        } else if passed > 1 && last > player.time {
            self.players[root].relocate(last, Side::Before);
            self.reconcile(world, root, Scope::ALL);
        }
    }

    #[inline]
    pub fn next(&self, root: Id) -> Option<Next> {
        let (transport, player) = (&self.players.transports[root], &self.players[root]);
        let backward = transport.heads_backward();
        match player.life {
            _ if !transport.started => {
                (!backward || player.time > Time::ZERO).then_some(Next::Start)
            }
            Life::Live if backward != player.backward => Some(Next::Turn),
            Life::Live => {
                let due = self.players.next(root);
                let change =
                    transport.pacing.as_ref().and_then(|it| it.change_before(player, due.at));
                Some(change.map_or(Next::Step(due), Next::Pace))
            }
            _ => transport.chaining.then_some(Next::Chain),
        }
    }

    #[inline]
    pub fn time_of(&self, root: Id, next: Next) -> Time {
        match next {
            Next::Step(due) => due.at,
            Next::Pace(time) => time,
            _ => self.players[root].time,
        }
    }

    pub fn take(
        &mut self,
        world: &mut World,
        current: Move,
        next: Next,
    ) -> Result<(), TooManyIterations> {
        let (root, time) = (current.root, self.time_of(current.root, next));
        let transport = &mut self.players.transports[root];
        if transport.clock == DirectorClock::Manual && matches!(current.goal, Goal::Instant(_)) {
            transport.manual_now = transport.manual_now.max(transport.anchor.instant_of(time));
        }
        (transport.setting_off, transport.short) = (false, false);
        if current.mode.policy != Policy::Play {
            self.note_displacement(world, root);
        }
        self.begin_zone(world, root, next);
        let outcome = match next {
            Next::Start => self.count_iteration(world, root).map(|()| self.start(world, root)),
            Next::Turn => self.count_iteration(world, root).map(|()| self.players.turn(root)),
            Next::Chain => {
                self.chain(world, root);
                Ok(())
            }
            Next::Step(due) => self.take_step(world, due),
            Next::Pace(time) => {
                self.players.move_on(root, time);
                self.set_off_anew(world, root);
                self.players.transports[root].setting_off = false;
                Ok(())
            }
        };
        world.end_zone();
        outcome
    }

    fn reach_goal(&mut self, world: &mut World, current: Move, next: Option<Next>) {
        let root = current.root;
        match current.goal {
            Goal::Instant(until) => {
                let transport = &mut self.players.transports[root];
                transport.manual_now = transport.manual_now.max(until);
                self.finish_move(world, root, next);
            }
            Goal::End | Goal::Age(_) => {
                self.set_off_anew(world, root);
                // A chained start does not wait, so it is played as a part of the skip.
                let transport = &mut self.players.transports[root];
                let chained = (!transport.started && transport.anchor.rate() != 0.0)
                    .then(|| transport.now(world.clock().now()));
                transport.setting_off = chained.is_none();
                self.finish_move(world, root, self.next(root));
                if let Some(now) = chained {
                    self.begin_move(root, Goal::Instant(now), Mode::default());
                }
            }
            Goal::Time(time, label) => {
                if let Some(closing) = self.approach(world, root, time, label) {
                    return self
                        .take_step(world, closing)
                        .unwrap_or_else(|TooManyIterations| self.cut_short(world, current));
                }
                self.note_displacement(world, root);
                let is_jump = current.mode.policy == Policy::Deliver;
                self.mode.policy = if is_jump { Policy::Play } else { Policy::Seek };
                self.settle_on(world, root, if is_jump { Side::Across } else { Side::After });
                self.set_off_anew(world, root);
                self.players.transports[root].setting_off = !is_jump;
                self.finish_move(world, root, self.next(root));
            }
        }
    }

    pub fn finish_move(&mut self, world: &mut World, root: Id, next: Option<Next>) {
        let finished = self.tasks.pop();
        self.lingering.ending.take_if(|it| *it == root);
        self.players.transports[root].moves -= 1;
        self.schedule_next(world, root, next);
        // The end of a step shows what play does; nothing else would show what a command did.
        if !matches!(finished, Some(Task::Move(Move { goal: Goal::Instant(_), .. })))
            || self.players.transports[root].clock == DirectorClock::Manual
        {
            self.show(world, root);
        }
    }

    /// Whether the last step has left properties to write, or a freed child for a clip to take.
    #[inline]
    pub fn is_mid_instant(&self) -> bool {
        self.properties.is_dirty() || self.contests.has_vacancy
    }

    /// Finishes an instant: clips take the children that were freed, then deferred writes are made.
    pub fn end_instant(&mut self, world: &mut World, root: Option<Id>) {
        if std::mem::take(&mut self.contests.has_vacancy) {
            return self.fill_vacancies(world);
        }
        let running = root.filter(|&root| {
            self.players[root].is_live() && world.is_enabled(self.states[root].entity)
        });
        self.properties.flush(world, &self.players, |_, _| false);
        if let Some(root) = running.filter(|&root| !world.is_enabled(self.states[root].entity)) {
            let fault = Diagnostic::warning(
                "an activation track has switched off its own director, which now stands still",
            );
            let help = "put the director on an entity above the one that is switched";
            self.warn(world, root, "self-disabled", fault.with_help(help));
        }
    }
}
