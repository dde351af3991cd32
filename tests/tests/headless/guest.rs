//! Playing in a game's own `hecs::World`, on its own components.

use cueline_engine::glam::{Quat, Vec3};
use cueline_engine::{App, Guest, Transform, World, hecs, seconds};
use cueline_timeline::testing::{Headless, Laws};
use cueline_timeline::{Director, Sequencing};

/// A place on the ground, so that converting loses the height.
struct Place {
    x: f32,
    z: f32,
    heading: f32,
}

fn map(world: &mut World) {
    world.map_transform::<Place>(
        |it| Transform {
            rotation: Quat::from_rotation_y(it.heading),
            ..Transform::at(Vec3::new(it.x, 0.0, it.z))
        },
        |it, to| {
            let ahead = to.rotation * Vec3::Z;
            *it = Place { x: to.position.x, z: to.position.z, heading: ahead.x.atan2(ahead.z) };
        },
    );
}

fn play(world: &mut World, tracks: &str) -> [hecs::Entity; 2] {
    let text = format!(r#"{{ "duration": 4, "tracks": [{tracks}] }}"#);
    world.assets_mut().add_file("a.timeline.json", text.into_bytes());
    let stage = world.spawn("Stage", None, ());
    let cast = [("Hero", 1.0), ("Hat", 9.0)].map(|(name, x)| {
        let entity = world.ecs_mut().spawn((Place { x, z: 0.0, heading: 0.0 },));
        world.enroll(entity, name, Some(stage));
        entity
    });
    let timeline = world.load("a.timeline.json").unwrap();
    world.insert(stage, Director::new(timeline));
    cast
}

fn guest(tracks: &str) -> (hecs::World, Guest, [hecs::Entity; 2]) {
    let (mut ecs, mut guest) = (hecs::World::new(), Guest::default());
    let mut app = guest.lend(&mut ecs);
    cueline_timeline::install(&mut app);
    map(app.world_mut());
    let cast = play(app.world_mut(), tracks);
    drop(app);
    (ecs, guest, cast)
}

const SLIDE: &str = r#"{ "type": "property", "target": "Hero", "property": "transform.position.x", "after": "restore",
    "keys": [{ "t": 0, "value": 0 }, { "t": 4, "value": 8 }] }"#;
const WALK: &str = r#"{ "type": "path", "target": "Hero", "clips": [{ "start": 0, "end": 2, "points": [[5, 0, 0]] }] },
    { "type": "attach", "target": "Hat", "keys": [{ "t": 1, "to": "Hero" }] }"#;

#[test]
fn a_track_and_the_game_each_move_their_own_part_of_the_games_component() {
    let (mut ecs, mut guest, [hero, _]) = guest(SLIDE);
    let places = [1.0, 1.0, 3.0].map(|step| {
        ecs.get::<&mut Place>(hero).unwrap().z += 1.0;
        guest.lend(&mut ecs).step_simulation(seconds(step));
        ecs.get::<&Place>(hero).map(|it| [it.x, it.z]).unwrap()
    });
    assert_eq!(places, [[2.0, 1.0], [4.0, 2.0], [1.0, 3.0]]);
}

#[test]
fn paths_and_attachments_move_it_too_and_a_command_shows_as_the_loan_ends() {
    let (mut ecs, mut guest, cast) = guest(WALK);
    let mut app = guest.lend(&mut ecs);
    let stage = app.world().find("Stage").unwrap();
    app.world_mut().director(stage).unwrap().seek(seconds(3.0));
    drop(app);
    for entity in cast {
        let place = ecs.get::<&Place>(entity).unwrap();
        assert!((place.x - 5.0).abs() < 1e-4 && (place.heading.to_degrees() - 90.0).abs() < 0.01);
    }
}

#[test]
fn the_game_may_despawn_between_loans_and_a_restore_keeps_its_components() {
    let (mut ecs, mut guest, [hero, hat]) = guest(SLIDE);
    ecs.despawn(hat).unwrap();
    guest.lend(&mut ecs).step_simulation(seconds(1.0));
    let snapshot = guest.lend(&mut ecs).world_mut().snapshot().unwrap();
    ecs.insert_one(hero, "wounded").unwrap();
    guest.lend(&mut ecs).step_simulation(seconds(1.0));
    guest.lend(&mut ecs).world_mut().restore(&snapshot).unwrap();
    assert_eq!((ecs.get::<&Place>(hero).unwrap().x, ecs.satisfies::<&&str>(hero)), (2.0, true));
}

#[test]
fn the_laws_hold_over_a_mapped_transform() {
    for tracks in [SLIDE, WALK] {
        let make = || {
            let mut game = Headless::new();
            map(game.world_mut());
            play(game.world_mut(), tracks);
            Ok(game)
        };
        Laws::of(make).check().unwrap().assert_kept();
    }
}

#[test]
fn a_property_that_takes_a_transforms_name_is_written_in_its_place() {
    struct Position(Vec3);

    let mut app = App::new();
    cueline_timeline::install(&mut app);
    let world = app.world_mut();
    world.add_property("transform.position", |it: &mut Position| &mut it.0);
    let track = r#"{ "type": "property", "target": "Hero", "property": "transform.position",
        "keys": [{ "t": 0, "value": [0, 0, 0] }, { "t": 4, "value": [4, 0, 0] }] }"#;
    let [hero, _] = play(world, track);
    world.ecs_mut().insert(hero, (Position(Vec3::ZERO), Transform::IDENTITY)).unwrap();
    (0..3).for_each(|_| app.step_simulation(seconds(1.0)));
    assert_eq!(app.world().get::<Position>(hero).unwrap().0.x, 3.0);
    assert_eq!(*app.world().get::<Transform>(hero).unwrap(), Transform::IDENTITY);
}
