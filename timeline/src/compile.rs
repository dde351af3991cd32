//! From a timeline file to immutable tables: integer times, and one sorted list of edges.

mod condition;
mod edges;
mod items;
mod schedule;
mod span_index;
mod stops;
mod timeline;

pub(crate) use condition::{Condition, flag};
pub(crate) use edges::{Edge, EdgeKind, Phase};
pub use items::{Choice, Point, Span};
pub(crate) use items::{
    Direction, Flow, FlowKind, ForwardJump, Hold, ItemIndex, Nest, Overrides, Role, Spawn,
};
pub use schedule::Schedule;
pub(crate) use timeline::CompiledTrack;
pub use timeline::Timeline;
