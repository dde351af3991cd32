//! Loading, failing to load, and reloading.

use bevy_asset::{AssetServer, Handle};
use bevy_ecs::prelude::*;
use bevy_transform::components::Transform;
use cueline_bevy::prelude::*;
use cueline_bevy::timeline::{Subtitles, Timeline};

use crate::fixtures::*;

const MASTER: &str = r#"{ "duration": 4, "tracks": [{ "type": "control", "clips": [
    { "start": 0, "subdirector": true, "timeline": "../shots/rise.timeline.json" }] }] }"#;

#[derive(Resource, Default)]
struct Faults(Vec<String>);

fn note(failed: On<DirectorFailed>, mut faults: ResMut<Faults>) {
    faults.0.push(failed.fault.to_string());
}

#[test]
fn a_file_that_a_timeline_reaches_is_fetched_and_reloads_in_mid_play() {
    let project =
        Project::new(&[("film/master.timeline.json", MASTER), ("shots/rise.timeline.json", RISE)]);
    let mut app = project.app();
    let lift = play(&mut app, "film/master.timeline.json", Transform::IDENTITY);
    run(&mut app, 1.0);
    assert_eq!(height(&app, lift), 1.0);

    project.write("shots/rise.timeline.json", RISE.replace(r#""value": 4"#, r#""value": 8"#));
    app.world().resource::<AssetServer>().reload("film/master.timeline.json");
    wait(&mut app, |app| height(app, lift) == 2.0);
    assert_eq!(cueline(&app).status(lift).unwrap().time, seconds(1.0));
}

#[test]
fn a_faulty_file_is_told_of_once_with_its_place_and_plays_when_mended() {
    let project = Project::new(&[("rise.timeline.json", "{\n  \"duration\": oops }")]);
    let mut app = project.app();
    app.init_resource::<Faults>().add_observer(note);
    let director = director(&app, "rise.timeline.json");
    let lift = app.world_mut().spawn((director, Transform::IDENTITY)).id();
    let end = command(&mut app, |it| it.director(lift).wait_for_end());
    wait(&mut app, |app| end.poll(cueline(app)) == Some(WaitOutcome::Cancelled));
    run(&mut app, 1.0);
    let faults = &app.world().resource::<Faults>().0;
    assert!(faults.len() == 1 && faults[0].contains("rise.timeline.json:2:15"), "{faults:?}");

    project.write("rise.timeline.json", RISE);
    app.world().resource::<AssetServer>().reload("rise.timeline.json");
    wait_for_director(&mut app, lift);
    run(&mut app, 1.0);
    assert_eq!(height(&app, lift), 1.0);
}

#[test]
fn a_missing_file_a_wrong_kind_and_an_empty_handle_all_fail() {
    let project = Project::new(&[("rise.timeline.json", RISE)]);
    let mut app = project.app();
    app.init_resource::<Faults>().add_observer(note);
    let (missing, wrong) =
        (director(&app, "gone.timeline.json"), CuelineScene(load(&app, "rise.timeline.json")));
    app.world_mut().spawn_batch([missing, Director::new(Handle::default())]);
    app.world_mut().spawn(wrong);
    wait(&mut app, |app| app.world().resource::<Faults>().0.len() == 3);
    assert!(app.world().resource::<Faults>().0.iter().any(|it| it.contains("gone.timeline.json")));
}

#[test]
fn nothing_outside_the_assets_folder_is_read() {
    let project = Project::new(&[
        ("assets/master.timeline.json", MASTER),
        ("shots/rise.timeline.json", RISE),
    ]);
    let mut app = app(&format!("{}/assets", project.path()));
    let lift = play(&mut app, "master.timeline.json", Transform::IDENTITY);
    run(&mut app, 1.0);
    assert_eq!(height(&app, lift), 0.0);
}

#[test]
fn commands_wait_for_a_director_that_is_loading() {
    let project = Project::new(&[("rise.timeline.json", RISE)]);
    let mut app = project.app();
    let director = director(&app, "rise.timeline.json");
    let lift = command(&mut app, |commands| {
        let lift = commands.spawn((director.paused(), Transform::IDENTITY)).id();
        commands.director(lift).seek(seconds(3.0));
        lift
    });
    wait_for_director(&mut app, lift);
    assert_eq!(height(&app, lift), 3.0);
}

#[test]
fn a_timeline_is_freed_with_its_last_handle() {
    let project =
        Project::new(&[("film/master.timeline.json", MASTER), ("shots/rise.timeline.json", RISE)]);
    let mut app = project.app();
    let lift = play(&mut app, "film/master.timeline.json", Transform::IDENTITY);
    let loaded = |app: &_| cueline(app).world().assets().all::<Timeline>().count();
    assert_eq!(loaded(&app), 2);
    app.world_mut().despawn(lift);
    wait(&mut app, |app| loaded(app) == 0);
}

#[test]
fn commands_wait_for_the_director_that_replaces_a_failed_one() {
    let project = Project::new(&[("rise.timeline.json", RISE)]);
    let mut app = project.app();
    let spare = director(&app, "rise.timeline.json");
    app.add_observer(move |it: On<DirectorFailed>, mut commands: Commands| {
        commands.entity(it.entity).insert(spare.clone());
        commands.director(it.entity).seek(seconds(3.0));
    });
    let lift = play(&mut app, "gone.timeline.json", Transform::IDENTITY);
    assert_eq!(height(&app, lift), 3.0);
}

#[test]
fn a_language_is_set_in_mid_line() {
    let project = Project::new(&[
        (
            "halt.timeline.json",
            r#"{ "duration": 4, "strings": "halt.strings.json", "tracks": [{ "type": "dialogue",
                "lines": [{ "id": "halt", "start": 0, "end": 4, "text": "Halt!" }] }] }"#,
        ),
        ("halt.strings.json", r#"{ "languages": { "fr": { "halt": "Halte !" } } }"#),
    ]);
    let mut app = project.app();
    play(&mut app, "halt.timeline.json", ());
    run(&mut app, 1.0);
    command(&mut app, |it| it.cueline(|world| world.set_language("fr")));
    assert_eq!(&*cueline(&app).subtitles()[0].text, "Halte !");
}
