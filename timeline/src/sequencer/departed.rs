//! What a director's scene loses and gains at one instant, for a transition's old picture.

use cueline_engine::{Entity, Time};

use super::Sequencer;
use crate::compile::{Role, Span};
use crate::playback::{Id, Players};

/// Whether a player's span ends just after a time of the outermost timeline.
pub(super) fn ends_after(players: &Players, id: Id, span: &Span, time: Time) -> bool {
    is_just_after(players.outermost_time(id, players[id].timeline.clamp(span.end)), time)
}

/// A nested timeline's times are rounded by a flick.
fn is_just_after(edge: Time, time: Time) -> bool {
    time < edge && edge <= time + Time::FLICK * 2
}

impl Sequencer {
    /// Whether a director is still at the time at which a transition began.
    #[inline]
    pub(super) fn is_at_scene_start(&self, root: Id) -> bool {
        self.scene_start.is_some_and(|(own, time)| {
            own == root && self.players.get(root).is_some_and(|it| it.time == time)
        })
    }

    /// Whether a prefab clip has ended just after a time of the outermost timeline.
    pub(super) fn has_departed(&self, root: Id, before: Time) -> bool {
        let mut found = false;
        for id in self.players.family(root) {
            let Some(time) = self.players.local_time(id, before) else { continue };
            let timeline = &self.players[id].timeline;
            timeline.span_index.around(time, &mut |index| {
                let span = &timeline.spans[index as usize];
                found |= matches!(span.role, Role::Spawn(_))
                    && (span.start..span.end).contains(&time)
                    && ends_after(&self.players, id, span, before)
                    && self.states[id].find_open(index).is_err()
                    && !self.is_jumped_over(id, span);
            });
        }
        found
    }

    /// The instances of the prefab clips that start just after a time of the outermost timeline.
    pub(super) fn instances_since(&self, root: Id, time: Time) -> impl Iterator<Item = Entity> {
        self.players.family(root).into_iter().flat_map(move |id| {
            let open = self.states[id].open.iter().filter_map(|it| Some((it.span, it.instance?)));
            open.filter(move |it| is_just_after(self.rank(id, it.0).0, time)).map(|it| it.1)
        })
    }
}
