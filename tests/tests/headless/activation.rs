//! Activation tracks switch their target on inside spans, and off outside.

use cueline_tests::{Probe, STAGE, scene, stage, try_scene};
use cueline_timeline::testing::Headless;

#[test]
fn a_span_is_on_at_its_start_and_off_at_its_end() {
    let mut game = stage(
        r#"{ "tracks": [{ "type": "activation", "target": "Prop",
            "spans": [{ "start": 1, "end": 2 }, { "start": 3, "end": 4 }] }] }"#,
    );
    let flags = [0.5, 1.0, 1.99, 2.0, 3.0, 4.0].map(|t| game.at(t).is_active("Stage/Prop"));
    assert_eq!(flags, [false, true, true, false, true, false]);
    assert_eq!(game.journal().lines(), ["0 Stage start"]);
}

#[test]
fn outside_its_spans_an_authored_track_leaves_the_flag_as_it_was() {
    let mut game = stage(
        r#"{ "tracks": [{ "type": "activation", "target": "Prop", "outside": "authored",
            "spans": [{ "start": 1, "end": 2 }] }] }"#,
    );
    assert_eq!([0.5, 1.5, 2.5].map(|t| game.at(t).is_active("Stage/Prop")), [true; 3]);
}

#[test]
fn the_end_keeps_the_last_flag_unless_the_track_restores() {
    for (after, is_active) in [("keep", false), ("restore", true)] {
        let mut game = stage(&format!(
            r#"{{ "duration": 3, "tracks": [{{ "type": "activation", "target": "Prop",
                "after": "{after}", "spans": [{{ "start": 0, "end": 1 }}] }}] }}"#
        ));
        assert!(!game.at(2.0).is_active("Stage/Prop"));
        assert_eq!(game.at(3.0).is_active("Stage/Prop"), is_active, "{after}");
    }
}

#[test]
fn of_two_tracks_on_one_entity_the_later_wins() {
    let mut game = stage(
        r#"{ "tracks": [
            { "type": "activation", "target": "Prop", "spans": [{ "start": 0, "end": 2 }] },
            { "type": "activation", "target": "Prop", "spans": [{ "start": 3, "end": 4 }] }] }"#,
    );
    assert_eq!([1.0, 3.5].map(|t| game.at(t).is_active("Stage/Prop")), [false, true]);
}

#[test]
fn a_director_that_a_span_enables_runs_from_that_very_instant() {
    let main = r#"{ "tracks": [{ "type": "activation", "target": "Bell",
        "spans": [{ "start": 1.005, "end": 1.01 }] }] }"#;
    let bell = r#"{ "tracks": [{ "type": "signal", "markers": [
        { "t": 0.002, "action": "ding" }, { "t": 0.006, "action": "tooLate" }] }] }"#;
    let mut game = scene(
        r#"[{ "name": "Stage", "director": { "timeline": "main.timeline.json" }, "children": [
            { "name": "Bell", "active": false, "director": { "timeline": "bell.timeline.json" } }] }]"#,
        &[("main.timeline.json", main), ("bell.timeline.json", bell)],
    );
    assert_eq!(
        game.at(2.0).journal().of_director("Stage/Bell").lines(),
        ["1.005 Stage/Bell start", "1.007 Stage/Bell marker ding"]
    );
}

#[test]
fn a_track_that_switches_off_its_own_director_freezes_it_with_a_warning() {
    let timeline =
        r#"{ "tracks": [{ "type": "activation", "spans": [{ "start": 0, "end": 1 }] }] }"#;
    let files = [("main.timeline.json", timeline)];
    let mut game = try_scene(Headless::new(), STAGE, &files).unwrap();
    assert_eq!(game.at(3.0).playhead("Stage"), 1.0);
    assert_eq!(game.journal().warnings(), ["self-disabled"]);
}
