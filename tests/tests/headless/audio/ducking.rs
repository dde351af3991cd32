use cueline_engine::audio::Ducking;

use super::*;

/// Music at 0.5, under voices that are too quiet to show in a level.
fn speech(voices: &[(f64, f64)]) -> String {
    let voice = |(t, duration): &(f64, f64)| json!({ "t": t, "duration": duration, "clip": "flat.wav", "bus": "voice", "volume": 1e-6 });
    let music = json!({ "t": 0, "clip": "flat.wav", "bus": "music", "loop": true });
    let cues: Vec<_> = voices.iter().map(voice).chain([music]).map(|cue| cue.to_string()).collect();
    timeline(9.0, &cues.join(","), "")
}

fn with_rules(rules: &str, voices: &[(f64, f64)]) -> Headless {
    let mut game = studio();
    game.add_file("main.timeline.json", speech(voices));
    game.add_file("main.scene.json", format!(r#"{{ "ducking": [{rules}], "entities": {STAGE} }}"#));
    game.spawn_scene("main.scene.json").unwrap();
    game
}

const RULE: &str = r#"{ "depth": 0.8, "attack": 0.2, "release": 1 }"#;

#[test]
fn voice_lowers_music_by_the_depth_over_the_attack_and_lets_go_over_the_release() {
    let mut game = with_rules(RULE, &[(1.0, 1.0)]);
    game.at(4.0);
    let levels = [1.0, 1.1, 1.2, 2.0, 2.5, 3.0].map(|instant| game.level(instant));
    assert_eq!(levels, [0.5, 0.3, 0.1, 0.1, 0.3, 0.5]);
    assert_eq!(play(&speech(&[(1.0, 1.0)])).at(2.0).level(1.5), 0.5);
}

#[test]
fn ducking_mixes_the_same_at_any_step_size() {
    let [long, others @ ..] = [4.0, 1.0 / 24.0, 0.003_7].map(|step| {
        let mut game = with_rules(RULE, &[(0.3337, 0.05), (0.71, 0.6), (0.9, 0.1), (2.01, 0.9)]);
        game.set_step(seconds(step));
        game.at(2.2).stage().pause();
        game.at(2.6).stage().play();
        game.at(4.0).mix().to_vec()
    });
    assert!(others.iter().all(|other| *other == long));
}

#[test]
fn a_release_goes_on_after_a_snapshot() {
    let (mut game, mut other) = (with_rules(RULE, &[(0.0, 0.97)]), studio());
    other.add_file("main.timeline.json", speech(&[(0.0, 0.97)]));
    other.add_file("main.scene.json", format!(r#"{{ "entities": {STAGE} }}"#));
    other.world_mut().restore(&game.at(1.5).world_mut().snapshot().unwrap()).unwrap();
    let mut recorder = Recorder::new(other.world());
    other.app_mut().step_simulation(seconds(0.5));
    recorder.update(other.world());
    assert!(recorder.samples() == &game.at(2.0).mix()[sample_of(1.5)..]);
}

#[test]
fn code_turns_ducking_on_and_off_in_mid_line_without_a_jump() {
    let mut game = play(&speech(&[(0.0, 4.0)]));
    game.at(1.0).world_mut().set_ducking(Ducking::new(0.5, seconds(0.5), seconds(0.5)));
    game.at(2.0).world_mut().set_ducking(Ducking::new(0.0, Time::ZERO, Time::ZERO));
    game.at(3.0);
    let levels = [1.0, 1.25, 2.0, 2.25, 2.5].map(|instant| game.level(instant));
    assert_eq!(levels, [0.5, 0.375, 0.25, 0.375, 0.5]);
}

#[test]
fn a_bad_rule_is_reported_and_left_out() {
    for (rule, cause) in [(r#"{ "depth": 6 }"#, "from 0 to 1"), (r#"{ "by": "Music" }"#, "itself")]
    {
        let mut game = with_rules(rule, &[(0.0, 2.0)]);
        let fault = game.world().diagnostics().iter().next().unwrap().to_string();
        assert!(fault.contains(cause) && fault.contains("main.scene.json"), "{fault}");
        assert_eq!(game.at(1.0).level(0.9), 0.5);
    }
}
