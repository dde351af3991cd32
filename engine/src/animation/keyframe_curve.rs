//! Reading and sampling the keys of one track of a `*.anim.json`.

use crate::assets::{Fields, Json};
use crate::properties::bezier::{bezier, parameter_at};
use crate::properties::{Color, Kind, Value};
use crate::{Diagnostic, Time};

/// What the numbers in a keyframe track's keys stand for.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Meaning {
    Number,
    /// `0xRRGGBB`.
    Color,
    /// A flag or an option's index, which holds until the next key.
    Choice,
}

#[derive(Clone, Debug)]
struct Keyframe {
    time: Time,
    value: f64,
    /// Change a second, and the share of the stretch that the handle spans.
    arriving: (f64, f64),
    leaving: (f64, f64),
    holds: bool,
}

/// What stands for a tangent that is not written.
#[derive(Clone, Copy, PartialEq)]
enum TangentMode {
    /// A flat one.
    Free,
    /// One that is smooth through the key, and does not overshoot.
    Auto,
    /// One that points at the neighbouring key.
    Linear,
    /// A flat one, and the key holds until the next.
    Constant,
}

/// A key as its file has it.
struct WrittenKey {
    time: Time,
    value: f64,
    arriving: (Option<f64>, f64),
    leaving: (Option<f64>, f64),
    mode: TangentMode,
}

impl WrittenKey {
    fn read(key: &mut Fields<'_>) -> Result<Self, Diagnostic> {
        let mut handle = |tangent, weight| -> Result<_, Diagnostic> {
            Ok((key.get(tangent)?, key.get_or(weight, 1.0 / 3.0f64)?.clamp(0.0, 0.999)))
        };
        let (arriving, leaving) =
            (handle("inTangent", "inWeight")?, handle("outTangent", "outWeight")?);
        let modes = [
            ("free", TangentMode::Free),
            ("auto", TangentMode::Auto),
            ("linear", TangentMode::Linear),
            ("constant", TangentMode::Constant),
        ];
        let mode = key.word("tangentMode", &modes)?;
        key.allow(&["broken", "id"]);
        let value: Json<'_> = key.need("v")?;
        let value = value
            .read::<bool>()
            .map(f64::from)
            .or_else(|_| value.read::<f32>().and(value.read()))?;
        Ok(Self { time: key.need("t")?, value, arriving, leaving, mode })
    }

    /// The key with both its tangents, given its neighbours.
    fn between(&self, before: Option<&Self>, after: Option<&Self>) -> Keyframe {
        let slope = |from: &Self, to: &Self| {
            (from.time != to.time)
                .then(|| (to.value - from.value) / (to.time - from.time).as_seconds())
        };
        let slopes = [before, after].map(|neighbour| slope(self, neighbour?));
        let [arriving, leaving] = match (self.mode, slopes) {
            (TangentMode::Free | TangentMode::Constant, _) => [0.0; 2],
            (TangentMode::Linear, _) => slopes.map(Option::unwrap_or_default),
            (TangentMode::Auto, [Some(one), Some(other)]) if one * other > 0.0 => {
                let through = before.zip(after).and_then(|(from, to)| slope(from, to));
                // A cubic overshoots once a tangent is steeper than three times its chord.
                let steepest = 3.0 * one.abs().min(other.abs());
                [through.unwrap_or_default().clamp(-steepest, steepest); 2]
            }
            (TangentMode::Auto, [Some(_), Some(_)]) => [0.0; 2],
            (TangentMode::Auto, [one, other]) => [one.or(other).unwrap_or_default(); 2],
        };
        Keyframe {
            time: self.time,
            value: self.value,
            arriving: (self.arriving.0.unwrap_or(arriving), self.arriving.1),
            leaving: (self.leaving.0.unwrap_or(leaving), self.leaving.1),
            holds: self.mode == TangentMode::Constant,
        }
    }
}

/// The keys of one track of a `*.anim.json`, joined by weighted Béziers.
#[derive(Clone, Debug)]
pub(super) struct KeyframeCurve {
    meaning: Meaning,
    keys: Vec<Keyframe>,
}

impl KeyframeCurve {
    /// `None` for a track with no keys.
    pub fn read(track: &mut Fields<'_>) -> Result<Option<Self>, Diagnostic> {
        let meanings = [
            ("number", Meaning::Number),
            ("color", Meaning::Color),
            ("boolean", Meaning::Choice),
            ("enum", Meaning::Choice),
        ];
        let meaning = track.word("type", &meanings)?;
        let mut written = track.items("keys", WrittenKey::read);
        written.sort_by_key(|key| key.time);
        let finished = |(index, key): (usize, &WrittenKey)| {
            key.between(index.checked_sub(1).map(|before| &written[before]), written.get(index + 1))
        };
        let keys: Vec<_> = written.iter().enumerate().map(finished).collect();
        Ok((!keys.is_empty()).then_some(Self { meaning, keys }))
    }

    /// The time of its last key.
    pub fn last_time(&self) -> Time {
        self.keys.last().map_or(Time::ZERO, |key| key.time)
    }

    /// Holds each value until the next. There must be at least one, and they must be in order.
    pub fn of_steps(steps: impl Iterator<Item = (Time, f64)>) -> Self {
        let flat = (0.0, 0.0);
        let key =
            |(time, value)| Keyframe { time, value, arriving: flat, leaving: flat, holds: true };
        Self { meaning: Meaning::Choice, keys: steps.map(key).collect() }
    }

    /// Whether it picks among options, so that nothing lies between two of its values.
    pub fn is_choice(&self) -> bool {
        self.meaning == Meaning::Choice
    }

    /// Whether it can be written to a property of this kind.
    pub fn fits(&self, kind: Kind) -> bool {
        match self.meaning {
            Meaning::Color => kind == Kind::Color,
            _ => matches!(kind, Kind::Number | Kind::Integer | Kind::Flag),
        }
    }

    /// Replaces `value` with the curve's at `time`, times `scale`, keeping its kind where it can.
    pub fn write(&self, time: Time, scale: f64, value: &mut Value) {
        let next = self.keys.partition_point(|key| key.time <= time);
        let from = &self.keys[next.saturating_sub(1)];
        let to = self
            .keys
            .get(next)
            .filter(|_| next > 0 && !from.holds && self.meaning != Meaning::Choice);
        let stretch = to.map(|to| (to, (time - from.time).fraction_of(to.time - from.time)));
        if self.meaning == Meaning::Color {
            let bytes =
                |key: &Keyframe| (Color::from_hex(key.value as u32).srgba() * 255.0).round();
            let mixed = stretch
                .map_or(bytes(from), |(to, progress)| bytes(from).lerp(bytes(to), progress as f32));
            *value = Value::Color(Color::from_srgba(mixed.round() / 255.0));
            return;
        }
        let number =
            scale * stretch.map_or(from.value, |(to, progress)| between(from, to, progress));
        *value = match value {
            Value::Flag(_) => Value::Flag(number != 0.0),
            Value::Integer(_) => Value::Integer(number.round() as i64),
            _ => Value::Number(number),
        };
    }
}

fn between(from: &Keyframe, to: &Keyframe, progress: f64) -> f64 {
    let length = (to.time - from.time).as_seconds();
    // Handles that overlap would make the curve double back in time.
    let crowding = (from.leaving.1 + to.arriving.1).max(1.0);
    let (leaving, arriving) = (from.leaving.1 / crowding, to.arriving.1 / crowding);
    let heights = [
        from.value,
        from.value + from.leaving.0 * leaving * length,
        to.value - to.arriving.0 * arriving * length,
        to.value,
    ];
    bezier(heights, parameter_at(leaving, 1.0 - arriving, progress))
}
