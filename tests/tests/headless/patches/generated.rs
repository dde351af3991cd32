//! Law 4 across a patch, tried on generated stories with random edits.

use cueline_engine::seconds;
use cueline_timeline::testing::{Headless, Trace};
use cueline_timeline::{DirectorState, Sequencing};
use proptest::collection::vec;
use proptest::prelude::*;
use serde_json::{Value, json};

use super::edits::{Files, edit, patched};
use crate::laws::config;
use crate::laws::scenes::scene;

/// Markers, lines and choices called after `name`, and these further `tracks`.
fn timeline(name: &'static str, duration: u32, tracks: Value) -> impl Strategy<Value = Value> {
    let times =
        move |most| vec((0..=duration * 2).prop_map(|halves| f64::from(halves) / 2.0), 0..most);
    (times(6), times(3), times(5), times(3), any::<bool>()).prop_map(move |(markers, coins, lines, holds, has_ids)| {
        let id = |kind, at| has_ids.then(|| format!("{name}-{kind}{at}"));
        let markers = markers.iter().zip(0..).map(|(t, at)| {
            json!({ "t": t, "id": id("marker", at), "action": format!("{name}{at}"), "lasting": true })
        });
        let coins = coins.iter().map(|t| json!({ "t": t, "action": format!("{name}Coin"), "lasting": true, "once": true }));
        let lines = lines.iter().zip(0..).map(|(t, at)| {
            json!({ "start": t, "end": t + 1.0, "id": id("line", at), "text": format!("Line {at} of {name}") })
        });
        let holds = holds.iter().zip(0..).map(|(t, at)| choice(*t, &format!("{name}{at}")));
        let mut all = tracks.as_array().cloned().unwrap_or_default();
        all.extend([
            json!({ "type": "signal", "markers": markers.chain(coins).collect::<Value>() }),
            json!({ "type": "dialogue", "lines": lines.collect::<Value>() }),
            json!({ "type": "flow", "items": holds.collect::<Value>() }),
        ]);
        json!({ "name": name, "duration": duration, "tracks": all })
    })
}

fn choice(t: f64, name: &str) -> Value {
    json!({ "t": t, "hold": name, "variable": name, "options": [{ "text": "a", "value": 0 }, { "text": "b", "value": 1 }] })
}

/// A cutscene that forks and joins, plays a nested timeline, and leads on to another.
fn story() -> impl Strategy<Value = Files> {
    let shape = json!([
        { "type": "flow", "items": [choice(3.25, "fork"), { "t": 3.25, "jump": "b", "if": { "variable": "fork", "equals": 1 } },
            { "t": 5.25, "jump": "join" }, { "t": 5.25, "label": "b" }, { "t": 7.25, "label": "join" }] },
        { "type": "control", "target": "Kid", "clips": [{ "start": 8, "subdirector": true, "timeline": "kid.timeline.json" }] }]);
    let timelines = (
        timeline("main", 11, shape),
        timeline("kid", 2, json!([])),
        timeline("next", 2, json!([])),
    );
    timelines.prop_map(|(mut main, kid, next)| {
        // There is room at the end for the nested timeline to grow.
        (main["next"], main["duration"]) = (json!("next.timeline.json"), json!(30));
        let stage = json!({ "name": "Stage", "director": { "timeline": "main.timeline.json" }, "children": [{ "name": "Kid" }] });
        let files = [("main.scene", json!({ "entities": [stage] })), ("main.timeline", main), ("kid.timeline", kid), ("next.timeline", next)];
        files.map(|(name, json)| (format!("{name}.json"), json)).into()
    })
}

fn game(files: &Files) -> Headless {
    let mut game = Headless::new();
    files.iter().for_each(|(path, json)| game.add_file(path, json.to_string()));
    game.spawn_scene("main.scene.json").map(|()| game).unwrap()
}

/// Answers what waits, plays on a little, and says whether there is more.
fn play_on(game: &mut Headless, answer: u8) -> bool {
    let status = game.status("Stage").unwrap();
    if status.hold.is_some() {
        game.director("Stage").unwrap().release(None, Some(answer.into()));
    }
    game.app_mut().step_simulation(seconds(if status.time > seconds(12.0) { 6.0 } else { 0.375 }));
    status.state != DirectorState::Finished
}

/// Each marker that was delivered and each choice that was answered, in order.
fn beats(games: &[&Headless]) -> Vec<String> {
    let beat = |line: String| {
        let at = ["marker ", "release "].into_iter().find_map(|kind| line.find(kind))?;
        Some(line[at..].split(" (").next()?.to_owned())
    };
    games.iter().flat_map(|game| game.journal().lines()).filter_map(beat).collect()
}

/// The choices of `one` that are in `other` too.
fn shared_choices<'a>(one: &'a [String], other: &[String]) -> Vec<&'a String> {
    one.iter().filter(|it| it.starts_with("release") && other.contains(it)).collect()
}

proptest! {
    #![proptest_config(config(48))]

    #[test]
    fn the_story_goes_on(old in story(), edits in vec(edit(11), 1..4), answer in 0..2u8) {
        let new = patched(&old, &edits);
        let [was_due, is_due] = [&old, &new].map(|files| {
            let mut game = game(files);
            while play_on(&mut game, answer) {}
            beats(&[&game])
        });
        let is_reordered = shared_choices(&was_due, &is_due) != shared_choices(&is_due, &was_due);
        let mut saved = game(&old);
        while play_on(&mut saved, answer) {
            let (status, mut resumed) = (saved.status("Stage").unwrap(), game(&new));
            resumed.world_mut().restore(&saved.world_mut().snapshot().unwrap()).unwrap();
            let save = format!("saved at {} of `{}`\n{}\n{}", status.time, status.timeline.name(), json!(old[1..]), json!(new[1..]));
            if status.hold.as_ref().is_some_and(|hold| is_due.contains(&format!("release {hold}"))) {
                prop_assert_eq!(resumed.status("Stage").unwrap().hold, status.hold, "{}", save);
            }
            while play_on(&mut resumed, answer) {}
            let met = beats(&[&saved, &resumed]);
            for beat in &is_due {
                let [was_due, is_due, met] = [&was_due, &is_due, &met].map(|all| all.iter().filter(|it| *it == beat).count());
                // A choice that is moved to before the one that waits cannot be asked.
                let least = if is_reordered && beat.starts_with("release") { 0 } else { was_due.min(is_due) };
                prop_assert!((least..=was_due.max(is_due)).contains(&met), "{} times `{}`, {}", met, beat, save);
            }
        }
    }

    #[test]
    fn any_save_loads_plays_on_and_saves_again(old in scene(), edits in vec(edit(3), 1..5)) {
        let mut new = old.clone();
        new.files = patched(&old.files, &edits);
        let (mut saved, mut trace) = (old.game().unwrap(), Trace::new(old.script()));
        for _ in 0..10 {
            trace.step(saved.app_mut(), seconds(0.75), |_| {});
            let (snapshot, mut resumed) = (saved.world_mut().snapshot().unwrap(), new.game().unwrap());
            resumed.world_mut().restore(&snapshot).unwrap();
            let again = resumed.world_mut().snapshot().unwrap();
            resumed.world_mut().restore(&again).unwrap();
            Trace::new(old.script().after(snapshot.instant())).step(resumed.app_mut(), seconds(6.0), |_| {});

            let world = resumed.world_mut();
            for entity in Vec::from_iter(world.entities()) {
                _ = world.director(entity).map(|mut it| _ = it.stop());
            }
            resumed.run_for(seconds(0.125));
            prop_assert!(!resumed.world().screen().is_input_locked);
        }
    }
}
