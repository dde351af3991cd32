use super::*;

const CLIPS: &str = "/tracks/0/clips";
const KEYS: &str = "/tracks/2/keys";

#[test]
fn the_ruler_and_the_keys_move_the_playhead_by_frames() {
    let mut user = User::new();
    user.click(user.ruler(3.02));
    assert_eq!(user.bench().playhead(), seconds(3.0));
    user.drag(user.ruler(3.0), user.ruler(5.0));
    assert_eq!(user.bench().playhead(), seconds(5.0));
    for (key, time) in
        [(Key::ArrowRight, 5.1), (Key::End, 10.0), (Key::ArrowLeft, 9.9), (Key::Home, 0.0)]
    {
        user.press(key);
        assert_eq!(user.bench().playhead(), seconds(time));
    }
    user.press(Key::Space);
    user.wait(1.0);
    user.press(Key::Space);
    assert!(!user.bench().is_playing());
    assert!((1.0..1.3).contains(&user.bench().playhead().as_seconds()));
}

#[test]
fn the_wheel_zooms_about_the_pointer_a_right_drag_pans_and_a_key_frames_all() {
    let mut user = User::new();
    let [four, five] = [4.0, 5.0].map(|time| user.at(1, time));
    user.wheel(four, 200.0);
    assert!(user.at(1, 4.0).distance(four) < 0.5);
    assert!(user.at(1, 5.0).x - four.x > 2.0 * (five.x - four.x));
    user.drag_with(four, four - vec2(100.0, 0.0), PointerButton::Secondary);
    assert!((four.x - user.at(1, 4.0).x - 100.0).abs() < 21.0);
    user.press(Key::A);
    assert_eq!(user.at(1, 5.0), five);
    assert!(!user.bench().has_unsaved_work());
}

#[test]
fn a_drag_snaps_to_frames_and_to_other_items_unless_alt_is_held() {
    let mut user = User::new();
    user.in_one_step(|user| user.drag(user.at(0, 2.0), user.at(0, 2.53)));
    assert_eq!(
        user.sees(CLIPS)[0],
        json!({ "id": "idle", "start": 1.5, "duration": 2, "clip": "Idle" })
    );
    user.drag(user.at(0, 2.5), user.at(0, 4.02));
    assert_eq!(
        user.sees(CLIPS)[0]["start"],
        3.05,
        "its end meets the next clip, which is off the grid"
    );
    user.holding(Modifiers::ALT, |user| user.drag(user.at(0, 4.0), user.at(0, 3.377)));
    assert_eq!(user.sees(CLIPS)[0]["start"], 2.427);
    user.drag(user.at(0, 4.0), user.at(0, 0.0));
    assert_eq!(user.sees(CLIPS)[0]["start"], 0);
}

#[test]
fn escape_abandons_a_drag() {
    let mut user = User::new();
    user.pull(user.at(0, 2.0), user.at(0, 3.0), PointerButton::Primary);
    user.press(Key::Escape);
    user.button(user.at(0, 3.0), PointerButton::Primary, false);
    assert!(!user.bench().has_unsaved_work());
}

#[test]
fn edges_trim() {
    let mut user = User::new();
    user.in_one_step(|user| user.drag(user.at(0, 3.0), user.at(0, 3.5)));
    user.in_one_step(|user| user.drag(user.at(0, 1.0), user.at(0, 1.5)));
    let trimmed =
        json!({ "id": "idle", "start": 1.5, "duration": 2, "clip": "Idle", "clipIn": 0.5 });
    assert_eq!(user.sees(CLIPS)[0], trimmed);
    user.drag(user.at(0, 3.5), user.at(0, 0.2));
    assert_eq!(user.sees(CLIPS)[0]["duration"], 0.1, "a clip keeps one frame");
}

#[test]
fn a_box_selects_and_all_that_is_selected_drags_together() {
    let mut user = User::new();
    user.drag(user.at(2, 4.5), user.at(0, 1.5));
    assert_eq!(user.bench().selected_items(), [0, 1, 2].map(|track| ItemAt { track, index: 0 }));
    user.holding(Modifiers::SHIFT, |user| user.click(user.at(2, 2.0)));
    user.in_one_step(|user| user.drag(user.at(1, 4.0), user.at(1, 4.5)));
    assert_eq!(user.column(CLIPS, "start"), json!([1.5, 5.05]));
    assert_eq!(user.column("/tracks/1/markers", "t"), json!([4.5]));
    assert_eq!(user.column(KEYS, "t"), json!([2, 8]));
}

#[test]
fn an_item_crosses_only_to_a_track_of_its_kind() {
    let mut user = User::with(json!([
        { "type": "signal", "markers": [{ "id": "bell", "t": 1, "action": "ring" }] },
        { "type": "flow", "items": [] },
        { "type": "signal", "markers": [] },
    ]));
    user.drag(user.at(0, 1.0), user.at(1, 2.0));
    assert_eq!(user.column("/tracks/0/markers", "t"), json!([2]));
    user.in_one_step(|user| user.drag(user.at(0, 2.0), user.at(2, 3.0)));
    assert_eq!(user.sees("/tracks/0/markers"), json!([]));
    assert_eq!(user.sees("/tracks/2/markers"), json!([{ "id": "bell", "t": 3, "action": "ring" }]));
}

#[test]
fn copy_paste_duplicate_split_and_delete() {
    let mut user = User::new();
    user.click(user.at(0, 2.0));
    user.press_with(CONTROL, Key::C);
    user.click(user.ruler(8.0));
    user.in_one_step(|user| user.press_with(CONTROL, Key::V));
    assert_eq!(user.column(CLIPS, "start"), json!([1, 5.05, 8]));
    assert_ne!(user.sees(CLIPS)[2]["id"], "idle");
    user.click(user.at(0, 2.0));
    user.in_one_step(|user| user.press_with(CONTROL, Key::D));
    assert_eq!(user.column(CLIPS, "start"), json!([1, 3, 5.05, 8]));
    user.click(user.ruler(9.0));
    user.in_one_step(|user| user.press(Key::S));
    assert_eq!(user.column(CLIPS, "duration"), json!([2, 2, 2, 1, 1]));
    user.click(user.at(0, 4.0));
    user.in_one_step(|user| user.press(Key::Delete));
    user.clicks(user.at(0, 6.0), PointerButton::Secondary, 1);
    user.in_one_step(|user| user.choose("Delete"));
    assert_eq!(user.column(CLIPS, "start"), json!([1, 8, 9]));
}

#[test]
fn ripple_inserts_and_removes_time_on_all_tracks() {
    let mut user = User::new();
    user.click(user.ruler(3.5));
    for (button, marker, duration) in [("Insert", 5, 11), ("Remove", 4, 10)] {
        user.choose("Timeline");
        user.choose("Insert or remove time…");
        user.in_one_step(|user| user.choose(button));
        assert_eq!(
            [user.sees("/tracks/1/markers/0/t"), user.sees("/duration")],
            [marker, duration]
        );
        assert_eq!(user.column(KEYS, "t"), json!([2, marker + 4]));
    }
}

#[test]
fn retiming_stretches_everything_and_refuses_to_merge_keys() {
    let retime = |user: &mut User, duration| {
        user.choose("Timeline");
        user.choose("Retime the timeline…");
        user.enter("New duration", duration);
    };
    let mut user = User::new();
    user.in_one_step(|user| retime(user, "20"));
    assert_eq!(user.column(KEYS, "t"), json!([4, 16]));
    let before = user.text();
    retime(&mut user, "0.001");
    assert_eq!(user.text(), before);
    assert!(user.shows("keys"), "{:?}", user.ui.state().desk.notice);
}

#[test]
fn a_track_of_each_kind_is_added_and_takes_an_item_that_loads() {
    let mut user = User::with(json!([]));
    let kinds = Vec::from_iter(
        cueline_timeline::schema::track_styles(user.bench().world()).into_iter().map(|it| it.kind),
    );
    assert_eq!(kinds.len(), 15);
    for (track, kind) in kinds.iter().enumerate() {
        user.choose("Add track");
        user.in_one_step(|user| user.choose(&format!("Add {kind} track")));
        user.in_one_step(|user| user.double_click(user.at(track, 3.0)));
        let starts = user.bench().spans(&[ItemAt { track, index: 0 }]);
        assert_eq!(starts[0].unwrap().0, seconds(3.0), "{kind}");
    }
    assert_eq!(user.column("/tracks", "type"), json!(kinds));
    user.bench().save().unwrap();
}

#[test]
fn headers_mute_reorder_and_remove() {
    let mut user = User::new();
    user.in_one_step(|user| user.switch("Mute", 2));
    assert_eq!(user.column("/tracks", "muted"), json!([null, true, null]));
    user.switch("Mute", 2);
    assert!(!user.text().contains("muted"));
    user.in_one_step(|user| user.drag(user.place("Track 1"), user.place("Track 3")));
    assert_eq!(user.column("/tracks", "type"), json!(["signal", "property", "animation"]));
    user.in_one_step(|user| user.switch("Remove", 2));
    user.click(user.at(0, 8.0));
    user.press(Key::Delete);
    assert_eq!(user.column("/tracks", "type"), json!(["signal", "animation"]));
}

#[test]
fn the_curve_view_drags_values_and_eases() {
    let mut user = User::new();
    user.switch("Curves of", 3);
    let dot = |user: &User, time, value| {
        pos2(user.at(2, time).x, user.sheet().lanes[2].plot.unwrap().y(value))
    };
    user.in_one_step(|user| user.drag(dot(user, 8.0, 6.0), dot(user, 8.0, 3.0)));
    assert_eq!(user.sees(KEYS)[1], json!({ "t": 8, "value": 3 }));
    user.click(dot(&user, 2.0, 0.0));
    user.in_one_step(|user| user.drag(dot(user, 4.0, 1.0), dot(user, 5.0, 0.0)));
    assert_eq!(user.sees(KEYS)[0]["ease"], json!([0.5, 0, 0.667, 0.667]));
}

#[test]
fn a_double_click_enters_a_sub_director_and_a_breadcrumb_leaves_it() {
    let clips = json!([{ "start": 2, "subdirector": true }]);
    let mut user = User::with(json!([{ "type": "control", "target": "Inner", "clips": clips }]));
    user.click(user.ruler(3.0));
    user.double_click(user.at(0, 4.0));
    assert_eq!((user.sees("/duration"), user.bench().playhead()), (json!(3), seconds(1.0)));
    user.double_click(user.at(0, 2.0));
    assert_eq!(user.column("/tracks/0/markers", "t"), json!([2]));
    user.choose("Timeline show");
    assert_eq!((user.sees("/duration"), user.bench().playhead()), (json!(10), seconds(3.0)));
}

#[test]
fn a_diagnostic_shows_on_the_item_that_has_it() {
    let mut user = User::new();
    user.bench().edit(|it| it.set("/tracks/0/clips/1/clip", "Wlak")).unwrap();
    assert!(
        user.bench().findings().iter().any(|it| it.pointer() == Some("/tracks/0/clips/1/clip"))
    );
    user.click(user.at(0, 2.0));
    assert!(!user.shows("Wlak"));
    user.click(user.at(0, 6.0));
    assert!(user.shows("`Wlak`"));
}

#[test]
fn of_ten_thousand_items_only_those_in_view_are_drawn() {
    let drawn = |tracks: usize| {
        let markers: Vec<_> =
            (0..50).map(|it| json!({ "t": f64::from(it) / 5.0, "action": "tick" })).collect();
        let mut user =
            User::with(vec![json!({ "type": "signal", "markers": markers }); tracks].into());
        let whole = user.ui.output().shapes.len();
        user.wheel(user.at(0, 5.0), 500.0);
        let zoomed = user.ui.output().shapes.len();
        user.wheel(user.place("Track 1"), -1e5);
        assert_eq!(user.sheet().lanes.last().unwrap().track, tracks - 1);
        (whole, zoomed)
    };
    let (few, many) = (drawn(20), drawn(200));
    assert!(many.0 < few.0 + 20, "{many:?} shapes against {few:?}");
    assert!(many.1 < many.0 * 2 / 3, "{many:?}");
}

#[test]
fn each_of_the_items_at_one_instant_can_be_clicked() {
    let items =
        json!([{ "t": 4, "hold": "vow" }, { "t": 4, "jump": "on" }, { "t": 4, "label": "on" }]);
    let mut user = User::with(json!([{ "type": "flow", "items": items }]));
    let mut reached = std::collections::BTreeSet::new();
    for points in (0..40).step_by(4) {
        user.click(user.at(0, 4.0) + vec2(points as f32, 0.0));
        reached.extend(user.bench().selected_items().iter().map(|it| it.index));
    }
    assert_eq!(Vec::from_iter(reached), [0, 1, 2]);
}

#[test]
fn a_click_on_a_selected_clip_takes_the_one_beneath() {
    let clip = json!({ "start": 1, "duration": 2, "clip": "Idle" });
    let mut user =
        User::with(json!([{ "type": "animation", "target": "Hero", "clips": [clip, clip] }]));
    let clicked = [(); 2].map(|()| {
        user.click(user.at(0, 2.0));
        user.bench().selected_items()
    });
    assert_ne!(clicked[0], clicked[1]);
}
