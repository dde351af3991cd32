//! Borrowing the game's camera.

use bevy_app::Update;
use bevy_camera::{Camera3d, Projection};
use bevy_ecs::prelude::*;
use bevy_math::Vec3;
use bevy_transform::components::{GlobalTransform, Transform};
use cueline_bevy::prelude::*;

use crate::fixtures::*;

const SHOT: &str = r#"{ "duration": 2, "tracks": [{ "type": "camera", "shots": [{ "start": 0, "end": 2,
    "blendOut": 1, "camera": { "position": [0, 5, 0], "lookAt": [0, 5, -9], "fov": 20, "focus": 3, "fStop": 2 } }] }] }"#;

fn fov(world: &World, camera: Entity) -> f32 {
    let Some(Projection::Perspective(it)) = world.get(camera) else { panic!() };
    it.fov.to_degrees()
}

#[test]
fn the_games_own_camera_code_runs_on_under_a_shot_and_is_blended_back_to() {
    let project = Project::new(&[("shot.timeline.json", SHOT)]);
    let mut app = project.app();
    app.add_systems(
        Update,
        |mut camera: Single<&mut Transform, With<Camera3d>>, time: Res<bevy_time::Time>| {
            camera.translation.x += time.delta_secs();
        },
    );
    let rig = app.world_mut().spawn(Transform::from_xyz(0.0, 0.0, 10.0)).id();
    let camera = app.world_mut().spawn((Camera3d::default(), ChildOf(rig))).id();
    let place = |world: &World| world.get::<GlobalTransform>(camera).unwrap().translation();
    play(&mut app, "shot.timeline.json", ());

    run(&mut app, 1.0);
    assert_eq!(
        (place(app.world()), fov(app.world(), camera).round()),
        (Vec3::new(0.0, 5.0, 0.0), 20.0)
    );
    run(&mut app, 1.5);
    assert!((0.5..4.5).contains(&place(app.world()).y));
    run(&mut app, 1.5);
    assert_eq!((place(app.world()), fov(app.world(), camera)), (Vec3::new(4.0, 0.0, 10.0), 45.0));
}

#[test]
fn a_marked_camera_is_preferred_and_may_be_despawned_in_mid_shot() {
    let project = Project::new(&[("shot.timeline.json", SHOT)]);
    let mut app = project.app();
    let plain = app.world_mut().spawn(Camera3d::default()).id();
    let marked = app.world_mut().spawn((Camera3d::default(), CutsceneCamera)).id();
    play(&mut app, "shot.timeline.json", ());
    run(&mut app, 0.5);
    assert_eq!([plain, marked].map(|it| height(&app, it)), [0.0, 5.0]);
    app.world_mut().despawn(marked);
    run(&mut app, 0.5);
    assert_eq!(height(&app, plain), 5.0);
}

#[cfg(feature = "render")]
#[test]
fn a_shot_has_its_depth_of_field_and_gives_back_the_games() {
    use bevy_post_process::dof::DepthOfField;

    let project = Project::new(&[("shot.timeline.json", SHOT)]);
    for own in [None, Some(40.0)] {
        let mut app = project.app();
        let mut camera = app.world_mut().spawn(Camera3d::default());
        own.map(|focal_distance| {
            camera.insert(DepthOfField { focal_distance, ..Default::default() })
        });
        let camera = camera.id();
        let focus = |world: &World| world.get::<DepthOfField>(camera).map(|it| it.focal_distance);
        play(&mut app, "shot.timeline.json", ());
        run(&mut app, 1.0);
        assert_eq!(focus(app.world()), Some(3.0));
        run(&mut app, 3.0);
        assert_eq!(focus(app.world()), own);
    }
}
