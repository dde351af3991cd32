//! Draws a world's shapes and models, their shadows, and the sky behind them.

use wgpu::BindingResource::{Sampler, TextureView};
use wgpu::{BindingType, BufferUsages};

use super::Stats;
use super::batches::{Batch, Batcher};
use super::bindings::{self, SHADOW_MAPS, STORAGE, TEXTURE, UNIFORM, Upload};
use super::frame::Frame;
use super::gpu::Gpu;
use super::items::{Item, Items};
use super::lighting::{Globals, Lights};
use super::occlusion::Occlusion;
use super::pipelines::{Extras, Pipelines};
use super::shadows::{self, ShadowMaps};
use super::sight::Frustum;
use super::uploads::Uploads;
use crate::screen::Set;
use crate::visual::{Bounds, Environment};

pub(super) struct Meshes {
    uploads: Uploads,
    pipelines: Pipelines,
    shadow_maps: ShadowMaps,
    occlusion: Occlusion,
    extras: Extras,
    items: Items,
    globals: Upload,
    globals_group: wgpu::BindGroup,
    instances: Upload,
    poses: Upload,
    poses_layout: wgpu::BindGroupLayout,
    opaque: Vec<Batch>,
    blended: Vec<Batch>,
}

impl Meshes {
    pub fn new(gpu: &Gpu) -> Self {
        let (uploads, shadow_maps) = (Uploads::new(gpu), ShadowMaps::new(gpu));
        let occlusion = Occlusion::new(gpu);
        let comparer = BindingType::Sampler(wgpu::SamplerBindingType::Comparison);
        let globals_layout = bindings::layout(gpu, &[UNIFORM, SHADOW_MAPS, comparer, TEXTURE]);
        let poses_layout = bindings::layout(gpu, &[STORAGE]);
        let globals = Upload::new(gpu, BufferUsages::UNIFORM, size_of::<Globals>());
        let resources = [
            globals.binding(),
            TextureView(&shadow_maps.all),
            Sampler(&shadow_maps.sampler),
            TextureView(&occlusion.map),
        ];
        Self {
            globals_group: bindings::group(gpu, &globals_layout, resources),
            pipelines: Pipelines::new(
                gpu,
                [&globals_layout, &poses_layout, &uploads.layout],
                [&shadow_maps.layout, &poses_layout, &uploads.layout],
            ),
            extras: Extras::default(),
            items: Items::default(),
            instances: Upload::new(gpu, BufferUsages::VERTEX, 0),
            poses: Upload::new(gpu, BufferUsages::STORAGE, 0),
            opaque: Vec::new(),
            blended: Vec::new(),
            uploads,
            shadow_maps,
            occlusion,
            globals,
            poses_layout,
        }
    }

    /// Takes in what `set` has to draw, from whatever view.
    pub fn gather(&mut self, gpu: &Gpu, set: Set<'_>) {
        self.uploads.free_unused();
        self.items.gather(gpu, &mut self.uploads, set);
        self.poses.write(gpu, &self.items.poses);
    }

    /// Around all that was gathered.
    pub fn bounds(&self) -> Bounds {
        self.items.list.iter().map(|item| item.bounds).collect()
    }

    /// Culls, sorts and lights what was gathered, and draws its shadow maps.
    pub fn prepare(
        &mut self,
        gpu: &Gpu,
        encoder: &mut wgpu::CommandEncoder,
        set: Set<'_>,
        frame: &Frame,
        environment: &Environment,
    ) -> Stats {
        let (items, frustum) = (&self.items.list, Frustum::new(frame.world_to_clip));
        let seen = items.iter().filter(|item| frustum.may_see(item.bounds));
        let (blended, opaque): (Vec<&Item>, _) = seen.partition(|item| item.style.blended);
        let depth_map =
            (environment.occlusion > 0.0).then(|| Occlusion::depth_map(frame, opaque.clone()));
        let mut batcher = Batcher::default();
        self.opaque = batcher.opaque(&frame.view, opaque);
        self.blended = batcher.blended(&frame.view, blended);
        let instances = batcher.instances.len();
        let draw_calls = self.opaque.len() + self.blended.len();
        let mut stats = Stats { draw_calls, instances, culled: items.len() - instances };

        let mut lights = Lights::gather(set, frame, &frustum);
        let mut maps = if lights.sun.shadows && environment.shadow_distance > 0.0 {
            shadows::cascades(frame, lights.sun.toward, environment.shadow_distance, items)
        } else {
            Vec::new()
        };
        let spot_maps = shadows::spot_maps(frame.view.position, &mut lights.lamps, items);
        self.extras = Extras {
            wide_filter: (frame.is_shot || frame.focus().is_some()) && !maps.is_empty(),
            subject_lights: frame.view.lights.is_some(),
            spot_shadows: !spot_maps.is_empty(),
            occlusion: depth_map.is_some(),
        };
        maps.extend(spot_maps.into_iter().chain(depth_map));
        self.globals.write(gpu, &[Globals::new(set, frame, environment, &lights, &maps)]);
        let maps: Vec<_> = maps
            .into_iter()
            .map(|it| (it.layer, it.from_eye_to_shadow, batcher.shadows(&frame.view, it.casters)))
            .collect();
        self.instances.write(gpu, &batcher.instances);
        for (layer, matrix, batches) in maps {
            let mut pass = self.shadow_maps.begin(gpu, encoder, layer, matrix);
            self.draw_batches(gpu, &mut pass, &batches);
            stats.draw_calls += batches.len();
        }
        if self.extras.occlusion {
            self.occlusion.measure(gpu, encoder, frame, &self.shadow_maps.all);
        }
        stats
    }

    /// Draws what was prepared into the scene pass.
    pub fn draw(&mut self, gpu: &Gpu, pass: &mut wgpu::RenderPass<'_>) {
        let (opaque, blended) =
            (std::mem::take(&mut self.opaque), std::mem::take(&mut self.blended));
        pass.set_bind_group(0, &self.globals_group, &[]);
        self.draw_batches(gpu, pass, &opaque);
        // After what is opaque, so that only the sky that shows is shaded.
        pass.set_pipeline(&self.pipelines.sky);
        pass.draw(0..3, 0..1);
        self.draw_batches(gpu, pass, &blended);
    }

    fn draw_batches(&mut self, gpu: &Gpu, pass: &mut wgpu::RenderPass<'_>, batches: &[Batch]) {
        let poses = bindings::group(gpu, &self.poses_layout, [self.poses.binding()]);
        pass.set_bind_group(1, &poses, &[]);
        pass.set_vertex_buffer(1, self.instances.buffer().slice(..));
        for Batch { purpose, mesh, instances } in batches {
            pass.set_pipeline(self.pipelines.get(gpu, *purpose, self.extras));
            pass.set_bind_group(2, &mesh.group, &[]);
            pass.set_vertex_buffer(0, mesh.vertices.slice(..));
            pass.set_index_buffer(mesh.indices.slice(..), wgpu::IndexFormat::Uint32);
            pass.draw_indexed(0..mesh.index_count, 0, instances.clone());
        }
    }
}
