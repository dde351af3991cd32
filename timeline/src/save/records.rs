//! The sequencer's stored form, in version 2. A change here needs a new version of snapshots.
//!
//! It holds only what cannot be worked out again. A record refers to a timeline, a director or a
//! player by its place in a list, and to an item by its [`Address`].

use std::sync::Arc;

use cueline_engine::assets::Handle;
use cueline_engine::time::Anchor;
use cueline_engine::{Entity, Time};
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use super::address::Address;
use crate::binding::{Bindings, Cast};
use crate::compile::{Samples, Timeline};
use crate::events::Wait;
use crate::playback::{DirectorClock, Life, Looping, Pacing, Side};
use crate::sequencer::{JournalState, MAX_DEPTH};
use crate::stack::SavedChannel;

/// A director, one of its players, and an item of that one's timeline.
pub(super) type ItemOf = (usize, usize, Address);

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Saved {
    pub timelines: Vec<SavedTimeline>,
    /// Oldest first.
    pub directors: Vec<SavedDirector>,
    /// The entities that the game took a director off. Version 1 does not know.
    pub undirected: Option<Vec<Entity>>,
    pub contested: Vec<usize>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub presenting: Vec<String>,
    pub ledger: Vec<SavedChannel<ItemOf>>,
    pub serial: u64,
}

#[derive(Serialize, Deserialize)]
pub(super) struct SavedTimeline {
    pub file: Handle<Timeline>,
    pub text: String,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct SavedDirector {
    pub carrier: Entity,
    pub order: u64,
    pub first: Handle<Timeline>,
    pub is_passing: bool,
    pub is_authored: bool,
    pub bindings: Bindings,
    pub refuses_conflicts: bool,
    pub is_wanted: bool,
    pub selected_option: Option<usize>,
    pub muted: Vec<(Handle<Timeline>, String, bool)>,
    pub waits: Vec<(Wait, Option<Arc<str>>)>,
    pub warned: Vec<String>,
    /// Each with its timeline.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub done_early: Vec<(usize, Done)>,
    pub transport: SavedTransport,
    /// Its own, and then those within it, parents first.
    pub players: Vec<SavedPlayer>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) enum Done {
    Marker(Address),
    Instance(Address),
    Hold(Address),
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct SavedTransport {
    pub anchor: Anchor,
    pub speed: f64,
    pub clock: DirectorClock,
    pub looping: Looping,
    pub laps: Option<u32>,
    pub laps_done: u32,
    pub manual_now: Time,
    pub start_order: u64,
    pub playing: bool,
    pub started: bool,
    pub setting_off: bool,
    pub short: bool,
    pub flipped: bool,
    pub chaining: bool,
    /// The player and its hold.
    pub hold: Option<(usize, Address)>,
    pub recent_holds: Vec<SavedHold>,
    /// Each forward jump that was chosen, and whether a scrub has stopped short of its label.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub branches: Vec<(Address, bool)>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub clip_clock: Option<SavedClipClock>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pacing: Option<Box<Pacing>>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct SavedHold {
    pub at: Time,
    pub run: Anchor,
    pub released: Option<Anchor>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct SavedClipClock {
    pub clip: ItemOf,
    pub age: Anchor,
    pub start: (Time, Time),
    pub end: Time,
    pub is_reversing: bool,
    pub is_effect: bool,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct SavedPlayer {
    pub timeline: usize,
    pub entity: Entity,
    pub clip: Option<SavedClip>,
    pub life: Life,
    pub time: Time,
    /// How many edges of that instant it has met.
    pub met: u32,
    pub side: Side,
    pub backward: bool,
    pub passed: Option<Address>,
    pub passed_before_turn: Option<Address>,
    pub is_told: bool,
    pub cast: Cast,
    /// Each track's place in the file, its target, whether it is on, and whether the loss of its
    /// target has been reported.
    pub tracks: Vec<(u32, Option<Entity>, bool, bool)>,
    pub open: Vec<SavedOpen>,
    pub spent: Vec<Address>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub ousted: Vec<(Address, Time)>,
}

/// The sub-director clip that plays a nested timeline.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct SavedClip {
    pub parent: usize,
    pub item: Address,
    pub lap: i64,
    pub parent_time: Time,
    /// The director whose timeline it plays, and whether it was the last to.
    pub director: Option<(usize, bool)>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct SavedOpen {
    pub item: Address,
    pub told: JournalState,
    pub target: Option<Entity>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub instance: Option<Entity>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub following: Option<SavedFollowing>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub samples: Option<Arc<Samples>>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct SavedFollowing {
    pub key: u64,
    pub age: Anchor,
    pub is_disabled: bool,
}

impl Saved {
    /// Names the first record that does not fit the rest. A checksum shows only that a snapshot is
    /// as it was written, and another program may have written it.
    pub fn check(&self) -> Result<(), String> {
        let (mut carriers, mut last_order) = (FxHashSet::default(), 0);
        for (number, director) in self.directors.iter().enumerate() {
            let is_later = std::mem::replace(&mut last_order, director.order) < director.order;
            let checked = require(carriers.insert(director.carrier), "carrier")
                .and(require(is_later && director.order <= self.serial, "order"))
                .and_then(|()| self.check_director(director));
            checked.map_err(|what| format!("the `{what}` of director {number} does not fit"))?;
        }
        let is_known = self.contested.iter().all(|&it| it < self.directors.len());
        require(is_known, "`contested` names no director").map_err(str::to_owned)
    }

    fn check_director(&self, director: &SavedDirector) -> Result<(), &'static str> {
        let SavedDirector { players, transport, done_early, .. } = director;
        let is_idle = |player: usize| players.get(player).is_none_or(|it| it.life == Life::Idle);
        require(players.first().is_some_and(|own| own.clip.is_none()), "players")?;
        require(!(transport.started && is_idle(0)), "started")?;
        require(transport.hold.is_none_or(|(player, _)| !is_idle(player)), "hold")?;
        let mut timelines =
            players.iter().map(|it| it.timeline).chain(done_early.iter().map(|it| it.0));
        require(timelines.all(|it| it < self.timelines.len()), "timeline")?;
        require(!is_idle(0) || players[0].open.is_empty(), "open")?;
        let mut depths = vec![0];
        for (index, player) in players.iter().enumerate().skip(1) {
            let clip = player.clip.as_ref().ok_or("clip")?;
            let depth = depths.get(clip.parent).ok_or("parent")? + 1;
            require(depth <= MAX_DEPTH + 1 && !is_idle(clip.parent) && !is_idle(index), "parent")?;
            require(clip.director.is_none_or(|(it, _)| it < self.directors.len()), "director")?;
            require(clip.lap.unsigned_abs() <= 1 << 62, "lap")?;
            depths.push(depth);
        }
        Ok(())
    }
}

fn require(holds: bool, what: &'static str) -> Result<(), &'static str> {
    if holds { Ok(()) } else { Err(what) }
}
