//! Reads a glTF file's materials.

use glam::{Affine2, Vec3};
use gltf::json::texture::Info;
use serde::Deserialize;

use super::container::File;
use super::textures::{Textures, valid};
use crate::assets::Loader;
use crate::visual::mesh::{MAPS, Surface};

/// A material, and where its maps lie on a mesh.
pub(super) struct Coat {
    pub surface: Surface,
    /// For each map: a set of texture coordinates, and what is done to them.
    pub uvs: [Option<(u32, Affine2)>; MAPS],
}

impl Default for Coat {
    /// glTF's default is bare metal, seen from one side. Files with no material are mostly raw
    /// geometry, wound either way, and show better like this.
    fn default() -> Self {
        Self { surface: Surface { double_sided: true, ..Default::default() }, uvs: [None; MAPS] }
    }
}

pub(super) fn read(file: &File, loader: &mut Loader<'_>) -> Vec<Coat> {
    let mut textures = Textures::new(file, loader);
    (0..file.root.materials.len()).map(|index| coat(file, index, &mut textures)).collect()
}

fn coat(file: &File, index: usize, textures: &mut Textures<'_, '_>) -> Coat {
    let material = &file.root.materials[index];
    let (pbr, extensions) = (&material.pbr_metallic_roughness, material.extensions.as_ref());
    let glossy = extensions.and_then(|it| it.pbr_specular_glossiness.as_ref());
    // The gltf crate's own types for these two leave out the transform.
    let [normal, occlusion] = ["normalTexture", "occlusionTexture"]
        .map(|key| Info::deserialize(&file.json["materials"][index][key]).ok());
    let infos = [
        glossy.map_or(&pbr.base_color_texture, |it| &it.diffuse_texture),
        &material.emissive_texture,
        glossy.map_or(&pbr.metallic_roughness_texture, |it| &it.specular_glossiness_texture),
        &normal,
        &occlusion,
    ];
    let maps = infos.map(|info| textures.map(info.as_ref()?.index));
    let strength = extensions.and_then(|extensions| extensions.emissive_strength.as_ref());
    // Without its map, a surface that should glow in places would glow all over.
    let glow = match (&material.emissive_texture, &maps[1]) {
        (Some(_), None) => 0.0,
        _ => strength.map_or(1.0, |strength| strength.emissive_strength.0),
    };
    let usual = Surface::default();
    let surface = Surface {
        material: Some(index),
        color: glossy.map_or(pbr.base_color_factor.0, |it| it.diffuse_factor.0).into(),
        emissive: Vec3::from(material.emissive_factor.0) * glow,
        metallic: pbr.metallic_factor.0,
        roughness: glossy.map_or(pbr.roughness_factor.0, |it| 1.0 - it.glossiness_factor.0),
        specular: glossy.map(|it| it.specular_factor.0.into()),
        normal_scale: material
            .normal_texture
            .as_ref()
            .filter(|_| maps[3].is_some())
            .map_or(0.0, |it| it.scale),
        occlusion: material.occlusion_texture.as_ref().map_or(0.0, |it| it.strength.0),
        alpha: valid(material.alpha_mode).unwrap_or(usual.alpha),
        alpha_cutoff: material.alpha_cutoff.map_or(usual.alpha_cutoff, |cutoff| cutoff.0),
        double_sided: material.double_sided,
        unlit: extensions.is_some_and(|extensions| extensions.unlit.is_some()),
        maps,
    };
    Coat { surface, uvs: infos.map(|info| info.as_ref().map(uvs)) }
}

fn uvs(info: &Info) -> (u32, Affine2) {
    let moved = info.extensions.as_ref().and_then(|it| it.texture_transform.as_ref());
    let Some(moved) = moved else { return (info.tex_coord, Affine2::IDENTITY) };
    // V points down, so glTF's anticlockwise is a negative angle.
    let (scale, angle, offset) = (moved.scale.0.into(), -moved.rotation.0, moved.offset.0.into());
    let uv_set = moved.tex_coord.unwrap_or(info.tex_coord);
    (uv_set, Affine2::from_scale_angle_translation(scale, angle, offset))
}
