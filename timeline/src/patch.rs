//! From one version of a timeline to the next: which item is which, and where a playhead belongs.

mod identity;
mod matching;
mod playhead;

pub(crate) use identity::event_of;
pub(crate) use matching::{Landmark, Matching};
pub(crate) use playhead::{Bound, keep_bounds};
