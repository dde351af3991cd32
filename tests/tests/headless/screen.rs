//! The screen track: transitions, bars, title cards and the input lock.

use cueline_engine::animation::Ease;
use cueline_engine::glam::Vec3;
use cueline_engine::overlay::Mark;
use cueline_engine::properties::Color;
use cueline_engine::screen::{Backdrop, Pattern, Transition};
use cueline_engine::seconds;
use cueline_tests::{Probe, stage};
use cueline_timeline::Sequencing;
use cueline_timeline::builder::{
    CameraTrack, Rig, ScreenScene, ScreenTrack, Shot, TimelineBuilder,
};
use cueline_timeline::testing::{Headless, Laws};
use serde_json::json;

/// Eight seconds, with a cut at 4 from a view at x = 1 to one at x = 2.
fn showing(scenes: &str) -> Headless {
    stage(&format!(
        r#"{{ "duration": 8, "tracks": [{{ "type": "screen", "scenes": [{scenes}] }},
        {{ "type": "camera", "shots": [{{ "start": 0, "end": 4, "camera": {{ "position": [1, 0, 0] }} }},
                                       {{ "start": 4, "end": 8, "camera": {{ "position": [2, 0, 0] }} }}] }}] }}"#
    ))
}

#[test]
fn a_transition_comes_from_the_picture_before_it_or_else_from_a_colour() {
    let mut game = showing(
        r##"{ "start": 0, "end": 4, "transition": { "type": "fade", "duration": 2 } },
        { "start": 4, "end": 8, "transition": { "type": "Wipe", "duration": 2, "ease": "quadIn" },
          "transitionOut": { "type": "radial", "duration": 1, "color": "#ffffff" } }"##,
    );
    assert_eq!(
        game.at(0.5).world().screen().transition,
        Some(Transition::new(Pattern::Fade, Backdrop::Color(Color::BLACK), 0.25))
    );
    assert_eq!(game.at(3.0).world().screen().transition, None);
    let wipe = game.at(5.0).world().screen().transition.unwrap();
    assert!(
        matches!(wipe.from, Backdrop::View(view) if view.position.x == 1.0)
            && wipe.progress == 0.25,
        "{wipe:?}"
    );
    assert_eq!(
        game.at(7.75).world().screen().transition,
        Some(Transition::new(Pattern::Radial, Backdrop::Color(Color::WHITE), 0.25))
    );
}

#[test]
fn only_a_prefab_that_ends_or_begins_with_a_later_scene_makes_its_old_picture_another() {
    for (scene, clip, is_black) in [
        (2, [1, 1], false),
        (2, [2, 3], false),
        (2, [1, 2], true),
        (2, [3, 2], true),
        (0, [0, 3], true),
    ] {
        let timeline = json!({ "duration": 8, "tracks": [
            { "type": "control", "clips": [{ "start": clip[0], "duration": clip[1], "prefab": "a.prefab.json" }] },
            { "type": "screen", "scenes": [{ "start": scene, "end": 8, "transition": { "type": "fade", "duration": 2 } }] }] });
        let entities =
            r#"[{ "name": "Stage", "camera": {}, "director": { "timeline": "a.timeline.json" } }]"#;
        let files = [
            ("a.timeline.json", &*timeline.to_string()),
            ("a.prefab.json", r#"{ "root": { "shape": "box" } }"#),
        ];
        let make = || cueline_tests::scene(entities, &files);
        let from = make().at(f64::from(scene) + 1.5).world().screen().transition.unwrap().from;
        assert_eq!(from == Backdrop::Color(Color::BLACK), is_black, "{scene} {clip:?}");
        Laws::of(|| Ok(make())).check().unwrap().assert_kept();
    }
}

#[test]
fn bars_slide_in_and_out_but_stay_from_one_scene_to_the_next() {
    let mut game = showing(
        r#"{ "start": 1, "end": 4, "letterbox": true }, { "start": 4, "end": 7, "letterbox": true }"#,
    );
    let amounts = [0.5, 1.25, 3.9, 4.1, 6.75]
        .map(|at| game.at(at).world().screen().letterbox.map(|bars| bars.amount));
    assert_eq!(amounts, [None, Some(0.5), Some(1.0), Some(1.0), Some(0.5)]);
}

#[test]
fn a_title_card_is_drawn_for_the_length_of_its_scene() {
    let mut game = showing(r#"{ "start": 1, "end": 4, "title": "Dusk" }"#);
    let marks = game.at(1.25).world().overlay().marks();
    assert!(
        matches!(marks, [Mark::Text(title)] if (&*title.content, title.opacity) == ("Dusk", 0.5)),
        "{marks:?}"
    );
    assert_eq!(game.at(4.0).world().overlay().marks(), []);
}

#[test]
fn the_input_lock_is_given_back_however_the_timeline_stops() {
    for way in ["end", "skip", "stop", "seek", "despawn", "reload", "swap"] {
        let mut game =
            showing(r#"{ "start": 1, "end": 99, "lockInput": true, "letterbox": true }"#);
        assert!(game.at(2.0).world().screen().is_input_locked);
        let stage = game.world().find("Stage").unwrap();
        game.add_file("main.timeline.json", "{}");
        game.add_file("empty.scene.json", r#"{ "entities": [] }"#);
        match way {
            "end" => _ = game.at(8.0),
            "skip" => _ = game.director("Stage").unwrap().skip(),
            "stop" => _ = game.director("Stage").unwrap().stop(),
            "seek" => _ = game.director("Stage").unwrap().seek(seconds(0.5)),
            "despawn" => game.world_mut().despawn(stage),
            "reload" => _ = game.world_mut().reload("main.timeline.json").unwrap(),
            _ => game.world_mut().replace_scene("empty.scene.json").unwrap(),
        }
        game.world_mut().settle_directors();
        assert!(
            !game.world().screen().is_input_locked && game.world().screen().letterbox.is_none(),
            "{way}"
        );
    }
}

#[test]
fn the_builder_makes_shots_and_scenes() {
    let rig = Rig::dolly(&[Vec3::ZERO, Vec3::X * 8.0]).watching("Prop");
    let built = TimelineBuilder::new("built", 8.0)
        .track(CameraTrack::new().shot(Shot::with_rig(0.0..8.0, rig).blend_out(1.0, Ease::Linear)))
        .track(ScreenTrack::new().scene(ScreenScene::new(0.0..8.0).transition(
            "cells",
            4.0,
            Ease::Linear,
        )));
    let screen = stage(&built.to_json().to_string()).at(2.0).world().screen();
    assert_eq!(screen.shot.map(|view| view.position.x.round()), Some(2.0));
    assert_eq!(screen.transition.map(|it| (it.pattern, it.progress)), Some((Pattern::Cells, 0.5)));
}
