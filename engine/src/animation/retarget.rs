//! Fits the clips of one model to another: by role between humanoids, and otherwise by name.

mod bind_pose;
mod by_role;
mod t_pose;

use std::cell::LazyCell;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use self::by_role::ByRole;
use super::Model;
use super::joints::{Node, Part};
use super::rows::WIDTH;
use super::skeletal_clip::{Channel, Interpolation, SkeletalClip, Target};
use crate::assets::Handle;
use crate::{Diagnostic, World};

/// The most numbers that a fitted clip may hold.
const BUDGET: usize = 1 << 26;

/// The clips fitted so far: by the model that they are from, their index there, and the model that
/// they are for.
#[derive(Default)]
pub(super) struct Fitted(FxHashMap<(Handle<Model>, usize, Handle<Model>), Arc<SkeletalClip>>);

/// Those clips of `from` that `choose` picks by index, fitted to `to`. Faults are left in `faults`.
pub(super) fn borrow(
    world: &mut World,
    from: &Handle<Model>,
    to: Option<&Handle<Model>>,
    choose: impl FnOnce(&Model) -> Result<Vec<usize>, Diagnostic>,
    faults: &mut Vec<Diagnostic>,
) -> Vec<Arc<SkeletalClip>> {
    let file = |model: &Handle<Model>| {
        model.path().file_name().unwrap_or_default().to_string_lossy().into_owned()
    };
    let Some(to) = to else {
        faults.push(Diagnostic::warning(format!("the clips of `{}` need a `model`", file(from))));
        return Vec::new();
    };
    // A model that did not load has been reported.
    let Some((source, target)) = world.assets.get(from).zip(world.assets.get(to)) else {
        return Vec::new();
    };
    let chosen = choose(&source).map_err(|fault| faults.push(fault)).unwrap_or_default();
    let Fitted(known) = world.resource_or_default();
    let pairing = LazyCell::new(|| Pairing::new(&source, &target));
    let (mut clips, mut first_fault) = (Vec::new(), None);
    for &index in &chosen {
        let (key, clip) = ((from.clone(), index, to.clone()), &source.clips[index]);
        match known.get(&key).cloned().map_or_else(|| pairing.clip(clip).map(Arc::new), Ok) {
            Ok(fitted) => clips.push(known.entry(key).or_insert(fitted).clone()),
            Err(why) => _ = first_fault.get_or_insert((&clip.name, why)),
        }
    }
    faults.extend(first_fault.map(|(name, why)| {
        let message = format!("`{name}` of `{}` does not fit `{}`: {why}", file(from), file(to));
        Diagnostic::warning(message).with_outcome(&match chosen.len() - clips.len() {
            1 => "it is left out".to_owned(),
            count => format!("it and {} more are left out", count - 1),
        })
    }));
    clips
}

/// The index of the last clip of that name. `#2` is the third clip.
pub(super) fn clip_named(model: &Model, name: &str) -> Result<usize, Diagnostic> {
    let names = || model.clips.iter().map(|clip| &*clip.name);
    let numbered = || name.strip_prefix('#')?.parse().ok().filter(|&at| at < model.clips.len());
    names().rposition(|other| other == name).or_else(numbered).ok_or_else(|| {
        Diagnostic::warning(format!("the model that `clip` refers to has no clip `{name}`"))
            .with_suggestion(name, names())
    })
}

struct Pairing<'a> {
    source: &'a Model,
    target: &'a Model,
    /// By the source's joint: its node, and the target's node of that name.
    pairs: Vec<Option<(&'a Node, &'a Node)>>,
    /// The mean length of the paired bones, in the source and in the target.
    usual_bones: (f32, f32),
    /// For two humanoids whose rigs differ. Then only morph weights go by name.
    by_role: Option<ByRole<'a>>,
}

impl<'a> Pairing<'a> {
    fn new(source: &'a Model, target: &'a Model) -> Self {
        let mut free = FxHashMap::<&str, Vec<&Node>>::default();
        for node in target.nodes.iter().rev() {
            if let Some(name) = &node.name {
                free.entry(name).or_default().push(node);
            }
        }
        let mut pairs = vec![None; source.nodes.len()];
        for node in &source.nodes {
            // Nodes that share a name are paired in file order.
            let other = node.name.as_deref().and_then(|name| free.get_mut(name)?.pop());
            pairs[node.joint] = other.map(|other| (node, other));
        }
        let paired = || pairs.iter().flatten();
        let count = paired().count().max(1) as f32;
        let usual_bones = (
            paired().map(|(from, _)| bone(source, from)).sum::<f32>() / count,
            paired().map(|(_, to)| bone(target, to)).sum::<f32>() / count,
        );
        let by_role = ByRole::new(source, target).filter(|it| !it.is_one_rig());
        Self { source, target, pairs, usual_bones, by_role }
    }

    fn clip(&self, clip: &SkeletalClip) -> Result<SkeletalClip, &'static str> {
        let mut left = BUDGET;
        let mut spend = |numbers| {
            left = left.checked_sub(numbers).ok_or("it would be too large")?;
            Ok::<(), &'static str>(())
        };
        let baked = self.by_role.as_ref().map(|it| it.bake(clip, &mut spend));
        let mut channels = baked.transpose()?.unwrap_or_default();
        for channel in &clip.channels {
            channels.extend(self.channel(channel, &mut spend)?);
        }
        if channels.is_empty() && !clip.channels.is_empty() {
            return Err("none of the joints that it moves has a namesake there");
        }
        let mut fitted = SkeletalClip::new(clip.name.clone(), channels, self.target, spend)?;
        fitted.duration = clip.duration;
        Ok(fitted)
    }

    fn channel<E>(
        &self,
        channel: &Channel,
        spend: &mut impl FnMut(usize) -> Result<(), E>,
    ) -> Result<Option<Channel>, E> {
        let pair = match &channel.target {
            Target::Joint(joint, _) => self.pairs[*joint].filter(|_| self.by_role.is_none()),
            Target::Morphs(range) => {
                self.pairs.iter().flatten().copied().find(|(from, _)| from.morphs == *range)
            }
        };
        let Some((from, to)) = pair else { return Ok(None) };
        let (target, lanes) = match channel.target {
            Target::Joint(_, part) => (Target::Joint(to.joint, part), self.lanes(from, to, part)),
            Target::Morphs(_) => (Target::Morphs(to.morphs.clone()), self.morph_lanes(from, to)),
        };
        if lanes.iter().all(|lane| lane.factor == 0.0) && matches!(target, Target::Morphs(_)) {
            return Ok(None);
        }
        let per_key = if channel.interpolation == Interpolation::Cubic { 3 } else { 1 };
        let count = channel.times.len() * per_key;
        spend(count.saturating_mul(lanes.len()))?;
        let groups = channel.values.chunks_exact(channel.values.len() / count).enumerate();
        let values = groups.flat_map(|(at, numbers)| {
            // Tangents are changes, which no offset moves.
            let is_value = f32::from(at % per_key == per_key / 2);
            lanes.iter().map(move |lane| numbers[lane.from] * lane.factor + lane.offset * is_value)
        });
        Ok(Some(Channel { target, values: values.collect(), ..channel.clone() }))
    }

    /// Rotations are copied. Translations and scales are applied relative to the rest pose, so that
    /// the target keeps its own proportions.
    fn lanes(&self, from: &Node, to: &Node, part: Part) -> Vec<Lane> {
        let ratio = |from: f32, to: f32| Some(to / from).filter(|it| it.is_finite()).unwrap_or(1.0);
        let (length, (usual, usual_there)) = (bone(self.source, from), self.usual_bones);
        // A very short bone, such as a root on the ground, says nothing about size.
        let growth = if length > 0.1 * usual {
            ratio(length, bone(self.target, to))
        } else {
            ratio(usual, usual_there)
        };
        let rests = rest(self.source, from, part).zip(rest(self.target, to, part));
        let lane = |(from, (here, there)): (usize, (f32, f32))| match part {
            Part::Translation => Lane { from, factor: growth, offset: there - here * growth },
            Part::Rotation => Lane { from, factor: 1.0, offset: 0.0 },
            Part::Scale => Lane { from, factor: ratio(here, there), offset: 0.0 },
        };
        rests.enumerate().map(lane).collect()
    }

    fn morph_lanes(&self, from: &Node, to: &Node) -> Vec<Lane> {
        let labels = &self.source.morph_targets.labels[from.morphs.clone()];
        let places: FxHashMap<_, _> = labels.iter().zip(0..).collect();
        let lane = |at: usize| match places.get(&self.target.morph_targets.labels[at]) {
            Some(&from) => Lane { from, factor: 1.0, offset: 0.0 },
            None => Lane { from: 0, factor: 0.0, offset: self.target.rest.morphs[at] },
        };
        to.morphs.clone().map(lane).collect()
    }
}

/// How one number of a fitted key comes from a number of the source's key.
struct Lane {
    from: usize,
    factor: f32,
    offset: f32,
}

fn rest(model: &Model, node: &Node, part: Part) -> impl Iterator<Item = f32> {
    model.rest.blocks[node.joint / WIDTH][part.rows()].iter().map(|row| row[node.joint % WIDTH])
}

/// How far a node rests from its parent.
fn bone(model: &Model, node: &Node) -> f32 {
    rest(model, node, Part::Translation).map(|number| number * number).sum::<f32>().sqrt()
}
