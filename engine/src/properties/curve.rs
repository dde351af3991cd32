//! Keys joined by eases, laid out to be sampled for many entities at once.

mod transform;

use glam::{Quat, Vec4};
use hecs::Entity;

pub use self::transform::TransformCurves;
use super::ease::Ease;
use crate::Time;
use crate::properties::{Animatable, BatchTarget, Color, Kind, Value};
use crate::transform::rotation::near_side;

/// A value at a time, with the ease of the stretch that leaves it.
#[doc(hidden)]
#[derive(Clone, Debug, PartialEq)]
pub struct Key {
    time: Time,
    value: Value,
    ease: Ease,
}

impl Key {
    /// A key.
    pub fn new(time: Time, value: Value, ease: Ease) -> Self {
        Self { time, value, ease }
    }
}

/// The stretch between two keys of a vector, a colour or a rotation, laid out to sample quickly.
#[derive(Clone, Debug)]
struct Stretch {
    from: Vec4,
    change: Vec4,
    start: Time,
    end: Time,
    per_flick: f32,
    /// For a rotation, half the angle between its two quaternions. `from` is then the one midway,
    /// and `change` the one at right angles to that.
    half_angle: f32,
}

impl Stretch {
    #[inline(always)]
    fn straight(&self, weight: f32) -> Vec4 {
        self.from + self.change * weight
    }

    #[inline(always)]
    fn turned_by(&self, sine: f32, cosine: f32) -> Quat {
        Quat::from_vec4(self.from * cosine + self.change * sine)
    }

    #[inline(always)]
    fn turned(&self, weight: f32) -> Quat {
        let x = from_midway(self.half_angle, weight);
        // Only an ease that overshoots can leave the range of the series.
        let (sine, cosine) = if x * x < 0.7 { sine_and_cosine(x) } else { libm::sincosf(x) };
        self.turned_by(sine, cosine)
    }
}

/// How far a rotation has turned from midway between two keys.
#[inline(always)]
fn from_midway(half_angle: f32, weight: f32) -> f32 {
    (weight + weight - 1.0) * half_angle
}

/// Exact to an `f32` for up to an eighth of a turn either way.
#[inline(always)]
fn sine_and_cosine(x: f32) -> (f32, f32) {
    let xx = x * x;
    let odd = -1.0 / 6.0 + xx * (1.0 / 120.0 + xx * (-1.0 / 5040.0 + xx * (1.0 / 362_880.0)));
    let even = -0.5 + xx * (1.0 / 24.0 + xx * (-1.0 / 720.0 + xx * (1.0 / 40_320.0)));
    (x + x * xx * odd, 1.0 + xx * even)
}

/// A value that changes over time, through keys of one kind.
///
/// The first and last values hold outside the keys, and flags and words hold until the next key.
/// Of keys at one time, the last given counts from that time on.
#[doc(hidden)]
#[derive(Clone, Debug)]
pub struct Curve {
    kind: Kind,
    keys: Box<[Key]>,
    /// One before each key and one after the last; empty for kinds that are not four floats.
    stretches: Box<[Stretch]>,
    is_linear: bool,
}

impl Curve {
    /// The curve through `keys`, in any order. `None` if there are none, or their kinds differ.
    pub fn new(mut keys: Vec<Key>) -> Option<Self> {
        let kind = keys
            .first()?
            .value
            .kind()
            .filter(|&kind| keys.iter().all(|key| key.value.kind() == Some(kind)))?;
        keys.sort_by_key(|key| key.time);
        let stretches = (0..=keys.len())
            .map(|next| Self::stretch(&keys, next))
            .collect::<Option<_>>()
            .unwrap_or_default();
        let is_linear = keys.iter().all(|key| key.ease == Ease::Linear);
        Some(Self { kind, keys: keys.into(), stretches, is_linear })
    }

    fn stretch(keys: &[Key], next: usize) -> Option<Stretch> {
        let (before, after) = (next.checked_sub(1).map(|last| &keys[last]), keys.get(next));
        let (from, to) = (&before.or(after)?.value, &after.or(before)?.value);
        let turns = from.kind() == Some(Kind::Rotation);
        let (from, to) = (floats(from)?, floats(to)?);
        let start = before.map_or(-Time::FOREVER * 2, |key| key.time);
        let end = after.map_or(Time::FOREVER * 2, |key| key.time);
        let moves = before.is_some() && after.is_some() && start < end;
        let to = if turns { near_side(from, to) } else { to };
        let (from, change, half_angle) = match turns && moves && from != to {
            true => {
                let (sum, chord) = (from + to, to - from);
                (
                    sum.normalize(),
                    chord.normalize_or_zero(),
                    libm::atan2f(chord.length(), sum.length()),
                )
            }
            false => (from, to - from, 0.0),
        };
        let per_flick = if moves { 1.0 / (end - start).flicks() as f32 } else { 0.0 };
        Some(Stretch { from, change, start, end, per_flick, half_angle })
    }

    /// The kind of its values.
    pub fn kind(&self) -> Kind {
        self.kind
    }

    /// Its value at `time`.
    pub fn sample(&self, time: Time) -> Value {
        self.sample_from(&mut 0, time)
    }

    /// As [`sample`](Self::sample), searching from where `cursor` was left.
    pub(crate) fn sample_from(&self, cursor: &mut u32, time: Time) -> Value {
        if !self.stretches.is_empty() {
            return self.sample_floats(self.kind, cursor, time);
        }
        let next = self.keys.partition_point(|key| key.time <= time);
        let before = &self.keys[next.saturating_sub(1)];
        let mut value = before.value.clone();
        if let Some(after) = self
            .keys
            .get(next)
            .filter(|_| next > 0 && !matches!(self.kind, Kind::Flag | Kind::Word))
        {
            value.blend(
                &after.value,
                before.ease.apply((time - before.time).fraction_of(after.time - before.time)),
            );
        }
        value
    }

    /// Samples it for each follower. Since `T` fixes the kind, the loop has no branch on it.
    #[inline]
    pub(crate) fn sample_each<T: Animatable>(
        &self,
        followers: &mut [BatchTarget],
        times: &[Time],
        mut write: impl FnMut(Entity, T),
    ) {
        if self.kind != T::KIND {
            return;
        }
        let is_floats =
            matches!(T::KIND, Kind::Vec2 | Kind::Vec3 | Kind::Vec4 | Kind::Color | Kind::Rotation);
        for follower in followers {
            let time = times[follower.time as usize];
            let value = match is_floats {
                // A value made of floats owns nothing, and the optimiser cannot see that.
                true => T::from_value(&std::mem::ManuallyDrop::new(self.sample_floats(
                    T::KIND,
                    &mut follower.cursors[0],
                    time,
                ))),
                false => T::from_value(&self.sample_from(&mut follower.cursors[0], time)),
            };
            if let Some(value) = value {
                write(follower.entity, value);
            }
        }
    }

    #[inline(always)]
    fn locate(&self, cursor: &mut u32, time: Time) -> (&Stretch, f32) {
        let (stretch, weight) = self.locate_evenly(cursor, time);
        (stretch, if self.is_linear { weight } else { self.ease(*cursor, weight) })
    }

    /// The stretch that holds `time`, and how far through it that is, before any ease.
    #[inline(always)]
    fn locate_evenly(&self, cursor: &mut u32, time: Time) -> (&Stretch, f32) {
        let stretch = match self.stretches.get(*cursor as usize) {
            Some(stretch) if stretch.start <= time && time < stretch.end => stretch,
            _ => self.seek(cursor, time),
        };
        (stretch, time.flicks().wrapping_sub(stretch.start.flicks()) as f32 * stretch.per_flick)
    }

    #[inline(always)]
    fn sample_floats(&self, kind: Kind, cursor: &mut u32, time: Time) -> Value {
        let (stretch, weight) = self.locate(cursor, time);
        let straight = stretch.straight(weight);
        match kind {
            Kind::Rotation => Value::Rotation(stretch.turned(weight)),
            Kind::Vec2 => Value::Vec2(straight.truncate().truncate()),
            Kind::Vec3 => Value::Vec3(straight.truncate()),
            Kind::Color => Value::Color(Color::from_srgba(straight)),
            _ => Value::Vec4(straight),
        }
    }

    #[inline(never)]
    fn seek(&self, cursor: &mut u32, time: Time) -> &Stretch {
        let next = self.stretches.get(*cursor as usize + 1);
        *cursor = match next {
            Some(next) if next.start <= time && time < next.end => *cursor + 1,
            _ => self.keys.partition_point(|key| key.time <= time) as u32,
        };
        &self.stretches[*cursor as usize]
    }

    #[inline(never)]
    fn ease(&self, stretch: u32, weight: f32) -> f32 {
        // Rounding can carry the weight to 1 a few flicks early, which would trip a step.
        let weight = weight.min(1.0 - f32::EPSILON);
        self.keys[(stretch as usize).saturating_sub(1)].ease.apply(f64::from(weight)) as f32
    }
}

fn floats(value: &Value) -> Option<Vec4> {
    match value {
        Value::Vec2(vector) => Some(vector.extend(0.0).extend(0.0)),
        Value::Vec3(vector) => Some(vector.extend(0.0)),
        Value::Vec4(vector) => Some(*vector),
        Value::Color(color) => Some(color.srgba()),
        other => other.rotation().map(Vec4::from),
    }
}

#[cfg(test)]
mod tests {
    use glam::Vec3;

    use super::*;
    use crate::seconds;

    fn curve(keys: &[(f64, Value, Ease)]) -> Curve {
        Curve::new(
            keys.iter()
                .map(|(time, value, ease)| Key::new(seconds(*time), value.clone(), *ease))
                .collect(),
        )
        .unwrap()
    }

    #[test]
    fn numbers_and_vectors_hold_outside_and_cut_at_twin_keys() {
        let makers: [fn(f32) -> Value; 2] =
            [|x| Value::Number(x.into()), |x| Value::Vec3(Vec3::splat(x))];
        for make in makers {
            let keys = [(3.0, 9.0), (1.0, 0.0), (2.0, 4.0), (2.0, 8.0)]
                .map(|(time, x)| (time, make(x), Ease::Linear));
            let curve = curve(&keys);
            let mut cursor = 0;
            for (time, wanted) in [(0.0, 0.0), (1.5, 2.0), (2.0, 8.0), (9.0, 9.0), (1.25, 1.0)] {
                assert_eq!(
                    curve.sample_from(&mut cursor, seconds(time)),
                    make(wanted),
                    "at {time}"
                );
            }
        }
    }

    #[test]
    fn rotations_turn_at_an_even_speed_and_overshoot_along_the_same_arc() {
        let about =
            |degrees: f32| Quat::from_axis_angle(Vec3::new(0.6, 0.0, 0.8), degrees.to_radians());
        for (degrees, ease) in [
            (0.0, Ease::Linear),
            (0.01, Ease::Linear),
            (179.0, Ease::Linear),
            (179.0, Ease::BackOut),
        ] {
            let keys = [(0.0, about(10.0)), (1.0, -about(10.0 + degrees))];
            let curve =
                curve(&keys.map(|(time, rotation)| (time, Value::Rotation(rotation), ease)));
            for time in (0..20).map(|step| f64::from(step) / 20.0) {
                let wanted = about(10.0 + degrees * ease.apply(time) as f32);
                let found = curve.sample(seconds(time)).rotation().unwrap();
                assert!(found.abs_diff_eq(wanted, 1e-6), "{degrees}° at {time}");
            }
        }
    }

    #[test]
    fn a_step_holds_to_its_last_flick() {
        let curve = curve(&[
            (0.0, Value::Vec3(Vec3::ZERO), Ease::Step),
            (60.0, Value::Vec3(Vec3::ONE), Ease::Linear),
        ]);
        assert_eq!(curve.sample(seconds(60.0) - Time::FLICK), Value::Vec3(Vec3::ZERO));
    }

    #[test]
    fn flags_wait_for_their_key_and_integers_round() {
        let flags = curve(&[
            (0.0, Value::Flag(false), Ease::Linear),
            (1.0, Value::Flag(true), Ease::Linear),
        ]);
        assert_eq!(flags.sample(seconds(0.9)), Value::Flag(false));
        let integers = curve(&[
            (0.0, Value::Integer(0), Ease::Linear),
            (1.0, Value::Integer(10), Ease::Linear),
        ]);
        assert_eq!(integers.sample(seconds(0.26)), Value::Integer(3));
    }
}
