//! Holds and jumps that cannot work, and where a timeline's jumps let a playhead go.

use std::ops::Range;

use cueline_engine::assets::closest;
use cueline_engine::{Diagnostic, Time, World};
use rustc_hash::{FxHashMap, FxHashSet};

use super::conditions::variables;
use super::{Context, fault};
use crate::compile::{Condition, Flow, FlowKind, Hold, Timeline};

/// A timeline's flow items, in the order in which a playhead meets them.
///
/// Leg `n` is the way from item `n - 1` to item `n`.
pub(super) struct Course<'a> {
    timeline: &'a Timeline,
    items: Vec<&'a Flow>,
    /// Where in `items` each label is.
    labels: FxHashMap<&'a str, usize>,
}

/// Where a playhead can get to.
pub(super) struct Reach {
    legs: Vec<bool>,
    /// What it jumps over with `deliver`.
    delivered: Vec<Range<Time>>,
}

impl<'a> Course<'a> {
    pub fn new(timeline: &'a Timeline) -> Self {
        let is_muted = |item: &Flow| timeline.tracks[item.track as usize].muted;
        let counts = |(index, item): &(u32, &Flow)| match &item.kind {
            FlowKind::Label => timeline.find_label(&item.name).is_ok_and(|it| it.1 == *index),
            FlowKind::Hold(hold) if hold.awaited.is_some() => false,
            _ => !is_muted(item) && timeline.clamp(item.time) == item.time,
        };
        let mut items: Vec<_> = (0..).zip(&timeline.flow).filter(counts).map(|it| it.1).collect();
        items.sort_by_key(|item| item.time);
        let labels = items.iter().enumerate().filter(|(_, it)| matches!(it.kind, FlowKind::Label));
        let labels = labels.map(|(at, label)| (&*label.name, at)).collect();
        Self { timeline, items, labels }
    }

    /// Where the item at `at` leads, if it is a jump that has its label.
    fn landing(&self, at: usize) -> Option<usize> {
        let jump = self.items.get(at).filter(|it| matches!(it.kind, FlowKind::Jump { .. }))?;
        self.labels.get(&*jump.name).copied()
    }

    /// Follows every branch from the start. A skip takes no jump that `goes_back`.
    pub fn reach(&self, goes_back: bool) -> Reach {
        let aimed_at: FxHashSet<_> =
            (0..self.items.len()).filter_map(|it| self.landing(it)).collect();
        // A label that no jump names is there for the game to seek to.
        let entrances = self.labels.values().filter(|it| !aimed_at.contains(*it)).map(|it| it + 1);
        let mut pending: Vec<_> = entrances.chain([0]).collect();
        let mut reach = Reach { legs: vec![false; self.items.len() + 1], delivered: Vec::new() };
        while let Some(leg) = pending.pop() {
            let is_new = !std::mem::replace(&mut reach.legs[leg], true);
            let Some(item) = self.items.get(leg).filter(|_| is_new) else { continue };
            let landing = self.landing(leg).filter(|&label| goes_back || label > leg);
            let (FlowKind::Jump { condition, deliver }, Some(label)) = (&item.kind, landing) else {
                pending.push(leg + 1);
                continue;
            };
            pending.push(label + 1);
            if condition.is_some() || self.timeline.tracks[item.track as usize].condition.is_some()
            {
                pending.push(leg + 1);
            }
            if *deliver {
                reach.delivered.push(item.time..self.items[label].time);
            }
        }
        reach
    }

    /// Whether a lasting marker at `time` is delivered on some branch.
    pub fn delivers(&self, reach: &Reach, time: Time) -> bool {
        reach.legs[self.items.partition_point(|item| item.time <= time)]
            || reach.delivered.iter().any(|stretch| stretch.contains(&time))
    }

    /// Each jump that goes back to an earlier time with no hold on the way round, and how far.
    pub fn loops(&self) -> impl Iterator<Item = (&Flow, Time)> {
        let mut last_hold = None;
        self.items.iter().enumerate().filter_map(move |(at, &item)| {
            last_hold = item.hold().map(|_| at).or(last_hold);
            let label = self.landing(at).filter(|&label| last_hold < Some(label))?;
            Some((item, item.time - self.items[label].time))
                .filter(|(_, length)| *length > Time::ZERO)
        })
    }

    /// Whether the jump at `at` goes back to its own instant, with nothing there to stop for.
    fn spins(&self, at: usize) -> bool {
        let Some(label) = self.landing(at).filter(|&label| label < at) else { return false };
        self.items[label].time == self.items[at].time
            && self.items[label + 1..at].iter().all(|it| matches!(it.kind, FlowKind::Jump { .. }))
    }
}

pub(super) fn check(context: &mut Context<'_>, timeline: &Timeline) {
    let course = Course::new(timeline);
    let (play, skip) = (course.reach(true), course.reach(false));
    let mut latest_hold = None;
    for (at, &item) in course.items.iter().enumerate() {
        let name = &item.name;
        let (code, what) = match &item.kind {
            FlowKind::Label => continue,
            FlowKind::Hold(_) => ("futile-hold", format!("the hold `{name}`")),
            FlowKind::Jump { .. } => ("futile-jump", format!("the jump to `{name}`")),
        };
        let report = |why: &str, help: &str| {
            Some(fault(code, format!("{what} {why}"), &item.place).with_help(help))
        };
        let is_reached = play.legs[at] || skip.legs[at];
        latest_hold = item.hold().filter(|_| is_reached).map(|it| (item.time, it)).or(latest_hold);
        context.faults.extend(match &item.kind {
            _ if !is_reached => report(
                "is never reached, since a jump before it is always taken",
                "put it before that jump, or give that jump an `if`",
            ),
            FlowKind::Hold(hold) if hold.variable.is_none() && !hold.options.is_empty() => report(
                "has options but no `variable`, so the choice is lost",
                "name a `variable` for the jumps after it to read",
            ),
            _ if course.spins(at) => report(
                "goes back to its own instant, and so repeats for ever",
                "move the label earlier, or put a hold between the two",
            ),
            FlowKind::Jump { condition: Some(condition), .. } => latest_hold
                .filter(|(time, _)| *time == item.time)
                .and_then(|(_, hold)| missed_choice(context.world, hold, condition))
                .map(|fault| fault.with_outcome(&format!("{what} is never taken")))
                .map(|fault| fault.with_code(code).at(item.place.clone())),
            _ => None,
        });
    }
}

/// Why no option of a hold can meet the `if` of a jump that follows it at once.
fn missed_choice(world: &World, hold: &Hold, condition: &Condition) -> Option<Diagnostic> {
    let (Condition::Equals(read, wanted), Some(set)) = (condition, &hold.variable) else {
        return None;
    };
    if read != set {
        let is_typo =
            world.variables().get(read).is_none() && closest(read, [set.as_str()]).is_some();
        let is_option = hold.options.iter().any(|(option, _)| option.value == *wanted);
        let fault = Diagnostic::warning(format!("the hold sets `{set}`, not `{read}`"));
        return (is_typo && is_option).then(|| fault.with_help(format!("did you mean `{set}`?")));
    }
    let values = || hold.options.iter().map(|(option, _)| &option.value);
    if hold.options.is_empty()
        || values().any(|it| condition.holds(&variables([(set.as_str(), it)])))
    {
        return None;
    }
    let offered: Vec<_> = values().take(8).map(ToString::to_string).collect();
    let fault = Diagnostic::warning(format!("no option sets `{set}` to {wanted}"))
        .with_help(format!("the options give {}", offered.join(", ")));
    let wanted = wanted.as_str().unwrap_or_default();
    Some(fault.with_suggestion(wanted, values().filter_map(|it| it.as_str())))
}
