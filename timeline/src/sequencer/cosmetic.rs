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

    /// Ends or begins such spans in the children that `switched` has disabled or enabled.
    pub(super) fn reconcile_cosmetic(&mut self, world: &mut World, switched: Entity) {
        let near = world.lineage(switched).chain(world.subtree(switched));
        let drivers = near.filter_map(|entity| self.by_entity.get(&entity)).map(|&director| {
            self.directors[director].driven_by.map_or(director, |driver| self.players[driver].root)
        });
        let mut roots: SmallVec<[_; 4]> = drivers
            .chain(self.changes.far_reaching())
            .filter(|&root| self.players.transports[root].nested > 0)
            .map(|root| (self.players.transports[root].order, root))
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
        let mut shows = (0..).zip(&timeline.spans).filter(|(_, span)| span.is_cosmetic).peekable();
        if shows.peek().is_some() {
            self.catch_up(world, self.players[id].root);
        }
        let is_disabled = self.is_disabled_child(world, id);
        for (index, span) in shows {
            let state = &self.states[id];
            if is_disabled {
                self.close(world, id, index, Passage::Stopped);
            } else if state.tracks[span.track as usize].is_on
                && state.find_open(index).is_err()
                && self.players[id].covers(span, false)
            {
                self.open(world, id, index, self.passage(Passage::Jumped));
                self.announce_span(world, id, index);
            }
        }
    }
}
