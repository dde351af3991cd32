//! How far a track has taken its target at any time, worked out without playing up to it.

use std::sync::Arc;

use cueline_engine::Time;
use cueline_engine::animation::{JointMask, RootMotion};

use super::super::block::BoundBlock;
use super::super::mix::Mix;
use super::travel::{Travel, shortest};

/// Blended travel is summed in strides this long, whatever the game's step is.
const STRIDE: Time = Time::from_flicks(Time::SECOND.flicks() / 60);

/// The starts of the strides that make up a stretch of time: at least 8, and at most `most`.
pub(super) fn strides(from: Time, to: Time, most: i64) -> impl Iterator<Item = Time> {
    let count = ((to - from).flicks() / STRIDE.flicks()).clamp(8, most);
    (0..count).map(move |index| from + (to - from).scaled(index as f64 / count as f64))
}

/// Travel so far, at rising times.
#[derive(Default)]
pub(super) struct Milestones(Vec<(Time, Travel)>);

impl Milestones {
    pub fn sum(times: impl Iterator<Item = Time>, between: impl Fn(Time, Time) -> Travel) -> Self {
        let mut passed: Vec<(Time, Travel)> = Vec::new();
        for time in times {
            let so_far = passed.last().map(|&(from, travel)| travel.then(between(from, time)));
            passed.push((time, so_far.unwrap_or_default()));
        }
        Self(passed)
    }

    pub fn at(&self, time: Time, between: impl Fn(Time, Time) -> Travel) -> Travel {
        let passed = &self.0[..self.0.partition_point(|&(from, _)| from <= time)];
        passed.last().map_or_else(Travel::default, |&(from, sum)| sum.then(between(from, time)))
    }
}

/// One clip's travel since its first frame, at the track's weight.
pub(super) struct ClipRoute {
    root: Arc<RootMotion>,
    weight: f64,
    milestones: Milestones,
}

impl ClipRoute {
    pub fn new(root: Arc<RootMotion>, duration: Time, weight: f64) -> Self {
        let times = strides(Time::ZERO, duration, 4096).chain([duration]);
        let milestones = Milestones::sum(times, |from, to| stride(&root, weight, from, to));
        Self { root, weight, milestones }
    }

    fn at(&self, time: Time) -> Travel {
        self.milestones.at(time, |from, to| stride(&self.root, self.weight, from, to))
    }

    /// What `block` travels between two times of the timeline.
    fn between(&self, block: &BoundBlock, from: Time, to: Time) -> Travel {
        let (start, end) = (self.at(block.clip_time(from)), self.at(block.clip_time(to)));
        match block.wraps_between(from, to) {
            Some((lap, count)) if count != 0 => {
                let first = self.at(lap.start);
                let laps = first.to(self.at(lap.end)).repeated(count);
                start.to(first).then(laps).then(first.to(end))
            }
            _ => start.to(end),
        }
    }
}

fn stride(root: &RootMotion, weight: f64, from: Time, to: Time) -> Travel {
    let [from, to] = [from, to].map(|time| {
        let (turn, offset) = root.at(time);
        Travel { offset: offset.as_dvec3(), turn: turn.into() }
    });
    let whole = from.to(to);
    Travel::default().plus(Travel { turn: shortest(whole.turn), ..whole }, weight)
}

/// A whole track's travel.
pub(super) struct Route {
    mix: Arc<Mix>,
    /// By block. `None` for one that gives no travel.
    clips: Vec<Option<Arc<ClipRoute>>>,
    /// One wherever the mix changes, and one for each stride of a fade.
    milestones: Milestones,
}

impl Route {
    pub fn new(mix: Arc<Mix>, clips: Vec<Option<Arc<ClipRoute>>>) -> Self {
        let mut changes: Vec<_> =
            mix.changes().filter(|time| time.flicks().abs() < Time::FOREVER.flicks() / 2).collect();
        changes.sort_unstable();
        changes.dedup();
        let mut times = Vec::new();
        for pair in changes.windows(2) {
            match mix.shares(midway(pair[0], pair[1])).len() {
                1 => times.push(pair[0]),
                _ => times.extend(strides(pair[0], pair[1], 512)),
            }
        }
        times.extend(changes.last());
        let mut route = Self { mix, clips, milestones: Milestones::default() };
        route.milestones = Milestones::sum(times.into_iter(), |from, to| route.between(from, to));
        route
    }

    pub fn at(&self, time: Time) -> Travel {
        self.milestones.at(time, |from, to| self.between(from, to))
    }

    /// Whether a block that travels is running at `time`.
    pub fn moves(&self, time: Time) -> bool {
        let mut blocks = self.mix.shares(time).into_iter().filter_map(|share| share.block);
        blocks.any(|(block, read_at)| read_at == time && self.clips[block].is_some())
    }

    /// Whether `mask` has the root joint of each of its clips.
    pub fn is_within(&self, mask: &JointMask) -> bool {
        self.clips.iter().flatten().all(|clip| clip.root.is_within(mask))
    }

    /// No milestone lies between the two times. Speeds are blended, and not places, so that the
    /// entity goes as fast as the blended legs do.
    fn between(&self, from: Time, to: Time) -> Travel {
        let middle = midway(from, to);
        let (mut travel, mut uncovered) = (Travel::default(), 1.0);
        for share in self.mix.shares(middle).iter().rev() {
            let weight = share.weight.clamp(0.0, 1.0);
            // A block that only holds its last pose is sampled at an earlier time.
            if let Some((block, _)) = share.block.filter(|&(_, time)| time == middle)
                && let Some(clip) = &self.clips[block]
            {
                let own = clip.between(&self.mix.blocks[block], from, to);
                travel = travel.plus(own, weight * uncovered);
            }
            uncovered *= 1.0 - weight;
        }
        travel
    }
}

/// After `from`, unless the two are the same.
fn midway(from: Time, to: Time) -> Time {
    from + (to - from).scaled(0.5)
}
