//! How a track goes over the earlier ones on its target: its `mask` and its `blend`.

use std::sync::Arc;

use cueline_engine::Diagnostic;
use cueline_engine::animation::{JointMask, LayerBlend, Model};
use cueline_engine::assets::Place;
use cueline_engine::properties::{Color, Value};

use super::format::AnimationTrackFormat;
use crate::tracks::Drives;

pub(super) struct Layering {
    /// Names of joints, or paths of entities. With none, nothing is masked.
    mask: Vec<(Arc<str>, Place)>,
    pub additive: bool,
}

impl Layering {
    pub fn read(track: &AnimationTrackFormat<'_>) -> Result<Self, Diagnostic> {
        let mask = track.mask.iter().map(|name| Ok((name.read()?, name.place())));
        Ok(Self { mask: mask.collect::<Result<_, Diagnostic>>()?, additive: track.additive })
    }

    /// How the track's skeletal clips go over the pose of `model`.
    pub fn blend(&self, model: Option<&Model>) -> LayerBlend {
        let is_named = |joint: &str| self.mask.iter().any(|(name, _)| **name == *joint);
        let mut blend = LayerBlend::default();
        blend.additive = self.additive;
        blend.mask =
            model.filter(|_| !self.mask.is_empty()).map(|model| JointMask::new(model, is_named));
        blend
    }

    /// Whether keyframe clips may move the entity at this path below the target.
    pub fn lets_move(&self, path: &str) -> bool {
        let leads_there = |(masked, _): &(Arc<str>, _)| {
            let mut names = path.split('/');
            masked.split('/').filter(|name| !name.is_empty()).all(|name| names.next() == Some(name))
        };
        self.mask.is_empty() || self.mask.iter().any(leads_there)
    }

    /// Reports each name that is neither a joint of `model` nor, for keyframe clips, an entity.
    pub fn check(&self, model: Option<&Model>, has_keyframes: bool, drives: &mut Drives<'_>) {
        let target = drives.target();
        for (name, place) in &self.mask {
            if model.is_some_and(|model| model.node_named(name).is_some()) {
                continue;
            }
            let fault = |world: &cueline_engine::World, noun: &str| {
                let owner = world.path(target);
                Diagnostic::warning(format!(
                    "the mask names `{name}`, but `{owner}` has no such {noun}"
                ))
            };
            let entity = (has_keyframes || model.is_none())
                .then(|| drives.world.resolve(Some(target), name));
            let fault = match (entity, model) {
                (Some(Ok(_)), _) | (None, None) => continue,
                (None, Some(model)) => {
                    fault(drives.world, "joint").with_suggestion(name, model.node_names())
                }
                (Some(Err(missing)), Some(model)) => missing
                    .explain(drives.world, fault(drives.world, "joint or entity"))
                    .with_suggestion(name, model.node_names()),
                (Some(Err(missing)), None) => {
                    missing.explain(drives.world, fault(drives.world, "entity below it"))
                }
            };
            drives.report(fault.at(place.clone()).with_outcome("the name is left out"));
        }
    }
}

/// Adds to `sum` a share of the change from `first` to `now`. A flag or a word that has changed
/// replaces it.
pub(super) fn add_change(sum: &mut Value, first: &Value, now: &Value, weight: f64) {
    let change = match (first, now) {
        _ if first == now => return,
        (Value::Number(first), Value::Number(now)) => Value::Number(now - first),
        (Value::Integer(first), Value::Integer(now)) => Value::Integer(now.saturating_sub(*first)),
        (Value::Vec2(first), Value::Vec2(now)) => Value::Vec2(*now - *first),
        (Value::Vec3(first), Value::Vec3(now)) => Value::Vec3(*now - *first),
        (Value::Vec4(first), Value::Vec4(now)) => Value::Vec4(*now - *first),
        (Value::Color(first), Value::Color(now)) => {
            if let Value::Color(sum) = sum {
                *sum =
                    Color::from_srgba(sum.srgba() + (now.srgba() - first.srgba()) * weight as f32);
            }
            return;
        }
        _ => match first.rotation().zip(now.rotation()) {
            Some((first, now)) => Value::Rotation(first.inverse() * now),
            None => now.clone(),
        },
    };
    sum.add(&change, weight);
}
