//! Reading and sampling the keys of one track of a `*.anim.json`.

use crate::Time;
use crate::format::{self, Custom, Items, Record};
use crate::properties::bezier::{bezier, parameter_at};
use crate::properties::{Color, Kind, Value};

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

/// A value on a curve, with its Bézier handles.
#[derive(Record)]
struct CurveKey {
    /// Identifies it to tools.
    _id: Option<String>,
    /// Its time.
    #[field(key = "t")]
    time: Time,
    /// Its value.
    #[field(NUMBER_OR_FLAG, key = "v")]
    value: f64,
    /// The slope at which the curve arrives, in units a second. Without it, `tangentMode` decides.
    in_tangent: Option<f64>,
    /// The slope at which the curve leaves, in units a second. Without it, `tangentMode` decides.
    out_tangent: Option<f64>,
    /// The arriving handle's reach, as a share of the segment.
    #[field(default = 1.0 / 3.0)]
    in_weight: f64,
    /// The leaving handle's reach, as a share of the segment.
    #[field(default = 1.0 / 3.0)]
    out_weight: f64,
    /// Gives the tangents that are not written: flat, smooth or straight. `constant` holds until
    /// the next key.
    #[field(MODES, key = "tangentMode", default = TangentMode::Free)]
    mode: TangentMode,
    /// For tools: whether the two handles move apart.
    _broken: Option<bool>,
}

const MODES: [(&str, TangentMode); 4] = [
    ("free", TangentMode::Free),
    ("auto", TangentMode::Auto),
    ("linear", TangentMode::Linear),
    ("constant", TangentMode::Constant),
];
const MEANINGS: [(&str, Meaning); 4] = [
    ("number", Meaning::Number),
    ("color", Meaning::Color),
    ("boolean", Meaning::Choice),
    ("enum", Meaning::Choice),
];
const NUMBER_OR_FLAG: Custom<f64> = Custom {
    read: |json| {
        json.read::<bool>().map(f64::from).or_else(|_| json.read::<f32>().and(json.read()))
    },
    schema: |_| serde_json::json!({ "anyOf": [{ "type": "number" }, { "type": "boolean" }] }),
    write: |_| None,
};

#[derive(Record)]
pub(super) struct CurveKeys<'a> {
    /// What the values mean. A colour is 0xRRGGBB as a number.
    #[field(MEANINGS, key = "type", default = Meaning::Number)]
    meaning: Meaning,
    /// Its values over time.
    keys: Items<'a, CurveKey>,
}

impl CurveKey {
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
            arriving: (self.in_tangent.unwrap_or(arriving), self.in_weight.clamp(0.0, 0.999)),
            leaving: (self.out_tangent.unwrap_or(leaving), self.out_weight.clamp(0.0, 0.999)),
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
    pub fn new(CurveKeys { meaning, keys }: CurveKeys<'_>) -> Option<Self> {
        let mut written = keys.read(|key, _| Ok(key));
        written.sort_by_key(|key| key.time);
        let finished = |(index, key): (usize, &CurveKey)| {
            key.between(index.checked_sub(1).map(|before| &written[before]), written.get(index + 1))
        };
        let keys: Vec<_> = written.iter().enumerate().map(finished).collect();
        (!keys.is_empty()).then_some(Self { meaning, keys })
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
