//! Root motion travels the way its entity faced, so a position depends on what lies beneath a
//! writer of the rotation.

use cueline_engine::glam::Quat;
use cueline_engine::{Time, World};

use super::channel::Channel;
use super::writer::Writer;
use super::{Key, Owner, PropertyStack};
use crate::compile::Heading;
use crate::playback::{Id, Players};

/// Whether to look at the writers that have ended. They need it only when the writers change.
#[derive(Clone, Copy)]
pub(super) enum Ended {
    Included,
    Skipped,
}

impl PropertyStack {
    /// Brings up to date what root motion on this transform channel's entity reads: the heading
    /// that each writer of its position sets out with, and its scale.
    pub(super) fn refresh_headings(
        &mut self,
        world: &mut World,
        players: &Players,
        key: Key,
        ended: Ended,
        time_of: &impl Fn(Id) -> Time,
    ) {
        let [position, rotation, scale] = self.transform[..] else { return };
        let entity = key.0;
        if key.1 != position && key.1 != rotation
            || !self.channels.get(&(entity, position)).is_some_and(Channel::has_root_motion)
        {
            return;
        }
        self.write_moving(world, players, (entity, scale), time_of);
        let [Some(position), Some(rotation)] =
            self.channels.get_disjoint_mut([&(entity, position), &(entity, rotation)])
        else {
            return;
        };
        let first = if matches!(ended, Ended::Included) { 0 } else { position.ended };
        for writer in &mut position.writers[first..] {
            if let Heading::Follows(heading) = &mut writer.claim.heading {
                // Once the rotation is committed, the last heading that was found stays.
                *heading =
                    rotation.heading_of(writer.owner, world, players, ended, time_of).or(*heading);
            }
        }
    }
}

impl Channel {
    pub fn has_root_motion(&self) -> bool {
        self.writers.iter().any(|writer| writer.claim.heading != Heading::Unused)
    }

    /// The rotation beneath `owner`'s root motion.
    fn heading_of(
        &self,
        owner: Owner,
        world: &World,
        players: &Players,
        ended: Ended,
        time_of: &impl Fn(Id) -> Time,
    ) -> Option<Quat> {
        let turns = |it: &Writer| it.owner == owner && it.claim.heading == Heading::Turns;
        let index = self.writers.iter().position(turns)?;
        let mut value = match ended {
            Ended::Included => self.what_ended_writers_leave(world, players, index.min(self.ended)),
            Ended::Skipped if index < self.ended => return None,
            Ended::Skipped => self.remains.as_ref().map_or(&self.baseline, |it| &it.folded).clone(),
        };
        for writer in &self.writers[self.ended.min(index)..index] {
            self.apply(world, Some(players), writer, time_of(writer.clock()), &mut value);
        }
        value.rotation()
    }
}
