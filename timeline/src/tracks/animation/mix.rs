//! Which clips show at a time, and how much of each.

use std::ops::Range;

use cueline_engine::Time;
use smallvec::SmallVec;

use super::block::BoundBlock;
use crate::compile::HoldElapsed;
use crate::tracks::Sampling;

/// Fades within fades count this deep, and no deeper.
const MAX_DEPTH: usize = 12;

/// A stretch in which one block, or a gap, is what shows.
struct Showing {
    from: Time,
    block: Option<usize>,
    /// How long it takes to cover the showing before it.
    fade: Time,
    /// Whether the block before it ended exactly here, and so runs on through the fade.
    previous_runs_on: bool,
    /// The block that still covers its own block's end, which an `easeOut` fades to.
    then: Option<usize>,
    /// The first showing whose last values still count. A gap that shows what lies beneath the
    /// track clears all earlier ones.
    since: usize,
}

/// One clip at one time, or what lies beneath the track, to blend over the shares before it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Share {
    showing: usize,
    /// Its block, and the timeline's time at which that is read.
    pub block: Option<(usize, Time)>,
    /// The clip's index in its set, and the time within it.
    pub clip: Option<(usize, Time)>,
    pub weight: f64,
}

pub(super) type Shares = SmallVec<[Share; 4]>;

/// Which clips an animation track shows at any time, and how much of each.
pub(super) struct Mix {
    pub blocks: Vec<BoundBlock>,
    /// By rising time. The first is the gap before any block.
    showings: Vec<Showing>,
    rests_in_gaps: bool,
    pub weight: f64,
}

impl Mix {
    /// `blocks` are in order of their starts.
    pub fn new(blocks: Vec<BoundBlock>, rests_in_gaps: bool, weight: f64) -> Self {
        let before_all = Showing {
            from: -Time::FOREVER,
            block: None,
            fade: Time::ZERO,
            previous_runs_on: false,
            then: None,
            since: 0,
        };
        let mut mix = Self { blocks, showings: vec![before_all], rests_in_gaps, weight };
        let mut covering = Vec::new();
        for index in 0..mix.blocks.len() {
            mix.end_blocks_before(mix.blocks[index].start, &mut covering);
            mix.begin_block(index, &covering);
            covering.push(index);
        }
        mix.end_blocks_before(Time::FOREVER, &mut covering);
        mix
    }

    fn begin_block(&mut self, index: usize, covering: &[usize]) {
        let block = &self.blocks[index];
        let (start, end) = (block.start, block.end);
        let previous = self.showings.last().and_then(|showing| showing.block);
        let previous_end = previous.map(|previous| self.blocks[previous].end);
        let overlap = previous
            .zip(previous_end)
            .filter(|&(_, previous_end)| start < previous_end && previous_end < end);
        let fade = match overlap {
            Some((_, previous_end)) => previous_end - start,
            None => block.ease_in.unwrap_or(if index == 0 { Time::ZERO } else { block.usual_fade }),
        };
        if let Some((previous, _)) = overlap {
            self.blocks[previous].ease_out = Time::ZERO;
        }
        self.show(start, Some(index), fade, previous_end == Some(start), covering);
    }

    /// `covering` is the blocks that have started, less some that are known to have ended.
    fn end_blocks_before(&mut self, time: Time, covering: &mut Vec<usize>) {
        while let Some(end) =
            covering.last().map(|&last| self.blocks[last].end).filter(|&end| end < time)
        {
            while covering.pop_if(|last| self.blocks[*last].end <= end).is_some() {}
            self.show(end, covering.last().copied(), Time::ZERO, false, covering);
        }
    }

    fn show(
        &mut self,
        from: Time,
        block: Option<usize>,
        fade: Time,
        previous_runs_on: bool,
        covering: &[usize],
    ) {
        let fading_out =
            block.map(|block| &self.blocks[block]).filter(|block| block.ease_out > Time::ZERO);
        let then = fading_out.and_then(|block| {
            covering.iter().copied().rfind(|&other| self.blocks[other].end > block.end)
        });
        let last = self.showings.len() - 1;
        let previous = &self.showings[last];
        let faded_away = previous.block.is_some_and(|block| {
            self.blocks[block].ease_out > Time::ZERO && self.blocks[block].end <= from
        });
        let uncovered =
            block.is_none() && self.rests_in_gaps || faded_away && previous.then.is_none();
        let since = if uncovered { last + 1 } else { previous.since };
        self.showings.push(Showing { from, block, fade, previous_runs_on, then, since });
    }

    /// What shows at `time`, lowest first. The first has a weight of 1.
    pub fn shares(&self, time: Time) -> Shares {
        let mut shares = Shares::new();
        self.gather(self.showing_at(time), time, false, MAX_DEPTH, &mut shares);
        shares
    }

    #[inline]
    fn showing_at(&self, time: Time) -> usize {
        self.showings.partition_point(|showing| showing.from <= time).saturating_sub(1)
    }

    /// The block that shows, if it is in no fade and no hold: the one share that there would be.
    #[inline]
    pub fn alone(&self, at: &Sampling<'_>) -> Option<&BoundBlock> {
        let showing = &self.showings[self.showing_at(at.time)];
        let block = &self.blocks[showing.block?];
        let is_whole =
            at.time - showing.from >= showing.fade && block.end - at.time >= block.ease_out;
        (is_whole && !at.has_holds_elapsed()).then_some(block)
    }

    /// As [`shares`](Self::shares), with the looping blocks that a hold has kept going.
    #[inline]
    pub fn shares_for(&self, at: &Sampling<'_>) -> Shares {
        let (shares, holds) = (self.shares(at.time), at.holds_elapsed());
        if holds.is_empty() { shares } else { self.keep_alive(&shares, &holds) }
    }

    /// Splits each share of a block that looped through `holds` between the places that those
    /// took it to and its place on the timeline.
    #[cold]
    fn keep_alive(&self, shares: &Shares, holds: &[HoldElapsed]) -> Shares {
        let mut alive = Shares::new();
        for share in shares {
            let looping = share.block.filter(|&(block, _)| self.blocks[block].loops());
            let Some((index, time)) = looping else {
                alive.push(*share);
                continue;
            };
            let block = &self.blocks[index];
            // A block that a gap had stopped was read at an earlier time than the hold's.
            let ran = |hold: &HoldElapsed| {
                self.shares(hold.at).iter().any(|held| held.block == Some((index, hold.at)))
            };
            let mut places = SmallVec::<[(Time, f64); 4]>::new();
            let mut left = 1.0;
            for hold in holds.iter().rev().filter(|hold| ran(hold)) {
                let later = places.last_mut().map_or(&mut left, |(_, part)| part);
                let part = *later * (1.0 - hold.returned);
                *later -= part;
                places.push((hold.at + hold.run, part));
            }
            // Each is blended over those before it, so its weight is its part of the sum so far.
            let mut sum = 1.0 - share.weight;
            for (time, part) in places.into_iter().rev().chain([(time, left)]) {
                if part > 0.0 {
                    sum += share.weight * part;
                    let weight = if sum == 0.0 { 0.0 } else { share.weight * part / sum };
                    let clip = Some((block.clip, block.clip_time(time)));
                    alive.push(Share { clip, weight, ..*share });
                }
            }
        }
        alive
    }

    fn gather(&self, index: usize, time: Time, runs_on: bool, depth: usize, shares: &mut Shares) {
        let showing = &self.showings[index];
        let share = |block: Option<usize>, time, weight| {
            let clip =
                block.map(|block| (self.blocks[block].clip, self.blocks[block].clip_time(time)));
            Share { showing: index, block: block.map(|block| (block, time)), clip, weight }
        };
        let Some(block) = showing.block.map(|block| &self.blocks[block]) else {
            return match index == 0 || self.rests_in_gaps {
                true => shares.push(share(None, time, 1.0)),
                false => self.gather(index - 1, showing.from, false, depth, shares),
            };
        };
        let mut weight = 1.0;
        if time - showing.from < showing.fade && depth > 0 {
            self.gather(index - 1, time, showing.previous_runs_on, depth - 1, shares);
            weight = block.ease.apply((time - showing.from).fraction_of(showing.fade));
        }
        let time = if runs_on { time } else { time.min(block.end) };
        shares.push(share(showing.block, time, weight));
        if block.ease_out > Time::ZERO && block.end - time < block.ease_out {
            let left = block.ease.apply((block.end - time).fraction_of(block.ease_out));
            shares.push(share(showing.then, time, 1.0 - left));
        }
    }

    /// Every time at which a block or a fade begins or ends, in no order.
    pub fn changes(&self) -> impl Iterator<Item = Time> {
        let fades_in = self.showings.iter().flat_map(|it| [it.from, it.from + it.fade]);
        fades_in.chain(self.blocks.iter().flat_map(|it| [it.end - it.ease_out, it.end]))
    }

    /// Whether the entity is given the root motion of a share's block.
    pub fn travels(&self, share: &Share) -> bool {
        share.block.is_some_and(|(block, _)| self.blocks[block].root_motion.is_some())
    }

    /// The time in which a block may move the entity, if it has root motion.
    pub fn travel_time(&self, index: usize) -> Option<Range<Time>> {
        let block = Some(&self.blocks[index]).filter(|block| block.root_motion.is_some())?;
        let mut later = self.blocks[index + 1..].iter().take_while(|it| it.start < block.end);
        let covered = later.find(|it| it.end >= block.end).filter(|_| block.end == Time::FOREVER);
        let ends = block.played_out().into_iter().chain(covered.map(|it| it.start));
        Some(block.start..ends.fold(block.end, Time::min))
    }

    /// The clips that some block plays, each once.
    pub fn clips(&self) -> Vec<usize> {
        let mut clips: Vec<_> = self.blocks.iter().map(|block| block.clip).collect();
        clips.sort_unstable();
        clips.dedup();
        clips
    }

    /// Notes the showings that leave something behind for a block whose clip lacks it.
    pub fn leavings(&self, has: impl Fn(usize) -> bool) -> Leavings {
        let shown = |index: usize| Some(self.blocks[self.showings.get(index)?.block?].clip);
        let leaves =
            |&index: &usize| shown(index).is_some_and(&has) && !shown(index + 1).is_some_and(&has);
        Leavings((0..self.showings.len().saturating_sub(1)).filter(leaves).collect())
    }

    /// The clip, and the time within it, that an earlier block left showing under `lowest`.
    pub fn left_under(&self, lowest: &Share, leavings: &Leavings) -> Option<(usize, Time)> {
        let (block, time) = self.block_left_under(lowest, leavings)?;
        Some((self.blocks[block].clip, self.blocks[block].clip_time(time)))
    }

    /// As [`left_under`](Self::left_under), but the block and the time of the timeline.
    pub fn block_left_under(&self, lowest: &Share, leavings: &Leavings) -> Option<(usize, Time)> {
        let earlier = &leavings.0[..leavings.0.partition_point(|&index| index < lowest.showing)];
        let index =
            *earlier.last().filter(|&&index| index >= self.showings[lowest.showing].since)?;
        let (block, next) = (self.showings[index].block?, &self.showings[index + 1]);
        let covered = next.from + next.fade;
        let time =
            if next.previous_runs_on { covered } else { covered.min(self.blocks[block].end) };
        Some((block, time))
    }
}

/// The showings after which a field is no longer animated, in order.
pub(super) struct Leavings(Vec<usize>);
