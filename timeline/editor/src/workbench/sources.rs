//! What an item plays, and so how long it is.

use std::collections::{BTreeSet, HashMap};

use cueline_engine::animation::Animator;
use cueline_engine::{Diagnostic, Time, seconds};
use cueline_timeline::document::{ItemAt, Timing, read_number, write_time};
use serde_json::Value;

use super::Workbench;

/// The clip, sound or timeline that an item plays, in the time of the item's own timeline.
#[derive(Clone, Copy)]
pub struct Source {
    /// From the item's start to where it runs out.
    pub length: Time,
    /// How long each further lap is, if it loops.
    pub lap: Option<Time>,
}

impl Workbench {
    pub(crate) fn source(&self, track: usize, item: &Value) -> Option<Source> {
        let (level, written) = (self.levels.last()?, self.timeline()?.track(track).ok()?);
        let time = |field: &str| read_number(&item[field]).map(seconds);
        let sound =
            |field: &str| Some(self.stage.sound(&level.file, item[field].as_str()?)?.1.length());
        let (mut loops, mut lap_start) = (item["loop"].as_bool(), Time::ZERO);
        let (end, rate) = match written.kind().as_str() {
            "audio" => (sound("clip")?, "pitch"),
            "dialogue" => (sound("voice")?, "pitch"),
            "animation" => {
                let animator = self.world().get::<Animator>(self.target_of_track(track)?)?;
                let clip = &animator.clips().clips()
                    [animator.clips().find(item["clip"].as_str()?).ok()?];
                loops = loops.or(clip.looping());
                lap_start = time("clipOut")
                    .map_or(clip.loop_start(), |_| time("clipIn").unwrap_or_default());
                (time("clipOut").unwrap_or(clip.duration()), "speed")
            }
            _ => {
                let (nested, _) = self.ground().nested(level, written.value(), item)?;
                (self.world().assets().get(&nested)?.duration(), "speed")
            }
        };
        let rate = read_number(&item[rate]).map_or(1.0, f64::abs).max(1e-6);
        let length = (end - time("clipIn").unwrap_or_default()).divided(rate);
        Some(Source { length, lap: (loops == Some(true)).then(|| (end - lap_start).divided(rate)) })
    }

    /// Makes each selected clip as long as its source, and each line as long as its voice.
    pub fn fit_selected(&mut self) -> Result<(), Diagnostic> {
        self.settle();
        let fitted = self.selected_items().into_iter().filter_map(|at| {
            let item = self.timeline()?.item(at).ok()?;
            let (start, length) = (Timing::of(item)?.start, self.source(at.track, item)?.length);
            let is_line = self.timeline()?.track(at.track).ok()?.kind() == "dialogue";
            // Rounded up, so that nothing is cut or stretched.
            let length = seconds((length.as_seconds() * 1e3).ceil() / 1e3);
            Some(if is_line { (at, "end", start + length) } else { (at, "duration", length) })
        });
        let fitted = Vec::from_iter(fitted);
        if fitted.is_empty() {
            return Err(Diagnostic::error("select a line that has a voice, or a clip or a cue"));
        }
        self.edit(|timeline| {
            fitted.iter().try_for_each(|&(at, field, time)| {
                timeline.set(&format!("{}/{field}", timeline.item_pointer(at)?), write_time(time))
            })
        })
    }

    /// When each item begins and ends, taking the length of what it plays if it gives none.
    pub(crate) fn spans(&self, items: &[ItemAt]) -> Vec<Option<(Time, Time)>> {
        let starts_of = |track: usize| {
            let track = self.timeline().and_then(|it| it.track(track).ok());
            let timings = track.into_iter().flat_map(|it| it.items()).filter_map(Timing::of);
            timings.map(|it| it.start).collect()
        };
        let mut starts = HashMap::new();
        let span = |&at: &ItemAt| {
            self.span(at, starts.entry(at.track).or_insert_with(|| starts_of(at.track)))
        };
        items.iter().map(span).collect()
    }

    fn span(&self, at: ItemAt, starts: &BTreeSet<Time>) -> Option<(Time, Time)> {
        let (track, item) =
            (self.timeline()?.track(at.track).ok()?, self.timeline()?.item(at).ok()?);
        let Timing { start, end, .. } = Timing::of(item)?;
        let natural = || match (track.kind().as_str(), self.source(at.track, item)) {
            ("animation", _) => starts.range(start + Time::FLICK..).next().copied(),
            (_, Some(Source { length, lap })) => lap.is_none().then_some(start + length),
            (_, None) => item["start"].is_null().then_some(start),
        };
        Some((start, end.or_else(natural).unwrap_or_else(|| self.duration()).max(start)))
    }
}
