//! Gathers what a world has to draw.

use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use glam::{Affine3A, Mat4, Vec3, Vec4};
use gltf::material::AlphaMode;

use super::gpu::Gpu;
use super::uploads::{GpuMesh, Uploads};
use crate::animation::Skeleton;
use crate::screen::Set;
use crate::visual::mesh::{Mesh, Part};
use crate::visual::{Bounds, Material};

/// What the shaders know of one item.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Instance {
    to_world: [Vec4; 3],
    color: Vec4,
    /// The part of its own light that the emissive map multiplies.
    emissive: Vec3,
    alpha_cutoff: f32,
    /// The rest of its own light.
    glow: Vec3,
    opacity: f32,
    metallic: f32,
    roughness: f32,
    normal_scale: f32,
    softness: f32,
    first_joint_row: u32,
    first_morph: u32,
    morph_count: u32,
    flags: u32,
    specular: Vec3,
    occlusion: f32,
}

impl Instance {
    const SKINNED: u32 = 1;
    const FLAT: u32 = 2;
    const UNLIT: u32 = 4;
    const ADDITIVE: u32 = 8;
    const USES_ALPHA: u32 = 16;
    const EIGHT_JOINTS: u32 = 32;
    const GLOSSY: u32 = 64;

    /// With the origin moved to `eye`, as the shaders take it.
    pub fn seen_from(mut self, eye: Vec3) -> Self {
        self.to_world.iter_mut().zip(eye.to_array()).for_each(|(row, eye)| row.w -= eye);
        self
    }
}

/// What a mesh needs of its pipeline in the scene pass.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Style {
    pub blended: bool,
    /// Whether its depth is drawn first, so that a fading character does not show its insides.
    pub nearest_only: bool,
    pub masked: bool,
    pub base_map: bool,
    pub other_maps: bool,
    pub double_sided: bool,
    pub mirrored: bool,
}

/// One mesh of one entity.
pub(super) struct Item {
    pub mesh: Arc<GpuMesh>,
    pub style: Style,
    pub casts_shadow: bool,
    /// In the world, as posed.
    pub bounds: Bounds,
    pub instance: Instance,
}

#[derive(Default)]
pub(super) struct Items {
    pub list: Vec<Item>,
    /// The joint matrices and morph weights that instances point into.
    pub poses: Vec<Vec4>,
}

impl Items {
    pub fn gather(&mut self, gpu: &Gpu, uploads: &mut Uploads, set: Set<'_>) {
        self.list.clear();
        self.poses.clear();
        let shown = |entity| {
            let material = set.material(entity);
            let seen = material.opacity * material.color.srgba().w > 0.0 && set.is_enabled(entity);
            seen.then(|| (set.world_transform(entity), material))
        };
        set.each(
            |look| look.shape.as_ref(),
            |entity, shape| {
                let Some((to_world, material)) = shown(entity) else { return };
                let mesh = uploads.shape(shape);
                // A plane may be given no height, and a flattened matrix would lose its normals.
                let to_world = to_world * Affine3A::from_scale(shape.size.max(Vec3::splat(1e-5)));
                let mut item = Item::new(uploads.mesh(gpu, &mesh), &mesh, &material, to_world);
                item.bounds = mesh.bounds.transformed(&to_world);
                item.instance.flags |= flag(Instance::FLAT, shape.flat);
                self.list.push(item);
            },
        );
        set.each_model(|entity, skeleton| {
            let Some((to_world, material)) = shown(entity) else { return };
            let hidden = set.hidden_nodes(entity);
            for part in skeleton.model().parts.iter() {
                let mesh = uploads.mesh(gpu, &part.mesh);
                self.add_part(mesh, part, skeleton, &hidden, &material, to_world);
            }
        });
        self.list.retain(|item| item.bounds.is_real());
    }

    fn add_part(
        &mut self,
        mesh: Arc<GpuMesh>,
        part: &Part,
        skeleton: &Skeleton,
        hidden: &[usize],
        material: &Material,
        model_to_world: Affine3A,
    ) {
        let skinned = !part.joints.is_empty();
        let is_hidden = |node| hidden.binary_search(&node).is_ok();
        if !skinned && is_hidden(part.node) {
            return;
        }
        // In glTF, a skinned mesh goes where its joints are, whatever its own node does.
        let to_world = if skinned {
            model_to_world
        } else {
            model_to_world * skeleton.node_matrix(part.node) * part.offset
        };
        let mut item = Item::new(mesh, &part.mesh, material, to_world);
        if let Some((color, emissive)) =
            part.mesh.surface.material.and_then(|it| skeleton.material_colors(it))
        {
            item.instance.color = color * material.color.linear().with_w(1.0);
            item.instance.emissive = emissive * material.emissive_strength;
        }

        let solid = part.mesh.surface.alpha != AlphaMode::Blend && !material.additive;
        item.style.nearest_only = skinned && solid && item.style.blended;

        item.instance.first_morph = self.poses.len() as u32;
        let mut reach = Bounds::point(Vec3::ZERO);
        let morphs = part.mesh.morphs.iter().zip(skeleton.morph_weights(part.node)).enumerate();
        for (index, (morph, &weight)) in morphs.filter(|(_, (_, weight))| **weight != 0.0) {
            self.poses.push(Vec4::new((index * morph.offsets.len()) as f32, weight, 0.0, 0.0));
            item.instance.morph_count += 1;
            reach = reach.plus(morph.reach, weight);
        }

        item.instance.first_joint_row = self.poses.len() as u32;
        item.instance.flags |= flag(Instance::SKINNED, skinned);
        // A skinned vertex is a mix of where its joints would each put it, so it is among them.
        let joints = part.joints.iter().map(|joint| {
            // Triangles that shrink to a point are not drawn.
            if is_hidden(joint.owner) {
                self.poses.extend([Vec4::ZERO; 3]);
                return Bounds::EMPTY;
            }
            let matrix = skeleton.node_matrix(joint.node) * joint.inverse_bind;
            self.poses.extend(rows(matrix));
            joint.bounds.plus(reach, 1.0).transformed(&matrix)
        });
        let bounds = if skinned { joints.collect() } else { part.mesh.bounds.plus(reach, 1.0) };
        item.bounds = bounds.transformed(&to_world);
        self.list.push(item);
    }
}

impl Item {
    fn new(uploaded: Arc<GpuMesh>, mesh: &Mesh, material: &Material, to_world: Affine3A) -> Self {
        let surface = &mesh.surface;
        let tint = material.color.linear();
        let opacity = (material.opacity * tint.w).min(1.0);
        let uses_alpha = surface.alpha == AlphaMode::Blend;
        let style = Style {
            blended: uses_alpha || opacity < 1.0 || material.additive || material.softness > 0.0,
            nearest_only: false,
            masked: surface.alpha == AlphaMode::Mask,
            base_map: surface.maps[0].is_some(),
            other_maps: surface.has_other_maps(),
            // A beam still shines when the camera is inside it.
            double_sided: surface.double_sided || material.additive,
            mirrored: to_world.matrix3.determinant() < 0.0,
        };
        let instance = Instance {
            to_world: rows(to_world),
            color: surface.color * tint.with_w(1.0),
            emissive: surface.emissive * material.emissive_strength,
            alpha_cutoff: if style.masked { surface.alpha_cutoff } else { f32::MIN },
            glow: material.emissive.linear().truncate() * material.emissive_strength,
            opacity,
            metallic: material.metallic.unwrap_or(surface.metallic),
            roughness: material.roughness.unwrap_or(surface.roughness),
            normal_scale: surface.normal_scale,
            softness: material.softness,
            flags: flag(Instance::UNLIT, surface.unlit || material.unlit)
                | flag(Instance::ADDITIVE, material.additive)
                | flag(Instance::USES_ALPHA, uses_alpha)
                | flag(Instance::EIGHT_JOINTS, !mesh.more_influences.is_empty())
                | flag(Instance::GLOSSY, surface.specular.is_some()),
            specular: surface.specular.unwrap_or_default(),
            occlusion: surface.occlusion,
            ..Instance::zeroed()
        };
        let casts_shadow = material.shadows && !material.additive;
        Self { mesh: uploaded, style, casts_shadow, bounds: Bounds::EMPTY, instance }
    }
}

fn flag(bit: u32, on: bool) -> u32 {
    if on { bit } else { 0 }
}

fn rows(matrix: Affine3A) -> [Vec4; 3] {
    let rows = Mat4::from(matrix).transpose();
    [rows.x_axis, rows.y_axis, rows.z_axis]
}
