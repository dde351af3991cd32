//! Reading a timeline's file into its compiled form.

use std::sync::{Arc, OnceLock};

use cueline_engine::assets::{Fields, Handle, Json, Loader, Place};
use cueline_engine::format::Record;
use cueline_engine::time::FrameRate;
use cueline_engine::{Diagnostic, Entity, Time, World};
use rustc_hash::{FxHashMap, FxHashSet};

use super::edges::sorted_edges;
use super::format::{NextChoice, SlotFormat, TimelineFormat, TrackFormat};
use super::span_index::SpanIndex;
use super::stops::Stops;
use super::{
    Condition, Edge, EdgeKind, Flow, FlowKind, ForwardJump, Point, Rate, Role, Schedule, Span,
    TimeMap, Track, TrackKind, TrackKinds,
};
use crate::binding::Slot;
use crate::strings::Strings;

/// A `*.timeline.json` file, compiled: immutable, and shared by every director that plays it.
///
/// Whatever was malformed in the file has been reported and left out.
pub struct Timeline {
    pub(crate) handle: Handle<Timeline>,
    pub(crate) name: Arc<str>,
    duration: Time,
    frame_rate: FrameRate,
    pub(crate) skippable: bool,
    pub(crate) next: Vec<(Handle<Timeline>, Option<Condition>)>,
    pub(crate) slots: Vec<Slot>,
    pub(crate) strings: Option<Handle<Strings>>,
    pub(crate) tracks: Vec<CompiledTrack>,
    pub(crate) spans: Vec<Span>,
    pub(crate) span_index: SpanIndex,
    /// One span for each thing that its spans can do, whenever they do it.
    pub(crate) distinct_spans: Box<[u32]>,
    pub(crate) points: Vec<Point>,
    pub(crate) flow: Vec<Flow>,
    pub(crate) rates: Vec<Rate>,
    /// The spans that may slow the playhead.
    pub(crate) stretching: Vec<u32>,
    /// In the order that a playhead meets them.
    pub(crate) forward_jumps: Vec<ForwardJump>,
    /// An effect's `emitter.burst` markers, as target, time and count.
    pub(crate) bursts: Vec<(Arc<str>, Time, u32)>,
    /// Each label's index in `flow`.
    labels: FxHashMap<Arc<str>, u32>,
    forward: Box<[Edge]>,
    backward: OnceLock<Box<[Edge]>>,
    stops: OnceLock<Stops>,
    /// Whether it, or a child, may write something that changes between edges.
    pub(crate) is_sampled: bool,
    pub(crate) place: Place,
}

pub(crate) struct CompiledTrack {
    /// Its place in the file, counting the tracks that were left out.
    pub number: u32,
    /// Its `type`, in lower case.
    pub type_name: Arc<str>,
    pub id: Option<Arc<str>>,
    pub name: Option<Arc<str>>,
    pub target: Arc<str>,
    pub muted: bool,
    pub condition: Option<Condition>,
    pub restores: bool,
    /// Whether it has a span whose end is journaled.
    pub journals_ends: bool,
    pub kind: Box<dyn Track>,
    pub statics: TrackKind,
    /// Of its target, if it names one.
    pub place: Place,
}

impl Timeline {
    /// Its `name`, else that of its file.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// How long it lasts.
    #[inline]
    pub fn duration(&self) -> Time {
        self.duration
    }

    /// The rate that editors snap to and exports use. Playback does not depend on it.
    pub fn frame_rate(&self) -> FrameRate {
        self.frame_rate
    }

    /// The time of a label, kept within the timeline.
    pub fn label(&self, name: &str) -> Result<Time, Diagnostic> {
        self.find_label(name).map(|(time, _)| time)
    }

    /// A label's time, and its index among the flow items.
    pub(crate) fn find_label(&self, name: &str) -> Result<(Time, u32), Diagnostic> {
        let index = *self.labels.get(name).ok_or_else(|| {
            let fault =
                Diagnostic::warning(format!("the timeline `{}` has no label `{name}`", self.name));
            let labels = self.labels.keys().map(|label| &**label);
            fault.with_code("no-such-label").with_suggestion(name, labels)
        })?;
        Ok((self.clamp(self.flow[index as usize].time), index))
    }

    pub(crate) fn forward_jump(&self, index: u32) -> Option<ForwardJump> {
        let item = &self.flow[index as usize];
        let label = *self.labels.get(&item.name)?;
        let (from, to) = ((item.time, index), (self.clamp(self.flow[label as usize].time), label));
        (matches!(item.kind, FlowKind::Jump { .. }) && from < to)
            .then_some(ForwardJump { from, to })
    }

    /// Itself, and all that `next` may lead to from it.
    pub(crate) fn chain(self: Arc<Self>, world: &World) -> Vec<Arc<Self>> {
        let (mut chain, mut visited) = (vec![self], 0);
        while let Some(timeline) = chain.get(visited).cloned() {
            for next in timeline.next.iter().filter_map(|(handle, _)| world.assets().get(handle)) {
                if !chain.iter().any(|known| Arc::ptr_eq(known, &next)) {
                    chain.push(next);
                }
            }
            visited += 1;
        }
        chain
    }

    /// Whether any of its items may change the pace.
    pub(crate) fn is_paced(&self) -> bool {
        !self.rates.is_empty() || !self.stretching.is_empty()
    }

    /// The map of its own time clips, with every condition true.
    pub(crate) fn time_map(&self) -> TimeMap {
        let rates = self.rates.iter().filter(|it| !self.tracks[it.track as usize].muted);
        TimeMap::new(&Vec::from_iter(rates.map(|it| (it.range.clone(), it.rate))), &[])
    }

    pub(crate) fn clamp(&self, time: Time) -> Time {
        time.clamp(Time::ZERO, self.duration)
    }

    #[inline]
    pub(crate) fn edges(&self, backward: bool) -> &[Edge] {
        if backward {
            self.backward.get_or_init(|| sorted_edges(self, true))
        } else {
            &self.forward
        }
    }

    pub(crate) fn stops(&self) -> &Stops {
        self.stops.get_or_init(|| Stops::new(&self.forward, &self.points))
    }

    /// `unwritten` is a kind of which it gets one track that its file does not have.
    pub(crate) fn read(
        fields: &mut Fields<'_>,
        loader: &mut Loader<'_>,
        unwritten: Option<TrackKind>,
    ) -> Result<Self, Diagnostic> {
        let TimelineFormat {
            duration, frame_rate, skippable, slots, strings: reference, next, ..
        } = Record::from_fields(fields)?;
        let file_name = loader.path().file_name().unwrap_or_default().to_string_lossy();
        let name = fields
            .lenient("name")
            .filter(|name: &Arc<str>| !name.is_empty())
            .unwrap_or_else(|| file_name.into());
        let slots = slots.read(|slot, _| read_slot(slot, loader));
        // A table that fails to load keeps its handle, so that mending the file is enough.
        let strings = reference.and_then(|reference| loader.refer(reference));
        let table = reference.filter(|_| strings.is_some()).and_then(|it| loader.load_now(it));
        let mut read_tracks = |duration| {
            let (slots, strings) =
                (slots.iter().map(|it| it.name.clone()).collect(), table.clone().map(|it| it.1));
            let (mut schedule, mut count) =
                (Schedule { duration, slots, strings, ..Schedule::default() }, 0);
            let tracks = fields.items("tracks", |track| {
                count += 1;
                let track = CompiledTrack::read(count - 1, track, &mut schedule, loader)
                    .inspect_err(|_| schedule.forget_track())?;
                schedule.track += 1;
                Ok(track)
            });
            (tracks, schedule, count)
        };
        let (duration, is_auto) = (
            duration.0.unwrap_or_else(|| {
                let (tracks, schedule, _) = read_tracks(Time::LIMIT);
                last_time(&tracks, &schedule)
            }),
            duration.0.is_none(),
        );
        let (mut tracks, mut schedule, count) = read_tracks(duration);
        for span in schedule.spans.iter().filter(|it| is_auto && it.end == Time::FOREVER) {
            if let Role::Child(nest) = &span.role {
                let fault = Diagnostic::warning("`auto` cannot tell how long this clip is");
                loader.warn(fault.at(nest.place.clone()).with_help("give the clip a `duration`"));
            }
        }
        tracks.extend(unwritten.and_then(|kind| {
            let track = (kind.read)(fields, &mut schedule, loader).ok()?;
            Some(CompiledTrack::unwritten(count, track, kind, fields.whole().place()))
        }));
        schedule.add_waits();
        for span in schedule.spans.iter().filter(|it| it.is_effect()) {
            tracks[span.track as usize].journals_ends = true;
        }
        let mut timeline = Self {
            bursts: Vec::new(),
            handle: loader.handle(),
            name,
            duration,
            frame_rate,
            skippable,
            next: read_next(next, fields, loader),
            slots,
            strings,
            tracks,
            is_sampled: schedule
                .spans
                .iter()
                .any(|span| matches!(span.role, Role::Drive | Role::Child(_))),
            span_index: SpanIndex::new(&schedule.spans),
            distinct_spans: distinct(&schedule.spans),
            stretching: (0..)
                .zip(&schedule.spans)
                .filter(|it| it.1.stretches)
                .map(|it| it.0)
                .collect(),
            rates: schedule.rates,
            spans: schedule.spans,
            points: schedule.points,
            flow: schedule.flow,
            forward_jumps: Vec::new(),
            labels: FxHashMap::default(),
            forward: Box::default(),
            backward: OnceLock::new(),
            stops: OnceLock::new(),
            place: fields.whole().place(),
        };
        timeline.index_labels(fields.whole());
        timeline.forward = sorted_edges(&timeline, false);
        let flow = timeline.forward.iter().filter(|edge| edge.kind == EdgeKind::Flow);
        timeline.forward_jumps = flow.filter_map(|it| timeline.forward_jump(it.index)).collect();
        Ok(timeline)
    }

    fn index_labels(&mut self, file: Json<'_>) {
        for (index, item) in
            (0..).zip(&self.flow).filter(|(_, item)| matches!(item.kind, FlowKind::Label))
        {
            if *self.labels.entry(item.name.clone()).or_insert(index) != index {
                let fault = Diagnostic::warning(format!(
                    "the label `{}` is given twice; only the first one counts",
                    item.name
                ));
                file.report(fault.at(item.place.clone()));
            }
        }
        for jump in
            self.flow.iter().filter(|item| matches!(item.kind, FlowKind::Jump { .. })).take(10_000)
        {
            if let Err(fault) = self.find_label(&jump.name) {
                file.report(fault.at(jump.place.clone()).with_outcome("the jump is ignored"));
            }
        }
    }
}

impl std::fmt::Debug for Timeline {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.debug_struct("Timeline")
            .field("name", &self.name)
            .field("duration", &self.duration)
            .finish_non_exhaustive()
    }
}

impl CompiledTrack {
    fn unwritten(number: u32, kind: Box<dyn Track>, statics: TrackKind, place: Place) -> Self {
        let (id, name, muted, condition, restores) = Default::default();
        Self {
            number,
            type_name: "".into(),
            id,
            name,
            target: "".into(),
            muted,
            condition,
            restores,
            journals_ends: false,
            kind,
            statics,
            place,
        }
    }

    /// Its `id` and its `name`, either of which a command may call it by.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.id.iter().chain(&self.name).map(|name| &**name)
    }

    fn read(
        number: u32,
        track: &mut Fields<'_>,
        schedule: &mut Schedule,
        loader: &mut Loader<'_>,
    ) -> Result<Self, Diagnostic> {
        let TrackFormat { r#type, id, name, target, muted, r#if, restores, .. } =
            Record::from_fields(track)?;
        let statics = loader.world().resource_or_default::<TrackKinds>().find(r#type)?;
        Ok(Self {
            number,
            journals_ends: false,
            type_name: r#type.read::<&str>()?.trim().to_ascii_lowercase().into(),
            id,
            name,
            target,
            muted,
            condition: r#if,
            restores,
            kind: (statics.read)(track, schedule, loader)?,
            statics,
            place: track.at("target").place(),
        })
    }
}

/// The latest time at which an item begins or ends.
fn last_time(tracks: &[CompiledTrack], schedule: &Schedule) -> Time {
    let items = tracks.iter().filter_map(|track| track.kind.items()).flatten();
    let times = items.flat_map(|it| [it.start, it.end.unwrap_or(it.start)]);
    let times = times.chain(schedule.spans.iter().flat_map(|it| [it.start, it.end]));
    let times = times.chain(schedule.points.iter().map(|it| it.time));
    let times = times.chain(schedule.flow.iter().map(|it| it.time));
    times.filter(|&time| time < Time::LIMIT).fold(Time::ZERO, Time::max)
}

fn distinct(spans: &[Span]) -> Box<[u32]> {
    let mut seen = FxHashSet::default();
    let firsts = (0..).zip(spans).filter(|&(index, span)| {
        let deed = match &span.role {
            Role::Effect => return false,
            Role::Drive => (0, span.item, None, None),
            Role::Spawn(it) => (1, 0, it.prefab.as_ref().map(Handle::path), it.name.as_deref()),
            Role::Child(it) => {
                let own = if it.bindings.is_empty() { 0 } else { index + 1 };
                (2, own, it.timeline.as_ref().map(Handle::path), None)
            }
        };
        seen.insert((span.track, deed))
    });
    firsts.map(|(index, _)| index).collect()
}

fn read_next<'a>(
    next: Option<Json<'a>>,
    fields: &mut Fields<'a>,
    loader: &mut Loader<'_>,
) -> Vec<(Handle<Timeline>, Option<Condition>)> {
    let choices = match next {
        Some(timeline) if timeline.list().is_err() => vec![NextChoice { timeline, r#if: None }],
        _ => fields.items("next", NextChoice::from_fields),
    };
    choices.into_iter().filter_map(|it| Some((loader.refer(it.timeline)?, it.r#if))).collect()
}

fn read_slot(slot: SlotFormat<'_>, loader: &mut Loader<'_>) -> Result<Slot, Diagnostic> {
    let mut components = Vec::new();
    for component in slot.components {
        let key: String = component.read()?;
        match loader.world().has_component(Entity::DANGLING, &key) {
            Some(_) => components.push(key),
            None => component.report(
                component.fault(format!("unknown component `{key}`; the slot does not demand it")),
            ),
        }
    }
    Ok(Slot { name: slot.name.trim_start_matches('$').into(), required: slot.required, components })
}
