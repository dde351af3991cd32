use cueline_engine::seconds;
use cueline_tests::Probe;
use cueline_tests::recipes::{flow, nesting, signal, story};
use cueline_timeline::Subtitles;
use cueline_timeline::testing::{Headless, Laws};

use super::{Audience, lines, talk, talk_with};

/// Its slot is 1 s, and so is its voice, but in French that lasts 3 s.
const LINES: &str = r#"{ "start": 1, "end": 2, "id": "hi", "text": "Hi", "voice": "1.wav", "overrun": "hold" },
    { "start": 2, "end": 3, "text": "Next" }"#;
const TABLE: &str = r#""fr": { "hi": { "voice": "3.wav" } }, "de": { "hi": { "voice": "4.wav" } }"#;

fn in_french(other_track: &str) -> Headless {
    let mut game = talk_with(&[&lines(LINES), other_track], TABLE, &[]);
    assert!(game.world().diagnostics().is_empty(), "{:#?}", game.world().diagnostics());
    game.world_mut().set_language("fr");
    game
}

fn french() -> Headless {
    in_french(&signal(r#"{ "t": 2, "action": "bell" }"#))
}

fn holds(game: &mut Headless) -> String {
    game.at(12.0).journal().of_kind("@flow").lines().join(", ").replace(" Stage", "")
}

#[test]
fn the_hold_lets_go_at_the_instant_that_the_voice_ends_at_any_step_size() {
    for step in [1.0 / 144.0, 0.37, 20.0] {
        let mut game = french();
        game.set_step(seconds(step));
        let expected = "1 line begin, 2 hold hi, 4 release hi, 4 line end, 4 line begin, \
            4 marker bell, 5 line end, 8 end";
        assert_eq!(story(game.at(20.0), 0.5), expected);
        assert_eq!(game.journal().of_kind("@flow").entries()[1].at(), seconds(4.0));
    }
}

#[test]
fn the_line_stays_and_its_voice_runs_on_meanwhile() {
    let mut game = french();
    assert_eq!([game.at(3.5).said(), game.heard()], ["Hi", "3.wav@2.5"]);
    let status = game.status("Stage").unwrap();
    assert!(status.is_waiting_for_voice && status.is_moving && status.time == seconds(2.0));
}

#[test]
fn a_voice_that_fits_makes_no_hold() {
    let mut game = french();
    game.world_mut().set_language("");
    game.stage().scrub(seconds(2.0));
    assert_eq!(game.said(), "Next");
    game.stage().restart();
    assert_eq!(holds(&mut game), "");
}

#[test]
fn the_release_follows_whatever_happens_to_the_voice() {
    type Change = fn(&mut Headless);
    let changes: [(Change, f64); 10] = [
        (|game| _ = game.stage().set_speed(2.0), 3.5),
        (|game| game.world_mut().set_time_scale(0.5), 5.0),
        (
            |game| {
                game.stage().pause();
                game.at(6.0).stage().play();
            },
            7.0,
        ),
        (|game| game.world_mut().set_language("de"), 5.0),
        (|game| game.world_mut().set_language(""), 3.0),
        (|game| _ = game.stage().release(None, None), 3.0),
        (|game| _ = game.stage().skip(), 3.0),
        (|game| _ = game.stage().seek(seconds(2.5)), 3.0),
        (|game| _ = game.stage().set_muted("talk", true), 3.0),
        (|game| _ = game.stage().set_speed(-1.0), 3.0),
    ];
    for (index, (change, release)) in changes.into_iter().enumerate() {
        let mut game = french();
        change(game.at(3.0));
        assert_eq!(holds(&mut game), format!("2 hold hi, {release} release hi"), "change {index}");
        assert_eq!(game.said() + &game.heard(), "", "change {index}");
    }
}

#[test]
fn a_seek_or_a_skip_passes_it_and_a_seek_into_the_line_waits_for_the_rest() {
    let (mut past, mut skipped, mut within) = (french(), french(), french());
    past.stage().seek(seconds(2.5));
    skipped.stage().skip();
    within.stage().seek(seconds(1.5));
    assert_eq!(holds(&mut past) + &holds(&mut skipped), "");
    assert_eq!(holds(&mut within), "0.5 hold hi, 2.5 release hi");
}

#[test]
fn a_snapshot_in_the_hold_lets_go_at_the_same_instant() {
    let mut other = french();
    other.world_mut().restore(&french().at(3.0).world_mut().snapshot().unwrap()).unwrap();
    assert_eq!(holds(&mut other), "4 release hi");
}

#[test]
fn a_reload_in_a_hold_repeats_nothing_of_the_voice() {
    let ask = flow(r#"{ "t": 2, "hold": "ask" }"#);
    let edited = format!(
        r#"{{ "duration": 7, "strings": "talk.strings.json", "tracks": [{ask}, {}] }}"#,
        lines(LINES)
    );
    for (instant, heard) in [(3.5, "3.wav@2.5"), (4.5, "")] {
        let mut game = in_french(&ask);
        game.at(instant).save("main.timeline.json", &edited);
        assert_eq!(game.status("Stage").unwrap().timeline.duration(), seconds(7.0));
        assert_eq!([game.said(), game.heard()], ["Hi", heard]);
        assert_eq!(holds(&mut game), "2 hold hi, 4 release hi, 4 hold ask");
    }
}

#[test]
fn a_lead_from_an_earlier_hold_shortens_the_wait() {
    let mut game = in_french(&flow(r#"{ "t": 1.5, "hold": "mid" }"#));
    game.at(3.0).stage().release(None, None);
    assert_eq!(holds(&mut game), "1.5 hold mid, 3 release mid, 3.5 hold hi, 4 release hi");
}

#[test]
fn the_voice_is_heard_out_before_a_choice_but_not_after_a_jump_to_its_end() {
    let ask = flow(r#"{ "t": 2, "hold": "ask" }"#);
    let mut game = talk_with(&[&ask, &lines(LINES)], TABLE, &[]);
    game.world_mut().set_language("fr");
    assert_eq!(holds(&mut game), "2 hold hi, 4 release hi, 4 hold ask");
    let mut game = in_french(&flow(r#"{ "t": 0.5, "jump": "on" }, { "t": 2, "label": "on" }"#));
    assert_eq!(holds(&mut game), "0.5 jump on");
}

#[test]
fn a_childs_line_and_one_cut_by_the_timelines_end_hold_too() {
    let kid = lines(r#"{ "start": 3, "end": 9, "voice": "3.wav", "overrun": "hold" }"#);
    let mut game = talk_with(&[&nesting(r#""start": 0, "speed": 2"#)], "", &[&kid]);
    assert_eq!(holds(&mut game), "2/Kid hold voice, 3/Kid release voice");
}

#[test]
fn with_cut_a_long_voice_in_any_language_is_reported_and_cut() {
    let line = r#"{ "start": 1, "end": 2, "id": "hi", "voice": "2.wav", "overrun": "cut" }"#;
    let mut game = talk_with(&[&lines(line)], r#""fr": { "hi": { "voice": "3.wav" } }"#, &[]);
    game.world_mut().set_language("fr");
    assert_eq!(game.at(2.1).heard(), "");
    let faults: Vec<_> = game.world().diagnostics().iter().map(ToString::to_string).collect();
    assert_eq!(faults.len(), 2, "{faults:#?}");
    for (fault, (file, length)) in faults.iter().zip([("main.timeline", 2), ("talk.strings", 3)]) {
        let lengths = format!("lasts {length}.000 s, but the line `hi` only 1.000 s");
        assert!(fault.contains(&format!("{file}.json:1:")) && fault.contains(&lengths), "{fault}");
    }
    assert!(talk(&[&lines(&line.replace("2.wav", "1.wav"))]).world().diagnostics().is_empty());
}

#[test]
fn the_laws_hold_with_a_voice_that_holds() {
    Laws::of(|| Ok(french())).check().unwrap().assert_kept();
}
