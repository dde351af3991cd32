//! What a playhead does on meeting an edge, or the end of its timeline.

use cueline_engine::{Time, World};

use super::Sequencer;
use super::task::{Entry, Outcome, Scope, TooManyIterations};
use crate::compile::{
    Edge, EdgeKind, Follows, Interruption, ItemIndex, Passage, Point, Role, Track,
};
use crate::events::Topic;
use crate::playback::{Due, Id, Looping, Policy, Side, Step};

impl Sequencer {
    pub(super) fn take_step(
        &mut self,
        world: &mut World,
        due: Due,
    ) -> Result<(), TooManyIterations> {
        let id = due.player;
        self.players.arrive(&due);
        self.announce_end(world, &due);
        match due.step {
            Step::Edge(edge) => self.meet(world, id, edge),
            Step::Limit => self.reach_limit(world, id),
            Step::Revive(child) => {
                self.revive_child(world, child, Side::Across);
                self.open_active(world, child, Scope::ALL);
                self.announce(world, child);
                Ok(())
            }
            Step::Reclaim(span) => {
                self.open_child(world, id, span, Entry::Edge);
                self.announce_span(world, id, span);
                Ok(())
            }
        }
    }

    fn meet(&mut self, world: &mut World, id: Id, edge: Edge) -> Result<(), TooManyIterations> {
        let is_on = self.states[id].is_on(edge.track);
        if edge.kind == EdgeKind::Flow && self.players[id].root == id {
            self.forget_branches(world, id, (edge.time, edge.index));
        }
        if is_on && matches!(edge.kind, EdgeKind::Flow | EdgeKind::Hold) {
            return self.meet_flow_item(world, id, edge.index);
        }
        let player = &mut self.players[id];
        player.cursor += 1;
        match edge.kind {
            EdgeKind::Fire => {
                player.passed = Some(edge.index.into());
                if is_on && !player.is_echo(edge.index) {
                    self.fire(world, id, edge.index);
                }
            }
            EdgeKind::Open if is_on && self.child_at(id, edge.index).is_none() => {
                if let Role::Child(_) = self.players[id].span(edge.index).role {
                    self.open_child(world, id, edge.index, Entry::Edge);
                } else {
                    let passage = self.passage(Passage::Played);
                    let span = self.players[id].span(edge.index);
                    let is_free = span.is_free;
                    if span.is_cosmetic && self.players[id].root != id {
                        // An activation span of this instant may be about to enable the child.
                        self.flush_early(world, id);
                    }
                    let span = self.players[id].span(edge.index);
                    if self.leaves_out(world, id, span) {
                        return Ok(());
                    }
                    if is_free && !self.runs_free(world, id, edge.index) {
                        self.close(world, id, edge.index, passage);
                    }
                    if self.states[id].find_open(edge.index).is_err() {
                        self.open(world, id, edge.index, passage);
                    }
                }
                self.announce_span(world, id, edge.index);
            }
            EdgeKind::Close => {
                let passage = self.passage(Passage::Played);
                let may_continue = !self.players[id].backward && passage <= Passage::Jumped;
                if !(may_continue && self.runs_free(world, id, edge.index)) {
                    self.close(world, id, edge.index, passage);
                }
            }
            _ => {}
        }
        Ok(())
    }

    pub(super) fn fire(&mut self, world: &mut World, id: Id, index: u32) {
        self.flush_early(world, id);
        let (timeline, state) = (self.players[id].timeline.clone(), &self.states[id]);
        let point = &timeline.points[index as usize];
        let is_watched = self.mode.policy == Policy::Play && !self.is_disabled_child(world, id);
        if !(is_watched || self.mode.policy.delivers() && self.is_lasting(world, id, point))
            || point.once && state.spent.contains(&index)
        {
            return;
        }
        if point.once {
            self.states[id].spent.push(index);
        }
        if self.done_early.take(&self.players[id], ItemIndex::Point(index)) {
            return;
        }
        match point.event.clone() {
            Some(event) if point.action.is_some() => {
                self.signal(world, id, Topic::Marker, Some(point), point.action, event);
                if point.linked.is_some() {
                    self.link_params(world, id, index);
                }
                return;
            }
            Some(event) => self.journal(world, id, None, event),
            None => {}
        }
        let clock = self.new_item_clock(world, id, self.players[id].time, Follows::Playhead);
        let target = self.states[id].tracks[point.track as usize].target;
        let (item, passage) = ((id, point.track, point.item), self.passage(Passage::Played));
        self.call_track(world, item, target, clock, passage, Track::fire);
    }

    pub(super) fn is_lasting(&self, world: &World, id: Id, point: &Point) -> bool {
        point.lasting.unwrap_or_else(|| {
            let target = self.states[id].tracks[point.track as usize].target;
            let is_target = |id: Id| target == Some(self.states[id].entity);
            let is_own = is_target(id) || is_target(self.players[id].root);
            let action = point.action.and_then(|action| world.action(action));
            action.is_some_and(|action| action.is_lasting(point.params(), is_own))
        })
    }

    /// Ends one span that is still open, or with none left, wraps, turns or ends the timeline.
    /// Going one at a time lets each child's `onEnd` run before whatever follows it.
    fn reach_limit(&mut self, world: &mut World, id: Id) -> Result<(), TooManyIterations> {
        self.players.move_on(id, self.players[id].time);
        self.players[id].is_closing = true;
        let looping = self.looping_at_limit(id);
        let player = &self.players[id];
        // Before its clip a child has done nothing, and that is where a wrap or a rewind leads.
        let undoes = looping == Looping::Wrap || player.backward;
        let ends = |span: u32| {
            let item = &player.timeline.spans[span as usize];
            match looping {
                Looping::Wrap => item.is_effect() && !self.runs_free(world, id, span),
                _ => item.is_timed_effect(),
            }
        };
        let span = self.states[id].open.iter().map(|open| open.span).find(|&span| ends(span));
        let child =
            player.children.iter().find(|&(_, &child)| undoes || self.players[child].is_live());
        match (looping, span, child) {
            (Looping::PingPong, ..) => {
                self.count_iteration(world, id)?;
                let wall = self.players[id].time;
                let transport = &mut self.players.transports[id];
                (transport.anchor, transport.flipped) =
                    (transport.anchor.mirrored(wall), !transport.flipped);
                transport.laps_done = transport.laps_done.saturating_add(1);
                self.players.turn(id);
            }
            (_, Some(span), child) if child.is_none_or(|(&later, _)| span < later) => {
                let in_play =
                    if looping == Looping::Wrap { Passage::Jumped } else { Passage::Played };
                self.close(world, id, span, self.passage(in_play))
            }
            (_, _, Some((_, &child))) if undoes => self.undo(world, child, Outcome::End),
            (_, _, Some((_, &child))) => self.conclude(world, child, Outcome::End),
            (Looping::Wrap, ..) => {
                self.count_iteration(world, id).map(|()| self.wrap(world, id))?
            }
            _ => self.finish(world, id),
        }
        Ok(())
    }

    /// What a player that has reached its limit does there.
    pub(super) fn looping_at_limit(&self, id: Id) -> Looping {
        let is_skipping = self.mode.policy == Policy::Skip && !self.is_carried();
        match self.players.transports.get(id) {
            None if self.players.limit(id).1 => Looping::Once,
            None => Looping::Wrap,
            Some(_) if self.players[id].timeline.duration() == Time::ZERO => Looping::Once,
            Some(transport) if transport.has_laps_left(is_skipping) => transport.looping,
            Some(_) => Looping::Once,
        }
    }

    fn wrap(&mut self, world: &mut World, id: Id) {
        let player = &mut self.players[id];
        let (from, backward) = (player.time, player.backward);
        let to = player.timeline.duration() - from;
        player.relocate(to, Side::Across);
        match &mut player.link {
            Some(link) => link.lap += if backward { -1 } else { 1 },
            None => {
                let transport = &mut self.players.transports[id];
                (transport.anchor, transport.laps_done) =
                    (transport.anchor.shifted(to - from), transport.laps_done.saturating_add(1));
                transport.branches.retain(|_| backward);
                self.done_early.take_all(id);
                self.tell_kinds(world, id, Interruption::Rewind);
            }
        }
        if !self.players[id].timeline.spans.is_empty() {
            self.stop_short_of_hold(world, id);
            self.reconcile(world, id, Scope::MOVED);
            self.redrive_branches(world, id);
        }
    }
}
