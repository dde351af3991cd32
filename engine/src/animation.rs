//! Eases, keyframe clips, and skeletons with their clips from glTF.
//!
//! A skeleton is flat arrays in parent-first order, not an entity for each joint. What it shows is
//! a pose: a short list of clips, times and weights, which the engine turns into matrices.

mod animator;
mod animator_format;
mod animator_spec;
mod body;
mod clip_set;
mod constraints;
mod face;
mod figure;
mod fixtures;
mod gait;
mod gltf;
mod hosted;
mod humanoid;
mod joints;
mod keyframe_clip;
mod keyframe_curve;
mod local_pose;
mod mask;
mod model;
mod morphs;
mod own_clips;
mod posing;
mod retarget;
mod rig;
mod root_motion;
mod rows;
mod saved_rigs;
mod skeletal_clip;
mod skeleton;
mod socket;
mod sprite_clip;

#[doc(hidden)]
pub use self::face::Face;
#[doc(hidden)]
pub use self::figure::Figure;
pub use animator::Animator;
pub(crate) use animator::install;
pub use body::Build;
pub use clip_set::{Clip, ClipSet};
pub use constraints::{ConstraintLayer, Constraints};
pub use gait::Gait;
pub use keyframe_clip::{ClipChannel, KeyframeClip};
pub use local_pose::LocalPose;
pub use model::Model;
pub use own_clips::PlayOptions;
pub use rig::rig_line;
pub use root_motion::RootMotion;
pub use skeleton::Skeleton;

pub use crate::properties::constraint::{Constraint, Footprint, Goal, Stride};
pub use crate::properties::curve::{Curve, Key, TransformCurves};
pub use crate::properties::ease::{Ease, smooth};
pub use crate::properties::pose::{JointMask, LayerBlend, Pose, PoseSample};
use crate::transform::rotation::unit;
pub use crate::transform::rotation::{euler_to_rotation, rotation_to_euler, slerp};
