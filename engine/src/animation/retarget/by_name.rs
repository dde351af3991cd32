//! Carries channels between joints of the same name, whatever their axes.

use glam::{Mat3, Quat, Vec3};
use rustc_hash::FxHashMap;

use crate::animation::Model;
use crate::animation::humanoid::{ModelPose, bind_pose};
use crate::animation::joints::{Node, Part};
use crate::animation::skeletal_clip::{Channel, Interpolation, SkeletalClip, Target};

/// By the source's joint.
pub(super) struct ByName(Vec<Option<Pair>>);

struct Pair {
    from: Node,
    to: Node,
    /// The turn from the axes of the source's parent to those of the target's.
    parent_axes: Quat,
    /// The turn from the target's own axes to the source's.
    own_axes: Quat,
    /// What translations are multiplied by, so that the target keeps its own proportions.
    growth: f32,
}

impl ByName {
    pub fn new(source: &Model, target: &Model) -> Self {
        let nodes = namesakes(source, target);
        let paired = || nodes.iter().flatten().map(|(from, to)| (from.joint, to.joint));
        let bone = |model: &Model, joint| model.rest.transform(joint).position;
        let count = paired().count().max(1) as f32;
        let usual = paired().map(|(from, _)| bone(source, from).length()).sum::<f32>() / count;
        let usual_there = paired().map(|(_, to)| bone(target, to).length()).sum::<f32>() / count;
        // A very short bone, such as a root on the ground, says nothing about size or axes.
        let is_long = |from| bone(source, from).length() > 0.1 * usual;
        let parents = |from: usize, to: usize| {
            let (from, to) = (source.parents[from]? as usize, target.parents[to]? as usize);
            (nodes[from]?.1.joint == to).then_some((from, to))
        };

        let [here, there] = [source, target].map(|model| {
            let rest = ModelPose::new(model, &model.rest);
            bind_pose(model, &rest).unwrap_or(rest)
        });
        let (mut bones, mut point_alike, mut lie_alike) = (0, 0, 0);
        for (from, to) in paired().filter(|&(from, _)| is_long(from)) {
            let Some(above) = parents(from, to) else { continue };
            let lie = (here.position(from) - here.position(above.0))
                .angle_between(there.position(to) - there.position(above.1));
            bones += 1;
            point_alike += usize::from(bone(source, from).angle_between(bone(target, to)) < 0.5);
            lie_alike += usize::from(lie < 0.2);
        }
        // Bones that point alike in their parents' spaces may still differ in roll. Only two skins
        // that were bound in one pose can tell that from another rest pose.
        let tells_roll =
            lie_alike == bones && ![source, target].iter().any(|it| it.inverse_binds.is_empty());
        let shares_axes = 4 * point_alike >= 3 * bones && !tells_roll;

        let pair = |(from, to): (&Node, &Node)| {
            let (at, over) = (from.joint, to.joint);
            let lengths = (bone(source, at).length(), bone(target, over).length());
            let (length, length_there) = if is_long(at) { lengths } else { (usual, usual_there) };
            Pair {
                parent_axes: match shares_axes && parents(at, over).is_some() {
                    true => Quat::IDENTITY,
                    false => there.above(target, over).1.inverse() * here.above(source, at).1,
                },
                own_axes: if shares_axes {
                    Quat::IDENTITY
                } else {
                    here.rotations[at].inverse() * there.rotations[over]
                },
                growth: ratio(length, length_there),
                from: from.clone(),
                to: to.clone(),
            }
        };
        Self(nodes.iter().map(|nodes| nodes.map(pair)).collect())
    }

    /// What the channels of a clip move in the target.
    pub fn targets(&self, clip: &SkeletalClip, source: &Model) -> impl Iterator<Item = Target> {
        clip.channels.iter().filter_map(|channel| match &channel.target {
            Target::Joint(joint, part) => {
                Some(Target::Joint(self.0[*joint].as_ref()?.to.joint, *part))
            }
            Target::Curves(range) => {
                let Pair { from, to, .. } = self.0[source.curve_owners[range.start]].as_ref()?;
                (from.morphs == *range && !to.morphs.is_empty())
                    .then(|| Target::Curves(to.morphs.clone()))
            }
        })
    }

    /// `None` if the target has nothing for it to move.
    pub fn channel(&self, channel: &Channel, source: &Model, target: &Model) -> Option<Channel> {
        let per_key = if channel.interpolation == Interpolation::Cubic { 3 } else { 1 };
        let width = channel.values.len() / (channel.times.len() * per_key);
        // Tangents are changes, which no offset moves.
        let keys = channel.values.chunks_exact(width).enumerate();
        let keys = keys.map(|(at, numbers)| (numbers, f32::from(at % per_key == per_key / 2)));
        let mut values = Vec::new();
        let to = match channel.target {
            Target::Joint(joint, part) => {
                let Pair { to, parent_axes, own_axes, growth, .. } = self.0[joint].as_ref()?;
                let (here, there) = (source.rest.transform(joint), target.rest.transform(to.joint));
                let axes = Mat3::from_quat(*own_axes)
                    .to_cols_array_2d()
                    .map(|it| Vec3::from(it).abs().max_position());
                keys.for_each(|(numbers, is_value)| match part {
                    Part::Translation => {
                        let offset =
                            *parent_axes * (Vec3::from_slice(numbers) - here.position * is_value);
                        values.extend((there.position * is_value + offset * *growth).to_array());
                    }
                    Part::Rotation => values
                        .extend((*parent_axes * Quat::from_slice(numbers) * *own_axes).to_array()),
                    Part::Scale => values.extend((0..3).map(|at| {
                        numbers[axes[at]] * ratio(here.scale[axes[at]], there.scale[at])
                    })),
                });
                Target::Joint(to.joint, part)
            }
            Target::Curves(ref range) => {
                let Pair { from, to, .. } = self.0[source.curve_owners[range.start]].as_ref()?;
                let labels = source
                    .morph_targets
                    .labels
                    .get(range.clone())
                    .filter(|_| from.morphs == *range)?;
                let places: FxHashMap<_, usize> = labels.iter().zip(0..).collect();
                let lanes = Vec::from_iter(
                    to.morphs.clone().map(|at| (places.get(&target.morph_targets.labels[at]), at)),
                );
                lanes.iter().find(|(place, _)| place.is_some())?;
                for (numbers, is_value) in keys {
                    let lane = |&(place, at): &(Option<&usize>, usize)| {
                        place.map_or(target.rest.curves[at] * is_value, |&it| numbers[it])
                    };
                    values.extend(lanes.iter().map(lane));
                }
                Target::Curves(to.morphs.clone())
            }
        };
        Some(Channel { target: to, values: values.into(), ..channel.clone() })
    }
}

/// By the source's joint: its node, and the target's of that name, if they hang from a pair too.
fn namesakes<'a>(source: &'a Model, target: &'a Model) -> Vec<Option<(&'a Node, &'a Node)>> {
    let mut free = FxHashMap::<&str, Vec<&Node>>::default();
    for node in target.nodes.iter().rev() {
        if let Some(name) = &node.name {
            free.entry(name).or_default().push(node);
        }
    }
    let (mut pairs, mut is_paired) =
        (vec![None; source.nodes.len()], vec![false; target.nodes.len()]);
    for node in &source.nodes {
        // Nodes that share a name are paired in file order.
        let other = node.name.as_deref().and_then(|name| free.get_mut(name)?.pop());
        pairs[node.joint] = other.map(|other| (node, other));
        other.into_iter().for_each(|other| is_paired[other.joint] = true);
    }
    let hangs_alike = |(from, to): &(&Node, &Node)| {
        let above = source.lineage(from.joint).skip(1).find_map(|it| Some(pairs[it]?.1.joint));
        !target.bones[to.joint]
            || above == target.lineage(to.joint).skip(1).find(|&it| is_paired[it])
    };
    pairs.iter().map(|pair| pair.filter(hangs_alike)).collect()
}

fn ratio(from: f32, to: f32) -> f32 {
    Some(to / from).filter(|it| it.is_finite()).unwrap_or(1.0)
}
