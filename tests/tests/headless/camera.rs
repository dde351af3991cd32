//! The camera track: shots, blends, rigs and shake.

use cueline_engine::glam::Vec3;
use cueline_engine::scene::View;
use cueline_engine::{Transform, seconds};
use cueline_tests::{Probe, rounded, try_scene};
use cueline_timeline::testing::{Headless, Laws};

/// The game's camera is at x = -10, `A` at 0 and `B` at 10. The hero walks along X, a metre a second.
const ENTITIES: &str = r#"[
    { "name": "View", "camera": { "fov": 60, "main": true }, "transform": { "position": [-10, 0, 0] } },
    { "name": "Stage", "director": { "timeline": "main.timeline.json" }, "children": [
        { "name": "A", "camera": { "fov": 40 } },
        { "name": "B", "camera": { "fov": 60 }, "transform": { "position": [10, 0, 0] } },
        { "name": "Hero" }] },
    { "name": "Other", "director": { "timeline": "other.timeline.json", "playing": false } }]"#;
const WALK: &str = r#"{ "type": "property", "target": "Hero", "property": "transform.position.x",
    "keys": [{ "t": 0, "value": 0 }, { "t": 8, "value": 8 }] }"#;
const OTHER: &str = r#"{ "duration": 20, "tracks": [{ "type": "camera", "shots": [
    { "start": 0, "end": 20, "camera": { "position": [50, 0, 0] }, "blend": 2 }] }] }"#;

fn with_tracks(tracks: &str, child: &str) -> Headless {
    let main = format!(r#"{{ "duration": 8, "tracks": [{WALK}, {tracks}] }}"#);
    let child =
        format!(r#"{{ "duration": 2, "tracks": [{{ "type": "camera", "shots": [{child}] }}] }}"#);
    let files = [
        ("main.timeline.json", &*main),
        ("child.timeline.json", &child),
        ("other.timeline.json", OTHER),
    ];
    try_scene(Headless::new(), ENTITIES, &files).unwrap()
}

fn shooting(shots: &str) -> Headless {
    with_tracks(&format!(r#"{{ "type": "camera", "shots": [{shots}] }}"#), "")
}

fn view(game: &mut Headless, instant: f64) -> View {
    game.at(instant).world().view().unwrap()
}

fn xs<const N: usize>(game: &mut Headless, instants: [f64; N]) -> [f32; N] {
    instants.map(|instant| rounded(view(game, instant).position.x))
}

#[test]
fn shots_cut_and_blend_and_the_camera_is_given_back() {
    let mut game = shooting(
        r#"{ "start": 1, "end": 2, "camera": "A" },
        { "start": 2, "end": 6, "camera": "B", "blend": { "duration": 2, "ease": "quadIn" } }"#,
    );
    assert_eq!(xs(&mut game, [0.5, 1.0, 3.0]), [-10.0, 0.0, 2.5]);
    assert_eq!(view(&mut game, 3.0).fov, 45.0);
    assert_eq!((xs(&mut game, [5.0, 6.0]), game.world().screen().shot), ([10.0, -10.0], None));
}

#[test]
fn the_first_shot_blends_from_the_live_game_camera_and_the_last_back_to_it() {
    let mut game =
        shooting(r#"{ "start": 0, "end": 8, "camera": "B", "blend": 2, "blendOut": 2 }"#);
    assert_eq!(xs(&mut game, [1.0]), [0.0]);
    let own = game.world().find("View").unwrap();
    game.world_mut().get_mut::<Transform>(own).unwrap().position.x = -30.0;
    assert_eq!(xs(&mut game, [1.5, 8.0, 9.0, 10.0]), [0.0, 10.0, -10.0, -30.0]);
}

#[test]
fn a_stop_blends_out_and_a_skip_leaves_as_much_of_the_blend_as_watching_does() {
    for (command, end, wanted) in
        [("stop", 6, 0.0), ("skip", 8, 0.0), ("skip", 7, -10.0), ("skip", 6, -10.0)]
    {
        let make = || {
            shooting(&format!(r#"{{ "start": 0, "end": {end}, "camera": "B", "blendOut": 2 }}"#))
        };
        let mut game = make();
        let mut director = game.at(1.0).director("Stage").unwrap();
        _ = if command == "skip" { director.skip() } else { director.stop() };
        assert_eq!(xs(&mut game, [2.0, 3.0]), [wanted, -10.0], "{command} {end}");
        assert_eq!(game.world().screen().shot, None);
        Laws::of(|| Ok(make())).check().unwrap().assert_kept();
    }
}

#[test]
fn a_scrub_shows_a_blend_out_though_no_shot_has_played() {
    let own = r#"{ "type": "camera", "shots": [{ "start": 2, "end": 4, "camera": "B", "blendOut": 2 }] }"#;
    let nested = r#"{ "type": "control", "clips": [{ "start": 2, "subdirector": true, "timeline": "child.timeline.json" }] }"#;
    for tracks in [own, nested] {
        let make =
            || with_tracks(tracks, r#"{ "start": 0, "end": 2, "camera": "B", "blendOut": 2 }"#);
        let mut game = make();
        game.director("Stage").unwrap().pause().scrub(seconds(4.5));
        assert_eq!(xs(&mut game, [0.0, 9.0]), [5.0, 5.0]);
        assert_eq!(xs(&mut make(), [4.5]), [5.0]);
        Laws::of(|| Ok(make())).check().unwrap().assert_kept();
    }
}

#[test]
fn a_blend_out_goes_on_evenly_through_a_hold_a_jump_a_stop_and_the_end() {
    let flows = [
        "",
        r#"{ "t": 4.25, "hold": "wait" }"#,
        r#"{ "t": 4.5, "jump": "on" }, { "t": 7, "label": "on" }"#,
        r#"{ "t": 4, "jump": "on" }, { "t": 8, "label": "on" }"#,
    ];
    for (flow, stops) in flows.into_iter().flat_map(|it| [(it, false), (it, true)]) {
        let tracks = format!(
            r#"{{ "type": "flow", "items": [{flow}] }},
            {{ "type": "camera", "shots": [{{ "start": 0, "end": 4, "camera": "B", "blendOut": 2 }}] }}"#
        );
        let mut game = with_tracks(&tracks, "");
        assert_eq!(xs(&mut game, [4.5, 5.0]), [5.0, 0.0], "{flow}");
        let mut director = game.director("Stage").unwrap();
        _ = if stops { director.stop() } else { director.release(None, None) };
        assert_eq!(xs(&mut game, [5.5, 5.75, 6.0]), [-5.0, -7.5, -10.0], "{flow} {stops}");
        Laws::of(|| Ok(with_tracks(&tracks, ""))).check().unwrap().assert_kept();
    }
}

#[test]
fn a_shot_blends_from_a_blend_out_and_that_does_not_come_back() {
    let mut game = shooting(
        r#"{ "start": 0, "end": 2, "camera": "B", "blendOut": 4 }, { "start": 3, "end": 4.5, "camera": "A", "blend": 1 }"#,
    );
    assert_eq!(xs(&mut game, [3.0, 3.5, 4.25, 5.0]), [5.0, 1.25, 0.0, -10.0]);
}

#[test]
fn a_shot_that_has_ended_holds_its_last_instant_and_one_that_overlaps_moves_on() {
    for (end, wanted) in [(2, 6.0), (8, 6.5)] {
        let shots = format!(
            r#"{{ "start": 0, "end": {end}, "camera": "Hero" }}, {{ "start": 2, "end": 8, "camera": "B", "blend": 2 }}"#
        );
        assert_eq!(xs(&mut shooting(&shots), [3.0]), [wanted]);
    }
}

#[test]
fn a_blend_reaches_into_and_out_of_nested_timelines() {
    let tracks = r#"{ "type": "camera", "shots": [{ "start": 0, "end": 4, "camera": "A" }, { "start": 4, "end": 8, "camera": "A", "blend": 2 }] },
        { "type": "control", "clips": [{ "start": 2, "subdirector": true, "timeline": "child.timeline.json" }] }"#;
    let make = || with_tracks(tracks, r#"{ "start": 0, "end": 2, "camera": "B", "blend": 1 }"#);
    assert_eq!(xs(&mut make(), [1.0, 2.5, 3.5, 4.5, 7.0]), [0.0, 5.0, 10.0, 7.5, 0.0]);
    Laws::of(|| Ok(make())).check().unwrap().assert_kept();
}

#[test]
fn the_director_started_later_has_the_camera_and_blends_from_the_other() {
    let mut game = shooting(r#"{ "start": 0, "end": 8, "camera": "B" }"#);
    game.at(1.0).director("Other").unwrap().play();
    assert_eq!(xs(&mut game, [2.0, 4.0]), [30.0, 50.0]);
    game.director("Other").unwrap().stop();
    assert_eq!(xs(&mut game, [4.0]), [10.0]);
}

#[test]
fn two_cameras_that_look_at_points_keep_a_shared_subject_in_the_middle() {
    let mut game = shooting(
        r#"{ "start": 0, "end": 2, "camera": { "position": [0, 0, 2], "lookAt": [0, 0, 0] } },
        { "start": 2, "end": 8, "camera": { "position": [20, 0, 0], "lookAt": [0, 0, 0] }, "blend": 4 }"#,
    );
    let view = view(&mut game, 3.0);
    assert!((view.position + view.forward() * 6.5).length() < 1e-4, "{view:?}");
}

#[test]
fn a_dolly_runs_at_an_even_speed_in_its_directors_space_and_watches_an_entity() {
    let mut game = shooting(
        r#"{ "start": 0, "end": 8, "camera": { "lookAt": "Hero",
        "dolly": { "points": [[0, 0, 5], [1, 0, 5], [8, 0, 5]] } } }"#,
    );
    let stage = game.world().find("Stage").unwrap();
    game.world_mut().get_mut::<Transform>(stage).unwrap().position.x = 100.0;
    for instant in [1.0, 2.0, 6.0] {
        let view = view(&mut game, instant);
        assert!(
            view.position.abs_diff_eq(Vec3::new(100.0 + instant as f32, 0.0, 5.0), 1e-3),
            "{view:?}"
        );
        assert!(view.forward().abs_diff_eq(Vec3::NEG_Z, 1e-3));
    }
}

#[test]
fn a_follow_camera_lags_by_its_damping_after_a_seek_too() {
    let mut game = shooting(
        r#"{ "start": 0, "end": 8, "camera": { "follow": { "target": "Hero", "offset": [0, 1, 4], "damping": 0.5 } } }"#,
    );
    assert!(view(&mut game, 5.0).position.abs_diff_eq(Vec3::new(4.5, 1.0, 4.0), 0.01));
    game.director("Stage").unwrap().seek(seconds(7.0));
    assert_eq!(xs(&mut game, [5.0]), [6.5]);
}

#[test]
fn keys_take_over_each_channel_from_the_rig() {
    let mut game = shooting(
        r#"{ "start": 0, "end": 8, "camera": { "position": [0, 0, 0], "fov": 30, "keys": [
        { "t": 2, "position": [4, 0, 0], "ease": "quadIn" }, { "t": 4, "position": [8, 0, 0], "fov": 70 }] } }"#,
    );
    assert_eq!(view(&mut game, 1.0).fov, 40.0);
    assert_eq!(xs(&mut game, [1.0, 3.0, 7.0]), [2.0, 5.0, 8.0]);
}

#[test]
fn shake_depends_on_its_seed_and_the_time_alone_and_stays_within_its_size() {
    let shaken = |seed: u32, step: f64, instant: f64| {
        let mut game = shooting(&format!(
            r#"{{ "start": 0, "end": 8, "camera": "A", "shake": {{ "position": 0.1,
            "seed": {seed}, "keys": [{{ "t": 2, "value": 1 }}, {{ "t": 3, "value": 0 }}] }} }}"#
        ));
        game.set_step(seconds(step));
        view(&mut game, instant)
    };
    assert_eq!(shaken(1, 0.1, 1.3), shaken(1, 0.013, 1.3));
    assert_ne!(shaken(1, 0.1, 1.3), shaken(2, 0.1, 1.3));
    assert!((0.001..=0.1).contains(&shaken(1, 0.1, 1.3).position.abs().max_element()));
    assert_eq!(shaken(1, 0.1, 4.0).position, Vec3::ZERO);
}

#[test]
fn a_shot_whose_camera_is_missing_is_journaled_and_reported_but_not_shown() {
    let mut game = shooting(r#"{ "start": 1, "end": 2, "camera": "Herp" }"#);
    assert_eq!(xs(&mut game, [1.5]), [-10.0]);
    assert_eq!(
        (game.journal().warnings(), game.journal().of_kind("@shot").lines().len()),
        (vec!["lost-target"], 1)
    );
    assert_eq!(game.world().diagnostics()[0].help(), Some("`Stage` has a child `Hero`"));
}

#[test]
fn a_malformed_rig_is_reported_and_the_other_shots_play() {
    for (rig, cause) in [
        (r#"{ "dolly": { "points": [[0, 0, 0]] } }"#, "two points or more"),
        (r#"{ "position": [0, 0, 0], "follow": "Hero" }"#, "only one of"),
        (r#"{ "fov": 0 }"#, "from 1 to 179"),
    ] {
        let mut game = shooting(&format!(
            r#"{{ "start": 0, "end": 8, "camera": {rig} }}, {{ "start": 0, "end": 8, "camera": "B" }}"#
        ));
        assert!(
            game.world().diagnostics()[0].message().contains(cause),
            "{:?}",
            game.world().diagnostics()
        );
        assert_eq!(xs(&mut game, [1.0]), [10.0]);
    }
}
