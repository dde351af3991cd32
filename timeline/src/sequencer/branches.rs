//! Keeping a director's record of its forward jumps, so that a scrub leaves out what play did.

use cueline_engine::{Time, World};

use super::Sequencer;
use crate::compile::{Condition, FlowKind, ForwardJump, Phase, Role, Span};
use crate::playback::{Branch, Id};

/// A time, and an index among the flow items.
pub(crate) type FlowPosition = (Time, u32);

impl Sequencer {
    /// Whether a span would spawn a prefab in a part that a jump left out.
    pub(super) fn is_jumped_over(&self, id: Id, span: &Span) -> bool {
        let end = if span.is_timed_effect() { span.end } else { span.start };
        matches!(span.role, Role::Spawn(_)) && self.players.is_left_out(id, span.start..end)
    }

    /// The first flow item that a director's playhead has not yet left behind.
    pub(super) fn flow_position(&self, root: Id) -> FlowPosition {
        let player = &self.players[root];
        let ahead = player.edges_here().1.first().filter(|edge| edge.phase == Phase::Flow);
        (player.time, if player.backward { 0 } else { ahead.map_or(u32::MAX, |edge| edge.index) })
    }

    /// Forgets the jumps from `position` on, which reverse play has brought ahead again.
    pub(super) fn forget_branches(&mut self, world: &mut World, root: Id, position: FlowPosition) {
        let branches = &mut self.players.transports[root].branches;
        let behind = branches.partition_point(|it| (it.over.start, it.jump) < position);
        if behind < branches.len() {
            branches.truncate(behind);
            self.redrive_branches(world, root);
        }
    }

    /// Asks a player's tracks again what they write, since jumps may now leave out something else.
    pub(super) fn redrive_branches(&mut self, world: &mut World, id: Id) {
        if self.players[self.players[id].root].timeline.forward_jumps.is_empty() {
            return;
        }
        for index in self.open_spans(id) {
            match (self.child_at(id, index), &self.players[id].span(index).role) {
                (Some(child), _) => self.redrive_branches(world, child),
                (None, Role::Drive) => self.redrive(world, id, index, false),
                _ => {}
            }
        }
    }

    pub fn note_branch(&mut self, root: Id, jump: ForwardJump, overshoots: bool) {
        let kind = &self.players[root].flow(jump.from.1).kind;
        let delivers = matches!(kind, FlowKind::Jump { deliver: true, .. });
        let branch =
            Branch { jump: jump.from.1, over: jump.from.0..jump.to.0, delivers, overshoots };
        self.players.transports[root].branches.push(branch);
    }

    /// Decides which jumps before `time` are taken when the playhead is put there from `from`.
    /// Jumps behind `from` follow the record, and those ahead of it follow the variables. Returns
    /// the label of a jump that lands exactly on `time`.
    pub(super) fn choose_branches(
        &mut self,
        world: &World,
        root: Id,
        from: FlowPosition,
        time: Time,
    ) -> Option<u32> {
        let timeline = self.players[root].timeline.clone();
        let record = std::mem::take(&mut self.players.transports[root].branches);
        // The label of the last jump taken, and the end of what play itself never met.
        let (mut landing, mut unmet) = (None, None);
        for &jump in timeline.forward_jumps.iter().take_while(|jump| jump.from.0 < time) {
            if Some(jump.from) < landing {
                continue;
            }
            let item = &timeline.flow[jump.from.1 as usize];
            let known = record.binary_search_by_key(&jump.from, |it| (it.over.start, it.jump));
            let is_behind = jump.from < from;
            let is_chosen = match (known.ok().filter(|_| is_behind), &item.kind) {
                // Play has gone through the part that it would have left out.
                (Some(at), _) => !(record[at].overshoots && jump.to.0 <= from.0),
                (None, _) if is_behind && Some(jump.from) >= unmet => false,
                (None, FlowKind::Jump { condition, .. }) => {
                    self.states[root].is_on(item.track)
                        && Condition::allows(condition, world.variables())
                }
                (None, _) => false,
            };
            if !is_chosen {
                continue;
            }
            self.note_branch(root, jump, jump.to.0 > time);
            if jump.to.0 <= time {
                landing = Some(jump.to);
            } else if is_behind && known.is_ok_and(|at| !record[at].overshoots) {
                unmet = unmet.max(Some(jump.to));
            }
        }
        landing.filter(|&(at, _)| at == time).map(|(_, label)| label)
    }
}
