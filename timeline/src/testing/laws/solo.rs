//! One director, played by hand while the rest of the world stands still.

use std::ops::Range;
use std::sync::{Arc, Mutex, PoisonError};

use cueline_engine::journal::Entry;
use cueline_engine::properties::Property;
use cueline_engine::snapshot::Snapshot;
use cueline_engine::{Diagnostic, Entity, Time, World};
use serde_json::Value;

use super::Trial;
use super::difference::observe;
use super::viewing::MAX_MOMENTS;
use crate::sequencer::{held_directors, left_out, present, sample, written_by};
use crate::testing::Headless;
use crate::{DirectorClock, DirectorHandle, Sequencing, Status};

pub(super) struct Solo {
    game: Headless,
    pub director: Entity,
    pub path: String,
    /// The lasting markers delivered since the last [`restore`](Self::restore).
    lasting: Arc<Mutex<Vec<Value>>>,
}

/// An edge of one director, or a time half way between two.
pub(super) struct Stop {
    pub time: Time,
    /// Whether it is on the far side of a hold, where no scrub lands: after a jump, or because a
    /// director that it carries has just been released.
    pub is_past_hold: bool,
    /// What its jumps have passed over.
    pub left_out: Vec<Range<Time>>,
    pub snapshot: Snapshot,
    pub state: Value,
    /// How many lasting markers had been delivered.
    pub lasting: usize,
}

/// A director's timeline, played to its end or as far as is worth it.
#[derive(Default)]
pub(super) struct Watch {
    /// Those before the end.
    pub stops: Vec<Stop>,
    /// How it stood at its end, or why it did not get there.
    pub end: Option<Result<Stop, &'static str>>,
    pub lasting: Vec<Value>,
    /// Each property that it wrote, and whether that writer was to give it back.
    pub written: Vec<(Entity, Property, bool)>,
}

impl Solo {
    pub fn new(mut game: Headless, director: Entity) -> Self {
        let lasting = Arc::<Mutex<Vec<Value>>>::default();
        let log = lasting.clone();
        game.world_mut().on_marker(move |_, notice| {
            if notice.is_lasting() {
                let (director, time) = (notice.entry().text("director"), notice.entry().playhead());
                let marker = format!(
                    "`{}` of `{}` at {}",
                    notice.action(),
                    director.unwrap_or(""),
                    time.unwrap_or_default()
                );
                log.lock().unwrap_or_else(PoisonError::into_inner).push(marker.into());
            }
        });
        Self { game, director, path: String::new(), lasting }
    }

    pub fn world(&mut self) -> &mut World {
        self.game.world_mut()
    }

    pub fn restore(&mut self, snapshot: &Snapshot) -> Result<(), Diagnostic> {
        self.world().restore(snapshot)?;
        self.path = self.game.world().path(self.director);
        self.world().journal_mut().drain().for_each(drop);
        self.lasting.lock().unwrap_or_else(PoisonError::into_inner).clear();
        Ok(())
    }

    pub fn command(&mut self, give: impl FnOnce(&mut DirectorHandle<'_>)) {
        let director = self.director;
        if let Some(mut director) = self.world().director(director) {
            give(&mut director);
        }
    }

    pub fn status(&self) -> Option<Status> {
        self.game.world().director_status(self.director)
    }

    pub fn lasting(&self) -> Vec<Value> {
        self.lasting.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }

    /// The state, with animators and skeletons brought up to date as the end of a step would.
    pub fn observe(&mut self) -> Result<Value, Diagnostic> {
        let world = self.world();
        world.show_own_clips();
        sample(world);
        world.pose_skeletons();
        present(world);
        observe(world)
    }

    /// Takes the director's own entries out of the journal, for the timeline of that name.
    pub fn take_entries(&mut self, timeline: &str) -> Vec<Entry> {
        let path = self.path.clone();
        let is_own = |entry: &Entry| {
            (entry.text("director"), entry.text("timeline")) == (Some(&path), Some(timeline))
        };
        self.world().journal_mut().drain().filter(is_own).collect()
    }

    pub fn release(&mut self, trial: &mut Trial<'_>, status: &Status) {
        let answer = trial.answer(status);
        self.command(|director| _ = director.release(None, answer));
    }

    pub fn left_out(&self) -> Vec<Range<Time>> {
        left_out(self.game.world(), self.director)
    }

    /// Lets go of the holds that a skip would pass in the directors that it carries.
    fn release_carried(&mut self) -> bool {
        let world = self.world();
        let mut held = held_directors(world);
        held.retain(|&it| world.director_status(it).is_some_and(|it| it.is_held_in_passing));
        held.iter().for_each(|&it| _ = world.director(it).map(|mut it| _ = it.release(None, None)));
        !held.is_empty()
    }

    fn stop(&mut self) -> Result<Stop, Diagnostic> {
        let (time, state) =
            (self.status().map_or(Time::ZERO, |status| status.time), self.observe()?);
        Ok(Stop {
            time,
            is_past_hold: false,
            left_out: self.left_out(),
            snapshot: self.world().snapshot()?,
            state,
            lasting: self.lasting().len(),
        })
    }

    /// Takes the director off its clock and lets it play, from where it stands.
    pub fn watch(&mut self, trial: &mut Trial<'_>) -> Result<Watch, Diagnostic> {
        self.command(|director| _ = director.set_clock(DirectorClock::Manual).play());
        let (mut watch, timeline) = (Watch::default(), self.status().map(|status| status.timeline));
        let Some(timeline) = timeline else { return Ok(watch) };
        let mut is_halfway = true;
        watch.stops.push(self.stop()?);
        while watch.end.is_none() {
            let Some(status) = self.status() else { break };
            if status.hold.is_some() {
                self.release(trial, &status);
            }
            self.command(|director| _ = director.play());
            let Some(dt) = self.status().and_then(|status| status.until_next_event) else {
                watch.end = Some(Err("it cannot move"));
                break;
            };
            let is_edge = is_halfway || dt == Time::FLICK;
            self.command(|director| {
                _ = director.advance(if is_edge { dt } else { dt.scaled(0.5) })
            });
            is_halfway = !is_edge;
            watch.written.extend(written_by(self.game.world(), self.director));
            let entries = self.take_entries(timeline.name());
            let jumps_back = |entry: &Entry| {
                let label = timeline.label(entry.text("name").unwrap_or_default()).ok();
                entry.text("phase") == Some("jump") && label < entry.playhead()
            };
            let steers = ["director.seek", "director.stop", "director.restart", "director.skip"];
            let is_steered = |entry: &Entry| {
                entry.cause().is_some_and(|cause| cause != "release")
                    || entry.text("target") == Some(&self.path)
                        && entry.text("action").is_some_and(|it| steers.contains(&it))
            };
            watch.end = match self.status() {
                _ if entries.iter().any(|entry| entry.text("phase") == Some("refused")) => {
                    Some(Err("it is refused"))
                }
                _ if entries.iter().any(is_steered) => Some(Err("a marker steers it")),
                _ if entries.iter().any(jumps_back) => Some(Err("it jumps back")),
                _ if entries.iter().any(is_end) => Some(Ok(self.stop()?)),
                Some(status) if status.has_gone_round => Some(Err("it loops for ever")),
                _ if watch.stops.len() >= MAX_MOMENTS => Some(Err("it has too many edges")),
                _ => {
                    let has_released = self.release_carried();
                    let mut stop = self.stop()?;
                    stop.is_past_hold = has_released
                        || entries.iter().any(|entry| entry.text("phase") == Some("jump"))
                            && timeline
                                .flow
                                .iter()
                                .any(|it| it.hold().is_some() && it.time == stop.time);
                    watch.stops.push(stop);
                    None
                }
            };
        }
        watch.lasting = self.lasting();
        Ok(watch)
    }
}

pub(super) fn is_end(entry: &Entry) -> bool {
    (entry.kind(), entry.text("phase")) == ("@sequence", Some("end"))
}
