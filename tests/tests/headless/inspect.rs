//! Looking inside timelines and their directors.

use cueline_engine::{Time, seconds};
use cueline_tests::{Probe, rounded, scene, stage};
use cueline_timeline::DirectorState;
use cueline_timeline::inspect::{self, Item, Lane, Player};
use cueline_timeline::testing::Headless;

fn first(game: &Headless) -> Player<'_> {
    inspect::players(game.world())[0]
}

fn describe(lane: &Lane) -> String {
    let item = |item: &Item| {
        let end = match item.end {
            None => String::new(),
            Some(Time::FOREVER) => "..".to_owned(),
            Some(end) => format!("..{}", end.as_seconds()),
        };
        format!("{}@{}{end}", item.label, item.start.as_seconds())
    };
    let items: Vec<_> = lane.items.iter().map(item).collect();
    format!("{}({}) {}", lane.kind, lane.target, items.join(" "))
}

/// Each player's path and time, with those within it in brackets.
fn tree<'a>(game: &Headless, players: impl IntoIterator<Item = Player<'a>>) -> String {
    let branch = |player: Player<'_>| {
        let (path, time) = (game.world().path(player.entity()), player.time().as_seconds());
        format!("{path} {time} [{}]", tree(game, player.children()))
    };
    players.into_iter().map(branch).collect::<Vec<_>>().join(", ")
}

#[test]
fn each_track_is_a_lane_with_one_item_for_each_that_was_written() {
    let timeline = r#"{ "duration": 8, "tracks": [
        { "type": "Activation", "target": "Prop", "spans": [{ "start": 1, "end": 2 }] },
        { "type": "property", "property": "transform.position.x", "start": 1,
          "keys": [{ "t": 3, "value": 1 }, { "t": 2, "value": 0 }] },
        { "type": "signal", "markers": [{ "t": 4, "action": "roar" }] },
        { "type": "flow", "items": [{ "t": 5, "hold": "ask" }, { "t": 6, "jump": "done" }, { "t": 7, "label": "done" }] },
        { "type": "control", "target": "Prop", "clips": [
            { "start": 1, "duration": 2, "particle": true, "id": "puff" },
            { "start": 4, "prefab": "cup.prefab.json" } ] },
        { "type": "dialogue", "lines": [{ "start": 1, "end": 2, "text": "Hello", "overrun": "hold" }] }] }"#;
    let mut game = Headless::new();
    game.add_file("a.timeline.json", timeline);
    game.add_file("cup.prefab.json", r#"{ "root": { "name": "Cup" } }"#);
    let handle = game.world_mut().load("a.timeline.json").unwrap();
    let lanes = inspect::lanes(&game.world().assets().get(&handle).unwrap());
    assert_eq!(
        lanes.iter().map(describe).collect::<Vec<_>>(),
        [
            "activation(Prop) active@1..2",
            "property() transform.position.x@1..8 @2 @3",
            "signal() roar@4",
            "flow() hold ask@5 jump done@6 done@7",
            "control(Prop) puff@1..3 cup.prefab.json@4..",
            "dialogue() Hello@1..2",
        ]
    );
}

#[test]
fn players_form_a_tree_of_what_is_running_with_each_in_its_own_time() {
    let mut game = scene(
        r#"[{ "name": "Waiting", "director": { "timeline": "shot.timeline.json", "playing": false } },
            { "name": "Master", "director": { "timeline": "master.timeline.json" },
              "children": [{ "name": "Shot", "director": { "timeline": "shot.timeline.json" } }] },
            { "name": "Mill", "director": { "timeline": "shot.timeline.json", "loop": "pingpong" } }]"#,
        &[
            ("shot.timeline.json", r#"{ "name": "Close-up", "duration": 4 }"#),
            (
                "master.timeline.json",
                r#"{ "duration": 6, "tracks": [{ "type": "control", "target": "Shot",
                "clips": [{ "start": 1, "subdirector": true, "speed": 2 }] }] }"#,
            ),
        ],
    );
    let mut at = |instant| {
        game.at(instant);
        tree(&game, inspect::players(game.world()))
    };
    assert_eq!(at(0.5), "Master 0.5 [], Mill 0.5 []");
    assert_eq!(at(2.5), "Master 2.5 [Master/Shot 3 []], Mill 2.5 []");
    assert_eq!(at(5.0), "Master 5 [], Mill 3 []");
    assert_eq!(describe(&first(&game).lanes()[0]), "control(Shot) Close-up@1..3");
    assert!(!first(&game).is_endless() && !first(&game).is_reversed());
    game.at(7.0);
    assert_eq!(tree(&game, inspect::players(game.world())), "Mill 1 []");
    assert!(first(&game).is_endless() && first(&game).is_reversed());
}

#[test]
fn a_player_follows_pauses_holds_and_muting() {
    let mut game = stage(
        r#"{ "tracks": [{ "type": "signal", "id": "bells" },
        { "type": "flow", "items": [{ "t": 2, "hold": "ask" }] }] }"#,
    );
    let look = |game: &Headless| (first(game).state(), first(game).lanes()[0].is_on);
    assert_eq!(look(game.at(1.0)), (DirectorState::Playing, true));
    game.director("Stage").unwrap().pause().set_muted("bells", true);
    assert_eq!(look(&game), (DirectorState::Paused, false));
    game.director("Stage").unwrap().play();
    assert_eq!(look(game.at(3.0)), (DirectorState::Held, false));
}

#[test]
fn weights_account_for_the_pose_through_fades_within_fades() {
    let pose = |x| {
        format!(
            r#"{{ "tracks": [{{ "trait": "Transform", "field": "x", "keys": [{{ "t": 0, "v": {x} }}] }}] }}"#
        )
    };
    let mut game = scene(
        r#"[{ "name": "Actor", "director": { "timeline": "a.timeline.json" }, "animator": { "clips": [
            { "name": "1", "clip": "1.anim.json" }, { "name": "3", "clip": "3.anim.json" }, { "name": "9", "clip": "9.anim.json" }] } }]"#,
        &[
            ("1.anim.json", &pose(1)),
            ("3.anim.json", &pose(3)),
            ("9.anim.json", &pose(9)),
            (
                "a.timeline.json",
                r#"{ "duration": 9, "tracks": [{ "type": "signal" },
                { "type": "animation", "weight": 0.5, "clips": [
                    { "start": 0, "duration": 5, "clip": "1", "easeIn": 1 }, { "start": 1, "duration": 5, "clip": "3" },
                    { "start": 2, "duration": 6, "clip": "9", "easeOut": 1 }] }] }"#,
            ),
        ],
    );
    for step in 1..36 {
        game.run_for(seconds(0.25));
        let weights = first(&game).weights(1);
        let x: f64 = weights.iter().map(|it| it.clip.parse::<f64>().unwrap() * it.weight).sum();
        assert_eq!(rounded(x as f32), game.x("Actor"), "at step {step}: {weights:?}");
        if step == 12 {
            let shares: Vec<_> = weights.iter().map(|it| (&*it.clip, it.weight)).collect();
            assert_eq!(shares, [("1", 0.1875), ("3", 0.1875), ("9", 0.125)]);
        }
    }
    assert!(first(&game).weights(0).is_empty() && first(&game).weights(2).is_empty());
}
