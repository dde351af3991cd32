//! Directors with a sub-director clip whose child another clip has taken.

use crate::playback::Id;

#[derive(Default)]
pub(crate) struct Contests {
    losers: Vec<Id>,
    /// Whether such a child may have become free.
    pub has_vacancy: bool,
}

impl Contests {
    /// In the order in which they lost.
    pub fn losers(&self) -> &[Id] {
        &self.losers
    }

    pub fn add_loser(&mut self, root: Id) {
        if !self.losers.contains(&root) {
            self.losers.push(root);
        }
    }

    pub fn forget(&mut self, root: Id) {
        self.losers.retain(|&other| other != root);
    }

    /// Notes that a clip has let go of its child.
    pub fn vacate(&mut self) {
        self.has_vacancy |= !self.losers.is_empty();
    }
}
