use cueline_engine::overlay::Mark;
use cueline_tests::Probe;
use cueline_tests::recipes::{flow, nesting};
use cueline_timeline::Subtitles;
use cueline_timeline::testing::{Headless, Script, state};
use serde_json::json;

use super::{Audience, lines, talk_with};

const HI: &str = r#"{ "start": 0, "end": 4, "id": "hi", "speaker": "Keeper", "text": "Hello", "voice": "2.wav" }"#;
const TABLE: &str = r#"
    "fr": { "hi": { "text": "Bonjour", "speaker": "Gardien", "voice": "3.wav" }, "yes": "Oui" },
    "fr-CA": { "hi": "Allô" },
    "de": { "hi": "Hallo" }"#;

fn greeting() -> Headless {
    talk_with(&[&lines(HI)], TABLE, &[])
}

#[test]
fn each_field_falls_back_by_itself_and_switches_in_mid_line() {
    let mut game = greeting();
    game.at(1.0);
    for (language, said, heard) in [
        ("fr", "Gardien: Bonjour", "3.wav@1"),
        ("FR_ca", "Gardien: Allô", "3.wav@1"),
        ("fr-BE", "Gardien: Bonjour", "3.wav@1"),
        ("de", "Keeper: Hallo", "2.wav@1"),
        ("ja", "Keeper: Hello", "2.wav@1"),
        ("", "Keeper: Hello", "2.wav@1"),
    ] {
        game.world_mut().set_language(language);
        assert_eq!([game.said(), game.heard()], [said, heard], "{language}");
    }
    assert_eq!(game.journal().of_kind("@line").entries().len(), 1);
}

#[test]
fn an_empty_translation_falls_back_as_a_missing_one_does() {
    let table = r#""fr": { "hi": { "text": "Bonjour", "speaker": "", "voice": "" }, "yes": "" },
        "fr-CA": { "hi": " " }, "de": { "hi": { "text": "", "speaker": "Wächter", "voice": " " } }"#;
    let ask = flow(r#"{ "t": 1, "hold": "ask", "options": [{ "id": "yes", "text": "Yes" }] }"#);
    let mut game = talk_with(&[&lines(HI), &ask], table, &[]);
    for (language, said) in
        [("fr", "Keeper: Bonjour"), ("fr-CA", "Keeper: Bonjour"), ("de", "Wächter: Hello")]
    {
        game.at(0.5).world_mut().set_language(language);
        assert_eq!([game.said(), game.heard()], [said, "2.wav@0.5"], "{language}");
    }
    game.at(2.0).world_mut().set_language("fr-CA");
    assert_eq!(state(game.world())["options"][0]["text"], "Yes");
}

#[test]
fn a_nested_title_uses_the_drivers_table_unless_that_has_it_empty() {
    let title = r#"{ "type": "screen", "scenes": [{ "id": "dusk", "start": 0, "end": 4, "title": "Dusk" }] }"#;
    let table = r#""fr": { "dusk": "Soir" }, "de": { "dusk": "" }"#;
    let mut game = talk_with(&[&nesting(r#""start": 0"#)], table, &[title]);
    for (time, language, shown) in [(1.0, "fr", "Soir"), (2.0, "de", "Dusk")] {
        game.world_mut().set_language(language);
        let marks = game.at(time).world().overlay().marks();
        assert!(matches!(marks, [Mark::Text(it)] if &*it.content == shown), "{marks:?}");
    }
}

#[test]
fn a_voice_that_both_languages_share_is_not_started_again() {
    let mut game = greeting();
    let voice = game.at(1.0).world().voices().next().unwrap().id;
    game.world_mut().set_language("de");
    assert_eq!(game.world().voices().map(|it| it.id).collect::<Vec<_>>(), [voice]);
}

#[test]
fn options_and_a_nested_timeline_use_the_drivers_table() {
    let ask = flow(
        r#"{ "t": 1, "hold": "ask", "options": [{ "id": "yes", "text": "Yes" }, { "text": "No" }] }"#,
    );
    let mut game = talk_with(&[&nesting(r#""start": 0"#)], TABLE, &[&lines(HI), &ask]);
    game.world_mut().set_language("fr");
    let dump = state(game.at(2.0).world());
    assert_eq!(dump["subtitles"], json!([{ "speaker": "Gardien", "text": "Bonjour" }]));
    assert_eq!(
        dump["options"],
        json!([{ "text": "Oui", "value": "yes" }, { "text": "No", "value": "No" }])
    );
    assert_eq!(game.journal().of_kind("@line").entries()[0].text("text"), Some("Bonjour"));
}

#[test]
fn a_snapshot_keeps_the_language() {
    let (mut game, mut other) = (greeting(), greeting());
    game.at(1.0).world_mut().set_language("fr");
    other.world_mut().restore(&game.world_mut().snapshot().unwrap()).unwrap();
    assert_eq!([other.at(2.5).said(), other.heard()], ["Gardien: Bonjour", "3.wav@2.5"]);
}

#[test]
fn a_saved_table_shows_at_once_even_if_it_was_broken() {
    for before in [TABLE, "oops"] {
        let mut game = talk_with(&[&lines(HI)], before, &[]);
        game.at(1.0).world_mut().set_language("fr");
        let table = r#"{ "languages": { "fr": { "hi": { "text": "Salut", "voice": "4.wav" } } } }"#;
        game.save("talk.strings.json", table);
        assert_eq!([game.said(), game.heard()], ["Keeper: Salut", "4.wav@1"]);
    }
}

#[test]
fn a_malformed_entry_is_reported_and_the_rest_are_used() {
    let table =
        r#""de": [], "fr": { "bye": true, "hi": { "text": "Bonjour", "speakr": "Gardien" } }"#;
    let mut game = talk_with(&[&lines(HI)], table, &[]);
    let faults = game.world().diagnostics();
    assert_eq!(faults.len(), 3, "{faults:#?}");
    assert!(faults.iter().all(|it| it.to_string().contains("talk.strings.json:1:")), "{faults:#?}");
    game.world_mut().set_language("fr");
    assert_eq!(game.at(1.0).said(), "Keeper: Bonjour");
}

#[test]
fn a_script_that_sets_an_unknown_language_is_told_which_there_are() {
    let mut game = greeting();
    let script = r#"[{ "at": 1, "op": "setLanguage", "value": "de-AT" }, { "at": 2, "op": "setLanguage", "value": "it" }]"#;
    game.set_script(Script::parse(script).unwrap());
    assert_eq!(game.at(1.5).said(), "Keeper: Hallo");
    assert!(game.world().diagnostics().is_empty());
    assert_eq!(game.at(2.5).said(), "Keeper: Hello");
    let fault = game.world().diagnostics()[0].to_string();
    assert!(fault.contains("`it`") && fault.contains("`de`, `fr`, `fr-CA`"), "{fault}");
}
