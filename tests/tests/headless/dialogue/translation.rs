//! The pseudo-language, and which voices are in memory.

use cueline_engine::audio::Sound;
use cueline_engine::overlay::Mark;
use cueline_tests::Probe;
use cueline_tests::recipes::flow;
use cueline_timeline::Subtitles;
use cueline_timeline::lint::check_world;
use cueline_timeline::testing::{Headless, Laws, state};

use super::{Audience, lines, talk, talk_with};

const HI: &str = r#"{ "start": 0, "end": 1, "id": "hi", "text": "Who goes there, now?", "voice": "1.wav", "overrun": "hold" }"#;
const TABLE: &str = r#""fr": { "hi": { "voice": "2.wav" } }, "fr-CA": { "hi": "Allô" },
    "de": { "hi": { "voice": "3.wav" } }, "it": { "hi": { "voice": "1.wav" } }"#;

/// The sounds in memory, by their lengths.
fn sounds(game: &Headless) -> Vec<u32> {
    let all = game.world().assets().all::<Sound>();
    let mut lengths: Vec<_> = all.map(|it| it.length().as_seconds() as u32).collect();
    lengths.sort_unstable();
    lengths
}

#[test]
fn the_pseudo_language_lengthens_lines_options_and_titles_that_have_no_ids() {
    let line =
        lines(r#"{ "start": 0, "end": 3, "speaker": "Ann", "text": "Who goes there, now?" }"#);
    let ask = flow(r#"{ "t": 1, "hold": "ask", "options": [{ "text": "Yes" }] }"#);
    let title = r#"{ "type": "screen", "scenes": [{ "start": 0, "end": 4, "title": "Dusk" }] }"#;
    let mut game = talk(&[&line, &ask, title]);
    game.world_mut().set_language("pseudo");
    assert!(game.world().check_language().is_ok());
    assert_eq!(game.at(2.0).said(), "[Ånn]: [Whö göés théré, nöw? Whö g]");
    let option = &state(game.world())["options"][0];
    assert_eq!([&option["text"], &option["value"]], ["[Yés]", "Yes"]);
    let mut marks = game.world().overlay().marks().iter();
    assert!(marks.any(|it| matches!(it, Mark::Text(it) if &*it.content == "[Düsk]")));
}

#[test]
fn a_pseudo_voice_is_slower_even_from_mid_line() {
    let make = || {
        let mut game = talk(&[&lines(HI)]);
        game.at(0.5).world_mut().set_language("pseudo");
        game
    };
    let mut game = make();
    let pitches =
        |game: &Headless| Vec::from_iter(game.world().voices().map(|it| it.playback.pitch));
    assert_eq!(pitches(game.at(1.2)), [100.0 / 140.0]);
    let holds = game.at(3.0).journal().of_kind("@flow").lines();
    assert_eq!(holds, ["1 Stage hold hi", "1.4 Stage release hi"]);
    let mut game = make();
    game.world_mut().set_language("");
    assert_eq!(pitches(game.at(0.7)), [1.0]);
    Laws::of(|| Ok(make())).check().unwrap().assert_kept();
}

#[test]
fn only_the_voices_of_the_language_in_use_are_in_memory() {
    let mut game = talk_with(&[&lines(HI)], TABLE, &[]);
    assert_eq!(sounds(game.at(2.0)), [1]);
    for (language, kept) in [("fr-CA", &[1, 2][..]), ("de", &[1, 3]), ("it", &[1]), ("", &[1])] {
        game.world_mut().set_language(language);
        assert_eq!(sounds(&game), kept, "{language}");
    }
    game.world_mut().set_language("de");
    check_world(game.world_mut());
    assert_eq!(sounds(&game), [1, 3]);
}

#[test]
fn a_snapshot_from_before_a_line_brings_its_languages_voices() {
    let late = lines(r#"{ "start": 1, "end": 5, "id": "hi", "voice": "1.wav" }"#);
    let [mut game, mut other] = [(); 2].map(|()| talk_with(&[&late], TABLE, &[]));
    game.at(0.5).world_mut().set_language("fr");
    other.world_mut().set_language("de");
    other.world_mut().restore(&game.world_mut().snapshot().unwrap()).unwrap();
    assert_eq!((other.at(1.5).heard(), sounds(&other)), ("2.wav@0.5".into(), vec![1, 2]));
}

#[test]
fn a_missing_voice_is_reported_on_loading_and_a_broken_one_when_it_is_wanted() {
    let table = r#""fr": { "hi": { "voice": "none.wav" } }, "de": { "hi": { "voice": "4.wav" } }"#;
    let mut game = talk_with(&[&lines(HI)], table, &[]);
    game.add_file("4.wav", "no sound");
    game.world_mut().set_language("de");
    let faults: Vec<_> = game.world().diagnostics().iter().map(ToString::to_string).collect();
    assert!(
        matches!(&faults[..], [a, b] if a.contains("none.wav") && b.contains("4.wav")),
        "{faults:?}"
    );
    assert_eq!(game.at(0.5).heard(), "1.wav@0.5");
}
