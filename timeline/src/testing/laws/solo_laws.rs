//! The laws that are about one director: scrub is play, skip is watching, nothing is left behind.
//!
//! A timeline is watched once to learn how it ends. It is then watched again, and each stop is tried
//! in a second game as it comes, so that few states are kept.

use std::collections::VecDeque;

use cueline_engine::snapshot::Snapshot;
use cueline_engine::{Diagnostic, Entity, Time};
use serde_json::{Map, Value, json};

use super::difference::without;
use super::solo::{Solo, Stop, Watch, is_end};
use super::viewing::{MAX_MOMENTS, Viewing};
use super::{Law, Trial};
use crate::sequencer::reads_variables;
use crate::tracks::camera;
use crate::{Director, DirectorState, Sequencing};

/// What a director holds of the whole world, beside properties and instances.
const HOLDINGS: [&str; 6] = ["voices", "options", "camera", "screen", "subtitles", "inputLocked"];

/// A share of the trials of one director.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Part {
    Skipping,
    /// Scrubbing and stopping, with its actions off, under the variables from before it.
    Before,
    /// The same under the variables that it leaves, if those could make a difference.
    After,
}

/// A stop that play came to forward, and whether the variables have changed on the way there.
type Landing = (Stop, bool);

impl Trial<'_> {
    /// Each is tried from just before it starts; one that never does, from the end of the viewing.
    pub(super) fn try_directors(
        &mut self,
        viewing: &Viewing,
        directors: &[Entity],
        parts: &[Part],
    ) -> Result<(), Diagnostic> {
        let (game, bases) = viewing.bases(self, directors)?;
        let solos = &mut [Solo::new(game), Solo::new(self.make()?)];
        for (director, base) in bases {
            solos.iter_mut().for_each(|solo| solo.director = director);
            self.try_director(solos, base, parts)?;
        }
        Ok(())
    }

    fn try_director(
        &mut self,
        solos: &mut [Solo; 2],
        base: Snapshot,
        parts: &[Part],
    ) -> Result<(), Diagnostic> {
        let (mut base, mut seen) = (Some(base), Vec::new());
        // Round again for each timeline that `next` leads to.
        while let Some(from) = base.take() {
            solos[0].restore(&from)?;
            let status = solos[0].status().filter(|it| it.state != DirectorState::Finished);
            let Some(status) = status.filter(|it| !seen.contains(&it.timeline.handle)) else {
                break;
            };
            seen.push(status.timeline.handle.clone());
            let (mut first, mut last, director) = (None, Value::Null, solos[0].director);
            let is_conditional = reads_variables(solos[0].world(), director);
            let watch = solos[0].watch(self, &mut |_, solo, _| {
                last = solo.variables();
                first.get_or_insert_with(|| last.clone());
                Ok(())
            })?;
            for part in parts {
                match (part, &first) {
                    (Part::Skipping, _) => self.try_skipping(solos, &from, &watch)?,
                    (Part::Before, Some(first)) => self.try_without_actions(solos, &from, first)?,
                    (Part::After, Some(first)) if *first != last && is_conditional => {
                        self.try_without_actions(solos, &from, &last)?
                    }
                    _ => {}
                }
            }
            base = watch.end.ok().map(|end| end.snapshot);
        }
        Ok(())
    }

    fn try_skipping(
        &mut self,
        [solo, other]: &mut [Solo; 2],
        base: &Snapshot,
        watch: &Watch,
    ) -> Result<(), Diagnostic> {
        let end = match &watch.end {
            Ok(end) => end,
            Err(why) => {
                self.note(Law::SkipIsWatching, &format!("not tried on `{}`: {why}", solo.path));
                return Ok(());
            }
        };
        let outcome = |lasting: &[Value], state| json!({ "lastingMarkers": lasting, "state": without(state, &["voices"]) });
        solo.restore(base)?;
        let tried = solo.watch(self, &mut |trial, solo, _| {
            let timeline = solo.status().map(|it| it.timeline).filter(|it| it.skippable);
            let Some(timeline) = timeline.filter(|_| trial.wants(Law::SkipIsWatching)) else {
                return Ok(());
            };
            other.restore(&solo.world().snapshot()?)?;
            for _ in 0..MAX_MOMENTS {
                other.command(|director| _ = director.play().skip());
                let has_ended = other.take_entries(timeline.name()).iter().any(is_end);
                if has_ended || !other.release_if_held(trial) {
                    break;
                }
            }
            let [expected, found] = end.state.beside(&other.observe()?);
            let due = watch.lasting.get(solo.lasting().len()..).unwrap_or_default();
            let (expected, found) = (outcome(due, expected), outcome(other.lasting(), found));
            let done = format!("`{}` skipped from {}", other.path, solo.time());
            trial.compare(Law::SkipIsWatching, &expected, &found, &done);
            Ok(())
        });
        tried.map(drop)
    }

    fn try_without_actions(
        &mut self,
        solos: &mut [Solo; 2],
        base: &Snapshot,
        variables: &Value,
    ) -> Result<(), Diagnostic> {
        solos.iter_mut().for_each(|it| it.world().suspend_actions(true));
        let [solo, other] = solos;
        let rewind = |solo: &mut Solo| {
            solo.restore(base)?;
            set_variables(solo, variables);
            let is_fresh = solo.status().is_some_and(|status| !status.has_started);
            solo.command(|director| _ = director.set_speed(1.0));
            Ok::<_, Diagnostic>(is_fresh)
        };
        let (is_fresh, mut first, mut last, mut count) = (rewind(solo)?, None, None, 0);
        let mut watch = solo.watch(self, &mut |_, solo, _| {
            count += 1;
            first.take().map_or_else(|| solo.stop(), Ok).map(|it| first = Some(it))
        })?;
        // Playing it again costs less than a snapshot at each stop that might be the last.
        rewind(solo)?;
        solo.watch(self, &mut |_, solo, _| {
            count -= 1;
            last = (count == 0).then(|| solo.stop()).transpose()?;
            Ok(())
        })?;
        if let Some((first, last)) = first.zip(last) {
            // One that had already started is stopped, since it holds things from before.
            other.restore(&first.snapshot)?;
            other.command(|director| _ = director.stop());
            // An instance that outlives the timeline has no earlier value to compare with.
            watch.restored.retain(|it| is_fresh && other.world().ecs().contains(it.0));
            let held = |solo: &mut Solo| holdings(solo, &first, &watch);
            let given_back = held(other)?;

            rewind(solo)?;
            let (mut recent, mut before, mut has_changed) = (VecDeque::new(), None, false);
            solo.watch(self, &mut |trial, solo, is_past_hold| {
                let Some((earlier, were)) = before.replace((solo.time(), solo.variables())) else {
                    return Ok(());
                };
                has_changed |= were != solo.variables();
                let here = (solo.stop()?, has_changed);
                trial.try_stopping(other, &here.0, &given_back, &held)?;
                if let Some(Some(to)) = (recent.len() == 2).then(|| recent.pop_front()).flatten() {
                    trial.try_scrubbing(other, (here.0.time, &here.0.snapshot), &to)?;
                }
                // The law is about playing forward, which every other lap of a ping-pong does not.
                let landing = Some(here).filter(|it| it.0.time > earlier && !is_past_hold);
                if let Some(to) = &landing {
                    trial.try_scrubbing(other, (first.time, &first.snapshot), to)?;
                    trial.try_scrubbing(other, (last.time, &last.snapshot), to)?;
                }
                recent.push_back(landing);
                Ok(())
            })?;
            if let Ok(end) = &watch.end {
                self.try_ending(other, end, given_back, &held)?;
            }
        }
        solos.iter_mut().for_each(|it| it.world().suspend_actions(false));
        Ok(())
    }

    fn try_scrubbing(
        &mut self,
        solo: &mut Solo,
        (start, from): (Time, &Snapshot),
        (to, has_changed): &Landing,
    ) -> Result<(), Diagnostic> {
        if !self.wants(Law::ScrubIsPlay) {
            return Ok(());
        }
        solo.restore(from)?;
        if solo.status().is_none_or(|it| to.time >= it.timeline.duration()) {
            return Ok(());
        }
        set_variables(solo, &to.state.outline["variables"]);
        solo.command(|director| _ = director.scrub(to.time));
        // A jump ahead is judged by today's variables, which an answer may have changed.
        if *has_changed && solo.left_out() != to.left_out {
            return Ok(());
        }
        // A scrub holds nothing and asks nothing, and a free voice keeps its own time.
        let [expected, found] = to.state.beside(&solo.observe()?).map(|state| {
            let mut state = without(state, &["voices", "options"]);
            state["entities"][&solo.path]["director"]["state"] = Value::Null;
            state
        });
        let trial = format!("`{}` scrubbed from {start} to {}", solo.path, to.time);
        self.compare(Law::ScrubIsPlay, &expected, &found, &trial);
        Ok(())
    }

    fn try_stopping(
        &mut self,
        solo: &mut Solo,
        from: &Stop,
        expected: &Value,
        held: Holdings<'_>,
    ) -> Result<(), Diagnostic> {
        for way in ["stopped", "despawned"] {
            if !self.wants(Law::NothingLeftBehind) {
                break;
            }
            solo.restore(&from.snapshot)?;
            let director = solo.director;
            match way {
                "stopped" => solo.command(|director| _ = director.stop()),
                _ => _ = solo.world().ecs_mut().remove_one::<Director>(director),
            }
            solo.world().settle_directors();
            let (found, trial) = (held(solo)?, format!("`{}` {way} at {}", solo.path, from.time));
            self.compare(Law::NothingLeftBehind, expected, &found, &trial);
        }
        Ok(())
    }

    fn try_ending(
        &mut self,
        solo: &mut Solo,
        end: &Stop,
        expected: Value,
        held: Holdings<'_>,
    ) -> Result<(), Diagnostic> {
        solo.restore(&end.snapshot)?;
        if solo.status().is_none_or(|status| status.state == DirectorState::Finished) {
            // Sounds may outlast the end, and an instance with no duration is meant to stay.
            let [expected, found] =
                [expected, held(solo)?].map(|held| without(held, &["voices", "spawned"]));
            let trial = format!("`{}` played to its end", solo.path);
            self.compare(Law::NothingLeftBehind, &expected, &found, &trial);
        }
        Ok(())
    }
}

type Holdings<'a> = &'a dyn Fn(&mut Solo) -> Result<Value, Diagnostic>;

/// All that a director, which stood at `first` and then did as in `watch`, has to give back.
fn holdings(solo: &mut Solo, first: &Stop, watch: &Watch) -> Result<Value, Diagnostic> {
    // The camera is given back once its blend out is over.
    camera::come_to_rest(solo.world(), None);
    let (state, world) = (solo.observe()?, solo.world());
    let new = state.entities.keys().filter(|path| !first.state.entities.contains_key(*path));
    let mut held = json!({ "spawned": Vec::from_iter(new), "keysOfEndedItems": state.ended_keys });
    HOLDINGS.iter().for_each(|&key| held[key] = state.outline[key].clone());
    for (entity, property) in &watch.restored {
        let name = format!("{} of {}", property.field_name(), world.path(*entity));
        let value = property.get(world, *entity);
        held[name] = value.and_then(|value| serde_json::to_value(value).ok()).into();
    }
    Ok(held)
}

fn set_variables(solo: &mut Solo, wanted: &Value) {
    let world = solo.world();
    let names = world.variables().iter().map(|(name, _)| name.to_owned());
    let names: Vec<_> =
        names.chain(wanted.as_object().into_iter().flat_map(Map::keys).cloned()).collect();
    names.iter().for_each(|name| world.set_variable(name, wanted[name].clone()));
    world.settle_directors();
}
