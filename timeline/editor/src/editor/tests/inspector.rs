use super::*;

#[test]
fn a_number_is_typed_dragged_and_cleared() {
    let mut user = User::new();
    user.click(user.at(0, 2.0));
    user.in_one_step(|user| user.enter("Ease in", "0.25"));
    assert_eq!(user.sees("/tracks/0/clips/0/easeIn"), 0.25);
    let field = user.place("Ease in");
    user.in_one_step(|user| user.drag(field, field + vec2(50.0, 0.0)));
    assert!(user.sees("/tracks/0/clips/0/easeIn").as_f64().unwrap() > 0.5);
    user.in_one_step(|user| user.enter("Ease in", ""));
    user.choose("Clear Duration");
    assert_eq!(user.sees("/tracks/0/clips/0"), json!({ "id": "idle", "start": 1, "clip": "Idle" }));
}

#[test]
fn passing_through_every_field_changes_nothing() {
    let mut user = User::new();
    user.bench().edit(|it| it.set("/tracks/0/clips/0/start", 1.033333333)).unwrap();
    user.click(user.at(0, 2.0));
    let before = user.text();
    user.choose("Start");
    (0..30).for_each(|_| user.press(Key::Tab));
    assert_eq!(user.text(), before);
}

#[test]
fn pickers_offer_clips_targets_properties_sounds_and_prefabs() {
    let mut user = User::new();
    let pick = |user: &mut User, field, name, pointer| {
        user.choose(field);
        user.in_one_step(|user| user.choose(name));
        assert_eq!(user.sees(pointer), name);
    };
    user.click(user.at(0, 2.0));
    pick(&mut user, "Clip", "Walk", "/tracks/0/clips/0/clip");
    user.choose("Track 3");
    pick(&mut user, "Target", "Hero", "/tracks/2/target");
    pick(&mut user, "Property", "camera.fov", "/tracks/2/property");
    let mut user = User::with(json!([
        { "type": "audio", "cues": [{ "t": 1, "clip": "chime.ogg" }] },
        { "type": "control", "clips": [{ "start": 1, "prefab": "gone.prefab.json" }] },
    ]));
    user.click(user.at(0, 1.0));
    pick(&mut user, "Clip", "lever.ogg", "/tracks/0/cues/0/clip");
    user.click(user.at(1, 2.0));
    pick(&mut user, "Prefab", "spark.prefab.json", "/tracks/1/clips/0/prefab");
}

#[test]
fn an_action_is_completed_and_brings_its_params() {
    let mut user = User::new();
    user.click(user.at(1, 4.0));
    user.in_one_step(|user| {
        user.type_in("Action", "playcl");
        user.press(Key::ArrowDown);
        user.press(Key::Enter);
    });
    user.enter("Fade", "0.5");
    let marker =
        json!({ "t": 4, "action": "engine.playClip", "params": { "clip": "", "fade": 0.5 } });
    assert_eq!(user.sees("/tracks/1/markers/0"), marker);
}

#[test]
fn what_is_typed_goes_to_its_own_item_when_another_is_clicked() {
    let mut user = User::new();
    user.click(user.at(0, 2.0));
    user.type_in("Id", "a \"first\" one");
    user.click(user.at(0, 6.0));
    assert_eq!(user.column("/tracks/0/clips", "id"), json!(["a \"first\" one", "walk"]));
    user.type_in("Id", "dropped");
    user.press(Key::Escape);
    assert_eq!(user.sees("/tracks/0/clips/1/id"), "walk");
}

#[test]
fn a_timelines_duration_and_slots_and_a_directors_bindings_are_edited() {
    let mut user = User::new();
    user.choose("Timeline show");
    user.enter("Duration", "12");
    user.choose("Add to Slots");
    user.enter("Name", "actor");
    assert_eq!(
        [user.sees("/duration"), user.sees("/slots")],
        [json!(12), json!([{ "name": "actor" }])]
    );
    user.choose("Show");
    let entry = user.ui.get_all_by_label("New entry").next().unwrap().rect().center();
    user.click(entry);
    user.choose("actor");
    user.enter("actor", "Show/Hero");
    assert_eq!(user.scene("/entities/1/director/bindings"), json!({ "actor": "Show/Hero" }));
}

#[test]
fn a_field_that_is_added_takes_the_place_of_one_that_it_rules_out() {
    let shots = json!([{ "start": 0, "end": 5, "camera": { "position": [0, 1, 5] } }]);
    let mut user = User::with(json!([{ "type": "camera", "shots": shots }]));
    user.click(user.at(0, 2.0));
    user.in_one_step(|user| user.enter("Follow", "Hero"));
    assert_eq!(user.sees("/tracks/0/shots/0/camera"), json!({ "follow": "Hero" }));
}

#[test]
fn a_component_is_added_and_removed() {
    let mut user = User::new();
    user.choose("Camera");
    user.choose("Add component");
    user.choose("Light");
    user.enter("Intensity", "3");
    assert_eq!(user.scene("/entities/0/light"), json!({ "intensity": 3 }));
    user.choose("Clear Light");
    assert_eq!(user.scene("/entities/0/light"), Value::Null);
}

/// Makes a fault in the selected clip, which no check has seen yet.
fn misspell_the_clip(user: &mut User) {
    user.bench().findings();
    user.wait(0.1);
    user.bench().edit(|it| it.set("/tracks/0/clips/0/clip", "Idel")).unwrap();
}

#[test]
fn a_finding_that_arrives_before_a_click_moves_no_field() {
    let mut user = User::new();
    user.click(user.at(0, 2.0));
    misspell_the_clip(&mut user);
    let places = |user: &User| ["Ease in", "Ruler", "Show"].map(|label| user.place(label));
    let aimed = places(&user);
    user.bench().findings();
    user.wait(0.1);
    assert!(user.shows("`Idel`"));
    assert_eq!(places(&user), aimed);
}

#[test]
fn a_finding_that_arrives_while_a_number_is_typed_does_not_take_the_keyboard() {
    let mut user = User::new();
    user.click(user.at(0, 2.0));
    user.type_in("Ease in", "0.2");
    misspell_the_clip(&mut user);
    user.bench().findings();
    user.wait(0.1);
    user.send(Event::Text("5".into()));
    user.press(Key::Enter);
    assert_eq!(user.sees("/tracks/0/clips/0/easeIn"), 0.25);
}

#[test]
fn an_item_with_deeply_nested_params_is_shown_copied_and_pasted() {
    let params = (0..500).fold(json!(1), |inner, _| Value::from_iter([("a", inner)]));
    let mut user = User::new();
    user.bench().edit(|it| it.put("/tracks/1/markers/0/params/deep", params)).unwrap();
    user.click(user.at(1, 4.0));
    user.press_with(CONTROL, Key::C);
    user.press_with(CONTROL, Key::V);
    let [pasted, copied] = [0, 1].map(|it| user.sees(&format!("/tracks/1/markers/{it}/params")));
    assert!(pasted == copied && pasted["deep"].is_object());
}

#[test]
fn a_games_own_kind_has_a_first_item_and_a_form() {
    let folder = project(json!([]));
    let shower = json!({ "type": "object", "required": ["start"], "properties": {
        "start": { "type": "number" }, "duration": { "type": "number" },
        "level": { "type": "number", "minimum": 0, "maximum": 10 } } });
    let schema = json!({ "x-first": { "start": 0, "duration": 2, "level": 1 },
        "properties": { "showers": { "type": "array", "items": shower } } });
    let manifest = json!({ "tracks": [{ "name": "weather", "schema": schema }] });
    std::fs::write(folder.path().join("actions.json"), manifest.to_string()).unwrap();
    let mut user = User::opening(folder, "show.scene.json");
    user.choose("Add track");
    user.choose("Add weather track");
    user.double_click(user.at(0, 3.0));
    user.enter("Level", "7");
    assert_eq!(user.sees("/tracks/0/showers"), json!([{ "start": 3, "duration": 2, "level": 7 }]));
}
