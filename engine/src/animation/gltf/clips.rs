//! Reads a glTF file's animations.

use gltf::json::animation::{self, Property};
use gltf::json::validation::Checked::Valid;
use gltf::json::{Animation, Root};

use super::accessors::Accessors;
use super::entry;
use crate::animation::Model;
use crate::animation::joints::Part;
use crate::animation::skeletal_clip::{Channel, Interpolation, SkeletalClip, Target};

pub(super) fn read(
    root: &Root,
    model: &Model,
    accessors: &mut Accessors<'_>,
) -> Result<Vec<SkeletalClip>, String> {
    let mut clips = Vec::new();
    for (index, animation) in root.animations.iter().enumerate() {
        let mut channels = Vec::new();
        for (number, written) in animation.channels.iter().enumerate() {
            let read = channel(written, animation, model, accessors);
            channels.extend(
                read.map_err(|why| format!("`animations[{index}].channels[{number}]`: {why}"))?,
            );
        }
        // Finding the root joint walks the whole skeleton.
        accessors.spend(model.node_count())?;
        let name = animation.name.clone().filter(|name| !name.is_empty());
        let name = name.unwrap_or_else(|| format!("#{index}")).into();
        clips.push(SkeletalClip::new(name, channels, model, |numbers| accessors.spend(numbers))?);
    }
    Ok(clips)
}

/// `None` for the weights of a node that has no morph targets, which exporters do write.
fn channel(
    written: &animation::Channel,
    animation: &Animation,
    model: &Model,
    accessors: &mut Accessors<'_>,
) -> Result<Option<Channel>, String> {
    let node = entry(&model.nodes, written.target.node, "node")?;
    let joint = |part: Part| (Target::Joint(node.joint, part), part.rows().len());
    let (target, width) = match written.target.path {
        Valid(Property::Translation) => joint(Part::Translation),
        Valid(Property::Rotation) => joint(Part::Rotation),
        Valid(Property::Scale) => joint(Part::Scale),
        Valid(Property::MorphTargetWeights) if node.morphs.is_empty() => return Ok(None),
        Valid(Property::MorphTargetWeights) => {
            (Target::Morphs(node.morphs.clone()), node.morphs.len())
        }
        _ => return Err("its path is unknown".to_owned()),
    };
    let sampler = entry(&animation.samplers, written.sampler, "sampler")?;
    let (interpolation, per_key) = match sampler.interpolation {
        Valid(animation::Interpolation::Step) => (Interpolation::Step, width),
        Valid(animation::Interpolation::Linear) => (Interpolation::Linear, width),
        Valid(animation::Interpolation::CubicSpline) => (Interpolation::Cubic, 3 * width),
        _ => return Err("its interpolation is unknown".to_owned()),
    };
    let (times, values) = (accessors.floats(sampler.input)?, accessors.floats(sampler.output)?);
    // Shared times are walked once for each channel, so they count each time.
    accessors.spend(times.len())?;
    if times.is_empty() || !times.is_sorted() {
        return Err("its key times are missing or out of order".to_owned());
    }
    let (keys, needed, found) = (times.len(), times.len() * per_key, values.len());
    if found != needed {
        return Err(format!(
            "it has {keys} key times, which need {needed} numbers, but it has {found}"
        ));
    }
    Ok(Some(Channel { target, interpolation, times, values }))
}
