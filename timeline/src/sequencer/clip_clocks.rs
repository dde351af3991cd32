//! Directors that take their time from a clip: those in its prefab, and that of its effect.
//!
//! Each stays a director of its own, with its own speed, loop, flow and commands. In play it runs at
//! the clip's rate. When the clip's playhead is moved at once, it is [carried](super::carrying) along.

use cueline_engine::time::Anchor;
use cueline_engine::{Time, World};

use super::Sequencer;
use super::task::{Goal, Outcome, Task};
use super::wrappers::News;
use crate::compile::ItemKey;
use crate::director::Command;
use crate::playback::{ClipClock, DirectorClock, Id, Life, Looping, Mode, Policy};

impl Sequencer {
    /// Puts an idle director on the clock of an open span, unless it is on the manual one.
    pub(super) fn take_clip_clock(
        &mut self,
        world: &World,
        root: Id,
        clip: (Id, u32),
        is_effect: bool,
    ) {
        self.leave_clip_clock(root);
        if self.players.transports[root].clock == DirectorClock::Manual {
            return;
        }
        let start = (Time::ZERO, self.players[root].time);
        let (transport, now) = (&mut self.players.transports[root], world.clock().now());
        transport.setting_off = true;
        transport.clip_clock = Some(Box::new(ClipClock {
            clip,
            age: Anchor::new(now, Time::ZERO, 0.0),
            start,
            end: Time::ZERO,
            is_reversing: false,
            is_effect,
        }));
        self.list_clip_director(root);
        self.follow_soon(self.players[clip.0].root);
        self.resync(root, false);
    }

    pub fn list_clip_director(&mut self, root: Id) {
        let Some(leader) = self.leader(root) else { return };
        let order = |&root: &Id| self.players.order(root);
        let record = &mut self.directors[leader];
        let at = record.clip_directors.partition_point(|other| order(other) < order(&root));
        record.clip_directors.insert(at, root);
        record.rated = record.rated.min(at as u32);
    }

    pub(super) fn leave_clip_clock(&mut self, root: Id) {
        if let Some(leader) = self.leader(root) {
            let record = &mut self.directors[leader];
            record.clip_directors.retain(|&other| other != root);
            record.rated = record.rated.saturating_sub(1);
            self.players.transports[root].clip_clock = None;
        }
    }

    /// Lets the directors on the clock of a span that has closed go on by their own.
    pub(super) fn free_clip_directors(&mut self, world: &mut World, clip: (Id, u32)) {
        let listed = self.directors[self.players[clip.0].root].clip_directors.iter().copied();
        let is_on_it = |&root: &Id| self.clip_clock(root).is_some_and(|it| it.clip == clip);
        for root in listed.filter(is_on_it).collect::<Vec<_>>() {
            // In reverse it is only positioned at the end of each step, so it is undone silently.
            if let Some(&ClipClock { start, is_reversing: true, .. }) = self.clip_clock(root) {
                let policy = std::mem::replace(&mut self.mode.policy, Policy::Scrub);
                self.take_back_play(world, root, start.1);
                self.mode.policy = policy;
            }
            self.leave_clip_clock(root);
            self.retime_changed(world, root);
        }
    }

    pub(super) fn clip_clock(&self, root: Id) -> Option<&ClipClock> {
        self.players.transports[root].clip_clock.as_deref()
    }

    /// How much time a director's clip clock has given it so far.
    pub(super) fn clock_age(&self, world: &World, root: Id) -> Option<Time> {
        self.clip_clock(root).map(|clock| clock.age.time_at(world.clock().now()))
    }

    /// The director that plays the clip which this one takes its time from.
    pub fn leader(&self, root: Id) -> Option<Id> {
        self.clip_clock(root).map(|clock| self.players[clock.clip.0].root)
    }

    /// Whether a director's time comes from calls of `advance`, its own or those of a leader.
    pub(super) fn is_manual(&self, root: Id) -> bool {
        let mut leaders = std::iter::successors(Some(root), |&root| self.leader(root));
        leaders.any(|root| self.players.transports[root].clock == DirectorClock::Manual)
    }

    pub(super) fn note_clip_start(&mut self, world: &World, root: Id) {
        let player = &self.players[root];
        let (time, is_first) = (player.time, player.timeline.handle == self.directors[root].first);
        if let Some(clock) = self.players.transports[root].clip_clock.as_mut().filter(|_| is_first)
        {
            clock.start = (clock.age.time_at(world.clock().now()), time);
        }
    }

    fn clip_age(&self, world: &World, (id, span): (Id, u32)) -> Time {
        let (player, state) = (&self.players[id], &self.states[id]);
        let is_played =
            self.directors[player.root].displaced.is_none() && !self.is_manual(player.root);
        match state.item_clock(span).filter(|_| is_played) {
            Some(clock) => clock.age.time_at(world.clock().now()),
            None => self.item_time(world, id).0 - player.timeline.spans[span as usize].start,
        }
    }

    /// After a director's playhead has jumped, moves the directors on its clips' clocks to match.
    pub(super) fn resync_clip_directors(&mut self, leader: Id, rewinds: bool) {
        for root in self.directors[leader].clip_directors.clone() {
            self.resync(root, rewinds);
        }
    }

    fn resync(&mut self, root: Id, rewinds: bool) {
        let is_backward = self.leader(root).is_some_and(|leader| self.players[leader].backward);
        let is_silent = rewinds || is_backward || self.mode.policy == Policy::Scrub;
        let mode =
            Mode { policy: if is_silent { Policy::Scrub } else { Policy::Pass }, ..self.mode };
        self.inbox.push((self.directors[root].carrier, Command::FollowClip { mode, rewinds }));
    }

    /// Gives each director on one of `leader`'s clips the present rate of that clip. While the
    /// leader `is_level`, only newcomers can lack it.
    pub(super) fn update_clip_rates(&mut self, world: &World, leader: Id, is_level: bool) {
        let (now, order) = (world.clock().now(), self.players.order(leader));
        let is_over = !self.players[leader].is_live() && self.clip_clock(leader).is_none();
        let record = &mut self.directors[leader];
        let rated = std::mem::replace(&mut record.rated, record.clip_directors.len() as u32);
        let unrated = record.clip_directors[if is_level { rated as usize } else { 0 }..].to_vec();
        for root in unrated {
            let Some(&ClipClock { clip, age, is_effect, .. }) = self.clip_clock(root) else {
                continue;
            };
            let rate = match is_over && !is_effect {
                true => self.players.transports[root].own_scale(world.clock()),
                false => self.item_time(world, clip.0).1,
            };
            let is_backward = |id: Id| self.players[id].is_live() && self.players[id].backward;
            let is_reversing = rate < 0.0 || is_backward(leader) || is_backward(clip.0);
            if rate < 0.0 && !self.reversing.contains(&(leader, order)) {
                self.reversing.push((leader, order));
            }
            let Some(clock) = &mut self.players.transports[root].clip_clock else { continue };
            let was_reversing = std::mem::replace(&mut clock.is_reversing, is_reversing);
            if age.rate() != rate.max(0.0) {
                clock.age = age.with_rate(now, rate.max(0.0));
                self.retime_changed(world, root);
            }
            if is_reversing || was_reversing {
                self.resync(root, true);
            } else if self.players.transports[leader].clock == DirectorClock::Audio {
                let catch_up = Command::FollowClip { mode: Mode::default(), rewinds: false };
                self.inbox.push((self.directors[root].carrier, catch_up));
            }
        }
    }

    /// Brings a director to its clip's age. Unless it `rewinds`, it keeps the time that it gained
    /// during holds, so that nothing happens twice.
    pub(super) fn follow_clip(&mut self, world: &mut World, root: Id, rewinds: bool) {
        let Some(clock) = self.clip_clock(root) else { return };
        let (own, age) = (clock.age.time_at(world.clock().now()), self.clip_age(world, clock.clip));
        let (age, carrier) =
            (if rewinds { age } else { age.max(own) }, self.directors[root].carrier);
        let end =
            self.wrappers.emission_end(world, carrier).filter(|&end| clock.is_effect && end <= age);
        let player = &self.players[root];
        // A clip that cut it short in one lap of its timeline may not in another.
        let was_cut = clock.is_effect
            && player.life == Life::Ended
            && player.time < player.timeline.duration();
        let reached = if player.life == Life::Ended { clock.end } else { own };
        let has_overrun = self.mode.policy == Policy::Scrub && end.is_some_and(|end| end < reached);
        let own = if has_overrun || rewinds && was_cut && end.unwrap_or(age) > clock.end {
            self.replay(world, root, age, clock.start)
        } else if age < own {
            self.rewind(world, root, age)
        } else {
            own
        };
        if end.is_some() {
            // A clip that was jumped over whole has never played.
            if self.mode.policy == Policy::Pass && self.players[root].life == Life::Idle {
                self.mode.policy = Policy::Scrub;
            }
            self.tasks.push(Task::Command(carrier, Command::EndWithClip { mode: self.mode, age }));
        }
        if own < end.unwrap_or(age) {
            self.begin_move(root, Goal::Age(end.unwrap_or(age)), self.mode);
        }
    }

    /// Takes a director back to `age`, or to its start if it has to be played from there. Gives
    /// the age that it has come to.
    fn rewind(&mut self, world: &mut World, root: Id, age: Time) -> Time {
        let (player, transport) = (&self.players[root], &self.players.transports[root]);
        let Some(clock) = &transport.clip_clock else { return age };
        let (start, rate) = (clock.start, transport.unheld_rate(1.0));
        let time = player.time - (clock.age.time_at(world.clock().now()) - age).scaled(rate);
        let is_even = player.timeline.flow.is_empty() && transport.pacing.is_none();
        let is_straight = rate > 0.0 && is_even && time >= Time::ZERO;
        match player.life {
            Life::Live if is_straight && age > start.0 => self.land(world, root, time, None),
            Life::Live if rate == 0.0 => {}
            Life::Ended if age >= clock.end => self.resync_clip_directors(root, true),
            Life::Idle => {}
            _ => return self.replay(world, root, age, start),
        }
        self.set_clip_age(world, root, age)
    }

    fn replay(&mut self, world: &mut World, root: Id, age: Time, start: (Time, Time)) -> Time {
        self.take_back_play(world, root, start.1);
        self.set_clip_age(world, root, age.min(start.0))
    }

    fn set_clip_age(&mut self, world: &mut World, root: Id, age: Time) -> Time {
        if let Some(clock) = &mut self.players.transports[root].clip_clock {
            clock.age = Anchor::new(world.clock().now(), age, clock.age.rate());
        }
        self.note_displacement(world, root);
        age
    }

    /// As [`replay`](Self::replay), for a director that no clip gives its time any more.
    pub(super) fn replay_alone(&mut self, world: &mut World, root: Id, age: Time, is_cut: bool) {
        // Another clip may have taken it within the same instant.
        if self.clip_clock(root).is_some() {
            return;
        }
        self.take_back_play(world, root, Time::ZERO);
        self.players.transports[root].playing = true;
        if !self.make_ready(world, root) {
            return;
        }
        if is_cut {
            let end = Command::EndWithClip { mode: self.mode, age };
            self.tasks.push(Task::Command(self.directors[root].carrier, end));
        }
        let duration = self.players[root].timeline.duration();
        let goal = match self.players.transports[root].looping {
            Looping::Once if age >= duration => Goal::End,
            _ => Goal::Time(age.wrapped(duration), None),
        };
        self.begin_move(root, goal, self.mode);
    }

    /// Cancels a director, takes back all that it did, and puts it at `time` of its first timeline.
    fn take_back_play(&mut self, world: &mut World, root: Id, time: Time) {
        self.catch_up(world, root);
        self.conclude(world, root, Outcome::Cancel);
        self.take_back(world, root);
        self.reset(world, root);
        let player = &mut self.players[root];
        if let Some(first) = world.assets().get(&self.directors[root].first) {
            player.timeline = first;
        }
        player.time = player.timeline.clamp(time);
        self.players.transports[root].generation += 1;
        self.set_off_anew(world, root);
    }

    pub(super) fn end_with_clip(&mut self, world: &mut World, root: Id, age: Time) {
        self.conclude(world, root, Outcome::End);
        let is_idle = self.players[root].life == Life::Idle;
        let transport = &mut self.players.transports[root];
        (transport.playing, transport.chaining) = (transport.playing && !is_idle, false);
        if self.clock_age(world, root).is_some_and(|own| own != age) {
            self.set_clip_age(world, root, age);
        }
    }

    /// Applies a change in an effect to the effect's director.
    pub(super) fn apply_news(&mut self, world: &mut World, root: Id, news: News) {
        let outer = self.mode;
        match news {
            News::Frozen => self.follow_soon(root),
            News::Emission => self.resync(root, false),
            News::Freed => self.leave_clip_clock(root),
            News::Returned { age, is_cut } => {
                self.leave_clip_clock(root);
                self.inbox.push((self.directors[root].carrier, Command::Replay { age, is_cut }));
            }
            News::Clip { key, is_silent } => {
                self.mode.policy = if is_silent { Policy::Scrub } else { outer.policy };
                self.leave_clip_clock(root);
                if self.players[root].life != Life::Idle {
                    self.take_back_play(world, root, Time::ZERO);
                }
                let clip = key.and_then(|key| self.find_item(key));
                self.players.transports[root].playing = clip.is_some();
                clip.into_iter().for_each(|clip| self.take_clip_clock(world, root, clip, true));
            }
        }
        self.mode = outer;
        self.retime_changed(world, root);
    }

    /// The player and the open span that a track knows by this key.
    fn find_item(&self, key: ItemKey) -> Option<(Id, u32)> {
        let id = self.active.player_of(key)?;
        Some((id, self.states[id].open[self.states[id].find_key(key)?].span))
    }
}
