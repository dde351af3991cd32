//! Edits of a timeline's whole time axis. Each is one undo step.

use cueline_engine::time::FrameRate;
use cueline_engine::{Diagnostic, Time};
use serde_json::Value;

use super::arranging::{change_instants, change_times, plays_at_a_speed, set_time};
use super::difference::diff;
use super::edit::{Edit, Edits};
use super::{Document, ItemAt, Timing, read_number, write_time};

/// Fields that are a length of the timeline's time, or hold one as their `duration`.
const FADES: [&str; 8] =
    ["easeIn", "easeOut", "fadeIn", "fadeOut", "blend", "blendOut", "transition", "transitionOut"];

impl Document {
    /// The timeline's `frameRate`, or the default.
    pub fn frame_rate(&self) -> FrameRate {
        let written = read_number(&self.timeline()["frameRate"]);
        written.and_then(FrameRate::from_fps).unwrap_or(FrameRate::THIRTY)
    }

    /// The start of the frame that is nearest to `time`.
    pub fn nearest_frame(&self, time: Time) -> Time {
        let rate = self.frame_rate();
        let frame = (time.as_seconds() * rate.fps()).round();
        let start = rate.frame_start(frame.abs() as u64);
        if frame < 0.0 { -start } else { start }
    }

    /// Inserts `length` of time at `at` on every track, or with a negative one removes as much from
    /// `at` on. What spans that place grows or shrinks, and what lies wholly in removed time goes.
    /// At a cut, the shot before goes on through the new time, with its scene and its set.
    /// [`Lint::ripples`](crate::lint::Lint::ripples) takes it into nested timelines too.
    pub fn ripple(&mut self, at: Time, length: Time) -> Result<(), Diagnostic> {
        let (cut_end, duration) = (at - length.min(Time::ZERO), self.duration());
        let start_of = |time: Time| if time < at { time } else { (time + length).max(at) };
        let end_of = |time: Time| if time <= at { time } else { start_of(time) };
        let (mut edits, is_at_a_cut) = (Vec::new(), self.cuts_at(at));
        for (track, written) in self.tracks().enumerate() {
            let fills =
                is_at_a_cut && matches!(&*written.kind(), "camera" | "screen" | "activation");
            let end_of = |time: Time| if fills { start_of(time) } else { end_of(time) };
            for (index, item) in written.items().iter().enumerate() {
                let Some(Timing { start, end }) = Timing::of(item) else { continue };
                let here = ItemAt { track, index };
                let is_cut = (at..cut_end).contains(&start);
                let is_endless = end.is_none() && !item["start"].is_null();
                if is_cut && !is_endless && end.is_none_or(|end| end <= cut_end) {
                    edits.push((self.item_pointer(here)?, Edit::Remove));
                    continue;
                }
                let mut new =
                    if is_cut { self.trimmed(here, Some(cut_end), None)? } else { item.clone() };
                change_instants(&mut new, start_of);
                set_end(&mut new, end.map(|end| end_of(end).max(start_of(start))));
                edits.extend(self.diff_item(here, &new)?);
            }
            let mut new = written.value().clone();
            change_times(&mut new, &["start"], start_of);
            change_times(&mut new, &["end"], end_of);
            edits.extend(diff(&self.track_pointer(track), written.value(), &new));
        }
        self.apply_with_duration(edits, if at <= duration { start_of(duration) } else { duration })
    }

    /// Whether one shot ends at `time` and another begins.
    fn cuts_at(&self, time: Time) -> bool {
        let shots = || {
            self.tracks()
                .filter(|it| it.kind() == "camera")
                .flat_map(|it| it.items())
                .filter_map(Timing::of)
        };
        shots().any(|it| it.end == Some(time)) && shots().any(|it| it.start == time)
    }

    /// Stretches or squeezes everything to fit a new `duration`. Clips change speed to match, and
    /// sounds keep theirs. What was on a frame goes to the nearest frame, and it is refused if two
    /// keys of a track would then share one.
    pub fn retime(&mut self, duration: Time) -> Result<(), Diagnostic> {
        if duration.min(self.duration()) <= Time::ZERO {
            return Err(self.fault("it can only be retimed from and to a duration above 0"));
        }
        let factor = duration.as_seconds() / self.duration().as_seconds();
        let change = |time: Time| match time {
            _ if time == self.duration() => duration,
            _ if time == self.nearest_frame(time) => self.nearest_frame(time.scaled(factor)),
            _ => time.scaled(factor),
        };
        let mut edits = Vec::new();
        for (track, written) in self.tracks().enumerate() {
            let kind = written.kind();
            if kind == "property" {
                self.refuse_merging(track, written.items(), change)?;
            }
            for (index, item) in written.items().iter().enumerate() {
                let Some(timing) = Timing::of(item) else { continue };
                let mut new = item.clone();
                change_instants(&mut new, change);
                set_end(&mut new, timing.end.map(change));
                scale_fades(&mut new, factor);
                if plays_at_a_speed(&kind, item) && factor != 1.0 {
                    let speed = read_number(&item["speed"]).unwrap_or(1.0) / factor;
                    new["speed"] = ((speed * 1e9).round() / 1e9).into();
                }
                edits.extend(self.diff_item(ItemAt { track, index }, &new)?);
            }
            let mut new = written.value().clone();
            change_times(&mut new, &["start", "end"], change);
            scale_fades(&mut new, factor);
            edits.extend(diff(&self.track_pointer(track), written.value(), &new));
        }
        self.apply_with_duration(edits, duration)
    }

    fn refuse_merging(
        &self,
        track: usize,
        keys: &[Value],
        change: impl Fn(Time) -> Time,
    ) -> Result<(), Diagnostic> {
        let mut times: Vec<_> = keys.iter().filter_map(Timing::of).map(|it| it.start).collect();
        times.sort();
        times.dedup();
        let Some(pair) = times.windows(2).find(|pair| change(pair[0]) >= change(pair[1])) else {
            return Ok(());
        };
        let (one, other) = (write_time(pair[0]), write_time(pair[1]));
        let message = format!("the keys at {one} s and {other} s of track {track} would merge");
        Err(self.fault(message).with_help("give a longer duration, or raise the `frameRate`"))
    }

    fn apply_with_duration(&mut self, edits: Edits, duration: Time) -> Result<(), Diagnostic> {
        let pointer = format!("{}/duration", self.timeline_pointer());
        let written = (duration != self.duration() && !self.has_auto_duration())
            .then(|| write_time(duration));
        self.group(|this| {
            this.apply(edits)?;
            written.map_or(Ok(()), |duration| this.put(&pointer, duration))
        })
    }
}

fn set_end(item: &mut Value, end: Option<Time>) {
    match end.zip(Timing::of(item)) {
        Some((end, _)) if !item["end"].is_null() => set_time(item, "end", end),
        Some((end, timing)) => set_time(item, "duration", end - timing.start),
        None => {}
    }
}

fn scale_fades(object: &mut Value, factor: f64) {
    let scale = |length: Time| length.scaled(factor);
    change_times(object, &FADES, scale);
    for field in FADES {
        object.get_mut(field).into_iter().for_each(|it| change_times(it, &["duration"], scale));
    }
}
