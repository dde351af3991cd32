//! From a pose's clips to the transform of each joint in its parent's space.

use std::cell::RefCell;
use std::sync::Arc;

use fearless_simd::{Level, Simd, dispatch};
use glam::Affine3A;

use super::joints::Joints;
use super::{ClipSet, Model, Pose, PoseSample};
use crate::{Time, Transform};

/// The transform of each node of a model, in its parent's space. Nodes go by their index in the
/// file, and a method panics if the model has no such node.
#[derive(Debug)]
pub struct LocalPose {
    model: Arc<Model>,
    pub(super) joints: Joints,
    /// How far speech has turned the jaw in it.
    pub(super) jaw: f32,
}

impl LocalPose {
    pub(super) fn new(
        (model, base): (&Arc<Model>, Option<&Joints>),
        clips: &ClipSet,
        pose: &Pose,
    ) -> Self {
        let mut scratch = Scratch::default();
        dispatch!(Level::new(), simd => _ = scratch.blend(simd, (model, base), clips, pose));
        Self { model: model.clone(), joints: scratch.result, jaw: 0.0 }
    }

    /// Makes it the pose that has these matrices.
    pub(super) fn take_from(&mut self, matrices: &[Affine3A]) {
        for (joint, parent) in self.model.parents.iter().enumerate() {
            let local = parent.map_or(Affine3A::IDENTITY, |it| matrices[it as usize].inverse())
                * matrices[joint];
            if local.inverse().is_finite() {
                self.joints.set_transform(joint, &Transform::from_affine(local));
            }
        }
    }

    /// The model, to find its nodes by name.
    pub fn model(&self) -> &Model {
        &self.model
    }

    /// A node's transform.
    pub fn transform(&self, node: usize) -> Transform {
        self.joints.transform(self.model.nodes[node].joint)
    }

    /// Replaces a node's transform. The nodes below it move with it.
    pub fn set_transform(&mut self, node: usize, transform: Transform) {
        self.joints.set_transform(self.model.nodes[node].joint, &transform);
    }

    /// The matrix from a node's space to the model's.
    pub fn node_matrix(&self, node: usize) -> Affine3A {
        self.model.matrix(&self.joints, self.model.nodes[node].joint)
    }
}

/// Working space for posing, kept so that a step allocates nothing.
#[derive(Default)]
pub(super) struct Scratch {
    pub result: Joints,
    pub layer: Joints,
    first: Joints,
    sample: Joints,
}

impl Scratch {
    /// Lends this thread's.
    #[inline(always)]
    pub fn with<T>(work: impl FnOnce(&mut Self) -> T) -> T {
        thread_local! {
            static SCRATCH: RefCell<Scratch> = RefCell::default();
        }
        SCRATCH.with_borrow_mut(work)
    }

    /// Samples the layers of `pose`, and blends them over `base` or else the rest pose.
    #[inline(always)]
    pub fn blend<S: Simd>(
        &mut self,
        simd: S,
        (model, base): (&Model, Option<&Joints>),
        clips: &ClipSet,
        pose: &Pose,
    ) -> &Joints {
        let Self { result, layer, first, sample } = self;
        let lowest = pose.layers().next();
        if !lowest.is_some_and(|(samples, blend)| samples[0].weight >= 1.0 && blend.is_none()) {
            result.copy_from(base.unwrap_or(&model.rest));
        }
        for (samples, blend) in pose.layers() {
            let additive = blend.is_some_and(|blend| blend.additive);
            // An additive layer is mixed again at its clips' first frames, to give its change.
            for is_first in [false, true].into_iter().take(1 + usize::from(additive)) {
                let mixed = if is_first { &mut *first } else { &mut *layer };
                for (index, &PoseSample { clip, time, weight, in_place, .. }) in
                    samples.iter().enumerate()
                {
                    let time = if is_first { Time::ZERO } else { time };
                    let out = if index == 0 { &mut *mixed } else { &mut *sample };
                    let skeletal =
                        clips.clips().get(clip as usize).and_then(|clip| clip.skeletal(model));
                    match skeletal {
                        Some(clip) => clip.sample(simd, time, &model.rest, out),
                        None => out.copy_from(&model.rest),
                    }
                    if in_place && let Some(root) = skeletal.and_then(|clip| clip.root.as_ref()) {
                        root.take_out(time, out);
                    }
                    if index > 0 {
                        mixed.blend(simd, sample, weight);
                    }
                }
            }
            match (samples[0].weight, blend) {
                (1.0.., None) => std::mem::swap(result, layer),
                (weight, None) => result.blend(simd, layer, weight),
                (weight, Some(blend)) => {
                    let layer = (&*layer, additive.then_some(&*first));
                    let mask = blend.mask.as_ref();
                    let has_curve = |at| mask.is_none_or(|mask| mask.has_curve(model, at));
                    result.overlay(simd, layer, weight, mask, has_curve);
                }
            }
        }
        result
    }
}
