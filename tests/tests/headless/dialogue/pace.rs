//! Time clips and stretched lines.

use cueline_timeline::builder::{TimeClip, TimeTrack};
use cueline_timeline::lint::check_world;
use cueline_timeline::testing::Laws;

use super::*;

fn slow(clips: &str) -> String {
    format!(r#"{{ "type": "time", "name": "slow", "clips": [{clips}] }}"#)
}

const HALT: &str = r#"{ "start": 1, "end": 2, "id": "a", "voice": "2.wav" }"#;
const GERMAN: &str = r#""de": { "a": { "voice": "4.wav" } }"#;

/// The playhead at each of these instants.
fn playheads<const N: usize>(game: &mut Headless, instants: [f64; N]) -> [f64; N] {
    instants.map(|instant| (game.at(instant).playhead("Stage") * 1e6).round() / 1e6)
}

#[test]
fn overlapping_rates_multiply_and_apply_in_reverse_and_to_advance() {
    let clips =
        slow(r#"{ "start": 1, "end": 3, "rate": 0.5 }, { "start": 2, "end": 4, "rate": 0.25 }"#);
    let mut game = talk(&[&clips]);
    assert_eq!(
        playheads(&mut game, [1.0, 3.0, 7.0, 11.0, 15.0, 16.0]),
        [1.0, 2.0, 2.5, 3.0, 4.0, 5.0]
    );
    game.stage().set_speed(-2.0);
    assert_eq!(playheads(&mut game, [16.5, 18.5, 22.5, 23.75]), [4.0, 3.0, 2.0, 0.5]);

    let mut game = talk(&[&clips]);
    game.stage().set_clock(cueline_timeline::DirectorClock::Manual);
    game.stage().advance(seconds(7.0));
    assert_eq!(game.playhead("Stage"), 2.5);
}

#[test]
fn an_ease_changes_the_rate_in_small_steps() {
    let mut game =
        talk(&[&slow(r#"{ "start": 1, "end": 3, "rate": 0.2, "easeIn": 0.5, "easeOut": 9 }"#)]);
    let times =
        Vec::from_iter((0..400).map(|step| game.at(f64::from(step) / 50.0).playhead("Stage")));
    let rates = Vec::from_iter(times.windows(2).take(300).map(|it| (it[1] - it[0]) * 50.0));
    assert!(rates.windows(2).all(|it| (it[1] - it[0]).abs() < 0.25));
    assert!((rates.iter().copied().fold(1.0, f64::min) - 0.2).abs() < 0.01);
}

#[test]
fn muting_a_time_track_takes_effect_at_once() {
    let mut game = talk(&[&slow(r#"{ "start": 0, "end": 6, "rate": 0.5 }"#)]);
    game.at(2.0).stage().set_muted("slow", true);
    assert_eq!(playheads(&mut game, [3.0]), [2.0]);
}

#[test]
fn a_time_clip_lowers_the_pitch_of_cues_alone_and_a_stretch_of_nothing() {
    let cues = r#"{ "type": "audio", "cues": [{ "t": 0, "clip": "3.wav" }, { "t": 0, "clip": "4.wav", "bus": "music" }] }"#;
    let line = lines(r#"{ "start": 0, "end": 0.5, "voice": "2.wav" }"#);
    let slowed = slow(r#"{ "start": 0, "end": 6, "rate": 0.5 }"#);
    for (tracks, cue) in [(&[cues, &line][..], 1.0), (&[cues, &line, &slowed], 0.5)] {
        let (mut played, mut sought) = (talk(tracks), talk(tracks));
        sought.stage().seek(seconds(0.25));
        assert_eq!(played.at(1.0).playhead("Stage"), 0.25);
        assert_eq!(played.heard(), format!("3.wav@{cue} 4.wav@1 2.wav@1"));
        assert_eq!(sought.heard(), played.heard());
    }
}

#[test]
fn a_cue_with_a_duration_lasts_to_its_end_through_a_stretch() {
    let wind = r#"{ "type": "audio", "cues": [{ "t": 0, "duration": 3, "clip": "1.wav", "loop": true }] }"#;
    let mut game = talk(&[wind, &lines(HALT)]);
    assert_eq!([game.at(3.75).heard(), game.at(4.25).heard()], ["1.wav@0.75", ""]);
}

#[test]
fn of_overlapping_lines_the_one_that_needs_more_decides() {
    let mut game =
        talk(&[&lines(&format!(r#"{HALT}, {{ "start": 1.5, "end": 2.5, "voice": "4.wav" }}"#))]);
    assert_eq!(playheads(&mut game, [2.0, 4.0, 6.0, 7.0]), [1.5, 2.0, 2.5, 3.5]);
}

#[test]
fn a_change_of_language_or_of_the_voice_keeps_the_place_in_the_line() {
    let mut game = talk_with(&[&lines(HALT)], GERMAN, &[]);
    game.at(2.0).world_mut().set_language("de");
    assert_eq!((game.playhead("Stage"), game.heard()), (1.5, "4.wav@2".into()));
    assert_eq!(playheads(&mut game, [3.0]), [1.75]);
    game.save("talk.strings.json", r#"{ "languages": { "de": { "a": { "voice": "1.wav" } } } }"#);
    assert_eq!((game.playhead("Stage"), game.heard()), (1.75, "1.wav@0.75".into()));
    assert_eq!(playheads(&mut game, [4.0]), [2.75]);
}

#[test]
fn a_save_keeps_the_place_in_a_line_whose_voice_is_patched() {
    let mut old = talk(&[&lines(HALT)]);
    let save = old.at(2.0).world_mut().snapshot().unwrap();
    let mut new = talk(&[&lines(&HALT.replace("2.wav", "4.wav"))]);
    new.world_mut().restore(&save).unwrap();
    assert_eq!((new.playhead("Stage"), new.heard()), (1.5, "4.wav@2".into()));
    assert_eq!(playheads(&mut new, [4.0]), [2.0]);
}

#[test]
fn each_lap_of_a_nested_line_slows_the_outermost_timeline_unless_it_is_disabled() {
    let clip = r#"{ "type": "control", "target": "Kid", "clips": [{ "start": 0, "duration": 6, "speed": 2, "loop": true, "subdirector": true, "timeline": "kid.timeline.json" }] }"#;
    let mut game = talk_with(&[clip], "", &[&lines(HALT)]);
    assert_eq!(playheads(&mut game, [0.5, 1.5, 3.0, 3.5]), [0.5, 1.0, 2.5, 2.75]);
    let kid = game.world().find("Stage/Kid").unwrap();
    game.world_mut().set_active(kid, false);
    assert_eq!(playheads(&mut game, [6.0]), [5.25]);
}

#[test]
fn slow_motion_of_the_world_leaves_the_games_scale_and_the_voices_alone_and_is_given_back() {
    let tracks = [slow(r#"{ "start": 1, "end": 2, "rate": 0.25, "world": true }"#), lines(HALT)];
    let mut game = talk(&[&tracks[0], &tracks[1]]);
    assert_eq!((game.at(2.0).playhead("Stage"), game.heard()), (1.25, "2.wav@1".into()));
    let clock = game.world().clock();
    assert_eq!((clock.game_time(), clock.scale()), (seconds(1.25), 1.0));
    game.world_mut().set_time_scale(2.0);
    assert_eq!(game.at(3.0).playhead("Stage"), 1.75);
    game.stage().stop();
    assert_eq!(game.world().clock().rate(), 2.0);
    Laws::of(|| Ok(talk(&[&tracks[0], &tracks[1]]))).check().unwrap().assert_kept();
}

#[test]
fn stretching_by_more_than_a_half_is_a_finding_in_any_language_and_no_warning() {
    let line = lines(r#"{ "start": 1, "end": 2.5, "id": "a", "text": "Ho", "voice": "2.wav" }"#);
    let long = |tracks: &[&str], strings| {
        let mut game = talk_with(tracks, strings, &[]);
        assert!(game.world().diagnostics().is_empty());
        check_world(game.world_mut())
            .findings()
            .iter()
            .filter(|it| it.code() == "long-voice")
            .count()
    };
    assert_eq!([long(&[&line], ""), long(&[&line], GERMAN), long(&[&lines(HALT)], "")], [0, 1, 1]);
    assert_eq!(long(&[&line, &slow(r#"{ "start": 0, "end": 6, "rate": 0.5 }"#)], GERMAN), 0);
}

#[test]
fn a_line_is_as_long_as_its_voice_and_a_timeline_as_its_items() {
    let mut game = talk(&[]);
    let timeline = TimelineBuilder::new("talk", 0.0)
        .auto_duration()
        .track(DialogueTrack::new().line(Line::voiced(1.5, "Halt", "3.wav")))
        .track(TimeTrack::new().clip(TimeClip::new(0.0..1.0, 0.5)));
    game.save("main.timeline.json", &timeline.to_json().to_string());
    assert_eq!(game.status("Stage").unwrap().timeline.duration(), seconds(4.5));

    let game = talk(&[&lines(r#"{ "start": 1, "text": "Halt" }"#)]);
    assert!(format!("{:?}", game.world().diagnostics()).contains("`end`"));
}
