//! The [`Track`] trait, and the way from a file to an immutable [`Timeline`]: integer times, and one
//! sorted list of edges.

mod condition;
mod drives;
mod edges;
pub(crate) mod format;
mod items;
mod kinds;
mod playhead;
mod schedule;
mod span_index;
mod stops;
mod time_map;
mod timeline;
mod track;

pub use self::format::{CustomTrack, Slot};
pub(crate) use condition::{Condition, flag};
pub use drives::{Claim, Driver, Drives, Samples, Sampling};
pub(crate) use drives::{Claims, Heading, History, HoldElapsed, HoldsElapsed, Layer};
pub(crate) use edges::{Edge, EdgeKind, Phase};
pub use items::{Choice, Point, Span};
pub(crate) use items::{
    Direction, Flow, FlowKind, ForwardJump, Hold, Id, ItemIndex, Nest, Overrides, Role, Spawn,
};
pub(crate) use kinds::{TrackKind, TrackKinds};
pub use playhead::{ActiveItem, Playhead, Playheads};
pub(crate) use playhead::{Evaluator, ReadInstances, SpanRef};
pub use schedule::Schedule;
pub(crate) use time_map::{Follows, MAX_RATE, Pace, Rate, TOLERANCE, TimeMap};
pub(crate) use timeline::CompiledTrack;
pub use timeline::Timeline;
pub use track::{
    Check, Interruption, Item, ItemKey, Passage, Staging, Track, TrackContext, item_event,
};
pub(crate) use track::{Look, Shown};
