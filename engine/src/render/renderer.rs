//! The renderer's public face, and the order of its passes.

use image::RgbaImage;

use super::capture::read_back;
use super::film::Film;
use super::focus::{FocusPass, Lens};
use super::frame::Frame;
use super::gpu::Gpu;
use super::meshes::Meshes;
use super::overlay::OverlayPass;
use super::particles::ParticlePass;
use super::sight::overview;
use super::targets::Targets;
use super::transition::{TransitionPass, bar_height};
use crate::scene::View;
use crate::screen::{Backdrop, OldSet, Set, Transition};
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
    /// These two are made when they are first needed.
    focus: Option<FocusPass>,
    transitions: Option<TransitionPass>,
    overlay: OverlayPass,
    stats: Stats,
}

impl Renderer {
    /// A renderer with no window, whose targets are `Rgba8UnormSrgb`. Fails if there is no GPU.
    #[cfg(not(target_family = "wasm"))]
    pub fn offscreen() -> Result<Self, Diagnostic> {
        let instance =
            wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
        Self::new(
            pollster::block_on(Gpu::open(&instance, None))?,
            wgpu::TextureFormat::Rgba8UnormSrgb,
        )
    }

    /// A renderer for targets of `format`, which should be an sRGB one.
    pub(crate) fn new(gpu: Gpu, format: wgpu::TextureFormat) -> Result<Self, Diagnostic> {
        let renderer = Self {
            targets: Targets::new(&gpu, [1, 1]),
            meshes: Meshes::new(&gpu),
            particles: ParticlePass::default(),
            film: Film::new(&gpu, format),
            focus: None,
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
        let set = Set::present(world);
        self.gather(set, size)?;
        let mut environment = world.environment();
        let view = world.view().unwrap_or_else(|| {
            // Shadows reach all of it, however large it is.
            environment.shadow_distance *= 1e6;
            overview(world, self.meshes.bounds(), size)
        });
        let screen = world.screen();
        let frame = Frame { is_shot: screen.shot.is_some(), ..Frame::new(view, size) };
        match screen.transition.filter(|transition| transition.progress < 1.0) {
            Some(transition) => {
                self.draw_transition(world, &frame, &environment, transition, target)
            }
            None => self.draw_scene(set, &frame, &environment, target),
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
        let set = Set::present(world);
        self.gather(set, size)?;
        self.draw_scene(set, &Frame::new(view, size), &world.environment(), target);
        self.gpu.check()
    }

    /// As [`draw`](Self::draw), into a new sRGB picture. It waits for the GPU.
    pub fn capture(&mut self, world: &World, size: [u32; 2]) -> Result<RgbaImage, Diagnostic> {
        self.gpu.check_size(size)?;
        let target = self.gpu.target(size, self.format, 1, wgpu::TextureUsages::COPY_SRC);
        self.draw(world, &target, size)?;
        read_back(&self.gpu, target.texture())
    }

    fn gather(&mut self, set: Set<'_>, size: [u32; 2]) -> Result<(), Diagnostic> {
        self.gpu.check_size(size)?;
        if self.targets.size != size {
            self.targets = Targets::new(&self.gpu, size);
        }
        self.meshes.gather(&self.gpu, set);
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
        self.draw_scene(Set::present(world), frame, environment, &pictures.after);
        if let Backdrop::View(view) = transition.from {
            let (set, after) = (Set::old(world), self.stats);
            let is_shot = world.resource::<OldSet>().is_some_and(|old| old.was_shot);
            let frame = Frame { is_shot, ..Frame::new(view, frame.size) };
            if set.differs() {
                self.meshes.gather(&self.gpu, set);
            }
            if transition.progress <= 0.0 {
                return self.draw_scene(set, &frame, &set.environment(), target);
            }
            self.draw_scene(set, &frame, &set.environment(), &pictures.before);
            self.stats.draw_calls += after.draw_calls;
            self.stats.instances += after.instances;
            self.stats.culled += after.culled;
        }
        let (gpu, pass) = self.transition_pass();
        pass.mix(gpu, transition, &pictures, target);
    }

    fn draw_scene(
        &mut self,
        set: Set<'_>,
        frame: &Frame,
        environment: &Environment,
        target: &wgpu::TextureView,
    ) {
        let gpu = &self.gpu;
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        self.stats = self.meshes.prepare(gpu, &mut encoder, set, frame, environment);
        self.particles.prepare(gpu, set, frame, environment);

        let lens = Lens::of(frame);
        let mut pass = self.targets.begin(&mut encoder, lens.is_some());
        self.meshes.draw(gpu, &mut pass);
        self.particles.draw(gpu, &mut pass);
        drop(pass);

        if let Some(lens) = lens {
            let focus = self.focus.get_or_insert_with(|| FocusPass::new(gpu));
            focus.blur(gpu, &mut encoder, lens, &self.targets);
        }
        self.film.develop(gpu, &mut encoder, environment, &self.targets, target);
        gpu.queue.submit([encoder.finish()]);
    }
}
