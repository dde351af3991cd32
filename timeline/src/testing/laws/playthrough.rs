//! A game played to its end, with the choices and lasting markers that the player meets.

use std::collections::BTreeMap;
use std::sync::Arc;

use cueline_engine::assets::Place;
use cueline_engine::{Diagnostic, Time, World};
use serde_json::Value;

use super::difference::{self, without};
use super::observation::Observation;
use super::viewing::{MAX_MOMENTS, outermost};
use crate::lint::Places;
use crate::testing::{Headless, Output, Rest, Script, Trace};
use crate::unattended::{HOLD, waiting};
use crate::{DirectorState, Notice, Sequencing, Status, Timeline};

/// Long enough for the last fades and sounds to end.
const SETTLING: Time = Time::from_flicks(Time::SECOND.flicks() * 10);
/// Not a multiple of any common loop length, so that a looping value is seen to change.
const DRIFT: Time = Time::from_flicks(Time::SECOND.flicks() * 37 / 100);

/// A choice or a lasting marker, as a player met it.
#[derive(Clone)]
pub(super) struct Beat {
    /// The hold's name, or the marker's action.
    pub name: String,
    /// The hold's variable, or else the marker's id or all that it says.
    pub key: String,
    director: String,
    /// Its timeline, track and time.
    item: Option<(Arc<Timeline>, u32, Time)>,
}

impl Beat {
    fn of_marker(world: &World, notice: &Notice) -> Self {
        let (entry, name) = (notice.entry(), notice.action().to_owned());
        let all = world.assets().all::<Timeline>();
        let mut timelines = all.filter(|it| Some(it.name()) == entry.text("timeline"));
        let item = timelines.find_map(|timeline| {
            let mut points = timeline.points.iter().filter(|it| Some(it.time) == entry.playhead());
            let point = points.find(|it| {
                it.event.as_ref().is_some_and(|it| it.get("action") == entry.get("action"))
            })?;
            Some((timeline.clone(), point.track, point.time))
        });
        let key = entry.text("item").map_or_else(
            || entry.get("params").map_or(name.clone(), |params| format!("{name} {params}")),
            str::to_owned,
        );
        Self { name, key, director: world.path(notice.director()), item }
    }

    /// The choices that are waiting for an answer.
    pub fn waiting(world: &World) -> Vec<Self> {
        let choices = waiting(world).filter_map(|(director, name, status)| {
            let (timeline, index) = status.held_at?;
            let item = &timeline.flow[index as usize];
            let hold = item.hold().filter(|it| it.variable.is_some() || !it.options.is_empty())?;
            Some(Self {
                name: name.to_string(),
                key: hold.variable.as_deref().unwrap_or(&name).to_owned(),
                director: world.path(director),
                item: Some((timeline.clone(), item.track, item.time)),
            })
        });
        choices.collect()
    }

    pub fn is_same_choice(&self, other: &Self) -> bool {
        self.name == other.name || self.key == other.key
    }

    pub fn place(&self) -> Option<Place> {
        let (timeline, track, time) = self.item.as_ref()?;
        Some(Places::default().item(timeline, *track, *time, Some(&self.name)))
    }
}

#[derive(Clone, Default)]
pub(super) struct Story {
    /// Each once.
    pub choices: Vec<Beat>,
    pub markers: Vec<Beat>,
}

pub(super) struct Playthrough {
    pub game: Headless,
    trace: Trace,
    rest: Rest,
}

/// How a playthrough came out.
pub(super) struct Ending {
    pub story: Story,
    /// The directors that never finish.
    endless: Vec<String>,
    /// By field. One that goes on changing has `None`.
    state: BTreeMap<String, Option<Value>>,
}

impl Playthrough {
    pub fn new(mut game: Headless, script: Script, so_far: Story) -> Self {
        game.world_mut().insert_resource(so_far);
        game.world_mut().on_marker(|world, notice| {
            let beat = notice.is_lasting().then(|| Beat::of_marker(world, notice));
            world.resource_or_default::<Story>().markers.extend(beat);
        });
        Self { game, trace: Trace::new(script), rest: Rest::default() }
    }

    pub fn story(&mut self) -> &mut Story {
        self.game.world_mut().resource_or_default()
    }

    pub fn step(&mut self, dt: Time) {
        self.trace.step(self.game.app_mut(), dt, |output| {
            if let Output::Entry(entry) = output {
                self.rest.note(&entry);
            }
        });
        for choice in Beat::waiting(self.game.world()) {
            let met = &mut self.story().choices;
            met.retain(|it| it.name != choice.name);
            met.push(choice);
        }
    }

    /// Plays on until nothing new is left to show. Each hold is released within a second.
    pub fn finish(
        mut self,
        mut answer: impl FnMut(&Status) -> Option<Value>,
    ) -> Result<Ending, Diagnostic> {
        self.step(Time::ZERO);
        for _ in 0..MAX_MOMENTS {
            let world = self.game.world_mut();
            for (director, _, status) in Vec::from_iter(waiting(world)) {
                _ = world.director(director).map(|mut it| _ = it.release(None, answer(&status)));
            }
            self.step(HOLD);
            let world = self.game.world();
            let held: Vec<_> = waiting(world).map(|it| it.0).collect();
            if self.trace.is_done() && self.rest.is_reached(world, |it| held.contains(&it)) {
                break;
            }
        }
        let (story, world) = (self.story().clone(), self.game.world_mut());
        // Where in its lap a loop has come to depends on when the player saved.
        let mut endless = outermost(world);
        endless.retain(|(_, it)| it.is_moving || it.state == DirectorState::Held);
        let paths = endless.iter().map(|it| world.path(it.0)).collect();
        for (director, _) in endless {
            _ = world.director(director).map(|mut it| _ = it.pause().scrub(Time::ZERO));
        }
        let (early, late) = (self.fields_after(SETTLING)?, self.fields_after(DRIFT)?);
        let still = |(field, value): (String, Value)| {
            let is_still = early.get(&field) == Some(&value);
            (field, is_still.then_some(value))
        };
        Ok(Ending { story, endless: paths, state: late.into_iter().map(still).collect() })
    }

    fn fields_after(&mut self, dt: Time) -> Result<BTreeMap<String, Value>, Diagnostic> {
        self.step(dt);
        let mut state =
            without(Observation::of(self.game.world_mut())?.to_json(), &["at", "voices"]);
        for entity in state["entities"].as_object_mut().into_iter().flat_map(|it| it.values_mut()) {
            *entity = without(entity.take(), &["director", "emitterAge"]);
        }
        Ok(difference::fields(state))
    }
}

impl Ending {
    /// Whether a beat's director finishes, so that the times it is met can be counted.
    pub fn counts(&self, beat: &Beat) -> bool {
        let is_within = |path: &String| {
            let rest = beat.director.strip_prefix(path);
            rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
        };
        !self.endless.iter().any(is_within)
    }

    /// Each field that has come to rest with another value than in `expected`, and both values.
    pub fn differences(&self, expected: &Self) -> Vec<(String, Value, Value)> {
        let own = self.state.keys().filter(|field| !expected.state.contains_key(*field));
        let differences = expected.state.keys().chain(own).filter_map(|field| {
            let [expected, found] = [expected, self]
                .map(|it| it.state.get(field).cloned().unwrap_or(Some(Value::Null)));
            let (expected, found) = expected.zip(found)?;
            difference::first(&expected, &found).map(|_| (field.clone(), expected, found))
        });
        differences.collect()
    }
}
