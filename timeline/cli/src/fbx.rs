//! Turns an FBX file into a `.glb`, in metres with Y up. It is in the command alone, since ufbx is C.

mod clips;
mod glb;
mod materials;
mod meshes;

use std::path::Path;

use cueline_engine::Diagnostic;
use cueline_engine::assets::{Place, read_file};
use serde_json::json;
use ufbx::{AllocatorOpts, CoordinateAxes, CoordinateAxis, LoadOpts, Scene};

use self::glb::{Glb, quat, vec3};
use crate::paths::folder_of;

/// The `.glb`, and warnings of what it lacks. Textures are looked for beside the file and in `assets`.
pub fn convert(
    path: &Path,
    assets: Option<&Path>,
) -> Result<(Vec<u8>, Vec<Diagnostic>), Diagnostic> {
    let at = |fault: Diagnostic| fault.at(Place::file(path));
    let scene = ufbx::load_memory(&read_file(path)?, options()).map_err(|why| {
        at(Diagnostic::error(format!("this is not a whole FBX file: {}", &*why.description)))
    })?;
    let (mut glb, mut losses) = (Glb::default(), Vec::new());
    let folders = [folder_of(path), &path.with_extension("fbm")]
        .into_iter()
        .chain(assets)
        .map(Path::to_owned)
        .collect::<Vec<_>>();
    materials::add(&scene, &folders, &mut glb, &mut losses);
    let glb = add_nodes(&scene, &mut glb, &mut losses)
        .and_then(|()| clips::add(&scene, &mut glb, &mut losses))
        .and_then(|()| glb.finish());
    Ok((
        glb.map_err(|why| at(Diagnostic::error(why)))?,
        losses.into_iter().map(|it| at(Diagnostic::warning(it))).collect(),
    ))
}

fn memory() -> AllocatorOpts {
    AllocatorOpts { memory_limit: 1 << 30, ..Default::default() }
}

fn options() -> LoadOpts<'static> {
    LoadOpts {
        temp_allocator: memory(),
        result_allocator: memory(),
        file_format: ufbx::FileFormat::Fbx,
        target_axes: CoordinateAxes::right_handed_y_up(),
        target_camera_axes: CoordinateAxes {
            right: CoordinateAxis::PositiveX,
            up: CoordinateAxis::PositiveY,
            front: CoordinateAxis::PositiveZ,
        },
        target_unit_meters: 1.0,
        space_conversion: ufbx::SpaceConversion::ModifyGeometry,
        geometry_transform_handling: ufbx::GeometryTransformHandling::ModifyGeometry,
        inherit_mode_handling: ufbx::InheritModeHandling::Compensate,
        clean_skin_weights: true,
        generate_missing_normals: true,
        normalize_normals: true,
        use_blender_pbr_material: true,
        node_depth_limit: 512,
        ..Default::default()
    }
}

/// Each node keeps its index.
fn add_nodes(scene: &Scene, glb: &mut Glb, losses: &mut Vec<String>) -> Result<(), String> {
    for node in &scene.nodes {
        let (name, local) = (&*node.element.name, &node.local_transform);
        let mut json = json!({
            "name": name,
            "translation": vec3(local.translation),
            "rotation": quat(local.rotation),
            "scale": vec3(local.scale),
            "children": Vec::from_iter(node.children.iter().map(|child| child.element.typed_id)),
        });
        if let Some(mesh) = node.mesh.as_ref().filter(|mesh| mesh.num_triangles > 0) {
            meshes::add(node, mesh, &mut json, glb, losses)?;
        }
        if let Some(camera) = &node.camera {
            let lens = json!({ "yfov": camera.field_of_view_deg.y.to_radians(), "znear": 0.02 });
            json["camera"] =
                glb.add("cameras", json!({ "type": "perspective", "perspective": lens })).into();
        }
        losses.extend(node.light.as_ref().map(|_| format!("the light `{name}` is left out")));
        glb.add("nodes", json);
    }
    glb.add("scenes", json!({ "nodes": [scene.root_node.element.typed_id] }));
    Ok(())
}
