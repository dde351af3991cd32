//! Gathers the time clips and the stretching spans of a timeline and of all within it, played or not.

use std::ops::Range;
use std::sync::Arc;

use cueline_engine::assets::Handle;
use cueline_engine::{Diagnostic, Entity, Time, World};

use super::Sequencer;
use super::items::is_disabled_within;
use super::limits::MAX_DEPTH;
use super::records::is_muted;
use crate::binding::{Cast, Driving};
use crate::compile::{CompiledTrack, Condition, Role, TimeMap, Timeline};
use crate::playback::{Id, Window};
use crate::strings::Strings;

/// How many changes of pace, and laps of nested timelines, one director may have.
const MAX_CHANGES: usize = 100_000;

struct Survey<'a> {
    sequencer: &'a Sequencer,
    world: &'a mut World,
    /// The timelines being visited, outermost first.
    path: Vec<(Option<Entity>, *const Timeline)>,
    rates: Vec<(Range<Time>, f64)>,
    fits: Vec<(Range<Time>, Time)>,
    laps: usize,
    leads_world: bool,
}

/// One lap of one timeline.
#[derive(Clone, Copy)]
struct Lap<'a> {
    timeline: &'a Arc<Timeline>,
    /// With none there is no scene, and only the clips that name their timeline are followed.
    entity: Option<Entity>,
    director: Option<Id>,
    driver: Option<Driving<'a>>,
    strings: Option<&'a Handle<Strings>>,
    /// The first and the last of its own times that play.
    played: (Time, Time),
    speed: f64,
    /// From its time to the outermost timeline's.
    outermost: &'a dyn Fn(Time) -> Time,
}

impl Sequencer {
    /// The time map of a timeline, and whether any of its clips slows the world.
    pub(super) fn survey(
        &self,
        world: &mut World,
        timeline: &Arc<Timeline>,
        entity: Option<Entity>,
        director: Option<Id>,
    ) -> (TimeMap, bool) {
        let (path, rates, fits, laps, leads_world) = Default::default();
        let mut survey = Survey { sequencer: self, world, path, rates, fits, laps, leads_world };
        let played = (Time::ZERO, timeline.duration());
        survey.visit(Lap {
            timeline,
            entity,
            director,
            driver: None,
            strings: None,
            played,
            speed: 1.0,
            outermost: &|time| time,
        });
        if survey.is_full() {
            let fault = Diagnostic::warning(format!(
                "time clips and voiced lines play more than the limit of {MAX_CHANGES} times"
            ));
            let fault =
                fault.with_outcome("the rest leave the pace alone").at(timeline.place.clone());
            survey.world.diagnostics_mut().report(fault);
        }
        (TimeMap::new(&survey.rates, &survey.fits), survey.leads_world)
    }
}

impl Survey<'_> {
    fn is_full(&self) -> bool {
        self.rates.len() + self.fits.len() + self.laps > MAX_CHANGES
    }

    fn visit(&mut self, lap: Lap<'_>) {
        let (timeline, here) = (lap.timeline, (lap.entity, Arc::as_ptr(lap.timeline)));
        if self.path.contains(&here) || self.path.len() > MAX_DEPTH {
            return;
        }
        let lap = Lap { strings: timeline.strings.as_ref().or(lap.strings), ..lap };
        let record = lap.director.map(|it| &*self.sequencer.directors[it]);
        let is_on = |(at, track): (usize, &CompiledTrack)| {
            !is_muted(record, timeline, at)
                && Condition::allows(&track.condition, self.world.variables())
        };
        let on = Vec::from_iter(timeline.tracks.iter().enumerate().map(is_on));
        self.laps += 1;
        self.path.push(here);
        self.gather(lap, &on);

        let bindings = record.map(|it| &it.bindings);
        let cast = lap
            .entity
            .map(|it| (it, Cast::assemble(self.world, it, &timeline.slots, bindings, lap.driver)));
        for span in timeline.spans.iter().filter(|it| on[it.track as usize]) {
            let Role::Child(nest) = &span.role else { continue };
            let target = &timeline.tracks[span.track as usize].target;
            let entity = cast.as_ref().map(|(own, cast)| cast.resolve(self.world, *own, target));
            let Ok(entity) = entity.transpose() else { continue };
            let director = entity
                .and_then(|it| self.sequencer.by_entity.get(&it).copied())
                .filter(|_| nest.timeline.is_none());
            let named = nest.timeline.as_ref().and_then(|it| self.world.assets().get(it));
            let Some(child) =
                named.or(director.map(|it| self.sequencer.players[it].timeline.clone()))
            else {
                continue;
            };
            let driver = cast.as_ref().map(|(entity, cast)| Driving {
                entity: *entity,
                cast,
                clip: &nest.bindings,
            });
            self.visit_laps(
                Lap { timeline: &child, entity, director, driver, ..lap },
                &Window::new(span, nest, child.duration()),
            );
        }
        self.path.pop();
    }

    /// Visits each lap of a child. The times in `outer` are still its parent's.
    fn visit_laps(&mut self, outer: Lap<'_>, window: &Window) {
        let (from, to) = (outer.played.0.max(window.start), outer.played.1.min(window.end));
        let [one, other] = [from, to].map(|time| window.child_time(time));
        let (first, last, duration) = (one.min(other), one.max(other), outer.timeline.duration());
        let mut start = if window.loops { first - first.wrapped(duration) } else { Time::ZERO };
        let found = self.rates.len() + self.fits.len();
        while from < to && first.max(start) < last && !self.is_full() {
            let played = ((first - start).max(Time::ZERO), (last - start).min(duration));
            let outermost = |time| (outer.outermost)(window.parent_time(start + time));
            self.visit(Lap {
                played,
                speed: outer.speed * window.speed,
                outermost: &outermost,
                ..outer
            });
            // If a whole lap has nothing, neither have the others.
            if played == (Time::ZERO, duration) && found == self.rates.len() + self.fits.len() {
                break;
            }
            start += duration;
        }
    }

    fn gather(&mut self, lap: Lap<'_>, on: &[bool]) {
        let Lap { timeline, played: (first, last), .. } = lap;
        let seen = |start: Time, end: Time| {
            let [one, other] = [start.max(first), end.min(last)].map(lap.outermost);
            (start.max(first) < end.min(last) && one != other)
                .then(|| one.min(other)..one.max(other))
        };
        for it in timeline.rates.iter().filter(|it| on[it.track as usize]) {
            self.rates.extend(seen(it.range.start, it.range.end).map(|range| (range, it.rate)));
            self.leads_world |= it.leads_world;
        }
        let is_disabled = self.path[0]
            .0
            .zip(lap.entity)
            .is_some_and(|(root, entity)| is_disabled_within(self.world, entity, root));
        let spans = timeline.stretching.iter().map(|&it| &timeline.spans[it as usize]);
        for span in spans.filter(|it| on[it.track as usize] && lap.speed > 0.0 && !is_disabled) {
            let kind = &timeline.tracks[span.track as usize].kind;
            let length = kind.length(span.item as usize, lap.strings, self.world);
            let Some((range, length)) = seen(span.start, span.end).zip(length) else { continue };
            // What a clip cuts off the line's start has been said, and its end takes its share with it.
            let (start, end) = (span.start.max(first), span.end.min(timeline.duration()));
            let share = (end.min(last) - start).fraction_of(end - start);
            self.fits.push((range, (length - (start - span.start)).scaled(share / lap.speed)));
        }
    }
}
