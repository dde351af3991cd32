//! Entities that come, move and go while a timeline plays.

use bevy_camera::visibility::Visibility;
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use bevy_light::PointLight;
use bevy_transform::components::Transform;
use cueline_bevy::prelude::*;

use crate::fixtures::*;

const HALL: &str = r#"{ "duration": 4, "slots": [{ "name": "guest" }], "tracks": [
    { "type": "property", "target": "Gate/Door", "property": "transform.position.y", "after": "restore",
      "keys": [{ "t": 0, "value": 0 }, { "t": 4, "value": 4 }] },
    { "type": "property", "target": "$guest", "property": "transform.position.y", "after": "restore",
      "keys": [{ "t": 0, "value": 7 }] },
    { "type": "control", "clips": [{ "start": 0, "duration": 4, "prefab": "lamp.prefab.json" }] }] }"#;
const LAMP: &str =
    r#"{ "root": { "name": "Lamp", "light": { "type": "point", "intensity": 2 } } }"#;

fn hall() -> Project {
    Project::new(&[
        ("hall.timeline.json", HALL),
        ("lamp.prefab.json", LAMP),
        ("rise.timeline.json", RISE),
    ])
}

fn named(name: &'static str) -> impl Bundle {
    (Name::new(name), Transform::IDENTITY)
}

type Change = fn(&mut EntityWorldMut);

#[test]
fn a_target_is_found_when_it_comes_and_let_go_when_it_leaves() {
    let project = hall();
    let mut app = project.app();
    let hall = play(&mut app, "hall.timeline.json", Transform::IDENTITY);
    run(&mut app, 1.0);
    let gate = app.world_mut().spawn((named("Gate"), ChildOf(hall))).id();
    let door = app.world_mut().spawn((named("Door"), ChildOf(gate))).id();
    run(&mut app, 1.0);
    assert_eq!(height(&app, door), 2.0);

    app.world_mut().entity_mut(door).remove::<ChildOf>();
    app.world_mut().despawn(gate);
    run(&mut app, 1.0);
    assert_eq!(height(&app, door), 0.0);
    app.world_mut().despawn(door);
    run(&mut app, 1.5);
    assert_eq!(cueline(&app).status(hall).unwrap().state, DirectorState::Finished);
}

#[test]
fn however_a_director_goes_all_that_it_held_is_given_back() {
    let project = hall();
    let ways: [fn(&mut Commands, Entity); 3] = [
        |commands, it| commands.entity(it).despawn(),
        |commands, it| _ = commands.entity(it).remove::<Director>(),
        |commands, it| _ = commands.director(it).stop(),
    ];
    for end in ways {
        let mut app = project.app();
        let guest = app.world_mut().spawn(Transform::from_xyz(0.0, 1.0, 0.0)).id();
        let hall = play(&mut app, "hall.timeline.json", Transform::IDENTITY);
        let wait =
            command(&mut app, |it| it.director(hall).bind("guest", Some(guest)).wait_for_end());
        run(&mut app, 1.0);
        assert_eq!((height(&app, guest), count::<With<PointLight>>(&mut app)), (7.0, 1));

        command(&mut app, |commands| end(commands, hall));
        assert_eq!((height(&app, guest), count::<With<PointLight>>(&mut app)), (1.0, 0));
        assert_eq!(wait.poll(cueline(&app)), Some(WaitOutcome::Cancelled));
        // A command to what is gone does nothing.
        command(&mut app, |it| _ = it.director(hall).skip());
    }
}

#[test]
fn the_game_may_despawn_what_a_timeline_spawned() {
    let project = hall();
    let mut app = project.app();
    let hall = play(&mut app, "hall.timeline.json", (Name::new("Hall"), Transform::IDENTITY));
    run(&mut app, 1.0);
    let lamp = cueline(&app).find("Hall/Lamp").unwrap();
    app.world_mut().despawn(lamp);
    run(&mut app, 4.0);
    assert_eq!(count::<With<PointLight>>(&mut app), 0);
    assert_eq!(cueline(&app).status(hall).unwrap().state, DirectorState::Finished);
}

#[test]
fn a_director_stands_still_while_it_is_hidden_or_disabled() {
    let project = hall();
    let mut app = project.app();
    let room = app.world_mut().spawn((Transform::IDENTITY, Visibility::Visible)).id();
    let lift = play(&mut app, "rise.timeline.json", (Transform::IDENTITY, ChildOf(room)));
    let changes: [(Change, f64); 4] = [
        (|it| _ = it.insert(Visibility::Hidden), 0.0),
        (|it| _ = it.insert(Visibility::Visible), 1.0),
        (|it| _ = it.insert(Disabled), 1.0),
        (|it| _ = it.remove::<Disabled>(), 2.0),
    ];
    for (change, time) in changes {
        change(&mut app.world_mut().entity_mut(room));
        run(&mut app, 1.0);
        assert_eq!(cueline(&app).status(lift).unwrap().time, seconds(time));
    }
}

#[test]
fn a_scene_is_despawned_with_its_entity() {
    let scene = r#"{ "entities": [{ "name": "Hall", "director": { "timeline": "hall.timeline.json" } }, { "name": "Yard" }] }"#;
    let project = hall();
    project.write("hall.scene.json", scene);
    let mut app = project.app();
    let scene = CuelineScene(load(&app, "hall.scene.json"));
    let scene = app.world_mut().spawn(scene).id();
    wait(&mut app, |app| cueline(app).find("Hall").is_some());
    run(&mut app, 1.0);
    assert_eq!(count::<With<Transform>>(&mut app), 4);
    command(&mut app, |it| it.entity(scene).despawn());
    assert_eq!((count::<With<Transform>>(&mut app), cueline(&app).world().ecs().len()), (0, 0));
}

#[test]
fn a_target_is_followed_however_it_is_renamed() {
    let project = hall();
    let mut app = project.app();
    let gate = (named("Gate"), children![named("Flap")]);
    let hall = play(&mut app, "hall.timeline.json", children![gate]);
    let door = below(app.world(), hall, "Flap").unwrap();
    let changes: [(Change, f32); 4] = [
        (|it| it.get_mut::<Name>().unwrap().set("Door"), 0.5),
        (|it| _ = it.insert(Name::new("Flap")), 0.0),
        (|it| _ = it.insert(Name::new("Door")), 1.5),
        (|it| _ = it.remove::<Name>(), 0.0),
    ];
    for (change, expected) in changes {
        change(&mut app.world_mut().entity_mut(door));
        run(&mut app, 0.5);
        assert_eq!(height(&app, door), expected);
    }
}

#[test]
fn a_parent_and_its_child_may_change_places_in_one_frame() {
    let project = hall();
    let mut app = project.app();
    let door = (named("Door"), children![named("Gate")]);
    let hall = play(&mut app, "hall.timeline.json", children![door]);
    let [door, gate] = ["Door", "Gate"].map(|it| below(app.world(), hall, it).unwrap());
    app.world_mut().entity_mut(door).remove::<ChildOf>();
    app.world_mut().entity_mut(gate).insert(ChildOf(hall)).add_child(door);
    run(&mut app, 1.0);
    assert_eq!((app.world().get(door), height(&app, door)), (Some(&ChildOf(gate)), 1.0));
}

#[test]
fn a_director_that_goes_in_the_frame_it_came_leaves_nothing() {
    let project = hall();
    let mut app = project.app();
    let director = director(&app, "hall.timeline.json");
    let wait = command(&mut app, |commands| {
        let hall = commands.spawn((director, children![named("Gate")])).id();
        let wait = commands.director(hall).wait_for_end();
        commands.entity(hall).despawn();
        wait
    });
    assert_eq!(wait.poll(cueline(&app)), Some(WaitOutcome::Cancelled));
    assert!(Save::take(app.world_mut()).is_ok() && cueline(&app).world().ecs().is_empty());
}
