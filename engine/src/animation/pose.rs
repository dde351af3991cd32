use serde::{Deserialize, Serialize};

use crate::Time;

/// One clip at one time, blended over the samples before it in its layer.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct PoseSample {
    pub(super) clip: u32,
    pub(super) time: Time,
    pub(super) weight: f32,
    /// Whether it is the first of a layer, whose weight it then carries.
    opens_layer: bool,
}

impl PoseSample {
    /// The clip with this index in the entity's [`ClipSet`](super::ClipSet), at `time`.
    /// The weight of a layer's first sample does not count.
    pub fn new(clip: usize, time: Time, weight: f32) -> Self {
        Self { clip: clip as u32, time, weight, opens_layer: false }
    }
}

/// What a skeleton shows: layers of clips, each blended over those beneath, down to the rest pose.
///
/// It is a recipe and not the joints themselves, so it is cheap to keep, compare and give back.
#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Pose {
    samples: Vec<PoseSample>,
}

impl Clone for Pose {
    fn clone(&self) -> Self {
        Self { samples: self.samples.clone() }
    }

    fn clone_from(&mut self, other: &Self) {
        self.samples.clone_from(&other.samples);
    }
}

impl Pose {
    /// Partial layers that timelines leave behind would otherwise pile up without end.
    const MAX_SAMPLES: usize = 64;

    /// Blends a layer over what is here. At a weight of 1 it replaces it.
    pub fn push_layer(&mut self, weight: f32, samples: impl IntoIterator<Item = PoseSample>) {
        let mut samples = samples.into_iter();
        let Some(first) = samples.next().filter(|_| weight > 0.0) else { return };
        if weight >= 1.0 {
            self.samples.clear();
        }
        while self.samples.len() > Self::MAX_SAMPLES {
            let lowest = self.layers().next().map_or(0, <[_]>::len);
            self.samples.drain(..lowest);
        }
        self.samples.push(PoseSample { weight: weight.min(1.0), opens_layer: true, ..first });
        self.samples.extend(samples);
    }

    /// The samples of each layer, lowest layer first.
    pub(super) fn layers(&self) -> impl Iterator<Item = &[PoseSample]> {
        self.samples.chunk_by(|_, next| !next.opens_layer)
    }
}
