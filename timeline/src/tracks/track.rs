use cueline_engine::assets::{Fields, Loader};
use cueline_engine::journal::Details;
use cueline_engine::{Diagnostic, Entity, World};

use super::{Drives, Schedule};

/// A kind of track. Register one with [`add_track_kind`](crate::Sequencing::add_track_kind).
///
/// A value of it is one track of one timeline, shared by every director that plays that, so it
/// keeps no state of its own about any of them.
#[expect(unused_variables, reason = "the names document the hooks")]
pub trait Track: Send + Sync + 'static {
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

    /// The playhead has left an item of [`Schedule::span`], or its timeline has stopped.
    /// Each [`begin`](Self::begin) is followed by exactly one of these.
    fn end(&self, item: usize, context: &mut TrackContext<'_>) {}

    /// The playhead has reached an item of [`Schedule::point`].
    fn fire(&self, item: usize, context: &mut TrackContext<'_>) {}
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
}

/// Begins a journal event of type `kind` for an item, which carries the item's `id` if it has one.
pub fn item_event(kind: &str, item: &mut Fields<'_>) -> Details {
    Details::event(kind).with("item", item.lenient::<&str>("id").filter(|id| !id.is_empty()))
}
