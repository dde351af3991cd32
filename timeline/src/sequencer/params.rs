//! Finding the entities that a marker's params name.

use std::sync::Arc;

use cueline_engine::World;
use cueline_engine::journal::Details;

use super::Sequencer;
use crate::binding::Lost;
use crate::playback::Id;

impl Sequencer {
    /// Gives the action of a marker that has just been signalled its linked params. The journal and
    /// the subscribers keep them as written.
    #[cold]
    pub(super) fn link_params(&mut self, world: &mut World, id: Id, index: u32) {
        let point = &self.players[id].timeline.points[index as usize];
        let (Some(linked), Some(written)) = (&point.linked, &point.event) else { return };
        let queued = self.outbox.newest_mut().and_then(|pending| pending.event.as_mut());
        let Some(event) = queued.filter(|event| Arc::ptr_eq(event, written)) else { return };
        let state = &self.states[id];
        let params = linked.resolve(|target| {
            state.resolve(world, target).map_err(|lost| {
                let director = world.path(state.entity);
                match lost {
                    Lost::Slot(name) => format!("the slot `{name}` of `{director}` is not filled"),
                    Lost::Entity(_) => format!("no entity `{target}` under `{director}`"),
                }
            })
        });
        *event = Arc::new(Details::new().with("params", params));
    }
}
