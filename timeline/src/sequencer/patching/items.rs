//! Moving a director's open items and playheads over to its new timelines.

use std::sync::Arc;

use cueline_engine::time::Anchor;
use cueline_engine::{Time, World};

use super::pairs::{Pair, Pairs};
use crate::compile::{Edge, EdgeKind, ItemIndex, ItemKey, Passage, Role, Timeline, Track};
use crate::playback::{Id, Side, Stand, Window};
use crate::sequencer::Sequencer;
use crate::sequencer::records::Open;
use crate::sequencer::task::Outcome;

/// An open span whose track has begun it, and has yet to be told of the new timeline.
pub(super) struct Kept {
    id: Id,
    span: u32,
    key: ItemKey,
    old: (Arc<Timeline>, u32),
    /// How far the playhead was past its start.
    elapsed: Time,
}

impl Sequencer {
    /// Closes what the new timelines lack, and gives the rest its new indices. What tracks wrote
    /// is taken back, to be written anew.
    pub(super) fn move_items_over(&mut self, world: &mut World, pairs: &Pairs) -> Vec<Kept> {
        let mut kept = Vec::new();
        let mut clips = vec![Vec::new(); pairs.all.len()];
        for (pair, clip) in pairs.all.iter().filter_map(|pair| Some((pair, pair.clip?))) {
            clips[clip.parent].push((pair.id, clip.span, clip.window));
        }
        for (pair, clips) in pairs.all.iter().zip(&clips) {
            let (id, time) = (pair.id, self.item_time(world, pair.id).0);
            for index in self.open_spans(id) {
                let state = &self.states[id];
                let open = state.find_open(index).ok().map(|at| &state.open[at]);
                let successor = open.and_then(|it| Some((it, successor(world, pair, it)?)));
                match (self.child_at(id, index), successor) {
                    (Some(child), _) if clips.iter().any(|clip| clip.0 == child) => {}
                    (Some(child), _) => self.undo(world, child, Outcome::End),
                    (None, None) => self.close(world, id, index, Passage::Sought),
                    (None, Some((open, span))) => kept.extend(open.clock.as_ref().map(|it| {
                        let elapsed = time - pair.old.spans[index as usize].start;
                        Kept { id, span, key: it.key, old: (pair.old.clone(), index), elapsed }
                    })),
                }
            }
        }
        for (pair, clips) in pairs.all.iter().zip(clips) {
            self.renumber(world, pair, clips);
        }
        kept
    }

    fn renumber(&mut self, world: &mut World, pair: &Pair, clips: Vec<(Id, u32, Window)>) {
        let (id, matching) = (pair.id, &pair.matching);
        let span = |old| matching.new_index(ItemIndex::Span(old)).unwrap_or(old);
        self.players.replace_timeline(id, pair.new.clone(), clips);
        let state = &mut self.states[id];
        state.open.iter_mut().for_each(|open| open.span = span(open.span));
        state.open.sort_unstable_by_key(|open| open.span);
        state.spent =
            state.spent.iter().filter_map(|&it| matching.new_index(ItemIndex::Point(it))).collect();
        for &carried in &self.directors[self.players[id].root].clip_directors {
            let clock = self.players.transports[carried].clip_clock.as_mut();
            if let Some(clock) = clock.filter(|it| it.clip.0 == id) {
                clock.clip.1 = span(clock.clip.1);
            }
        }
        self.bind(world, id);
    }

    /// Puts a director at `time`, past the edges there that it had met, and closes what is over.
    pub(super) fn move_playheads(
        &mut self,
        world: &mut World,
        pairs: &Pairs,
        time: Time,
        hold: Option<(usize, u32)>,
    ) {
        let own = &pairs.all[0];
        let transport = &mut self.players.transports[own.id];
        transport.short &= hold.is_some() || transport.hold.is_none() && time == own.time;
        transport.hold = hold.map(|(index, hold)| (pairs.all[index].id, hold));
        transport.recent_holds.iter_mut().for_each(|it| it.at += time - own.time);
        // Reconciling a child in the usual way also handles the players within it.
        let mut is_done = vec![false; pairs.all.len()];
        for (index, pair) in pairs.all.iter().enumerate() {
            match pair.clip {
                None => {
                    let player = &mut self.players[pair.id];
                    player.relocate(time, player.side);
                }
                Some(clip) if is_done[clip.parent] => is_done[index] = true,
                Some(_) => is_done[index] = !self.move_child(world, pair),
            }
            if !is_done[index] {
                self.pass_what_was_met(pair, hold.filter(|it| it.0 == index).map(|it| it.1));
                if index == 0 {
                    self.move_branches(world, own);
                }
                self.close_what_is_over(world, pair.id);
            }
        }
    }

    /// False if it has ended, or is to end or go.
    fn move_child(&mut self, world: &mut World, pair: &Pair) -> bool {
        let (id, time) = (pair.id, pair.held_at.unwrap_or(pair.time));
        let (Some(clip), Some((parent, _))) = (pair.clip, self.players[id].clip()) else {
            return false;
        };
        let (outer, window) = (&self.players[parent], clip.window);
        let is_on = self.states[parent].is_on(outer.span(clip.span).track);
        // Where its own time still fits, it may be on a seam or at its very end, and stays there.
        let unwrapped = pair.new.duration() * clip.lap + time;
        let fits = pair.new.clamp(time) == time
            && (window.start..=window.end).contains(&outer.time)
            && (window.child_time(outer.time) == unwrapped
                || window.parent_time(unwrapped) == outer.time
                    && window.start < window.end
                    && window.plays(unwrapped));
        let (parent_time, side, is_live) =
            (outer.time, outer.side, is_on && pair.is_live && outer.is_live());
        if pair.held_at.is_some() || is_live && fits {
            let player = &mut self.players[id];
            player.set_lap(clip.lap, parent_time);
            player.relocate(time, player.side);
        } else if is_live && self.players.stand(parent, &window, true) == Stand::Within {
            self.place_child(world, id, side);
        } else {
            self.reconcile_child(world, id, is_on, true);
            return false;
        }
        true
    }

    /// Leaves behind the edges of a player's instant up to the last that it had met, or up to its
    /// `hold`. A hold that it had not met stays ahead.
    fn pass_what_was_met(&mut self, pair: &Pair, hold: Option<u32>) {
        let player = &mut self.players[pair.id];
        let was_met = |edge: &Edge| {
            let (old, is_close) = (pair.matching.old_of(edge.item()), edge.kind == EdgeKind::Close);
            old.is_some_and(|old| match player.backward {
                true => pair.had_met(old, is_close),
                false => pair.was_behind(old, is_close),
            })
        };
        let here = player.edges_here().1;
        let waits = |edge: &&Edge| edge.kind == EdgeKind::Hold && !was_met(edge);
        let before_hold = &here[..here.iter().take_while(|edge| !waits(edge)).count()];
        let last = match hold {
            Some(hold) => here.iter().position(|edge| edge.item() == ItemIndex::Flow(hold)),
            None => before_hold.iter().rposition(was_met),
        };
        let Some((last, phase)) = last.map(|last| (last, here[last].phase)) else { return };
        player.cursor += last as u32 + 1;
        player.side = if hold.is_some() { player.side } else { player.side.max(Side::from(phase)) };
    }

    /// Closes the spans that a player is no longer in, but for those whose ends it is about to meet.
    fn close_what_is_over(&mut self, world: &mut World, id: Id) {
        let mut spans = self.open_spans(id);
        spans.retain(|span| self.child_at(id, *span).is_none());
        for index in spans {
            let player = &self.players[id];
            let span = &player.timeline.spans[index as usize];
            let is_ending = |edge: &Edge| (edge.kind, edge.index) == (EdgeKind::Close, index);
            let stays = player.covers(span, true) && !self.is_jumped_over(id, span)
                || player.edges_here().1.iter().any(is_ending)
                || self.runs_free(world, id, index);
            if !(stays && self.states[id].is_on(span.track)) {
                self.close(world, id, index, Passage::Sought);
            }
        }
    }

    /// Has the old track end each span that is still open, and the new one begin it at the same age.
    pub(super) fn begin_again(&mut self, world: &mut World, kept: Vec<Kept>) {
        for Kept { id, span: index, key, old: (old, old_index), elapsed } in kept {
            let Some(at) = self.states.get(id).and_then(|state| state.find_open(index).ok()) else {
                continue;
            };
            let (new, now) = (self.players[id].timeline.clone(), world.clock().now());
            let (span, old_span) = (&new.spans[index as usize], &old.spans[old_index as usize]);
            // Music and voices go on from where they are. All else keeps level with the playhead.
            let keeps_age = span.is_free || span.is_beat;
            let moved = match keeps_age {
                true => Time::ZERO,
                false => self.item_time(world, id).0 - span.start - elapsed,
            };
            let open = &mut self.states[id].open[at];
            let (instance, target) = (open.instance, open.instance.or(open.target));
            let Some(clock) = open.clock.as_deref_mut().filter(|it| it.key == key) else {
                continue;
            };
            if moved == Time::ZERO && Arc::ptr_eq(&old, &new) {
                continue;
            }
            clock.age = Anchor::new(now, clock.age.time_at(now) + moved, clock.age.rate());
            let clock = *clock;
            instance.into_iter().for_each(|instance| self.rerank(world, id, index, instance));
            let mut context = self.track_context(world, id, target, clock, Passage::Sought);
            old.tracks[old_span.track as usize].kind.end(old_span.item as usize, &mut context);
            let item = (id, span.track, span.item);
            self.call_track(world, item, target, clock, Passage::Sought, Track::begin);
        }
    }

    /// In the middle of an instant, takes back the spans that had yet to begin, so that they do.
    pub(super) fn leave_pending_items(&mut self, world: &mut World, pairs: &Pairs) {
        for pair in pairs.all.iter().filter(|pair| pair.is_live) {
            let player =
                self.players.get(pair.id).filter(|it| Arc::ptr_eq(&it.timeline, &pair.new));
            let ahead = player.into_iter().flat_map(|player| player.edges_here().1);
            let is_pending = |edge: &&Edge| {
                let old = pair.matching.old_of(edge.item());
                edge.kind == EdgeKind::Open && old.is_some_and(|old| !pair.was_open(old))
            };
            for index in ahead.filter(is_pending).map(|edge| edge.index).collect::<Vec<_>>() {
                match self.child_at(pair.id, index) {
                    Some(child) => self.undo(world, child, Outcome::End),
                    None => self.close(world, pair.id, index, Passage::Sought),
                }
            }
        }
    }
}

/// The index of the span that an open one can go on as. An instance stays if its clip would spawn
/// the same, or if the game has taken it.
fn successor(world: &World, pair: &Pair, open: &Open) -> Option<u32> {
    let index = pair.matching.new_index(ItemIndex::Span(open.span))?;
    let (old, new) = (&pair.old.spans[open.span as usize], &pair.new.spans[index as usize]);
    let has_same_target =
        pair.old.tracks[old.track as usize].target == pair.new.tracks[new.track as usize].target;
    let goes_on = match (&old.role, &new.role) {
        (Role::Spawn(_), Role::Spawn(_)) if open.is_taken(world) => true,
        (Role::Spawn(old), Role::Spawn(new)) => {
            // The old text cannot find a prefab that has been renamed.
            (old.prefab.is_none() || old.prefab == new.prefab)
                && (&old.name, old.overrides) == (&new.name, new.overrides)
                && has_same_target
                && open.instance.is_some()
        }
        (Role::Effect, Role::Effect) => has_same_target,
        _ => false,
    };
    goes_on.then_some(index)
}
