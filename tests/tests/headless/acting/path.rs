use cueline_engine::snapshot::Snapshot;
use cueline_tests::Probe;

use super::*;

fn walking(clips: Value) -> Value {
    json!([{ "type": "path", "target": "A", "clips": clips }])
}

#[test]
fn one_foot_is_always_planted_from_the_first_turn_to_the_last_and_up_a_slope() {
    let mut game = stage(walking(
        json!([{ "start": 0.5, "points": [[0, 0, -1.5], [3, 0.6, -3]], "gait": "walk", "face": "B" }]),
    ));
    let feet = Vec::from_iter(
        frames(0.1, 9.9)
            .map(|time| ["A/leftFoot", "A/rightFoot"].map(|it| place(game.at(time), it))),
    );
    let moves = feet
        .windows(2)
        .map(|pair| [0, 1].map(|foot| (pair[1][foot] - pair[0][foot]).with_y(0.0).length()));
    let (slides, leaps): (Vec<_>, Vec<_>) =
        moves.map(|[left, right]| (left.min(right), left.max(right))).unzip();
    let (slid, leap) = (slides.iter().sum::<f32>(), leaps.into_iter().fold(0.0, f32::max));
    assert!(slid < 0.25 && leap < 0.12, "{slid} {leap}");
    let end = anchor(&mut game, "A");
    assert!(end.position.abs_diff_eq(Vec3::new(3.0, 0.6, -3.0), 1e-4));
    assert!((end.rotation * Vec3::Z).angle_between(Vec3::new(-3.0, 0.0, 3.9)) < 1e-2);
    assert!((feet[feet.len() - 1][0].y - feet[0][0].y - 0.6).abs() < 1e-3);
}

#[test]
fn each_clip_sets_out_from_the_last_and_stops_short_of_a_character() {
    let tracks = walking(
        json!([{ "start": 0, "end": 2, "points": ["Mark"] }, { "start": 3, "points": ["B"], "gait": "walk" }]),
    );
    let mut game = stage(tracks.clone());
    assert_eq!(
        [1.0, 3.0].map(|time| game.at(time).position("S/A")),
        [[1.5, 0.0, 1.5], [3.0, 0.0, 3.0]]
    );
    assert!((0.5..1.2).contains(&place(game.at(9.9), "A").distance(place(&mut game, "B"))));
    assert_lawful(&tracks);
}

/// Clips a second apart, each of which is cut off half way to a mark two metres further on.
fn interrupted_clips(weights: [f32; 8]) -> Value {
    let clip = |(at, weight)| json!({ "start": at, "end": at + 2, "weight": weight, "points": [[2 * at + 2, 0, 0]] });
    (0..).zip(weights).map(clip).collect()
}

#[test]
fn clips_that_later_ones_hide_still_decide_where_those_set_out() {
    for weights in [[1.0; 8], [1.0, 0.5, 0.5, 1.0, 0.25, 1.0, 1.0, 0.5]] {
        let tracks = walking(interrupted_clips(weights));
        let mut game = stage(tracks.clone());
        let along = Vec::from_iter(frames(0.0, 9.5).map(|time| game.at(time).x("S/A")));
        assert!(along.windows(2).all(|pair| (pair[1] - pair[0]).abs() < 0.15), "it leaps");
        assert!(along[along.len() - 1] > 14.0);
        assert_lawful(&tracks);
    }
}

#[test]
fn clips_that_start_before_their_target_is_spawned_keep_the_laws() {
    assert_lawful(&json!([
        { "type": "control", "clips": [{ "start": 5.5, "prefab": "moth.prefab.json" }] },
        { "type": "path", "target": "Moth", "clips": [
            { "start": 0.5, "end": 2.5, "points": [[-3, 0, -1]] },
            { "start": 5, "points": [[3, 0, -1]] },
            { "start": 6, "points": ["Mark"], "weight": 0.5 }] }]));
    assert_lawful(&json!([
        { "type": "path", "target": "Moth", "clips": [
            { "start": 0, "end": 3, "points": [[0, 0, -3]] },
            { "start": 1.5, "end": 1.5, "points": [[1, 0, -2]] },
            { "start": 2, "end": 4.5, "points": [[-3, 0, 3]] }] },
        { "type": "control", "clips": [{ "start": 1.5, "duration": 1, "prefab": "moth.prefab.json" }] }]));
}

#[test]
fn a_mark_that_the_game_moves_is_read_at_the_start_and_saved() {
    let make = || stage(walking(json!([{ "start": 1, "end": 3, "points": ["Mark"] }])));
    let (mut game, mut restored) = (make(), make());
    let mark = game.world().find("S/Mark").unwrap();
    for (time, x) in [(0.5, 5.0), (1.5, 9.0)] {
        game.at(time).world_mut().get_mut::<Transform>(mark).unwrap().position.x = x;
    }
    let saved: Snapshot = game.world_mut().snapshot().unwrap();
    restored.world_mut().restore(&saved).unwrap();
    assert_eq!([game.at(4.0).x("S/A"), restored.at(4.0).x("S/A")], [5.0; 2]);
}

#[test]
fn check_does_not_judge_the_pace_of_an_actor_whom_the_game_will_bring() {
    let found = |playing: bool| {
        let entities = json!([{ "name": "Hero", "model": "actor.glb", "transform": { "position": [40, 0, 0] } },
            { "name": "Talk", "director": { "timeline": "a.timeline.json", "playing": playing, "bindings": { "hero": "Hero" } } }]);
        let timeline = r#"{ "duration": 3, "slots": [{ "name": "hero" }], "tracks": [{ "type": "path",
            "target": "$hero", "clips": [{ "start": 0, "end": 2, "points": [[0, 0, 0]], "gait": "walk" }] }] }"#;
        let mut game = Headless::new();
        game.add_file("actor.glb", traveller());
        let mut game =
            try_scene(game, &entities.to_string(), &[("a.timeline.json", timeline)]).unwrap();
        check_world(game.world_mut()).findings().len()
    };
    assert_eq!([found(true), found(false)], [1, 0]);
}

#[test]
fn check_finds_a_pace_that_the_gait_cannot_keep_and_a_clip_that_is_no_gait() {
    let found = |end: Option<f64>, gait| {
        findings(walking(json!([{ "start": 0, "end": end, "points": ["Mark"], "gait": gait }])))
    };
    assert_eq!(found(None, "walk"), "");
    assert!([1.5, 9.0].iter().all(|&end| found(Some(end), "walk").starts_with("wrong-pace")));
    assert!(
        found(None, "nod").contains("`nod` does not walk")
            && found(None, "wakl").contains("did you mean `walk`?")
    );
}
