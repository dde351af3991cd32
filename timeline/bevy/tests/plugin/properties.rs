//! Animating Bevy's components.

use bevy_camera::visibility::Visibility;
use bevy_color::Color;
use bevy_ecs::prelude::*;
use bevy_light::PointLight;
use bevy_math::{Quat, Vec3};
use bevy_reflect::Reflect;
use bevy_transform::components::Transform;
use cueline_bevy::engine::serde_json::{Value, json};
use cueline_bevy::testing::{bevy_world, headless};
use cueline_bevy::timeline::testing::{Headless, Laws};
use cueline_bevy::timeline::{Diagnostic, seconds};

use crate::fixtures::*;

#[derive(Component, Reflect, Clone, Debug, Default, PartialEq)]
#[reflect(Component)]
struct Golem {
    heat: f32,
    eyes: u8,
    mood: Mood,
    tint: Color,
    offset: Vec3,
    rotation: Quat,
    limbs: Vec<(bool, Option<f64>)>,
}

#[derive(Reflect, Clone, Debug, Default, PartialEq)]
enum Mood {
    #[default]
    Calm,
    Wild,
}

#[derive(Component, Reflect)]
#[component(immutable)]
#[reflect(Component)]
struct Serial(u32);

fn golem() -> Golem {
    Golem { limbs: vec![(false, Some(0.0))], ..Golem::default() }
}

/// A timeline of two seconds, in which each property goes from one value to another.
fn project(tracks: &[(&str, Value, Value)]) -> Project {
    let track = |(property, from, to): &(&str, Value, Value)| {
        json!({ "type": "property", "property": property, "after": "restore",
            "keys": [{ "t": 0, "value": from }, { "t": 1, "value": to }] })
    };
    let timeline = json!({ "duration": 2, "tracks": Vec::from_iter(tracks.iter().map(track)) });
    Project::new(&[("a.timeline.json", &timeline.to_string())])
}

fn game(project: &Project, bundle: impl Bundle) -> Result<Headless, Diagnostic> {
    let mut app = project.app();
    app.register_type::<Golem>()
        .register_type::<Serial>()
        .register_type::<PointLight>()
        .register_type::<Transform>();
    let director = director(&app, "a.timeline.json");
    app.world_mut().spawn((Name::new("It"), director, bundle));
    headless(app)
}

fn only<C: Component + Clone>(game: &mut Headless) -> C {
    let bevy = bevy_world(game);
    bevy.query::<&C>().single(bevy).unwrap().clone()
}

#[test]
fn any_reflected_field_is_animated_given_back_and_kept_to_the_laws() {
    let project = project(&[
        ("Golem.heat", json!(0), json!(8)),
        ("Golem.eyes", json!(0), json!(900)),
        ("Golem.mood", json!("Calm"), json!("Wild")),
        ("Golem.tint", json!("#ffffff"), json!("#ff0000")),
        ("Golem.offset", json!([0, 0, 0]), json!([1, 1, 1])),
        ("Golem.offset.y", json!(0), json!(5)),
        ("Golem.euler.y", json!(0), json!(180)),
        ("Golem.limbs[0].0", json!(false), json!(true)),
        ("Golem.limbs[0].1.0", json!(0), json!(0.5)),
        ("Transform.translation.x", json!(0), json!(3)),
    ]);
    let make = || game(&project, (golem(), Transform::IDENTITY));
    let mut game = make().unwrap();
    game.run_for(seconds(1.5));
    assert!(game.world().diagnostics().is_empty(), "{:?}", game.world().diagnostics());
    let found = only::<Golem>(&mut game);
    assert!((found.rotation * Vec3::Z).abs_diff_eq(Vec3::NEG_Z, 1e-5));
    let (tint, offset, limbs) =
        (Color::srgb(1.0, 0.0, 0.0), Vec3::new(1.0, 5.0, 1.0), vec![(true, Some(0.5))]);
    assert_eq!(
        found,
        Golem { heat: 8.0, eyes: 255, mood: Mood::Wild, tint, offset, limbs, ..found.clone() }
    );
    assert_eq!(only::<Transform>(&mut game).translation.x, 3.0);

    game.run_for(seconds(1.0));
    let found = only::<Golem>(&mut game);
    assert_eq!(found, Golem { tint: found.tint, ..golem() });
    Laws::of(make).check().unwrap().assert_kept();
}

#[test]
fn a_field_that_cannot_be_animated_is_named_with_its_place() {
    for (property, expected) in [
        ("Golem.haet", "did you mean `Golem.heat`"),
        ("Golem.limbs", "a path must end at"),
        ("Golem.[", "`Golem.[` is not a field"),
        ("Golem.limbs[3].0", "Golem.limbs[3].0"),
        ("Serial.0", "Serial.0"),
        ("Gollum.heat", "unknown property"),
    ] {
        let values = if property.contains("[3]") { json!(true) } else { json!(1) };
        let project = project(&[(property, values.clone(), values)]);
        let mut game = game(&project, (golem(), Serial(7))).unwrap();
        game.run_for(seconds(1.0));
        let told = format!("{:?}", game.world().diagnostics());
        assert!(told.contains(expected) && told.contains("a.timeline.json:1:"), "{told}");
    }
}

#[test]
fn cuelines_names_and_bevys_work_on_one_light_together() {
    let project = project(&[
        ("light.intensity", json!(0), json!(2)),
        ("PointLight.range", json!(1), json!(9)),
        ("PointLight.radius", json!(0), json!(0.5)),
    ]);
    let make = || game(&project, PointLight { intensity: 1234.5, ..PointLight::default() });
    let mut game = make().unwrap();
    let read = |it: PointLight| [it.intensity, it.range, it.radius];
    game.run_for(seconds(0.5));
    assert_eq!(read(only(&mut game)), [32768.0, 5.0, 0.25]);
    game.run_for(seconds(2.0));
    assert_eq!(read(only(&mut game)), [1234.5, 20.0, 0.0]);
    Laws::of(make).check().unwrap().assert_kept();
}

#[test]
fn the_game_keeps_the_parts_of_a_transform_that_no_track_has() {
    let project = Project::new(&[("rise.timeline.json", RISE)]);
    let mut app = project.app();
    app.add_systems(
        bevy_app::Update,
        |mut it: Single<&mut Transform>, time: Res<bevy_time::Time>| {
            it.translation.x += time.delta_secs();
        },
    );
    let lift = play(&mut app, "rise.timeline.json", Transform::IDENTITY);
    run(&mut app, 2.0);
    assert_eq!(app.world().get::<Transform>(lift).unwrap().translation, Vec3::new(2.0, 2.0, 0.0));
}

#[test]
fn an_activation_track_hides_and_gives_back_the_visibility_that_was_there() {
    let blink = r#"{ "duration": 2, "tracks": [
        { "type": "activation", "target": "Lamp", "after": "restore", "spans": [{ "start": 1, "end": 2 }] }] }"#;
    let project = Project::new(&[("blink.timeline.json", blink)]);
    let mut app = project.app();
    let room =
        play(&mut app, "blink.timeline.json", children![(Name::new("Lamp"), Visibility::Visible)]);
    let lamp = below(app.world(), room, "Lamp").unwrap();
    for expected in [Visibility::Hidden, Visibility::Visible, Visibility::Visible] {
        run(&mut app, 0.75);
        assert_eq!(app.world().get(lamp), Some(&expected));
    }
}
