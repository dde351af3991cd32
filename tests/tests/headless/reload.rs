//! Changing a timeline, a clip or a prefab while it plays.

use std::fs;
use std::time::{Duration, Instant};

use cueline_engine::Time;
use cueline_tests::{Probe, STAGE, scene};
use cueline_timeline::testing::Headless;

const MAIN: &str = r#"{ "duration": 4, "tracks": [
    { "type": "property", "target": "Prop", "property": "transform.position.x",
      "keys": [{ "t": 0, "value": 10 }, { "t": 4, "value": 50 }] },
    { "type": "control", "clips": [{ "start": 1, "duration": 2, "prefab": "box.prefab.json" }] },
    { "type": "signal", "markers": [{ "t": 1, "action": "early" }, { "t": 3, "action": "late" }] }] }"#;
const BOX: &str = r#"{ "root": { "name": "Box", "transform": { "position": [1, 0, 0] } } }"#;

fn playing(timeline: &str) -> Headless {
    scene(STAGE, &[("main.timeline.json", timeline), ("box.prefab.json", BOX)])
}

fn save(game: &mut Headless, path: &str, text: &str) {
    game.add_file(path, text);
    assert!(game.world_mut().reload(path).unwrap());
    game.app_mut().step_simulation(Time::ZERO);
}

#[test]
fn the_new_timeline_shows_at_the_same_time_and_nothing_fires_twice() {
    let mut game = playing(MAIN);
    let instance = game.at(1.0).world().find("Stage/Box").unwrap();
    save(&mut game, "main.timeline.json", &MAIN.replace("50", "90"));
    assert_eq!((game.x("Stage/Prop"), game.world().find("Stage/Box").unwrap()), (30.0, instance));
    assert_eq!(game.at(5.0).journal().lines(), playing(MAIN).at(5.0).journal().lines());
}

#[test]
fn what_the_old_one_held_and_the_new_one_lacks_is_given_back() {
    let mut game = playing(MAIN);
    save(game.at(2.0), "main.timeline.json", r#"{ "duration": 4 }"#);
    assert_eq!(
        (game.x("Stage/Prop"), game.has("Stage/Box"), game.playhead("Stage")),
        (0.0, false, 2.0)
    );
}

#[test]
fn what_is_left_of_a_paused_instant_still_waits() {
    let paused = MAIN.replace(
        r#"{ "t": 1, "action""#,
        r#"{ "t": 1, "action": "director.pause" }, { "t": 1, "action""#,
    );
    let mut game = playing(&paused);
    save(game.at(2.0), "main.timeline.json", &paused.replace("50", "90"));
    game.director("Stage").unwrap().play();
    assert_eq!(game.at(9.0).journal().markers(), ["director.pause", "early", "late"]);
}

#[test]
fn a_hold_that_is_still_there_holds_on_and_one_that_is_gone_lets_go() {
    let held = MAIN.replace(
        r#""tracks": ["#,
        r#""tracks": [{ "type": "flow", "items": [{ "t": 2, "hold": "ask" }] },"#,
    );
    let mut game = playing(&held);
    save(game.at(5.0), "main.timeline.json", &held.replace("50", "90"));
    assert_eq!(
        (game.at(6.0).x("Stage/Prop"), game.journal().of_kind("@flow").lines().len()),
        (50.0, 1)
    );
    save(&mut game, "main.timeline.json", MAIN);
    assert_eq!(game.at(7.0).playhead("Stage"), 3.0);
}

#[test]
fn a_finished_director_takes_the_new_timeline_when_it_plays_again() {
    let mut game = playing(MAIN);
    save(game.at(5.0), "main.timeline.json", &MAIN.replace("50", "90"));
    assert_eq!(game.x("Stage/Prop"), 50.0);
    game.director("Stage").unwrap().restart();
    assert_eq!(game.at(9.0).x("Stage/Prop"), 90.0);
}

#[test]
fn a_changed_prefab_is_spawned_anew() {
    let mut game = playing(MAIN);
    save(game.at(2.0), "box.prefab.json", &BOX.replace("[1,", "[7,"));
    assert_eq!(game.x("Stage/Box"), 7.0);
    assert!(!game.at(3.0).has("Stage/Box"));
}

#[test]
fn a_changed_clip_shows_at_once() {
    let clip =
        r#"{ "tracks": [{ "trait": "Transform", "field": "x", "keys": [{ "t": 0, "v": 3 }] }] }"#;
    let timeline =
        r#"{ "tracks": [{ "type": "animation", "clips": [{ "start": 0, "clip": "nod" }] }] }"#;
    let mut game = scene(
        r#"[{ "name": "Actor", "director": { "timeline": "a.timeline.json" },
              "animator": { "clips": [{ "name": "nod", "clip": "nod.anim.json" }] } }]"#,
        &[("a.timeline.json", timeline), ("nod.anim.json", clip)],
    );
    save(game.at(1.0), "nod.anim.json", &clip.replace('3', "8"));
    assert_eq!(game.x("Actor"), 8.0);
}

#[test]
fn the_watcher_sees_saves_in_place_by_rename_and_in_two_writes() {
    let folder = tempfile::tempdir().unwrap();
    let [main, draft, scene] =
        ["main.timeline.json", "draft", "main.scene.json"].map(|name| folder.path().join(name));
    let at = |x: u32| {
        format!(
            r#"{{ "tracks": [{{ "type": "property", "target": "Prop",
        "property": "transform.position.x", "keys": [{{ "t": 0, "value": {x} }}] }}] }}"#
        )
    };
    fs::write(&main, at(1))
        .and(fs::write(&scene, format!(r#"{{ "entities": {STAGE} }}"#)))
        .unwrap();
    let mut game = Headless::load(&scene).unwrap();
    game.at(1.0).world_mut().watch_files().unwrap();
    let mut step_until = |is_done: &dyn Fn(&Headless) -> bool| {
        let start = Instant::now();
        while !is_done(&game) {
            assert!(start.elapsed() < Duration::from_secs(60), "the change never came");
            std::thread::sleep(Duration::from_millis(10));
            game.app_mut().step_simulation(Time::ZERO);
        }
    };

    fs::write(&main, at(2)).unwrap();
    step_until(&|game| game.x("Stage/Prop") == 2.0);
    fs::write(&draft, at(3)).and(fs::rename(&draft, &main)).unwrap();
    step_until(&|game| game.x("Stage/Prop") == 3.0);
    fs::write(&main, &at(4)[..30]).unwrap();
    let says_why = |game: &Headless| {
        game.world().diagnostics().iter().any(|it| it.message().contains("broken JSON"))
    };
    step_until(&|game| says_why(game) && game.x("Stage/Prop") == 3.0);
    fs::write(&main, at(4)).unwrap();
    step_until(&|game| game.x("Stage/Prop") == 4.0);
}

#[test]
fn play_goes_on_without_a_deleted_file_or_folder_and_takes_it_up_when_it_returns() {
    let folder = tempfile::tempdir().unwrap();
    let [cuts, scene] = ["cuts", "main.scene.json"].map(|name| folder.path().join(name));
    let write = |x: u32| {
        let timeline = format!(
            r#"{{ "tracks": [{{ "type": "property", "target": "Prop",
            "property": "transform.position.x", "keys": [{{ "t": 0, "value": {x} }}] }}] }}"#
        );
        fs::create_dir_all(&cuts).unwrap();
        fs::write(cuts.join("main.timeline.json"), timeline).unwrap();
    };
    write(1);
    let entities = STAGE.replace("main.timeline.json", "cuts/main.timeline.json");
    fs::write(&scene, format!(r#"{{ "entities": {entities} }}"#)).unwrap();
    let mut game = Headless::load(&scene).unwrap();
    game.at(1.0).world_mut().watch_files().unwrap();
    let mut step_until = |x: f32, warning: &str| {
        let (start, mut said) = (Instant::now(), String::new());
        while game.x("Stage/Prop") != x || !said.contains(warning) {
            assert!(start.elapsed() < Duration::from_secs(60), "no {x} or `{warning}`: {said}");
            std::thread::sleep(Duration::from_millis(10));
            game.app_mut().step_simulation(Time::ZERO);
            said.extend(game.world_mut().diagnostics_mut().take().iter().map(|it| it.to_string()));
        }
    };

    fs::remove_file(cuts.join("main.timeline.json")).unwrap();
    step_until(1.0, "there is no such file");
    write(2);
    step_until(2.0, "");
    fs::remove_dir_all(&cuts).unwrap();
    step_until(2.0, "there is no such file");
    for x in [3, 4] {
        write(x);
        step_until(x as f32, "");
    }
}

// Windows refuses to rename a folder above one that is watched.
#[cfg(unix)]
#[test]
fn the_watcher_follows_the_path_when_a_folder_above_is_replaced() {
    let folder = tempfile::tempdir().unwrap();
    let at = |name: &str| folder.path().join(name);
    let write = |top: &str, x: u32| {
        let timeline = format!(
            r#"{{ "tracks": [{{ "type": "property", "target": "Prop",
            "property": "transform.position.x", "keys": [{{ "t": 0, "value": {x} }}] }}] }}"#
        );
        fs::create_dir_all(at(top).join("assets/cuts")).unwrap();
        fs::write(at(top).join("assets/cuts/main.timeline.json"), timeline).unwrap();
    };
    write("game", 1);
    let entities = STAGE.replace("main.timeline.json", "game/assets/cuts/main.timeline.json");
    fs::write(at("main.scene.json"), format!(r#"{{ "entities": {entities} }}"#)).unwrap();
    let mut game = Headless::load(at("main.scene.json")).unwrap();
    game.at(1.0).world_mut().watch_files().unwrap();
    // The first write comes with the folder, and only a new watch sees the second.
    let mut shows_two_writes = |first: u32| {
        for x in [first, first + 1] {
            write("game", x);
            let start = Instant::now();
            while game.x("Stage/Prop") != x as f32 {
                assert!(start.elapsed() < Duration::from_secs(60), "{x} never came");
                std::thread::sleep(Duration::from_millis(10));
                game.app_mut().step_simulation(Time::ZERO);
            }
        }
    };

    fs::rename(at("game/assets"), at("game/old")).unwrap();
    shows_two_writes(2);
    fs::rename(at("game"), at("older")).unwrap();
    shows_two_writes(4);
    for (target, first) in [("one", 6), ("two", 8)] {
        write(target, 0);
        fs::remove_dir_all(at("game")).unwrap();
        std::os::unix::fs::symlink(at(target), at("game")).unwrap();
        shows_two_writes(first);
    }
}
