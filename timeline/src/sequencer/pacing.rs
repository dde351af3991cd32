//! Keeping each director's time map current, and its voices in their places when that changes.

use cueline_engine::time::Anchor;
use cueline_engine::{Time, World};

use super::Sequencer;
use crate::compile::{Follows, ItemKey, Pace, Passage};
use crate::playback::{Id, Pacing};

/// How far holds have let a line get ahead of the playhead.
pub(crate) struct Lead {
    key: ItemKey,
    lead: Time,
    /// Whether its pace had been other than normal.
    was_paced: bool,
}

impl Sequencer {
    /// Builds a director's time map anew. It takes up the new pace as an event of the present instant.
    pub fn remap_time(&mut self, world: &mut World, root: Id) {
        let old = self.players.transports[root].pacing.as_ref().map(|it| it.pace);
        if old.is_none() && self.directors[root].dependencies.paced.is_empty() {
            return;
        }
        let (timeline, entity) = (self.players[root].timeline.clone(), self.states[root].entity);
        let (map, leads_world) = self.survey(world, &timeline, Some(entity), Some(root));
        let pace = old.unwrap_or(Pace::NORMAL);
        self.players.transports[root].pacing = (!map.is_empty() || pace != Pace::NORMAL)
            .then(|| Box::new(Pacing { map, pace, leads_world }));
    }

    /// Has the time maps built anew, since any voice may have changed. Gives the leads to keep.
    pub(super) fn expect_new_voices(&mut self, world: &World) -> Vec<Lead> {
        let paced = self.directors.iter().filter(|(_, it)| !it.dependencies.paced.is_empty());
        let paced = Vec::from_iter(paced.map(|(root, _)| root));
        paced.iter().for_each(|&root| self.changes.mark_stale(root));
        paced.into_iter().flat_map(|root| self.leads(world, root)).collect()
    }

    /// The lead of each of a director's lines, before a change of its voice.
    pub fn leads(&self, world: &World, root: Id) -> Vec<Lead> {
        let open = self.players.family(root).into_iter().flat_map(|id| &self.states[id].open);
        open.filter_map(|it| Some(self.lead_of(world, it.clock.as_ref()?.key)?.2)).collect()
    }

    /// Gives each line the age that belongs to the playhead under the new map.
    pub fn keep_leads(&mut self, world: &mut World, leads: Vec<Lead>) {
        for old in leads {
            let Some((id, at, new)) = self.lead_of(world, old.key) else { continue };
            if let Some(clock) = self.states[id].open[at].clock.as_deref_mut()
                && new.lead != old.lead
                && (new.was_paced || old.was_paced)
            {
                let now = world.clock().now();
                let age = clock.age.time_at(now) + old.lead - new.lead;
                clock.age = Anchor::new(now, age, clock.age.rate());
                self.call_follow(world, id, at, Passage::Played);
                self.follow_soon(self.players[id].root);
            }
        }
    }

    /// With the line's player, and its index among the open spans.
    fn lead_of(&self, world: &World, key: ItemKey) -> Option<(Id, usize, Lead)> {
        let id = self.active.player_of(key)?;
        let at = self.states[id].find_key(key)?;
        let open = &self.states[id].open[at];
        let span = Some(self.players[id].span(open.span)).filter(|it| it.stretches)?;
        let [level, plain] =
            [span.follows, Follows::Playhead].map(|it| self.level_age(world, id, span.start, it).0);
        let lead = open.clock.as_ref()?.age.time_at(world.clock().now()) - level;
        Some((id, at, Lead { key, lead, was_paced: level != plain }))
    }
}
