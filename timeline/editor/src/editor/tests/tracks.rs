use super::*;

fn shown(user: &User) -> Vec<usize> {
    user.sheet().lanes.iter().map(|it| it.track).collect()
}

#[test]
fn a_group_folds_and_a_filter_finds_what_is_in_it() {
    let mut user = User::new();
    user.drag(user.at(1, 4.5), user.at(0, 1.5));
    user.press_with(CONTROL, Key::G);
    user.in_one_step(|user| user.enter("Typed name", "Entrance"));
    assert_eq!(user.column("/tracks", "group"), json!(["Entrance", "Entrance", null]));
    user.choose("Group Entrance at 1");
    assert_eq!(shown(&user), [2]);
    user.type_in("Filter", "HERO");
    assert_eq!(shown(&user), [0]);
}

#[test]
fn a_solo_silences_the_other_tracks_and_changes_no_file() {
    let mut user = User::new();
    user.click(user.ruler(5.0));
    for (track, x) in [(1, 0.0), (3, 3.0), (3, 0.0), (1, 3.0)] {
        user.switch("Solo", track);
        assert_eq!(user.locate("Show/Crate").x, x);
    }
    assert!(!user.bench().has_unsaved_work());
}

#[test]
fn nothing_changes_a_locked_track() {
    let mut user = User::new();
    user.in_one_step(|user| user.switch("Lock", 1));
    let before = user.sees("/tracks/0");
    user.drag(user.at(0, 2.0), user.at(0, 2.5));
    user.double_click(user.at(0, 9.0));
    assert!(user.notice().contains("locked"));
    assert!(user.bench().ripple(seconds(0.5), seconds(1.0)).is_err());
    user.press_with(CONTROL, Key::A);
    user.press(Key::Delete);
    assert_eq!((user.sees("/tracks/0"), user.sees("/tracks/2/keys")), (before, json!([])));
}

#[test]
fn a_preview_goes_round_in_the_loop_range() {
    let mut user = User::new();
    for (time, key) in [(2.0, Key::I), (3.0, Key::O)] {
        user.click(user.ruler(time));
        user.press(key);
    }
    user.press(Key::Space);
    for _ in 0..30 {
        user.wait(0.1);
        assert!((2.0..3.0).contains(&user.bench().playhead().as_seconds()));
    }
    user.press(Key::L);
    user.wait(1.5);
    assert!(user.bench().playhead() > seconds(3.0));
}

#[test]
fn f3_shows_what_the_tracks_of_a_preview_cost() {
    let mut user = User::new();
    let names_it = |user: &User| {
        let mut shapes = user.ui.output().shapes.iter();
        shapes.any(|it| matches!(&it.shape, egui::Shape::Text(it) if it.galley.text().contains("a step takes")))
    };
    user.press(Key::F3);
    user.press(Key::Space);
    user.wait(0.5);
    let costs = user.bench().world().profiler().unwrap().costs(cueline_engine::profile::By::Track);
    assert!(
        names_it(&user) && costs.iter().any(|it| it.source.name == "show.timeline.json #3 Crate"),
        "{costs:?}"
    );
    user.press(Key::F3);
    assert!(!names_it(&user) && user.bench().world().profiler().is_none());
}
