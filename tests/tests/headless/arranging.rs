//! The operations that editors and agents make on a timeline's document.

use cueline_engine::seconds;
use cueline_timeline::document::{Document, ItemAt, write_time};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

const SCENE: &str = r#"{ "duration": 10, "tracks": [
  // The hero
  { "type": "animation", "clips": [
    { "id": "a", "start": 1, "duration": 4, "clip": "walk", "speed": 2, "easeOut": 1 } // stroll
  ] },
  { "type": "property", "property": "values.x", "keys": [{ "t": 0, "value": 0 }, { "t": "6", "value": 1 }] },
  { "type": "camera", "shots": [
    { "start": 2, "end": 8, "blend": 1, "camera": { "position": [0, 0, 0], "keys": [{ "t": 7, "fov": 9 }] } },
  ] },
  { "type": "Signal", "markers": [ /* none yet */ ] }
] }"#;

fn scene() -> Document {
    Document::from_text("a.timeline.json", SCENE).unwrap()
}

fn at(track: usize, index: usize) -> ItemAt {
    ItemAt { track, index }
}

#[test]
fn a_time_is_written_as_briefly_as_reads_back_exactly() {
    let written = [2.0, 0.1, 2.0 / 30.0].map(|time| write_time(seconds(time)).to_string());
    assert_eq!(written, ["2", "0.1", "0.066666667"]);
}

#[test]
fn a_move_changes_only_times_and_takes_a_shots_keys_along() {
    let mut document = scene();
    document.move_items(&[at(0, 0), at(2, 0)], seconds(0.5)).unwrap();
    let wanted = SCENE.replace(r#""start": 1,"#, r#""start": 1.5,"#);
    let wanted = wanted.replace(r#"2, "end": 8"#, r#"2.5, "end": 8.5"#).replace(": 7,", ": 7.5,");
    assert_eq!((document.text(), document.undo_steps()), (wanted.as_str(), 1));
}

#[test]
fn a_trimmed_start_skips_as_much_of_the_clip_on_the_same_line() {
    let mut document = scene();
    document.trim_item(at(0, 0), Some(seconds(2.0)), None).unwrap();
    let wanted = SCENE.replace(r#"1, "duration": 4"#, r#"2, "duration": 3"#);
    assert_eq!(document.text(), wanted.replace("1 } //", r#"1, "clipIn": 2 } //"#));
    assert!(document.trim_item(at(0, 0), None, Some(seconds(2.0))).is_err());
    assert!(document.trim_item(at(1, 0), None, Some(seconds(2.0))).is_err());
}

#[test]
fn a_split_is_seamless_and_leaves_a_remark_with_its_item() {
    let mut document = scene();
    assert_eq!(document.split_item(at(0, 0), seconds(2.0)).unwrap(), at(0, 1));
    let lines: Vec<_> = document.text().lines().skip(3).take(2).collect();
    assert_eq!(
        lines,
        [
            r#"    { "id": "a", "start": 1, "duration": 1, "clip": "walk", "speed": 2 }, // stroll"#,
            r#"    { "id": "a-2", "start": 2, "duration": 3, "clip": "walk", "speed": 2, "easeOut": 1, "clipIn": 2 }"#,
        ]
    );
    assert!(document.undo() && document.text() == SCENE);
}

#[test]
fn a_ripple_moves_what_is_later_and_resizes_what_spans_it() {
    let mut document = scene();
    document.ripple(seconds(3.0), seconds(2.0)).unwrap();
    let places =
        ["/duration", "/tracks/0/clips/0/duration", "/tracks/1/keys/1/t", "/tracks/2/shots/0/end"];
    assert_eq!(places.map(|it| document.get(it).unwrap()), [12, 6, 8, 10]);

    let mut document = scene();
    document.ripple(seconds(0.5), seconds(-6.0)).unwrap();
    let counts: Vec<_> = document.tracks().map(|track| track.items().len()).collect();
    assert_eq!(counts, [0, 1, 1, 0]);
    let shot = document.item(at(2, 0)).unwrap();
    assert_eq!([&shot["start"], &shot["end"]], [&json!(0.5), &json!(2)]);
}

#[test]
fn retiming_scales_everything_and_refuses_to_merge_keys() {
    let mut document = scene();
    document.retime(seconds(5.0)).unwrap();
    let clip = json!({ "id": "a", "start": 0.5, "duration": 2, "clip": "walk", "speed": 4.0, "easeOut": 0.5 });
    assert_eq!(document.item(at(0, 0)).unwrap(), &clip);
    assert_eq!(document.get("/tracks/2/shots/0/camera/keys/0/t").unwrap(), 3.5);
    let before = document.text().to_owned();
    assert!(document.retime(seconds(0.01)).unwrap_err().message().contains("would merge"));
    assert_eq!(document.text(), before);
}

#[test]
fn a_track_is_moved_with_the_comments_in_it() {
    let mut document = scene();
    document.move_track(0, 3).unwrap();
    let kinds: Vec<_> = document.tracks().map(|track| track.kind()).collect();
    assert_eq!(kinds, ["property", "camera", "signal", "animation"]);
    assert!(document.text().contains("// stroll") && document.text().contains("// The hero"));
}

#[test]
fn an_effect_gains_a_timeline_with_its_first_track() {
    let mut effect = Document::from_text("a.effect.json", r#"{ "layers": [] }"#).unwrap();
    effect.add_track(json!({ "type": "signal" })).unwrap();
    effect.add_item(0, json!({ "t": 1, "action": "a" })).unwrap();
    assert_eq!(effect.get("/timeline/tracks/0/markers/0/t").unwrap(), 1);
}

#[test]
fn a_group_that_fails_does_nothing() {
    let mut document = scene();
    let outcome = document.group(|it| it.remove_track(0).and_then(|()| it.remove_track(9)));
    assert!(outcome.is_err() && document.text() == SCENE && document.tracks().len() == 4);
    assert!(!document.undo());
}

/// What may stand between the elements of a list.
const GAPS: [&str; 7] = ["", " ", "\n  ", "\r\n\t", " /* , */ ", " // ],\n  ", "\n\n// é\n"];

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 400, rng_seed: RngSeed::Fixed(9), failure_persistence: None, ..ProptestConfig::default()
    })]

    #[test]
    fn adding_and_removing_in_any_layout_gives_the_right_list_and_keeps_every_comment(
        elements in prop::collection::vec((0..7usize, 0..7usize, any::<bool>()), 0..6),
        trailing in prop::option::of(0..7usize),
        added in prop::collection::vec(0..7u8, 0..4),
    ) {
        let written = elements.iter().enumerate().map(|(t, &(before, after, _))| {
            format!(r#"{}{{ "t": {t} }}{}"#, GAPS[before], GAPS[after])
        });
        let trailing = trailing.filter(|_| !elements.is_empty()).map(|gap| format!(",{}", GAPS[gap]));
        let list = written.collect::<Vec<_>>().join(",") + &trailing.unwrap_or_default();
        let text = format!(r#"{{ "tracks": [{{ "type": "signal", "markers": [{list}] }}] }}"#);
        let mut document = Document::from_text("a.timeline.json", &text).unwrap();

        let is_removed = |&index: &usize| elements[index].2;
        let removed: Vec<_> = (0..elements.len()).filter(is_removed).map(|it| at(0, it)).collect();
        document.remove_items(&removed).unwrap();
        document.add_items(added.iter().map(|t| (0, json!({ "t": t }))).collect()).unwrap();

        let kept = (0..elements.len()).filter(|it| !is_removed(it));
        let mut times: Vec<_> = kept.chain(added.iter().map(|&t| t.into())).collect();
        times.sort();
        let wanted: Value = times.iter().map(|t| json!({ "t": t })).collect();
        prop_assert_eq!(document.get("/tracks/0/markers").unwrap(), wanted);
        for comment in ["/* , */", "// ],", "// é"] {
            prop_assert_eq!(document.text().matches(comment).count(), text.matches(comment).count());
        }
    }

    #[test]
    fn any_run_of_edits_undone_gives_back_the_same_bytes(
        edits in prop::collection::vec((0..12u8, 0..4usize, 0..3usize, 0..120i32), 0..14),
    ) {
        let mut document = scene();
        let mut texts = vec![SCENE.to_owned()];
        for (kind, track, index, tenths) in edits {
            let (item, time) = (at(track, index), seconds(f64::from(tenths) / 10.0));
            let outcome = match kind {
                0 => document.add_track(json!({ "type": "audio" })).map(drop),
                1 => document.remove_track(track),
                2 => document.move_track(track, index),
                3 => document.add_item(track, json!({ "start": write_time(time), "end": 13 })).map(drop),
                4 => document.remove_items(&[item]),
                5 => document.move_items(&[item], time - seconds(6.0)),
                6 => document.trim_item(item, Some(time), None),
                7 => document.split_item(item, time).map(drop),
                8 => document.ripple(time, seconds(index as f64 - 1.5)),
                9 => document.retime(time),
                10 => document.put(&format!("/tracks/{track}/if/variable"), "é"),
                _ => document.set(&format!("/tracks/{track}"), json!({ "muted": true, "type": "flow" })),
            };
            if let Err(fault) = outcome {
                let is_a_bug = ["overlap", "broken JSON"].iter().any(|it| fault.message().contains(it));
                prop_assert!(!is_a_bug && document.text() == texts.last().unwrap(), "{fault}");
            } else if document.text() != texts.last().unwrap() {
                texts.push(document.text().to_owned());
            }
        }
        while let Some(text) = texts.pop() {
            prop_assert_eq!(document.text(), text);
            prop_assert_eq!(document.undo(), !texts.is_empty());
        }
    }
}
