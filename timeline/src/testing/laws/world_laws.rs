//! The laws that are about the whole world: any step size, and save anywhere.

use cueline_engine::assets::parse_value;
use cueline_engine::snapshot::Snapshot;
use cueline_engine::{Diagnostic, Time, seconds};
use serde_json::{Value, json};

use super::observation::Observation;
use super::viewing::{Replay, Viewing};
use super::{Law, Trial};
use crate::Sequencing;
use crate::tracks::camera;

/// Each way of stepping, with the seconds that its steps take in turn.
pub(super) const STEP_SIZES: [(&str, &[f64]); 4] = [
    ("at 24 Hz", &[1.0 / 24.0]),
    ("at 144 Hz", &[1.0 / 144.0]),
    ("with jitter", &[0.004, 0.051, 0.0167, 0.33, 0.0009, 0.127, 0.0231]),
    ("in one step", &[]),
];
/// A scene too long for this many steps at 144 Hz is given steps that are longer in proportion.
const MAX_STEPS: f64 = 200_000.0;
/// For about how many moments a restored game is followed. Without a bound the cost would be quadratic.
const FOLLOWED: usize = 300;
/// How many saves are loaded in a game of their own, which has to load every file.
const NEW_GAMES: usize = 32;

fn outcomes(journals: [&[Value]; 2], expected: &Observation, found: &Observation) -> [Value; 2] {
    let [expected, found] = expected.beside(found);
    let journals = if journals[0] == journals[1] { [&[][..]; 2] } else { journals };
    [
        json!({ "journal": journals[0], "state": expected }),
        json!({ "journal": journals[1], "state": found }),
    ]
}

impl Trial<'_> {
    pub(super) fn try_step_size(
        &mut self,
        viewing: &Viewing,
        (name, steps): (&str, &[f64]),
    ) -> Result<(), Diagnostic> {
        let Some(last) = viewing.moments.last() else { return Ok(()) };
        let stretch = (last.as_seconds() * 144.0 / MAX_STEPS).max(1.0);
        let mut replay = Replay::new(self.make()?, viewing.script.clone());
        replay.game.world_mut().settle_directors();
        let passed = if steps.is_empty() { viewing.checkpoints.len() - 1 } else { 0 };
        let mut steps = steps.iter().cycle();
        for checkpoint in &viewing.checkpoints[passed..] {
            let instant = viewing.moments[checkpoint.moment];
            // A step of no length still gives the commands that are due.
            replay.step_to(Time::ZERO);
            while replay.game.now() < instant {
                let step = steps.next().map_or(Time::LIMIT, |step| seconds(step * stretch));
                replay.step_to(instant.min(replay.game.now() + step));
            }
            if replay.journal.iter().chain(&viewing.journal).any(|it| it["code"] == "turn-limit") {
                let note = format!("not tried {name}, where a step has too many wraps");
                self.note(Law::AnyStepSize, &note);
                break;
            }
            let journals = [&viewing.journal[..checkpoint.entries], &replay.journal];
            let state = Observation::of(replay.game.world_mut())?;
            let [expected, mut found] = outcomes(journals, &checkpoint.state, &state);
            if checkpoint.is_view_estimated || camera::is_estimated(replay.game.world()) {
                found["state"]["camera"] = expected["state"]["camera"].clone();
                self.note(
                    Law::AnyStepSize,
                    "the view is not compared while it depends on what the game accelerates",
                );
            }
            self.compare(
                Law::AnyStepSize,
                &expected,
                &found,
                &format!("stepped {name} to {instant}"),
            );
        }
        Ok(())
    }

    pub(super) fn try_saving(&mut self, viewing: &Viewing) -> Result<(), Diagnostic> {
        let (mut watched, mut game) =
            (Replay::new(self.make()?, viewing.script.clone()), self.make()?);
        let apart = viewing.moments.len().div_ceil(NEW_GAMES).max(2);
        for (moment, &instant) in viewing.moments.iter().enumerate() {
            if !self.wants(Law::SaveAnywhere) {
                break;
            }
            watched.step_to(instant);
            let (mut snapshot, mut how) = (watched.game.world_mut().snapshot()?, "rolled back");
            if moment % 2 == 0 {
                snapshot = through_text(&snapshot)?;
            }
            if moment % apart == 0 {
                (game, how) = (self.make()?, "loaded in a new game");
            }
            game.world_mut().restore(&snapshot)?;
            game.world_mut().journal_mut().drain().for_each(drop);
            let saved = Observation::of(watched.game.world_mut())?;
            let [expected, found] = outcomes([&[]; 2], &saved, &Observation::of(game.world_mut())?);
            let trial = format!("saved at {instant} and {how}");
            self.compare(Law::SaveAnywhere, &expected, &found, &trial);

            let mut later = viewing.checkpoints.iter().filter(|it| it.moment > moment);
            let near = later.clone().rfind(|it| it.moment <= moment + FOLLOWED);
            let Some(to) = near.or_else(|| later.next()) else { continue };
            let mut replay = Replay::new(game, viewing.script.clone().after(instant));
            viewing.moments[moment + 1..=to.moment].iter().for_each(|&next| replay.step_to(next));
            game = replay.game;
            let since = viewing.journal.get(watched.journal.len()..to.entries).unwrap_or_default();
            let journals = [since, &replay.journal];
            let [expected, found] =
                outcomes(journals, &to.state, &Observation::of(game.world_mut())?);
            let trial = format!("{trial}, then run to {}", viewing.moments[to.moment]);
            self.compare(Law::SaveAnywhere, &expected, &found, &trial);
        }
        Ok(())
    }
}

pub(super) fn through_text(snapshot: &Snapshot) -> Result<Snapshot, Diagnostic> {
    let text = serde_json::to_string(snapshot).map_err(|why| why.to_string());
    let value = text.and_then(|text| parse_value(&text).map_err(|why| why.message));
    let read = value.and_then(|it| serde_json::from_value(it).map_err(|why| why.to_string()));
    read.map_err(|why| Diagnostic::error(format!("a snapshot did not read back: {why}")))
}
