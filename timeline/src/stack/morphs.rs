//! Animation clips set any morph weight that no track has set, so a fade starts from their value.

use cueline_engine::properties::Value;
use cueline_engine::{Time, World};

use super::channel::Channel;
use super::heading::Ended;
use super::writer::Writer;
use super::{Key, PropertyStack, writer};
use crate::playback::{Id, Players};

impl PropertyStack {
    /// Tells each writer of a morph weight what the clips give it.
    pub(super) fn refresh_morph(
        &mut self,
        world: &mut World,
        players: &Players,
        key: Key,
        ended: Ended,
        time_of: &impl Fn(Id) -> Time,
    ) {
        if !self.channels.get(&key).is_some_and(|channel| channel.property.follows_pose()) {
            return;
        }
        world.catch_up_animators(key.0);
        let [Some(morph), pose] = self.channels.get_disjoint_mut([&key, &(key.0, self.pose)])
        else {
            return;
        };
        let (pose, scratch) = (pose.map(|pose| &*pose), &mut self.pose_scratch);
        let Channel { property, writers, ended: count, .. } = morph;
        let weight = |world: &World, pose: Option<&Value>| property.while_unset(world, key.0, pose);
        let (past, live) = writers.split_at_mut(*count);
        for writer in past.iter_mut().filter(|_| matches!(ended, Ended::Included)) {
            let then = pose.map(|pose| pose.value_at_end_of(writer.owner.0, world, players));
            writer.while_unset = weight(world, then.as_ref());
        }
        // The pose may be written later in this step than the weight is.
        let driven = pose.filter(|pose| !pose.live().is_empty());
        driven.iter().for_each(|pose| pose.evaluate(world, players, time_of, scratch));
        let now = weight(world, driven.map(|_| &*scratch));
        live.iter_mut().for_each(|writer| writer.while_unset = now);
    }
}

impl Channel {
    /// Whether its writers have changed, or have come from a snapshot, since they were told. If
    /// not, a commit must not tell them again: it may have taken the pose's writers away already.
    pub fn lacks_clip_weights(&self) -> bool {
        self.is_dirty || self.writers.iter().any(|writer| writer.while_unset.is_none())
    }

    /// The value that a player's director gave it as that player ended. It follows from the timelines
    /// alone, so that a scrub leaves what play does.
    fn value_at_end_of(&self, id: Id, world: &World, players: &Players) -> Value {
        let end_of = |id: Id| players.end_time(id);
        let end = end_of(id);
        let is_own = |writer: &&Writer| players[writer.owner.0].root == players[id].root;
        let playing_at = |writer: &Writer| match writer.owner.0 {
            owner if !players[owner].is_live() && end_of(owner) == end => Some(players[owner].time),
            owner => players.local_time(owner, end - Time::FLICK),
        };
        let mut value = self.baseline.clone();
        for writer in self.writers[..self.ended].iter().filter(is_own) {
            if end_of(writer.owner.0) < end && !writer.claim.restores {
                self.apply(world, None, writer, players[writer.owner.0].time, &mut value);
            }
        }
        let own = self.writers.iter().filter(is_own);
        let mut playing: Vec<_> = own.filter_map(|it| Some((it, playing_at(it)?))).collect();
        playing.sort_by(|one, other| writer::compare_live(players, one.0, other.0));
        for (writer, time) in playing {
            self.apply(world, None, writer, time, &mut value);
        }
        value
    }
}
