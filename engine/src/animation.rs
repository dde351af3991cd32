//! Eases and curves, keyframe clips, and skeletons with their clips from glTF.
//!
//! A skeleton is flat arrays in parent-first order, not an entity for each joint. What it shows is
//! a [`Pose`]: a short list of clips, times and weights, which the engine turns into matrices.

mod animator;
mod bezier;
mod clip_set;
mod curve;
mod ease;
mod gltf;
mod joints;
mod keyframe_clip;
mod keyframe_curve;
mod mask;
mod model;
mod morphs;
mod own_clips;
mod pose;
mod posing;
mod retarget;
mod root_motion;
mod rotation;
mod rows;
mod saved_rigs;
mod skeletal_clip;
mod skeleton;
mod socket;
mod sprite_clip;

pub use animator::Animator;
pub(crate) use animator::install;
pub(crate) use clip_set::{AnimatorSpec, refresh_clip_sets};
pub use clip_set::{Clip, ClipSet};
pub use curve::{Curve, Key, TransformCurves};
pub use ease::Ease;
pub use keyframe_clip::{ClipChannel, KeyframeClip};
pub use mask::JointMask;
pub use model::Model;
pub(crate) use morphs::morph_property;
pub use own_clips::PlayOptions;
pub use pose::{LayerBlend, Pose, PoseSample};
pub use root_motion::RootMotion;
pub(crate) use rotation::unit;
pub use rotation::{euler_to_rotation, rotation_to_euler, slerp};
pub use skeleton::Skeleton;
