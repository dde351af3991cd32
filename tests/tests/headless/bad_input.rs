//! Files as people save them, and what is said about those that are wrong.

use cueline_engine::Diagnostic;
use cueline_engine::assets::Encoding;
use cueline_tests::{Probe, STAGE, stage, try_scene};
use cueline_timeline::testing::Headless;

const PLAIN: &str = r#"{ "duration": 2, "tracks": [
{ "type": "signal", "markers": [{ "t": 1, "action": "café" }] }] }"#;
const PLAYED: [&str; 3] = ["0 Stage start", "1 Stage marker café", "2 Stage end"];

fn load(timeline: impl Into<Vec<u8>>) -> Result<Headless, Diagnostic> {
    let mut game = Headless::new();
    game.add_file("main.timeline.json", timeline);
    try_scene(game, STAGE, &[])
}

/// All that is said about a timeline as it loads, whether or not it is refused.
fn complaints(timeline: &str) -> String {
    load(timeline).map_or_else(|fault| fault.to_string(), |game| said(&game))
}

fn said(game: &Headless) -> String {
    game.world().diagnostics().iter().map(|fault| format!("{fault}\n")).collect()
}

#[track_caller]
fn assert_mentions(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "no `{part}` in:\n{text}");
    }
}

#[test]
fn a_byte_order_mark_utf16_and_crlf_read_the_same() {
    let utf16 = |big_endian, mark| Encoding::Utf16 { big_endian, mark };
    for encoding in
        [Encoding::Utf8WithMark, utf16(false, true), utf16(true, true), utf16(false, false)]
    {
        let mut game = load(encoding.encode(&PLAIN.replace('\n', "\r\n"))).unwrap();
        assert_eq!(game.at(2.0).journal().lines(), PLAYED, "{encoding:?}");
    }
}

#[test]
fn comments_trailing_commas_quoted_numbers_nulls_and_any_case_need_no_warning() {
    let mut game = stage(
        r#"// A note.
        { "tracks": [{ "markers": [{ "action": "café", "t": "1", "params": null, },],
            "type": "Signal", /* why not */ "target": null }], "duration": "2", }"#,
    );
    assert_eq!(game.at(2.0).journal().lines(), PLAYED);
}

#[test]
fn a_reference_may_have_backslashes_or_be_an_id() {
    let timeline = PLAIN.replacen('{', r#"{ "id": "intro-7","#, 1);
    for reference in [r"cuts\\intro.timeline.json", "intro-7"] {
        let folder = tempfile::tempdir().unwrap();
        let mut game = Headless::new();
        game.add_file(folder.path().join("cuts/intro.timeline.json"), &*timeline);
        let entities = STAGE.replace("main.timeline.json", reference);
        game.add_file(
            folder.path().join("a.scene.json"),
            format!(r#"{{ "entities": {entities} }}"#),
        );
        game.spawn_scene(folder.path().join("a.scene.json")).unwrap();
        assert_eq!(game.at(2.0).journal().lines(), PLAYED, "{reference}");
    }
}

#[test]
fn a_misspelt_time_is_reported_with_its_place_and_mend_and_the_rest_plays() {
    let mut game = load(
        r#"{ "tracks": [{ "type": "signal", "markers": [
{ "tme": 1, "action": "lost" },
{ "t": 2, "action": "kept" }] }] }"#,
    )
    .unwrap();
    assert_mentions(&said(&game), &["main.timeline.json:2:3", "`tme`", "did you mean `t`?"]);
    assert_eq!(game.at(5.0).journal().markers(), ["kept"]);
}

#[test]
fn an_item_that_only_has_an_unknown_field_is_reported_and_plays() {
    let mut game = load(PLAIN.replace(r#""t": 1"#, r#""t": 1, "onse": true"#)).unwrap();
    assert_mentions(&said(&game), &["`onse`", "did you mean `once`?"]);
    assert_eq!(game.at(2.0).journal().lines(), PLAYED);
}

#[test]
fn a_misspelt_word_gets_the_nearest_right_one() {
    for (track, meant) in [
        (r#""type": "singal""#, "`signal`"),
        (
            r#""type": "property", "property": "transform.positon", "keys": []"#,
            "`transform.position`",
        ),
        (
            r#""type": "activation", "target": "Porp", "spans": [{ "start": 0, "end": 1 }]"#,
            "`Prop`",
        ),
        (
            r#""type": "property", "property": "values.v", "keys": [{ "t": 0, "value": 0, "ease": "qaudIn" }]"#,
            "`quadIn`",
        ),
    ] {
        let mut game = load(format!(r#"{{ "tracks": [{{ {track} }}] }}"#)).unwrap();
        assert_mentions(&said(game.at(1.0)), &["main.timeline.json:1:", meant]);
    }
}

#[test]
fn a_span_that_ends_before_it_starts_is_left_out() {
    let mut game = load(
        r#"{ "tracks": [{ "type": "activation", "target": "Prop", "spans": [
{ "start": 2, "end": 1 }, { "start": 3, "end": 4 }] }] }"#,
    )
    .unwrap();
    assert_mentions(&said(&game), &["main.timeline.json:2:", "before"]);
    assert_eq!([1.5, 2.5, 3.5].map(|t| game.at(t).is_active("Stage/Prop")), [false, false, true]);
}

#[test]
fn broken_json_is_an_error_with_its_line_and_column() {
    let fault = load("{\n  \"duration\": @ }").err().unwrap();
    assert!(fault.is_error());
    assert_mentions(&fault.to_string(), &["main.timeline.json:2:15"]);
}

#[test]
fn a_file_cut_short_anywhere_is_refused() {
    for length in 0..PLAIN.len() {
        assert!(load(&PLAIN.as_bytes()[..length]).is_err(), "cut at {length}");
    }
}

#[test]
fn a_newer_version_is_refused() {
    assert_mentions(load(r#"{ "version": 2 }"#).err().unwrap().message(), &["version", "2"]);
}

#[test]
fn a_missing_timeline_refuses_the_scene() {
    let fault = try_scene(Headless::new(), STAGE, &[]).err().unwrap();
    assert_mentions(&fault.to_string(), &["main.timeline.json", "main.scene.json:1:"]);
}

#[test]
fn a_missing_prefab_or_sound_is_a_warning_and_is_still_journaled() {
    let mut game = load(
        r#"{ "tracks": [
            { "type": "control", "clips": [{ "start": 1, "prefab": "gone.prefab.json" }] },
            { "type": "audio", "cues": [{ "t": 2, "clip": "gone.ogg" }] }] }"#,
    )
    .unwrap();
    assert_mentions(&said(&game), &["gone.prefab.json", "gone.ogg"]);
    let journal = game.at(3.0).journal().filter(|entry| entry.kind() != "@warning");
    assert_eq!(journal.lines(), ["0 Stage start", "1 Stage spawn", "2 Stage cue gone.ogg"]);
}

#[test]
fn times_speeds_and_depth_beyond_their_limits_are_named() {
    assert_mentions(&complaints(r#"{ "duration": 4e8 }"#), &["10 years"]);
    let fast = r#"{ "tracks": [{ "type": "control", "clips": [
        { "start": 0, "subdirector": true, "speed": 2e6 }] }] }"#;
    assert_mentions(&complaints(fast), &["1,000,000"]);
    assert_mentions(&complaints(&format!(r#"{{ "tracks": {}"#, "[".repeat(100_000))), &["512"]);
}

#[test]
fn a_file_over_the_size_limit_is_refused() {
    let file = tempfile::NamedTempFile::new().unwrap();
    file.as_file().set_len((256 << 20) + 1).unwrap();
    assert_mentions(Headless::load(file.path()).err().unwrap().message(), &["256 MiB"]);
}

/// `Stage` plays a timeline that plays another, and so on: `levels` in all. The last is [`PLAIN`].
fn nested(levels: usize) -> Result<Headless, Diagnostic> {
    let mut game = Headless::new();
    for level in 1..levels {
        let clip = serde_json::json!({ "start": 0, "subdirector": true,
            "timeline": format!("{}.timeline.json", level + 1) });
        let timeline = format!(r#"{{ "tracks": [{{ "type": "control", "clips": [{clip}] }}] }}"#);
        game.add_file(format!("{level}.timeline.json"), timeline);
    }
    game.add_file(format!("{levels}.timeline.json"), PLAIN);
    try_scene(game, &STAGE.replace("main", "1"), &[])
}

#[test]
fn timelines_nest_64_deep_and_a_deeper_nest_names_the_limit() {
    assert_eq!(nested(64).unwrap().at(2.0).journal().markers(), ["café"]);
    let text = nested(70).map_or_else(|fault| fault.to_string(), |mut game| said(game.at(2.0)));
    assert_mentions(&text, &["limit", "64"]);
}

#[test]
fn a_missing_required_slot_refuses_the_director_once() {
    let mut game = load(r#"{ "slots": [{ "name": "hero", "required": true }] }"#).unwrap();
    assert_eq!(game.at(1.0).journal().lines(), ["0 Stage refused"]);
    assert_mentions(&said(&game), &["hero"]);
}

#[test]
fn a_binding_with_a_slip_in_it_is_quoted_in_the_refusal() {
    let files = [("main.timeline.json", r#"{ "slots": [{ "name": "hero", "required": true }] }"#)];
    for (binding, help) in [
        (r#""hero": "Stge""#, "`hero` is bound to `Stge`, where there is no entity"),
        (r#""Hero": "Stage""#, "is `Hero` meant for it?"),
    ] {
        let entities = format!(
            r#"[{{ "name": "Stage",
                "director": {{ "timeline": "main.timeline.json", "bindings": {{ {binding} }} }} }}]"#
        );
        let mut game = try_scene(Headless::new(), &entities, &files).unwrap();
        assert_mentions(&said(game.at(1.0)), &[help]);
    }
}

#[test]
fn json_broken_in_a_common_way_gets_its_mend() {
    for (text, mend) in [
        ("```json\n{}\n```", "Markdown fence"),
        ("{ “duration”: 1 }", "straight double quotes"),
        (r#"{ "duration": NaN }"#, "finite"),
        (r#"{ "duration": -Infinity }"#, "finite"),
        (r#"{ "skippable": False }"#, "`false`"),
        ("{\n<<<<<<< HEAD\n}", "merge conflict"),
    ] {
        assert_mentions(&complaints(text), &["broken JSON", mend]);
    }
}
