//! One director, played by hand while the rest of the world stands still.

use std::ops::Range;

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
use crate::tracks::camera;
use crate::{DirectorClock, DirectorHandle, Sequencing, Status};

pub(super) struct Solo {
    game: Headless,
    pub director: Entity,
    pub path: String,
}

/// A resource: the lasting markers delivered since the last [`Solo::restore`].
#[derive(Default)]
struct Delivered(Vec<Value>);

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
pub(super) struct Watch {
    /// Those before the end.
    pub stops: Vec<Stop>,
    /// How it stood at its end, or why it did not get there.
    pub end: Result<Stop, &'static str>,
    pub lasting: Vec<Value>,
    /// Each property that it wrote, and whether that writer was to give it back.
    pub written: Vec<(Entity, Property, bool)>,
}

impl Solo {
    pub fn new(mut game: Headless, director: Entity) -> Self {
        game.world_mut().on_marker(|world, notice| {
            if notice.is_lasting() {
                let path = notice.entry().text("director").unwrap_or("");
                let time = notice.entry().playhead().unwrap_or_default();
                let marker = format!("`{}` of `{path}` at {time}", notice.action());
                world.resource_or_default::<Delivered>().0.push(marker.into());
            }
        });
        Self { game, director, path: String::new() }
    }

    pub fn world(&mut self) -> &mut World {
        self.game.world_mut()
    }

    pub fn restore(&mut self, snapshot: &Snapshot) -> Result<(), Diagnostic> {
        self.world().restore(snapshot)?;
        self.path = self.game.world().path(self.director);
        self.world().journal_mut().drain().for_each(drop);
        self.world().insert_resource(Delivered::default());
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
        self.game.world().resource::<Delivered>().map(|it| it.0.clone()).unwrap_or_default()
    }

    /// The state, with animators and skeletons brought up to date as the end of a step would.
    pub fn observe(&mut self) -> Result<Value, Diagnostic> {
        let world = self.game.world_mut();
        camera::come_to_rest(world, Some(self.director));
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

    pub fn release_if_held(&mut self, trial: &mut Trial<'_>) -> bool {
        let Some(status) = self.status().filter(|it| it.hold.is_some()) else { return false };
        self.command(|director| _ = director.release(None, trial.answer(&status)));
        true
    }

    pub fn left_out(&self) -> Vec<Range<Time>> {
        left_out(self.game.world(), self.director)
    }

    /// Releases the holds that a skip would pass in the directors that it carries.
    fn release_carried(&mut self) -> bool {
        let world = self.world();
        let mut held = held_directors(world);
        held.retain(|&it| world.director_status(it).is_some_and(|it| it.is_held_in_passing));
        held.iter().for_each(|&it| _ = world.director(it).map(|mut it| _ = it.release(None, None)));
        !held.is_empty()
    }

    fn stop(&mut self) -> Result<Stop, Diagnostic> {
        let time = self.status().map_or(Time::ZERO, |status| status.time);
        let state = self.observe()?;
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
        camera::come_to_rest(self.world(), None);
        self.command(|director| _ = director.set_clock(DirectorClock::Manual).play());
        let (mut stops, mut written, mut is_halfway) = (Vec::new(), Vec::new(), true);
        let timeline = self.status().map(|status| status.timeline);
        if timeline.is_some() {
            stops.push(self.stop()?);
        }
        let end = loop {
            let (Some(timeline), Some(_)) = (&timeline, self.status()) else {
                break Err("it is despawned");
            };
            self.release_if_held(trial);
            self.command(|director| _ = director.play());
            let Some(dt) = self.status().and_then(|status| status.until_next_event) else {
                break Err("it cannot move");
            };
            let is_edge = is_halfway || dt == Time::FLICK;
            self.command(|it| _ = it.advance(if is_edge { dt } else { dt.scaled(0.5) }));
            is_halfway = !is_edge;
            written.extend(written_by(self.game.world(), self.director));
            let entries = self.take_entries(timeline.name());
            let has_phase = |phase| entries.iter().any(|it| it.text("phase") == Some(phase));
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
            match self.status() {
                _ if has_phase("refused") => break Err("it is refused"),
                _ if entries.iter().any(is_steered) => break Err("a marker steers it"),
                _ if entries.iter().any(jumps_back) => break Err("it jumps back"),
                _ if entries.iter().any(is_end) => break Ok(self.stop()?),
                Some(status) if status.has_gone_round => break Err("it loops for ever"),
                _ if stops.len() >= MAX_MOMENTS => break Err("it has too many edges"),
                _ => {}
            }
            let (has_released, stop) = (self.release_carried(), self.stop()?);
            let is_at_hold =
                timeline.flow.iter().any(|it| it.hold().is_some() && it.time == stop.time);
            let is_past_hold = has_released || has_phase("jump") && is_at_hold;
            stops.push(Stop { is_past_hold, ..stop });
        };
        Ok(Watch { stops, end, lasting: self.lasting(), written })
    }
}

pub(super) fn is_end(entry: &Entry) -> bool {
    (entry.kind(), entry.text("phase")) == ("@sequence", Some("end"))
}
