//! Which camera and which environment a picture has.

use hecs::Entity;

use super::Set;
use crate::scene::{Camera, View};
use crate::visual::Environment;
use crate::{Transform, World};

impl World {
    /// The view to show: that of a cutscene's shot, or else the [game's own](Self::main_view).
    pub fn view(&self) -> Option<View> {
        self.screen().shot.or_else(|| self.main_view())
    }

    /// The game's own view: that of the first enabled `main` camera, or else of the first enabled
    /// camera. With neither, the renderer shows the scene whole.
    pub fn main_view(&self) -> Option<View> {
        Set::present(self).main_view()
    }

    /// The entity that has the [game's own view](Self::main_view).
    pub fn main_camera(&self) -> Option<Entity> {
        Set::present(self).main_camera().map(|it| it.0)
    }

    /// The environment in force: that of the enabled entity spawned last, or else the default.
    pub fn environment(&self) -> Environment {
        Set::present(self).environment()
    }
}

impl Set<'_> {
    fn main_camera(self) -> Option<(Entity, Camera)> {
        let rank = |(entity, camera): (Entity, Camera)| (!camera.main, self.spawn_order(entity));
        let mut first = None;
        self.each(
            |look| look.camera.as_ref(),
            |entity, &camera| {
                if self.is_enabled(entity)
                    && first.is_none_or(|it| rank((entity, camera)) < rank(it))
                {
                    first = Some((entity, camera));
                }
            },
        );
        first
    }

    pub(crate) fn main_view(self) -> Option<View> {
        let (entity, camera) = self.main_camera()?;
        let pose = Transform::from_affine(self.world_transform(entity));
        Some(camera.view(pose.position, pose.rotation))
    }

    pub(crate) fn environment(self) -> Environment {
        let mut latest = (None, Environment::default());
        self.each(
            |look| look.environment.as_ref(),
            |entity, &environment| {
                if self.is_enabled(entity) && self.spawn_order(entity) >= latest.0 {
                    latest = (self.spawn_order(entity), environment);
                }
            },
        );
        latest.1
    }
}
