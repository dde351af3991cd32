//! Tracks as they are drawn, read once for each change of the document.

use std::collections::HashMap;
use std::path::PathBuf;
use std::rc::Rc;

use cueline_engine::{Time, seconds};
use cueline_timeline::document::{ItemAt, Timing, read_number};
use cueline_timeline::schema::track_style;
use egui::Color32;
use serde_json::Value;

use super::curves::Key;
use super::sheet::FAN;
use super::waveforms::Excerpt;
use crate::Workbench;
use crate::editor::look;
use crate::library::stem;
use crate::workbench::Source;

#[derive(Clone)]
pub struct Bar {
    pub at: ItemAt,
    pub start: Time,
    pub end: Time,
    pub label: String,
    /// How long it takes to come in, and to go out.
    pub fades: [Time; 2],
    /// How long a shot takes to blend back, once it has ended.
    pub tail: Time,
    pub source: Option<Source>,
    /// The times of a shot's keys.
    pub keys: Vec<Time>,
    /// How many points to the right its diamond is drawn, to be clear of others of its instant.
    pub fan: f32,
    /// Whether it is written as an instant, even if it then sounds for a while.
    pub has_diamond: bool,
    pub sound: Option<Excerpt>,
    pub key: Option<Key>,
}

#[derive(Clone, Default)]
pub struct Row {
    pub kind: String,
    pub color: Color32,
    pub title: String,
    pub is_muted: bool,
    pub is_locked: bool,
    pub widest_fan: f32,
    /// In the order of their starts.
    bars: Vec<Bar>,
    /// The latest end of the bars up to each one.
    reach: Vec<Time>,
}

impl Row {
    fn read(bench: &Workbench, track: usize) -> Option<Self> {
        let written = bench.timeline()?.track(track).ok()?;
        let (kind, items) = (written.kind(), written.items());
        let places: Vec<_> = (0..items.len()).map(|index| ItemAt { track, index }).collect();
        let bar = |(&at, span): (&ItemAt, Option<(Time, Time)>)| {
            let (item, (start, end)) = (&items[at.index], span?);
            let stretch = if kind == "dialogue" { bench.stretch(start..end) } else { 1.0 };
            let stretch = if stretch > 1.005 { format!("×{stretch:.2}  ") } else { String::new() };
            let keys = item["camera"]["keys"].as_array().into_iter().flatten();
            let fade = |fields: &[&str]| {
                let length = |it: &Value| read_number(it).or_else(|| read_number(&it["duration"]));
                seconds(fields.iter().find_map(|&field| length(&item[field])).unwrap_or(0.0))
            };
            Some(Bar {
                at,
                start,
                end,
                label: stretch + &label(item),
                fades: [fade(&["easeIn", "fadeIn", "blend"]), fade(&["easeOut", "fadeOut"])],
                tail: fade(&["blendOut"]),
                source: bench.source(track, item).filter(|_| end > start),
                keys: keys.map(|it| Timing::of(it).map_or(start, |it| it.start)).collect(),
                fan: 0.0,
                has_diamond: start == end || item["start"].is_null(),
                sound: Excerpt::of(&kind, item),
                key: (kind == "property").then(|| Key::of(item)),
            })
        };
        let bars = places.iter().zip(bench.spans(&places)).filter_map(bar).collect();
        let (title, is_muted) = (title(written.value()), written.value()["muted"] == true);
        let color = look::of_kind(track_style(bench.world(), &kind).as_ref());
        let is_locked = written.value()["locked"] == true;
        Some(Self { kind, color, title, is_muted, is_locked, ..Self::default() }.with_bars(bars))
    }

    pub fn with_bars(&self, mut bars: Vec<Bar>) -> Self {
        bars.sort_by_key(|bar| bar.start);
        // On a curve, each key has a dot of its own.
        for instant in bars.chunk_by_mut(|one, other| one.start == other.start && one.key.is_none())
        {
            let diamonds = instant.iter_mut().filter(|it| it.has_diamond).enumerate();
            diamonds.for_each(|(at, bar)| bar.fan = at as f32 * FAN);
        }
        let latest = |reach: &mut Time, bar: &Bar| {
            *reach = (bar.end + bar.tail).max(*reach);
            Some(*reach)
        };
        let reach = bars.iter().scan(Time::ZERO, latest).collect();
        Self {
            kind: self.kind.clone(),
            color: self.color,
            title: self.title.clone(),
            is_muted: self.is_muted,
            is_locked: self.is_locked,
            widest_fan: bars.iter().map(|it| it.fan).fold(0.0, f32::max),
            bars,
            reach,
        }
    }

    pub fn bars(&self) -> &[Bar] {
        &self.bars
    }

    pub fn between(&self, from: Time, to: Time) -> impl DoubleEndedIterator<Item = &Bar> + Clone {
        let last = self.bars.partition_point(|bar| bar.start <= to);
        let first = self.reach.partition_point(|&reach| reach < from).min(last);
        self.bars[first..last].iter().filter(move |bar| bar.end + bar.tail >= from)
    }

    pub fn after(&self, time: Time) -> Option<&Bar> {
        self.bars.get(self.bars.partition_point(|bar| bar.start <= time))
    }
}

/// Only the rows that have shown are read, and again only if their track or the world has changed.
#[derive(Default)]
pub struct Rows {
    source: Option<(u64, Time, PathBuf)>,
    /// Each with the revision at which its track was last seen to read so.
    rows: HashMap<usize, (u64, Value, Rc<Row>)>,
}

impl Rows {
    pub fn catch_up(&mut self, bench: &Workbench) {
        let source =
            bench.timeline().map(|it| (bench.stage.edition, bench.duration(), it.path().into()));
        if self.source != source {
            *self = Self { source, rows: HashMap::new() };
        }
    }

    pub fn get(&mut self, bench: &Workbench, track: usize) -> Rc<Row> {
        let written = bench.timeline().and_then(|it| it.track(track).ok());
        let (written, revision) =
            (written.map_or(&Value::Null, |it| it.value()), bench.files.revision());
        if let Some(known) =
            self.rows.get_mut(&track).filter(|it| it.0 == revision || it.1 == *written)
        {
            known.0 = revision;
            return known.2.clone();
        }
        let row = Rc::new(Row::read(bench, track).unwrap_or_default());
        self.rows.insert(track, (revision, written.clone(), row.clone()));
        row
    }
}

pub fn title(track: &Value) -> String {
    let text = |field: &str| track[field].as_str().filter(|it| !it.is_empty());
    let parts = [text("name"), text("target"), text("property")];
    parts.into_iter().flatten().collect::<Vec<_>>().join(" · ")
}

fn label(item: &Value) -> String {
    let text = |field: &str| item[field].as_str().filter(|it| !it.is_empty());
    let line = text("text").map(|line| match text("speaker") {
        Some(speaker) => format!("{speaker}: {line}"),
        None => line.into(),
    });
    let name = || ["title", "name", "action", "camera", "label"].into_iter().find_map(text);
    let file = || ["clip", "prefab", "timeline"].into_iter().find_map(text).map(without_suffix);
    let flow = || ["hold", "jump"].into_iter().find_map(|it| Some(format!("{it} {}", text(it)?)));
    let job = || ["subdirector", "particle", "letterbox"].into_iter().find(|&it| item[it] == true);
    let target = || ["at", "to", "gait"].into_iter().find_map(text);
    let subject = || item["camera"]["frame"].as_str().unwrap_or("shot");
    let shot = || item["camera"].is_object().then(|| text("id").unwrap_or_else(subject));
    let label = line.or_else(|| name().map(Into::into)).or_else(file).or_else(flow);
    let label =
        label.or_else(|| shot().or_else(job).or_else(target).map(Into::into)).unwrap_or_default();
    label.replace('\n', " ").chars().take(120).collect()
}

/// A clip called `Walk.001` is no file.
fn without_suffix(name: &str) -> String {
    let is_file = name.rsplit_once('.').is_some_and(|it| it.1.starts_with(char::is_alphabetic));
    if is_file { stem(name) } else { name.into() }
}
