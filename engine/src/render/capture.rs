//! Copying a picture back from the GPU.

use std::fmt::Display;

use image::RgbaImage;
use wgpu::TextureFormat;

use super::gpu::Gpu;
use crate::Diagnostic;

/// Waits for what was drawn into `texture`, and copies it out.
pub(super) fn read_back(gpu: &Gpu, texture: &wgpu::Texture) -> Result<RgbaImage, Diagnostic> {
    let blue_first = match texture.format().remove_srgb_suffix() {
        TextureFormat::Rgba8Unorm => false,
        TextureFormat::Bgra8Unorm => true,
        other => return Err(failed(format_args!("its format is {other:?}"))),
    };
    let row = 4 * texture.width();
    let padded_row = row.next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
    let buffer = gpu.device.create_buffer(&wgpu::BufferDescriptor {
        label: Some("capture"),
        size: u64::from(padded_row) * u64::from(texture.height()),
        usage: wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::MAP_READ,
        mapped_at_creation: false,
    });
    let layout =
        wgpu::TexelCopyBufferLayout { bytes_per_row: Some(padded_row), ..Default::default() };
    let mut encoder = gpu.device.create_command_encoder(&Default::default());
    encoder.copy_texture_to_buffer(
        texture.as_image_copy(),
        wgpu::TexelCopyBufferInfo { buffer: &buffer, layout },
        texture.size(),
    );
    gpu.queue.submit([encoder.finish()]);
    gpu.check()?;
    // If mapping fails, so does `get_mapped_range`.
    buffer.map_async(wgpu::MapMode::Read, .., |_| ());
    gpu.device.poll(wgpu::PollType::wait_indefinitely()).map_err(failed)?;
    gpu.check()?;

    let bytes = buffer.get_mapped_range(..).map_err(failed)?;
    let mut picture = RgbaImage::new(texture.width(), texture.height());
    for (to, from) in picture.chunks_exact_mut(row as usize).zip(bytes.chunks(padded_row as usize))
    {
        to.copy_from_slice(&from[..to.len()]);
    }
    if blue_first {
        picture.pixels_mut().for_each(|pixel| pixel.0.swap(0, 2));
    }
    Ok(picture)
}

fn failed(why: impl Display) -> Diagnostic {
    Diagnostic::error(format!("the picture cannot be read back from the GPU: {why}"))
}
