//! Labels, holds, choices and jumps.

use cueline_engine::seconds;
use cueline_tests::recipes::*;
use cueline_tests::{Probe, STAGE, try_scene};
use cueline_timeline::DirectorState;
use cueline_timeline::testing::Headless;

/// Six seconds of sliding, with these flow items and markers.
fn tale(items: &str, markers: &str) -> Headless {
    play("", &timeline(6.0, &[SLIDE, &signal(markers), &flow(items)]), "")
}

const WAIT: &str = r#"{ "t": 2, "hold": "wait" }"#;
const CHOICE: &str = r#"{ "t": 1, "hold": "ask", "variable": "answer", "options": [
        { "text": "Yes", "value": "yes" }, { "text": "No", "value": "no" },
        { "text": "Bribe", "if": { "variable": "coins", "atLeast": 3 } }] },
    { "t": 1, "jump": "refuse", "if": { "variable": "answer", "equals": "no" } },
    { "t": 4, "label": "refuse" }"#;

#[test]
fn a_hold_stops_just_short_of_its_instant() {
    let tracks = [
        &*spawning(r#""start": 1, "duration": 1"#),
        &signal(r#"{ "t": 2, "action": "go" }"#),
        &flow(WAIT),
    ];
    let mut game = play("", &timeline(3.0, &tracks), "");
    assert!(game.at(5.0).has("Stage/Box"));
    game.director("Stage").unwrap().release(None, None);
    assert_eq!(
        story(game.at(9.0), 2.0),
        "2 hold wait, 5 release wait, 5 despawn, 5 marker go, 6 end"
    );
}

#[test]
fn release_does_nothing_before_the_hold_or_with_another_name() {
    let mut game = tale(WAIT, "");
    game.at(1.0).director("Stage").unwrap().release(None, None);
    game.at(3.0).director("Stage").unwrap().release(Some("other"), None).play();
    assert_eq!(story(game.at(9.0), 1.0), "2 hold wait");
}

#[test]
fn a_hold_clears_its_variable_and_shows_the_options_that_apply() {
    let mut game = tale(CHOICE, "");
    game.world_mut().set_variable("answer", "no");
    let options = game.run_until_held("Stage", seconds(9.0)).unwrap().options;
    assert_eq!(options.iter().map(|option| &option.text).collect::<Vec<_>>(), ["Yes", "No"]);
    game.director("Stage").unwrap().release(None, None);
    assert_eq!(story(game.at(9.0), 1.0), "1 hold ask, 1 release ask, 6 end");
}

#[test]
fn a_choice_is_a_hold_followed_by_a_conditional_jump() {
    for (answer, markers) in [("yes", &["nod", "leave"][..]), ("no", &["leave"])] {
        let mut game =
            tale(CHOICE, r#"{ "t": 1, "action": "nod" }, { "t": 4, "action": "leave" }"#);
        game.at(2.0).director("Stage").unwrap().release(Some("ask"), Some(answer.into()));
        assert_eq!(game.at(9.0).journal().markers(), markers);
    }
}

#[test]
fn a_jump_fires_nothing_on_the_way_but_the_lasting_markers_that_it_is_told_to_deliver() {
    let markers = r#"{ "t": 1, "action": "a", "lasting": true }, { "t": 2, "action": "show" },
        { "t": 3, "action": "b", "lasting": true }, { "t": 4, "action": "there", "lasting": true }"#;
    for (deliver, fired) in [(false, &["there"][..]), (true, &["a", "b", "there"])] {
        let items = format!(
            r#"{{ "t": 1, "jump": "x", "deliver": {deliver} }}, {{ "t": 4, "label": "x" }}"#
        );
        let mut game = tale(&items, markers);
        assert_eq!(game.at(1.0).journal().markers(), fired);
        assert_eq!(story(game.at(9.0), 1.5), "3 end");
    }
}

#[test]
fn a_jump_changes_only_the_spans_that_differ() {
    let spans = [
        r#""start": 0, "duration": 5"#,
        r#""start": 2, "duration": 1"#,
        r#""start": 3, "duration": 2"#,
    ]
    .map(spawning);
    for deliver in [false, true] {
        let items = flow(&format!(
            r#"{{ "t": 1, "jump": "x", "deliver": {deliver} }}, {{ "t": 4, "label": "x" }}"#
        ));
        let mut game = play("", &timeline(6.0, &[&spans[0], &spans[1], &spans[2], &items]), "");
        assert_eq!(story(game.at(1.5), 1.0), "1 jump x, 1 spawn");
    }
}

#[test]
fn a_child_whose_clip_ends_at_a_jump_does_its_last_events_first() {
    let items = flow(r#"{ "t": 1, "jump": "x" }, { "t": 4, "label": "x" }"#);
    let kid = timeline(1.0, &[&signal(r#"{ "t": 1, "action": "bow" }"#)]);
    let mut game = play("", &timeline(6.0, &[&items, &nesting(r#""start": 0"#)]), &kid);
    assert_eq!(story(game.at(2.0), 1.0), "1 Kid marker bow, 1 Kid end, 1 jump x");
}

const AROUND_A_LABEL: &str =
    r#"{ "t": 4, "hold": "before" }, { "t": 4, "label": "x" }, { "t": 4, "hold": "after" }"#;

#[test]
fn going_to_a_label_leaves_behind_the_flow_items_written_before_it() {
    let mut game = tale(&format!(r#"{{ "t": 1, "jump": "x" }}, {AROUND_A_LABEL}"#), "");
    assert_eq!(story(game.at(2.0), 1.0), "1 jump x, 1 hold after");
    let mut game = tale(AROUND_A_LABEL, "");
    game.at(1.0).director("Stage").unwrap().seek("x");
    assert_eq!(story(game.at(2.0), 1.0), "1 hold after");
    game.director("Stage").unwrap().seek(seconds(0.0)).seek(seconds(4.0));
    assert_eq!(story(game.at(3.0), 2.0), "2 hold before");
}

#[test]
fn a_seek_journals_the_hold_that_it_lets_go_of_but_none_that_it_passes() {
    let mut game = tale(&format!(r#"{WAIT}, {{ "t": 3, "hold": "ask", "required": true }}"#), "");
    game.at(3.0).director("Stage").unwrap().seek(seconds(5.0));
    assert_eq!(story(game.at(9.0), 3.0), "3 release wait, 4 end");
}

#[test]
fn a_seek_takes_a_forward_jump_unless_that_passes_its_goal() {
    for (to, expected) in [(5.0, "0.5 jump x"), (3.0, "0.5 marker a")] {
        let mut game = tale(
            r#"{ "t": 1, "jump": "x" }, { "t": 4, "label": "x" }"#,
            r#"{ "t": 2, "action": "a", "lasting": true }"#,
        );
        game.at(0.5).director("Stage").unwrap().seek(seconds(to));
        assert_eq!((story(&game, 0.5).as_str(), game.playhead("Stage")), (expected, to));
    }
}

#[test]
fn a_skip_stops_at_a_hold_that_is_required_or_has_a_variable() {
    for field in [r#""required": true"#, r#""variable": "answer""#] {
        let mut game = tale(&format!(r#"{WAIT}, {{ "t": 3, "hold": "ask", {field} }}"#), "");
        game.at(1.0).director("Stage").unwrap().skip().skip();
        assert_eq!((story(game.at(9.0), 1.0).as_str(), game.x("Stage")), ("1 hold ask", 30.0));
    }
}

#[test]
fn a_backward_jump_repeats_a_passage_but_a_skip_does_not_take_it() {
    let mut game = tale(
        r#"{ "t": 1, "label": "x" }, { "t": 2, "jump": "x" }"#,
        r#"{ "t": 1, "action": "knock" }"#,
    );
    game.at(2.5).director("Stage").unwrap().skip();
    assert_eq!(story(&game, 1.0), "1 marker knock, 2 jump x, 2 marker knock, 2.5 end");
}

#[test]
fn a_jump_to_its_own_instant_is_cut_short_with_one_warning_a_step() {
    let mut game = tale(r#"{ "t": 1, "label": "x" }, { "t": 1, "jump": "x" }"#, "");
    game.at(0.5).app_mut().step_simulation(seconds(5.0));
    assert_eq!(game.journal().warnings(), ["turn-limit"]);
    assert_eq!(game.journal().of_kind("@flow").entries().len(), 1024);
}

#[test]
fn a_hold_in_a_child_holds_the_outermost_director_which_is_the_one_to_release() {
    let main = timeline(
        4.0,
        &[SLIDE, &nesting(r#""start": 1, "speed": 2"#), &signal(r#"{ "t": 2, "action": "go" }"#)],
    );
    let mut game = play("", &main, &timeline(4.0, &[&flow(WAIT)]));
    assert_eq!(
        (game.at(5.0).x("Stage"), game.status("Stage").unwrap().state),
        (20.0, DirectorState::Held)
    );
    game.director("Stage").unwrap().release(Some("wait"), None);
    assert_eq!(
        story(game.at(9.0), 2.0),
        "2 Kid hold wait, 5 Kid release wait, 5 marker go, 6 Kid end, 7 end"
    );
}

#[test]
fn a_jump_or_a_next_in_a_child_is_ignored_with_a_warning() {
    let items = flow(r#"{ "t": 0, "label": "x" }, { "t": 1, "jump": "x" }"#);
    let kid = format!(r#"{{ "duration": 2, "next": "kid.timeline.json", "tracks": [{items}] }}"#);
    let main = timeline(4.0, &[&nesting(r#""start": 0"#).replace("Kid", "Prop")]);
    let files = [("main.timeline.json", &*main), ("kid.timeline.json", &*kid)];
    let mut game = try_scene(Headless::new(), STAGE, &files).unwrap();
    assert_eq!(game.at(9.0).journal().warnings(), ["nested-flow"; 2]);
    assert_eq!(
        game.journal().of_kind("@sequence").lines()[2..],
        ["2 Stage/Prop end", "4 Stage end"]
    );
}

#[test]
fn a_hold_at_either_end_waits_on_every_lap() {
    let items = flow(r#"{ "t": 0, "hold": "in" }, { "t": 1, "hold": "out" }"#);
    let mut game = play(r#""loop": true"#, &timeline(1.0, &[&items]), "");
    for instant in [1.0, 3.0] {
        game.at(instant).director("Stage").unwrap().release(None, None);
    }
    assert_eq!(
        story(game.at(4.0), 0.0),
        "0 start, 0 hold in, 1 release in, 2 hold out, 3 release out, 3 hold in"
    );
}

#[test]
fn a_seek_to_a_label_at_the_present_time_still_leaves_earlier_items_behind() {
    let mut game = tale(AROUND_A_LABEL, "");
    game.at(1.0).director("Stage").unwrap().seek(seconds(4.0)).seek("x");
    assert_eq!(story(game.at(2.0), 1.0), "1 hold after");
    let mut game = tale(&AROUND_A_LABEL.replace('4', "0"), "");
    game.director("Stage").unwrap().seek("x");
    assert_eq!(story(game.at(1.0), 0.0), "0 start, 0 hold after");
}

#[test]
fn a_jump_to_a_hold_leaves_the_spans_as_they_are_just_short_of_it() {
    let items =
        flow(r#"{ "t": 1, "jump": "x" }, { "t": 4, "label": "x" }, { "t": 4, "hold": "wait" }"#);
    let [before, after] =
        [r#""start": 0.5, "duration": 3.5"#, r#""start": 4, "name": "Late""#].map(spawning);
    let mut game = play("", &timeline(6.0, &[&items, &before, &after]), "");
    assert_eq!([game.at(2.0).has("Stage/Box"), game.has("Stage/Late")], [true, false]);
}

#[test]
fn a_jump_that_delivers_reaches_into_the_children_on_its_way() {
    let items = flow(r#"{ "t": 1, "jump": "x", "deliver": true }, { "t": 5, "label": "x" }"#);
    let markers =
        signal(r#"{ "t": 0, "action": "show" }, { "t": 1, "action": "pay", "lasting": true }"#);
    let mut game = play(
        "",
        &timeline(6.0, &[&items, &nesting(r#""start": 2"#)]),
        &timeline(2.0, &[SLIDE, &markers]),
    );
    assert_eq!(story(game.at(1.5), 1.0), "1 jump x, 1 Kid marker pay");
    assert_eq!(game.x("Stage/Kid"), 20.0);
}

#[test]
fn a_skip_lets_go_of_a_plain_hold_and_stops_at_a_childs_choice() {
    let kid = timeline(2.0, &[&flow(r#"{ "t": 1, "hold": "ask", "variable": "answer" }"#)]);
    let mut game = play("", &timeline(6.0, &[&flow(WAIT), &nesting(r#""start": 3"#)]), &kid);
    game.at(3.0).director("Stage").unwrap().skip();
    assert_eq!(story(game.at(9.0), 3.0), "3 release wait, 3 Kid start, 3 Kid hold ask");
    game.director("Stage").unwrap().release(None, Some(7.into()));
    assert_eq!(game.world().variables().get("answer"), Some(&7.into()));
}

#[test]
fn a_scrub_lets_go_of_a_hold_in_silence_and_one_at_its_time_is_still_ahead() {
    for (to, expected) in [(5.0, "4 end"), (2.0, "3 hold wait"), (1.0, "4 hold wait")] {
        let mut game = tale(WAIT, "");
        game.at(3.0).director("Stage").unwrap().scrub(seconds(to));
        assert_eq!(story(game.at(9.0), 3.0), expected);
    }
}

#[test]
fn a_director_that_is_paused_in_a_hold_stays_paused_after_its_release() {
    let mut game = tale(WAIT, r#"{ "t": 2, "action": "go" }"#);
    game.at(3.0).director("Stage").unwrap().pause().release(None, None);
    game.at(4.0).director("Stage").unwrap().play();
    assert_eq!(story(game.at(5.0), 3.0), "3 release wait, 4 marker go");
}

#[test]
fn a_hold_stops_a_manual_clock_and_the_time_spent_in_it_is_not_made_up() {
    let mut game = play(r#""clock": "manual""#, &timeline(6.0, &[&flow(WAIT)]), "");
    game.director("Stage").unwrap().advance(seconds(5.0)).release(None, None).advance(seconds(1.0));
    assert_eq!(game.playhead("Stage"), 3.0);
}
