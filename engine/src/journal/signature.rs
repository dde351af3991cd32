//! Authors' names, stored many to an allocation.

use std::fmt;
use std::sync::{Arc, OnceLock};

use serde_json::Value;

const PAGE: usize = 64;

/// A key, and the text that it has.
pub(super) type Name = (&'static str, Arc<str>);

#[derive(Debug, Default)]
struct Slot {
    names: Box<[Name]>,
    /// The same as JSON, which takes several times the room and is seldom asked for.
    values: OnceLock<Box<[Value]>>,
}

type Page = [OnceLock<Slot>; PAGE];

/// The names of an author, from [`Journal::signature`](super::Journal::signature).
///
/// Those made one after another share a reference count. In a crowd a count of its own would be out
/// of the cache each time that an entry is made or dropped.
#[doc(hidden)]
#[derive(Clone)]
pub struct Signature {
    page: Arc<Page>,
    slot: u8,
}

impl Signature {
    fn slot(&self) -> &Slot {
        self.page[usize::from(self.slot)].get_or_init(Slot::default)
    }

    /// Each key with its text.
    pub fn names(&self) -> &[Name] {
        &self.slot().names
    }

    /// The text of one key.
    pub fn text(&self, key: &str) -> Option<&Arc<str>> {
        self.names().iter().find(|name| name.0 == key).map(|name| &name.1)
    }

    pub(super) fn get(&self, key: &str) -> Option<&Value> {
        let Slot { names, values } = self.slot();
        let at = names.iter().position(|name| name.0 == key)?;
        values.get_or_init(|| names.iter().map(|name| Value::from(&*name.1)).collect()).get(at)
    }
}

impl PartialEq for Signature {
    fn eq(&self, other: &Self) -> bool {
        self.names() == other.names()
    }
}

impl fmt::Debug for Signature {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.names().fmt(formatter)
    }
}

/// The page that new signatures go on.
#[derive(Clone, Debug)]
pub(super) struct Signatures {
    page: Arc<Page>,
    filled: u8,
}

impl Default for Signatures {
    fn default() -> Self {
        Self { page: Arc::new([const { OnceLock::new() }; PAGE]), filled: 0 }
    }
}

impl Signatures {
    pub fn add(&mut self, names: Box<[Name]>) -> Signature {
        let mut new = Slot { names, ..Slot::default() };
        loop {
            // A clone of the journal shares the page, and may have filled more of it.
            for slot in std::mem::take(&mut self.filled)..PAGE as u8 {
                match self.page[usize::from(slot)].set(new) {
                    Ok(()) => {
                        self.filled = slot + 1;
                        return Signature { page: self.page.clone(), slot };
                    }
                    Err(refused) => new = refused,
                }
            }
            *self = Self::default();
        }
    }
}
