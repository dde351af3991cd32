//! What a player keeps for its sub-director clips.

use std::collections::BTreeMap;
use std::ops::Deref;

use cueline_engine::Time;

use super::Id;

/// Players by span. Most players have none, and then keep nothing but a null pointer.
#[derive(Default)]
pub(crate) struct Children(Option<Box<Clips>>);

#[derive(Default)]
struct Clips {
    players: BTreeMap<u32, Id>,
    ousted: BTreeMap<u32, Time>,
}

static NONE: Clips = Clips { players: BTreeMap::new(), ousted: BTreeMap::new() };

impl Children {
    pub fn to_mut(&mut self) -> &mut BTreeMap<u32, Id> {
        &mut self.0.get_or_insert_default().players
    }

    /// Whether it has no child, nor any [`ousted`](Self::ousted) clip.
    #[inline]
    pub fn is_bare(&self) -> bool {
        self.0.as_ref().is_none_or(|clips| clips.players.is_empty() && clips.ousted.is_empty())
    }

    /// The clips that are over and have lost their child to another, each with its end. A playhead
    /// that comes back to that end lets the clip ask for the child again.
    pub fn ousted(&self) -> &BTreeMap<u32, Time> {
        &self.0.as_deref().unwrap_or(&NONE).ousted
    }

    pub fn note_ousted(&mut self, span: u32, end: Time) {
        self.0.get_or_insert_default().ousted.insert(span, end);
    }

    #[inline]
    pub fn forget_ousted(&mut self, span: u32) {
        if let Some(clips) = &mut self.0 {
            clips.ousted.remove(&span);
        }
    }
}

impl Deref for Children {
    type Target = BTreeMap<u32, Id>;

    #[inline]
    fn deref(&self) -> &Self::Target {
        &self.0.as_deref().unwrap_or(&NONE).players
    }
}
