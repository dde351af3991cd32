use super::*;

fn read(user: &User, name: &str) -> String {
    fs::read_to_string(user.file(name)).unwrap()
}

/// `show` leads to `encore`, which moves the crate, and another scene plays `inner`.
fn with_encore() -> TempDir {
    let folder = project(json!([]));
    write(
        &folder,
        "show.timeline.json",
        json!({ "duration": 10, "next": "encore.timeline.json", "tracks": usual_tracks() }),
    );
    let track = json!({ "type": "property", "target": "Crate", "property": "transform.position.z", "keys": [{ "t": 0, "value": 2 }] });
    write(&folder, "encore.timeline.json", json!({ "duration": 4, "tracks": [track] }));
    folder
}

#[test]
fn a_timeline_that_only_next_leads_to_opens_from_the_menu_and_by_its_file() {
    let mut by_menu = User::opening(with_encore(), "show.scene.json");
    by_menu.choose("Next");
    by_menu.choose("encore");
    for user in [by_menu, User::opening(with_encore(), "encore.timeline.json")] {
        assert_eq!((user.sees("/duration"), user.locate("Show/Crate").z), (4.into(), 2.0));
    }
}

#[test]
fn a_timeline_that_no_scene_plays_opens_in_a_new_one() {
    let folder = project(json!([]));
    write(&folder, "alone.timeline.json", json!({ "duration": 7, "tracks": [] }));
    let user = User::opening(folder, "alone.timeline.json");
    assert_eq!(user.sees("/duration"), 7);
    assert!(!user.file("alone.scene.json").exists());
}

#[test]
fn a_renamed_entity_is_renamed_in_every_file_in_one_step() {
    let mut user = User::opening(with_encore(), "show.scene.json");
    let all = |user: &mut User| {
        user.press_with(CONTROL, Key::S);
        ["show.scene.json", "show.timeline.json", "encore.timeline.json"].map(|it| read(user, it))
    };
    let before = all(&mut user);
    user.click(user.on_screen([0.0, 1.0, 0.0]));
    user.enter("Name", "Chest");
    assert_eq!(all(&mut user), before.clone().map(|it| it.replace("Crate", "Chest")));
    user.press_with(CONTROL, Key::Z);
    assert_eq!(all(&mut user), before);
    user.enter("Name", "Hero");
    assert!(user.notice().contains("already") && all(&mut user) == before, "{}", user.notice());
}

#[test]
fn a_renamed_label_keeps_its_jumps() {
    let items = json!([{ "t": 2, "jump": "on" }, { "t": 4, "label": "on" }]);
    let mut user = User::with(json!([{ "type": "flow", "items": items }]));
    user.click(user.at(0, 4.0));
    user.in_one_step(|user| user.enter("Label", "later"));
    assert_eq!(user.sees("/tracks/0/items/0/jump"), "later");
}

#[test]
fn a_file_is_moved_with_what_refers_to_it_and_undo_moves_it_back() {
    let mut user =
        User::with(json!([{ "type": "audio", "cues": [{ "t": 1, "clip": "chime.ogg" }] }]));
    let before = ["show.scene.json", "show.timeline.json"].map(|it| read(&user, it));
    user.choose("File");
    user.choose("Rename a file…");
    user.choose("show.timeline.json");
    user.enter("Typed name", "act1/opening.timeline.json");
    assert!(
        read(&user, "show.scene.json").contains("act1/opening.timeline.json"),
        "{}",
        user.notice()
    );
    assert!(read(&user, "act1/opening.timeline.json").contains("../chime.ogg"));
    assert!(!user.file("show.timeline.json").exists());
    user.checks_clean();
    user.press_with(CONTROL, Key::Z);
    assert_eq!(["show.scene.json", "show.timeline.json"].map(|it| read(&user, it)), before);
    assert!(!user.file("act1/opening.timeline.json").exists());
}

#[test]
fn an_entity_is_duplicated_and_dragged_to_another_parent_where_its_tracks_find_it() {
    let mut user = User::new();
    user.click(user.on_screen([0.0, 1.0, 0.0]));
    user.press_with(CONTROL, Key::D);
    assert_eq!(user.locate("Show/Crate 2"), user.locate("Show/Crate"));
    user.in_one_step(|user| user.drag(user.place("Show/Hero"), user.place("Show/Inner")));
    assert_eq!(user.sees("/tracks/0/target"), "Inner/Hero");
    assert_eq!(user.locate("Show/Inner/Hero"), Vec3::new(-3.0, 0.0, 0.0));
    user.checks_clean();
}

#[test]
fn a_timeline_and_a_scene_are_saved_under_new_names_and_the_old_one_is_opened_again() {
    let mut user = User::new();
    let before = ["show.scene.json", "show.timeline.json"].map(|it| read(&user, it));
    user.press_with(CONTROL | Modifiers::SHIFT, Key::S);
    user.enter("Typed name", "take2");
    user.choose("File");
    user.choose("Save the timeline as…");
    user.enter("Typed name", "take2");
    user.drag(user.at(1, 4.0), user.at(1, 4.5));
    user.press_with(CONTROL, Key::O);
    user.enter("Typed name", "show.sc");
    assert_eq!(user.sees("/tracks/1/markers/0/t"), 4, "{}", user.notice());
    assert_eq!(["show.scene.json", "show.timeline.json"].map(|it| read(&user, it)), before);
    assert!(read(&user, "take2.scene.json").contains("take2.timeline.json"));
    assert!(read(&user, "take2.timeline.json").contains("4.5"));
}
