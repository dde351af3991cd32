//! How a voice follows its playhead.

use super::*;

const RAMP: &str = r#"{ "t": 0, "clip": "ramp.wav" }"#;
const MUSIC: &str = r#"{ "t": 0, "clip": "ramp.wav", "bus": "music" }"#;

fn with_director(fields: &str, timeline: &str) -> Headless {
    let entities = format!(
        r#"[{{ "name": "Stage", "director": {{ "timeline": "main.timeline.json", {fields} }} }}]"#
    );
    scene_in(studio(), &entities, &[("main.timeline.json", timeline)])
}

#[test]
fn a_marker_that_pauses_in_mid_step_pauses_the_voice_on_its_sample() {
    let pause = r#"{ "type": "signal", "markers": [{ "t": 0.5071, "action": "director.pause" }] }"#;
    let mut game = play(&timeline(9.0, RAMP, pause));
    game.set_step(Time::SECOND);
    game.at(2.0).stage().play();
    game.at(3.0).assert_heard(&[(0.0, 0.5071), (2.0, 3.0)]);
    assert_eq!(game.offset(2.5), 1.007);
}

#[test]
fn speed_and_time_scale_change_the_rate() {
    let mut game = cues(9.0, RAMP);
    game.at(1.0).stage().set_speed(2.0);
    game.at(1.5).world_mut().set_time_scale(0.25);
    game.at(2.5).world_mut().set_time_scale(0.0);
    game.at(3.0).assert_heard(&[(0.0, 2.5)]);
    assert_eq!([game.offset(1.25), game.offset(2.0)], [1.5, 2.25]);
}

#[test]
fn a_disabled_director_pauses_its_voices() {
    let mut game = cues(9.0, RAMP);
    let stage = game.world().find("Stage").unwrap();
    game.at(1.0).world_mut().set_active(stage, false);
    game.at(2.0).world_mut().set_active(stage, true);
    game.at(3.0).assert_heard(&[(0.0, 1.0), (2.0, 3.0)]);
    assert_eq!(game.offset(2.5), 1.5);
}

#[test]
fn a_seek_resumes_what_spans_its_time_and_passes_the_rest_in_silence() {
    let mut game = cues(
        9.0,
        r#"{ "t": 1, "clip": "beep.wav" }, { "t": 2, "clip": "ramp.wav", "bus": "music" }"#,
    );
    game.at(0.5).stage().seek(seconds(4.0));
    game.at(1.0).stage().seek(seconds(2.5));
    game.at(1.5).stage().seek(seconds(8.0));
    game.at(2.0).assert_heard(&[(0.5, 1.5)]);
    assert_eq!([0.5, 0.75, 1.0, 1.25].map(|instant| game.offset(instant)), [2.0, 2.25, 0.5, 0.75]);
    assert!(game.journal().of_kind("@cue").entries().is_empty());
}

#[test]
fn scrubbing_a_paused_director_is_silent() {
    let mut game = with_director(r#""playing": false"#, &timeline(9.0, RAMP, ""));
    for step in 1..=10 {
        game.at(f64::from(step) / 10.0).stage().scrub(seconds(f64::from(step) / 5.0));
    }
    game.at(1.5).stage().play();
    game.at(2.0).assert_heard(&[(1.5, 2.0)]);
    assert_eq!(game.offset(1.5), 2.0);
}

#[test]
fn stop_skip_mute_and_despawn_fade_within_50_ms() {
    let endings: [fn(&mut Headless); 4] = [
        |game| _ = game.stage().stop(),
        |game| _ = game.stage().skip(),
        |game| _ = game.stage().set_muted("sound", true),
        |game| {
            let stage = game.stage().entity();
            game.world_mut().despawn(stage);
        },
    ];
    for (ending, duration) in endings.iter().flat_map(|ending| [(ending, 2), (ending, 9)]) {
        let mut game = play(&format!(
            r#"{{ "duration": {duration}, "tracks": [{{ "type": "audio", "name": "sound", "cues": [
                {{ "t": 0, "clip": "flat.wav" }}, {{ "t": 1.5, "clip": "flat.wav" }}] }}] }}"#
        ));
        ending(game.at(1.0));
        game.at(1.5).world_mut().set_time_scale(0.5);
        game.at(3.0).assert_heard(&[(0.0, 1.03)]);
        assert_eq!(game.level(1.015), 0.25);
    }
}

#[test]
fn a_wrap_cuts_a_voice_but_not_music() {
    let mut game = with_director(r#""loop": true"#, &timeline(1.5, RAMP, ""));
    assert_eq!(game.at(3.0).offset(1.5), 0.0);
    assert_eq!(game.offset(2.0), 0.5);

    let mut game = with_director(r#""loop": true"#, &timeline(1.5, MUSIC, ""));
    game.at(5.5).assert_heard(&[(0.0, 4.0), (4.5, 5.5)]);
    assert_eq!([game.offset(3.5), game.offset(5.0)], [3.5, 0.5]);
}

#[test]
fn a_voice_runs_on_through_a_hold_and_keeps_its_lead() {
    let mut game =
        play(&timeline(9.0, RAMP, r#"{ "type": "flow", "items": [{ "t": 1, "hold": "ask" }] }"#));
    game.at(2.0).stage().release(None, None);
    game.at(6.0).assert_heard(&[(0.0, 4.0)]);
    assert_eq!([game.offset(1.5), game.offset(3.0)], [1.5, 3.0]);
}

#[test]
fn a_jump_moves_a_voice_unless_it_is_free() {
    let synced_music = r#"{ "t": 0, "clip": "ramp.wav", "bus": "music", "sync": "playhead" }"#;
    let free = r#"{ "t": 0, "clip": "ramp.wav", "sync": "free" }"#;
    let jump =
        r#"{ "type": "flow", "items": [{ "t": 1, "jump": "on" }, { "t": 3, "label": "on" }] }"#;
    for (cue, offset) in [(RAMP, 3.5), (synced_music, 3.5), (MUSIC, 1.5), (free, 1.5)] {
        assert_eq!(play(&timeline(9.0, cue, jump)).at(2.0).offset(1.5), offset, "{cue}");
    }
}

#[test]
fn cues_are_silent_in_reverse() {
    let mut game = cues(9.0, RAMP);
    game.at(2.0).stage().set_speed(-1.0);
    assert_eq!(game.at(2.5).world().voices().count(), 0);
    game.at(3.0).stage().set_speed(1.0);
    game.at(4.0).assert_heard(&[(0.0, 2.0), (3.0, 4.0)]);
    assert_eq!(game.offset(3.5), 1.5);
}

#[test]
fn a_finished_director_that_is_turned_round_puts_its_voices_back_in_step() {
    let mut game = cues(2.0, RAMP);
    game.at(3.0).stage().set_speed(-1.0);
    game.at(4.0).stage().set_speed(1.0);
    game.at(4.75).assert_heard(&[(0.0, 3.0), (4.0, 4.75)]);
    assert_eq!(game.offset(4.5), 1.5);
}

#[test]
fn a_cue_rings_on_into_the_next_timeline() {
    let first = timeline(1.0, RAMP, "").replacen('{', r#"{ "next": "last.timeline.json","#, 1);
    let files = [("main.timeline.json", &*first), ("last.timeline.json", r#"{ "duration": 1 }"#)];
    let mut game = scene_in(studio(), STAGE, &files);
    game.at(5.0).assert_heard(&[(0.0, 4.0)]);
    assert_eq!(game.offset(3.0), 3.0);
}

#[test]
fn a_nested_cue_follows_its_clip_and_is_left_out_while_disabled() {
    let outer = r#"{ "duration": 9, "tracks": [{ "type": "control", "target": "Prop", "clips": [
        { "start": 1, "subdirector": true, "timeline": "inner.timeline.json", "clipIn": 0.5, "speed": 2 }] }] }"#;
    let files = [("main.timeline.json", outer), ("inner.timeline.json", &timeline(3.0, RAMP, ""))];
    let mut game = scene_in(studio(), STAGE, &files);
    let prop = game.world().find("Stage/Prop").unwrap();
    game.at(1.25).world_mut().set_active(prop, false);
    game.at(1.5).world_mut().set_active(prop, true);
    game.at(4.0).assert_heard(&[(1.0, 1.28), (1.5, 2.75)]);
    assert_eq!([1.0, 1.5, 2.5].map(|instant| game.offset(instant)), [0.5, 1.5, 3.5]);
}
