//! What moves a playhead and what stops it: pause, disable, freeze, speed and loops.

use cueline_engine::{Time, seconds};
use cueline_tests::{Probe, scene};
use cueline_timeline::DirectorState;
use cueline_timeline::testing::Headless;

/// Two seconds long: `Cart` rolls ten metres a second, and `bell` rings half way.
const ROLL: &str = r#"{ "duration": 2, "tracks": [
    { "type": "property", "target": "Cart", "property": "transform.position.x",
      "keys": [{ "t": 0, "value": 0 }, { "t": 2, "value": 20 }] },
    { "type": "signal", "markers": [{ "t": 1, "action": "bell" }] }] }"#;

/// `Town/Road` plays [`ROLL`], with these further fields on its director.
fn road(settings: &str) -> Headless {
    let entities = format!(
        r#"[{{ "name": "Town", "children": [{{ "name": "Road", "children": [{{ "name": "Cart" }}],
            "director": {{ "timeline": "roll.timeline.json", {settings} }} }}] }}]"#
    );
    scene(&entities, &[("roll.timeline.json", ROLL)])
}

fn set_active(game: &mut Headless, path: &str, active: bool) {
    let entity = game.world().find(path).unwrap();
    game.world_mut().set_active(entity, active);
}

const ROAD: &str = "Town/Road";
const CART: &str = "Town/Road/Cart";
const A_SECOND_LATE: [&str; 3] =
    ["0 Town/Road start", "2 Town/Road marker bell", "3 Town/Road end"];

#[test]
fn a_timeline_plays_once_and_finishes() {
    let mut game = road("");
    assert_eq!([0.5, 2.0, 9.0].map(|t| game.at(t).x(CART)), [5.0, 20.0, 20.0]);
    assert_eq!(game.status(ROAD).unwrap().state, DirectorState::Finished);
    game.director(ROAD).unwrap().play();
    assert_eq!(
        game.at(12.0).journal().lines(),
        ["0 Town/Road start", "1 Town/Road marker bell", "2 Town/Road end"]
    );
}

#[test]
fn a_paused_director_keeps_its_time() {
    let mut game = road("");
    game.at(0.5).director(ROAD).unwrap().pause();
    assert_eq!(game.at(1.5).x(CART), 5.0);
    game.director(ROAD).unwrap().play();
    assert_eq!(game.at(9.0).journal().lines(), A_SECOND_LATE);
}

#[test]
fn an_inactive_ancestor_disables_a_director_which_keeps_its_time() {
    let mut game = road("");
    set_active(game.at(0.5), "Town", false);
    assert_eq!(game.at(1.5).playhead(ROAD), 0.5);
    set_active(&mut game, "Town", true);
    assert_eq!(game.at(9.0).journal().lines(), A_SECOND_LATE);
}

#[test]
fn a_time_scale_of_zero_freezes_a_director_which_keeps_its_time() {
    let mut game = road("");
    game.at(0.5).world_mut().set_time_scale(0.0);
    assert_eq!(game.at(1.5).playhead(ROAD), 0.5);
    game.world_mut().set_time_scale(1.0);
    assert_eq!(game.at(9.0).journal().lines(), A_SECOND_LATE);
}

#[test]
fn a_director_that_cannot_move_has_not_started() {
    for settings in [r#""playing": false"#, r#""speed": 0"#] {
        let mut game = road(&format!(r#""time": 0.5, {settings}"#));
        assert_eq!(game.at(1.0).x(CART), 0.0);
        game.director(ROAD).unwrap().set_speed(1.0).play();
        assert_eq!(game.at(1.1).x(CART), 6.0);
        assert_eq!(game.journal().lines(), ["1 Town/Road start"]);
    }
}

#[test]
fn pausing_on_a_marker_does_not_fire_it_again() {
    let mut game = road("");
    game.at(1.0).director(ROAD).unwrap().pause();
    game.at(2.0).director(ROAD).unwrap().play();
    assert_eq!(game.at(9.0).journal().markers(), ["bell"]);
}

#[test]
fn speed_multiplies_the_time_scale_unless_the_clock_is_unscaled() {
    for (clock, playhead) in [("game", 0.5), ("unscaled", 2.0), ("manual", 0.0)] {
        let mut game = road(&format!(r#""speed": 2, "clock": "{clock}""#));
        game.world_mut().set_time_scale(0.25);
        assert_eq!(game.at(1.0).playhead(ROAD), playhead, "{clock}");
    }
}

#[test]
fn a_change_of_speed_takes_effect_at_its_instant() {
    let mut game = road("");
    game.at(0.5).director(ROAD).unwrap().set_speed(5.0);
    assert_eq!(
        game.at(1.0).journal().lines(),
        ["0 Town/Road start", "0.6 Town/Road marker bell", "0.8 Town/Road end"]
    );
}

#[test]
fn a_manual_clock_moves_only_when_advanced() {
    let mut game = road(r#""clock": "manual""#);
    game.at(5.0).director(ROAD).unwrap().advance(seconds(1.5));
    assert_eq!(game.at(9.0).x(CART), 15.0);
    assert_eq!(game.journal().lines(), ["5 Town/Road start", "5 Town/Road marker bell"]);
}

#[test]
fn one_step_over_many_laps_does_every_lap_with_no_second_start() {
    let mut game = road(r#""loop": true"#);
    game.app_mut().step_simulation(seconds(200.5));
    assert_eq!(game.journal().markers().len(), 100);
    assert_eq!(game.journal().of_kind("@sequence").lines(), ["0 Town/Road start"]);
    assert_eq!(game.x(CART), 5.0);
}

#[test]
fn laps_end_a_loop() {
    let mut game = road(r#""loop": true, "laps": 3"#);
    assert_eq!(game.at(9.0).journal().markers(), ["bell"; 3]);
    assert_eq!(game.journal().lines().last().unwrap(), "6 Town/Road end");
}

#[test]
fn ping_pong_turns_round_and_a_forward_marker_is_silent_on_the_way_back() {
    let mut game = road(r#""loop": "pingpong""#);
    assert_eq!([1.5, 2.5, 3.5, 4.5].map(|t| game.at(t).x(CART)), [15.0, 15.0, 5.0, 5.0]);
    assert_eq!(game.journal().markers(), ["bell"]);
}

#[test]
fn a_step_with_too_many_wraps_is_cut_short_with_one_warning() {
    let mut game = road(r#""loop": true"#);
    game.app_mut().step_simulation(seconds(10_000.0));
    assert_eq!(game.journal().warnings(), ["turn-limit"]);
    assert!((1024..=1025).contains(&game.journal().markers().len()));
}

#[test]
fn the_playhead_is_exact_after_ten_hours() {
    let mut game = road(r#""loop": true, "speed": 1.25"#);
    game.set_step(seconds(7.0) + Time::FLICK);
    assert_eq!(game.at(36_000.4).playhead(ROAD), 0.5);
}

#[test]
fn stop_cancels_and_restart_plays_from_zero() {
    let mut game = road("");
    game.at(0.5).director(ROAD).unwrap().stop();
    assert_eq!(game.at(3.0).playhead(ROAD), 0.0);
    game.director(ROAD).unwrap().restart();
    assert_eq!(
        game.at(4.0).journal().lines(),
        [
            "0 Town/Road start",
            "0.5 Town/Road cancel",
            "3 Town/Road start",
            "4 Town/Road marker bell"
        ]
    );
}
