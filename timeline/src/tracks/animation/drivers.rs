//! Writing the mix to fields and to skeletons.

use std::collections::BTreeMap;
use std::sync::Arc;

use cueline_engine::Time;
use cueline_engine::animation::{ClipSet, LayerBlend, PoseSample};
use cueline_engine::properties::{ComponentMask, Kind, Property, Value};
use smallvec::SmallVec;

use super::layering::add_change;
use super::mix::{Leavings, Mix, Shares};
use super::root_motion::{Carrier, Journey};
use crate::tracks::{Driver, Sampling};

/// Plays a track's keyframe clips on one field of one entity.
pub(super) struct FieldDriver {
    pub path: Arc<str>,
    pub property: Property,
    pub lanes: ComponentMask,
    parts: Vec<Part>,
    additive: bool,
    /// Whether it holds an index, such as a frame, which a fade must not count through.
    switches: bool,
    mix: Arc<Mix>,
    clips: Arc<ClipSet>,
}

/// One part of a field, such as the `.x` of a position.
struct Part {
    /// By clip: which of its channels moves this part, if any.
    channels: Vec<Option<usize>>,
    leavings: Leavings,
}

/// Each part of a field, with its channel in each clip.
type Parts<'a> = Vec<(&'a Property, Vec<Option<usize>>)>;

impl FieldDriver {
    /// A driver for each field that any of the track's clips moves.
    pub fn for_each_field(mix: &Arc<Mix>, clips: &Arc<ClipSet>, additive: bool) -> Vec<Arc<Self>> {
        let mut fields = BTreeMap::<_, Parts<'_>>::new();
        for clip in mix.clips() {
            let channels =
                clips.clips()[clip].keyframes().map_or(&[][..], |keyframes| keyframes.channels());
            for (index, channel) in channels.iter().enumerate() {
                let parts = fields.entry((channel.path(), channel.property().id())).or_default();
                let known = parts.iter().position(|(property, _)| *property == channel.property());
                let part = known.unwrap_or_else(|| {
                    parts.push((channel.property(), vec![None; clips.clips().len()]));
                    parts.len() - 1
                });
                parts[part].1[clip] = Some(index);
            }
        }
        let driver = |((path, _), parts): ((&str, _), Parts<'_>)| Self {
            path: path.into(),
            property: parts[0].0.whole(),
            lanes: parts.iter().fold(ComponentMask::NONE, |mask, part| mask | part.0.lanes()),
            switches: parts[0].0.kind() == Some(Kind::Integer)
                && parts[0].1.iter().zip(clips.clips()).any(|(channel, clip)| {
                    let keyed = channel.zip(clip.keyframes());
                    keyed.is_some_and(|(at, it)| it.channels()[at].is_choice())
                }),
            parts: parts
                .into_iter()
                .map(|(_, channels)| Part {
                    leavings: mix.leavings(|clip| channels[clip].is_some()),
                    channels,
                })
                .collect(),
            additive,
            mix: mix.clone(),
            clips: clips.clone(),
        };
        fields.into_iter().map(driver).map(Arc::new).collect()
    }

    fn write(&self, part: &Part, (clip, time): (usize, Time), value: &mut Value) {
        if let (Some(channel), Some(keyframes)) =
            (part.channels[clip], self.clips.clips()[clip].keyframes())
        {
            keyframes.channels()[channel].apply(time, value);
        }
    }

    fn fade(&self, weight: f64) -> f64 {
        if self.switches { f64::from(weight >= 0.5) } else { weight }
    }

    /// The mix of `shares` over `beneath`, with each clip's time passed through `retime`.
    fn mixed(&self, shares: &Shares, beneath: &Value, retime: impl Fn(Time) -> Time) -> Value {
        let retimed = |(clip, time)| (clip, retime(time));
        let mut mixed = beneath.clone();
        for part in &self.parts {
            let is_lacking = shares[0].clip.is_some_and(|(clip, _)| part.channels[clip].is_none());
            if let Some(left) =
                is_lacking.then(|| self.mix.left_under(&shares[0], &part.leavings)).flatten()
            {
                self.write(part, retimed(left), &mut mixed);
            }
        }
        for share in shares {
            let mut shown = if share.clip.is_some() { mixed.clone() } else { beneath.clone() };
            share.clip.map(retimed).into_iter().for_each(|clip| {
                self.parts.iter().for_each(|part| self.write(part, clip, &mut shown))
            });
            mixed.blend(&shown, self.fade(share.weight));
        }
        mixed
    }
}

impl Driver for FieldDriver {
    fn apply(&self, at: &Sampling<'_>, beneath: &mut Value) {
        let shares = self.mix.shares_for(at);
        let mixed = self.mixed(&shares, beneath, |time| time);
        if self.additive {
            let first = self.mixed(&shares, beneath, |_| Time::ZERO);
            add_change(beneath, &first, &mixed, self.mix.weight);
        } else {
            beneath.blend(&mixed, self.fade(self.mix.weight));
        }
    }
}

/// Plays a track's skeletal clips, as one layer of its target's pose.
pub(super) struct PoseDriver {
    pub mix: Arc<Mix>,
    pub blend: LayerBlend,
    /// The track's root motion, if it has any.
    pub journey: Option<Arc<Journey>>,
    is_skeletal: Vec<bool>,
    leavings: Leavings,
}

impl PoseDriver {
    /// `None` if no block plays a skeletal clip.
    pub fn new(
        mix: &Arc<Mix>,
        clips: &ClipSet,
        blend: LayerBlend,
        carrier: Option<&Carrier>,
    ) -> Option<Self> {
        let is_skeletal: Vec<_> =
            clips.clips().iter().map(|clip| clip.keyframes().is_none()).collect();
        let leavings = mix.leavings(|clip| is_skeletal[clip]);
        mix.clips().iter().any(|&clip| is_skeletal[clip]).then(|| Self {
            mix: mix.clone(),
            blend,
            journey: carrier.map(|carrier| carrier.journey.clone()),
            is_skeletal,
            leavings,
        })
    }

    /// The layer's weight at `time`, from 0 to 1.
    pub fn cover(&self, time: Time) -> f64 {
        self.samples(self.mix.shares(time)).0
    }

    /// The layer's weight, and its clips as they are mixed among themselves.
    #[inline]
    fn samples(&self, mut shares: Shares) -> (f64, SmallVec<[PoseSample; 4]>) {
        if shares[0].clip.is_some_and(|(clip, _)| !self.is_skeletal[clip]) {
            shares[0].clip = self.mix.left_under(&shares[0], &self.leavings);
            shares[0].block = self.mix.block_left_under(&shares[0], &self.leavings);
        }
        // The clips are mixed among themselves, and `cover` is how much of the whole that mix makes up.
        let (mut samples, mut cover) = (SmallVec::<[PoseSample; 4]>::new(), 0.0);
        for share in shares.iter().filter(|share| share.weight > 0.0) {
            let weight = share.weight.min(1.0);
            match share.clip {
                Some((clip, time)) if self.is_skeletal[clip] => {
                    if cover == 0.0 || weight == 1.0 {
                        samples.clear();
                    }
                    cover += (1.0 - cover) * weight;
                    let sample = PoseSample::new(clip, time, (weight / cover) as f32);
                    samples.push(sample.in_place(self.mix.travels(share)));
                }
                Some(_) => {}
                None => cover *= 1.0 - weight,
            }
        }
        (cover * self.mix.weight, samples)
    }
}

impl Driver for PoseDriver {
    fn apply(&self, at: &Sampling<'_>, beneath: &mut Value) {
        let Value::Pose(pose) = beneath else { return };
        if let Some(block) = self.mix.alone(at).filter(|block| self.is_skeletal[block.clip]) {
            let sample = PoseSample::new(block.clip, block.clip_time(at.time), 1.0);
            let sample = sample.in_place(block.root_motion.is_some());
            return pose.push_blended(self.mix.weight as f32, &self.blend, [sample]);
        }
        let (weight, samples) = self.samples(self.mix.shares_for(at));
        pose.push_blended(weight as f32, &self.blend, samples);
    }
}
