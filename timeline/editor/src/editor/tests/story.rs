use cueline_timeline::Subtitles;

use super::*;

#[test]
fn a_language_is_previewed_with_how_much_it_stretches_each_line() {
    let folder = project(json!([]));
    bring(&folder, &["voices/greet1.ogg"]);
    let lines = json!([{ "id": "hail", "start": 1, "end": 3, "text": "Hail" }]);
    let tracks = json!([{ "type": "dialogue", "lines": lines }]);
    write(
        &folder,
        "show.timeline.json",
        json!({ "duration": 10, "strings": "show.strings.json", "tracks": tracks }),
    );
    let german = json!({ "hail": { "text": "Seid gegrüßt", "voice": "greet1.ogg" } });
    write(&folder, "show.strings.json", json!({ "languages": { "de": german } }));
    let mut user = User::opening(folder, "show.scene.json");
    let label = |user: &User| user.sheet().lanes[0].row.bars()[0].label.clone();
    user.click(user.ruler(2.0));
    assert_eq!(label(&user), "Hail");
    user.choose("Language");
    user.choose("de");
    assert!(label(&user).starts_with("×2."), "{}", label(&user));
    assert_eq!(user.bench().world().subtitles()[0].text.as_ref(), "Seid gegrüßt");
}

#[test]
fn the_branch_that_plays_is_shown_and_another_is_chosen() {
    let options = json!([{ "text": "Pay", "value": "pay" }, { "text": "Run", "value": "run" }]);
    let mut user = User::with(json!([{ "type": "flow", "items": [
        { "t": 2, "hold": "toll", "variable": "reply", "options": options },
        { "t": 2, "jump": "chase", "if": { "variable": "reply", "equals": "run" } },
        { "t": 4, "jump": "done" }, { "t": 4, "label": "chase" }, { "t": 6, "label": "done" },
    ] }]));
    for (answer, from, to) in [("Run", 2.0, 4.0), ("Pay", 4.0, 6.0)] {
        user.choose("Branch");
        user.choose(answer);
        assert_eq!(user.bench().passed_over(), [seconds(from)..seconds(to)]);
    }
}

#[test]
fn a_screenplay_is_staged_and_staged_again_from_the_menu() {
    let folder = cast(json!([]));
    let page = "INT. HALL - DAY\n\nANN\nIs it late?\n\nBO\nVery.\n";
    fs::write(folder.path().join("show.fountain"), page).unwrap();
    let mut user = User::opening(folder, "show.scene.json");
    let stage = |user: &mut User| {
        user.choose("File");
        user.click(user.ui.get_by_label_contains("Stage a screenplay").rect().center());
        user.in_one_step(|user| user.choose("show.fountain"));
    };
    stage(&mut user);
    assert!(user.text().contains("Is it late?"));
    user.bench().edit(|it| it.add_track(json!({ "type": "signal", "name": "Mine" }))).unwrap();
    fs::write(user.file("show.fountain"), format!("{page}\nANN\nThen hurry.\n")).unwrap();
    stage(&mut user);
    assert!(["Then hurry.", "Mine"].iter().all(|it| user.text().contains(it)));
}
