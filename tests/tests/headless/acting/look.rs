use cueline_engine::animation::{Constraint, Constraints, Goal};
use cueline_engine::glam::Quat;
use cueline_tests::{Probe, corpus, scene};
use cueline_timeline::builder::{LookClip, LookTrack, TimelineBuilder};

use super::*;

fn looking(target: &str, clips: Value) -> Value {
    json!({ "type": "look", "target": target, "clips": clips })
}

fn gaze(game: &mut Headless, path: &str) -> Vec3 {
    anchor(game, path).rotation * Vec3::Z
}

fn degrees(direction: Vec3) -> f32 {
    direction.x.atan2(direction.z).to_degrees()
}

#[test]
fn the_face_ends_on_its_point_and_the_chest_follows_a_little_and_later() {
    let track = LookTrack::new("A").clip(LookClip::new(1.0..9.0, [40, 11, 30]).eased(1.0, 0.0));
    let mut game = stage(TimelineBuilder::new("", 1.0).track(track).to_json()["tracks"].take());
    let [early, whole] =
        [1.4, 3.0].map(|time| ["A/head", "A/chest"].map(|it| degrees(gaze(game.at(time), it))));
    assert!(gaze(&mut game, "A/head").angle_between(Vec3::new(40.0, 9.4, 30.0)) < 0.01);
    assert!(
        (10.0..20.0).contains(&whole[1]) && early[0] / whole[0] > 2.0 * early[1] / whole[1],
        "{early:?} {whole:?}"
    );
}

#[test]
fn the_head_and_neck_take_nearly_all_of_a_steep_look_down() {
    let mut game = stage(json!([looking("A", json!([{ "start": 0, "at": [0, -38, 40] }]))]));
    let [head, chest] =
        ["A/head", "A/chest"].map(|it| -gaze(game.at(1.0), it).y.asin().to_degrees());
    assert!((44.0..46.0).contains(&head) && (2.0..4.0).contains(&chest), "{head} {chest}");
}

#[test]
fn a_held_look_goes_over_what_the_game_writes_and_then_fades() {
    let clips = json!([{ "start": 0, "end": 3, "at": "Mark", "easeIn": 1, "easeOut": 1 }]);
    let mut game = stage(json!([looking("A", clips)]));
    let actor = game.at(1.5).world().find("S/A").unwrap();
    game.world_mut().insert(actor, Constraints::new([Constraint::look(Goal::point(Vec3::NEG_X))]));
    let [held, fading, gone] = [1.6, 2.5, 3.1].map(|time| degrees(gaze(game.at(time), "A/head")));
    assert!(held.round() == 45.0 && (10.0..35.0).contains(&fading) && gone.abs() < 0.1);
}

#[test]
fn a_character_is_seen_where_its_eyes_were_before_its_own_look() {
    let watching = looking("B", json!([{ "start": 0, "at": "A" }]));
    let turning = looking("A", json!([{ "start": 0, "at": "Mark" }]));
    let [still, turned] = [json!([watching]), json!([watching, turning])]
        .map(|tracks| gaze(stage(tracks).at(1.0), "B/head"));
    assert!(still.distance(turned) < 1e-5);
}

#[test]
fn a_target_that_goes_round_the_back_is_given_up_and_the_head_never_flips() {
    let keys = Vec::from_iter((0..=36).map(|at| json!({ "t": f64::from(at) / 4.0, "value": Quat::from_rotation_y(at as f32 * 10f32.to_radians()) * Vec3::new(0.0, 1.6, 3.0) })));
    let circling = json!({ "type": "property", "target": "Mark", "property": "transform.position", "keys": keys });
    let mut game = stage(json!([circling, looking("A", json!([{ "start": 0, "at": "Mark" }]))]));
    let gazes = Vec::from_iter(frames(0.1, 9.0).map(|time| gaze(game.at(time), "A/head")));
    assert!((69.0..71.0).contains(&gazes.iter().map(|&it| degrees(it)).fold(0.0, f32::max)));
    assert!(degrees(gazes[gazes.len() / 2]).abs() < 1.0 && greatest_step(gazes.into_iter()) < 0.04);
}

#[test]
fn a_look_eases_off_a_target_that_goes_whoever_despawns_it() {
    let moth = json!({ "type": "control", "clips": [{ "start": 0.5, "duration": 1.5, "prefab": "moth.prefab.json" }] });
    for (target, warnings) in [("Moth", 0), ("Mark", 1)] {
        let tracks = json!([moth, looking("A", json!([{ "start": 0, "at": target }]))]);
        assert_lawful(&tracks);
        let mut game = stage(tracks);
        let gazes = Vec::from_iter(frames(0.1, 3.1).enumerate().map(|(frame, time)| {
            game.world()
                .find("S/Mark")
                .into_iter()
                .filter(|_| frame == 100)
                .for_each(|it| game.world_mut().despawn(it));
            gaze(game.at(time), "A/head")
        }));
        assert!(
            degrees(gazes[80]) > 40.0
                && degrees(gazes[179]).abs() < 0.1
                && greatest_step(gazes.into_iter()) < 0.1,
            "{target}"
        );
        assert_eq!(game.world().diagnostics().len(), warnings);
    }
}

#[test]
fn a_thing_turns_as_a_whole_and_is_given_back() {
    let mut game = stage(json!([looking("Gem", json!([{ "start": 0, "at": "Mark" }]))]));
    assert_eq!([1.0, 11.0].map(|time| degrees(gaze(game.at(time), "Gem")).round()), [45.0, 0.0]);
}

#[test]
fn a_game_has_a_guard_watch_the_player() {
    let mut game = stage(json!([]));
    let [guard, player] = ["S/A", "S/Mark"].map(|it| game.world().find(it).unwrap());
    game.world_mut().insert(guard, Constraints::new([Constraint::look(Goal::entity(player))]));
    assert_eq!(degrees(gaze(game.at(0.1), "A/head")).round(), 45.0);
    game.world_mut().get_mut::<Transform>(player).unwrap().position.x = -3.0;
    assert_eq!(degrees(gaze(game.at(0.2), "A/head")).round(), -45.0);
}

#[test]
fn a_fox_looks_with_its_head() {
    let Some(fox) = corpus("gltf/Fox.glb") else { return };
    let entities = json!([{ "name": "S", "director": { "timeline": "t.timeline.json" }, "children": [{ "name": "A", "model": fox }] }]);
    let timeline =
        json!({ "tracks": [looking("A", json!([{ "start": 1, "at": [9000, 60, 9000] }]))] });
    let mut game = scene(&entities.to_string(), &[("t.timeline.json", &timeline.to_string())]);
    let [before, after] = [0.5, 1.5].map(|time| anchor(game.at(time), "A/b_Head_05").rotation);
    assert!((degrees(after * before.inverse() * Vec3::Z) - 45.0).abs() < 1.0);
}

#[test]
fn a_track_on_a_joint_goes_over_the_clips() {
    let talking =
        json!({ "type": "animation", "target": "A", "clips": [{ "start": 0, "clip": "talk" }] });
    let keyed = |blend| json!({ "type": "property", "target": "A/head", "property": "transform.rotation", "blend": blend, "keys": [{ "t": 0, "value": [0, 50, 0] }] });
    let local = |tracks: Value| {
        let mut game = stage(tracks);
        anchor(game.at(1.3), "A/chest").rotation.inverse() * anchor(&mut game, "A/head").rotation
    };
    let (own, key) = (local(json!([talking])), Quat::from_rotation_y(50f32.to_radians()));
    assert!(local(json!([talking, keyed("absolute")])).angle_between(key) < 1e-2);
    assert!(
        local(json!([talking, keyed("additive")])).angle_between(own * key) < 1e-2
            && own.angle_between(Quat::IDENTITY) > 0.03
    );
}
