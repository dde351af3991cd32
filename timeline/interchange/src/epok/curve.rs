//! A track's keys. Those of versions 1 and 2 are read as one section that fills the timeline.

use cueline_engine::assets::{Fields, Json};
use cueline_engine::{Diagnostic, Time};
use serde_json::{Value, json};

use super::ticks_to_seconds;

type Ease = (&'static str, fn(f64) -> f64);

const STEP: Ease = ("step", |_| 0.0);
const EASES: [(&str, Ease); 5] = [
    ("linear", ("linear", |x| x)),
    ("step", STEP),
    ("smoothstep", ("smoothstep", |x| x * x * (3.0 - 2.0 * x))),
    ("ease_in", ("quadIn", |x| x * x)),
    ("ease_out", ("quadOut", |x| x * (2.0 - x))),
];

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Number,
    Flag,
    Vector(usize),
}

#[derive(Clone)]
pub(super) struct Curve {
    pub kind: Kind,
    /// By rising start. There is at least one.
    pub sections: Vec<Section>,
}

#[derive(Clone)]
pub(super) struct Section {
    pub start: f64,
    pub end: f64,
    pub lanes: Vec<Lane>,
}

/// One component of a value. It has at least one key, and they are in the timeline's time.
#[derive(Clone)]
pub(super) struct Lane {
    ease: Ease,
    pub keys: Vec<(f64, f64)>,
}

impl Kind {
    pub fn lanes(self) -> usize {
        if let Self::Vector(length) = self { length } else { 1 }
    }

    pub fn write(self, lanes: &[f64]) -> Value {
        match self {
            Self::Number => lanes[0].into(),
            Self::Flag => (lanes[0] != 0.0).into(),
            Self::Vector(_) => lanes.into(),
        }
    }

    fn read(value_type: &mut Fields<'_>) -> Result<Self, Diagnostic> {
        value_type.allow(&["cpp_name", "variants"]);
        let (number, vector) = (Some(Self::Number), None);
        let scalar = value_type.word(
            "kind",
            &[
                ("fixed", number),
                ("int32", number),
                ("uint32", number),
                ("enum", number),
                ("bool", Some(Self::Flag)),
                ("vector", vector),
            ],
        )?;
        scalar.map_or_else(
            || match value_type.need::<u32>("length")? {
                length @ (2 | 3) => Ok(Self::Vector(length as usize)),
                _ => Err(value_type.whole().fault("a vector's `length` is 2 or 3")),
            },
            Ok,
        )
    }
}

impl Curve {
    pub fn read(track: &mut Fields<'_>, duration: f64) -> Result<Self, Diagnostic> {
        let kind = track.need::<Json<'_>>("value_type")?.object(Kind::read)?;
        let mut sections = track.items("sections", |section| read_section(section, kind, duration));
        sections.sort_by(|one, other| one.start.total_cmp(&other.start));
        let lanes = read_lanes(track, kind.lanes(), Ok)?;
        match (lanes, sections.is_empty()) {
            (Some(lanes), true) => sections.push(Section { start: 0.0, end: duration, lanes }),
            (None, false) => {}
            (Some(_), false) => {
                return Err(track.whole().fault("a track has `keys` or `sections`, not both"));
            }
            (None, true) => return Err(track.whole().fault("the track has no keys")),
        }
        Ok(Self { kind, sections })
    }

    /// The first lane's value, if a section covers `time`.
    pub fn first_lane_at(&self, time: f64, duration: f64) -> Option<f64> {
        let begun = &self.sections[..self.sections.partition_point(|it| it.start <= time)];
        let section = begun.last().filter(|it| time < it.end || it.end >= duration)?;
        Some(section.lanes[0].at(time))
    }

    /// Epok writes nothing after a section, so its last value stays. Here that takes a section.
    pub fn hold_through_gaps(&mut self, duration: f64) {
        let next_starts: Vec<_> = self.sections.iter().skip(1).map(|it| it.start).collect();
        let ends = next_starts.into_iter().chain([duration]);
        for (section, end) in std::mem::take(&mut self.sections).into_iter().zip(ends) {
            let start = section.end;
            let last_tick = start - ticks_to_seconds(1);
            let held = |lane: &Lane| {
                let time = if lane.ease.0 == STEP.0 { last_tick } else { start };
                Lane { ease: STEP, keys: vec![(start, lane.at(time))] }
            };
            let lanes = section.lanes.iter().map(held).collect();
            self.sections.push(section);
            self.sections.extend((start < end).then_some(Section { start, end, lanes }));
        }
    }
}

impl Section {
    /// Lists of keys whose sum is this section: one, unless its lanes are keyed apart. `write` is
    /// told whether the value is for a list after the first.
    pub fn key_lists(&self, write: impl Fn(&[f64], bool) -> Value) -> Vec<Vec<Value>> {
        let mut leaders: Vec<&Lane> = Vec::new();
        for lane in &self.lanes {
            if !leaders.iter().any(|leader| leader.is_keyed_like(lane)) {
                leaders.push(lane);
            }
        }
        let list = |(place, leader): (usize, &&Lane)| {
            let follows: Vec<_> = self.lanes.iter().map(|it| it.is_keyed_like(leader)).collect();
            let key = |(index, &(time, _)): (usize, &(f64, f64))| {
                let lanes = self.lanes.iter().zip(&follows);
                let value =
                    lanes.map(|(lane, &follows)| if follows { lane.keys[index].1 } else { 0.0 });
                let value = write(&value.collect::<Vec<_>>(), place > 0);
                json!({ "t": time, "value": value, "ease": leader.ease.0 })
            };
            leader.keys.iter().enumerate().map(key).collect()
        };
        leaders.iter().enumerate().map(list).collect()
    }
}

impl Lane {
    fn at(&self, time: f64) -> f64 {
        let after = self.keys.partition_point(|key| key.0 <= time);
        let (from_time, from) = self.keys[after.saturating_sub(1)];
        match self.keys.get(after).filter(|_| after > 0) {
            Some(&(to_time, to)) => {
                from + (to - from) * self.ease.1((time - from_time) / (to_time - from_time))
            }
            None => from,
        }
    }

    fn is_keyed_like(&self, other: &Self) -> bool {
        let are_together = self.keys.iter().map(|key| key.0).eq(other.keys.iter().map(|key| key.0));
        self.ease.0 == other.ease.0 && are_together
    }
}

fn read_section(
    section: &mut Fields<'_>,
    kind: Kind,
    duration: f64,
) -> Result<Section, Diagnostic> {
    section.allow(&["id"]);
    let whole = section.whole();
    let start = ticks_to_seconds(section.need("start_tick")?);
    let end = ticks_to_seconds(section.need("end_tick")?);
    if start < 0.0 || end <= start || end > duration {
        return Err(whole.fault("a section ends after it starts, and lies within the timeline"));
    }
    let offset = ticks_to_seconds(section.get_or("source_offset_tick", 0)?);
    let rate: [u32; 2] =
        [section.get_or("rate_numerator", 1)?, section.get_or("rate_denominator", 1)?];
    if rate.contains(&0) {
        return Err(whole.fault("the terms of a section's rate are above 0"));
    }
    let place = |source: f64| {
        let time = start + (source - offset) * f64::from(rate[1]) / f64::from(rate[0]);
        if time.abs() <= Time::LIMIT.as_seconds() {
            Ok(time)
        } else {
            Err("it falls beyond the limit of ±10 years")
        }
    };
    let mut channels = section.items("channels", |channel| {
        channel.allow(&["id"]);
        let index: u32 = channel.get_or("lane", 0)?;
        let lane = read_lanes(channel, 1, place)?.and_then(|mut lanes| lanes.pop());
        Ok((index as usize, lane.ok_or_else(|| channel.whole().fault("the channel has no keys"))?))
    });
    channels.sort_by_key(|&(index, _)| index);
    if !channels.iter().map(|&(index, _)| index).eq(0..kind.lanes()) {
        let last = kind.lanes() - 1;
        return Err(
            whole.fault(format!("the section needs one channel for each lane from 0 to {last}"))
        );
    }
    Ok(Section { start, end, lanes: channels.into_iter().map(|(_, lane)| lane).collect() })
}

/// The `keys` and `interpolation` of a track or a channel, unless it has no key. `place` gives a
/// key's time on the timeline.
fn read_lanes(
    owner: &mut Fields<'_>,
    count: usize,
    place: impl Fn(f64) -> Result<f64, &'static str>,
) -> Result<Option<Vec<Lane>>, Diagnostic> {
    let ease = owner.word("interpolation", &EASES)?;
    let mut keys = owner.items("keys", |key| {
        key.allow(&["id"]);
        let time = place(ticks_to_seconds(key.need("tick")?));
        let (time, json): (_, Json<'_>) =
            (time.map_err(|why| key.whole().fault(why))?, key.need("value")?);
        let lanes: Vec<f64> = match json.read::<bool>() {
            _ if count > 1 => json.read()?,
            Ok(flag) => vec![u8::from(flag).into()],
            Err(_) => vec![json.read()?],
        };
        if lanes.len() != count {
            return Err(json.expected(&format!("{count} numbers")));
        }
        Ok((time, lanes))
    });
    keys.sort_by(|one, other| one.0.total_cmp(&other.0));
    let lane =
        |index: usize| Lane { ease, keys: keys.iter().map(|key| (key.0, key.1[index])).collect() };
    Ok((!keys.is_empty()).then(|| (0..count).map(lane).collect()))
}
