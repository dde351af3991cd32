use egui::Shape;

use super::*;

const SHOTS: &str = "/tracks/0/shots";

fn shot(start: f64, end: f64) -> Value {
    json!({ "start": start, "end": end, "camera": { "position": [0, 2, 8], "lookAt": [0, 1, 0] } })
}

fn with_shots(shots: Value) -> User {
    User::with(json!([{ "type": "camera", "shots": shots }]))
}

fn orbit(user: &mut User) {
    let corner = user.place("Viewport") - vec2(200.0, 150.0);
    user.drag(corner, corner + vec2(120.0, 0.0));
}

fn eye(user: &mut User) -> Vec3 {
    user.bench().world().view().unwrap().position
}

#[test]
fn a_cut_inside_a_shot_keeps_its_keys_and_how_it_moves() {
    let mut crane = shot(0.0, 10.0);
    crane["camera"]["keys"] =
        json!([{ "t": 2, "position": [0, 3, 8] }, { "t": 8, "position": [0, 9, 8] }]);
    let mut user = with_shots(json!([crane]));
    user.click(user.ruler(4.0));
    let before = eye(&mut user);
    user.click(user.ruler(5.0));
    user.in_one_step(|user| user.press(Key::C));
    assert_eq!(user.column(SHOTS, "end"), json!([5, 10]));
    assert_eq!(user.sees(SHOTS)[0]["camera"], crane["camera"]);
    user.click(user.ruler(4.0));
    assert_eq!(eye(&mut user), before);
    user.press(Key::Home);
    orbit(&mut user);
    user.in_one_step(|user| user.press(Key::C));
    assert_eq!(user.sees(SHOTS)[0]["camera"]["keys"], crane["camera"]["keys"]);
}

#[test]
fn a_click_near_a_cut_lands_on_it_and_no_shot_of_one_frame_is_made() {
    let mut user = with_shots(json!([shot(0.0, 4.04), shot(4.04, 10.0)]));
    user.click(user.ruler(4.04) - vec2(4.0, 0.0));
    assert_eq!(user.bench().playhead(), seconds(4.04));
    user.press(Key::ArrowLeft);
    orbit(&mut user);
    user.in_one_step(|user| user.press(Key::C));
    assert_eq!(user.column(SHOTS, "start"), json!([0.0, 4.04]));
    assert!(eye(&mut user).x.abs() > 1.0);
}

#[test]
fn the_arrows_go_from_cut_to_cut() {
    let mut user = with_shots(json!([shot(1.0, 4.04), shot(4.04, 7.0)]));
    let (on, back) = (Key::ArrowDown, Key::ArrowUp);
    for (key, time) in [(on, 1.0), (on, 4.04), (on, 7.0), (on, 10.0), (back, 7.0), (back, 4.04)] {
        user.press(key);
        assert_eq!(user.bench().playhead(), seconds(time));
    }
}

#[test]
fn the_lane_shows_a_cut_where_shots_overlap_and_a_blend_after_the_end() {
    let mut last = shot(3.0, 7.0);
    last["blendOut"] = 2.into();
    let clips = [0, 3].map(|start| json!({ "start": start, "duration": 4, "clip": "Idle" }));
    let user = User::with(json!([
        { "type": "camera", "shots": [shot(0.0, 4.0), last] },
        { "type": "animation", "target": "Hero", "clips": clips },
    ]));
    let is_slanted = |it: &&Shape| matches!(it, Shape::LineSegment { points: [a, b], .. } if a.x != b.x && a.y != b.y);
    let crossings = [0, 1].map(|track| user.painted(track).iter().filter(is_slanted).count());
    assert_eq!(crossings, [0, 2]);
    let ramps = user.painted(0).into_iter().filter(|it| matches!(it, Shape::Path(_)));
    let ramps = Vec::from_iter(ramps.map(|it| it.visual_bounding_rect().x_range()));
    assert_eq!(ramps, [egui::Rangef::new(user.at(0, 7.0).x, user.at(0, 9.0).x)]);
}

#[test]
fn piloting_keys_the_shot_and_its_keys_are_in_the_lane() {
    let mut user = with_shots(json!([shot(0.0, 10.0)]));
    user.click(user.ruler(6.0));
    user.press(Key::P);
    user.in_one_step(orbit);
    assert_eq!(user.column("/tracks/0/shots/0/camera/keys", "t"), json!([6]));
    let moved = eye(&mut user);
    assert!(moved.x.abs() > 2.0 && user.ui.state().picture().unwrap().view().is_none());
    user.press(Key::Home);
    assert_eq!(eye(&mut user), Vec3::new(0.0, 2.0, 8.0));
    user.click(pos2(user.at(0, 6.0).x, user.sheet().lanes[0].rect.bottom() - 7.0));
    assert_eq!(eye(&mut user), moved);
}

#[test]
fn from_outside_a_shots_position_and_focus_are_dragged() {
    let mut soft = shot(0.0, 10.0);
    soft["camera"] = json!({ "position": [0, 1, 2], "lookAt": [0, 1, -3], "fStop": 2, "focus": 2 });
    let mut user = with_shots(json!([soft]));
    user.wheel(user.place("Viewport") - vec2(200.0, 150.0), -400.0);
    let corner = user.place("Viewport") - vec2(200.0, 150.0);
    user.drag(corner, corner + vec2(200.0, 80.0));
    user.in_one_step(|it| it.drag(it.on_screen([0.0, 1.0, 0.0]), it.on_screen([0.0, 1.0, -1.0])));
    let focus = user.sees("/tracks/0/shots/0/camera/focus").as_f64().unwrap();
    assert!((focus - 3.0).abs() < 0.05, "{focus}");
    user.in_one_step(|it| it.drag(it.on_screen([0.0, 1.0, 2.0]), it.on_screen([1.0, 1.0, 3.0])));
    assert!(eye(&mut user).distance(Vec3::new(1.0, 1.0, 3.0)) < 0.02);
}

#[test]
fn a_framed_subject_stays_where_it_is_dragged_to() {
    let shots = json!([{ "start": 0, "end": 10, "camera": { "frame": "Ann", "size": "medium" } }]);
    let mut user =
        User::opening(cast(json!([{ "type": "camera", "shots": shots }])), "show.scene.json");
    let eyes = |user: &User| {
        let world = user.ui.state().workbench().world();
        user.on_screen(world.eyes(world.find("Show/Ann").unwrap()).unwrap())
    };
    let wanted = eyes(&user) + vec2(-130.0, 25.0);
    user.in_one_step(|user| user.drag(eyes(user), wanted));
    assert!(eyes(&user).distance(wanted) < 6.0, "{} for {wanted}", eyes(&user));
}

#[test]
fn each_shot_gets_one_thumbnail_of_its_own_view() {
    let mut second = shot(5.0, 10.0);
    second["camera"]["position"] = json!([4, 2, 8]);
    let (mut user, mut drawn) = (with_shots(json!([shot(0.0, 5.0), second])), Vec::new());
    for _ in 0..6 {
        let draw = |world: &cueline_engine::World, _, _| {
            drawn.push(world.view().unwrap().position.x);
            Ok(egui::TextureId::User(drawn.len() as u64))
        };
        user.ui.state_mut().draw_thumbnail(draw).unwrap();
        user.wait(0.02);
    }
    drawn.sort_by(f32::total_cmp);
    assert_eq!((drawn, eye(&mut user).x), (vec![0.0, 4.0], 0.0));
    assert_eq!(user.painted(0).iter().filter(|it| matches!(it, Shape::Mesh(_))).count(), 2);
}
