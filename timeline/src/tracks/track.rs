//! The trait that every kind of track implements.

use std::any::Any;
use std::ops::Range;

use cueline_engine::assets::{Fields, Handle, Json, Loader};
use cueline_engine::journal::Details;
use cueline_engine::time::Anchor;
use cueline_engine::{Diagnostic, Entity, Time, World};
use serde::{Deserialize, Serialize};

use super::{Drives, Schedule};
use crate::inspect::Item;
use crate::strings::Strings;

/// A kind of track. Register one with [`add_track_kind`](crate::Sequencing::add_track_kind).
///
/// A value of it is one track of one timeline, shared by every director that plays that, so it
/// keeps no state of its own about any of them.
#[expect(unused_variables, reason = "the names document the hooks")]
pub trait Track: Any + Send + Sync {
    /// Reads a track's own fields and puts its items on the `schedule`. The fields that every
    /// track has are read already. On a fault the track is reported and left out.
    fn read(
        track: &mut Fields<'_>,
        schedule: &mut Schedule,
        loader: &mut Loader<'_>,
    ) -> Result<Self, Diagnostic>
    where
        Self: Sized;

    /// Says which properties an item of [`Schedule::drive`] writes. It is asked again whenever the
    /// scene changes, so it must change nothing itself.
    fn drive(&self, item: usize, drives: &mut Drives<'_>) {}

    /// The playhead has come into an item of [`Schedule::span`].
    fn begin(&self, item: usize, context: &mut TrackContext<'_>) {}

    /// An item that has begun has a new [`age`](TrackContext::age), or has been disabled or
    /// enabled: its director has paused, changed speed, or been put somewhere else within it.
    fn follow(&self, item: usize, context: &mut TrackContext<'_>) {}

    /// The playhead has left an item of [`Schedule::span`], or its timeline has stopped.
    /// Each [`begin`](Self::begin) is followed by exactly one of these.
    fn end(&self, item: usize, context: &mut TrackContext<'_>) {}

    /// Whether an item under way is ended, and begun again, when the track's target changes.
    /// By default it stays with the target that it began on.
    fn follows_target(&self) -> bool {
        false
    }

    /// The playhead has reached an item of [`Schedule::point`].
    fn fire(&self, item: usize, context: &mut TrackContext<'_>) {}

    /// What tools draw on its [lane](crate::inspect::Lane). With `None`, the default, they draw
    /// what it put on the schedule, named by its journal events.
    fn items(&self) -> Option<Vec<Item>> {
        None
    }
}

/// What a [`Track`] is given when one of its items begins, ends or fires.
#[non_exhaustive]
pub struct TrackContext<'a> {
    /// The world, with its clock at the instant of the event.
    pub world: &'a mut World,
    /// The entity that the timeline plays on.
    pub director: Entity,
    /// The track's target, if that can be found.
    pub target: Option<Entity>,
    /// The same from one [`Track::begin`] to its [`Track::end`], and never used for another item.
    pub key: ItemKey,
    /// The time since the item's start, against the world's unscaled clock. It follows pause, speed
    /// and reverse. It runs on through a hold, keeping that lead, and after the timeline's end.
    pub age: Anchor,
    /// The latest time that its timeline can reach: the duration, or where an outer clip cuts it off.
    pub last_time: Time,
    /// How this came about.
    pub passage: Passage,
    /// Whether this is a nested timeline on a disabled entity, which should not be heard or seen.
    pub is_disabled: bool,
    /// Its timeline's string table, else that of the nearest driver which has one.
    pub(crate) strings: Option<Handle<Strings>>,
}

/// Names one passing of one item, for a track to keep its state under. Later ones are greater.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct ItemKey(pub(crate) u64);

impl From<ItemKey> for u64 {
    fn from(key: ItemKey) -> Self {
        key.0
    }
}

/// How a playhead came into an item, moved within it, or left it. The order of the variants may change.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Passage {
    /// By playing, which includes a pause and a change of speed.
    Played,
    /// By a jump or a wrap, or by starting in the middle.
    Jumped,
    /// By a seek, a scrub or a reload.
    Sought,
    /// By a skip to the end.
    Skipped,
    /// Its timeline was cancelled, or its track switched off.
    Stopped,
    /// It outlived its timeline, and its director has gone or moved on to the `next` one. What it
    /// started is left to run by itself.
    Outlived,
}

/// Begins a journal event of type `kind` for an item, which carries the item's `id` if it has one.
pub fn item_event(kind: &str, item: &mut Fields<'_>) -> Details {
    Details::event(kind).with("item", item.lenient::<&str>("id").filter(|id| !id.is_empty()))
}

/// Reads an item's `start` and `end`.
pub(super) fn read_range(item: &mut Fields<'_>) -> Result<Range<Time>, Diagnostic> {
    let (start, end): (Time, Json<'_>) = (item.need("start")?, item.need("end")?);
    let range = start..end.read()?;
    if range.end < start { Err(end.fault("the span ends before it starts")) } else { Ok(range) }
}
