//! Tracks that show something after their spans have ended, as a camera does in a blend out.

use std::collections::BTreeSet;

use cueline_engine::World;

use super::Sequencer;
use crate::compile::{Interruption, Phase};
use crate::playback::{Due, Id, Looping, Policy, Step};

#[derive(Default)]
pub(crate) struct Lingering {
    /// The players that have such a track. Some may be gone.
    players: BTreeSet<Id>,
    /// The director whose end the present move has already announced.
    pub ending: Option<Id>,
}

impl Sequencer {
    /// Notes whether a player's timeline has such a track. Its late pass runs from now on.
    pub fn note_lingering(&mut self, id: Id) {
        self.lingering.players.remove(&id);
        // What the timeline before a `next` showed may linger in this one.
        let player = &self.players[id];
        if player.root == id && player.timeline.handle != self.directors[id].first {
            self.lingering.players.insert(id);
        }
        for track in self.players[id].timeline.tracks.iter().filter(|it| it.kind.lingers()) {
            self.lingering.players.insert(id);
            self.active.start_presenting(track.statics);
        }
    }

    /// The live outermost players that have such a track within them. One may come several times.
    pub(super) fn lingering_roots(&self) -> impl Iterator<Item = Id> {
        let roots =
            self.lingering.players.iter().filter_map(|&id| Some(self.players.get(id)?.root));
        roots.filter(|&root| self.players.get(root).is_some_and(|it| it.is_live()))
    }

    /// Announces the end of an outermost timeline before its last instant takes anything away.
    #[inline]
    pub(super) fn announce_end(&mut self, world: &mut World, due: &Due) {
        if self.lingering.players.is_empty() || self.mode.policy == Policy::Scrub {
            return;
        }
        let root = self.players[due.player].root;
        // A hold or a jump may yet put the end off.
        let is_flow = matches!(due.step, Step::Edge(edge) if edge.phase == Phase::Flow);
        if !is_flow
            && self.players[root].time == self.players.limit(root).0
            && self.looping_at_limit(root) == Looping::Once
            && self.lingering.ending.replace(root) != Some(root)
        {
            self.interrupt(world, root, Interruption::Stop);
        }
    }

    pub(super) fn interrupt(&mut self, world: &mut World, root: Id, how: Interruption) {
        if self.lingering_roots().all(|it| it != root) {
            return;
        }
        if how == Interruption::Stop {
            // In mid-step, joints and attachments are still where the last step left them.
            self.apply_tracks(world, root);
            world.pose_skeletons();
        }
        self.tell_kinds(world, root, how);
    }

    /// Tells of an outermost timeline whether or not it is live, or lingers.
    pub(super) fn tell_kinds(&self, world: &mut World, root: Id, how: Interruption) {
        self.active.kinds().for_each(|kind| (kind.interrupt)(self.playhead(root), how, world));
    }
}
