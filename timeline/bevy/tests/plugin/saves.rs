//! Cutscenes in the game's own save.

use bevy_app::App;
use bevy_ecs::prelude::*;
use bevy_light::PointLight;
use bevy_time::{Time, Virtual};
use bevy_transform::components::Transform;
use cueline_bevy::engine::serde_json;
use cueline_bevy::prelude::*;

use crate::fixtures::*;

const TALK: &str = r#"{ "duration": 4, "slots": [{ "name": "hero" }], "tracks": [
    { "type": "property", "target": "$hero", "property": "transform.position.y", "after": "restore",
      "keys": [{ "t": 0, "value": 0 }, { "t": 4, "value": 4 }] },
    { "type": "control", "clips": [{ "start": 1, "duration": 2, "prefab": "lamp.prefab.json" }] }] }"#;
const LAMP: &str = r#"{ "root": { "name": "Lamp", "light": { "type": "point" } } }"#;

fn project() -> Project {
    Project::new(&[
        ("talk.timeline.json", TALK),
        ("lamp.prefab.json", LAMP),
        ("rise.timeline.json", RISE),
    ])
}

#[derive(Resource)]
struct Outcome(Result<(), String>);

/// A game whose hero is the second of a party.
pub fn game(project: &Project) -> (App, Entity) {
    let mut app = project.app();
    app.add_observer(|it: On<Restored>, mut commands: Commands| {
        commands.insert_resource(Outcome(it.0.clone().map_err(|why| why.to_string())));
    });
    let member = |name| (Name::new(name), Transform::from_xyz(0.0, 9.0, 0.0));
    let party =
        app.world_mut().spawn((member("Party"), children![member("Dog"), member("Hero")])).id();
    let hero = below(app.world(), party, "Hero").unwrap();
    (app, hero)
}

fn talk(app: &mut App, hero: Entity) -> Entity {
    let director = director(app, "talk.timeline.json").with_binding("hero", hero);
    let talk = app.world_mut().spawn((director, Transform::IDENTITY)).id();
    wait_for_director(app, talk);
    talk
}

pub fn restore(app: &mut App, text: &str) {
    command(app, |it| it.restore_cutscenes(serde_json::from_str(text).unwrap()));
    wait(app, |app| app.world().contains_resource::<Outcome>());
    assert_eq!(app.world_mut().remove_resource::<Outcome>().unwrap().0, Ok(()));
}

pub fn save(app: &mut App) -> String {
    serde_json::to_string(&Save::take(app.world_mut()).unwrap()).unwrap()
}

fn assert_goes_on_from_two_seconds(app: &mut App, hero: Entity) {
    let state = |app: &mut App| (height(app, hero), count::<With<PointLight>>(app));
    assert_eq!(state(app), (2.0, 1));
    run(app, 1.5);
    assert_eq!(state(app), (3.5, 0));
    run(app, 1.0);
    assert_eq!(state(app), (9.0, 0));
}

#[test]
fn a_save_from_a_pause_menu_goes_on_in_a_later_run_whose_entities_are_others() {
    let project = project();
    let (mut app, hero) = game(&project);
    talk(&mut app, hero);
    run(&mut app, 2.0);
    app.world_mut().resource_mut::<Time<Virtual>>().pause();
    run(&mut app, 1.0);
    let saved = save(&mut app);

    let (mut app, hero) = game(&project);
    // Its twin has an id that the save has for another.
    let lift = play(&mut app, "rise.timeline.json", (Name::new("Lift"), Transform::IDENTITY));
    restore(&mut app, &saved);
    assert_goes_on_from_two_seconds(&mut app, hero);
    assert_eq!((height(&app, lift), app.world().get::<Director>(lift).is_some()), (0.0, false));
}

#[test]
fn a_stored_save_of_version_1_opens() {
    let project = project();
    let (mut app, hero) = game(&project);
    restore(&mut app, include_str!("save-1.json"));
    assert_goes_on_from_two_seconds(&mut app, hero);
}

#[test]
fn a_rollback_goes_back_any_number_of_times_and_leaves_nothing_over() {
    let project = project();
    let (mut app, hero) = game(&project);
    let before = save(&mut app);
    let talk = talk(&mut app, hero);
    run(&mut app, 2.0);
    let (saved, entities) = (save(&mut app), count::<With<Transform>>(&mut app));
    for _ in 0..3 {
        restore(&mut app, &saved);
        assert_eq!(count::<With<Transform>>(&mut app), entities);
        assert_goes_on_from_two_seconds(&mut app, hero);
    }
    restore(&mut app, &saved);
    restore(&mut app, &before);
    assert_eq!((height(&app, hero), count::<With<PointLight>>(&mut app)), (9.0, 0));
    assert!(cueline(&app).status(talk).is_none());
}

#[test]
fn a_save_that_would_lose_a_director_is_refused() {
    let project = project();
    let (mut app, _) = game(&project);
    let director = director(&app, "talk.timeline.json");
    app.world_mut().spawn(director);
    assert!(Save::take(app.world_mut()).unwrap_err().message().contains("still loading"));
}

#[test]
fn a_save_that_does_not_fit_changes_nothing() {
    #[derive(Resource, serde::Serialize, serde::Deserialize)]
    struct Gold<T>(T);

    let project = project();
    let (mut old, _) = game(&project);
    let saved = save(old.insert_resource(Gold(true)).save_with_cutscenes::<Gold<bool>>("gold"));
    let (mut app, hero) = game(&project);
    talk(app.save_with_cutscenes::<Gold<u32>>("gold"), hero);
    run(&mut app, 2.0);
    command(&mut app, |it| it.restore_cutscenes(serde_json::from_str(&saved).unwrap()));
    assert!(app.world().resource::<Outcome>().0.as_ref().unwrap_err().contains("`gold`"));
    assert_goes_on_from_two_seconds(&mut app, hero);
}

#[test]
fn a_restored_director_has_its_component_so_the_game_can_skip_or_remove_it() {
    let project = project();
    let (mut app, hero) = game(&project);
    talk(&mut app, hero);
    run(&mut app, 2.0);
    let saved = save(&mut app);

    let (mut app, hero) = game(&project);
    for _ in 0..2 {
        restore(&mut app, &saved);
        assert_eq!(count::<With<Director>>(&mut app), 1);
        assert_goes_on_from_two_seconds(&mut app, hero);
    }
    restore(&mut app, &saved);
    let world = app.world_mut();
    let talk = world.query_filtered::<Entity, With<Director>>().single(world).unwrap();
    command(&mut app, |it| _ = it.entity(talk).remove::<Director>());
    assert_eq!(height(&app, hero), 9.0);
}

#[test]
fn a_rollback_finds_a_nameless_stage_whose_director_has_changed() {
    let project = project();
    project.write("hero.timeline.json", TALK.replace("$hero", "Hero"));
    let (mut app, _) = game(&project);
    let cast = children![(Name::new("Hero"), Transform::from_xyz(0.0, 9.0, 0.0))];
    let stage = play(&mut app, "hero.timeline.json", (Transform::IDENTITY, cast));
    let hero = below(app.world(), stage, "Hero").unwrap();
    run(&mut app, 2.0);
    let saved = save(&mut app);
    command(&mut app, |it| _ = it.entity(stage).remove::<Director>());
    restore(&mut app, &saved);
    assert_goes_on_from_two_seconds(&mut app, hero);
}

#[test]
fn a_rollback_brings_back_one_that_has_moved_to_another_parent() {
    let project = project();
    let (mut app, hero) = game(&project);
    talk(&mut app, hero);
    run(&mut app, 2.0);
    let (saved, party) = (save(&mut app), app.world().get::<ChildOf>(hero).cloned());
    app.world_mut().spawn(Name::new("Boat")).add_child(hero);
    run(&mut app, 1.0);
    restore(&mut app, &saved);
    assert_eq!(app.world().get(hero), party.as_ref());
    assert_goes_on_from_two_seconds(&mut app, hero);
}

#[test]
fn a_rollback_does_not_give_one_namesake_the_part_of_another_that_is_gone() {
    let project = project();
    let (mut app, _) = game(&project);
    let [first, second] =
        [(); 2].map(|()| app.world_mut().spawn((Name::new("Guard"), Transform::IDENTITY)).id());
    for guard in [first, second] {
        talk(&mut app, guard);
        run(&mut app, 1.0);
    }
    let saved = save(&mut app);
    app.world_mut().despawn(first);
    run(&mut app, 0.5);
    restore(&mut app, &saved);
    assert_eq!(height(&app, second), 1.0);
}

#[test]
fn a_missing_member_of_the_cast_has_a_stand_in() {
    let project = project();
    let (mut app, hero) = game(&project);
    talk(&mut app, hero);
    run(&mut app, 2.0);
    let saved = save(&mut app);
    app.world_mut().despawn(hero);
    restore(&mut app, &saved);
    let stand_in = cueline(&app).find("Party/Hero").unwrap();
    assert_goes_on_from_two_seconds(&mut app, stand_in);
}

#[test]
fn scenes_keep_their_own_entities_in_a_later_run() {
    let project = project();
    let yard =
        r#"{ "entities": [{ "name": "Lift", "director": { "timeline": "rise.timeline.json" } }] }"#;
    project.write("yard.scene.json", yard);
    project.write(
        "sky.scene.json",
        r#"{ "entities": [{ "name": "Sun", "light": { "type": "point" } }] }"#,
    );
    let open = |app: &mut App, (file, name)| {
        let scene = CuelineScene(load(app, file));
        let scene = app.world_mut().spawn(scene).id();
        wait(app, |app| cueline(app).find(name).is_some());
        scene
    };
    let scenes = [("yard.scene.json", "Lift"), ("sky.scene.json", "Sun")];
    let (mut app, _) = game(&project);
    let _ = scenes.map(|it| open(&mut app, it));
    run(&mut app, 2.0);
    let saved = save(&mut app);

    // Files come in any order.
    let (mut app, _) = game(&project);
    let [sky, _] = [scenes[1], scenes[0]].map(|it| open(&mut app, it));
    restore(&mut app, &saved);
    let [lift, sun] = ["Lift", "Sun"].map(|it| cueline(&app).find(it).unwrap());
    assert_eq!(app.world().get::<Name>(lift).unwrap().as_str(), "Lift");
    assert_eq!((height(&app, lift), count::<With<PointLight>>(&mut app)), (2.0, 1));
    command(&mut app, |it| it.entity(sky).despawn());
    assert_eq!([lift, sun].map(|it| app.world().get_entity(it).is_ok()), [true, false]);
}
