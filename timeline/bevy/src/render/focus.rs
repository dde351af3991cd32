//! A shot's depth of field, on the game's camera.

use bevy_ecs::prelude::*;
use bevy_post_process::dof::DepthOfField;

use crate::Cueline;
use crate::camera::GameCamera;
use crate::engine::scene::View;
use crate::mirror::{Lens, Mirrored};

/// On a camera whose depth of field a shot has: its own.
#[derive(Component)]
pub(super) struct Borrowed(Option<DepthOfField>);

type Cameras<'w, 's> = Query<
    'w,
    's,
    (Entity, &'static Mirrored, Option<&'static DepthOfField>, Option<&'static Borrowed>),
>;

/// Tells the mirror of the game's own, which a blend begins from.
pub(super) fn read(mut cueline: ResMut<Cueline>, game: Res<GameCamera>, cameras: Cameras) {
    if let Some(Ok((_, mirrored, shown, borrowed))) = game.entity.map(|it| cameras.get(it))
        && let Some(own) = borrowed.map_or(shown, |it| it.0.as_ref())
        && let Some(lens) = cueline.world_mut().get_mut::<Lens>(mirrored.twin)
    {
        (lens.focus, lens.f_stop) = (own.focal_distance, own.aperture_f_stops);
    }
}

pub(super) fn write(
    mut commands: Commands,
    cueline: Res<Cueline>,
    game: Res<GameCamera>,
    cameras: Cameras,
    lent: Query<(Entity, &Borrowed)>,
) {
    let shot = cueline.world().screen().shot;
    let camera = game.entity.and_then(|it| cameras.get(it).ok());
    let wanted = shot.zip(camera).and_then(|(shot, (entity, _, shown, borrowed))| {
        let own = borrowed.map_or(shown.copied(), |it| it.0);
        let depth = DepthOfField {
            focal_distance: shot.focus?,
            aperture_f_stops: shot.f_stop.or(own.map(|it| it.aperture_f_stops))?,
            sensor_height: View::SENSOR_HEIGHT / 1000.0,
            ..own.unwrap_or_default()
        };
        commands.entity(entity).try_insert((depth, Borrowed(own)));
        Some(entity)
    });
    for (entity, Borrowed(own)) in lent.iter().filter(|it| Some(it.0) != wanted) {
        let mut camera = commands.entity(entity);
        match own {
            Some(own) => camera.try_insert(*own).try_remove::<Borrowed>(),
            None => camera.try_remove::<(DepthOfField, Borrowed)>(),
        };
    }
}
