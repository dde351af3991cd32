//! Reads a file's cameras, lights and visibility, and the material colours that it animates.

use std::f32::consts::{FRAC_PI_4, PI};
use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::Value;

use super::container::File;
use super::{items, nodes};
use crate::animation::Model;
use crate::animation::skeletal_clip::Target;
use crate::visual::LightKind;

/// The curves that each pointer of `KHR_animation_pointer` stands for. Nodes may share a camera or a light.
pub(super) type Pointers = FxHashMap<String, Vec<Range<usize>>>;

/// Each field's path within its object, and its default, in the order of their curves.
type Layout = [(&'static str, &'static [f32])];

const LIGHT: &Layout = &[
    ("color", &[1.0; 3]),
    ("intensity", &[1.0]),
    ("range", &[0.0]),
    ("spot/innerConeAngle", &[0.0]),
    ("spot/outerConeAngle", &[FRAC_PI_4]),
];
const MATERIAL: &Layout = &[
    ("pbrMetallicRoughness/baseColorFactor", &[1.0; 4]),
    ("emissiveFactor", &[0.0; 3]),
    ("extensions/KHR_materials_emissive_strength/emissiveStrength", &[1.0]),
];

pub(super) fn pointer(channel: &Value) -> Option<&str> {
    channel["target"]["extensions"]["KHR_animation_pointer"]["pointer"].as_str()
}

pub(super) fn read(File { root, json, .. }: &File, model: &mut Model) -> Pointers {
    let channels = items(&json["animations"]).flat_map(|animation| items(&animation["channels"]));
    let ancestors = |it: &'_ str| {
        Vec::from_iter(it.match_indices('/').take(6).map(|(end, _)| it[..end].to_owned()))
    };
    let animated: FxHashSet<_> = channels.filter_map(pointer).flat_map(ancestors).collect();
    let (mut pointers, mut meshes) = (Pointers::default(), FxHashSet::default());
    let Model { rest, curve_owners, fixtures, nodes, .. } = model;
    let mut add = |node: usize, object: &str, layout: &Layout| {
        let first = rest.curves.len();
        for (field, usual) in layout {
            let (pointer, start) = (format!("{object}/{field}"), rest.curves.len());
            let written = json.pointer(&pointer).unwrap_or_default();
            rest.curves.extend(usual.iter().enumerate().map(|(at, &usual)| {
                let number = written.get(at).unwrap_or(written);
                let number =
                    number.as_f64().map(|it| it as f32).or(number.as_bool().map(f32::from));
                number.filter(|it| it.is_finite()).unwrap_or(usual)
            }));
            pointers.entry(pointer).or_default().push(start..rest.curves.len());
        }
        curve_owners.resize(rest.curves.len(), nodes[node].joint);
        first
    };
    for (node, _) in nodes::shown(root) {
        let (written, extensions) = (&root.nodes[node], &json["nodes"][node]["extensions"]);
        let lens = written.camera.map(|camera| format!("/cameras/{camera}/perspective"));
        if let Some(lens) = lens.filter(|lens| json.pointer(lens).is_some()) {
            fixtures.lenses.insert(node, add(node, &lens, &[("yfov", &[0.8])]));
        }
        if let Some(light) = extensions["KHR_lights_punctual"]["light"].as_u64() {
            let light = format!("/extensions/KHR_lights_punctual/lights/{light}");
            let kind = json.pointer(&light).map(|light| match light["type"].as_str() {
                Some("directional") => LightKind::Sun,
                Some("spot") => LightKind::Spot,
                _ => LightKind::Point,
            });
            fixtures.lights.extend(kind.map(|kind| (node, kind, add(node, &light, LIGHT))));
        }
        let visibility = format!("/nodes/{node}/extensions/KHR_node_visibility");
        if extensions["KHR_node_visibility"]["visible"] == false || animated.contains(&visibility) {
            fixtures.visibility.push((node, add(node, &visibility, &[("visible", &[1.0])])));
        }
        let mesh = written.mesh.filter(|mesh| meshes.insert(mesh.value()));
        let primitives = mesh.iter().flat_map(|mesh| &root.meshes[mesh.value()].primitives);
        for material in primitives.filter_map(|it| it.material) {
            let object = format!("/materials/{material}");
            if animated.contains(&object) {
                fixtures
                    .materials
                    .entry(material.value())
                    .or_insert_with(|| add(node, &object, MATERIAL));
            }
        }
    }
    pointers
}

/// glTF has no exposure. Blender writes 683 lumens for each watt, and a file whose lights would
/// all be unseen by that measure was made for viewers that take one.
pub(super) fn light_unit(model: &Model) -> f32 {
    let intensities: FxHashSet<_> = model.fixtures.lights.iter().map(|(.., at)| at + 3).collect();
    let keyed = model.clips.iter().flat_map(|clip| &clip.channels);
    let keyed = keyed
        .filter(|it| matches!(&it.target, Target::Curves(at) if intensities.contains(&at.start)));
    let mut all = intensities
        .iter()
        .map(|&at| &model.rest.curves[at])
        .chain(keyed.flat_map(|it| it.values.iter()));
    if all.any(|&intensity| intensity > 50.0) { 683.0 * PI } else { PI }
}
