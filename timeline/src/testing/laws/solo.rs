//! One director, played by hand while the rest of the world stands still.

use std::ops::Range;

use cueline_engine::journal::Entry;
use cueline_engine::properties::Property;
use cueline_engine::snapshot::Snapshot;
use cueline_engine::{Diagnostic, Entity, Time, World};
use indexmap::IndexMap;
use serde_json::{Value, json};

use super::Trial;
use super::observation::Observation;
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

/// One director at an edge, or at a time half way between two.
pub(super) struct Stop {
    pub time: Time,
    /// What its jumps have passed over.
    pub left_out: Vec<Range<Time>>,
    pub snapshot: Snapshot,
    pub state: Observation,
}

/// A director's timeline, played to its end or as far as is worth it.
pub(super) struct Watch {
    /// How it stood at its end, or why it did not get there.
    pub end: Result<Stop, &'static str>,
    pub lasting: Vec<Value>,
    /// Each property that only writers wrote which were to give it back.
    pub restored: Vec<(Entity, Property)>,
}

/// It is called at each stop before the end, and is told whether that is on the far side of a hold,
/// where no scrub lands: after a jump, or because a director that it carries has just been released.
pub(super) type Visit<'a> =
    &'a mut dyn FnMut(&mut Trial<'_>, &mut Solo, bool) -> Result<(), Diagnostic>;

impl Solo {
    pub fn new(mut game: Headless) -> Self {
        game.world_mut().on_marker(|world, notice| {
            if notice.is_lasting() {
                let path = notice.entry().text("director").unwrap_or("");
                let time = notice.entry().playhead().unwrap_or_default();
                let marker = format!("`{}` of `{path}` at {time}", notice.action());
                world.resource_or_default::<Delivered>().0.push(marker.into());
            }
        });
        Self { game, director: Entity::DANGLING, path: String::new() }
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

    pub fn time(&self) -> Time {
        self.status().map_or(Time::ZERO, |status| status.time)
    }

    pub fn lasting(&self) -> &[Value] {
        self.game.world().resource::<Delivered>().map_or(&[], |it| &it.0)
    }

    pub fn variables(&self) -> Value {
        json!(self.game.world().variables())
    }

    pub fn observe(&mut self) -> Result<Observation, Diagnostic> {
        self.refresh();
        Observation::of(self.world())
    }

    /// Brings animators and skeletons up to date, as the end of a step would.
    fn refresh(&mut self) {
        let world = self.game.world_mut();
        camera::come_to_rest(world, Some(self.director));
        world.show_own_clips();
        sample(world);
        world.pose_skeletons();
        present(world);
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

    pub fn stop(&mut self) -> Result<Stop, Diagnostic> {
        let (time, state) = (self.time(), Observation::of(self.world())?);
        Ok(Stop { time, left_out: self.left_out(), snapshot: self.world().snapshot()?, state })
    }

    /// Takes the director off its clock and lets it play, from where it stands.
    pub fn watch(&mut self, trial: &mut Trial<'_>, visit: Visit<'_>) -> Result<Watch, Diagnostic> {
        camera::come_to_rest(self.world(), None);
        self.command(|director| _ = director.set_clock(DirectorClock::Manual).play());
        let (mut stops, mut written, mut is_halfway) = (1, IndexMap::new(), true);
        let timeline = self.status().map(|status| status.timeline);
        if timeline.is_some() {
            self.refresh();
            visit(trial, self, false)?;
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
            for (entity, property, restores) in written_by(self.game.world(), self.director) {
                written.entry((entity, property.id())).or_insert((property, true)).1 &= restores;
            }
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
                _ if entries.iter().any(is_end) => {
                    self.refresh();
                    break Ok(self.stop()?);
                }
                Some(status) if status.has_gone_round => break Err("it loops for ever"),
                _ if stops >= MAX_MOMENTS => break Err("it has too many edges"),
                _ => stops += 1,
            }
            let (has_released, time) = (self.release_carried(), self.time());
            let is_at_hold =
                || timeline.flow.iter().any(|it| it.hold().is_some() && it.time == time);
            self.refresh();
            visit(trial, self, has_released || has_phase("jump") && is_at_hold())?;
        };
        let restored = written.into_iter().filter(|it| it.1.1).map(|(key, it)| (key.0, it.0));
        Ok(Watch { end, lasting: self.lasting().to_vec(), restored: restored.collect() })
    }
}

pub(super) fn is_end(entry: &Entry) -> bool {
    (entry.kind(), entry.text("phase")) == ("@sequence", Some("end"))
}
