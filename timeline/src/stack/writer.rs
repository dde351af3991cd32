//! One claim on a channel, and the order in which claims are applied.

use std::any::Any;
use std::cmp::Ordering;
use std::sync::Arc;

use cueline_engine::animation::Curve;
use cueline_engine::properties::ComponentMask;

use super::Owner;
use crate::compile::Claim;
use crate::playback::{Id, Players};

pub(super) struct Writer {
    pub owner: Owner,
    pub claim: Claim,
    pub carries: Carries,
    /// For a morph weight: what the clips give it, which a fade starts from while it is unset.
    pub while_unset: Option<f32>,
}

impl Writer {
    pub fn new(owner: Owner, claim: Claim) -> Self {
        Self { owner, claim, carries: Carries::Own, while_unset: None }
    }

    /// The player at whose time it is sampled.
    #[inline]
    pub fn clock(&self) -> Id {
        if let Carries::Blend(clock, _) = self.carries { clock } else { self.owner.0 }
    }

    pub fn overlaps(&self, mask: ComponentMask) -> bool {
        self.claim.mask & mask != ComponentMask::NONE
    }

    /// The curve that is its whole value, whatever lies beneath.
    pub fn curve(&self) -> Option<&Arc<Curve>> {
        self.claim.driver.curve().filter(|_| self.claim.property.is_whole())
    }
}

/// The components that any of `writers` writes.
pub(super) fn mask_of<'a>(writers: impl IntoIterator<Item = &'a Writer>) -> ComponentMask {
    writers.into_iter().fold(ComponentMask::NONE, |mask, writer| mask | writer.claim.mask)
}

/// Whose root motion a writer of a position or a rotation gives.
#[derive(Clone, Default)]
pub(crate) enum Carries {
    #[default]
    Own,
    /// Its own is part of what another writer gives.
    Nothing,
    /// That of several layers, at the time of this player.
    Blend(Id, Arc<dyn Any + Send + Sync>),
}

/// Which of two live writers goes over the other: the director started later; within one, a child
/// over its parent; within one timeline, by layer and then in track order.
pub(super) fn compare_live(players: &Players, one: &Writer, other: &Writer) -> Ordering {
    let started = |writer: &Writer| players.transport_of(writer.owner.0).start_order;
    (started(one).cmp(&started(other)))
        .then_with(|| players.compare_layers(one.owner.0, other.owner.0))
        .then_with(|| (one.claim.layer, one.owner.1).cmp(&(other.claim.layer, other.owner.1)))
}

/// Whether an ended writer goes over one that has only now been added to the ended ones.
///
/// Within one director that follows from the timeline, so that a scrub gives what play does.
/// Between directors, the last to end wrote last.
pub(super) fn ended_later(players: &Players, known: &Writer, new: &Writer) -> bool {
    let end = |writer: &Writer| players.end_time(writer.owner.0);
    players[known.owner.0].root == players[new.owner.0].root
        && end(known).cmp(&end(new)).then_with(|| compare_live(players, known, new)).is_gt()
}
