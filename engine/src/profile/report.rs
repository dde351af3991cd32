//! What a profiler has found.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fmt;
use std::time::Duration;

use serde_json::{Value, json};

use super::{HEAP, Profiler, Source, Zone};
use crate::{Time, World};

/// How many slow steps are kept, and how many deeds of each.
const SLOWEST: usize = 5;
const DEEDS: usize = 3;

/// What costs are added up by.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum By {
    /// Each director, without those that it drives.
    Director,
    /// Each track of each director, and each action, system and file.
    Track,
    /// Each kind of track.
    Kind,
}

/// What one source has cost.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Cost {
    /// Only the parts that it was added up by.
    pub source: Source,
    /// In all.
    pub time: Duration,
    /// The most of the heap that it has had at once, if that [is counted](super::count_heap_with).
    pub bytes: Option<u64>,
}

/// One of the steps that took longest.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SlowStep {
    /// The world's time at its end.
    pub at: Time,
    /// How long it took.
    pub time: Duration,
    /// What took longest in it, in words.
    pub deeds: Vec<(String, Duration)>,
}

impl fmt::Display for Source {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let parts =
            [&*self.director, &self.kind, &self.name].into_iter().filter(|it| !it.is_empty());
        out.write_str(&Vec::from_iter(parts).join(" · "))
    }
}

impl Zone {
    fn describe(&self) -> String {
        match &self.sources[..] {
            [] => self.deed.to_owned(),
            [only] => format!("{}: {only}", self.deed),
            [first, ..] => format!("{}: {first}, and others", self.deed),
        }
    }
}

impl Profiler {
    pub(super) fn note_step(&mut self, world: &World, time: Duration) {
        self.steps.push(time);
        let rank = self.slowest.partition_point(|it| it.time >= time);
        if rank < SLOWEST {
            let mut deeds = BTreeMap::<_, Duration>::new();
            self.recent.iter().for_each(|it| *deeds.entry(it.describe()).or_default() += it.own);
            let mut deeds = Vec::from_iter(deeds);
            deeds.sort_by_key(|it| Reverse(it.1));
            deeds.truncate(DEEDS);
            self.slowest.insert(rank, SlowStep { at: world.clock().now(), time, deeds });
            self.slowest.truncate(SLOWEST);
        }
    }

    /// How many steps it has measured.
    pub fn step_count(&self) -> usize {
        self.steps.len()
    }

    /// How long a usual step has taken.
    pub fn median_step(&self) -> Duration {
        let (mut steps, middle) = (self.steps.clone(), self.steps.len() / 2);
        if steps.is_empty() { Duration::ZERO } else { *steps.select_nth_unstable(middle).1 }
    }

    /// The five slowest steps, the worst first.
    pub fn slowest_steps(&self) -> &[SlowStep] {
        &self.slowest
    }

    /// What has cost the most time comes first.
    pub fn costs(&self, by: By) -> Vec<Cost> {
        let mut sums = BTreeMap::<Source, (Duration, u64)>::new();
        for (source, total) in &self.totals {
            let group = match by {
                By::Director if source.director.is_empty() => continue,
                By::Director => Source::default().of(source.director.clone()),
                By::Track => source.clone(),
                By::Kind => Source::new(&source.kind, ""),
            };
            let sum = sums.entry(group).or_default();
            *sum = (sum.0 + total.time, sum.1 + total.most_bytes as u64);
        }
        let cost =
            |(source, (time, bytes))| Cost { source, time, bytes: HEAP.get().map(|_| bytes) };
        let mut costs = Vec::from_iter(sums.into_iter().map(cost));
        costs.sort_by_key(|it| Reverse(it.time));
        costs
    }

    /// A few lines for an overlay: the steps, and the `count` tracks that cost the most.
    pub fn summary(&self, count: usize) -> Vec<String> {
        let micros = |time: Duration| time.as_secs_f64() * 1e6;
        let worst = self.slowest.first().map_or(0.0, |it| micros(it.time));
        let steps = format!(
            "a step takes {:.0} µs, and the worst took {worst:.0} µs",
            micros(self.median_step())
        );
        let line = |Cost { source, time, bytes }| {
            let heap =
                bytes.map(|it: u64| format!("{:>6} kB", it.div_ceil(1000))).unwrap_or_default();
            format!("{:>7.1} µs{heap}  {source}", micros(time) / self.steps.len().max(1) as f64)
        };
        let tracks = self.costs(By::Track).into_iter().filter(|it| !it.source.director.is_empty());
        [steps].into_iter().chain(tracks.take(count).map(line)).collect()
    }

    /// The events of a [`tracing`](Self::tracing) profiler, in the Trace Event Format that Perfetto opens.
    pub fn trace(&self) -> impl Iterator<Item = Value> {
        let micros = |time: Duration| time.as_nanos() as f64 / 1e3;
        self.trace.iter().flatten().map(move |zone| {
            let kind = zone.sources.first().map_or(zone.deed, |it| &it.kind);
            json!({
                "name": zone.describe(), "cat": kind, "ph": "X", "pid": 1, "tid": 1,
                "ts": micros(zone.began), "dur": micros(zone.length), "args": { "bytes": zone.bytes },
            })
        })
    }
}
