//! The commonest event, passed without the bookkeeping of a move.

use cueline_engine::journal::Author;
use cueline_engine::{Time, World};

use super::Sequencer;
use crate::events::{Pending, Topic};
use crate::playback::{Id, Side};

impl Sequencer {
    /// Plays a director's instant if all that it holds is one plain marker. Nothing is then left of
    /// the instant for an action to interrupt, so no move has to be kept open around it.
    ///
    /// It fills in `pending`. With `None` nothing was done, and the instant is left to a move.
    #[inline(always)]
    pub(super) fn pass_lone_marker(
        &mut self,
        world: &mut World,
        root: Id,
        instant: Time,
        pending: &mut Pending,
    ) -> Option<()> {
        let (player, transport) = self.players.outermost_mut(root);
        let [edge, rest @ ..] = &player.timeline.edges(false).get(player.cursor as usize..)? else {
            return None;
        };
        let is_plain_play = player.is_live()
            && transport.started
            && transport.nested == 0
            && !player.backward
            && transport.anchor.rate() > 0.0;
        // Rounding at an odd speed could leave a playhead that is paused here a flick off the marker.
        let is_alone = edge.is_lone_marker
            && player.time < edge.time
            && transport.anchor.time_at(instant) == edge.time;
        let is_watched = || {
            self.outbox.is_subscribed(Topic::Marker)
                || !self.done_early.of(root).is_empty()
                || !self.waits.on(root).is_empty()
        };
        if !(is_plain_play && is_alone) || is_watched() {
            return None;
        }
        let (point, state) = (&player.timeline.points[edge.index as usize], &self.states[root]);
        let track = state.tracks.get(edge.track as usize).filter(|track| track.is_on)?;
        let (author, event) = (track.author.as_ref()?, point.event.as_ref()?);
        world.record(event.clone(), Some(Author::new(author.clone(), edge.time, None, false)));
        self.counters.events += 1;
        (pending.action, pending.director, pending.target) =
            (point.action, state.entity, track.target);
        (pending.player, pending.root) = (root, (root, transport.order));
        pending.event = point.has_params.then(|| event.clone());

        transport.horizon = rest.first().map_or(player.timeline.duration(), |next| next.time);
        (transport.setting_off, transport.short) = (false, false);
        (player.time, player.passed, player.passed_before_turn) =
            (edge.time, Some(edge.index.into()), None);
        (player.side, player.cursor) = (Side::After, player.cursor + 1);
        let arrival = transport.anchor.instant_of(transport.horizon).max(instant);
        self.queue.set(root, transport.order, Some((arrival, false)));
        if player.timeline.is_sampled {
            self.cache.update(&self.players, root);
            if pending.action.is_some_and(|action| world.action(action).is_some()) {
                self.apply_tracks(world, root);
            }
        }
        Some(())
    }
}
