//! How a player's time runs for what keeps a clock of its own, such as a voice or an emitter.

use cueline_engine::{Time, World};

use super::Sequencer;
use super::records::ItemClock;
use crate::compile::{Follows, Passage, Span};
use crate::playback::{ClipClock, DirectorClock, Id, Life};

/// How a director's playhead has moved since its item clocks were last updated.
#[derive(Clone, Copy)]
pub(crate) struct Displacement {
    clock: DirectorClock,
    /// `None` if it has only played.
    displaced: Option<Passage>,
}

impl Displacement {
    /// How an open span reaches the playhead, which is `elapsed` past its start, and its age then. In normal play a span
    /// continues during a hold, and stays ahead of the playhead afterwards.
    pub fn carry(
        self,
        world: &World,
        span: &Span,
        clock: &ItemClock,
        elapsed: Time,
    ) -> (Passage, Time) {
        let age = clock.age.time_at(world.clock().now());
        let runs_through =
            span.is_free && self.displaced == Some(Passage::Jumped) && age > Time::ZERO;
        let passage = self.displaced.filter(|_| !runs_through).unwrap_or(Passage::Played);
        match (self.clock, passage) {
            // The advance that ended its timeline has left it behind.
            (DirectorClock::Manual, _) if age < elapsed && !span.rings_out && !span.is_free => {
                (passage.max(Passage::Sought), elapsed)
            }
            (DirectorClock::Audio, Passage::Played) => {
                let gain = world.clock().audio_gain_since(clock.age.instant());
                (passage, age + gain.scaled(clock.age.rate()))
            }
            (_, Passage::Played) => (passage, age),
            _ => (passage, elapsed),
        }
    }
}

impl Sequencer {
    pub(super) fn take_displacement(&mut self, root: Id) -> Displacement {
        let (clock, is_live) = (self.players.transports[root].clock, self.players[root].is_live());
        let displaced = match self.directors[root].displaced.take() {
            // A skip that stopped at a hold has only been a seek.
            Some(Passage::Skipped) if is_live => Some(Passage::Sought),
            None if is_live && clock == DirectorClock::Manual => Some(Passage::Sought),
            other => other,
        };
        Displacement { clock, displaced }
    }

    /// The rate of all of a director's items, if that is all that could have changed for them.
    pub(super) fn plain_rate(&self, world: &World, root: Id, moved: Displacement) -> Option<f64> {
        let transport = &self.players.transports[root];
        let is_plain = moved.displaced.is_none()
            && moved.clock != DirectorClock::Audio
            && transport.nested == 0
            && transport.pacing.is_none()
            && transport.clip_clock.is_none()
            && self.players[root].is_live()
            && !self.players[root].backward;
        is_plain.then(|| self.item_time(world, root).1).filter(|&rate| rate >= 0.0)
    }

    /// A player's time and its rate, as if neither a hold nor its end had stopped it.
    pub(super) fn item_time(&self, world: &World, id: Id) -> (Time, f64) {
        self.paced_time(world, id, Follows::Playhead)
    }

    /// The age that an item has if no hold has let it get ahead of the playhead, and its rate.
    pub(super) fn level_age(
        &self,
        world: &World,
        id: Id,
        start: Time,
        follows: Follows,
    ) -> (Time, f64) {
        let (time, rate) = self.paced_time(world, id, follows);
        let until = self.players.time_at(self.players[id].root, world.clock().now());
        (time - start + self.players.gain(id, start, until, follows), rate)
    }

    fn paced_time(&self, world: &World, id: Id, follows: Follows) -> (Time, f64) {
        let (player, scale) = (&self.players[id], world.clock().rate());
        let Some(link) = &player.link else {
            let transport = &self.players.transports[id];
            // What slows a clip slows the director on its clock, but not all of that one's sounds.
            let clip_rate = |clock: &ClipClock| {
                let is_paced = self.players.transport_of(clock.clip.0).pacing.is_some();
                match is_paced && follows != Follows::Playhead && clock.age.rate() > 0.0 {
                    true => self.paced_time(world, clock.clip.0, follows).1,
                    false => clock.age.rate(),
                }
            };
            if let Some(clock) =
                transport.clip_clock.as_ref().filter(|_| player.life == Life::Ended)
            {
                let since = clock.age.time_at(world.clock().now()) - clock.end;
                return (player.time + since, clip_rate(clock));
            }
            let rate = match (player.is_live(), transport.clock) {
                _ if let Some(clock) = &transport.clip_clock => {
                    transport.item_rate(clip_rate(clock), follows)
                }
                (true, DirectorClock::Manual) => 0.0,
                (true, DirectorClock::Game) => {
                    transport.item_rate(transport.own_scale(world.clock()), follows)
                }
                // A correction of the `audio` clock reaches spans as a move, not as a change of pitch.
                (true, _) => transport.item_rate(1.0, follows),
                (false, _) if self.wrappers.is_frozen(world, self.states[id].entity) => 0.0,
                (false, DirectorClock::Game | DirectorClock::Manual) => scale,
                (false, _) => 1.0,
            };
            return (self.players.time_at(id, world.clock().now()), rate);
        };
        let ((time, rate), speed) =
            (self.paced_time(world, link.parent, follows), link.window.speed);
        match player.is_live() {
            true => (player.time_under(time), rate * speed),
            false => {
                (player.time + (time - link.parent_time).scaled(speed.abs()), rate * speed.abs())
            }
        }
    }

    /// The latest time of a player's present lap that the timelines above it let it reach.
    pub(super) fn last_time(&self, id: Id) -> Time {
        let player = &self.players[id];
        let cut = player.link.as_ref().map(|link| {
            let last = link.window.child_time(self.last_time(link.parent));
            last.max(link.window.first) - player.lap_start()
        });
        cut.unwrap_or(Time::FOREVER).min(player.timeline.duration())
    }
}
