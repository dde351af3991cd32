//! Sound files, good and bad.

use std::fs;

use cueline_tests::{corpus, try_scene};

use super::*;

/// Plays `bytes` as a cue that is given twice, at 0 and at 200 s. Gives the warnings too.
pub fn play_file(bytes: Vec<u8>) -> (Headless, Vec<String>) {
    let mut game = studio();
    game.add_file("it.snd", bytes);
    let timeline =
        timeline(300.0, r#"{ "t": 0, "clip": "it.snd" }, { "t": 200, "clip": "it.snd" }"#, "");
    let game = try_scene(game, STAGE, &[("main.timeline.json", &timeline)]).unwrap();
    let warnings = game.world().diagnostics().iter().map(ToString::to_string).collect();
    (game, warnings)
}

#[test]
fn every_sound_of_the_corpus_plays_at_its_length() {
    let Some(folder) = corpus("audio") else { return };
    let sources = fs::read_to_string(folder.join("SOURCES.md")).unwrap();
    let rows = sources.lines().map(|row| row.split('|').map(str::trim).collect::<Vec<_>>());
    let lengths: Vec<(_, f64)> =
        rows.filter_map(|row| Some((*row.get(1)?, row.get(6)?.parse().ok()?))).collect();
    assert_eq!(lengths.len() + 1, fs::read_dir(&folder).unwrap().count());
    for (name, expected) in lengths {
        let (mut game, warnings) = play_file(fs::read(folder.join(name)).unwrap());
        assert_eq!(warnings, [""; 0], "{name}");
        let handle = game.world_mut().load::<Sound>("it.snd").unwrap();
        let length = game.world().assets().get(&handle).unwrap().length().as_seconds();
        // The listed length counts the encoder's padding, which would be a gap in a loop.
        let padding = if name == "raylib_country.mp3" { 0.038 } else { 0.0 };
        assert!((length + padding - expected).abs() < 0.001, "{name} lasts {length} s");

        game.set_step(Time::SECOND);
        assert_eq!(game.at(length - 0.001).world().voices().count(), 1, "{name}");
        assert_eq!(game.at(length + 0.001).world().voices().count(), 0, "{name}");
        let mix = game.at(length + 0.1).mix();
        let last = mix.iter().rposition(|&sample| sample != [0.0; 2]).unwrap();
        let peak = mix.iter().map(|sample| sample[0].abs()).fold(0.0, f32::max);
        println!("{name}: {length:.4} s, heard until {:.4} s, peak {peak:.2}", last as f64 / RATE);
        // Some of the files end in digital silence.
        assert!((sample_of(length * 0.8)..=sample_of(length)).contains(&last), "{name}: {last}");
        assert!(peak > 0.05, "{name} peaks at {peak}");
        assert!(game.world_mut().resource_mut::<Recorder>().unwrap().take_diagnostics().is_empty());
    }
}

#[test]
fn a_corpus_sound_that_is_cut_or_scrambled_gives_one_warning_at_most() {
    let Some(folder) = corpus("audio") else { return };
    for name in
        ["raylib_coin.wav", "kenney_jump.ogg", "sonicpi_elec_blip.flac", "raylib_country.mp3"]
    {
        let mut whole = fs::read(folder.join(name)).unwrap();
        whole.truncate(20_000);
        for round in 0..120 {
            let mut bytes = whole.clone();
            let at = if round < 60 { round } else { (round - 59) * bytes.len() / 62 };
            match round % 3 {
                0 => bytes.truncate(at),
                1 => bytes[at] = 0,
                _ => bytes[at] ^= 0xff,
            }
            let (mut game, warnings) = play_file(bytes);
            assert!(game.at(0.02).mix().as_flattened().iter().all(|sample| sample.is_finite()));
            let late = game.world_mut().resource_mut::<Recorder>().unwrap().take_diagnostics();
            assert!(warnings.len() + late.len() <= 1, "{name} at {at}: {warnings:?} {late:?}");
        }
    }
}

#[test]
fn a_file_that_is_no_sound_is_one_warning_and_its_cues_are_still_journaled() {
    for bytes in [&b""[..], b"plain text", b"RIFF", b"OggS\0\0\0"] {
        let (mut game, warnings) = play_file(bytes.to_vec());
        assert!(matches!(&warnings[..], [only] if only.contains("it.snd")), "{warnings:?}");
        game.at(0.1).assert_heard(&[]);
        assert!(game.world().journal().iter().any(|entry| entry.text("clip") == Some("it.snd")));
    }
}

#[test]
fn a_file_that_is_cut_short_warns_and_plays_what_it_has() {
    let mut bytes = wav(48_000, 1, vec![0.5; 48_000]);
    bytes.truncate(44 + 4 * 24_000);
    let (mut game, warnings) = play_file(bytes);
    assert!(matches!(&warnings[..], [only] if only.contains("promises 1.000 s")), "{warnings:?}");
    assert!(warnings[0].contains("the 0.500 s that can be read"), "{warnings:?}");
    game.at(1.0).assert_heard(&[(0.0, 0.5)]);
}

#[test]
fn surround_is_folded_into_stereo_and_bad_numbers_are_silence() {
    let frame = [0.1, f32::NAN, 0.2, 0.9, 0.3, 0.0];
    let (mut game, _) = play_file(wav(48_000, 6, frame.repeat(4800)));
    assert_eq!(game.at(0.1).level(0.05), 0.454);
    assert_eq!(game.mix()[100][1], 0.2 * std::f32::consts::FRAC_1_SQRT_2);
}

#[test]
fn a_cue_with_an_impossible_field_is_reported() {
    for (field, complaint) in [
        (r#""pitch": 0"#, "a pitch above 0"),
        (r#""volume": -1"#, "a number from 0 to 1000"),
        (r#""fadeIn": -1"#, "not negative"),
        (r#""sync": "fre""#, "free"),
        (r#""clipIn": 5"#, "past the end"),
    ] {
        let timeline = timeline(1.0, &format!(r#"{{ "t": 0, "clip": "flat.wav", {field} }}"#), "");
        let mut game = try_scene(studio(), STAGE, &[("main.timeline.json", &timeline)]).unwrap();
        let faults = game.world().diagnostics();
        assert!(matches!(faults, [only] if only.to_string().contains(complaint)), "{faults:?}");
        game.at(0.5).assert_heard(&[]);
    }
}
