//! What directors have already done that a patch has put ahead of their playheads.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::compile::{ItemIndex, Timeline};
use crate::playback::{Id, Player};

/// An item of some timeline.
pub(crate) type Item = (Arc<Timeline>, ItemIndex);

/// By director.
#[derive(Default)]
pub(crate) struct DoneEarly(FxHashMap<Id, Vec<Item>>);

impl DoneEarly {
    #[inline]
    pub fn of(&self, root: Id) -> &[Item] {
        self.0.get(&root).map_or(&[], Vec::as_slice)
    }

    pub fn add(&mut self, root: Id, item: Item) {
        self.0.entry(root).or_default().push(item);
    }

    #[inline]
    pub fn take_all(&mut self, root: Id) -> Vec<Item> {
        self.0.remove(&root).unwrap_or_default()
    }

    /// Whether a player is to pass over one of its items, which it does only once.
    #[inline]
    pub fn take(&mut self, player: &Player, item: ItemIndex) -> bool {
        let Some(list) = self.0.get_mut(&player.root) else { return false };
        let found = list.iter().position(|it| it.1 == item && Arc::ptr_eq(&it.0, &player.timeline));
        found.map(|at| list.remove(at)).is_some()
    }
}
