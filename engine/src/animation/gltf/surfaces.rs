//! Reads a glTF file's materials and textures.

use std::sync::Arc;

use glam::{Affine2, Vec3};
use gltf::json::texture::{Info, MagFilter, Texture, WrappingMode};
use gltf::json::validation::Checked::{self, Valid};
use gltf::json::{Image, Index, Material, Root};
use image::RgbaImage;
use rustc_hash::FxHashMap;

use super::accessors::view_bytes;
use super::container::read_uri;
use super::entry;
use crate::Diagnostic;
use crate::assets::{Loader, decode_picture};
use crate::visual::mesh::{Map, Surface};

/// The longest side of a texture that every GPU takes.
const MAX_SIDE: u32 = 8192;
const MAX_BYTES: usize = 1 << 30;

/// A material, and the texture coordinates that all its maps share.
pub(super) struct Coat {
    pub surface: Surface,
    pub uv_set: u32,
    pub uv_transform: Affine2,
}

impl Default for Coat {
    /// glTF's default is bare metal, seen from one side. Files with no material are mostly raw
    /// geometry, wound either way, and show better like this.
    fn default() -> Self {
        let surface = Surface { double_sided: true, ..Default::default() };
        Self { surface, uv_set: 0, uv_transform: Affine2::IDENTITY }
    }
}

/// Each of a file's materials. A texture that cannot be used is a warning, and is left out.
pub(super) fn read(root: &Root, buffers: &[Vec<u8>], loader: &mut Loader<'_>) -> Vec<Coat> {
    let mut textures =
        Textures { root, buffers, loader, images: FxHashMap::default(), bytes_left: MAX_BYTES };
    root.materials.iter().map(|material| coat(material, &mut textures)).collect()
}

fn coat(material: &Material, textures: &mut Textures<'_, '_>) -> Coat {
    let pbr = &material.pbr_metallic_roughness;
    let infos =
        [&pbr.base_color_texture, &material.emissive_texture, &pbr.metallic_roughness_texture];
    let normal = material.normal_texture.as_ref();
    let [base, emissive, metal] = infos.map(|info| textures.map(info.as_ref()?.index));
    let normal_map = normal.and_then(|normal| textures.map(normal.index));

    let extensions = material.extensions.as_ref();
    let strength = extensions.and_then(|extensions| extensions.emissive_strength.as_ref());
    // Without its map, a surface that should glow in places would glow all over.
    let glow = match (&material.emissive_texture, &emissive) {
        (Some(_), None) => 0.0,
        _ => strength.map_or(1.0, |strength| strength.emissive_strength.0),
    };
    let usual = Surface::default();
    let surface = Surface {
        color: pbr.base_color_factor.0.into(),
        emissive: Vec3::from(material.emissive_factor.0) * glow,
        metallic: pbr.metallic_factor.0,
        roughness: pbr.roughness_factor.0,
        normal_scale: normal.filter(|_| normal_map.is_some()).map_or(0.0, |normal| normal.scale),
        alpha: valid_or(material.alpha_mode, usual.alpha),
        alpha_cutoff: material.alpha_cutoff.map_or(usual.alpha_cutoff, |cutoff| cutoff.0),
        double_sided: material.double_sided,
        unlit: extensions.is_some_and(|extensions| extensions.unlit.is_some()),
        maps: [base, emissive, metal, normal_map],
    };
    let untransformed = (normal.map_or(0, |normal| normal.tex_coord), Affine2::IDENTITY);
    let (uv_set, uv_transform) = infos.into_iter().flatten().next().map_or(untransformed, uvs);
    Coat { surface, uv_set, uv_transform }
}

fn uvs(info: &Info) -> (u32, Affine2) {
    let moved = info.extensions.as_ref().and_then(|it| it.texture_transform.as_ref());
    let Some(moved) = moved else { return (info.tex_coord, Affine2::IDENTITY) };
    // V points down, so glTF's anticlockwise is a negative angle.
    let (scale, angle, offset) = (moved.scale.0.into(), -moved.rotation.0, moved.offset.0.into());
    let uv_set = moved.tex_coord.unwrap_or(info.tex_coord);
    (uv_set, Affine2::from_scale_angle_translation(scale, angle, offset))
}

fn valid_or<T>(checked: Checked<T>, usual: T) -> T {
    if let Valid(value) = checked { value } else { usual }
}

struct Textures<'a, 'b> {
    root: &'a Root,
    buffers: &'a [Vec<u8>],
    loader: &'a mut Loader<'b>,
    /// `None` for one that failed, and has been reported.
    images: FxHashMap<usize, Option<Arc<RgbaImage>>>,
    bytes_left: usize,
}

impl Textures<'_, '_> {
    fn map(&mut self, index: Index<Texture>) -> Option<Map> {
        let root = self.root;
        let found = entry(&root.textures, index, "texture").and_then(|texture| {
            let source = root.images.get(texture.source.value());
            Ok((texture, source.ok_or(format!("`textures[{index}]` has no PNG or JPEG image"))?))
        });
        let (texture, source) = found.map_err(|why| self.warn(&why)).ok()?;
        let number = texture.source.value();
        if !self.images.contains_key(&number) {
            let image = self.decode(source).map_err(|why| {
                self.warn(&format!("`images[{number}]`: {why}"));
            });
            self.images.insert(number, image.ok().map(Arc::new));
        }
        let sampler = texture.sampler.and_then(|sampler| root.samplers.get(sampler.value()));
        let sampler = sampler.cloned().unwrap_or_default();
        Some(Map {
            image: self.images[&number].clone()?,
            wrap: [sampler.wrap_s, sampler.wrap_t].map(|way| valid_or(way, WrappingMode::Repeat)),
            blocky: sampler.mag_filter == Some(Valid(MagFilter::Nearest)),
        })
    }

    fn decode(&mut self, image: &Image) -> Result<RgbaImage, String> {
        let too_much = "the textures are larger than the limit of 1 GiB";
        if self.bytes_left == 0 {
            return Err(too_much.to_owned());
        }
        let bytes = match (&image.uri, image.buffer_view) {
            (Some(uri), _) => read_uri(uri, self.loader)?,
            (None, Some(view)) => {
                let view = entry(&self.root.buffer_views, view, "buffer view")?;
                view_bytes(view, self.buffers)?.to_vec()
            }
            (None, None) => return Err("it has no data".to_owned()),
        };
        let image = decode_picture(&bytes, MAX_SIDE, 4)?.into_rgba8();
        let left = self.bytes_left.checked_sub(image.len());
        self.bytes_left = left.unwrap_or(0);
        left.map(|_| image).ok_or_else(|| too_much.to_owned())
    }

    fn warn(&mut self, why: &str) {
        self.loader.warn(Diagnostic::warning(why).with_outcome("the model is shown without it"));
    }
}
