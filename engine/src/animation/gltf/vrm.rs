//! What a VRM file adds to glTF, in version 0 or 1.

use glam::Quat;

use super::container::File;
use super::items;
use crate::Transform;
use crate::animation::Model;

/// Its table of roles and nodes. The older version has other names for the thumb's bones.
pub(super) fn roles(file: &File) -> Vec<(String, usize)> {
    let table = |name: &str| &file.json["extensions"][name]["humanoid"]["humanBones"];
    let newer =
        table("VRMC_vrm").as_object().into_iter().flatten().map(|(role, it)| (role.clone(), it));
    let older = items(table("VRM")).filter_map(|bone| {
        let role = bone["bone"].as_str()?.replace("ThumbProximal", "ThumbMetacarpal");
        Some((role.replace("ThumbIntermediate", "ThumbProximal"), bone))
    });
    let roles =
        newer.chain(older).filter_map(|(role, it)| Some((role, it["node"].as_u64()? as usize)));
    // VRM has 55 roles.
    roles.take(128).collect()
}

/// VRM 0 alone faces −Z, so it gets half a turn, unless it has clips that would turn it back.
pub(super) fn face_forward(File { root, .. }: &File, model: &mut Model) {
    if root.extensions_used.iter().all(|name| name != "VRM") || !root.animations.is_empty() {
        return;
    }
    let turn = Quat::from_xyzw(0.0, 1.0, 0.0, 0.0);
    for joint in (0..model.parents.len()).filter(|&joint| model.parents[joint].is_none()) {
        let Transform { position, rotation, scale } = model.rest.transform(joint);
        let turned = Transform { position: turn * position, rotation: turn * rotation, scale };
        model.rest.set_transform(joint, &turned);
    }
}

/// Names its preset expressions as VRM 1 does, such as `aa`, `blink` and `happy`.
pub(super) fn add_expressions(File { root, json, .. }: &File, model: &mut Model) {
    const RENAMED: [(&str, &str); 8] = [
        ("a", "aa"),
        ("i", "ih"),
        ("u", "ou"),
        ("e", "ee"),
        ("o", "oh"),
        ("joy", "happy"),
        ("sorrow", "sad"),
        ("fun", "relaxed"),
    ];
    let newer =
        json["extensions"]["VRMC_vrm"]["expressions"]["preset"].as_object().into_iter().flatten();
    let newer = newer.map(|(name, it)| (name.as_str(), &it["morphTargetBinds"], 1.0));
    let older = items(&json["extensions"]["VRM"]["blendShapeMaster"]["blendShapeGroups"])
        .filter_map(|it| {
            let name = it["presetName"].as_str().filter(|&name| name != "unknown")?;
            Some((
                RENAMED.iter().find(|it| it.0 == name).map_or(name, |it| it.1),
                &it["binds"],
                100.0,
            ))
        });
    // VRM has 18 presets, and a face has few parts.
    for (name, binds, whole) in newer.chain(older).take(32) {
        let weights = items(binds).take(256).flat_map(|bind| {
            let nodes =
                root.nodes.iter().zip(&model.nodes).zip(0..).filter(move |((node, _), index)| {
                    bind["node"] == *index
                        || node.mesh.is_some_and(|mesh| bind["mesh"] == mesh.value())
                });
            nodes.filter_map(move |((_, node), _)| {
                let share = (bind["weight"].as_f64()? / whole).clamp(0.0, 1.0) as f32;
                Some((node.morphs.clone().nth(bind["index"].as_u64()? as usize)?, share))
            })
        });
        let weights = weights.collect();
        model.morph_targets.add_expression(name, weights);
    }
}
