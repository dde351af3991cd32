use cueline_engine::Transform;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::NewEntity;
use crate::workbench::{Edge, Mode, Spot};

const TIMELINE: &str = "show.timeline.json";

fn on_disk(user: &User) -> String {
    fs::read_to_string(user.file(TIMELINE)).unwrap()
}

fn move_marker(user: &mut User) {
    user.drag(user.at(1, 4.0), user.at(1, 4.5));
}

#[test]
fn a_scrub_only_poses_and_a_preview_is_taken_back() {
    let mut user = User::new();
    let has_rung = |user: &mut User| user.bench().world().variables().get("rang").is_some();
    let before = on_disk(&user);
    user.drag(user.ruler(3.0), user.ruler(5.0));
    let world = user.bench().world();
    assert_eq!(world.get::<Transform>(world.find("Show/Crate").unwrap()).unwrap().position.x, 3.0);
    assert!(!has_rung(&mut user));
    let endings: [fn(&mut User); 3] = [
        |user| user.press(Key::Home),
        |user| user.click(user.ruler(6.0)),
        |user| user.press_with(CONTROL, Key::W),
    ];
    for end in endings {
        user.click(user.ruler(3.8));
        user.press(Key::Space);
        user.wait(0.4);
        assert!(has_rung(&mut user));
        user.press_with(CONTROL, Key::S);
        end(&mut user);
        assert!(!has_rung(&mut user) && !user.bench().is_playing());
    }
    assert_eq!(on_disk(&user), before);
    assert!(!user.bench().has_unsaved_work());
}

#[test]
fn a_save_changes_only_what_was_edited_and_keeps_comments() {
    let folder = project(usual_tracks());
    let path = folder.path().join(TIMELINE);
    let text =
        fs::read_to_string(&path).unwrap().replace("\"t\": 4,", "\"t\":   4, /* on the beat */");
    fs::write(&path, format!("// Act one\n{text}")).unwrap();
    let mut user = User::opening(folder, "show.scene.json");
    let before = on_disk(&user);
    move_marker(&mut user);
    assert_eq!(on_disk(&user), before);
    user.press_with(CONTROL, Key::S);
    assert_eq!(on_disk(&user), before.replace("4, /* on", "4.5, /* on"));
    assert!(user.shows("Saved"));
}

#[test]
fn it_saves_after_a_pause_but_not_what_would_not_load() {
    let mut user = User::new();
    user.bench().set_autosaving(true);
    move_marker(&mut user);
    user.wait(1.0);
    assert_ne!(on_disk(&user), user.text());
    user.wait(1.5);
    let saved = user.text();
    assert_eq!(on_disk(&user), saved);
    user.bench().edit(|it| it.set("/duration", 1e30)).unwrap();
    user.wait(2.5);
    user.press_with(CONTROL, Key::S);
    assert_eq!(on_disk(&user), saved);
    assert!(user.shows("nothing is saved"));
}

#[test]
fn two_seconds_after_an_edit_it_is_on_disk_though_the_edits_go_on() {
    for (is_autosaving, file) in [(true, TIMELINE), (false, "show.timeline.json.unsaved")] {
        let mut user = User::new();
        user.bench().set_autosaving(is_autosaving);
        for tenth in 0..50 {
            user.bench().edit(|it| it.set("/duration", 100 + tenth)).unwrap();
            user.wait(0.1);
            let kept = fs::read_to_string(user.file(file)).unwrap_or("{}".into());
            let kept = serde_json::from_str::<Value>(&kept).unwrap()["duration"].as_i64();
            assert!(tenth < 19 || kept > Some(100 + tenth - 19), "{kept:?} at {tenth}");
        }
    }
}

#[test]
fn a_file_that_changed_on_disk_is_reloaded_or_kept_and_never_lost() {
    for choice in ["Reload", "Keep mine"] {
        let mut user = User::new();
        let theirs = on_disk(&user).replace("\"duration\": 10", "\"duration\": 11.5");
        move_marker(&mut user);
        let mine = user.text();
        fs::write(user.file(TIMELINE), &theirs).unwrap();
        user.press_with(CONTROL, Key::S);
        user.wait(0.2);
        assert_eq!(on_disk(&user), theirs);
        user.choose(choice);
        if choice == "Reload" {
            assert_eq!(user.text(), theirs);
            user.press_with(CONTROL, Key::Z);
        } else {
            assert_eq!(fs::read_to_string(user.file("show.timeline.json.theirs")).unwrap(), theirs);
        }
        user.press_with(CONTROL, Key::S);
        assert_eq!(on_disk(&user), mine);
    }
}

#[test]
fn closing_with_unsaved_work_asks() {
    for (answer, closes, saves) in [
        ("Cancel", false, false),
        ("Discard and close", true, false),
        ("Save and close", true, true),
    ] {
        let mut user = User::new();
        move_marker(&mut user);
        user.press_with(CONTROL, Key::W);
        user.wait(0.2);
        let button = user.place(answer);
        user.send(Event::PointerMoved(button));
        user.button(button, PointerButton::Primary, true);
        assert!(!user.ui.state().is_closed());
        user.button(button, PointerButton::Primary, false);
        assert_eq!(
            (user.ui.state().is_closed(), on_disk(&user) == user.text()),
            (closes, saves),
            "{answer}"
        );
    }
}

#[test]
fn a_forced_exit_saves_even_what_is_being_typed() {
    let mut user = User::new();
    user.bench().set_autosaving(true);
    user.click(user.at(0, 2.0));
    user.type_in("Id", "last words");
    assert!(user.ui.state_mut().rescue().is_empty());
    assert!(on_disk(&user).contains("last words"));
}

#[test]
fn a_forced_exit_that_may_not_save_leaves_a_copy_which_the_next_editor_names() {
    let obstacles: [fn(&mut User); 3] = [
        |user| user.bench().set_autosaving(false),
        |user| user.bench().edit(|it| it.set("/duration", 1e30)).unwrap(),
        |user| fs::write(user.file(TIMELINE), "{}").unwrap(),
    ];
    for obstacle in obstacles {
        let mut user = User::new();
        move_marker(&mut user);
        user.bench().set_autosaving(true);
        obstacle(&mut user);
        let before = on_disk(&user);
        assert_eq!(user.ui.state_mut().rescue().len(), 1);
        let copy = fs::read_to_string(user.file("show.timeline.json.unsaved")).unwrap();
        assert_eq!((on_disk(&user), copy), (before, user.text()));
        assert!(User::opening(user.folder, "show.scene.json").shows("show.timeline.json.unsaved"));
    }
}

/// One of all the edits that there are. Many are refused, and those must change nothing.
fn edit(bench: &mut Workbench, (kind, pick, time): (u8, usize, f64)) -> bool {
    let (items, time) = (bench.all_items(), seconds(time));
    let tracks = bench.timeline().map_or(0, |it| it.tracks().len()).max(1);
    let chosen: Vec<_> =
        items.iter().copied().skip(pick % items.len().max(1)).take(1 + pick % 3).collect();
    let nodes = bench.outline.nodes();
    let path = nodes.get(pick % nodes.len().max(1)).map(|it| it.path.clone()).unwrap_or_default();
    bench.scrub(time);
    bench.select_items(chosen.clone());
    let outcome = match kind {
        0 => bench
            .add_track(&cueline_timeline::schema::track_styles(bench.world())[pick % 15].kind)
            .map(drop),
        1 => bench.add_item(pick % tracks, time).map(drop),
        2 => bench.remove_selected(),
        3 => bench.move_selected(time - seconds(3.0), (pick % 4 == 0).then_some(pick % tracks)),
        4 => bench.edit(|it| chosen.iter().try_for_each(|&at| it.trim_item(at, None, Some(time)))),
        5 => bench.paste(&bench.copy().unwrap_or_default()),
        6 => bench.duplicate(),
        7 => bench.split(),
        8 => bench.edit(|it| it.ripple(time, seconds((pick % 5) as f64 - 2.0))),
        9 => bench.edit(|it| it.retime(time)),
        10 => bench.edit(|it| it.move_track(pick % tracks, 0)),
        11 => bench.edit(|it| it.remove_track(pick % tracks)),
        12 => bench.add_shot(Default::default(), 5.0),
        13 => bench.add_entity(
            Some(&path),
            if pick % 2 == 0 { NewEntity::Director } else { NewEntity::Empty },
        ),
        14 => bench.select(&path).and_then(|()| bench.key_selected()),
        15 => bench.select(&path).and_then(|()| bench.remove_selected()),
        16 => bench.select(&path).and_then(|()| {
            bench.place_selected(Transform {
                position: Vec3::splat(pick as f32),
                ..Transform::IDENTITY
            })
        }),
        17 => bench.rename_entity(&path, &format!("Named {}", pick % 3)),
        18 => bench.reparent(&path, [None, Some("Show"), Some("Show/Inner")][pick % 3]),
        19 => bench.select(&path).and_then(|()| bench.duplicate()),
        20 => bench.nest_selected(),
        21 => bench.fit_selected(),
        22 => bench.key_shot(Default::default(), 5.0),
        23 => bench.pick(Spot::Point(Vec3::splat(pick as f32))),
        24 => bench.set_on_tracks(&[pick % tracks], "locked", Some(true.into())),
        25 => chosen.first().map_or(Ok(()), |&at| bench.slip(at, time - seconds(5.0))),
        26 => chosen.first().map_or(Ok(()), |&at| {
            let edge = [Edge::Start, Edge::End][pick % 2];
            bench.trim(at, edge, time, [Mode::Roll, Mode::Ripple][pick / 2 % 2])
        }),
        27 => return bench.undo(),
        _ => return bench.redo(),
    };
    outcome.is_ok()
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 64,
        rng_seed: RngSeed::Fixed(10),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_run_of_edits_undone_gives_back_the_same_bytes(
        edits in prop::collection::vec((0..29u8, 0..60usize, 0.0..10.0), 1..25),
    ) {
        let folder = project(usual_tracks());
        let path = folder.path().join(TIMELINE);
        fs::write(&path, fs::read_to_string(&path).unwrap().replace("\n", " // note\r\n")).unwrap();
        let mut bench = Workbench::open(folder.path().join("show.scene.json"), Setup::new()).unwrap();
        let changed = |bench: &Workbench| {
            let mut texts = bench.files.texts();
            texts.retain(|(path, text)| fs::read_to_string(path).ok().as_ref() != Some(text));
            texts
        };
        for one in edits {
            let before = changed(&bench);
            if !edit(&mut bench, one) {
                prop_assert_eq!(changed(&bench), before);
            }
        }
        let (edited, mut steps) = (changed(&bench), 0);
        while bench.undo() {
            steps += 1;
        }
        prop_assert_eq!(changed(&bench), []);
        (0..steps).for_each(|_| assert!(bench.redo()));
        prop_assert_eq!(changed(&bench), edited);
    }
}
