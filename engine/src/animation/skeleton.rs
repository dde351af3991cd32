//! The skeleton component, which turns a pose into matrices.

use std::sync::Arc;

use fearless_simd::{Level, Simd, dispatch};
use glam::Affine3A;
use hecs::Entity;

use super::joints::Joints;
use super::morphs::SetMorphs;
use super::{ClipSet, Model, Pose, PoseSample};
use crate::properties::{Storage, Value};
use crate::{Time, World};

/// An entity's model, with each of its nodes where the current [`Pose`] puts it.
#[derive(Debug)]
pub struct Skeleton {
    model: Arc<Model>,
    pub(super) pose: Pose,
    /// Whether the pose changed since the matrices were worked out.
    stale: bool,
    matrices: Box<[Affine3A]>,
    morphs: Vec<f32>,
    pub(super) set_morphs: SetMorphs,
}

/// Working space for posing, kept so that a step allocates nothing.
#[derive(Default)]
pub(super) struct Scratch {
    result: Joints,
    layer: Joints,
    first: Joints,
    sample: Joints,
}

impl Skeleton {
    pub(super) fn new(model: Arc<Model>) -> Self {
        let matrices = vec![Affine3A::IDENTITY; model.node_count()].into();
        let mut skeleton = Self {
            model,
            pose: Pose::default(),
            stale: true,
            matrices,
            morphs: Vec::new(),
            set_morphs: SetMorphs::new(),
        };
        skeleton.refresh(Level::new(), &ClipSet::default(), &mut Scratch::default());
        skeleton
    }

    /// The model.
    pub fn model(&self) -> &Arc<Model> {
        &self.model
    }

    /// The matrix from a node's space to the model's.
    ///
    /// # Panics
    /// If the model has no such node.
    pub fn node_matrix(&self, node: usize) -> Affine3A {
        self.matrices[self.model.nodes[node].joint]
    }

    /// The weights of a node's morph targets; empty if it has none.
    ///
    /// # Panics
    /// If the model has no such node.
    pub fn morph_weights(&self, node: usize) -> &[f32] {
        &self.morphs[self.model.nodes[node].morphs.clone()]
    }

    pub(super) fn pose(&self) -> Pose {
        self.pose.clone()
    }

    pub(super) fn change_pose(&mut self, change: impl FnOnce(&mut Pose)) {
        change(&mut self.pose);
        self.stale = true;
    }

    /// The weight shows at once, without the cost of posing the joints for each one.
    pub(super) fn set_morph(&mut self, name: &Arc<str>, weight: f32) {
        self.set_morphs.insert(name.clone(), weight);
        self.model.morph_targets.write(name, weight, &mut self.morphs);
        self.stale = true;
    }

    /// How many joints a [`refresh`](Self::refresh) would work out.
    pub(super) fn stale_joints(&self) -> usize {
        if self.stale { self.matrices.len() } else { 0 }
    }

    pub(super) fn refresh(&mut self, level: Level, clips: &ClipSet, scratch: &mut Scratch) {
        if std::mem::take(&mut self.stale) {
            dispatch!(level, simd => self.solve(simd, clips, scratch));
        }
    }

    #[inline(always)]
    fn solve<S: Simd>(
        &mut self,
        simd: S,
        clips: &ClipSet,
        Scratch { result, layer, first, sample }: &mut Scratch,
    ) {
        let model = &*self.model;
        let lowest = self.pose.layers().next();
        if !lowest.is_some_and(|(samples, blend)| samples[0].weight >= 1.0 && blend.is_none()) {
            result.copy_from(&model.rest);
        }
        for (samples, blend) in self.pose.layers() {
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
                    result.overlay(simd, layer, weight, blend.mask.as_ref(), &model.nodes);
                }
            }
        }
        result.to_model_space(simd, &model.parents, &mut self.matrices);
        if result.morphs.is_empty() {
            return;
        }
        self.morphs.clone_from(&result.morphs);
        for (name, &weight) in &self.set_morphs {
            model.morph_targets.write(name, weight, &mut self.morphs);
        }
    }
}

pub(super) struct PoseStorage;

impl Storage for PoseStorage {
    fn get(&self, world: &mut World, entity: Entity) -> Option<Value> {
        world.get_mut::<Skeleton>(entity).map(|skeleton| Value::Pose(skeleton.pose.clone()))
    }

    fn set(&self, world: &mut World, entity: Entity, value: &Value) {
        if let (Some(skeleton), Value::Pose(pose)) = (world.get_mut::<Skeleton>(entity), value)
            && skeleton.pose != *pose
        {
            skeleton.change_pose(|own| own.clone_from(pose));
        }
    }
}
