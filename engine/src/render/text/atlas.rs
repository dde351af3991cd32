//! Keeps drawn glyphs on the GPU.

use cosmic_text::{CacheKey, SwashCache, SwashContent};
use glam::{IVec2, UVec2};
use image::{Rgba, RgbaImage};
use rustc_hash::FxHashMap;

use super::FontLibrary;
use crate::render::{Gpu, bindings};

/// Where a glyph's picture lies in the atlas.
#[derive(Clone, Copy)]
pub(crate) struct Sprite {
    pub corner: UVec2,
    pub size: UVec2,
    /// From the pen to the picture's top left.
    pub bearing: IVec2,
    /// Whether it has colours of its own, as an emoji does.
    pub is_colored: bool,
}

/// One texture of glyphs, packed in rows.
pub(crate) struct Atlas {
    pub texture: wgpu::Texture,
    /// By font set, glyph, and outline in quarters of a pixel. `None` for a blank one.
    sprites: FxHashMap<(usize, CacheKey, u32), Option<Sprite>>,
    cursor: UVec2,
    row_height: u32,
    /// Whether a glyph has found no room.
    pub has_overflowed: bool,
    rasterizer: SwashCache,
}

impl Atlas {
    /// An empty one, `side` texels wide and high.
    pub fn new(gpu: &Gpu, side: u32) -> Self {
        let mut wanted = bindings::texture([side; 2], wgpu::TextureFormat::Rgba8UnormSrgb);
        wanted.usage |= wgpu::TextureUsages::COPY_DST;
        Self {
            texture: gpu.device.create_texture(&wanted),
            sprites: FxHashMap::default(),
            cursor: UVec2::ZERO,
            row_height: 0,
            has_overflowed: false,
            rasterizer: SwashCache::new(),
        }
    }

    /// The picture of a glyph, grown by `outline` pixels all round. `None` if it is blank, or if
    /// there is no room.
    pub fn sprite(
        &mut self,
        gpu: &Gpu,
        library: &mut FontLibrary,
        (font_set, glyph): (usize, CacheKey),
        outline: f32,
    ) -> Option<Sprite> {
        let key = (font_set, glyph, (outline * 4.0).round() as u32);
        if let Some(&sprite) = self.sprites.get(&key) {
            return sprite;
        }
        let drawn = self.rasterizer.get_image_uncached(library.set(font_set), glyph);
        let sprite = drawn.filter(|drawn| !drawn.data.is_empty()).and_then(|drawn| {
            let is_colored = drawn.content != SwashContent::Mask;
            let texels = match is_colored {
                true => drawn.data,
                false => drawn.data.iter().flat_map(|&alpha| [255, 255, 255, alpha]).collect(),
            };
            let place = drawn.placement;
            let mut picture = RgbaImage::from_raw(place.width, place.height, texels)?;
            if key.2 > 0 {
                picture = dilate(&picture, key.2 as f32 / 4.0);
            }
            let margin = (picture.width() - place.width) as i32 / 2;
            Some(Sprite {
                corner: self.upload(gpu, &picture)?,
                size: picture.dimensions().into(),
                bearing: IVec2::new(place.left, -place.top) - margin,
                is_colored,
            })
        });
        *self.sprites.entry(key).or_insert(sprite)
    }

    fn upload(&mut self, gpu: &Gpu, picture: &RgbaImage) -> Option<UVec2> {
        let ((width, height), side) = (picture.dimensions(), self.texture.width());
        if self.cursor.x + width > side {
            self.cursor = UVec2::new(0, self.cursor.y + std::mem::take(&mut self.row_height));
        }
        if width > side || self.cursor.y + height > side {
            self.has_overflowed = true;
            return None;
        }
        let corner = self.cursor;
        self.cursor.x += width;
        self.row_height = self.row_height.max(height);
        gpu.queue.write_texture(
            wgpu::TexelCopyTextureInfo {
                origin: wgpu::Origin3d { x: corner.x, y: corner.y, z: 0 },
                ..self.texture.as_image_copy()
            },
            picture,
            wgpu::TexelCopyBufferLayout { bytes_per_row: Some(4 * width), ..Default::default() },
            wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
        );
        Some(corner)
    }
}

/// What a soft round brush of `radius` covers when it is dabbed on every pixel of `picture`.
fn dilate(picture: &RgbaImage, radius: f32) -> RgbaImage {
    let margin = radius.ceil() as u32;
    let brush: Vec<_> = (0..=2 * margin)
        .flat_map(|y| (0..=2 * margin).map(move |x| UVec2::new(x, y)))
        .map(|at| (at, (radius + 1.0 - (at.as_vec2() - margin as f32).length()).min(1.0)))
        .filter(|&(_, strength)| strength > 0.0)
        .collect();
    let dot = [(UVec2::splat(margin), 1.0)];
    let (width, height) = (picture.width() + 2 * margin, picture.height() + 2 * margin);
    let mut grown = RgbaImage::from_pixel(width, height, Rgba([255, 255, 255, 0]));
    for (x, y, pixel) in picture.enumerate_pixels().filter(|(.., pixel)| pixel[3] > 0) {
        // Deep inside a stroke, the dabs of the rim cover all but the pixel itself.
        let is_inside = [(x.wrapping_sub(1), y), (x + 1, y), (x, y.wrapping_sub(1)), (x, y + 1)]
            .iter()
            .all(|&(x, y)| picture.get_pixel_checked(x, y).is_some_and(|it| it[3] == 255));
        for (at, strength) in if is_inside { &dot[..] } else { &brush } {
            let alpha = &mut grown.get_pixel_mut(x + at.x, y + at.y)[3];
            *alpha = (*alpha).max((f32::from(pixel[3]) * strength) as u8);
        }
    }
    grown
}
