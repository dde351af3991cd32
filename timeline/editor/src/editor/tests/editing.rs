use super::*;

const CLIPS: &str = "/tracks/0/clips";

fn three_clips() -> User {
    let clips = [1, 3, 6]
        .map(|start| json!({ "start": start, "duration": 2, "clip": "Idle", "clipIn": 1 }));
    User::with(json!([{ "type": "animation", "target": "Hero", "clips": clips }]))
}

#[test]
fn trim_roll_ripple_and_slip_each_move_what_they_should() {
    for (mode, from, starts, durations, skipped) in [
        (Key::Num1, 2.97, [1.0, 3.0, 6.0], [2.5, 2.0, 2.0], [1.0, 1.0, 1.0]),
        (Key::Num2, 2.97, [1.0, 3.5, 6.0], [2.5, 1.5, 2.0], [1.0, 1.5, 1.0]),
        (Key::Num3, 2.97, [1.0, 3.5, 6.5], [2.5, 2.0, 2.0], [1.0, 1.0, 1.0]),
        (Key::Num3, 4.0, [1.0, 3.5, 6.5], [2.0, 2.0, 2.0], [1.0, 1.0, 1.0]),
        (Key::Num4, 4.0, [1.0, 3.0, 6.0], [2.0, 2.0, 2.0], [1.0, 0.5, 1.0]),
    ] {
        let mut user = three_clips();
        user.press(mode);
        user.in_one_step(|user| user.drag(user.at(0, from), user.at(0, from + 0.51)));
        let read = |field| serde_json::from_value::<[f64; 3]>(user.column(CLIPS, field)).unwrap();
        assert_eq!(
            ["start", "duration", "clipIn"].map(read),
            [starts, durations, skipped],
            "{mode:?}"
        );
    }
}

#[test]
fn a_line_is_fitted_to_its_voice_and_a_cue_to_its_sound() {
    let mut user = User::with(json!([
        { "type": "dialogue", "lines": [{ "start": 1, "end": 9, "text": "Hark", "voice": "lever.ogg" }] },
        { "type": "audio", "cues": [{ "t": 1, "duration": 8, "clip": "lever.ogg" }] },
    ]));
    user.press_with(CONTROL, Key::A);
    user.in_one_step(|user| user.press_with(Modifiers::SHIFT, Key::F));
    let file = user.file("show.timeline.json");
    let length = user.bench().stage.sound(&file, "lever.ogg").unwrap().1.length().as_seconds();
    for (pointer, start) in [("/tracks/0/lines/0/end", 1.0), ("/tracks/1/cues/0/duration", 0.0)] {
        assert!((0.0..0.001).contains(&(user.sees(pointer).as_f64().unwrap() - start - length)));
    }
}

#[test]
fn a_field_is_set_on_all_the_selected_items() {
    let mut user = three_clips();
    user.click(user.at(0, 2.0));
    user.holding(Modifiers::SHIFT, |user| user.click(user.at(0, 7.0)));
    user.in_one_step(|user| user.enter("Speed", "2"));
    assert_eq!(user.column(CLIPS, "speed"), json!([2, null, 2]));
}

#[test]
fn items_pass_between_editors_through_the_systems_clipboard() {
    let (mut one, mut other) = (three_clips(), User::with(json!([])));
    one.click(one.at(0, 2.0));
    one.send(Event::Copy);
    let [egui::OutputCommand::CopyText(text)] = &one.ui.output().platform_output.commands[..]
    else {
        panic!("nothing was copied");
    };
    other.click(other.ruler(5.0));
    other.in_one_step(|user| user.send(Event::Paste(text.clone())));
    assert_eq!(
        (other.sees("/tracks/0/target"), other.column(CLIPS, "start")),
        ("Hero".into(), json!([5]))
    );
    other.send(Event::Paste("a shopping list".into()));
    assert!(other.notice().contains("no timeline items"));
}

#[test]
fn what_is_nested_plays_as_it_did() {
    let mut user = User::new();
    user.click(user.ruler(5.0));
    user.drag(user.at(2, 9.0), user.at(1, 1.5));
    user.in_one_step(|user| user.press_with(CONTROL, Key::N));
    assert_eq!(user.column("/tracks", "type"), json!(["animation", "control"]));
    assert_eq!(user.locate("Show/Crate").x, 3.0);
    user.double_click(user.at(1, 5.0));
    assert_eq!(user.column("/tracks/1/keys", "t"), json!([0, 6]));
    user.press_with(CONTROL, Key::S);
    assert!(user.file("show-part.timeline.json").exists());
    user.checks_clean();
}

#[test]
fn a_new_sub_director_clip_is_no_cycle_and_has_its_slots_bound() {
    let folder = project(
        json!([{ "type": "control", "clips": [{ "start": 1, "duration": 2, "prefab": "spark.prefab.json" }] }]),
    );
    let tracks = json!([{ "type": "animation", "target": "$hero", "clips": [{ "start": 0, "clip": "Walk" }] }]);
    write(
        &folder,
        "stroll.timeline.json",
        json!({ "duration": 2, "slots": [{ "name": "hero" }], "tracks": tracks }),
    );
    let mut user = User::opening(folder, "show.scene.json");
    user.click(user.at(0, 2.0));
    user.choose("Prefab clip");
    user.in_one_step(|user| user.choose("Subdirector clip"));
    assert_eq!(user.sees("/tracks/0/clips/0/timeline"), "show-part.timeline.json");
    user.checks_clean();
    user.in_one_step(|user| user.enter("Timeline", "stroll.timeline.json"));
    assert_eq!(user.sees("/tracks/0/clips/0/bindings"), json!({ "hero": "Show/Hero" }));
    user.checks_clean();
}

#[test]
fn the_world_catches_up_with_the_edits_of_a_long_timeline() {
    let keys =
        Vec::from_iter((0..3000).map(|it| json!({ "t": f64::from(it) / 300.0, "value": 0 })));
    let track = json!({ "type": "property", "target": "Crate", "property": "transform.position.x", "keys": keys });
    let mut user = User::with(json!([track]));
    for value in [4, 5] {
        user.bench().edit(|it| it.set("/tracks/0/keys/0/value", value)).unwrap();
        assert!(user.bench().lags());
        user.wait(0.02);
    }
    while user.bench().lags() {
        user.wait(0.02);
    }
    assert_eq!(user.locate("Show/Crate").x, 5.0);
    user.bench().edit(|it| it.set("/duration", 1e30)).unwrap();
    assert!(user.bench().save().is_err(), "a save does not go by the world that still shows");
}
