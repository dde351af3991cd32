//! Constraints as plain data, so that they can be a property's value.

use std::sync::Arc;

use glam::{Quat, Vec3};
use hecs::Entity;
use serde::{Deserialize, Serialize};

use super::Value;
use crate::Time;

/// A place that a [`Constraint`] aims at.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Goal {
    /// It is at this entity, half way between two, or with none at the origin of `space`.
    pub targets: [Option<Entity>; 2],
    /// What is added to that, along the axes of `space`.
    pub offset: Vec3,
    /// With none, the world.
    pub space: Option<Entity>,
    /// Whether the constraint stops at once when a target is despawned. Otherwise it eases off.
    pub cuts: bool,
}

impl Goal {
    /// A point of the world.
    pub fn point(offset: Vec3) -> Self {
        Self { offset, ..Self::default() }
    }

    /// Wherever an entity is.
    pub fn entity(entity: Entity) -> Self {
        Self { targets: [Some(entity), None], ..Self::default() }
    }
}

/// One thing that is done to an entity over its animation. Each weight is from 0 to 1, and counts
/// over the earlier constraints of its kind.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum Constraint {
    /// Turns the face, or the whole of an entity that has none.
    Look {
        /// A character means its eyes.
        at: Goal,
        /// Those of the eyes, the head and the chest.
        weights: [f32; 3],
        /// How far it turns to the side, in degrees.
        limit: f32,
        /// The joint that looks, if not the head.
        joint: Option<Arc<str>>,
    },
    /// Bends a limb of two bones, so that its tip is at a place.
    Reach {
        /// The role or the name of the tip.
        limb: Arc<str>,
        /// The place.
        to: Goal,
        /// Its weight.
        weight: f32,
        /// Where the elbow or the knee points, if not the natural way.
        hint: Option<Goal>,
        /// Whether the tip also takes the goal's rotation.
        turns: bool,
    },
    /// Has the entity follow another, at its own size.
    Attach {
        /// What it follows.
        to: Goal,
        /// Where it is from there, in metres, and how it is turned.
        offset: (Vec3, Quat),
        /// Its weight.
        weight: f32,
    },
    /// A property track's key for the `socket` of a node. `part` is 0 for its position, 1 for its
    /// rotation, 2 for its angles and 3 for its scale.
    #[doc(hidden)]
    Joint { socket: Entity, part: u8, lane: Option<u8>, key: Value, weight: f64, additive: bool },
    #[doc(hidden)]
    Stride(Stride),
}

/// One instant of a walk: a clip over the pose, and where its feet are planted.
#[doc(hidden)]
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Stride {
    pub clip: usize,
    pub time: Time,
    /// How much of the clip shows.
    pub swing: f32,
    pub weight: f32,
    /// For each foot: the footprint that it leaves, the one that it goes to, and how far it has come.
    pub feet: [([Footprint; 2], f32); 2],
}

/// Where a foot is planted, in the model's space.
#[doc(hidden)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Footprint {
    /// Where the body is when the foot is under it.
    pub position: Vec3,
    pub rotation: Quat,
    /// Where the clip has the foot then, and how much of that counts against the pose beneath.
    pub foot: Vec3,
    pub swing: f32,
}

impl Constraint {
    /// A whole look, of up to 70° to the side.
    pub fn look(at: Goal) -> Self {
        Self::Look { at, weights: [1.0; 3], limit: 70.0, joint: None }
    }

    /// A whole reach, with a limb such as `rightHand`.
    pub fn reach(limb: &str, to: Goal) -> Self {
        Self::Reach { limb: limb.into(), to, weight: 1.0, hint: None, turns: false }
    }

    /// An attachment with no offset.
    pub fn attach(to: Entity) -> Self {
        Self::Attach { to: Goal::entity(to), offset: Default::default(), weight: 1.0 }
    }

    /// The same, at another weight.
    #[must_use]
    pub fn with_weight(mut self, share: f32) -> Self {
        match &mut self {
            Self::Look { weights, .. } => *weights = [share; 3],
            Self::Reach { weight, .. }
            | Self::Attach { weight, .. }
            | Self::Stride(Stride { weight, .. }) => *weight = share,
            Self::Joint { weight, .. } => *weight = share.into(),
        }
        self
    }
}
