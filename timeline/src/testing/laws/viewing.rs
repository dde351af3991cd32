//! The whole game, played once from edge to edge.

use std::collections::BTreeMap;

use cueline_engine::snapshot::Snapshot;
use cueline_engine::{Diagnostic, Entity, Time, World};
use rustc_hash::FxHashSet;
use serde_json::Value;

use super::difference::without;
use super::observation::Observation;
use super::{Law, Trial};
use crate::testing::{Headless, Output, Rest, Script, Trace};
use crate::tracks::camera;
use crate::unattended::{HOLD, Holds};
use crate::{Director, Sequencing, Status};

/// A game with more edges than this is tried only up to here.
pub(super) const MAX_MOMENTS: usize = 4000;

/// At how many moments the state is kept. Keeping all would take memory for each entity at each edge.
const CHECKPOINTS: usize = 8;

/// The state at one moment.
pub(super) struct Checkpoint {
    pub moment: usize,
    pub state: Observation,
    /// Whether the view depends on what the game did between two steps.
    pub is_view_estimated: bool,
    /// How many entries the journal had by then.
    pub entries: usize,
}

pub(super) struct Viewing {
    /// With the releases that were given.
    pub script: Script,
    pub journal: Vec<Value>,
    /// Each edge, and each instant half way between two. The first is from before any step.
    pub moments: Vec<Time>,
    /// The last is of the last moment.
    pub checkpoints: Vec<Checkpoint>,
    /// The outermost ones.
    pub directors: BTreeMap<Entity, Entrance>,
}

pub(super) struct Entrance {
    /// The one before the director starts, or else the last that has it.
    pub moment: usize,
    /// How many edges its own timeline has.
    pub edges: usize,
}

/// The directors that run by their own clocks, in the order of their making.
pub(super) fn outermost(world: &World) -> Vec<(Entity, Status)> {
    let mut all: Vec<_> =
        world.ecs().query::<(Entity, &Director)>().iter().map(|it| it.0).collect();
    all.sort_by_key(|&entity| (world.spawn_order(entity), entity));
    let with_status =
        all.into_iter().filter_map(|entity| Some((entity, world.director_status(entity)?)));
    with_status.filter(|(_, status)| !status.is_driven).collect()
}

/// A game under a script, with its journal so far.
pub(super) struct Replay {
    pub game: Headless,
    trace: Trace,
    pub journal: Vec<Value>,
}

impl Replay {
    pub fn new(game: Headless, script: Script) -> Self {
        Self { game, trace: Trace::new(script), journal: Vec::new() }
    }

    pub fn step_to(&mut self, instant: Time) {
        let dt = instant - self.game.now();
        self.trace.step(self.game.app_mut(), dt, |output| {
            if let Output::Entry(entry) = output {
                self.journal.push(without(entry.to_json().into(), &["tick"]));
            }
        });
    }
}

impl Viewing {
    pub fn record(trial: &mut Trial<'_>) -> Result<Self, Diagnostic> {
        let (script, moments) = Self::scout(trial)?;
        let (mut replay, apart) =
            (Replay::new(trial.make()?, script.clone()), moments.len().div_ceil(CHECKPOINTS));
        let (mut checkpoints, mut directors, mut started) =
            (Vec::new(), BTreeMap::new(), FxHashSet::default());
        for (moment, &instant) in moments.iter().enumerate() {
            replay.step_to(instant);
            let (world, entries) = (replay.game.world_mut(), replay.journal.len());
            world.settle_directors();
            if (moments.len() - 1 - moment) % apart == 0 {
                let (state, is_view_estimated) =
                    (Observation::of(world)?, camera::is_estimated(world));
                checkpoints.push(Checkpoint { moment, state, is_view_estimated, entries });
            }
            for (director, status) in outermost(world) {
                started.extend(status.has_started.then_some(director));
                if !(started.contains(&director) && directors.contains_key(&director)) {
                    directors.insert(
                        director,
                        Entrance { moment, edges: status.timeline.edges(false).len() },
                    );
                }
            }
        }
        Ok(Self { script, journal: replay.journal, moments, checkpoints, directors })
    }

    /// Plays a new game as this one was, and saves it at the moment of each of `directors`.
    pub fn bases(
        &self,
        trial: &Trial<'_>,
        directors: &[Entity],
    ) -> Result<(Headless, BTreeMap<Entity, Snapshot>), Diagnostic> {
        let (mut replay, mut bases) =
            (Replay::new(trial.make()?, self.script.clone()), BTreeMap::new());
        for (moment, &instant) in self.moments.iter().enumerate() {
            replay.step_to(instant);
            replay.game.world_mut().settle_directors();
            for director in directors.iter().filter(|it| self.directors[it].moment == moment) {
                bases.insert(*director, replay.game.world_mut().snapshot()?);
            }
            if bases.len() == directors.len() {
                break;
            }
        }
        Ok((replay.game, bases))
    }

    /// Finds the instants worth stopping at, and when each hold is to be released.
    pub fn scout(trial: &mut Trial<'_>) -> Result<(Script, Vec<Time>), Diagnostic> {
        let (mut game, mut script) =
            (trial.make()?, trial.rules.script.clone().unwrap_or_default());
        let (mut trace, mut rest) = (Trace::new(script.clone()), Rest::default());
        let (mut instants, mut holds) = (Vec::<Time>::new(), Holds::default());
        let mut dt = Time::ZERO;
        loop {
            trace.step(game.app_mut(), dt, |output| {
                if let Output::Entry(entry) = output {
                    rest.note(&entry);
                    if trial.rules.script.is_none() {
                        holds.note(&entry);
                    }
                }
            });
            let (world, now) = (game.world(), game.now());
            // A step of one flick only lets a playhead set off.
            if dt != Time::FLICK || Some(now) == trial.rules.until {
                instants.extend(instants.last().map(|&last| last + (now - last).scaled(0.5)));
                instants.push(now);
            }
            // The script has given these.
            holds.take_due(now);
            for release in holds.schedule(world, now) {
                let answer = release.status(world).and_then(|status| trial.answer(&status));
                script.add_release(release.due, world.path(release.director), answer);
                trace = Trace::new(script.clone().after(now));
            }
            let will_move = |director| holds.will_release(director);
            let is_over = match trial.rules.until {
                Some(until) => now >= until,
                None => {
                    (trial.rules.script.is_none() || trace.is_done())
                        && rest.is_reached(world, will_move)
                }
            };
            if is_over {
                return Ok((script, instants));
            }
            if instants.len() >= MAX_MOMENTS {
                let note =
                    format!("the scene has so many edges that it was tried only up to {now}");
                trial.note(Law::AnyStepSize, &note);
                trial.note(Law::SaveAnywhere, &note);
                return Ok((script, instants));
            }
            let moving = outermost(world).into_iter().filter(|(_, status)| status.is_moving);
            let edges = moving.filter_map(|(_, status)| Some(now + status.until_next_event?));
            let next = edges.chain(trace.next_instant()).chain(trial.rules.until).min();
            dt = next.map_or(HOLD, |next| next - now);
        }
    }
}
