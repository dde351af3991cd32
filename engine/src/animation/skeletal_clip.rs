//! A model's clip, laid out to be sampled sixteen joints at a time.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use fearless_simd::Simd;
use glam::Quat;
use smallvec::{SmallVec, smallvec};

use super::joints::{Joints, Part};
use super::rows::{Row, Strip, WIDTH};
use super::{Gait, Model, RootMotion, slerp, unit};
use crate::{Time, seconds};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Interpolation {
    Step,
    Linear,
    /// Each key has an arriving tangent, a value and a leaving tangent.
    Cubic,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Target {
    Joint(usize, Part),
    Curves(Range<usize>),
}

impl Target {
    pub fn joint(&self) -> Option<usize> {
        if let Self::Joint(joint, _) = self { Some(*joint) } else { None }
    }
}

/// The keys of one part of one joint, as a file gives them.
#[derive(Clone, Debug)]
pub(super) struct Channel {
    pub target: Target,
    pub interpolation: Interpolation,
    /// In seconds, never falling, and at least one.
    pub times: Arc<[f32]>,
    pub values: Arc<[f32]>,
}

/// The keys on either side of `time`, and how far it is from one to the other.
#[inline]
fn bracket(times: &[f32], time: f32) -> (usize, usize, f32) {
    // Most clips are baked at an even rate, and then a guess spares the search.
    let last = times.len().saturating_sub(1);
    let guess = times.last().map_or(0, |end| (time / end * last as f32) as u32 as usize);
    let next = match times.get(guess..) {
        Some(&[before, after, ..]) if before <= time && time < after => guess + 1,
        _ => times.partition_point(|&key| key <= time),
    };
    match next {
        0 => (0, 0, 0.0),
        next if next == times.len() => (next - 1, next - 1, 0.0),
        next => (next - 1, next, (time - times[next - 1]) / (times[next] - times[next - 1])),
    }
}

impl Channel {
    /// Writes its value at `time`, which is as many numbers as `out` holds.
    pub fn sample(&self, time: f32, out: &mut [f32]) {
        let (before, after, s) = bracket(&self.times, time);
        let width = out.len();
        let at = |index: usize| &self.values[index * width..][..width];
        let turns = matches!(self.target, Target::Joint(_, Part::Rotation));
        match self.interpolation {
            Interpolation::Step => out.copy_from_slice(at(before)),
            Interpolation::Linear if turns => {
                slerp(unit(Quat::from_slice(at(before))), unit(Quat::from_slice(at(after))), s)
                    .write_to_slice(out);
            }
            Interpolation::Linear => {
                out.iter_mut()
                    .zip(at(before).iter().zip(at(after)))
                    .for_each(|(out, (from, to))| *out = from + (to - from) * s);
            }
            Interpolation::Cubic => {
                let (length, r) = (self.times[after] - self.times[before], 1.0 - s);
                let (from, leaving, arriving, to) =
                    (at(3 * before + 1), at(3 * before + 2), at(3 * after), at(3 * after + 1));
                for (lane, out) in out.iter_mut().enumerate() {
                    let tangents = length * s * r * (r * leaving[lane] - s * arriving[lane]);
                    *out =
                        from[lane] + (to[lane] - from[lane]) * s * s * (3.0 - 2.0 * s) + tangents;
                }
            }
        }
        if turns {
            unit(Quat::from_slice(out)).write_to_slice(out);
        }
    }

    /// The block and the part that it is merged into, if extra keys would not change its shape.
    fn group(&self) -> Option<(usize, usize)> {
        let Target::Joint(joint, part) = self.target else { return None };
        let is_plain = self.interpolation == Interpolation::Linear
            && self.times.is_sorted_by(|earlier, later| earlier < later);
        is_plain.then_some((joint / WIDTH, part as usize))
    }
}

/// The channels that make up each [`WideChannel`].
fn groups(channels: &[Channel]) -> impl Iterator<Item = Vec<&Channel>> {
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    for (group, channel) in channels.iter().filter_map(|it| Some((it.group()?, it))) {
        groups.entry(group).or_default().push(channel);
    }
    groups.into_values()
}

fn key_times(channels: &[&Channel]) -> Vec<f32> {
    let mut times = Vec::from_iter(channels.iter().flat_map(|it| it.times.iter().copied()));
    times.sort_by(f32::total_cmp);
    times.dedup();
    times
}

/// One part of sixteen joints, with keys at shared times.
#[derive(Debug)]
pub(super) struct WideChannel {
    block: usize,
    part: Part,
    times: Arc<[f32]>,
    /// The part's rows, key after key.
    rows: Box<[Row]>,
}

/// An animation of a model's joints and morph weights.
///
/// Linear channels, which are nearly all in real files, are merged sixteen joints at a time over the
/// union of their key times. That loses nothing, and the rest are sampled one by one.
#[derive(Debug)]
pub(super) struct SkeletalClip {
    pub name: Arc<str>,
    /// The time of its earliest key, where a loop of it begins again.
    pub first_key: Time,
    pub duration: Time,
    pub root: Option<Arc<RootMotion>>,
    /// Found on first use, since few clips are walked with.
    pub gait: OnceLock<Option<Arc<Gait>>>,
    /// As they were given, to fit the clip to another model.
    pub channels: Vec<Channel>,
    /// Made on first use, since it is several times as large, and a game plays few of a pack's clips.
    wide: OnceLock<Vec<WideChannel>>,
    narrow: Vec<Channel>,
}

impl SkeletalClip {
    /// `spend` is told how many numbers are about to be stored, and may refuse.
    pub fn new<E>(
        name: Arc<str>,
        mut channels: Vec<Channel>,
        model: &Model,
        mut spend: impl FnMut(usize) -> Result<(), E>,
    ) -> Result<Self, E> {
        let root = RootMotion::find(&channels, model);
        let ends = |end: fn(&[f32]) -> Option<&f32>| {
            channels.iter().filter_map(move |it| end(&it.times).copied())
        };
        // A length stored as 0.1f32 means a tenth of a second, and a loop of it must not drift.
        let [first_key, duration] =
            [ends(<[f32]>::first).reduce(f32::min), ends(<[f32]>::last).reduce(f32::max)].map(
                |key| seconds(key.unwrap_or(0.0).max(0.0).to_string().parse().unwrap_or_default()),
            );
        for group in groups(&channels) {
            spend(group.iter().map(|channel| channel.times.len()).sum())?;
            let width = group[0].values.len() / group[0].times.len();
            spend(key_times(&group).len() * width * WIDTH.max(group.len()))?;
        }
        let narrow = channels.iter().filter(|it| it.group().is_none()).cloned().collect();
        channels.shrink_to_fit();
        let (gait, wide) = Default::default();
        Ok(Self { name, first_key, duration, root, gait, channels, wide, narrow })
    }

    /// Lays it out for playing, unless that is done. `rest` is its model's.
    #[inline]
    pub fn prepare(&self, rest: &Joints) -> &[WideChannel] {
        self.wide.get_or_init(|| {
            let mut wide: Vec<WideChannel> = Vec::new();
            for group in groups(&self.channels) {
                let times = key_times(&group);
                let shared = wide.last().map(|it| it.times.clone()).filter(|it| **it == *times);
                wide.extend(WideChannel::merge(
                    shared.unwrap_or_else(|| times.into()),
                    &group,
                    rest,
                ));
            }
            wide
        })
    }

    /// One of the model's morph weights at `time`, if it has keys for that.
    pub fn morph_weight(&self, index: usize, time: Time) -> Option<f32> {
        self.narrow.iter().rev().find_map(|channel| match &channel.target {
            Target::Curves(range) if range.contains(&index) => {
                let mut weights: SmallVec<[f32; 64]> = smallvec![0.0; range.len()];
                channel.sample(time.as_seconds() as f32, &mut weights);
                Some(weights[index - range.start])
            }
            _ => None,
        })
    }

    /// Writes its pose at `time`. What it does not move is at rest.
    #[inline(always)]
    pub fn sample<S: Simd>(&self, simd: S, time: Time, rest: &Joints, out: &mut Joints) {
        let wide = self.prepare(rest);
        match wide.len() == rest.blocks.len() * 3 {
            true => out.copy_curves_from(rest),
            false => out.copy_from(rest),
        }
        let time = time.as_seconds() as f32;
        let mut searched: Option<(&Arc<[f32]>, _)> = None;
        for channel in wide {
            let (before, after, weight) = match searched {
                Some((times, found)) if Arc::ptr_eq(times, &channel.times) => found,
                _ => searched.insert((&channel.times, bracket(&channel.times, time))).1,
            };
            let out = &mut out.blocks[channel.block][channel.part.rows()];
            let rows = &channel.rows;
            for strip in 0..Strip::<S>::COUNT {
                let strip = Strip::new(simd, strip);
                if channel.part == Part::Rotation {
                    let from = strip.load_rotations(&rows[before * 4..][..4]);
                    let to = strip.load_rotations(&rows[after * 4..][..4]);
                    strip.store_all(strip.turn(from, to, weight), out);
                } else {
                    let (from, to) = (&rows[before * 3..][..3], &rows[after * 3..][..3]);
                    strip.store_all(strip.mix(from, to, weight), out);
                }
            }
        }
        for channel in &self.narrow {
            match &channel.target {
                Target::Curves(range) => channel.sample(time, &mut out.curves[range.clone()]),
                &Target::Joint(joint, part) => {
                    let numbers = &mut [0.0; 4][..part.rows().len()];
                    channel.sample(time, numbers);
                    out.set(joint, part, numbers);
                }
            }
        }
    }
}

impl WideChannel {
    fn merge(times: Arc<[f32]>, channels: &[&Channel], rest: &Joints) -> Option<Self> {
        let Target::Joint(first, part) = channels.first()?.target else { return None };
        let block = first / WIDTH;
        let width = part.rows().len();
        let mut rows = rest.blocks[block][part.rows()].repeat(times.len());
        let numbers = &mut [0.0; 4][..width];
        for channel in channels {
            let Target::Joint(joint, _) = channel.target else { continue };
            for (key, &time) in rows.chunks_exact_mut(width).zip(&*times) {
                channel.sample(time, numbers);
                key.iter_mut()
                    .zip(&*numbers)
                    .for_each(|(row, number)| row[joint % WIDTH] = *number);
            }
        }
        Some(Self { block, part, times, rows: rows.into() })
    }
}
