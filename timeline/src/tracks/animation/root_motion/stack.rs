//! The travel of several layers on one entity, blended as their poses are.

use std::any::Any;
use std::sync::{Arc, PoisonError};

use cueline_engine::{Entity, Time};
use smallvec::SmallVec;

use super::super::drivers::PoseDriver;
use super::Journey;
use super::nesting::Nesting;
use super::route::{Milestones, strides};
use super::travel::Travel;
use crate::tracks::Driver;

/// The blended stretches of a stack share this many strides.
const MAX_STRIDES: i64 = 65_536;

/// An animation track's place among those that pose an entity.
#[derive(Clone)]
pub(super) struct PoseLayer {
    driver: Arc<PoseDriver>,
    /// The sub-director clips that lead to its timeline, outermost first.
    pub path: SmallVec<[Nesting; 2]>,
    /// Whether its own travel counts. If not, it only hides that of the layers beneath.
    pub travels: bool,
    /// What it sets out from.
    pub origin: Option<Entity>,
}

impl PoseLayer {
    /// `None` unless `driver` is that of an animation track's pose.
    pub fn of(driver: &Arc<dyn Driver>) -> Option<Self> {
        let driver: Arc<dyn Any + Send + Sync> = driver.clone();
        let driver = driver.downcast().ok()?;
        Some(Self { driver, path: SmallVec::new(), travels: false, origin: None })
    }

    /// Whether the two may play at the same time.
    pub fn overlaps(&self, other: &Self) -> bool {
        let parting = self.path.iter().zip(&other.path).find(|(one, other)| one.span != other.span);
        parting.is_none_or(|(one, other)| one.overlaps(other))
    }

    /// Whether its pose takes the place of the root joints by which `lower` travels.
    pub fn can_hide(&self, lower: &Self) -> bool {
        let blend = &self.driver.blend;
        let is_within = |it: &Journey| blend.mask.as_ref().is_none_or(|m| it.route.is_within(m));
        !blend.additive && lower.journey().is_none_or(is_within)
    }

    fn journey(&self) -> Option<&Journey> {
        self.driver.journey.as_deref().filter(|_| self.travels)
    }

    /// Whether the two give the same travel, whichever entities they are on.
    fn is_like(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.driver, &other.driver)
            && (self.travels, &self.path) == (other.travels, &other.path)
    }
}

/// The travel of layers on one entity, in the time of the innermost timeline that has them all.
pub(super) struct BlendedTravel {
    shared: Arc<SharedStack>,
    /// By layer.
    origins: Vec<Option<Entity>>,
}

/// A stack and what it was made from, so that a crowd that plays the same layers sums them once.
pub(super) struct SharedStack {
    layers: Vec<PoseLayer>,
    duration: Time,
    stack: Stack,
}

/// An origin that the entity has been brought to, or is being brought to.
pub(super) struct Arrival {
    pub origin: Entity,
    /// From 0 to 1.
    pub arrived: f64,
    /// The travel that came before it.
    pub so_far: Travel,
    pub since: Time,
}

pub(super) type Arrivals = SmallVec<[Arrival; 2]>;

impl BlendedTravel {
    /// `layers` are lowest first, with paths from a timeline of this `duration`. `None` if none
    /// of them travels.
    pub fn new(layers: Vec<PoseLayer>, duration: Time) -> Option<Self> {
        let origins = layers.iter().map(|layer| layer.origin).collect();
        let journey = layers.iter().find(|it| it.travels)?.driver.journey.clone()?;
        let mut known = journey.stacks.lock().unwrap_or_else(PoisonError::into_inner);
        known.retain(|stack| stack.strong_count() > 0);
        let is_like = |it: &Arc<SharedStack>| {
            (it.duration, it.layers.len()) == (duration, layers.len())
                && it.layers.iter().zip(&layers).all(|(one, other)| one.is_like(other))
        };
        let found = known.iter().filter_map(|stack| stack.upgrade()).find(is_like);
        let shared = found.unwrap_or_else(|| {
            let stack = Stack::new(&layers, 0..layers.len(), 0, duration);
            let shared = Arc::new(SharedStack { layers, duration, stack });
            known.push(Arc::downgrade(&shared));
            shared
        });
        Some(Self { shared, origins })
    }

    pub(super) fn at(&self, time: Time) -> (Arrivals, Travel) {
        (self.shared.stack.arrivals(time, &self.origins), self.shared.stack.at(time))
    }
}

/// The layers of one timeline: its tracks, then its nested timelines, lowest first.
struct Stack {
    levels: Vec<Level>,
    travels: bool,
    /// The times at which a block, a fade or a nested timeline begins or ends, in order.
    changes: Vec<Time>,
    /// Empty if there is nothing to blend.
    milestones: Milestones,
}

enum Level {
    Track { index: usize, layer: PoseLayer, hides: bool },
    Nested(Nesting, Stack),
}

impl Stack {
    /// Of the `chosen` ones of `all`, whose paths are the same for the first `depth` clips.
    fn new(all: &[PoseLayer], chosen: std::ops::Range<usize>, depth: usize, end: Time) -> Self {
        let clip = |layer: &PoseLayer| layer.path.get(depth).map(|nesting| nesting.span);
        let (mut levels, mut index) = (Vec::new(), chosen.start);
        let is_same_clip = |one: &_, other: &_| clip(one).is_some() && clip(one) == clip(other);
        for layers in all[chosen.clone()].chunk_by(is_same_clip) {
            let layer = &layers[0];
            levels.push(match layer.path.get(depth) {
                Some(nesting) => {
                    let within = index..index + layers.len();
                    Level::Nested(*nesting, Self::new(all, within, depth + 1, nesting.duration))
                }
                None => {
                    let hides = all[..index].iter().all(|lower| layer.can_hide(lower));
                    Level::Track { index, layer: layer.clone(), hides }
                }
            });
            index += layers.len();
        }
        let mut changes: Vec<_> = levels.iter().flat_map(Level::changes).collect();
        changes.retain(|&time| -Time::LIMIT <= time && time < end);
        changes.extend([Time::ZERO, end]);
        changes.sort_unstable();
        changes.dedup();
        let travels = all[chosen].iter().any(|layer| layer.travels);
        let mut stack = Self { levels, travels, changes, milestones: Milestones::default() };
        if travels && stack.levels.len() > 1 {
            stack.milestones = stack.sum();
        }
        stack
    }

    fn sum(&self) -> Milestones {
        let stretches = || self.changes.windows(2).map(|pair| (pair[0], pair[1]));
        let blended = stretches().filter(|&(from, to)| self.is_blended(from, to)).count();
        let most = (MAX_STRIDES / blended.max(1) as i64).clamp(8, 4096);
        let mut times = Vec::new();
        for (from, to) in stretches() {
            match self.is_blended(from, to) {
                true => times.extend(strides(from, to, most)),
                false => times.push(from),
            }
        }
        times.extend(self.changes.last());
        Milestones::sum(times.into_iter(), |from, to| self.between(from, to))
    }

    /// Whether the travel between two neighbouring changes is anything but one level's, whole.
    fn is_blended(&self, from: Time, to: Time) -> bool {
        let (time, mut uncovered, mut is_whole) = (middle(from, to), 1.0, true);
        let mut one_moves = false;
        for level in self.levels.iter().rev().take_while(|_| to - from > Time::FLICK) {
            if level.moves(time) && (!is_whole || std::mem::replace(&mut one_moves, true)) {
                return true;
            }
            let fades = level.fades(time);
            let shows_through = level.shows_through(time);
            if shows_through == 0.0 && !fades {
                break;
            }
            uncovered *= shows_through;
            is_whole &= uncovered == 1.0 && !fades;
        }
        false
    }

    fn at(&self, time: Time) -> Travel {
        match &self.levels[..] {
            [only] => only.at(time),
            _ => self.milestones.at(time, |from, to| self.between(from, to)),
        }
    }

    /// No milestone lies between the two times.
    fn between(&self, from: Time, to: Time) -> Travel {
        let (mut travel, mut uncovered) = (Travel::default(), 1.0);
        for level in self.levels.iter().rev().filter(|level| level.plays_within(from, to)) {
            travel = travel.plus(level.at(from).to(level.at(to)), uncovered);
            uncovered *= level.shows_through(middle(from, to));
            if uncovered == 0.0 {
                break;
            }
        }
        travel
    }

    /// Those that have begun by `time`, earliest first.
    fn arrivals(&self, time: Time, origins: &[Option<Entity>]) -> Arrivals {
        let mut arrivals = Arrivals::new();
        for level in &self.levels {
            for mut arrival in level.arrivals(time, origins) {
                let since = arrival.since;
                arrival.so_far = self.at(since).then(level.at(since).to(arrival.so_far));
                arrivals.insert(arrivals.partition_point(|it| it.since <= since), arrival);
            }
        }
        arrivals
    }
}

impl Level {
    /// Its own travel, with no level over it.
    fn at(&self, time: Time) -> Travel {
        match self {
            Self::Track { layer, .. } => layer.journey().map(|it| it.route.at(time)),
            Self::Nested(nesting, stack) => {
                nesting.time(time).filter(|_| stack.travels).map(|time| stack.at(time))
            }
        }
        .unwrap_or_default()
    }

    fn plays_within(&self, from: Time, to: Time) -> bool {
        match self {
            Self::Track { .. } => true,
            Self::Nested(nesting, _) => nesting.window.start <= to && from < nesting.end,
        }
    }

    /// The share that it leaves to the levels beneath.
    fn shows_through(&self, time: Time) -> f64 {
        match self {
            Self::Track { layer, hides: true, .. } => 1.0 - layer.driver.cover(time),
            Self::Track { .. } => 1.0,
            Self::Nested(nesting, stack) => nesting.time_within(time).map_or(1.0, |time| {
                stack.levels.iter().map(|level| level.shows_through(time)).product()
            }),
        }
    }

    fn moves(&self, time: Time) -> bool {
        self.any_track(time, &|layer, _, time| {
            layer.journey().is_some_and(|it| it.route.moves(time))
        })
    }

    /// Whether the share that it leaves may be changing.
    fn fades(&self, time: Time) -> bool {
        self.any_track(time, &|layer, hides, time| hides && layer.driver.mix.shares(time).len() > 1)
    }

    fn any_track(&self, time: Time, test: &impl Fn(&PoseLayer, bool, Time) -> bool) -> bool {
        match self {
            Self::Track { layer, hides, .. } => test(layer, *hides, time),
            Self::Nested(nesting, stack) => nesting
                .time_within(time)
                .is_some_and(|time| stack.levels.iter().any(|level| level.any_track(time, test))),
        }
    }

    fn changes(&self) -> Vec<Time> {
        match self {
            Self::Track { layer, .. } => layer.driver.mix.changes().collect(),
            Self::Nested(nesting, stack) => nesting.changes(&stack.changes),
        }
    }

    fn arrivals(&self, now: Time, origins: &[Option<Entity>]) -> Arrivals {
        match self {
            Self::Track { index, layer, .. } => {
                Arrivals::from_iter(layer.journey().and_then(|it| it.arrival(origins[*index], now)))
            }
            Self::Nested(nesting, stack) => {
                let within = nesting.time(now).map(|time| stack.arrivals(time, origins));
                let mut arrivals = within.unwrap_or_default();
                arrivals.iter_mut().for_each(|it| it.since = nesting.reached(it.since, now));
                arrivals
            }
        }
    }
}

/// For a stretch of one flick it is the end, so that a timeline which starts there is counted.
fn middle(from: Time, to: Time) -> Time {
    to - Time::from_flicks((to - from).flicks() / 2)
}
