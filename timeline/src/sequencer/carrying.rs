//! Carrying the directors on [clips' clocks](super::clip_clocks) through a move that takes no time.
//!
//! Their events and their leader's are taken in the order that play would take them, so a skip
//! delivers the same lasting markers in the same order.

use cueline_engine::{Time, World};

use super::Sequencer;
use super::limits::MAX_NESTED_TURNS;
use super::task::{Goal, Move, Next, Task};
use crate::compile::{EdgeKind, Role};
use crate::playback::{DirectorClock, Id, Life, Policy, Step};

/// The next event of a carried director. The least goes first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Soonest {
    /// How long until it happens, in the time of the director that was asked.
    after: Time,
    /// Whether it is a start or a resume, which needs some time to go by.
    waits: bool,
    order: u64,
    root: Id,
}

impl Soonest {
    fn is_within(self, time: Time, inclusive: bool) -> bool {
        self.after < time || self.after == time && inclusive && !self.waits
    }

    /// The same event in an outer time, against which its own runs at `rate`. `None` unless that
    /// is positive.
    fn under(self, rate: f64) -> Option<Self> {
        (rate > 0.0).then(|| Self { after: self.after.divided(rate), ..self })
    }
}

impl Sequencer {
    /// Whether the move under way is that of a director which is being carried.
    pub(super) fn is_carried(&self) -> bool {
        matches!(self.tasks.last(), Some(Task::Move(Move { goal: Goal::Age(_), .. })))
    }

    /// Brings the directors on a director's clips up to its next `step`, or to its goal. True if
    /// that has moved anything, so that the step has to be looked for again.
    pub(super) fn lead(&mut self, world: &mut World, current: Move, step: Option<Next>) -> bool {
        let root = current.root;
        if self.directors[root].clip_directors.is_empty() {
            return false;
        }
        let (player, transport) = (&self.players[root], &self.players.transports[root]);
        let is_advanced = transport.clock == DirectorClock::Manual
            && transport.anchor.rate() > 0.0
            && matches!(current.goal, Goal::Instant(_));
        let next = self.next(root).map_or(player.time, |next| self.time_of(root, next));
        let until = match current.goal {
            _ if !player.is_live() || player.backward => player.time,
            Goal::Instant(until) if is_advanced => next.min(transport.anchor.time_at(until)),
            Goal::Time(time, _) => next.min(time),
            Goal::End if step.is_some() => next,
            _ => player.time,
        };
        // A manual playhead may be a flick short of its step, by rounding.
        let until = if is_advanced && step.is_some() && !player.backward { next } else { until };
        let (from, ahead) = (player.time, (until - player.time).max(Time::ZERO));
        let inclusive = step.map_or(is_advanced, |step| self.closes_clip(step));
        if ahead == Time::ZERO && !inclusive {
            return false;
        }
        self.catch_up_clip_directors(world, root);
        let due = self.soonest_below(root).filter(|due| due.is_within(ahead, inclusive));
        let moved = due.map_or(ahead, |due| due.after);
        if moved > Time::ZERO {
            self.players.move_on(root, from + moved);
            let transport = &mut self.players.transports[root];
            transport.short = false;
            if let (Goal::Instant(until), true) = (current.goal, is_advanced) {
                let now = transport.anchor.instant_of(from + moved).min(until);
                transport.manual_now = transport.manual_now.max(now);
            }
            self.give_time_below(world, root, moved);
        }
        due.into_iter().for_each(|due| self.begin_instant(world, due.root));
        due.is_some() || moved > Time::ZERO
    }

    /// Takes one step of a director that is being carried to `age`, or finishes the move.
    pub(super) fn carry(&mut self, world: &mut World, current: Move, age: Time) {
        let root = current.root;
        let own = self.clock_age(world, root);
        let left = own.map_or(Time::ZERO, |own| (age - own).max(Time::ZERO));
        self.catch_up_clip_directors(world, root);
        let due = self.soonest(root).filter(|due| own.is_some() && due.is_within(left, true));
        let moved = due.map_or(left, |due| due.after);
        if moved > Time::ZERO {
            if self.is_mid_instant() {
                return self.end_instant(world, Some(root));
            }
            self.give_time(world, root, moved);
        }
        match due {
            Some(due) if due.root != root => self.begin_instant(world, due.root),
            // Past the limit of turns nothing more is due, and the move ends.
            Some(_) => _ = self.arrive_at_next(world, root).map(|it| self.take(world, current, it)),
            None => self.finish_carry(world, root),
        }
    }

    fn finish_carry(&mut self, world: &mut World, root: Id) {
        let (policy, is_moving) = (self.mode.policy, self.is_carried_along(root));
        let is_age = |work: &&Task| matches!(work, Task::Move(Move { goal: Goal::Age(_), .. }));
        if !policy.delivers() && self.tasks.iter().filter(is_age).count() == 1 {
            self.leave_markers_ahead(world, root);
        }
        if policy.is_jump() && self.players[root].life != Life::Idle {
            self.mode.policy = Policy::Play;
            self.announce(world, root);
        }
        self.set_off_anew(world, root);
        self.players.transports[root].setting_off = policy == Policy::Scrub || !is_moving;
        self.finish_move(world, root, self.next(root));
    }

    /// The markers of the instant that a silent move ends on are still to come.
    fn leave_markers_ahead(&mut self, world: &World, root: Id) {
        if self.is_carried_along(root) {
            let player = &mut self.players[root];
            let met = player.edges_here().0.iter().rev();
            player.cursor -= met.take_while(|edge| edge.kind == EdgeKind::Fire).count() as u32;
        }
        for below in self.directors[root].clip_directors.clone() {
            self.leave_markers_ahead(world, below);
            self.schedule_next(world, below, self.next(below));
        }
    }

    /// Has a carried director play the instant of its next event, to which it has been brought.
    fn begin_instant(&mut self, world: &mut World, root: Id) {
        self.arrive_at_next(world, root);
        let age = self.clock_age(world, root).unwrap_or_default();
        self.begin_move(root, Goal::Age(age), self.mode);
    }

    /// Puts a director exactly on its next event, whatever the rounding, or lets go of its hold.
    fn arrive_at_next(&mut self, world: &mut World, root: Id) -> Option<Next> {
        self.players.transports[root].setting_off = false;
        if self.players.transports[root].hold.is_some() {
            self.let_go(world, root);
            return None;
        }
        let time = self.time_of(root, self.next(root)?);
        self.players.move_on(root, time);
        // It is read from here until it is anchored anew.
        self.players.transports[root].horizon = time;
        self.next(root)
    }

    /// How long it is, in a director's time, until the next event of those that it carries.
    pub(super) fn until_carried_event(&self, root: Id) -> Option<Time> {
        self.soonest_below(root).map(|due| due.after)
    }

    fn catch_up_clip_directors(&mut self, world: &World, leader: Id) {
        for root in self.directors[leader].clip_directors.clone() {
            self.catch_up(world, root);
            self.catch_up_clip_directors(world, root);
        }
    }

    /// Whether a step may end a control clip. The last events of what that plays come first.
    fn closes_clip(&self, step: Next) -> bool {
        let Next::Step(due) = step else { return false };
        let timeline = &self.players[due.player].timeline;
        match due.step {
            Step::Edge(edge) if edge.kind == EdgeKind::Close => {
                &*timeline.tracks[edge.track as usize].type_name == "control"
                    && !matches!(timeline.spans[edge.index as usize].role, Role::Child(_))
            }
            step => step == Step::Limit,
        }
    }

    /// How fast a director's clip ages, against the outermost playhead above that clip.
    fn clip_rate(&self, root: Id) -> f64 {
        let above =
            self.clip_clock(root).into_iter().flat_map(|it| self.players.lineage(it.clip.0));
        let speed = |id: Id| {
            let speed = self.players[id].link.as_ref()?.window.speed;
            Some(if self.players[id].is_live() { speed } else { speed.abs() })
        };
        above.filter_map(speed).product()
    }

    /// How fast the clips of a carried director age, against its own clip.
    fn carried_rate(&self, root: Id) -> f64 {
        match self.players[root].life {
            Life::Ended => 1.0,
            _ => self.players.transports[root].unheld_rate(1.0),
        }
    }

    /// Whether a director's playhead moves when it is given time.
    fn is_carried_along(&self, root: Id) -> bool {
        self.players[root].is_live() && self.players.transports[root].wanted_rate(1.0) != 0.0
    }

    fn soonest_below(&self, leader: Id) -> Option<Soonest> {
        let listed = self.directors[leader].clip_directors.iter();
        listed.filter_map(|&root| self.soonest(root)?.under(self.clip_rate(root))).min()
    }

    /// The next event of a director or of any that it carries, in the time of its clip.
    fn soonest(&self, root: Id) -> Option<Soonest> {
        if self.carried_turns > MAX_NESTED_TURNS {
            return None;
        }
        let (time, transport) = (self.players[root].time, &self.players.transports[root]);
        let below = self.soonest_below(root).and_then(|it| it.under(self.carried_rate(root)));
        let hold = self.players.held_at(root).and_then(|item| item.hold());
        let next = self.next(root).filter(|_| hold.is_none_or(|hold| !self.stops_at(hold, true)));
        let own = next.and_then(|next| {
            let to = if hold.is_some() { time } else { self.time_of(root, next) };
            let is_at_anchor = to == transport.anchor.time_at(transport.anchor.instant());
            let waits = hold.is_some() || transport.setting_off && is_at_anchor;
            Soonest { after: (to - time).max(time - to), waits, order: transport.order, root }
                .under(transport.unheld_rate(1.0).abs())
        });
        match (own, below, next) {
            (Some(own), Some(below), Some(next)) if self.closes_clip(next) => {
                Some(if below.is_within(own.after, true) { below } else { own })
            }
            _ => own.into_iter().chain(below).min(),
        }
    }

    fn give_time_below(&mut self, world: &mut World, leader: Id, time: Time) {
        for root in self.directors[leader].clip_directors.clone() {
            self.give_time(world, root, time.scaled(self.clip_rate(root)));
        }
    }

    /// Moves a carried director on by so much of its clip's time, in which it has no event.
    fn give_time(&mut self, world: &mut World, root: Id, time: Time) {
        let transport = &mut self.players.transports[root];
        let Some(clock) = transport.clip_clock.as_mut().filter(|_| time > Time::ZERO) else {
            return;
        };
        clock.age = clock.age.shifted(time);
        // A correction of the `audio` clock must not start its sounds again.
        let is_displaced = self.mode.policy != Policy::Play || clock.age.rate() == 0.0;
        let (from, step) = (self.players[root].time, time.scaled(self.carried_rate(root)));
        if let Some(next) = self.next(root).filter(|_| self.is_carried_along(root)) {
            let next = self.time_of(root, next);
            self.players.move_on(root, (from + step).clamp(from.min(next), from.max(next)));
            self.players.transports[root].short = false;
        }
        self.give_time_below(world, root, step);
        if is_displaced {
            self.note_displacement(world, root);
        }
        self.set_off_anew(world, root);
        self.players.transports[root].setting_off = !self.is_carried_along(root);
        self.schedule_next(world, root, self.next(root));
        self.show(world, root);
    }
}
