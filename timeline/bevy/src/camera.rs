//! Borrowing the game's own camera for a shot, so that its look stays.
//!
//! The shot is put in after the step, and taken out as the next frame begins. So the game's own
//! camera code runs on undisturbed, and a blend goes back to wherever that has got to.

use bevy_camera::{Camera, Camera3d, Projection, RenderTarget};
use bevy_ecs::prelude::*;
use bevy_transform::components::Transform;

use crate::convert::Convert;
use crate::engine::{self, glam::Affine3A};
use crate::mirror::{self, Lens};

/// Marks the camera that shots take over. Without it, that is the first active 3D camera of a window.
#[derive(Component, Clone, Copy, Debug, Default)]
pub struct CutsceneCamera;

/// The resource that names that camera.
#[derive(Resource, Default)]
pub(crate) struct GameCamera {
    pub entity: Option<Entity>,
    /// While a shot has it: its own transform and field of view.
    own: Option<(Transform, Option<f32>)>,
}

type Cameras<'w, 's> = Query<
    'w,
    's,
    (Entity, &'static Camera, Option<&'static RenderTarget>, Has<CutsceneCamera>),
    With<Camera3d>,
>;

fn first(cameras: Cameras) -> Option<(Entity, Option<[u32; 2]>)> {
    let active = cameras.iter().filter(|(_, camera, target, is_marked)| {
        camera.is_active && (*is_marked || matches!(target, None | Some(RenderTarget::Window(_))))
    });
    let (entity, camera, ..) =
        active.min_by_key(|(it, camera, _, is_marked)| (!is_marked, camera.order, *it))?;
    Some((entity, camera.physical_viewport_size().map(Into::into)))
}

/// Makes the game's camera the mirror's main one, which shots blend from and back to.
pub(crate) fn choose(engine: &mut engine::World, bevy: &mut World) {
    let camera = bevy.run_system_cached(first).ok().flatten();
    bevy.resource_mut::<GameCamera>().entity = camera.map(|it| it.0);
    let Some((entity, size)) = camera else { return };
    size.into_iter().for_each(|size| engine.set_picture_size(size));
    let main = mirror::adopt(engine, bevy, entity);
    for (twin, lens) in &mut engine.ecs().query::<(engine::Entity, &mut Lens)>() {
        lens.main = main == Some(twin);
    }
}

pub(crate) fn borrow(engine: &engine::World, bevy: &mut World) -> Option<()> {
    let (shot, entity) = (engine.screen().shot?, bevy.resource::<GameCamera>().entity?);
    let parent = engine.parent(mirror::twin(engine, entity)?);
    let parent = parent.map(|it| engine.world_transform(it)).unwrap_or_default();
    let local =
        parent.inverse() * Affine3A::from_rotation_translation(shot.rotation, shot.position);
    let local = local.is_finite().then(|| engine::Transform::from_affine(local))?;
    let own = aim(bevy, entity, (Transform::from_engine(local), Some(shot.fov.to_radians())));
    bevy.resource_mut::<GameCamera>().own = own;
    Some(())
}

pub(crate) fn give_back(bevy: &mut World) {
    let mut camera = bevy.resource_mut::<GameCamera>();
    if let Some((entity, own)) = camera.entity.zip(camera.own.take()) {
        aim(bevy, entity, own);
    }
}

/// Sets a camera's transform and field of view, and gives those that it had.
fn aim(
    bevy: &mut World,
    entity: Entity,
    (transform, fov): (Transform, Option<f32>),
) -> Option<(Transform, Option<f32>)> {
    let old = std::mem::replace(&mut *bevy.get_mut(entity)?, transform);
    Some(match (bevy.get_mut(entity).as_deref_mut(), fov) {
        (Some(Projection::Perspective(it)), Some(fov)) => {
            (old, Some(std::mem::replace(&mut it.fov, fov)))
        }
        _ => (old, None),
    })
}
