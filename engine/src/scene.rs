//! Entities as a tree of names, and the scene and prefab files that describe them.

mod builtin;
mod camera;
mod files;
mod hierarchy;
mod origin;
mod patch;
mod paths;
mod template;
mod transform;
mod tree;
mod values;
mod variables;

pub(crate) use self::patch::{SavedScene, ScenePatch};
pub(crate) use builtin::install;
pub use camera::{Camera, View};
pub use files::{Prefab, Scene};
pub(crate) use origin::Origin;
pub use paths::MissingEntity;
pub use template::Blueprint;
pub(crate) use template::ComponentReaders;
pub use transform::Transform;
pub use tree::SceneChange;
pub(crate) use tree::{Hierarchy, SavedNode};
pub use values::Values;
pub use variables::Variables;
