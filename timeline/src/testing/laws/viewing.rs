//! The whole game, played once from edge to edge.

use cueline_engine::snapshot::Snapshot;
use cueline_engine::{Diagnostic, Entity, Time, World};
use serde_json::Value;

use super::difference::{observe, without};
use super::{Law, Trial};
use crate::testing::{Headless, Output, Rest, Script, Trace};
use crate::tracks::camera;
use crate::unattended::{HOLD, Holds};
use crate::{Director, Sequencing, Status};

/// A game with more edges than this is tried only up to here.
pub(super) const MAX_MOMENTS: usize = 4000;

/// An edge, or an instant half way between two.
pub(super) struct Moment {
    pub instant: Time,
    pub snapshot: Snapshot,
    pub state: Value,
    /// Whether the view depends on what the game did between two steps.
    pub is_view_estimated: bool,
    /// How many entries the journal had by then.
    pub entries: usize,
    /// The outermost directors, each with whether it had begun to play.
    pub directors: Vec<(Entity, bool)>,
}

pub(super) struct Viewing {
    /// With the releases that were given.
    pub script: Script,
    pub journal: Vec<Value>,
    /// The first is from before any step.
    pub moments: Vec<Moment>,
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
        let (script, instants) = Self::scout(trial)?;
        let (mut replay, mut moments) = (Replay::new(trial.make()?, script.clone()), Vec::new());
        for instant in instants {
            replay.step_to(instant);
            let (world, entries) = (replay.game.world_mut(), replay.journal.len());
            let (snapshot, state) = (world.snapshot()?, observe(world)?);
            let directors =
                outermost(world).into_iter().map(|(entity, it)| (entity, it.has_started)).collect();
            let is_view_estimated = camera::is_estimated(world);
            moments.push(Moment {
                instant,
                snapshot,
                state,
                is_view_estimated,
                entries,
                directors,
            });
        }
        Ok(Self { script, journal: replay.journal, moments })
    }

    /// Finds the instants worth stopping at, and when each hold is to be released.
    pub fn scout(trial: &mut Trial<'_>) -> Result<(Script, Vec<Time>), Diagnostic> {
        let (mut game, mut script) = (trial.make()?, trial.laws.script.clone().unwrap_or_default());
        let (mut trace, mut rest) = (Trace::new(script.clone()), Rest::default());
        let (mut instants, mut holds) = (Vec::<Time>::new(), Holds::default());
        let mut dt = Time::ZERO;
        loop {
            trace.step(game.app_mut(), dt, |output| {
                if let Output::Entry(entry) = output {
                    rest.note(&entry);
                    if trial.laws.script.is_none() {
                        holds.note(&entry);
                    }
                }
            });
            let (world, now) = (game.world(), game.now());
            // A step of one flick only lets a playhead set off.
            if dt != Time::FLICK || Some(now) == trial.laws.until {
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
            let is_over = match trial.laws.until {
                Some(until) => now >= until,
                None => {
                    (trial.laws.script.is_none() || trace.is_done())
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
            let next = edges.chain(trace.next_instant()).chain(trial.laws.until).min();
            dt = next.map_or(HOLD, |next| next - now);
        }
    }
}
