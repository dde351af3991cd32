//! A save made with one version of the content goes on in a later one.

mod edits;
mod generated;

use cueline_engine::glam::Quat;
use cueline_engine::seconds;
use cueline_engine::snapshot::Snapshot;
use cueline_tests::Probe;
use cueline_tests::recipes::{BOX, flow, nesting, signal, spawning, story, timeline};
use cueline_timeline::Subtitles;
use cueline_timeline::testing::{Headless, Laws, state};
use serde_json::{Value, json};

use crate::audio::wav;
use crate::root_motion::walker::walker;

/// The files of one version of a game, in which `Stage` plays `main.timeline.json`.
#[derive(Clone)]
struct Content(Vec<(String, String)>);

impl Content {
    fn of(main: String) -> Self {
        let scene = r#"{ "variables": {}, "entities": [{ "name": "Stage", "children": [{ "name": "Kid" }],
            "director": { "timeline": "main.timeline.json" } }] }"#;
        Self(Vec::new())
            .with("main.scene.json", scene)
            .with("main.timeline.json", main)
            .with(BOX.0, BOX.1)
    }

    fn with(mut self, path: &str, text: impl ToString) -> Self {
        self.0.retain(|file| file.0 != path);
        self.0.push((path.to_owned(), text.to_string()));
        self
    }

    /// With `old` replaced in every file, and in their names.
    #[track_caller]
    fn edited(&self, old: &str, new: &str) -> Self {
        assert!(self.0.iter().any(|(_, text)| text.contains(old)), "there is no `{old}`");
        Self(
            self.0
                .iter()
                .map(|(path, text)| (path.replace(old, new), text.replace(old, new)))
                .collect(),
        )
    }

    fn game(&self) -> Headless {
        let mut game = Headless::new();
        self.0.iter().for_each(|(path, text)| game.add_file(path, text.as_str()));
        game.add_file("music.wav", wav(1000, 1, [0.5; 20_000]));
        game.spawn_scene("main.scene.json").map(|()| game).unwrap()
    }

    /// A game that goes on from where `old` stands.
    fn resume(&self, old: &mut Headless) -> Headless {
        let (text, mut game) =
            (json!(old.world_mut().snapshot().unwrap()).to_string(), self.game());
        game.world_mut().restore(&serde_json::from_str::<Snapshot>(&text).unwrap()).unwrap();
        game
    }
}

fn lasting(t: f64, action: &str) -> String {
    format!(r#"{{ "t": {t}, "action": "{action}", "lasting": true }}"#)
}

fn line(start: f64, text: &str) -> String {
    format!(
        r#"{{ "type": "dialogue", "lines": [{{ "start": {start}, "end": {}, "text": "{text}" }}] }}"#,
        start + 2.0
    )
}

fn ask(t: f64) -> String {
    format!(
        r#"{{ "t": {t}, "hold": "ask", "variable": "reply",
        "options": [{{ "text": "Pay", "value": "pay" }}, {{ "text": "Run", "value": "run" }}] }}"#
    )
}

/// After `lead` seconds: a choice at 2, `paid` at 3 or `chased` at 6, and `done` at 8.
fn toll(lead: f64) -> Content {
    let [fork, paid, chase, chased, join, done] = [2.0, 3.0, 4.0, 6.0, 7.0, 8.0].map(|t| t + lead);
    let items = format!(
        r#"{}, {{ "t": {fork}, "jump": "chase", "if": {{ "variable": "reply", "equals": "run" }} }},
        {{ "t": {chase}, "jump": "join" }}, {{ "t": {chase}, "label": "chase" }}, {{ "t": {join}, "label": "join" }}"#,
        ask(fork)
    );
    let markers =
        [lasting(paid, "paid"), lasting(chased, "chased"), lasting(done, "done")].join(", ");
    Content::of(timeline(9.0 + lead, &[&flow(&items), &signal(&markers)]))
}

fn warnings(game: &Headless) -> Vec<&str> {
    game.world().diagnostics().iter().filter_map(|it| it.code()).collect()
}

fn hold(game: &Headless) -> Option<String> {
    game.status("Stage").unwrap().hold.map(|it| it.to_string())
}

#[test]
fn inserted_time_leaves_the_player_in_the_same_branch() {
    let mut old = toll(0.0).game();
    old.at(3.0).director("Stage").unwrap().release(None, Some("run".into()));
    let mut new = toll(3.0).resume(old.at(3.5));
    assert_eq!((new.playhead("Stage"), warnings(&new)), (7.5, vec!["changed-timeline"]));
    assert_eq!(new.at(20.0).journal().markers(), ["chased", "done"]);
}

#[test]
fn a_choice_still_waits_when_it_is_moved_or_renamed_or_ends_a_nested_timeline() {
    for patch in [toll(-0.5), toll(1.0), toll(0.0).edited(r#""ask""#, r#""question""#)] {
        let new = patch.resume(toll(0.0).game().at(3.0));
        assert_eq!(new.status("Stage").unwrap().options.len(), 2);
    }
    let kid = timeline(2.0, &[&flow(&ask(2.0)), &line(0.0, "Helo")]);
    let old =
        Content::of(timeline(5.0, &[&nesting(r#""start": 1"#)])).with("kid.timeline.json", kid);
    assert_eq!(
        hold(&old.edited("Helo", "Hello").resume(old.game().at(4.0))).as_deref(),
        Some("ask")
    );
}

#[test]
fn a_line_goes_on_from_where_it_was() {
    let said = |start, text| {
        Content::of(timeline(9.0, &[&line(start, text), &signal(&lasting(8.0, "done"))]))
    };
    let new = said(4.0, "Hello").resume(said(1.0, "Helo").game().at(1.5));
    assert_eq!((new.playhead("Stage"), &*new.world().subtitles()[0].text), (4.5, "Hello"));
}

#[test]
fn a_lasting_marker_comes_once_whichever_way_it_has_moved() {
    let gate = |t| Content::of(timeline(8.0, &[&signal(&lasting(t, "open")), &line(3.0, "Hm")]));
    assert_eq!(gate(2.0).resume(gate(6.0).game().at(4.0)).journal().markers(), ["open"]);
    let mut new = gate(6.0).resume(gate(2.0).game().at(4.0));
    // The next save has to remember it too.
    let mut newer = gate(7.0).resume(new.at(4.5));
    assert_eq!([&mut new, &mut newer].map(|it| it.at(20.0).journal().markers().len()), [0, 0]);
}

#[test]
fn of_two_once_markers_that_are_alike_only_the_first_is_spent() {
    let coins =
        r#"{ "t": 1, "action": "coin", "once": true }, { "t": 6, "action": "coin", "once": true }"#;
    let old = Content::of(timeline(8.0, &[&signal(coins), &line(0.0, "Helo")]));
    let mut new = old.edited("Helo", "Hello").resume(old.game().at(3.0));
    new.director("Stage").unwrap().seek(seconds(0.0));
    assert_eq!(new.at(20.0).journal().of_kind("@marker").lines(), ["9 Stage marker coin"]);
}

#[test]
fn what_the_game_took_stays_gone_and_music_goes_on_through_a_hold() {
    let music = r#"{ "type": "audio", "cues": [{ "t": 0, "clip": "music.wav", "bus": "music" }] }"#;
    let tracks = [music, &spawning(r#""start": 0"#), &flow(&ask(1.0)), &line(0.0, "Helo")];
    let old = Content::of(timeline(8.0, &tracks));
    let mut game = old.game();
    let key = game.at(5.0).world().find("Stage/Box").unwrap();
    game.world_mut().despawn(key);
    game.director("Stage").unwrap().release(None, None);
    let mut new = old.edited("Helo", "Hello").resume(game.at(5.5));
    assert_eq!(Vec::from_iter(new.world().voices().map(|it| it.position)), [seconds(5.5)]);
    assert!(!new.has("Stage/Box") && !new.at(20.0).has("Stage/Box"));
}

#[test]
fn renamed_files_are_found_through_what_names_them_now() {
    let main =
        timeline(4.0, &[&nesting(r#""start": 0"#), &spawning(r#""start": 0, "duration": 3"#)]);
    let old = Content::of(main.replacen('{', r#"{ "next": "after.timeline.json","#, 1))
        .with("kid.timeline.json", timeline(3.0, &[&signal(&lasting(2.0, "nested"))]))
        .with("after.timeline.json", timeline(3.0, &[&signal(&lasting(2.0, "after"))]));
    let names = ["main.timeline", "kid.timeline", "after.timeline", "box.prefab"];
    let new = names
        .iter()
        .fold(old.clone(), |content, name| content.edited(name, &format!("new-{name}")));
    for (saved_at, markers) in [(1.0, &["nested", "after"][..]), (5.0, &["after"]), (9.0, &[])] {
        let mut game = new.resume(old.game().at(saved_at));
        assert_eq!(game.has("Stage/Box"), saved_at < 3.0);
        assert!(
            warnings(&game).iter().all(|&it| it == "changed-timeline"),
            "{:?}",
            warnings(&game)
        );
        assert_eq!(game.at(20.0).journal().markers(), markers);
    }
}

#[test]
fn from_a_place_that_is_gone_it_goes_on_from_the_nearest_earlier_one() {
    let marks = |end| signal(&[lasting(1.0, "first"), lasting(end, "last")].join(", "));
    let old = Content::of(timeline(9.0, &[&marks(8.0), &line(0.0, "Hi"), &line(4.0, "Cut me")]));
    let mut new =
        Content::of(timeline(5.0, &[&marks(4.0), &line(0.0, "Hi")])).resume(old.game().at(5.0));
    assert_eq!((new.playhead("Stage"), warnings(&new)), (2.0, vec!["lost-place"]));
    assert!(new.world().diagnostics()[0].to_string().contains("the line `Cut me` is gone"));
    assert_eq!(new.at(20.0).journal().markers(), ["last"]);
}

#[test]
fn a_cutscene_that_is_gone_ends_as_a_skip_with_the_first_options() {
    let old = toll(0.0).edited(r#""duration""#, r#""skippable": false, "duration""#);
    let new =
        Content(Vec::new()).with("main.scene.json", r#"{ "entities": [{ "name": "Stage" }] }"#);
    let game = new.resume(old.game().at(1.0));
    assert_eq!(game.journal().markers(), ["paid", "done"]);
    assert!(warnings(&game).contains(&"lost-timeline") && story(&game, 0.0).contains("1 end"));
}

#[test]
fn what_a_patch_adds_to_a_scene_appears_and_what_the_game_removed_does_not() {
    let old =
        toll(0.0).edited(r#""variables": {}"#, r#""variables": { "coins": 1, "curse": true }"#);
    let mut game = old.game();
    let kid = game.world().find("Stage/Kid").unwrap();
    game.world_mut().despawn(kid);
    game.world_mut().set_variable("coins", 7);
    game.world_mut().set_variable("curse", Value::Null);
    let new = old.edited(r#""coins": 1"#, r#""coins": 2, "rain": true"#);
    let new = new
        .edited(r#"{ "name": "Kid" }"#, r#"{ "name": "Dog" }, { "name": "Kid" }"#)
        .resume(game.at(1.0));
    assert_eq!(state(new.world())["variables"], json!({ "coins": 7, "rain": true }));
    assert_eq!((new.has("Stage/Dog"), new.has("Stage/Kid")), (true, false));
}

#[test]
fn a_model_exported_again_keeps_its_pose_and_what_it_holds() {
    let model = walker(Quat::IDENTITY, 1.0);
    let mut again = model.clone();
    again["animations"].as_array_mut().unwrap().reverse();
    // The hand and the foot change places in the file.
    let swap = |node: &mut Value| *node = json!([0, 1, 3, 2, 4][node.as_u64().unwrap() as usize]);
    again["nodes"].as_array_mut().unwrap().swap(2, 3);
    let nodes = again["nodes"].as_array_mut().unwrap().iter_mut();
    nodes.filter_map(|it| it.get_mut("children")?.as_array_mut()).flatten().for_each(swap);
    let channels = again["animations"]
        .as_array_mut()
        .unwrap()
        .iter_mut()
        .flat_map(|it| it["channels"].as_array_mut().unwrap());
    channels.for_each(|it| swap(&mut it["target"]["node"]));

    let clip = r#"{ "type": "animation", "target": "Kid", "after": "keep", "clips": [{ "start": 0, "clip": "corner" }] }"#;
    let old = Content::of(timeline(0.5, &[clip])).with("kid.gltf", model);
    let old = old.edited(
        r#""name": "Kid""#,
        r#""name": "Kid", "model": "kid.gltf", "children": [{ "name": "Torch", "joint": "hand" }]"#,
    );
    let mut game = old.game();
    let mut new = old.with("kid.gltf", again).resume(game.at(2.0));
    let [before, after] = [&mut game, &mut new].map(|game| {
        let world = game.at(3.0).world();
        world.entities().find(|&it| world.name(it) == "Torch").map(|it| world.world_transform(it))
    });
    assert!(before.is_some() && before == after, "{before:?} {after:?}");
}

#[test]
fn the_laws_find_what_a_patch_costs() {
    let against = |new: &Content| {
        let verdict = Laws::of(|| Ok(new.game())).against(|| Ok(toll(0.0).game())).check().unwrap();
        Vec::from_iter(verdict.breaches().iter().map(|it| it.field.clone()))
    };
    assert_eq!(against(&toll(2.5)), [""; 0]);
    assert_eq!(against(&toll(0.0).edited(r#""done""#, r#""over""#)), ["lastingMarkers.over"]);
}

#[test]
fn what_lay_beyond_the_end_of_a_finished_clip_does_not_draw_the_playhead_back() {
    let kid = timeline(9.0, &[&flow(&ask(5.0)), &line(0.0, "Helo")]);
    let old = Content::of(timeline(9.0, &[&nesting(r#""start": 0, "duration": 1"#)]))
        .with("kid.timeline.json", kid);
    assert_eq!(old.edited("Helo", "Hello").resume(old.game().at(3.0)).playhead("Stage"), 3.0);
}
