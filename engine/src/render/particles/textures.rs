//! Decoding and uploading the pictures of particles and sprites.

use std::sync::{Arc, Weak};

use glam::Vec4;
use image::imageops::{FilterType, resize};
use image::{Rgba, Rgba32FImage};
use rustc_hash::FxHashMap;
use wgpu::BindingResource::{Sampler, TextureView};
use wgpu::util::{DeviceExt, TextureDataOrder};

use crate::assets::{Handle, Place, decode_picture};
use crate::properties::Color;
use crate::render::bindings::{self, SAMPLER, TEXTURE};
use crate::render::gpu::Gpu;
use crate::visual::Texture;
use crate::{Diagnostic, World};

/// The particles' textures on the GPU, with their mipmaps.
pub(super) struct Textures {
    pub layout: wgpu::BindGroupLayout,
    /// Bound for an emitter that has none.
    pub blank: wgpu::BindGroup,
    /// With the asset that each was made from, since a path may come to mean another.
    known: FxHashMap<Handle<Texture>, (Weak<Texture>, Option<wgpu::BindGroup>)>,
}

impl Textures {
    pub fn new(gpu: &Gpu) -> Self {
        let layout = bindings::layout(gpu, &[TEXTURE, SAMPLER]);
        let blank = upload(gpu, &layout, Rgba32FImage::new(1, 1));
        Self { layout, blank, known: FxHashMap::default() }
    }

    /// `None` if it did not load or cannot be decoded.
    pub fn get(
        &mut self,
        gpu: &Gpu,
        world: &World,
        handle: &Handle<Texture>,
        warnings: &mut Vec<Diagnostic>,
    ) -> Option<wgpu::BindGroup> {
        let asset = world.assets().get(handle)?;
        let source = Arc::downgrade(&asset);
        if let Some((_, group)) = self.known.get(handle).filter(|(known, _)| known.ptr_eq(&source))
        {
            return group.clone();
        }
        let group = match decode(gpu, &asset) {
            Ok(picture) => Some(upload(gpu, &self.layout, picture)),
            Err(why) => {
                let fault = Diagnostic::warning(format!("the texture cannot be used: {why}"));
                let fault = fault.with_outcome("what uses it is drawn plain");
                warnings.push(fault.at(Place::file(handle.path())));
                None
            }
        };
        self.known.retain(|_, (known, _)| known.strong_count() > 0);
        self.known.insert(handle.clone(), (source, group.clone()));
        group
    }
}

/// In linear light that is multiplied by its alpha, so that clear pixels tint nothing when filtered.
fn decode(gpu: &Gpu, texture: &Texture) -> Result<Rgba32FImage, String> {
    const WIDEST: u32 = 4096;
    /// The picture in floats, and the copies made while it is halved.
    const BYTES_A_PIXEL: usize = 32;
    let limit = WIDEST.min(gpu.device.limits().max_texture_dimension_2d);
    let mut picture = decode_picture(texture.bytes(), limit, BYTES_A_PIXEL)?.into_rgba32f();
    for Rgba(pixel) in picture.pixels_mut() {
        let light = Color::from_srgba(Vec4::from(*pixel)).linear();
        *pixel = (light * light.w).with_w(light.w).into();
    }
    Ok(picture)
}

fn to_srgb(linear: f32) -> f32 {
    if linear <= 0.003_130_8 { linear * 12.92 } else { linear.powf(1.0 / 2.4) * 1.055 - 0.055 }
}

fn upload(gpu: &Gpu, layout: &wgpu::BindGroupLayout, picture: Rgba32FImage) -> wgpu::BindGroup {
    let (width, height) = picture.dimensions();
    let levels = std::iter::successors(Some(picture), |level| {
        let (width, height) = (level.width() / 2, level.height() / 2);
        (width + height > 0)
            .then(|| resize(level, width.max(1), height.max(1), FilterType::Triangle))
    });
    let mut bytes = Vec::new();
    for level in levels {
        bytes.extend(level.pixels().flat_map(|&Rgba([red, green, blue, alpha])| {
            let stored = Vec4::new(to_srgb(red), to_srgb(green), to_srgb(blue), alpha);
            (stored * 255.0).round().to_array().map(|channel| channel as u8)
        }));
    }
    let mut wanted = bindings::texture([width, height], wgpu::TextureFormat::Rgba8UnormSrgb);
    wanted.mip_level_count = width.max(height).ilog2() + 1;
    let view = (gpu.device)
        .create_texture_with_data(&gpu.queue, &wanted, TextureDataOrder::LayerMajor, &bytes)
        .create_view(&Default::default());
    let mipmap_filter = wgpu::MipmapFilterMode::Linear;
    let sampler = wgpu::SamplerDescriptor { mipmap_filter, ..bindings::bilinear() };
    bindings::group(
        gpu,
        layout,
        [TextureView(&view), Sampler(&gpu.device.create_sampler(&sampler))],
    )
}
