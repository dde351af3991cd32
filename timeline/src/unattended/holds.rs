//! Answering holds when there is no script to: each is released after a second.

use std::sync::Arc;

use cueline_engine::journal::Entry;
use cueline_engine::{Entity, Time, World};

use crate::{Sequencing, Status};

/// How long a hold lasts when there is no script to release it.
pub(crate) const HOLD: Time = Time::SECOND;

/// The holds that are waiting to be released.
#[derive(Default)]
pub(crate) struct Holds {
    /// The entries of those that have begun since the last [`schedule`](Self::schedule).
    begun: Vec<Entry>,
    /// In the order they were reached, which is the order they are due.
    pub releases: Vec<Release>,
}

#[derive(Clone)]
pub(crate) struct Release {
    pub director: Entity,
    pub due: Time,
    pub hold: Arc<str>,
}

impl Holds {
    /// Call this with every journal entry, in order.
    pub fn note(&mut self, entry: &Entry) {
        self.begun.extend((entry.text("phase") == Some("hold")).then(|| entry.clone()));
    }

    /// Sets a release for each noted hold that still waits, and gives those. None counts as
    /// having begun before `since`.
    pub fn schedule(&mut self, world: &World, since: Time) -> Vec<Release> {
        let mut new: Vec<Release> = Vec::new();
        for entry in std::mem::take(&mut self.begun) {
            if let Some(release) = self.release_for(world, &entry, entry.at().max(since) + HOLD) {
                self.releases.retain(|earlier| earlier.director != release.director);
                self.releases.push(release.clone());
                new.push(release);
            }
        }
        new
    }

    /// Sets a release for each hold that waits now, if its name `is_wanted`.
    pub fn schedule_waiting(&mut self, world: &World, is_wanted: impl Fn(&str) -> bool) {
        let due = world.clock().now() + HOLD;
        let wanted = waiting(world).filter(|(_, hold, _)| is_wanted(hold));
        self.releases.extend(wanted.map(|(director, hold, _)| Release { director, due, hold }));
    }

    pub fn take_due(&mut self, now: Time) -> Vec<Release> {
        self.releases.extract_if(.., |release| release.due <= now).collect()
    }

    pub fn will_release(&self, director: Entity) -> bool {
        self.releases.iter().any(|release| release.director == director)
    }

    /// The entry names the timeline that has the hold, but it is the outermost director that waits.
    fn release_for(&self, world: &World, entry: &Entry, due: Time) -> Option<Release> {
        let author = entry.text("director").and_then(|path| world.find(path).ok());
        let above = author.into_iter().flat_map(|author| world.lineage(author));
        let is_taken =
            |entity| self.releases.iter().any(|it| (it.director, it.due) == (entity, due));
        above.chain(world.entities()).find_map(|director| {
            let (_, hold, _) = waiting_at(world, director)?;
            let is_match = Some(&*hold) == entry.text("name") && !is_taken(director);
            is_match.then_some(Release { director, due, hold })
        })
    }
}

impl Release {
    /// Its director's status, if that still waits at this hold.
    pub fn status(&self, world: &World) -> Option<Status> {
        world.director_status(self.director).filter(|it| it.hold.as_ref() == Some(&self.hold))
    }
}

/// Each director that waits for a `release`, with the name of its hold.
pub(crate) fn waiting(world: &World) -> impl Iterator<Item = (Entity, Arc<str>, Status)> {
    world.entities().filter_map(|director| waiting_at(world, director))
}

fn waiting_at(world: &World, director: Entity) -> Option<(Entity, Arc<str>, Status)> {
    let status = world.director_status(director)?;
    let hold = status.hold.clone().filter(|_| !status.is_driven && !status.is_waiting_for_voice);
    Some((director, hold?, status))
}
