//! What a keyframe clip does with the fields that it leaves out.

use cueline_tests::{Probe, scene};
use serde_json::{Value, json};

/// The x that a looping clip of these keys gives at each of `times`.
fn sampled<const N: usize>(duration: Option<f64>, keys: Value, times: [f64; N]) -> [f32; N] {
    let tracks = json!([{ "trait": "Transform", "field": "x", "keys": keys },
        { "trait": "Transform", "field": "y", "keys": [{ "t": 0.1, "v": 1 }] }]);
    let clip = json!({ "duration": duration, "tracks": tracks }).to_string();
    let prop = r#"[{ "name": "Prop",
        "animator": { "play": "c", "clips": [{ "name": "c", "clip": "c.anim.json" }] } }]"#;
    let mut game = scene(prop, &[("c.anim.json", &clip)]);
    times.map(|time| game.at(time).x("Prop"))
}

fn keys(mode: Option<&str>, points: &[(f64, f64)]) -> Value {
    points.iter().map(|(t, v)| json!({ "t": t, "v": v, "tangentMode": mode })).collect()
}

#[test]
fn a_clip_with_no_duration_ends_at_its_last_key() {
    let ramp = |end| keys(Some("linear"), &[(0.0, 0.0), (end, end)]);
    assert_eq!(sampled(None, ramp(3.0), [2.5, 3.5]), [2.5, 0.5]);
    assert_eq!(sampled(None, ramp(0.5), [0.25, 0.75]), [0.25, 0.25]);
    assert_eq!(sampled(Some(2.0), ramp(3.0), [2.5]), [0.5]);
}

#[test]
fn a_tangent_mode_gives_the_tangents_that_are_not_written() {
    let straight = [(0.0, 0.0), (1.0, 4.0), (2.0, 8.0)];
    for (mode, wanted) in [
        (Some("linear"), [1.0, 7.0]),
        (Some("auto"), [1.0, 7.0]),
        (Some("free"), [0.625, 7.375]),
        (None, [0.625, 7.375]),
        (Some("constant"), [0.0, 4.0]),
    ] {
        assert_eq!(sampled(None, keys(mode, &straight), [0.25, 1.75]), wanted, "{mode:?}");
    }
    let peak = [(0.0, 0.0), (1.0, 4.0), (1.0, 4.0), (3.0, 0.0)];
    assert_eq!(sampled(None, keys(Some("linear"), &peak), [0.75, 1.5]), [3.0, 3.0]);
}

#[test]
fn automatic_tangents_do_not_overshoot() {
    let steps = keys(Some("auto"), &[(0.0, 0.0), (1.0, 10.0), (2.0, 10.1), (3.0, 0.0)]);
    let [early, late] = sampled(None, steps, [1.3, 1.9]);
    assert!(10.0 < early && early < late && late <= 10.1, "{early}, {late}");
}

#[test]
fn a_written_tangent_is_used_whatever_the_mode() {
    let mut flat = keys(Some("linear"), &[(0.0, 0.0), (1.0, 4.0)]);
    (flat[0]["outTangent"], flat[1]["inTangent"]) = (0.into(), 0.into());
    assert_eq!(sampled(None, flat, [0.25]), [0.625]);
}
