//! A pose as a list of clips, times and weights.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use thin_vec::ThinVec;

use crate::Time;

/// One clip at one time, blended over the samples before it in its layer.
#[doc(hidden)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct PoseSample {
    pub(crate) clip: u32,
    pub(crate) time: Time,
    pub(crate) weight: f32,
    /// Whether it is the first of a layer, whose weight it then carries.
    opens_layer: bool,
    /// Whether the layer that it opens has an entry among the pose's blends.
    has_blend: bool,
    pub(crate) in_place: bool,
}

impl PoseSample {
    /// The clip with this index in the entity's [`ClipSet`](crate::animation::ClipSet), at `time`.
    /// The weight of a layer's first sample does not count.
    pub fn new(clip: usize, time: Time, weight: f32) -> Self {
        Self { clip: clip as u32, time, weight, ..Self::default() }
    }

    /// Says whether to leave the clip's [`RootMotion`](crate::animation::RootMotion) out of the pose.
    #[must_use]
    pub fn in_place(self, in_place: bool) -> Self {
        Self { in_place, ..self }
    }
}

/// The joints of one model that a layer of a [`Pose`] may move, a bit for each.
#[doc(hidden)]
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct JointMask(pub(crate) Arc<[u8]>);

/// How a layer goes over those beneath it. By default it takes their place, on every joint.
#[doc(hidden)]
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct LayerBlend {
    /// The joints that it moves, with their morph weights; `None` for all.
    pub mask: Option<JointMask>,
    /// Whether it adds its clips' change since their first frames.
    pub additive: bool,
}

/// What a skeleton shows: layers of clips, each blended over those beneath, down to the rest pose.
///
/// It is a recipe and not the joints themselves, so it is cheap to keep, compare and give back.
#[doc(hidden)]
#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Pose {
    samples: Vec<PoseSample>,
    /// One for each masked or additive layer, lowest first.
    blends: ThinVec<LayerBlend>,
}

impl Clone for Pose {
    fn clone(&self) -> Self {
        Self { samples: self.samples.clone(), blends: self.blends.clone() }
    }

    #[inline]
    fn clone_from(&mut self, other: &Self) {
        // A loop, since a call to copy a sample or two costs more than the copy.
        self.samples.clear();
        other.samples.iter().for_each(|sample| self.samples.push(*sample));
        if !(self.blends.is_empty() && other.blends.is_empty()) {
            self.blends.clone_from(&other.blends);
        }
    }
}

impl Pose {
    /// Partial layers that are left behind would otherwise pile up without end. Each mask has
    /// this many, since a shot may have a layer for each of its objects.
    const MAX_SAMPLES: usize = 64;

    /// Blends a layer over what is here. At a weight of 1 it replaces it.
    pub(crate) fn push_layer(
        &mut self,
        weight: f32,
        samples: impl IntoIterator<Item = PoseSample>,
    ) {
        self.push_blended(weight, &LayerBlend::default(), samples);
    }

    /// As [`push_layer`](Self::push_layer), for a layer that may be masked or additive.
    #[inline]
    pub fn push_blended(
        &mut self,
        weight: f32,
        blend: &LayerBlend,
        samples: impl IntoIterator<Item = PoseSample>,
    ) {
        let mut samples = samples.into_iter();
        let Some(first) = samples.next().filter(|_| weight > 0.0) else { return };
        let has_blend = blend.additive || blend.mask.is_some();
        if weight >= 1.0 && !has_blend {
            self.samples.clear();
            self.blends.clear();
        }
        if self.samples.len() > Self::MAX_SAMPLES {
            self.trim(&blend.mask);
        }
        let weight = weight.min(1.0);
        self.samples.push(PoseSample { weight, opens_layer: true, has_blend, ..first });
        self.samples.extend(samples);
        self.blends.extend(has_blend.then(|| blend.clone()));
    }

    /// Drops the lowest layers that have this mask, while they have too many samples.
    #[cold]
    fn trim(&mut self, mask: &Option<JointMask>) {
        let is_alike =
            |blend: Option<&LayerBlend>| blend.and_then(|it| it.mask.as_ref()) == mask.as_ref();
        let mut count: usize = self.layers().filter(|it| is_alike(it.1)).map(|it| it.0.len()).sum();
        while count > Self::MAX_SAMPLES {
            let lower = self.layers().take_while(|it| !is_alike(it.1));
            let (first, blends) = lower
                .fold((0, 0), |sum, it| (sum.0 + it.0.len(), sum.1 + usize::from(it.1.is_some())));
            let length =
                1 + self.samples[first + 1..].iter().take_while(|it| !it.opens_layer).count();
            self.blends.drain(blends..blends + usize::from(self.samples[first].has_blend));
            self.samples.drain(first..first + length);
            count -= length;
        }
    }

    /// Gives its clips other indices, and its layers other masks.
    pub(crate) fn renumber(
        &mut self,
        clip: impl Fn(u32) -> u32,
        mask: impl Fn(&JointMask) -> JointMask,
    ) {
        self.samples.iter_mut().for_each(|sample| sample.clip = clip(sample.clip));
        self.blends.iter_mut().flat_map(|blend| &mut blend.mask).for_each(|it| *it = mask(it));
    }

    /// The samples of each layer, lowest layer first, with its blend unless that is the default.
    pub(crate) fn layers(&self) -> impl Iterator<Item = (&[PoseSample], Option<&LayerBlend>)> {
        let mut blends = self.blends.iter();
        let layers = self.samples.chunk_by(|_, next| !next.opens_layer);
        layers.map(move |samples| (samples, samples[0].has_blend.then(|| blends.next()).flatten()))
    }
}
