//! Saving, loading and rolling back.

use cueline_engine::actions::Action;
use cueline_engine::snapshot::Snapshot;
use cueline_engine::{Transform, seconds};
use cueline_tests::{Probe, STAGE, scene_in};
use cueline_timeline::testing::{Headless, state};
use cueline_timeline::{Sequencing, WaitOutcome};
use serde::{Deserialize, Serialize};

const MAIN: &str = r#"{ "name": "Slide", "duration": 4, "tracks": [
    { "type": "property", "target": "Prop", "property": "transform.position.x", "after": "restore",
      "keys": [{ "t": 0, "value": 10 }, { "t": 4, "value": 50 }] },
    { "type": "control", "clips": [{ "start": 1, "duration": 2, "prefab": "box.prefab.json" }] },
    { "type": "signal", "markers": [{ "t": 1, "action": "early" }, { "t": 3, "action": "late" }] }] }"#;
const BOX: &str = r#"{ "root": { "name": "Box", "torch": { "heat": 1, "fuel": 9 } } }"#;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Torch {
    heat: f32,
    fuel: f32,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
struct Score(u32);

fn game_of(timeline: &str) -> Headless {
    let mut game = Headless::new();
    game.world_mut().add_component::<Torch>("torch");
    game.world_mut().add_property("torch.heat", |torch: &mut Torch| &mut torch.heat);
    game.world_mut().save_resource::<Score>("score");
    scene_in(game, STAGE, &[("main.timeline.json", timeline), ("box.prefab.json", BOX)])
}

fn saved_at_two() -> Snapshot {
    game_of(MAIN).at(2.0).world_mut().snapshot().unwrap()
}

fn torch(game: &mut Headless) -> &mut Torch {
    let entity = game.world().find("Stage/Box").unwrap();
    game.world_mut().get_mut(entity).unwrap()
}

#[test]
fn a_new_game_goes_on_from_a_file_and_still_gives_back_what_was_borrowed() {
    let file = tempfile::NamedTempFile::new().unwrap().into_temp_path();
    saved_at_two().save(&file).unwrap();
    let mut game = game_of(MAIN);
    game.world_mut().restore(&Snapshot::open(&file).unwrap()).unwrap();
    assert_eq!((game.x("Stage/Prop"), game.has("Stage/Box")), (30.0, true));
    assert_eq!(
        game.at(5.0).journal().lines(),
        ["3 Stage despawn", "3 Stage marker late", "4 Stage end"]
    );
    assert_eq!(game.x("Stage/Prop"), 0.0);
}

#[test]
fn a_rollback_brings_back_entities_under_their_old_ids_and_opens_waits_again() {
    let mut game = game_of(MAIN);
    let late = game.director("Stage").unwrap().wait_for_marker("late");
    let snapshot = game.at(2.0).world_mut().snapshot().unwrap();
    let (instance, next) =
        (game.world().find("Stage/Box").unwrap(), game.world_mut().spawn("Next", None, ()));
    game.at(5.0).world_mut().restore(&snapshot).unwrap();
    assert_eq!((game.world().find("Stage/Box").unwrap(), game.has("Next")), (instance, false));
    assert_eq!(game.world_mut().spawn("Next", None, ()), next);
    assert_eq!(
        (late.poll(game.world()), late.poll(game.at(3.0).world())),
        (None, Some(WaitOutcome::Reached))
    );
}

#[test]
fn a_component_is_kept_whole_if_opted_in_and_otherwise_only_its_animatable_fields_are() {
    for (is_opted_in, fuel) in [(true, 2.0), (false, 9.0)] {
        let mut game = game_of(MAIN);
        if is_opted_in {
            game.world_mut().save_component::<Torch>("torch");
        }
        *torch(game.at(2.0)) = Torch { heat: 5.0, fuel: 2.0 };
        game.world_mut().insert_resource(Score(7));
        let snapshot = game.world_mut().snapshot().unwrap();
        game.at(5.0).world_mut().insert_resource(Score(0));
        game.world_mut().restore(&snapshot).unwrap();
        assert_eq!(*torch(&mut game), Torch { heat: 5.0, fuel });
        assert_eq!(game.world().resource(), Some(&Score(7)));
    }
}

#[test]
fn against_a_changed_timeline_it_says_so_and_lands_at_the_same_time() {
    let mut game =
        game_of(&MAIN.replace("50", "90").replace(r#""duration": 2"#, r#""duration": 0.5"#));
    game.world_mut().restore(&saved_at_two()).unwrap();
    assert!(
        game.world().diagnostics()[0].message().starts_with("the timeline `Slide` has changed")
    );
    assert_eq!(
        (game.playhead("Stage"), game.x("Stage/Prop"), game.has("Stage/Box")),
        (2.0, 50.0, false)
    );
    assert_eq!((game.at(5.0).x("Stage/Prop"), game.journal().markers()), (0.0, vec!["late"]));
}

#[test]
fn it_opens_in_a_project_that_has_moved() {
    let [mut old, mut new] = ["old", "new/place"].map(|folder| {
        let mut game = Headless::new();
        game.add_file(format!("{folder}/timelines/main.timeline.json"), MAIN);
        game.add_file(
            format!("{folder}/timelines/box.prefab.json"),
            r#"{ "root": { "name": "Box" } }"#,
        );
        let entities = STAGE.replace("main.", "../timelines/main.");
        game.add_file(
            format!("{folder}/scenes/main.scene.json"),
            format!(r#"{{ "entities": {entities} }}"#),
        );
        game.spawn_scene(format!("{folder}/scenes/main.scene.json")).map(|()| game).unwrap()
    });
    new.world_mut().restore(&old.at(2.0).world_mut().snapshot().unwrap()).unwrap();
    assert_eq!((new.x("Stage/Prop"), new.world().diagnostics().len()), (30.0, 0));
}

#[test]
fn a_file_that_is_cut_short_changed_or_newer_is_refused() {
    let (text, file) =
        (serde_json::to_string(&saved_at_two()).unwrap(), tempfile::NamedTempFile::new().unwrap());
    for (damaged, cause) in [
        (text[..text.len() / 2].to_owned(), "damaged or cut short"),
        (text.replace("30.0", "31.0"), "checksum does not match"),
        (text.replacen(r#""version":2"#, r#""version":3"#, 1), "version 3 is newer"),
        (MAIN.to_owned(), "not a snapshot"),
    ] {
        std::fs::write(&file, damaged).unwrap();
        let fault = Snapshot::open(&file).unwrap_err();
        assert!(
            fault.message().contains(cause) && fault.place().unwrap().path() == file.path(),
            "{fault}"
        );
    }
}

#[test]
fn one_that_does_not_fit_the_game_leaves_the_running_world_as_it_was() {
    let mut other = game_of(MAIN);
    other.world_mut().save_resource::<String>("score");
    other.world_mut().insert_resource("plenty".to_owned());
    let mut game = game_of(MAIN);
    let before = state(game.at(1.5).world());
    let fault =
        game.world_mut().restore(&other.at(3.5).world_mut().snapshot().unwrap()).unwrap_err();
    assert!(fault.message().contains("`score`"), "{fault}");
    assert_eq!(state(game.world()), before);
    assert_eq!(game.at(5.0).journal().markers(), ["early", "late"]);
}

#[test]
fn what_could_not_be_loaded_again_is_not_saved() {
    let mut game = game_of(MAIN);
    game.world_mut().spawn("Lost", None, (Transform::at([f32::NAN; 3].into()),));
    let fault = game.world_mut().snapshot().unwrap_err();
    assert!(fault.message().contains("`transform` of `Lost`"), "{fault}");
}

#[test]
fn inside_an_action_it_is_refused_with_the_mend() {
    let mut game = game_of(MAIN);
    game.world_mut().add_action(Action::new("early", |call| {
        let fault = call.world.snapshot().unwrap_err();
        call.world.set_variable("fault", fault.message());
    }));
    game.run_for(seconds(2.0));
    assert!(
        game.world()
            .variables()
            .get("fault")
            .unwrap()
            .as_str()
            .unwrap()
            .contains("request_snapshot")
    );
}

#[test]
fn a_timeline_played_from_code_comes_back_in_a_game_that_never_loaded_it() {
    let [mut old, mut new] = [(); 2].map(|()| game_of("{}"));
    [&mut old, &mut new].into_iter().for_each(|game| game.add_file("slide.timeline.json", MAIN));
    let (timeline, stage) =
        (old.world_mut().load("slide.timeline.json").unwrap(), old.world().find("Stage").ok());
    let end = old.world_mut().play(cueline_timeline::Director::new(timeline), stage).wait_for_end();
    new.world_mut().restore(&old.at(2.0).world_mut().snapshot().unwrap()).unwrap();
    assert_eq!(new.at(3.0).x("Stage/Prop"), 40.0);
    assert_eq!(end.poll(new.at(4.0).world()), Some(WaitOutcome::Completed));
}

#[test]
fn a_checkpoint_marker_gets_its_snapshot_at_the_end_of_the_step() {
    let mut game = game_of(MAIN);
    game.world_mut().add_action(Action::new("early", |call| {
        call.world.request_snapshot(|world, snapshot| world.insert_resource(snapshot.unwrap()));
    }));
    game.set_step(seconds(0.75));
    let snapshot: Snapshot = game.at(5.0).world_mut().remove_resource().unwrap();
    let mut game = game_of(MAIN);
    game.world_mut().restore(&snapshot).unwrap();
    assert_eq!((game.playhead("Stage"), game.at(5.0).journal().markers()), (1.5, vec!["late"]));
}

#[test]
fn a_restore_leaves_the_entities_that_are_still_there_where_they_are() {
    let mut game = game_of(MAIN);
    let own = game.world_mut().ecs_mut().spawn((Score(3),));
    let snapshot = game.at(2.0).world_mut().snapshot().unwrap();
    let address = |game: &Headless| &raw const *game.world().get::<Score>(own).unwrap();
    let before = address(game.at(5.0));
    game.world_mut().restore(&snapshot).unwrap();
    assert_eq!(address(&game), before);
}
