//! The forward jumps that a director has taken, and the parts of its timeline that they left out.

use std::ops::Range;

use cueline_engine::Time;

use super::{Id, Players};

/// A forward jump that a director has taken. Any other jump behind its playhead was not taken.
#[derive(Clone, Debug)]
pub(crate) struct Branch {
    /// The jump's index among the flow items.
    pub jump: u32,
    /// From its time to its label's.
    pub over: Range<Time>,
    pub delivers: bool,
    /// Whether a scrub has put the playhead short of its label, so that it does not count for now.
    pub overshoots: bool,
}

impl Players {
    /// Whether this stretch of a player's time lies wholly in what its director's jumps left out.
    #[inline]
    pub fn is_left_out(&self, id: Id, stretch: Range<Time>) -> bool {
        let branches = &self.transport_of(id).branches;
        if branches.is_empty() {
            return false;
        }
        let [start, end] = [stretch.start, stretch.end].map(|time| {
            let within = |time, id| self[id].timeline.clamp(time);
            self.lineage(id).fold(time, |time, id| match &self[id].link {
                Some(link) => link.window.parent_time(self[id].lap_start() + within(time, id)),
                None => within(time, id),
            })
        });
        // One jump may lead straight to another.
        let gaps = branches.iter().filter(|it| !it.delivers && !it.overshoots).map(|it| &it.over);
        let reach = gaps.fold(start, |at, gap| if gap.contains(&at) { gap.end } else { at });
        start < reach && end <= reach
    }
}
