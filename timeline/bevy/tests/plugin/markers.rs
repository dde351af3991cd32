//! Markers as observer events, and run conditions.

use bevy_app::{App, Update};
use bevy_ecs::prelude::*;
use bevy_transform::components::Transform;
use cueline_bevy::prelude::*;
use cueline_bevy::testing::{bevy_world, headless};
use cueline_bevy::timeline::testing::{Law, Laws};
use serde::{Deserialize, Serialize};

use crate::fixtures::*;

const SHOP: &str = r#"{ "duration": 4, "tracks": [
    { "type": "screen", "scenes": [{ "start": 0, "end": 2, "lockInput": true }] },
    { "type": "signal", "target": "Till", "markers": [
        { "t": 0.3, "action": "ring" }, { "t": 3, "action": "pay", "params": { "coins": 5 } }] }] }"#;

#[derive(Deserialize)]
struct Ring;

#[derive(Deserialize)]
struct Pay {
    coins: u32,
}

#[derive(Resource, Default, Serialize, Deserialize)]
struct Purse(u32);

#[derive(Resource, Default)]
struct Log(Vec<String>);

fn shop(project: &Project, is_lasting: bool) -> (App, Entity) {
    let mut app = project.app();
    match is_lasting {
        true => app.add_lasting_marker::<Pay>("pay"),
        false => app.add_marker::<Pay>("pay"),
    };
    app.init_resource::<Log>().init_resource::<Purse>().save_with_cutscenes::<Purse>("purse");
    app.add_marker::<Ring>("ring");
    app.add_observer(|it: On<Marker<Pay>>, mut purse: ResMut<Purse>| purse.0 += it.params.coins);
    let shop =
        (Name::new("Shop"), director(&app, "shop.timeline.json"), children![Name::new("Till")]);
    let shop = app.world_mut().spawn(shop).id();
    (app, shop)
}

#[test]
fn an_observer_runs_at_its_markers_instant_and_its_commands_are_obeyed_there() {
    let project = Project::new(&[("shop.timeline.json", SHOP)]);
    let (mut app, shop) = shop(&project, true);
    app.add_observer(
        |it: On<Marker<Ring>>,
         mut commands: Commands,
         cueline: Res<Cueline>,
         names: Query<&Name>,
         mut log: ResMut<Log>| {
            let time = cueline.status(it.director).unwrap().time.as_seconds();
            log.0.push(format!("{} at {time}", names.get(it.target).unwrap()));
            commands.director(it.director).pause();
        },
    );
    app.add_observer(|_: On<SequenceStarted>, mut log: ResMut<Log>| log.0.push("start".into()));
    app.add_observer(|_: On<SequenceEnded>, mut log: ResMut<Log>| log.0.push("end".into()));
    wait_for_director(&mut app, shop);
    let [pay, end] = command(&mut app, |it| {
        [it.director(shop).wait_for_marker("pay"), it.director(shop).wait_for_end()]
    });
    run(&mut app, 1.0);
    assert_eq!(cueline(&app).status(shop).unwrap().time, seconds(0.3));
    assert_eq!(pay.poll(cueline(&app)), None);

    command(&mut app, |it| _ = it.director(shop).skip());
    assert_eq!(app.world().resource::<Log>().0, ["start", "Till at 0.3", "end"]);
    assert_eq!(app.world().resource::<Purse>().0, 5);
    let outcomes = [pay, end].map(|it| it.poll(cueline(&app)));
    assert_eq!(outcomes, [Some(WaitOutcome::Reached), Some(WaitOutcome::Completed)]);
}

#[test]
fn the_law_checks_find_a_marker_that_should_be_lasting() {
    let project = Project::new(&[("shop.timeline.json", SHOP)]);
    let check = |is_lasting| Laws::of(|| headless(shop(&project, is_lasting).0)).check().unwrap();
    check(true).assert_kept();
    assert_eq!(
        Vec::from_iter(check(false).breaches().iter().map(|it| it.law)),
        [Law::SkipIsWatching]
    );
}

#[test]
fn a_timeline_sees_what_a_lasting_marker_did_at_any_step_size() {
    let jump = r#"{ "duration": 3, "tracks": [
        { "type": "signal", "markers": [{ "t": 1, "action": "teleport" }] },
        { "type": "path", "clips": [{ "start": 1.1, "end": 3, "points": [[0, 0, 0]] }] }] }"#;
    let project = Project::new(&[(
        "jump.timeline.json",
        &jump.replace(r#""type": "path","#, r#""type": "path", "target": "Hero","#),
    )]);
    let places = [0.01, 0.7, 2.0].map(|step| {
        let mut app = project.app();
        app.add_lasting_marker::<Ring>("teleport");
        let director = director(&app, "jump.timeline.json");
        let stage = app.world_mut().spawn((director, Transform::IDENTITY)).id();
        let hero =
            app.world_mut().spawn((Name::new("Hero"), Transform::IDENTITY, ChildOf(stage))).id();
        app.add_observer(move |_: On<Marker<Ring>>, mut all: Query<&mut Transform>| {
            all.get_mut(hero).unwrap().translation.x = 10.0;
        });
        let mut game = headless(app).unwrap();
        game.set_step(seconds(step));
        game.run_for(seconds(2.0));
        bevy_world(&mut game).get::<Transform>(hero).unwrap().translation.x
    });
    assert!((1.0..9.0).contains(&places[0]) && places == [places[0]; 3], "{places:?}");
}

#[test]
fn run_conditions_follow_the_lock_the_director_and_variables() {
    let project = Project::new(&[("shop.timeline.json", SHOP)]);
    let (mut app, shop) = shop(&project, true);
    let note = |word: &'static str| move |mut log: ResMut<Log>| log.0.push(word.into());
    let systems = (
        (|mut log: ResMut<Log>| log.0.clear()),
        note("locked").run_if(input_is_locked),
        note("playing").run_if(cutscene_is_playing::<Director>),
        note("paid").run_if(variable_is("paid", true)),
    );
    app.add_systems(Update, systems.chain());
    wait_for_director(&mut app, shop);
    let after = |app: &mut App, seconds| {
        run(app, seconds);
        app.world().resource::<Log>().0.join(" ")
    };
    assert_eq!([1.0, 2.0, 2.0].map(|it| after(&mut app, it)), ["locked playing", "playing", ""]);
    command(&mut app, |it| it.cueline(|world| world.set_variable("paid", true)));
    assert_eq!(after(&mut app, 0.125), "paid");
}

#[test]
fn a_director_that_an_observer_takes_away_fires_no_more_even_in_that_frame() {
    let project =
        Project::new(&[("shop.timeline.json", &SHOP.replace(r#""t": 3"#, r#""t": 0.31"#))]);
    let ways: [fn(EntityCommands); 2] =
        [|mut it| it.despawn(), |mut it| _ = it.remove::<Director>()];
    for end in ways {
        let (mut app, shop) = shop(&project, true);
        app.add_observer(move |it: On<Marker<Ring>>, mut commands: Commands| {
            end(commands.entity(it.director));
        });
        wait_for_director(&mut app, shop);
        run(&mut app, 1.0);
        assert_eq!(app.world().resource::<Purse>().0, 0);
        assert!(!cueline(&app).world().screen().is_input_locked);
    }
}

#[test]
fn an_observer_of_the_end_may_start_the_next_on_the_same_entity() {
    let project = Project::new(&[("shop.timeline.json", SHOP)]);
    let (mut app, shop) = shop(&project, true);
    let next = director(&app, "shop.timeline.json");
    app.add_observer(move |it: On<SequenceEnded>, mut commands: Commands| {
        commands.entity(it.entity).insert(next.clone());
    });
    wait_for_director(&mut app, shop);
    let end = command(&mut app, |it| it.director(shop).wait_for_end());
    run(&mut app, 5.0);
    assert_eq!(end.poll(cueline(&app)), Some(WaitOutcome::Completed));
    assert_eq!(cueline(&app).status(shop).unwrap().time, seconds(1.0));
    command(&mut app, |it| _ = it.director(shop).skip());
    run(&mut app, 1.0);
    assert_eq!(cueline(&app).status(shop).unwrap().time, seconds(1.0));
    assert_eq!(app.world().resource::<Purse>().0, 10);
}

#[test]
fn an_empty_timeline_that_starts_anew_at_each_end_does_not_hang_the_frame() {
    let project =
        Project::new(&[("shop.timeline.json", r#"{ "duration": "auto", "tracks": [] }"#)]);
    let (mut app, shop) = shop(&project, true);
    let next = director(&app, "shop.timeline.json");
    app.add_observer(
        move |it: On<SequenceEnded>, mut commands: Commands, mut ends: ResMut<Purse>| {
            ends.0 += 1;
            assert!(ends.0 < 1000);
            commands.entity(it.entity).insert(next.clone());
        },
    );
    wait_for_director(&mut app, shop);
    run(&mut app, 0.5);
    assert!(app.world().resource::<Purse>().0 > 200);
}

#[test]
fn a_skip_pays_although_its_director_goes_in_the_same_frame() {
    let partings: [fn(&mut EntityCommands, Director); 3] = [
        |shop, _| shop.despawn(),
        |shop, _| _ = shop.remove::<Director>(),
        |shop, anew| _ = shop.insert(anew),
    ];
    for (number, part) in partings.into_iter().enumerate() {
        let twice = SHOP.replace(
            "} }] }] }",
            r#"} }, { "t": 3.5, "action": "pay", "params": { "coins": 2 } }] }] }"#,
        );
        let project = Project::new(&[("shop.timeline.json", &twice)]);
        let (mut app, shop) = shop(&project, true);
        wait_for_director(&mut app, shop);
        let anew = director(&app, "shop.timeline.json");
        command(&mut app, |it| {
            it.director(shop).skip();
            part(&mut it.entity(shop), anew);
        });
        run(&mut app, 0.5);
        assert_eq!(app.world().resource::<Purse>().0, 7, "{number}");
        let status = cueline(&app).status(shop);
        assert_eq!(status.is_some_and(|it| it.time < seconds(1.0)), number == 2);
    }
}
