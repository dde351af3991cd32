//! The scripted player, from the opening to an ending.

use std::collections::BTreeSet;

use cueline_demo::Setup;
use cueline_demo::autoplay::Autoplay;
use cueline_demo::story::{self, BEATS};
use cueline_engine::audio::{Ducking, Recorder};
use cueline_engine::input::Key;
use cueline_engine::seconds;
use cueline_timeline::testing::Headless;

use crate::*;

const CUTSCENES: [&str; 9] = [
    "Opening",
    "Cottage",
    "Braziers/East",
    "Braziers/West",
    "Braziers/North",
    "Bridge",
    "Gate",
    "Challenge",
    "Lighthouse",
];

fn finished(player: Autoplay) -> Headless {
    let mut game = autoplayed(&Setup::default(), player);
    play_until(&mut game, story::is_over);
    assert!(game.world().diagnostics().is_empty(), "{:#?}", game.world().diagnostics());
    assert_eq!(game.journal().warnings(), [""; 0]);
    game
}

/// The director of each start of a cutscene, leaving out the shots that play on the same entity.
fn starts(game: &Headless) -> Vec<String> {
    let journal = game.journal().of_kind("@sequence");
    let (mut open, mut starts) = (Vec::new(), Vec::new());
    for entry in journal.entries() {
        let director = entry.text("director").unwrap_or_default();
        match entry.text("phase") {
            _ if !CUTSCENES.contains(&director) => {}
            Some("start") => {
                starts.extend((!open.contains(&director)).then(|| director.to_owned()));
                open.push(director);
            }
            _ => _ = open.pop_if(|last| *last == director),
        }
    }
    starts
}

fn lines_begun(game: &Headless) -> Vec<String> {
    let lines = game.journal().of_kind("@line").filter(|entry| entry.text("phase") != Some("end"));
    lines.entries().iter().filter_map(|entry| Some(entry.text("item")?.to_owned())).collect()
}

#[track_caller]
fn assert_story_is_told(game: &Headless, vow: &str) {
    // The lighthouse goes on to an ending.
    assert_eq!(starts(game), [&CUTSCENES[..], &["Lighthouse"]].concat());
    let caught = "game wisp caught";
    assert_eq!(game_events(game), [caught, caught, caught, "game chase won"]);
    assert_eq!(variable(game.world(), "vow"), vow);
    assert_eq!(game.status("Lighthouse").unwrap().timeline.name(), format!("Ending: {vow}"));
    for fact in ["metKeeper", "bridgeDown", "gateOpen", "lanternLit", "theEnd"] {
        assert_eq!(variable(game.world(), fact), true, "{fact}");
    }
}

#[test]
fn watched_it_takes_three_to_four_minutes_and_each_vow_has_its_own_lines() {
    for (option, vow, [answer, ending]) in
        [(0, "stay", ["ifStay", "endStay"]), (1, "sail", ["ifSail", "endSail"])]
    {
        let game = finished(Autoplay { option, skips: false });
        let view = game.world().view().unwrap();
        let to_lamp = position(&game, "Lighthouse/Lantern") - view.position;
        assert!(
            view.forward().angle_between(to_lamp).to_degrees() < view.fov / 3.0,
            "it ends on the light"
        );
        assert_story_is_told(&game, vow);
        let expected = [
            "greet1", "greet2", "reply", "task", "key", "ask", answer, "wake", "answer", "pass",
            ending,
        ];
        assert_eq!(lines_begun(&game), expected);
        let length = game.world().clock().now().as_seconds();
        assert!((180.0..=240.0).contains(&length), "it took {length} s");
    }
}

#[test]
fn skipped_it_tells_the_same_story_on_both_branches() {
    for (option, vow) in [(0, "stay"), (1, "sail")] {
        let game = finished(Autoplay { option, skips: true });
        assert_story_is_told(&game, vow);
        let ends = game.journal().caused_by("skip").of_kind("@sequence");
        for cutscene in CUTSCENES {
            let was_skipped = !ends.clone().of_director(cutscene).entries().is_empty();
            assert_eq!(was_skipped, cutscene != "Challenge", "{cutscene}");
        }
    }
}

#[test]
fn in_french_and_with_the_hero_swapped_every_few_seconds_it_tells_the_same_story() {
    let setup = Setup { language: Some("fr".into()), ..Setup::default() };
    let (mut game, mut voices) =
        (autoplayed(&setup, Autoplay { option: 1, skips: false }), BTreeSet::new());
    while !story::is_over(game.world()) {
        tap(&mut game, Key::H);
        let until = game.world().clock().now() + seconds(2.3);
        play_until(&mut game, |world| {
            let spoken = world.voices().filter(|it| &*it.playback.bus == "voice");
            voices.extend(spoken.map(|it| it.playback.sound.path().to_owned()));
            world.clock().now() > until
        });
    }
    assert_story_is_told(&game, "sail");
    let is_in_play = |it: &&str| game.world().is_active(game.world().find(it).unwrap());
    let hero = ["Player", "Sailor"].into_iter().find(is_in_play).unwrap();
    assert!(
        position(&game, hero).distance(position(&game, "Lighthouse/Mark")) < 0.1,
        "left at sea"
    );
    assert!(game.world().diagnostics().is_empty(), "{:#?}", game.world().diagnostics());
    assert_eq!(voices.len(), lines_begun(&game).len());
    assert!(voices.iter().all(|it| it.parent().unwrap().ends_with("fr")), "{voices:?}");
}

#[test]
fn either_hero_has_a_hand_on_the_lever_and_can_raise_the_bridge_again() {
    for hero in ["Player", "Sailor"] {
        let mut game = game_at("bridge");
        if hero == "Sailor" {
            tap(&mut game, Key::H);
        }
        for is_down in [true, false] {
            tap(&mut game, Key::E);
            game.run_for(seconds(3.0));
            let hand = game.world_mut().resolve(None, &format!("{hero}/leftHand")).unwrap();
            let gap =
                game.world().anchor(hand).position.distance(position(&game, "Bridge/Lever/Grip"));
            assert!(gap < 0.03, "{hero}: {gap}");
            game.run_for(seconds(3.0));
            assert_eq!(variable(game.world(), "bridgeDown"), is_down);
        }
    }
}

#[test]
fn a_late_chapter_has_the_ending_of_the_vow_that_is_given() {
    let setup = Setup { vow: Some("sail".into()), ..chapter("lantern") };
    let mut game = autoplayed(&setup, Autoplay { option: 1, skips: true });
    play_until(&mut game, story::is_over);
    assert_eq!(game.status("Lighthouse").unwrap().timeline.name(), "Ending: sail");
}

#[test]
fn each_chapter_starts_at_its_beat_and_leads_to_the_end() {
    for beat in &BEATS {
        let mut game = autoplayed(&chapter(beat.name), Autoplay { option: 0, skips: true });
        assert_eq!(story::present_beat(game.world()).map(|beat| beat.name), Some(beat.name));
        play_until(&mut game, story::is_over);
    }
}

#[test]
fn a_skip_leaves_the_gate_open_and_the_guardian_where_watching_does() {
    let [watched, skipped] = [false, true].map(|skips| {
        let mut game = game_at("guardian");
        let shut = position(&game, "Gate/Door");
        game.run_for(seconds(2.0));
        assert_eq!(variable(game.world(), "gateOpen"), false);
        if skips {
            tap(&mut game, Key::Enter);
        } else {
            game.run_to_end("Gate", seconds(60.0)).unwrap();
        }
        assert_eq!(variable(game.world(), "gateOpen"), true);
        assert!(position(&game, "Gate/Door").y > shut.y + 3.0);
        let guardian = position(&game, "Gate/Guardian");
        Autoplay::default().install(game.app_mut());
        let hero = game.world().find("Player").unwrap();
        play_until(&mut game, |world| world.world_transform(hero).translation.z < shut.z);
        guardian
    });
    assert!(watched.distance(skipped) < 0.001, "{watched} and {skipped}");
}

#[test]
fn the_chase_is_lost_when_the_gauge_runs_out_and_can_be_tried_again() {
    let mut game = game_at("lantern");
    let (challenge, wisp) = (game.world().find("Challenge").unwrap(), "Challenge/Wisps/1");
    let level = |game: &mut Headless| {
        let gauge = game.world_mut().saved_components(challenge, |_| true).unwrap();
        gauge["gauge"]["level"].as_f64().unwrap()
    };
    let length = game.status("Challenge").unwrap().timeline.duration();
    game.run_until(length.scaled(0.25));
    assert!((level(&mut game) - 0.75).abs() < 0.001);
    assert_shows(&game, "Flame");
    tap(&mut game, Key::Enter);
    assert!(game.world().is_active(game.world().find(wisp).unwrap()), "Enter does not end it");

    game.run_until(length + seconds(0.2));
    assert_eq!(game_events(&game), ["game chase lost"]);
    assert_eq!(level(&mut game), 0.0);
    assert!(!game.world().is_active(game.world().find(wisp).unwrap()));

    Autoplay { option: 0, skips: true }.install(game.app_mut());
    play_until(&mut game, story::is_over);
    assert_eq!(game_events(&game).last().unwrap(), "game chase won");
}

#[test]
fn the_keepers_voice_ducks_the_music() {
    let [ducked, plain] = [true, false].map(|has_rule| {
        let mut game = game_at("keeper");
        let world = game.world_mut();
        ["voice", "sfx"].into_iter().for_each(|bus| world.set_bus_volume(bus, 0.0));
        if !has_rule {
            world.set_ducking(Ducking::new(0.0, seconds(0.1), seconds(0.1)));
        }
        Recorder::attach(game.app_mut());
        tap(&mut game, Key::E);
        game.run_for(seconds(4.0));
        let mix = game.world().resource::<Recorder>().unwrap().samples();
        mix.iter().rev().take(24_000).map(|[left, _]| left.abs()).sum::<f32>()
    });
    assert!(ducked > 0.0 && ducked < 0.5 * plain, "{ducked} against {plain}");
}
