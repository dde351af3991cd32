//! Reads a glTF file's animations.

use gltf::json::animation::{self, Sampler};
use gltf::json::validation::Checked::Valid;
use gltf::json::{Index, Node};

use super::accessors::Accessors;
use super::container::{File, NO_NODE};
use super::entry;
use super::fixtures::{Pointers, pointer};
use crate::Diagnostic;
use crate::animation::Model;
use crate::animation::joints::Part;
use crate::animation::skeletal_clip::{Channel, Interpolation, SkeletalClip, Target};
use crate::assets::Loader;

pub(super) fn read(
    File { root, json, .. }: &File,
    model: &Model,
    pointers: &Pointers,
    accessors: &mut Accessors<'_>,
    loader: &mut Loader<'_>,
) -> Result<Vec<SkeletalClip>, String> {
    let (mut clips, mut unplayed) = (Vec::new(), None);
    for (index, animation) in root.animations.iter().enumerate() {
        let mut channels = Vec::new();
        for (number, written) in animation.channels.iter().enumerate() {
            let place = || format!("`animations[{index}].channels[{number}]`");
            let (described, node) =
                (&json["animations"][index]["channels"][number], written.target.node);
            let targets = match pointer(described) {
                Some(pointer) => Ok(pointed_at(pointer, model, pointers).unwrap_or_else(|| {
                    unplayed.get_or_insert_with(|| format!("{} animates `{pointer}`", place()));
                    Vec::new()
                })),
                None if node == Index::new(NO_NODE) => continue,
                None => {
                    of_node(node, described["target"]["path"].as_str().unwrap_or_default(), model)
                }
            };
            let mut read = |targets: Vec<Target>| {
                let sampler = entry(&animation.samplers, written.sampler, "sampler")?;
                targets
                    .into_iter()
                    .try_for_each(|it| channel(it, sampler, accessors).map(|it| channels.push(it)))
            };
            targets.and_then(&mut read).map_err(|why| format!("{}: {why}", place()))?;
        }
        // Finding the root joint walks the whole skeleton.
        accessors.spend(model.node_count())?;
        let name = animation.name.clone().filter(|name| !name.is_empty());
        let name = name.unwrap_or_else(|| format!("#{index}")).into();
        clips.push(SkeletalClip::new(name, channels, model, |numbers| accessors.spend(numbers))?);
    }
    if let Some(message) = unplayed {
        let help = "clips can animate nodes, lenses, lights, and base and emissive colours";
        loader.warn(
            Diagnostic::warning(message)
                .with_outcome("such channels are not played")
                .with_help(help),
        );
    }
    Ok(clips)
}

/// Empty for the weights of a node that has no morph targets, which exporters do write.
fn of_node(node: Index<Node>, path: &str, model: &Model) -> Result<Vec<Target>, String> {
    let node = entry(&model.nodes, node, "node")?;
    let one_weight = || node.morphs.clone().nth(path.strip_prefix("weights/")?.parse().ok()?);
    Ok(vec![match path {
        "translation" => Target::Joint(node.joint, Part::Translation),
        "rotation" => Target::Joint(node.joint, Part::Rotation),
        "scale" => Target::Joint(node.joint, Part::Scale),
        "weights" if node.morphs.is_empty() => return Ok(Vec::new()),
        "weights" => Target::Curves(node.morphs.clone()),
        _ => one_weight().map(|at| Target::Curves(at..at + 1)).ok_or("its path is unknown")?,
    }])
}

fn pointed_at(pointer: &str, model: &Model, pointers: &Pointers) -> Option<Vec<Target>> {
    if let Some(curves) = pointers.get(pointer) {
        return Some(curves.iter().cloned().map(Target::Curves).collect());
    }
    let (node, path) = pointer.strip_prefix("/nodes/")?.split_once('/')?;
    of_node(Index::new(node.parse().ok()?), path, model).ok()
}

fn channel(
    target: Target,
    sampler: &Sampler,
    accessors: &mut Accessors<'_>,
) -> Result<Channel, String> {
    let width = match &target {
        Target::Joint(_, part) => part.rows().len(),
        Target::Curves(range) => range.len(),
    };
    let (interpolation, per_key) = match sampler.interpolation {
        Valid(animation::Interpolation::Step) => (Interpolation::Step, width),
        Valid(animation::Interpolation::Linear) => (Interpolation::Linear, width),
        Valid(animation::Interpolation::CubicSpline) => (Interpolation::Cubic, 3 * width),
        _ => return Err("its interpolation is unknown".to_owned()),
    };
    let (times, values) = (accessors.floats(sampler.input)?, accessors.floats(sampler.output)?);
    // Shared times are walked once for each channel, so they count each time.
    accessors.spend(times.len() + size_of::<Channel>())?;
    if times.is_empty() || !times.is_sorted() {
        return Err("its key times are missing or out of order".to_owned());
    }
    let (keys, needed, found) = (times.len(), times.len() * per_key, values.len());
    if found != needed {
        return Err(format!(
            "it has {keys} key times, which need {needed} numbers, but it has {found}"
        ));
    }
    Ok(Channel { target, interpolation, times, values })
}
