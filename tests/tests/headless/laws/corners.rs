//! Scenes that wider searches have found.

use cueline_tests::scene;
use cueline_timeline::testing::{Law, Laws};
use serde_json::{Value, json};

/// `Stage` has these sub-director clips, and `Inner` plays `tracks` for a second.
fn assert_scrub_is_play(clips: Value, tracks: Value) {
    let entities = r#"[{ "name": "Stage", "director": { "timeline": "a.timeline.json" }, "children": [
        { "name": "Inner", "director": { "timeline": "b.timeline.json" }, "children": [
            { "name": "Fx", "effect": { "source": "a.effect.json", "autoplay": false } }] }] }]"#;
    let control = json!({ "type": "control", "target": "Inner", "clips": clips });
    let outer = json!({ "duration": 4, "tracks": [control] }).to_string();
    let inner = json!({ "duration": 1, "tracks": tracks }).to_string();
    let effect =
        r#"{ "layers": [{ "name": "Jet", "emitter": {} }], "timeline": { "duration": 1 } }"#;
    let files =
        [("a.timeline.json", &*outer), ("b.timeline.json", &inner), ("a.effect.json", effect)];
    Laws::of(|| Ok(scene(entities, &files))).only(Law::ScrubIsPlay).check().unwrap().assert_kept();
}

#[test]
fn a_clip_of_no_length_plays_after_one_that_ends_there() {
    let clips = json!([{ "start": 1, "subdirector": true }, { "start": 2, "duration": 0, "subdirector": true }]);
    assert_scrub_is_play(clips, json!([]));
}

#[test]
fn an_effect_that_the_last_lap_cut_short_plays_on_in_an_earlier_one() {
    let clips = json!([{ "start": 0, "duration": 2.15, "loop": true, "subdirector": true }]);
    let particles = json!([{ "start": 0, "duration": 2, "particle": true }]);
    assert_scrub_is_play(clips, json!([{ "type": "control", "target": "Fx", "clips": particles }]));
}

#[test]
fn a_scrub_back_past_a_clip_gives_an_effect_back_to_the_playing_before_it() {
    let slide = json!({ "type": "property", "target": "Jet", "property": "transform.position.y",
        "keys": [{ "t": 0, "value": 0 }, { "t": 1, "value": 2 }] });
    // The first timeline leaves it cut short, still playing, or complete.
    for (clip, loops) in [
        (json!({ "start": 1.5, "duration": 1, "particle": true }), false),
        (json!({ "start": 1.5, "particle": true }), false),
        (json!({ "start": 0.5, "particle": true }), false),
        (json!({ "start": 0.5, "particle": true }), true),
    ] {
        let entities = r#"[{ "name": "Stage", "director": { "timeline": "a.timeline.json" }, "children": [
            { "name": "Fx", "effect": { "source": "a.effect.json", "autoplay": false } }] }]"#;
        let playing = |clip: &Value| json!({ "type": "control", "target": "Fx", "clips": [clip] });
        let first = json!({ "duration": 2, "tracks": [playing(&clip)], "next": "b.timeline.json" });
        // The label gives the laws a time to scrub to before the clip.
        let second = json!({ "duration": 2, "tracks": [playing(&json!({ "start": 1.25, "particle": true })),
            { "type": "flow", "items": [{ "t": 0.5, "label": "early" }] }] });
        let effect = json!({ "layers": [{ "name": "Jet", "emitter": {} }], "loop": loops,
            "timeline": { "duration": 1, "tracks": [slide] } });
        let [first, second, effect] = [first, second, effect].map(|it| it.to_string());
        let files = [
            ("a.timeline.json", &*first),
            ("b.timeline.json", &second),
            ("a.effect.json", &effect),
        ];
        Laws::of(|| Ok(scene(entities, &files))).check().unwrap().assert_kept();
    }
}
