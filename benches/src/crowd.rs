//! Crowd: skeletons that blend two clips half and half, through to model-space matrices.

mod bare;

use cueline_engine::animation::Skeleton;
use cueline_engine::glam::Affine3A;
use cueline_engine::{Diagnostic, Transform};
use serde_json::{Value, json};

pub(crate) use self::bare::Bare;
use crate::inputs::{Key, TICKS_PER_SECOND, key, numbers};
use crate::model;
use crate::stage::Stage;

const CHAINS: usize = 9;
/// The joints of a character: a root and nine chains of seven.
pub const JOINTS: usize = 1 + CHAINS * 7;
/// The names of the two clips.
pub const CLIPS: [&str; 2] = ["walk", "run"];
/// The length of each clip, in ticks.
pub const PERIOD: u32 = 2 * TICKS_PER_SECOND;
pub(crate) const KEY_SPACING: u32 = TICKS_PER_SECOND / 30;
pub(crate) const KEYS: usize = (PERIOD / KEY_SPACING) as usize + 1;

/// Joints are numbered by depth: the root, the first of each chain, the second of each, and so on.
pub fn parent(joint: usize) -> Option<usize> {
    (joint > 0).then(|| joint.saturating_sub(CHAINS))
}

fn joint_key(clip: usize, joint: usize, index: usize) -> Transform {
    key(clip * JOINTS + joint, index)
}

/// The keys of one joint in one clip.
pub fn keys(clip: usize, joint: usize) -> impl Iterator<Item = Key> {
    (0..KEYS).map(move |index| (index as u32 * KEY_SPACING, numbers(joint_key(clip, joint, index))))
}

fn results(matrices: impl Iterator<Item = Affine3A>) -> Vec<f64> {
    matrices.flat_map(|matrix| matrix.to_cols_array()).map(f64::from).collect()
}

/// The glTF file of a character.
pub fn model() -> Value {
    let joints = (0..JOINTS).map(|joint| (json!({}), parent(joint))).collect();
    model::gltf(joints, &CLIPS.map(String::from), joint_key)
}

/// A weighted track holds the blend at one half, where an overlap would only pass through it.
pub fn tracks() -> Value {
    json!([
        { "type": "animation", "clips": [{ "start": 0, "clip": CLIPS[0] }] },
        { "type": "animation", "clips": [{ "start": 0, "clip": CLIPS[1] }], "weight": 0.5 },
    ])
}

pub(crate) fn stage(size: usize) -> Result<Stage, Diagnostic> {
    let mut stage = Stage::new(|world, characters| {
        let skeletons = characters.iter().filter_map(|&entity| world.get::<Skeleton>(entity));
        results(skeletons.flat_map(|skeleton| (0..JOINTS).map(move |at| skeleton.node_matrix(at))))
    });
    stage.add_file("character.gltf", &model());
    stage.fill(size, &json!({ "name": "Character", "model": "character.gltf" }), &tracks(), PERIOD)
}
