//! The trace of what happened, and when.
//!
//! Writing an entry copies a few numbers and shares its text; JSON is made only for a reader.

mod signature;

use std::collections::VecDeque;
use std::sync::Arc;

use serde_json::{Map, Value};

pub use self::signature::Signature;
use self::signature::{Name, Signatures};
use crate::{Time, World};

/// Named JSON values, made once and shared by every entry that shows them.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Details(Vec<(&'static str, Value)>);

impl Details {
    /// No fields yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// The fields of an event whose `type` is `kind`, such as `"@marker"`.
    pub fn event(kind: &str) -> Self {
        Self::new().with("type", kind)
    }

    /// Adds a field, unless its value is null or `None`.
    #[must_use]
    pub fn with(mut self, key: &'static str, value: impl Into<Value>) -> Self {
        let value = value.into();
        if !value.is_null() {
            self.0.reserve_exact(1);
            self.0.push((key, value));
        }
        self
    }

    /// Each field, in the order that they were added.
    pub fn fields(&self) -> impl Iterator<Item = (&'static str, &Value)> {
        self.0.iter().map(|(key, value)| (*key, value))
    }

    /// The value of a field.
    pub fn get(&self, key: &str) -> Option<&Value> {
        self.0.iter().find(|(name, _)| *name == key).map(|(_, value)| value)
    }
}

/// Who made an entry, and where their playhead stood.
#[doc(hidden)]
#[derive(Clone, Debug, PartialEq)]
pub struct Author {
    signature: Signature,
    playhead: Time,
    cause: Option<&'static str>,
    reverse: bool,
}

impl Author {
    /// An author whose playhead is at `playhead`. `cause` is the command that
    /// moved it, if any, and `reverse` says that it was going backward.
    #[inline]
    pub fn new(
        signature: Signature,
        playhead: Time,
        cause: Option<&'static str>,
        reverse: bool,
    ) -> Self {
        Self { signature, playhead, cause, reverse }
    }
}

/// One thing that happened.
#[derive(Clone, Debug, PartialEq)]
pub struct Entry {
    tick: u64,
    at: Time,
    event: Arc<Details>,
    author: Option<Author>,
}

impl Entry {
    /// The step in which it happened.
    pub fn tick(&self) -> u64 {
        self.tick
    }

    /// Its exact instant, in unscaled time since the world began.
    pub fn at(&self) -> Time {
        self.at
    }

    /// Its `type`, such as `"@marker"`.
    pub fn kind(&self) -> &str {
        self.text("type").unwrap_or_default()
    }

    /// Where its author's playhead stood.
    pub fn playhead(&self) -> Option<Time> {
        self.author.as_ref().map(|author| author.playhead)
    }

    /// The command that made it, such as `"skip"`.
    pub fn cause(&self) -> Option<&'static str> {
        self.author.as_ref()?.cause
    }

    /// Whether its author was going backward.
    pub fn is_reverse(&self) -> bool {
        self.author.as_ref().is_some_and(|author| author.reverse)
    }

    /// A field of the event or of its author.
    pub fn get(&self, key: &str) -> Option<&Value> {
        self.event.get(key).or_else(|| self.author.as_ref()?.signature.get(key))
    }

    /// A field that holds text.
    pub fn text(&self, key: &str) -> Option<&str> {
        match self.event.get(key) {
            Some(value) => value.as_str(),
            None => self.author.as_ref()?.signature.text(key).map(|text| &**text),
        }
    }

    /// The entry as one JSON object.
    pub fn to_json(&self) -> Map<String, Value> {
        let mut json = Map::new();
        let mut put = |key: &str, value: Value| drop(json.insert(key.to_owned(), value));
        put("tick", self.tick.into());
        put("at", self.at.as_seconds().into());
        put("type", self.kind().into());
        if let Some(author) = &self.author {
            author.signature.names().iter().for_each(|(key, text)| put(key, (**text).into()));
            put("t", author.playhead.as_seconds().into());
        }
        self.event.0.iter().for_each(|(key, value)| put(key, value.clone()));
        if let Some(cause) = self.cause() {
            put("cause", cause.into());
        }
        if self.is_reverse() {
            put("reverse", true.into());
        }
        json
    }
}

/// How many entries are let go of together, which is quicker than one for each that is made.
const SLACK: usize = 64;

/// The latest entries, oldest first, in a ring that counts what it drops.
#[derive(Clone, Debug)]
pub struct Journal {
    /// Those before the last `capacity` already count as dropped.
    entries: VecDeque<Entry>,
    capacity: usize,
    dropped: u64,
    signatures: Signatures,
}

impl Default for Journal {
    fn default() -> Self {
        let (entries, signatures) = Default::default();
        Self { entries, capacity: 4096, dropped: 0, signatures }
    }
}

impl Journal {
    /// Keeps at most `capacity` entries from now on: 4,096 by default, `usize::MAX` for all.
    pub fn set_capacity(&mut self, capacity: usize) {
        self.trim();
        self.capacity = capacity.max(1);
        self.trim();
    }

    fn excess(&self) -> usize {
        self.entries.len().saturating_sub(self.capacity)
    }

    fn trim(&mut self) {
        self.dropped += self.entries.drain(..self.excess()).len() as u64;
    }

    #[cold]
    fn make_room(&mut self) {
        self.trim();
        let length = self.entries.len();
        let kept = (2 * length).max(SLACK).min(self.capacity);
        self.entries.reserve_exact(kept + SLACK - length);
    }

    /// The entries, oldest first.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &Entry> + ExactSizeIterator {
        self.entries.range(self.excess()..)
    }

    /// Takes the entries out, oldest first. They do not count as dropped.
    pub fn drain(&mut self) -> impl Iterator<Item = Entry> {
        self.trim();
        self.entries.drain(..)
    }

    /// The signature of an [`Author`] that has these names. Keep it for all of that author's entries.
    #[doc(hidden)]
    pub fn signature(&mut self, names: Box<[Name]>) -> Signature {
        self.signatures.add(names)
    }

    /// How many entries were pushed out of the ring unread.
    pub fn dropped(&self) -> u64 {
        self.dropped + self.excess() as u64
    }
}

impl World {
    /// The journal.
    pub fn journal(&self) -> &Journal {
        &self.journal
    }

    /// The journal, to drain or resize.
    pub fn journal_mut(&mut self) -> &mut Journal {
        &mut self.journal
    }

    /// Journals an event of the game's own, at the present instant.
    ///
    /// ```
    /// # use cueline_engine::{World, journal::Details};
    /// let mut world = World::new();
    /// world.record_event(Details::event("loot").with("coins", 3));
    /// assert_eq!(world.journal().iter().last().map(|entry| entry.kind()), Some("loot"));
    /// ```
    pub fn record_event(&mut self, event: Details) {
        self.record(Arc::new(event), None);
    }

    /// As [`record_event`](Self::record_event), for an event that is shared and may have an author.
    #[doc(hidden)]
    #[inline(always)]
    pub fn record(&mut self, event: Arc<Details>, author: Option<Author>) {
        let journal = &mut self.journal;
        if journal.entries.len() == journal.entries.capacity() {
            journal.make_room();
        }
        let (tick, at) = (self.clock.tick(), self.clock.now());
        journal.entries.push_back(Entry { tick, at, event, author });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_full_ring_drops_its_oldest_entries_and_counts_them() {
        let mut world = World::new();
        world.journal_mut().set_capacity(2);
        for count in 1..=3 * SLACK as u64 {
            world.record_event(Details::event("tick").with("count", count));
            let kept = world.journal().iter().filter_map(|it| it.get("count")?.as_u64());
            assert!(kept.eq((count - 1).max(1)..=count));
            assert_eq!(world.journal().dropped(), count.saturating_sub(2));
        }
        let (mut widened, dropped) = (world.journal().clone(), world.journal().dropped());
        widened.set_capacity(usize::MAX);
        assert_eq!((widened.iter().len(), widened.dropped()), (2, dropped));
        assert_eq!(world.journal_mut().drain().count(), 2);
        assert_eq!(world.journal().dropped(), dropped);
    }

    #[test]
    fn each_author_keeps_its_own_names_across_pages_and_clones() {
        let mut journals = vec![Journal::default(); 2];
        let signatures = (0..300)
            .map(|at| journals[at % 2].signature([("director", at.to_string().into())].into()));
        for (at, signature) in signatures.collect::<Vec<_>>().into_iter().enumerate() {
            assert_eq!(signature.get("director"), Some(&at.to_string().into()));
        }
    }
}
