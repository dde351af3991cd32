//! Materials, with their textures put into the file.

use std::collections::HashMap;
use std::path::{Component, Path, PathBuf};

use cueline_engine::assets::read_file;
use serde_json::json;
use ufbx::{MaterialMap, Scene, Texture};

use super::glb::Glb;

/// Each material keeps its index.
pub fn add(scene: &Scene, folders: &[PathBuf], glb: &mut Glb, losses: &mut Vec<String>) {
    let mut known = HashMap::new();
    for material in &scene.materials {
        let (pbr, name) = (&material.pbr, &*material.element.name);
        let mut map = |map: &MaterialMap| {
            let texture = map.texture.as_ref()?.file_textures.iter().next()?;
            let index = *known.entry(texture.file_index).or_insert_with(|| {
                let lost = |why| {
                    losses.push(format!(
                        "the texture `{}` of `{name}` {why}, and is left out",
                        &*texture.relative_filename
                    ))
                };
                add_texture(texture, folders, glb).map_err(lost).ok()
            });
            Some(json!({ "index": index? }))
        };
        let kept = [&pbr.base_color, &pbr.emission_color, &pbr.normal_map, &pbr.ambient_occlusion];
        let [base, emissive, normal, occlusion] = kept.map(&mut map);
        let number = |map: &MaterialMap, usual| {
            if map.has_value { map.value_vec4.x.clamp(0.0, 1.0) } else { usual }
        };
        // A texture stands in place of its colour.
        let color = |map: &MaterialMap, has_texture: bool, factor: f64| {
            let ufbx::Vec4 { x, y, z, .. } = map.value_vec4;
            [x, y, z].map(|it| if has_texture { 1.0 } else { (it * factor).clamp(0.0, 1.0) })
        };
        let [red, green, blue] = color(
            &pbr.base_color,
            base.is_some() || !pbr.base_color.has_value,
            number(&pbr.base_factor, 1.0),
        );
        let opacity = number(&pbr.opacity, 1.0);
        let is_cut_out = pbr.opacity.texture.is_some()
            || pbr.transmission_color.texture.is_some()
            || pbr.transmission_factor.texture.is_some();
        let is_kept = |texture: &Texture| {
            kept.iter().flat_map(|it| &it.texture).any(|it| it.file_index == texture.file_index)
        };
        let others = material.textures.iter().filter(|it| !is_kept(&it.texture));
        losses.extend(
            others.map(|it| format!("the map `{}` of `{name}` is left out", &*it.material_prop)),
        );
        glb.add("materials", json!({
            "name": name,
            "pbrMetallicRoughness": {
                "baseColorFactor": [red, green, blue, opacity],
                "baseColorTexture": base,
                "metallicFactor": if pbr.metalness.texture.is_some() { 0.0 } else { number(&pbr.metalness, 0.0) },
                "roughnessFactor": number(&pbr.roughness, 0.8),
            },
            "emissiveFactor": color(&pbr.emission_color, emissive.is_some(), number(&pbr.emission_factor, 1.0)),
            "emissiveTexture": emissive,
            "normalTexture": normal,
            "occlusionTexture": occlusion,
            "alphaMode": if is_cut_out { "MASK" } else if opacity < 1.0 { "BLEND" } else { "OPAQUE" },
            "doubleSided": true,
        }));
    }
}

fn add_texture(
    texture: &Texture,
    folders: &[PathBuf],
    glb: &mut Glb,
) -> Result<usize, &'static str> {
    let bytes = if texture.content.is_empty() {
        find(texture, folders)
    } else {
        Some(texture.content.to_vec())
    };
    let bytes = bytes.ok_or("is not beside the file or in `--assets`")?;
    let kind = match bytes[..] {
        [0x89, b'P', b'N', b'G', ..] => "image/png",
        [0xff, 0xd8, 0xff, ..] => "image/jpeg",
        _ => return Err("is not a PNG or JPEG"),
    };
    glb.check_room(bytes.len()).map_err(|_| "is too large")?;
    let view = glb.view(bytes);
    let image = glb.add("images", json!({ "bufferView": view, "mimeType": kind }));
    Ok(glb.add("textures", json!({ "source": image })))
}

/// The path is of its author's machine, so each tail of it is tried. None leads out of the folders.
fn find(texture: &Texture, folders: &[PathBuf]) -> Option<Vec<u8>> {
    let written =
        [&texture.relative_filename, &texture.absolute_filename].map(|it| it.replace('\\', "/"));
    let tails = written.iter().flat_map(|path| {
        [0].into_iter()
            .chain(path.match_indices('/').map(|it| it.0 + 1))
            .map(|at| Path::new(&path[at..]))
    });
    let tails =
        tails.filter(|tail| tail.components().all(|part| matches!(part, Component::Normal(_))));
    tails
        .flat_map(|tail| folders.iter().map(move |folder| folder.join(tail)))
        .find_map(|path| read_file(&path).ok())
}
