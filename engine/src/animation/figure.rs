//! What a camera frames: a character's proportions, and the bounds of anything else.

use glam::{Vec3, Vec3A};
use hecs::Entity;

use super::{LocalPose, Model, Skeleton};
use crate::World;
use crate::visual::{Bounds, Shape};

/// The heights of a humanoid's parts, at rest and at a scale of 1.
#[doc(hidden)]
#[derive(Clone, Copy, Debug)]
pub struct Figure {
    pub crown: f32,
    pub eyes: f32,
    pub chin: f32,
    pub shoulders: f32,
    pub hips: f32,
    pub soles: f32,
}

impl Model {
    /// `None` unless it is a humanoid.
    #[doc(hidden)]
    pub fn figure(&self) -> Option<Figure> {
        let (body, roles) = (self.body(), Some(&self.humanoid).filter(|_| self.is_humanoid())?);
        let height = |part| Some(body.rest.middle(roles.pair(part)?).y);
        let (head, shoulders) = (body.head.as_ref()?, height("UpperArm")?);
        let chin = body.rest.position(*head.chain.last()?).y;
        let (crown, eyes) = (chin + body.head_height, chin + head.eyes.y);
        Some(Figure {
            crown,
            eyes,
            chin,
            shoulders,
            hips: height("UpperLeg")?,
            soles: height("Foot")?.min(0.0),
        })
    }
}

impl LocalPose {
    /// The point between the eyes, in the model's space.
    #[doc(hidden)]
    pub fn eyes(&self) -> Option<Vec3> {
        let (model, body) = (self.model(), self.model().body());
        let head = body.head.as_ref()?;
        let joint = *head.chain.last()?;
        let matrix = model.matrix(&self.joints, joint);
        let way = matrix.transform_vector3(body.axes[joint] * head.eyes).normalize_or_zero();
        Some(Vec3::from(matrix.translation) + way * head.eyes.length())
    }
}

impl World {
    /// The pose that an entity's clips give it, before any constraint.
    #[doc(hidden)]
    pub fn animated_pose(&self, entity: Entity) -> Option<LocalPose> {
        self.local_pose(entity, &self.get::<Skeleton>(entity)?.pose)
    }

    /// The box round an entity's own shape, or round its model at rest, in its own space.
    #[doc(hidden)]
    pub fn own_bounds(&self, entity: Entity) -> Option<Bounds> {
        let half = self.get::<Shape>(entity).map(|it| Vec3A::from(it.size.abs()) / 2.0);
        let model = || Some(self.get::<Skeleton>(entity)?.model().body().bounds);
        half.map(|half| Bounds { min: -half, max: half }).or_else(model).filter(|it| it.is_real())
    }
}
