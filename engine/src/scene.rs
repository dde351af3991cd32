//! Entities as a tree of names, and the scene and prefab files that describe them.

mod builtin;
mod camera;
mod files;
mod hierarchy;
mod origin;
mod paths;
mod template;
mod transform;
mod values;
mod variables;

pub(crate) use builtin::install;
pub use camera::{Camera, View};
pub use files::{Prefab, Scene};
pub use hierarchy::SceneChange;
pub(crate) use hierarchy::{Hierarchy, SavedNode};
pub(crate) use origin::Origin;
pub use paths::MissingEntity;
pub use template::Blueprint;
pub(crate) use template::ComponentReaders;
pub use transform::Transform;
pub use values::Values;
pub use variables::Variables;
