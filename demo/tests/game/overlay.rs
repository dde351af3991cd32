//! The overlay for learners, read back from what it draws.

use cueline_engine::input::Key;
use cueline_engine::overlay::Mark;
use cueline_engine::seconds;
use cueline_timeline::testing::Headless;

fn with_overlay(mut game: Headless) -> Headless {
    cueline_demo::overlay::install(game.app_mut());
    game.world_mut().input_mut().tap(Key::Tab);
    game
}

fn sample() -> Headless {
    with_overlay(Headless::load("../assets/scenes/sample.scene.json").unwrap())
}

fn words(game: &Headless) -> Vec<&str> {
    let marks = game.world().overlay().marks().iter();
    marks
        .filter_map(|mark| if let Mark::Text(it) = mark { Some(&*it.content) } else { None })
        .collect()
}

#[track_caller]
fn assert_shown_in_order(game: &Headless, wanted: &[&str]) {
    let shown: Vec<_> = words(game).into_iter().filter(|it| wanted.contains(it)).collect();
    assert_eq!(shown, wanted, "in {:#?}", words(game));
}

#[test]
fn tab_shows_nested_directors_with_their_playheads_and_hides_them_again() {
    let mut game = sample();
    game.run_until(seconds(3.75));
    let (outer, inner) =
        (["Ruin: Arrival", "walk", "bow"], ["› Lantern: Lantern lights", "0.5 / 1.0 s"]);
    assert_shown_in_order(&game, &[&outer[..], &["› Gate: Gate opens"], &inner].concat());
    game.world_mut().input_mut().tap(Key::Tab);
    game.run_for(seconds(0.1));
    assert!(game.world().overlay().marks().is_empty());
}

#[test]
fn a_crossfade_shows_the_weight_of_each_clip() {
    let mut game = sample();
    game.run_until(seconds(2.1));
    assert_shown_in_order(&game, &["walk 80%  →  bow 20%"]);
}

#[test]
fn each_entry_is_listed_once_whether_the_journal_is_kept_drained_or_full() {
    for (drains, capacity) in [(false, 4096), (true, 4096), (false, 1)] {
        let mut game = sample();
        game.world_mut().journal_mut().set_capacity(capacity);
        for _ in 0..36 {
            game.run_for(seconds(0.1));
            if drains {
                game.world_mut().journal_mut().drain().for_each(drop);
            }
        }
        let entries = ["start Arrival", "marker greet", "start Gate opens", "marker spark"];
        assert_shown_in_order(&game, &entries);
    }
}

#[test]
fn a_crowd_of_loops_and_markers_stays_in_bounds_below_the_story() {
    let markers: Vec<_> = (0..5000).map(|t| format!(r#"{{ "t": {t}, "action": "a" }}"#)).collect();
    let busy = format!(r#"{{ "type": "signal", "markers": [{}] }}"#, markers.join(","));
    let idle = r#", { "type": "signal" }"#.repeat(99);
    let mill =
        r#"{ "name": "Mill", "director": { "timeline": "turn.timeline.json", "loop": true } },"#;
    let story = r#"{ "name": "Story", "director": { "timeline": "tale.timeline.json" } }"#;
    let mut game = Headless::new();
    game.add_file("turn.timeline.json", r#"{ "name": "Turn", "duration": 9000 }"#);
    game.add_file(
        "tale.timeline.json",
        format!(r#"{{ "name": "Tale", "duration": 5000, "tracks": [{busy}{idle}] }}"#),
    );
    game.add_file("a.scene.json", format!(r#"{{ "entities": [{}{story}] }}"#, mill.repeat(500)));
    game.spawn_scene("a.scene.json").unwrap();
    let mut game = with_overlay(game);
    game.run_for(seconds(0.1));

    assert_shown_in_order(
        &game,
        &[&["Story: Tale"][..], &["Mill: Turn"; 4], &["and 496 more"]].concat(),
    );
    let marks = game.world().overlay().marks();
    assert!(marks.len() < 400, "{} marks", marks.len());
    for mark in marks {
        if let Mark::Rectangle(corners, _) = mark {
            assert!(corners.iter().all(|it| it.offset.y < 560.0 && it.offset.x.abs() < 530.0));
        }
    }
}
