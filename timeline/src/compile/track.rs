//! The trait that every kind of track implements.

use std::any::Any;
use std::ops::Range;
use std::sync::Arc;

use cueline_engine::assets::{Fields, Handle, Loader, Place};
use cueline_engine::format::Definitions;
use cueline_engine::journal::Details;
use cueline_engine::time::Anchor;
use cueline_engine::{Diagnostic, Entity, Time, World};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Drives, Playhead, Playheads, Schedule, TimeMap};
use crate::strings::{Strings, Wording};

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

    /// The JSON Schema of the track's own fields, from which tools make its form. Give the
    /// [`describe`](cueline_engine::format::Record::describe) of the record that `read` reads.
    /// By default any field passes.
    fn describe(definitions: &mut Definitions) -> Value
    where
        Self: Sized,
    {
        Value::Null
    }

    /// Says which properties an item of [`Schedule::drive`] writes. It is asked again whenever the
    /// scene changes, so it must change nothing itself.
    fn drive(&self, item: usize, drives: &mut Drives<'_>) {}

    /// The playhead has come into an item of [`Schedule::span`].
    fn begin(&self, item: usize, context: &mut TrackContext<'_>) {}

    /// An item that has begun has a new [`age`](TrackContext::age), because its director has paused,
    /// changed speed or been moved. It is also called when the item is disabled or enabled, and
    /// when the language or a file has changed.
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

    /// The late pass, for what goes by priority and not by property, such as the view. It runs
    /// after skeletons are posed in each step, and after each command, once any item of the kind
    /// has begun. It finds the engine's `Screen` as the kinds registered before it have left it.
    fn present(playheads: Playheads<'_>, world: &mut World)
    where
        Self: Sized,
    {
    }

    /// Forgets what [`present`](Self::present) remembers from step to step, because this `director`
    /// has been sought or scrubbed. With `None`, a snapshot has been restored.
    fn forget(director: Option<Entity>, world: &mut World)
    where
        Self: Sized,
    {
    }

    /// Whether it shows something after an item has ended, or watches the scene before one begins.
    /// The late pass of its kind then runs from the start, since a scrub may pass them all.
    #[doc(hidden)]
    fn lingers(&self) -> bool {
        false
    }

    /// Tells of an outermost timeline that has a track which [`lingers`](Self::lingers) within it.
    #[doc(hidden)]
    fn interrupt(root: Playhead<'_>, how: Interruption, world: &mut World)
    where
        Self: Sized,
    {
    }

    /// For an item that [waits](super::Span::wait): the age at which it is done, if that is after its
    /// end. Give [`Time::FOREVER`] until that is known. It is asked again on each step of the wait.
    fn overrun(&self, item: usize, playhead: Playhead<'_>, world: &World) -> Option<Time> {
        None
    }

    /// For an item that [stretches](super::Span::stretch): how long it has to last, with the string table
    /// that it would have. It is asked again when the language or a file has changed.
    fn length(
        &self,
        item: usize,
        strings: Option<&Handle<Strings>>,
        world: &World,
    ) -> Option<Time> {
        None
    }

    /// The journal's entry for a span's beginning or end, if that depends on the world. It takes the
    /// place of [`journal_begin`](super::Span::journal_begin) and its fellow.
    fn event(
        &self,
        item: usize,
        is_begin: bool,
        playhead: Playhead<'_>,
        world: &World,
    ) -> Option<Details> {
        None
    }

    /// Tells `cueline check` what the track refers to, apart from its own target.
    fn check(&self, check: &mut Check<'_>) {}

    /// Reports what is wrong with an item of [`Check::review`], in the scene as it is at one time.
    fn review(&self, item: usize, drives: &mut Drives<'_>) {}

    /// Advice on how its items follow each other, which fails a check only on request.
    #[doc(hidden)]
    fn advise(&self, staging: &mut Staging<'_>) -> Vec<Diagnostic> {
        Vec::new()
    }

    /// What tools draw on its [lane](crate::inspect::Lane). With `None`, the default, they draw
    /// what it put on the schedule, named by its journal events.
    fn items(&self) -> Option<Vec<Item>> {
        None
    }
}

/// What is about to happen to an outermost timeline.
#[doc(hidden)]
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Interruption {
    /// It ends, or is cancelled.
    Stop,
    /// Its hold is released.
    Release,
    /// It goes back to its start, by a loop or a reset.
    Rewind,
    /// It takes the place of the timeline whose `next` it is.
    Chain,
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
    /// The time since the item's start, against the world's unscaled clock. It follows pause, speed,
    /// reverse and pace. It runs on through a hold, keeping that lead, and after the timeline's end.
    pub age: Anchor,
    /// The latest time that its timeline can reach: the duration, or where an outer clip cuts it off.
    pub last_time: Time,
    /// How this came about.
    pub passage: Passage,
    /// Whether this is a nested timeline on a disabled entity, which should not be heard or seen.
    pub is_disabled: bool,
    /// The playing timeline. In [`Track::end`], the item is still among the active ones.
    pub playhead: Playhead<'a>,
    pub(crate) warnings: Vec<Diagnostic>,
    /// Set to have what the director's actions change at this time noted in the engine's `OldSet`.
    pub(crate) keeps_old_set: bool,
}

impl TrackContext<'_> {
    /// Reports a fault to the diagnostics, and once for each director to the journal.
    pub fn warn(&mut self, fault: Diagnostic) {
        self.warnings.push(fault);
    }
}

/// A track's scene, which a check can put as it is at any time of the track's timeline.
#[doc(hidden)]
pub struct Staging<'a> {
    /// It calls nothing for a time at which the scene is not known.
    pub(crate) at: &'a mut dyn FnMut(Time, Look<'_>),
    /// The entities that tracks switch on and off, which may or may not be there.
    pub(crate) switched: &'a [Entity],
    /// Whether no other track of its kind, nor a jump, can come between its items.
    pub(crate) is_alone: bool,
    /// When its timeline's scenes begin, in order.
    pub(crate) scene_starts: &'a [Time],
}

pub(crate) type Look<'a> = &'a mut dyn FnMut(&mut Drives<'_>);

/// What [`Track::check`] fills in.
#[derive(Default)]
pub struct Check<'a> {
    pub(crate) strings: Option<&'a Strings>,
    /// Of its timeline's own time clips.
    pub(crate) time_map: TimeMap,
    pub(crate) targets: Vec<(Arc<str>, Place)>,
    pub(crate) reviews: Vec<(Range<Time>, usize)>,
    pub(crate) texts: Vec<Shown>,
    pub(crate) faults: Vec<Diagnostic>,
}

/// Words that an item shows.
pub(crate) struct Shown {
    pub noun: &'static str,
    pub id: Option<Arc<str>>,
    /// It is empty if they have no end of their own.
    pub during: Range<Time>,
    pub written: Wording,
}

impl Check<'_> {
    /// Declares a target, which has to lead to one entity.
    pub fn target(&mut self, target: &str, place: &Place) {
        self.targets.push((target.into(), place.clone()));
    }

    /// Has [`Track::review`] look at an item at several times of `range`. What it reports at all of
    /// them is a finding.
    pub fn review(&mut self, range: Range<Time>, item: usize) {
        self.reviews.push((range, item));
    }

    /// Declares that the item at `start` shows words, which each language has to have under `id`.
    /// Messages call it by `noun`, such as "line".
    pub fn text(&mut self, noun: &'static str, id: Option<&str>, start: Time) {
        self.words(noun, id, start..start, "");
    }

    /// As [`text`](Self::text), with the words as they are written. They can then be exported for
    /// translators, and a translation of older words is found.
    pub fn words(&mut self, noun: &'static str, id: Option<&str>, during: Range<Time>, text: &str) {
        let id = id.filter(|id| !id.is_empty()).map(Into::into);
        self.texts.push(Shown { noun, id, during, written: Wording::plain(text) });
    }

    /// As [`words`](Self::words), for a line.
    pub(crate) fn subtitle(&mut self, id: Option<&str>, during: Range<Time>, written: &Wording) {
        let (id, written) = (id.map(Into::into), written.clone());
        self.texts.push(Shown { noun: "line", id, during, written });
    }
}

/// A clip, span, key or marker on a [`Lane`](crate::inspect::Lane). Its times may lie outside the timeline.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Item {
    /// When it begins, in its timeline's time.
    pub start: Time,
    /// `None` for an instant, and [`Time::FOREVER`] for a stretch that has no end of its own.
    pub end: Option<Time>,
    /// A few words, such as the name of a clip or an action. It may be empty.
    pub label: Arc<str>,
}

impl Item {
    /// Something that lasts from `start` to `end`.
    pub fn stretch(start: Time, end: Time, label: impl Into<Arc<str>>) -> Self {
        Self { start, end: Some(end), label: label.into() }
    }

    /// Something that happens at `time`.
    pub fn instant(time: Time, label: impl Into<Arc<str>>) -> Self {
        Self { start: time, end: None, label: label.into() }
    }
}

/// Names one passing of one item, for a track to keep its state under. Later ones are greater.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(into = "String", try_from = "Value")]
pub struct ItemKey(pub(crate) u64);

impl ItemKey {
    /// It is written with this, so that the laws can tell it from the numbers of a game's state.
    pub(crate) const MARK: &str = "@item ";
}

impl From<ItemKey> for String {
    fn from(key: ItemKey) -> Self {
        format!("{}{}", ItemKey::MARK, key.0)
    }
}

impl TryFrom<Value> for ItemKey {
    type Error = &'static str;

    fn try_from(saved: Value) -> Result<Self, Self::Error> {
        let parse = || saved.as_str()?.trim_start_matches(Self::MARK).parse().ok();
        saved.as_u64().or_else(parse).map(Self).ok_or("expected the key of an item")
    }
}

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
