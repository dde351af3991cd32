//! Drawing egui's frame, and the viewport's picture, with wgpu.

use std::collections::HashMap;

use cueline_engine::Diagnostic;
use cueline_engine::render::Renderer;
use egui::epaint::ImageDelta;
use egui::{ClippedPrimitive, Context, TextureId, TextureOptions, TexturesDelta};
use egui_wgpu::{RendererOptions, ScreenDescriptor, wgpu};

use crate::{Editor, Picture};

#[derive(Default)]
pub struct Canvas {
    meshes: Vec<ClippedPrimitive>,
    pixels_per_point: f32,
    /// Kept from frames that were not drawn.
    textures: TexturesDelta,
    gpu: Option<Gpu>,
}

struct Gpu {
    device: wgpu::Device,
    /// The window's, which is the one that the renderer draws in.
    format: wgpu::TextureFormat,
    painter: egui_wgpu::Renderer,
    picture: Option<(Picture, wgpu::Texture, TextureId)>,
    thumbnails: HashMap<TextureId, wgpu::Texture>,
}

impl Canvas {
    pub fn take(
        &mut self,
        meshes: Vec<ClippedPrimitive>,
        textures: TexturesDelta,
        pixels_per_point: f32,
    ) {
        (self.meshes, self.pixels_per_point) = (meshes, pixels_per_point);
        self.textures.append(textures);
    }

    pub fn draw(
        &mut self,
        renderer: &mut Renderer,
        ctx: &Context,
        editor: Option<&mut Editor>,
        target: &wgpu::TextureView,
        size: [u32; 2],
    ) -> Result<(), Diagnostic> {
        let (device, queue) = (renderer.device().clone(), renderer.queue().clone());
        let was_lost = self.gpu.take_if(|gpu| gpu.device != device).is_some();
        let gpu = self.gpu.get_or_insert_with(|| {
            let format = target.texture().format().add_srgb_suffix();
            let painter = egui_wgpu::Renderer::new(&device, format, RendererOptions::default());
            Gpu {
                device: device.clone(),
                format,
                painter,
                picture: None,
                thumbnails: HashMap::new(),
            }
        });
        if was_lost {
            self.textures.set.clear();
            let glyphs = ImageDelta::full(ctx.fonts(|fonts| fonts.image()), TextureOptions::LINEAR);
            gpu.painter.update_texture(&device, &queue, TextureId::default(), &glyphs);
        }
        for (id, changes) in self.textures.set.drain() {
            changes.iter().for_each(|it| gpu.painter.update_texture(&device, &queue, id, it));
        }
        if let Some(editor) = editor {
            gpu.draw_thumbnail(renderer, editor)?;
            gpu.draw_picture(renderer, editor)?;
        }
        let screen =
            ScreenDescriptor { size_in_pixels: size, pixels_per_point: self.pixels_per_point };
        let mut encoder = device.create_command_encoder(&Default::default());
        let uploads =
            gpu.painter.update_buffers(&device, &queue, &mut encoder, &self.meshes, &screen);
        let attachment = wgpu::RenderPassColorAttachment {
            view: target,
            depth_slice: None,
            resolve_target: None,
            ops: wgpu::Operations {
                load: wgpu::LoadOp::Clear(wgpu::Color::BLACK),
                store: wgpu::StoreOp::Store,
            },
        };
        let pass = wgpu::RenderPassDescriptor {
            color_attachments: &[Some(attachment)],
            ..Default::default()
        };
        gpu.painter.render(
            &mut encoder.begin_render_pass(&pass).forget_lifetime(),
            &self.meshes,
            &screen,
        );
        queue.submit(uploads.into_iter().chain([encoder.finish()]));
        self.textures.free.drain().for_each(|id| gpu.painter.free_texture(&id));
        Ok(())
    }
}

impl Drop for Canvas {
    fn drop(&mut self) {
        // egui takes changes that are dropped for a mistake.
        self.textures.clear();
    }
}

impl Gpu {
    fn draw_thumbnail(
        &mut self,
        renderer: &mut Renderer,
        editor: &mut Editor,
    ) -> Result<(), Diagnostic> {
        editor.draw_thumbnail(|world, size, old| {
            let known = old.and_then(|id| Some((self.thumbnails.get(&id)?.clone(), id)));
            let (texture, id) = known.unwrap_or_else(|| self.new_texture(size, None));
            let target = texture.create_view(&Default::default());
            self.thumbnails.insert(id, texture);
            renderer.draw_view(world, world.view().unwrap_or_default(), &target, size).map(|()| id)
        })
    }

    fn draw_picture(
        &mut self,
        renderer: &mut Renderer,
        editor: &mut Editor,
    ) -> Result<(), Diagnostic> {
        let Some(picture) = editor.picture() else { return Ok(()) };
        let last = self.picture.take();
        let is_drawn = last.as_ref().is_some_and(|it| it.0 == picture);
        let (texture, id) = match last {
            Some((last, texture, id)) if last.size() == picture.size() => (texture, id),
            last => self.new_texture(picture.size(), last.map(|it| it.2)),
        };
        let target = texture.create_view(&Default::default());
        self.picture = Some((picture, texture, id));
        editor.set_picture_texture(id);
        let world = editor.workbench().world();
        match picture.view() {
            _ if is_drawn => Ok(()),
            Some(view) => renderer.draw_view(world, view, &target, picture.size()),
            None => renderer.draw(world, &target, picture.size()),
        }
    }

    fn new_texture(
        &mut self,
        [width, height]: [u32; 2],
        id: Option<TextureId>,
    ) -> (wgpu::Texture, TextureId) {
        // egui wants the bytes as they are, and the renderer wants them encoded as it writes.
        let raw = self.format.remove_srgb_suffix();
        let texture = self.device.create_texture(&wgpu::TextureDescriptor {
            label: Some("viewport"),
            size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format: self.format,
            usage: wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::TEXTURE_BINDING,
            view_formats: &[raw],
        });
        let view = texture
            .create_view(&wgpu::TextureViewDescriptor { format: Some(raw), ..Default::default() });
        let (device, filter) = (&self.device, wgpu::FilterMode::Linear);
        let Some(id) = id else {
            return (texture, self.painter.register_native_texture(device, &view, filter));
        };
        self.painter.update_egui_texture_from_wgpu_texture(device, &view, filter, id);
        (texture, id)
    }
}
