use cueline_engine::seconds;
use cueline_tests::Probe;

use super::reach::reaching;
use super::*;

fn attaching(target: &str, keys: Value) -> Value {
    json!({ "type": "attach", "target": target, "keys": keys })
}

/// Both watch the gem as `A` holds it out and `B` takes it, and then `B` walks off and drops it.
fn hand_over() -> Value {
    let watch = |target| json!({ "type": "look", "target": target, "clips": [{ "start": 0, "end": 5, "at": "Gem", "easeOut": 0.8 }] });
    let between = ["A/rightUpperArm", "B/leftUpperArm"];
    json!([
        reaching("B", "leftHand", json!({ "start": 1, "end": 4, "to": "A/rightHand", "easeIn": 0.8, "easeOut": 0.8 })),
        attaching("Gem", json!([{ "t": 0, "to": "A/rightHand" }, { "t": 2.5, "to": "B/leftHand", "keepOffset": true }, { "t": 6, "to": null }])),
        reaching("A", "rightHand", json!({ "start": 0.5, "end": 4, "to": between, "offset": [0, -0.1, 0], "easeIn": 0.8, "easeOut": 0.8 })),
        watch("A"), watch("B"),
        { "type": "path", "target": "A", "clips": [{ "start": 0, "end": 1, "points": ["B"] }] },
        { "type": "path", "target": "B", "clips": [{ "start": 4.5, "points": ["Mark"], "gait": "walk" }] },
    ])
}

#[test]
fn hands_meet_and_the_prop_changes_over_and_is_let_go_with_no_pop() {
    let mut game = stage(hand_over());
    assert!(place(game.at(2.4), "A/rightHand").distance(place(&mut game, "B/leftHand")) < 2e-3);
    let gaze = anchor(&mut game, "A/head").rotation * Vec3::Z;
    let way = place(&mut game, "Gem") - place(&mut game, "A/head");
    assert!(
        gaze.y < -0.5 && gaze.with_y(0.0).angle_between(way.with_y(0.0)) < 0.15,
        "{gaze} {way}"
    );
    let places = Vec::from_iter(frames(2.4, 5.9).map(|time| place(game.at(time), "Gem")));
    let jerk = greatest_step(places.windows(2).map(|it| it[1] - it[0]));
    assert!(jerk < 0.015, "{jerk}");
    assert!(place(&mut game, "Gem").distance(place(&mut game, "B/leftHand")) < 2e-3);
    let hand = place(game.at(6.0), "B/leftHand");
    assert!(place(game.at(11.0), "Gem").distance(hand) < 2e-3);
    assert!(anchor(&mut game, "Gem").scale.abs_diff_eq(Vec3::splat(2.0), 1e-4));
    assert_lawful(&hand_over());
}

#[test]
fn what_holds_at_the_end_stays_until_the_game_releases_it() {
    let mut game = stage(json!([attaching(
        "Gem",
        json!([{ "t": 5, "to": "A/rightHand", "offset": [0, 0, 0.1] }])
    )]));
    game.at(1.0).director("S").unwrap().skip();
    let [holder, gem] = ["S/A", "S/Gem"].map(|it| game.world().find(it).unwrap());
    let before = place(&mut game, "Gem");
    assert!((before.distance(place(&mut game, "A/rightHand")) - 0.1).abs() < 1e-4);
    for (x, wanted) in [(1.0, 1.0), (2.0, 1.0)] {
        game.world_mut().get_mut::<Transform>(holder).unwrap().position.x = x;
        game.run_for(seconds(0.1));
        assert!(place(&mut game, "Gem").abs_diff_eq(before + Vec3::X * wanted, 1e-4));
        game.world_mut().detach(gem);
        game.world_mut().spawn("Another", Some(holder), ());
    }
}

#[test]
fn a_branch_that_is_not_taken_hands_nothing_over() {
    let jump = json!({ "type": "flow", "items": [{ "t": 1, "jump": "later" }, { "t": 5, "label": "later" }] });
    let walk =
        json!({ "type": "path", "target": "Gem", "clips": [{ "start": 2, "points": ["Mark"] }] });
    let mut game = stage(json!([jump, walk, attaching("Gem", json!([{ "t": 3, "to": "B" }]))]));
    assert_eq!(place(game.at(4.0), "Gem"), Vec3::ZERO);
}

#[test]
fn a_circle_of_attachments_moves_nothing_and_is_a_finding() {
    let tracks = json!([
        attaching("Gem", json!([{ "t": 0, "to": "Mark" }])),
        attaching("Mark", json!([{ "t": 1, "to": "Gem" }]))
    ]);
    assert_eq!(stage(tracks.clone()).at(2.0).position("S/Mark"), [3.0, 0.0, 3.0]);
    assert!(findings(tracks).starts_with("attachment-circle"));
}
