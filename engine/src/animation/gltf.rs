//! Reads glTF. Every index and range is checked where it is used, in place of the format's own
//! validation, which real files fail in harmless ways.

mod accessors;
mod boxes;
mod buffers;
mod clips;
mod container;
#[cfg(feature = "render")]
mod draco;
mod fixtures;
#[cfg(feature = "render")]
mod meshes;
mod nodes;
#[cfg(feature = "render")]
mod parts;
mod skins;
#[cfg(feature = "render")]
mod surfaces;
#[cfg(feature = "render")]
mod textures;
mod vrm;

use serde_json::Value;

use super::Model;
use super::humanoid::Humanoid;
use crate::Diagnostic;
use crate::assets::{Asset, Loader};

impl Asset for Model {
    const NOUN: &'static str = "model";
    const SUFFIX: &'static str = ".glb";

    fn load(bytes: &[u8], loader: &mut Loader<'_>) -> Result<Self, Diagnostic> {
        read(&container::open(bytes, loader)?, loader).map_err(Diagnostic::error)
    }
}

fn read(file: &container::File, loader: &mut Loader<'_>) -> Result<Model, String> {
    let accessors = &mut accessors::Accessors::new(file);
    let mut model = nodes::read(file, accessors)?;
    vrm::face_forward(file, &mut model);
    vrm::add_expressions(file, &mut model);
    model.humanoid = Humanoid::find(&model, vrm::roles(file));
    if file.root.skins.is_empty() {
        model.join_armature(&Vec::from_iter(model.humanoid.0.iter().map(|&(_, joint)| joint)));
    }
    model.inverse_binds = skins::largest(&file.root, accessors);
    model.boxes = boxes::read(file, accessors);
    let pointers = fixtures::read(file, &mut model);
    model.clips = clips::read(file, &model, &pointers, accessors, loader)?.into();
    model.fixtures.light_unit = fixtures::light_unit(&model);
    #[cfg(feature = "render")]
    {
        let coats = surfaces::read(file, loader);
        model.parts = parts::read(file, &coats, accessors, loader).into();
    }
    Ok(model)
}

/// The entry of a list that a glTF index points at.
fn entry<'a, T, U>(
    list: &'a [T],
    index: gltf::json::Index<U>,
    noun: &str,
) -> Result<&'a T, String> {
    list.get(index.value()).ok_or_else(|| format!("there is no {noun} {}", index.value()))
}

/// The items of a list, or none if it is something else.
fn items(json: &Value) -> impl Iterator<Item = &Value> {
    json.as_array().into_iter().flatten()
}

/// An index that an extension holds.
fn index<T>(json: &Value) -> Option<gltf::json::Index<T>> {
    Some(gltf::json::Index::new(json.as_u64()?.try_into().ok()?))
}
