//! Which writer goes over which.

use std::cmp::Ordering;

use super::channel::Writer;
use crate::playback::Players;

/// Which of two live writers goes over the other: the director started later; within one, a child
/// over its parent; within one timeline, by layer and then in track order.
pub(super) fn live(players: &Players, one: &Writer, other: &Writer) -> Ordering {
    let started = |writer: &Writer| players.transports[players[writer.owner.0].root].start_order;
    (started(one).cmp(&started(other)))
        .then_with(|| players.compare_layers(one.owner.0, other.owner.0))
        .then_with(|| (one.claim.layer, one.owner.1).cmp(&(other.claim.layer, other.owner.1)))
}

/// Whether an ended writer goes over one that has only now been added to the ended ones.
///
/// Within one director that follows from the timeline, so that a scrub gives what play does.
/// Between directors, the last to end wrote last.
pub(super) fn ended_later(players: &Players, known: &Writer, new: &Writer) -> bool {
    let end =
        |writer: &Writer| players.outermost_time(writer.owner.0, players[writer.owner.0].time);
    players[known.owner.0].root == players[new.owner.0].root
        && end(known).cmp(&end(new)).then_with(|| live(players, known, new)).is_gt()
}
