use super::*;

#[test]
fn entities_cameras_and_directors_are_added_and_the_panel_follows_the_director() {
    let mut user = User::new();
    for kind in ["Empty", "Camera", "Director"] {
        user.choose("Add entity");
        user.choose(&format!("Add {kind}"));
    }
    assert_eq!(user.scene("/entities/3/transform/position"), json!([0, 2, 8]));
    assert_eq!(user.scene("/entities/4/director"), json!({ "timeline": "director.timeline.json" }));
    assert_eq!(user.sees("/tracks"), json!([]));
    user.choose("Show");
    assert_eq!(user.sees("/tracks"), usual_tracks());
    user.press_with(CONTROL, Key::S);
    let saved = Workbench::open(user.file("show.scene.json"), Setup::new()).unwrap();
    assert!(saved.world().find("Entity").is_ok() && user.file("director.timeline.json").exists());
}

#[test]
fn the_gizmo_moves_an_entity_in_the_scene_and_then_by_keys() {
    let mut user = User::with(json!([]));
    let position = "/entities/1/children/1/transform/position";
    user.click(user.on_screen([0.0, 1.0, 0.0]));
    let pull_right = |user: &mut User, x: f32| {
        let from = user.on_screen([x, 1.0, 0.0]) + vec2(50.0, 0.0);
        user.drag(from, from + (user.on_screen([1.0, 1.0, 0.0]) - user.on_screen([0.0, 1.0, 0.0])));
    };
    pull_right(&mut user, 0.0);
    let moved = user.scene(position);
    let x = moved[0].as_f64().unwrap();
    assert!((x - 1.0).abs() < 0.05 && moved[1] == 1, "{moved}");
    assert_eq!(user.bench().files.undo_steps(), 1);

    user.in_one_step(|user| user.press(Key::K));
    assert_eq!(
        user.column("/tracks", "property"),
        json!(["transform.position", "transform.rotation"])
    );
    user.click(user.ruler(4.0));
    user.in_one_step(|user| pull_right(user, x as f32));
    assert_eq!(user.column("/tracks/0/keys", "t"), json!([0, 4]));
    assert!((user.sees("/tracks/0/keys/1/value/0").as_f64().unwrap() - 2.0).abs() < 0.1);
    assert_eq!(user.scene(position), moved);
}

#[test]
fn the_gizmo_turns_an_entity() {
    let mut user = User::with(json!([]));
    let centre = user.on_screen([0.0, 1.0, 0.0]);
    user.click(centre);
    user.press(Key::E);
    user.drag(centre + vec2(53.0, -53.0), centre + vec2(-53.0, -53.0));
    let turn = user.scene("/entities/1/children/1/transform/rotation");
    assert!((turn[2].as_f64().unwrap() - 90.0).abs() < 5.0, "{turn}");
}

#[test]
fn a_shot_is_made_from_the_view_and_ends_the_one_before() {
    let mut user = User::with(json!([]));
    user.in_one_step(|user| user.press(Key::C));
    user.click(user.ruler(4.0));
    let corner = user.place("Viewport") - vec2(200.0, 150.0);
    user.drag(corner, corner + vec2(120.0, 0.0));
    let view = user.ui.state().picture().unwrap().view().unwrap();
    user.in_one_step(|user| user.press(Key::C));
    assert_eq!(user.column("/tracks/0/shots", "end"), json!([4, 10]));
    assert_eq!(user.sees("/tracks/0/shots/0/camera/position"), json!([0, 2, 8]));
    let shown = user.bench().world().view().unwrap();
    assert!(view.position.x.abs() > 1.0 && shown.position.distance(view.position) < 0.01);
    assert!(shown.forward().distance(view.forward()) < 0.01);
}

#[test]
fn an_orbit_keeps_the_selected_entity_in_the_middle() {
    let mut user = User::new();
    user.click(user.on_screen([0.0, 1.0, 0.0]));
    let corner = user.place("Viewport") - vec2(200.0, 150.0);
    user.drag(corner, corner + vec2(250.0, 0.0));
    assert!(user.ui.state().picture().unwrap().view().unwrap().position.x.abs() > 5.0);
    assert!((user.on_screen([0.0, 1.0, 0.0]).x - user.place("Viewport").x).abs() < 1.0);
}

#[test]
fn an_effect_previews_round_and_round_and_takes_presets() {
    let mut user = User::opening(tempfile::tempdir().unwrap(), "impact.effect.json");
    let (mut laps, mut last) = (0, user.bench().playhead());
    for _ in 0..80 {
        user.wait(0.1);
        let now = user.bench().playhead();
        laps += usize::from(std::mem::replace(&mut last, now) > now);
    }
    assert!(laps >= 2 && user.bench().is_playing(), "{laps} laps");
    let layers = user.scene("/layers");
    user.choose("Presets");
    user.in_one_step(|user| user.choose("smoke"));
    assert_ne!(user.scene("/layers"), layers);
    user.choose("Add layer");
    user.choose("Add Emitter");
    user.enter("Rate", "7");
    assert_eq!(
        user.scene("/layers").as_array().unwrap().last().unwrap()["emitter"],
        json!({ "rate": 7 })
    );
}

#[test]
fn the_inspector_shows_a_keyed_field_as_it_is_at_the_playhead_and_keys_it() {
    let mut user = User::new();
    user.click(user.ruler(5.0));
    user.click(user.on_screen([3.0, 1.0, 0.0]));
    let position = "/entities/1/children/1/transform/position";
    assert_eq!(user.bench().keyed_values(), [(position.into(), json!([3, 1, 0]))]);
    user.in_one_step(|user| user.enter("Position x", "-2"));
    assert_eq!(user.column("/tracks/2/keys", "value"), json!([0, -2, 6]));
    assert_eq!((user.scene(position), user.locate("Show/Crate").x), (json!([0, 1, 0]), -2.0));
    user.enter("Position y", "2");
    assert_eq!(user.scene(position), json!([0, 2, 0]), "no track keys its height");
}

#[test]
fn while_recording_any_change_is_a_key() {
    let mut user = User::with(json!([]));
    user.click(user.on_screen([0.0, 1.0, 0.0]));
    user.press_with(Modifiers::SHIFT, Key::R);
    user.click(user.ruler(2.0));
    user.in_one_step(|user| user.enter("Position y", "4"));
    assert_eq!(user.sees("/tracks/0/keys"), json!([{ "t": 2, "value": [0, 4, 0] }]));
    assert!(!user.bench().scene().is_modified());
}

#[test]
fn a_picture_that_a_fade_covers_says_so() {
    let fade = json!([{ "start": 0, "end": 10, "transition": { "type": "fade", "duration": 2 } }]);
    let mut user = User::with(json!([{ "type": "screen", "scenes": fade }]));
    assert!(user.shows("A screen track fades"));
    user.click(user.ruler(3.0));
    assert!(!user.shows("A screen track fades"));
}

#[test]
fn the_model_picker_shows_each_of_many_models() {
    let folder = project(json!([]));
    let names = Vec::from_iter((0..40).map(|it| format!("model{it}.glb")));
    names.iter().for_each(|it| fs::write(folder.path().join(it), "").unwrap());
    let mut user = User::opening(folder, "show.scene.json");
    user.choose("Add entity");
    user.click(user.ui.get_by_label_contains("Model").rect().center());
    let places = Vec::from_iter(names.iter().map(|it| user.place(it)));
    let extent = egui::Rect::from_points(&places);
    assert!(extent.height() < 400.0 && extent.right() < 1400.0, "{extent}");
}
