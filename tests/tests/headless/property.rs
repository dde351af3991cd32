//! Property tracks: kinds of value, eases, layering, and a game's own components.

use cueline_engine::glam::Vec3;
use cueline_tests::{Probe, STAGE, rounded, scene, stage, try_scene};
use cueline_timeline::testing::Headless;
use serde_json::json;

const PROP: &str = "Stage/Prop";

/// A timeline of five seconds with property tracks on `Prop`, each given by its other fields.
fn timeline(property: &str, tracks: &[&str]) -> String {
    let track = |fields: &&str| {
        format!(r#"{{ "type": "property", "target": "Prop", "property": "{property}", {fields} }}"#)
    };
    format!(r#"{{ "tracks": [{}] }}"#, tracks.iter().map(track).collect::<Vec<_>>().join(","))
}

/// `property` goes from one value at 0 s to another at 4 s.
fn ramp(property: &str, from: &str, to: &str) -> String {
    let keys = format!(r#""keys": [{{ "t": 0, "value": {from} }}, {{ "t": 4, "value": {to} }}]"#);
    timeline(property, &[&keys])
}

/// These tracks move `Prop` along x, from where it was authored: 100.
fn slide(tracks: &[&str]) -> Headless {
    scene(
        r#"[{ "name": "Stage", "director": { "timeline": "slide.timeline.json" },
            "children": [{ "name": "Prop", "transform": { "position": [100, 7, 0] } }] }]"#,
        &[("slide.timeline.json", &timeline("transform.position.x", tracks))],
    )
}

#[test]
fn the_end_values_hold_outside_the_keys_and_other_axes_are_left_alone() {
    let mut game = slide(&[r#""keys": [{ "t": 3, "value": 30 }, { "t": 1, "value": 10 }]"#]);
    assert_eq!([0.5, 2.0, 4.0].map(|t| game.at(t).x(PROP)), [10.0, 20.0, 30.0]);
    assert_eq!(game.position(PROP), [30.0, 7.0, 0.0]);
}

#[test]
fn numbers_vectors_and_colours_blend() {
    for (from, to, a_quarter) in [
        ("0", "2", json!(0.5)),
        ("[0, 4]", "[4, 0]", json!([1.0, 3.0])),
        ("[0, 0, 8]", "[4, 8, 0]", json!([1.0, 2.0, 6.0])),
        (r##""#000080""##, r##""#804000""##, json!("#201060")),
    ] {
        assert_eq!(stage(&ramp("values.v", from, to)).at(1.0).value(PROP, "v"), a_quarter);
    }
}

#[test]
fn a_number_in_quotes_is_a_number_among_numbers_and_a_word_among_words() {
    assert_eq!(stage(&ramp("values.v", r#""0""#, "8")).at(1.0).value(PROP, "v"), 2.0);
    assert_eq!(stage(&ramp("values.v", r#""007""#, r#""8""#)).at(1.0).value(PROP, "v"), "007");
}

#[test]
fn flags_and_words_hold_until_the_next_key() {
    for (from, to) in [(json!(true), json!(false)), (json!("calm"), json!("angry"))] {
        let mut game = stage(&ramp("values.v", &from.to_string(), &to.to_string()));
        assert_eq!([1.0, 4.0].map(|t| game.at(t).value(PROP, "v")), [from, to]);
    }
}

#[test]
fn a_rotation_takes_the_shorter_arc_and_euler_angles_the_way_written() {
    for (property, x_axis) in [("transform.rotation", 1.0), ("transform.euler", -1.0)] {
        let mut game = stage(&ramp(property, "[0, 10, 0]", "[0, 350, 0]"));
        let half_way = game.at(2.0).transform(PROP).unwrap().rotation;
        assert_eq!(rounded((half_way * Vec3::X).x), x_axis, "{property}");
    }
}

#[test]
fn a_keys_ease_shapes_the_segment_that_leaves_it() {
    for (ease, a_quarter) in [
        (json!("linear"), 0.25),
        (json!("step"), 0.0),
        (json!("smoothstep"), 0.15625),
        (json!("quadIn"), 0.0625),
        (json!("quadOut"), 0.4375),
        (json!("quadInOut"), 0.125),
        (json!("cubicIn"), 0.015625),
        (json!("cubicOut"), 0.578125),
        (json!("cubicInOut"), 0.0625),
        (json!("sineIn"), 0.07612),
        (json!("sineOut"), 0.38268),
        (json!("sineInOut"), 0.14645),
        (json!("backIn"), -0.06414),
        (json!("backOut"), 0.81741),
        (json!("backInOut"), -0.09968),
        (json!([0.25, 0.1, 0.25, 1]), 0.40851),
    ] {
        let keys = json!([{ "t": 0, "value": 0, "ease": ease }, { "t": 4, "value": 1 }]);
        let x = slide(&[&format!(r#""keys": {keys}"#)]).at(1.0).x(PROP);
        assert!((x - a_quarter).abs() < 2e-4, "{ease}: {x}");
    }
}

#[test]
fn the_higher_priority_wins_and_then_the_later_track() {
    let mut game = slide(&[
        r#""priority": 1, "end": 2, "keys": [{ "t": 0, "value": 1 }]"#,
        r#""keys": [{ "t": 0, "value": 2 }]"#,
        r#""keys": [{ "t": 0, "value": 3 }]"#,
    ]);
    assert_eq!([1.0, 3.0].map(|t| game.at(t).x(PROP)), [1.0, 3.0]);
}

#[test]
fn an_additive_track_adds_to_what_lies_beneath_and_never_accumulates() {
    let mut game = slide(&[
        r#""blend": "additive", "keys": [{ "t": 0, "value": 5 }]"#,
        r#""start": 2, "keys": [{ "t": 0, "value": 20 }]"#,
    ]);
    assert_eq!([0.5, 1.5, 3.0].map(|t| game.at(t).x(PROP)), [105.0, 105.0, 25.0]);
}

#[test]
fn a_track_eases_in_and_out_of_what_lies_beneath() {
    let mut game = slide(&[
        r#""start": 1, "end": 4, "easeIn": 1, "easeOut": 1, "keys": [{ "t": 0, "value": 0 }]"#,
    ]);
    let xs = [0.5, 1.25, 2.5, 3.5, 4.5].map(|t| game.at(t).x(PROP));
    assert_eq!(xs, [100.0, 75.0, 0.0, 50.0, 100.0]);
}

#[test]
fn restore_gives_the_old_value_back_at_the_end_or_on_a_stop() {
    let track = [r#""after": "restore", "keys": [{ "t": 0, "value": 1 }]"#];
    let mut watched = slide(&track);
    assert_eq!([4.9, 5.0].map(|t| watched.at(t).x(PROP)), [1.0, 100.0]);
    let mut stopped = slide(&track);
    stopped.at(1.0).director("Stage").unwrap().stop();
    assert_eq!(stopped.x(PROP), 100.0);
}

#[derive(Default)]
struct Torch {
    heat: f32,
    sparks: u32,
}

fn torch_game() -> Headless {
    let mut game = Headless::new();
    let world = game.world_mut();
    world.add_property("torch.heat", |torch: &mut Torch| &mut torch.heat).range(0.0..=1.0);
    world.add_property("torch.sparks", |torch: &mut Torch| &mut torch.sparks);
    game
}

/// What `read` finds in the torch on `Prop` at 1, 2 and 3 seconds.
fn watch_torch<T>(timeline: &str, read: fn(&Torch) -> T) -> [T; 3] {
    let mut game = try_scene(torch_game(), STAGE, &[("main.timeline.json", timeline)]).unwrap();
    let prop = game.world().find(PROP).unwrap();
    game.world_mut().insert(prop, Torch::default());
    [1.0, 2.0, 3.0].map(|t| read(&game.at(t).world().get::<Torch>(prop).unwrap()))
}

#[test]
fn a_field_of_the_games_own_component_is_kept_within_its_range() {
    assert_eq!(watch_torch(&ramp("torch.heat", "0", "2"), |torch| torch.heat), [0.5, 1.0, 1.0]);
}

#[test]
fn an_integer_blends_and_is_then_rounded() {
    assert_eq!(watch_torch(&ramp("torch.sparks", "0", "9"), |torch| torch.sparks), [2, 5, 7]);
}

#[test]
fn a_key_of_the_wrong_type_is_reported_at_load_and_the_other_keys_play() {
    let timeline = ramp("transform.position.x", "3", r#""far""#);
    let mut game = try_scene(Headless::new(), STAGE, &[("main.timeline.json", &timeline)]).unwrap();
    let [fault] = game.world().diagnostics() else { panic!("{:?}", game.world().diagnostics()) };
    assert!(fault.message().contains("a number"), "{fault}");
    let column = timeline.find(r#""far""#).unwrap() + 1;
    assert_eq!(fault.place().unwrap().line_and_column(), Some((1, column)));
    assert_eq!(game.at(4.0).x(PROP), 3.0);
}

#[test]
fn a_slot_lets_a_track_reach_outside_its_directors_subtree() {
    let timeline = r#"{ "slots": [{ "name": "hero", "required": true }], "tracks": [
        { "type": "property", "target": "$hero", "property": "transform.position.x",
          "keys": [{ "t": 0, "value": 4 }] }] }"#;
    let entities = r#"[{ "name": "Player" }, { "name": "Stage",
        "director": { "timeline": "main.timeline.json", "bindings": { "hero": "Player" } } }]"#;
    let mut game = scene(entities, &[("main.timeline.json", timeline)]);
    assert_eq!(game.at(1.0).x("Player"), 4.0);
}
