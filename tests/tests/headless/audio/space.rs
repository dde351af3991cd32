use cueline_engine::audio::Speaker;
use cueline_timeline::testing::Laws;

use super::*;

/// A cue on a track with these `fields`. `Prop` is at `position`, and the camera is as `camera` says.
fn placed(fields: &str, position: [f32; 3], camera: &str, other_track: &str) -> Headless {
    let entities = format!(
        r#"[{{ "name": "Eye", "camera": {{}}, "transform": {{ {camera} }} }},
            {{ "name": "Stage", "director": {{ "timeline": "main.timeline.json" }},
               "children": [{{ "name": "Prop", "transform": {{ "position": {position:?} }} }}] }}]"#
    );
    let timeline = format!(
        r#"{{ "duration": 2, "tracks": [{other_track}
            {{ "type": "audio", {fields} "cues": [{{ "t": 0, "clip": "flat.wav" }}] }}] }}"#
    );
    scene_in(studio(), &entities, &[("main.timeline.json", &timeline)])
}

const ON_PROP: &str = r#""target": "Prop","#;
const FLY_BY: &str = r#"{ "type": "property", "target": "Prop", "property": "transform.position.x",
    "keys": [{ "t": 0, "value": -20 }, { "t": 2, "value": 20 }] },"#;

fn ears(game: &mut Headless, instant: f64) -> [f32; 2] {
    game.at(instant).mix().last().unwrap().map(|level| (level * 1e3).round() / 1e3)
}

#[test]
fn a_cue_is_heard_from_its_tracks_target() {
    let turned = r#""position": [20, 0, 0], "rotation": [0, 1, 0, 0]"#;
    for (fields, position, camera, expected) in [
        (ON_PROP, [0.0, 0.0, -3.0], "", [0.5, 0.5]),
        (ON_PROP, [0.0, 0.0, 0.0], "", [0.5, 0.5]),
        (ON_PROP, [0.0, 0.0, -20.0], "", [0.125, 0.125]),
        (ON_PROP, [10.0, 0.0, 0.0], "", [0.0, 0.25]),
        (ON_PROP, [-3.0, 0.0, -4.0], "", [0.5, 0.316]),
        (ON_PROP, [10.0, 0.0, 0.0], turned, [0.0, 0.25]),
        (r#""target": "Prop", "near": 1,"#, [0.0, 0.0, -5.0], "", [0.1, 0.1]),
        ("", [10.0, 0.0, 0.0], turned, [0.5, 0.5]),
    ] {
        let mut game = placed(fields, position, camera, "");
        assert_eq!(ears(&mut game, 0.1), expected, "{fields} {position:?} {camera}");
    }
}

#[test]
fn a_moving_source_makes_no_steps_in_the_wave_offline_or_in_real_time() {
    let mut game = placed(ON_PROP, [0.0, 0.0, -2.0], "", FLY_BY);
    let (mut speaker, mut live) = (Speaker::offline(48_000), vec![[0.0; 2]; 96_000]);
    for buffer in live.chunks_mut(1600) {
        game.app_mut().step_simulation(seconds(1.0 / 30.0));
        speaker.update(game.world());
        speaker.pull(buffer);
    }
    for mix in [game.mix(), &live] {
        let ([left, right], [late_left, late_right]) = (mix[36_000], mix[60_000]);
        assert!(left > 3.0 * right && late_right > 3.0 * late_left);
        let steps = mix[4800..].windows(2).map(|pair| (pair[1][0] - pair[0][0]).abs());
        // Gains that changed once a frame would step by 0.1.
        assert!(steps.fold(0.0, f32::max) < 2e-4);
    }
    Laws::of(|| Ok(placed(ON_PROP, [0.0; 3], "", FLY_BY))).check().unwrap().assert_kept();
}

#[test]
fn a_voice_whose_entity_has_gone_stays_where_it_was() {
    let mut game = placed(r#""muted": true,"#, [10.0, 0.0, 0.0], "", "");
    let prop = game.world().find("Stage/Prop").unwrap();
    let mut playback = Playback::new(game.world_mut().load::<Sound>("flat.wav").unwrap());
    playback.source = Some(prop);
    game.world_mut().play_sound(playback);
    game.at(0.5).world_mut().despawn(prop);
    assert_eq!(ears(&mut game, 1.0), [0.0, 0.25]);
}
