//! Tracks as they are drawn, read once for each change of the document.

use std::collections::HashMap;
use std::path::PathBuf;
use std::rc::Rc;

use cueline_engine::{Time, seconds};
use cueline_timeline::document::{ItemAt, read_number};
use cueline_timeline::schema::track_style;
use egui::Color32;
use serde_json::Value;

use super::curves::Key;
use super::waveforms::Excerpt;
use crate::Workbench;
use crate::editor::look;
use crate::library::stem;

#[derive(Clone)]
pub struct Bar {
    pub at: ItemAt,
    pub start: Time,
    pub end: Time,
    pub label: String,
    /// How long it takes to come in, and to go out.
    pub fades: [Time; 2],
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
            let fade = |fields: [&str; 3]| {
                let length = |it: &Value| read_number(it).or_else(|| read_number(&it["duration"]));
                seconds(fields.iter().find_map(|&field| length(&item[field])).unwrap_or(0.0))
            };
            Some(Bar {
                at,
                start,
                end,
                label: label(item),
                fades: [["easeIn", "fadeIn", "blend"], ["easeOut", "fadeOut", "blendOut"]]
                    .map(fade),
                has_diamond: start == end || item["start"].is_null(),
                sound: Excerpt::of(&kind, item),
                key: (kind == "property").then(|| Key::of(item)),
            })
        };
        let bars = places.iter().zip(bench.spans(&places)).filter_map(bar).collect();
        let (title, is_muted) = (title(written.value()), written.value()["muted"] == true);
        let color = look::of_kind(track_style(bench.world(), &kind).as_ref());
        Some(Self { kind, color, title, is_muted, ..Self::default() }.with_bars(bars))
    }

    pub fn with_bars(&self, mut bars: Vec<Bar>) -> Self {
        bars.sort_by_key(|bar| bar.start);
        let latest = |reach: &mut Time, bar: &Bar| {
            *reach = bar.end.max(*reach);
            Some(*reach)
        };
        let reach = bars.iter().scan(Time::ZERO, latest).collect();
        Self {
            kind: self.kind.clone(),
            color: self.color,
            title: self.title.clone(),
            is_muted: self.is_muted,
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
        self.bars[first..last].iter().filter(move |bar| bar.end >= from)
    }

    pub fn after(&self, time: Time) -> Option<&Bar> {
        self.bars.get(self.bars.partition_point(|bar| bar.start <= time))
    }
}

/// Only the rows that have shown are read.
#[derive(Default)]
pub struct Rows {
    source: Option<(u64, PathBuf)>,
    rows: HashMap<usize, Rc<Row>>,
}

impl Rows {
    pub fn catch_up(&mut self, bench: &Workbench) {
        let source = bench.timeline().map(|it| (bench.files.revision(), it.path().into()));
        if self.source != source {
            *self = Self { source, rows: HashMap::new() };
        }
    }

    pub fn get(&mut self, bench: &Workbench, track: usize) -> Rc<Row> {
        let read = || Rc::new(Row::read(bench, track).unwrap_or_default());
        self.rows.entry(track).or_insert_with(read).clone()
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
    let shot = || item["camera"].is_object().then(|| text("id").unwrap_or("shot"));
    let label = line.or_else(|| name().map(Into::into)).or_else(file).or_else(flow);
    let label = label.or_else(|| shot().or_else(job).map(Into::into)).unwrap_or_default();
    label.replace('\n', " ").chars().take(120).collect()
}

/// A clip called `Walk.001` is no file.
fn without_suffix(name: &str) -> String {
    let is_file = name.rsplit_once('.').is_some_and(|it| it.1.starts_with(char::is_alphabetic));
    if is_file { stem(name) } else { name.into() }
}
