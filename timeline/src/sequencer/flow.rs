//! Holds and jumps.

use cueline_engine::{Diagnostic, Time, World};
use serde_json::Value;

use super::Sequencer;
use super::task::{Goal, Move, Task, TooManyIterations};
use crate::compile::{
    Condition, Edge, EdgeKind, FlowKind, ForwardJump, Hold, Interruption, ItemIndex, Phase,
};
use crate::playback::{Id, Mode, Policy, Side};

impl Sequencer {
    pub(super) fn meet_flow_item(
        &mut self,
        world: &mut World,
        id: Id,
        index: u32,
    ) -> Result<(), TooManyIterations> {
        let timeline = self.players[id].timeline.clone();
        let (item, root) = (&timeline.flow[index as usize], self.players[id].root);
        match &item.kind {
            FlowKind::Hold(Hold { awaited: Some(span), .. })
                if self.done_at(world, id, *span).is_none() => {}
            FlowKind::Hold(_)
                if self.done_early.take(&self.players[id], ItemIndex::Flow(index)) => {}
            FlowKind::Hold(hold) if self.stops_at(hold, self.is_carried()) => {
                self.players.move_on(root, self.players[root].time);
                let transport = &mut self.players.transports[root];
                (transport.hold, transport.short) = (Some((id, index)), true);
                self.directors[root].selected_option = None;
                let asked = hold.variable.iter().filter(|_| self.mode.policy != Policy::Scrub);
                asked.for_each(|name| world.set_variable(name, Value::Null));
                self.journal_flow(world, id, index, "hold");
                self.retime(world, root);
            }
            FlowKind::Jump { .. } if id != root => {
                let fault = Diagnostic::warning("a jump in a nested timeline is ignored");
                self.warn(world, id, "nested-flow", fault.at(item.place.clone()));
            }
            FlowKind::Jump { condition, deliver }
                if Condition::allows(condition, world.variables()) =>
            {
                if let Ok(label) = timeline.find_label(&item.name)
                    && self.takes_jump((item.time, index), label)
                {
                    return self.jump(world, root, index, label, *deliver);
                }
            }
            _ => {}
        }
        self.players[id].cursor += 1;
        Ok(())
    }

    /// Whether the present move stops at a hold. Carrying a director never answers its choices.
    pub(super) fn stops_at(&self, hold: &Hold, is_carried: bool) -> bool {
        match self.mode.policy {
            Policy::Play => true,
            Policy::Skip => hold.stops_a_skip(),
            Policy::Seek | Policy::Scrub => is_carried && hold.stops_a_skip(),
            Policy::Deliver | Policy::Pass => is_carried,
        }
    }

    fn takes_jump(&self, from: (Time, u32), to: (Time, u32)) -> bool {
        match (self.mode.policy, self.tasks.last()) {
            (Policy::Play, _) => true,
            _ if self.is_carried() => true,
            (Policy::Seek, Some(Task::Move(Move { goal: Goal::Time(goal, _), .. }))) => {
                from < to && to.0 <= *goal
            }
            (Policy::Skip, _) => from < to,
            _ => false,
        }
    }

    fn jump(
        &mut self,
        world: &mut World,
        root: Id,
        index: u32,
        (time, label): (Time, u32),
        deliver: bool,
    ) -> Result<(), TooManyIterations> {
        let from = self.players[root].time;
        self.players.move_on(root, from);
        // The jump stays ahead of the cursor until each child that ends here has had its last events.
        if let Some(closing) = self.players.next_closing(root, false) {
            let outcome = self.take_step(world, closing);
            self.players[root].side = Side::Before;
            return outcome;
        }
        self.count_iteration(world, root)?;
        self.journal_flow(world, root, index, "jump");
        let jump = ForwardJump { from: (from, index), to: (time, label) };
        if jump.from < jump.to {
            self.note_branch(root, jump, false);
        } else {
            self.choose_branches(world, root, jump.from, time);
        }
        if deliver && time > from && self.mode.policy.delivers() {
            self.players[root].cursor += 1;
            let mode = Mode { policy: Policy::Deliver, ..self.mode };
            self.begin_move(root, Goal::Time(time, Some(label)), mode);
            return Ok(());
        }
        self.put_at(world, root, time, Some(label), Side::Across);
        let transport = &mut self.players.transports[root];
        (transport.anchor, transport.horizon) = (transport.anchor.shifted(time - from), time);
        Ok(())
    }

    /// Releases a director's hold, if it is held.
    pub(super) fn let_go(&mut self, world: &mut World, root: Id) {
        if self.players.transports[root].hold.is_some() {
            self.interrupt(world, root, Interruption::Release);
        }
        let transport = &mut self.players.transports[root];
        // One that is paused shows the same until it sets off.
        transport.short &= transport.unheld_rate(1.0) == 0.0;
        if let Some((id, index)) = transport.hold.take() {
            self.journal_flow(world, id, index, "release");
        }
    }

    fn journal_flow(&mut self, world: &mut World, id: Id, index: u32, phase: &'static str) {
        self.journal(world, id, None, self.players[id].flow(index).event(phase));
    }

    /// Whether a player has a hold ahead of it at its present instant.
    pub(super) fn own_hold_waits(&self, world: &World, id: Id) -> bool {
        let player = &self.players[id];
        let is_flow_here = |edge: &&Edge| edge.time == player.time && edge.phase == Phase::Flow;
        let mut here = player.ahead().iter().take_while(is_flow_here);
        player.is_live() && here.any(|edge| self.would_wait(world, id, edge))
    }

    /// Whether an edge is a hold at which play would wait.
    pub(super) fn would_wait(&self, world: &World, id: Id, edge: &Edge) -> bool {
        let waits =
            |hold: &Hold| hold.awaited.is_none_or(|it| self.overrun(world, id, it).is_some());
        edge.kind == EdgeKind::Hold
            && self.states[id].is_on(edge.track)
            && self.players[id].flow(edge.index).hold().is_some_and(waits)
    }

    /// Whether a player, or any child in mid-clip, has a hold ahead of it at the present instant.
    pub(super) fn hold_waits(&self, world: &World, id: Id) -> bool {
        let player = &self.players[id];
        let is_mid_clip = |child: Id| {
            self.players[child].link.as_ref().is_some_and(|link| {
                link.window.start < player.time && player.time < link.window.end
            })
        };
        self.own_hold_waits(world, id)
            || player.live.iter().any(|&child| is_mid_clip(child) && self.hold_waits(world, child))
    }

    /// Puts a looping child that is on a seam back at the end of the lap before, if it is short of
    /// that instant or a hold waits there.
    pub(super) fn stop_short_of_wrap(&mut self, child: Id) {
        let (player, state) = (&mut self.players[child], &self.states[child]);
        let (duration, timeline) = (player.timeline.duration(), player.timeline.clone());
        let is_on_seam = player.is_live() && !player.backward && player.time == Time::ZERO;
        let has_wrapped = |lap: i64, first: Time| is_on_seam && duration * lap > first;
        let link = player.link.as_mut().filter(|link| has_wrapped(link.lap, link.window.first));
        let Some(link) = link else { return };
        let mut holds = timeline.flow.iter().filter(|item| item.hold().is_some());
        if player.side == Side::Before
            || holds.any(|hold| hold.time == duration && state.is_on(hold.track))
        {
            link.lap -= 1;
            player.relocate(duration, Side::Before);
        }
    }

    /// Keeps a player that has just been put somewhere short of its instant, if a hold waits there.
    pub(super) fn stop_short_of_hold(&mut self, world: &World, id: Id) {
        if self.own_hold_waits(world, id) {
            self.players[id].side = Side::Before;
        }
    }
}
