//! Directors that wait at a hold, and the holds that wait for an item to be done.

use cueline_engine::{Entity, Time, World};

use super::Sequencer;
use crate::compile::Evaluator;
use crate::playback::{Id, Mode};

impl Sequencer {
    /// The directors that wait at a hold, oldest first.
    pub(super) fn held_directors(&self) -> impl Iterator<Item = Entity> {
        let held = self.held.iter().filter(|&&(order, root)| self.is_held(root, order));
        held.map(|&(_, root)| self.directors[root].carrier)
    }

    fn is_held(&self, root: Id, order: u64) -> bool {
        self.exists(root, order) && self.players.transports[root].hold.is_some()
    }

    /// Lists a held director, so that finding the options on show takes no search.
    pub(super) fn note_held(&mut self, root: Id) {
        self.held.insert((self.players.order(root), root));
    }

    /// Forgets the directors that have been released, and rechecks those that wait for an item.
    pub(super) fn review_holds(&mut self) {
        let mut held = std::mem::take(&mut self.held);
        held.retain(|&(order, root)| self.is_held(root, order));
        for &(_, root) in &held {
            if self.awaited_span(root).is_some() {
                self.follow_soon(root);
            }
        }
        self.held = held;
    }

    /// The age at which a span is done, if its timeline has to wait for that. On a manual clock
    /// nothing ages during a hold.
    pub(super) fn overrun(&self, world: &World, id: Id, span: u32) -> Option<Time> {
        let player = &self.players[id];
        let span = &player.timeline.spans[span as usize];
        let age =
            player.track(span.track).kind.overrun(span.item as usize, self.playhead(id), world);
        let end = span.end.min(player.timeline.duration());
        let room = end - span.start + self.gain(id, span.start..end, span.follows);
        age.filter(|&age| age > room && !self.is_manual(player.root))
    }

    /// The instant at which an open span is done, unless it already is. It is `FOREVER` while the
    /// span stands still.
    pub(super) fn done_at(&self, world: &World, id: Id, span: u32) -> Option<Time> {
        let length = self.overrun(world, id, span)?;
        let age = self.states[id].item_clock(span)?.age;
        let now = world.clock().now();
        match age.rate() {
            0.0 => (age.time_at(now) < length).then_some(Time::FOREVER),
            rate if rate < 0.0 => None,
            _ if length >= Time::LIMIT => Some(Time::FOREVER),
            _ => Some(age.instant_of(length)).filter(|&end| end > now),
        }
    }

    /// The player and the span that a director waits for.
    pub(super) fn awaited_span(&self, root: Id) -> Option<(Id, u32)> {
        let (id, index) = self.players.transports[root].hold?;
        Some((id, self.players[id].flow(index).hold()?.awaited?))
    }

    /// The instant at which a director that waits for a span will be let go, as things stand.
    pub(super) fn release_instant(&self, world: &World, root: Id) -> Option<Time> {
        let (id, span) = self.awaited_span(root)?;
        self.done_at(world, id, span).filter(|&end| end < Time::FOREVER)
    }

    /// Lets go of a hold whose span is done, or puts that instant on the event queue.
    pub(super) fn review_awaited_span(&mut self, world: &mut World, root: Id) {
        let Some((id, span)) = self.awaited_span(root) else { return };
        let Some(end) = self.done_at(world, id, span) else {
            self.mode = Mode::default();
            self.let_go(world, root);
            return self.retime(world, root);
        };
        let order = self.players.order(root);
        self.queue.set(root, order, (end < Time::FOREVER).then_some((end, false)));
    }
}
