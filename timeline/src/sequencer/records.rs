//! What the sequencer keeps for each player and each director.

use std::sync::Arc;

use cueline_engine::assets::Handle;
use cueline_engine::journal::Signature;
use cueline_engine::time::Anchor;
use cueline_engine::{Entity, World};
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;
use thin_vec::ThinVec;

use crate::binding::{Bindings, Cast, Lost};
use crate::compile::{ItemKey, Passage, Samples, Timeline};
use crate::director::Settings;
use crate::playback::Id;
use crate::stack::Key;

/// A player's ties to the world: its entity, its targets and its open spans.
// What every event reads comes first, within one cache line.
#[repr(C, align(64))]
pub(crate) struct PlayerState {
    pub entity: Entity,
    pub tracks: SmallVec<[TrackState; 1]>,
    /// The director whose timeline it plays; `None` for a clip's own timeline.
    pub director: Option<Id>,
    /// Whether its start has been journaled.
    pub is_told: bool,
    pub turns: IterationCount,
    /// By rising span. A sub-director clip is here only while it lacks its child.
    pub open: ThinVec<Open>,
    /// `None` only until it has been signed.
    pub author: Option<Signature>,
    pub cast: Cast,
    /// The `once` points that have fired since it started.
    pub spent: ThinVec<u32>,
}

#[derive(Clone, Default)]
pub(crate) struct TrackState {
    pub target: Option<Entity>,
    /// Its player's author with the target's path, made when first needed.
    pub author: Option<Signature>,
    pub is_on: bool,
    pub is_reported: bool,
}

pub(crate) struct Open {
    pub span: u32,
    pub told: JournalState,
    /// The track's target when it opened.
    pub target: Option<Entity>,
    pub instance: Option<Entity>,
    pub keys: SmallVec<[Key; 1]>,
    pub samples: Option<Arc<Samples>>,
    /// Only for a span whose track gets `begin`, `follow` and `end` calls.
    pub clock: Option<Box<ItemClock>>,
}

/// What a track was last told of an open span.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ItemClock {
    pub key: ItemKey,
    pub age: Anchor,
    pub is_disabled: bool,
}

/// Whether the journal knows that a span is open.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) enum JournalState {
    Yes,
    /// If it closes first, the journal never hears of it.
    NotYet,
    /// Its instance has been handed to the game.
    Forgotten,
}

pub(crate) struct DirectorRecord {
    /// The timeline that it was given; `next` may have led it on from there.
    pub first: Handle<Timeline>,
    /// The entity that has the `Director`. Only one played from code plays on another, its owner.
    pub carrier: Entity,
    /// Whether it was played from code, and so goes when it is over.
    pub is_passing: bool,
    /// Whether a file gave it its timeline, so that a patch of that file may give it another.
    pub is_authored: bool,
    /// How it is to take a changed timeline.
    pub renewal: Renewal,
    /// The count of reloads as of which its timelines are known to be the latest.
    pub reloads: Option<u64>,
    pub bindings: Bindings,
    pub refuses_conflicts: bool,
    /// The `id` or `name` of tracks muted or unmuted during play, latest last.
    pub muted: ThinVec<(Handle<Timeline>, String, bool)>,
    pub dependencies: Dependencies,
    /// How many other directors count it among those they drive.
    pub drivers: u32,
    /// The nested player that plays its timeline now, or did last.
    pub driven_by: Option<Id>,
    /// The directors that take their time from its clips, oldest first.
    pub clip_directors: ThinVec<Id>,
    /// At least so many of those, from the first, have been given their clips' rates.
    pub rated: u32,
    /// Whether a clip is waiting for that player to end.
    pub is_wanted: bool,
    /// How its playhead has jumped since the tracks of its open spans were last updated.
    pub displaced: Option<Passage>,
    /// The rate that all its item clocks are known to have, which spares an event a look at each.
    pub level_rate: Option<f64>,
    pub nested_turns: IterationCount,
    /// Which option of its hold is shown as selected.
    pub selected_option: Option<usize>,
    /// The warnings that it has given, each of which is given once.
    pub warned: ThinVec<String>,
}

/// Why a director is given a different timeline from the one that it has been playing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Renewal {
    /// Its file has been saved during play.
    Reload,
    /// It comes from a snapshot of other content, so it is owed the lasting markers that it missed.
    Restore,
    /// It had finished, and has been put at a time that is meant for the new timeline.
    Revival,
}

impl DirectorRecord {
    pub fn new(carrier: Entity, settings: Settings) -> Self {
        let (muted, dependencies, nested_turns, warned) = Default::default();
        Self {
            first: settings.timeline,
            carrier,
            is_passing: settings.is_passing,
            is_authored: settings.is_authored,
            renewal: Renewal::Reload,
            reloads: None,
            bindings: settings.bindings,
            refuses_conflicts: settings.refuses_conflicts,
            muted,
            dependencies,
            drivers: 0,
            driven_by: None,
            clip_directors: ThinVec::new(),
            rated: 0,
            is_wanted: false,
            displaced: None,
            level_rate: None,
            nested_turns,
            selected_option: None,
            warned,
        }
    }

    /// Notes a warning. False if it has given that one before, or too many.
    pub fn note_warning(&mut self, message: &str) -> bool {
        const MAX_WARNINGS: usize = 1000;
        let is_new =
            self.warned.len() < MAX_WARNINGS && !self.warned.iter().any(|it| it == message);
        self.warned.extend(is_new.then(|| message.to_owned()));
        is_new
    }
}

impl Open {
    /// Whether the game has despawned its instance, or has been handed it.
    pub fn is_taken(&self, world: &World) -> bool {
        self.told == JournalState::Forgotten
            || self.instance.is_some_and(|it| !world.ecs().contains(it))
    }
}

impl PlayerState {
    #[inline]
    pub fn is_on(&self, track: u32) -> bool {
        self.tracks[track as usize].is_on
    }

    /// Finds a target by its path, through the player's slots.
    pub fn resolve<'a>(&self, world: &mut World, target: &'a str) -> Result<Entity, Lost<'a>> {
        self.cast.resolve(world, self.entity, target)
    }

    /// The properties that its open spans write.
    #[inline]
    pub fn keys(&self) -> impl Iterator<Item = Key> {
        self.open.iter().flat_map(|open| open.keys.iter().copied())
    }

    pub fn item_clock(&self, span: u32) -> Option<&ItemClock> {
        self.open[self.find_open(span).ok()?].clock.as_deref()
    }

    pub fn find_open(&self, span: u32) -> Result<usize, usize> {
        self.open.binary_search_by_key(&span, |open| open.span)
    }

    /// The index in `open` of the span that has this item key.
    pub fn find_key(&self, key: ItemKey) -> Option<usize> {
        self.open.iter().position(|it| it.clock.as_ref().is_some_and(|it| it.key == key))
    }
}

/// What a director's timelines reach, through sub-director clips and `next`.
#[derive(Default)]
pub(crate) struct Dependencies {
    /// The directors that it drives, however indirectly, each with its order of creation.
    pub driven: ThinVec<(Id, u64)>,
    /// The names of the instances that it spawns, sorted.
    pub spawned: ThinVec<Arc<str>>,
    /// The entities that its timelines play on, of those that may change its pace.
    pub paced: ThinVec<Entity>,
    /// Whether a target may lie outside its subtree.
    pub leaves_subtree: bool,
    /// Whether a track has an `if`.
    pub reads_variables: bool,
    /// Whether a timeline that it plays within another has a hold.
    pub has_nested_holds: bool,
    pub are_known: bool,
}

impl Dependencies {
    pub fn spawns(&self, name: &str) -> bool {
        self.spawned.binary_search_by(|spawned| (**spawned).cmp(name)).is_ok()
    }

    pub fn drives(&self, director: (Id, u64)) -> bool {
        self.driven.binary_search(&director).is_ok()
    }
}

/// A count that begins anew on each tick.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct IterationCount {
    tick: u64,
    spent: u32,
}

impl IterationCount {
    pub fn spend(&mut self, tick: u64) -> u32 {
        self.spent = if self.tick == tick { self.spent.saturating_add(1) } else { 1 };
        self.tick = tick;
        self.spent
    }
}

/// Whether a track is muted, as its file says or as its director has been told since.
pub(super) fn is_muted(
    director: Option<&DirectorRecord>,
    timeline: &Timeline,
    track: usize,
) -> bool {
    let (track, changes) = (&timeline.tracks[track], director.iter().flat_map(|it| &it.muted));
    let mut own = changes
        .filter(|(file, name, _)| *file == timeline.handle && track.names().any(|own| own == name));
    own.next_back().map_or(track.muted, |(.., muted)| *muted)
}
