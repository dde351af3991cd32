//! Finding a director's place in the story, in its new timelines.

use std::ops::Range;

use cueline_engine::{Time, World};

use super::pairs::{Pair, Pairs};
use crate::compile::{Condition, Flow, FlowKind, ForwardJump, ItemIndex, Role};
use crate::patch::{Bound, Landmark, keep_bounds};
use crate::sequencer::Sequencer;
use crate::sequencer::branches::FlowPosition;

/// How bad it is for each of these to change sides of the playhead. A hold that has been
/// released is passed when it comes again, but one that is missed is lost.
const HOLD_AHEAD: i64 = 3 << 39;
const FLOW_ITEM: i64 = 1 << 40;
const OPEN_LINE_OR_CHILD: i64 = 1 << 20;
const OTHER: i64 = 1;

/// A landmark in the outermost timeline's time.
#[derive(Clone, Copy)]
struct Mark {
    old: Time,
    bound: Bound,
    /// Whether it is the start of a line that is being said.
    starts_line: bool,
    /// Whether it is still to come, and on the end of a nested timeline's clip.
    is_last: bool,
}

impl Mark {
    fn shift(self) -> Time {
        self.bound.time - self.old
    }
}

impl Sequencer {
    /// A director's time in its new timeline, given the `hold` that it still waits at, if any. Also
    /// describes the item that it was in, if the patch removed that.
    pub(super) fn find_place(
        &self,
        pairs: &mut Pairs,
        hold: Option<(usize, u32)>,
    ) -> (Time, Option<String>) {
        if let Some((index, hold)) = hold {
            let mut at = (index, pairs.all[index].new.flow[hold as usize].time);
            loop {
                pairs.all[at.0].held_at = Some(at.1);
                let Some(outer) = pairs.all[at.0].parent_time(at.1) else { return (at.1, None) };
                at = outer;
            }
        }
        let (own, marks) = (&pairs.all[0], self.marks(pairs));
        let side =
            |is_behind| marks.iter().copied().filter(move |it| it.bound.is_behind == is_behind);
        let behind = side(true).max_by_key(|it| (it.old, it.bound.weight));
        let ahead = side(false).min_by_key(|it| (it.old, -it.bound.weight));
        let line = side(true).filter(|it| it.starts_line).max_by_key(|it| it.old);
        let [before, after] = [behind, ahead].map(|mark| mark.map_or(Time::ZERO, Mark::shift));
        let (earlier, lost) =
            (behind.map_or(Time::ZERO, |it| it.bound.time), self.lost_place(pairs));
        // A jump that was not on its way would take it out of its branch.
        let is_cut_off = ahead.is_some_and(|ahead| {
            let way = own.time + before..ahead.bound.time;
            own.new.flow.iter().any(|item| always_jumps(item) && way.contains(&item.time))
        });
        let wish = match line {
            Some(line) => own.time + line.shift(),
            None if lost.is_some() && after < before => earlier,
            None if is_cut_off || after == Time::ZERO && earlier <= own.time => own.time + after,
            None => own.time + before,
        };
        // Put on its clip's end, a nested timeline would be over, with all that it has there.
        let short = |mark: &Mark| mark.bound.time - Time::from_flicks(mark.is_last.into());
        let bounds = marks.iter().map(|mark| Bound { time: short(mark), ..mark.bound }).collect();
        (keep_bounds(bounds, wish, own.new.duration()), lost)
    }

    /// The pair and the new index of the hold that a director waits at, if play can still come to it.
    pub(super) fn new_hold(&self, world: &World, pairs: &Pairs) -> Option<(usize, u32)> {
        let (id, old) = self.players.transports[pairs.all[0].id].hold?;
        let index = pairs.all.iter().position(|pair| pair.id == id)?;
        let hold = pairs.all[index].matching.new_index(ItemIndex::Flow(old))?;
        let item = &pairs.all[index].new.flow[hold as usize];
        let track = &pairs.all[index].new.tracks[item.track as usize];
        let is_reached = pairs.outward(index, item.time).all(|(at, time)| {
            let pair = &pairs.all[at];
            let unwrapped = pair.new.duration() * pair.clip.map_or(0, |clip| clip.lap) + time;
            pair.new.clamp(time) == time && pair.clip.is_none_or(|it| it.window.plays(unwrapped))
        });
        // The hold has cleared its variable, which its own track's `if` may read.
        let old =
            &pairs.all[index].old.tracks[pairs.all[index].old.flow[old as usize].track as usize];
        let is_on = (track.muted, &track.condition) == (old.muted, &old.condition)
            || !track.muted && Condition::allows(&track.condition, world.variables());
        (is_reached && is_on).then_some((index, hold))
    }

    /// The hold, line, nested timeline or branch that a director was in, if that is gone.
    fn lost_place(&self, pairs: &Pairs) -> Option<String> {
        let own = &pairs.all[0];
        if let Some(hold) = self.players.held_at(own.id) {
            return Some(format!("the hold `{}`", hold.name));
        }
        let within = pairs.all.iter().filter(|pair| pair.is_live).find_map(|pair| {
            let is_lost = |span: &u32| pair.matching.new_of(ItemIndex::Span(*span)).is_none();
            self.open_spans(pair.id).into_iter().filter(is_lost).find_map(|span| {
                let child = self.child_at(pair.id, span).map(|child| &self.players[child]);
                let child = child.filter(|it| it.is_live()).map(|it| it.timeline.name());
                let span = &pair.old.spans[span as usize];
                let beat = span.identity.as_ref().filter(|_| span.is_beat).and_then(|it| {
                    let text = |key| it.get(key).and_then(|it| it.as_str());
                    Some(format!("the {} `{}`", text("type")?, text("item").or(text("text"))?))
                });
                child.map(|it| format!("the clip of `{it}`")).or(beat)
            })
        });
        within.or_else(|| {
            let labels =
                (0..).zip(&own.old.flow).filter(|(_, it)| matches!(it.kind, FlowKind::Label));
            let behind = labels.filter(|&(index, _)| own.was_behind(ItemIndex::Flow(index), false));
            let (index, label) = behind.max_by_key(|&(index, label)| (label.time, index))?;
            let is_lost = own.matching.new_of(ItemIndex::Flow(index)).is_none();
            is_lost.then(|| format!("the label `{}`", label.name))
        })
    }

    /// The landmarks of a director's timelines that lie on its route through the branches.
    fn marks(&self, pairs: &Pairs) -> Vec<Mark> {
        let own = &pairs.all[0];
        let (left_out, end) = (self.jumped_parts(own), route_end(own));
        let mut marks = Vec::new();
        for (index, pair) in pairs.all.iter().enumerate() {
            for landmark in &pair.matching.landmarks {
                let old = self.players.outermost_time(pair.id, landmark.old);
                let position = match landmark.item {
                    Some(ItemIndex::Flow(item)) if index == 0 => (old, item),
                    Some(ItemIndex::Span(span)) => {
                        let start = pair.old.spans[span as usize].start;
                        (self.players.outermost_time(pair.id, start), u32::MAX)
                    }
                    _ => (old, u32::MAX),
                };
                let is_jumped =
                    |part: &Range<FlowPosition>| part.start < position && position < part.end;
                if !left_out.iter().any(is_jumped) && end.is_none_or(|end| position <= end) {
                    let time = pairs.outermost_time(index, landmark.new);
                    let mut mark = self.mark(pair, landmark, old, time);
                    let mut clips =
                        std::iter::successors(pair.clip, |it| pairs.all[it.parent].clip);
                    mark.is_last = old > own.time
                        && clips.any(|it| pairs.outermost_time(it.parent, it.window.end) == time);
                    // An ended timeline will never reach the landmarks ahead of it.
                    marks.extend((pair.is_live || mark.bound.is_behind).then_some(mark));
                }
            }
        }
        marks
    }

    fn mark(&self, pair: &Pair, landmark: &Landmark, old: Time, time: Time) -> Mark {
        let is_behind = match landmark.item {
            Some(item) => pair.was_behind(item, landmark.is_end),
            None if landmark.is_end => !pair.is_live,
            None => landmark.old <= pair.time,
        };
        let (weight, is_line) = match landmark.item {
            Some(ItemIndex::Flow(index)) => {
                let is_due = !is_behind && pair.old.flow[index as usize].hold().is_some();
                (if is_due { HOLD_AHEAD } else { FLOW_ITEM }, false)
            }
            Some(ItemIndex::Span(index)) => {
                let span = &pair.old.spans[index as usize];
                let is_said = span.is_beat && self.states[pair.id].find_open(index).is_ok();
                let is_child = matches!(span.role, Role::Child(_));
                (if is_said || is_child { OPEN_LINE_OR_CHILD } else { OTHER }, is_said)
            }
            _ => (OTHER, false),
        };
        Mark {
            old,
            bound: Bound { time, is_behind, weight },
            is_last: false,
            starts_line: is_line && !landmark.is_end,
        }
    }

    /// From each jump that a director has taken to its label.
    fn jumped_parts(&self, own: &Pair) -> Vec<Range<FlowPosition>> {
        let taken = self.players.transports[own.id].branches.iter().filter(|it| !it.overshoots);
        let jumps = taken.filter_map(|it| own.old.forward_jump(it.jump));
        jumps.map(|jump| jump.from..jump.to).collect()
    }

    /// Gives a director its record of jumps in its new timeline. One that is new behind its
    /// playhead is judged by the variables.
    pub(super) fn move_branches(&mut self, world: &World, own: &Pair) {
        let root = own.id;
        let record = std::mem::take(&mut self.players.transports[root].branches);
        let (position, mut landing) = (self.flow_position(root), None);
        for &jump @ ForwardJump { from, to } in &own.new.forward_jumps {
            let item = &own.new.flow[from.1 as usize];
            let FlowKind::Jump { condition, .. } = &item.kind else { continue };
            let old = own.matching.old_of(ItemIndex::Flow(from.1));
            let is_taken = match old.filter(|&it| own.was_behind(it, false)) {
                Some(old) => {
                    record.iter().any(|it| ItemIndex::Flow(it.jump) == old && !it.overshoots)
                }
                None => {
                    self.states[root].is_on(item.track)
                        && Condition::allows(condition, world.variables())
                }
            };
            if is_taken && landing < Some(from) && from < position && to.0 <= position.0 {
                self.note_branch(root, jump, false);
                landing = Some(to);
            }
        }
    }
}

fn always_jumps(item: &Flow) -> bool {
    matches!(item.kind, FlowKind::Jump { condition: None, .. })
}

/// The next jump that a director is sure to take. What lies beyond it is in other branches.
fn route_end(own: &Pair) -> Option<FlowPosition> {
    let jumps = (0..).zip(&own.old.flow).filter(|(_, item)| always_jumps(item));
    let ahead = jumps.filter(|&(index, _)| !own.was_behind(ItemIndex::Flow(index), false));
    ahead.map(|(index, item)| (item.time, index)).min()
}
