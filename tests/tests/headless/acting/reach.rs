use cueline_tests::Probe;

use super::*;

pub fn reaching(target: &str, limb: &str, clip: Value) -> Value {
    json!({ "type": "reach", "target": target, "limb": limb, "clips": [clip] })
}

#[test]
fn a_hand_lands_on_its_point_with_the_elbow_down_or_as_hinted_and_no_bone_stretches() {
    let arm = ["A/rightUpperArm", "A/rightLowerArm", "A/rightHand"];
    let rest = arm.map(|it| place(&mut stage(json!([])), it));
    let near = rest[0] + Vec3::Z * 0.3;
    for (to, hint, is_below) in
        [(near, None, true), (near, Some([-1, 9, 0]), false), (near + Vec3::Z * 9.0, None, true)]
    {
        let mut game = stage(json!([reaching(
            "A",
            "rightHand",
            json!({ "start": 1, "to": to, "hint": hint, "easeIn": 1 })
        )]));
        let step = greatest_step(frames(0.9, 2.1).map(|time| place(game.at(time), arm[1])));
        assert!(step < 0.03, "{step} to {to}, by {hint:?}");
        let now = arm.map(|it| place(&mut game, it));
        assert!(
            now[2].distance(to) < 1e-3
                || to != near && (now[2] - now[0]).angle_between(Vec3::Z) < 1e-2
        );
        assert_eq!(now[1].y < now[0].y, is_below);
        assert!((0..2).all(|at| {
            (now[at].distance(now[at + 1]) - rest[at].distance(rest[at + 1])).abs() < 1e-4
        }));
    }
}

#[test]
fn a_hand_takes_the_rotation_of_its_target_if_asked() {
    let mut game = stage(json!([reaching(
        "A",
        "leftHand",
        json!({ "start": 0, "to": "B/chest", "rotation": true })
    )]));
    assert!(
        anchor(game.at(1.0), "A/leftHand")
            .rotation
            .angle_between(anchor(&mut game, "B/chest").rotation)
            < 1e-2
    );
}

#[test]
fn check_finds_a_missing_limb_and_a_target_that_is_never_in_reach() {
    let far = json!({ "start": 7, "end": 9, "to": "Mark", "offset": [0, 1.2, 0] });
    assert!(
        findings(json!([reaching("Gem", "rightHand", far.clone())]))
            .contains(r#""rig": { "rightHand""#)
    );
    assert!(findings(json!([reaching("A", "rightHand", far.clone())])).starts_with("out-of-reach"));
    let walk = json!({ "type": "path", "target": "A", "clips": [{ "start": 0, "points": ["Mark"], "stop": 0.3, "gait": "walk" }] });
    assert_eq!(findings(json!([walk, reaching("A", "rightHand", far)])), "");
}
