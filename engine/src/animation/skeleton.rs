//! The skeleton component, which turns a pose into matrices.

use std::sync::Arc;

use fearless_simd::{Level, Simd, dispatch};
use glam::{Affine3A, Vec3};
use hecs::Entity;

use super::joints::Joints;
use super::local_pose::{LocalPose, Scratch};
use super::morphs::SetMorphs;
use super::{ClipSet, Model, Pose};
use crate::World;
use crate::properties::{Storage, Value};

/// An entity's model, with each of its nodes where the current pose puts it.
#[derive(Debug)]
pub struct Skeleton {
    pub(super) model: Arc<Model>,
    pub(super) pose: Pose,
    /// What the pose's layers go over, where another engine's animation has replaced the rest pose.
    pub(super) base: Option<Box<Joints>>,
    /// Whether the pose changed since the matrices were worked out.
    pub(super) stale: bool,
    /// What a game has made of the pose since then.
    pub(super) edited: Option<Box<LocalPose>>,
    /// Whether the matrices hold what its `Constraints` made of the pose.
    pub(super) is_constrained: bool,
    /// Once looks have been solved: where the eyes were before, in the model's space.
    pub(super) unturned_eyes: Option<Vec3>,
    pub(super) matrices: Box<[Affine3A]>,
    pub(super) curves: Vec<f32>,
    /// The curves with speech and blinks added; empty while there are none.
    pub(super) face_curves: Vec<f32>,
    pub(super) set_morphs: SetMorphs,
}

impl Skeleton {
    pub(super) fn new(model: Arc<Model>) -> Self {
        let matrices = vec![Affine3A::IDENTITY; model.node_count()].into();
        let mut skeleton = Self {
            model,
            pose: Pose::default(),
            base: None,
            stale: true,
            edited: None,
            is_constrained: false,
            unturned_eyes: None,
            matrices,
            curves: Vec::new(),
            face_curves: Vec::new(),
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
        let curves = if self.face_curves.is_empty() { &self.curves } else { &self.face_curves };
        &curves[self.model.nodes[node].morphs.clone()]
    }

    pub(super) fn pose(&self) -> Pose {
        self.pose.clone()
    }

    pub(super) fn change_pose(&mut self, change: impl FnOnce(&mut Pose)) {
        change(&mut self.pose);
        (self.stale, self.edited, self.is_constrained) = (true, None, false);
    }

    /// The weight shows at once, without the cost of posing the joints for each one.
    pub(super) fn set_morph(&mut self, name: &Arc<str>, weight: f32) {
        self.set_morphs.insert(name.clone(), weight);
        self.model.morph_targets.write(name, weight, &mut self.curves);
        self.stale = true;
    }

    /// How many joints a [`refresh`](Self::refresh) would work out.
    pub(super) fn stale_joints(&self) -> usize {
        if self.stale { self.matrices.len() } else { 0 }
    }

    pub(super) fn refresh(&mut self, level: Level, clips: &ClipSet, scratch: &mut Scratch) {
        if std::mem::take(&mut self.stale) {
            (self.edited, self.is_constrained) = (None, false);
            dispatch!(level, simd => {
                let joints = scratch.blend(simd, (&self.model, self.base.as_deref()), clips, &self.pose);
                self.show(simd, joints);
            });
        }
    }

    #[inline(always)]
    pub(super) fn show<S: Simd>(&mut self, simd: S, joints: &Joints) {
        joints.to_model_space(simd, &self.model.parents, &mut self.matrices);
        self.unturned_eyes = None;
        if joints.curves.is_empty() {
            return;
        }
        self.curves.clone_from(&joints.curves);
        for (name, &weight) in &self.set_morphs {
            self.model.morph_targets.write(name, weight, &mut self.curves);
        }
    }

    /// Shows its pose as `edit` leaves it, until the next [`refresh`](Self::refresh).
    pub(super) fn edit(&mut self, clips: &ClipSet, edit: impl FnOnce(&mut LocalPose)) {
        let mut local = self.edited.take().unwrap_or_else(|| {
            let mut local = LocalPose::new((&self.model, self.base.as_deref()), clips, &self.pose);
            if self.is_constrained {
                local.take_from(&self.matrices);
            }
            Box::new(local)
        });
        edit(&mut local);
        dispatch!(Level::new(), simd => self.show(simd, &local.joints));
        (self.edited, self.stale) = (Some(local), true);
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
