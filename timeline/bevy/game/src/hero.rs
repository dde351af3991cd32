//! Walking, and the camera that follows. All that they know of cutscenes is the input lock.

use std::time::Duration;

use bevy::prelude::*;
use cueline_bevy::prelude::*;

use crate::set::Clips;

/// In metres a second.
const PACE: f32 = 1.6;

#[derive(Component)]
pub struct Hero;

/// The way that the player is steering.
#[derive(Resource, Default)]
struct Heading(Vec3);

pub fn plugin(app: &mut App) {
    app.init_resource::<Heading>()
        .add_systems(Startup, |mut commands: Commands| _ = commands.spawn(Camera3d::default()))
        .add_systems(Update, (steer.run_if(not(input_is_locked)), walk, follow).chain());
}

fn steer(keys: Res<ButtonInput<KeyCode>>, mut heading: ResMut<Heading>) {
    let axis = |less, more| f32::from(keys.pressed(more)) - f32::from(keys.pressed(less));
    let (x, z) = (axis(KeyCode::KeyA, KeyCode::KeyD), axis(KeyCode::KeyW, KeyCode::KeyS));
    heading.0 = Vec3::new(x, 0.0, z);
}

fn walk(
    time: Res<Time>,
    mut heading: ResMut<Heading>,
    hero: Single<(&mut Transform, &Clips), With<Hero>>,
    mut players: Query<(&mut AnimationPlayer, &mut AnimationTransitions)>,
) {
    let (mut transform, clips) = hero.into_inner();
    let way = std::mem::take(&mut heading.0).try_normalize();
    if let Some(way) = way {
        transform.translation += way * PACE * time.delta_secs();
        // A glTF character faces +Z.
        let facing = Transform::IDENTITY.looking_to(-way, Vec3::Y).rotation;
        transform.rotation.smooth_nudge(&facing, 12.0, time.delta_secs());
    }
    let Some((entity, [idle, walk])) = clips.player else { return };
    let clip = if way.is_some() { walk } else { idle };
    if let Ok((mut player, mut transitions)) = players.get_mut(entity)
        && transitions.get_main_animation() != Some(clip)
    {
        transitions.play(&mut player, clip, Duration::from_millis(200)).repeat();
    }
}

fn follow(
    hero: Single<&Transform, With<Hero>>,
    mut camera: Single<&mut Transform, (With<Camera3d>, Without<Hero>)>,
) {
    let chest = hero.translation + Vec3::Y;
    **camera =
        Transform::from_translation(chest + Vec3::new(-1.5, 1.6, 4.5)).looking_at(chest, Vec3::Y);
}
