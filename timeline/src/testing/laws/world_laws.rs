//! The laws that are about the whole world: any step size, and save anywhere.

use cueline_engine::assets::parse_value;
use cueline_engine::snapshot::Snapshot;
use cueline_engine::time::FrameRate;
use cueline_engine::{Diagnostic, Time, seconds};
use serde_json::{Value, json};

use super::difference::observe;
use super::viewing::{Replay, Viewing};
use super::{Law, Trial};
use crate::tracks::camera;

/// At how many instants each step size is stopped to be looked at.
const CHECKPOINTS: usize = 8;
/// A scene too long for this many steps at 144 Hz is given steps that are longer in proportion.
const MAX_STEPS: f64 = 200_000.0;
/// For how many moments a restored game is followed. Without a bound the cost would be quadratic.
const FOLLOWED: usize = 300;

fn outcome(journal: &[Value], state: &Value) -> Value {
    json!({ "journal": journal, "state": state })
}

impl Trial<'_> {
    pub(super) fn try_step_sizes(&mut self, viewing: &Viewing) -> Result<(), Diagnostic> {
        let Some(last) = viewing.moments.last() else { return Ok(()) };
        let stretch = (last.instant.as_seconds() * 144.0 / MAX_STEPS).max(1.0);
        let jitter = [0.004, 0.051, 0.0167, 0.33, 0.0009, 0.127, 0.0231].map(seconds);
        let every = |fps| [FrameRate::from_fps(fps).unwrap_or(FrameRate::SIXTY).frame_start(1)];
        let sizes: [(&str, &[Time]); 4] = [
            ("at 24 Hz", &every(24.0)),
            ("at 144 Hz", &every(144.0)),
            ("with jitter", &jitter),
            ("in one step", &[Time::LIMIT]),
        ];
        for (name, steps) in sizes {
            if !self.wants(Law::AnyStepSize) {
                break;
            }
            let mut replay = Replay::new(self.make()?, viewing.script.clone());
            let checkpoints = if steps == [Time::LIMIT] { 1 } else { CHECKPOINTS };
            let apart = viewing.moments.len().div_ceil(checkpoints);
            let mut steps = steps.iter().cycle();
            for moment in viewing.moments.iter().rev().step_by(apart).rev() {
                // A step of no length still gives the commands that are due.
                replay.step_to(Time::ZERO);
                while replay.game.now() < moment.instant {
                    let step = steps.next().map_or(Time::LIMIT, |step| step.scaled(stretch));
                    replay.step_to(moment.instant.min(replay.game.now() + step));
                }
                let mut entries = replay.journal.iter().chain(&viewing.journal);
                if entries.any(|entry| entry["code"] == "turn-limit") {
                    let note = format!("not tried {name}, where a step has too many wraps");
                    self.note(Law::AnyStepSize, &note);
                    break;
                }
                let expected = outcome(&viewing.journal[..moment.entries], &moment.state);
                let mut found = outcome(&replay.journal, &observe(replay.game.world_mut())?);
                if moment.is_view_estimated || camera::is_estimated(replay.game.world()) {
                    found["state"]["camera"] = moment.state["camera"].clone();
                }
                let trial = format!("stepped {name} to {}", moment.instant);
                self.compare(Law::AnyStepSize, &expected, &found, &trial);
            }
        }
        Ok(())
    }

    pub(super) fn try_saving(&mut self, viewing: &Viewing) -> Result<(), Diagnostic> {
        let mut game = self.make()?;
        for (index, from) in viewing.moments.iter().enumerate() {
            if !self.wants(Law::SaveAnywhere) {
                break;
            }
            // In turn as a new process would load it, and as a rollback would.
            let (mut snapshot, mut how) = (from.snapshot.clone(), "rolled back");
            if index % 2 == 0 {
                (game, snapshot, how) =
                    (self.make()?, through_text(&snapshot)?, "loaded in a new game");
            }
            game.world_mut().restore(&snapshot)?;
            game.world_mut().journal_mut().drain().for_each(drop);
            let found = outcome(&[], &observe(game.world_mut())?);
            let trial = format!("saved at {} and {how}", from.instant);
            self.compare(Law::SaveAnywhere, &outcome(&[], &from.state), &found, &trial);

            let later = viewing.moments[index + 1..].iter().take(FOLLOWED);
            let Some(to) = later.clone().next_back() else { continue };
            let mut replay = Replay::new(game, viewing.script.clone().after(from.instant));
            later.for_each(|next| replay.step_to(next.instant));
            game = replay.game;
            let expected = outcome(&viewing.journal[from.entries..to.entries], &to.state);
            let found = outcome(&replay.journal, &observe(game.world_mut())?);
            let trial = format!("{trial}, then run to {}", to.instant);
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
