//! Each take that moves something, baked.

use serde_json::json;
use ufbx::{BakeOpts, BakedAnim, Mesh, Scene};

use super::glb::{Glb, quat, vec3};
use super::{memory, meshes};

pub fn add(scene: &Scene, glb: &mut Glb, losses: &mut Vec<String>) -> Result<(), String> {
    for take in &scene.anim_stacks {
        let name = &*take.element.name;
        let options = BakeOpts {
            temp_allocator: memory(),
            result_allocator: memory(),
            trim_start_time: true,
            resample_rate: 30.0,
            ..Default::default()
        };
        let baked = ufbx::bake_anim(scene, &take.anim, options)
            .map_err(|why| format!("`{name}` cannot be baked: {}", &*why.description))?;
        for element in &baked.elements {
            let owner = &*scene.elements[element.element_id as usize].name;
            let moving = element.props.iter().filter(|it| !it.constant_value);
            losses.extend(moving.filter(|it| &*it.name != "DeformPercent").map(|it| {
                format!("the keys of `{name}` on `{}` of `{owner}` are left out", &*it.name)
            }));
        }
        let (mut channels, mut samplers) = (Vec::new(), Vec::new());
        let mut add = |node: u32, path: &str, width: usize, keys: Vec<(f64, Vec<f32>)>| {
            // A take may begin after its first keys.
            let first = keys.partition_point(|key| key.0 <= 0.0).saturating_sub(1);
            let mut keys = Vec::from_iter(
                keys[first..].iter().map(|(time, value)| (time.max(0.0) as f32, value)),
            );
            keys.dedup_by_key(|key| key.0);
            if !keys.is_empty() {
                let input = glb.floats(1, &Vec::from_iter(keys.iter().map(|key| key.0)));
                let output =
                    glb.floats(width, &Vec::from_iter(keys.iter().flat_map(|key| key.1).copied()));
                channels.push(
                    json!({ "sampler": samplers.len(), "target": { "node": node, "path": path } }),
                );
                samplers.push(json!({ "input": input, "output": output }));
            }
            glb.check_room(0)
        };
        for node in &baked.nodes {
            for (path, keys) in
                [("translation", &node.translation_keys), ("scale", &node.scale_keys)]
            {
                add(
                    node.typed_id,
                    path,
                    3,
                    keys.iter().map(|it| (it.time, vec3(it.value).to_array().into())).collect(),
                )?;
            }
            add(
                node.typed_id,
                "rotation",
                4,
                node.rotation_keys.iter().map(|it| (it.time, quat(it.value).into())).collect(),
            )?;
        }
        for node in &scene.nodes {
            if let Some(mesh) = node.mesh.as_ref().filter(|mesh| mesh.num_triangles > 0) {
                add(node.element.typed_id, "weights", 1, weights(mesh, &baked))?;
            }
        }
        if !channels.is_empty() {
            glb.add(
                "animations",
                json!({ "name": name, "channels": channels, "samplers": samplers }),
            );
        }
    }
    Ok(())
}

/// All of a mesh's morph weights, at each time that any of them has a key.
fn weights(mesh: &Mesh, baked: &BakedAnim) -> Vec<(f64, Vec<f32>)> {
    let curves = Vec::from_iter(meshes::channels(mesh).map(|channel| {
        let element = baked.elements.iter().find(|it| it.element_id == channel.element.element_id);
        let keys = element.and_then(|it| it.props.iter().find(|it| &*it.name == "DeformPercent"));
        (keys.map(|it| &*it.keys), channel.weight)
    }));
    let mut times =
        Vec::from_iter(curves.iter().filter_map(|it| it.0).flatten().map(|key| key.time));
    times.sort_by(f64::total_cmp);
    times.dedup();
    let all = |time| {
        curves.iter().map(move |&(keys, rest)| {
            keys.map_or(rest, |it| ufbx::evaluate_baked_vec3(it, time).x / 100.0) as f32
        })
    };
    times.into_iter().map(|time| (time, all(time).collect())).collect()
}
