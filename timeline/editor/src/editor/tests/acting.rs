use super::*;

/// With a new track of a kind for an entity, and a new item on it, at 1 s.
fn with_item(entity: &str, kind: &str) -> User {
    let mut user = User::opening(cast(json!([])), "show.scene.json");
    user.bench().select(entity).unwrap();
    user.choose("Add track");
    user.choose(&format!("Add {kind} track"));
    user.double_click(user.at(0, 1.0));
    user
}

#[test]
fn a_path_is_drawn_on_the_ground_and_its_points_are_dragged() {
    let mut user = with_item("Show/Ann", "path");
    user.press(Key::T);
    for point in [[-1.0, 0.0, 1.5], [0.5, 0.0, 2.0]] {
        user.in_one_step(|user| user.click(user.on_screen(point)));
    }
    assert_eq!(user.sees("/tracks/0/clips/0/points"), json!([[-1, 0, 1.5], [0.5, 0, 2]]));
    user.in_one_step(|it| it.drag(it.on_screen([0.5, 0.0, 2.0]), it.on_screen([1.0, 0.0, 1.0])));
    user.press(Key::End);
    assert!(user.locate("Show/Ann").distance(Vec3::new(1.0, 0.0, 1.0)) < 0.01);
    user.checks_clean();
}

#[test]
fn a_click_aims_a_look_a_reach_or_an_attachment_at_a_joint_or_an_entity() {
    for (entity, kind, target, field) in [
        ("Show/Ann", "look", "Bo/head", "clips/0/at"),
        ("Show/Ann", "reach", "Gem", "clips/0/to"),
        ("Show/Gem", "attach", "Bo/rightHand", "keys/0/to"),
    ] {
        let mut user = with_item(entity, kind);
        user.press(Key::T);
        user.in_one_step(|user| user.click(user.on_screen(user.locate(&format!("Show/{target}")))));
        assert_eq!(user.sees(&format!("/tracks/0/{field}")), target);
    }
}

#[test]
fn a_new_reach_is_within_reach_of_an_actor_who_stands_anywhere() {
    with_item("Show/Ann", "reach").checks_clean();
}

#[test]
fn a_joint_is_given_another_role() {
    let mut user = User::opening(cast(json!([])), "show.scene.json");
    user.bench().select("Show/Bo").unwrap();
    user.press(Key::J);
    let head = user.locate("Show/Bo/head");
    user.click(user.on_screen(head));
    user.choose("neck");
    assert!(user.scene("/entities/1/children/1/rig/neck").is_string(), "{}", user.notice());
    assert_eq!(user.locate("Show/Bo/neck"), head);
}

#[test]
fn a_new_clip_suits_its_source_and_the_lane_marks_where_that_loops() {
    let mut user = with_item("Show/Ann", "animation");
    let (clip, mut loops) = (ItemAt { track: 0, index: 0 }, Vec::new());
    for name in ["walk", "nod"] {
        user.enter("Clip", name);
        let item = user.sees("/tracks/0/clips/0");
        let length = user.bench().source(clip.track, &item).unwrap().length.as_seconds();
        let laps = item["duration"].as_f64().unwrap() / length;
        assert!((laps - laps.round()).abs() < 0.01 && (laps > 1.5) == (name == "walk"), "{item}");
        let end = user.at(0, 1.0 + length).x;
        let is_mark = |it: &egui::Shape| (it.visual_bounding_rect().center().x - end).abs() < 0.5;
        loops.push((item["loop"] == true, user.painted(0).iter().any(is_mark)));
    }
    assert_eq!(loops, [(true, true), (false, false)]);
}
