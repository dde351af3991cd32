//! Snapshots that are asked for in the middle of a step.

use super::Snapshot;
use crate::{Diagnostic, World};

type Receiver = Box<dyn FnOnce(&mut World, Result<Snapshot, Diagnostic>) + Send>;

#[derive(Default)]
struct Requests(Vec<Receiver>);

impl World {
    /// Takes a snapshot at the end of this step, or between steps at the end of the next, and gives
    /// it to `receive`. This is how the action of a checkpoint marker saves the game.
    pub fn request_snapshot(
        &mut self,
        receive: impl FnOnce(&mut World, Result<Snapshot, Diagnostic>) + Send + 'static,
    ) {
        self.resource_or_default::<Requests>().0.push(Box::new(receive));
    }

    pub(crate) fn take_requested_snapshot(&mut self) {
        if let Some(Requests(receivers)) = self.remove_resource() {
            let snapshot = self.snapshot();
            receivers.into_iter().for_each(|receive| receive(self, snapshot.clone()));
        }
    }
}
