//! Several directors that write one property.

use cueline_tests::recipes::timeline;
use cueline_tests::{Probe, scene};
use cueline_timeline::testing::Headless;

/// A track that keeps `$door` at `x`, and gives it back afterwards.
fn holding(x: u8) -> String {
    format!(
        r#"{{ "type": "property", "target": "$door", "property": "transform.position.x",
            "after": "restore", "keys": [{{ "t": 0, "value": {x} }}] }}"#
    )
}

fn with_door(duration: f64, tracks: &[&str]) -> String {
    timeline(duration, tracks).replacen('{', r#"{ "slots": [{ "name": "door" }],"#, 1)
}

/// `Door` stands at 9. `A` holds it at 1 for four seconds. `B`, which was made first but is played a
/// second later, holds it at 2 for `duration`.
fn rivals(on_conflict: &str, duration: f64) -> Headless {
    let entities = format!(
        r#"[{{ "name": "Door", "transform": {{ "position": [9, 0, 0] }} }},
        {{ "name": "B", "director": {{ "timeline": "b.timeline.json", "bindings": {{ "door": "Door" }},
            "playing": false, "onConflict": "{on_conflict}" }} }},
        {{ "name": "A", "director": {{ "timeline": "a.timeline.json", "bindings": {{ "door": "Door" }} }} }}]"#
    );
    let (a, b) = (with_door(4.0, &[&holding(1)]), with_door(duration, &[&holding(2)]));
    let mut game = scene(&entities, &[("a.timeline.json", &a), ("b.timeline.json", &b)]);
    game.at(1.0).director("B").unwrap().play();
    game
}

#[test]
fn the_director_that_started_later_wins_with_one_warning() {
    let mut game = rivals("override", 1.0);
    assert_eq!([1.5, 3.0, 5.0].map(|t| game.at(t).x("Door")), [2.0, 1.0, 9.0]);
    assert_eq!(game.journal().warnings(), ["conflict"]);
}

#[test]
fn restore_brings_back_the_value_from_before_any_of_them() {
    let mut game = rivals("override", 5.0);
    assert_eq!([5.0, 7.0].map(|t| game.at(t).x("Door")), [2.0, 9.0]);
}

#[test]
fn a_restart_makes_a_director_the_later_one() {
    let mut game = rivals("override", 5.0);
    game.at(2.0).director("A").unwrap().restart();
    assert_eq!(game.at(2.5).x("Door"), 1.0);
}

#[test]
fn a_director_that_refuses_conflicts_can_play_once_its_rival_has_ended() {
    let mut game = rivals("refuse", 1.0);
    assert_eq!(game.at(1.5).x("Door"), 1.0);
    game.at(5.0).director("B").unwrap().play();
    assert_eq!(
        game.at(9.0).journal().of_director("B").lines(),
        ["1 B refused", "5 B start", "6 B end"]
    );
}

/// `A` holds `Door` at 1, and from these `starts` plays two children, which hold it at 2 and 3.
fn family(starts: [u8; 2], settings: &str) -> Headless {
    let clip = |name: &str, start: u8| {
        format!(
            r#"{{ "type": "control", "clips": [{{ "start": {start}, "subdirector": true, "timeline": "{name}.timeline.json" }}] }}"#
        )
    };
    let main = with_door(9.0, &[&clip("two", starts[0]), &clip("three", starts[1]), &holding(1)]);
    let [two, three] = [2, 3].map(|x| with_door(3.0, &[&holding(x)]));
    let entities = format!(
        r#"[{{ "name": "Door" }}, {{ "name": "A", "director": {{
            "timeline": "main.timeline.json", "bindings": {{ "door": "Door" }}, {settings} }} }}]"#
    );
    scene(
        &entities,
        &[
            ("main.timeline.json", &main),
            ("two.timeline.json", &two),
            ("three.timeline.json", &three),
        ],
    )
}

#[test]
fn a_child_goes_over_its_parent_and_the_later_clip_over_the_earlier_with_no_warning() {
    let mut game = family([2, 1], "");
    assert_eq!([0.5, 1.5, 2.5, 6.0].map(|t| game.at(t).x("Door")), [1.0, 3.0, 2.0, 1.0]);
    assert!(game.journal().warnings().is_empty());
}

#[test]
fn of_children_that_start_together_the_later_track_wins() {
    assert_eq!(family([1, 1], r#""onConflict": "refuse""#).at(2.0).x("Door"), 3.0);
}

#[test]
fn a_director_is_refused_for_what_its_children_would_write_too() {
    let entities = r#"[{ "name": "Door" },
        { "name": "A", "director": { "timeline": "a.timeline.json", "bindings": { "door": "Door" } } },
        { "name": "B", "director": { "timeline": "b.timeline.json", "bindings": { "door": "Door" }, "onConflict": "refuse" } }]"#;
    let shot = r#"{ "type": "control", "clips": [{ "start": 1, "subdirector": true, "timeline": "a.timeline.json" }] }"#;
    let (a, b) = (with_door(4.0, &[&holding(1)]), with_door(4.0, &[shot]));
    let mut game = scene(entities, &[("a.timeline.json", &a), ("b.timeline.json", &b)]);
    assert_eq!(game.at(2.0).journal().of_director("B").lines(), ["0 B refused"]);
}
