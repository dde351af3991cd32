//! One track as a row: its name, then its clips as bars and its markers and keys as ticks.

use std::ops::Range;

use cueline_engine::Time;
use cueline_timeline::inspect::{Item, Lane};

use super::panel::{BRIGHT, DIM, Panel, ROW, tint};

/// Where the time axis begins, to the right of the names.
pub const LANES_START: f32 = 170.0;
/// Of items nearer together than this only the first is drawn, which bounds the drawing.
const GRAIN: f32 = 2.0;

pub fn draw(lane: &Lane, duration: Time, indent: f32, panel: &mut Panel) {
    let (axis, color) = (LANES_START..panel.width, color_of(&lane.kind));
    let (alpha, ink) = if lane.is_on { (0.8, BRIGHT) } else { (0.15, DIM) };
    let subject = lane.name.as_deref().unwrap_or(&lane.target);
    panel.write(indent..axis.start - 4.0, &format!("{}  {subject}", lane.kind), DIM);
    panel.fill(axis.clone(), 1.0..ROW - 1.0, tint(0x161b28, 1.0));

    let x = |time| place(time, duration, axis.clone());
    let is_within =
        |item: &&Item| item.start <= duration && item.end.unwrap_or(item.start) >= Time::ZERO;
    let mut items: Vec<_> = lane.items.iter().filter(is_within).collect();
    items.dedup_by(|later, earlier| {
        later.end.is_some() == earlier.end.is_some() && x(later.start) - x(earlier.start) < GRAIN
    });
    for (index, item) in items.iter().enumerate() {
        let from = x(item.start);
        let to = item.end.map_or(axis.end, x);
        if item.end.is_some() {
            // Bars are translucent, so an overlap, which is a crossfade, shows brighter.
            panel.fill(from..(to - 1.0).max(from + 1.0), 1.0..ROW - 1.0, tint(color, alpha * 0.6));
            panel.fill(from..from + 1.0, 1.0..ROW - 1.0, tint(color, alpha));
        } else if item.label.is_empty() {
            panel.fill(from - 1.0..from + 1.0, ROW - 4.0..ROW - 1.0, tint(ink, alpha));
        } else {
            panel.fill(from - 1.0..from + 1.0, 1.0..ROW - 1.0, tint(ink, alpha));
        }
        if !item.label.is_empty() {
            let next = items[index + 1..].iter().find(|it| !it.label.is_empty());
            let end = next.map_or(to, |next| to.min(x(next.start)));
            panel.write(from + 3.0..end - 1.0, file_stem(&item.label), ink);
        }
    }
}

/// Where `time` falls on an axis that stands for the whole of `duration`.
pub fn place(time: Time, duration: Time, axis: Range<f32>) -> f32 {
    let share = time.fraction_of(duration.max(Time::FLICK)).clamp(0.0, 1.0);
    axis.start + (axis.end - axis.start) * share as f32
}

/// `step` for `../sounds/step.ogg`. Words that are not a path stay as they are.
pub fn file_stem(label: &str) -> &str {
    match label.rsplit_once('/') {
        Some((_, file)) if !label.contains(' ') => file.split_once('.').map_or(label, |it| it.0),
        _ => label,
    }
}

fn color_of(kind: &str) -> u32 {
    match kind {
        "animation" => 0x3f7fd9,
        "property" => 0x56627a,
        "activation" => 0x3a9a55,
        "control" => 0x1f9a98,
        "audio" => 0xb9772b,
        "camera" => 0xc4506a,
        "dialogue" => 0x8c62d4,
        _ => 0x8a8a3c,
    }
}
