//! `morph.<name>`: the weight of a morph target, over whatever clips give it.

use std::collections::BTreeMap;
use std::sync::Arc;

use hecs::Entity;

use super::{Animator, ClipSet, Model, Pose, PoseSample, Skeleton};
use crate::assets::first_few;
use crate::properties::{Storage, Value};
use crate::{Diagnostic, Time, World};

/// What a model's morph weights are called. Those of all its nodes lie in one list.
#[derive(Clone, Debug, Default)]
pub(super) struct MorphTargets {
    /// For each weight, its name, or else its index within its mesh.
    pub labels: Vec<Arc<str>>,
    /// The weights that each name, and each index, stands for, with the share that each gets.
    weights: BTreeMap<Arc<str>, Vec<(usize, f32)>>,
}

impl MorphTargets {
    /// Adds the next weight, which is at `index` within its mesh.
    pub fn push(&mut self, index: usize, name: Option<Arc<str>>) {
        let number: Arc<str> = index.to_string().into();
        for key in name.iter().chain([&number]) {
            self.weights.entry(key.clone()).or_default().push((self.labels.len(), 1.0));
        }
        self.labels.push(name.unwrap_or(number));
    }

    /// Lets `alias` stand for the target called `name`. False if there is none.
    pub fn add_alias(&mut self, alias: &str, name: &str) -> bool {
        let weights = self.weights.get(name).cloned();
        weights.map(|weights| self.weights.insert(alias.into(), weights)).is_some()
    }

    /// Adds a name for several weights together, unless a target has it.
    pub fn add_expression(&mut self, name: &str, weights: Vec<(usize, f32)>) {
        if !weights.is_empty() {
            self.weights.entry(name.into()).or_insert(weights);
        }
    }

    /// The weights of `name`, whatever its case and underscores, and after any `blendShape1.`.
    pub fn like(&self, name: &str) -> Vec<(usize, f32)> {
        let plain =
            |name: &str| name.rsplit('.').next().unwrap_or(name).replace('_', "").to_lowercase();
        let wanted = plain(name);
        let alike = self.weights.iter().filter(|(other, _)| plain(other) == wanted);
        let mut weights = Vec::from_iter(alike.flat_map(|it| it.1).copied());
        weights.sort_by_key(|it| it.0);
        weights.dedup_by_key(|it| it.0);
        weights
    }

    pub fn write(&self, name: &str, weight: f32, weights: &mut [f32]) {
        self.weights
            .get(name)
            .into_iter()
            .flatten()
            .for_each(|&(at, share)| weights[at] = weight * share);
    }
}

/// The weights that properties have set, by the names that they used.
pub(super) type SetMorphs = BTreeMap<Arc<str>, f32>;

/// It is unset while the clips decide the weight, so that a writer can give that state back.
struct Morph(Arc<str>);

impl Storage for Morph {
    fn get(&self, world: &mut World, entity: Entity) -> Option<Value> {
        let skeleton = world.get_mut::<Skeleton>(entity)?;
        skeleton.model().morph_targets.weights.get(&self.0)?;
        let weight = skeleton.set_morphs.get(&self.0);
        Some(weight.map_or(Value::Unset, |&weight| Value::Number(weight.into())))
    }

    fn set(&self, world: &mut World, entity: Entity, value: &Value) {
        const LIMIT: f64 = 1000.0;
        if self.get(world, entity).is_none_or(|old| old == *value) {
            return;
        }
        let Some(skeleton) = world.get_mut::<Skeleton>(entity) else { return };
        match *value {
            Value::Number(weight) if !weight.is_nan() => {
                skeleton.set_morph(&self.0, weight.clamp(-LIMIT, LIMIT) as f32);
            }
            Value::Unset => {
                skeleton.set_morphs.remove(&self.0);
                skeleton.change_pose(|_| {});
                world.pose_skeleton(entity);
            }
            _ => {}
        }
    }

    fn follows_pose(&self) -> bool {
        true
    }

    fn while_unset(&self, world: &World, entity: Entity, pose: Option<&Value>) -> Option<f32> {
        let (skeleton, animator) = (world.get::<Skeleton>(entity)?, world.get::<Animator>(entity)?);
        let model = skeleton.model();
        let pose = if let Some(Value::Pose(pose)) = pose { pose } else { &skeleton.pose };
        let weights = model.morph_targets.weights.get(&self.0)?.iter().rev();
        let weights = weights.map(|&(at, _)| (weight_in(pose, at, model, animator.clips()), at));
        // Of several meshes, the one that the clips have moved most is the one that is seen.
        let moved = |&(weight, at): &(f32, usize)| (weight - model.rest.curves[at]).abs();
        weights.max_by(|one, other| moved(one).total_cmp(&moved(other))).map(|(weight, _)| weight)
    }

    fn explain_absence(&self, world: &World, entity: Entity, fault: Diagnostic) -> Diagnostic {
        let Some(skeleton) = world.get::<Skeleton>(entity) else {
            return fault.with_help("it has no model");
        };
        let names = skeleton.model().morph_names();
        let listed = first_few(names.iter().copied());
        let help = format!("its model has {}", listed.as_deref().unwrap_or("no morph targets"));
        fault.with_help(help).with_suggestion(&self.0, names)
    }
}

/// One morph weight of a pose, without the cost of posing the joints.
fn weight_in(pose: &Pose, index: usize, model: &Model, clips: &ClipSet) -> f32 {
    let rest = model.rest.curves[index];
    let mixed = |samples: &[PoseSample], time: Option<Time>| {
        let own = |sample: &PoseSample| {
            let clip = clips.clips().get(sample.clip as usize).and_then(|it| it.skeletal(model));
            clip.and_then(|it| it.morph_weight(index, time.unwrap_or(sample.time))).unwrap_or(rest)
        };
        samples[1..].iter().fold(own(&samples[0]), |sum, it| sum + (own(it) - sum) * it.weight)
    };
    pose.layers().fold(rest, |beneath, (samples, blend)| {
        let mask = blend.and_then(|blend| blend.mask.as_ref());
        if mask.is_some_and(|mask| !mask.has_curve(model, index)) {
            return beneath;
        }
        let is_additive = blend.is_some_and(|blend| blend.additive);
        let from = if is_additive { mixed(samples, Some(Time::ZERO)) } else { beneath };
        beneath + (mixed(samples, None) - from) * samples[0].weight
    })
}

/// The usual spelling and the storage of a property, if its name is that of a morph target's.
pub(super) fn morph_property(name: &str) -> Option<(String, Arc<dyn Storage>)> {
    let (owner, target) = name.split_once('.')?;
    (owner.eq_ignore_ascii_case("morph") && !target.is_empty())
        .then(|| (format!("morph.{target}"), Arc::new(Morph(target.into())) as _))
}

pub(super) fn install(world: &mut World) {
    let get = |skeleton: &Skeleton| skeleton.set_morphs.clone();
    world.save_state("@morphs", get, |skeleton, weights| {
        skeleton.set_morphs = weights;
        skeleton.change_pose(|_| {});
    });
}
