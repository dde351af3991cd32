//! Spans that are cosmetic, which a disabled child leaves out.

use cueline_engine::{Entity, World};
use smallvec::SmallVec;

use super::Sequencer;
use crate::compile::{Passage, Span};
use crate::playback::Id;

impl Sequencer {
    pub(super) fn leaves_out(&self, world: &World, id: Id, span: &Span) -> bool {
        span.is_cosmetic && self.is_disabled_child(world, id) || self.is_jumped_over(id, span)
    }

    /// Ends or begins the cosmetic spans in the children that `switched` has disabled or enabled.
    pub(super) fn reconcile_cosmetic(&mut self, world: &mut World, switched: Entity) {
        let near = world.lineage(switched).chain(world.subtree(switched));
        let directors = near.filter_map(|entity| self.by_entity.get(&entity));
        let mut roots: SmallVec<[_; 4]> = directors
            .map(|&director| self.driving_root(director))
            .chain(self.changes.far_reaching())
            .filter(|&root| self.players.transports[root].nested > 0)
            .map(|root| (self.players.order(root), root))
            .collect();
        roots.sort_unstable();
        roots.dedup();
        for (_, root) in roots {
            for id in self.players.family(root).into_iter().skip(1) {
                if self.players[id].is_live()
                    && world.lineage(self.states[id].entity).any(|above| above == switched)
                {
                    self.reconcile_cosmetic_of(world, id);
                }
            }
        }
    }

    fn reconcile_cosmetic_of(&mut self, world: &mut World, id: Id) {
        let timeline = self.players[id].timeline.clone();
        let mut spans = (0..).zip(&timeline.spans).filter(|(_, span)| span.is_cosmetic).peekable();
        if spans.peek().is_some() {
            self.catch_up(world, self.players[id].root);
        }
        let is_disabled = self.is_disabled_child(world, id);
        for (index, span) in spans {
            let state = &self.states[id];
            if is_disabled {
                self.close(world, id, index, Passage::Stopped);
            } else if state.is_on(span.track)
                && state.find_open(index).is_err()
                && self.players[id].covers(span, false)
            {
                self.open(world, id, index, self.passage(Passage::Jumped));
                self.announce_span(world, id, index);
            }
        }
    }
}
