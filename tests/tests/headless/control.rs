//! Control tracks: timed prefabs, and timelines inside timelines.

use cueline_tests::{Probe, STAGE, scene, try_scene};
use cueline_timeline::testing::Headless;

const BOX: (&str, &str) =
    ("box.prefab.json", r#"{ "root": { "name": "Box", "transform": { "position": [1, 2, 3] } } }"#);

/// Two seconds long: its own entity moves ten metres a second, and `bell` rings half way.
const CHILD: (&str, &str) = (
    "child.timeline.json",
    r#"{ "duration": 2, "tracks": [
        { "type": "property", "property": "transform.position.x",
          "keys": [{ "t": 0, "value": 0 }, { "t": 2, "value": 20 }] },
        { "type": "signal", "markers": [{ "t": 1, "action": "bell" }] }] }"#,
);

/// `Stage` plays six seconds with one control clip on `Kid`, whose own director has [`CHILD`].
fn with_clip(fields: &str) -> Headless {
    let main = format!(
        r#"{{ "duration": 6, "tracks": [
            {{ "type": "control", "target": "Kid", "clips": [{{ {fields} }}] }}] }}"#
    );
    scene(
        r#"[{ "name": "Stage", "director": { "timeline": "main.timeline.json" }, "children": [
            { "name": "Kid", "director": { "timeline": "child.timeline.json" } }] }]"#,
        &[("main.timeline.json", &main), CHILD, BOX],
    )
}

const KID: &str = "Stage/Kid";

#[test]
fn a_prefab_exists_under_the_target_during_its_clip() {
    let mut game = with_clip(r#""start": 1, "duration": 2, "prefab": "box.prefab.json""#);
    let exists = [0.5, 1.0, 2.9, 3.0].map(|t| game.at(t).has("Stage/Kid/Box"));
    assert_eq!(exists, [false, true, true, false]);
    assert_eq!(game.journal().of_kind("@control").lines(), ["1 Stage spawn", "3 Stage despawn"]);
}

#[test]
fn a_clip_names_its_instance_and_replaces_fields_of_its_transform() {
    let mut game = with_clip(
        r#""start": 0, "prefab": "box.prefab.json", "name": "Crate", "transform": { "y": 9 }"#,
    );
    assert_eq!(game.at(1.0).position("Stage/Kid/Crate"), [1.0, 9.0, 3.0]);
}

#[test]
fn a_prefab_with_no_duration_outlives_the_timeline_but_not_a_stop() {
    let clip = r#""start": 1, "prefab": "box.prefab.json""#;
    assert!(with_clip(clip).at(9.0).has("Stage/Kid/Box"));
    let mut game = with_clip(clip);
    game.at(2.0).director("Stage").unwrap().stop();
    assert!(!game.has("Stage/Kid/Box"));
}

#[test]
fn a_detached_prefab_is_handed_to_the_game_where_it_stands() {
    let mut game = with_clip(r#""start": 1, "prefab": "box.prefab.json", "detach": true"#);
    assert_eq!(game.at(6.0).position("Box"), [21.0, 2.0, 3.0]);
}

#[test]
fn a_clip_shorter_than_a_step_still_begins_and_ends() {
    let mut game = with_clip(r#""start": 1.001, "duration": 0.002, "prefab": "box.prefab.json""#);
    let journal = game.at(2.0).journal().of_kind("@control");
    assert_eq!(journal.lines(), ["1.001 Stage spawn", "1.003 Stage despawn"]);
}

#[test]
fn a_track_can_move_what_the_timeline_spawns() {
    let main = r#"{ "tracks": [
        { "type": "control", "clips": [{ "start": 1, "prefab": "box.prefab.json" }] },
        { "type": "property", "target": "Box", "property": "transform.position.x",
          "keys": [{ "t": 0, "value": 0 }, { "t": 4, "value": 40 }] }] }"#;
    let mut game = scene(STAGE, &[("main.timeline.json", main), BOX]);
    assert_eq!([1.0, 2.0].map(|t| game.at(t).x("Stage/Box")), [10.0, 20.0]);
}

#[test]
fn a_sub_director_waits_for_its_clip_and_lasts_as_long_as_its_timeline() {
    let mut game = with_clip(r#""start": 3, "subdirector": true"#);
    assert_eq!([2.0, 3.5, 6.0].map(|t| game.at(t).x(KID)), [0.0, 5.0, 20.0]);
    assert_eq!(
        game.journal().of_director(KID).lines(),
        ["3 Stage/Kid start", "4 Stage/Kid marker bell", "5 Stage/Kid end"]
    );
}

#[test]
fn child_time_is_clip_in_plus_elapsed_time_times_speed() {
    let mut game = with_clip(r#""start": 1, "subdirector": true, "clipIn": 0.5, "speed": 0.5"#);
    assert_eq!([1.0, 3.0].map(|t| game.at(t).playhead(KID)), [0.5, 1.5]);
    assert_eq!(game.journal().of_kind("@marker").lines(), ["2 Stage/Kid marker bell"]);
}

#[test]
fn a_short_clip_ends_its_child_after_the_markers_of_its_last_instant() {
    let mut game = with_clip(r#""start": 1, "duration": 1, "subdirector": true"#);
    assert_eq!(game.at(6.0).x(KID), 10.0);
    assert_eq!(
        game.journal().of_director(KID).lines(),
        ["1 Stage/Kid start", "2 Stage/Kid marker bell", "2 Stage/Kid end"]
    );
}

#[test]
fn a_looping_clip_wraps_its_child_until_the_clip_ends() {
    let mut game = with_clip(r#""start": 0, "duration": 5.5, "subdirector": true, "loop": true"#);
    assert_eq!(game.at(6.0).journal().markers(), ["bell"; 3]);
    assert_eq!(game.x(KID), 15.0);
}

#[test]
fn a_driven_child_ignores_commands_and_stops_with_its_parent() {
    let mut game = with_clip(r#""start": 0, "subdirector": true"#);
    game.at(0.25).director(KID).unwrap().pause();
    game.at(0.5).director("Stage").unwrap().pause();
    assert_eq!(game.at(3.0).playhead(KID), 0.5);
}

#[test]
fn a_clip_that_names_a_timeline_needs_no_director_on_its_target() {
    let main = r#"{ "tracks": [{ "type": "control", "target": "Prop",
        "clips": [{ "start": 1, "subdirector": true, "timeline": "child.timeline.json" }] }] }"#;
    let mut game = scene(STAGE, &[("main.timeline.json", main), CHILD]);
    assert_eq!(game.at(2.5).x("Stage/Prop"), 15.0);
}

/// A timeline that drives the directors at these targets from its start.
fn driving(targets: &[&str]) -> String {
    let clips = serde_json::json!([{ "start": 0, "duration": 2, "subdirector": true }]);
    let track = |target| serde_json::json!({ "type": "control", "target": target, "clips": clips });
    serde_json::json!({ "duration": 2, "tracks": targets.iter().map(track).collect::<Vec<_>>() })
        .to_string()
}

#[test]
fn a_child_reached_by_two_paths_fires_once() {
    let entities = r#"[{ "name": "Top", "director": { "timeline": "top.timeline.json" },
        "children": [{ "name": "Mid", "director": { "timeline": "mid.timeline.json" },
        "children": [{ "name": "Leaf", "director": { "timeline": "child.timeline.json" } }] }] }]"#;
    let (top, mid) = (driving(&["Mid", "Mid/Leaf"]), driving(&["Leaf"]));
    let files = [("top.timeline.json", &*top), ("mid.timeline.json", &*mid), CHILD];
    let mut game = try_scene(Headless::new(), entities, &files).unwrap();
    assert_eq!(
        game.at(3.0).journal().of_director("Top/Mid/Leaf").lines(),
        ["0 Top/Mid/Leaf start", "1 Top/Mid/Leaf marker bell", "2 Top/Mid/Leaf end"]
    );
}

#[test]
fn a_clip_that_would_close_a_cycle_is_ignored_with_a_warning() {
    let files = [("main.timeline.json", &*driving(&[""]))];
    let mut game = try_scene(Headless::new(), STAGE, &files).unwrap();
    let journal = game.at(3.0).journal();
    assert_eq!(journal.warnings().len(), 1);
    assert_eq!(journal.of_kind("@sequence").lines(), ["0 Stage start", "2 Stage end"]);
}

#[test]
fn two_clips_of_one_child_that_both_outlast_the_timeline_end_with_it() {
    let main = r#"{ "duration": 3, "tracks": [{ "type": "control", "target": "Shot", "clips": [
        { "start": 2, "duration": 3, "subdirector": true }, { "start": 1.5, "duration": 2.5, "subdirector": true }] }] }"#;
    let shot = r#"{ "duration": 9, "tracks": [{ "type": "control", "clips": [
        { "start": 0, "duration": 5, "prefab": "spark.prefab.json" }] }] }"#;
    let mut game = cueline_tests::scene(
        r#"[{ "name": "Stage", "director": { "timeline": "main.timeline.json" },
              "children": [{ "name": "Shot", "director": { "timeline": "shot.timeline.json" } }] }]"#,
        &[
            ("main.timeline.json", main),
            ("shot.timeline.json", shot),
            ("spark.prefab.json", r#"{ "root": { "name": "Spark" } }"#),
        ],
    );
    let last = game.at(4.0).journal().since(cueline_timeline::seconds(3.0)).lines();
    assert_eq!(last, ["3 Stage/Shot despawn", "3 Stage/Shot end", "3 Stage end"]);
}
