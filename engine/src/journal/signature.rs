//! Authors' names, stored many to an allocation.

use std::fmt;
use std::ops::Deref;
use std::sync::{Arc, OnceLock};

use super::Details;

const PAGE: usize = 16;

type Page = [OnceLock<Details>; PAGE];

/// The [`Details`] that name an author, from [`Journal::signature`](super::Journal::signature).
///
/// Those made one after another share a reference count. In a crowd a count of its own would be out
/// of the cache each time that an entry is made or dropped.
#[doc(hidden)]
#[derive(Clone)]
pub struct Signature {
    page: Arc<Page>,
    slot: u8,
}

impl Deref for Signature {
    type Target = Details;

    fn deref(&self) -> &Details {
        self.page[usize::from(self.slot)].get_or_init(Details::new)
    }
}

impl PartialEq for Signature {
    fn eq(&self, other: &Self) -> bool {
        **self == **other
    }
}

impl fmt::Debug for Signature {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        (**self).fmt(formatter)
    }
}

/// The page that new signatures go on.
#[derive(Clone, Debug, Default)]
pub(super) struct Signatures(Arc<Page>);

impl Signatures {
    pub fn add(&mut self, mut details: Details) -> Signature {
        loop {
            for (slot, place) in (0..).zip(self.0.iter()) {
                match place.set(details) {
                    Ok(()) => return Signature { page: self.0.clone(), slot },
                    Err(refused) => details = refused,
                }
            }
            self.0 = Arc::default();
        }
    }
}
