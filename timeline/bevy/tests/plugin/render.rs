//! Shapes, materials and particles.

use bevy_app::App;
use bevy_asset::{AssetApp, Assets};
use bevy_camera::Camera3d;
use bevy_color::Alpha;
use bevy_ecs::prelude::*;
use bevy_light::PointLight;
use bevy_mesh::{Mesh, Mesh3d};
use bevy_pbr::{MeshMaterial3d, StandardMaterial};
use bevy_transform::components::Transform;
use cueline_bevy::prelude::*;

use crate::fixtures::*;

const SHOW: &str = r#"{ "duration": 4, "tracks": [
    { "type": "control", "clips": [{ "start": 0.3, "duration": 2, "prefab": "thing.prefab.json" }] },
    { "type": "signal", "markers": [{ "t": 0.31, "action": "first" }, { "t": 0.32, "action": "second" }] }] }"#;
const ORB: &str = r#"{ "root": { "name": "Orb", "shape": "sphere", "light": { "type": "point" },
    "material": { "opacity": 0.5 } } }"#;

fn game(project: &Project) -> App {
    let mut app = app_with(project.path(), |app| _ = app.init_asset::<StandardMaterial>());
    app.world_mut().spawn((Camera3d::default(), Transform::from_xyz(0.0, 0.0, 9.0)));
    app
}

fn opacities(app: &mut App) -> Vec<f32> {
    let mut all = app.world_mut().query::<&MeshMaterial3d<StandardMaterial>>();
    let materials = app.world().resource::<Assets<StandardMaterial>>();
    all.iter(app.world()).map(|it| materials.get(it).unwrap().base_color.alpha()).collect()
}

#[test]
fn a_material_track_changes_a_copy_and_gives_the_original_back() {
    let fade = r#"{ "duration": 2, "tracks": [{ "type": "property", "property": "material.opacity",
        "after": "restore", "keys": [{ "t": 0, "value": 1 }, { "t": 2, "value": 0 }] }] }"#;
    let project = Project::new(&[("fade.timeline.json", fade)]);
    let mut app = game(&project);
    let own = app.world_mut().resource_mut::<Assets<_>>().add(StandardMaterial::default());
    let own = MeshMaterial3d::<StandardMaterial>(own);
    let ghost = play(&mut app, "fade.timeline.json", (Mesh3d::default(), own.clone()));
    run(&mut app, 1.0);
    assert_eq!(opacities(&mut app), [0.5]);
    run(&mut app, 2.0);
    assert_eq!((opacities(&mut app), app.world().get(ghost)), (vec![1.0], Some(&own)));
    assert_eq!(app.world().resource::<Assets<StandardMaterial>>().len(), 1);
}

#[test]
fn a_shape_comes_and_goes_with_its_prefab() {
    let project = Project::new(&[("show.timeline.json", SHOW), ("thing.prefab.json", ORB)]);
    let mut app = game(&project);
    play(&mut app, "show.timeline.json", Transform::IDENTITY);
    run(&mut app, 1.0);
    let saved = Save::take(app.world_mut()).unwrap();
    for seconds in [0.0, 2.0] {
        run(&mut app, seconds);
        command(&mut app, |it| it.restore_cutscenes(saved.clone()));
        assert_eq!((opacities(&mut app), count::<With<PointLight>>(&mut app)), (vec![0.5], 1));
    }
    run(&mut app, 2.0);
    assert_eq!(count::<With<Mesh3d>>(&mut app), 0);
}

#[test]
fn a_shape_that_an_observer_despawns_at_once_leaves_no_mesh() {
    #[derive(serde::Deserialize)]
    struct First;
    #[derive(serde::Deserialize)]
    struct Second;

    let project = Project::new(&[("show.timeline.json", SHOW), ("thing.prefab.json", ORB)]);
    let mut app = game(&project);
    app.add_lasting_marker::<First>("first").add_marker::<Second>("second");
    app.add_observer(|_: On<Marker<Second>>, mut commands: Commands, cueline: Res<Cueline>| {
        commands.entity(cueline.find("Show/Orb").unwrap()).despawn();
    });
    play(&mut app, "show.timeline.json", (Name::new("Show"), Transform::IDENTITY));
    run(&mut app, 5.0);
    assert_eq!(count::<Or<(With<Mesh3d>, With<PointLight>)>>(&mut app), 0);
}

#[test]
fn particles_and_sprites_are_meshes_that_go_with_them() {
    let sparks = r#"{ "root": { "name": "Sparks", "emitter": { "rate": 40 }, "sprite": {} } }"#;
    let project = Project::new(&[("show.timeline.json", SHOW), ("thing.prefab.json", sparks)]);
    let mut app = game(&project);
    play(&mut app, "show.timeline.json", Transform::IDENTITY);
    let corners = |app: &App| {
        let meshes = app.world().resource::<Assets<Mesh>>();
        meshes.iter().map(|(_, it)| it.count_vertices()).sum::<usize>()
    };
    run(&mut app, 1.0);
    assert!(count::<With<Mesh3d>>(&mut app) == 2 && corners(&app) > 40, "{}", corners(&app));
    run(&mut app, 9.0);
    assert_eq!((count::<With<Mesh3d>>(&mut app), corners(&app)), (0, 0));
}
