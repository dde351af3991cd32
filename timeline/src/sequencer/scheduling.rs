//! Tying a director's playhead to its clock, and putting its next event on the event queue.

use cueline_engine::World;
use cueline_engine::time::Anchor;

use super::Sequencer;
use super::task::Next;
use crate::playback::{DirectorClock, Id, Life};

impl Sequencer {
    /// Brings a director's playhead to the present, so that a change can take effect from there.
    pub fn catch_up(&mut self, world: &World, root: Id) {
        let time = self.players.time_at(root, world.clock().now());
        self.players.move_on(root, time);
    }

    /// As [`retime`](Self::retime), after a change that no step would show if it stands still.
    pub fn retime_changed(&mut self, world: &World, root: Id) {
        self.retime(world, root);
        if self.players.stands_still(root) {
            self.relist_tracks(root);
        }
    }

    /// Re-anchors a director if its rate should change, and puts its next event on the event queue.
    pub fn retime(&mut self, world: &World, root: Id) {
        let (player, transport) = (&self.players[root], &self.players.transports[root]);
        if transport.hold.is_some() || !transport.recent_holds.is_empty() {
            let (shown, clock) = (player.shown_time(player.time, true), world.clock());
            let scale = transport.scale(clock);
            self.players.transports[root].follow_holds(clock.now(), scale, shown);
            self.note_held(root);
        }
        if self.wanted_rate(world, root) != self.players.transports[root].anchor.rate() {
            self.catch_up(world, root);
            let transport = &self.players.transports[root];
            let has_moved = transport.anchor.rate() != 0.0
                && transport.now(world.clock().now()) > transport.anchor.instant();
            let waits = transport.anchor.rate() == 0.0
                || !transport.started
                || transport.setting_off && !has_moved;
            self.set_off_anew(world, root);
            self.players.transports[root].setting_off = waits;
        }
        let next = self.next(root);
        if !self.players.stands_still(root) {
            // What was released while paused has now set off.
            let is_here = next.is_some_and(|it| self.time_of(root, it) == self.players[root].time);
            self.players.transports[root].short &= is_here;
        }
        self.schedule_next(world, root, next);
    }

    /// Anchors a director at its playhead. The events at that time wait until it starts to move.
    pub fn set_off_anew(&mut self, world: &World, root: Id) {
        let (time, backward) =
            (self.players[root].time, self.players.transports[root].heads_backward());
        if let Some(pacing) = &mut self.players.transports[root].pacing {
            pacing.pace = pacing.map.leaving(time, backward).0;
        }
        let rate = self.wanted_rate(world, root);
        if self.players.stands_still(root) != (rate == 0.0) {
            self.relist_tracks(root);
        }
        let transport = &mut self.players.transports[root];
        transport.anchor = Anchor::new(transport.now(world.clock().now()), time, rate);
        (transport.horizon, transport.setting_off) = (time, true);
    }

    fn wanted_rate(&self, world: &World, root: Id) -> f64 {
        let transport = &self.players.transports[root];
        let scale = transport.scale(world.clock());
        if self.is_finished(root) { 0.0 } else { transport.wanted_rate(scale) }
    }

    /// Whether a director has ended, with nothing to follow.
    pub fn is_finished(&self, root: Id) -> bool {
        let transport = &self.players.transports[root];
        self.players[root].life == Life::Ended && transport.started && !transport.chaining
    }

    #[inline]
    pub fn schedule_next(&mut self, world: &World, root: Id, next: Option<Next>) {
        let horizon = next.map_or(self.players[root].time, |next| self.time_of(root, next));
        let transport = &mut self.players.transports[root];
        transport.horizon = horizon;
        let is_clocked = transport.moves == 0
            && transport.anchor.rate() != 0.0
            && transport.clock != DirectorClock::Manual;
        let arrival = next.filter(|_| is_clocked).map(|_| transport.arrival(horizon));
        let arrival = arrival.map(|(instant, waits)| (instant.max(world.clock().now()), waits));
        self.queue.set(root, transport.order, arrival);
        self.cache.update(&self.players, root);
        self.follow_soon(root);
    }
}
