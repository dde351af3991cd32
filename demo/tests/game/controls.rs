//! What each of the player's keys does.

use cueline_demo::{Setup, is_choosing};
use cueline_engine::animation::Animator;
use cueline_engine::audio::Recorder;
use cueline_engine::glam::{Vec2, Vec3, Vec3Swizzles};
use cueline_engine::input::{Button, Key};
use cueline_engine::{Transform, seconds};
use cueline_timeline::testing::Headless;

use crate::*;

fn clip(game: &Headless) -> String {
    let hero = game.world().find("Player").unwrap();
    game.world().get::<Animator>(hero).unwrap().playing().unwrap().to_owned()
}

fn is_heard(game: &Headless, file: &str) -> bool {
    game.world().voices().any(|voice| voice.playback.label.ends_with(file))
}

fn at_the_question() -> Headless {
    let mut game = game_at("keeper");
    tap(&mut game, Key::E);
    tap(&mut game, Key::Enter);
    assert!(is_choosing(game.world()), "a skip stops at the choice");
    game
}

#[test]
fn the_hero_walks_and_runs_away_from_the_camera_to_footsteps_and_music() {
    let mut game = game_at("explore");
    let mut travel = |keys: &[Key], gait: &str| {
        let from = position(&game, "Player");
        hold(&mut game, keys, seconds(1.0));
        assert_eq!(clip(&game), gait);
        (position(&game, "Player") - from).dot(game.world().main_view().unwrap().forward())
    };
    let (walked, ran) = (travel(&[Key::W], "walk"), travel(&[Key::W, Key::ShiftLeft], "run"));
    assert!(walked > 1.0 && ran > 2.0 * walked, "{walked} m, then {ran} m");
    assert!(is_heard(&game, "step.ogg") && is_heard(&game, "wander.ogg"));
    game.run_for(seconds(0.5));
    assert_eq!(clip(&game), "idle");
}

#[test]
fn the_mouse_turns_the_camera_and_with_it_the_keys() {
    let mut game = game_at("braziers");
    let ahead = |game: &Headless| game.world().main_view().unwrap().forward().xz().normalize();
    let right = ahead(&game).perp();
    game.world_mut().input_mut().move_mouse(Vec2::new(500.0, 0.0));
    game.run_for(seconds(STEP));
    assert!(ahead(&game).dot(right) > 0.9);

    let from = position(&game, "Player");
    hold(&mut game, &[Key::W], seconds(0.5));
    assert!((position(&game, "Player") - from).xz().normalize().dot(ahead(&game)) > 0.99);
}

#[test]
fn the_hero_stays_on_the_jetty_goes_round_the_keeper_and_needs_the_bridge() {
    let mut game = game_at("explore");
    let start = position(&game, "Player");
    hold(&mut game, &[Key::D, Key::ShiftLeft], seconds(2.0));
    assert!(position(&game, "Player").distance(start) < 2.0);

    let mut game = game_at("keeper");
    for _ in 0..40 {
        hold(&mut game, &[Key::W], seconds(STEP));
        assert!(position(&game, "Player").distance(position(&game, "Cottage/Keeper")) > 0.5);
    }

    let mut game = game_at("bridge");
    let crosses = |game: &mut Headless| {
        hold(game, &[Key::W, Key::A], seconds(2.5));
        hold(game, &[Key::W], seconds(3.0));
        position(game, "Player").z < position(game, "Bridge").z + 1.0
    };
    assert!(!crosses(&mut game));
    let mut game = game_at("bridge");
    tap(&mut game, Key::E);
    game.run_to_end("Bridge", seconds(30.0)).unwrap();
    assert!(crosses(&mut game), "the hero is at {}", position(&game, "Player"));
}

#[test]
fn the_keys_do_nothing_while_a_cutscene_locks_them() {
    let [still, pushed] = [&[][..], &[Key::A, Key::Left]].map(|keys| {
        let mut game = game_at("guardian");
        hold(&mut game, keys, seconds(1.0));
        (position(&game, "Player"), position(&game, "View"), clip(&game))
    });
    assert_eq!(still, pushed);
}

#[test]
fn the_view_blends_from_the_opening_to_the_games_camera_with_no_jump() {
    let mut game = game_with(&Setup::default());
    game.run_to_end("Opening", seconds(60.0)).unwrap();
    let eye = |game: &Headless| -> Vec3 { game.world().view().unwrap().position };
    assert!(game.world().screen().shot.is_some());
    for _ in 0..100 {
        let before = eye(&game);
        game.run_for(seconds(STEP));
        assert!(eye(&game).distance(before) < 0.6, "from {before} to {}", eye(&game));
    }
    assert_eq!(game.world().view(), game.world().main_view());
}

#[test]
fn space_pauses_and_t_slows_every_timeline() {
    let mut game = game_at("guardian");
    let mut progress_after = |key| {
        tap(&mut game, key);
        let before = game.status("Gate").unwrap().time;
        game.run_for(seconds(1.0));
        game.status("Gate").unwrap().time - before
    };
    let progress = [Key::Space, Key::Enter, Key::T, Key::Space, Key::T].map(&mut progress_after);
    assert_eq!(progress, [0.0, 0.0, 0.0, 0.25, 1.0].map(seconds));
}

#[test]
fn a_pause_is_silent() {
    let mut game = game_at("explore");
    Recorder::attach(game.app_mut());
    let mut peak_after = |key| {
        tap(&mut game, key);
        game.run_for(seconds(1.0));
        let mix = game.world().resource::<Recorder>().unwrap().samples();
        mix.iter().rev().take(24_000).map(|[left, _]| left.abs()).fold(0.0, f32::max)
    };
    let [paused, playing] = [Key::Space, Key::Space].map(&mut peak_after);
    assert!(paused < 1e-5 && playing > 0.01, "{paused} and {playing}");
}

#[test]
fn the_camera_stays_on_the_heros_side_of_the_gatehouse() {
    let mut game = game_at("lantern");
    let (hero, gate) = (game.world().find("Player").unwrap(), position(&game, "Gate"));
    // Two metres behind the eastern tower, with his back to it.
    game.world_mut().get_mut::<Transform>(hero).unwrap().position =
        gate + Vec3::new(2.6, 0.0, -3.0);
    game.run_for(seconds(STEP));
    assert!(position(&game, "View").z < gate.z - 1.0, "{}", position(&game, "View"));
}

#[test]
fn an_option_is_taken_by_its_digit_by_the_arrows_or_by_the_mouse() {
    let by_digit = |game: &mut Headless| tap(game, Key::Digit2);
    let by_arrows = |game: &mut Headless| {
        [Key::Down, Key::Down, Key::Enter].into_iter().for_each(|key| tap(game, key));
    };
    let by_mouse = |game: &mut Headless| {
        game.world_mut().input_mut().point_at(Some(Vec2::new(0.5, 0.62)));
        tap(game, Button::Left);
    };
    for answer in [by_digit, by_arrows, by_mouse] {
        let mut game = at_the_question();
        tap(&mut game, Key::Digit3);
        tap(&mut game, Button::Left);
        assert_shows(&game, "2.  I must sail on.");
        answer(&mut game);
        assert_eq!(variable(game.world(), "vow"), "sail");
        assert_eq!(variable(game.world(), "metKeeper"), false, "answering skips nothing");
    }
}

#[test]
fn l_switches_hints_and_dialogue_to_french_and_back() {
    let mut game = game_at("keeper");
    tap(&mut game, Key::L);
    assert_shows(&game, "E   Parler");
    tap(&mut game, Key::L);
    assert_shows(&game, "E   Speak");

    let mut game = at_the_question();
    let english = on_screen(&game);
    tap(&mut game, Key::L);
    let french = on_screen(&game);
    assert!(english.lines().all(|line| !french.contains(line)), "{english}\n{french}");
}
