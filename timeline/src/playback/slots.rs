//! Tables that are indexed by player.

use std::ops::{Index, IndexMut};

use super::Id;

/// Something kept for some of the players. Indexing by one that has nothing is a bug, and panics.
pub(crate) struct Slots<T>(Vec<Option<T>>);

impl<T> Default for Slots<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T> Slots<T> {
    #[inline]
    pub fn get(&self, id: Id) -> Option<&T> {
        self.0.get(id.0 as usize)?.as_ref()
    }

    pub fn insert(&mut self, id: Id, value: T) {
        self.0.resize_with(self.0.len().max(id.0 as usize + 1), || None);
        self.0[id.0 as usize] = Some(value);
    }

    pub fn remove(&mut self, id: Id) -> Option<T> {
        self.0.get_mut(id.0 as usize)?.take()
    }

    pub fn iter(&self) -> impl Iterator<Item = (Id, &T)> {
        (0..).zip(&self.0).filter_map(|(index, slot)| Some((Id(index), slot.as_ref()?)))
    }
}

impl<T> Index<Id> for Slots<T> {
    type Output = T;

    #[inline]
    #[track_caller]
    fn index(&self, id: Id) -> &T {
        self.0[id.0 as usize].as_ref().expect("the player exists")
    }
}

impl<T> IndexMut<Id> for Slots<T> {
    #[inline]
    #[track_caller]
    fn index_mut(&mut self, id: Id) -> &mut T {
        self.0[id.0 as usize].as_mut().expect("the player exists")
    }
}
