//! Presenting pictures on a window, through resizes and lost surfaces.

use std::sync::Arc;

use wgpu::CurrentSurfaceTexture as Acquired;

use super::host::Graphics;
use crate::Diagnostic;
use crate::render::Renderer;

/// A window's surface, and the renderer that draws on it.
pub(super) struct Screen {
    surface: wgpu::Surface<'static>,
    window: Arc<winit::window::Window>,
    renderer: Renderer,
    configuration: wgpu::SurfaceConfiguration,
    is_configured: bool,
}

impl Screen {
    pub fn open(
        graphics: &Graphics,
        window: Arc<winit::window::Window>,
    ) -> Result<Self, Diagnostic> {
        let surface = graphics.instance.create_surface(window.clone()).map_err(|fault| {
            Diagnostic::error(format!("the window cannot be drawn on: {fault}"))
        })?;
        let gpu = graphics.gpu_for(&surface)?;
        let formats = surface.get_capabilities(&gpu.adapter).formats;
        let format = formats.into_iter().find(|format| format.add_srgb_suffix().is_srgb());
        let (format, usual) = format
            .zip(surface.get_default_config(&gpu.adapter, 1, 1))
            .ok_or_else(|| Diagnostic::error("the GPU cannot show sRGB pictures in this window"))?;
        let configuration = wgpu::SurfaceConfiguration {
            format,
            view_formats: Vec::from_iter((!format.is_srgb()).then(|| format.add_srgb_suffix())),
            present_mode: wgpu::PresentMode::AutoVsync,
            ..usual
        };
        let renderer = Renderer::new(gpu, format.add_srgb_suffix())?;
        Ok(Self { surface, window, renderer, configuration, is_configured: false })
    }

    /// Shows what `draw` draws, unless the surface wants this frame skipped. After an error, open a
    /// new one.
    pub fn show(
        &mut self,
        size: [u32; 2],
        draw: impl FnOnce(&mut Renderer, &wgpu::TextureView, [u32; 2]) -> Result<(), Diagnostic>,
    ) -> Result<(), Diagnostic> {
        let limit = self.renderer.device().limits().max_texture_dimension_2d;
        let size = size.map(|side| side.min(limit));
        if !self.is_configured || size != [self.configuration.width, self.configuration.height] {
            [self.configuration.width, self.configuration.height] = size;
            self.surface.configure(self.renderer.device(), &self.configuration);
        }
        let acquired = self.surface.get_current_texture();
        self.is_configured = !matches!(acquired, Acquired::Suboptimal(_) | Acquired::Outdated);
        let picture = match acquired {
            Acquired::Success(picture) | Acquired::Suboptimal(picture) => picture,
            Acquired::Timeout | Acquired::Occluded | Acquired::Outdated => return Ok(()),
            Acquired::Lost | Acquired::Validation => {
                return Err(Diagnostic::error("the window's surface was lost"));
            }
        };
        let format = Some(self.configuration.format.add_srgb_suffix());
        let target = picture
            .texture
            .create_view(&wgpu::TextureViewDescriptor { format, ..Default::default() });
        draw(&mut self.renderer, &target, size)?;
        // Wayland now holds the next redraw back until presenting will not block. It does so until
        // a picture is presented, so nothing may fail between these two.
        self.window.pre_present_notify();
        self.renderer.queue().present(picture);
        Ok(())
    }
}
