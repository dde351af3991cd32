//! Decodes a glTF file's images, each once.

use std::sync::Arc;

use basisu::{DecodeFlags, TargetFormat, Transcoder};
use gltf::json::texture::{MagFilter, MinFilter, Texture, WrappingMode};
use gltf::json::validation::Checked::{self, Valid};
use gltf::json::{Image, Index};
use image::RgbaImage;
use rustc_hash::FxHashMap;

use super::container::{File, read_uri};
use super::{entry, index};
use crate::Diagnostic;
use crate::assets::{Loader, check_room, decode_picture};
use crate::visual::mesh::Map;

/// The longest side of a texture that every GPU takes.
const MAX_SIDE: u32 = 8192;
const MAX_BYTES: usize = 1 << 30;

pub(super) struct Textures<'a, 'b> {
    file: &'a File,
    loader: &'a mut Loader<'b>,
    /// `None` for one that failed, and has been reported.
    images: FxHashMap<usize, Option<Arc<RgbaImage>>>,
    bytes_left: usize,
}

impl<'a, 'b> Textures<'a, 'b> {
    pub fn new(file: &'a File, loader: &'a mut Loader<'b>) -> Self {
        Self { file, loader, images: FxHashMap::default(), bytes_left: MAX_BYTES }
    }

    /// A texture that cannot be used is a warning.
    pub fn map(&mut self, at: Index<Texture>) -> Option<Map> {
        let File { root, json, .. } = self.file;
        let found = entry(&root.textures, at, "texture").and_then(|texture| {
            let others = ["EXT_texture_webp", "KHR_texture_basisu"].map(|name| {
                index::<Image>(&json["textures"][at.value()]["extensions"][name]["source"])
            });
            let mut sources = [texture.source].into_iter().chain(others.into_iter().flatten());
            let source = sources.find(|source| source.value() < root.images.len());
            Ok((texture, source.ok_or(format!("`textures[{at}]` has no image"))?.value()))
        });
        let (texture, number) = found.map_err(|why| self.warn(&why)).ok()?;
        if !self.images.contains_key(&number) {
            let image = self.decode(&root.images[number]).map_err(|why| {
                self.warn(&format!("`images[{number}]`: {why}"));
            });
            self.images.insert(number, image.ok().map(Arc::new));
        }
        let sampler = texture.sampler.and_then(|sampler| root.samplers.get(sampler.value()));
        let sampler = sampler.cloned().unwrap_or_default();
        Some(Map {
            image: self.images[&number].clone()?,
            wrap: [sampler.wrap_s, sampler.wrap_t]
                .map(|way| valid(way).unwrap_or(WrappingMode::Repeat)),
            mag_filter: sampler.mag_filter.and_then(valid).unwrap_or(MagFilter::Linear),
            min_filter: sampler.min_filter.and_then(valid).unwrap_or(MinFilter::LinearMipmapLinear),
        })
    }

    fn decode(&mut self, image: &Image) -> Result<RgbaImage, String> {
        let too_much = "the textures are larger than the limit of 1 GiB";
        if self.bytes_left == 0 {
            return Err(too_much.to_owned());
        }
        let bytes = match (&image.uri, image.buffer_view) {
            (Some(uri), _) => read_uri(uri, self.loader)?,
            (None, Some(view)) => self.file.view(view)?.to_vec(),
            (None, None) => return Err("it has no data".to_owned()),
        };
        let image = match bytes.starts_with(b"\xabKTX 20") {
            true => transcode(&bytes)?,
            false => decode_picture(&bytes, MAX_SIDE, 4)?.into_rgba8(),
        };
        let left = self.bytes_left.checked_sub(image.len());
        self.bytes_left = left.unwrap_or(0);
        left.map(|_| image).ok_or_else(|| too_much.to_owned())
    }

    fn warn(&mut self, why: &str) {
        self.loader.warn(Diagnostic::warning(why).with_outcome("the model is shown without it"));
    }
}

fn transcode(ktx2: &[u8]) -> Result<RgbaImage, String> {
    let damaged = "it is not a whole KTX2 file of Basis Universal";
    let texture = Transcoder::new(ktx2).map_err(|_| damaged)?;
    let (width, height) = texture.base_dimensions();
    if width.max(height) > MAX_SIDE {
        return Err(format!("at {width}x{height} it is over {MAX_SIDE} pixels a side"));
    }
    check_room(8 * width as usize * height as usize)?;
    let pixels = texture.transcode(0, TargetFormat::Rgba32, DecodeFlags::NONE).ok();
    Ok(pixels
        .filter(|it| !it.is_empty())
        .and_then(|it| RgbaImage::from_raw(width, height, it))
        .ok_or(damaged)?)
}

pub(super) fn valid<T>(checked: Checked<T>) -> Option<T> {
    if let Valid(value) = checked { Some(value) } else { None }
}
