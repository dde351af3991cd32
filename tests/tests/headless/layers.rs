//! Masked and additive layers, and looping blocks in a hold, on keyframe and glTF clips alike.

use cueline_engine::animation::Skeleton;
use cueline_engine::glam::Quat;
use cueline_engine::seconds;
use cueline_tests::Probe;
use cueline_tests::twins::{assert_limbs, limbs, on_both, twins};
use cueline_timeline::testing::{Headless, Laws, Script};
use cueline_timeline::{DirectorHandle, Sequencing};
use serde_json::{Value, json};

fn play(tracks: Vec<Value>, kid: Vec<Value>) -> Headless {
    let [main, kid] = [tracks, kid].map(|tracks| json!({ "duration": 6, "tracks": tracks }));
    twins(&json!({}), &main, &kid).unwrap()
}

/// `layer` over a track that shows `base`.
fn over(base: &str, layer: Value) -> Headless {
    play(on_both(json!([{ "clips": [{ "start": 0, "clip": base }] }, layer])), Vec::new())
}

fn morphs(game: &Headless) -> [f32; 2] {
    let skeleton =
        game.world().get::<Skeleton>(game.world().find("Stage/Rigged").unwrap()).unwrap();
    [0, 1].map(|node| skeleton.morph_weights(node)[0])
}

#[test]
fn a_mask_moves_what_it_names_and_all_below_that() {
    for (weight, x) in [(1.0, 20.0), (0.25, 12.5)] {
        let clips = json!([{ "start": 0, "clip": "high" }]);
        let mut game = over("low", json!({ "mask": ["Arm"], "weight": weight, "clips": clips }));
        assert_limbs(game.at(1.0), [10.0, x, x]);
        assert_eq!(morphs(&game), [10.0, x]);
    }
}

#[test]
fn an_additive_layer_adds_the_change_since_the_clips_first_frame() {
    let clips = json!([{ "start": 1, "clip": "lift", "clipIn": 0.5 }]);
    let layer = json!({ "blend": "additive", "mask": ["Leg"], "weight": 0.5, "clips": clips });
    let mut game = over("low", layer);
    assert_limbs(game.at(0.5), [10.0; 3]);
    assert_limbs(game.at(2.0), [11.5, 10.0, 10.0]);
    assert_eq!(morphs(&game), [11.5, 10.0]);
}

#[test]
fn additive_blocks_crossfade_their_changes_and_ease_out_to_nothing() {
    let mut game = over(
        "low",
        json!({ "blend": "additive", "clips": [
        { "start": 0, "duration": 2, "clip": "lift" },
        { "start": 1, "duration": 3, "clip": "walk", "easeOut": 1 }] }),
    );
    assert_limbs(game.at(1.5), [10.0 + (3.0 + 0.5) / 2.0; 3]);
    assert_limbs(game.at(3.5), [11.0; 3]);
    assert_limbs(game.at(4.5), [10.0; 3]);
}

#[test]
fn an_additive_turn_is_made_in_the_joints_own_space() {
    let clips = json!([{ "start": 0, "clip": "twist" }]);
    let mut game = over("lean", json!({ "blend": "additive", "weight": 0.5, "clips": clips }));
    let expected = Quat::from_rotation_x(1.0) * Quat::from_rotation_y(0.5);
    for limb in limbs(game.at(2.0)).as_flattened() {
        assert!(limb.rotation.angle_between(expected) < 2e-3, "{limb:?}");
    }
}

#[test]
fn a_mask_that_names_nothing_is_reported_and_its_other_names_count() {
    let mut game =
        over("low", json!({ "mask": ["Amr", "Leg"], "clips": [{ "start": 0, "clip": "high" }] }));
    assert_limbs(game.at(1.0), [20.0, 10.0, 10.0]);
    let faults: Vec<_> = game.world().diagnostics().iter().map(ToString::to_string).collect();
    assert_eq!(faults.len(), 2, "{faults:#?}");
    for fault in faults {
        for part in ["`Amr`", "`Arm`", "main.timeline.json:1:"] {
            assert!(fault.contains(part), "{fault}");
        }
    }
}

fn walking() -> Vec<Value> {
    on_both(json!([{ "clips": [{ "start": 0, "clip": "walk", "loop": true }] }]))
}

fn held(mut tracks: Vec<Value>, items: Value, kid: Vec<Value>) -> Headless {
    tracks.push(json!({ "type": "flow", "items": items }));
    play(tracks, kid)
}

fn held_walk() -> Headless {
    held(walking(), json!([{ "t": 0.5, "hold": "wait" }]), Vec::new())
}

fn command(game: &mut Headless, give: impl FnOnce(&mut DirectorHandle<'_>)) {
    let stage = game.world().find("Stage").unwrap();
    give(&mut game.world_mut().director(stage).unwrap());
}

fn release(game: &mut Headless) {
    command(game, |director| _ = director.release(None, None));
}

#[test]
fn a_looping_block_runs_on_in_a_hold_and_blends_back_in_a_quarter_second() {
    let mut game = held_walk();
    assert_limbs(game.at(3.5), [1.5; 3]);
    release(&mut game);
    assert_limbs(&game, [1.5; 3]);
    assert_limbs(game.at(3.625), [(1.625 + 0.625) / 2.0; 3]);
    assert_limbs(game.at(3.75), [0.75; 3]);
}

#[test]
fn only_a_loop_that_was_playing_runs_on() {
    let tracks = on_both(json!([
        { "mask": ["Leg"], "clips": [{ "start": 0, "clip": "walk" }] },
        { "mask": ["Arm"], "clips": [{ "start": 0, "duration": 0.25, "clip": "walk", "loop": true },
            { "start": 0.5, "clip": "lift", "loop": true }] }]));
    let mut game = held(tracks, json!([{ "t": 0.5, "hold": "wait" }]), Vec::new());
    assert_limbs(game.at(1.5), [0.5, 0.25, 0.25]);
    release(&mut game);
    assert_limbs(game.at(1.625), [0.625, 5.25, 5.25]);
}

#[test]
fn a_held_loop_follows_pause_and_the_time_scale() {
    let mut game = held_walk();
    command(game.at(1.0), |director| _ = director.pause());
    assert_limbs(game.at(2.0), [1.0; 3]);
    command(&mut game, |director| _ = director.play());
    game.world_mut().set_time_scale(0.5);
    assert_limbs(game.at(3.0), [1.5; 3]);
}

#[test]
fn a_nested_loop_runs_on_at_its_clips_speed() {
    let clip =
        json!({ "start": 0.25, "subdirector": true, "timeline": "kid.timeline.json", "speed": 2 });
    let nest = json!({ "type": "control", "clips": [clip] });
    let mut game = held(vec![nest], json!([{ "t": 0.5, "hold": "wait" }]), walking());
    assert_limbs(game.at(1.0), [1.5; 3]);
}

#[test]
fn a_scrub_or_a_seek_snaps_a_held_loop_to_its_place() {
    for (is_seek, to) in [(false, 0.25), (false, 0.75), (true, 0.25), (true, 0.75)] {
        let mut game = held_walk();
        command(game.at(1.5), |director| {
            _ = if is_seek { director.seek(seconds(to)) } else { director.scrub(seconds(to)) }
        });
        assert_limbs(game.at(1.625), [to as f32 + 0.125; 3]);
    }
}

fn held_twice_with_a_jump() -> Headless {
    let items = json!([{ "t": 0.5, "hold": "one" }, { "t": 0.5, "jump": "on" },
        { "t": 2, "label": "on" }, { "t": 2.125, "hold": "two" }]);
    held(walking(), items, Vec::new())
}

#[test]
fn a_jump_and_a_second_hold_do_not_cut_the_blend_back_short() {
    let mut game = held_twice_with_a_jump();
    release(game.at(1.0));
    assert_limbs(game.at(1.0625), [1.0625 * 0.75 + 0.0625 * 0.25; 3]);
    assert_limbs(game.at(1.1875), [1.1875 * 0.25 + 0.1875 * 0.75; 3]);
    assert_limbs(game.at(1.5), [0.5; 3]);
}

#[test]
fn the_laws_hold_through_holds_and_the_blend_back() {
    let script = json!([{ "at": 1, "op": "release", "entity": "Stage" },
        { "at": 1.05, "op": "setTimeScale", "value": 0.7 },
        { "at": 1.25, "op": "release", "entity": "Stage" },
        { "at": 1.3, "op": "pause", "entity": "Stage" }, { "at": 1.5, "op": "play", "entity": "Stage" }]);
    let laws = Laws::of(|| Ok(held_twice_with_a_jump()));
    laws.with_script(Script::parse(&script.to_string()).unwrap()).check().unwrap().assert_kept();
}
