//! Spans that are only for show, which a disabled child leaves out.

use cueline_engine::{Entity, World};
use smallvec::SmallVec;

use super::Sequencer;
use crate::compile::{Passage, Span};
use crate::playback::Id;

impl Sequencer {
    pub(super) fn leaves_out(&self, world: &World, id: Id, span: &Span) -> bool {
        span.is_for_show && self.is_disabled_child(world, id) || self.is_jumped_over(id, span)
    }

    /// Ends or begins such spans in the children that `switched` has disabled or enabled.
    pub(super) fn refit_shows(&mut self, world: &mut World, switched: Entity) {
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
                    && world.lineage(self.runs[id].entity).any(|above| above == switched)
                {
                    self.refit_shows_of(world, id);
                }
            }
        }
    }

    fn refit_shows_of(&mut self, world: &mut World, id: Id) {
        let timeline = self.players[id].timeline.clone();
        let mut shows = (0..).zip(&timeline.spans).filter(|(_, span)| span.is_for_show).peekable();
        if shows.peek().is_some() {
            self.catch_up(world, self.players[id].root);
        }
        let is_disabled = self.is_disabled_child(world, id);
        for (index, span) in shows {
            let run = &self.runs[id];
            if is_disabled {
                self.close(world, id, index, Passage::Stopped);
            } else if run.tracks[span.track as usize].is_on
                && run.find_open(index).is_err()
                && self.players[id].covers(span, false)
            {
                self.open(world, id, index, self.passage(Passage::Jumped));
                self.announce_span(world, id, index);
            }
        }
    }
}
