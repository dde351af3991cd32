//! Entities as a tree of names, and the scene and prefab files that describe them.

mod builtin;
mod camera;
mod files;
mod hierarchy;
mod mapped;
mod origin;
mod patch;
mod paths;
mod readers;
mod template;
mod tree;
mod variables;

pub(crate) use self::patch::{SavedScene, ScenePatch};
pub(crate) use builtin::install;
pub(crate) use camera::is_zero;
pub use camera::{Camera, SubjectLights, View};
pub use files::{Prefab, Scene};
pub(crate) use origin::Origin;
pub use paths::MissingEntity;
pub use readers::Blueprint;
pub(crate) use readers::ComponentReaders;
pub use tree::SceneChange;
pub(crate) use tree::{Enrolled, Hierarchy, SavedNode};
pub use variables::Variables;

pub use crate::properties::values::Values;
pub use crate::transform::Transform;
