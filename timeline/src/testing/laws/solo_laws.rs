//! The laws that are about one director: scrub is play, skip is watching, nothing is left behind.

use std::collections::BTreeMap;

use cueline_engine::snapshot::Snapshot;
use cueline_engine::{Diagnostic, Entity};
use serde_json::{Map, Value, json};

use super::difference::without;
use super::solo::{Solo, Stop, Watch, is_end};
use super::viewing::{MAX_MOMENTS, Viewing};
use super::{Law, Trial};
use crate::tracks::camera;
use crate::{Director, DirectorState, Sequencing};

/// What a director holds of the whole world, beside properties and instances.
const HOLDINGS: [&str; 6] = ["voices", "options", "camera", "screen", "subtitles", "inputLocked"];

impl Trial<'_> {
    /// Each is tried from just before it starts; one that never does, from the end of the viewing.
    pub(super) fn try_each_director(&mut self, viewing: &Viewing) -> Result<(), Diagnostic> {
        let mut bases = BTreeMap::<Entity, (&Snapshot, bool)>::new();
        for moment in &viewing.moments {
            for &(director, has_started) in &moment.directors {
                let (base, is_settled) = bases.entry(director).or_insert((&moment.snapshot, false));
                *is_settled |= has_started;
                *base = if *is_settled { base } else { &moment.snapshot };
            }
        }
        for (director, (base, _)) in bases {
            let (mut solo, mut base, mut seen) =
                (Solo::new(self.make()?, director), Some(base.clone()), Vec::new());
            // Round again for each timeline that `next` leads to.
            while let Some(from) = base.take() {
                solo.restore(&from)?;
                let Some(status) = solo.status().filter(|it| it.state != DirectorState::Finished)
                else {
                    break;
                };
                if seen.contains(&status.timeline.handle) {
                    break;
                }
                seen.push(status.timeline.handle.clone());
                let watch = solo.watch(self)?;
                self.try_skipping(&mut solo, &watch)?;
                base = watch.end.as_ref().ok().map(|end| end.snapshot.clone());
                self.try_without_actions(&mut solo, &from, &watch)?;
            }
        }
        Ok(())
    }

    fn try_skipping(&mut self, solo: &mut Solo, watch: &Watch) -> Result<(), Diagnostic> {
        let end = match &watch.end {
            Ok(end) => end,
            Err(why) => {
                self.note(Law::SkipIsWatching, &format!("not tried on `{}`: {why}", solo.path));
                return Ok(());
            }
        };
        let outcome = |lasting: &[Value], state: Value| json!({ "lastingMarkers": lasting, "state": without(state, &["voices"]) });
        for from in &watch.stops {
            solo.restore(&from.snapshot)?;
            let timeline = solo.status().map(|it| it.timeline).filter(|it| it.skippable);
            let Some(timeline) = timeline.filter(|_| self.wants(Law::SkipIsWatching)) else {
                break;
            };
            for _ in 0..MAX_MOMENTS {
                solo.command(|director| _ = director.play().skip());
                let has_ended = solo.take_entries(timeline.name()).iter().any(is_end);
                if has_ended || !solo.release_if_held(self) {
                    break;
                }
            }
            let expected = outcome(&watch.lasting[from.lasting..], end.state.clone());
            let found = outcome(&solo.lasting(), solo.observe()?);
            let trial = format!("`{}` skipped from {}", solo.path, from.time);
            self.compare(Law::SkipIsWatching, &expected, &found, &trial);
        }
        Ok(())
    }

    /// Plays it with its actions off: under the variables from before it, and those that it leaves.
    fn try_without_actions(
        &mut self,
        solo: &mut Solo,
        base: &Snapshot,
        with_actions: &Watch,
    ) -> Result<(), Diagnostic> {
        let mut sets: Vec<_> =
            with_actions.stops.first().into_iter().chain(with_actions.stops.last()).collect();
        sets.dedup_by_key(|stop| &stop.state["variables"]);
        solo.world().suspend_actions(true);
        for variables in sets {
            if !self.wants(Law::ScrubIsPlay) && !self.wants(Law::NothingLeftBehind) {
                break;
            }
            solo.restore(base)?;
            set_variables(solo, variables);
            let is_fresh = solo.status().is_some_and(|status| !status.has_started);
            solo.command(|director| _ = director.set_speed(1.0));
            let watch = solo.watch(self)?;
            self.try_scrubbing(solo, &watch)?;
            self.try_stopping(solo, &watch, is_fresh)?;
        }
        solo.world().suspend_actions(false);
        Ok(())
    }

    fn try_scrubbing(&mut self, solo: &mut Solo, watch: &Watch) -> Result<(), Diagnostic> {
        let stops = &watch.stops;
        // A scrub holds nothing and asks nothing, and a free voice keeps its own time.
        let shown = |state: Value, path: &str| {
            let mut state = without(state, &["voices", "options"]);
            state["entities"][path]["director"]["state"] = Value::Null;
            state
        };
        for (index, to) in stops.iter().enumerate().skip(1) {
            // The law is about playing forward, which every other lap of a ping-pong does not.
            if to.time <= stops[index - 1].time || to.is_past_hold {
                continue;
            }
            for from in [0, stops.len() - 1, (index + 2) % stops.len()].map(|from| &stops[from]) {
                solo.restore(&from.snapshot)?;
                if !self.wants(Law::ScrubIsPlay)
                    || solo.status().is_none_or(|it| to.time >= it.timeline.duration())
                {
                    break;
                }
                set_variables(solo, to);
                solo.command(|director| _ = director.scrub(to.time));
                // A jump ahead is judged by today's variables, which an answer may have changed.
                let is_changed = |stop: &Stop| stop.state["variables"] != to.state["variables"];
                if stops[..index].iter().any(is_changed) && solo.left_out() != to.left_out {
                    continue;
                }
                let (found, expected) =
                    (shown(solo.observe()?, &solo.path), shown(to.state.clone(), &solo.path));
                let trial = format!("`{}` scrubbed from {} to {}", solo.path, from.time, to.time);
                self.compare(Law::ScrubIsPlay, &expected, &found, &trial);
            }
        }
        Ok(())
    }

    fn try_stopping(
        &mut self,
        solo: &mut Solo,
        watch: &Watch,
        is_fresh: bool,
    ) -> Result<(), Diagnostic> {
        let stops = watch.stops.split_first().filter(|_| self.wants(Law::NothingLeftBehind));
        let Some((first, stops)) = stops else { return Ok(()) };
        let mut restored = Vec::new();
        for (entity, property, _) in &watch.written {
            let is_kept = |(other, its, restores): &(Entity, _, bool)| {
                (other, its) == (entity, property) && !restores
            };
            if !restored.contains(&(*entity, property)) && !watch.written.iter().any(is_kept) {
                restored.push((*entity, property));
            }
        }
        let held = |solo: &mut Solo| -> Result<Value, Diagnostic> {
            // The camera is given back once its blend out is over.
            camera::come_to_rest(solo.world(), None);
            let (state, world) = (solo.observe()?, solo.world());
            let paths = state["entities"].as_object().into_iter().flat_map(Map::keys);
            let is_new = |path: &&String| first.state["entities"].get(path).is_none();
            let new: Vec<_> = paths.filter(is_new).collect();
            let mut held = json!({ "spawned": new });
            HOLDINGS.iter().for_each(|&key| held[key] = state[key].clone());
            for &(entity, property) in &restored {
                let name = format!("{} of {}", property.field_name(), world.path(entity));
                let value = property.get(world, entity).filter(|_| is_fresh);
                held[name] = value.and_then(|value| serde_json::to_value(value).ok()).into();
            }
            Ok(held)
        };
        // One that had already started is stopped, since it holds things from before.
        solo.restore(&first.snapshot)?;
        solo.command(|director| _ = director.stop());
        let expected = held(solo)?;
        for (from, way) in stops.iter().flat_map(|from| [(from, "stopped"), (from, "despawned")]) {
            solo.restore(&from.snapshot)?;
            let director = solo.director;
            match way {
                "stopped" => solo.command(|director| _ = director.stop()),
                _ => _ = solo.world().ecs_mut().remove_one::<Director>(director),
            }
            solo.world().settle_directors();
            let found = held(solo)?;
            let trial = format!("`{}` {way} at {}", solo.path, from.time);
            self.compare(Law::NothingLeftBehind, &expected, &found, &trial);
        }
        if let Ok(end) = &watch.end {
            solo.restore(&end.snapshot)?;
            if solo.status().is_none_or(|status| status.state == DirectorState::Finished) {
                // Sounds may outlast the end, and an instance with no duration is meant to stay.
                let [expected, found] =
                    [expected, held(solo)?].map(|held| without(held, &["voices", "spawned"]));
                let trial = format!("`{}` played to its end", solo.path);
                self.compare(Law::NothingLeftBehind, &expected, &found, &trial);
            }
        }
        Ok(())
    }
}

fn set_variables(solo: &mut Solo, as_at: &Stop) {
    let (world, wanted) = (solo.world(), &as_at.state["variables"]);
    let names = world.variables().iter().map(|(name, _)| name.to_owned());
    let names: Vec<_> =
        names.chain(wanted.as_object().into_iter().flat_map(Map::keys).cloned()).collect();
    names.iter().for_each(|name| world.set_variable(name, wanted[name].clone()));
    world.settle_directors();
}
