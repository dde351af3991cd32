//! The simple solids that files describe.

use bevy_asset::{Assets, Handle};
use bevy_ecs::prelude::*;
use bevy_math::Vec3;
use bevy_mesh::{Mesh, Mesh3d, MeshBuilder, Meshable};
use bevy_pbr::{MeshMaterial3d, StandardMaterial};
use bevy_shape::{Cone, Cuboid, Cylinder, Plane3d, Sphere};
use bevy_transform::components::Transform;
use rustc_hash::FxHashMap;

use crate::convert::Convert;
use crate::engine::visual::{Shape, ShapeKind};
use crate::mirror::Link;
use crate::{Cueline, engine};

/// On a twin: the child of its original that has the mesh, since a size must not scale other children.
struct Solid(Entity);

#[derive(Default)]
pub(super) struct Shared {
    meshes: FxHashMap<(ShapeKind, u32, bool), Handle<Mesh>>,
    white: Option<Handle<StandardMaterial>>,
}

pub(super) fn draw(
    mut commands: Commands,
    mut cueline: ResMut<Cueline>,
    mut transforms: Query<&mut Transform>,
    (mut meshes, mut materials): (ResMut<Assets<Mesh>>, ResMut<Assets<StandardMaterial>>),
    mut shared: Local<Shared>,
) {
    let (world, mut new) = (cueline.world_mut(), Vec::new());
    let mut all = world.ecs().query::<(engine::Entity, &Shape, &Link, Option<&Solid>)>();
    for (twin, shape, link, solid) in &mut all {
        // A plane may be given no height, and a flattened matrix would lose its normals.
        let size = Transform::from_scale(Vec3::from_engine(shape.size).max(Vec3::splat(1e-5)));
        if let Some(Solid(solid)) = solid {
            transforms.get_mut(*solid).map(|mut it| it.set_if_neq(size)).ok();
            continue;
        }
        // An observer may have despawned it during the step.
        if !transforms.contains(link.original) {
            continue;
        }
        let mesh = shared.meshes.entry((shape.kind, shape.segments, shape.flat));
        let mesh = Mesh3d(mesh.or_insert_with(|| meshes.add(mesh_of(shape))).clone());
        let white = shared.white.get_or_insert_with(|| {
            let white = StandardMaterial { perceptual_roughness: 0.8, ..Default::default() };
            materials.add(StandardMaterial { double_sided: true, cull_mode: None, ..white })
        });
        let parts = (mesh, MeshMaterial3d(white.clone()), size, ChildOf(link.original));
        new.push((twin, Solid(commands.spawn(parts).id())));
    }
    drop(all);
    new.into_iter().for_each(|(twin, solid)| _ = world.insert(twin, solid));
}

fn mesh_of(shape: &Shape) -> Mesh {
    let round = shape.segments;
    let mesh = match shape.kind {
        ShapeKind::Sphere => Sphere::default().mesh().uv(round, (round / 2).max(2)),
        ShapeKind::Cylinder => Cylinder::default().mesh().resolution(round).build(),
        ShapeKind::Cone => Cone::default().mesh().resolution(round).build(),
        ShapeKind::Plane => Plane3d::default().into(),
        _ => Cuboid::default().into(),
    };
    if shape.flat { mesh.with_duplicated_vertices().with_computed_flat_normals() } else { mesh }
}
