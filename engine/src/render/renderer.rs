//! The renderer's public face, and the order of its passes.

use image::RgbaImage;

use super::capture::read_back;
use super::film::Film;
use super::frame::Frame;
use super::gpu::Gpu;
use super::meshes::Meshes;
use super::overlay::OverlayPass;
use super::particles::ParticlePass;
use super::sight::overview;
use super::targets::Targets;
use super::transition::{TransitionPass, bar_height};
use crate::scene::View;
use crate::screen::{Backdrop, Transition};
use crate::visual::Environment;
use crate::{Diagnostic, World};

/// The cost of the latest picture, in meshes: a shape is one, and a model one or more.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Stats {
    /// Draw calls for meshes, those for the shadow map included.
    pub draw_calls: usize,
    /// Meshes drawn in view.
    pub instances: usize,
    /// Meshes left out because they are out of view.
    pub culled: usize,
}

/// Draws worlds. It keeps their meshes and textures on the GPU from one picture to the next.
pub struct Renderer {
    gpu: Gpu,
    format: wgpu::TextureFormat,
    targets: Targets,
    meshes: Meshes,
    particles: ParticlePass,
    film: Film,
    /// Made when it is first needed.
    transitions: Option<TransitionPass>,
    overlay: OverlayPass,
    stats: Stats,
}

impl Renderer {
    /// A renderer with no window, whose targets are `Rgba8UnormSrgb`. Fails if there is no GPU.
    pub fn offscreen() -> Result<Self, Diagnostic> {
        let instance =
            wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
        Self::new(&Gpu::adapter(&instance, None)?, wgpu::TextureFormat::Rgba8UnormSrgb)
    }

    /// A renderer for targets of `format`, which should be an sRGB one.
    pub(crate) fn new(
        adapter: &wgpu::Adapter,
        format: wgpu::TextureFormat,
    ) -> Result<Self, Diagnostic> {
        let gpu = Gpu::open(adapter)?;
        let renderer = Self {
            targets: Targets::new(&gpu, [1, 1]),
            meshes: Meshes::new(&gpu),
            particles: ParticlePass::default(),
            film: Film::new(&gpu, format),
            transitions: None,
            overlay: OverlayPass::new(&gpu, format),
            stats: Stats::default(),
            format,
            gpu,
        };
        renderer.gpu.check().map(|()| renderer)
    }

    /// The device, on which to make targets.
    pub fn device(&self) -> &wgpu::Device {
        &self.gpu.device
    }

    /// The queue to which pictures are submitted.
    pub fn queue(&self) -> &wgpu::Queue {
        &self.gpu.queue
    }

    /// The cost of the latest picture.
    pub fn stats(&self) -> Stats {
        self.stats
    }

    /// Takes the warnings that drawing has met, such as of a character that no font has.
    pub fn take_warnings(&mut self) -> Vec<Diagnostic> {
        let mut warnings = self.overlay.take_warnings();
        warnings.append(&mut self.particles.warnings);
        warnings
    }

    /// Draws what the player sees into `target`, which is `size` pixels wide and high.
    pub fn draw(
        &mut self,
        world: &World,
        target: &wgpu::TextureView,
        size: [u32; 2],
    ) -> Result<(), Diagnostic> {
        self.gather(world, size)?;
        let mut environment = world.environment();
        let view = world.view().unwrap_or_else(|| {
            // Shadows reach all of it, however large it is.
            environment.shadow_distance *= 1e6;
            overview(world, self.meshes.bounds(), size)
        });
        let frame = Frame::new(view, size);
        let screen = world.screen();
        match screen.transition.filter(|transition| transition.progress < 1.0) {
            Some(transition) => {
                self.draw_transition(world, &frame, &environment, transition, target)
            }
            None => self.draw_scene(world, &frame, &environment, target),
        }
        if let Some(bar) = screen.letterbox.and_then(|letterbox| bar_height(letterbox, size)) {
            let (gpu, pass) = self.transition_pass();
            pass.draw_bars(gpu, bar, target, size);
        }
        self.overlay.draw(&self.gpu, world, &frame, target);
        self.gpu.check()
    }

    /// Draws the scene alone, with no overlay, as it looks from `view`.
    pub fn draw_view(
        &mut self,
        world: &World,
        view: View,
        target: &wgpu::TextureView,
        size: [u32; 2],
    ) -> Result<(), Diagnostic> {
        self.gather(world, size)?;
        self.draw_scene(world, &Frame::new(view, size), &world.environment(), target);
        self.gpu.check()
    }

    /// As [`draw`](Self::draw), into a new sRGB picture. It waits for the GPU.
    pub fn capture(&mut self, world: &World, size: [u32; 2]) -> Result<RgbaImage, Diagnostic> {
        self.gpu.check_size(size)?;
        let target = self.gpu.target(size, self.format, 1, wgpu::TextureUsages::COPY_SRC);
        self.draw(world, &target, size)?;
        read_back(&self.gpu, target.texture())
    }

    fn gather(&mut self, world: &World, size: [u32; 2]) -> Result<(), Diagnostic> {
        self.gpu.check_size(size)?;
        if self.targets.size != size {
            self.targets = Targets::new(&self.gpu, size);
        }
        self.meshes.gather(&self.gpu, world);
        Ok(())
    }

    fn transition_pass(&mut self) -> (&Gpu, &mut TransitionPass) {
        let make = || TransitionPass::new(&self.gpu, self.format);
        (&self.gpu, self.transitions.get_or_insert_with(make))
    }

    fn draw_transition(
        &mut self,
        world: &World,
        frame: &Frame,
        environment: &Environment,
        transition: Transition,
        target: &wgpu::TextureView,
    ) {
        let (gpu, pass) = self.transition_pass();
        let pictures = pass.pictures(gpu, frame.size);
        let mut before = Stats::default();
        if let Backdrop::View(view) = transition.from {
            let frame = Frame::new(view, frame.size);
            if transition.progress <= 0.0 {
                return self.draw_scene(world, &frame, &world.environment(), target);
            }
            self.draw_scene(world, &frame, &world.environment(), &pictures.before);
            before = self.stats;
        }
        self.draw_scene(world, frame, environment, &pictures.after);
        self.stats.draw_calls += before.draw_calls;
        self.stats.instances += before.instances;
        self.stats.culled += before.culled;
        let (gpu, pass) = self.transition_pass();
        pass.mix(gpu, transition, &pictures, target);
    }

    fn draw_scene(
        &mut self,
        world: &World,
        frame: &Frame,
        environment: &Environment,
        target: &wgpu::TextureView,
    ) {
        let gpu = &self.gpu;
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        self.stats = self.meshes.prepare(gpu, &mut encoder, world, frame, environment);
        self.particles.prepare(gpu, world, frame, environment);

        let mut pass = self.targets.begin(&mut encoder);
        self.meshes.draw(gpu, &mut pass);
        self.particles.draw(gpu, &mut pass);
        drop(pass);

        self.film.develop(gpu, &mut encoder, environment, &self.targets, target);
        gpu.queue.submit([encoder.finish()]);
    }
}
