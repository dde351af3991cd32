//! Reads glTF. Every index and range is checked where it is used, in place of the format's own
//! validation, which real files fail in harmless ways.

mod accessors;
mod clips;
mod container;
#[cfg(feature = "render")]
mod meshes;
mod nodes;
#[cfg(feature = "render")]
mod parts;
mod skins;
#[cfg(feature = "render")]
mod surfaces;

use super::Model;
use super::humanoid::Humanoid;
use crate::Diagnostic;
use crate::assets::{Asset, Loader};

impl Asset for Model {
    const NOUN: &'static str = "model";
    const SUFFIX: &'static str = ".glb";

    fn load(bytes: &[u8], loader: &mut Loader<'_>) -> Result<Self, Diagnostic> {
        let (root, buffers, target_names, roles) = container::open(bytes, loader)?;
        let mut accessors = accessors::Accessors::new(&root, &buffers);
        let mut model =
            nodes::read(&root, &target_names, &mut accessors).map_err(Diagnostic::error)?;
        // VRM 0 alone faces −Z. Clips would turn it back.
        if root.extensions_used.iter().any(|name| name == "VRM") && root.animations.is_empty() {
            nodes::turn_around(&mut model);
        }
        model.humanoid = Humanoid::find(&model, roles);
        if !model.humanoid.0.is_empty() {
            model.inverse_binds = skins::largest(&root, &mut accessors);
        }
        model.clips = clips::read(&root, &model, &mut accessors).map_err(Diagnostic::error)?;
        #[cfg(feature = "render")]
        {
            let coats = surfaces::read(&root, &buffers, loader);
            model.parts = parts::read(&root, &coats, &mut accessors, loader);
        }
        Ok(model)
    }
}

/// The entry of a list that a glTF index points at.
fn entry<'a, T, U>(
    list: &'a [T],
    index: gltf::json::Index<U>,
    noun: &str,
) -> Result<&'a T, String> {
    list.get(index.value()).ok_or_else(|| format!("there is no {noun} {}", index.value()))
}
