//! Who plays what: targets, slots and their bindings, origins, and directors that are driven.

use cueline_engine::seconds;
use cueline_tests::recipes::*;
use cueline_tests::{Probe, STAGE, rounded, try_scene};
use cueline_timeline::testing::Headless;

/// Two seconds in which the slot `hero`, which has these further fields, slides.
fn part(slot: &str) -> String {
    let slide = SLIDE.replacen('{', r#"{ "target": "$hero","#, 1);
    format!(r#"{{ "duration": 2, "slots": [{{ "name": "hero", {slot} }}], "tracks": [{slide}] }}"#)
}

/// `Ann` and `Bob` stand beside `Stage`, which plays `main` with these bindings.
fn company(bindings: &str, main: &str, kid: &str) -> Headless {
    let entities = format!(
        r#"[{{ "name": "Ann", "camera": {{}} }}, {{ "name": "Bob" }}, {{ "name": "Stage", "children": [{{ "name": "Kid" }}],
            "director": {{ "timeline": "main.timeline.json", "bindings": {{ {bindings} }} }} }}]"#
    );
    let files = [("main.timeline.json", main), ("kid.timeline.json", kid), BOX];
    try_scene(Headless::new(), &entities, &files).unwrap()
}

#[test]
fn a_binding_is_a_path_from_the_top_or_from_the_director() {
    for (binding, actor) in [("Bob", "Bob"), ("../Ann", "Ann"), ("./Kid", "Stage/Kid")] {
        assert_eq!(
            company(&format!(r#""hero": "{binding}""#), &part(""), "").at(1.0).x(actor),
            10.0
        );
    }
}

#[test]
fn a_required_slot_may_demand_components() {
    let main = part(r#""required": true, "components": ["camera"]"#);
    assert_eq!(story(company(r#""hero": "Ann""#, &main, "").at(1.0), 0.0), "0 start");
    assert_eq!(story(company(r#""hero": "Bob""#, &main, "").at(1.0), 0.0), "0 refused");
}

#[test]
fn a_refused_director_plays_once_its_slot_is_filled() {
    let mut game = company("", &part(r#""required": true"#), "");
    let bob = game.world().find("Bob").ok();
    game.at(1.0).director("Stage").unwrap().bind("hero", bob).play();
    assert_eq!(story(game.at(2.0), 0.0), "0 refused, 1 start");
    assert_eq!(game.x("Bob"), 10.0);
}

#[test]
fn a_lost_slot_is_reported_once_and_cancels_only_if_it_is_required() {
    for (required, expected) in [(true, "1 cancel"), (false, "2 end")] {
        let mut game =
            company(r#""hero": "Bob""#, &part(&format!(r#""required": {required}"#)), "");
        let bob = game.world().find("Bob").unwrap();
        game.at(1.0).world_mut().despawn(bob);
        assert_eq!(story(game.at(9.0), 1.0), format!("1 warning lost-target, {expected}"));
    }
}

#[test]
fn a_slot_can_be_recast_during_play() {
    let mut game = company(r#""hero": "Ann""#, &part(""), "");
    let bob = game.world().find("Bob").ok();
    game.at(0.5).director("Stage").unwrap().bind("hero", bob);
    assert_eq!(game.at(1.0).x("Bob"), 10.0);
    assert_eq!(game.x("Ann"), game.at(1.5).x("Ann"));
}

#[test]
fn a_child_takes_its_drivers_slot_unless_the_clip_binds_it() {
    for (clip, expected) in
        [("", [10.0, 0.0]), (r#""bindings": { "hero": "$rival" }"#, [0.0, 10.0])]
    {
        let track = nesting(&format!(r#""start": 0, {clip}"#));
        let main = format!(
            r#"{{ "slots": [{{ "name": "hero" }}, {{ "name": "rival" }}], "tracks": [{track}] }}"#
        );
        let mut game =
            company(r#""hero": "Ann", "rival": "Bob""#, &main, &part(r#""required": true"#));
        assert_eq!([game.at(1.0).x("Ann"), game.x("Bob")], expected);
    }
}

#[test]
fn a_lost_target_is_reported_once_and_its_prefab_goes_under_the_director() {
    let track = spawning(r#""start": 1"#).replacen('{', r#"{ "target": "Nobody","#, 1);
    let mut game = company("", &timeline(4.0, &[&track, SLIDE]), "");
    assert_eq!(story(game.at(2.0), 0.0), "0 start, 0 warning lost-target, 1 spawn");
    assert_eq!((game.has("Stage/Box"), game.x("Stage")), (true, 20.0));
}

#[test]
fn a_built_in_action_with_a_lost_target_leaves_the_director_alone() {
    let track = r#"{ "type": "signal", "target": "Nobody", "markers": [{ "t": 1, "action": "director.pause" }] }"#;
    assert_eq!(
        story(company("", &timeline(2.0, &[track]), "").at(3.0), 1.0),
        "1 marker director.pause, 2 end"
    );
}

#[test]
fn empty_pieces_of_a_target_are_skipped() {
    let slide = SLIDE.replacen('{', r#"{ "target": "//Kid/","#, 1);
    assert_eq!(company("", &timeline(2.0, &[&slide]), "").at(1.0).x("Stage/Kid"), 10.0);
}

#[test]
fn an_origin_brings_an_actor_from_anywhere_to_a_mark() {
    let entities = r#"[{ "name": "Ann", "transform": { "position": [2, 0, 0] } },
        { "name": "Stage", "director": { "timeline": "main.timeline.json", "bindings": { "hero": "Ann" } }, "children": [
            { "name": "Mark", "transform": { "position": [9, 0, 4], "rotation": [0, 90, 0] } }] }]"#;
    let main = r#"{ "slots": [{ "name": "hero" }], "tracks": [{ "type": "property", "target": "$hero", "origin": "Mark",
        "property": "transform.position", "start": 1, "easeIn": 2, "keys": [{ "t": 0, "value": [0, 0, 1] }] }] }"#;
    let mut game = cueline_tests::scene(entities, &[("main.timeline.json", main)]);
    let walk = [0.5, 2.0, 3.0].map(|t| game.at(t).position("Ann").map(rounded));
    assert_eq!(walk, [[2.0, 0.0, 0.0], [6.0, 0.0, 2.0], [10.0, 0.0, 4.0]]);
}

/// `Stage` has a track `drive`, with these further fields, that drives `Kid`'s own director from 0.
fn driven(fields: &str) -> Headless {
    let entities = r#"[{ "name": "Stage", "director": { "timeline": "main.timeline.json" }, "children": [
        { "name": "Kid", "director": { "timeline": "kid.timeline.json" } }] }]"#;
    let track = format!(
        r#"{{ "type": "control", "name": "drive", "target": "Kid", "clips": [{{ "start": 0, "subdirector": true }}], {fields} }}"#
    );
    let markers =
        signal(r#"{ "t": 1, "action": "wave" }, { "t": 2, "action": "pay", "lasting": true }"#);
    let (main, kid) = (timeline(9.0, &[&track]), timeline(4.0, &[SLIDE, &markers]));
    cueline_tests::scene(entities, &[("main.timeline.json", &main), ("kid.timeline.json", &kid)])
}

#[test]
fn muting_a_track_sets_its_child_free_but_a_false_condition_does_not() {
    assert_eq!(driven(r#""muted": true"#).at(1.0).x("Stage/Kid"), 10.0);
    let mut game = driven(r#""if": { "variable": "on" }"#);
    assert_eq!(game.at(1.0).x("Stage/Kid"), 0.0);
    game.director("Stage").unwrap().set_muted("drive", true);
    assert_eq!(game.at(1.5).x("Stage/Kid"), 5.0);
}

#[test]
fn a_disabled_child_is_still_driven_but_only_its_lasting_markers_fire() {
    let mut game = driven("");
    let kid = game.world().find("Stage/Kid").unwrap();
    game.at(0.5).world_mut().set_active(kid, false);
    assert_eq!(game.at(3.0).journal().markers(), ["pay"]);
    assert_eq!(game.x("Stage/Kid"), 30.0);
}

#[test]
fn two_directors_that_drive_each_other_play_once_with_a_warning() {
    let entities = r#"[{ "name": "A", "director": { "timeline": "t.timeline.json", "bindings": { "other": "B" } } },
        { "name": "B", "director": { "timeline": "t.timeline.json", "bindings": { "other": "A" } } }]"#;
    let both = r#"{ "duration": 2, "slots": [{ "name": "other" }], "tracks": [
        { "type": "control", "target": "$other", "clips": [{ "start": 0, "duration": 2, "subdirector": true }] },
        { "type": "signal", "markers": [{ "t": 1, "action": "ping" }] }] }"#;
    let mut game = try_scene(Headless::new(), entities, &[("t.timeline.json", both)]).unwrap();
    assert_eq!(
        game.at(3.0).journal().of_kind("@marker").lines(),
        ["1 B marker ping", "1 A marker ping"]
    );
    assert_eq!(game.journal().warnings(), ["cycle"]);
}

#[test]
fn a_prefab_that_spawns_itself_stops_at_64_levels() {
    let doll = r#"{ "root": { "name": "Box", "director": { "timeline": "main.timeline.json" } } }"#;
    let main = timeline(2.0, &[&spawning(r#""start": 0"#)]);
    let mut game =
        try_scene(Headless::new(), STAGE, &[("main.timeline.json", &main), (BOX.0, doll)]).unwrap();
    let exists =
        [64, 65].map(|levels| game.at(1.0).has(&format!("Stage{}", "/Box".repeat(levels))));
    assert_eq!((exists, game.journal().warnings().len()), ([true, false], 1));
}

#[test]
fn a_director_that_only_a_next_timeline_drives_waits_for_it() {
    let entities = r#"[{ "name": "Stage", "director": { "timeline": "main.timeline.json" }, "children": [
        { "name": "Kid", "director": { "timeline": "kid.timeline.json" } }] }]"#;
    let files = [
        ("main.timeline.json", r#"{ "duration": 2, "next": "then.timeline.json" }"#),
        (
            "then.timeline.json",
            &timeline(
                2.0,
                &[
                    r#"{ "type": "control", "target": "Kid", "clips": [{ "start": 0, "subdirector": true }] }"#,
                ],
            ),
        ),
        ("kid.timeline.json", &timeline(2.0, &[SLIDE])),
    ];
    let mut game = cueline_tests::scene(entities, &files);
    assert_eq!([1.0, 3.0].map(|t| game.at(t).x("Stage/Kid")), [0.0, 10.0]);
}

#[test]
fn a_clip_that_names_its_timeline_does_not_run_its_targets_on_sequence() {
    let entities = r#"[{ "name": "Stage", "director": { "timeline": "main.timeline.json" },
        "onSequence": { "onEnd": "mark" }, "children": [{ "name": "Kid", "onSequence": { "onEnd": "mark" } }] }]"#;
    let main = timeline(2.0, &[&nesting(r#""start": 0"#)]);
    let mut game = cueline_tests::scene(
        entities,
        &[("main.timeline.json", &main), ("kid.timeline.json", "{}")],
    );
    game.world_mut().add_action(cueline_engine::actions::Action::new("mark", |call| {
        call.world.set_variable(&call.world.path(call.caller), true)
    }));
    let marked: Vec<_> = game.at(3.0).world().variables().iter().map(|(name, _)| name).collect();
    assert_eq!(marked, ["Stage"]);
}

#[test]
fn of_siblings_with_one_name_the_last_is_taken_even_if_inactive() {
    let entities = r#"[{ "name": "Stage", "director": { "timeline": "main.timeline.json" },
        "children": [{ "name": "Twin" }, { "name": "Twin", "active": false }] }]"#;
    let main = timeline(2.0, &[&SLIDE.replacen('{', r#"{ "target": "Twin","#, 1)]);
    let mut game = try_scene(Headless::new(), entities, &[("main.timeline.json", &main)]).unwrap();
    let state = cueline_timeline::testing::state(game.at(1.0).world());
    assert_eq!(
        [1, 2].map(|twin| state["entities"][twin]["position"][0].as_f64()),
        [Some(0.0), Some(10.0)]
    );
}

#[test]
fn a_second_clip_of_a_child_undoes_what_the_first_spawned() {
    let entities = r#"[{ "name": "Stage", "director": { "timeline": "main.timeline.json" }, "children": [
        { "name": "Kid", "director": { "timeline": "kid.timeline.json" } }] }]"#;
    let main = timeline(
        9.0,
        &[r#"{ "type": "control", "target": "Kid", "clips": [
        { "start": 0, "subdirector": true }, { "start": 4, "subdirector": true }] }"#],
    );
    let kid = timeline(2.0, &[&spawning(r#""start": 1"#)]);
    let mut game = cueline_tests::scene(
        entities,
        &[("main.timeline.json", &main), ("kid.timeline.json", &kid), BOX],
    );
    assert_eq!([3.0, 4.5, 5.5].map(|t| game.at(t).has("Stage/Kid/Box")), [true, false, true]);
}

#[test]
fn an_instance_fills_a_slot_at_once_and_is_named_in_the_journal_even_as_it_goes() {
    let stage = r#"[{ "name": "S", "director": { "timeline": "a.timeline.json", "bindings": { "x": "S/Box" } } }]"#;
    let timeline = r#"{ "duration": 4, "tracks": [
        { "type": "control", "clips": [{ "start": 1, "end": 2, "prefab": "box.prefab.json" }] },
        { "type": "control", "target": "$x", "clips": [{ "start": 1, "end": 3, "prefab": "box.prefab.json" }] }] }"#;
    let files = [("a.timeline.json", timeline), BOX];
    let make = || try_scene(Headless::new(), stage, &files);
    let (mut scrubbed, mut restored) = (make().unwrap(), make().unwrap());
    scrubbed.director("S").unwrap().scrub(seconds(1.5));
    assert!(scrubbed.world().find("S/Box/Box").is_ok());

    let saved = make().unwrap().at(1.5).world_mut().snapshot().unwrap();
    restored.world_mut().restore(&saved).unwrap();
    restored.director("S").unwrap().stop();
    let targets = restored.world().journal().iter().filter_map(|it| it.text("target"));
    assert_eq!(Vec::from_iter(targets), ["S", "S/Box"]);
}
