//! Whether the parts of a saved sequencer agree with each other.
//!
//! A checksum shows only that a snapshot is as it was written. The sequencer indexes by these ids
//! without looking, so one that another program wrote must be refused before the world is touched.

use std::sync::Arc;

use cueline_engine::Time;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Saved, SavedPlayer};
use crate::compile::{Role, Timeline};
use crate::playback::{Id, Life, Link, Transport};
use crate::system::MAX_DEPTH;
use crate::system::records::{DirectorRecord, Run};

/// How many ids below the greatest may be unused. Each of them takes memory.
const MAX_UNUSED_IDS: usize = 1 << 21;

/// A player, with all that is kept for it.
struct Member<'a> {
    player: &'a SavedPlayer,
    run: &'a Run,
    timeline: &'a Timeline,
}

/// What a director should have counted.
#[derive(Clone, Copy, Default)]
struct Tally {
    nested: usize,
    followers: usize,
    drivers: usize,
}

struct Index<'a> {
    members: FxHashMap<Id, Member<'a>>,
    directors: FxHashMap<Id, (&'a Transport, &'a DirectorRecord)>,
}

fn require(holds: bool, what: &'static str) -> Result<(), &'static str> {
    if holds { Ok(()) } else { Err(what) }
}

impl Saved {
    /// Names the first part that does not fit the rest.
    pub(super) fn check(&self, timelines: &[Arc<Timeline>]) -> Result<(), String> {
        let unfit = |whose, Id(id), what| format!("the `{what}` of {whose} {id} does not fit");
        let mut index = Index { members: FxHashMap::default(), directors: FxHashMap::default() };
        for (player, run) in &self.players {
            let unfit = |what| unfit("player", player.id, what);
            let timeline = timelines.get(player.timeline).ok_or_else(|| unfit("timeline"))?;
            let is_new =
                index.members.insert(player.id, Member { player, run, timeline }).is_none();
            let is_near = (player.id.0 as usize) < self.players.len() + MAX_UNUSED_IDS;
            require(is_new && is_near, "id").map_err(unfit)?;
        }
        let mut carriers = FxHashSet::default();
        for (id, transport, record) in &self.directors {
            let is_new = index.directors.insert(*id, (transport, record)).is_none();
            let is_root = index.members.get(id).is_some_and(|it| it.player.link.is_none());
            require(is_new && is_root, "id")
                .and(require(carriers.insert(record.carrier), "carrier"))
                .map_err(|what| unfit("director", *id, what))?;
        }
        let mut clips = FxHashSet::default();
        for (player, _) in &self.players {
            let is_alone = player.link.as_ref().is_none_or(|it| clips.insert((it.parent, it.span)));
            require(is_alone, "link")
                .and(index.check_player(&index.members[&player.id]))
                .map_err(|what| unfit("player", player.id, what))?;
        }
        let tallies = index.tallies();
        for (id, ..) in &self.directors {
            let tally = tallies.get(id).copied().unwrap_or_default();
            index.check_director(*id, tally).map_err(|what| unfit("director", *id, what))?;
        }
        match self.contested.iter().find(|id| !index.directors.contains_key(id)) {
            Some(&id) => Err(unfit("contested director", id, "id")),
            None => Ok(()),
        }
    }
}

impl Index<'_> {
    fn check_player(&self, member: &Member<'_>) -> Result<(), &'static str> {
        let Member { player, run, timeline } = member;
        let parent = |id: &Id| Some(self.members.get(id)?.player.link.as_ref()?.parent);
        let lineage = std::iter::successors(Some(player.id), parent).take(MAX_DEPTH + 2);
        let is_rooted = lineage.last() == Some(player.root);
        require(is_rooted && self.directors.contains_key(&player.root), "root")?;
        require(player.link.as_ref().is_none_or(|link| self.is_sound(link, member)), "link")?;
        require((Time::ZERO..=timeline.duration()).contains(&player.time), "time")?;

        let is_directed = match player.link {
            Some(_) => run.director.is_none_or(|id| self.directors.contains_key(&id)),
            None => run.director == Some(player.id),
        };
        require(is_directed, "director")?;
        // An idle player is bound anew when it starts.
        let is_idle = player.life == Life::Idle;
        require(is_idle || run.tracks.len() == timeline.tracks.len(), "tracks")?;
        let spans = if is_idle { 0 } else { timeline.spans.len() };
        let is_rising = run.open.is_sorted_by(|one, other| one.span < other.span);
        require(is_rising && run.open.iter().all(|open| (open.span as usize) < spans), "open")?;
        require(run.spent.iter().all(|&point| (point as usize) < timeline.points.len()), "spent")
    }

    fn is_sound(&self, link: &Link, child: &Member<'_>) -> bool {
        let Some(parent) = self.members.get(&link.parent) else { return false };
        let (clip, window) = (parent.timeline.spans.get(link.span as usize), link.window);
        clip.is_some_and(|clip| matches!(clip.role, Role::Child(_)) && clip.track == link.track)
            && parent.player.life != Life::Idle
            && child.player.life != Life::Idle
            && window.start <= window.end
            && !(window.loops && child.timeline.duration() == Time::ZERO)
            && link.lap.unsigned_abs() <= 1 << 62
    }

    fn tallies(&self) -> FxHashMap<Id, Tally> {
        let mut tallies = FxHashMap::<Id, Tally>::default();
        for Member { player, run, .. } in self.members.values() {
            let tally = tallies.entry(player.root).or_default();
            tally.nested += usize::from(player.link.is_some());
            tally.followers += run.open.iter().filter(|open| open.following.is_some()).count();
        }
        for &(id, order) in self.directors.values().flat_map(|(_, record)| &record.reach.driven) {
            if self.directors.get(&id).is_some_and(|(transport, _)| transport.order == order) {
                tallies.entry(id).or_default().drivers += 1;
            }
        }
        tallies
    }

    fn check_director(&self, id: Id, tally: Tally) -> Result<(), &'static str> {
        let (transport, record) = self.directors[&id];
        require(transport.nested as usize == tally.nested, "nested")?;
        require(transport.followers as usize == tally.followers, "followers")?;
        require(record.drivers as usize == tally.drivers, "drivers")?;
        require(transport.moves == 0, "moves")?;
        require(!transport.started || self.members[&id].player.life != Life::Idle, "started")?;
        require(record.reach.driven.is_sorted_by(|one, other| one < other), "reach")?;
        let is_hold = |(holder, item): (Id, u32)| {
            self.members.get(&holder).is_some_and(|Member { player, timeline, .. }| {
                let is_hold =
                    timeline.flow.get(item as usize).is_some_and(|it| it.hold().is_some());
                is_hold && player.root == id && player.life != Life::Idle
            })
        };
        require(transport.hold.is_none_or(is_hold), "hold")?;
        let plays_it = |driver: Id| {
            let member = self.members.get(&driver);
            member.is_some_and(|it| it.player.link.is_some() && it.run.director == Some(id))
        };
        require(record.driven_by.is_none_or(plays_it), "drivenBy")
    }
}
